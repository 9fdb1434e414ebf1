"""The verdict on a nonogram."""

from dataclasses import dataclass
from typing import Any, Literal

from cpmodels.errors import NoSolutionError
from cpmodels.nonogram.palette import BLACK_AND_WHITE, Palette
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.text import counted

Status = Literal["unique", "multiple", "solved", "impossible", "unknown"]
Stage = Literal["clues", "lines", "probing", "messages", "swaps", "cpsat", "reference"]


@dataclass(frozen=True, repr=False)
class Result:
    """What solving established. `unique` and `impossible` are proofs; a time-out never is."""

    puzzle: Puzzle
    status: Status
    solutions: tuple[Picture, ...]
    decided_by: Stage | None
    """The stage that settled the status. None when it is `unknown`."""
    seconds: float
    reason: str | None = None
    """Why the puzzle is impossible, or why the work stopped short."""
    deduced: Picture | None = None
    """When the status is `unknown`, the cells that hold in every solution."""
    confirmed: bool | None = None
    """True if the other model proved the same, False if it could not finish, None if not asked."""

    @property
    def solution(self) -> Picture:
        """The first solution. Raises `NoSolutionError` when there is none."""
        if not self.solutions:
            raise NoSolutionError(f"no solution: the result is {self.status} ({self.reason})")
        return self.solutions[0]

    def to_dict(self) -> dict[str, Any]:
        """The result as `--json` prints it."""
        record: dict[str, Any] = {
            "status": self.status,
            "solutions": [solution.to_strings() for solution in self.solutions],
            "decided_by": self.decided_by,
            "seconds": round(self.seconds, 6),
        }
        extras = {
            "reason": self.reason,
            "deduced": self.deduced and self.deduced.to_strings(),
            "confirmed": self.confirmed,
        }
        present = {name: value for name, value in extras.items() if value is not None}
        return record | present | palette_field(self.puzzle.palette)

    def __repr__(self) -> str:
        stage = f", by {self.decided_by}" if self.decided_by else ""
        found = counted(len(self.solutions), "solution")
        return f"<Result {self.status}: {self.reason or found}{stage}, {self.seconds:.3f} s>"

    def _repr_svg_(self) -> str:
        from cpmodels.nonogram import display

        return display.svg(self)


def palette_field(palette: Palette) -> dict[str, dict[str, str]]:
    """The JSON field that explains a picture's characters, unless they are just `.` and `#`."""
    if palette == BLACK_AND_WHITE:
        return {}
    return {"palette": {colour.char: colour.rgb for colour in palette}}
