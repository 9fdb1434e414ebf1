"""The `.mk` format: height and width, the rows, a `#` line, and the columns."""

from cpmodels.nonogram.formats import cluelines, sized
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle


def read(source: Source) -> Puzzle:
    """One puzzle."""
    header = sized.read_header(source, ("height", "width"))
    (height, width), lines = header.sides, header.lines
    dividers = [n for n, line in enumerate(lines) if line.strip(cluelines.SEPARATORS) == "#"]
    divider = sized.divider_of(header) or next((n for n in dividers if n >= header.start), None)
    if divider is None:
        # Without its `#` this looks like `.nin`, and only the totals can speak for it.
        rows, columns = sized.two_groups(source, header, (height, width))
        clues = rows + columns
        is_nin = cluelines.balanced(clues[:width], clues[width:])
        if not source.forced and (is_nin or not cluelines.balanced(rows, columns)):
            raise source.error(header.start + height, "expected a '#' line before the columns")
    else:
        rows, columns = cluelines.fit_both(
            source,
            (header.offset, cluelines.read_group(source, lines, header.start, divider), height),
            (divider, cluelines.read_group(source, lines, divider + 1, len(lines)), width),
        )
    return sized.finish(source, header, rows, columns)


def write(puzzle: Puzzle) -> str:
    """One puzzle."""
    return sized.write_sized(f"{puzzle.height} {puzzle.width}", puzzle, "#")
