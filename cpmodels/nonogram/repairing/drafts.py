"""A picture under revision, and the two ways to change it: flip cells, or reveal them as givens."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from random import Random

from cpmodels.budget import MICROSECOND, Budget
from cpmodels.nonogram import lines
from cpmodels.nonogram.board import Board, Masks, open_in, positions
from cpmodels.nonogram.clues import Block, blocks_of_cells
from cpmodels.nonogram.palette import EMPTY, UNKNOWN
from cpmodels.nonogram.picture import Cell, Picture, painted
from cpmodels.nonogram.puzzle import Puzzle

# The work of narrowing a line: a part for each block, and for each cell that it changes.
LINE_WORK, BLOCK_WORK, CELL_WORK = 3 * MICROSECOND, 1.5 * MICROSECOND, MICROSECOND

Blocks = tuple[Block, ...]
Changes = dict[Cell, int]
"""The colour that each changed cell is flipped to, or revealed as."""


@dataclass
class Draft:
    """A picture, with how far line logic gets on its clues.

    It is cheap to copy and to edit. It keeps its own clues, since a `Puzzle` is slow to rebuild.
    """

    cells: list[tuple[int, ...]]
    clues: list[Blocks]
    board: Board
    budget: Budget
    progress: int = 0
    """How many times a cell has been narrowed."""

    @classmethod
    def start(cls, puzzle: Puzzle, picture: Picture, budget: Budget) -> Draft:
        """A draft of one of the puzzle's solutions, on which nothing is deduced yet."""
        return cls(
            list(picture), [line.blocks for line in puzzle.lines], Board.start(puzzle), budget
        )

    def copy(self) -> Draft:
        """A draft that can be edited without touching this one."""
        return Draft(self.cells[:], self.clues[:], self.board.copy(), self.budget, self.progress)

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
        self.budget.spend((len(rows) / 2 + len(cells) / 8) * MICROSECOND)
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
            self.budget.spend(2 * LINE_WORK + 2 * BLOCK_WORK * len(self.clues[number]))

    def assume(self, cell: Cell, colour: int) -> bool:
        """Give a cell a colour, and run line logic. False on a contradiction."""
        return self._propagate(self.board.assign(*cell, colour), self._checked)

    def reveal(self, cells: Iterable[Cell]) -> None:
        """Give some cells their colours in the picture, and run line logic."""
        disturbed = set()
        for row, column in cells:
            disturbed.update(self.board.assign(row, column, self.cells[row][column]))
            self.budget.spend(LINE_WORK)
            self.budget.check()
        self.settle(disturbed)

    def settle(self, numbers: Iterable[int]) -> None:
        """Run line logic to its end from these lines. The board must allow the picture."""
        self._propagate(numbers, self.narrowed)

    def narrowed(self, clue: Blocks, masks: Masks, size: int) -> Masks:
        """Line logic on a line that can be met. Its finished ends are left out, for speed."""
        if not (undecided := open_in(masks)):
            return masks
        # The stretch runs from the decided gap before the first open cell to that after the last.
        gaps, last = masks[EMPTY] & ~undecided, undecided.bit_length()
        start = (gaps & (undecided & -undecided) - 1).bit_length()
        beyond = (gaps | 1 << size) >> last
        end = last + (beyond & -beyond).bit_length() - 1
        heads = 0  # where the mask of a colour starts a run
        for mask in masks[1:]:
            heads |= mask & ~(mask << 1)
        before, after = (heads & (1 << start) - 1).bit_count(), (heads >> end).bit_count()
        stretch = (1 << end) - (1 << start)
        inner = tuple([(mask & stretch) >> start for mask in masks])
        found = self._checked(clue[before : len(clue) - after], inner, end - start)
        assert found
        return tuple([old & ~stretch | new << start for old, new in zip(masks, found, strict=True)])

    def _checked(self, clue: Blocks, masks: Masks, size: int) -> Masks | None:
        self.budget.spend(LINE_WORK + BLOCK_WORK * len(clue))
        return lines.narrow(clue, masks, size)

    def _propagate(
        self, numbers: Iterable[int], narrow: Callable[[Blocks, Masks, int], Masks | None]
    ) -> bool:
        height, width = len(self.cells), len(self.cells[0])

        def rule(number: int, masks: Masks) -> Masks | None:
            return narrow(self.clues[number], masks, width if number < height else height)

        looks = lines.revisions(self.board, numbers, rule, self.budget)
        for *_, after, crossing in looks:
            if after is None:
                return False
            self.progress += len(crossing)
            self.budget.spend(CELL_WORK * len(crossing))
        return True


class RepairMethod(ABC):
    """One way of changing a puzzle, with the budget and the random choices of a search for it."""

    def __init__(self, puzzle: Puzzle, picture: Picture, budget: Budget, rng: Random) -> None:
        self.budget, self.rng = budget, rng
        self._puzzle, self._picture = puzzle, picture
        self._unchanged = Draft.start(puzzle, picture, budget)
        self._prepare(self._unchanged)

    @abstractmethod
    def _prepare(self, draft: Draft) -> None:
        """Prepare the unchanged draft, of which every later one is a copy."""

    @abstractmethod
    def colours(self, cell: Cell) -> list[int]:
        """The colours that a change may give a cell."""

    @abstractmethod
    def apply(self, draft: Draft, cell: Cell, colour: int) -> Iterable[int]:
        """Make one change. Returns the lines to look at again."""

    @abstractmethod
    def preview(self, draft: Draft, line: int, position: int, colour: int) -> tuple[Blocks, Masks]:
        """A line's clue and masks as one change would leave them."""

    @abstractmethod
    def draft(self, changes: Changes) -> Draft:
        """The changed puzzle, with line logic run to its end."""

    @abstractmethod
    def puzzle(self, changes: Changes) -> Puzzle:
        """The changed puzzle, with its picture as the goal."""

    @abstractmethod
    def cells_to_change(self, draft: Draft, counterexample: list[Cell]) -> Iterable[Cell]:
        """The cells of which at least one must change to remove the counterexample."""


class Reveals(RepairMethod):
    """Clues and picture stay as they are, and some cells become givens."""

    def _prepare(self, draft: Draft) -> None:
        draft.settle(range(len(draft.clues)))

    def colours(self, cell: Cell) -> list[int]:
        return [self._picture[cell[0]][cell[1]]]

    def apply(self, draft: Draft, cell: Cell, colour: int) -> Iterable[int]:
        return draft.board.assign(*cell, colour)

    def preview(self, draft: Draft, line: int, position: int, colour: int) -> tuple[Blocks, Masks]:
        masks = enumerate(draft.board.masks[line])
        return draft.clues[line], tuple(
            m if c == colour else m & ~(1 << position) for c, m in masks
        )

    def draft(self, changes: Changes) -> Draft:
        draft = self._unchanged.copy()
        draft.reveal(changes)
        return draft

    def puzzle(self, changes: Changes) -> Puzzle:
        givens = self._puzzle.givens or Board.start(self._puzzle).picture()
        return replace(self._puzzle, givens=painted(givens, changes))

    def cells_to_change(self, draft: Draft, counterexample: list[Cell]) -> Iterable[Cell]:
        return counterexample


class Flips(RepairMethod):
    """Some cells change colour, and the clues with them. Givens are never flipped.

    The clues come from the picture, so those of the puzzle do not matter.
    """

    def _prepare(self, draft: Draft) -> None:
        for number in range(len(draft.clues)):
            self.budget.check()
            draft.clues[number] = blocks_of_cells(draft.line(number))

    def colours(self, cell: Cell) -> list[int]:
        row, column = cell
        if self._puzzle.givens and self._puzzle.givens[row][column] != UNKNOWN:
            return []
        return [c for c in range(len(self._puzzle.palette)) if c != self._picture[row][column]]

    def apply(self, draft: Draft, cell: Cell, colour: int) -> Iterable[int]:
        draft.paint(cell, colour)
        return draft.lines_through(cell)

    def preview(self, draft: Draft, line: int, position: int, colour: int) -> tuple[Blocks, Masks]:
        cells = list(draft.line(line))
        cells[position] = colour
        clue = blocks_of_cells(cells)
        self.budget.spend(LINE_WORK + BLOCK_WORK * len(clue))
        return clue, tuple([mask | 1 << position for mask in draft.board.masks[line]])

    def draft(self, changes: Changes) -> Draft:
        draft = self._unchanged.copy()
        draft.cells = list(painted(self._picture, changes))
        for number in {number for cell in changes for number in draft.lines_through(cell)}:
            draft.clues[number] = blocks_of_cells(draft.line(number))
        draft.settle(range(len(draft.clues)))
        return draft

    def puzzle(self, changes: Changes) -> Puzzle:
        return with_picture(self._puzzle, painted(self._picture, changes))

    def cells_to_change(self, draft: Draft, counterexample: list[Cell]) -> Iterable[Cell]:
        """In each line, the stretch that covers the counterexample and ends at empty cells.

        Whatever changes outside it, the blocks inside can still be rearranged in the same ways.
        Using whole lines instead would halve the lower bounds that get proved.
        """
        inside: dict[int, list[int]] = {}
        for cell in counterexample:
            for number, position in zip(draft.lines_through(cell), cell[::-1], strict=True):
                inside.setdefault(number, []).append(position)
        for number, places in inside.items():
            line, cells = draft.line(number), self._puzzle.lines[number].cells
            empties = [position for position, colour in enumerate(line) if colour == EMPTY]
            low, high = min(places), max(places)
            first = max((position for position in empties if position < low), default=0)
            last = min((position for position in empties if position > high), default=len(line))
            yield from cells[first : last + 1]


def with_picture(puzzle: Puzzle, picture: Picture) -> Puzzle:
    """The puzzle with another goal and the clues of that goal. Its other details are kept."""
    rows, columns = map(blocks_of_cells, picture), map(blocks_of_cells, zip(*picture, strict=True))
    return replace(puzzle, rows=tuple(rows), columns=tuple(columns), goal=picture)


def without_clues(picture: Picture, givens: Picture | None = None) -> Puzzle:
    """A puzzle with empty clues, for `Flips`. Real ones are slow to check on a huge grid."""
    rows, columns = [()] * picture.height, [()] * picture.width
    return Puzzle(rows, columns, palette=picture.palette, givens=givens)
