"""Saving the picture of a puzzle or a result."""

from cpmodels.drawing import save_drawing
from cpmodels.errors import InputError
from cpmodels.files import File
from cpmodels.tetromino.board import Board
from cpmodels.tetromino.display import draw
from cpmodels.tetromino.puzzle import Puzzle, named_example
from cpmodels.tetromino.result import Result, board_of


def save(thing: Puzzle | Result | str, path: File, *, format: str | None = None) -> None:
    """Save a heat map of the grid, with a result's pieces, as `svg`, `png` or `pdf`.

    `thing` may be `"example:NAME"`, and `path` an open file. With no `format`, the suffix names it.
    """
    thing = named_example(thing) or thing
    if not isinstance(thing, Puzzle | Result):
        raise InputError(f"expected a tetromino puzzle or result to draw, not {thing!r:.40}")
    board = board_of(thing) if isinstance(thing, Result) else Board(thing.grid, thing.cover)
    save_drawing(draw(board), path, format)
