"""Proofs of random puzzles, and forgeries of them. The tests and the soak run share this."""

import copy
import json
from dataclasses import replace

from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.palette import UNKNOWN, default_palette
from cpmodels.nonogram.proving.proofs import prove_within
from cpmodels_reference.proof import ProofError, check
from tests.nonogram.generators import random_picture, random_puzzle, spoil

STATUSES = ["impossible", "unique", "multiple"]  # by the number of solutions


def holds(record):
    try:
        check(record)
    except ProofError:
        return False
    return True


def stubborn_puzzle(rng, side):
    """A sparse puzzle that is given cells until it is unique, which line logic seldom finishes."""
    colours = rng.choice([1, 1, 2])
    picture = random_picture(rng, side, rng.randint(side - 2, side), 0.3, colours)
    palette, height = default_palette(colours), len(picture)
    clues = [list(line.blocks) for line in nonogram.Puzzle.from_picture(picture).lines]
    if rng.random() < 0.3:
        clues = [[b._replace(length=None) if rng.random() < 0.1 else b for b in c] for c in clues]
    if rng.random() < 0.3:
        spoil(rng, clues, height)
    puzzle = nonogram.Puzzle(clues[:height], clues[height:], palette=palette)
    givens = [[UNKNOWN] * side for _ in picture]
    while (result := nonogram.solve(puzzle)).status == "multiple":
        row, column = rng.choice(result.solution.differences(result.solutions[1]))
        givens[row][column] = min(solution[row][column] for solution in result.solutions)
        puzzle = replace(puzzle, givens=givens)
    return puzzle


def places_of_steps(steps):
    """Each step at any depth, as the list that holds it and its index there."""
    for index, step in enumerate(steps):
        yield steps, index
        yield from places_of_steps(step["steps"])


def assert_none_to_spare(record):
    for steps, index in places_of_steps(record["steps"]):
        step = steps.pop(index)
        assert not holds(record), step
        steps.insert(index, step)


def forged(record, rng):
    """The proof with another claim, or about a slightly different puzzle."""
    record = copy.deepcopy(record)
    puzzle = record["puzzle"]
    clue = rng.choice(puzzle[rng.choice(["rows", "columns"])])
    kind = rng.randrange(5)
    if kind == 0:
        record["status"] = rng.choice(STATUSES)
        record["solutions"] = (record["solutions"] * 2)[: STATUSES.index(record["status"])]
    elif kind == 1 and "givens" in puzzle:
        row = rng.randrange(len(puzzle["givens"]))
        puzzle["givens"][row] = "?" * len(puzzle["columns"])
    elif kind == 2:
        clue[:] = [["?", block[1]] if isinstance(block, list) else "?" for block in clue]
    elif kind == 3:
        clue.reverse()
    else:
        rng.shuffle(puzzle["rows"])
    return record


def trial(rng, side=9):
    """One proof. It has the solver's verdict and no step to spare, and proves nothing false."""
    puzzle = stubborn_puzzle(rng, side) if rng.random() < 0.7 else random_puzzle(rng, side)
    result = nonogram.solve(puzzle)
    if result.decided_by == "clues":  # what counting shows may take a huge tree
        proof = prove_within(puzzle, Budget(time_limit=1), result)
        if not proof.proved:
            return proof
    else:
        proof = prove_within(puzzle, Budget(), rng.choice([result, None]))
    assert proof.status == result.status
    record = proof.to_dict()
    assert holds(record)
    assert_none_to_spare(record)
    assert str(proof).splitlines()[-1].startswith(proof.status)
    for _ in range(5):
        if holds(forgery := forged(record, rng)):
            other = nonogram.parse(json.dumps(forgery["puzzle"]))
            assert forgery["status"] == nonogram.solve(other).status
    return proof
