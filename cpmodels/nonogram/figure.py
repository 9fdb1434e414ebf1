"""What to draw, apart from how: the one description that every display takes.

Puzzles, pictures and results each describe their own figure, and call the displays to draw
themselves in a notebook. So neither this module nor the displays may import them, except as types.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from cpmodels.errors import InputError

if TYPE_CHECKING:
    from cpmodels.nonogram.clues import Line
    from cpmodels.nonogram.picture import Cell, Picture
    from cpmodels.nonogram.puzzle import Puzzle


class CellLabel(NamedTuple):
    """A step's number, on a tile of the colour that the step gives the cell."""

    row: int
    column: int
    colour: int
    text: str


@dataclass(frozen=True)
class Figure:
    """The clues of a puzzle, a picture, or both, with the parts that should stand out."""

    puzzle: Puzzle | None = None
    picture: Picture | None = None
    marked_cells: frozenset[Cell] = frozenset()
    marked_lines: frozenset[Line] = frozenset()
    caption: str = ""
    numbered: bool = False
    """Asks for numbers, when text outside the figure names its rows or columns."""
    labels: tuple[CellLabel, ...] = ()
    """Drawn in pictures, but not in text. A cell with several shows only the first."""
    before: Picture | None = None
    """The picture as it was before a change, to be drawn first."""

    @property
    def has_numbers(self) -> bool:
        """Whether its rows and columns are numbered, which they are if anything names one."""
        names_a_line = re.search(r"\b(row|column)s? \d", self.caption, re.IGNORECASE)
        return self.numbered or bool(self.marked_lines or self.labels or names_a_line)


class HasFigure(Protocol):
    """An object that says how it is drawn. Like `_repr_svg_`, the method is a hook."""

    def _figure_(self) -> Figure: ...


class HasFigures(Protocol):
    """An object that may need several figures, as a result needs one for each solution."""

    def _figures_(self) -> list[Figure]: ...


Drawable = Figure | HasFigure | HasFigures


def figures_of(thing: Drawable) -> list[Figure]:
    """One figure, or for a result with several solutions, one for each."""
    if isinstance(thing, Figure):
        return [thing]
    if hasattr(thing, "_figures_"):
        return thing._figures_()
    if hasattr(thing, "_figure_"):
        return [thing._figure_()]
    raise InputError(f"expected a puzzle, a picture or a result to draw, not {thing!r:.40}")


def cells_of(figure: Figure) -> Picture:
    """The figure's picture, or else the grid as a player first sees it."""
    if figure.picture is not None:
        return figure.picture
    if figure.puzzle is None:
        raise InputError("there is neither a puzzle nor a picture to draw")
    return figure.puzzle._starting_grid_()


def clue_text(line: Line, chars: Sequence[str] | None = None) -> str:
    """`2 1`, or with the character of each colour, `2r 1b`."""
    blocks = (f"{b.length or '?'}{chars[b.colour] if chars else ''}" for b in line.blocks)
    return " ".join(blocks) or "0"
