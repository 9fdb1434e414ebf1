"""Comparing a model with the reference: it must admit just the same sets of covered cells."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Unpack

from cpmodels.budget import Budget
from cpmodels.drawing import NotebookImage
from cpmodels.errors import GaveUpError, InputError
from cpmodels.experiments.validation import Built, Failure, Mismatch, Report, first_failure
from cpmodels.tetromino import display
from cpmodels.tetromino.board import Board
from cpmodels.tetromino.experiments import cases
from cpmodels.tetromino.experiments.sources import Sources, puzzles_in
from cpmodels.tetromino.formats import read
from cpmodels.tetromino.inventory import Pieces
from cpmodels.tetromino.own_models import Cells, ModelFunction, as_model, encode, name_of
from cpmodels.tetromino.puzzle import Puzzle, PuzzleOptions
from cpmodels.tetromino.shapes import Cell, Placement
from cpmodels.tetromino.vetting import as_one_piece, cut_into_pieces
from cpmodels.text import counted

MOST_SPELLED_CELLS = 100  # a larger grid is left to the picture
MOST_NAMED_PIECES = 10


@dataclass(frozen=True, repr=False)
class Counterexample(Failure):
    """A case that a model gets wrong."""

    puzzle: Puzzle
    cells: tuple[Cell, ...] | None
    """The covered cells that the model wrongly admits or forbids. None if it is invalid."""
    placements: tuple[Placement, ...]
    """If it forbids them, the pieces that cover those cells."""

    def _board_(self) -> Board:
        pieces = self.placements or as_one_piece(frozenset(self.cells or ()))
        return Board(self.puzzle.grid, False, pieces, self.sentence)

    def _repr_svg_(self) -> str | None:
        return display.svg(self._board_())

    def _repr_png_(self) -> NotebookImage:
        return display.png(self._board_())


@dataclass(frozen=True, repr=False)
class Validation(Report):
    """What `validate` found. It is true if the model passed."""

    model: str
    puzzles: int
    """How many puzzles the model got right."""
    counterexample: Counterexample | None

    @property
    def _tried(self) -> str:
        return counted(self.puzzles, "puzzle")

    def _board_(self) -> Board:
        if self.counterexample is None:
            raise InputError("there is no counterexample to draw, since the model passed")
        return self.counterexample._board_()

    def _repr_svg_(self) -> str | None:
        return None if self.ok else display.svg(self._board_())

    def _repr_png_(self) -> NotebookImage | None:
        return None if self.ok else display.png(self._board_())


def validate(
    model: str | ModelFunction,
    pieces: Pieces | None = None,
    *,
    puzzles: Sources = (),
    **rules: Unpack[PuzzleOptions],
) -> Validation:
    """Compare a model with the reference, and find the smallest case that it gets wrong.

    The cases have the `pieces` and the `rules` that you give, as for `Puzzle`: by default, one
    tetromino. Your own `puzzles` come after them. An exception in the model is raised, with a note
    of the grid that it was given.
    """
    function, sample = as_model(model), Puzzle([[0]], pieces, **rules)
    extra = puzzles_in(puzzles, partial(read, pieces=pieces, **rules))
    all_cases = [*cases.usual(sample), *(cases.of_puzzle(puzzle) for _, puzzle in extra)]
    passed, found = first_failure(all_cases, partial(_check, function))
    if not found and not any(case.answers for case in all_cases):
        raise InputError(
            "pieces: too many or too large for the usual cases; use fewer, or add your own puzzles"
        )
    return Validation(name_of(model), passed, found)


def _check(model: ModelFunction, case: cases.Case) -> Counterexample | None:
    def is_answer(cells: Cells) -> bool:
        may_be = not case.is_complete
        return may_be and bool(cut_into_pieces(cells, case.puzzle, 1, Budget()).answers)

    try:
        encoded = encode(case.puzzle, model, Budget())
    except GaveUpError as too_large:
        raise InputError(str(too_large)) from None
    built = Built(encoded.cp, encoded.cp.validate(), encoded.showing, encoded.cells_in)
    wrong = built.mismatch(case.answers, is_answer)
    return _counterexample(name_of(model), case, wrong) if wrong else None


def _counterexample(name: str, case: cases.Case, wrong: Mismatch[Cells]) -> Counterexample:
    puzzle, cells = case.puzzle, wrong.answer
    pieces = () if cells is None else case.answers.get(cells, ())
    if cells is None:
        detail = f"CP-SAT says: {wrong.refusal}"
    elif wrong.fault == "forbids too much":
        detail = f"it rules out {_named(pieces)}{_spelled(puzzle, cells)}"
    else:
        covering = f"covering {counted(len(cells), 'cell')}{_spelled(puzzle, cells)}"
        is_exact = puzzle.pieces is not None and not puzzle.at_most
        count = f" with {counted(puzzle.pieces or 0, 'piece')}" if is_exact else ""
        detail = f"it allows {covering}, which no answer{count} does"
    place = f"on {counted(puzzle.height, 'row')} by {counted(puzzle.width, 'column')}"
    sentence = f"The model {name} {wrong.fault}: {place}, {detail}."
    listed = None if cells is None else tuple(sorted(cells))
    return Counterexample(wrong.fault, sentence, puzzle, listed, pieces)


def _named(pieces: Iterable[Placement]) -> str:
    names = [piece.piece for piece in pieces]
    if not 0 < len(names) <= MOST_NAMED_PIECES:
        return f"an answer with {counted(len(names), 'piece')}"
    return f"the piece {names[0]}" if len(names) == 1 else f"the pieces {', '.join(names)}"


def _spelled(puzzle: Puzzle, cells: Cells) -> str:
    """` ("###/x#.")`, with `#` for a covered cell and `x` for a hole."""
    if puzzle.height * puzzle.width > MOST_SPELLED_CELLS:
        return ""
    rows = (
        "".join("#" if (r, c) in cells else "x" if v is None else "." for c, v in enumerate(row))
        for r, row in enumerate(puzzle.grid)
    )
    return f' ("{"/".join(rows)}")'
