"""Every solution once, of a puzzle or of a model that the user has added to."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError, InputError
from cpmodels.nonogram import pipeline
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.counting import backbone
from cpmodels.nonogram.counting.backtracking import other_solutions
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models.model import Model, run_search, search_of
from cpmodels.nonogram.models.search import forbid, search
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.pipeline import USUAL, Plan
from cpmodels.nonogram.presolve.deduction import deduce
from cpmodels.nonogram.puzzle import Puzzle

FEW = 30  # solutions; CP-SAT lists so many in about the time that backtracking takes to set out
BATCH_GROWTH = 4  # each run of CP-SAT starts afresh, so there should be few
MOST_REPEATS = 20  # of known pictures in a row, which cost about what starting afresh does
ENUMERATING = {**cpsat.LEAN, "search_branching": "PARTIAL_FIXED_SEARCH"}


class Listing:
    """Iterating yields each solution once, or raises `GaveUpError`."""

    def __init__(self, puzzle: Puzzle, budget: Budget) -> None:
        self.board = Board.start(puzzle)
        """What is known so far of all the solutions."""
        self.findings, self.budget = Findings(puzzle, wanted=1), budget

    def __iter__(self) -> Iterator[Picture]:
        raise NotImplementedError

    def find_backbone(self, seen: backbone.Seen, effort: int) -> None:
        """Add solutions that change more cells to `seen`, and take what none has from the board."""
        raise NotImplementedError

    def _up_to(self, wanted: int, look: Callable[[], object]) -> Iterator[Picture]:
        """The solutions that `look` adds to the findings, even if it then gives up."""
        known, self.findings.wanted = len(self.findings.solutions), wanted
        try:
            if not self.findings.done:
                look()
        except GaveUpError:
            yield from list(self.findings.solutions)[known:]
            raise
        yield from list(self.findings.solutions)[known:]


def listing_of(subject: Puzzle | Model, budget: Budget, plan: Plan = USUAL) -> Listing:
    """The listing that suits a puzzle, or a model."""
    if isinstance(subject, Model):
        return _ModelListing(subject, budget)
    if isinstance(subject, Puzzle):
        return _PuzzleListing(subject, budget, plan)
    raise InputError(f"puzzle: expected a nonogram.Puzzle or Model, not {subject!r:.40}")


class _PuzzleListing(Listing):
    """Most puzzles have few solutions, which CP-SAT lists at once. Backtracking lists many."""

    def __init__(self, puzzle: Puzzle, budget: Budget, plan: Plan) -> None:
        super().__init__(puzzle, budget)
        self._plan = plan

    def __iter__(self) -> Iterator[Picture]:
        board, findings, budget = self.board, self.findings, self.budget
        solve = partial(pipeline.run, board, findings, budget, self._plan)
        yield from self._up_to(1, solve)
        if findings.stage == "cpsat":
            alone, work = budget.part(workers=1), self._plan.head_start
            yield from self._up_to(FEW, partial(search, findings, alone, "runs", board, work))
        yield from self._up_to(2, solve)  # backtracking would be slow to prove uniqueness
        if not findings.exhausted:
            deduce(board, budget, probe=True)
            yield from other_solutions(board, list(findings.solutions), budget)

    def find_backbone(self, seen: backbone.Seen, effort: int) -> None:
        deduce(self.board, self.budget)
        backbone.find_backbone(self.board, seen, effort, self.budget, self._plan.head_start)


class _ModelListing(Listing):
    """CP-SAT enumerates assignments, and only new pictures count.

    A user's variables may give one picture many assignments. So when a run dwells on known
    pictures, they are forbidden and it starts again. The variables that changed meanwhile are
    decided first from then on, since what is decided last varies fastest.
    """

    def __init__(self, model: Model, budget: Budget) -> None:
        super().__init__(model.puzzle, budget)
        self._search, self._presolved = search_of(model)
        if self._presolved:
            self.board = self._presolved.copy()

    def __iter__(self) -> Iterator[Picture]:
        findings, budget = self.findings, self.budget
        deduce(self.board, budget)
        solve = partial(run_search, self._search, self._presolved, findings, budget)
        yield from self._up_to(1, solve)
        if self._presolved:  # guesses may find a second picture where CP-SAT cannot
            yield from self._up_to(2, solve)
        remaining, forbidden = cpsat.BareModel(self._search.cp), 0
        while not findings.exhausted:
            known = list(findings.solutions)
            for picture in known[forbidden:]:
                forbid(remaining, self._search.cells, picture)
            forbidden = len(known)
            wanted = max(FEW, BATCH_GROWTH * len(known))
            yield from self._up_to(wanted, partial(self._enumerate, remaining))

    def _enumerate(self, remaining: cpsat.BareModel) -> None:
        findings = self.findings
        repeats: list[Sequence[int]] = []  # the latest assignments, none with a new picture

        def go_on(values: Sequence[int]) -> bool:
            known = len(findings.solutions)
            self._search.record(values, findings)
            repeats[:] = [*repeats, values] if len(findings.solutions) == known else []
            return len(repeats) < MOST_REPEATS and not findings.done

        if cpsat.enumerate_solutions(remaining, self.budget, go_on, ENUMERATING):
            findings.exhaust("cpsat")
        elif len(repeats) >= MOST_REPEATS:
            cpsat.branch_first_on(remaining, self._undetermined(repeats))
        elif not findings.done:
            raise GaveUpError(OUT_OF_TIME)

    def _undetermined(self, assignments: list[Sequence[int]]) -> list[int]:
        """The variables that differ between two of the assignments with the same picture."""
        first: dict[Picture, Sequence[int]] = {}
        differing: set[int] = set()
        for values in assignments:
            other = first.setdefault(self._search.cells.picture(values), values)
            differing.update(index for index, value in enumerate(values) if value != other[index])
        return sorted(differing)

    def find_backbone(self, seen: backbone.Seen, effort: int) -> None:
        space = backbone.SolutionSpace(self.board, self.budget, self._search)
        backbone.settle(self.board, seen, space, effort)
