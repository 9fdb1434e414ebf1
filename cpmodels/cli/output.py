"""Printing: results to standard output, everything else to standard error."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NoReturn, TypeVarTuple

import click

from cpmodels.budget import Budget
from cpmodels.errors import InputError
from cpmodels.text import printable

Arguments = TypeVarTuple("Arguments")

error_fields: dict[str, str] = {}
"""The fields that a command adds to the JSON of an error, such as its puzzle's name."""


def is_terminal() -> bool:
    """Whether results go to a screen that shows colour. If not, draw them in plain ASCII."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not plain


def say(sentence: str = "") -> None:
    """Print one line of a result. It may quote the user's text."""
    show(printable(sentence))


def show(drawing: str) -> None:
    """Print a drawing of our own, with its line ends and colours as they are."""
    # Left to choose the stream, click would write UTF-8 to an ASCII console.
    click.echo(drawing, sys.stdout)


def json_line(record: Mapping[str, object]) -> str:
    """One JSON object on one line, in ASCII."""
    import json  # most commands print none

    return json.dumps(record)


def show_json(record: Mapping[str, object]) -> None:
    """Print a `json_line`."""
    show(json_line(record))


def note(sentence: str) -> None:
    """Print progress, a warning or an error. A closed stream does not stop the work."""
    with suppress(OSError):
        click.echo(printable(sentence), sys.stderr)


def save_first(save: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
    """Save a result before it is printed, since a closed pipe ends the command.

    If saving fails, the error waits for the command's end, so that the result is still printed.
    """
    try:
        with Budget().stage("saving"):
            save(*arguments)
    except InputError as error:

        def fail(error: InputError = error) -> NoReturn:
            raise error

        click.get_current_context().call_on_close(fail)
