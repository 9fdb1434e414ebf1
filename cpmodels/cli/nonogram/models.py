"""`--model`: a built-in model's name, or a function in a file of the user's."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from cpmodels.cli import user_code
from cpmodels.cli.output import note
from cpmodels.errors import InputError, ModelRaisedError
from cpmodels.files import read_bytes
from cpmodels.nonogram.models import MODEL_NAMES, ModelLike, blaming

MODEL_CHOICES = f"{', '.join(MODEL_NAMES)}, or your own as FILE.py:FUNCTION"


class PlainModelType(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A built-in model's name, or the function that running the user's file defines."""

    name = "model"

    def convert(self, value: Any, param: Any, ctx: Any) -> ModelLike:
        if callable(value) or value in MODEL_NAMES:
            return value  # type: ignore[no-any-return]
        path, _, name = value.rpartition(":")
        if not path.endswith(".py"):
            self.fail(f"expected {MODEL_CHOICES}, not {value!r}", param, ctx)
        read_bytes(path)  # for its message, if the file is not there
        sys.path.append(str(Path(path).resolve().parent))  # for the modules beside it
        user_code.register(path)
        try:
            function: ModelLike | None = runpy.run_path(path).get(name)
        except Exception as error:
            calls = error.__traceback__
            while calls and calls.tb_frame.f_code.co_filename != path:  # leave out runpy's own
                calls = calls.tb_next
            _show(error.with_traceback(calls))
            raise InputError(f"{path}: running it raised {type(error).__name__}") from None
        if not callable(function):
            raise InputError(f"{path}: has no function {name!r}")
        return function


class ModelType(PlainModelType):
    """A model for this process to run, inside `blaming_the_model`."""

    def convert(self, value: Any, param: Any, ctx: Any) -> ModelLike:
        return blaming(super().convert(value, param, ctx))


@contextmanager
def blaming_the_model() -> Iterator[None]:
    """Show the traceback of an exception in the user's model, ahead of the error."""
    try:
        yield
    except ModelRaisedError as error:
        _show(error.__cause__ or error)
        raise


def _show(error: BaseException) -> None:
    for line in "".join(traceback.format_exception(error, chain=False)).splitlines():
        note(line)
