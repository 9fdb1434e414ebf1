"""The public `scan_progress`. It imports nothing of the `scan` extra until there is a page."""

import warnings
from dataclasses import replace

from PIL import Image

from cpmodels.errors import InputError
from cpmodels.files import PathLike, path_name, read_bytes
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.scanning.playing import Game
from cpmodels.nonogram.scanning.scans import pixels_to_scan


def scan_progress(
    puzzle: Puzzle, image: PathLike | Image.Image, *, page: int | None = None
) -> Game:
    """The marks on a photo or a screenshot of `puzzle`, whose clues need not be legible there.

    Raises `InputError` if the page has no grid of the puzzle's size.
    """
    require_puzzle(puzzle)
    if isinstance(image, Image.Image):
        return find_game(puzzle, image, "image", page)
    name = path_name(image)
    return find_game(puzzle, read_bytes(name), name, page)


def find_game(puzzle: Puzzle, source: bytes | Image.Image, name: str, page: int | None) -> Game:
    """Like `scan_progress`, for a file that has been read."""
    pixels = pixels_to_scan(source, name, page)

    from cpmodels.nonogram.scanning.boards import board_of

    board = board_of(puzzle, pixels)
    if board is None:
        size = f"{puzzle.width}x{puzzle.height}"
        raise InputError(f"{name}: found no grid of the puzzle's size, which is {size}")
    marks, backdrop = board
    if marks.support(puzzle) < 0:
        message = "most of the marks go against the clues; check that it shows this puzzle"
        warnings.warn(f"{name}: {message}", stacklevel=3)
    return Game(replace(puzzle, saved=marks.saved(puzzle)), backdrop, tuple(marks.doubtful))
