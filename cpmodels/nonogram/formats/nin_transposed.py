"""Height and width, the columns, and the rows: just like `.nin` to look at, so never guessed."""

from cpmodels.nonogram.formats import sized
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle


def read(source: Source) -> Puzzle:
    """One puzzle."""
    header = sized.read_header(source, ("height", "width"))
    height, width = header.sides
    columns, rows = sized.two_groups(source, header, (width, height))
    return sized.finish(source, header, rows, columns)
