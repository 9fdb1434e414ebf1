"""The three ways to run CP-SAT: on the whole model, on a growing part of it, and for tilings."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from ortools.sat.python import cp_model

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.tetromino.candidates import Candidates, GainScale, Indices
from cpmodels.tetromino.encoding import Encoding, forbid, rounded_up
from cpmodels.tetromino.presolve.bounding import OptimalityGap
from cpmodels.tetromino.presolve.greedy import first_fit
from cpmodels.tetromino.presolve.lagrangian import DualBounds
from cpmodels.tetromino.puzzle import Puzzle, inventory_of
from cpmodels.tetromino.result import Placement
from cpmodels.tetromino.verdict import BestAnswers

PACKING: cpsat.Parameters = {**cpsat.LEAN, "linearization_level": 2}
"""Only at level 2 do the overlap rules enter the linear relaxation, which does all the proving."""
EFFORT = {"max_deterministic_time": 1.0}
"""For a run that can only be a step on the way. It counts work, so the answer is repeatable."""

LEAST_WIDTH = 19  # for one piece, the best position of each shape
WIDTH_PER_PIECE = 8  # enough on random grids, and solved in a moment
GROWTH = 3  # so the narrower models together cost less than the last
SWEEP_EFFORT = 1.0
SWEEP_EFFORT_PER_PLACEMENT = 2e-5  # a sweep that goes well takes time in step with the grid


def solve_whole(candidates: Candidates, best: BestAnswers, top: int, budget: Budget) -> None:
    """Record the `top` best answers, from one model of all the candidates."""
    solve_and_forbid(
        Encoding(candidates, budget).cp,
        best,
        top,
        budget,
        count=len(candidates),
        decode=lambda chosen: candidates[chosen].placements(),
        scale=candidates.scale,
    )


def solve_and_forbid(
    cp: cp_model.CpModel,
    best: BestAnswers,
    top: int,
    budget: Budget,
    *,
    count: int,
    decode: Callable[[Indices], Iterable[Placement]],
    scale: GainScale,
    parameters: cpsat.Parameters | None = None,
) -> None:
    """Find the best answer, forbid it in `cp`, and go on until there are `top` or no more.

    The first `count` variables stand for placements, and `decode` says for which.
    """
    puzzle = best.puzzle
    for rank in range(top):
        outcome = cpsat.run(cp, budget, _tuned(puzzle) if parameters is None else parameters)
        if outcome.status == "infeasible":
            return
        if outcome.found:
            chosen = np.flatnonzero(outcome.values[:count])
            best.record(rank, decode(chosen))
            if rank == 0 and outcome.status == "optimal":
                best.tighten(best.answers[0].total)
            elif rank == 0 and outcome.bound is not None and not puzzle.cover:
                best.tighten(scale.total_for(rounded_up(outcome.bound)))
        if outcome.status != "optimal":
            raise GaveUpError(OUT_OF_TIME)
        if rank + 1 < top:
            forbid(cp, chosen, count, inventory_of(puzzle).most_pieces)


def _tuned(puzzle: Puzzle) -> cpsat.Parameters:
    if puzzle.cover:
        return cpsat.LEAN  # with no objective, the linear relaxation only costs time
    is_one_piece = inventory_of(puzzle).most_pieces == 1
    return {**PACKING, "cp_model_presolve": is_one_piece}  # it finds the lone best


class Widening:
    """The pruned search: CP-SAT sees the most promising placements, and more only if it must.

    Placements are ordered by their dual bounds, and CP-SAT solves the model on the first few. Any
    answer that this leaves out has a later placement, so it gains no more than the bound of the
    first one left out. Once the incumbent is that good it is optimal; until then the model is
    widened. Nothing is dropped for good, so the same argument holds for the second best answer,
    and for proving that there is none.
    """

    def __init__(self, gap: OptimalityGap, dual: DualBounds, budget: Budget) -> None:
        self._gap, self._dual, self._budget = gap, dual, budget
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
        outcome = cpsat.run(encoding.cp, self._budget, {**cpsat.LEAN, **EFFORT})
        if outcome.found:
            self._gap.offer(kept[encoding.chosen(outcome.values)])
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
        parameters = PACKING if is_last else {**PACKING, **EFFORT}
        outcome = cpsat.run(encoding.cp, self._budget, parameters)
        if outcome.found:
            gap.offer(kept[encoding.chosen(outcome.values)])
        left_out = int(bounds[self._order[width]]) if width < len(self._order) else -math.inf
        gap.tighten(max(encoding.bound(outcome), left_out))
        if is_last and not gap.is_closed:
            raise GaveUpError(OUT_OF_TIME)

    def _encode(self, wanted: Indices) -> tuple[Encoding, Indices]:
        """The model on these candidates and the incumbent's, without the answers already proved."""
        self._budget.check()
        gap = self._gap
        kept = np.sort(wanted) if gap.incumbent is None else np.union1d(wanted, gap.incumbent)
        encoding, present = Encoding(gap.candidates[kept], self._budget), set(kept.tolist())
        for answer in gap.proved:
            if present.issuperset(answer.tolist()):
                forbid(encoding.cp, np.searchsorted(kept, answer), len(kept), self._most_pieces)
        return encoding, kept


def find_tilings(candidates: Candidates, best: BestAnswers, top: int, budget: Budget) -> None:
    """Record `top` tilings, or all there are. All have the same total, so any will do."""
    order = np.argsort(candidates.cells[:, 0], kind="stable")
    by_luck = first_fit(candidates, order, budget)
    if by_luck is not None:
        best.record(0, candidates[by_luck].placements())
    encoding = Encoding(candidates[order if by_luck is None or top > 1 else by_luck], budget)
    seen = {frozenset(answer.placements) for answer in best.answers}

    def collect(values: Sequence[int]) -> bool:
        placements = frozenset(encoding.candidates[encoding.chosen(values)].placements())
        if placements not in seen:
            seen.add(placements)
            best.record(len(best.answers), placements)
        return len(seen) < top

    # Sweeping the grid in reading order tiles large, easy grids. Where it gets stuck, CP-SAT's
    # own choice of what to try next is better.
    encoding.branch_in_order()
    effort = SWEEP_EFFORT + SWEEP_EFFORT_PER_PLACEMENT * len(encoding.candidates)
    sweep = {"search_branching": "FIXED_SEARCH", "max_deterministic_time": effort}
    for parameters in ({**cpsat.LEAN, **sweep}, cpsat.LEAN):
        if cpsat.enumerate_solutions(encoding.cp, budget, collect, parameters) or len(seen) == top:
            return
        encoding.branch_freely()
    raise GaveUpError(OUT_OF_TIME)
