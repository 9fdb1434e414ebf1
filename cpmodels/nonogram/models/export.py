"""A puzzle's model as a file, so that another solver can check our verdict.

`unique` and `impossible` are claims that no checker of pictures can confirm. But the model of an
impossible puzzle is unsatisfiable, and so is that of a unique one with its solution forbidden.
Nothing is presolved, so the check owes nothing to our own deductions.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError
from cpmodels.nonogram.findings import solves
from cpmodels.nonogram.models import ModelName
from cpmodels.nonogram.models.cells import Cells
from cpmodels.nonogram.models.clauses import Clauses, Literal
from cpmodels.nonogram.models.encoding import encode_as_objects, run_clauses
from cpmodels.nonogram.models.search import forbid
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

MODEL_FORMATS = ("cnf", "pb", "pbtxt")


def export(
    puzzle: Puzzle, format: str, model: ModelName = "runs", forbidden: Sequence[Picture] = ()
) -> bytes:
    """The model, less the `forbidden` solutions, as DIMACS or CP-SAT's binary or text file."""
    for picture in forbidden:
        # Forbidding a picture that is no solution would make a unique puzzle look ambiguous.
        if picture.undecided or not solves(puzzle, picture):
            raise InputError("the picture to forbid is not a solution of this puzzle")
    if format == "cnf" and model != "runs":
        raise InputError(f"only the runs model is made of clauses; write {model} as pb or pbtxt")
    try:
        if format == "cnf":
            return _dimacs(puzzle, forbidden).encode()
        return _cp_sat_file(puzzle, model, forbidden, format)
    except GaveUpError as too_large:
        raise InputError(str(too_large)) from None


def _dimacs(puzzle: Puzzle, forbidden: Sequence[Picture]) -> str:
    formula, cells = run_clauses(puzzle, Budget())
    for picture in forbidden:
        formula.add_bool_or(cells.differing_from(picture))
    clauses = [" ".join([*map(_number, clause), "0"]) for clause in _clauses(formula)]
    comments = (f"c {comment}" for comment in _comments(puzzle, cells, len(forbidden)))
    return "\n".join([*comments, f"p cnf {len(formula.names)} {len(clauses)}", *clauses, ""])


def _clauses(formula: Clauses) -> Iterator[Sequence[Literal]]:
    """The clauses, then each "exactly one" as "at least one" and "no two"."""
    yield from formula.clauses
    for choice in formula.choices:
        yield choice
        yield from ((~one, ~other) for one, other in combinations(choice, 2))


def _number(literal: Literal) -> str:
    """DIMACS counts variables from 1, and negates with a minus sign, as `~v` has done already."""
    return str(literal + 1 if literal >= 0 else literal)


def _comments(puzzle: Puzzle, cells: Cells, forbidden: int) -> Iterator[str]:
    yield f"The run model of a nonogram, {puzzle.width} cells wide and {puzzle.height} high."
    yield f"Each satisfying assignment is one solution. Solutions forbidden: {forbidden}."
    yield "Each line 'cell ROW COLUMN COLOUR LITERAL' says when a cell has a colour. A cell with"
    yield "none of these is empty. Rows and columns count from 0, and colours from 1."
    yield "Variable 1 is always true, and the remaining variables place the blocks."
    for row, line in enumerate(cells.literals):
        for column, cell in enumerate(line):
            for colour in range(1, len(cell)):
                yield f"cell {row} {column} {colour} {_number(cell[colour])}"


def _cp_sat_file(
    puzzle: Puzzle, model: ModelName, forbidden: Sequence[Picture], format: str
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
