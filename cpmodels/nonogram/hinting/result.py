"""A hint, as the player gets it."""

from dataclasses import dataclass
from typing import Any, Literal

from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.figure import CellLabel, Figure
from cpmodels.nonogram.picture import Cell, Picture, SelfDrawing
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import palette_field

Kind = Literal[
    "mistake",  # no solution allows any of the cells
    "clash",  # the cells cannot all be right, and removing any one of them ends the clash
    "line",  # one line decides the cells
    "colours",  # lines take turns at ruling out colours, until a cell has one left
    "lookahead",  # any other colour for the cell leads to a contradiction
    "search",  # every solution gives the cell this colour, but only a case split shows it
    "choice",  # no open cell is forced, and this is one way to go on
    "solved",
    "impossible",
    "unknown",
]

ONLY_SUPPOSED = "The numbered cells are only supposed, in that order."


@dataclass(frozen=True, repr=False)
class Hint(SelfDrawing):
    """One step for a player. Unless it is a `choice`, every way to finish agrees with it."""

    puzzle: Puzzle
    kind: Kind
    sentence: str
    picture: Picture
    """The progress once the hint is taken: with `cells` painted, or rubbed out if mistaken."""
    cells: tuple[Cell, ...] = ()
    lines: tuple[Line, ...] = ()
    """The lines whose clues the deduction uses."""
    reasons: tuple[str, ...] = ()
    """The argument, a sentence for each step, if it takes more than one line."""
    proved: bool = True
    """False if time ran out: with no hint, or before the progress was checked for mistakes."""
    labels: tuple[CellLabel, ...] = ()
    """The cells that the argument supposes, each with the number of its reason."""

    @property
    def argument(self) -> list[str]:
        """The `reasons` with the numbers that the picture shows. A case split has its own."""
        if self.kind == "search":
            return list(self.reasons)
        return [f"{number}. {reason}" for number, reason in enumerate(self.reasons, 1)]

    def to_dict(self) -> dict[str, Any]:
        """The hint as `--json` prints it."""
        return {
            "kind": self.kind,
            "sentence": self.sentence,
            "proved": self.proved,
            "cells": [list(cell) for cell in self.cells],
            "lines": [{"axis": line.axis, "index": line.index} for line in self.lines],
            "reasons": list(self.reasons),
            "picture": self.picture.to_strings(),
        } | palette_field(self.puzzle.palette)

    def __str__(self) -> str:
        return "\n  ".join([self.sentence, *self.argument])

    def __repr__(self) -> str:
        return f"<Hint {self.kind}: {self.sentence}>"

    def _figure_(self) -> Figure:
        cells, lines = frozenset(self.cells), frozenset(self.lines)
        caption = f"{self.sentence} {ONLY_SUPPOSED}" if self.labels else self.sentence
        return Figure(
            self.puzzle, self.picture, cells, lines, caption, numbered=True, labels=self.labels
        )
