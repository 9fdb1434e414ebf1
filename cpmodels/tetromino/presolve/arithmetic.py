"""What counting cells can prove: a rough bound, and impossibility that would stall a search."""

import heapq
from collections.abc import Iterator
from math import gcd

from cpmodels.budget import Budget
from cpmodels.tetromino.puzzle import Puzzle, inventory_of, sign_of
from cpmodels.text import counted

MAX_SORTED = 100_000  # picking more cells than this would overrun a time limit
COLOURINGS = {"like a chessboard": (1, 1), "in rows": (1, 0), "in columns": (0, 1)}
"""A cell is dark when its row and its column, with these weights, add up to an odd number."""


def best_cells(puzzle: Puzzle, budget: Budget) -> int:
    """A bound on the total: the best cells, as many as the pieces can cover."""

    def gains() -> Iterator[int]:
        for row in puzzle.grid:
            budget.check()
            yield from [sign * value for value in row if value and sign * value > 0]

    sign, area = sign_of(puzzle), inventory_of(puzzle).most_cells
    return sign * sum(gains() if area > MAX_SORTED else heapq.nlargest(area, gains()))


def obstacle(puzzle: Puzzle, budget: Budget) -> str | None:
    """Why the puzzle has no answer, if counting shows it."""
    return _wrong_area(puzzle) or (_wrong_colours(puzzle, budget) if puzzle.cover else None)


def _wrong_area(puzzle: Puzzle) -> str | None:
    inventory = inventory_of(puzzle)
    free = inventory.free_cells
    area = sum(quota.size * (quota.count or 0) for quota in inventory.quotas)
    cells = counted(free, "free cell")
    if area > free and not puzzle.at_most:
        return f"the pieces need {counted(area, 'cell')}, and the grid has {cells}"
    if not puzzle.cover:
        return None
    if area < free and all(quota.count is not None for quota in inventory.quotas):
        return f"the pieces cover {counted(area, 'cell')}, and the grid has {cells}"
    unit = gcd(*(quota.size for quota in inventory.quotas))
    return f"the grid has {cells}, which is no multiple of {unit}" if free % unit else None


def _wrong_colours(puzzle: Puzzle, budget: Budget) -> str | None:
    """Why there is no tiling, if a colouring shows it.

    The *excess* of some cells is the number of light ones less the dark ones. In a tiling, the
    pieces' excesses add up to the grid's.

    A piece's excess depends on its shape and on the colour of its corner. All the excesses that
    one quota allows are equal modulo `step`, so their sum is known modulo `step`.
    """
    inventory = inventory_of(puzzle)
    for name, (down, across) in COLOURINGS.items():
        step, missing = 0, 0
        for number, row in enumerate(puzzle.grid):
            budget.check()
            even, odd = (len(half) - half.count(None) for half in (row[::2], row[1::2]))
            missing += (-1) ** (down * number) * (even + (-1) ** across * odd)
        for quota in inventory.quotas:
            first, *others = (
                sign * sum((-1) ** (down * row + across * column) for row, column in shape.cells)
                for shape in quota.shapes
                for sign in (1, -1)
            )
            step = gcd(step, *(excess - first for excess in others))
            if inventory.is_exact(quota):
                missing -= first * inventory.most(quota)
            else:
                step = gcd(step, first)
        if missing % step if step else missing:
            return (
                f"with the grid coloured {name}, the pieces cannot match its light and dark cells"
            )
    return None
