"""What an existing file holds: a puzzle that must be kept, or a command's earlier output.

The readers are imported as they are needed, since most outputs replace no file.
"""

from __future__ import annotations

import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cpmodels.drawing import PICTURE_SUFFIXES, is_our_drawing
from cpmodels.errors import InputError
from cpmodels.files import read_bytes
from cpmodels.limits import MAX_FILE_BYTES

if TYPE_CHECKING:
    from cpmodels.nonogram.puzzle import Puzzle

# No reader takes these, and they can be large.
_NEVER_PUZZLES = (".svg", ".cnf", ".pb", ".pbtxt")

_DIMACS = re.compile(rb"(c.*\n)*+p cnf ")
_RESULTS_START = b'{"version": 1, "name": "'
_VERDICT = re.compile(
    rb'"status": "(unique|multiple|solved|optimal|feasible|impossible|unknown|error)"'
)


def worth_keeping(path: Path, is_for_grid: bool) -> str | None:
    """What would be lost with the file, in words. None if it holds no puzzle.

    A bare picture in text is a puzzle, but it is also what `solve` and `hint` write. So it is not
    kept if the new content `is_for_grid`, which means another such picture.
    """
    from cpmodels.nonogram.formats.detection import is_image, is_pdf

    if path.resolve().suffix.lower() in _NEVER_PUZZLES or is_report(path):
        return None
    data = _contents(path)
    if is_image(data) or is_pdf(data):
        # Only a scan could tell whether a photo shows a puzzle, and that takes seconds.
        return None if is_our_drawing(data) else "a picture that may be a puzzle"
    if _DIMACS.match(data):  # it would pass for a grid of numbers
        return None
    if puzzle := _nonogram_in(data):
        rows = puzzle.goal.to_strings() if puzzle.goal else []
        is_bare_picture = data.split() == [row.encode() for row in rows]
        return None if is_for_grid and is_bare_picture else "a puzzle"
    if _is_mistyped_nonogram(data) or _is_tetromino_grid(data):
        return "a puzzle"
    return None


def has_saved_game(path: Path) -> bool:
    """Whether the file is a nonogram together with a player's progress."""
    puzzle = _nonogram_in(_contents(path))
    return puzzle is not None and puzzle.saved is not None


def is_report(path: Path) -> bool:
    """Whether the file holds our results in JSON, `check`'s solutions, or `compare`'s output."""
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return b"matplotlib.org" in _contents(path)
    try:
        with path.open("rb") as stream:  # a batch's results can be larger than any puzzle
            line = stream.readline(MAX_FILE_BYTES)
    except OSError:
        return False
    if _RESULTS_START.startswith(line[: len(_RESULTS_START)]):  # a kill may have cut it short
        return True
    if line.startswith(b"{"):
        return bool(_VERDICT.search(line)) and _nonogram_in(line) is None
    if line.startswith(b"$"):
        data = _contents(path)
        return not data.strip(b"$0123456789\t\r\n") and _nonogram_in(data) is None
    return line.startswith(b"puzzle,model,")


def _contents(path: Path) -> bytes:
    """Empty if the file cannot be read, or is larger than any puzzle."""
    try:
        return read_bytes(path)
    except InputError:
        return b""


def _nonogram_in(data: bytes) -> Puzzle | None:
    """The first puzzle of a file."""
    from cpmodels.nonogram.formats.reading import parse

    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        return parse(data, index=0)
    return None


def _is_mistyped_nonogram(data: bytes) -> bool:
    """Whether a file that cannot be read has the headings of clues. It is someone's work too."""
    words = set(re.findall(rb"[a-z]+", data.lower()))
    return b"rows" in words and bool(words & {b"columns", b"cols"})


def _is_tetromino_grid(data: bytes) -> bool:
    from cpmodels.tetromino.formats import parse

    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        parse(data)
        return True
    return False
