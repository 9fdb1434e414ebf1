"""The two CP-SAT models of a nonogram, `automaton` and `runs`, and what they share.

A model is a function that constrains one line. `search.py` is the entry for solving, and
`model.py` for a whole model that the user adds to.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from cpmodels.errors import InputError, ModelRaisedError
from cpmodels.nonogram.clues import Line, clue_of_blocks
from cpmodels.nonogram.models import automaton, runs
from cpmodels.text import counted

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
    named = model.func if isinstance(model, partial) else model
    return next(own, None) or str(getattr(named, "__name__", type(named).__name__))


def restricted(model: ModelLike, wanted: Callable[[Line], bool], name: str = "") -> LineModel:
    """The model on just the lines that are wanted. Even one of ours is then treated as a user's."""
    add_line = as_model(model)

    def add_if_wanted(cp: Any, line: Line, cells: Any) -> None:
        if wanted(line):
            add_line(cp, line, cells)

    add_if_wanted.__name__ = name or name_of(model)
    return add_if_wanted


def call_model(model: LineModel, cp: Any, line: Line, cells: Any) -> None:
    """Have a model constrain a line. If it raises, a note says which line that was."""
    try:
        model(cp, line, cells)
    except Exception as error:
        clue = list(clue_of_blocks(line.blocks))
        given = f"{line}, of {counted(line.size, 'cell')}, with the clue {clue}"
        users = error.__cause__ if isinstance(error, ModelRaisedError) else None
        (users or error).add_note(f"The model {name_of(model)} was given {given}")
        raise


def blaming(model: ModelLike) -> ModelLike:
    """The same model, but whatever a user's function raises becomes a `ModelRaisedError`.

    Commands and batches need that to tell the user's bug from one of ours. The cause's traceback
    starts in the user's function.
    """
    if is_built_in(model):
        return model
    add_line = as_model(model)

    def add_or_blame(cp: Any, line: Line, cells: Any) -> None:
        try:
            add_line(cp, line, cells)
        except Exception as error:
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise ModelRaisedError(f"the model raised {type(error).__name__}") from error

    add_or_blame.__name__ = name_of(model)
    return add_or_blame
