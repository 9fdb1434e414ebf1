"""Every single edit of one clue that makes an impossible puzzle solvable."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.analysis.chains import ends_in_contradiction, follow
from cpmodels.nonogram.analysis.explaining.edits import Edit, Editor
from cpmodels.nonogram.analysis.explaining.explanation import Fix
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.deduction import deduce, pack
from cpmodels.nonogram.presolve import lines
from cpmodels.nonogram.presolve.loading import load_kernels
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.solving import solve_within
from cpmodels.nonogram.verdict import Findings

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
    """First the fixes that are quick to find, so that a time limit loses as few as it can."""
    doubtful = []
    for edit in plausible_edits(puzzle, budget):
        board = Board.start(_edited(puzzle, edit))
        if not deduce(board, budget):
            continue
        can_probe = not board.is_decided and load_kernels(budget)
        if can_probe and not deduce(board, budget, probe=True):
            continue
        if board.is_decided or (can_probe and _is_guessed(board, budget)):
            yield from _fix_if_solvable(board.puzzle, edit, budget)
        else:
            doubtful.append(edit)
    if doubtful:
        yield from _fixes_in_groups(puzzle, doubtful, budget)


def _is_guessed(board: Board, budget: Budget) -> bool:
    """Whether one run of message passing finds a solution on a board that has been probed."""
    from cpmodels.nonogram.presolve.guessing import Guesser, can_guess

    findings = Findings(board.puzzle, 1)
    if can_guess(board.puzzle):
        Guesser(pack(board), findings, budget, swaps=False).try_once()
    return bool(findings.solutions)


def _fixes_in_groups(puzzle: Puzzle, edits: list[Edit], budget: Budget) -> Iterator[Fix]:
    """Try edits one at a time while they work, and in growing groups while they fail."""
    from cpmodels.nonogram.analysis.explaining.screening import one_that_works

    size = 1
    while group := edits[:size]:
        edit = group[0] if len(group) == 1 else one_that_works(puzzle, group, budget)
        found = [] if edit is None else _fix_if_solvable(_edited(puzzle, edit), edit, budget)
        yield from found
        edits = edits[size:] if edit is None else [other for other in edits if other != edit]
        size = max(1, size // 2) if found else min(4 * size, LARGEST_GROUP)


def _fix_if_solvable(edited: Puzzle, edit: Edit, budget: Budget) -> list[Fix]:
    result = solve_within(edited, budget)
    if result.status == "unknown":
        raise GaveUpError(result.reason)
    if not result.solutions:
        return []
    unique = None if result.status == "solved" else result.status == "unique"
    return [Fix(edit.line.axis, edit.line.index, edit.slip, unique, edited, result.solution)]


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
