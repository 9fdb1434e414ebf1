"""Between a file's own marks for colours and a `Palette`."""

import re
import string
from collections.abc import Iterable, Mapping, Sequence

from cpmodels.errors import InputError
from cpmodels.limits import MAX_COLOURS
from cpmodels.nonogram.formats.assembly import marks_in
from cpmodels.nonogram.formats.cluelines import RawClue
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.palette import (
    BLACK,
    BLACK_AND_WHITE,
    FILLED,
    UNKNOWN_CHAR,
    WHITE,
    Colour,
    Palette,
    palette_for_chars,
)

Declared = tuple[str, str, str]
"""A colour as a file gives it: a character, which may be of no use, `#rrggbb`, and a name."""


def read_rgb(text: str) -> str | None:
    """`#rrggbb`, from three or six hex digits."""
    digits = text.strip().removeprefix("#").lower()
    if not re.fullmatch("[0-9a-f]{3}|[0-9a-f]{6}", digits):
        return None
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def too_many_colours(source: Source, offset: int) -> InputError:
    """The error for a palette past the limit."""
    return source.error(offset, f"expected at most {MAX_COLOURS} colours")


def palette_of(source: Source, declared: Sequence[Declared]) -> Palette:
    """The palette of these colours, background first, each with a character that shows."""
    if len(declared) > MAX_COLOURS + 1:
        raise too_many_colours(source, 0)
    if len(declared) == 1:
        declared = [*declared, (BLACK.char, BLACK.rgb, BLACK.name)]
    if [rgb for _, rgb, _ in declared] == [WHITE.rgb, BLACK.rgb]:
        return BLACK_AND_WHITE
    wanted = [char for char, _, _ in declared]
    usable = {c for c in wanted if len(c) == 1 and c.isprintable()} - {" ", UNKNOWN_CHAR}
    spare = WHITE.char * (wanted[0] not in usable) + string.ascii_letters
    chars = distinct(wanted, usable, spare)
    return tuple(Colour(char, *rest) for char, (_, *rest) in zip(chars, declared, strict=True))


def distinct(wanted: Sequence[str], usable: Iterable[str], spare: Iterable[str]) -> list[str]:
    """The `wanted` marks, with a spare one in place of each that is not usable or is repeated."""
    left = set(usable)
    unused = (mark for mark in spare if mark not in wanted or mark not in usable)
    marks = []
    for mark in wanted:
        marks.append(mark if mark in left else next(unused))
        left.discard(mark)
    return marks


def letters_for(colours: Sequence[Colour], alphabet: str) -> list[str]:
    """A letter for each colour: `k` for black, or else its own character if that will do."""
    wanted = ["k" if colour.rgb == BLACK.rgb else colour.char for colour in colours]
    return distinct(wanted, set(alphabet), alphabet)


def lettered_palette(
    source: Source, declared: Mapping[str, str], rows: Sequence[RawClue], columns: Sequence[RawClue]
) -> tuple[Palette, dict[str, int]]:
    """The palette and each letter's index, where letters need no declaring and none is black."""
    used = marks_in(rows, columns)
    if used == [""]:
        return BLACK_AND_WHITE, {"": FILLED}
    for mark in sorted(set(marks_in(rows)) ^ set(marks_in(columns))):
        if mark and mark not in declared and mark.swapcase() not in declared:
            _refuse_stray_letter(source, mark)
    rgbs = dict(declared)
    aliases = {mark: mark.swapcase() for mark in used if mark not in rgbs}
    aliases = {mark: other for mark, other in aliases.items() if other in rgbs}
    if "" in used and (blacks := [mark for mark in rgbs if rgbs[mark] == BLACK.rgb]):
        aliases[""] = blacks[0]
    undeclared = [mark for mark in used if mark not in rgbs and mark not in aliases]
    if len(rgbs) + len(undeclared) > MAX_COLOURS:
        raise too_many_colours(source, 0)
    if undeclared:
        stock = palette_for_chars(mark or BLACK.char for mark in [*rgbs, *undeclared])[1:]
        rgbs = {m: colour.rgb for m, colour in zip([*rgbs, *undeclared], stock, strict=True)} | rgbs
    inks = [(mark or BLACK.char, rgb, "") for mark, rgb in rgbs.items()]
    indices = {mark: index for index, mark in enumerate(rgbs, 1)}
    indices |= {mark: indices[other] for mark, other in aliases.items()}
    return palette_of(source, [(WHITE.char, WHITE.rgb, WHITE.name), *inks]), indices


def _refuse_stray_letter(source: Source, letter: str) -> None:
    """A colour that only the rows have, or only the columns, is a slip such as `1O` for `10`."""
    block = re.search(rf"(?<!\w)(?:\d++|\?){letter}(?!\w)", source.text)
    if block:
        raise source.expected(source.offset_of(block.start()), "a block length", block[0])
