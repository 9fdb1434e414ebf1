"""The colours that every picture shares, arithmetic on `#rrggbb` values, and painted text."""

import os
from collections.abc import Callable
from functools import cache, partial

PAPER = "#ffffff"
"""Every drawing has this background, so that a dark theme cannot turn it into its negative."""
INK = "#1c2128"
FAINT_INK = "#59636e"
ACCENT = "#e8440a"
"""For whatever should stand out."""

_MID_BRIGHTNESS = 140  # of 255: above this, dark lettering reads better than light


def channels(colour: str) -> tuple[int, int, int]:
    """Red, green and blue, each from 0 to 255."""
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def blend(colour: str, other: str, share: float) -> str:
    """`colour`, moved this `share` of the way to `other`."""
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + bytes(round(ours + (theirs - ours) * share) for ours, theirs in pairs).hex()


def ink_on(colour: str) -> str:
    """A colour of lettering that can be read on this one."""
    red, green, blue = channels(colour)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > _MID_BRIGHTNESS else PAPER


def paint(text: str, colour: str, faint: bool = False) -> str:
    """`text` for a terminal, on a background of `colour`, in lettering that can be read there.

    Cells are drawn as coloured spaces rather than block characters, which an ASCII console lacks
    and an East Asian one draws twice as wide.
    """
    return _painter(colour, faint, os.environ.get("COLORTERM") in ("truecolor", "24bit"))(text)


def screen_width() -> int:
    """The characters that fit on a line of the terminal."""
    from rich.console import Console

    return Console().width


@cache
def _painter(colour: str, faint: bool, exact: bool) -> Callable[[str], str]:
    from rich.color import ColorSystem  # piped output is never painted, and need not wait for rich
    from rich.style import Style

    # Never 16 colours, which could not keep a palette apart.
    system = ColorSystem.TRUECOLOR if exact else ColorSystem.EIGHT_BIT
    ink = blend(colour, ink_on(colour), 0.25) if faint else ink_on(colour)
    return partial(Style(color=ink, bgcolor=colour).render, color_system=system)
