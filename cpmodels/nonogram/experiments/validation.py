"""Comparing a model with the reference: first on single lines, then on whole puzzles.

Each case asks two things. With the reference's pictures forbidden, is the model infeasible? And
with the cells held to each of them, is it feasible? Neither question counts assignments, so a
model may have variables that the cells leave free.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line, blocks_of_cells
from cpmodels.nonogram.engine import deduce
from cpmodels.nonogram.experiments import cases
from cpmodels.nonogram.figure import Figure, clue_text
from cpmodels.nonogram.models import ModelLike, as_model, name_of, restricted
from cpmodels.nonogram.models.cells import Cells, along
from cpmodels.nonogram.models.encoding import encode_as_objects
from cpmodels.nonogram.models.search import Search, forbid
from cpmodels.nonogram.picture import Picture, SelfDrawing
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.text import counted
from cpmodels_reference import nonogram as reference

Fault = Literal["admits too much", "forbids too much", "is invalid"]

KEEPS_STATE = (
    "It also builds another model when given the same line again, so it keeps something between "
    "calls. A variable belongs to the one CpModel that made it."
)
LINES_SHARE_STATE = (
    "Each line is right alone, so look for a variable or other state that lines share."
)
NEEDS_VARIABLES = "This happens only after presolve, when the cells that it decides are constants."


@dataclass(frozen=True, repr=False)
class Counterexample(SelfDrawing):
    """A case that a model gets wrong."""

    fault: Fault
    sentence: str
    puzzle: Puzzle
    """For a fault in a single line, a puzzle of that one row."""
    picture: Picture | None
    """What the model wrongly admits or forbids. None if CP-SAT refused the model."""
    line: Line | None
    """The line at fault, if one is."""

    def __str__(self) -> str:
        return self.sentence

    def __repr__(self) -> str:
        return f"<Counterexample: {self}>"

    def _figure_(self) -> Figure:
        lines = frozenset([self.line] if self.line else [])
        return Figure(self.puzzle, self.picture, marked_lines=lines, caption=self.sentence)


@dataclass(frozen=True, repr=False)
class Validation(SelfDrawing):
    """What `validate` found. It is true if the model passed."""

    model: str
    lines: int
    """How many single lines the model got right."""
    puzzles: int
    """How many whole puzzles it got right."""
    counterexample: Counterexample | None

    @property
    def ok(self) -> bool:
        """Whether the model agreed with the reference on every case."""
        return self.counterexample is None

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        tried = f"{counted(self.lines, 'line')} and {counted(self.puzzles, 'puzzle')}"
        agrees = f"The model {self.model} agrees with the reference on {tried}."
        return str(self.counterexample or agrees)

    def __repr__(self) -> str:
        return f"<Validation {'ok' if self.ok else 'failed'}: {self}>"

    @property
    def _has_picture(self) -> bool:
        return not self.ok

    def _figure_(self) -> Figure:
        return self.counterexample._figure_() if self.counterexample else Figure()


def validate(
    model: ModelLike, *, colours: bool = False, unknown_lengths: bool = False
) -> Validation:
    """Compare a model with the reference, and find the smallest case that it gets wrong.

    The cases are in black and white with known lengths, unless you ask for more. An exception in
    the model is raised, with a note of the line that it was given.
    """
    validator, kinds = _Validator(model), cases.kinds(colours, unknown_lengths)
    lines, puzzles = cases.lines(kinds), cases.puzzles(kinds)
    for passed, case in enumerate(lines):
        if found := validator.check_line(case):
            return Validation(validator.name, passed, 0, found)
    for passed, case in enumerate(puzzles):
        if found := validator.check_puzzle(case):
            return Validation(validator.name, len(lines), passed, found)
    return Validation(validator.name, len(lines), len(puzzles), None)


class _Mismatch(NamedTuple):
    fault: Fault
    picture: Picture | None = None
    refusal: str = ""
    """Why CP-SAT calls the model invalid."""


class _Validator:
    """Tries one model on cases, and describes any that it gets wrong."""

    def __init__(self, model: ModelLike) -> None:
        self.name, self._model = name_of(model), as_model(model)
        self._budget = Budget()
        self._keeps_state = False

    def check_line(self, case: Puzzle) -> Counterexample | None:
        line = case.lines[0]
        placements = sorted(map(tuple, reference.placements(line.blocks, line.size)), reverse=True)
        pictures = [Picture((cells,), case.palette) for cells in placements]
        first, again = self._built(case, line), self._built(case, line)
        differs = cpsat.size(first[0]) != cpsat.size(again[0])
        self._keeps_state |= differs
        wrong = self._mismatch(*first, pictures)
        if differs and not wrong:
            wrong = self._mismatch(*again, pictures)
        if not wrong:
            return None
        # Give the row the column clues of its own cells, so that it can be drawn as a puzzle.
        columns = [blocks_of_cells([cell]) for cell in (wrong.picture or pictures[0])[0]]
        puzzle = Puzzle(case.rows, columns, palette=case.palette)
        clue = f"the clue {_clue(case, line)}" if line.blocks else "an empty clue"
        cells = f'"{wrong.picture}"'
        detail = {
            "admits too much": f"it allows {cells}, which does not meet the clue",
            "forbids too much": f"it rules out {cells}, which meets the clue",
            "is invalid": f"CP-SAT says: {wrong.refusal}",
        }[wrong.fault]
        return self._counterexample(
            wrong, puzzle, line, f"for {clue} in {counted(line.size, 'cell')}, {detail}."
        )

    def check_puzzle(self, puzzle: Puzzle) -> Counterexample | None:
        grids = reference.solutions(puzzle.rows, puzzle.columns)
        pictures = [Picture(tuple(map(tuple, grid)), puzzle.palette) for grid in grids]
        if wrong := self._mismatch(*self._built(puzzle), pictures):
            line = next(
                (ln for ln in puzzle.lines if self._is_wrong_alone(puzzle, ln, wrong)), None
            )
            advice = f"It gets {line} wrong even alone, though it got that clue right elsewhere."
            return self._in_puzzle(wrong, puzzle, line, advice if line else LINES_SHARE_STATE)
        board = Board.start(puzzle)
        if not deduce(board, self._budget) or board.is_decided:
            return None  # `solve` would not call the model
        wrong = self._mismatch(*self._built(puzzle, board=board), pictures)
        return self._in_puzzle(wrong, puzzle, None, NEEDS_VARIABLES) if wrong else None

    def _built(
        self, puzzle: Puzzle, only: Line | None = None, board: Board | None = None
    ) -> tuple[Any, Cells]:
        model = restricted(self._model, lambda line: line == only) if only else self._model
        return encode_as_objects(puzzle, model, self._budget, board)[:2]

    def _mismatch(self, cp: Any, cells: Cells, pictures: Sequence[Picture]) -> _Mismatch | None:
        """How the pictures that a built model admits differ from these."""
        if refusal := cp.validate():
            return _Mismatch("is invalid", refusal=" ".join(refusal.split()).rstrip("."))
        others = cpsat.without_objective(cp)
        for picture in pictures:
            forbid(others, cells, picture)
        if (outcome := cpsat.run(others, self._budget, cpsat.LEAN)).found:
            return _Mismatch("admits too much", cells.picture(outcome.values))
        lost = (picture for picture in pictures if not self._admits(cp, cells, picture))
        return next((_Mismatch("forbids too much", picture) for picture in lost), None)

    def _admits(self, cp: Any, cells: Cells, picture: Picture) -> bool:
        search = Search(cpsat.without_objective(cp), cells, self._model)
        return search.admits(picture, self._budget).found

    def _is_wrong_alone(self, puzzle: Puzzle, line: Line, wrong: _Mismatch) -> bool:
        cp, cells = self._built(puzzle, line)
        if (is_invalid := bool(cp.validate())) or wrong.picture is None:
            return is_invalid
        meets = reference.meets(along(line, wrong.picture.cells), line.blocks)
        return self._admits(cp, cells, wrong.picture) != meets

    def _in_puzzle(
        self, wrong: _Mismatch, puzzle: Puzzle, line: Line | None, advice: str
    ) -> Counterexample:
        picture = "/".join(wrong.picture.to_strings()) if wrong.picture else ""
        detail = {
            "admits too much": f'it allows "{picture}", which is no solution',
            "forbids too much": f'it rules out the solution "{picture}"',
            "is invalid": f"CP-SAT says: {wrong.refusal}",
        }[wrong.fault]
        place = f"in a {puzzle.width}x{puzzle.height} puzzle"
        return self._counterexample(wrong, puzzle, line, f"{place}, {detail}. {advice}")

    def _counterexample(
        self, wrong: _Mismatch, puzzle: Puzzle, line: Line | None, detail: str
    ) -> Counterexample:
        sentence = f"The model {self.name} {wrong.fault}: {detail}"
        sentence += f" {KEEPS_STATE}" if self._keeps_state else ""
        return Counterexample(wrong.fault, sentence, puzzle, wrong.picture, line)


def _clue(puzzle: Puzzle, line: Line) -> str:
    return clue_text(line, [c.char for c in puzzle.palette] if puzzle.is_coloured else None)
