"""A picture under revision, with how far line logic gets on its clues."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from cpmodels.nonogram.board import Board, Masks, positions
from cpmodels.nonogram.clues import Block, blocks_of_cells
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.presolve import lines
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.work import Work

# The work of narrowing a line: a part for each block, and for each cell that it changes.
LINE_WORK, BLOCK_WORK, CELL_WORK = 6, 3, 2


@dataclass
class Draft:
    """Cheap to copy and to edit. It keeps its own clues, since a `Puzzle` is slow to rebuild."""

    cells: list[tuple[int, ...]]
    clues: list[tuple[Block, ...]]
    board: Board
    work: Work
    progress: int = 0
    """How many times a cell has been narrowed."""

    @classmethod
    def start(cls, puzzle: Puzzle, picture: Picture, work: Work) -> Draft:
        """A draft of one of the puzzle's solutions, on which nothing is deduced yet."""
        return cls(list(picture), [line.blocks for line in puzzle.lines], Board.start(puzzle), work)

    def copy(self) -> Draft:
        """A draft that can be edited without touching this one."""
        return Draft(self.cells[:], self.clues[:], self.board.copy(), self.work, self.progress)

    def line(self, number: int) -> tuple[int, ...]:
        """The picture's colours along a row or a column."""
        column = number - len(self.cells)
        return self.cells[number] if column < 0 else tuple([row[column] for row in self.cells])

    def lines_through(self, cell: Cell) -> tuple[int, int]:
        """The numbers of a cell's row and column."""
        return cell[0], len(self.cells) + cell[1]

    def open_cells(self) -> list[Cell]:
        """The cells that are not decided."""
        rows = range(len(self.cells))
        cells = [(row, column) for row in rows for column in positions(self.board.open_cells(row))]
        self.work.spend(len(rows) + len(cells) / 4)
        return cells

    def is_open(self, cell: Cell) -> bool:
        """Whether the cell may still take two colours or more."""
        return bool(self.board.open_cells(cell[0]) >> cell[1] & 1)

    def paint(self, cell: Cell, colour: int) -> None:
        """Change a cell and its two clues, and forget what was deduced about that cell alone.

        What is known of the other cells stays true, but may no longer follow from the clues.
        """
        row, column = cell
        self.progress -= not self.is_open(cell)
        self.cells[row] = (*self.cells[row][:column], colour, *self.cells[row][column + 1 :])
        masks = self.board.masks
        for number, position in zip(self.lines_through(cell), (column, row), strict=True):
            self.clues[number] = blocks_of_cells(self.line(number))
            masks[number] = tuple([mask | 1 << position for mask in masks[number]])
            self.work.spend(2 * LINE_WORK + 2 * BLOCK_WORK * len(self.clues[number]))

    def assume(self, cell: Cell, colour: int) -> bool:
        """Give a cell a colour, and follow it up. False on a contradiction."""
        return self.settle(self.board.assign(*cell, colour))

    def reveal(self, cells: Iterable[Cell]) -> None:
        """Give some cells their colours in the picture, and follow it up."""
        disturbed = set()
        for row, column in cells:
            disturbed.update(self.board.assign(row, column, self.cells[row][column]))
            self.work.spend(LINE_WORK)
        self.settle(disturbed)

    def settle(self, numbers: Iterable[int]) -> bool:
        """Run line logic to its end, starting from these lines. False on a contradiction."""
        height, width = len(self.cells), len(self.cells[0])

        def rule(number: int, masks: Masks) -> Masks | None:
            return lines.narrow(self.clues[number], masks, width if number < height else height)

        looks = lines.revisions(self.board, numbers, rule, self.work.budget)
        for _, number, _, after, crossing in looks:
            if after is None:
                return False
            self.progress += len(crossing)
            blocks = len(self.clues[number])
            self.work.spend(LINE_WORK + BLOCK_WORK * blocks + CELL_WORK * len(crossing))
        return True
