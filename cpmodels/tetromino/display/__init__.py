"""Grids and their pieces, as text and as pictures."""

from cpmodels.drawing import PICTURE_SUFFIXES, NotebookImage, notebook_image, save_drawing
from cpmodels.drawing.svg import render
from cpmodels.files import PathLike
from cpmodels.tetromino.display.characters import text
from cpmodels.tetromino.display.heatmap import draw
from cpmodels.tetromino.puzzle import Puzzle
from cpmodels.tetromino.result import Result

__all__ = ["PICTURE_SUFFIXES", "png", "save", "svg", "text"]


def svg(thing: Puzzle | Result) -> str:
    """The picture that a notebook shows."""
    return render(draw(thing))


def png(thing: Puzzle | Result) -> NotebookImage:
    """The same, for a notebook that is not trusted to show SVG."""
    return notebook_image(draw(thing))


def save(thing: Puzzle | Result, path: PathLike) -> None:
    """Save a heat map of the grid, with a result's pieces, as `.svg`, `.png` or `.pdf`."""
    save_drawing(draw(thing), path)
