"""`cpmodels nonogram hint`."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import (
    chosen_page_options,
    how_read,
    load,
    puzzle_argument,
    read_as_field,
    scanned,
)
from cpmodels.cli.nonogram.outputs import check_answer_path, game_option
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import is_terminal, note, save_first, say, show, show_json
from cpmodels.errors import InputError
from cpmodels.files import contents_of, name_of, write_atomically
from cpmodels.nonogram import display
from cpmodels.nonogram.formats.detection import is_image, is_pdf
from cpmodels.nonogram.formats.reading import entries_in, pick
from cpmodels.nonogram.hinting.hints import walk
from cpmodels.nonogram.hinting.progress import as_progress
from cpmodels.nonogram.hinting.result import Hint, Kind
from cpmodels.nonogram.palette import UNKNOWN
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle, fitting_picture
from cpmodels.text import counted, decode

if TYPE_CHECKING:
    from cpmodels.nonogram.scanning.playing import Game

EXIT_CODES = {"impossible": exits.NONE_EXISTS, "unknown": exits.UNDECIDED}
GRID_SUFFIX = ".txt"
SAVED_GAME_SUFFIXES = (".non", ".xml", ".json", ".gz")
LINE_LOGIC: tuple[Kind, ...] = ("line", "colours")
BEYOND_LINE_LOGIC: tuple[Kind, ...] = ("lookahead", "search", "choice")


@click.command(
    "hint",
    epilog=example(
        "cpmodels nonogram hint photo.jpg",
        "cpmodels nonogram hint example:lighthouse -o next.txt",
        "cpmodels nonogram hint example:lighthouse --progress next.txt -o next.txt",
        "cpmodels nonogram hint example:hard --all --hard-only",
    ),
)
@puzzle_argument
@click.option(
    "--progress",
    metavar="FILE",
    help="The grid so far: rows of # (filled), . or x (empty) and ? (undecided); what hint "
    "printed; a puzzle file with a saved game; or a photo or a screenshot of the board. By "
    "default, the game saved or marked in PUZZLE, if any.",
)
@click.option("--all", "to_the_end", is_flag=True, help="Walk through the whole solve.")
@click.option(
    "--hard-only",
    is_flag=True,
    help="List the steps that line logic cannot make. With --all, draw and argue each.",
)
@game_option
@json_option
@budget_options
def command(
    source: str,
    format: str | None,
    index: int | None,
    progress: str | None,
    to_the_end: bool,
    hard_only: bool,
    output: Path | None,
    as_json: bool,
    time_limit: float | None,
    workers: int,
    seed: int,
) -> int:
    """Point out wrong cells, or else give the easiest next deduction.

    If PUZZLE or the progress is a photo or a screenshot, the hint is also drawn on it, and saved
    as OUT or else as a new file in the current folder, such as photo-hint.png.

    Exit code: 0 a hint or a solved grid, 1 impossible, 2 bad input, 3 out of time.
    """
    if source == progress == "-":
        raise InputError("--progress: standard input already holds the puzzle")
    budget = Budget(time_limit, workers, seed)
    name, puzzle = load(source, format, index)
    if output:
        check_answer_path(output, suffixes=(GRID_SUFFIX, *display.PICTURE_SUFFIXES))
    if progress is None:
        grid, game = None, scan.game if (scan := scanned()) else None
    else:
        grid, game = _load_progress(progress, puzzle)
    is_outline, to_the_end = hard_only and not to_the_end, to_the_end or hard_only
    hints: Iterable[Hint] = islice(walk(puzzle, grid, budget), None if to_the_end else 1)
    if game and not to_the_end:
        hints = map(game.on_page, hints)
    if output:
        hints = list(hints)
        save_first(_save, hints[-1], output)

    kinds: Counter[Kind] = Counter()
    for step, answer in enumerate(hints, 1):
        kinds[answer.kind] += 1
        if hard_only and answer.kind in LINE_LOGIC:
            continue
        if as_json:
            record = {"name": name, **({"step": step} if to_the_end else {}), **answer.to_dict()}
            doubts = {"doubtful_marks": list(map(list, game.doubtful_marks))} if game else {}
            show_json(record | doubts | read_as_field(answer.kind == "impossible"))
        elif to_the_end and answer.cells:
            _report_step(answer, step, is_outline)
        else:
            _report(answer)
    if game and answer.cells and not (output or as_json or to_the_end):
        _save_as_new(answer, progress or source)
    if answer.kind == "solved" and kinds.total() > 1 and not as_json:
        say(_summary(kinds, from_blank=(grid or puzzle.saved) is None))
    return EXIT_CODES.get(answer.kind, exits.FOUND)


def _load_progress(source: str, puzzle: Puzzle) -> tuple[Picture, "Game | None"]:
    """A player's progress, and their game if it was scanned from a page."""
    name, data = name_of(source), contents_of(source)
    if not (is_image(data) or is_pdf(data)):
        return _typed_or_saved(data, name, puzzle), None

    from cpmodels.nonogram.scanning.progress import find_game  # loads Pillow

    game = find_game(puzzle, data, name, chosen_page_options().page)
    for remark in game.remarks():
        note(f"note: {name}: {remark}")
    blank = Picture(((UNKNOWN,) * puzzle.width,) * puzzle.height, puzzle.palette)
    return game.puzzle.saved or blank, game


def _typed_or_saved(data: bytes, name: str, puzzle: Puzzle) -> Picture:
    """The progress in a file with a grid, or with a puzzle that has a saved game."""
    try:
        return as_progress(puzzle, decode(data), name)
    except InputError as not_a_grid:
        is_named_as_a_game = Path(name).suffix.lower() in SAVED_GAME_SUFFIXES
        try:
            game = pick(entries_in(data, name), None).load()
        except InputError:
            if is_named_as_a_game:
                raise
            raise not_a_grid from None
        if game.saved is None and not is_named_as_a_game:
            raise  # a finished grid of the wrong size also reads as a puzzle
    if game.saved is None:
        raise InputError(f"{name}: expected a saved game, but this puzzle has none")
    if (game.rows, game.columns) != (puzzle.rows, puzzle.columns):
        raise InputError(f"{name}: the saved game is of a puzzle with other clues")
    return fitting_picture(puzzle, game.saved, name)


def _save(answer: Hint, output: Path) -> None:
    if output.suffix.lower() == GRID_SUFFIX:
        # A file's own ink may be X, which would pass for a cross once the player adds a #.
        grid = answer.picture if answer.puzzle.is_coloured else Picture(answer.picture.cells)
        write_atomically(output, f"{grid}\n")
    else:
        display.save(answer, output)


def _save_as_new(answer: Hint, page: str) -> None:
    """Save the picture in the current folder, named after the page, and never over a file."""
    stem = "page" if page == "-" else Path(page).stem
    names = chain([f"{stem}-hint.png"], (f"{stem}-hint-{number}.png" for number in count(2)))
    name = next(name for name in names if not os.path.lexists(name))
    try:
        display.save(answer, name)
    except InputError as error:  # the hint has been given, and no file was asked for
        note(f"note: {error}. To save the picture elsewhere, add -o")
    else:
        say(f"Drawn on your page: {name}")


def _report(answer: Hint, label: str = "") -> None:
    if answer.kind not in EXIT_CODES:
        show(display.text(answer, terminal=is_terminal()))
    _tell(answer, label)


def _report_step(answer: Hint, step: int, is_outline: bool) -> None:
    """Print one step of a walk. Only those that take more than one line get a grid."""
    if is_outline:  # a search's reasons are its cases, which the sentence does not name
        _tell(answer if answer.kind == "search" else replace(answer, reasons=()), f"{step}. ")
    elif answer.kind == "line":
        _tell(answer, f"{step}. ")
    else:
        _report(answer, f"{step}. ")
        say()


def _tell(answer: Hint, label: str) -> None:
    say(label + answer.sentence)
    for reason in answer.argument:
        say(f"  {reason}")
    if answer.kind == "impossible":
        say(f"The puzzle was {how_read()}.")
        note("To find the fault, run `cpmodels nonogram explain` on it.")
    elif answer.cells and not answer.proved:
        say("Not proved: time ran out before the grid was checked for mistakes.")


def _summary(kinds: Counter[Kind], from_blank: bool) -> str:
    """The count of a finished walk's steps, and whether they prove the solution unique."""
    hard = [f"{kinds[kind]:,} by {kind}" for kind in BEYOND_LINE_LOGIC if kinds[kind]]
    made = f"{counted(kinds.total() - 1, 'step')}, {', '.join(hard) or 'none beyond line logic'}."
    if kinds["choice"]:
        return f"{made} A choice is not forced, so there are other solutions."
    if from_blank:
        return f"{made} Each was forced, so this is the only solution."
    return f"{made} Each was forced, so there is no other way to finish your grid."
