"""Asking CP-SAT for the solutions of a puzzle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, POLL_SECONDS, Budget
from cpmodels.errors import GaveUpError, ModelError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.findings import Findings, solves
from cpmodels.nonogram.models import ModelLike, is_built_in, name_of
from cpmodels.nonogram.models.cells import Cells, along
from cpmodels.nonogram.models.clauses import Literal
from cpmodels.nonogram.picture import Picture
from cpmodels_reference.nonogram import meets

PARAMETERS = dict(cpsat.LEAN)
"""The tuned parameters, for users to build on: `PARAMETERS | {"log_search_progress": True}`."""

MOST_RESTARTS = 20  # for more pictures than this, enumerating pays even if some come up twice
MOST_REPEATS = 20  # of known pictures in a row, which cost about what starting afresh does


@dataclass
class Search:
    """A built model, which may be searched again and again. It is never changed."""

    cp: cpsat.HasProto
    cells: Cells
    model: ModelLike
    is_extended: bool = False
    """Whether variables and constraints may have been added."""
    first: cpsat.Outcome | None = None
    """The run that gave the first solution, unless that came from an enumeration."""

    def run(
        self,
        findings: Findings,
        budget: Budget,
        parameters: cpsat.Parameters | None = None,
        work: float = math.inf,
    ) -> None:
        """Solve, forbid the pictures found, and solve again, until `findings` is done.

        It ends sooner if CP-SAT has searched for `work`. It raises `GaveUpError` at the deadline,
        or at a limit among the user's `parameters`.
        """
        parameters = cpsat.LEAN if parameters is None else parameters
        is_tuned = _apart_from_logging(parameters) == cpsat.LEAN
        # In our models the cells determine every variable, so each picture comes up once.
        is_ours = is_tuned and is_built_in(self.model) and not self.is_extended
        lists_many = (
            is_tuned and findings.wanted > MOST_RESTARTS and not cpsat.has_objective(self.cp)
        )
        if is_ours and budget.workers > 1:
            parameters = {**parameters, **_team(budget)}
        # Copying a large model takes time, and one enumeration of ours adds nothing to it.
        is_one_run = is_ours and budget.workers == 1 and not findings.solutions
        cp = self.cp if is_one_run else cpsat.BareModel(self.cp)
        forbidden, start, goes_on = 0, budget.stats.deterministic_time, True
        while goes_on and not findings.done:
            for picture in islice(list(findings.solutions), forbidden, None):
                forbid(cp, self.cells, picture)
                forbidden += 1
            left = work - (budget.stats.deterministic_time - start)
            if budget.workers == 1 if is_ours else lists_many and findings.solutions:
                goes_on = self._enumerate(cp, findings, budget, parameters, left)
            else:
                goes_on = self._solve_once(cp, findings, budget, parameters, left)
        if goes_on:
            return
        if budget.remaining < POLL_SECONDS:  # CP-SAT's clock may run out a moment before ours
            raise GaveUpError(OUT_OF_TIME)
        searched = budget.stats.deterministic_time - start
        if work == math.inf or (not is_tuned and searched < work / 2):
            raise GaveUpError(OUT_OF_TIME if is_tuned else cpsat.STOPPED)

    def admits(self, picture: Picture, budget: Budget) -> cpsat.Outcome:
        """The run of the model with its cells held to a picture."""
        cpsat.require_all(cp := cpsat.BareModel(self.cp), self.cells.showing(picture))
        return cpsat.run(cp, budget.part(workers=1), cpsat.LEAN)

    def requiring_any(self, literals: Sequence[Literal]) -> "Search":
        """The model with at least one of the literals true, and a hint to try for many at once."""
        cpsat.require_any(cp := cpsat.BareModel(self.cp), literals)
        cpsat.suggest(cp, literals)
        return replace(self, cp=cp, is_extended=True)

    def with_fixed_cells(self, board: Board, budget: Budget) -> Board:
        """A copy of the board, with the cells that the model decides by propagation alone."""
        board, fixed = board.copy(), cpsat.fixed_variables(self.cp, budget)
        for row, cells in enumerate(self.cells.literals):
            for column, literals in enumerate(cells):
                for colour, literal in enumerate(literals):
                    if fixed.get(max(literal, ~literal)) == (literal >= 0):
                        board.assign(row, column, colour)
        return board

    def _solve_once(
        self,
        cp: cpsat.HasProto,
        findings: Findings,
        budget: Budget,
        parameters: cpsat.Parameters,
        work: float,
    ) -> bool:
        """Find one solution. False if a limit stopped CP-SAT, even if only short of an optimum."""
        outcome = cpsat.run(cp, budget, parameters, work)
        if outcome.found:
            self.first = self.first if findings.solutions else outcome
            self._record(outcome.values, findings)
        elif outcome.status == "infeasible":
            findings.exhaust("cpsat", self._why_none())
        return outcome.status in ("optimal", "infeasible")

    def _enumerate(
        self,
        cp: cpsat.HasProto,
        findings: Findings,
        budget: Budget,
        parameters: cpsat.Parameters,
        work: float,
    ) -> bool:
        """Find all that is wanted in one search, so that the proof reuses what was learnt.

        A user's variables may give one picture many assignments. If the search dwells on known
        pictures it stops, and the next decides those variables first, since what is decided last
        varies fastest. False if a limit stopped CP-SAT.
        """
        repeats: list[Sequence[int]] = []  # the latest assignments, none with a new picture

        def go_on(values: Sequence[int]) -> bool:
            known = len(findings.solutions)
            self._record(values, findings)
            repeats[:] = [*repeats, values] if len(findings.solutions) == known else []
            return len(repeats) < MOST_REPEATS and not findings.done

        if cpsat.has_strategy(self.cp):  # the user's, which a partial search follows only at times
            parameters = {**parameters, "search_branching": "FIXED_SEARCH"}
        elif self.is_extended or not is_built_in(self.model):
            parameters = {**parameters, "search_branching": "PARTIAL_FIXED_SEARCH"}
        if cpsat.enumerate_solutions(cp, budget, go_on, parameters, work):
            findings.exhaust("cpsat", self._why_none())
        elif len(repeats) >= MOST_REPEATS:
            cpsat.branch_first_on(cp, self._undetermined(repeats))
            return True
        return findings.done

    def _undetermined(self, assignments: list[Sequence[int]]) -> list[int]:
        """The variables that differ between two of the assignments with the same picture."""
        first: dict[Picture, Sequence[int]] = {}
        differing: set[int] = set()
        for values in assignments:
            other = first.setdefault(self.cells.picture(values), values)
            differing.update(index for index, value in enumerate(values) if value != other[index])
        return sorted(differing)

    def _record(self, values: Sequence[int], findings: Findings) -> None:
        """Check the picture in a solution of the model, and add it to `findings`."""
        picture, puzzle = self.cells.picture(values), findings.puzzle
        if not is_built_in(self.model) and not solves(puzzle, picture):
            wrong = (ln for ln in puzzle.lines if not meets(along(ln, picture.cells), ln.blocks))
            raise ModelError(
                f"the model {name_of(self.model)} is at fault: it admits a picture in which "
                f"{next(wrong, 'a given cell')} does not meet its clue. "
                "`nonogram.validate` shows the smallest such case"
            )
        findings.add(picture, "cpsat")

    def _why_none(self) -> str:
        if self.is_extended:
            return "no picture meets all the model's constraints"
        if is_built_in(self.model):
            return "no picture meets all the clues"
        return f"the model {name_of(self.model)} admits no picture"


def forbid(cp: cpsat.HasProto, cells: Cells, picture: Picture) -> None:
    """Some cell differs from the picture."""
    cpsat.require_any(cp, cells.differing_from(picture))


def _apart_from_logging(parameters: cpsat.Parameters) -> cpsat.Parameters:
    return {name: value for name, value in parameters.items() if not name.startswith("log_")}


def _team(budget: Budget) -> cpsat.Parameters:
    """SAT searches that share clauses often. CP-SAT's usual mix spends cores on local search."""
    workers = min(budget.workers, cpsat.MOST_WORKERS)
    return {
        "num_full_subsolvers": workers,
        "subsolvers": ["no_lp"] * workers,
        "share_glue_clauses_dtime": 0.05,
        "minimize_shared_clauses": False,
    }
