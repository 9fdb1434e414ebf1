"""A quick try for one solution by message passing, where a full solve would cost too much."""

from __future__ import annotations

from itertools import chain, cycle, islice
from typing import TYPE_CHECKING

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.deduction import pack
from cpmodels.nonogram.presolve.loading import load_kernels

if TYPE_CHECKING:
    from cpmodels.nonogram.presolve.belief_propagation import Guess

LONGER_RUNS = 35  # most solvable boards of a magazine's size need no more


def best_guess(board: Board, runs: int, budget: Budget) -> Guess | None:
    """A solution, or the closest miss, on an open board that line logic has finished with.

    None if message passing cannot be used.
    """
    if not load_kernels(budget):
        return None
    from cpmodels.nonogram.presolve.belief_propagation import Messages
    from cpmodels.nonogram.presolve.guessing import QUICK_RUN, SMALL_BOARD_RUNS, can_guess

    if not can_guess(board.puzzle):
        return None
    messages, guesses = Messages(pack(board), [budget.seed, runs]), []
    for run in islice(chain([QUICK_RUN], cycle(SMALL_BOARD_RUNS)), runs):
        guesses.append(messages.guess(run, budget))
        if not guesses[-1].wrong_lines:
            break
    best = min(guesses, key=lambda guess: guess.wrong_lines)
    return best._replace(work=sum(guess.work for guess in guesses))
