"""The two CP-SAT models of a nonogram, `automaton` and `runs`, and what they share.

A model is a function that constrains one line. `search.py` is the entry for solving, and
`model.py` for a whole model that the user adds to.
"""

from collections.abc import Callable
from typing import Any, Literal

from cpmodels.errors import InputError
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models import automaton, runs

LineModel = Callable[[Any, Line, Any], object]
"""Takes a `CpModel`, a line, and that line's colour variables."""

ModelName = Literal["runs", "automaton"]
ModelLike = ModelName | LineModel

MODELS: dict[ModelName, LineModel] = {"runs": runs.add_line, "automaton": automaton.add_line}
MODEL_NAMES = tuple(MODELS)


def as_model(model: ModelLike) -> LineModel:
    """The function that a name stands for, or the user's own."""
    if callable(model):
        return model
    if not isinstance(model, str) or model not in MODELS:
        wanted = f"one of {', '.join(MODELS)}, or a function (cp, line, cells)"
        raise InputError(f"model: expected {wanted}, not {model!r:.40}")
    return MODELS[model]


def is_built_in(model: ModelLike) -> bool:
    """Whether the model is ours. Then it is tested, and the cells determine all its variables."""
    return as_model(model) in MODELS.values()


def name_of(model: ModelLike) -> str:
    """What messages and tables call a model."""
    own = (name for name, function in MODELS.items() if function is as_model(model))
    return next(own, None) or str(getattr(model, "__name__", type(model).__name__))
