"""Tetrominoes: place pieces on a grid of numbers so that they cover the largest sum.

`__init__.pyi` lists the public API; everything else in this package is private. Each name is
imported on first use, so that a program pays only for what it calls.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
