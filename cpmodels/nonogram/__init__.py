"""Nonograms: paint a grid from the run lengths of its rows and columns.

The names in `__all__` are the public API. Each is imported on first use, so that a program pays
only for what it calls.
"""

from importlib import import_module

_HOMES = {
    "clues": ["Block"],
    "palette": ["Colour"],
    "picture": ["Picture"],
    "puzzle": ["Puzzle"],
    "result": ["Result"],
    "solving": ["solve"],
    "models.model": ["Model", "build_model"],
    "formats": ["parse", "read", "read_all", "write"],
    "examples": ["example"],
    "batch": ["check"],
    "analysis.counting": ["count", "solutions"],
    "analysis.hints": ["hint", "steps"],
    "analysis.conflicts": ["explain"],
    "analysis.grading": ["grade"],
    "analysis.repairs": ["repair"],
    "analysis.making": ["make", "make_random"],
    "widgets": ["Editor", "Replay"],
    "display": ["save"],
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = value = getattr(import_module(f"{__name__}.{home}"), name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
