"""A picture, apart from any file format. Lengths are CSS pixels, from the top left corner."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from PIL.Image import Image


class Box(NamedTuple):
    """An upright rectangle."""

    x: float
    y: float
    width: float
    height: float


Segment = tuple[float, float, float, float]
"""From one x and y to another."""


class Fill(NamedTuple):
    """Rectangles of one colour, which do not overlap."""

    boxes: Sequence[Box]
    colour: str


class Strokes(NamedTuple):
    """Straight lines, with square ends so that they meet in clean corners."""

    segments: Sequence[Segment]
    colour: str
    width: float


class Label(NamedTuple):
    """One line of text, which starts at `x` or is centred there. `y` is halfway up its digits."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    centred: bool = True

    @property
    def baseline(self) -> float:
        """The `y` that the letters stand on: digits are 0.7 of a font's size tall."""
        return self.y + 0.35 * self.size


class Raster(NamedTuple):
    """An image stretched over a box with no smoothing, for cells too many to draw one by one."""

    box: Box
    image: Image


Shape = Fill | Strokes | Label | Raster


@dataclass(frozen=True)
class Drawing:
    """Shapes on a white sheet, each painted over those before it."""

    width: float
    height: float
    shapes: Sequence[Shape]
    title: str
    """For screen readers and the file's properties. It is not drawn."""
    subject: str = ""
    """For the properties of a PNG or a PDF."""
