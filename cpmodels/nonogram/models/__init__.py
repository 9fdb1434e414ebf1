"""The two CP-SAT models of a nonogram, `automaton` and `runs`, and what they share.

A model is a function that constrains one line, or if it is marked so, the whole puzzle.
`encoding.py` builds it, and `search.py` solves it. Every command loads this module, and most
build no model, so the models themselves are imported late.
"""

from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any, Literal, get_args

from cpmodels.errors import InputError
from cpmodels.nonogram.clues import Line, clue_of_blocks
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.text import counted

ModelFunction = Callable[[Any, Any, Any], object]
"""Takes a `CpModel`, a line or a puzzle, and the colour variables of its cells."""

ModelName = Literal["runs", "automaton"]
ModelLike = ModelName | ModelFunction

MODEL_NAMES: tuple[ModelName, ...] = get_args(ModelName)

_WHOLE_PUZZLE = "is_whole_puzzle_model"  # an attribute survives pickling, and `functools.wraps`


def whole_puzzle(model: ModelFunction) -> ModelFunction:
    """Mark a function `(cp, puzzle, cells)` as a model of the whole puzzle, to be called once.

    `cells[row][column]` is a cell's variable, and `cells.of(line)` is what a line model gets.
    """
    if not callable(model) or is_built_in(model):
        raise InputError(f"model: expected a function (cp, puzzle, cells), not {model!r:.40}")
    marked = model if isinstance(model, FunctionType) else partial(model)  # a method takes no mark
    setattr(marked, _WHOLE_PUZZLE, True)
    return marked


def is_whole_puzzle(model: ModelLike) -> bool:
    """Whether the model takes a puzzle, and not a line."""
    is_inner_marked = isinstance(model, partial) and is_whole_puzzle(model.func)
    return is_inner_marked or hasattr(model, _WHOLE_PUZZLE)


def as_model(model: ModelLike) -> ModelFunction:
    """The function that a name stands for, or the user's own."""
    if callable(model):
        return model
    if not isinstance(model, str) or model not in MODEL_NAMES:
        wanted = f"one of {', '.join(MODEL_NAMES)}, or a function (cp, line, cells)"
        raise InputError(f"model: expected {wanted}, not {model!r:.40}")
    from cpmodels.nonogram.models.built_in import MODELS

    return MODELS[model]


def is_built_in(model: ModelLike) -> bool:
    """Whether the model is ours. Then it is tested, and the cells determine all its variables."""
    return model in MODEL_NAMES or as_model(model) in map(as_model, MODEL_NAMES)


def name_of(model: ModelLike) -> str:
    """What messages and tables call a model."""
    if is_built_in(model):
        return next(name for name in MODEL_NAMES if model == name or model is as_model(name))
    from cpmodels.experiments.functions import function_name

    return function_name(as_model(model))


def renamed(model: ModelLike, name: str) -> ModelFunction:
    """The model under another name. Even one of ours is then treated as a user's."""
    function = as_model(model)

    def call(*arguments: Any) -> None:
        function(*arguments)

    call.__name__ = name
    return whole_puzzle(call) if is_whole_puzzle(model) else call


def blaming(model: ModelLike) -> ModelLike:
    """The same model, but whatever a user's function raises becomes a `ModelRaisedError`."""
    if is_built_in(model):
        return model
    from cpmodels.experiments.functions import blamed

    function = blamed(as_model(model))
    return whole_puzzle(function) if is_whole_puzzle(model) else function


def call_model(model: ModelFunction, cp: Any, subject: Line | Puzzle, cells: Any) -> None:
    """Have a model constrain a line or a puzzle. If it raises, a note says which that was."""
    try:
        model(cp, subject, cells)
    except Exception as error:
        from cpmodels.experiments.functions import add_note

        add_note(error, f"The model {name_of(model)} was given {_described(subject)}")
        cause = error.__cause__ or error
        if isinstance(cause, AttributeError) and cause.obj is subject and isinstance(subject, Line):
            add_note(error, "To be given the puzzle instead, mark it @nonogram.whole_puzzle")
        raise


def _described(subject: Line | Puzzle) -> str:
    if isinstance(subject, Line):
        clue = list(clue_of_blocks(subject.blocks))
        return f"{subject}, of {counted(subject.size, 'cell')}, with the clue {clue}"
    rows, columns = ([*map(list, clues)] for clues in (subject.rows, subject.columns))
    return f"{subject!r}, with the rows {rows!r:.200} and the columns {columns!r:.200}"
