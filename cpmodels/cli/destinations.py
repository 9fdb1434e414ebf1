"""The files that a command may write. Every command is checked here before it starts work.

An output never replaces one of the command's inputs, and only a puzzle replaces a puzzle.

A command declares nothing. Its outputs are the parameters named in `OUTPUTS`, and every other
parameter that names a file or a folder is an input, so a new option is protected from the start.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from cpmodels.cli import user_code
from cpmodels.errors import InputError
from cpmodels.files import check_destination

OUTPUTS = ("output", "out", "plot", "solutions")


def check_outputs(context: click.Context) -> None:
    """Refuse an output that cannot be written, or that would replace a file worth keeping."""
    for name in OUTPUTS:
        output = context.params.get(name)
        if output and output != "-":
            check_destination(output)
            if Path(output).is_file():
                _check_replacement(Path(output), context)


def _check_replacement(output: Path, context: click.Context) -> None:
    from cpmodels.cli import contents  # most outputs replace no file

    inputs = list(_inputs(context))
    if context.command.name in ("check", "compare") and contents.is_report(output):
        # A folder, or a `*`, takes in the last run's output.
        inputs = [(name, path) for name, path in inputs if name != "paths"]
    readers = {name for name, path in inputs if _leads_to(path, output)}
    is_update = readers == {"progress"} and _writes_a_grid(output, context)
    if readers and (not is_update or contents.has_saved_game(output)):
        raise InputError(f"{output}: the output would replace the input; choose another name")
    if is_update or _writes_a_puzzle(output, context):
        return
    if loss := contents.worth_keeping(
        output,
        for_grid=_writes_a_grid(output, context),
        for_page=_is_authoring(context),
        for_proof=_command(context) == "nonogram prove",
    ):
        raise InputError(
            f"{output}: the output would replace {loss}; choose another name, or delete the file"
        )


def _inputs(context: click.Context) -> Iterator[tuple[str, str]]:
    """Each path that the command may read, with the name of its parameter."""
    for parameter in context.command.params:
        name = parameter.name or ""
        if name in (*OUTPUTS, "title") or isinstance(parameter.type, click.Choice):
            continue
        values = context.params.get(name)
        for value in values if isinstance(values, tuple) else [values]:
            if isinstance(value, str | os.PathLike):
                # Standard input may have been redirected from the very file.
                yield name, "/dev/stdin" if value == "-" else os.fspath(value)
    for path in user_code.files:
        yield "model", path


def _leads_to(path: str, file: Path) -> bool:
    """Whether `path` is that file under any name, or a folder with the file somewhere below."""
    for candidate in _files_below(path) if os.path.isdir(path) else [path]:  # noqa: PTH112
        with suppress(OSError, ValueError):
            if file.samefile(candidate):
                return True
    return False


def _files_below(top: str) -> Iterator[Path]:
    visited = set()
    for folder, subfolders, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:  # a link may lead back up
            subfolders.clear()
        else:
            visited.add(real)
            yield from (Path(folder, name) for name in names)


def _writes_a_puzzle(output: Path, context: click.Context) -> bool:
    """Whether the output is a puzzle file, rather than an answer, a drawing or a model."""
    if not _command(context).startswith("nonogram"):
        return False

    from cpmodels.nonogram.formats.catalogue import WRITABLE, format_of_suffix

    format = context.params.get("to") or format_of_suffix(output.name)
    if _command(context) == "nonogram solve":
        return format in ("non", "xml")  # with the solution as its goal
    if _command(context) in ("nonogram convert", "nonogram scan"):
        return format in WRITABLE
    return _is_authoring(context) and (format in WRITABLE or output.suffix.lower() == ".txt")


def _is_authoring(context: click.Context) -> bool:
    """Whether the command's result is a puzzle, so that it draws a page to be solved."""
    if _command(context) == "nonogram explain":
        return context.params["number"] is not None  # --apply
    return _command(context) in ("nonogram convert", "nonogram make", "nonogram repair")


def _writes_a_grid(output: Path, context: click.Context) -> bool:
    """Whether the output is a nonogram's cells as rows of text."""
    is_solving = _command(context) in ("nonogram solve", "nonogram hint")
    return is_solving and output.suffix.lower() == ".txt"


def _command(context: click.Context) -> str:
    return context.command_path.removeprefix("cpmodels ")
