"""Reading the puzzles in a file or a text, and reading the solutions of a known puzzle."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from cpmodels.errors import InputError, one_of, whole_number
from cpmodels.files import (
    EXAMPLE,
    File,
    check_file_size,
    file_name,
    read_bytes,
    read_file,
    unpacked,
)
from cpmodels.limits import MAX_FILE_LINES, MAX_NONOGRAM_SIDE
from cpmodels.nonogram import formats
from cpmodels.nonogram.formats.bundled import example_text
from cpmodels.nonogram.formats.catalogue import FORMATS
from cpmodels.nonogram.formats.detection import is_image, is_pdf, marked_format
from cpmodels.nonogram.formats.source import Piece, Source
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle, fitting_picture
from cpmodels.text import counted, decode, normalise

_MAY_HAVE_AN_ANSWER = (None, "typed", "mk", "nin", "nin-transposed", "cwd")
_MAX_SOLUTION_BYTES = 20 * MAX_NONOGRAM_SIDE**2


class Entry(NamedTuple):
    """One puzzle of a file, found but not yet parsed. It is cheap to send to another process."""

    index: int  # type: ignore[assignment]  # hides tuple.index, which nobody wants here
    several: bool
    """Whether the file holds other puzzles too."""
    format: str
    piece: Piece
    answer: tuple[str, ...] = ()
    """The rows of a picture that stands below the clues."""

    @property
    def label(self) -> str | None:
        """The number after `$` in a tournament file."""
        return self.piece.label

    def load(self) -> Puzzle:
        """The puzzle. An `InputError` here says nothing about the file's other puzzles."""
        source = self.piece.source
        try:
            puzzle = self.piece.read(source)
            return (
                formats.answers.with_answer(source, puzzle, self.answer) if self.answer else puzzle
            )
        except InputError as error:
            if str(error).startswith((f"{source.name}, line ", f"{source.name}: ")):
                raise
            raise source.error(0, str(error)) from None  # `Puzzle` does not know the file's name


class ReadAs(NamedTuple):
    """The format and size of an input. `impossible` shows them, which exposes a skipped line."""

    format: str
    width: int
    height: int

    def __str__(self) -> str:
        return f"read as {self.format}, {self.width}x{self.height}"


def read(path: File, *, format: str | None = None, index: int | None = None) -> Puzzle:
    """The puzzle in a file: a path, an open file in either mode, or `"example:NAME"`.

    If it holds several, `index` picks one, counting from 0.
    """
    return pick(entries(path, format), index).load()


def read_all(path: File, *, format: str | None = None) -> list[Puzzle]:
    """Every puzzle in a file."""
    return [entry.load() for entry in entries(path, format)]


def parse(text: str | bytes, *, format: str | None = None, index: int | None = None) -> Puzzle:
    """Like `read`, for the contents of a file, a game ID or a URL."""
    if not isinstance(text, str | bytes | bytearray):
        raise InputError(f"text: expected text or bytes, not {text!r:.40}")
    data = text if isinstance(text, str) else bytes(text)
    return pick(entries_in(data, "<text>", format), index).load()


def entries(file: File, format: str | None = None) -> Iterator[Entry]:
    """The puzzles of a file, one at a time. There is at least one, or else an `InputError`."""
    if isinstance(file, str) and file.startswith(EXAMPLE):
        return entries_in(example_text(file.removeprefix(EXAMPLE)), file, format)
    return entries_in(read_file(file), file_name(file), format)


def entries_in(data: str | bytes, name: str, format: str | None = None) -> Iterator[Entry]:
    """Like `entries`, for contents that are at hand. Messages call them `name`."""
    if format is not None:
        one_of("format", format, FORMATS)
    source, format = _open(data, name, format)
    answer: tuple[str, ...] = ()
    if format in _MAY_HAVE_AN_ANSWER:
        source, answer = formats.answers.split_answer(source)
    if format is None:
        format, found = formats.trials.by_trial(source)
    else:
        found = FORMATS[format].split(source)
    pieces = iter(found)
    first = list(islice(pieces, 2))
    if not first:
        raise source.error(0, f"expected a puzzle in the {format} format, but found none")
    for index, piece in enumerate(chain(first, pieces)):
        yield Entry(index, len(first) > 1, format, piece, answer)


def pick(found: Iterator[Entry], index: int | None, option: str = "index", base: int = 0) -> Entry:
    """The only puzzle, or the one that the caller's `option` names, counting from `base`."""
    wanted = None if index is None else whole_number(option, index, base) - base
    for entry in found:
        if entry.index == wanted or (wanted is None and not entry.several):
            return entry
    holds = f"{entry.piece.source.name}: holds {counted(entry.index + 1, 'puzzle')}"
    valid = f"from {base} to {entry.index + base}" if entry.several else str(base)
    if index is None:
        raise InputError(f"{holds}; choose one with {option}, {valid}")
    raise InputError(f"{holds}; expected {option} {valid}, not {index}")


def _open(data: str | bytes, name: str, format: str | None) -> tuple[Source, str | None]:
    """The contents as a source, and its format if that was named or has a mark."""
    check_file_size(len(data), name)
    if isinstance(data, bytes):
        data = unpacked(data, name)
        if is_image(data):
            if format not in (None, "pbm", "png"):
                raise InputError(f"{name}: expected the {format} format, but this is an image")
            return Source(name, "", forced=format is not None, data=data), "png"
        if is_pdf(data):
            raise InputError(f"{name}: this is a PDF, which `cpmodels nonogram scan` reads")
        text = decode(data)
    else:
        text = normalise(data)
    if text.startswith("```"):  # copied from Markdown with its fence
        text = "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
    source = Source(name, text, forced=format is not None)
    if not text or text.isspace():
        raise source.error(0, "expected a nonogram, but there is nothing")
    if "\0" in text:
        raise source.error(
            0,
            "expected text, a PNG or a PBM, but this is some other binary file; "
            "if it is text, save it as UTF-8",
        )
    if text.count("\n") > MAX_FILE_LINES:
        raise InputError(f"{name}: longer than the limit of {MAX_FILE_LINES:,} lines")
    format = format or marked_format(source)
    if format == "xml" and isinstance(data, bytes):
        source = source._replace(data=data)  # XML may declare its own encoding
    return source, format


def read_solutions(path: str, puzzle: Puzzle) -> list[Picture]:
    """The pictures in the output of `solve`, plain or JSON, or the goal of any puzzle file."""
    data = read_bytes(path)
    if len(data) <= _MAX_SOLUTION_BYTES:
        text = decode(data)
        if solutions := _printed_solutions(text):
            return [fitting_picture(puzzle, picture, path) for picture in solutions]
        with suppress(InputError):  # in the puzzle's own characters, with a verdict above or below
            chars = {colour.char for colour in puzzle.palette}
            lines = text.split("\n", 2 * MAX_NONOGRAM_SIDE)
            return [fitting_picture(puzzle, [x for x in lines if x and set(x) <= chars], path)]
    goal = pick(entries_in(data, path), None).load().goal
    if goal is None:
        raise InputError(f"{path}: expected a picture of a solution, but this has only clues")
    return [fitting_picture(puzzle, _recoloured(goal, puzzle, path), path)]


def _printed_solutions(text: str) -> list[object]:
    import json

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
