"""Each line solver finds exactly the colours that the reference's placements use."""

import random

import pytest

from cpmodels.budget import Budget
from cpmodels.nonogram import Block, Puzzle, lines
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import blocks_of_cells
from cpmodels.nonogram.engine.loading import load_kernels
from cpmodels.nonogram.palette import default_palette
from cpmodels.nonogram.presolve.kernels import line_logic
from cpmodels.nonogram.presolve.kernels.line_logic import CONTRADICTION, WAITING, WORK
from cpmodels.nonogram.presolve.kernels.packed import PackedBoard
from cpmodels_reference import nonogram as reference


def in_kernel(blocks, masks, size, height=1):
    """Narrow the top row of a board, and nothing else."""
    load_kernels(Budget())
    palette = default_palette(len(masks) - 1)
    board = Board.start(Puzzle([blocks] + [[]] * (height - 1), [[]] * size, palette=palette))
    board.masks[0] = masks
    packed = PackedBoard(board)
    packed.state.counters[WAITING] = 1
    outcome = line_logic.propagate(packed.state, int(packed.state.counters[WORK]) + 1)
    return None if outcome == CONTRADICTION else packed.masks()[0]


def in_long_kernel(blocks, masks, size):
    return in_kernel(blocks, masks, size, height=64)


every_solver = pytest.mark.parametrize("solver", [lines.narrow, in_kernel, in_long_kernel])


def allowed_placements(blocks, masks, size):
    return [
        line
        for line in reference.placements(blocks, size)
        if all(masks[colour] >> p & 1 for p, colour in enumerate(line))
    ]


def by_reference(blocks, masks, size):
    used = [0] * len(masks)
    for line in allowed_placements(blocks, masks, size):
        for p, colour in enumerate(line):
            used[colour] |= 1 << p
    return tuple(used) if any(used) else None


def random_short_line(rng):
    while True:
        size, colours = rng.randint(1, 12), rng.choice([1, 1, 2, 3])
        lengths = [rng.choice([None, 1, 1, 2, 3, 4, 5, 7]) for _ in range(rng.randint(0, 4))]
        blocks = [Block(length, rng.randint(1, colours)) for length in lengths]
        if reference.slack(blocks, size) >= 0:
            masks = [sum((rng.random() < 0.88) << p for p in range(size)) for _ in range(4)]
            return blocks, tuple(masks[: colours + 1]), size


@every_solver
def test_random_partial_lines(solver):
    rng = random.Random(0)
    for _ in range(1500):
        line = random_short_line(rng)
        assert solver(*line) == by_reference(*line), line


def random_long_line(rng, size):
    """Few blocks or little slack, so that the reference can list the placements."""
    while True:
        colours, cells = rng.choice([1, 1, 2, 4]), []
        longest, widest_gap = rng.choice([(3, 1), (12, 1), (size // 2, 4), (size, size)])
        while len(cells) < size:
            cells += [0] * rng.randint(colours == 1, widest_gap if rng.random() < 0.97 else 3)
            cells += [rng.randint(1, colours)] * rng.randint(1, longest)
        cells = cells[rng.randint(0, 1) :][:size]
        cells += [0] * (size - len(cells))
        blocks = [
            b._replace(length=None) if rng.random() < 0.03 else b for b in blocks_of_cells(cells)
        ]
        if reference.count_placements(blocks, size) <= 400:
            break
    masks = [(1 << size) - 1] * (colours + 1)
    for p in rng.sample(range(size), rng.choice([0, 1, 3, 10])):
        known = cells[p] if rng.random() < 0.9 else rng.randint(0, colours)
        masks = [mask if c == known else mask & ~(1 << p) for c, mask in enumerate(masks)]
    return blocks, tuple(masks), size


def compare_on_long_lines(solver, size, lines):
    rng = random.Random(size)
    for _ in range(lines):
        line = random_long_line(rng, size)
        assert solver(*line) == by_reference(*line), line


@pytest.mark.parametrize("solver", [lines.narrow, in_kernel])
@pytest.mark.parametrize("size", [*range(62, 67), *range(126, 131), 255, 256, 300])
def test_lines_around_the_word_boundaries(solver, size):
    compare_on_long_lines(solver, size, lines=25)


def test_spans_are_where_the_placements_put_the_blocks():
    rng = random.Random(1)
    for _ in range(1500):
        blocks, masks, size = random_short_line(rng)
        expected = [[0, 0] for _ in blocks]
        placements = allowed_placements(blocks, masks, size)
        for line in placements:
            padded = [0, *line, 0]
            edges = [p for p in range(size + 1) if padded[p] != padded[p + 1]]
            starts, ends = [p for p in edges if padded[p + 1]], [p for p in edges if padded[p]]
            for span, start, end in zip(expected, starts, ends, strict=True):
                span[0] |= 1 << start
                span[1] |= 1 << end
        found = lines.spans(blocks, masks, size)
        assert found == ([tuple(span) for span in expected] if placements else None)


def test_the_overlap_of_a_seven_in_ten():
    assert reference.overlap(list(reference.placements([7], 10))) == [-1] * 3 + [1] * 4 + [-1] * 3
    assert lines.narrow([Block(7)], (0b1111111111,) * 2, 10) == (0b1110000111, 0b1111111111)
