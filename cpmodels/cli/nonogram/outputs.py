"""The `-o` option: an answer, or the puzzle that `repair` or `make` arrives at."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from cpmodels.cli.output import json_line, note
from cpmodels.errors import InputError
from cpmodels.files import write_atomically
from cpmodels.nonogram import display
from cpmodels.nonogram.formats.catalogue import FORMATS, WRITABLE, format_of_suffix
from cpmodels.nonogram.formats.writing import check_room, write
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result

GOAL_SUFFIXES = (".non", ".xml")
ANSWER_SUFFIXES = (*display.PICTURE_SUFFIXES, ".json", ".txt", *GOAL_SUFFIXES)

_output_option = partial(
    click.option, "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), metavar="OUT"
)
picture_option = _output_option(help="Also save the answer as a picture: .svg, .png or .pdf.")
game_option = _output_option(
    help="Also save the grid, with the hint taken: as .txt for the next --progress, "
    "or as a picture: .svg, .png or .pdf."
)
explanation_option = _output_option(
    help="Also save the answer as a picture: .svg, .png or .pdf. "
    "With --apply, save the mended puzzle instead, as .non, .xml, .json and so on."
)
puzzle_option = _output_option(
    help="Save the puzzle, as .non, .xml, .json and so on; as a .txt picture; "
    "or as an .svg, .png or .pdf to print."
)


def check_answer_path(
    output: Path,
    *,
    suffixes: Sequence[str] = display.PICTURE_SUFFIXES,
    like: Puzzle | None = None,
) -> None:
    """Refuse, before the work, a suffix that cannot hold the answer to a puzzle `like` this one."""
    if output.suffix.lower() not in suffixes:
        raise _wrong_suffix(output, suffixes)
    if like and output.suffix.lower() in GOAL_SUFFIXES:
        check_puzzle_path(output, like)


def check_puzzle_path(output: Path, like: Puzzle) -> None:
    """Refuse, before the work, a suffix that cannot hold a puzzle `like` this one."""
    suffix, format = output.suffix.lower(), format_of_suffix(output.name)
    if suffix == ".txt" and like.givens:
        raise InputError(f"{output}: a text picture has no room for given cells; use .json")
    if suffix in (".txt", *display.PICTURE_SUFFIXES):
        return
    if format is None or format not in WRITABLE:
        suffixes = [FORMATS[name].suffixes[0] for name in WRITABLE]
        raise _wrong_suffix(output, [*suffixes, ".txt", *display.PICTURE_SUFFIXES])
    check_room(like, format, str(output))


def _wrong_suffix(output: Path, suffixes: Sequence[str]) -> InputError:
    return InputError(f"{output}: expected one of the suffixes {', '.join(suffixes)}")


def save_puzzle(puzzle: Puzzle, output: Path) -> None:
    """Write a puzzle that has a goal, in the way that the suffix asks for."""
    suffix = output.suffix.lower()
    if suffix in display.PICTURE_SUFFIXES:
        display.save(puzzle, output)
    elif suffix == ".txt":
        write_atomically(output, f"{puzzle.goal}\n")
        if puzzle.is_coloured or puzzle.title or puzzle.author:
            warnings.warn(
                f"{output}: a text picture keeps no palette, title or author", stacklevel=2
            )
    else:
        write(puzzle, output)


def save_answer(result: Result, name: str, path: Path) -> None:
    """Save a picture, the JSON, the rows as text, or the puzzle with its solution as the goal."""
    suffix = path.suffix.lower()
    if suffix in display.PICTURE_SUFFIXES:
        display.save(result, path)
    elif suffix == ".json":
        write_atomically(path, json_line({"name": name, **result.to_dict()}) + "\n")
    elif not result.solutions:
        note(f"note: {path} was not written, since there is no solution to save")
    elif suffix in GOAL_SUFFIXES:
        write(replace(result.puzzle, goal=result.solution), path)
    else:
        write_atomically(path, f"{result.solution}\n")
