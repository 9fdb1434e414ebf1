"""The solver, which answers two questions about a board.

`deduce` narrows it, and `solutions` searches it. Only this folder knows which stage runs when, and
whether the kernels are loaded.
"""

from cpmodels.nonogram.engine.deduction import deduce
from cpmodels.nonogram.engine.loading import finish_loading, prepare
from cpmodels.nonogram.engine.method import LIGHT, MODEL_ALONE, USUAL, Method
from cpmodels.nonogram.engine.searching import solutions

__all__ = [
    "LIGHT",
    "MODEL_ALONE",
    "USUAL",
    "Method",
    "deduce",
    "finish_loading",
    "prepare",
    "solutions",
]
