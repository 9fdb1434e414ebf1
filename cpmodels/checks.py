"""Checks on the arguments that callers pass to public functions."""

import operator
from collections.abc import Collection
from typing import Any

from cpmodels.errors import InputError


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
