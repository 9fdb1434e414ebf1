"""What to draw, apart from how: the one description that every display takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from cpmodels.errors import InputError
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.palette import UNKNOWN
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels.text import counted


@dataclass(frozen=True)
class Figure:
    """The clues of a puzzle, a picture, or both, with the parts that should stand out."""

    puzzle: Puzzle | None = None
    picture: Picture | None = None
    marked_cells: frozenset[Cell] = frozenset()
    marked_lines: frozenset[Line] = frozenset()
    caption: str = ""
    numbered: bool = False
    """For when words beside the figure name rows or columns, and its caption may not."""

    @property
    def has_numbers(self) -> bool:
        """Whether its rows and columns are numbered: so they are, if anything names one."""
        names_a_line = re.search(r"\b(row|column)s? \d", self.caption, re.IGNORECASE)
        return self.numbered or bool(self.marked_lines or names_a_line)


class HasFigure(Protocol):
    """What knows how it wants to be shown. Like `_repr_svg_`, the method is a hook for others."""

    def _figure_(self) -> Figure: ...


Drawable = Figure | Puzzle | Picture | Result | HasFigure


def figures_of(thing: Drawable) -> list[Figure]:
    """One figure, or for a result with several solutions, one for each."""
    if isinstance(thing, Figure):
        return [thing]
    if isinstance(thing, Puzzle):
        return [Figure(thing)]
    if isinstance(thing, Picture):
        return [Figure(picture=thing)]
    if isinstance(thing, Result):
        return _figures_of_result(thing)
    if hasattr(thing, "_figure_"):
        return [thing._figure_()]
    raise InputError(f"expected a puzzle, a picture or a result to draw, not {thing!r:.40}")


def cells_of(figure: Figure) -> Picture:
    """The figure's picture, or else the grid as a player first sees it."""
    if figure.picture is not None:
        return figure.picture
    if figure.puzzle is None:
        raise InputError("there is neither a puzzle nor a picture to draw")
    puzzle = figure.puzzle
    return puzzle.givens or Picture(((UNKNOWN,) * puzzle.width,) * puzzle.height, puzzle.palette)


def clue_text(line: Line, chars: Sequence[str] | None = None) -> str:
    """`2 1`, or with the character of each colour, `2r 1b`."""
    blocks = (f"{b.length or '?'}{chars[b.colour] if chars else ''}" for b in line.blocks)
    return " ".join(blocks) or "0"


def _figures_of_result(result: Result) -> list[Figure]:
    puzzle, solutions = result.puzzle, result.solutions
    if not solutions:
        caption = f"{result.status.capitalize()}: {result.reason}."
        return [Figure(puzzle, result.deduced, caption=caption)]
    differing: set[Cell] = set()
    for other in solutions[1:]:
        differing.update(solutions[0].differences(other))
    caption = {
        "unique": "Unique: there is no other solution.",
        "solved": "Solved, but there may be other solutions.",
        "multiple": f"Multiple: the {counted(len(solutions), 'solution')} found "
        f"differ in {counted(len(differing), 'marked cell')}.",
    }[result.status]
    marked = frozenset(differing)
    return [Figure(puzzle, solution, marked, caption=caption) for solution in solutions]
