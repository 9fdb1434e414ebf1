"""Telling the formats that have no mark: each reader has a try, and the best nonogram wins."""

import re
from collections.abc import Iterable
from contextlib import suppress

from cpmodels.errors import InputError
from cpmodels.nonogram.formats.catalogue import FORMATS, format_of_suffix
from cpmodels.nonogram.formats.choosing import Fit, ranked
from cpmodels.nonogram.formats.cluelines import uncommented
from cpmodels.nonogram.formats.sheets import is_laid_out_as_printed
from cpmodels.nonogram.formats.source import Piece, Source
from cpmodels.nonogram.palette import default_palette
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS
from cpmodels.nonogram.puzzle import Puzzle

_SIZED = ("nin", "mk", "cwd")
_UNMARKED = ("art", "csv", *_SIZED, "typed", "sheet", "letters")
_HEADER_LINES = 3  # a size may stand below a count of puzzles or of colours


def by_trial(source: Source) -> tuple[str, Iterable[Piece]]:
    """The format of a text that has no mark, and its puzzles."""
    suggested = format_of_suffix(source.name)
    readings: dict[str, Puzzle] = {}
    notices: dict[str, list[str]] = {format: [] for format in _UNMARKED}
    for format in sorted(_UNMARKED, key=lambda format: format != suggested):
        with suppress(InputError, StopIteration):
            piece = next(iter(FORMATS[format].split(source._replace(held=notices[format]))))
            readings[format] = piece.read(piece.source)
    if not (fits := _plausible(source, readings, suggested)):
        format = _nearest_format(source, readings, suggested)
        return format, FORMATS[format].split(source)  # its reader will say what is wrong
    chosen, *others = fits
    for notice in notices[chosen]:
        source.notice(notice)
    if chosen == "csv" and _has_numbered_colours(readings[chosen]):
        source.notice(
            "read as a picture, with the numbers above 1 taken as colours. If they are clues, "
            "list the rows, leave an empty line, and list the columns"
        )
    if sound := [other for other in others if fits[other] is Fit.SOUND]:
        source.notice(f"read as --format {chosen}, but {sound[0]} makes a puzzle too")
    elif "csv" in others and fits[chosen] is not Fit.SOUND:
        source.notice("read as clues; for a picture in colour, use --format csv")
    if chosen == "letters":  # the only one of these that can hold several puzzles
        return chosen, FORMATS[chosen].split(source)
    return chosen, [Piece.of(readings[chosen], source)]


def _plausible(
    source: Source, readings: dict[str, Puzzle], suggested: str | None
) -> dict[str, Fit]:
    """The readings that may be meant, best first."""
    fits = {format: fit for format, fit in ranked(readings).items() if fit is not Fit.ABSURD}
    if fits.get("typed") is Fit.MISTYPED and (
        suggested in _SIZED or _starts_with_its_size(source, readings["typed"])
    ):
        del fits["typed"]
    if "csv" in fits and _has_numbered_colours(readings["csv"]):
        del fits["csv"]
        if not is_laid_out_as_printed(source):
            fits["csv"] = Fit.MISTYPED  # many tables of numbers pass as pictures, so it goes last
    favourite = suggested if suggested in _SIZED else None
    return dict(sorted(fits.items(), key=lambda item: (item[1], item[0] != favourite)))


def _has_numbered_colours(picture: Puzzle) -> bool:
    return picture.is_coloured and picture.palette == default_palette(len(picture.palette) - 1)


def _starts_with_its_size(source: Source, typed: Puzzle) -> bool:
    """Whether what `typed` took for one of the first row clues is more likely the puzzle's size."""
    return any(
        _sized_format(source, skipped)
        or (len(clue) > 1 and {typed.width, typed.height - skipped - 1} <= {*clue})
        for skipped, clue in enumerate(typed.rows[:_HEADER_LINES])
    )


def _sized_format(source: Source, skipped: int = 0) -> str | None:
    """`mk`, `nin` or `cwd`, if the text has a size and its clues, below `skipped` lines."""
    lines = source.lines()
    texts = [uncommented(line[:200]) for line in lines]
    numbers = [re.findall(r"[^\s,;]+", text) for text in texts if text]
    start = skipped + next((n for n, words in enumerate(numbers) if "".join(words).isdecimal()), 0)
    # Below a size that comes first, a clue may be lost or typed twice, and blanks may be clues.
    may_be_missing = [0] if skipped else range(-1, max(1, texts.count("")) + 1)
    for format, length in (("mk" if "#" in map(str.strip, lines) else "nin", 1), ("cwd", 2)):
        size = " ".join(word for words in numbers[start : start + length] for word in words)
        sides = re.fullmatch(r"([1-9]\d*) ([1-9]\d*)", size)
        clues = len(numbers[start + length :])
        if sides and int(sides[1]) + int(sides[2]) - clues in may_be_missing:
            return format
    return None


def _nearest_format(source: Source, readings: dict[str, Puzzle], suggested: str | None) -> str:
    """The format that a text would be in but for a slip. If there is none, that is an error."""
    if "sheet" not in readings and is_laid_out_as_printed(source):
        return "sheet"
    if suggested in _UNMARKED:
        return suggested
    lines = source.lines()
    top = set("".join(lines[:2]))
    if len(lines) > 1 and top <= set(EMPTY_CHARS + FILLED_CHARS) and top != {"1", " "}:
        return "art"
    texts = (uncommented(line[:200]) or "" for line in lines)
    odd = [(offset, text) for offset, text in enumerate(texts) if re.search(r"[^\d\s,;]", text)]
    if 0 < len(odd) <= 2 and odd[-1][0] > len(odd):  # one line among numbers, below any title
        raise source.unknown(*odd[-1])
    if (format := _sized_format(source)) and format not in readings:
        return format
    raise source.unknown()
