"""The two ways to change a puzzle: flip cells of its picture, or reveal them as givens."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Protocol

from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import blocks_of_cells
from cpmodels.nonogram.palette import EMPTY, UNKNOWN
from cpmodels.nonogram.picture import Cell, Picture, painted
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.drafts import Draft
from cpmodels.nonogram.repairing.work import Work

Changes = dict[Cell, int]
"""The colour that each changed cell is flipped to, or revealed as."""


class Edits(Protocol):
    """What a search needs to know about one way of changing a puzzle."""

    work: Work

    def colours(self, cell: Cell) -> list[int]:
        """The colours that a change may give a cell."""

    def draft(self, changes: Changes) -> Draft:
        """The changed puzzle, with line logic run to its end."""

    def puzzle(self, changes: Changes) -> Puzzle:
        """The changed puzzle, with its picture as the goal."""

    def remedies(self, draft: Draft, obstacle: list[Cell]) -> Iterable[Cell]:
        """Cells such that the obstacle stays for as long as they all stay as they are."""


class Reveals:
    """Clues and picture stay as they are, and some cells become givens."""

    def __init__(self, puzzle: Puzzle, picture: Picture, work: Work) -> None:
        self.work = work
        self._puzzle, self._picture = puzzle, picture
        self._unaided = Draft.start(puzzle, picture, work)
        self._unaided.settle(range(len(puzzle.lines)))

    def colours(self, cell: Cell) -> list[int]:
        return [self._picture[cell[0]][cell[1]]]

    def draft(self, changes: Changes) -> Draft:
        draft = self._unaided.copy()
        draft.reveal(changes)
        return draft

    def puzzle(self, changes: Changes) -> Puzzle:
        givens = self._puzzle.givens or Board.start(self._puzzle).picture()
        return replace(self._puzzle, givens=painted(givens, changes))

    def remedies(self, draft: Draft, obstacle: list[Cell]) -> Iterable[Cell]:
        return obstacle


class Flips:
    """Some cells change colour, and the clues with them. Givens are never flipped.

    The clues come from the picture, so those of the puzzle do not matter.
    """

    def __init__(self, puzzle: Puzzle, picture: Picture, work: Work) -> None:
        self.work = work
        self._puzzle, self._picture = puzzle, picture
        self._blank = Draft.start(puzzle, picture, work)
        for number in range(len(puzzle.lines)):
            work.budget.check()
            self._blank.clues[number] = blocks_of_cells(self._blank.line(number))

    def colours(self, cell: Cell) -> list[int]:
        row, column = cell
        if self._puzzle.givens and self._puzzle.givens[row][column] != UNKNOWN:
            return []
        return [c for c in range(len(self._puzzle.palette)) if c != self._picture[row][column]]

    def draft(self, changes: Changes) -> Draft:
        draft = self._blank.copy()
        draft.cells = list(painted(self._picture, changes))
        for number in {number for cell in changes for number in draft.lines_through(cell)}:
            draft.clues[number] = blocks_of_cells(draft.line(number))
        draft.settle(range(len(draft.clues)))
        return draft

    def puzzle(self, changes: Changes) -> Puzzle:
        return with_picture(self._puzzle, painted(self._picture, changes))

    def remedies(self, draft: Draft, obstacle: list[Cell]) -> Iterable[Cell]:
        """In each line, the stretch over the obstacle and out to an empty cell on either side.

        Whatever happens outside it, the blocks inside can still be rearranged in the same ways.
        """
        inside: dict[int, list[int]] = {}
        for cell in obstacle:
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
    """All that `Flips` needs. On a huge grid, checking real clues would outlast a time limit."""
    rows, columns = [()] * picture.height, [()] * picture.width
    return Puzzle(rows, columns, palette=picture.palette, givens=givens)
