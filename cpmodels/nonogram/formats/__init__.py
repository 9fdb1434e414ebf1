"""Reading and writing puzzles, one module a format. A format is imported when it is met."""

from importlib import import_module
from typing import TYPE_CHECKING

from cpmodels.nonogram.formats.catalogue import SUFFIXES
from cpmodels.nonogram.formats.reading import Entry, entries, entries_in, parse, read, read_all

if TYPE_CHECKING:
    from cpmodels.nonogram.formats.bitmaps import load_image
    from cpmodels.nonogram.formats.writing import write

__all__ = [
    "SUFFIXES",
    "Entry",
    "entries",
    "entries_in",
    "load_image",
    "parse",
    "read",
    "read_all",
    "write",
]

_ON_FIRST_USE = {"load_image": "bitmaps", "write": "writing"}


def __getattr__(name: str) -> object:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
