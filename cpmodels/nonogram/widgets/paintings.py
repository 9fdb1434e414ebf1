"""Paintings as the browser stores them. Later releases must still open this format."""

from typing import TypedDict

from cpmodels.limits import MAX_COLOURS
from cpmodels.nonogram.palette import BLACK_AND_WHITE, EMPTY, UNKNOWN, Colour, Palette
from cpmodels.nonogram.puzzle import Puzzle

DETAILS = ("title", "author", "copyright", "licence", "source", "description")


class Painting(TypedDict):
    """A picture, and the rest of its puzzle."""

    rows: list[str]
    """In the characters of the palette."""
    palette: list[dict[str, str]]
    """The fields of each `Colour`, the background first."""
    givens: list[int]
    """The given cells, numbered in reading order."""
    details: dict[str, str]
    """The puzzle's `DETAILS`."""


def as_puzzle(painting: Painting, editor_palette: Palette) -> Puzzle:
    """The puzzle of a stored painting, for an editor that was started with `editor_palette`."""
    own = tuple(Colour(**fields) for fields in painting["palette"])
    palette = _merged(editor_palette, own, used=set("".join(painting["rows"])))
    colour_of = {colour.char: index for index, colour in enumerate(palette)}
    colour_of[own[EMPTY].char] = EMPTY
    picture = [[colour_of[char] for char in row] for row in painting["rows"]]
    givens = [[UNKNOWN] * len(row) for row in picture]
    for index in painting["givens"]:
        row, column = divmod(index, len(picture[0]))
        givens[row][column] = picture[row][column]
    return Puzzle.from_picture(picture, palette=palette, givens=givens, **painting["details"])


def _merged(editor_palette: Palette, own: Palette, used: set[str]) -> Palette:
    """The editor's palette, then the colours that it lacks and the painting uses.

    Colours are matched by character, so that a user can change a shade and go on painting.
    The painting keeps its `own` palette if the editor has no colours, or the two do not fit in one.
    """
    inks = {colour.char for colour in editor_palette[1:]}
    lacking = [colour for colour in own[1:] if colour.char in used - inks]
    clashes = any(colour.char == editor_palette[EMPTY].char for colour in lacking)
    if editor_palette == BLACK_AND_WHITE or clashes or len(inks) + len(lacking) > MAX_COLOURS:
        return own
    return (*editor_palette, *lacking)
