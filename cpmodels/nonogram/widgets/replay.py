"""A widget that replays a solve, one deduction at a time."""

from dataclasses import replace
from typing import Any

import traitlets

from cpmodels.budget import Budget
from cpmodels.nonogram import display
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.hinting.hints import walk
from cpmodels.nonogram.hinting.progress import as_progress
from cpmodels.nonogram.picture import PictureLike
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.widgets.base import FigureWidget, asset


class Replay(FigureWidget):
    """A slider over the `steps` of a puzzle, from the blank grid or from a player's `progress`.

    The search for steps stops after `time_limit` seconds, and the last step then says so.
    """

    _esm = asset("replay.js")
    step = traitlets.Int(0, help="How many steps have been taken.").tag(sync=True)
    _last = traitlets.Int(0).tag(sync=True)
    _frame = traitlets.Dict().tag(sync=True)

    def __init__(
        self, puzzle: Puzzle, progress: PictureLike | None = None, *, time_limit: float | None = 60
    ) -> None:
        self._hints = list(walk(puzzle, progress, Budget(time_limit)))
        self._ending = self._hints.pop().sentence if self._hints[-1].kind == "solved" else ""
        start = puzzle.saved if progress is None else as_progress(puzzle, progress)
        self._start = Figure(puzzle, start, caption="The start.", numbered=True)
        super().__init__(_last=len(self._hints))
        self._draw()

    def __repr__(self) -> str:
        return f"<Replay of {self._start.puzzle!r}: step {self.step} of {self._last}>"

    def _figure_(self) -> Figure:
        figure = self._hints[self.step - 1]._figure_() if self.step else self._start
        ending = self._ending if self.step == self._last else ""
        return replace(figure, caption=f"{figure.caption} {ending}".strip())

    @traitlets.validate("step")
    def _within_the_steps(self, proposal: dict[str, int]) -> int:
        return max(0, min(proposal["value"], self._last))

    @traitlets.observe("step")
    def _draw(self, _change: Any = None) -> None:
        figure = self._figure_()
        reasons = self._hints[self.step - 1].reasons if self.step else ()
        # A caption would change the picture's size from step to step, so the page shows it.
        svg = display.svg(replace(figure, caption=""))
        self._frame = {"svg": svg, "sentence": figure.caption, "reasons": list(reasons)}
