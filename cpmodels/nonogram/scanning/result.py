"""What a scan found."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from cpmodels.budget import Budget
from cpmodels.drawing import NotebookImage, notebook_image, notebook_svg
from cpmodels.errors import InputError
from cpmodels.nonogram.clues import Axis
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.scanning.amending import amended
from cpmodels.nonogram.scanning.numbers import Number, plain_clue
from cpmodels.nonogram.scanning.playing import Game, PageHint
from cpmodels.nonogram.solving import solve_within
from cpmodels.text import counted

if TYPE_CHECKING:
    from cpmodels.drawing.shapes import Drawing
    from cpmodels.nonogram.scanning.overlay import Backdrop


@dataclass(frozen=True, repr=False)
class Scan:
    """A puzzle as read from a page. Unless the reading is convincing, the result is `unknown`."""

    puzzle: Puzzle
    result: Result
    convincing: bool
    """Whether the reading has a solution, needed little correcting, and has no close runner-up."""
    numbers: tuple[Number, ...]
    """Every number on the page, starting with the rows."""
    backdrop: Backdrop = field(compare=False)
    doubtful_marks: tuple[Cell, ...] = ()
    """The cells whose mark is unclear. The puzzle has such a mark only if its clues force it."""
    shows_solution: bool = True
    """Whether the picture and `to_dict` have the solution. The `result` has it either way."""

    @property
    def corrected(self) -> tuple[Number, ...]:
        """The numbers that had to be read another way for the puzzle to have a solution."""
        return tuple(number for number in self.numbers if number.read != number.value)

    @property
    def doubtful(self) -> tuple[Number, ...]:
        """The other numbers that are worth checking against the page."""
        return tuple(n for n in self.numbers if n.is_doubtful and n.read == n.value)

    @property
    def game(self) -> Game:
        """The puzzle with its marks and its page."""
        return Game(self.puzzle, self.backdrop, self.doubtful_marks)

    def hint(self, *, time_limit: float | None = None, workers: int = 1, seed: int = 0) -> PageHint:
        """The player's mistakes, or else the easiest next deduction, drawn on their page.

        Raises `InputError` unless the reading is convincing.
        """
        if not self.convincing:
            raise InputError(f"cannot give a hint: {self.result.reason}")
        return self.game.hint(time_limit=time_limit, workers=workers, seed=seed)

    def with_number(
        self, axis: Axis, index: int, position: int, value: Any, *, time_limit: float | None = None
    ) -> Scan:
        """A new scan in which one number has this value, solved again and drawn on the same page.

        The number is named as in `numbers`: by "row" or "column", the line's index, and its
        position in the clue, both from 0. The position after the last adds a number. The value is
        a length, 0 for no number, a `(length, colour)` tuple, or a list for several numbers.
        """
        puzzle, numbers = amended(self.puzzle, self.numbers, axis, index, position, value)
        result = solve_within(puzzle, Budget(time_limit))
        if result.status == "impossible":
            result = without_verdict(result, "check the other numbers against the page")
        convincing = bool(result.solutions)
        return replace(self, puzzle=puzzle, result=result, convincing=convincing, numbers=numbers)

    def without_solution(self) -> Scan:
        """The same scan, whose picture and `to_dict` give the verdict but spoil nothing."""
        return replace(self, shows_solution=False)

    def summary(self) -> str:
        """What was read, in a line."""
        puzzle = self.puzzle
        cells = puzzle.width * puzzle.height
        parts = [
            f"read {puzzle.width}x{puzzle.height}",
            counted(len(puzzle.palette) - 1, "colour") if puzzle.is_coloured else "",
            counted(cells - puzzle.givens.undecided, "given cell") if puzzle.givens else "",
            counted(cells - puzzle.saved.undecided, "marked cell") if puzzle.saved else "",
            counted(len(self.numbers), "number"),
        ]
        checks = f"{len(self.corrected)} corrected, {len(self.doubtful)} doubtful"
        return f"{', '.join(filter(None, parts))}: {checks}"

    def remarks(self) -> list[str]:
        """A sentence for each corrected number, for each doubtful one, and for doubtful marks."""
        numbers = self.corrected + self.doubtful
        described = [number.describe(self.puzzle.palette) for number in numbers]
        return described + self.game.remarks()

    def to_dict(self) -> dict[str, Any]:
        """The scan as `--json` prints it."""
        puzzle = self.puzzle
        return {
            **self._shown().to_dict(),
            "rows": [plain_clue(clue, puzzle.palette) for clue in puzzle.rows],
            "columns": [plain_clue(clue, puzzle.palette) for clue in puzzle.columns],
            **({"givens": puzzle.givens.to_strings()} if puzzle.givens else {}),
            **({"saved": puzzle.saved.to_strings()} if puzzle.saved else {}),
            "convincing": self.convincing,
            "corrected": [number.to_dict(puzzle.palette) for number in self.corrected],
            "doubtful": [number.to_dict(puzzle.palette) for number in self.doubtful],
            "doubtful_marks": [list(cell) for cell in self.doubtful_marks],
        }

    def _shown(self) -> Result:
        hidden = replace(self.result, solutions=(), deduced=None)
        return self.result if self.shows_solution else hidden

    def __repr__(self) -> str:
        return f"<Scan {self.result.status}, {self.summary()}>"

    def _repr_svg_(self) -> str | None:
        return notebook_svg(self._drawing_())

    def _repr_png_(self) -> NotebookImage:
        return notebook_image(self._drawing_())

    def _drawing_(self) -> Drawing:
        from cpmodels.nonogram.scanning.overlay import draw

        return draw(self.backdrop, self.numbers, self._shown(), self.summary(), self.doubtful_marks)


def without_verdict(impossible: Result, why: str) -> Result:
    """The result as `unknown`. A page that has no solution was more likely misread."""
    reason = f"no convincing reading: as read, {impossible.reason}; {why}"
    return replace(impossible, status="unknown", decided_by=None, reason=reason)
