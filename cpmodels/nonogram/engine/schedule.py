"""Which stage runs when, on a board that line logic has left open.

    CP-SAT's head start -> probing -> [ belief propagation -> probing -> CP-SAT, if it is due ]

Probing and belief propagation need the kernels, which take longer to load than CP-SAT takes on
most puzzles. Hence its head start. The stages in brackets then take turns. Belief propagation
finds solutions; only deduction and CP-SAT prove anything. Work is counted, not timed, and the order
never depends on what happens to be loaded, so one seed gives one answer.
"""

from __future__ import annotations

import itertools
import math
import os
from contextlib import suppress
from dataclasses import replace
from threading import Lock
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from cpmodels import cpsat, process
from cpmodels.budget import LOADING, MICROSECOND, Budget, Stats
from cpmodels.errors import GaveUpError, VerificationError
from cpmodels.nonogram.board import Board, Masks
from cpmodels.nonogram.engine.deduction import deduce, pack
from cpmodels.nonogram.engine.loading import load_kernels, until_compiled
from cpmodels.nonogram.engine.method import Method
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models.encoding import encode, loading_work
from cpmodels.nonogram.models.search import Search
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve.swaps import nearby_solution

if TYPE_CHECKING:
    from cpmodels.nonogram.presolve.belief_propagation import BeliefPropagation
    from cpmodels.nonogram.presolve.kernels.packed import PackedBoard

HEAD_START: dict[process.Role, float] = {
    "command": 0.6,  # about what it would spend on loading the kernels
    "program": 0.12,  # it may have loaded them already
    "batch": 0.0,  # it pays for them once, over many puzzles
}
"""The work that CP-SAT may do in one call before the kernels are loaded, building included."""

# Least work to model one open cell. Lets us skip estimating a large board.
LEAST_CELL_WORK = 3 * cpsat.CONSTRAINT_WORK

# Probing finishes most published puzzles, so it goes on for as long as each turn decides a cell.
FIRST_PROBING = 2 * MICROSECOND  # for each cell; about one run of belief propagation
PROBING_SHARE = 1 / 3  # of the other stages' turns, once probing has stalled
LONGEST_PROBING = 2.0  # before any one turn of CP-SAT

# CP-SAT starts afresh on each turn, so its turns are few and long.
SHORTEST_TURN = 0.05
TURN_FOR_LOADING = 5  # times the work of building the model; it decides most boards in less
GROWTH = 3

# A turn is due when belief propagation has done as much work. Until that finds a solution, the turn
# is due later if its best run gets under a tenth of the lines wrong, and sooner if over.
NEAR, LEAST_HASTE, MOST_HASTE = 0.1, 1 / 2, 8

# Finding only the known solutions again suggests that there are no others, so CP-SAT then gets a
# long turn for the proof. But some solutions attract most runs, so the runs never end for good.
MOST_REPEATS = 4
PROOF_TURN = 3.0

_head_starts: WeakKeyDictionary[Budget, float] = WeakKeyDictionary()
"""What is left of each call's head start. All the searches of one call share it."""


def search(board: Board, findings: Findings, budget: Budget, method: Method, work: float) -> None:
    """Add to `findings` until it is done, or for about `work`. May raise `GaveUpError`."""
    model = method.model
    if isinstance(model, Search) and method.presolve:
        # Belief propagation should keep to the cells that the model's own constraints fix.
        board = model.with_fixed_cells(board, budget)
        if not deduce(board, budget) or board.is_decided:
            method = method._replace(presolve=False)
        elif cpsat.has_objective(model.cp):
            # The best solution must come first, so another can only be CP-SAT's starting point.
            trial = replace(model, cp=cpsat.without_objective(model.cp))
            start = Findings(board.puzzle, wanted=1)
            Schedule(board, start, budget, method._replace(model=trial), work).run()
            if trial.first:
                model.cp = cpsat.starting_from(model.cp, trial.first.values)
            method = method._replace(presolve=False)
    Schedule(board, findings, budget, method, work).run()


class Schedule:
    """One search of a board, and what its stages keep between their turns."""

    def __init__(
        self, board: Board, findings: Findings, budget: Budget, method: Method, work: float
    ) -> None:
        self._board, self._findings, self._budget, self._method = board, findings, budget, method
        self._last_work = budget.spent + work
        self._given = method.model if isinstance(method.model, Search) else None
        """A model that came built. It decides which pictures count."""
        self._stages = {"probing", "messages", "swaps"} - method.without
        if self._given:
            self._stages.discard("probing")
        if not method.presolve:
            self._stages.clear()

        self._built: tuple[list[Masks], Search] | None = None
        self._loading: tuple[list[Masks], float] | None = None
        self._packed: PackedBoard | None = None
        self._beliefs: tuple[list[Masks], BeliefPropagation] | None = None
        self._seeds = itertools.count()
        self._seen: set[Picture] = set()
        self._repeats = 0
        self._lock = Lock()

    def run(self) -> None:
        """Give each stage its turns."""
        budget, findings = self._budget, self._findings
        if findings.solutions:
            self._swap(next(reversed(findings.solutions)), budget)
        if findings.done:
            return
        if not self._stages & {"probing", "messages"}:
            self._cpsat(budget, math.inf)
        elif self._head_start():
            return
        elif not self._wait_for_kernels():
            self._cpsat(budget, math.inf)
        elif "messages" in self._stages:
            self._take_turns()
        else:
            self._probe_then_cpsat(budget, math.inf)

    @property
    def _work_left(self) -> float:
        return self._last_work - self._budget.spent

    @property
    def _is_over(self) -> bool:
        return self._findings.done or self._work_left <= 0

    # The order of the stages.

    def _head_start(self) -> bool:
        """CP-SAT's turn before the kernels. True if that ends the search."""
        budget, before = self._budget, self._budget.spent
        left = _head_starts.get(budget.whole, HEAD_START[process.role.get()])
        is_all_the_work = self._work_left <= left
        ends = (self._cpsat(budget, left) and is_all_the_work) or self._findings.done
        _head_starts[budget.whole] = left - (budget.spent - before) if ends else 0.0
        return ends

    def _wait_for_kernels(self) -> bool:
        """Whether they can be used. While they are compiled, CP-SAT carries on.

        Its proof of a verdict stands at once. But its choice among several solutions would differ
        from a later run's, so that is used only if time runs out. With a limit on work, a later
        run might reach no verdict at all, so this one just waits.
        """
        budget, spare = self._budget, Findings(self._board.puzzle, self._findings.wanted)
        is_open_ended = self._work_left == math.inf and not self._given
        if is_open_ended and (meanwhile := until_compiled(budget)):
            with suppress(GaveUpError):  # built apart, so as to leave no trace on later turns
                self._build(meanwhile).run(spare, meanwhile, self._method.parameters)
            if spare.exhausted and len(spare.solutions) <= 1:
                budget.record(meanwhile.stats)
                self._findings.adopt(spare)
                return False
            budget.record(Stats(stages={LOADING: meanwhile.elapsed}))
        try:
            return load_kernels(budget)
        except GaveUpError:
            self._findings.adopt(spare)
            raise

    def _take_turns(self) -> None:
        budget, puzzle = self._budget, self._board.puzzle
        if self._findings.wanted > 1:  # then a proof may be needed, and probing is the cheapest
            self._probe_while_it_pays(FIRST_PROBING * puzzle.width * puzzle.height)
        belief_work, turn = 0.0, SHORTEST_TURN
        while not self._is_over:
            before = budget.spent
            haste = self._propagate_beliefs()
            belief_work += (work := budget.spent - before)
            self._probe_while_it_pays(PROBING_SHARE * work)
            if self._repeats >= MOST_REPEATS:
                self._repeats, turn = 0, max(turn, PROOF_TURN)
            elif self._is_over or not self._is_due(turn, haste * belief_work):
                continue
            if budget.workers > 1 and self._work_left == math.inf and not self._given:
                self._race()
                return
            turn = max(turn, TURN_FOR_LOADING * self._loading_work())
            self._probe_then_cpsat(budget, turn)
            turn *= GROWTH

    def _is_due(self, turn: float, earned: float) -> bool:
        return (
            earned >= turn
            and earned >= TURN_FOR_LOADING * LEAST_CELL_WORK * self._board.undecided
            and earned >= TURN_FOR_LOADING * self._loading_work()
        )

    def _race(self) -> None:
        """Half the cores run belief propagation, and the other workers are CP-SAT's."""
        from concurrent.futures import ThreadPoolExecutor  # most commands never need it

        budget, findings = self._budget, self._findings
        threads = max(1, min(budget.workers, os.cpu_count() or 1) // 2)
        race = budget.part(workers=budget.workers - threads)

        def propagate_beliefs(beliefs: BeliefPropagation) -> None:
            with suppress(GaveUpError), race.stage("messages"):
                while not findings.done:
                    self._restart(beliefs, race)
                race.cancel()

        with ThreadPoolExecutor(threads) as pool:
            try:
                attempts = [
                    pool.submit(propagate_beliefs, self._new_beliefs()) for _ in range(threads)
                ]
                self._probe_then_cpsat(race, math.inf)
            except GaveUpError:
                if not findings.done:
                    raise
            finally:
                race.cancel()
        for attempt in attempts:
            attempt.result()

    def _probe_then_cpsat(self, budget: Budget, turn: float) -> None:
        self._probe(budget, min(PROBING_SHARE * turn, LONGEST_PROBING))
        self._cpsat(budget, turn)

    # Probing.

    def _probe_while_it_pays(self, work: float) -> None:
        before = None
        while before != self._board.masks:
            before = list(self._board.masks)
            self._probe(self._budget, work)
            work *= 2

    def _probe(self, budget: Budget, work: float) -> None:
        board, findings = self._board, self._findings
        if self._is_over or "probing" not in self._stages:
            return
        self._packed = self._packed or pack(board)
        if self._packed.is_probed:
            return
        with budget.stage("probing"):
            is_consistent = self._packed.probe(budget, min(work, self._work_left))
        if not all(is_consistent and board.allows(known) for known in list(findings.solutions)):
            raise VerificationError("probing ruled out a picture that meets the clues")
        if is_consistent:
            findings.conclude_if_decided(board, "probing")
        else:
            findings.exhaust("probing")

    # Belief propagation, and swaps.

    def _propagate_beliefs(self) -> float:
        """One run. Returns how many times sooner the runs so far make CP-SAT's turn due."""
        with self._budget.stage("messages"):
            if not self._beliefs or self._beliefs[0] != self._board.masks:
                self._beliefs = list(self._board.masks), self._new_beliefs()
            beliefs = self._beliefs[1]
            self._restart(beliefs, self._budget)
        wrong = self._findings.fewest_wrong_lines / beliefs.open_lines
        return min(max((wrong / NEAR) ** 2, LEAST_HASTE) if wrong else 1.0, MOST_HASTE)

    def _new_beliefs(self) -> BeliefPropagation:
        from cpmodels.nonogram.presolve.belief_propagation import BeliefPropagation

        self._packed = self._packed or pack(self._board)
        return BeliefPropagation(self._packed, self._budget.seed << 32 | next(self._seeds))

    def _restart(self, beliefs: BeliefPropagation, budget: Budget) -> None:
        """One run, and what follows if it ends in a solution."""
        wrong_lines, findings = beliefs.run(budget), self._findings
        with self._lock:
            findings.fewest_wrong_lines = min(findings.fewest_wrong_lines, wrong_lines)
            if wrong_lines:
                return
            solution = beliefs.picture()
            if solution in self._seen or solution in findings.solutions:
                self._repeats += 1
                return
            self._seen.add(solution)
            if self._is_admitted(solution, budget):
                findings.add(solution, "messages")
                self._swap(solution, budget)

    def _swap(self, solution: Picture, budget: Budget) -> None:
        if "swaps" in self._stages and not self._findings.done:
            other = nearby_solution(solution, self._board.puzzle.givens, budget)
            if other and self._board.allows(other) and self._is_admitted(other, budget):
                self._findings.add(other, "swaps")

    def _is_admitted(self, solution: Picture, budget: Budget) -> bool:
        if not self._given:
            return True
        outcome = self._given.admits(solution, budget)
        if outcome.found and not self._findings.solutions:
            self._given.first = outcome
        return outcome.found

    # CP-SAT.

    def _cpsat(self, budget: Budget, work: float) -> bool:
        """A turn for CP-SAT. False if it is too short to build the model."""
        work = min(work, self._work_left)
        if self._findings.done or work <= 0:
            return False
        model = self._given
        if self._built and self._built[0] == self._board.masks:
            model = self._built[1]
        if not model:
            self._built = None  # frees a large model before the next is built
            if work <= LEAST_CELL_WORK * self._board.undecided:
                return False
            if work < math.inf and (work := work - self._loading_work()) <= 0:
                return False
            model = self._build(budget)
            self._built = list(self._board.masks), model
        model.run(self._findings, budget, self._method.parameters, work)
        return True

    def _loading_work(self) -> float:
        if not self._loading or self._loading[0] != self._board.masks:
            self._loading = list(self._board.masks), loading_work(self._board, self._budget)
        return self._loading[1]

    def _build(self, budget: Budget) -> Search:
        model, board = self._method.model, self._board if self._method.presolve else None
        assert not isinstance(model, Search)
        return Search(*encode(self._board.puzzle, model, budget, board), model)
