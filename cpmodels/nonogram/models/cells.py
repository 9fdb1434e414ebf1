"""The variables that all models share: for each cell and colour, "the cell has this colour"."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models.clauses import FALSE, TRUE, Clauses, Literal
from cpmodels.nonogram.palette import FILLED, UNKNOWN, Palette
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

BoolVar: TypeAlias = Any
"""A Boolean variable or its negation: an object in a `CpModel`, and a number in `Clauses`."""

CellLiterals = tuple[Literal, ...]
"""One literal for each colour of the palette. Exactly one of them is true."""

Item = TypeVar("Item")


class LineCells(list["IntVar"]):
    """The colour variables of a line. `has[p][colour]` is the literal "cell p has that colour"."""

    def __init__(self, colours: Iterable[IntVar], has: Sequence[Sequence[BoolVar]]) -> None:
        super().__init__(colours)
        self.has = has


class Cells(NamedTuple):
    """`literals[row][column][colour]`, by number, and the ways between those and pictures."""

    literals: list[list[CellLiterals]]
    palette: Palette

    def picture(self, values: Sequence[int]) -> Picture:
        """The picture in a solution, given the value of each variable."""

        def colour(cell: CellLiterals) -> int:
            for index, literal in enumerate(cell):
                if values[literal] if literal >= 0 else not values[~literal]:
                    return index
            raise AssertionError("a cell has no colour")

        return Picture(tuple(tuple(map(colour, row)) for row in self.literals), self.palette)

    def showing(self, picture: Picture) -> list[Literal]:
        """The literals that are all true just when the cells show the picture's decided cells."""
        return [
            cell[colour]
            for cells, colours in zip(self.literals, picture, strict=True)
            for cell, colour in zip(cells, colours, strict=True)
            if colour != UNKNOWN and cell[colour] != TRUE
        ]

    def differing_from(self, picture: Picture) -> list[Literal]:
        """The clause that forbids a picture."""
        return [~literal for literal in self.showing(picture)]


class CellVariables:
    """The cells as the objects that a `CpModel`'s methods take."""

    def __init__(self, cp: CpModel, cells: Cells, budget: Budget) -> None:
        self.colours: list[list[IntVar]] = []
        self._has: list[list[list[BoolVar]]] = []
        for row, literals in enumerate(cells.literals):
            budget.check()
            self._has.append([[_as_object(cp, literal) for literal in cell] for cell in literals])
            self.colours.append(
                [_colour_variable(cp, cell, _name(row, at)) for at, cell in enumerate(literals)]
            )

    def of_line(self, line: Line) -> LineCells:
        """The cells of a row or a column."""
        return LineCells(along(line, self.colours), along(line, self._has))


def along(line: Line, grid: Sequence[Sequence[Item]]) -> Sequence[Item]:
    """What a grid holds in the cells of a line."""
    return grid[line.index] if line.axis == "row" else [row[line.index] for row in grid]


def add_cells(
    clauses: Clauses, puzzle: Puzzle, budget: Budget, board: Board | None = None
) -> Cells:
    """Variables for every cell, held to the givens, or for just what is open on a `board`."""
    colours = range(len(puzzle.palette))
    known = board.picture().cells if board else [[UNKNOWN] * puzzle.width] * puzzle.height
    constants = [tuple(clauses.new_constant(other == own) for other in colours) for own in colours]

    def open_cell(row: int, column: int) -> CellLiterals:
        allowed = board.colours(row, column) if board else colours
        return _add_open_cell(clauses, _name(row, column), len(colours), allowed)

    literals = []
    for row, decided in enumerate(known):
        budget.check()
        literals.append(
            [
                open_cell(row, column) if colour == UNKNOWN else constants[colour]
                for column, colour in enumerate(decided)
            ]
        )
    cells = Cells(literals, puzzle.palette)
    if puzzle.givens:
        for literal in cells.showing(puzzle.givens):
            clauses.add_bool_or([literal])
    return cells


def _add_open_cell(
    clauses: Clauses, name: str, colours: int, allowed: Sequence[int]
) -> CellLiterals:
    literals = [FALSE] * colours
    if len(allowed) == 2:
        second = clauses.new_bool_var(name if colours == 2 else f"{name} == {allowed[1]}")
        literals[allowed[0]], literals[allowed[1]] = ~second, second
    else:
        for colour in allowed:
            literals[colour] = clauses.new_bool_var(f"{name} == {colour}")
        clauses.add_exactly_one([literals[colour] for colour in allowed])
    return tuple(literals)


def _colour_variable(cp: CpModel, cell: CellLiterals, name: str) -> IntVar:
    if TRUE in cell:
        return cp.new_constant(cell.index(TRUE))
    if len(cell) == 2:
        return cp.get_bool_var_from_proto_index(cell[FILLED])
    colour = cp.new_int_var(0, len(cell) - 1, name)
    for index, literal in enumerate(cell):
        if literal != FALSE:
            cp.add(colour == index).only_enforce_if(_as_object(cp, literal))
            cp.add(colour != index).only_enforce_if(_as_object(cp, ~literal))
    return colour


def _as_object(cp: CpModel, literal: Literal) -> BoolVar:
    variable = cp.get_bool_var_from_proto_index(max(literal, ~literal))
    return variable if literal >= 0 else ~variable


def _name(row: int, column: int) -> str:
    return f"cell[{row}][{column}]"
