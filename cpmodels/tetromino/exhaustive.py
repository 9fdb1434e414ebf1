"""The reference as an engine: look at every answer, and keep the best."""

import heapq

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.tetromino.result import Placement
from cpmodels.tetromino.verdict import Findings, reference_rules
from cpmodels_reference import tetromino as reference

MAX_CELLS = 10_000  # to place several pieces it lists every placement, and copies as it goes
TICKS_PER_CHECK = 64  # reading the clock costs as much as a step of the reference


def try_everything(findings: Findings, top: int, budget: Budget) -> None:
    """Record the `top` best answers, or the best that were seen when time ran out."""
    puzzle, ticks = findings.puzzle, 0
    grid, sign = puzzle.grid, puzzle._sign
    if (puzzle.cover or puzzle._most_pieces != 1) and puzzle._free_cells > MAX_CELLS:
        raise GaveUpError(f"the reference backtracks over at most {MAX_CELLS:,} free cells")

    def tick() -> None:
        nonlocal ticks
        if ticks % TICKS_PER_CHECK == 0:
            budget.check()
        ticks += 1

    best: list[tuple[int, int, list[reference.Placement]]] = []  # a heap, the worst on top
    try:
        for number, placed in enumerate(reference.answers(grid, reference_rules(puzzle), tick)):
            keep = heapq.heappush if len(best) < top else heapq.heappushpop
            keep(best, (sign * reference.total(grid, placed), -number, placed))
            if puzzle.cover and len(best) == top:
                break  # every tiling has the same total
    finally:
        for rank, (_, _, placed) in enumerate(sorted(best, reverse=True)):
            findings.record(rank, (Placement(name, tuple(cells)) for name, cells in placed))
