"""A game in progress on a page, and hints that are drawn on that page."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cpmodels.budget import Budget
from cpmodels.drawing import NotebookImage, notebook_image, notebook_svg
from cpmodels.nonogram.hinting.hints import walk
from cpmodels.nonogram.hinting.result import Hint
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.wording import cell_names
from cpmodels.text import counted

if TYPE_CHECKING:
    from cpmodels.drawing.shapes import Drawing
    from cpmodels.nonogram.scanning.overlay import Backdrop


@dataclass(frozen=True, repr=False)
class Game:
    """A puzzle whose `saved` game is the marks on a page."""

    puzzle: Puzzle
    backdrop: Backdrop = field(compare=False)
    doubtful_marks: tuple[Cell, ...]
    """The cells whose mark is unclear. The puzzle has such a mark only if its clues force it."""

    def hint(self, *, time_limit: float | None = None, workers: int = 1, seed: int = 0) -> PageHint:
        """The player's mistakes, or else the easiest next deduction, drawn on their page."""
        return self.on_page(next(walk(self.puzzle, None, Budget(time_limit, workers, seed))))

    def on_page(self, hint: Hint) -> PageHint:
        """A hint for this game, which then draws itself on the page."""
        return PageHint(**vars(hint), game=self)

    def remarks(self) -> list[str]:
        """A sentence that lists the doubtful marks, if there are any."""
        cells = self.doubtful_marks
        return [f"{counted(len(cells), 'doubtful mark')}: {cell_names(cells)}"] if cells else []

    def __repr__(self) -> str:
        puzzle = self.puzzle
        marks = puzzle.width * puzzle.height - puzzle.saved.undecided if puzzle.saved else 0
        return f"<Game {puzzle.width}x{puzzle.height}, {counted(marks, 'marked cell')}>"


@dataclass(frozen=True, repr=False)
class PageHint(Hint):
    """A hint whose picture is the player's own page, with only this step added."""

    game: Game = field(kw_only=True)

    def _repr_svg_(self) -> str | None:
        return notebook_svg(self._drawing_())

    def _repr_png_(self) -> NotebookImage:
        return notebook_image(self._drawing_())

    def _drawing_(self) -> Drawing:
        from cpmodels.nonogram.scanning.overlay import draw_hint

        return draw_hint(self.game.backdrop, self, self.game.doubtful_marks)
