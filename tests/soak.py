"""Compare every path with the reference, for as long as asked: `make soak MINUTES=30`."""

import argparse
import itertools
import random
import time
from collections import Counter

from cpmodels import nonogram
from tests.nonogram import trials
from tests.nonogram.generators import pictures_by_puzzle, reference_solutions
from tests.nonogram.proving import trials as proof_trials
from tests.nonogram.reasoning import trials as question_trials
from tests.nonogram.repairing import trials as authoring_trials
from tests.tetromino import trials as tetromino_trials

UNIQUE_4X4_PICTURES = 52_362

LARGER = "solve, larger"
TRIALS = {
    "solve": trials.trial,
    LARGER: trials.trial_against_plain_model,
    "questions": question_trials.trial,
    "authoring": authoring_trials.trial,
    "proofs": proof_trials.trial,
    "tetromino": tetromino_trials.trial,
}


def check_every_4x4():
    """The clues of all 65,536 pictures, by both models, with and without presolve."""
    unique = 0
    for puzzle, pictures in pictures_by_puzzle(4, 4).items():
        assert reference_solutions(puzzle) == pictures, puzzle.rows + puzzle.columns
        for model, presolve in itertools.product(["runs", "automaton"], [True, False]):
            result = nonogram.solve(puzzle, model=model, presolve=presolve, max_solutions=25)
            trials.assert_agrees(result, 25, pictures)
        unique += result.status == "unique"
    assert unique == UNIQUE_4X4_PICTURES
    print(f"4x4: all agree, and {unique:,} pictures are unique", flush=True)


def run_trials(seconds, first_seed):
    """Each kind of trial gets an equal share of the time, but the larger puzzles get five."""
    spent, done = Counter(dict.fromkeys(TRIALS, 0.0)), Counter()
    stages, end = Counter(), time.monotonic() + seconds
    for seed in itertools.count(first_seed):
        name, start = min(spent, key=spent.get), time.monotonic()
        try:
            outcome = TRIALS[name](random.Random(seed))
        except BaseException:
            print(f"To repeat: TRIALS[{name!r}](random.Random({seed})), after {dict(done)}")
            raise
        spent[name] += (time.monotonic() - start) / (5 if name == LARGER else 1)
        done[name] += 1
        if name == LARGER:
            stages[outcome] += 1
        if time.monotonic() >= end:
            print(f"{done.total():,} trials from seed {first_seed} agree: {dict(done)}")
            print(f"The larger puzzles were decided by: {dict(stages)}")
            return


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="of random trials")
    parser.add_argument("--seed", type=int, default=random.randrange(10**12))
    parser.add_argument("--skip-4x4", action="store_true", help="which takes a few minutes more")
    arguments = parser.parse_args()
    if not arguments.skip_4x4:
        check_every_4x4()
    run_trials(60 * arguments.minutes, arguments.seed)
