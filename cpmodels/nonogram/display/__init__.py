"""Nonograms as text and as pictures.

Each function takes a `Puzzle`, a `Picture`, a `Result`, or the result of an analysis.
"""

from typing import TYPE_CHECKING

import lazy_loader

from cpmodels.drawing import PICTURE_SUFFIXES
from cpmodels.nonogram.display.characters import text

if TYPE_CHECKING:
    from cpmodels.nonogram.display.page import fitted_svg, png, save, svg

__all__ = ["PICTURE_SUFFIXES", "fitted_svg", "png", "save", "svg", "text"]

# Most commands print only text, and start sooner without the code for pictures.
__getattr__, _, _ = lazy_loader.attach(
    __name__, submod_attrs={"page": ["png", "save", "svg", "fitted_svg"]}
)
