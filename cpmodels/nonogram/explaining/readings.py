"""The cheapest reading of doubtful clues under which a puzzle has a solution.

Each clue that a line might have goes into the run model under a guard literal, and exactly one of
the line's guards is true. Guards have costs, so this is weighted MaxSAT. CP-SAT's core-guided
search suits it: it supposes every line to be right, and pays only where that is refuted.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line, blocks_of_cells
from cpmodels.nonogram.explaining.edits import Blocks, Edit, mended
from cpmodels.nonogram.findings import verify
from cpmodels.nonogram.models.cells import Cells, add_cells, along
from cpmodels.nonogram.models.clauses import FALSE, Clauses, Literal
from cpmodels.nonogram.models.encoding import add_runs, check_model_size
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import survives
from cpmodels_reference.nonogram import meets

# By default CP-SAT shrinks and exhausts each core, by solving the puzzle without some of its lines.
# Those puzzles are far harder than the whole, and take ten times as long as the search itself.
CORE_GUIDED: cpsat.Parameters = {
    **cpsat.LEAN,
    "optimize_with_core": True,
    "core_minimization_level": 1,
    "cover_optimization": False,
    "num_workers": 1,  # with more, CP-SAT would run other kinds of search instead
}
LEAST_WORK = 0.04  # charged for each run, so that a series of quick runs also ends


class Choices(NamedTuple):
    """The clues that a line might have, each with a cost: a whole number, 0 or more."""

    clues: Mapping[Blocks, int]
    give_up: int | None = None
    """The cost of letting the line show anything at all. None if it may not."""


class Reading(NamedTuple):
    """One clue for each line, and a picture that meets them all."""

    puzzle: Puzzle
    solution: Picture
    cost: int
    changed: tuple[Line, ...]
    """The lines that differ from the puzzle as it was given, with their new clues."""


class Cheapest(NamedTuple):
    """What the search for the cheapest reading established."""

    reading: Reading | None
    proved: bool
    """Whether none is cheaper or, without a `reading`, that none has a solution."""
    tied: bool | None = None
    """Whether another reading is as cheap, within the margin. None if that was not decided."""
    runner_up: Reading | None = None
    """The other reading, if there is a tie."""

    @property
    def rival(self) -> Reading | None:
        """The `runner_up`."""
        return self.runner_up


def cheapest_reading(
    puzzle: Puzzle,
    choices: Mapping[Line, Choices],
    budget: Budget,
    margin: int = 0,
    work: float = math.inf,
) -> Cheapest:
    """The cheapest choice of clues that has a solution. Lines with no `choices` keep their clues.

    A runner-up may cost up to `margin` more. `work` limits the search for each of the two. If time
    runs out, the result holds what was found by then.
    """
    best = Cheapest(None, False)
    with suppress(GaveUpError):
        model = ReadingModel(budget)
        cells = model.add_puzzle(puzzle, choices)
        outcome = model.cheapest(work)
        if not outcome.found:
            return Cheapest(None, outcome.status == "infeasible")
        reading = _reading(puzzle, choices, cells.picture(outcome.values))
        best = Cheapest(reading, outcome.status == "optimal")
        for other in model.alternatives(outcome, reading.cost + margin, work):
            best = best._replace(tied=False if other.status == "infeasible" else None)
            if other.found:
                runner_up = _reading(puzzle, choices, cells.picture(other.values))
                if runner_up.changed != reading.changed:
                    return best._replace(tied=True, runner_up=runner_up)
    return best


class ReadingModel:
    """A model of guarded clues with costs. After its first run, no variables can be added."""

    def __init__(self, budget: Budget) -> None:
        self.clauses = Clauses()
        self.costs: dict[Literal, int] = {}
        """What each of these variables costs if it is true."""
        self.open_cells: dict[Literal, list[Literal]] = {}
        """For each guard that does not fix its line's clue, the cells that determine that clue."""
        self._budget = budget
        self._guards: dict[Line, Literal] = {}
        self._options: list[Literal] = []
        self._cp: cpsat.BareModel | None = None

    def add_puzzle(self, puzzle: Puzzle, choices: Mapping[Line, Choices]) -> Cells:
        """Add the cells and the lines. Line logic first runs on the lines that have no choices."""
        check_model_size(puzzle, "runs")
        board, numbers = Board.start(puzzle), range(len(puzzle.lines))
        doubted = {n for n in numbers if puzzle.lines[n] in choices or puzzle.lines[n].slack < 0}
        if not survives(board, numbers, self._budget, doubted):
            self.clauses.add_bool_or([])
            return Cells([], puzzle.palette)
        cells = add_cells(self.clauses, puzzle, self._budget, board)
        for number, line in enumerate(puzzle.lines):
            if line in choices:
                self.add_line(line, cells, choices[line])
            elif number in doubted or board.open_cells(number):
                self._budget.check()
                add_runs(self.clauses, cells, line)
        return cells

    def add_line(self, line: Line, cells: Cells, choices: Choices) -> Literal:
        """Require the line to meet one of its clues, or be given up. Returns the latter's guard."""
        costs: dict[Literal, int] = {}
        own = [literal for cell in along(line, cells.literals) for literal in cell]
        for blocks, cost in choices.clues.items():
            self._budget.check()
            guard = self._guards[read := replace(line, blocks=blocks)] = self.new_guard()
            costs[guard] = cost
            with self.clauses.only_if(guard):
                add_runs(self.clauses, cells, read)
            if blocks != line.blocks and not all(block.length for block in blocks):
                self.open_cells[guard] = own
        given_up = FALSE
        if choices.give_up is not None:
            costs[given_up := self.new_guard()] = choices.give_up
            self.open_cells[given_up] = own
        self.choose_one(costs)
        return given_up

    def new_guard(self) -> Literal:
        """A literal for one option of a choice."""
        return self.clauses.new_bool_var("guard")

    def choose_one(self, costs: Mapping[Literal, int]) -> None:
        """Exactly one guard is true, and its cost is paid.

        Each level of cost has a literal that means "this much or more". A core then needs only one
        literal for the whole choice, and not one for each guard.
        """
        costs = {guard: cost for guard, cost in costs.items() if guard != FALSE}
        self.clauses.add_exactly_one(list(costs))
        self._options += costs
        for lower, level in pairwise(sorted({0, *costs.values()})):
            step = self.clauses.new_bool_var("step")
            self.costs[step] = level - lower
            dear = [guard for guard, cost in costs.items() if cost >= level]
            self.clauses.add_bool_or([~step, *dear])
            for guard in dear:
                self.clauses.add_implication(guard, step)

    def cheapest(
        self, work: float = math.inf, most: int | None = None, held: Sequence[Literal] = ()
    ) -> cpsat.Outcome:
        """Search for the cheapest reading, up to the cost `most`, with the `held` literals true."""
        cpsat.minimise(cp := cpsat.BareModel(self._loaded()), self.costs, most)
        cpsat.require_all(cp, held)
        return cpsat.run(cp, self._budget, CORE_GUIDED, work)

    def within(self, cost: int, work: float = math.inf) -> cpsat.Outcome:
        """Search for any reading that costs no more than this."""
        if [] in self.clauses.clauses[:2]:  # line logic has refuted it
            return cpsat.Outcome("infeasible")
        cpsat.require_sum(cp := cpsat.BareModel(self._loaded()), self.costs, 0, cost)
        return cpsat.run(cp, self._budget, cpsat.LEAN, work)

    def chosen(self, outcome: cpsat.Outcome) -> list[Line]:
        """The lines that had a choice and were not given up, with the clues chosen."""
        return [line for line, guard in self._guards.items() if outcome.values[guard]]

    def rule_out(self, lines: Iterable[Line]) -> None:
        """Forbid each of these lines to take the clue that it has here."""
        cpsat.require_all(self._loaded(), [~self._guards[line] for line in lines])

    def alternatives(
        self, outcome: cpsat.Outcome, cost: int, work: float, held: Sequence[Literal] = ()
    ) -> Iterator[cpsat.Outcome]:
        """Search again and again for another reading within the cost. It may repeat some clues."""
        while outcome.found and work > 0:
            self._forbid(outcome)
            yield (outcome := self.cheapest(work, cost, held))
            work -= max(outcome.work, LEAST_WORK)

    def _forbid(self, outcome: cpsat.Outcome) -> None:
        """Require a different guard from this solution's, or a change in its `open_cells`."""
        values = outcome.values
        held = [guard for guard in self._options if values[guard]]
        held += [literal for guard in held for literal in self.open_cells.get(guard, ())]
        true = [lit for lit in held if (values[lit] if lit >= 0 else not values[~lit])]
        cpsat.require_any(self._loaded(), [~literal for literal in true])

    def _loaded(self) -> cpsat.BareModel:
        self._cp = self._cp or self.clauses.to_model(self._budget)
        return self._cp


def _reading(puzzle: Puzzle, choices: Mapping[Line, Choices], solution: Picture) -> Reading:
    """The reading that a picture shows. Its cost is worked out afresh, as a check on the model."""
    cost, changed = 0, []
    for line, (clues, give_up) in choices.items():
        cells = along(line, solution.cells)
        met = [price for blocks, price in clues.items() if meets(cells, blocks)]
        cost += min(met if give_up is None else [*met, give_up])
        if not meets(cells, line.blocks):
            changed.append(replace(line, blocks=blocks_of_cells(cells)))
    edits = [Edit("rewritten", line.axis, line.index, line.blocks) for line in changed]
    verify(as_read := mended(puzzle, edits), solution)
    return Reading(as_read, solution, cost, tuple(changed))
