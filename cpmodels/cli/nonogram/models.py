"""`--model`: a built-in model's name, or a function in a file of the user's."""

import runpy
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from cpmodels.cli.output import note
from cpmodels.errors import InputError
from cpmodels.files import read_bytes
from cpmodels.nonogram.models import MODEL_NAMES, ModelLike, frames_in_model

MODEL_CHOICES = f"{', '.join(MODEL_NAMES)}, or your own as FILE.py:FUNCTION"


class ModelType(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """Runs the file, as Python would import it."""

    name = "model"

    def convert(self, value: Any, param: Any, ctx: Any) -> ModelLike:
        if callable(value) or value in MODEL_NAMES:
            return value  # type: ignore[no-any-return]
        path, _, name = value.rpartition(":")
        if not path.endswith(".py"):
            self.fail(f"expected {MODEL_CHOICES}, not {value!r}", param, ctx)
        read_bytes(path)  # for its message, if the file is not there
        sys.path.append(str(Path(path).resolve().parent))  # for the modules beside it
        try:
            function: ModelLike | None = runpy.run_path(path).get(name)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            start = next((n for n, frame in enumerate(frames) if frame.filename == path), None)
            show_traceback([] if start is None else frames[start:], error)
            raise InputError(f"{path}: running it raised {type(error).__name__}") from None
        if not callable(function):
            raise InputError(f"{path}: has no function {name!r}")
        return function


@contextmanager
def blaming_the_model() -> Iterator[None]:
    """An exception in the user's model is bad input, and is shown with its own traceback."""
    try:
        yield
    except Exception as error:
        if (frames := frames_in_model(error)) is None:
            raise
        show_traceback(frames, error)
        raise InputError(f"the model raised {type(error).__name__}") from None


def show_traceback(frames: Iterable[traceback.FrameSummary], error: BaseException) -> None:
    """Print the user's part of a traceback to standard error."""
    lines = [*traceback.format_list(list(frames)), *traceback.format_exception_only(error)]
    for line in ["Traceback (most recent call last):", *"".join(lines).splitlines()]:
        note(line)
