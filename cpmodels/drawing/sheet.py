"""Laying out a sheet from the top down: lines of text, and the pictures between them."""

import unicodedata
from collections.abc import Iterable

from cpmodels.drawing.colours import FAINT_INK, INK
from cpmodels.drawing.shapes import Drawing, Label, Shape
from cpmodels.text import printable

MARGIN = 16
NARROWEST_TEXT = 260
USUAL_WIDTH = 700
"""A wider sheet is shrunk to fit a page, so its text is set larger to make up for that."""
LINE_HEIGHT = 1.35
MAX_LINES = 4
ELLIPSIS = "..."


class Sheet:
    """Grows downward as things are added, and sideways if text needs more room."""

    def __init__(self, width: float) -> None:
        self.scale = max(1.0, width / USUAL_WIDTH)
        self.left = self.top = round(MARGIN * self.scale)
        self._width = width
        self._shapes: list[Shape] = []

    def heading(self, text: str) -> None:
        """Add a title, unless it is blank."""
        self._write(text, 18, INK)

    def remark(self, text: str) -> None:
        """Add a caption or a credit, unless it is blank."""
        self._write(text, 13, FAINT_INK)

    def skip(self) -> None:
        """Leave a gap, if there is anything above it."""
        if self._shapes:
            self.top += round(8 * self.scale)

    def widen(self, width: float) -> None:
        """Make room for something this wide."""
        self._width = max(self._width, width)

    def add(self, shapes: Iterable[Shape], height: float) -> None:
        """Add shapes that were laid out from `left` and `top`."""
        self._shapes += shapes
        self.top += round(height)

    def drawing(self, title: str) -> Drawing:
        """The finished sheet."""
        width, height = round(self._width) + 2 * self.left, self.top + self.left
        return Drawing(width, height, self._shapes, printable(title))

    def _write(self, text: str, size: float, colour: str) -> None:
        size *= self.scale
        for line in _wrapped(printable(text), max(self._width, NARROWEST_TEXT) / size):
            self.widen(_ems(line) * size)
            middle = self.top + size * LINE_HEIGHT / 2
            label = Label(self.left, middle, line, size, colour, centred=False)
            self.add([label], size * LINE_HEIGHT)


def _wrapped(text: str, room: float) -> list[str]:
    """Lines of at most `room` ems, broken at a space where there is one."""
    lines: list[str] = []
    rest = " ".join(text.split())
    while rest and len(lines) < MAX_LINES:
        end = _fitting(rest, room)
        if end < len(rest) and len(lines) == MAX_LINES - 1:
            return [*lines, rest[: _fitting(rest, room - _ems(ELLIPSIS))] + ELLIPSIS]
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


def _fitting(text: str, room: float) -> int:
    for count, char in enumerate(text):
        room -= _ems(char)
        if room < 0:
            return count
    return len(text)


def _ems(text: str) -> float:
    """A generous guess at the width, since the font of an SVG is the viewer's choice."""
    return sum(map(_char_ems, text))


def _char_ems(char: str) -> float:
    if char in " .,:;'!|ijlftrI()":
        return 0.34
    if char in "mwMW@%" or unicodedata.east_asian_width(char) in "WF":
        return 1.0
    if char.isascii():
        return 0.76 if char.isupper() else 0.58
    return 0.85 if char.isupper() else 0.68
