"""The scheduler of guesses: which runs of belief propagation, and how they share the time."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Callable, Iterator, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board, Masks
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve.kernels import load_kernels
from cpmodels.nonogram.presolve.swaps import nearby_solution
from cpmodels.nonogram.puzzle import is_plain

if TYPE_CHECKING:
    from cpmodels.nonogram.presolve.belief_propagation import Beliefs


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

# Nothing tells in advance whether guesses or CP-SAT will win, so they take turns that grow
# together. CP-SAT starts afresh each turn, and guesses carry on, which makes slow growth dear.
FIRST_TURN = 0.1  # CP-SAT's work
GROWTH = 3
GUESSING_SHARE = 1.5  # of CP-SAT's turn: guesses win more often
# Finding only the known solutions again suggests that there are no others, so CP-SAT then gets a
# longer turn for the proof. But some solutions attract most guesses, so those are never given up.
MOST_REPEATS = 6
PROOF_GROWTH = 100


Rival = Callable[[Budget, float], None]
"""Searches for at most some work, and adds to the same findings."""


class Guesser:
    """Looks for solutions on an open board that line logic has finished with.

    It adds them to `findings`, if `vet` accepts them. The board may be narrowed between calls.
    Where it cannot guess, it does nothing.
    """

    def __init__(
        self,
        board: Board,
        findings: Findings,
        budget: Budget,
        stages: Set[str] = frozenset({"messages", "swaps"}),
        vet: Callable[[Picture, Budget], bool] = lambda *_: True,
    ) -> None:
        self._board, self._findings, self._budget = board, findings, budget
        self._swaps, self._vet = "swaps" in stages, vet
        self.fewest_wrong_lines = math.inf
        """How close the best guess came."""
        self._is_able = "messages" in stages and is_plain(board.puzzle) and load_kernels(budget)
        self._seeds = itertools.count()
        self._own: tuple[list[Masks], Beliefs] | None = None
        self._runs: Iterator[Anneal] | None = None
        self._seen: set[Picture] = set()
        self._repeats, self._most_repeats = 0, float(MOST_REPEATS)
        self._lock = Lock()

    @property
    def is_hopeful(self) -> bool:
        """Whether more guesses might still help."""
        return self._is_able and not self._findings.done and self._repeats < self._most_repeats

    def try_briefly(self, runs: int = 1) -> None:
        """A few short runs. One costs less than probing does."""
        schedule = itertools.chain([QUICK_RUN], itertools.cycle(SMALL_BOARD_RUNS))
        if self.is_hopeful:
            with self._budget.stage("messages"):
                self._guess(self._beliefs(), itertools.islice(schedule, runs), self._budget)

    def keep_trying(self, work: float) -> None:
        """Run after run, until there is no hope or the work is used up."""
        if self.is_hopeful:
            with self._budget.stage("messages"):
                beliefs = self._beliefs()
                self._runs = self._runs or _schedule(beliefs)
                self._guess(beliefs, self._runs, self._budget, work)

    def take_turns(self, rival: Rival, rounds: int | None = None, race: bool = True) -> None:
        """Share the work with a rival until the findings are done, or for some `rounds`.

        With several workers and no last round, the two `race` instead.
        """
        if self._findings.done:
            return
        if race and rounds is None and self._budget.workers > 1 and self._is_able:
            self._race(rival)
            return
        work = FIRST_TURN
        for _ in itertools.islice(itertools.count(), rounds):
            self.keep_trying(GUESSING_SHARE * work)
            if self._findings.done:
                return
            work *= GROWTH if self.is_hopeful or rounds else PROOF_GROWTH
            # With nothing to take turns with, the rival keeps what it has learnt and carries on.
            rival(self._budget, work if self._is_able or rounds else math.inf)
            self._repeats = 0

    def _race(self, rival: Rival) -> None:
        self._most_repeats = math.inf  # these cores have nothing else to do
        guessers = max(1, min(self._budget.workers, os.cpu_count() or 1) // 2)
        race = self._budget.part(workers=self._budget.workers - guessers)

        def guess() -> None:
            with suppress(GaveUpError), race.stage("messages"):
                beliefs = self._new_beliefs()
                self._guess(beliefs, _schedule(beliefs), race)
            if self._findings.done:
                race.cancel()

        with ThreadPoolExecutor(guessers, "guesses") as pool:
            try:
                attempts = [pool.submit(guess) for _ in range(guessers)]
                rival(race, math.inf)
            except GaveUpError:
                if not self._findings.done:
                    raise
            finally:
                race.cancel()
        for attempt in attempts:
            attempt.result()

    def _guess(
        self, beliefs: Beliefs, runs: Iterator[Anneal], budget: Budget, work: float = math.inf
    ) -> None:
        stop = budget.spent + work
        while self.is_hopeful and budget.spent < stop and (run := next(runs, None)):
            guess = beliefs.guess(run, budget)
            with self._lock:
                self.fewest_wrong_lines = min(self.fewest_wrong_lines, guess.wrong_lines)
                if not guess.wrong_lines:
                    self._record(guess.picture(), budget)

    def _record(self, solution: Picture, budget: Budget) -> None:
        findings = self._findings
        if solution in self._seen or solution in findings.solutions:
            self._repeats += 1
            return
        self._seen.add(solution)
        if not self._vet(solution, budget):
            return
        findings.add(solution, "messages")
        if self._swaps and not findings.done:
            neighbour = nearby_solution(solution, findings.puzzle.givens, budget)
            if neighbour and self._vet(neighbour, budget):
                findings.add(neighbour, "swaps")

    def _beliefs(self) -> Beliefs:
        """Those of the last call, unless the board has been narrowed since."""
        if self._own is None or self._own[0] != self._board.masks:
            self._own, self._runs = (list(self._board.masks), self._new_beliefs()), None
        return self._own[1]

    def _new_beliefs(self) -> Beliefs:
        from cpmodels.nonogram.presolve.belief_propagation import Beliefs

        return Beliefs(self._board, [self._budget.seed, next(self._seeds)])


def _schedule(beliefs: Beliefs) -> Iterator[Anneal]:
    is_small = beliefs.open_cells <= SMALL_BOARD
    return itertools.cycle(SMALL_BOARD_RUNS if is_small else LARGE_BOARD_RUNS)
