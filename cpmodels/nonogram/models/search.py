"""Asking CP-SAT for the solutions of a puzzle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, POLL_SECONDS, Budget
from cpmodels.errors import GaveUpError, ModelError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.findings import Findings, solves
from cpmodels.nonogram.models import ModelLike, is_built_in, name_of
from cpmodels.nonogram.models.cells import Cells, along
from cpmodels.nonogram.models.encoding import encode
from cpmodels.nonogram.picture import Picture
from cpmodels_reference.nonogram import meets

PARAMETERS = dict(cpsat.LEAN)
"""The tuned parameters, for users to build on: `PARAMETERS | {"log_search_progress": True}`."""


def search(
    findings: Findings,
    budget: Budget,
    model: ModelLike = "runs",
    board: Board | None = None,
    work: float = math.inf,
) -> None:
    """One `Search.run` on what line logic has left open on `board`, or on the whole puzzle."""
    Search(*encode(findings.puzzle, model, budget, board), model).run(findings, budget, work)


@dataclass
class Search:
    """A built model, which may be searched again and again. It is never changed."""

    cp: cpsat.HasProto
    cells: Cells
    model: ModelLike
    parameters: cpsat.Parameters | None = None
    """None for the tuned ones."""
    is_extended: bool = False
    """Whether the user may have added variables and constraints."""
    first: cpsat.Outcome | None = None
    """The run that gave the first solution, when solving and forbidding."""

    def run(self, findings: Findings, budget: Budget, work: float = math.inf) -> None:
        """Add solutions to `findings` until it is done, or CP-SAT has searched for `work`.

        Raises `GaveUpError` at the deadline, or at a limit among the user's parameters.
        """
        parameters = cpsat.LEAN if self.parameters is None else self.parameters
        is_tuned = _apart_from_logging(parameters) == cpsat.LEAN
        is_ours = is_tuned and is_built_in(self.model) and not self.is_extended
        enumerating, known = is_ours and budget.workers == 1, list(findings.solutions)
        cp = self.cp if enumerating and not known else cpsat.BareModel(self.cp)
        for picture in known:
            forbid(cp, self.cells, picture)
        before = budget.stats.deterministic_time
        if enumerating:
            finished = self._enumerate(cp, findings, budget, parameters, work)
        else:
            team = _team(budget) if is_ours else {}
            finished = self._solve_and_forbid(cp, findings, budget, {**parameters, **team}, work)
        if finished:
            return
        if budget.remaining < POLL_SECONDS:  # CP-SAT's clock may run out a moment before ours
            raise GaveUpError(OUT_OF_TIME)
        searched = budget.stats.deterministic_time - before
        if work == math.inf or (not is_tuned and searched < work / 2):
            raise GaveUpError(OUT_OF_TIME if is_tuned else cpsat.STOPPED)

    def admits(self, picture: Picture, budget: Budget) -> cpsat.Outcome:
        """The run of the model with its cells held to a picture."""
        cpsat.require_all(cp := cpsat.BareModel(self.cp), self.cells.showing(picture))
        return cpsat.run(cp, budget.part(workers=1), cpsat.LEAN)

    def _solve_and_forbid(
        self,
        cp: cpsat.HasProto,
        findings: Findings,
        budget: Budget,
        parameters: cpsat.Parameters,
        work: float,
    ) -> bool:
        """Find a solution, forbid its picture, and solve again, until `findings` is done.

        This counts pictures, so it suits variables that the cells do not determine. False if a
        limit stopped CP-SAT first, even if only short of proving an objective's optimum.
        """
        while not findings.done:
            outcome = cpsat.run(cp, budget, parameters, work)
            work -= outcome.work
            if outcome.found:
                self.first = self.first if findings.solutions else outcome
                forbid(cp, self.cells, self.record(outcome.values, findings))
            elif outcome.status == "infeasible":
                findings.exhaust("cpsat", self._why_none())
            if outcome.status in ("feasible", "unknown"):
                return False
        return True

    def _enumerate(
        self,
        cp: cpsat.HasProto,
        findings: Findings,
        budget: Budget,
        parameters: cpsat.Parameters,
        work: float,
    ) -> bool:
        """One search for all that is wanted, so that the proof reuses what the finding learnt."""

        def go_on(values: Sequence[int]) -> bool:
            self.record(values, findings)
            return not findings.done

        if cpsat.enumerate_solutions(cp, budget, go_on, parameters, work):
            findings.exhaust("cpsat")
        return findings.done

    def record(self, values: Sequence[int], findings: Findings) -> Picture:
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
        return picture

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
