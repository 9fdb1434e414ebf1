"""The puzzles that come with the package, one `.non` file each."""

from pathlib import Path

from cpmodels.errors import one_of
from cpmodels.nonogram.formats import parse
from cpmodels.nonogram.puzzle import Puzzle

EXAMPLES = {
    "p98": "the standard example, from Ninety-Nine Prolog Problems",
    "lighthouse": "a picture that line logic solves",
    "hard": "unique, but neither line logic nor probing can finish it",
    "cat": "a picture that neither line logic nor probing can finish",
    "ambiguous": "a picture with more than one solution",
    "flower": "a picture in colour",
    "typo": "the lighthouse with one clue mistyped, so impossible",
}


def example(name: str) -> Puzzle:
    """A bundled puzzle: p98, lighthouse, hard, cat, ambiguous, flower or typo."""
    one_of("example", name, EXAMPLES)
    return parse(Path(__file__).with_name(f"{name}.non").read_text(encoding="utf-8"))
