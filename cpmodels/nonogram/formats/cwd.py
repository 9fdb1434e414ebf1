"""The `.cwd` format: the height, the width, the rows, a blank line, and the columns."""

from cpmodels.nonogram.formats import sized
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle


def read(source: Source) -> Puzzle:
    """One puzzle."""
    header = sized.read_header(source, ("height",), ("width",))
    return sized.finish(source, header, *sized.two_groups(source, header, header.sides, gap=1))


def write(puzzle: Puzzle) -> str:
    """One puzzle."""
    return sized.write_sized(f"{puzzle.height}\n{puzzle.width}", puzzle, "")
