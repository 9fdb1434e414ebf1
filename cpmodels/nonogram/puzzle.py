"""A nonogram: its clues, and what else its author or its file says about it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Any

from cpmodels.errors import InputError
from cpmodels.nonogram.clues import Axis, Clue, Line, as_clues, blocks_of_clue, clues_of_picture
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.palette import UNKNOWN, Palette, PaletteLike, as_palette, default_palette
from cpmodels.nonogram.picture import Picture, PictureLike, SelfDrawing, as_picture, check_size


@dataclass(frozen=True, init=False, repr=False)
class Puzzle(SelfDrawing):
    """The clues of a nonogram.

    A clue lists its blocks: a length, `"?"` for an unknown length, or `(length, colour)`, where
    the colour is an index, a character or a name in the `palette`.

    Every solution agrees with the `givens`. The author's `goal` and a player's `saved` progress
    are only carried along, since either may be wrong.
    """

    rows: tuple[Clue, ...]
    columns: tuple[Clue, ...]
    palette: Palette
    givens: Picture | None
    goal: Picture | None
    saved: Picture | None
    title: str
    author: str
    copyright: str
    licence: str
    source: str
    description: str

    def __init__(
        self,
        rows: Iterable[Iterable[Any]],
        columns: Iterable[Iterable[Any]],
        *,
        palette: PaletteLike | None = None,
        givens: PictureLike | None = None,
        goal: PictureLike | None = None,
        saved: PictureLike | None = None,
        title: str = "",
        author: str = "",
        copyright: str = "",
        licence: str = "",
        source: str = "",
        description: str = "",
    ) -> None:
        state = self.__dict__  # the class is frozen, so plain assignment is refused
        state.update(_checked_clues(rows, columns, palette))
        for name, picture in (("givens", givens), ("goal", goal), ("saved", saved)):
            state[name] = None if picture is None else fitting_picture(self, picture, name)
        if self.givens and self.givens.undecided == self.width * self.height:
            state["givens"] = None
        texts = {"title": title, "author": author, "copyright": copyright, "licence": licence}
        for name, text in (texts | {"source": source, "description": description}).items():
            if not isinstance(text, str):
                raise InputError(f"{name}: expected text, not {text!r:.40}")
            state[name] = text

    @classmethod
    def from_picture(
        cls, picture: PictureLike, *, palette: PaletteLike | None = None, **details: Any
    ) -> Puzzle:
        """The puzzle whose clues describe `picture`, which becomes its `goal`."""
        goal = as_picture(picture, None if palette is None else as_palette(palette))
        if goal.undecided:
            raise InputError("picture: clues cannot be derived while some cells are undecided")
        return cls(*clues_of_picture(goal), palette=goal.palette, **{"goal": goal, **details})

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.rows)

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.columns)

    @property
    def is_coloured(self) -> bool:
        """Whether the palette has more than one colour besides the background."""
        return len(self.palette) > 2

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """The rows, then the columns."""
        return (*_lines("row", self.rows, self.width), *_lines("column", self.columns, self.height))

    @cached_property
    def _is_plain(self) -> bool:
        blocks = chain(*self.rows, *self.columns)
        return not self.is_coloured and set(map(type, blocks)) <= {int}

    def _figure_(self) -> Figure:
        return Figure(self)

    def _starting_grid_(self) -> Picture:
        """The grid as a player first sees it. This is a hook for the displays."""
        return self.givens or Picture(((UNKNOWN,) * self.width,) * self.height, self.palette)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __repr__(self) -> str:
        title = f" {self.title!r:.60}" if self.title else ""
        colours = f", {len(self.palette) - 1} colours" if self.is_coloured else ""
        return f"<Puzzle{title} {self.width}x{self.height}{colours}>"


def require_puzzle(puzzle: object) -> None:
    """Refuse anything else where a public function takes a puzzle."""
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"puzzle: expected a nonogram.Puzzle, not {puzzle!r:.40}")


def is_plain(puzzle: Puzzle) -> bool:
    """Whether it is black and white with every length known, so that each block is an integer."""
    return puzzle._is_plain


def fitting_picture(puzzle: Puzzle, picture: PictureLike, name: str) -> Picture:
    """A checked picture in the size and the palette of `puzzle`. Errors start with `name`."""
    checked = as_picture(picture, puzzle.palette, name)
    if (checked.width, checked.height) != (puzzle.width, puzzle.height):
        raise InputError(
            f"{name}: expected {puzzle.width}x{puzzle.height} cells like the clues, "
            f"not {checked.width}x{checked.height}"
        )
    return checked


def _checked_clues(rows: Any, columns: Any, palette: PaletteLike | None) -> dict[str, Any]:
    rows, columns = _listed(rows, "rows"), _listed(columns, "columns")
    check_size(len(columns), len(rows), "puzzle")
    colours = None if palette is None else as_palette(palette)
    rows, columns = as_clues(rows, colours, "row"), as_clues(columns, colours, "column")
    if colours is None:
        used = [b.colour for clue in rows + columns for b in clue if type(b) is not int]
        colours = default_palette(max(used, default=1))
    if len(colours) > 2:
        rows, columns = map(blocks_of_clue, rows), map(blocks_of_clue, columns)
    return {"rows": tuple(rows), "columns": tuple(columns), "palette": colours}


def _listed(clues: Any, name: str) -> list[Any]:
    if isinstance(clues, str) or not isinstance(clues, Iterable):
        raise InputError(f"{name}: expected a list of clues, not {clues!r:.40}")
    return list(clues)


def _lines(axis: Axis, clues: tuple[Clue, ...], size: int) -> list[Line]:
    return [Line(axis, index, blocks_of_clue(clue), size) for index, clue in enumerate(clues)]
