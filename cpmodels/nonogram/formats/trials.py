"""Telling the formats that have no mark: each reader has a try, and the best nonogram wins."""

import re
from contextlib import suppress

from cpmodels.errors import InputError
from cpmodels.nonogram.formats import sheets
from cpmodels.nonogram.formats.catalogue import FORMATS
from cpmodels.nonogram.formats.choosing import Fit, ranked
from cpmodels.nonogram.formats.cluelines import uncommented
from cpmodels.nonogram.formats.source import MAX_LINES, Source
from cpmodels.nonogram.palette import default_palette
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS
from cpmodels.nonogram.puzzle import Puzzle

_SIZED = ("nin", "mk", "cwd")
_UNMARKED = ("art", "csv", *_SIZED, "typed", "sheet", "letters")
_HEADER_LINES = 3  # a size may stand below a count of puzzles or of colours


def by_trial(source: Source, suggested: str | None) -> tuple[str, Source]:
    """The format, and the source with the puzzle in it, so that nothing is parsed twice."""
    readings: dict[str, Puzzle] = {}
    notices: dict[str, list[str]] = {format: [] for format in _UNMARKED}
    for format in sorted(_UNMARKED, key=lambda format: format != suggested):
        trial = source._replace(held=notices[format])
        with suppress(InputError, StopIteration):
            readings[format] = FORMATS[format].read(next(FORMATS[format].split(trial)))
    if not (fits := _plausible(source, readings, suggested)):
        return _nearest_format(source, readings, suggested), source  # its reader will say why
    chosen, *others = fits
    if chosen == "csv" and _has_numbered_colours(readings[chosen]):
        notices[chosen].append(
            "read as a picture, with the numbers above 1 taken as colours. If they are clues, "
            "list the rows, leave an empty line, and list the columns"
        )
    if rivals := [other for other in others if fits[other] is Fit.SOUND]:
        notices[chosen].append(f"read as --format {chosen}, but {rivals[0]} makes a puzzle too")
    elif "csv" in others and fits[chosen] is not Fit.SOUND:
        notices[chosen].append("read as clues; for a picture in colour, use --format csv")
    for notice in notices[chosen]:
        source.notice(notice)
    return chosen, source if FORMATS[chosen].splitter else source._replace(content=readings[chosen])


def _plausible(
    source: Source, readings: dict[str, Puzzle], suggested: str | None
) -> dict[str, Fit]:
    """The readings that may be meant, best first."""
    fits = {format: fit for format, fit in ranked(readings).items() if fit is not Fit.ABSURD}
    if fits.get("typed") is Fit.MISTYPED and (
        suggested in _SIZED or _has_size(source, readings["typed"])
    ):
        del fits["typed"]  # it took the size for a clue
    if "csv" in fits and _has_numbered_colours(readings["csv"]):
        del fits["csv"]
        if not sheets.is_laid_out_as_printed(source):
            fits["csv"] = Fit.MISTYPED  # many tables of numbers pass as pictures, so it goes last
    favourite = suggested if suggested in _SIZED else None
    return dict(sorted(fits.items(), key=lambda item: (item[1], item[0] != favourite)))


def _has_numbered_colours(picture: Puzzle) -> bool:
    return picture.is_coloured and picture.palette == default_palette(len(picture.palette) - 1)


def _has_size(source: Source, bare: Puzzle) -> bool:
    """Whether one of the first rows of two bare groups is more likely a header with their size."""
    return any(
        _sized_format(source, skipped)
        or (len(clue) > 1 and {bare.width, bare.height - skipped - 1} <= {*clue})
        for skipped, clue in enumerate(bare.rows[:_HEADER_LINES])
    )


def _sized_format(source: Source, skipped: int = 0) -> str | None:
    """The format whose size the text has, with as many clues as that needs.

    If the size comes first, a clue may have been lost or typed twice, and blank lines may be clues.
    """
    lines = source.text.split("\n", MAX_LINES)[:MAX_LINES]
    texts = [uncommented(line[:200]) for line in lines]
    numbers = [re.findall(r"[^\s,;]+", text) for text in texts if text]
    start = skipped + next((n for n, words in enumerate(numbers) if "".join(words).isdecimal()), 0)
    tolerated = [0] if skipped else range(-1, max(1, texts[:-1].count("")) + 1)
    for format, length in (("mk" if "#" in map(str.strip, lines) else "nin", 1), ("cwd", 2)):
        size = " ".join(word for words in numbers[start : start + length] for word in words)
        sides = re.fullmatch(r"([1-9]\d*) ([1-9]\d*)", size)
        if sides and int(sides[1]) + int(sides[2]) - len(numbers[start + length :]) in tolerated:
            return format
    return None


def _nearest_format(source: Source, readings: dict[str, Puzzle], suggested: str | None) -> str:
    """The format that a text is in but for a slip. If there is none, its notation is unknown."""
    if "sheet" not in readings and sheets.is_laid_out_as_printed(source):
        return "sheet"
    if suggested in _UNMARKED:
        return suggested
    lines = source.text.split("\n", MAX_LINES)[:MAX_LINES]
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
