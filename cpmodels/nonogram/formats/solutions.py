"""Files that hold solutions of a puzzle which is already known."""

import json
from contextlib import suppress

from cpmodels.errors import InputError
from cpmodels.files import read_bytes
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.reading import entries_in, pick
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle, fitting_picture
from cpmodels.text import decode

_MAX_BYTES = 20 * MAX_NONOGRAM_SIDE**2


def read_solutions(path: str, puzzle: Puzzle) -> list[Picture]:
    """The pictures in the output of `solve`, plain or JSON, or the goal of any puzzle file."""
    data = read_bytes(path)
    if len(data) <= _MAX_BYTES:
        text = decode(data)
        if solutions := _printed_solutions(text):
            return [fitting_picture(puzzle, picture, path) for picture in solutions]
        with suppress(InputError):  # in the puzzle's own characters, with a verdict above or below
            chars = {colour.char for colour in puzzle.palette}
            lines = text.split("\n", 2 * MAX_NONOGRAM_SIDE)
            return [fitting_picture(puzzle, [x for x in lines if x and set(x) <= chars], path)]
    goal = pick(entries_in(data, path), None).goal
    if goal is None:
        raise InputError(f"{path}: expected a picture of a solution, but this has only clues")
    return [fitting_picture(puzzle, _recoloured(goal, puzzle, path), path)]


def _printed_solutions(text: str) -> list[object]:
    try:
        return list(json.loads(text)["solutions"])
    except (ValueError, RecursionError, LookupError, TypeError):
        return []


def _recoloured(picture: Picture, puzzle: Puzzle, path: str) -> list[list[int]] | Picture:
    """The cells as indices into the puzzle's palette, matched by colour or else by character."""
    if not puzzle.is_coloured or picture.undecided:
        return picture
    for key in ("rgb", "char"):
        ours = [getattr(colour, key) for colour in puzzle.palette[1:]]
        with suppress(ValueError):
            indices = [0, *(1 + ours.index(getattr(ink, key)) for ink in picture.palette[1:])]
            return [[indices[cell] for cell in row] for row in picture]
    raise InputError(f"{path}: expected a picture in the colours of the puzzle")
