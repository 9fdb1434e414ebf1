"""A tetromino result on the screen and in a file."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cpmodels.cli.output import is_terminal, note, show, show_json
from cpmodels.files import write_atomically
from cpmodels.tetromino.result import Result, digits
from cpmodels.text import counted


def report(result: Result, *, top: int, drawn: bool, as_json: bool) -> None:
    """Print the totals alone, as a judge expects. Any caveat goes to standard error."""
    if as_json:
        with _long_numbers():
            show_json(result.to_dict())
        return
    if result.answers:
        show(_text(result, drawn=drawn, terminal=is_terminal()))
    if result.status != "optimal":
        note(_caveat(result))
    elif len(result.answers) < top:
        note(f"note: the puzzle has only {counted(len(result.answers), 'answer')}")


def write(result: Result, path: Path) -> None:
    """Save the result in the form that the suffix asks for."""
    from cpmodels.tetromino import display

    suffix = path.suffix.lower()
    if suffix == ".json":
        with _long_numbers():
            write_atomically(path, json.dumps(result.to_dict()) + "\n")
    elif not result.answers:
        note(f"note: {path} was not written, since there is no answer")
    elif suffix in display.PICTURE_SUFFIXES:
        display.save(result, path)
    else:
        write_atomically(path, _text(result, drawn=True, terminal=False) + "\n")


def _text(result: Result, *, drawn: bool, terminal: bool) -> str:
    if not drawn:
        return "\n".join(digits(answer.total) for answer in result.answers)
    from cpmodels.tetromino import display

    return "\n\n".join(
        f"{digits(each.total)}\n{display.text(replace(result, answers=(each,)), terminal=terminal)}"
        for each in result.answers
    )


def _caveat(result: Result) -> str:
    caveat = f"{result.status}: {result.reason}"
    if result.bound is None:
        return caveat
    if result.bound == result.total:
        return f"{caveat}; the first total is the best, but the search did not finish"
    limit = "at least" if result.puzzle.minimize else "at most"
    return f"{caveat}; the best total is {limit} {digits(result.bound)}"


@contextmanager
def _long_numbers() -> Iterator[None]:
    """Lift Python's limit on the digits of a number, which `json` has no other way round."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)
