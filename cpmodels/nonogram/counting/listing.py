"""Every solution once, of a puzzle or of a model that the user has added to."""

import math
from collections.abc import Iterator
from itertools import count, islice

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.building import Model, search_of
from cpmodels.nonogram.counting.backtracking import other_solutions
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models.search import Search
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

# Most puzzles have few solutions, and a short search lists them before backtracking could set out.
FEW, SHORT_SEARCH = 30, 0.2
BATCH_GROWTH = 4  # each search of a model starts afresh, so there should be few


class Listing:
    """Iterating yields each solution once, or raises `GaveUpError`."""

    def __init__(self, subject: Puzzle | Model, budget: Budget) -> None:
        if not isinstance(subject, Puzzle | Model):
            raise InputError(f"puzzle: expected a nonogram.Puzzle or Model, not {subject!r:.40}")
        puzzle = subject.puzzle if isinstance(subject, Model) else subject
        self.model: Search | None = None
        presolved = None
        if isinstance(subject, Model):
            self.model, presolved = search_of(subject)
        self.board = presolved.copy() if presolved else Board.start(puzzle)
        """What is known so far of all the solutions."""
        self.findings = Findings(puzzle, wanted=1)
        self._budget, self._is_presolved = budget, presolved is not None

    def __iter__(self) -> Iterator[Picture]:
        return self._of_model(self.model) if self.model else self._of_puzzle()

    def _of_puzzle(self) -> Iterator[Picture]:
        yield from self._up_to(FEW, engine.LIGHT, SHORT_SEARCH)
        yield from self._up_to(1)
        yield from self._up_to(2)  # backtracking would be slow to prove uniqueness
        if not self.findings.exhausted:
            engine.deduce(self.board, self._budget, probe=True)
            yield from other_solutions(self.board, list(self.findings.solutions), self._budget)

    def _of_model(self, model: Search) -> Iterator[Picture]:
        engine.deduce(self.board, self._budget)
        # Presolve may find a picture or two where CP-SAT cannot, but it is slow to list many.
        for wanted in (1, 2):
            yield from self._up_to(wanted, engine.Method(model, self._is_presolved))
        for batch in count():
            if self.findings.exhausted:
                return
            yield from self._up_to(FEW * BATCH_GROWTH**batch, engine.Method(model, presolve=False))

    def _up_to(
        self, wanted: int, method: engine.Method = engine.USUAL, work: float = math.inf
    ) -> Iterator[Picture]:
        """The solutions that one more search adds, even if it then gives up."""
        known = self.findings.solutions
        if self.findings.exhausted or len(known) >= wanted:
            return
        self.findings = engine.solutions(
            self.board, self._budget, wanted, method, known=known, work=work
        )
        yield from islice(self.findings.solutions, len(known), None)
        if not self.findings.done and work == math.inf:
            raise GaveUpError(self.findings.reason)
