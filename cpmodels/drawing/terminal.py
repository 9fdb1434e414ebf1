"""Painting on a terminal.

A cell is blanks on a coloured background. Block characters would do as well, but an ASCII console
has none, and an East Asian one draws them twice as wide.
"""

import os
import sys

from cpmodels.drawing.colours import channels, ink_on

_USUAL_WIDTH = 80
_CUBE_LEVELS = (0, 95, 135, 175, 215, 255)
_CUBE_START = 16
_GREYS_START, _GREYS = 232, range(8, 239, 10)


def paint(text: str, colour: str) -> str:
    """`text` on a background of `colour`, in lettering that can be read there."""
    return f"\x1b[38;{_code(ink_on(colour))};48;{_code(colour)}m{text}\x1b[0m"


def screen_width() -> int:
    """The characters that fit on a line."""
    try:
        return os.get_terminal_size(sys.stdout.fileno()).columns or _USUAL_WIDTH
    except (OSError, ValueError):
        return _USUAL_WIDTH


def _code(colour: str) -> str:
    """The colour itself where the terminal claims to have them all, or else the nearest of 256."""
    rgb = channels(colour)
    if os.environ.get("COLORTERM") in ("truecolor", "24bit"):
        return "2;{};{};{}".format(*rgb)
    if min(rgb) >= _GREYS[0] and max(rgb) <= _GREYS[-1] and max(rgb) - min(rgb) < 2 * _GREYS.step:
        return f"5;{_GREYS_START + round((sum(rgb) / 3 - _GREYS[0]) / _GREYS.step)}"
    red, green, blue = (min(range(6), key=lambda n: abs(_CUBE_LEVELS[n] - part)) for part in rgb)
    return f"5;{_CUBE_START + 36 * red + 6 * green + blue}"
