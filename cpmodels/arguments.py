"""What may stand for an input: a file, `-` for standard input, or `example:NAME`."""

import sys

from cpmodels.errors import InputError
from cpmodels.files import read_bytes, read_stream

EXAMPLE = "example:"
STANDARD_INPUT = "<stdin>"


def name_of(argument: str) -> str:
    """What results and messages call an input."""
    return STANDARD_INPUT if argument == "-" else argument


def contents_of(argument: str) -> bytes:
    """All of a file, or of standard input."""
    if argument != "-":
        return read_bytes(argument)
    if sys.stdin is None:
        raise InputError(f"{STANDARD_INPUT}: cannot read: it is closed")
    return read_stream(sys.stdin.buffer, STANDARD_INPUT)
