"""How many solutions a puzzle has, and where they differ."""

from dataclasses import dataclass
from typing import Any

from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import palette_field
from cpmodels.text import counted


@dataclass(frozen=True, repr=False)
class Count:
    """There are `count` solutions if that is `exact`, and otherwise at least so many."""

    puzzle: Puzzle
    count: int
    exact: bool
    common: Picture | None
    """The cells proved to be the same in every solution, counted or not. None if there is none."""
    varying: tuple[Cell, ...]
    """The cells on which two solutions were seen to differ."""
    seconds: float
    reason: str | None = None
    """Why the count is not exact, or why there is no solution."""

    @property
    def common_exact(self) -> bool:
        """Whether every cell is proved to be either `common` or `varying`."""
        return self.common is None or self.common.undecided == len(self.varying)

    def to_dict(self) -> dict[str, Any]:
        """The count as `--json` prints it."""
        record = {
            "count": self.count,
            "exact": self.exact,
            "common": self.common and self.common.to_strings(),
            "varying": [list(cell) for cell in self.varying],
            "common_exact": self.common_exact,
            "seconds": round(self.seconds, 6),
        }
        reason = {"reason": self.reason} if self.reason else {}
        return record | reason | palette_field(self.puzzle.palette)

    def __str__(self) -> str:
        if not self.count:
            return f"no solution{'' if self.exact else ' found'}: {self.reason}"
        solutions = counted(self.count, "solution")
        return f"exactly {solutions}" if self.exact else f"at least {solutions}: {self.reason}"

    def __repr__(self) -> str:
        return f"<Count {self}>"

    def _figure(self) -> Figure:
        return Figure(self.puzzle, self.common, frozenset(self.varying), caption=str(self))

    def _repr_svg_(self) -> str:
        from cpmodels.nonogram import display

        return display.svg(self)
