"""Tetromino models as students write them, right and wrong."""

from itertools import product

from cpmodels import tetromino

placements = tetromino.MODELS["placements"]


def cells_of(puzzle):
    return list(product(range(puzzle.height), range(puzzle.width)))


def path(cp, puzzle, covered, may_branch=False):
    """Four cells, each beside the one before. If it may branch, beside any earlier one."""
    cells = cells_of(puzzle)
    at = [{cell: cp.new_bool_var("") for cell in cells} for _ in range(4)]
    for step, here in enumerate(at):
        cp.add_exactly_one(here.values())
        for r, c in cells if step else ():
            beside = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
            earlier = at[0 if may_branch else step - 1 : step]
            cp.add_bool_or(~here[r, c], *(e[cell] for e in earlier for cell in beside if cell in e))
    for r, c in cells:
        cp.add(covered[r][c] == sum(here[r, c] for here in at))


def tree(cp, puzzle, covered):
    path(cp, puzzle, covered, may_branch=True)


def any_four_cells(cp, puzzle, covered):
    cp.add(sum(map(sum, covered)) == 4)


def avoiding(is_avoided):
    """A model that never covers some cells."""

    def model(cp, puzzle, covered):
        placements(cp, puzzle, covered)
        for r, c in cells_of(puzzle):
            if is_avoided(puzzle, r, c):
                cp.add(covered[r][c] == 0)

    return model


def under(**rules):
    """A model that takes the grid, and keeps to rules of its own."""

    def model(cp, puzzle, covered):
        placements(cp, tetromino.Puzzle(puzzle.grid, **rules), covered)

    return model


def lies_over_holes(cp, puzzle, covered):
    shadow = [[cp.new_bool_var("") for _ in row] for row in covered]
    placements(cp, tetromino.Puzzle([[1] * puzzle.width] * puzzle.height), shadow)
    for r, c in cells_of(puzzle):
        if puzzle.grid[r][c] is not None:
            cp.add(covered[r][c] == shadow[r][c])


def two_that_overlap(cp, puzzle, covered):
    layers = [[[cp.new_bool_var("") for _ in row] for row in covered] for _ in range(2)]
    for layer in layers:
        placements(cp, tetromino.Puzzle(puzzle.grid), layer)
    for r, c in cells_of(puzzle):
        cp.add_max_equality(covered[r][c], [layer[r][c] for layer in layers])


def invalid(cp, puzzle, covered):
    cp.new_int_var(1, 0, "empty")


def crashes_on_thin_grids(cp, puzzle, covered):
    cp.add(covered[1][1] >= 0)
    placements(cp, puzzle, covered)
