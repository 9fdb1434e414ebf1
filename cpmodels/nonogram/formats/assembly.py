"""Building a `Puzzle` from the clues, pictures, colours and texts that a reader has found."""

import re
import string
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

from cpmodels.errors import InputError
from cpmodels.limits import MAX_COLOURS
from cpmodels.nonogram.clues import Block, blocks_of_clue, clues_of_picture
from cpmodels.nonogram.formats.cluelines import SEPARATORS, RawBlock, RawClue, uncommented
from cpmodels.nonogram.formats.source import TEXTS, Source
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
from cpmodels.nonogram.picture import (
    UNKNOWN_OCTET,
    Picture,
    check_size,
    from_octets,
    octets_of,
)
from cpmodels.nonogram.puzzle import Puzzle

Declared = tuple[str, str, str]
"""A colour as a file gives it: its character (perhaps unusable), `#rrggbb`, and its name."""

FIELDS = {name: name for name in TEXTS} | {
    "by": "author",
    "license": "licence",
    "catalogue": "source",
}
"""The field of a puzzle that each key fills."""

MAX_TEXT_CHARS = 2**20  # past this, a text's HTML entities are not replaced
_NEAR_MISS = 0.75  # difflib's score for `goal` and `gaol`; one slip rarely scores less


def marks_in(*groups: Sequence[RawClue]) -> list[str]:
    """The colour marks of the blocks, in order of first use. An unmarked block counts as `""`."""
    blocks = dict.fromkeys(chain.from_iterable(chain(*groups)))
    return list(dict.fromkeys("" if isinstance(block, int) else block[1] for block in blocks))


def assemble(
    source: Source,
    rows: Sequence[RawClue],
    columns: Sequence[RawClue],
    details: Mapping[str, Any] | None = None,
    palette: Palette = BLACK_AND_WHITE,
    colours: Mapping[str, int] | None = None,
) -> Puzzle:
    """The puzzle, with `colours` giving the palette index for each mark.

    `details` are its texts, and pictures of the right size and palette.
    """
    check_size(len(columns), len(rows), source.place(0))
    is_unmarked = not colours or (palette == BLACK_AND_WHITE and colours == {"": FILLED})
    if is_unmarked and tuple not in set(map(type, chain(*rows, *columns))):
        puzzle = Puzzle(rows, columns, palette=BLACK_AND_WHITE, **(details or {}))
    else:
        indices = colours or {"": FILLED}

        @cache
        def coloured(block: RawBlock) -> Block:
            length, mark = (block, "") if isinstance(block, int) else block
            return Block(length, indices[mark])

        across, down = ((list(map(coloured, clue)) for clue in group) for group in (rows, columns))
        puzzle = Puzzle(across, down, palette=palette, **(details or {}))
    check_goal(source, puzzle)
    return puzzle


def check_goal(source: Source, puzzle: Puzzle) -> None:
    """Give a notice if the file's goal does not meet its clues, since one of them has a slip."""
    if not puzzle.goal or UNKNOWN_OCTET in octets_of(puzzle.goal):
        return
    drawn = clues_of_picture(puzzle.goal)
    if drawn == (puzzle.rows, puzzle.columns):
        return
    for line, clue in zip(puzzle.lines, chain(*drawn), strict=True):
        blocks = blocks_of_clue(clue)
        if len(blocks) != len(line.blocks) or any(
            wanted.colour != block.colour or wanted.length not in (None, block.length)
            for wanted, block in zip(line.blocks, blocks, strict=True)
        ):
            source.notice(f"the file's goal does not meet its clues, first in {line}")
            return


def near_miss(key: str, known: Iterable[str]) -> str | None:
    """The known key that an unknown one is most likely a slip for."""
    from difflib import get_close_matches  # few files need it

    return next(iter(get_close_matches(key[:40], list(known), 1, _NEAR_MISS)), None)


def picture_of(
    source: Source,
    offset: int,
    cells: str,
    meanings: Mapping[str, int],
    size: tuple[int, int],
    palette: Palette,
) -> Picture:
    """The picture of this width and height whose cells are listed row after row."""
    width, height = size
    check_size(width, height, source.place(offset))
    meanings = {char: colour for char, colour in meanings.items() if len(char) == 1}
    if len(cells) != width * height:
        raise source.error(offset, f"expected {width}x{height} cells, but found {len(cells):,}")
    if strange := cells.translate(dict.fromkeys(map(ord, meanings))):
        raise source.expected(offset, "one of the puzzle's colours", strange[0])
    # Translating the whole text to signed bytes is many times quicker than a look-up for each cell.
    octets = cells.translate({ord(char): colour & 255 for char, colour in meanings.items()})
    return from_octets(octets.encode("latin-1"), width, palette)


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
    """The palette of these colours, background first. An unusable character is replaced."""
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


def in_either_case(indices: Mapping[str, int]) -> dict[str, int]:
    """The colour of each mark, and of its other case where that is not a mark too."""
    return {mark.swapcase(): index for mark, index in indices.items()} | dict(indices)


def letters_for(colours: Sequence[Colour], alphabet: str) -> list[str]:
    """A letter for each colour: `k` for black, or else its own character if that will do."""
    wanted = ["k" if colour.rgb == BLACK.rgb else colour.char for colour in colours]
    return distinct(wanted, set(alphabet), alphabet)


def lettered_palette(
    source: Source, declared: Mapping[str, str], rows: Sequence[RawClue], columns: Sequence[RawClue]
) -> tuple[Palette, dict[str, int]]:
    """The palette, and each letter's index in it.

    A letter that is not `declared` gets a stock colour. A block with no letter is black.
    """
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
    """Refuse a colour that only one axis has, since it is a slip such as `1O` for `10`."""
    block = re.search(rf"(?<!\w)(?:\d++|\?){letter}(?!\w)", source.text)
    if block:
        raise source.expected(source.offset_of(block.start()), "a block length", block[0])


def read_text(value: str) -> str:
    """A text without its quotes, and with its HTML entities replaced."""
    text = value.strip()
    if text[:1] in ('"', "'") and (end := text.rfind(text[0])):
        text = text if uncommented(text[end + 1 :]) else text[1:end]
    if "&" in text and len(text) <= MAX_TEXT_CHARS:
        return re.sub(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,32});", _character, text)
    return text


def _character(entity: re.Match[str]) -> str:
    name = entity[1].lower()
    if name.startswith("#"):
        code = int(name[2:], 16) if name.startswith("#x") else int(name[1:])
        return chr(code) if code < 0x110000 else entity[0]
    from html.entities import html5  # half a megabyte, which few files need

    return html5.get(f"{entity[1]};", entity[0])


def write_text(text: str) -> str:
    """A text in quotes, on one line."""
    escaped = text.replace("&", "&amp;").replace('"', "&quot;")
    return '"' + "".join(c if c.isprintable() else f"&#{ord(c)};" for c in escaped) + '"'


def read_preamble(lines: Iterable[str]) -> dict[str, str]:
    """The texts above a puzzle: `author: ...` lines, and the first other line as its title."""
    texts: dict[str, str] = {}
    for line in filter(uncommented, lines):
        keyed = re.match(r"\s*([A-Za-z]+)(?:\s*[:=]|\s+(?=\"))", line)
        if keyed and keyed[1].lower() in FIELDS:
            texts[FIELDS[keyed[1].lower()]] = read_text(line[keyed.end() :])
        else:
            texts.setdefault("title", read_text(line.strip(SEPARATORS)))
    return texts
