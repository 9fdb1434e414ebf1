"""The editor widget: it passes the browser's requests to a `Workbench`, and its state back."""

from dataclasses import replace
from typing import Any

import traitlets

from cpmodels.budget import Budget
from cpmodels.drawing.colours import ink_on
from cpmodels.errors import InputError
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.findings import solves
from cpmodels.nonogram.palette import UNKNOWN, PaletteLike
from cpmodels.nonogram.picture import Picture, PictureLike
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.drafts import with_picture
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.solving import solve_within
from cpmodels.nonogram.widgets.base import FigureWidget, asset
from cpmodels.nonogram.widgets.workbench import Workbench

BLANK = [[0] * 15] * 15
MAX_SIDE = 150
"""Beyond this, a cell would be too small to hit."""


class Editor(FigureWidget):
    """Click and drag to paint a picture, while its clues and their verdict follow.

    Start from a picture, from a puzzle's goal or solution, or from a blank grid. Each check and
    each repair gives up after `time_limit` seconds.
    """

    _esm = asset("editor.js")
    # One value, so that the browser never has the verdict of one picture beside another.
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        picture: Puzzle | PictureLike | None = None,
        *,
        palette: PaletteLike | None = None,
        time_limit: float | None = 30,
    ) -> None:
        puzzle = _starting_puzzle(picture, palette, Budget(time_limit))
        self._bench = Workbench(puzzle, time_limit, self._publish)
        self._last_stroke: str | None = None
        super().__init__()
        self.on_msg(self._receive)
        self._bench.check()

    @property
    def puzzle(self) -> Puzzle:
        """The clues of the picture as it is now, with the picture as their goal."""
        return self._bench.state.puzzle

    @property
    def picture(self) -> Picture:
        """The picture as it is now."""
        return self._bench.state.picture

    @property
    def result(self) -> Result | None:
        """The verdict on `puzzle`. None while it is being checked."""
        return self._bench.state.result

    def close(self) -> None:
        """Remove the widget from the page, and stop its solver."""
        if hasattr(self, "_bench"):  # this is also called when the constructor has failed
            self._bench.cancel()
        super().close()

    def __repr__(self) -> str:
        return f"<Editor of {self.puzzle!r}: {self._bench.state.status}>"

    def _figure_(self) -> Figure:
        state = self._bench.state
        caption = state.sentence if state.result else ""
        return Figure(state.puzzle, state.picture, state.ambiguous, caption=caption)

    def _receive(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        bench = self._bench
        with bench.lock:
            if request["action"] == "paint":
                self._last_stroke = request["id"]
                cells = [divmod(index, self.puzzle.width) for index in request["cells"]]
                bench.paint(cells, request["colour"])
                self._publish()  # the browser waits to hear even of a stroke that changed nothing
            else:
                actions = {"undo": bench.undo, "redo": bench.redo, "repair": bench.repair}
                actions[request["action"]]()

    def _publish(self) -> None:
        """Cells are numbered in reading order."""
        state, puzzle = self._bench.state, self.puzzle
        givens = [cell for row in puzzle.givens or () for cell in row]
        self._shown = {
            "width": puzzle.width,
            "height": puzzle.height,
            "palette": [
                {"rgb": colour.rgb, "ink": ink_on(colour.rgb), "name": colour.name or colour.char}
                for colour in puzzle.palette
            ],
            "cells": [cell for row in state.picture for cell in row],
            "givens": [index for index, cell in enumerate(givens) if cell != UNKNOWN],
            "ambiguous": sorted(row * puzzle.width + column for row, column in state.ambiguous),
            "repaired": [row * puzzle.width + column for row, column in state.repaired],
            "status": state.status,
            "sentence": state.sentence,
            "canUndo": bool(self._bench.past),
            "canRedo": bool(self._bench.future),
            "lastStroke": self._last_stroke,
        }


def _starting_puzzle(start: PictureLike, palette: PaletteLike | None, budget: Budget) -> Puzzle:
    if not isinstance(start, Puzzle):
        start = Puzzle.from_picture(BLANK if start is None else start, palette=palette)
    elif palette is not None:
        raise InputError("palette: a puzzle has its own; pass its picture to change the colours")
    if max(start.width, start.height) > MAX_SIDE:
        size = f"{start.width}x{start.height}"
        raise InputError(f"picture: the editor takes up to {MAX_SIDE} cells a side, not {size}")
    goal = start.goal
    if goal is None or goal.undecided or not solves(start, goal):
        result = solve_within(start, budget, 1)
        if not result.solutions:
            raise InputError(f"picture: the puzzle has none to edit: {result.reason}")
        goal = result.solution
    return with_picture(replace(start, saved=None), goal)
