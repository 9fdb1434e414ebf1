"""The files of the puzzles that come with the package, which `example:NAME` stands for."""

from pathlib import Path

from cpmodels.errors import one_of

EXAMPLES = {
    "p98": "the standard example, from Ninety-Nine Prolog Problems",
    "lighthouse": "a picture that line logic solves",
    "hard": "unique, but neither line logic nor probing can finish it",
    "cat": "a picture that neither line logic nor probing can finish",
    "ambiguous": "a picture with more than one solution",
    "flower": "a picture in colour",
    "typo": "the lighthouse with one clue mistyped, so impossible",
}


def example_text(name: str) -> str:
    """The contents of an example's file."""
    one_of("example", name, EXAMPLES)
    return (Path(__file__).parents[1] / "examples" / f"{name}.non").read_text(encoding="utf-8")
