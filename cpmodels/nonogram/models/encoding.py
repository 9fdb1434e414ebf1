"""A whole puzzle in any model: the shared cells, then every line, or all of them at once.

Given a `board` on which line logic has finished, the model leaves out all that is settled there.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from cpmodels import cpsat
from cpmodels.budget import LOADING, Budget
from cpmodels.errors import GaveUpError
from cpmodels.limits import MAX_MODEL_SIZE
from cpmodels.nonogram import lines
from cpmodels.nonogram.board import Board, Span, positions
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models import (
    ModelLike,
    as_model,
    automaton,
    call_model,
    is_whole_puzzle,
    name_of,
    runs,
)
from cpmodels.nonogram.models.cells import Cells, CellVariables, LineCells, add_cells, along
from cpmodels.nonogram.models.clauses import Clauses
from cpmodels.nonogram.puzzle import Puzzle

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

OpenLines = Mapping[Line, Sequence[Span] | None]
"""The lines to encode, each with where its blocks may still lie, if presolve has found that."""


class Encoded(NamedTuple):
    """A puzzle's CP-SAT model, and the literals of its cells."""

    cp: cpsat.HasProto
    cells: Cells


class PuzzleCells(list[list["IntVar"]]):
    """The colour variables of a puzzle, in rows. `has[row][column][colour]` is a literal."""

    def __init__(self, puzzle: Puzzle, variables: CellVariables, budget: Budget) -> None:
        rows = [variables.of_line(line) for line in puzzle.lines[: puzzle.height]]
        super().__init__(rows)
        self.has = [row.has for row in rows]
        self._variables, self._budget = variables, budget

    def of(self, line: Line) -> LineCells:
        """The cells of one of `puzzle.lines`, as a line model takes them."""
        self._budget.check()  # our only chance to look at the clock while the model is built
        return self._variables.of_line(line)


def encode(puzzle: Puzzle, model: ModelLike, budget: Budget, board: Board | None = None) -> Encoded:
    """The model, built the quickest way. Raises `GaveUpError` if too large, or out of time."""
    with budget.stage("building"):
        if as_model(model) is not runs.add_line:
            return Encoded(*encode_as_objects(puzzle, model, budget, board)[:2])
        clauses, cells = run_clauses(puzzle, budget, board)
        return Encoded(clauses.to_model(budget), cells)


def encode_as_objects(
    puzzle: Puzzle, model: ModelLike, budget: Budget, board: Board | None = None
) -> tuple[CpModel, Cells, CellVariables]:
    """The model as a real `CpModel` with named variables, to which more can be added."""
    function, open_lines = as_model(model), _open_lines(puzzle, model, budget, board)
    with budget.stage(LOADING):
        from ortools.sat.python import cp_model
    cells = add_cells(clauses := Clauses(named=True), puzzle, budget, board)
    if function is runs.add_line:
        _add_all_runs(clauses, cells, open_lines, budget)
    clauses.load_into(cp := cp_model.CpModel(), budget)
    variables = CellVariables(cp, cells, budget)
    if any(line.slack < 0 for line in open_lines):
        cp.add_bool_or([])  # no model need cope with a clue that does not fit
    elif is_whole_puzzle(function):
        call_model(function, cp, puzzle, PuzzleCells(puzzle, variables, budget))
    elif function is not runs.add_line:
        for line in open_lines:
            budget.check()
            call_model(function, cp, line, variables.of_line(line))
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
    if line.slack < 0:
        clauses.add_bool_or([])
        return
    places = [runs.Places([*positions(starts)], [*positions(ends)]) for starts, ends in spans or ()]
    literals = LineCells([], along(line, cells.literals))  # it needs no colour variables
    runs.add_line(cast("CpModel", clauses), line, literals, places)


def _add_all_runs(clauses: Clauses, cells: Cells, open_lines: OpenLines, budget: Budget) -> None:
    for line, spans in open_lines.items():
        budget.check()
        add_runs(clauses, cells, line, spans)


def loading_work(board: Board, budget: Budget) -> float:
    """About the work of building the run model of a board and handing it to CP-SAT."""
    return cpsat.CONSTRAINT_WORK * _size(board.puzzle, "runs", _spans(board, budget), board)


def check_model_size(puzzle: Puzzle, model: ModelLike) -> None:
    """Raise `GaveUpError` if the model would be past the limit, before any of it is built."""
    _open_lines(puzzle, model, Budget(), None)


def _open_lines(puzzle: Puzzle, model: ModelLike, budget: Budget, board: Board | None) -> OpenLines:
    board = None if is_whole_puzzle(model) else board  # such a model may constrain any line
    open_lines = _spans(board, budget) if board else dict.fromkeys(puzzle.lines)
    if (size := _size(puzzle, model, open_lines, board)) > MAX_MODEL_SIZE:
        raise GaveUpError(
            f"the {name_of(model)} model is too large to build: "
            f"about {size:,} constraints, and the limit is {MAX_MODEL_SIZE:,}"
        )
    return open_lines


def _spans(board: Board, budget: Budget) -> OpenLines:
    spans = {}
    for number, line in enumerate(board.puzzle.lines):
        budget.check()
        if board.open_cells(number):
            spans[line] = lines.spans(line.blocks, board.masks[number], line.size)
    return spans


def _size(puzzle: Puzzle, model: ModelLike, open_lines: OpenLines, board: Board | None) -> int:
    """About how many constraints there would be. A user's model is taken to be like the runs."""
    size = (board.undecided if board else puzzle.width * puzzle.height) * len(puzzle.palette)
    for line, spans in open_lines.items():
        places = max(0, line.slack + 1)
        if as_model(model) is automaton.add_line:  # unrolled: each state at each place, two arcs
            size += 2 * places * (line.size - places + 2)
        elif spans:  # each rule has about a clause for each place of each block
            size += 4 * sum(span.starts.bit_count() for span in spans)
        else:
            size += 4 * places * len(line.blocks)
    return size
