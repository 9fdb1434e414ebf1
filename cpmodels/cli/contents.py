"""What an existing file holds: a puzzle that must be kept, or a command's earlier output.

The readers are imported as they are needed, since most outputs replace no file.
"""

from __future__ import annotations

import re
import warnings
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cpmodels.drawing import PICTURE_SUFFIXES, PUZZLE_TO_SOLVE, subject_of
from cpmodels.errors import InputError
from cpmodels.files import read_bytes
from cpmodels.limits import MAX_FILE_BYTES

if TYPE_CHECKING:
    from cpmodels.nonogram.puzzle import Puzzle

# No reader takes these, and they can be large.
_NEVER_PUZZLES = (".svg", ".cnf", ".pb", ".pbtxt")

_DIMACS = re.compile(rb"(c.*\n)*+p cnf ")
_PLACED_TETROMINOES = re.compile(rb"-?\d+\n[ \d]+\n +\+-+\n")  # a total, then a ruled grid
_SOLUTIONS = re.compile(rb"(\$\d*+[01\s]*+)++")
_PROOF = re.compile(rb'\{\s*+"format":\s*+"cpmodels-nonogram-proof"')
_TABLE_STARTS = (b"puzzle,model,", b"name,title,size,verdict,")  # of `compare`, and of `check`
_RESULTS_START = b'{"version": 1, "name": "'
_VERDICT = re.compile(
    rb'"status": "(unique|multiple|solved|optimal|feasible|impossible|unknown|error)"'
)


def worth_keeping(path: Path, *, for_grid: bool, for_page: bool, for_proof: bool) -> str | None:
    """What would be lost with the file, in words. None if it holds no puzzle.

    A picture in text is a puzzle, but it is also what `solve` and `hint` write, so it makes way
    `for_grid`: for another of its kind. A page that we drew to be printed makes way `for_page`,
    and a proof, which holds its puzzle, `for_proof`.
    """
    if path.resolve().suffix.lower() in _NEVER_PUZZLES:
        return None
    data = _contents(path)
    if _PROOF.match(data):
        return None if for_proof else "a proof"
    if is_report(path):
        return None
    if _DIMACS.match(data) or _PLACED_TETROMINOES.match(data):  # these might pass for grids
        return None

    from cpmodels.nonogram.formats.detection import is_image, is_pdf

    if is_image(data) or is_pdf(data):
        subject = subject_of(data)
        if subject is None:  # only a scan could tell what a photo shows, and that takes seconds
            return "a picture that may be a puzzle"
        return "a puzzle" if subject == PUZZLE_TO_SOLVE and not for_page else None
    puzzle = _nonogram_in(data)
    if for_grid and _is_bare_grid(data, puzzle):
        return None
    is_puzzle = puzzle or _has_clue_headings(data) or _is_tetromino_grid(data)
    return "a puzzle" if is_puzzle else None


def has_saved_game(path: Path) -> bool:
    """Whether the file is a nonogram together with a player's progress."""
    puzzle = _nonogram_in(_contents(path))
    return puzzle is not None and puzzle.saved is not None


def is_report(path: Path) -> bool:
    """Whether the file holds results in JSON or CSV, `check`'s solutions, or `compare`'s plot."""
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
        has_puzzle = _has_clue_headings(line) and (_PROOF.match(line) or _nonogram_in(line))
        return bool(_VERDICT.search(line)) and not has_puzzle
    if line.startswith(b"$"):
        return _is_solutions(_contents(path))
    return line.removeprefix(BOM_UTF8).startswith(_TABLE_STARTS)


def _is_solutions(data: bytes) -> bool:
    """A tournament's solutions look like its puzzles, but taken as clues they seldom fit."""
    if not _SOLUTIONS.fullmatch(data):
        return False
    puzzle = _nonogram_in(data)
    return puzzle is None or any(line.slack < 0 for line in puzzle.lines)


def _is_bare_grid(data: bytes, puzzle: Puzzle | None) -> bool:
    """Whether a file has only the rows of a picture, finished or not. It reads as `puzzle`."""
    rows = data.decode(errors="replace").split()
    if puzzle is None:
        return b"?" in data and len(set(map(len, rows))) == 1
    return puzzle.goal is not None and rows == puzzle.goal.to_strings()


def _contents(path: Path) -> bytes:
    """Empty if the file cannot be read, or is larger than any puzzle."""
    try:
        return read_bytes(path)
    except InputError:
        return b""


def _nonogram_in(data: bytes) -> Puzzle | None:
    """The first puzzle of a file."""
    from cpmodels.nonogram.formats.reading import entries_in

    with suppress(InputError):
        return next(entries_in(data, _silent_name())).load()
    return None


def _has_clue_headings(data: bytes) -> bool:
    """Whether a file looks like a nonogram, even if it is mistyped and cannot be read."""
    words = set(re.findall(rb"[a-z]+", data.lower()))
    return b"<clues" in data or (b"rows" in words and bool(words & {b"columns", b"cols"}))


def _is_tetromino_grid(data: bytes) -> bool:
    from cpmodels.tetromino.formats import grid_in

    with suppress(InputError):
        grid_in(data, _silent_name(), None)
        return True
    return False


def _silent_name() -> str:
    """A name to read a file under, so that the readers' notes on it are not shown.

    Each note starts with the name, so this filter matches no other warning, and can stay.
    """
    name = "<old output>"
    warnings.filterwarnings("ignore", message=name)
    return name
