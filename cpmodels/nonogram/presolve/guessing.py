"""The scheduler of guesses: which runs of belief propagation, how many, and on how many cores."""

from __future__ import annotations

import itertools
import math
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.presolve.kernels import load_kernels
from cpmodels.nonogram.presolve.swaps import nearby_solution
from cpmodels.nonogram.puzzle import Puzzle

if TYPE_CHECKING:
    from cpmodels.nonogram.presolve.belief_propagation import Beliefs, Guess


class Anneal(NamedTuple):
    """One run from open beliefs to a frozen picture, as reinforcement's power rises."""

    sweeps: int
    first_power: float
    last_power: float
    damping: float
    noise: float
    afresh: bool = True
    """If not, it carries on from the beliefs of the run before, with new noise."""


# Tuned on tournament puzzles, random grids and generated drawings, for fewest sweeps a solution.
QUICK_RUN = Anneal(sweeps=100, first_power=0.0, last_power=0.7, damping=0.15, noise=0.3)
_SHAKE = Anneal(sweeps=40, first_power=-0.1, last_power=0.5, damping=0.05, noise=0.42, afresh=False)
_THAW = Anneal(200, first_power=-0.25, last_power=0.8, damping=0.35, noise=0.28, afresh=False)
_FRESH = Anneal(sweeps=200, first_power=-0.25, last_power=0.8, damping=0.2, noise=0.3)
_SLOW = Anneal(sweeps=600, first_power=-0.3, last_power=0.8, damping=0.3, noise=0.18)
SMALL_BOARD_RUNS = (*[_SHAKE] * 16, _FRESH)
LARGE_BOARD_RUNS = (_THAW, _THAW, _FRESH, _THAW, _THAW, _THAW, _SLOW)
SMALL_BOARD = 1000  # open cells; a short shake cannot change the overall shape of a larger one

LONGER_RUNS = 35  # most solvable boards of a magazine's size need no more

SWEEPS_PER_OPEN_CELL = 40  # in the first round, until there is a solution
SWEEPS_PER_OPEN_CELL_AFTER = 8  # CP-SAT is quick to find a second solution near the first
MOST_WORK = 5.0  # in the first round, however many cells are open
MOST_WORK_FAR_OFF = 0.2  # guesses that will succeed have come close by then
FAR_OFF = 0.1  # the share of its lines that the best guess gets wrong
MOST_REPEATS = 2  # finding only the known solutions again suggests that there are no others


def can_guess(puzzle: Puzzle) -> bool:
    """Belief propagation needs black and white, and every length known."""
    return set(map(type, itertools.chain(*puzzle.rows, *puzzle.columns))) <= {int}


class Guesser:
    """Looks for solutions on an open board that line logic has finished, and adds them to
    `findings`. The board may be narrowed between calls. Where it cannot guess, it does nothing.
    """

    def __init__(self, board: Board, findings: Findings, budget: Budget, swaps: bool = True):
        self._board, self._findings, self._budget, self._swaps = board, findings, budget, swaps
        self.allowance = 0.0
        """The work that one worker might spend in the latest `keep_trying`."""
        self.fewest_wrong_lines = math.inf
        """How close the best guess came."""
        self._is_able = can_guess(board.puzzle) and load_kernels(budget)
        self._streams = itertools.count()
        self._repeats = 0
        self._lock = Lock()

    @property
    def is_hopeful(self) -> bool:
        """Whether more guesses might still help."""
        return self._is_able and not self._findings.done and self._repeats < MOST_REPEATS

    def try_briefly(self, runs: int = 1) -> None:
        """A few short runs. One costs less than probing does."""
        if not self.is_hopeful:
            return
        beliefs = self._new_beliefs()
        schedule = itertools.chain([QUICK_RUN], itertools.cycle(SMALL_BOARD_RUNS))
        for run in itertools.islice(schedule, runs):
            if self.is_hopeful:
                self._record(beliefs.guess(run, self._budget), self._budget)

    def keep_trying(self, effort: float) -> None:
        """Run after run on every worker, until there is no hope or the work is used up."""
        if not self.is_hopeful:
            return
        if self._budget.workers == 1:
            self._try(effort, self._budget.part())
            return
        race = self._budget.part()
        threads = min(race.workers, os.cpu_count() or 1)  # each holds a network of its own
        with ThreadPoolExecutor(threads, "guesses") as pool:
            try:
                tries = [pool.submit(self._try, effort, race) for _ in range(threads)]
                for attempt in tries:
                    if not isinstance(attempt.exception(), GaveUpError):
                        attempt.result()
            finally:
                race.cancel()
        if not self._findings.done:
            self._budget.check()

    def _try(self, effort: float, race: Budget) -> None:
        beliefs, own = self._new_beliefs(), race.part()
        runs = SMALL_BOARD_RUNS if beliefs.open_cells <= SMALL_BOARD else LARGE_BOARD_RUNS
        for run in itertools.cycle(runs):
            sweeps = (
                SWEEPS_PER_OPEN_CELL_AFTER if self._findings.solutions else SWEEPS_PER_OPEN_CELL
            )
            work = sweeps * beliefs.open_cells * beliefs.sweep_work
            self.allowance = effort * min(work, MOST_WORK)
            if not self.is_hopeful or own.spent >= self.allowance:
                break
            is_far_off = math.inf > self.fewest_wrong_lines > FAR_OFF * len(self._board.masks)
            if own.spent >= effort * MOST_WORK_FAR_OFF and is_far_off:
                break
            self._record(beliefs.guess(run, own), own)
        if not self.is_hopeful:
            race.cancel()  # the other workers can stop too

    def _new_beliefs(self) -> Beliefs:
        from cpmodels.nonogram.presolve.belief_propagation import Beliefs

        return Beliefs(self._board, [self._budget.seed, next(self._streams)])

    def _record(self, guess: Guess, budget: Budget) -> None:
        with self._lock:
            self.fewest_wrong_lines = min(self.fewest_wrong_lines, guess.wrong_lines)
            if guess.wrong_lines:
                return
            solution, findings = guess.picture(), self._findings
            if solution in findings.solutions:
                self._repeats += 1
                return
            findings.add(solution, "messages")
            if findings.done or not self._swaps:
                return
            if neighbour := nearby_solution(solution, findings.puzzle.givens, budget):
                findings.add(neighbour, "swaps")
