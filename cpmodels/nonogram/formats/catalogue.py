"""The table of formats: where each is read and written, its suffixes, and what it has room for.

A format's module is imported only when that format is met, since some need lxml or Pillow.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle

TEXTS = ("title", "author", "copyright", "licence", "source", "description")


class Format(NamedTuple):
    """Each function is named as `module.function`, within this folder."""

    reader: str
    suffixes: tuple[str, ...] = ()
    splitter: str | None = None
    writer: str | None = None
    room: tuple[str, ...] = ()
    """What can be written besides plain clues. With room for several, the writer takes a list."""

    def split(self, source: Source) -> Iterator[Source]:
        """The part of a file that each of its puzzles takes up."""
        return iter(_function(self.splitter)(source) if self.splitter else [source])

    def read(self, source: Source) -> Puzzle:
        """The puzzle in one such part."""
        if isinstance(source.content, Puzzle):  # telling its format has read it already
            return source.content
        puzzle: Puzzle = _function(self.reader)(source)
        return puzzle

    def write(self, puzzles: Sequence[Puzzle]) -> str:
        """The text of a file. The caller has checked that there is room."""
        text: str = _function(self.writer)(puzzles if "several" in self.room else puzzles[0])
        return text


_NON = ("colour", "ink", "goal", "saved", *TEXTS)
_XML = (*_NON, "background", "unknown", "several")

FORMATS = {
    "non": Format("non.read", (".non",), "non.split", "non.write", _NON),
    "nonpack": Format(
        "non.read", (".nonpack", ".nonopack"), "non.split", "non.write_pack", (*_NON, "several")
    ),
    "xml": Format("webpbn.read", (".xml", ".pbn"), "webpbn.split", "webpbn.write", _XML),
    "g": Format(
        "olsak.read", (".g",), None, "olsak.write", ("colour", "ink", "background", *TEXTS)
    ),
    "mk": Format("sized.read_mk", (".mk",), None, "sized.write_mk"),
    "nin": Format("sized.read_nin", (".nin",), None, "sized.write_nin"),
    "nin-transposed": Format("sized.read_nin_transposed"),
    "cwd": Format("sized.read_cwd", (".cwd",), None, "sized.write_cwd"),
    "json": Format(
        "json_objects.read",
        (".json",),
        "json_objects.split",
        "json_objects.write",
        (*_XML, "givens"),
    ),
    "tatham": Format(
        "oneliners.read_tatham",
        (".tatham",),
        "oneliners.split_tatham",
        "oneliners.write_tatham",
        ("givens", "several"),
    ),
    "puzzlink": Format(
        "oneliners.read_puzzlink",
        (".url", ".puzzlink"),
        "oneliners.split_puzzlink",
        "oneliners.write_puzzlink",
        ("unknown", "several"),
    ),
    "tournament": Format("tournament.read", (), "tournament.split"),
    "dzn": Format("tables.read", (".dzn",), "tables.split"),
    "lists": Format("tables.read", (), "tables.split"),
    "typed": Format("typed.read"),
    "letters": Format("typed.read_letters", (), "typed.split_letters"),
    "sheet": Format("sheets.read"),
    "art": Format("art.read_art"),
    "csv": Format("art.read_csv", (".csv", ".tsv")),
    "pbm": Format("bitmaps.read", (".pbm",)),
    "png": Format("bitmaps.read", (".png",)),
}

WRITABLE = tuple(name for name, format in FORMATS.items() if format.writer)

_BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}

SUFFIXES = frozenset({*_BY_SUFFIX, ".txt", ".gz"})
"""The suffixes, in lower case, that mark a file in a folder as a puzzle."""


def format_of_suffix(filename: str) -> str | None:
    """The format that a file's name suggests, looking through a final `.gz`."""
    _, dot, suffix = filename.lower().removesuffix(".gz").rpartition(".")
    return _BY_SUFFIX.get(dot + suffix)


def has_room(format: str, *needs: str) -> bool:
    """Whether all these things can be written in a format."""
    return format in WRITABLE and set(needs) <= set(FORMATS[format].room)


@cache
def _function(name: str) -> Any:
    module, function = name.split(".")
    return getattr(import_module(f"{__package__}.{module}"), function)
