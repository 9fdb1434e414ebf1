"""Comparing a model with the reference: first on single lines, then on whole puzzles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError
from cpmodels.experiments.validation import Built, Failure, Mismatch, Report, first_failure
from cpmodels.nonogram.batch.sources import Reader, Sources
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line, blocks_of_cells
from cpmodels.nonogram.engine import deduce
from cpmodels.nonogram.experiments import cases
from cpmodels.nonogram.experiments.racing import puzzles_in
from cpmodels.nonogram.figure import Figure, clue_text
from cpmodels.nonogram.findings import solves
from cpmodels.nonogram.models import ModelLike, as_model, is_whole_puzzle, name_of, renamed
from cpmodels.nonogram.models.cells import along
from cpmodels.nonogram.models.encoding import encode_as_objects
from cpmodels.nonogram.picture import Picture, SelfDrawing
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.solving import claim
from cpmodels.text import counted
from cpmodels_reference import nonogram as reference

MOST_SOLUTIONS = 100  # that are tried, of a puzzle that the user adds
MOST_SPELLED_CELLS = 100  # a larger picture is left to the drawing

KEEPS_STATE = (
    "It also builds another model when given the same line again, so it keeps something between "
    "calls. A variable belongs to the one CpModel that made it."
)
LINES_SHARE_STATE = (
    "Each line is right alone, so look for a variable or other state that lines share."
)
NEEDS_VARIABLES = "This happens only after presolve, when the cells that it decides are constants."
BREAKS_SYMMETRY = (
    "It allows that picture's {}, so it may be breaking a symmetry. Both are solutions, and "
    "losing one can make a puzzle look unique."
)


@dataclass(frozen=True, repr=False)
class Counterexample(Failure, SelfDrawing):
    """A case that a model gets wrong."""

    puzzle: Puzzle
    """For a fault in a single line, a puzzle of that one row."""
    picture: Picture | None
    """What the model wrongly admits or forbids. None if CP-SAT refused the model."""
    line: Line | None
    """The line at fault, if one is."""

    def _figure_(self) -> Figure:
        lines = frozenset([self.line] if self.line else [])
        return Figure(self.puzzle, self.picture, marked_lines=lines, caption=self.sentence)


@dataclass(frozen=True, repr=False)
class Validation(Report, SelfDrawing):
    """What `validate` found. It is true if the model passed."""

    model: str
    lines: int
    """How many single lines the model got right. A model of the whole puzzle gets none."""
    puzzles: int
    """How many whole puzzles it got right."""
    counterexample: Counterexample | None

    @property
    def _tried(self) -> str:
        lines = f"{counted(self.lines, 'line')} and " if self.lines else ""
        return lines + counted(self.puzzles, "puzzle")

    @property
    def _has_picture(self) -> bool:
        return not self.ok

    def _figure_(self) -> Figure:
        return self.counterexample._figure_() if self.counterexample else Figure()


def validate(
    model: ModelLike, *, colours: bool = False, unknown_lengths: bool = False, puzzles: Sources = ()
) -> Validation:
    """Compare a model with the reference, and find the smallest case that it gets wrong.

    The cases are in black and white with known lengths, unless you ask for more. Your own
    `puzzles`, as for `check`, come after them. An exception in the model is raised, with a note of
    what it was given.
    """
    validator, kinds = _Validator(model), cases.kinds(colours, unknown_lengths)
    extra = [puzzle for _, puzzle in puzzles_in(puzzles, Reader(None, outputs=[]))]
    takes_lines = not is_whole_puzzle(model)
    lines, found = first_failure(cases.lines(kinds) if takes_lines else (), validator.check_line)
    if found:
        return Validation(validator.name, lines, 0, found)
    usual = cases.puzzles(kinds, with_lines=not takes_lines)
    solved = chain(map(_by_reference, usual), map(_by_solver, extra))
    return Validation(validator.name, lines, *first_failure(solved, validator.check_puzzle))


Solved = tuple[Puzzle, Sequence[Picture]]


def _by_reference(puzzle: Puzzle) -> Solved:
    grids = reference.solutions(puzzle.rows, puzzle.columns)
    return puzzle, [Picture(tuple(map(tuple, grid)), puzzle.palette) for grid in grids]


def _by_solver(puzzle: Puzzle) -> Solved:
    """A user's puzzle may be beyond the reference, which then only checks each picture."""
    return puzzle, claim(puzzle, Budget(), MOST_SOLUTIONS).solutions


class _Validator:
    """Tries one model on cases, and describes any that it gets wrong."""

    def __init__(self, model: ModelLike) -> None:
        self.name, self._model = name_of(model), as_model(model)
        self._keeps_state = False

    def check_line(self, case: Puzzle) -> Counterexample | None:
        line = case.lines[0]
        placements = sorted(map(tuple, reference.placements(line.blocks, line.size)), reverse=True)
        pictures = [Picture((cells,), case.palette) for cells in placements]
        first, again = self._built(case, line), self._built(case, line)
        differs = cpsat.size(first.cp) != cpsat.size(again.cp)
        self._keeps_state |= differs
        wrong = first.mismatch(pictures)
        if differs and not wrong:
            wrong = again.mismatch(pictures)
        if not wrong:
            return None
        # Give the row the column clues of its own cells, so that it can be drawn as a puzzle.
        columns = [blocks_of_cells([cell]) for cell in (wrong.answer or pictures[0])[0]]
        puzzle = Puzzle(case.rows, columns, palette=case.palette)
        clue = f"the clue {_clue(case, line)}" if line.blocks else "an empty clue"
        cells = f'"{wrong.answer}"'
        detail = {
            "admits too much": f"it allows {cells}, which does not meet the clue",
            "forbids too much": f"it rules out {cells}, which meets the clue",
            "is invalid": f"CP-SAT says: {wrong.refusal}",
        }[wrong.fault]
        return self._counterexample(
            wrong, puzzle, line, f"for {clue} in {counted(line.size, 'cell')}, {detail}."
        )

    def check_puzzle(self, case: Solved) -> Counterexample | None:
        puzzle, pictures = case
        built, is_solution = self._built(puzzle), partial(solves, puzzle)
        if wrong := built.mismatch(pictures, is_solution):
            return self._in_puzzle(wrong, puzzle, *self._advice(puzzle, built, wrong))
        board = Board.start(puzzle)
        if not deduce(board, Budget()) or board.is_decided:
            return None  # `solve` would not call the model
        wrong = self._built(puzzle, board=board).mismatch(pictures, is_solution)
        return self._in_puzzle(wrong, puzzle, None, NEEDS_VARIABLES) if wrong else None

    def _built(
        self, puzzle: Puzzle, only: Line | None = None, board: Board | None = None
    ) -> Built[Picture]:
        def one_line(cp: Any, line: Line, cells: Any) -> None:
            if line == only:
                self._model(cp, line, cells)

        model = renamed(one_line, self.name) if only else self._model
        try:
            cp, cells, _ = encode_as_objects(puzzle, model, Budget(), board)
        except GaveUpError as too_large:
            raise InputError(str(too_large)) from None
        return Built(cp, cp.validate(), cells.showing, cells.picture)

    def _advice(
        self, puzzle: Puzzle, built: Built[Picture], wrong: Mismatch[Picture]
    ) -> tuple[Line | None, str]:
        """The line at fault, if one is, and where to look."""
        picture = wrong.answer
        if picture and wrong.fault == "forbids too much":
            for name, image_of in cases.SYMMETRIES.items():
                image = Picture(image_of(picture.cells), puzzle.palette)
                if image.height == puzzle.height and solves(puzzle, image) and built.admits(image):
                    return None, BREAKS_SYMMETRY.format(name)
        if is_whole_puzzle(self._model):
            unmet = (line for line in puzzle.lines if picture and not _meets(picture, line))
            line = next(unmet, None)
            return line, f"It does not meet the clue of {line}." if line else ""
        line = next((ln for ln in puzzle.lines if self._is_wrong_alone(puzzle, ln, picture)), None)
        advice = f"It gets {line} wrong even alone."
        return line, advice if line else LINES_SHARE_STATE

    def _is_wrong_alone(self, puzzle: Puzzle, line: Line, picture: Picture | None) -> bool:
        alone = self._built(puzzle, line)
        if alone.refusal or picture is None:
            return bool(alone.refusal)
        return alone.admits(picture) != _meets(picture, line)

    def _in_puzzle(
        self, wrong: Mismatch[Picture], puzzle: Puzzle, line: Line | None, advice: str
    ) -> Counterexample:
        is_spelled = wrong.answer and puzzle.width * puzzle.height <= MOST_SPELLED_CELLS
        rows = "/".join(wrong.answer.to_strings()) if wrong.answer else ""
        picture = f'"{rows}"' if is_spelled else "that is drawn"
        detail = {
            "admits too much": f"it allows the picture {picture}, which is no solution",
            "forbids too much": f"it rules out the solution {picture}",
            "is invalid": f"CP-SAT says: {wrong.refusal}",
        }[wrong.fault]
        place = f"in a {puzzle.width}x{puzzle.height} puzzle"
        return self._counterexample(wrong, puzzle, line, f"{place}, {detail}. {advice}".strip())

    def _counterexample(
        self, wrong: Mismatch[Picture], puzzle: Puzzle, line: Line | None, detail: str
    ) -> Counterexample:
        sentence = f"The model {self.name} {wrong.fault}: {detail}"
        sentence += f" {KEEPS_STATE}" if self._keeps_state else ""
        return Counterexample(wrong.fault, sentence, puzzle, wrong.answer, line)


def _meets(picture: Picture, line: Line) -> bool:
    return reference.meets(along(line, picture.cells), line.blocks)


def _clue(puzzle: Puzzle, line: Line) -> str:
    return clue_text(line, [c.char for c in puzzle.palette] if puzzle.is_coloured else None)
