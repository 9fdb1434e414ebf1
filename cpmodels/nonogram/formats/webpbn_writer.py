"""Writing webpbn's XML."""

import re
import string
import warnings
from collections.abc import Iterator, Sequence

from cpmodels.nonogram.clues import Block, blocks_of_clue
from cpmodels.nonogram.formats.colours import distinct
from cpmodels.nonogram.palette import BLACK_AND_WHITE, FILLED, UNKNOWN_CHAR, Palette
from cpmodels.nonogram.puzzle import Puzzle

LICENCE_NOTE = "Licence: "
"""The format has no element for a licence, so it goes in a note."""
UNNAMED = re.compile(r"colour-\d+")
"""The format needs a name for each colour, so one that has none gets such a name."""
TRIANGLES = ("◢", "◣", "◤", "◥")

_RESERVED = {" ", "|", "[", "]", *TRIANGLES}
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"})
_FORBIDDEN = "[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


def write(puzzles: Sequence[Puzzle]) -> str:
    """A set of the puzzles."""
    lines = [line for puzzle in puzzles for line in _puzzle(puzzle)]
    text = "\n".join(['<?xml version="1.0"?>', "<puzzleset>", *lines, "</puzzleset>\n"])
    text, replaced = re.subn(_FORBIDDEN, " ", text)
    if replaced:
        warnings.warn("XML cannot hold control characters; they became spaces", stacklevel=2)
    return text


def _puzzle(puzzle: Puzzle) -> Iterator[str]:
    names, chars = _names(puzzle.palette), _chars(puzzle.palette)
    yield f'<puzzle type="grid" defaultcolor="{names[FILLED]}" backgroundcolor="{names[0]}">'
    for tag in ("source", "title", "author", "copyright", "description"):
        if text := getattr(puzzle, tag):
            yield f"<{tag}>{text.translate(_ESCAPES)}</{tag}>"
    if puzzle.licence:
        yield f"<note>{LICENCE_NOTE}{puzzle.licence.translate(_ESCAPES)}</note>"
    for name, char, colour in zip(names, chars, puzzle.palette, strict=True):
        yield f'<color name="{name}" char="{char}">{colour.rgb[1:]}</color>'
    for axis, clues in (("columns", puzzle.columns), ("rows", puzzle.rows)):
        yield f'<clues type="{axis}">'
        for clue in clues:
            yield f"<line>{''.join(_count(block, names) for block in blocks_of_clue(clue))}</line>"
        yield "</clues>"
    chars.append(UNKNOWN_CHAR)  # an undecided cell is index -1
    for kind, picture in (("goal", puzzle.goal), ("saved", puzzle.saved)):
        if picture:
            yield f'<solution type="{kind}"><image>'
            yield from (f"|{''.join(chars[cell] for cell in row)}|" for row in picture)
            yield "</image></solution>"
    yield "</puzzle>"


def _count(block: Block, names: Sequence[str]) -> str:
    colour = "" if block.colour == FILLED else f' color="{names[block.colour]}"'
    return f"<count{colour}>{block.length or 0}</count>"


def _names(palette: Palette) -> list[str]:
    folded = [colour.name.strip().lower() for colour in palette]
    return [
        colour.name.translate(_ESCAPES)
        if name and name.isprintable() and name not in folded[:n] and not UNNAMED.fullmatch(name)
        else f"colour-{n}"
        for n, (colour, name) in enumerate(zip(palette, folded, strict=True))
    ]


def _chars(palette: Palette) -> list[str]:
    wanted = [".", "X"] if palette == BLACK_AND_WHITE else [colour.char for colour in palette]
    chars = distinct(wanted, set(wanted) - _RESERVED, string.ascii_letters)
    return [char.translate(_ESCAPES) for char in chars]
