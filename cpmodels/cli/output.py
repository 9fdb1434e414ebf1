"""Printing: results to standard output, everything else to standard error."""

import json
import os
import sys
from collections.abc import Mapping

import click

from cpmodels.text import printable

error_fields: dict[str, str] = {}
"""What a command wants said of it in the JSON of an error, such as its puzzle's name."""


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


def show_json(record: Mapping[str, object]) -> None:
    """Print one JSON object on one line, in ASCII."""
    show(json.dumps(record))


def note(sentence: str) -> None:
    """Print progress, a warning or an error."""
    click.echo(printable(sentence), sys.stderr)
