"""Grades and smallest repairs the slow way, from the reference's lists of placements."""

from functools import cache
from itertools import combinations, count, groupby, product

from cpmodels_reference import nonogram as reference


def lines_of(puzzle):
    """Each line's cells, with all its placements."""
    return [(line.cells, _placements(line.blocks, line.size)) for line in puzzle.lines]


@cache
def _placements(blocks, size):
    return list(reference.placements(blocks, size))


def start(puzzle):
    """The colours that each cell may take before any reasoning."""
    known = puzzle.givens or [[-1] * puzzle.width] * puzzle.height
    return {
        (r, c): {known[r][c]} if known[r][c] >= 0 else set(range(len(puzzle.palette)))
        for r, c in product(range(puzzle.height), range(puzzle.width))
    }


def full_logic(placements):
    return [set(colours) for colours in zip(*placements, strict=True)]


def simple_overlap(placements):
    """Each block, and each gap, may be anywhere from its first start to its last end."""
    allowed = [set() for _ in placements[0]]
    for piece in zip(*map(_pieces, placements), strict=True):
        colours, starts, ends = zip(*piece, strict=True)
        for position in range(min(starts), max(ends)):
            allowed[position].add(colours[0])
    return allowed


def _pieces(line):
    pieces, gap, position = [], 0, 0
    for colour, run in groupby(line):
        first, position = position, position + len(list(run))
        if colour:
            pieces += [(0, gap, first), (colour, first, position)]
            gap = position
    return [*pieces, (0, gap, len(line))]


def settle(lines, grid, rule=full_logic):
    """The fixpoint of a rule, or None on a contradiction, and how many rounds it took."""
    for rounds in count():
        after = dict(grid)
        for cells, placements in lines:
            options = [grid[cell] for cell in cells]
            fitting = [p for p in placements if all(map(set.__contains__, options, p))]
            if not fitting:
                return None, rounds
            for cell, colours in zip(cells, rule(fitting), strict=True):
                after[cell] = after[cell] & colours
        if after == grid:
            return grid, rounds
        grid = after
    raise AssertionError


def look_ahead(lines, grid):
    """Try each colour of each cell, and keep what the tries that survive agree on."""
    before = None
    while grid != before:
        before = grid
        for cell in before:
            if len(grid[cell]) > 1:
                tries = [settle(lines, {**grid, cell: {colour}})[0] for colour in grid[cell]]
                if not any(tries):
                    return None
                grid = {at: set().union(*(t[at] for t in tries if t)) for at in grid}
    return grid


def undecided(grid):
    return sum(len(colours) > 1 for colours in grid.values())


def grade(puzzle):
    """The level, cells and rounds of a puzzle that has a solution."""
    lines, grid, cells, rounds = lines_of(puzzle), start(puzzle), {}, {}
    for level, rule in (("overlap", simple_overlap), ("lines", full_logic), ("lookahead", None)):
        before = undecided(grid)
        if rule:
            grid, rounds[level] = settle(lines, grid, rule)
        else:
            grid = look_ahead(lines, grid)
        cells[level] = before - undecided(grid)
        if not undecided(grid):
            return level, cells, rounds
    return "search", {**cells, "search": undecided(grid)}, rounds


def needs_no_guessing(puzzle):
    return not undecided(settle(lines_of(puzzle), start(puzzle))[0])


def all_changes(picture, cells, by, size):
    """Every way to flip, or to reveal, `size` of the cells."""
    for chosen in combinations(cells, size):
        options = [
            [k for k in range(len(picture.palette)) if (k == picture[r][c]) == (by == "reveal")]
            for r, c in chosen
        ]
        for colours in product(*options):
            yield dict(zip(chosen, colours, strict=True))
