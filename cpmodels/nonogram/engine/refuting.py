"""The search for a proof: a tree of suppositions, each of which line logic refutes.

It is a lookahead search, as in SAT solving. Each colour of each open cell is tried. Of the tries
that fail, the one whose loss decides the most is taken. If none fails, the search splits on a cell
whose colours all decide much. Every list of steps is trimmed as soon as it is complete.

The search asks only what line logic makes of a board, and counts its work from the answers. So the
proof is the same whether Python or the kernels give them.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol, TypeVar, cast

from cpmodels.budget import MICROSECOND, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board, Paint, positions
from cpmodels.nonogram.engine.deduction import deduce, pack, turns_for_python
from cpmodels.nonogram.engine.searching import OUT_OF_WORK
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.presolve.probing import FAILS, PlainProber
from cpmodels_reference.proof import MAX_DEPTH

# What the kernels take, with the Python around them, for each line that the board has.
CALL_WORK = 0.8 * MICROSECOND
TRY_WORK = 0.05 * MICROSECOND

# Letting some steps wait for later ones trims about 5% more. It takes time quadratic in the length
# of a list, so it is kept for lists that someone might read.
PATIENCE = 4
MOST_REORDERED = 60

Answer = TypeVar("Answer")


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

    def failing(self, board: Board, paints: list[Paint], budget: Budget) -> list[Paint]:
        """The paints from which line logic comes to a contradiction."""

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
        return _run(lambda search: search.finish(start, solution), start, budget, work)
    except _SolvedError:
        return None
    except _TooLongError:
        raise GaveUpError(OUT_OF_WORK) from None


def next_suppositions(
    board: Board, budget: Budget, solution: Picture, *, work: float = math.inf
) -> dict[Step, int]:
    """The steps that could come next where line logic sticks, and how many colours each removes.

    These are all the tries that fail or, if none does, one split. There is none if the split leads
    to another solution, or takes more than `work`. Raises `GaveUpError` when the time is up.
    """
    try:
        return _run(lambda search: search.choices(board, solution), board, budget, work)
    except (_SolvedError, _TooLongError):
        return {}


def _run(task: Callable[[_Search], Answer], board: Board, budget: Budget, work: float) -> Answer:
    """Do a task in Python or, once it pays to load them, all over again in the kernels."""
    with budget.stage("proving"):
        for part in turns_for_python(budget):
            with suppress(GaveUpError):
                return task(_Search(PlainProber(board.puzzle), part, work))
        return task(_Search(pack(board), budget, work))


class _Search:
    """Its boards are those on which line logic has ended, and None stands for a contradiction."""

    def __init__(self, prober: Prober, budget: Budget, work: float) -> None:
        self._prober, self._budget, self._work_left = prober, budget, work

    def finish(self, start: Board, solution: Picture | None, depth: int = 0) -> tuple[Step, ...]:
        """The steps from `start` to a contradiction or, if nothing is supposed, to a solution."""
        if depth == MAX_DEPTH:
            raise _TooLongError
        taken: list[Step] = []
        board: Board | None = start
        failing: list[Paint] = []
        while board and not board.is_decided:
            # What failed before still fails, so those come before another round of tries.
            failing = [paint for paint in failing if _is_open(board, paint)] or self._failing(board)
            if failing:
                steps = [Step(self._best_to_lose(board, failing))]
            else:
                steps = self._split(board, solution, depth)
            for step in steps:
                assert board
                taken.append(step)
                board = self._without(board, step.suppose)
        if board and depth:
            raise _SolvedError
        taken = self._trimmed(start, taken, patience=0)
        if PATIENCE < len(taken) <= MOST_REORDERED:
            taken = self._trimmed(start, taken, PATIENCE)
        return tuple(taken)

    def choices(self, board: Board, solution: Picture) -> dict[Step, int]:
        """Each try that fails or, if none does, one split; and how many colours it removes."""
        failing = self._failing(board)
        steps = list(map(Step, failing)) or self._split(board, solution, depth=0)
        gains = self._gains(board, [step.suppose for step in steps], keep=False)
        return dict(zip(steps, gains, strict=True))

    def _best_to_lose(self, board: Board, failing: list[Paint]) -> Paint:
        gains = self._gains(board, failing, keep=False)
        return failing[gains.index(FAILS if FAILS in gains else max(gains))]

    def _best_split(self, board: Board, solution: Picture | None) -> Paint:
        """The strongest colour of the cell whose colours all decide much."""
        paints = _open_paints(board)
        gains = dict(zip(paints, self._gains(board, paints, keep=True), strict=True))
        effort: dict[Cell, float] = defaultdict(float)
        for (row, column, _), gain in gains.items():
            effort[row, column] += gain**-0.5  # so the weakest colour counts the most
        row, column = min(effort, key=effort.__getitem__)
        right = solution[row][column] if solution else None
        wrong = [colour for colour in board.colours(row, column) if colour != right]
        return row, column, max(wrong, key=lambda colour: gains[row, column, colour])

    def _split(self, board: Board, solution: Picture | None, depth: int) -> list[Step]:
        paint = self._best_split(board, solution)
        supposed = self._with(board, paint)
        assert supposed
        steps = self.finish(supposed, None, depth + 1)
        # Backjumping: the contradiction may owe nothing to the supposition.
        return self._replayed(board, steps) or [Step(paint, steps)]

    def _trimmed(self, start: Board, steps: list[Step], patience: int) -> list[Step]:
        """The steps that are needed to finish the board.

        One pass from the end is enough, unless the order changes. Dropping a step leaves later ones
        with less to go on, so those that were needed still are.
        """
        boards = [start]
        for step in steps[:-1]:
            boards.append(cast("Board", self._without(boards[-1], step.suppose)))
        kept: list[Step] = []
        for board, step in zip(reversed(boards), reversed(steps), strict=True):
            kept = self._replayed(board, kept, patience) or [step, *kept]
        is_in_order = kept == sorted(kept, key=steps.index)
        return kept if is_in_order else self._trimmed(start, kept, patience)

    def _replayed(
        self, start: Board, steps: Sequence[Step], patience: int = 0
    ) -> list[Step] | None:
        """Steps found for a narrower board, in an order that finishes this one, if they can.

        A step with none of its own may hold only after later ones. Up to `patience` may wait so.
        """
        board: Board | None = start
        taken, waiting = [], []
        for step in steps:
            waiting.append(step)
            while board and (ready := next((s for s in waiting if self._holds(board, s)), None)):
                taken.append(ready)
                board = self._without(board, ready.suppose)
                waiting = [s for s in waiting if board and _is_open(board, s.suppose)]
            if len(waiting) > patience or any(s.steps for s in waiting):
                return None
        return None if board and not board.is_decided else taken

    def _holds(self, board: Board, step: Step) -> bool:
        supposed = self._with(board, step.suppose)
        return not supposed or bool(self._replayed(supposed, step.steps))

    # Line logic, and the count of its work.

    def _with(self, board: Board, paint: Paint) -> Board | None:
        board = board.copy()
        return self._settled(board, board.assign(*paint))

    def _without(self, board: Board, paint: Paint) -> Board | None:
        board = board.copy()
        return self._settled(board, board.rule_out(*paint))

    def _settled(self, board: Board, lines: list[int]) -> Board | None:
        self._spend(board, 1)
        return board if self._prober.settle(board, lines, self._budget) else None

    def _failing(self, board: Board) -> list[Paint]:
        paints = _open_paints(board)
        self._spend(board, len(paints))
        return self._prober.failing(board, paints, self._budget)

    def _gains(self, board: Board, paints: list[Paint], keep: bool) -> list[int]:
        self._spend(board, len(paints))
        return self._prober.gains(board, paints, keep, self._budget)

    def _spend(self, board: Board, tries: int) -> None:
        self._work_left -= (CALL_WORK + TRY_WORK * tries) * len(board.masks)
        if self._work_left < 0:
            raise _TooLongError


def _is_open(board: Board, paint: Paint) -> bool:
    row, column, colour = paint
    colours = board.colours(row, column)
    return len(colours) > 1 and colour in colours


def _open_paints(board: Board) -> list[Paint]:
    paints = []
    for row in range(board.puzzle.height):
        open_cells = board.open_cells(row)
        for colour, mask in enumerate(board.masks[row]):
            paints += [(row, column, colour) for column in positions(mask & open_cells)]
    return paints
