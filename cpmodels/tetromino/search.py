"""The three ways to run CP-SAT: on the whole model, on a growing part of it, and for tilings."""

import math
from collections.abc import Sequence

import numpy as np

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.tetromino.candidates import NO_CELL, Candidates, Indices
from cpmodels.tetromino.encoding import Encoding, chosen_in, forbid, rounded_up
from cpmodels.tetromino.parameters import LONE_PIECE, TILING, adapted, stopped
from cpmodels.tetromino.presolve.bounding import OptimalityGap
from cpmodels.tetromino.presolve.greedy import first_fit
from cpmodels.tetromino.presolve.lagrangian import DualBounds
from cpmodels.tetromino.verdict import BestAnswers

EFFORT = 1.0
"""For a run that can only be a step on the way. It counts work, so the answer is repeatable."""

LEAST_WIDTH = 19  # for one piece, the best position of each shape
WIDTH_PER_PIECE = 8  # enough on random grids, and solved in a moment
GROWTH = 3  # so the narrower models together cost less than the last
SWEEP_EFFORT_PER_PLACEMENT = 2e-5  # a sweep that goes well takes time in step with the grid


def solve_whole(
    cp: cpsat.HasProto,
    candidates: Candidates,
    best: BestAnswers,
    top: int,
    budget: Budget,
    parameters: cpsat.Parameters | None,
) -> None:
    """Record the `top` best answers of a model whose first variables stand for the candidates.

    Find the best answer, forbid it in `cp`, and go on until there are `top` or no more.
    """
    is_tiling, is_lone = best.puzzle.cover, candidates.inventory.most_pieces == 1
    variables, _ = cpsat.size(cp)
    # With variables of the user's own, an enumeration could give one tiling any number of times.
    if is_tiling and top > 1 and variables == len(candidates):
        _enumerate_tilings(cp, candidates, best, top, budget, parameters)
        return
    settings = adapted(parameters, TILING if is_tiling else LONE_PIECE if is_lone else {})
    for rank in range(top):
        outcome = cpsat.run(cp, budget, settings)
        if outcome.status == "infeasible":
            return
        if outcome.found:
            chosen = chosen_in(outcome.values, candidates)
            best.record(rank, candidates[chosen].placements(), outcome.values)
            if rank == 0 and outcome.status == "optimal":
                best.tighten(best.answers[0].total)
            elif rank == 0 and outcome.bound is not None:
                best.tighten(candidates.scale.total_for(rounded_up(outcome.bound)))
        if outcome.status != "optimal":
            raise stopped(budget, parameters)
        if rank + 1 < top:
            forbid(cp, chosen, candidates)


class Widening:
    """The pruned search: CP-SAT sees the most promising placements, and more only if it must.

    Placements are ordered by their dual bounds, and CP-SAT solves the model on the first few. Any
    answer that this leaves out has a later placement, so it gains no more than the bound of the
    first one left out. Once the incumbent is that good it is optimal; until then the model is
    widened. Nothing is dropped for good, so the same argument holds for the second best answer,
    and for proving that there is none.
    """

    def __init__(
        self,
        gap: OptimalityGap,
        dual: DualBounds,
        budget: Budget,
        parameters: cpsat.Parameters | None,
    ) -> None:
        self._gap, self._dual, self._budget, self._parameters = gap, dual, budget, parameters
        self._most_pieces = gap.candidates.inventory.most_pieces
        self._order = np.lexsort((-gap.candidates.gain, -dual.with_placement))
        self._width = LEAST_WIDTH + WIDTH_PER_PIECE * self._most_pieces

    def find_best(self, top: int) -> None:
        """Prove the `top` best answers, or all there are."""
        gap = self._gap
        for _ in range(top):
            if self._most_pieces > 1 and gap.gain < gap.bound == self._dual.overall:
                self._aim_for_the_bound()
            self._solve_on_the_most_promising()
            while not gap.is_closed:
                self._width *= GROWTH
                self._solve_on_the_most_promising()
            if gap.incumbent is None:
                return
            if self._most_pieces == 1:  # its placement can be in no other answer
                self._order = self._order[~np.isin(self._order, gap.incumbent)]
            gap.reopen()

    def _aim_for_the_bound(self) -> None:
        """On plateaus and hills the best cells can often be tiled, which plain SAT does fastest."""
        bound = self._dual.overall
        encoding, kept = self._encode(np.flatnonzero(self._dual.with_placement >= bound))
        encoding.limit_gain(bound, bound)
        for cell in self._dual.essential:
            encoding.require_cover(cell)
        outcome = cpsat.run(encoding.cp, self._budget, adapted(self._parameters, TILING), EFFORT)
        if outcome.found:
            self._gap.offer(kept[chosen_in(outcome.values, encoding.candidates)])
        elif outcome.status == "infeasible":
            self._gap.tighten(bound - 1)

    def _solve_on_the_most_promising(self) -> None:
        gap, bounds = self._gap, self._dual.with_placement
        useful = 0 if gap.is_closed else np.count_nonzero(bounds > gap.gain)
        is_last = self._width >= useful
        width = max(LEAST_WIDTH, min(self._width, int(useful)))
        encoding, kept = self._encode(self._order[:width])
        encoding.limit_gain(gap.gain, gap.bound)
        if gap.incumbent is not None:
            encoding.start_from(np.searchsorted(kept, gap.incumbent))
        work = math.inf if is_last else EFFORT
        outcome = cpsat.run(encoding.cp, self._budget, adapted(self._parameters, {}), work)
        if outcome.found:
            gap.offer(kept[chosen_in(outcome.values, encoding.candidates)])
        left_out = int(bounds[self._order[width]]) if width < len(self._order) else -math.inf
        gap.tighten(max(encoding.bound(outcome), left_out))
        if is_last and not gap.is_closed:
            raise stopped(self._budget, self._parameters)

    def _encode(self, wanted: Indices) -> tuple[Encoding, Indices]:
        """The model on these candidates and the incumbent's, without the answers already proved."""
        self._budget.check()
        gap = self._gap
        kept = np.sort(wanted) if gap.incumbent is None else np.union1d(wanted, gap.incumbent)
        encoding, present = Encoding(gap.candidates[kept], self._budget), set(kept.tolist())
        for answer in gap.proved:
            if present.issuperset(answer.tolist()):
                forbid(encoding.cp, np.searchsorted(kept, answer), encoding.candidates)
        return encoding, kept


def find_tilings(
    candidates: Candidates,
    best: BestAnswers,
    top: int,
    budget: Budget,
    parameters: cpsat.Parameters | None,
) -> None:
    """Record `top` tilings, or all there are. All have the same total, so any will do."""
    with budget.stage("presolve"):
        by_luck = first_fit(candidates, _sweep_order(candidates), budget)
    if by_luck is not None:
        best.record(0, candidates[by_luck].placements())
    kept = candidates if by_luck is None or top > 1 else candidates[by_luck]
    _enumerate_tilings(Encoding(kept, budget).cp, kept, best, top, budget, parameters)


def _enumerate_tilings(
    cp: cpsat.HasProto,
    candidates: Candidates,
    best: BestAnswers,
    top: int,
    budget: Budget,
    parameters: cpsat.Parameters | None,
) -> None:
    """One search lists them all: a sweep of the grid, or if that finds none, CP-SAT's own way."""
    seen = {frozenset(answer.placements) for answer in best.answers}

    def collect(values: Sequence[int]) -> bool:
        placements = frozenset(candidates[chosen_in(values, candidates)].placements())
        if placements not in seen:
            seen.add(placements)
            best.record(len(best.answers), placements, values)
        return len(seen) < top

    def finishes(model: cpsat.HasProto, search: cpsat.Parameters, work: float = math.inf) -> bool:
        return cpsat.enumerate_solutions(model, budget, collect, search, work) or len(seen) == top

    free = adapted(parameters, TILING)
    in_order = cpsat.branching_in_order(cp, _sweep_order(candidates).tolist())
    sweep = in_order, {"search_branching": "FIXED_SEARCH", **free}
    if finishes(*sweep, EFFORT + SWEEP_EFFORT_PER_PLACEMENT * len(candidates)):
        return
    if not (finishes(*sweep) if seen else finishes(cp, free)):
        raise stopped(budget, parameters)


def _sweep_order(candidates: Candidates) -> Indices:
    """Line by line along the grid's longer side, so that a gap left behind is soon noticed."""
    height, width, cells = candidates.puzzle.height, candidates.puzzle.width, candidates.cells
    places = cells if width <= height else cells % width * height + cells // width
    firsts = places.min(axis=1, where=cells != NO_CELL, initial=height * width)
    return np.argsort(firsts, kind="stable")
