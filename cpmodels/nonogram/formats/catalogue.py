"""The table of formats: their names, their suffixes, and what each has room for.

A format's module has `read(source) -> Puzzle`. If a file may hold several puzzles, it also has
`split(source) -> Iterator[Source]`, which runs first. A format that we write has
`write(puzzles) -> str` if it has room for several, and otherwise `write(puzzle) -> str`.
"""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

TEXTS = ("title", "author", "copyright", "licence", "source", "description")


class Format(NamedTuple):
    """`room` names what can be written besides plain clues. It is None if we only read."""

    module: str
    suffixes: tuple[str, ...] = ()
    room: tuple[str, ...] | None = None


_NON = ("colour", "ink", "goal", "saved", *TEXTS)

FORMATS = {
    "non": Format("non", (".non",), _NON),
    "nonpack": Format("nonpack", (".nonpack", ".nonopack"), (*_NON, "several")),
    "xml": Format("webpbn", (".xml", ".pbn"), (*_NON, "background", "unknown", "several")),
    "g": Format("olsak", (".g",), ("colour", "ink", "background", *TEXTS)),
    "mk": Format("mk", (".mk",), ()),
    "nin": Format("nin", (".nin",), ()),
    "nin-transposed": Format("nin_transposed"),
    "cwd": Format("cwd", (".cwd",), ()),
    "json": Format(
        "json_objects", (".json",), (*_NON, "background", "unknown", "givens", "several")
    ),
    "tatham": Format("tatham", (".tatham",), ("givens", "several")),
    "puzzlink": Format("puzzlink", (".url", ".puzzlink"), ("unknown", "several")),
    "tournament": Format("tournament"),
    "dzn": Format("minizinc", (".dzn",)),
    "lists": Format("lists"),
    "typed": Format("typed"),
    "art": Format("art"),
    "csv": Format("spreadsheet", (".csv", ".tsv")),
    "pbm": Format("bitmaps", (".pbm",)),
    "png": Format("bitmaps", (".png",)),
}

WRITABLE = tuple(name for name, format in FORMATS.items() if format.room is not None)

_BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}

SUFFIXES = frozenset({*_BY_SUFFIX, ".txt", ".gz"})
"""The suffixes, in lower case, that mark a file in a folder as a puzzle."""


def format_of_suffix(filename: str) -> str | None:
    """The format that a file's name suggests, looking through a final `.gz`."""
    _, dot, suffix = filename.lower().removesuffix(".gz").rpartition(".")
    return _BY_SUFFIX.get(dot + suffix)


def has_room(format: str, *needs: str) -> bool:
    """Whether all these things can be written in a format."""
    return format in WRITABLE and set(needs) <= set(FORMATS[format].room or ())


@cache
def module_of(format: str) -> ModuleType:
    """The module that reads and writes a format."""
    return import_module(f"{__package__}.{FORMATS[format].module}")
