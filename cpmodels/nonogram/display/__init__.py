"""Nonograms as text and as pictures.

Each function takes a `Puzzle`, a `Picture`, a `Result`, or the result of an analysis.
"""

import warnings

from cpmodels.drawing import PICTURE_SUFFIXES, save_drawing
from cpmodels.drawing.svg import render
from cpmodels.files import PathLike
from cpmodels.nonogram.display.characters import text
from cpmodels.nonogram.display.page import clues_fit, draw
from cpmodels.nonogram.figure import Drawable, figures_of

__all__ = ["PICTURE_SUFFIXES", "save", "svg", "text"]


def svg(thing: Drawable) -> str:
    """The picture that a notebook shows."""
    return render(draw(figures_of(thing)))


def save(thing: Drawable, path: PathLike) -> None:
    """Save the picture as `.svg`, `.png` or `.pdf`. A puzzle is drawn blank, ready to print."""
    figures = figures_of(thing)
    save_drawing(draw(figures), path)
    if figures[0].puzzle and not clues_fit(figures[0].puzzle):
        warnings.warn("the picture has no clues, since they are too many to draw", stacklevel=2)
