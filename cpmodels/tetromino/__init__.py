"""Tetrominoes: place pieces on a grid of numbers so that they cover the largest sum.

The names in `__all__` are the public API. Each is imported on first use, so that a program pays
only for what it calls.
"""

from importlib import import_module

_HOMES = {
    "shapes": ["Piece", "TETROMINOES"],
    "puzzle": ["Puzzle"],
    "result": ["Answer", "Placement", "Result"],
    "solving": ["solve"],
    "model": ["Model", "build_model"],
    "formats": ["parse", "read"],
    "examples": ["example"],
    "display": ["save"],
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = value = getattr(import_module(f"{__name__}.{home}"), name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
