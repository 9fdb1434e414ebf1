"""Which files in a folder are puzzles, and in what order they come."""

# A Path for each of many thousand files is slow, and respells the name that the user gave.
# ruff: noqa: PTH110, PTH112, PTH113, PTH118, PTH208

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from cpmodels.errors import InputError

KINDS_NAMED = 5  # in the note on what was skipped

Found = tuple[str, InputError | None]
"""A path, and what is wrong with it if it cannot be read."""


def walk(
    folder: str, is_puzzle: Callable[[str], bool], is_own: Callable[[str], bool]
) -> Iterator[Found]:
    """The puzzle files at any depth, by name. A warning counts the others, unless `is_own`."""
    skipped: Counter[str] = Counter()
    is_empty = True
    for path, error in _descend(folder, frozenset(), skipped):
        if is_own(path):
            continue
        if error or is_puzzle(path):
            is_empty = False
            yield path, error
        else:
            skipped[f"*{suffix}" if (suffix := Path(path).suffix) else "no suffix"] += 1
    if skipped:
        warnings.warn(f"{folder}: skipped what is not a puzzle: {_listed(skipped)}", stacklevel=1)
    if is_empty:
        yield folder, InputError(f"{folder}: no puzzle files in this folder")


def _descend(folder: str, above: frozenset[str], skipped: Counter[str]) -> Iterator[Found]:
    if (real := os.path.realpath(folder)) in above:
        skipped["link to a folder above"] += 1
        return
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        yield folder, InputError(f"{folder}: cannot read: {error.strerror}")
        return
    for name in names:
        path = os.path.join(folder, name)
        if name.startswith("."):
            skipped["hidden"] += 1
        elif os.path.isfile(path) or not os.path.exists(path):
            yield path, None  # a broken link is reported when it is read
        elif os.path.isdir(path):
            yield from _descend(path, above | {real}, skipped)
        else:
            skipped["pipe or device"] += 1  # reading one could wait for ever


def _listed(skipped: Counter[str]) -> str:
    kinds = [f"{kind} ({count:,})" for kind, count in skipped.most_common(KINDS_NAMED)]
    return ", ".join(kinds + ["and more"] * (len(skipped) > KINDS_NAMED))
