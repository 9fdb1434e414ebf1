"""The best answers so far, each checked by the reference, and the verdict that they allow."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, VerificationError
from cpmodels.tetromino.puzzle import Puzzle, inventory_of, sign_of
from cpmodels.tetromino.result import Answer, Result, Status
from cpmodels.tetromino.shapes import ONE_SIDED, Piece, Placement
from cpmodels_reference import tetromino as reference

NO_FIT = "the pieces do not fit on the grid"
NO_TILING = "the pieces cannot cover every free cell"


@dataclass
class BestAnswers:
    """A search writes here as it goes, so that nothing is lost when time runs out."""

    puzzle: Puzzle
    top: int = 1
    """How many answers are wanted."""
    answers: list[Answer] = field(default_factory=list)
    bound: int | None = None
    """No answer has a better total."""
    finished: bool = False
    """The answers are proved to be the best; if there are none, none exists."""
    reason: str | None = None
    values: Sequence[int] = ()
    """The value of each of the model's variables in the best answer."""

    @contextmanager
    def until_given_up(self) -> Iterator[None]:
        """Wraps a search. If it ends, the answers are proved; if it gives up, keep the reason."""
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
        plain = [(placement.piece, placement.cells) for placement in ordered]
        if not reference.is_answer(self.puzzle.grid, plain, reference_rules(self.puzzle)):
            raise VerificationError("a placement breaks the rules of its puzzle")
        self.answers[rank : rank + 1] = [Answer(reference.total(self.puzzle.grid, plain), ordered)]
        if rank == 0:
            self.values = values

    def tighten(self, bound: int) -> None:
        """Take note that no answer has a better total than `bound`."""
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
