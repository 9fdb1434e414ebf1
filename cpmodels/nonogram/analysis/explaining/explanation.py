"""Why a puzzle is impossible, and the edits that would mend it."""

from dataclasses import dataclass
from typing import Any, Literal

from cpmodels.nonogram.analysis.explaining.edits import Slip
from cpmodels.nonogram.analysis.phrases import capitalised, clue_name
from cpmodels.nonogram.clues import Axis, Clue, Line, blocks_of_clue
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import palette_field
from cpmodels.text import counted

Cause = Literal["overlong", "totals", "conflict"]


@dataclass(frozen=True, repr=False)
class Fix:
    """A new clue for one line that makes the puzzle solvable."""

    axis: Axis
    index: int
    slip: Slip
    """What went wrong, if this is the clue that was meant."""
    unique: bool | None
    """Whether the mended puzzle has just one solution. None if time ran out first."""
    puzzle: Puzzle
    """The mended puzzle."""
    solution: Picture

    @property
    def clue(self) -> Clue:
        """The new clue."""
        return (self.puzzle.rows if self.axis == "row" else self.puzzle.columns)[self.index]

    def to_dict(self) -> dict[str, Any]:
        """The fix as `--json` prints it. `Puzzle` takes the clue in this form too."""
        blocks = [[length or "?", colour] for length, colour in blocks_of_clue(self.clue)]
        return {
            "axis": self.axis,
            "index": self.index,
            "clue": blocks if self.puzzle.is_coloured else [length for length, _ in blocks],
            "slip": self.slip,
            "unique": self.unique,
        }

    def __repr__(self) -> str:
        clue = clue_name(self.puzzle.palette, blocks_of_clue(self.clue))
        return f"<Fix {self.axis} {self.index + 1}: {clue}{', unique' if self.unique else ''}>"


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why a puzzle is `impossible`. There is nothing to explain if it is `solvable`."""

    puzzle: Puzzle
    status: Literal["impossible", "solvable", "unknown"]
    reason: str
    seconds: float
    cause: Cause | None = None
    lines: tuple[Line, ...] = ()
    """Lines that cannot all be met, with the `givens`. Empty if the cause is the totals."""
    givens: tuple[Cell, ...] = ()
    minimal: bool = False
    """Whether it is proved that each of those lines and givens is needed for the clash."""
    fixes: tuple[Fix, ...] = ()
    """Those that give a unique solution come first."""
    complete: bool = False
    """Whether it is proved that no other single edit makes the puzzle solvable."""

    def to_dict(self) -> dict[str, Any]:
        """The explanation as `--json` prints it."""
        return {
            "status": self.status,
            "reason": self.reason,
            "cause": self.cause,
            "lines": [{"axis": line.axis, "index": line.index} for line in self.lines],
            "givens": [list(cell) for cell in self.givens],
            "minimal": self.minimal,
            "fixes": [fix.to_dict() for fix in self.fixes],
            "complete": self.complete,
            "seconds": round(self.seconds, 6),
        } | palette_field(self.puzzle.palette)

    def __repr__(self) -> str:
        fixes = f", {counted(len(self.fixes), 'mending edit')}" if self.cause else ""
        return f"<Explanation {self.status}: {self.reason}{fixes}>"

    def _figure(self) -> Figure:
        cells, lines = frozenset(self.givens), frozenset(self.lines)
        return Figure(self.puzzle, self.puzzle.givens, cells, lines, capitalised(self.reason))

    def _repr_svg_(self) -> str:
        from cpmodels.nonogram import display

        return display.svg(self)
