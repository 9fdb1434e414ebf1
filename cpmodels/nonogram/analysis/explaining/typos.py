"""Every single edit of one clue that makes an impossible puzzle solvable."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.analysis.chains import ends_in_contradiction, follow
from cpmodels.nonogram.analysis.explaining.edits import Edit, Editor
from cpmodels.nonogram.analysis.explaining.explanation import Fix
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.presolve import lines
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.solving import solve_within


def find_fixes(puzzle: Puzzle, budget: Budget) -> tuple[list[Fix], bool]:
    """The fixes, unique ones first, and whether it is proved that there are no more."""
    fixes, complete = [], True
    try:
        for edit in plausible_edits(puzzle, budget):
            edited = _edited(puzzle, edit)
            result = solve_within(edited, budget)
            if result.status == "unknown":
                complete = False
                budget.check()
            elif result.solutions:
                unique = None if result.status == "solved" else result.status == "unique"
                line = edit.line
                fixes.append(Fix(line.axis, line.index, edit.slip, unique, edited, result.solution))
    except GaveUpError:
        complete = False
    fixes.sort(key=lambda fix: (not fix.unique, fix.axis != "row", fix.index))
    return fixes, complete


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


def _edited(puzzle: Puzzle, edit: Edit) -> Puzzle:
    clues = [line.blocks for line in puzzle.lines]
    clues[edit.line.index + (puzzle.height if edit.line.axis == "column" else 0)] = edit.line.blocks
    return replace(
        puzzle, rows=tuple(clues[: puzzle.height]), columns=tuple(clues[puzzle.height :])
    )
