"""Colours. A palette lists the background first; cells and blocks hold indices into it."""

import colorsys
import re
import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from cpmodels.errors import InputError
from cpmodels.limits import MAX_COLOURS

EMPTY = 0
FILLED = 1
UNKNOWN = -1
UNKNOWN_CHAR = "?"


@dataclass(frozen=True)
class Colour:
    """A colour: its character in a text picture, its `#rrggbb` value, and perhaps a name."""

    char: str
    rgb: str
    name: str = ""

    def __post_init__(self) -> None:
        char = self.char
        if not (isinstance(char, str) and len(char) == 1 and char.isprintable()) or char == "?":
            raise InputError(f"palette: expected one printable character but '?', not {char!r:.40}")
        if not (isinstance(self.rgb, str) and re.fullmatch("#[0-9a-fA-F]{6}", self.rgb)):
            raise InputError(f"palette: expected a colour like '#ff8800', not {self.rgb!r:.40}")
        if not isinstance(self.name, str):
            raise InputError(f"palette: expected text for a colour's name, not {self.name!r:.40}")
        object.__setattr__(self, "rgb", self.rgb.lower())


Palette = tuple[Colour, ...]
PaletteLike = Iterable[Colour] | Mapping[str, str]

WHITE = Colour(".", "#ffffff", "white")
BLACK = Colour("#", "#000000", "black")
BLACK_AND_WHITE: Palette = (WHITE, BLACK)

_NAMED = (
    BLACK,
    Colour("r", "#d62728", "red"),
    Colour("g", "#2ca02c", "green"),
    Colour("b", "#1f5fd0", "blue"),
    Colour("y", "#f2c900", "yellow"),
    Colour("o", "#ff7f0e", "orange"),
    Colour("p", "#9467bd", "purple"),
    Colour("c", "#17becf", "cyan"),
)
_GOLDEN_TURN = 0.381966  # successive hues this far apart stay distinct the longest


def default_palette(colours: int) -> Palette:
    """White, then `colours` distinct colours, black first."""
    if colours <= 1:
        return BLACK_AND_WHITE
    _check_count(colours)
    taken = {colour.char for colour in _NAMED}
    spare = [char for char in string.ascii_letters if char not in taken]
    extra = (Colour(spare[n], _spread_rgb(n)) for n in range(colours - len(_NAMED)))
    return (WHITE, *_NAMED[:colours], *extra)


def palette_for_chars(chars: Iterable[str]) -> Palette:
    """White, then a colour for each of these characters: red for `r`, blue for `b`, and so on."""
    named = {colour.char: colour for colour in _NAMED} | {"k": Colour("k", BLACK.rgb, BLACK.name)}
    wanted = list(dict.fromkeys(chars))
    if BLACK.char in wanted:
        del named["k"]
    colours = [named.get(char) or Colour(char, _spread_rgb(n)) for n, char in enumerate(wanted)]
    return as_palette([WHITE, *colours])


def as_palette(palette: PaletteLike) -> Palette:
    """A checked palette, from colours or from `{character: "#rrggbb"}` with `.` the background."""
    if palette is BLACK_AND_WHITE:
        return BLACK_AND_WHITE
    if isinstance(palette, Mapping):
        by_char = {WHITE.char: WHITE.rgb, **palette}
        palette = [Colour(char, rgb) for char, rgb in by_char.items()]
    colours = tuple(palette) if isinstance(palette, Iterable) else ()
    if len(colours) < 2 or not all(isinstance(colour, Colour) for colour in colours):
        raise InputError("palette: expected the background Colour and at least one more")
    _check_count(len(colours) - 1)
    chars = [colour.char for colour in colours]
    if repeated := [char for char in chars if chars.count(char) > 1]:
        raise InputError(f"palette: two colours have the character {repeated[0]!r}")
    return colours


def _check_count(colours: int) -> None:
    if colours > MAX_COLOURS:
        raise InputError(f"palette: {colours} colours, but the limit is {MAX_COLOURS}")


def _spread_rgb(index: int) -> str:
    lightness = (0.35, 0.55, 0.75)[index % 3]
    channels = colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, lightness, 0.65)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
