"""The best answers so far, each checked by the reference; and the reference as an engine."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, VerificationError
from cpmodels.tetromino.puzzle import Puzzle, inventory_of, sign_of
from cpmodels.tetromino.result import Answer, Placement, Result, Status
from cpmodels.tetromino.shapes import ONE_SIDED, Piece
from cpmodels_reference import tetromino as reference

NO_FIT = "the pieces do not fit on the grid"
NO_TILING = "the pieces cannot cover every free cell"
MAX_CELLS = 10_000  # to place several pieces it lists every placement, and copies as it goes
TICKS_PER_CHECK = 64  # reading the clock costs as much as a step of the reference


@dataclass
class BestAnswers:
    """A search writes here as it goes, so that nothing is lost when time runs out."""

    puzzle: Puzzle
    answers: list[Answer] = field(default_factory=list)
    bound: int | None = None
    """No answer has a better total."""
    finished: bool = False
    """The answers are proved to be the best; if there are none, none exists."""
    reason: str | None = None
    values: Sequence[int] = ()
    """Those of the model's variables in the best answer."""

    @contextmanager
    def until_given_up(self) -> Iterator[None]:
        """A search that runs to its end inside this block is finished; one that gives up is not."""
        try:
            yield
            self.finished = True
        except GaveUpError as stop:
            self.reason = str(stop)

    def record(
        self, rank: int, placements: Iterable[Placement], values: Sequence[int] = ()
    ) -> None:
        """Make these placements the answer at `rank`, once the reference has checked them."""
        ordered = tuple(sorted(placements, key=lambda placement: placement.cells))
        plain = [(placement.piece, list(placement.cells)) for placement in ordered]
        if not reference.is_answer(self.puzzle.grid, plain, reference_rules(self.puzzle)):
            raise VerificationError("a placement breaks the rules of its puzzle")
        self.answers[rank : rank + 1] = [Answer(reference.total(self.puzzle.grid, plain), ordered)]
        if rank == 0:
            self.values = values

    def tighten(self, bound: int) -> None:
        """Take note of a proof that no answer has a better total."""
        tighter = max if self.puzzle.minimize else min
        self.bound = bound if self.bound is None else tighter(self.bound, bound)

    def result(self, budget: Budget) -> Result:
        """The verdict."""
        status: Status = "feasible" if self.answers else "unknown"
        bound, reason = self.bound, self.reason
        if self.finished and self.answers:
            status, bound, reason = "optimal", self.answers[0].total, None
        elif self.finished:
            status, bound = "impossible", None
            reason = reason or (NO_TILING if self.puzzle.cover else NO_FIT)
        elif self.answers and self.puzzle.cover:
            bound = self.answers[0].total
        elif bound is not None:
            bound = _capped(bound, self.puzzle)
        answers, seconds = tuple(self.answers), budget.solving_time
        return Result(self.puzzle, status, answers, bound, seconds, reason, budget.stats)


def _capped(bound: int, puzzle: Puzzle) -> int:
    """The bound, or the sum of all the cells worth covering if that is tighter."""
    sign, gain = sign_of(puzzle), 0
    for row in puzzle.grid:
        gain += sum([sign * value for value in row if value and sign * value > 0])
        if gain >= sign * bound:  # time has run out, so read no more of a large grid than needed
            return bound
    return sign * gain


def reference_rules(puzzle: Puzzle) -> reference.Rules:
    """The puzzle's rules in the reference's terms."""
    quotas = [
        ({piece.name: _drawing(piece) for piece in quota.pieces}, quota.count)
        for quota in inventory_of(puzzle).quotas
    ]
    return reference.Rules(quotas, puzzle.at_most, puzzle.cover, puzzle.rotate, puzzle.flip)


def _drawing(piece: Piece) -> reference.Drawing:
    """A tetromino is looked up in the reference's own table, so that ours is checked too."""
    return reference.SEVEN[piece.name] if piece in ONE_SIDED else tuple(str(piece).splitlines())


def try_everything(best: BestAnswers, top: int, budget: Budget) -> None:
    """Record the `top` best answers, or the best that were seen when time ran out."""
    puzzle, ticks = best.puzzle, 0
    grid, sign, inventory = puzzle.grid, sign_of(puzzle), inventory_of(puzzle)
    if (puzzle.cover or inventory.most_pieces != 1) and inventory.free_cells > MAX_CELLS:
        raise GaveUpError(f"the reference backtracks over at most {MAX_CELLS:,} free cells")

    def tick() -> None:
        nonlocal ticks
        if ticks % TICKS_PER_CHECK == 0:
            budget.check()
        ticks += 1

    heap: list[tuple[int, int, list[reference.Placement]]] = []  # the worst on top
    try:
        for number, placed in enumerate(reference.answers(grid, reference_rules(puzzle), tick)):
            keep = heapq.heappush if len(heap) < top else heapq.heappushpop
            keep(heap, (sign * reference.total(grid, placed), -number, placed))
            if puzzle.cover and len(heap) == top:
                break  # every tiling has the same total
    finally:
        for rank, (_, _, placed) in enumerate(sorted(heap, reverse=True)):
            best.record(rank, (Placement(name, tuple(cells)) for name, cells in placed))
