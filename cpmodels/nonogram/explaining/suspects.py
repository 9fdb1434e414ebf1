"""The edits that are worth trying: line logic clears most lines of blame at little cost."""

from collections.abc import Iterator, Sequence

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.explaining.edits import Edit, Editor
from cpmodels.nonogram.presolve import lines
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import ends_in_contradiction, follow


def plausible_edits(puzzle: Puzzle, budget: Budget) -> Iterator[Edit]:
    """The edits that agree with the totals, and with what line logic makes of the other lines."""
    overlong = [number for number, line in enumerate(puzzle.lines) if line.slack < 0]
    if len(overlong) > 1:
        return
    suspects = overlong or range(len(puzzle.lines))
    editor = Editor(puzzle)
    others = set(range(len(puzzle.lines))).difference(suspects)
    for number, board in _each_left_out(Board.start(puzzle), suspects, sorted(others), budget):
        for edit in editor.edits(puzzle.lines[number]):
            budget.check()
            if lines.narrow(edit.line.blocks, board.masks[number], edit.line.size):
                yield edit


def _each_left_out(
    board: Board, suspects: Sequence[int], trusted: Sequence[int], budget: Budget
) -> Iterator[tuple[int, Board]]:
    """Each suspect line, with what line logic finds without it, unless that is a contradiction.

    Halving shares the work: a contradiction without any of the suspects clears them all.
    """
    if ends_in_contradiction(list(follow(board, trusted, budget, set(suspects)))):
        return
    if len(suspects) == 1:
        yield suspects[0], board
        return
    first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
    yield from _each_left_out(board.copy(), first, second, budget)
    yield from _each_left_out(board, second, first, budget)
