"""The editor widget: it passes the browser's requests to a `Workbench`, and its state back."""

import os
import re
import warnings
from dataclasses import replace
from typing import Any

import traitlets

from cpmodels.budget import Budget
from cpmodels.drawing.colours import ink_on
from cpmodels.errors import InputError, whole_number
from cpmodels.files import EXAMPLE, File, is_open_file
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.findings import solves
from cpmodels.nonogram.formats import read
from cpmodels.nonogram.palette import BLACK_AND_WHITE, EMPTY, UNKNOWN, PaletteLike
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS, Picture, PictureLike
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.drafts import with_picture
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.solving import solve_within
from cpmodels.nonogram.widgets.base import FigureWidget, asset
from cpmodels.nonogram.widgets.paintings import DETAILS, as_puzzle
from cpmodels.nonogram.widgets.workbench import Workbench

BLANK_SIZE = 15
COLOUR_CHARS = ".#krgbyopc"  # these characters have a colour even without a palette
MAX_SIDE = 150
"""Beyond this, a cell would be too small to hit."""


class Editor(FigureWidget):
    """A grid to paint on, whose clues and verdict are updated after each stroke.

    Start from a picture, from a puzzle or its file, or from a blank grid whose `size` is
    `(width, height)`. Each check and each repair gives up after `time_limit` seconds.
    The browser keeps recent paintings, and every editor offers to open them.
    """

    _esm = asset("paintings.js") + asset("editor.js")  # anywidget takes a single module
    # Sent as one value, so that the browser never shows a picture with another picture's verdict.
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        picture: Puzzle | File | PictureLike | None = None,
        *,
        palette: PaletteLike | None = None,
        time_limit: float | None = 30,
        size: int | tuple[int, int] | None = None,
    ) -> None:
        if picture is not None and size is not None:
            raise InputError("size: it is for a blank grid, and a picture has its own")
        start = _blank(size) if picture is None else _read_if_a_name(picture, palette)
        self._start = _starting_puzzle(start, palette, Budget(time_limit))
        self._bench = Workbench(self._start, time_limit, self._publish)
        self._strokes: dict[str, None] = {}  # the ids of the strokes received, in order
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
            # The browser repeats the strokes that we have not confirmed.
            for stroke in request.get("earlier", ()):
                if stroke["id"] not in self._strokes:
                    self._paint(stroke)
            match request["action"]:
                case "paint":
                    self._paint(request)
                case "undo":
                    bench.undo()
                case "redo":
                    bench.redo()
                case "repair":
                    bench.repair()
                case "open":
                    bench.open(as_puzzle(request["painting"], self._start.palette))

    def _paint(self, stroke: dict[str, Any]) -> None:
        self._strokes[stroke["id"]] = None
        # While the kernel is busy, a stroke can be queued behind a change to another painting.
        if stroke["paintingId"] == self._bench.state.painting_id:
            cells = [divmod(index, self.puzzle.width) for index in stroke["cells"]]
            self._bench.paint(cells, stroke["colour"])
        self._publish()  # the browser needs a confirmation even if the stroke changed nothing

    def _publish(self) -> None:
        """Send the state to the browser, with cells numbered in reading order."""
        state, puzzle = self._bench.state, self.puzzle
        givens = [cell for row in puzzle.givens or () for cell in row]
        self._shown = {
            "paintingId": state.painting_id,
            "isUntouched": puzzle == self._start,
            "details": {name: getattr(puzzle, name) for name in DETAILS},
            "width": puzzle.width,
            "height": puzzle.height,
            "palette": [vars(colour) | {"ink": ink_on(colour.rgb)} for colour in puzzle.palette],
            "isPlain": puzzle.palette == BLACK_AND_WHITE,
            "cells": [cell for row in state.picture for cell in row],
            "givens": [index for index, cell in enumerate(givens) if cell != UNKNOWN],
            "ambiguous": sorted(row * puzzle.width + column for row, column in state.ambiguous),
            "repaired": [row * puzzle.width + column for row, column in state.repaired],
            "status": state.status,
            "sentence": state.sentence,
            "canUndo": bool(self._bench.past),
            "canRedo": bool(self._bench.future),
            "lastStroke": next(reversed(self._strokes), None),
        }


def _blank(size: int | tuple[int, int] | None) -> PictureLike:
    size = BLANK_SIZE if size is None else size
    sides = size if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2:
        raise InputError(f"size: expected (width, height), not {size!r:.40}")
    width, height = (whole_number("size", side, 1, MAX_SIDE) for side in sides)
    return [[EMPTY] * width] * height


def _read_if_a_name(start: PictureLike, palette: PaletteLike | None) -> PictureLike:
    """The puzzle in the file or example that `start` names, or else `start` itself.

    One line of text can be either a file's name or a picture of one row.
    """
    if isinstance(start, os.PathLike) or is_open_file(start):
        return read(start)
    if not isinstance(start, str) or "\n" in start or set(start) <= {*EMPTY_CHARS, *FILLED_CHARS}:
        return start
    if start.startswith(EXAMPLE):
        return read(start)
    is_in_colour = palette is not None or set(start) <= set(COLOUR_CHARS)
    if os.path.lexists(start) or (re.search(r"[/\\]|\w\.\w{2,4}$", start) and not is_in_colour):
        return read(start)
    if not is_in_colour:
        warnings.warn(
            f"there is no file {start!r:.60}, so it is a picture of one row", stacklevel=3
        )
    return start


def _starting_puzzle(start: PictureLike, palette: PaletteLike | None, budget: Budget) -> Puzzle:
    if not isinstance(start, Puzzle):
        start = Puzzle.from_picture(start, palette=palette)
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
