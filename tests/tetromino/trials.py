"""One random small puzzle under random options, solved in every way. The soak run uses it too."""

import random

from cpmodels import tetromino
from cpmodels.tetromino.verdict import reference_rules
from cpmodels_reference import tetromino as reference

POLYOMINOES = ["#", "##", "###", "##/#.", "###/#.#", ".#./###/.#.", "##/##/#."]


def random_grid(rng, height, width, scale=1):
    """Values with many ties or few, of either sign, in noise or on a hill, some cells blocked."""
    low, high = rng.choice([(0, 1), (1, 3), (-3, 3), (-9, 2), (-5, -1), (1, 1000), (-999, 999)])
    slope, blocked = rng.choice([0, 0, 1, -2]), rng.choice([0, 0, 0.1, 0.25])
    top, left = rng.randrange(height), rng.randrange(width)
    return [
        [
            None
            if rng.random() < blocked
            else rng.randint(low, high) * scale
            + rng.randint(0, 3) * (scale > 1)
            - slope * ((row - top) ** 2 + (column - left) ** 2)
            for column in range(width)
        ]
        for row in range(height)
    ]


def random_rules(rng):
    return {
        "at_most": rng.random() < 0.35,
        "flip": rng.random() < 0.7,
        "rotate": rng.random() < 0.75,
        "minimize": rng.random() < 0.3,
    }


def random_inventory(rng, counts):
    kinds = [*"IOTSLJZ", *(POLYOMINOES if rng.random() < 0.4 else [])]
    return dict(zip(rng.sample(kinds, len(counts)), counts, strict=True))


def one_piece(rng):
    scale = rng.choice([1, 1, 2**31, 2**60, 10**40])
    grid = random_grid(rng, rng.randint(1, 7), rng.randint(1, 7), scale)
    return tetromino.Puzzle(grid, rng.choice([1, random_inventory(rng, [1])]), **random_rules(rng))


def crowded(rng):
    """So small that the reference can try any number of pieces."""
    scale = rng.choice([1, 1, 1, 2**40])
    grid = random_grid(rng, *rng.choice([(2, 5), (3, 4), (4, 3), (4, 4), (1, 9), (3, 5)]), scale)
    counts = rng.choices([0, 1, 1, 2, 3, None], k=rng.randint(1, 3))
    pieces = rng.choice([None, 2, 3, 4, *[random_inventory(rng, counts)] * 4])
    if isinstance(pieces, dict) and "#" in pieces:
        pieces["#"] = 1
    return tetromino.Puzzle(grid, pieces, **random_rules(rng))


def roomy(rng):
    """More positions than the exchange rule keeps."""
    grid = random_grid(rng, *rng.choice([(5, 7), (6, 6), (3, 12), (2, 22)]))
    counts = rng.choice([[2], [1, 1]])
    pieces = rng.choice([random_inventory(rng, counts), {"##": 2}, {"#": 1, "O": 1}])
    return tetromino.Puzzle(grid, pieces, **random_rules(rng))


def tiling(rng):
    grid = random_grid(rng, *rng.choice([(2, 4), (3, 4), (4, 4), (2, 6), (3, 3), (4, 5)]))
    counts = rng.choices([1, 1, 2, 3, 4, None], k=rng.randint(1, 4))
    pieces = rng.choice([None, len(grid) * len(grid[0]) // 4, *[random_inventory(rng, counts)] * 3])
    if isinstance(pieces, dict) and "#" in pieces:
        pieces["#"] = 1
    return tetromino.Puzzle(grid, pieces, cover=True, **random_rules(rng))


def trial(rng: random.Random) -> None:
    """Raise `AssertionError` unless the reference and every model agree on a random puzzle."""
    puzzle = rng.choice([one_piece, crowded, crowded, roomy, tiling])(rng)
    compare(puzzle, top=rng.choice([1, 1, 2, 5]), seed=rng.randrange(100))


def compare(puzzle, top=1, seed=0):
    rules = reference_rules(puzzle)
    totals = [reference.total(puzzle.grid, each) for each in reference.answers(puzzle.grid, rules)]
    expected = sorted(totals, reverse=not puzzle.minimize)[:top]
    ways = [{}, {"presolve": False}, *[{"engine": "reference"}] * (len(totals) < 2000)]
    results = {str(way): tetromino.solve(puzzle, top=top, seed=seed, **way) for way in ways}
    results["plain model"] = tetromino.build_model(puzzle).solve(top=top, seed=seed)
    for way, result in results.items():
        case = f"{way} top={top} seed={seed} {puzzle} {puzzle.grid}"
        assert result.status == ("optimal" if expected else "impossible"), case
        assert [answer.total for answer in result.answers] == expected, case
        assert len({answer.placements for answer in result.answers}) == len(expected), case
        assert result.bound == result.total, case
