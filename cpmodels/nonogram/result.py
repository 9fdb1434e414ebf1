"""The verdict on a nonogram."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from cpmodels.budget import Stats as Stats  # exported from here as `nonogram.Stats`
from cpmodels.errors import InputError, NoSolutionError
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.palette import BLACK_AND_WHITE, Palette
from cpmodels.nonogram.picture import Cell, Picture, SelfDrawing
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.text import counted

if TYPE_CHECKING:
    from cpmodels import cpsat

Status = Literal["unique", "multiple", "solved", "impossible", "unknown"]
Stage = Literal["clues", "lines", "probing", "messages", "swaps", "cpsat", "reference"]


@dataclass(frozen=True, repr=False)
class Result(SelfDrawing):
    """What solving established. `unique` and `impossible` are proofs; a time-out never is."""

    puzzle: Puzzle
    status: Status
    solutions: tuple[Picture, ...]
    decided_by: Stage | None
    """The stage that settled the status. None when it is `unknown`."""
    seconds: float
    """The time taken, apart from any wait for libraries and kernels to load."""
    reason: str | None = None
    """Why the puzzle is impossible, or why the work stopped short."""
    deduced: Picture | None = None
    """When the status is `unknown`, the cells that hold in every solution."""
    confirmed: bool | None = None
    """True if the other model proved the same, False if it could not finish, None if not asked."""
    stats: Stats = field(default_factory=Stats, compare=False)
    objective: float | None = None
    """The first solution's objective, if the user has given the model one."""
    optimal: bool | None = None
    """Whether it is proved that no solution has a better objective. None with no objective."""
    _assignment: cpsat.Assignment | None = field(default=None, compare=False)

    @property
    def solution(self) -> Picture:
        """The first solution. Raises `NoSolutionError` when there is none."""
        if not self.solutions:
            raise NoSolutionError(f"no solution: the result is {self.status} ({self.reason})")
        return self.solutions[0]

    def value(self, variable: object) -> int:
        """A variable of the solved `Model`, or a sum of them, in the first solution."""
        if self.solution and self._assignment:
            return self._assignment.value(variable)
        raise InputError("value: only a result of `Model.solve` has variables")

    def to_dict(self) -> dict[str, Any]:
        """The result as `--json` prints it."""
        record: dict[str, Any] = {
            "status": self.status,
            "solutions": [solution.to_strings() for solution in self.solutions],
            "decided_by": self.decided_by,
            "seconds": round(self.seconds, 6),
            "stats": self.stats.to_dict(),
        }
        extras = {
            "reason": self.reason,
            "deduced": self.deduced and self.deduced.to_strings(),
            "confirmed": self.confirmed,
            "objective": self.objective,
            "optimal": self.optimal,
        }
        present = {name: value for name, value in extras.items() if value is not None}
        return record | present | palette_field(self.puzzle.palette)

    def _figures_(self) -> list[Figure]:
        """A figure for each solution, with the cells marked in which they differ."""
        if not self.solutions:
            caption = f"{self.status.capitalize()}: {self.reason}."
            return [Figure(self.puzzle, self.deduced, caption=caption)]
        differing: set[Cell] = set()
        for other in self.solutions[1:]:
            differing.update(self.solution.differences(other))
        caption = {
            "unique": "Unique: there is no other solution.",
            "solved": "Solved, but there may be other solutions.",
            "multiple": f"Multiple: the {counted(len(self.solutions), 'solution')} found "
            f"differ in {counted(len(differing), 'marked cell')}.",
        }[self.status]
        marked = frozenset(differing)
        return [Figure(self.puzzle, each, marked, caption=caption) for each in self.solutions]

    def __repr__(self) -> str:
        stage = f", by {self.decided_by}" if self.decided_by else ""
        found = counted(len(self.solutions), "solution")
        if self.objective is not None:
            found += f", objective {self.objective} ({'optimal' if self.optimal else 'not proved'})"
        return f"<Result {self.status}: {self.reason or found}{stage}, {self.seconds:.3f} s>"


def palette_field(palette: Palette) -> dict[str, dict[str, str]]:
    """The JSON field that explains a picture's characters, unless they are just `.` and `#`."""
    if palette == BLACK_AND_WHITE:
        return {}
    return {"palette": {colour.char: colour.rgb for colour in palette}}
