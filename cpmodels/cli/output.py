"""Printing: results to standard output, everything else to standard error."""

import json
import os
import sys
from collections.abc import Mapping

import click

from cpmodels.text import printable


def is_terminal() -> bool:
    """Whether results go to a screen that shows colour. If not, draw them in plain ASCII."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not plain


def say(sentence: str = "") -> None:
    """Print one line of a result. It may quote the user's text."""
    click.echo(printable(sentence))


def show(drawing: str) -> None:
    """Print a drawing of our own, with its line ends and colours as they are."""
    click.echo(drawing)


def show_json(record: Mapping[str, object]) -> None:
    """Print one JSON object on one line, in ASCII."""
    click.echo(json.dumps(record))


def note(sentence: str) -> None:
    """Print progress, a warning or an error."""
    click.echo(printable(sentence), err=True)
