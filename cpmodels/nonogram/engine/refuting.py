"""The search for a proof: a tree of suppositions, each of which line logic refutes.

It is a lookahead search, as in SAT solving. Each colour of each open cell is tried. Of the tries
that fail, the one whose loss decides the most is taken. If none fails, the search splits on a cell
whose colours all decide much. Every list of steps is trimmed as soon as it is complete.

The search asks only what line logic makes of a board, and counts its work from the answers. So the
proof is the same whether Python or the kernels give them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from cpmodels.budget import MICROSECOND, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board, Paint, positions
from cpmodels.nonogram.engine.deduction import deduce
from cpmodels.nonogram.engine.searching import OUT_OF_WORK
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve.probing import FAILS, PlainProber
from cpmodels_reference.proof import MAX_DEPTH

# What the kernels take, with the Python around them.
TRY_WORK = 2 * MICROSECOND
GAIN_WORK = 0.1 * MICROSECOND  # for each colour that a try rules out
STEP_WORK = 60 * MICROSECOND


class Step(NamedTuple):
    """A supposition, and the steps that lead from it to a contradiction."""

    suppose: Paint
    steps: tuple[Step, ...] = ()

    @property
    def size(self) -> int:
        """How many suppositions there are, this one included."""
        return 1 + sum(step.size for step in self.steps)


class Prober(Protocol):
    """Line logic on any board of one puzzle."""

    def settle(self, board: Board, changed: list[int], budget: Budget) -> bool:
        """Narrow the `changed` lines, and those that they change. False on a contradiction."""

    def gains(self, board: Board, paints: list[Paint], keep: bool, budget: Budget) -> list[int]:
        """How many colours go if each paint is kept, or else ruled out. Or `FAILS`."""


class _TooLongError(Exception):
    """The work is used up, or the tree is deeper than the checker accepts."""


class _SolvedError(Exception):
    """A supposition has led to a solution, so it cannot be refuted."""


def suppositions(
    board: Board, budget: Budget, solution: Picture | None = None, *, work: float = math.inf
) -> tuple[Step, ...] | None:
    """Steps that take a board to a contradiction or to its only solution, with none to spare.

    None if a supposition turns out to have a solution. None of the known `solution`'s colours is
    supposed. Raises `GaveUpError` when the time is up, or after about `work`.
    """
    start = board.copy()
    if not deduce(start, budget) or start.is_decided:
        return ()
    try:
        with budget.stage("proving"):
            return _Search(PlainProber(), budget, work).finish(start, solution)
    except _SolvedError:
        return None
    except _TooLongError:
        raise GaveUpError(OUT_OF_WORK) from None


class _Search:
    """Its boards are those on which line logic has ended, and None stands for a contradiction."""

    def __init__(self, prober: Prober, budget: Budget, work: float) -> None:
        self._prober, self._budget, self._work_left = prober, budget, work

    def finish(self, start: Board, solution: Picture | None, depth: int = 0) -> tuple[Step, ...]:
        """The steps from `start` to a contradiction or, if nothing is supposed, to a solution."""
        if depth == MAX_DEPTH:
            raise _TooLongError
        taken: list[tuple[Board, Step]] = []
        board: Board | None = start
        failing: list[Paint] = []
        while board and not board.is_decided:
            # What failed before still fails, so those come before another round of tries.
            failing = [paint for paint in failing if paint[2] in board.colours(*paint[:2])]
            if not failing:
                paints = _open_paints(board)
                gains = dict(zip(paints, self._gains(board, paints, keep=True), strict=True))
                failing = [paint for paint in paints if gains[paint] == FAILS]
            if failing:
                steps: Sequence[Step] = [Step(self._best_to_lose(board, failing))]
            else:
                steps = self._split(board, _best_split(gains, solution), depth)
            for step in steps:
                assert board
                taken.append((board, step))
                board = self._without(board, step.suppose)
        if board and depth:
            raise _SolvedError
        return self._trimmed(taken)

    def _best_to_lose(self, board: Board, failing: list[Paint]) -> Paint:
        gains = self._gains(board, failing, keep=False)
        return failing[gains.index(FAILS if FAILS in gains else max(gains))]

    def _split(self, board: Board, paint: Paint, depth: int) -> Sequence[Step]:
        supposed = self._with(board, paint)
        assert supposed
        steps = self.finish(supposed, None, depth + 1)
        # Backjumping: the contradiction may owe nothing to the supposition.
        return steps if self._is_finished_by(board, steps) else [Step(paint, steps)]

    def _trimmed(self, taken: list[tuple[Board, Step]]) -> tuple[Step, ...]:
        """The steps that are needed, from each step and the board before it.

        One pass from the end is enough. Dropping a step leaves later ones with less to go on, so
        those that were needed still are.
        """
        kept: list[Step] = []
        for board, step in reversed(taken):
            if not self._is_finished_by(board, kept):
                kept.insert(0, step)
        return tuple(kept)

    def _is_finished_by(self, board: Board | None, steps: Sequence[Step]) -> bool:
        """Whether steps that were found for a narrower board finish this one too."""
        for step in steps:
            assert board
            if not self._is_finished_by(self._with(board, step.suppose), step.steps):
                return False
            board = self._without(board, step.suppose)
        return not board or board.is_decided

    # Line logic, and the count of its work.

    def _with(self, board: Board, paint: Paint) -> Board | None:
        board = board.copy()
        return self._settled(board, board.assign(*paint))

    def _without(self, board: Board, paint: Paint) -> Board | None:
        board = board.copy()
        return self._settled(board, board.rule_out(*paint))

    def _settled(self, board: Board, lines: list[int]) -> Board | None:
        self._spend(STEP_WORK)
        return board if self._prober.settle(board, lines, self._budget) else None

    def _gains(self, board: Board, paints: list[Paint], keep: bool) -> list[int]:
        self._spend(STEP_WORK + TRY_WORK * len(paints))
        gains = self._prober.gains(board, paints, keep, self._budget)
        self._spend(GAIN_WORK * sum(gains))
        return gains

    def _spend(self, work: float) -> None:
        self._work_left -= work
        if self._work_left < 0:
            raise _TooLongError


def _open_paints(board: Board) -> list[Paint]:
    paints = []
    for row in range(board.puzzle.height):
        open_cells = board.open_cells(row)
        for colour, mask in enumerate(board.masks[row]):
            paints += [(row, column, colour) for column in positions(mask & open_cells)]
    return paints


def _best_split(gains: dict[Paint, int], solution: Picture | None) -> Paint:
    """The strongest colour of the cell whose colours all decide much, so that none leaves a lot."""
    effort: dict[tuple[int, int], float] = {}
    for (row, column, _), gain in gains.items():
        effort[row, column] = effort.get((row, column), 0) + 1 / gain
    row, column = min(effort, key=effort.__getitem__)
    paints = [p for p in gains if p[:2] == (row, column)]
    return max(
        (p for p in paints if not solution or p[2] != solution[row][column]), key=gains.__getitem__
    )
