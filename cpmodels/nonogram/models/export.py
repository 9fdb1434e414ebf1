"""A puzzle's model as a file, so that another solver can check our verdict.

`unique` and `impossible` are claims that no checker of pictures can confirm. But the model of an
impossible puzzle is unsatisfiable, and so is that of a unique one with its solution forbidden.
Nothing is presolved, so the check owes nothing to our own deductions.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError
from cpmodels.nonogram.findings import solves
from cpmodels.nonogram.models import ModelLike, as_model, name_of, runs, whole_puzzle
from cpmodels.nonogram.models.cells import Cells
from cpmodels.nonogram.models.clauses import Clauses, Literal
from cpmodels.nonogram.models.encoding import encode_as_objects, run_clauses
from cpmodels.nonogram.models.search import forbid
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

if TYPE_CHECKING:
    from ortools.sat.python.cp_model_helper import ConstraintProto

MODEL_FORMATS = ("cnf", "pb", "pbtxt")


def export(
    puzzle: Puzzle, format: str, model: ModelLike = "runs", forbidden: Sequence[Picture] = ()
) -> bytes:
    """The model, less the `forbidden` solutions, as DIMACS or CP-SAT's binary or text file."""
    for picture in forbidden:
        # Forbidding a picture that is no solution would make a unique puzzle look ambiguous.
        if picture.undecided or not solves(puzzle, picture):
            raise InputError("the picture to forbid is not a solution of this puzzle")
    try:
        if format == "cnf":
            return _dimacs(puzzle, model, forbidden).encode()
        return _cp_sat_file(puzzle, model, forbidden, format)
    except GaveUpError as too_large:
        raise InputError(str(too_large)) from None


def _dimacs(puzzle: Puzzle, model: ModelLike, forbidden: Sequence[Picture]) -> str:
    is_runs = as_model(model) is runs.add_line
    formula, cells = run_clauses(puzzle, Budget()) if is_runs else _as_clauses(puzzle, model)
    for picture in forbidden:
        formula.add_bool_or(cells.differing_from(picture))
    clauses = [" ".join([*map(_number, clause), "0"]) for clause in _clauses(formula)]
    comments = (f"c {comment}" for comment in _comments(puzzle, cells, len(forbidden), is_runs))
    return "\n".join([*comments, f"p cnf {len(formula.names)} {len(clauses)}", *clauses, ""])


def _as_clauses(puzzle: Puzzle, model: ModelLike) -> tuple[Clauses, Cells]:
    """A model that was built as a `CpModel`, if all its constraints are over Booleans."""
    # In colour, each cell has an integer too. No clause can hold one, so its links are left out.
    bare, *_ = encode_as_objects(puzzle, whole_puzzle(lambda *_: None), Budget())
    links = {n for n, constraint in enumerate(bare.proto.constraints) if constraint.has_linear()}
    cp, cells, _ = encode_as_objects(puzzle, model, Budget())
    if refusal := cp.validate():
        raise InputError(f"CP-SAT refused the model: {' '.join(refusal.split())}")
    formula = Clauses()
    formula.names = [""] * len(cp.proto.variables)
    for index, variable in enumerate(cp.proto.variables):
        if list(variable.domain) in ([0, 0], [1, 1]):
            formula.add_bool_or([index if variable.domain[0] else ~index])
    for number, constraint in enumerate(cp.proto.constraints):
        if number in links:
            continue
        if (clauses := _clauses_of(constraint)) is None:
            raise InputError(
                f"the model {name_of(model)} is not made of clauses, and a cnf holds only those; "
                "write it as pb or pbtxt"
            )
        unless = [~literal for literal in constraint.enforcement_literal]
        formula.clauses += ([*unless, *clause] for clause in clauses)
    return formula, cells


def _clauses_of(constraint: ConstraintProto) -> list[Sequence[Literal]] | None:
    """What a Boolean constraint says where it is enforced. None for any other kind."""
    if constraint.has_bool_or():
        return [list(constraint.bool_or.literals)]
    if constraint.has_bool_and():
        return [[literal] for literal in constraint.bool_and.literals]
    if constraint.has_at_most_one():
        return _no_two(list(constraint.at_most_one.literals))
    if constraint.has_exactly_one():
        choice = list(constraint.exactly_one.literals)
        return [choice, *_no_two(choice)]
    return None


def _no_two(literals: Sequence[Literal]) -> list[Sequence[Literal]]:
    return [(~one, ~other) for one, other in combinations(literals, 2)]


def _clauses(formula: Clauses) -> Iterator[Sequence[Literal]]:
    """The clauses, then each "exactly one" as "at least one" and "no two"."""
    yield from formula.clauses
    for choice in formula.choices:
        yield choice
        yield from _no_two(choice)


def _number(literal: Literal) -> str:
    """DIMACS counts variables from 1, and negates with a minus sign, as `~v` has done already."""
    return str(literal + 1 if literal >= 0 else literal)


def _comments(puzzle: Puzzle, cells: Cells, forbidden: int, is_runs: bool) -> Iterator[str]:
    model, means = ("The run model", "is one") if is_runs else ("A user's model", "shows a")
    yield f"{model} of a nonogram, {puzzle.width} cells wide and {puzzle.height} high."
    yield f"Each satisfying assignment {means} solution. Solutions forbidden: {forbidden}."
    yield "Each line 'cell ROW COLUMN COLOUR LITERAL' says when a cell has a colour. A cell with"
    yield "none of these is empty. Rows and columns count from 0, and colours from 1."
    yield "Variable 1 is always true, and the remaining variables place the blocks."
    for row, line in enumerate(cells.literals):
        for column, cell in enumerate(line):
            for colour in range(1, len(cell)):
                yield f"cell {row} {column} {colour} {_number(cell[colour])}"


def _cp_sat_file(
    puzzle: Puzzle, model: ModelLike, forbidden: Sequence[Picture], format: str
) -> bytes:
    cp, cells, _ = encode_as_objects(puzzle, model, Budget())
    for picture in forbidden:
        forbid(cp, cells, picture)
    # CP-SAT writes only to a path, and not atomically, so it gets a path of its own.
    with TemporaryDirectory() as folder:
        draft = Path(folder, f"model.{format}")
        if not cp.export_to_file(str(draft)):
            raise InputError(f"cannot write the model in the temporary folder {folder}")
        return draft.read_bytes()
