"""A whole puzzle in either model: the shared cells, then every line."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.limits import MAX_MODEL_SIZE
from cpmodels.nonogram.board import Board, Span
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models import ModelName, runs
from cpmodels.nonogram.models.cells import CellLiterals, Cells, add_cells
from cpmodels.nonogram.models.clauses import FALSE, TRUE, Formula, Literal
from cpmodels.nonogram.palette import FILLED
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

if TYPE_CHECKING:
    from ortools.sat.python import cp_model


@dataclass(frozen=True)
class Presolved:
    """What presolve hands on, so that the model leaves out all that is settled."""

    board: Board
    spans: Mapping[Line, Sequence[Span]]
    """Where the blocks may still lie, for each line that has an open cell."""
    hope: Picture | None = None
    """A picture near a solution, for the search to try first."""
    hoped_spans: Mapping[Line, Sequence[Span]] = field(default_factory=dict)


def encode(
    puzzle: Puzzle, model: ModelName, budget: Budget, presolved: Presolved | None = None
) -> tuple[cp_model.CpModel, Cells]:
    """The puzzle as a `CpModel`. Raises `GaveUpError` if it is too large, or time runs out."""
    if model == "runs":
        formula, cells = run_formula(puzzle, budget, presolved)
        return formula.to_cp_model(budget), cells
    return _automaton_model(puzzle, budget, presolved)


def run_formula(
    puzzle: Puzzle, budget: Budget, presolved: Presolved | None = None
) -> tuple[Formula, Cells]:
    """The run model, as clauses that any SAT solver could take."""
    check_model_size(puzzle, "runs", presolved)
    formula, cells = _cell_formula(puzzle, budget, presolved)
    for line in _open_lines(puzzle, presolved):
        budget.check()
        spans = presolved.spans[line] if presolved else None
        hope = presolved.hoped_spans.get(line) if presolved else None
        runs.add_line(formula, line, cells.of_line(line), spans, hope)
    return formula, cells


def _automaton_model(
    puzzle: Puzzle, budget: Budget, presolved: Presolved | None
) -> tuple[cp_model.CpModel, Cells]:
    from cpmodels.nonogram.models import automaton

    check_model_size(puzzle, "automaton", presolved)
    formula, cells = _cell_formula(puzzle, budget, presolved)
    cp = formula.to_cp_model(budget)
    colour = cache(lambda cell: colour_variable(cp, cell))  # a row and a column share each
    for line in _open_lines(puzzle, presolved):
        budget.check()
        automaton.add_line(cp, line, [colour(cell) for cell in cells.of_line(line)])
    return cp, cells


def _cell_formula(
    puzzle: Puzzle, budget: Budget, presolved: Presolved | None
) -> tuple[Formula, Cells]:
    formula = Formula()
    board, hope = (presolved.board, presolved.hope) if presolved else (None, None)
    return formula, add_cells(formula, puzzle, budget, board, hope)


def _open_lines(puzzle: Puzzle, presolved: Presolved | None) -> Sequence[Line]:
    return list(presolved.spans) if presolved else puzzle.lines


def colour_variable(cp: cp_model.CpModel, cell: CellLiterals) -> cp_model.IntVar:
    """A variable whose value is the cell's colour."""
    if TRUE in cell:
        return cp.new_constant(cell.index(TRUE))
    if len(cell) == 2 and cell[FILLED] > 0:
        return cp.get_bool_var_from_proto_index(cell[FILLED])
    colour = cp.new_int_var(0, len(cell) - 1, "")
    for index, literal in enumerate(cell):
        if literal != FALSE:
            cp.add(colour == index).only_enforce_if(cp_literal(cp, literal))
            cp.add(colour != index).only_enforce_if(cp_literal(cp, ~literal))
    return colour


def cp_literal(cp: cp_model.CpModel, literal: Literal) -> cp_model.LiteralT:
    """A numbered literal as the object that `CpModel`'s methods take."""
    variable = cp.get_bool_var_from_proto_index(max(literal, ~literal))
    return variable if literal >= 0 else ~variable


def check_model_size(puzzle: Puzzle, model: ModelName, presolved: Presolved | None = None) -> None:
    """Raise `GaveUpError` if the model would be past the limit, before any of it is built."""
    open_cells = puzzle.width * puzzle.height
    if presolved:
        open_cells = sum(
            presolved.board.open_cells(row).bit_count() for row in range(puzzle.height)
        )
    size = open_cells * len(puzzle.palette)
    for line in _open_lines(puzzle, presolved):
        places = max(0, line.slack + 1)
        if model == "automaton":  # CP-SAT unrolls it: each state at each place, with two arcs
            size += 2 * places * (line.size - places + 2)
        elif presolved:  # each rule has about a clause for each place of each block
            size += 4 * sum(span.starts.bit_count() for span in presolved.spans[line])
        else:
            size += 4 * places * len(line.blocks)
    if size > MAX_MODEL_SIZE:
        raise GaveUpError(
            f"the {model} model is too large to build: "
            f"about {size:,} constraints, and the limit is {MAX_MODEL_SIZE:,}"
        )
