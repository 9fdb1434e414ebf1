"""Pieces, the shapes that they take when turned and flipped, and their placements."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cpmodels.errors import InputError

Cell = tuple[int, int]
"""A row and a column, counted from 0."""

FILLED, EMPTY = "#Xx*@", "._ "


@dataclass(frozen=True, init=False, repr=False)
class Piece:
    """A polyomino in one orientation: `Piece("T")`, or any drawing, as `Piece("##/#.", "V")`.

    A drawing has `#` for a cell and `.` or a space for a gap. Its rows end with a newline or `/`.
    """

    name: str
    cells: tuple[Cell, ...]
    """In reading order, pushed against the top and the left."""

    def __init__(self, drawing: str, name: str | None = None) -> None:
        if not isinstance(drawing, str) or not isinstance(name, str | None):
            raise InputError(f"piece: expected a letter or a drawing, not {drawing!r:.40}")
        letter = drawing.strip().upper()
        cells = _drawn_cells(_DRAWINGS.get(letter, drawing))
        object.__setattr__(self, "cells", cells)
        default = letter if letter in _DRAWINGS else _draw(cells, "/")
        object.__setattr__(self, "name", name or default)

    def orientations(self, *, rotate: bool = True, flip: bool = True) -> tuple[Piece, ...]:
        """Its different shapes, this one first. A piece that may not rotate does not flip."""
        if not rotate:
            return (self,)
        found, cells = [], self.cells
        for _side in range(2 if flip else 1):
            for _turn in range(4):
                found.append(cells)
                cells = _normalised((column, -row) for row, column in cells)
            cells = _normalised((row, -column) for row, column in cells)
        return tuple(Piece(_draw(cells, "/"), self.name) for cells in dict.fromkeys(found))

    def __str__(self) -> str:
        return _draw(self.cells, "\n")

    def __repr__(self) -> str:
        return f"Piece({_draw(self.cells, '/')!r}, {self.name!r})"


@dataclass(frozen=True, slots=True)
class Placement:
    """One piece on the grid."""

    piece: str
    cells: tuple[Cell, ...]
    """(row, column) pairs in reading order, counted from 0."""

    def to_dict(self) -> dict[str, Any]:
        """The placement as `--json` prints it."""
        return {"piece": self.piece, "cells": [list(cell) for cell in self.cells]}


def extent(cells: tuple[Cell, ...]) -> tuple[int, int]:
    """The height and the width of a piece's cells."""
    return 1 + cells[-1][0], 1 + max(column for _, column in cells)


def _normalised(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    ordered = sorted(cells)
    top, left = ordered[0][0], min(column for _, column in ordered)
    return tuple((row - top, column - left) for row, column in ordered)


def _draw(cells: tuple[Cell, ...], line_end: str) -> str:
    filled, (height, width) = set(cells), extent(cells)
    return line_end.join(
        "".join("#" if (row, column) in filled else "." for column in range(width))
        for row in range(height)
    )


def _drawn_cells(drawing: str) -> tuple[Cell, ...]:
    lines = textwrap.dedent(drawing).replace("/", "\n").splitlines()
    cells = {
        (row, column)
        for row, line in enumerate(lines)
        for column, mark in enumerate(line)
        if mark in FILLED
    }
    is_letter = drawing.strip() in ("X", "x")  # the name of a pentomino, never a lone cell
    if is_letter or not cells or not set("".join(lines)) <= set(FILLED + EMPTY):
        raise InputError(
            f"piece {drawing!r:.40}: expected one of {', '.join(_DRAWINGS)}, "
            "or a drawing such as ##/#."
        )
    if not _is_connected(cells):
        raise InputError(f"piece {drawing!r:.40}: its cells must join edge to edge")
    return _normalised(cells)


def _is_connected(cells: set[Cell]) -> bool:
    unreached = set(cells)
    frontier = [unreached.pop()]
    for row, column in frontier:
        beside = {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
        frontier += beside & unreached
        unreached -= beside
    return not unreached


_DRAWINGS = {
    "I": "####",
    "O": "##/##",
    "T": "###/.#.",
    "S": ".##/##.",
    "L": "#./#./##",
    "J": ".#/.#/##",
    "Z": "##./.##",
}

TETROMINOES = tuple(map(Piece, "IOTSL"))
"""The five tetrominoes, when a piece and its mirror image count as one."""

ONE_SIDED = tuple(map(Piece, _DRAWINGS))
