"""Nonograms: paint a grid from the run lengths of its rows and columns.

`__init__.pyi` lists the public API; everything else in this package is private. Each name is
imported on first use, so that a program pays only for what it calls.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
