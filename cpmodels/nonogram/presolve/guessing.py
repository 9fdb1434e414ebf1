"""Looking for solutions by message passing and swaps: how often to try, and on how many cores."""

import itertools
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Lock

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve.belief_propagation import Guess, Messages, Run
from cpmodels.nonogram.presolve.packed import PackedBoard
from cpmodels.nonogram.presolve.swaps import nearby_solution
from cpmodels.nonogram.puzzle import Puzzle

# Tuned on tournament puzzles, random grids and generated drawings, for fewest sweeps a solution.
QUICK_RUN = Run(sweeps=100, first_power=0.0, last_power=0.7, damping=0.15, noise=0.3)
_SHAKE = Run(sweeps=40, first_power=-0.1, last_power=0.5, damping=0.05, noise=0.42, afresh=False)
_THAW = Run(sweeps=200, first_power=-0.25, last_power=0.8, damping=0.35, noise=0.28, afresh=False)
_FRESH = Run(sweeps=200, first_power=-0.25, last_power=0.8, damping=0.2, noise=0.3)
_SLOW = Run(sweeps=600, first_power=-0.3, last_power=0.8, damping=0.3, noise=0.18)
SMALL_BOARD_RUNS = (*[_SHAKE] * 16, _FRESH)
LARGE_BOARD_RUNS = (_THAW, _THAW, _FRESH, _THAW, _THAW, _THAW, _SLOW)
SMALL_BOARD = 1000  # open cells; a short shake cannot change the overall shape of a larger one

SWEEPS_PER_OPEN_CELL = 40  # in the first round, until there is a solution
SWEEPS_PER_OPEN_CELL_AFTER = 8  # CP-SAT is quick to find a second solution near the first
MOST_WORK = 5e9  # in the first round, in rough nanoseconds, however many cells are open
MOST_WORK_FAR_OFF = 2e8  # guesses that will succeed have come close by then
FAR_OFF = 0.1  # the share of its lines that the best guess gets wrong
MOST_REPEATS = 2  # finding only the known solutions again suggests that there are no others


def can_guess(puzzle: Puzzle) -> bool:
    """Message passing needs black and white, and every length known."""
    return set(map(type, itertools.chain(*puzzle.rows, *puzzle.columns))) <= {int}


class Guesser:
    """Adds what it finds to `findings`. The board may be narrowed between calls."""

    def __init__(self, board: PackedBoard, findings: Findings, budget: Budget, swaps: bool) -> None:
        self._board, self._findings, self._budget, self._swaps = board, findings, budget, swaps
        self.allowance = 0.0
        """What one worker might spend in the latest `keep_trying`, in rough nanoseconds."""
        self._streams = itertools.count()
        self._best: Guess | None = None
        self._repeats = 0
        self._lock = Lock()

    @property
    def is_hopeful(self) -> bool:
        """Whether more guesses might still help."""
        return not self._findings.done and self._repeats < MOST_REPEATS

    def best(self) -> Picture | None:
        """The guess with the fewest wrong lines."""
        return self._best and self._best.picture()

    def try_once(self) -> None:
        """One short run, which costs less than probing does."""
        self._record(self._new_messages().guess(QUICK_RUN, self._budget), self._budget)

    def keep_trying(self, effort: float) -> None:
        """Run after run on every worker, until there is no hope or the work is used up."""
        if self._budget.workers == 1:
            self._try(effort, self._budget)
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

    def _try(self, effort: float, budget: Budget) -> None:
        messages = self._new_messages()
        runs = SMALL_BOARD_RUNS if messages.open_cells <= SMALL_BOARD else LARGE_BOARD_RUNS
        spent = 0
        for run in itertools.cycle(runs):
            sweeps = (
                SWEEPS_PER_OPEN_CELL_AFTER if self._findings.solutions else SWEEPS_PER_OPEN_CELL
            )
            work = sweeps * messages.open_cells * messages.sweep_work
            self.allowance = effort * min(work, MOST_WORK)
            if not self.is_hopeful or spent >= self.allowance:
                break
            if spent >= effort * MOST_WORK_FAR_OFF and self._is_far_off():
                break
            guess = messages.guess(run, budget)
            spent += guess.work
            self._record(guess, budget)
        if not self.is_hopeful and budget is not self._budget:
            budget.cancel()  # the other workers can stop too

    def _is_far_off(self) -> bool:
        lines = len(self._board.puzzle.lines)
        return self._best is not None and self._best.wrong_lines > FAR_OFF * lines

    def _new_messages(self) -> Messages:
        return Messages(self._board, [self._budget.seed, next(self._streams)])

    def _record(self, guess: Guess, budget: Budget) -> None:
        with self._lock:
            if not self._best or guess.wrong_lines < self._best.wrong_lines:
                self._best = guess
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
