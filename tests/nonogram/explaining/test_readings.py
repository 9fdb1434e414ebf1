import random
from dataclasses import replace
from itertools import product

import pytest

from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.clues import Block, blocks_of_cells
from cpmodels.nonogram.explaining.readings import Cheapest, Choices, cheapest_reading


def random_clue(rng, size):
    return blocks_of_cells([rng.randrange(2) for _ in range(size)])


def costs_by_trying_every_picture(puzzle, choices):
    costs = {}
    for grid in product(product((0, 1), repeat=puzzle.width), repeat=puzzle.height):
        shown = tuple(map(blocks_of_cells, [*grid, *zip(*grid, strict=True)]))
        prices = []
        for line, blocks in zip(puzzle.lines, shown, strict=True):
            clues, give_up = choices.get(line, Choices({line.blocks: 0}))
            prices.append(min({clues.get(blocks), give_up} - {None}, default=None))
        if None not in prices:
            costs[shown] = sum(prices)
    return sorted(costs.values())


@pytest.mark.parametrize("seed", range(80))
def test_the_cheapest_reading_and_its_ties_are_those_of_exhaustive_search(seed):
    rng = random.Random(seed)
    puzzle = nonogram.Puzzle(*([random_clue(rng, 3) for _ in range(3)] for _ in range(2)))
    choices = {
        line: Choices(
            {random_clue(rng, 4): rng.randint(1, 4), line.blocks: rng.randrange(2)},
            rng.choice([None, 3, 5]),
        )
        for line in rng.sample(puzzle.lines, rng.randint(0, 6))
    }
    margin = rng.choice([0, 0, 2])
    costs = costs_by_trying_every_picture(puzzle, choices)
    answer = cheapest_reading(puzzle, choices, Budget(), margin)
    assert answer.proved
    assert (answer.reading and answer.reading.cost) == min(costs, default=None)
    if costs:
        assert answer.tied == (len(costs) > 1 and costs[1] <= costs[0] + margin)
        assert not answer.runner_up or answer.runner_up.cost <= costs[0] + margin


def test_a_misread_number_gives_way_to_its_second_reading():
    meant, typed = nonogram.example("lighthouse"), nonogram.example("typo")
    (wrong,) = set(typed.lines) - set(meant.lines)
    (right,) = set(meant.lines) - set(typed.lines)
    choices = {line: Choices({line.blocks: 0}, give_up=50) for line in typed.lines}
    choices[wrong] = Choices({wrong.blocks: 0, (Block(99),): 1, right.blocks: 7}, give_up=50)
    answer = cheapest_reading(typed, choices, Budget())
    assert (answer.reading.changed, answer.reading.cost, answer.tied) == ((right,), 7, False)
    assert answer.reading.puzzle == replace(typed, rows=meant.rows, columns=meant.columns)
    assert cheapest_reading(typed, choices, Budget(0)) == Cheapest(None, False)
