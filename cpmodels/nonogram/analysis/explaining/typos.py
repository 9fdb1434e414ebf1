"""Every single edit of one clue that makes an impossible puzzle solvable."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.analysis.chains import ends_in_contradiction, follow
from cpmodels.nonogram.analysis.explaining.edits import Edit, Editor
from cpmodels.nonogram.analysis.explaining.explanation import Fix
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.deduction import deduce
from cpmodels.nonogram.presolve import lines
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.solving import solve_within

LARGEST_GROUP = 32  # edits in one model: more take longer to build than they save


def find_fixes(puzzle: Puzzle, budget: Budget) -> tuple[list[Fix], bool]:
    """The fixes, unique ones first, and whether it is proved that there are no more."""
    fixes, complete = [], True
    try:
        for fix in _fixes(puzzle, budget):
            fixes.append(fix)
    except GaveUpError:
        complete = False
    fixes.sort(key=lambda fix: (not fix.unique, fix.axis != "row", fix.index))
    return fixes, complete


def _fixes(puzzle: Puzzle, budget: Budget) -> Iterator[Fix]:
    """Try edits one at a time while that is quick, and in groups while it takes CP-SAT to fail."""
    edits = plausible_edits(puzzle, budget)
    waiting = (e for e in edits if deduce(Board.start(_edited(puzzle, e)), budget, probe=True))
    group: list[Edit] = []
    size = 1
    while group := [*group, *islice(waiting, max(0, size - len(group)))]:
        edit: Edit | None = group[0]
        if size > 1:
            from cpmodels.nonogram.analysis.explaining.screening import one_that_works

            edit = one_that_works(puzzle, group, budget)
        if edit is None:
            group, size = [], min(4 * size, LARGEST_GROUP)
            continue
        group.remove(edit)
        result = solve_within(_edited(puzzle, edit), budget)
        if result.status == "unknown":
            raise GaveUpError(result.reason)
        if result.solutions:
            unique = None if result.status == "solved" else result.status == "unique"
            line = edit.line
            yield Fix(line.axis, line.index, edit.slip, unique, result.puzzle, result.solution)
        size = 1 if result.solutions else 8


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
