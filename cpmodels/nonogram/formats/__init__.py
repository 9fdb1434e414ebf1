"""Reading and writing puzzles, one module a format. A format is imported when it is met."""

from typing import TYPE_CHECKING

import lazy_loader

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

__getattr__, _, _ = lazy_loader.attach(
    __name__, submod_attrs={"bitmaps": ["load_image"], "writing": ["write"]}
)
