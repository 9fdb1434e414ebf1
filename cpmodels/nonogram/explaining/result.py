"""Why a puzzle is impossible, and the edits that would mend it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from cpmodels.nonogram.clues import Axis, Clue, Line
from cpmodels.nonogram.explaining.edits import AXES, Edit, Place, Slip, arranged, lines_of
from cpmodels.nonogram.explaining.likelihood import surprise
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.palette import Palette
from cpmodels.nonogram.picture import Cell, Picture, SelfDrawing
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.wording import capitalised, clue_name, line_names, numbered
from cpmodels.nonogram.result import palette_field
from cpmodels.text import counted

Cause = Literal["overlong", "totals", "conflict"]
Order = Literal["rows", "columns", "row_clues", "column_clues"]
"""What can be copied backwards: the list of rows or of columns, or the blocks in their clues."""

MOST_SHOWN = 20  # answers: nobody checks more than this against a magazine
MOST_CLOSEST_SHOWN = 5  # fewer, since an answer with several slips takes longer to read
_SLIPS: dict[Slip, str] = {
    "changed": "a wrong number",
    "recoloured": "a wrong colour",
    "missing": "a missing number",
    "extra": "an extra number",
    "swapped": "two numbers swapped",
    "joined": "two numbers run together",
    "split": "one number typed as two",
    "rewritten": "more than one slip",
    "skipped": "a line skipped",
    "repeated": "a line typed twice",
    "exchanged": "two lines swapped",
}
_ORDERS: dict[Order, str] = {
    "rows": "the rows",
    "columns": "the columns",
    "row_clues": "each row's clue",
    "column_clues": "each column's clue",
}
_MISREADINGS: dict[Order, str] = {
    "rows": "rows listed from the bottom",
    "columns": "columns listed from the right",
    "row_clues": "rows read from the right",
    "column_clues": "columns read upward",
}
_VERDICTS = {True: "one solution", False: "several solutions", None: "one solution or more"}
_UNIQUENESS = {
    True: "The solution is unique.",
    False: "There are several solutions. If the page promises one, a clue may still be mistyped.",
    None: "It was not decided whether the solution is unique.",
}


@dataclass(frozen=True, repr=False)
class Answer(SelfDrawing):
    """One way to make the puzzle solvable: the edits, the mended puzzle and a solution."""

    edits: tuple[Edit, ...]
    puzzle: Puzzle
    """The mended puzzle."""
    solution: Picture
    unique: bool | None
    """Whether the mended puzzle has just one solution. None if that was not decided."""

    @property
    def slips(self) -> int:
        """How many slips the edits undo. A `rewritten` clue counts as two."""
        return sum(edit.slips for edit in self.edits)

    @cached_property
    def surprise(self) -> float:
        """The lower, the likelier the slips are and the more the solution looks like a picture."""
        return surprise(self.edits, self.solution)

    def to_dict(self) -> dict[str, Any]:
        """The answer as `--json` prints it."""
        edits = [_edit_fields(edit, self.puzzle) for edit in self.edits]
        return {"edits": edits, "unique": self.unique}

    def __str__(self) -> str:
        edits = "; ".join(_worded(edit, self.puzzle.palette) for edit in self.edits)
        slips = ", ".join(_SLIPS[edit.slip] for edit in self.edits)
        return f"{edits} ({slips}; {_VERDICTS[self.unique]})"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"

    def _figure_(self) -> Figure:
        return Figure(self.puzzle, self.solution, caption=capitalised(str(self)))


def ranked(answers: Iterable[Answer]) -> list[Answer]:
    """The answers, likeliest first. Unique ones lead, since a published puzzle is unique."""
    return sorted(answers, key=lambda one: ([True, None, False].index(one.unique), one.surprise))


@dataclass(frozen=True, repr=False)
class Fix(Answer):
    """A new clue for one line that makes the puzzle solvable."""

    @property
    def axis(self) -> Axis:
        """Whether the line is a row or a column."""
        return self.edits[0].axis

    @property
    def index(self) -> int:
        """Which row or column, from 0."""
        return self.edits[0].index

    @property
    def slip(self) -> Slip:
        """What went wrong, if this is the clue that was meant."""
        return self.edits[0].slip

    @property
    def clue(self) -> Clue:
        """The new clue."""
        return (self.puzzle.rows if self.axis == "row" else self.puzzle.columns)[self.index]

    def to_dict(self) -> dict[str, Any]:
        """The fix as `--json` prints it. `Puzzle` takes the clue in this form too."""
        return _edit_fields(self.edits[0], self.puzzle) | {"unique": self.unique}


@dataclass(frozen=True, repr=False)
class Closest(Answer):
    """The likeliest of the answers found that take the fewest slips."""

    fewest: bool
    """Whether it is proved that fewer slips will not do."""
    tied: bool | None
    """Whether another answer takes as few. None if that was not decided."""
    others: tuple[Answer, ...]
    """The other answers found with as few slips, the likeliest first."""

    def to_dict(self) -> dict[str, Any]:
        """The answer as `--json` prints it."""
        return super().to_dict() | {
            "solution": str(self.solution).split("\n"),
            "fewest": self.fewest,
            "tied": self.tied,
            "others": [other.to_dict() for other in self.others],
        }


@dataclass(frozen=True, repr=False)
class Reversal(Answer):
    """Clues that have a solution in reverse order. No one line is wrong, so it has no `edits`."""

    reversed: tuple[Order, ...]

    def to_dict(self) -> dict[str, Any]:
        """The reversal as `--json` prints it."""
        solution = self.solution.to_strings()
        return {"reversed": list(self.reversed), "solution": solution, "unique": self.unique}

    def __str__(self) -> str:
        orders = " and ".join(_ORDERS[order] for order in self.reversed)
        causes = ", ".join(_MISREADINGS[order] for order in self.reversed)
        return f"reverse {orders} ({causes}; {_VERDICTS[self.unique]})"


def reversed_orders(reversals: Iterable[Reversal]) -> str:
    """`the rows, or each column's clue, in reverse order`."""
    ways = [" and ".join(_ORDERS[order] for order in one.reversed) for one in reversals]
    return f"{', or '.join(ways)}{',' if len(ways) > 1 else ''} in reverse order"


def _edit_fields(edit: Edit, puzzle: Puzzle) -> dict[str, Any]:
    blocks = [[length or "?", colour] for length, colour in edit.blocks]
    clue = blocks if puzzle.is_coloured else [length for length, _ in blocks]
    return {"axis": edit.axis, "index": edit.index, "clue": clue, "slip": edit.slip}


def _worded(edit: Edit, palette: Palette) -> str:
    axis, index, clue = edit.axis, edit.index, clue_name(palette, edit.blocks)
    if edit.slip == "skipped":
        return f"{f'after {axis} {index}' if index else f'before {axis} 1'}: add {clue}"
    if edit.slip == "repeated":
        return f"{axis} {index + 1}: delete the second {clue}"
    if edit.slip == "exchanged":
        return f"{numbered(axis, [index, index + 1])}: swap them"
    return f"{axis} {index + 1}: {clue_name(palette, edit.typed)} -> {clue}"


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
    """The likeliest first, and those that give a unique solution before all others."""
    complete: bool = False
    """Whether it is proved that no other single edit makes the puzzle solvable."""
    closest: Closest | None = None
    """None if no solvable puzzle was found within a few slips."""
    unique: bool | None = None
    """For a solvable puzzle, whether it has just one solution. None if that was not decided."""
    reversals: tuple[Reversal, ...] = ()
    """The ways found to make the puzzle solvable by reversing all its rows, columns or clues."""
    _trusted: frozenset[Place] = frozenset()

    @property
    def answers(self) -> tuple[Answer, ...]:
        """The list that `--apply` counts from 1: `reversals`, `fixes`, other closest answers."""
        fixed = {fix.edits for fix in self.fixes}
        return (
            *self.reversals,
            *self.fixes,
            *(answer for answer in self._closest_answers if answer.edits not in fixed),
        )

    @property
    def suspects(self) -> tuple[Line, ...]:
        """The lines to check against the page, the likeliest first."""
        return self._lines_of((*self._closest_answers, *self.fixes))

    @property
    def _closest_answers(self) -> tuple[Answer, ...]:
        return (self.closest, *self.closest.others) if self.closest else ()

    def _lines_of(self, answers: Iterable[Answer]) -> tuple[Line, ...]:
        typed = {(line.axis, line.index): line for line in self.puzzle.lines}
        doubted = typed.keys() - self._trusted
        places = (place for answer in answers for edit in answer.edits for place in edit.places)
        return tuple(typed[place] for place in dict.fromkeys(places) if place in doubted)

    def to_dict(self) -> dict[str, Any]:
        """The explanation as `--json` prints it."""
        return {
            "status": self.status,
            "reason": self.reason,
            "cause": self.cause,
            "lines": [{"axis": line.axis, "index": line.index} for line in self.lines],
            "givens": [list(cell) for cell in self.givens],
            "minimal": self.minimal,
            "reversals": [reversal.to_dict() for reversal in self.reversals],
            "fixes": [fix.to_dict() for fix in self.fixes],
            "complete": self.complete,
            "closest": self.closest and self.closest.to_dict(),
            "suspects": [{"axis": line.axis, "index": line.index} for line in self.suspects],
            "unique": self.unique,
            "seconds": round(self.seconds, 6),
        } | palette_field(self.puzzle.palette)

    def __str__(self) -> str:
        return "\n".join(self._sentences())

    def _sentences(self) -> Iterator[str]:
        yield f"{self.status}: {self.reason}"
        if not self.cause:
            yield from [_UNIQUENESS[self.unique]] if self.status == "solvable" else []
            return
        if self.cause == "conflict":
            proved = "Removing any one of them ends the clash."
            yield proved if self.minimal else "Some of them may not be needed for the clash."
        listed = list(enumerate(self.answers, 1))
        reversals, listed = listed[: len(self.reversals)], listed[len(self.reversals) :]
        if reversals:
            yield f"There is a solution with {reversed_orders(self.reversals)}:"
            yield from _listing(reversals, MOST_SHOWN)
            if not self.closest:
                return
            yield "If the clues are in the right order, there is a slip."
        if not self.fixes:
            proved = "No single edit of one clue makes the puzzle solvable."
            yield proved if self.complete else "No fix was found, but the search did not finish."
        if not (closest := self.closest):
            yield "No solvable puzzle was found within a few slips. Check the puzzle's size."
            yield "Trusting the lines that you have checked, or a longer time limit, may find one."
            return
        first = self._lines_of([closest])
        rest = [line for line in self.suspects if line not in first]
        then = f"; then {line_names(rest)}" if rest else ""
        yield f"Check against the page: {line_names(first)}{then}."
        if others := listed[len(self.fixes) :]:
            yield _introduction(closest, self.fixes)
            yield from _listing(others, MOST_CLOSEST_SHOWN)
        if self.fixes:
            found = counted(len(self.fixes), "edit")
            more = "no other does" if self.complete else "the search for more did not finish"
            yield f"{found} of one clue would make the puzzle solvable, and {more}:"
            yield from _listing(listed[: len(self.fixes)], MOST_SHOWN)

    def __repr__(self) -> str:
        fixes = f", {counted(len(self.fixes), 'mending edit')}" if self.cause else ""
        return f"<Explanation {self.status}: {self.reason}{fixes}>"

    def _figure_(self) -> Figure:
        """The first reversal, or the closest puzzle with the lines to check, or else the clash."""
        if self.reversals:
            first = self.reversals[0]
            caption = f"Impossible as written. This is a solution with {reversed_orders([first])}."
            if others := self.reversals[1:]:
                caption += f" There is also one with {reversed_orders(others)}."
            return Figure(first.puzzle, first.solution, caption=caption)
        caption = capitalised(self.reason)
        if not (closest := self.closest):
            cells, lines = frozenset(self.givens), frozenset(self.lines)
            return Figure(self.puzzle, self.puzzle.givens, cells, lines, caption)
        places = {(line.axis, line.index) for line in self.suspects}
        marked = frozenset(
            line
            for axis in AXES
            for line, source in zip(
                lines_of(closest.puzzle, axis),
                arranged(len(lines_of(self.puzzle, axis)), axis, closest.edits),
                strict=True,
            )
            if isinstance(source, Edit) or (axis, source) in places
        )
        caption += f". This is the closest solvable puzzle, {counted(closest.slips, 'slip')} away."
        caption += " Check the marked lines against the page."
        return Figure(closest.puzzle, closest.solution, marked_lines=marked, caption=caption)


def _introduction(closest: Closest, fixes: tuple[Fix, ...]) -> str:
    if fixes and closest.slips == 1:
        return "One slip of a whole line would also explain it:"
    fewest = "none is closer" if closest.fewest else "a closer one may exist"
    tied = {
        True: "Others are as close",
        False: "No other is as close",
        None: "Others may be as close",
    }
    slips = counted(closest.slips, "slip")
    return f"The closest solvable puzzle is {slips} away, and {fewest}. {tied[closest.tied]}:"


def _listing(answers: list[tuple[int, Answer]], most: int) -> Iterator[str]:
    yield from (f"  {number}. {answer}" for number, answer in answers[:most])
    if rest := answers[most:]:
        yield f"  and {len(rest):,} more, which --json lists, and in Python `answers`"
