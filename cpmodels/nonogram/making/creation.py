"""New puzzles: from an image, or at random."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError, InputError, NoSolutionError, one_of, whole_number
from cpmodels.limits import MAX_COLOURS, MAX_NONOGRAM_SIDE
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.findings import verify
from cpmodels.nonogram.grading import LEVELS, Grader, Level, grade_within
from cpmodels.nonogram.making import generation
from cpmodels.nonogram.palette import default_palette
from cpmodels.nonogram.picture import Cell, Picture, SelfDrawing
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Status, palette_field
from cpmodels.text import counted

SizeLike = int | tuple[int, int] | str
"""`(25, 20)` or `"25x20"`, width first; or one number, for the longer side."""

DEFAULT_SIZE = 25


@dataclass(frozen=True, repr=False)
class Creation(SelfDrawing):
    """A new puzzle that is proved `unique`, or the reason that there is none."""

    status: Status
    """`unique`; `impossible` if no such puzzle exists; `unknown` if time or work ran out."""
    seconds: float
    grade: Level | None = None
    """None also if time ran out between making the puzzle and grading it."""
    changes: tuple[Cell, ...] = ()
    """The cells of a traced image that were flipped. They are few, but not proved the fewest."""
    reason: str | None = None
    _puzzle: Puzzle | None = None

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle. Raises `NoSolutionError` when none was made."""
        if self._puzzle is None:
            raise NoSolutionError(f"no puzzle was made: {self.reason}")
        return self._puzzle

    @property
    def picture(self) -> Picture:
        """The puzzle's only solution, which is also its `goal`."""
        assert self.puzzle.goal
        return self.puzzle.goal

    def to_dict(self) -> dict[str, Any]:
        """The result as `--json` prints it."""
        record = {"status": self.status, "seconds": round(self.seconds, 6)}
        if self._puzzle is None:
            return record | {"reason": self.reason}
        return record | {
            "grade": self.grade,
            "picture": self.picture.to_strings(),
            "changes": [list(cell) for cell in self.changes],
            **palette_field(self.puzzle.palette),
        }

    def __str__(self) -> str:
        if self._puzzle is None:
            return f"{self.status}: {self.reason}"
        size = f"{self.puzzle.width}x{self.puzzle.height}"
        flips = f", after flipping {counted(len(self.changes), 'cell')}" if self.changes else ""
        grade = f"of grade {self.grade}" if self.grade else "that needs no guessing"
        return f"unique: a puzzle {grade}, {size}{flips}"

    def __repr__(self) -> str:
        return f"<Creation {self}>"

    @property
    def _has_picture(self) -> bool:
        return self._puzzle is not None

    def _figure_(self) -> Figure:
        return Figure(self.puzzle, self.picture, caption=str(self))


def make(
    image: Any,
    size: SizeLike = DEFAULT_SIZE,
    *,
    colours: int = 1,
    invert: bool = False,
    title: str = "",
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
) -> Creation:
    """A puzzle that looks like the image, and that line logic solves with no guessing.

    `image` is a path, a Pillow image or an array of pixels. It gets up to `colours` colours
    besides the background. `invert` swaps the filled and empty cells of a one-colour puzzle.
    """
    budget = Budget(time_limit, workers, seed)
    cells, colours = _checked_size(size), whole_number("colours", colours, 1, MAX_COLOURS)
    if invert and colours > 1:
        raise InputError("invert: only a black-and-white puzzle can be inverted")

    from cpmodels.nonogram.making import images, tracing  # they load numpy and Pillow

    tracings = tracing.tracings(images.open_image(image), cells, colours, budget)
    try:
        puzzle, flips = tracing.most_alike(
            (t.inverted() if invert else t for t in tracings), budget
        )
    except GaveUpError:
        return Creation("unknown", budget.solving_time, reason=OUT_OF_TIME)
    assert puzzle.goal
    verify(puzzle, puzzle.goal)
    level = None
    with suppress(GaveUpError):
        level = _level(puzzle, budget)
    titled = replace(puzzle, title=title)
    return Creation("unique", budget.solving_time, level, tuple(sorted(flips)), _puzzle=titled)


def make_random(
    size: SizeLike = DEFAULT_SIZE,
    *,
    grade: Level = "lines",
    colours: int = 1,
    title: str = "",
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
) -> Creation:
    """A random unique puzzle of exactly this grade. One number for `size` gives a square."""
    budget = Budget(time_limit, workers, seed)
    cells = _checked_size(size)
    width, height = (cells, cells) if isinstance(cells, int) else cells
    one_of("grade", grade, LEVELS)
    palette = default_palette(whole_number("colours", colours, 1, MAX_COLOURS))
    wanted = f"unique {width}x{height} puzzle of grade {grade}"
    pictures, are_all = generation.candidates(width, height, palette, grade, budget)
    with suppress(GaveUpError):
        for picture in pictures:
            puzzle = Puzzle.from_picture(picture, title=title)
            if _level(puzzle, budget) == grade and (
                grade != "search" or _is_unique(puzzle, budget)
            ):
                verify(puzzle, picture)
                return Creation("unique", budget.solving_time, grade, _puzzle=puzzle)
        budget.check()
        if are_all:
            return Creation("impossible", budget.solving_time, reason=f"there is no {wanted}")
        advice = "a long search found no " + wanted + "; try a larger size or another seed"
        return Creation("unknown", budget.solving_time, reason=advice)
    return Creation("unknown", budget.solving_time, reason=OUT_OF_TIME)


def _level(puzzle: Puzzle, budget: Budget) -> Level | None:
    """The puzzle's level. Any level below `search` also proves the puzzle unique."""
    with budget.stage("grading"):
        return Grader(Board.start(puzzle), budget).weakest_level()


def _is_unique(puzzle: Puzzle, budget: Budget) -> bool:
    return grade_within(puzzle, budget).status == "unique"


def _checked_size(size: Any) -> int | tuple[int, int]:
    if isinstance(size, str):
        match = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×]\s*(\d{1,9})\s*)?", size)
        if not match:
            raise InputError(f"size: expected WIDTHxHEIGHT, such as 25x20, not {size!r:.40}")
        size = (int(match[1]), int(match[2])) if match[2] else int(match[1])
    if isinstance(size, tuple | list) and len(size) == 2:
        width, height = (whole_number("size", side, 1, MAX_NONOGRAM_SIDE) for side in size)
        return width, height
    return whole_number("size", size, 1, MAX_NONOGRAM_SIDE)
