"""The next thing to tell a player: any mistakes, and otherwise the easiest deduction."""

from collections.abc import Iterator
from dataclasses import replace

from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError, VerificationError
from cpmodels.nonogram.board import Board, Paint
from cpmodels.nonogram.counting.backbone import SolutionSpace
from cpmodels.nonogram.engine import deduce
from cpmodels.nonogram.hinting.progress import as_progress, finished
from cpmodels.nonogram.hinting.result import Hint, Kind
from cpmodels.nonogram.hinting.tutor import Tutor
from cpmodels.nonogram.palette import UNKNOWN
from cpmodels.nonogram.picture import Picture, PictureLike, painted
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.reasoning.unsatisfiable_cores import shrink
from cpmodels.nonogram.reasoning.wording import capitalised, cell_name, cell_names, colour_name
from cpmodels.nonogram.solving import solve_within
from cpmodels_reference.nonogram import is_solution

CHECKING_SHARE = 0.8  # of the time, to check for mistakes; the rest is for a hint if that fails


def hint(
    puzzle: Puzzle,
    progress: PictureLike | None = None,
    *,
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
) -> Hint:
    """The wrong cells in the `progress`, or if there are none, the easiest next deduction.

    The progress has `?` or -1 for an undecided cell, and may have `x` for an empty one. By default
    it is the puzzle's saved game.
    """
    return next(walk(puzzle, progress, Budget(time_limit, workers, seed)))


def steps(
    puzzle: Puzzle,
    progress: PictureLike | None = None,
    *,
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
) -> Iterator[Hint]:
    """One hint after another, until the grid is solved or a hint is `impossible` or `unknown`.

    The time limit is for all of them, and starts with this call.
    """
    hints = walk(puzzle, progress, Budget(time_limit, workers, seed))
    return (step for step in hints if step.kind != "solved")


def walk(puzzle: Puzzle, progress: PictureLike | None, budget: Budget) -> Iterator[Hint]:
    """`steps`, for callers that share a budget. A finished grid gets a last hint, `solved`."""
    require_puzzle(puzzle)
    blank = Picture(((UNKNOWN,) * puzzle.width,) * puzzle.height, puzzle.palette)
    played = puzzle.saved if progress is None else as_progress(puzzle, progress)
    start = _with_givens(puzzle, played or blank)
    if played and (solution := finished(puzzle, start)):
        return iter([_solved(puzzle, solution)])
    return _steps(puzzle, start, budget)


def _solved(puzzle: Puzzle, solution: Picture) -> Hint:
    return Hint(puzzle, "solved", "Solved: every clue is met.", solution)


def _with_givens(puzzle: Puzzle, progress: Picture) -> Picture:
    """The progress, with the givens wherever it is undecided."""
    if puzzle.givens is None:
        return progress
    rows = (
        tuple(given if cell == UNKNOWN else cell for cell, given in zip(*pair, strict=True))
        for pair in zip(progress, puzzle.givens, strict=True)
    )
    return Picture(tuple(rows), puzzle.palette)


def _steps(puzzle: Puzzle, progress: Picture, budget: Budget) -> Iterator[Hint]:
    try:
        for step in _corrections_then_deductions(puzzle, progress, budget):
            progress = step.picture
            yield step
    except GaveUpError as stop:
        yield Hint(puzzle, "unknown", f"No hint was found: {stop}.", progress, proved=False)


def _corrections_then_deductions(
    puzzle: Puzzle, progress: Picture, budget: Budget
) -> Iterator[Hint]:
    while True:
        try:
            checking = budget.part(budget.remaining * CHECKING_SHARE)
            solution = _completion(puzzle, progress, checking)
        except GaveUpError:
            for step in iter(Tutor(puzzle, progress, budget).from_one_line, None):
                yield replace(step, proved=False)
            raise
        if solution:
            yield from _deductions(Tutor(puzzle, progress, budget), solution)
            yield _solved(puzzle, solution)
            return
        is_blank = progress.undecided == puzzle.width * puzzle.height
        solution = None if is_blank else _completion(puzzle, None, budget)
        if solution is None:
            yield Hint(puzzle, "impossible", "The puzzle has no solution.", progress)
            return
        step = _correction(puzzle, progress, solution, budget)
        progress = step.picture
        yield step


def _deductions(tutor: Tutor, solution: Picture) -> Iterator[Hint]:
    while tutor.progress.cells != solution.cells:
        step = (
            tutor.from_one_line()
            or tutor.from_several_lines(solution)
            or tutor.from_search(solution)
        )
        if any(step.picture[row][column] != solution[row][column] for row, column in step.cells):
            raise VerificationError("a hint contradicts a solution of the puzzle")
        yield step


def _correction(puzzle: Puzzle, progress: Picture, solution: Picture, budget: Budget) -> Hint:
    """The hint for progress that cannot be finished, given one `solution` of the puzzle."""
    marks, kind = _find_mistakes(puzzle, progress, solution, budget)
    cells = tuple((row, column) for row, column, _ in marks)
    if kind == "clash":
        sentence = f"These {len(cells)} cells cannot all be right: {cell_names(cells)}."
    elif len(cells) == 1:
        state = colour_name(puzzle.palette, marks[0][2])
        sentence = capitalised(f"{cell_name(*cells[0])} is wrong: it cannot be {state}.")
    else:
        sentence = f"{len(cells):,} cells are wrong: {cell_names(cells)}."
    rubbed_out = _with_givens(puzzle, painted(progress, dict.fromkeys(cells, UNKNOWN)))
    return Hint(puzzle, kind, sentence, rubbed_out, cells)


def _disagreements(progress: Picture, other: Picture) -> list[Paint]:
    """The cells of `progress` to which `other` gives another colour."""
    return [
        (row, column, progress[row][column])
        for row, column in progress.differences(other)
        if UNKNOWN not in (progress[row][column], other[row][column])
    ]


def _completion(puzzle: Puzzle, progress: Picture | None, budget: Budget) -> Picture | None:
    """A solution that keeps the progress, which includes the givens. None if there is none."""
    if progress and puzzle.givens and _disagreements(progress, puzzle.givens):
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


def _find_mistakes(
    puzzle: Puzzle, progress: Picture, solution: Picture, budget: Budget
) -> tuple[list[Paint], Kind]:
    """The marks that no solution has. If there are none, a minimal set of marks that clash."""
    suspects = _disagreements(progress, solution)
    board = Board.start(puzzle)
    deduce(board, budget)
    if not any(board.masks[row][colour] >> column & 1 for row, column, colour in suspects):
        return suspects, "mistake"

    space = SolutionSpace(board, budget)
    if wrong := space.never(suspects):
        return wrong, "mistake"
    marks = {
        space.literal((row, column, colour)): (row, column, colour)
        for row, colours in enumerate(progress)
        for column, colour in enumerate(colours)
        if colour != UNKNOWN and space.board.open_cells(row) >> column & 1
    }
    clash, minimal = shrink(space.cp, list(marks), budget)
    if not minimal:
        raise GaveUpError(OUT_OF_TIME)
    return [marks[literal] for literal in clash], "clash"
