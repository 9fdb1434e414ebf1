"""The `.mk`, `.nin` and `.cwd` formats: a size, then the clues with no headings."""

import re
from typing import NamedTuple

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats import cluelines
from cpmodels.nonogram.formats.assembly import assemble, read_preamble
from cpmodels.nonogram.formats.choosing import check_titles, choose, unpadded, without_counts
from cpmodels.nonogram.formats.cluelines import PADDING, RawClue, balanced, uncommented
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle


def read_mk(source: Source) -> Puzzle:
    """Height and width, the rows, a `#` line, and the columns."""
    header = _read_header(source, ("height", "width"))
    (height, width), lines, divider = header.sides, header.lines, _divider_of(header)
    if divider is None:
        rows, columns = _two_groups(source, header, (height, width))
        _guess(source, "mk", "height and width", "head the two groups `columns` and `rows`")
    else:
        rows, columns = cluelines.fit_both(
            source,
            (header.offset, cluelines.read_group(source, lines, header.start, divider), height),
            (divider, cluelines.read_group(source, lines, divider + 1, len(lines)), width),
        )
    return _finish(source, header, rows, columns)


def write_mk(puzzle: Puzzle) -> str:
    """The text of a `.mk` file."""
    return _write_sized(f"{puzzle.height} {puzzle.width}", puzzle, "#")


def read_nin(source: Source) -> Puzzle:
    """Width and height, the rows, and the columns."""
    header = _read_header(source, ("width", "height"))
    if (divider := _divider_of(header)) is not None:
        raise source.error(divider, "expected a clue, not '#', which belongs to --format mk")
    width, height = header.sides
    rows, columns = _two_groups(source, header, (height, width))
    _guess(source, "nin", "width and height", "use nin-transposed")
    return _finish(source, header, rows, columns)


def write_nin(puzzle: Puzzle) -> str:
    """The text of a `.nin` file."""
    return _write_sized(f"{puzzle.width} {puzzle.height}", puzzle)


def read_nin_transposed(source: Source) -> Puzzle:
    """Height and width, the columns, and the rows. It looks like `.nin`, so it must be named."""
    header = _read_header(source, ("height", "width"))
    height, width = header.sides
    columns, rows = _two_groups(source, header, (width, height))
    return _finish(source, header, rows, columns)


def read_cwd(source: Source) -> Puzzle:
    """The height, the width, the rows, a blank line, and the columns."""
    header = _read_header(source, ("height",), ("width",))
    return _finish(source, header, *_two_groups(source, header, header.sides, gap=1))


def write_cwd(puzzle: Puzzle) -> str:
    """The text of a `.cwd` file."""
    return _write_sized(f"{puzzle.height}\n{puzzle.width}", puzzle, "")


class Header(NamedTuple):
    """The two sides in the file's order, the lines, and the offsets of the size and the clues."""

    sides: tuple[int, int]
    lines: list[str]
    offset: int
    start: int


def _read_header(source: Source, *wanted: tuple[str, ...]) -> Header:
    """The size, below any title. `wanted` names the sides on each of its lines."""
    lines = source.lines()
    written = (offset for offset, line in enumerate(lines) if uncommented(line))
    first = offset = next(
        (n for n in written if not any(map(str.isalpha, uncommented(lines[n][:200]) or ""))), 0
    )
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


def _guess(source: Source, format: str, sides: str, advice: str) -> None:
    if source.suffix != f".{format}":
        reading = f"{format}: {sides}, then rows, then columns"
        source.guess(f"read as --format {reading}. If the columns come first, {advice}")


def _divider_of(header: Header) -> int | None:
    """The offset of the `#` line that marks the `.mk` format. Blank clues may stand around it."""
    lines = header.lines
    body = range(header.start, len(lines))
    marks = [offset for offset in body if lines[offset].strip(cluelines.SEPARATORS) == "#"]
    clues = [offset for offset in body if marks and uncommented(lines[offset])]
    within = [offset for offset in marks if clues and clues[0] < offset < clues[-1]]
    return next(iter(within or (marks if len(clues) < sum(header.sides) else [])), None)


def _two_groups(
    source: Source, header: Header, counts: tuple[int, int], gap: int = 0
) -> tuple[list[RawClue], list[RawClue]]:
    """Two groups with these numbers of clues, and between them `gap` blank lines."""
    group = cluelines.read_group(source, header.lines, header.start, len(header.lines), PADDING)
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
            is_certain = core == total + blanks and blanks == gap and () not in group
            if not any(lines[first : first + blanks]) and (is_certain or balanced(one, other)):
                return one, other
    raise cluelines.miscounted(source, header.offset, total, len(written), "clue")


def _finish(source: Source, header: Header, rows: list[RawClue], columns: list[RawClue]) -> Puzzle:
    """The puzzle, with whatever title stands above the size."""
    texts = read_preamble(header.lines[: header.offset])
    found = {"with a clue on each line": (unpadded(source, rows), unpadded(source, columns))}
    size = len(rows), len(columns)
    found |= {
        how: (list(r), list(c))
        for how, (r, c) in without_counts(rows, columns)
        if (len(r), len(c)) == size
    }
    puzzle = choose(source, {how: assemble(source, *clues, texts) for how, clues in found.items()})
    check_titles(source, header.lines[: header.offset], puzzle)
    return puzzle


def _write_sized(size: str, puzzle: Puzzle, *divider: str) -> str:
    """The size, the rows, any divider, and the columns."""
    rows, columns = (map(cluelines.write_clue, clues) for clues in (puzzle.rows, puzzle.columns))
    return "\n".join([size, *rows, *divider, *columns]) + "\n"
