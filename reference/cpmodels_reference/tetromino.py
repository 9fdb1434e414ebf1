"""Tetrominoes by trying everything: one piece in two ways, then several by backtracking."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

Grid = Sequence[Sequence[int | None]]  # None is a blocked cell
Cell = tuple[int, int]
Tick = Callable[[], None]  # called as the work goes on; it may raise to end it
Drawing = tuple[str, ...]
Placement = tuple[str, Sequence[Cell]]  # a piece's name, and the cells under it in reading order
Quota = tuple[Mapping[str, Drawing], int | None]  # pieces by name, and how many (None: any number)

FIVE: dict[str, Drawing] = {
    "I": ("####",),
    "O": ("##", "##"),
    "T": ("###", ".#."),
    "S": (".##", "##."),
    "L": ("#.", "#.", "##"),
}
SEVEN = FIVE | {"J": (".#", ".#", "##"), "Z": ("##.", ".##")}


class Rules(NamedTuple):
    """What makes an answer. By default: one tetromino, turned and flipped at will."""

    quotas: Sequence[Quota] = ((FIVE, 1),)
    at_most: bool = False
    cover: bool = False
    rotate: bool = True
    flip: bool = True


ONE_PIECE = Rules()


def is_answer(grid: Grid, placed: Sequence[Placement], rules: Rules = ONE_PIECE) -> bool:
    """Are these the right pieces, on free cells, with no overlap?"""
    covered = [cell for _, cells in placed for cell in cells]
    drawn = [(name, draw(cells)) for name, cells in placed]
    allowed = [shapes(pieces, rules) for pieces, _ in rules.quotas]
    used = [sum(shape in kinds for shape in drawn) for kinds in allowed]
    return (
        all(is_free(grid, cell) for cell in covered)
        and len(covered) == len(set(covered))
        and sum(used) == len(placed)
        and meets_quotas(used, rules)
        and (not rules.cover or len(covered) == sum(len(row) - row.count(None) for row in grid))
    )


def meets_quotas(used: Sequence[int], rules: Rules) -> bool:
    """Is this the right number of pieces from each quota?"""
    return all(
        count is None or number == count or (rules.at_most and number < count)
        for number, (_, count) in zip(used, rules.quotas, strict=True)
    )


def total(grid: Grid, placed: Sequence[Placement]) -> int:
    """The sum under the pieces."""
    covered = 0
    for _, cells in placed:
        for row, column in cells:
            covered += grid[row][column] or 0
    return covered


def is_free(grid: Grid, cell: Cell) -> bool:
    """Is the cell on the grid, and not blocked?"""
    row, column = cell
    return 0 <= row < len(grid) and 0 <= column < len(grid[0]) and grid[row][column] is not None


def draw(cells: Sequence[Cell]) -> Drawing:
    """The cells as a picture, cropped to fit."""
    rows, columns = zip(*cells, strict=True)
    return tuple(
        "".join("#" if (r, c) in cells else "." for c in range(min(columns), max(columns) + 1))
        for r in range(min(rows), max(rows) + 1)
    )


def shapes(pieces: Mapping[str, Drawing], rules: Rules = ONE_PIECE) -> list[tuple[str, Drawing]]:
    """Every way that the pieces may lie, each with its piece's name."""
    found = set()
    for name, drawing in pieces.items():
        for _ in range(4 if rules.rotate else 1):
            found.add((name, drawing))
            if rules.rotate and rules.flip:
                found.add((name, drawing[::-1]))
            drawing = tuple("".join(column) for column in zip(*drawing[::-1], strict=True))
    return sorted(found)


def placements(
    grid: Grid, pieces: Mapping[str, Drawing], rules: Rules, tick: Tick = lambda: None
) -> Iterator[Placement]:
    """Every shape at every position where it fits."""
    blocked = {(r, c) for r, row in enumerate(grid) for c, x in enumerate(row) if x is None}
    for name, drawing in shapes(pieces, rules):
        marks = [(r, c) for r, line in enumerate(drawing) for c, x in enumerate(line) if x == "#"]
        for top in range(len(grid) - len(drawing) + 1):
            tick()
            # Each mark slides to the right, until the first of them meets the edge.
            tracks = [product([top + r], range(c, len(grid[0]))) for r, c in marks]
            for cells in zip(*tracks, strict=False):
                if not blocked or blocked.isdisjoint(cells):
                    yield name, cells


def best_by_scan(grid: Grid) -> int | None:
    """The best sum under one tetromino, by sliding the 19 shapes over the grid."""
    return max((total(grid, [each]) for each in placements(grid, FIVE, ONE_PIECE)), default=None)


def best_by_walk(grid: Grid) -> int | None:
    """The best sum under one tetromino, by depth-first search over four connected cells."""

    def sums(here: Cell, taken: list[Cell]) -> Iterator[int]:
        if len(taken) == 4:
            yield total(grid, [("", taken)])
            return
        row, column = here
        for step in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if is_free(grid, step) and step not in taken:
                yield from sums(step, [*taken, step])
                if len(taken) == 2:  # no path draws a T: take the neighbour, and stay in place
                    yield from sums(here, [*taken, step])

    starts = [(r, c) for r, row in enumerate(grid) for c in range(len(row))]
    return max((s for at in starts if is_free(grid, at) for s in sums(at, [at])), default=None)


def answers(
    grid: Grid, rules: Rules = ONE_PIECE, tick: Tick = lambda: None
) -> Iterator[list[Placement]]:
    """Every answer, once."""
    (pieces, count), *others = rules.quotas
    if count == 1 and not (others or rules.cover):
        if rules.at_most:
            yield []
        for placement in placements(grid, pieces, rules, tick):
            yield [placement]
    else:
        yield from backtrack(grid, rules, tick)


def backtrack(grid: Grid, rules: Rules, tick: Tick) -> Iterator[list[Placement]]:
    """Take the free cells in reading order. At each, start a piece or leave the cell bare."""
    starting: dict[Cell, list[tuple[int, Placement]]] = {}
    for quota, (pieces, _) in enumerate(rules.quotas):
        for name, cells in placements(grid, pieces, rules, tick):
            starting.setdefault(cells[0], []).append((quota, (name, cells)))
    free = [(r, c) for r, row in enumerate(grid) for c, x in enumerate(row) if x is not None]
    counts = [count for _, count in rules.quotas]

    stack: list[tuple[int, list[Placement], list[int]]] = [(0, [], [0] * len(counts))]
    while stack:
        tick()
        position, placed, used = stack.pop()
        covered = {cell for _, cells in placed for cell in cells}
        if position == len(free) or used == counts:
            if meets_quotas(used, rules) and (not rules.cover or len(covered) == len(free)):
                yield placed
            continue
        if free[position] in covered or not rules.cover:
            stack.append((position + 1, placed, used))
        for quota, (name, cells) in starting.get(free[position], []):
            if used[quota] != counts[quota] and covered.isdisjoint(cells):
                more = [number + (index == quota) for index, number in enumerate(used)]
                stack.append((position + 1, [*placed, (name, cells)], more))
