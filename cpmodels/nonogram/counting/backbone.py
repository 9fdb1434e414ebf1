"""The backbone: the cells that are the same in every solution, found without listing them all.

A cell is settled by two solutions that differ on it, or by a proof that it has no other colour.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress

from cpmodels import cpsat
from cpmodels.budget import MICROSECOND, OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board, Masks, positions
from cpmodels.nonogram.findings import Findings, verify
from cpmodels.nonogram.models.clauses import Literal
from cpmodels.nonogram.models.encoding import encode, loading_work
from cpmodels.nonogram.models.search import Search
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.presolve.deduction import deduce
from cpmodels.nonogram.presolve.guessing import LONGER_RUNS, Guesser
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import Paint, other_colours, rule_out

# Settling can take far longer than counting to the limit. These allow each stage about a second,
# times the effort. They count work, so that answers repeat.
GUESSING_WORK = 1.0
TRIAL_CELL_WORK = 4 * MICROSECOND  # for each cell of the board, to set up one trial
PROOF_CLAUSES = 300_000  # loaded into CP-SAT, over all its runs
PROOF_CONFLICTS = 20_000  # in one run


class Seen:
    """A board that allows each cell just the colours that the solutions so far gave it."""

    def __init__(self, puzzle: Puzzle, first: Picture) -> None:
        self.board, self._last = Board.of_picture(puzzle, first), first

    def add(self, solution: Picture) -> None:
        masks, height = self.board.masks, solution.height
        for row, (cells, before) in enumerate(zip(solution, self._last, strict=True)):
            if cells != before:
                for column, colour in enumerate(cells):
                    if not masks[row][colour] >> column & 1:
                        masks[row] = _allowing(masks[row], colour, column)
                        masks[height + column] = _allowing(masks[height + column], colour, row)
        self._last = solution

    def varying(self) -> tuple[Cell, ...]:
        rows = range(self.board.puzzle.height)
        return tuple((row, c) for row in rows for c in positions(self.board.open_cells(row)))

    def lacks(self, paint: Paint) -> bool:
        """Whether the cell has had just one colour so far, and not this one."""
        colours = self.board.colours(*paint[:2])
        return len(colours) == 1 and paint[2] not in colours

    def doubted(self, board: Board) -> list[Paint]:
        """The other colours that the board allows the cells which have not varied."""
        return list(filter(self.lacks, other_colours(board, self._last)))


def _allowing(masks: Masks, colour: int, position: int) -> Masks:
    return (*masks[:colour], masks[colour] | 1 << position, *masks[colour + 1 :])


def find_backbone(board: Board, seen: Seen, effort: int, budget: Budget, head_start: float) -> None:
    """Add solutions that change more cells to `seen`, and take what none has from the `board`.

    CP-SAT has a `head_start` of work, since guesses need the kernels.
    """
    if loading_work(board, budget) < head_start:
        settle(board, seen, SolutionSpace(board, budget), effort, head_start)
    _by_guessing(board, seen, effort, budget)
    if seen.doubted(board):
        settle(board, seen, SolutionSpace(board, budget), effort)


def _by_guessing(board: Board, seen: Seen, effort: int, budget: Budget) -> None:
    """Force each doubted colour in turn. A guess from scratch changes many other cells too."""
    puzzle, guessing = board.puzzle, budget.part()  # deduction's work depends on what is loaded
    for paint in filter(seen.lacks, seen.doubted(board)):
        guessing.spend(TRIAL_CELL_WORK * puzzle.width * puzzle.height)
        if guessing.spent > effort * GUESSING_WORK:
            return
        trial = board.copy()
        trial.assign(*paint)
        if not deduce(trial, budget):
            rule_out(board, paint)
        elif trial.is_decided:
            verify(puzzle, solution := trial.picture())
            seen.add(solution)
        else:
            Guesser(trial, found := Findings(puzzle, wanted=1), guessing).try_briefly(LONGER_RUNS)
            for solution in found.solutions:
                seen.add(solution)


def settle(
    board: Board, seen: Seen, space: SolutionSpace, effort: int, work: float = math.inf
) -> None:
    """CP-SAT's part of `find_backbone`, until it has had its effort, or done the `work`."""
    doubted = seen.doubted(board)
    clauses = max(1, cpsat.size(space.cp)[1])
    parameters = {**cpsat.LEAN, "max_number_of_conflicts": effort * PROOF_CONFLICTS}
    with suppress(GaveUpError):  # what is left unsettled is reported as such
        for run, (solution, _) in enumerate(space.witnesses(doubted, parameters, work), 1):
            seen.add(solution)
            if run > 1 + effort * PROOF_CLAUSES // clauses:
                return
        for paint in filter(seen.lacks, doubted):
            rule_out(board, paint)


class SolutionSpace:
    """The solutions on a board that is known to have one, or those of a user's model."""

    def __init__(self, board: Board, budget: Budget, search: Search | None = None) -> None:
        self.board, self._budget = board.copy(), budget
        deduce(self.board, budget)
        self._search = search or Search(*encode(board.puzzle, "runs", budget, self.board), "runs")
        self.cp = self._search.cp

    def literal(self, paint: Paint) -> Literal:
        """True in the solutions where the cell has the colour."""
        row, column, colour = paint
        return self._search.cells.literals[row][column][colour]

    def never(self, paints: Iterable[Paint]) -> list[Paint]:
        """Those of the `paints` that no solution has."""
        doubted = list(paints)
        for _, left in self.witnesses(doubted):
            doubted = left
        return doubted

    def witnesses(
        self,
        doubted: list[Paint],
        parameters: cpsat.Parameters = cpsat.LEAN,
        work: float = math.inf,
    ) -> Iterator[tuple[Picture, list[Paint]]]:
        """Solutions that each have some of the `doubted` paints, with the paints left in doubt.

        The end is a proof that no solution has any of those that are left. Raises
        `GaveUpError` if time runs out first, or the `work` does.
        """
        budget = self._budget.part()
        while doubted:
            outcome = cpsat.run(
                self._with_any(doubted), budget, parameters, max(0.0, work - budget.spent)
            )
            if outcome.status == "infeasible":
                return
            if not outcome.found:
                raise GaveUpError(OUT_OF_TIME)
            found = self._search.record(outcome.values, Findings(self.board.puzzle, wanted=1))
            doubted = [(r, c, colour) for r, c, colour in doubted if found[r][c] != colour]
            yield found, doubted

    def _with_any(self, paints: list[Paint]) -> cpsat.BareModel:
        """The model with at least one of the paints, and a hint to try for many at once."""
        cp, literals = cpsat.BareModel(self.cp), list(map(self.literal, paints))
        cpsat.require_any(cp, literals)
        cpsat.suggest(cp, literals)
        return cp
