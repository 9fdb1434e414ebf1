"""Reading and writing puzzles. `catalogue` lists the formats, and the module that holds each.

Each name in `__init__.pyi` is imported on first use, so a program loads only the reader it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
