"""The `.nonpack` format: `.non` puzzles with a `====` line between each two."""

from collections.abc import Sequence

from cpmodels.nonogram.formats import non
from cpmodels.nonogram.formats.non import read, split
from cpmodels.nonogram.puzzle import Puzzle

__all__ = ["read", "split", "write"]


def write(puzzles: Sequence[Puzzle]) -> str:
    """A pack of the puzzles."""
    return "====\n".join(map(non.write, puzzles))
