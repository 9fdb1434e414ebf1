"""The two CP-SAT models of a nonogram, `automaton` and `runs`, and what they share.

`search.py` is the entry for solving, and `model.py` for a model that the user adds to.
"""

from typing import Literal

ModelName = Literal["runs", "automaton"]
MODEL_NAMES: tuple[ModelName, ...] = ("runs", "automaton")
