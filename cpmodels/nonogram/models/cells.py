"""The variables that both models share: for each cell and colour, "the cell has this colour"."""

from collections.abc import Sequence
from dataclasses import dataclass

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models.clauses import FALSE, TRUE, Formula, Literal
from cpmodels.nonogram.palette import UNKNOWN, Palette
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

CellLiterals = tuple[Literal, ...]
"""One literal for each colour of the palette. Exactly one of them is true."""


@dataclass(frozen=True)
class Cells:
    """`literals[row][column][colour]`, and the ways between those and pictures."""

    literals: list[list[CellLiterals]]
    palette: Palette

    def of_line(self, line: Line) -> list[CellLiterals]:
        """The cells of a row or a column."""
        if line.axis == "row":
            return self.literals[line.index]
        return [row[line.index] for row in self.literals]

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


def add_cells(
    formula: Formula,
    puzzle: Puzzle,
    budget: Budget,
    board: Board | None = None,
    hope: Picture | None = None,
) -> Cells:
    """Variables for every cell, held to the givens, or for just what is open on a `board`."""
    colours = range(len(puzzle.palette))
    decided = board.picture() if board else None
    constants = [
        tuple(TRUE if other == colour else FALSE for other in colours) for colour in colours
    ]

    def cell(row: int, column: int) -> CellLiterals:
        if decided and decided[row][column] != UNKNOWN:
            return constants[decided[row][column]]
        allowed = board.colours(row, column) if board else colours
        return _add_open_cell(
            formula, len(colours), allowed, hope[row][column] if hope else UNKNOWN
        )

    literals = []
    for row in range(puzzle.height):
        budget.check()
        literals.append([cell(row, column) for column in range(puzzle.width)])
    cells = Cells(literals, puzzle.palette)
    if puzzle.givens:
        for literal in cells.showing(puzzle.givens):
            formula.add_clause(literal)
    return cells


def _add_open_cell(
    formula: Formula, colours: int, allowed: Sequence[int], hoped: int
) -> CellLiterals:
    literals = [FALSE] * colours
    if len(allowed) == 2:
        second = formula.new_literal(hoped == allowed[1])
        literals[allowed[0]], literals[allowed[1]] = ~second, second
    else:
        for colour in allowed:
            literals[colour] = formula.new_literal(hoped == colour)
        formula.add_exactly_one([literals[colour] for colour in allowed])
    return tuple(literals)
