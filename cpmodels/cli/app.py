"""The tree of commands, and the message and exit code for whatever ends one."""

import atexit
import contextlib
import gc
import io
import logging
import os
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import NoReturn

import click

from cpmodels import __version__
from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.options import example
from cpmodels.cli.output import error_fields, note, show_json
from cpmodels.cli.progress import showing_progress
from cpmodels.errors import InputError, VerificationError

BUG = "This is a bug; please report it."


class LazyGroup(click.Group):
    """Imports command NAME only when it is used, from `package`.NAME or, if alone, `package`."""

    def __init__(self, package: str, names: list[str], *, help: str, epilog: str) -> None:
        super().__init__(package.rpartition(".")[2], help=help, epilog=epilog)
        self._package = package
        self._names = names

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._names

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._names:
            return None
        module = f"{self._package}.{cmd_name}" if len(self._names) > 1 else self._package
        command: click.Command = import_module(module).command
        return command


nonogram = LazyGroup(
    "cpmodels.cli.nonogram",
    [
        "solve",
        "scan",
        "check",
        "compare",
        "count",
        "hint",
        "explain",
        "grade",
        "repair",
        "make",
        "convert",
        "examples",
    ],
    help="Paint a grid from the run lengths of its lines.",
    epilog=example("cpmodels nonogram solve example:p98"),
)

tetromino = LazyGroup(
    "cpmodels.cli.tetromino",
    ["solve"],
    help="Cover the largest sum of a number grid.",
    epilog=example("cpmodels tetromino solve example:statement --show"),
)


class _Root(click.Group):
    """Gives every ending its exit code first, since click would exit with 1: "no solution"."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        error_fields.clear()
        self._as_json = "--json" in args
        with self._exiting(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with self._exiting(ctx):
            return super().invoke(ctx)

    @contextlib.contextmanager
    def _exiting(self, ctx: click.Context) -> Iterator[None]:
        try:
            yield
        except click.exceptions.Exit:
            raise
        except (Exception, KeyboardInterrupt) as error:
            ctx.exit(self._report(error))

    def _report(self, error: BaseException) -> int:
        match error:
            case click.ClickException():
                error.show()
                return exits.BAD_INPUT
            case BrokenPipeError():
                return exits.CLOSED_PIPE
            case InputError() | OSError():
                return self._fail(str(error), exits.BAD_INPUT)
            case MemoryError():
                return self._fail("out of memory", exits.UNDECIDED)
            case VerificationError():
                return self._fail(f"{error}. {BUG}", exits.INTERNAL_ERROR)
        # A compiled module wraps a Ctrl-C that lands in its import.
        causes = error, error.__cause__ or error.__context__
        if any(isinstance(cause, KeyboardInterrupt) for cause in causes):
            return exits.INTERRUPTED
        logging.getLogger("cpmodels").error(BUG, exc_info=error)
        return exits.INTERNAL_ERROR

    def _fail(self, message: str, code: int) -> int:
        note(f"error: {message}")
        if self._as_json:
            with contextlib.suppress(OSError):
                show_json({**error_fields, "status": "error", "error": message})
        return code


@click.group(
    cls=_Root,
    commands=[nonogram, tetromino],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=example("cpmodels nonogram solve example:p98"),
)
@click.version_option(__version__, prog_name="cpmodels")
def root() -> None:
    """Solve nonograms and tetromino placements with OR-Tools CP-SAT."""


def main() -> NoReturn:
    """Run `cpmodels` as a process."""
    _prepare_process()
    # Unloading OR-Tools takes time and memory. This skips that, after every later exit handler.
    ending: list[int] = []
    atexit.register(lambda: ending and _exit_now(*ending))
    try:
        with showing_progress():
            code = run()
            if code != exits.INTERRUPTED:
                # A time limit may end the command first. Unless kernels get cached, it always will.
                with Budget().stage("compiling the kernels, for next time"):
                    for thread in _threads("kernels"):
                        thread.join()
    except KeyboardInterrupt:
        code = exits.INTERRUPTED
    if _threads("cpsat") or code in (exits.INTERRUPTED, exits.CLOSED_PIPE):
        # A normal exit would wait for the solver, or complain of the pipe as it flushes.
        _exit_now(code)
    ending.append(code)
    sys.exit(code)


def _exit_now(code: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    os._exit(code)


def _threads(name: str) -> list[threading.Thread]:
    return [thread for thread in threading.enumerate() if thread.name == name]


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, by default the process's own, and return its exit code."""
    try:
        return int(root.main(arguments, "cpmodels", standalone_mode=False) or exits.FOUND)
    except click.Abort:
        return exits.INTERRUPTED


def _prepare_process() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, io.StringIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a title may not fit the console's encoding
    warnings.showwarning = lambda message, *_, **__: note(f"note: {message}")
    # A command is short, and most of its objects live to the end: collecting them gains nothing.
    gc.set_threshold(50_000)
