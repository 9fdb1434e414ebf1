"""The file that `hint --progress` names: a grid as text, or a puzzle with a saved game."""

from pathlib import Path

from cpmodels.arguments import contents_of, name_of
from cpmodels.errors import InputError
from cpmodels.nonogram.formats.reading import entries_in, pick
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle, fitting_picture
from cpmodels.text import decode

PUZZLE_SUFFIXES = (".non", ".xml", ".json", ".gz")  # the files that can hold a saved game


def load_progress(source: str, puzzle: Puzzle) -> Picture:
    """A player's progress on `puzzle`, from a file or `-`."""
    name, data = name_of(source), contents_of(source)
    try:
        return fitting_picture(puzzle, _rows(decode(data), puzzle.width), name)
    except InputError as not_a_grid:
        try:
            game = pick(entries_in(data, name), None)
        except InputError:
            if Path(name).suffix.lower() in PUZZLE_SUFFIXES:
                raise
            raise not_a_grid from None
        if game.saved is None and Path(name).suffix.lower() not in PUZZLE_SUFFIXES:
            raise  # a finished grid of the wrong size also reads as a puzzle
    if game.saved is None:
        raise InputError(f"{name}: expected a saved game, but this puzzle has none")
    if (game.rows, game.columns) != (puzzle.rows, puzzle.columns):
        raise InputError(f"{name}: the saved game is of a puzzle with other clues")
    return fitting_picture(puzzle, game.saved, name)


def _rows(text: str, width: int) -> list[str]:
    """A space within the grid is an empty cell, but one beyond it is only padding."""
    return [row[:width] + row[width:].rstrip() for row in text.strip("\n").split("\n")]
