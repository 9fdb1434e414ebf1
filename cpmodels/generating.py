"""The arguments that both puzzles' generated families take."""

import numbers
from random import Random

from cpmodels.budget import MAX_SEED
from cpmodels.errors import InputError, whole_number

Size = int | tuple[int, int]
Seed = int | Random


def sides(size: Size, longest: int) -> tuple[int, int]:
    """A grid's two sides, from a pair or from one number for a square."""
    pair = size if isinstance(size, tuple | list) else (size, size)
    if len(pair) != 2:
        raise InputError(f"size: expected one number or two, not {size!r:.40}")
    return whole_number("size", pair[0], 1, longest), whole_number("size", pair[1], 1, longest)


def share(name: str, value: float) -> float:
    """`value` as a number from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not 0 <= value <= 1:
        raise InputError(f"{name}: expected a number from 0 to 1, not {value!r:.40}")
    return float(value)


def random_source(seed: Seed) -> Random:
    """A generator with this seed, or the caller's own."""
    return seed if isinstance(seed, Random) else Random(whole_number("seed", seed, 0, MAX_SEED))
