"""`--model`: a built-in model's name, or a function in a file of the user's.

What only a user's file needs is imported late, so that an ordinary command does not load it.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from cpmodels.cli import user_code
from cpmodels.cli.output import note
from cpmodels.errors import InputError, ModelRaisedError
from cpmodels.files import read_bytes

OWN = "your own as FILE.py:FUNCTION"


class ModelOption(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """One of a puzzle's `names`, or the function that running the user's file defines."""

    name = "model"
    names: Sequence[str]

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        if callable(value) or value in self.names:
            return value
        path, _, name = value.rpartition(":")
        if not path.endswith(".py"):
            self.fail(f"expected {', '.join(self.names)}, or {OWN}, not {value!r}", param, ctx)
        if not callable(function := _run_file(path).get(name)):
            raise InputError(f"{path}: has no function {name!r}")
        return self.prepared(function)

    def prepared(self, function: Any) -> Any:
        """The user's function, as the command wants it."""
        return function


def _run_file(path: str) -> dict[str, Any]:
    import runpy

    read_bytes(path)  # for its message, if the file is not there
    sys.path.append(str(Path(path).resolve().parent))  # for the modules beside it
    user_code.register(path)
    try:
        return runpy.run_path(path)
    except Exception as error:
        calls = error.__traceback__
        while calls and calls.tb_frame.f_code.co_filename != path:  # leave out runpy's own
            calls = calls.tb_next
        _show(error.with_traceback(calls))
        raise InputError(f"{path}: running it raised {type(error).__name__}") from None


@contextmanager
def blaming_the_model() -> Iterator[None]:
    """Show the traceback of an exception in the user's model, ahead of the error."""
    try:
        yield
    except ModelRaisedError as error:
        _show(error.__cause__ or error)
        raise


def _show(error: BaseException) -> None:
    import traceback

    for line in "".join(traceback.format_exception(error, chain=False)).splitlines():
        note(line)
