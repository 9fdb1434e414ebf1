"""The two CP-SAT models of a nonogram, `automaton` and `runs`, and what they share."""

from typing import Literal

ModelName = Literal["runs", "automaton"]
MODEL_NAMES: tuple[ModelName, ...] = ("runs", "automaton")
