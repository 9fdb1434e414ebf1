"""`cpmodels nonogram hint`."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import how_read, load, puzzle_argument, read_as_field
from cpmodels.cli.nonogram.outputs import check_answer_path, game_option
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import is_terminal, note, save_first, say, show, show_json
from cpmodels.errors import InputError
from cpmodels.files import contents_of, name_of, write_atomically
from cpmodels.nonogram import display
from cpmodels.nonogram.formats.reading import entries_in, pick
from cpmodels.nonogram.hinting.hints import walk
from cpmodels.nonogram.hinting.progress import as_progress
from cpmodels.nonogram.hinting.result import Hint, Kind
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle, fitting_picture
from cpmodels.text import counted, decode

EXIT_CODES = {"impossible": exits.NONE_EXISTS, "unknown": exits.UNDECIDED}
GRID_SUFFIX = ".txt"
SAVED_GAME_SUFFIXES = (".non", ".xml", ".json", ".gz")
LINE_LOGIC: tuple[Kind, ...] = ("line", "colours")
BEYOND_LINE_LOGIC: tuple[Kind, ...] = ("lookahead", "search", "choice")


@click.command(
    "hint",
    epilog=example(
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
    "printed; or a puzzle file with a saved game. By default, the game saved in PUZZLE, if any.",
)
@click.option("--all", "to_the_end", is_flag=True, help="Walk through the whole solve.")
@click.option(
    "--hard-only", is_flag=True, help="Like --all, but only the steps that line logic cannot make."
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

    Exit code: 0 a hint or a solved grid, 1 impossible, 2 bad input, 3 out of time.
    """
    if source == progress == "-":
        raise InputError("--progress: standard input already holds the puzzle")
    budget = Budget(time_limit, workers, seed)
    name, puzzle = load(source, format, index)
    grid = None if progress is None else _load_progress(progress, puzzle)
    if output:
        check_answer_path(output, suffixes=(GRID_SUFFIX, *display.PICTURE_SUFFIXES))
    to_the_end |= hard_only
    hints: Iterable[Hint] = islice(walk(puzzle, grid, budget), None if to_the_end else 1)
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
            show_json(record | read_as_field(answer.kind == "impossible"))
        elif to_the_end and answer.cells:
            _report_step(answer, step)
        else:
            _report(answer)
    if to_the_end and answer.kind == "solved" and not as_json:
        say(_summary(kinds, from_blank=(grid or puzzle.saved) is None))
    return EXIT_CODES.get(answer.kind, exits.FOUND)


def _load_progress(source: str, puzzle: Puzzle) -> Picture:
    """A player's progress, from a file with a grid or with a puzzle that has a saved game."""
    name, data = name_of(source), contents_of(source)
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


def _report(answer: Hint, label: str = "") -> None:
    if answer.kind not in EXIT_CODES:
        show(display.text(answer, terminal=is_terminal()))
    _tell(answer, label)


def _report_step(answer: Hint, step: int) -> None:
    """Print one step of a walk. Only those that take more than one line get a grid."""
    if answer.kind == "line":
        _tell(answer, f"{step}. ")
    else:
        _report(answer, f"{step}. ")
        say()


def _tell(answer: Hint, label: str) -> None:
    say(label + answer.sentence)
    for reason in answer.reasons:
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
