"""Reading and writing puzzles. `catalogue` lists the formats, and the module that holds each."""

from typing import TYPE_CHECKING

import lazy_loader

from cpmodels.nonogram.formats.reading import entries_in, parse, read, read_all
from cpmodels.nonogram.formats.writing import write

if TYPE_CHECKING:
    from cpmodels.nonogram.formats.bitmaps import load_image

__all__ = ["entries_in", "load_image", "parse", "read", "read_all", "write"]

__getattr__, _, _ = lazy_loader.attach(__name__, submod_attrs={"bitmaps": ["load_image"]})
