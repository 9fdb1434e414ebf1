"""A whole puzzle in either model: the shared cells, then every line.

Given a `board` on which line logic has finished, the model leaves out all that is settled there.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, cast

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.limits import MAX_MODEL_SIZE
from cpmodels.nonogram.board import Board, Span, positions
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models import ModelName, automaton, runs
from cpmodels.nonogram.models.cells import Cells, CellVariables, LineCells, add_cells, along
from cpmodels.nonogram.models.clauses import Clauses
from cpmodels.nonogram.presolve import lines
from cpmodels.nonogram.puzzle import Puzzle

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

OpenLines = Mapping[Line, Sequence[Span] | None]
"""The lines to encode, each with where its blocks may still lie, if presolve has found that."""


def encode(
    puzzle: Puzzle, model: ModelName, budget: Budget, board: Board | None = None
) -> tuple[cpsat.HasProto, Cells]:
    """The model, built the quickest way. Raises `GaveUpError` if too large, or out of time."""
    if model == "runs":
        clauses, cells = run_clauses(puzzle, budget, board)
        return clauses.to_model(budget), cells
    return encode_as_objects(puzzle, model, budget, board)[:2]


def encode_as_objects(
    puzzle: Puzzle, model: ModelName, budget: Budget, board: Board | None = None
) -> tuple[CpModel, Cells, CellVariables]:
    """The model as a real `CpModel` with named variables, to which more can be added."""
    from ortools.sat.python import cp_model

    open_lines = _open_lines(puzzle, model, budget, board)
    cells = add_cells(clauses := Clauses(named=True), puzzle, budget, board)
    if model == "runs":
        _add_all_runs(clauses, cells, open_lines, budget)
    cpsat.load(cp := cp_model.CpModel(), clauses.fields(), budget)
    variables = CellVariables(cp, cells, budget)
    if model != "runs":
        for line in open_lines:
            budget.check()
            automaton.add_line(cp, line, variables.of_line(line))
    return cp, cells, variables


def run_clauses(
    puzzle: Puzzle, budget: Budget, board: Board | None = None
) -> tuple[Clauses, Cells]:
    """The run model, as clauses that any SAT solver could take."""
    open_lines = _open_lines(puzzle, "runs", budget, board)
    cells = add_cells(clauses := Clauses(), puzzle, budget, board)
    _add_all_runs(clauses, cells, open_lines, budget)
    return clauses, cells


def add_runs(
    clauses: Clauses, cells: Cells, line: Line, spans: Sequence[Span] | None = None
) -> None:
    """Have the run model write one line into the clause list, as it would into a `CpModel`."""
    places = [runs.Places([*positions(starts)], [*positions(ends)]) for starts, ends in spans or ()]
    literals = LineCells([], along(line, cells.literals))  # it needs no colour variables
    runs.add_line(cast("CpModel", clauses), line, literals, places)


def _add_all_runs(clauses: Clauses, cells: Cells, open_lines: OpenLines, budget: Budget) -> None:
    for line, spans in open_lines.items():
        budget.check()
        add_runs(clauses, cells, line, spans)


def _open_lines(puzzle: Puzzle, model: ModelName, budget: Budget, board: Board | None) -> OpenLines:
    if board is None:
        check_model_size(puzzle, model)
        return dict.fromkeys(puzzle.lines)
    spans = {}
    for number, line in enumerate(puzzle.lines):
        budget.check()
        if board.open_cells(number):
            spans[line] = lines.spans(line.blocks, board.masks[number], line.size)
    open_cells = sum(board.open_cells(row).bit_count() for row in range(puzzle.height))
    _check_size(model, open_cells * len(puzzle.palette), spans)
    return spans


def check_model_size(puzzle: Puzzle, model: ModelName) -> None:
    """Raise `GaveUpError` if the model would be past the limit, before any of it is built."""
    literals = puzzle.width * puzzle.height * len(puzzle.palette)
    _check_size(model, literals, dict.fromkeys(puzzle.lines))


def _check_size(model: ModelName, size: int, open_lines: OpenLines) -> None:
    for line, spans in open_lines.items():
        places = max(0, line.slack + 1)
        if model == "automaton":  # CP-SAT unrolls it: each state at each place, with two arcs
            size += 2 * places * (line.size - places + 2)
        elif spans:  # each rule has about a clause for each place of each block
            size += 4 * sum(span.starts.bit_count() for span in spans)
        else:
            size += 4 * places * len(line.blocks)
    if size > MAX_MODEL_SIZE:
        raise GaveUpError(
            f"the {model} model is too large to build: "
            f"about {size:,} constraints, and the limit is {MAX_MODEL_SIZE:,}"
        )
