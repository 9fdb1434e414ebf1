"""Checking a player's progress against the solutions, of which there may be many."""

from dataclasses import replace
from typing import NamedTuple

from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.deduction import deduce
from cpmodels.nonogram.palette import UNKNOWN
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import Paint
from cpmodels.nonogram.solving import solve_within
from cpmodels_reference.nonogram import is_solution


class Mistakes(NamedTuple):
    """Cells that no solution allows, or else cells that no solution allows together."""

    paints: list[Paint]
    each_is_wrong: bool


def disagreements(progress: Picture, other: Picture) -> list[Paint]:
    """The cells of `progress` to which `other` gives another colour."""
    return [
        (row, column, progress[row][column])
        for row, column in progress.differences(other)
        if UNKNOWN not in (progress[row][column], other[row][column])
    ]


def completion(puzzle: Puzzle, progress: Picture | None, budget: Budget) -> Picture | None:
    """A solution that keeps the progress, which includes the givens. None if there is none."""
    if progress and puzzle.givens and disagreements(progress, puzzle.givens):
        return None
    known = progress or puzzle.givens
    if (goal := puzzle.goal) and is_solution(
        puzzle.rows, puzzle.columns, goal.cells, known.cells if known else None
    ):
        return goal
    result = solve_within(replace(puzzle, givens=known), budget, 1)
    if result.status == "unknown":
        raise GaveUpError(result.reason)
    return result.solutions[0] if result.solutions else None


def find_mistakes(puzzle: Puzzle, progress: Picture, solution: Picture, budget: Budget) -> Mistakes:
    """What is wrong with progress that no solution keeps, given one `solution` of the puzzle."""
    suspects = disagreements(progress, solution)
    board = Board.start(puzzle)
    deduce(board, budget)
    if not any(board.masks[row][colour] >> column & 1 for row, column, colour in suspects):
        return Mistakes(suspects, True)

    from cpmodels.nonogram.counting.space import Space
    from cpmodels.nonogram.reasoning.unsatisfiable_cores import shrink

    space = Space(board, budget)
    if wrong := space.never(suspects):
        return Mistakes(wrong, True)
    marks = {
        space.literal((row, column, colour)): (row, column, colour)
        for row, colours in enumerate(progress)
        for column, colour in enumerate(colours)
        if colour != UNKNOWN and space.board.open_cells(row) >> column & 1
    }
    clash, minimal = shrink(space.cp, list(marks), budget)
    if not minimal:
        raise GaveUpError(OUT_OF_TIME)
    return Mistakes([marks[literal] for literal in clash], False)
