"""Saving the picture of a puzzle, a result or a counterexample."""

from typing import Protocol, runtime_checkable

from cpmodels.drawing import save_drawing
from cpmodels.errors import InputError
from cpmodels.files import File
from cpmodels.tetromino.board import Board
from cpmodels.tetromino.display import draw
from cpmodels.tetromino.puzzle import named_example


@runtime_checkable
class HasBoard(Protocol):
    """Anything that draws itself as a grid with pieces on it."""

    def _board_(self) -> Board: ...


def save(thing: HasBoard | str, path: File, *, format: str | None = None) -> None:
    """Save a heat map of a puzzle, a result or a counterexample, as `svg`, `png` or `pdf`.

    `thing` may be `"example:NAME"`, and `path` an open file. With no `format`, the suffix names it.
    """
    thing = named_example(thing) or thing
    if not isinstance(thing, HasBoard):
        raise InputError(f"expected a tetromino puzzle or result to draw, not {thing!r:.40}")
    save_drawing(draw(thing._board_()), path, format)
