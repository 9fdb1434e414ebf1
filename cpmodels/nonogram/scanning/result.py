"""What a scan found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cpmodels.drawing import NotebookImage, notebook_image
from cpmodels.nonogram.clues import Axis, Block, Clue
from cpmodels.nonogram.palette import Palette
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels.text import counted

if TYPE_CHECKING:
    from cpmodels.drawing.shapes import Drawing
    from cpmodels.nonogram.scanning.overlay import Backdrop


@dataclass(frozen=True)
class Number:
    """One number on the page. Each reading of it is a clue: it may be no block at all, or two."""

    axis: Axis
    index: int
    """Of the row or column, from 0."""
    position: int
    """Among the numbers of its clue, from 0."""
    read: Clue
    """What the recogniser took it for."""
    value: Clue
    """What the puzzle has."""
    others: tuple[Clue, ...]
    """What else it may well be."""
    is_doubtful: bool
    centre: tuple[float, float] = field(repr=False)
    """In rows and columns from the grid's top left corner."""

    def describe(self, palette: Palette) -> str:
        """In words, counting from 1."""
        place = f"{self.axis} {self.index + 1}, number {self.position + 1}"
        read, value, *others = (spelled(c, palette) for c in (self.read, self.value, *self.others))
        if self.read != self.value:
            return f"{place}: read as {read}, corrected to {value}"
        return f"{place}: read as {read}, but " + (
            f"may be {' or '.join(others)}" if others else "hard to make out"
        )

    def to_dict(self, palette: Palette) -> dict[str, Any]:
        """The number as `--json` prints it."""
        return {
            "axis": self.axis,
            "index": self.index,
            "position": self.position,
            "read": _plain(self.read, palette),
            "value": _plain(self.value, palette),
            "others": [_plain(other, palette) for other in self.others],
        }


@dataclass(frozen=True, repr=False)
class Scan:
    """A puzzle as read from a page. Unless the reading is convincing, the result is `unknown`."""

    puzzle: Puzzle
    result: Result
    convincing: bool
    """Whether the reading has a solution, needed little correcting, and has no close rival."""
    numbers: tuple[Number, ...]
    """All of them, the rows' first."""
    backdrop: Backdrop = field(compare=False)

    @property
    def corrected(self) -> tuple[Number, ...]:
        """The numbers that had to be read another way for the puzzle to have a solution."""
        return tuple(number for number in self.numbers if number.read != number.value)

    @property
    def doubtful(self) -> tuple[Number, ...]:
        """The other numbers that are worth checking against the page."""
        return tuple(n for n in self.numbers if n.is_doubtful and n.read == n.value)

    def summary(self) -> str:
        """What was read, in a line."""
        puzzle = self.puzzle
        cells = puzzle.width * puzzle.height
        parts = [
            f"read {puzzle.width}x{puzzle.height}",
            counted(len(puzzle.palette) - 1, "colour") if puzzle.is_coloured else "",
            counted(cells - puzzle.givens.undecided, "given cell") if puzzle.givens else "",
            counted(cells - puzzle.saved.undecided, "marked cell") if puzzle.saved else "",
            counted(len(self.numbers), "number"),
        ]
        checks = f"{len(self.corrected)} corrected, {len(self.doubtful)} doubtful"
        return f"{', '.join(filter(None, parts))}: {checks}"

    def remarks(self) -> list[str]:
        """A sentence for each corrected number, and then for each doubtful one."""
        return [number.describe(self.puzzle.palette) for number in self.corrected + self.doubtful]

    def to_dict(self) -> dict[str, Any]:
        """The scan as `--json` prints it."""
        puzzle = self.puzzle
        return {
            **self.result.to_dict(),
            "rows": [_plain(clue, puzzle.palette) for clue in puzzle.rows],
            "columns": [_plain(clue, puzzle.palette) for clue in puzzle.columns],
            **({"givens": puzzle.givens.to_strings()} if puzzle.givens else {}),
            **({"saved": puzzle.saved.to_strings()} if puzzle.saved else {}),
            "convincing": self.convincing,
            "corrected": [number.to_dict(puzzle.palette) for number in self.corrected],
            "doubtful": [number.to_dict(puzzle.palette) for number in self.doubtful],
        }

    def __repr__(self) -> str:
        return f"<Scan {self.result.status}, {self.summary()}>"

    def _repr_svg_(self) -> str:
        from cpmodels.drawing.svg import render

        return render(self._drawing_())

    def _repr_png_(self) -> NotebookImage:
        return notebook_image(self._drawing_())

    def _drawing_(self) -> Drawing:
        from cpmodels.nonogram.scanning.overlay import draw

        return draw(self)


def spelled(clue: Clue, palette: Palette) -> str:
    """A reading in words, with each block's colour after it if there are several."""
    blocks = _plain(clue, palette)
    words = ("".join(map(str, b)) if isinstance(b, list) else str(b) for b in blocks)
    return " ".join(words) or "nothing"


def _plain(clue: Clue, palette: Palette) -> list[Any]:
    """A clue as `Puzzle` takes it: lengths, or `[length, character]` in colour."""
    blocks = [Block(block) if isinstance(block, int) else block for block in clue]
    if len(palette) > 2:
        return [[length or "?", palette[colour].char] for length, colour in blocks]
    return [length or "?" for length, _ in blocks]
