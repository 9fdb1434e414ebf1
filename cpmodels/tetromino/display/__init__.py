"""Grids and their pieces, as text and as pictures."""

from cpmodels.drawing import NotebookImage, notebook_image, notebook_svg
from cpmodels.tetromino.board import Board
from cpmodels.tetromino.display.characters import text
from cpmodels.tetromino.display.heatmap import draw

__all__ = ["draw", "png", "svg", "text"]


def svg(board: Board) -> str:
    """The picture that a notebook shows."""
    return notebook_svg(draw(board))


def png(board: Board) -> NotebookImage:
    """The same, for a notebook that is not trusted to show SVG."""
    return notebook_image(draw(board))
