"""The reference as an engine: it looks at every answer."""

import heapq
import math

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.tetromino.puzzle import inventory_of, sign_of
from cpmodels.tetromino.shapes import Placement
from cpmodels.tetromino.verdict import BestAnswers, reference_rules
from cpmodels_reference import tetromino as reference

MAX_CELLS = 10_000  # for several pieces it lists every placement, and copies answers at each step
TICKS_PER_CHECK = 64  # reading the clock costs as much as a step of the reference


def try_everything(best: BestAnswers, budget: Budget) -> None:
    """Record the best answers, or the best that were seen when time ran out."""
    puzzle, top, ticks = best.puzzle, best.top, 0
    grid, sign, inventory = puzzle.grid, sign_of(puzzle), inventory_of(puzzle)
    if (puzzle.cover or inventory.most_pieces != 1) and inventory.free_cells > MAX_CELLS:
        raise GaveUpError(f"the reference backtracks over at most {MAX_CELLS:,} free cells")

    def tick() -> None:
        nonlocal ticks
        if ticks % TICKS_PER_CHECK == 0:
            budget.check()
        ticks += 1

    heap: list[tuple[int, int, list[reference.Placement]]] = []  # the worst on top
    to_beat = -math.inf
    try:
        for number, placed in enumerate(reference.answers(grid, reference_rules(puzzle), tick)):
            if (gain := sign * reference.total(grid, placed)) > to_beat:
                keep = heapq.heappush if len(heap) < top else heapq.heapreplace
                keep(heap, (gain, -number, placed))
                if len(heap) == top:
                    to_beat = heap[0][0]
                    if puzzle.cover:
                        break  # every tiling has the same total
    finally:
        for rank, (_, _, placed) in enumerate(sorted(heap, reverse=True)):
            best.record(rank, (Placement(name, tuple(cells)) for name, cells in placed))
