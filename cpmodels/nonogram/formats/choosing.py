"""Choosing among the ways to read an ambiguous text, by how well the clues go together.

In the right reading the clues fit their lines, the totals agree, and line logic meets no
contradiction. A typo spoils that too, but only a little, while a wrong reading tends to spoil much.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum

from cpmodels.budget import Budget
from cpmodels.nonogram.arithmetic import adds_up
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.formats.cluelines import RawClue, uncommented
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.lines import propagate
from cpmodels.nonogram.puzzle import Puzzle

MISTYPED_SHARE = 0.2  # of the lines or the cells: several slips spoil far less than this
MAX_PROPAGATED_CELLS = 20_000  # past this, line logic would take longer than reading should

_SIZE = re.compile(r"\b(\d{1,9}) ?[xX×] ?(\d{1,9})\b")

Clues = tuple[Sequence[RawClue], Sequence[RawClue]]
"""The rows and the columns."""


class Fit(IntEnum):
    """How well the clues of a reading go together, best first."""

    SOUND = 0
    MISTYPED = 1
    ABSURD = 2


def ranked(readings: Mapping[str, Puzzle]) -> dict[str, Fit]:
    """The fit of each distinct reading, best first. Equals keep their order."""
    distinct: dict[object, str] = {}
    for name, puzzle in readings.items():
        distinct.setdefault((puzzle.rows, puzzle.columns), name)
    scores = {name: misfit(readings[name]) for name in distinct.values()}
    if len(sound := [name for name in scores if scores[name][0] is Fit.SOUND]) > 1:
        scores |= {name: (Fit.MISTYPED, 0) for name in sound if _contradicts(readings[name])}
    return {name: scores[name][0] for name in sorted(scores, key=scores.__getitem__)}


def misfit(puzzle: Puzzle) -> tuple[Fit, int]:
    """The fit, judged by sums alone, and by how many cells the two totals differ."""
    if puzzle.goal or adds_up(puzzle):
        return Fit.SOUND, 0
    lines = puzzle.lines
    filled = [sum(block.shortest for block in line.blocks) for line in lines]
    excess = abs(sum(filled[: puzzle.height]) - sum(filled[puzzle.height :]))
    overlong = [-line.slack for line in lines if line.slack < 0]
    # One slip, such as 23 for 2 3, may add any number of cells to its own line.
    allowance = max(puzzle.width, puzzle.height, MISTYPED_SHARE * sum(filled) / 2) + sum(overlong)
    is_absurd = len(overlong) > max(1, MISTYPED_SHARE * len(lines)) or excess > allowance
    return Fit.ABSURD if is_absurd else Fit.MISTYPED, excess


def _contradicts(puzzle: Puzzle) -> bool:
    if puzzle.goal or puzzle.width * puzzle.height > MAX_PROPAGATED_CELLS:
        return False
    return propagate(Board.start(puzzle), Budget()) is not None


def choose(source: Source, readings: Mapping[str, Puzzle]) -> Puzzle:
    """The best of the readings. The first is the plain one, and each key describes its reading.

    A notice says what was chosen, unless it is the plain one and no other is as good.
    """
    plain = next(iter(readings))
    if len(readings) == 1:
        return readings[plain]
    (best, fit), *others = ranked(readings).items()
    if fit is Fit.ABSURD:
        return readings[plain]
    puzzle = readings[best]
    if best != plain or (others and others[0][1] is fit):
        size = f"{puzzle.width}x{puzzle.height}"
        source.notice(f"read as {size}, {best}; the other reading is {others[0][0]}")
    return puzzle


def check_preamble(source: Source, preamble: Sequence[str], puzzle: Puzzle) -> None:
    """Give a notice if the lines above the clues suggest that a clue was lost.

    They may state another size, such as `10x15`. Or one may be a mistyped clue, such as `l 2`.
    """
    size = next(filter(None, (_SIZE.search(line, 0, 200) for line in preamble)), None)
    if size:
        check_stated_size(source, int(size[1]), int(size[2]), puzzle)
    check_titles(source, preamble, puzzle)


def check_titles(source: Source, preamble: Sequence[str], puzzle: Puzzle) -> None:
    """Name the last line taken for a title if the clues do not add up, since it may be one."""
    titles = list(filter(None, map(uncommented, preamble)))
    if titles and not adds_up(puzzle):
        source.notice(f"took {titles[-1][:40]!r} for a title, and the clues do not add up")


def check_stated_size(source: Source, width: int, height: int, puzzle: Puzzle) -> None:
    """Give a notice if the clues do not have this size, either way round."""
    if sorted((width, height)) != sorted((puzzle.width, puzzle.height)):
        source.notice(
            f"the file says {width}x{height}, but the clues make {puzzle.width}x{puzzle.height}; "
            "write 0 for an empty line"
        )


def without_counts(
    rows: Sequence[RawClue], columns: Sequence[RawClue]
) -> Iterator[tuple[str, Clues]]:
    """Further readings, where every clue or each group seems to start with its own count."""
    written = [clue for clue in (*rows, *columns) if clue]
    if len(set(map(len, written))) > 1 and all(clue[0] == len(clue) - 1 for clue in written):
        how = "with each clue starting with its number of blocks"
        yield how, ([clue[1:] for clue in rows], [clue[1:] for clue in columns])
    if all(len(group) > 2 and group[0] == (len(group) - 1,) for group in (rows, columns)):
        yield "with each group starting with its number of clues", (rows[1:], columns[1:])


def unpadded(source: Source, clues: Sequence[RawClue]) -> list[RawClue]:
    """The clues without the zeros that pad them to one length, or that end each of them.

    Any other zero is more likely a slip, such as `1 0` for `10`.
    """
    written = [clue for clue in clues if clue]
    is_padded = len(set(map(len, written))) == 1 or all(clue[-1] == 0 for clue in written)
    bare = []
    for clue in clues:
        blocks = tuple(filter(None, clue)) if 0 in clue else clue
        start = clue.index(blocks[0]) if blocks else 0
        if blocks and blocks != clue and not (is_padded and clue[start:][: len(blocks)] == blocks):
            spelled = re.search(r"\b" + r"[ \t,;]++".join(map(str, clue[:9])) + r"\b", source.text)
            offset = source.offset_of(spelled.start()) if spelled else 0
            advice = "0 stands alone, for an empty line, or pads every clue to one length"
            raise source.expected(offset, f"a block length ({advice})", "0")
        bare.append(blocks)
    return bare
