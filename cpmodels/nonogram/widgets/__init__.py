"""Notebook widgets. They need the `notebook` extra, and say so when one is made without it."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, NoReturn

__all__ = ["Editor", "Replay"]


def _without_extra(*_arguments: object, **_options: object) -> NoReturn:
    raise ImportError(
        'widgets need the notebook extra: run pip install ".[notebook]" in a clone of cpmodels, '
        "or pip install anywidget, and restart Jupyter"
    )


if TYPE_CHECKING or find_spec("anywidget"):
    from cpmodels.nonogram.widgets.editor import Editor
    from cpmodels.nonogram.widgets.replay import Replay
else:
    # Failing here would break `help(nonogram)` and `from cpmodels.nonogram import *`.
    Editor = Replay = _without_extra
