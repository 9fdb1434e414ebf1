"""Solving with the reference instead of CP-SAT, as `--engine reference` does."""

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels_reference import nonogram as reference

MOST_LISTED_CELLS = 100_000_000  # in all the placements together, at eight bytes each


def solve_by_reference(puzzle: Puzzle, budget: Budget, wanted: int) -> Result:
    """Up to `wanted` solutions. Raises `InputError` if there are too many placements to list."""
    _check_placements(puzzle)
    findings = Findings(puzzle, wanted)
    givens = None if puzzle.givens is None else puzzle.givens.cells
    try:
        for grid in reference.solutions(puzzle.rows, puzzle.columns, givens, budget.check):
            findings.add(Picture(tuple(map(tuple, grid)), puzzle.palette), "reference")
            if findings.done:
                break
        else:
            findings.exhaust("reference")
    except GaveUpError as stop:
        findings.give_up(stop, Board.start(puzzle))
    return findings.result(budget)


def _check_placements(puzzle: Puzzle) -> None:
    counts = {line: reference.count_placements(line.blocks, line.size) for line in puzzle.lines}
    if sum(count * line.size for line, count in counts.items()) > MOST_LISTED_CELLS:
        worst = max(counts, key=counts.__getitem__)
        many = f"{counts[worst]:,}" if counts[worst] < 10**15 else "over 10^15"
        raise InputError(
            f"too many placements for the reference to list: {worst} alone has {many}. "
            "Use --engine cpsat"
        )
