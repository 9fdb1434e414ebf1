"""Where the pieces go, and what is proved about it."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from cpmodels import cpsat
from cpmodels.budget import Stats
from cpmodels.errors import InputError, NoSolutionError
from cpmodels.tetromino.board import Board, numeral
from cpmodels.tetromino.puzzle import Puzzle
from cpmodels.tetromino.shapes import Placement
from cpmodels.text import counted

Status = Literal["optimal", "feasible", "impossible", "unknown"]


@dataclass(frozen=True, repr=False)
class Answer:
    """Placements that keep every rule of a puzzle, and the sum that they cover."""

    total: int
    placements: tuple[Placement, ...]

    def to_dict(self) -> dict[str, Any]:
        """The answer as `--json` prints it."""
        return {"total": self.total, "placements": [p.to_dict() for p in self.placements]}

    def __repr__(self) -> str:
        return f"<Answer {digits(self.total)}: {counted(len(self.placements), 'piece')}>"


@dataclass(frozen=True, repr=False)
class Result:
    """What solving established. `optimal` and `impossible` are proofs; a time-out never is."""

    puzzle: Puzzle
    status: Status
    answers: tuple[Answer, ...]
    """Best first, and at most `top` of them. When `optimal`, no other answer beats the last."""
    bound: int | None
    """No answer has a better total. None when there is no answer, or no bound is known."""
    seconds: float
    """The time taken, apart from any wait for libraries to load."""
    reason: str | None = None
    """Why the puzzle is impossible, or why the work stopped short."""
    stats: Stats = field(default_factory=Stats, compare=False)
    _assignment: cpsat.Assignment | None = field(default=None, compare=False)

    @property
    def total(self) -> int | None:
        """The sum that the best answer covers. None when there is no answer."""
        return self.answers[0].total if self.answers else None

    @property
    def placements(self) -> tuple[Placement, ...]:
        """The pieces of the best answer. With `at_most`, the best may be to place none."""
        return self.answers[0].placements if self.answers else ()

    def value(self, variable: object) -> int:
        """A variable of the solved `Model`, or a sum of them, in the best answer."""
        if not self.answers:
            raise NoSolutionError(f"no answer: the result is {self.status} ({self.reason})")
        if self._assignment is None:
            raise InputError("value: only a result of `Model.solve` has variables")
        return self._assignment.value(variable)

    def to_dict(self) -> dict[str, Any]:
        """The result as `--json` prints it."""
        record = {
            "status": self.status,
            "total": self.total,
            "bound": self.bound,
            "placements": [placement.to_dict() for placement in self.placements],
            "answers": [answer.to_dict() for answer in self.answers],
            "seconds": round(self.seconds, 6),
            "stats": self.stats.to_dict(),
        }
        return record if self.reason is None else record | {"reason": self.reason}

    def __repr__(self) -> str:
        facts = [self.reason] if self.reason else []
        if self.total is not None:
            facts.append(f"total {digits(self.total)}, {counted(len(self.placements), 'piece')}")
        if self.bound not in (None, self.total):
            facts.append(f"bound {digits(self.bound or 0)}")
        if len(self.answers) > 1:
            facts.append(counted(len(self.answers), "answer"))
        return f"<Result {self.status}: {', '.join(facts)}, {self.seconds:.3f} s>"

    def _board_(self) -> Board:
        """The best answer on its grid, with the verdict as its caption."""
        return Board(self.puzzle.grid, self.puzzle.cover, self.placements, _caption(self))

    def _repr_svg_(self) -> str | None:
        from cpmodels.tetromino import display

        return display.svg(self._board_())

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        from cpmodels.tetromino import display

        return display.png(self._board_())


def _caption(result: Result) -> str:
    status = result.status.capitalize()
    if result.total is None:
        return f"{status}: {result.reason}."
    bound = (
        "" if result.bound in (None, result.total) else f" The bound is {numeral(result.bound)}."
    )
    pieces = counted(len(result.placements), "piece")
    if result.puzzle.cover:
        return f"A tiling with {pieces}, for a total of {numeral(result.total)}."
    return f"{status}: a total of {numeral(result.total)} with {pieces}.{bound}"


def digits(number: int) -> str:
    """`str(number)`, without Python's limit of 4,300 digits."""
    return str(Decimal(number))
