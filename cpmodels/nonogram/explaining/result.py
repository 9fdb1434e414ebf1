"""Why a puzzle is impossible, and the edits that would mend it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from cpmodels.nonogram.clues import Axis, Clue, Line, blocks_of_clue
from cpmodels.nonogram.explaining.edits import Slip
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.picture import Cell, Picture, SelfDrawing
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.wording import capitalised, clue_name
from cpmodels.nonogram.result import palette_field
from cpmodels.text import counted

Cause = Literal["overlong", "totals", "conflict"]

MOST_SHOWN = 20  # fixes: nobody checks more than this against a magazine
_SLIPS: dict[Slip, str] = {
    "changed": "a wrong number",
    "recoloured": "a wrong colour",
    "missing": "a missing number",
    "extra": "an extra number",
    "swapped": "two numbers swapped",
}
_VERDICTS = {True: "one solution", False: "several solutions", None: "one solution or more"}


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
    _typed: Clue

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

    def __str__(self) -> str:
        palette = self.puzzle.palette
        old, new = (clue_name(palette, blocks_of_clue(clue)) for clue in (self._typed, self.clue))
        remarks = f"{_SLIPS[self.slip]}; {_VERDICTS[self.unique]}"
        return f"{self.axis} {self.index + 1}: {old} -> {new} ({remarks})"

    def __repr__(self) -> str:
        return f"<Fix {self}>"


@dataclass(frozen=True, repr=False)
class Explanation(SelfDrawing):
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

    def __str__(self) -> str:
        lines = [f"{self.status}: {self.reason}"]
        if self.cause == "conflict":
            proved = "Without any one of them, the rest can be met."
            lines.append(
                proved if self.minimal else "It is not proved that the clash needs them all."
            )
        return "\n".join([*lines, *self._list_fixes()] if self.cause else lines)

    def _list_fixes(self) -> Iterator[str]:
        if not self.fixes:
            proved = "No single edit of one clue makes the puzzle solvable."
            yield proved if self.complete else "No fix was found, but the search did not finish."
            return
        found = counted(len(self.fixes), "edit")
        others = "no other does" if self.complete else "the search for more did not finish"
        yield f"{found} of one clue would make the puzzle solvable, and {others}:"
        yield from (f"  {fix}" for fix in self.fixes[:MOST_SHOWN])
        if rest := self.fixes[MOST_SHOWN:]:
            yield f"  and {len(rest):,} more, which `fixes` lists (use --json on the command line)"

    def __repr__(self) -> str:
        fixes = f", {counted(len(self.fixes), 'mending edit')}" if self.cause else ""
        return f"<Explanation {self.status}: {self.reason}{fixes}>"

    def _figure_(self) -> Figure:
        lines, caption = set(self.lines), capitalised(self.reason)
        if self.cause == "totals" and self.fixes:  # no line is to blame, so show the suspects
            mendable = {(fix.axis, fix.index) for fix in self.fixes}
            lines = {line for line in self.puzzle.lines if (line.axis, line.index) in mendable}
            caption += ". An edit of any one marked clue would mend that."
        cells = frozenset(self.givens)
        return Figure(self.puzzle, self.puzzle.givens, cells, frozenset(lines), caption)
