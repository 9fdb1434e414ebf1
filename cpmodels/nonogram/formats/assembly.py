"""From what a reader has collected to a `Puzzle`."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

from cpmodels.nonogram.formats.cluelines import RawBlock, RawClue
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.palette import BLACK_AND_WHITE, FILLED, Palette
from cpmodels.nonogram.picture import Picture, check_size
from cpmodels.nonogram.puzzle import Puzzle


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
    if not colours and _are_plain(rows) and _are_plain(columns):
        return Puzzle(rows, columns, palette=BLACK_AND_WHITE, **(details or {}))
    indices = colours or {"": FILLED}

    @cache
    def coloured(block: RawBlock) -> tuple[int | None, int]:
        return (block, indices[""]) if isinstance(block, int) else (block[0], indices[block[1]])

    across, down = ((list(map(coloured, clue)) for clue in group) for group in (rows, columns))
    return Puzzle(across, down, palette=palette, **(details or {}))


def _are_plain(clues: Sequence[RawClue]) -> bool:
    return tuple not in map(type, chain.from_iterable(clues))


def picture_of(
    source: Source,
    offset: int,
    cells: Sequence[str],
    meanings: Mapping[str, int],
    size: tuple[int, int],
    palette: Palette,
) -> Picture:
    """The picture of this width and height whose cells are listed row after row."""
    width, height = size
    check_size(width, height, source.place(offset))
    if len(cells) != width * height:
        raise source.error(offset, f"expected {width}x{height} cells, but found {len(cells):,}")
    try:
        colours = map(meanings.__getitem__, cells)
        return Picture(tuple(zip(*[colours] * width, strict=True)), palette)
    except KeyError as strange:
        raise source.expected(offset, "one of the puzzle's colours", strange.args[0]) from None
