"""From tracings of an image to a puzzle that needs no guessing, at the least cost in likeness."""

import warnings
from collections.abc import Iterable
from contextlib import suppress
from itertools import starmap
from typing import NamedTuple

import numpy as np

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.making.tracing import Tracing
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.edits import Changes, Flips, without_clues
from cpmodels.nonogram.repairing.greedy import flip_until_solved, most_of
from cpmodels.nonogram.repairing.work import SECOND, Work

ALLOWANCE = 0.7 * SECOND  # for each tracing
RETRIES = 30
SLIGHT = 0.03  # harm, for each cell of the subject, that is not worth bolder strokes
HOPELESS = 4 * SLIGHT  # more tries will not bring this down to slight


class _Attempt(NamedTuple):
    damage: float
    flips: Flips
    changes: Changes


def most_alike(tracings: Iterable[Tracing], budget: Budget) -> tuple[Puzzle, Changes]:
    """The first tracing that takes little harm from its flips, or else the one that takes least."""
    attempts = []
    try:
        for tracing in tracings:
            attempts.append(_attempt(tracing, budget))
            if attempts[-1].damage <= SLIGHT:
                break
    except GaveUpError:
        if not attempts:
            raise
    _, flips, changes = min(attempts, key=lambda attempt: attempt.damage)
    return flips.puzzle(changes), changes


def _attempt(tracing: Tracing, budget: Budget) -> _Attempt:
    """The best of several tries, each of which starts from most of the best so far."""
    budget.check()
    picture, work = tracing.picture(), Work(budget, ALLOWANCE)
    subject = picture.width * picture.height - np.bincount(np.ravel(picture)).max()
    if not subject:
        warnings.warn("nothing in the image stands out at this size", stacklevel=4)
    budget.check()
    flips = Flips(without_clues(picture), picture, work)

    def damage(changes: Changes) -> float:
        return sum(starmap(tracing.harm, changes.items())) / max(int(subject), 1)

    best = flip_until_solved(flips, {}, tracing.harm)
    with suppress(GaveUpError):
        for _ in range(RETRIES):
            if work.exhausted or not 0 < damage(best) < HOPELESS:
                break
            start = most_of(best, work.rng)
            best = min(best, flip_until_solved(flips, start, tracing.harm), key=damage)
    return _Attempt(damage(best), flips, best)
