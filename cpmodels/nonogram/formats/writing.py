"""Writing puzzles to a file, and saying what the format leaves out.

If the format has no room for something that decides the solutions, that is an error. If it has
none for something that is only carried along, such as a title, the rest is written with a notice.
"""

import re
import warnings
from collections.abc import Iterable, Sequence

from cpmodels.errors import InputError, one_of
from cpmodels.files import File, file_name, is_open_file, write_file
from cpmodels.nonogram.formats.catalogue import (
    WRITABLE,
    WRITERS,
    format_of_suffix,
    has_room,
)
from cpmodels.nonogram.formats.source import TEXTS
from cpmodels.nonogram.palette import BLACK, EMPTY, FILLED, WHITE
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle

_NOT_XML = "[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_ESSENTIAL = {
    "several": "several puzzles",
    "colour": "colour",
    "givens": "given cells",
    "unknown": "blocks of unknown length",
}
_CARRIED = {
    "saved": "saved game",
    "goal": "goal picture",
    "ink": "colour of the filled cells",
    "background": "background colour",
} | {name: name for name in TEXTS}


def write(puzzle: Puzzle | Iterable[Puzzle], path: File, *, format: str | None = None) -> None:
    """Write one puzzle or several, in the `format` named or else in that of the path's suffix.

    `path` may be an open file in either mode. That is left open, and is never compressed.
    """
    name = file_name(path)
    format = format_of_suffix(name) if format is None else format
    if format is None:
        choices = ", ".join(WRITABLE)
        raise InputError(f"{name}: the suffix names no format; name one of {choices}")
    data = serialise(list(puzzle) if isinstance(puzzle, Iterable) else [puzzle], format, name)
    if name.lower().endswith(".gz") and not is_open_file(path):  # `gzip.open` does its own
        import gzip

        data = gzip.compress(data, mtime=0)
    write_file(path, data)


def serialise(puzzles: Sequence[Puzzle], format: str, name: str) -> bytes:
    """The contents of a file that holds the puzzles. Messages call it `name`."""
    text, lacking = _written(puzzles, format, name)
    if carried := [words for need, words in _CARRIED.items() if need in lacking]:
        left_out = f"left out, as the {format} format has no room: {', '.join(carried)}"
        warnings.warn(f"{name}: {left_out}", stacklevel=3)
    if format == "puzzlink" and any("unknown" in _needs(puzzle) for puzzle in puzzles):
        problem = "puzz.link shows a block of unknown length, but never accepts a solution with one"
        warnings.warn(f"{name}: {problem}", stacklevel=3)
    if format == "xml":
        text, replaced = re.subn(_NOT_XML, " ", text)
        if replaced:
            warnings.warn("XML cannot hold control characters; they became spaces", stacklevel=3)
    return text.encode(errors="backslashreplace")  # which is how JSON spells a lone surrogate


def check_room(puzzle: Puzzle, format: str, name: str) -> None:
    """Raise the error that writing would, and give none of its notices."""
    _written([puzzle], format, name)


def _written(puzzles: Sequence[Puzzle], format: str, name: str) -> tuple[str, set[str]]:
    """The text, and what it has no room for."""
    one_of(f"{name}: the format to write", format, WRITABLE)
    if not puzzles:
        raise InputError(f"{name}: expected at least one puzzle to write")
    needs = {"several"} if len(puzzles) > 1 else set()
    for puzzle in puzzles:
        require_puzzle(puzzle)
        needs |= _needs(puzzle)
    lacking = {need for need in needs if not has_room(format, need)}
    if essential := [words for need, words in _ESSENTIAL.items() if need in lacking]:
        roomy = [other for other in WRITABLE if has_room(other, *needs & _ESSENTIAL.keys())]
        raise InputError(
            f"{name}: the {format} format has no room for {' or '.join(essential)}; "
            f"use {' or '.join(roomy)}"
        )
    try:
        return WRITERS[format](puzzles), lacking
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _needs(puzzle: Puzzle) -> set[str]:
    blocks = (block for clue in puzzle.rows + puzzle.columns for block in clue)
    present = {
        "colour": puzzle.is_coloured,
        "unknown": any(not isinstance(block, int) and block.length is None for block in blocks),
        "ink": puzzle.palette[FILLED].rgb != BLACK.rgb,
        "background": puzzle.palette[EMPTY].rgb != WHITE.rgb,
    } | {name: bool(getattr(puzzle, name)) for name in ("givens", "goal", "saved", *TEXTS)}
    return {need for need, is_present in present.items() if is_present}
