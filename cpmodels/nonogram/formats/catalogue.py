"""The table of formats: how each is read and written, its suffixes, and what it has room for.

Each function is behind a lambda, so that its module is imported only when the format is met.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cpmodels.nonogram import formats
from cpmodels.nonogram.formats.source import TEXTS, Piece, Source, suffix_of
from cpmodels.nonogram.puzzle import Puzzle


class Format(NamedTuple):
    """One file format."""

    split: Callable[[Source], Iterable[Piece]]
    """Finds the puzzles of a file."""
    suffixes: tuple[str, ...] = ()
    write: Callable[[Sequence[Puzzle]], str] | None = None
    room: tuple[str, ...] = ()
    """What can be written besides the clues of one black-and-white puzzle."""


_NON = ("colour", "ink", "goal", "saved", *TEXTS)
_XML = (*_NON, "background", "unknown", "several")

FORMATS = {
    "non": Format(
        lambda source: formats.non.split(source),
        (".non",),
        lambda puzzles: formats.non.write(puzzles),
        _NON,
    ),
    "nonpack": Format(
        lambda source: formats.non.split(source),
        (".nonpack", ".nonopack"),
        lambda puzzles: formats.non.write(puzzles),
        (*_NON, "several"),
    ),
    "xml": Format(
        lambda source: formats.webpbn.split(source),
        (".xml", ".pbn"),
        lambda puzzles: formats.webpbn.write(puzzles),
        _XML,
    ),
    "g": Format(
        lambda source: [Piece(source, formats.olsak.read)],
        (".g",),
        lambda puzzles: formats.olsak.write(*puzzles),
        ("colour", "ink", "background", *TEXTS),
    ),
    "mk": Format(
        lambda source: [Piece(source, formats.sized.read_mk)],
        (".mk",),
        lambda puzzles: formats.sized.write_mk(*puzzles),
    ),
    "nin": Format(
        lambda source: [Piece(source, formats.sized.read_nin)],
        (".nin",),
        lambda puzzles: formats.sized.write_nin(*puzzles),
    ),
    "nin-transposed": Format(lambda source: [Piece(source, formats.sized.read_nin_transposed)]),
    "cwd": Format(
        lambda source: [Piece(source, formats.sized.read_cwd)],
        (".cwd",),
        lambda puzzles: formats.sized.write_cwd(*puzzles),
    ),
    "json": Format(
        lambda source: formats.json_objects.split(source),
        (".json",),
        lambda puzzles: formats.json_objects.write(puzzles),
        (*_XML, "givens"),
    ),
    "tatham": Format(
        lambda source: formats.oneliners.split_tatham(source),
        (".tatham",),
        lambda puzzles: formats.oneliners.write_tatham(puzzles),
        ("givens", "several"),
    ),
    "puzzlink": Format(
        lambda source: formats.oneliners.split_puzzlink(source),
        (".url", ".puzzlink"),
        lambda puzzles: formats.oneliners.write_puzzlink(puzzles),
        ("unknown", "several"),
    ),
    "tournament": Format(lambda source: formats.tournament.split(source)),
    "dzn": Format(lambda source: formats.tables.split(source), (".dzn",)),
    "lists": Format(lambda source: formats.tables.split(source)),
    "typed": Format(lambda source: [Piece(source, formats.typed.read)]),
    "letters": Format(lambda source: formats.letters.split(source)),
    "sheet": Format(lambda source: [Piece(source, formats.sheets.read)]),
    "art": Format(lambda source: [Piece(source, formats.art.read_art)]),
    "csv": Format(lambda source: [Piece(source, formats.art.read_csv)], (".csv", ".tsv")),
    "pbm": Format(lambda source: [Piece(source, formats.bitmaps.read)], (".pbm",)),
    "png": Format(lambda source: [Piece(source, formats.bitmaps.read)], (".png",)),
}

WRITERS = {name: format.write for name, format in FORMATS.items() if format.write}
WRITABLE = tuple(WRITERS)

_BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}

SUFFIXES = frozenset({*_BY_SUFFIX, ".txt", ".gz"})
"""The suffixes, in lower case, that mark a file in a folder as a puzzle."""


def format_of_suffix(filename: str) -> str | None:
    """The format that a file's name suggests."""
    return _BY_SUFFIX.get(suffix_of(filename))


def has_room(format: str, *needs: str) -> bool:
    """Whether all these things can be written in a format."""
    return format in WRITABLE and set(needs) <= set(FORMATS[format].room)
