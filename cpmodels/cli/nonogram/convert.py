"""`cpmodels nonogram convert`: a puzzle in another format, as a page to print, or as a model."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import load, load_all, puzzle_argument
from cpmodels.cli.nonogram.models import MODEL_CHOICES, ModelType, blaming_the_model
from cpmodels.cli.options import example, json_option
from cpmodels.cli.output import show_json
from cpmodels.errors import InputError
from cpmodels.files import name_of, write_atomically
from cpmodels.nonogram import display
from cpmodels.nonogram.formats.catalogue import WRITABLE, format_of_suffix, has_room
from cpmodels.nonogram.formats.reading import read_solutions
from cpmodels.nonogram.formats.writing import serialise, write
from cpmodels.nonogram.models import ModelLike
from cpmodels.nonogram.models.export import MODEL_FORMATS, export

PAGE_FORMATS = tuple(suffix.removeprefix(".") for suffix in display.PICTURE_SUFFIXES)
TARGETS = (*WRITABLE, *PAGE_FORMATS, *MODEL_FORMATS)


@click.command(
    "convert",
    epilog=example(
        "cpmodels nonogram convert example:p98 p98.xml",
        "cpmodels nonogram convert p98.xml - --to puzzlink",
        "cpmodels nonogram convert example:lighthouse lighthouse.pdf",
        "cpmodels nonogram convert example:p98 p98.cnf",
    ),
)
@puzzle_argument
@click.argument("out")
@click.option(
    "--to",
    type=click.Choice(TARGETS, case_sensitive=False),
    metavar="NAME",
    help=f"Write this, whatever the suffix of OUT: {', '.join(TARGETS)}.",
)
@click.option(
    "--model",
    type=ModelType(),
    help=f"The model to export: {MODEL_CHOICES}. By default, runs.",
)
@click.option(
    "--forbid",
    multiple=True,
    metavar="SOLUTION",
    help="Leave this solution out of an exported model: a picture, or what solve --json printed.",
)
@json_option
def command(
    source: str,
    format: str | None,
    index: int | None,
    out: str,
    to: str | None,
    model: ModelLike | None,
    forbid: Sequence[str],
    as_json: bool,
) -> int:
    """Write a puzzle in another format.

    The suffix of OUT names the format, and `-` is standard output. An .svg, .png or .pdf is a
    blank puzzle to print. A .cnf is a model of clauses for any SAT solver, and a .pb or .pbtxt is
    CP-SAT's own model file.
    """
    to = to or _target_of(out)
    _check_usage(out, to, bool(model or forbid), as_json)
    puzzles = load_all(source, format) if index is None else [load(source, format, index)[1]]
    if len(puzzles) > 1 and not has_room(to, "several"):
        roomy = [name for name in WRITABLE if has_room(name, "several")]
        raise InputError(
            f"{source}: holds {len(puzzles):,} puzzles, and {to} has room for one; "
            f"choose it with --index, from 1 to {len(puzzles)}, or write {' or '.join(roomy)}"
        )
    if to in MODEL_FORMATS:
        forbidden = [picture for path in forbid for picture in read_solutions(path, puzzles[0])]
        with blaming_the_model():
            _deliver(export(puzzles[0], to, model or "runs", forbidden), out)
    elif to in PAGE_FORMATS:
        display.save(puzzles[0], sys.stdout.buffer if out == "-" else out, format=to)
    elif out == "-":
        _deliver(serialise(puzzles, to, "<stdout>"), out)
    else:
        write(puzzles, out, format=to)
    if as_json:
        show_json({"name": name_of(source), "output": out, "format": to, "puzzles": len(puzzles)})
    return exits.FOUND


def _target_of(out: str) -> str:
    suffix = Path(out).suffix.lower().removeprefix(".")
    target = suffix if suffix in TARGETS else format_of_suffix(out)
    if target is None or target not in TARGETS:
        raise click.UsageError(f"{out!r} names no format to write; use --to {'|'.join(TARGETS)}")
    return target


def _check_usage(out: str, to: str, is_for_model: bool, as_json: bool) -> None:
    if is_for_model and to not in MODEL_FORMATS:
        raise click.UsageError(f"--model and --forbid apply only to {', '.join(MODEL_FORMATS)}")
    if as_json and out == "-":
        raise click.UsageError(
            "--json and OUT cannot share standard output; did you mean --to json?"
        )


def _deliver(data: bytes, out: str) -> None:
    if out == "-":
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        write_atomically(out, data)
