"""What `.mk`, `.nin` and `.cwd` share: a size, then bare clues that only the size divides."""

import re
from typing import NamedTuple

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats import cluelines
from cpmodels.nonogram.formats.assembly import assemble
from cpmodels.nonogram.formats.cluelines import RawClue, balanced, uncommented
from cpmodels.nonogram.formats.metadata import read_preamble
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle


class Header(NamedTuple):
    """The two sides in the file's order, the lines, and the offsets of the size and the clues."""

    sides: tuple[int, int]
    lines: list[str]
    offset: int
    start: int


def read_header(source: Source, *wanted: tuple[str, ...]) -> Header:
    """The size, below any title. `wanted` names the sides on each of its lines."""
    lines = source.lines()
    written = (offset for offset, line in enumerate(lines) if uncommented(line))
    first = offset = next((n for n in written if not _is_prose(lines[n])), 0)
    sides: list[int] = []
    for names in wanted:
        offset = next(written, offset) if sides else offset
        words = re.findall(r'[^\s,;"]+', uncommented(lines[offset][:200]) or "")
        numbers = [int(word) if word.isdecimal() else 0 for word in words]
        if len(numbers) != len(names) or not all(1 <= n <= MAX_NONOGRAM_SIDE for n in numbers):
            what = f"the {' and the '.join(names)}, from 1 to {MAX_NONOGRAM_SIDE}"
            raise source.expected(offset, what, lines[offset])
        sides += numbers
    return Header((sides[0], sides[1]), lines, first, offset + 1)


def _is_prose(line: str) -> bool:
    return any(map(str.isalpha, uncommented(line[:200]) or ""))


def divider_of(header: Header) -> int | None:
    """The offset of the `#` line between two groups of clues, which marks the `.mk` format."""
    lines = header.lines
    clues = [offset for offset in range(header.start, len(lines)) if uncommented(lines[offset])]
    within = range(clues[0], clues[-1]) if clues else ()
    return next((n for n in within if lines[n].strip(cluelines.SEPARATORS) == "#"), None)


def two_groups(
    source: Source, header: Header, counts: tuple[int, int], gap: int = 0
) -> tuple[list[RawClue], list[RawClue]]:
    """Two groups with these numbers of clues, and between them `gap` blank lines."""
    group = cluelines.read_group(source, header.lines, header.start, len(header.lines))
    written = [clue for clue in group if clue is not None]
    first, total = counts[0], sum(counts)
    if len(written) == total:
        return written[:first], written[first:]
    leading, trailing = cluelines.blank_edges(group)
    core = len(group) - leading - trailing
    for blanks in (gap, 1 - gap):  # people add a blank line, or drop one
        if core <= total + blanks <= len(group):
            lines = cluelines.fit(source, header.offset, group, total + blanks, "clue")
            one, other = lines[:first], lines[first + blanks :]
            is_certain = core == total + blanks and blanks == gap
            if not any(lines[first : first + blanks]) and (is_certain or balanced(one, other)):
                return one, other
    raise cluelines.miscounted(source, header.offset, total, len(written), "clue")


def finish(source: Source, header: Header, rows: list[RawClue], columns: list[RawClue]) -> Puzzle:
    """The puzzle, with whatever title stands above the size."""
    return assemble(source, rows, columns, read_preamble(header.lines[: header.offset]))


def write_sized(size: str, puzzle: Puzzle, *divider: str) -> str:
    """The size, the rows, any divider, and the columns."""
    rows, columns = (map(cluelines.write_clue, clues) for clues in (puzzle.rows, puzzle.columns))
    return "\n".join([size, *rows, *divider, *columns]) + "\n"
