"""The file that `solve -o` saves, which depends on its suffix."""

import json
from dataclasses import replace
from pathlib import Path

from cpmodels.cli.output import note
from cpmodels.files import write_atomically
from cpmodels.nonogram import display, formats
from cpmodels.nonogram.result import Result

PUZZLE_SUFFIXES = (".non", ".xml")
SUFFIXES = (*display.PICTURE_SUFFIXES, ".json", ".txt", *PUZZLE_SUFFIXES)


def save_answer(result: Result, name: str, path: Path) -> None:
    """Save a picture, the JSON, the rows as text, or the puzzle with its solution as the goal."""
    suffix = path.suffix.lower()
    if suffix in display.PICTURE_SUFFIXES:
        display.save(result, path)
    elif suffix == ".json":
        write_atomically(path, json.dumps({"name": name, **result.to_dict()}) + "\n")
    elif not result.solutions:
        note(f"note: {path} was not written, since there is no solution to save")
    elif suffix in PUZZLE_SUFFIXES:
        formats.write(replace(result.puzzle, goal=result.solution), path)
    else:
        write_atomically(path, f"{result.solution}\n")
