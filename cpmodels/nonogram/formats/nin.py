"""The `.nin` format: width and height, the rows, and the columns."""

from cpmodels.nonogram.formats import sized
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle


def read(source: Source) -> Puzzle:
    """One puzzle."""
    header = sized.read_header(source, ("width", "height"))
    if (divider := sized.divider_of(header)) is not None:
        raise source.error(divider, "expected a clue, not '#', which belongs to --format mk")
    width, height = header.sides
    return sized.finish(source, header, *sized.two_groups(source, header, (height, width)))


def write(puzzle: Puzzle) -> str:
    """One puzzle."""
    return sized.write_sized(f"{puzzle.width} {puzzle.height}", puzzle)
