"""The puzzles that come with the package, one `.non` file each."""

from cpmodels.nonogram.formats.bundled import example_text
from cpmodels.nonogram.formats.reading import parse
from cpmodels.nonogram.puzzle import Puzzle


def example(name: str) -> Puzzle:
    """A bundled puzzle: p98, lighthouse, hard, cat, ambiguous, flower or typo."""
    return parse(example_text(name))
