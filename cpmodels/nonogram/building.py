"""A puzzle's `CpModel`, open to the user's own constraints."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError, whole_number
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models import ModelLike, runs
from cpmodels.nonogram.models.cells import CellVariables
from cpmodels.nonogram.models.encoding import encode_as_objects
from cpmodels.nonogram.models.search import Search
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.solving import vetted

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    """What `build_model` returns. Add constraints to `cp`, then call `solve`."""

    puzzle: Puzzle
    cp: CpModel
    cells: list[list[IntVar]]
    """`cells[row][column]` is the cell's colour: a Boolean in a black-and-white puzzle."""
    _variables: CellVariables
    _search: Search
    _board: Board | None
    """What presolve has deduced, if it was asked for."""
    _size: tuple[int, int]
    """Of the model as it was built."""
    _starts: dict[Line, list[IntVar]] = field(default_factory=dict)

    def start(self, line: Line, block: int) -> IntVar:
        """The variable for the first cell of a block. `line` is one of `puzzle.lines`.

        Blocks and cells count from 0.
        """
        if line not in self.puzzle.lines:
            raise InputError(f"line: expected one of puzzle.lines, not {line!r:.40}")
        if not line.blocks or line.slack < 0:
            raise InputError(f"line: {line} has no block that fits")
        block = whole_number(f"block of {line}", block, 0, len(line.blocks) - 1)
        if line not in self._starts:  # the run model finds the blocks, whatever made the rest
            self._starts[line] = []
            for number, run in enumerate(
                runs.add_line(self.cp, line, self._variables.of_line(line))
            ):
                first, last = run.places.starts[0], run.places.starts[-1]
                start = self.cp.new_int_var(first, last, f"{line}, block {number + 1} start")
                self.cp.add(start == last - sum(run.started[first:last]))
                self._starts[line].append(start)
        return self._starts[line][block]

    def solve(
        self,
        *,
        max_solutions: int = 2,
        time_limit: float | None = None,
        workers: int = 1,
        seed: int = 0,
        parameters: Mapping[str, object] | None = None,
    ) -> Result:
        """Solve the model as it stands, added constraints included. It is left unchanged.

        `parameters` are fields of CP-SAT's `SatParameters`. They replace our tuned ones, so an
        empty dictionary gives CP-SAT's defaults, and `PARAMETERS | {...}` changes just some.
        """
        budget = Budget(time_limit, workers, seed)
        wanted = whole_number("max_solutions", max_solutions, 1)
        cpsat.check_parameters(parameters)
        search, board = replace(self._search), self._board or Board.start(self.puzzle)
        method = engine.Method(search, self._board is not None, parameters)
        findings = engine.solutions(board, budget, wanted, method)
        findings.reason = findings.stopped or findings.reason
        result, first = findings.result(budget), search.first
        if cpsat.size(self.cp) == self._size:  # nothing was added, so it is about the puzzle
            result = vetted(result, search.model, budget, wanted)
        if first is None:
            return result
        optimal = None if first.objective is None else first.status == "optimal"
        assignment = cpsat.Assignment(self.cp, first.values)
        return replace(result, objective=first.objective, optimal=optimal, _assignment=assignment)

    def __repr__(self) -> str:
        variables, constraints = cpsat.size(self.cp)
        return f"<Model of {self.puzzle!r}: {variables:,} variables, {constraints:,} constraints>"


def build_model(puzzle: Puzzle, model: ModelLike = "runs", *, presolve: bool = False) -> Model:
    """The whole puzzle as a CP-SAT model: `"runs"`, `"automaton"`, or a model of your own.

    With `presolve=True`, the cells that deduction decides are constants, and `solve` also tries
    the solutions of belief propagation against the whole model.
    """
    require_puzzle(puzzle)
    budget, board = Budget(), Board.start(puzzle)
    # A contradiction is left for CP-SAT to find again, so that the model is still whole.
    deduced = board if presolve and engine.deduce(board, budget, probe=True) else None
    try:
        cp, cells, variables = encode_as_objects(puzzle, model, budget, deduced)
    except GaveUpError as too_large:
        raise InputError(str(too_large)) from None
    search = Search(cp, cells, model, is_extended=True)
    return Model(puzzle, cp, variables.colours, variables, search, deduced, cpsat.size(cp))


def search_of(model: Model) -> tuple[Search, Board | None]:
    """A copy of the model as it stands, less any objective, and what presolve has deduced."""
    return replace(model._search, cp=cpsat.without_objective(model.cp)), model._board
