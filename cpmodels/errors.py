"""The exceptions that cpmodels raises, and the checks on what callers pass to it."""

import operator
from collections.abc import Collection
from typing import Any


class InputError(ValueError):
    """The input is malformed or past a limit. The message names the place."""


class NoSolutionError(LookupError):
    """A solution was asked of a result that has none."""


class VerificationError(RuntimeError):
    """An answer failed its independent check. This is a bug in cpmodels or in OR-Tools."""


class ModelError(VerificationError, InputError):
    """An answer failed its check, and the user's own model is to blame."""


class ModelRaisedError(InputError):
    """The user's model raised an exception, which is this one's `__cause__`."""


class GaveUpError(Exception):
    """Work ended undecided, for want of time or room. Public functions turn it into a result."""


def error_at(source: str, line: int | None, message: str) -> InputError:
    """An error in a file, worded `cat.non, line 7: message`. Lines count from 1."""
    place = source if line is None else f"{source}, line {line}"
    return InputError(f"{place}: {message}")


def whole_number(name: str, value: Any, least: int, most: int | None = None) -> int:
    """`value` as an int within bounds. numpy integers pass; floats and booleans do not."""
    if hasattr(value, "__index__") and not isinstance(value, bool):
        try:
            number = operator.index(value)
        except TypeError:  # arrays have __index__ too
            pass
        else:
            if least <= number and (most is None or number <= most):
                return number
    bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise InputError(f"{name}: expected a whole number {bounds}, not {value!r:.40}")


def one_of(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a `value` that is not among the `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name}: expected one of {', '.join(choices)}, not {value!r:.40}")
