"""What to draw, apart from how: the one description that every display takes."""

from dataclasses import dataclass

from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.puzzle import Puzzle


@dataclass(frozen=True)
class Figure:
    """The clues of a puzzle, a picture, or both, with the parts that should stand out."""

    puzzle: Puzzle | None = None
    picture: Picture | None = None
    marked_cells: frozenset[Cell] = frozenset()
    marked_lines: frozenset[Line] = frozenset()
    caption: str = ""
