"""The solver, which answers three questions about a board.

`deduce` narrows it, `solutions` searches it, and `suppositions` finds the steps of a proof. Only
this folder knows which stage runs when, and whether the kernels are loaded.
"""

from typing import TYPE_CHECKING

import lazy_loader

from cpmodels.nonogram.engine.deduction import deduce
from cpmodels.nonogram.engine.loading import finish_loading, prepare
from cpmodels.nonogram.engine.method import LIGHT, MODEL_ALONE, USUAL, Method
from cpmodels.nonogram.engine.searching import solutions

if TYPE_CHECKING:
    from cpmodels.nonogram.engine.refuting import Step, next_suppositions, suppositions

__all__ = [
    "LIGHT",
    "MODEL_ALONE",
    "USUAL",
    "Method",
    "Step",
    "deduce",
    "finish_loading",
    "next_suppositions",
    "prepare",
    "solutions",
    "suppositions",
]

# Most commands prove nothing, and start sooner without the code for it.
__getattr__, _, _ = lazy_loader.attach(
    __name__, submod_attrs={"refuting": ["Step", "next_suppositions", "suppositions"]}
)
