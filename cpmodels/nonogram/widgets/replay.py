"""A widget that replays a solve or a proof, one step at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import traitlets

from cpmodels.budget import Budget
from cpmodels.errors import InputError
from cpmodels.files import File
from cpmodels.nonogram import display
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.figure import CellLabel, Figure, figures_of
from cpmodels.nonogram.formats import read
from cpmodels.nonogram.hinting import hints
from cpmodels.nonogram.hinting.progress import as_progress
from cpmodels.nonogram.picture import PictureLike
from cpmodels.nonogram.proving import outline
from cpmodels.nonogram.proving.result import Proof
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.widgets.base import FigureWidget, asset


class _Frame(NamedTuple):
    """What one position of the slider shows."""

    figure: Figure
    beside: Sequence[str] = ()


class Replay(FigureWidget):
    """A slider over the `steps` of a puzzle or its file, or over the suppositions of a `Proof`.

    A puzzle starts from the blank grid or from a player's `progress`. The search for steps stops
    after `time_limit` seconds, and the last step then says so.
    """

    _esm = asset("replay.js")
    step = traitlets.Int(0, help="How many steps have been taken.").tag(sync=True)
    _last = traitlets.Int(0).tag(sync=True)
    _frame = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        puzzle: Puzzle | Proof | File,
        progress: PictureLike | None = None,
        *,
        time_limit: float | None = 60,
    ) -> None:
        budget = Budget(time_limit)
        if not isinstance(puzzle, Proof):
            frames = _solve(
                puzzle if isinstance(puzzle, Puzzle) else read(puzzle), progress, budget
            )
        elif progress is None:
            frames = _proof(puzzle, budget)
        else:
            raise InputError("progress: a proof always starts from the clues alone")
        self._frames = frames
        super().__init__(_last=len(frames) - 1)
        self._draw()

    def __repr__(self) -> str:
        return f"<Replay of {self._figure_().puzzle!r}: step {self.step} of {self._last}>"

    def _figure_(self) -> Figure:
        return self._frames[self.step].figure

    @traitlets.validate("step")
    def _within_the_steps(self, proposal: dict[str, int]) -> int:
        return max(0, min(proposal["value"], self._last))

    @traitlets.observe("step")
    def _draw(self, _change: Any = None) -> None:
        figure, beside = self._frames[self.step]
        # A caption would change the picture's size from step to step, so the page shows it.
        svg = display.svg(replace(figure, caption=""))
        self._frame = {"svg": svg, "sentence": figure.caption, "reasons": list(beside)}


def _solve(puzzle: Puzzle, progress: PictureLike | None, budget: Budget) -> list[_Frame]:
    """The start, and a frame for each hint."""
    start = puzzle.saved if progress is None else as_progress(puzzle, progress)
    frames = [_Frame(Figure(puzzle, start, caption="The start.", numbered=True))]
    for hint in hints.walk(puzzle, progress, budget):
        if hint.kind == "solved":
            return _ending(frames, hint.sentence)
        frames.append(_Frame(hint._figure_(), hint.argument))
    return frames


def _proof(proof: Proof, budget: Budget) -> list[_Frame]:
    """The proof's own picture, and a frame as each supposition is made and is ruled out."""
    if not proof.proved:
        raise InputError(f"there is no proof to replay: {proof.reason}")
    frames = [_Frame(figures_of(proof)[0])]
    for frame in _suppositions(proof):
        if budget.remaining <= 0:
            return _ending(frames, "Time ran out before the rest was replayed.")
        frames.append(frame)
    return _ending(frames, f"That proves the puzzle {proof.status}.") if proof.steps else frames


def _suppositions(proof: Proof) -> Iterator[_Frame]:
    """Each frame numbers and lists the suppositions that are in force."""
    in_force: list[outline.Moment] = []
    for moment in outline.walk(Board.start(proof.puzzle), proof.steps):
        in_force[moment.depth :] = [] if moment.is_conclusion else [moment]
        figure = Figure(
            proof.puzzle,
            moment.board.picture(),
            marked_cells=frozenset([moment.step.suppose[:2]]),
            marked_lines=frozenset([moment.failed] if moment.failed else []),
            caption=moment.sentence,
            labels=tuple(CellLabel(*made.step.suppose, str(made.number)) for made in in_force),
        )
        yield _Frame(figure, [f"{made.number}. {made.sentence}" for made in in_force])


def _ending(frames: list[_Frame], sentence: str) -> list[_Frame]:
    """The frames, with one more sentence in the last."""
    *earlier, (figure, beside) = frames
    return [*earlier, _Frame(replace(figure, caption=f"{figure.caption} {sentence}"), beside)]
