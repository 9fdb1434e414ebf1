"""The tree of commands, and the message and exit code for whatever ends one."""

import contextlib
import copy
import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from typing import Any

import click

from cpmodels import __version__
from cpmodels.cli import exits, user_code
from cpmodels.cli.destinations import check_outputs
from cpmodels.cli.options import check_engine, example
from cpmodels.cli.output import error_fields, note, show_json
from cpmodels.errors import InputError, ModelError, VerificationError

BUG = "This is a bug; please report it."


class LazyGroup(click.Group):
    """A group that imports a command only when it is used.

    Command NAME is in the module `package`.NAME.
    """

    def __init__(self, package: str, names: list[str], *, help: str, epilog: str) -> None:
        super().__init__(package.rpartition(".")[2], help=help, epilog=epilog)
        self._package = package
        self._names = names

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._names

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._names:
            return None
        if cmd_name not in self.commands:
            command = copy.copy(import_module(f"{self._package}.{cmd_name}").command)
            command.callback = partial(_check_and_run, command.callback)
            self.add_command(command, cmd_name)
        return self.commands[cmd_name]


def _check_and_run(callback: Callable[..., int], /, **parameters: Any) -> int:
    """Every command starts here, so none can leave these checks out."""
    context = click.get_current_context()
    check_engine(context)
    check_outputs(context)
    return callback(**parameters)


nonogram = LazyGroup(
    "cpmodels.cli.nonogram",
    [
        "solve",
        "scan",
        "prove",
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
    ["solve", "compare"],
    help="Cover the largest sum of a number grid.",
    epilog=example("cpmodels tetromino solve example:statement --show"),
)


class _Root(click.Group):
    """Turns every exception into a message and an exit code. Click's own 1 means "no solution"."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        error_fields.clear()
        user_code.files.clear()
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
                self._show_json(error.format_message())
                return exits.BAD_INPUT
            case ModelError():
                return self._fail(str(error), exits.BAD_INPUT, has_picture=True)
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

    def _fail(self, message: str, code: int, has_picture: bool = False) -> int:
        # In any other message, a line break comes from the user's text, and is not printed.
        first, *others = message.split("\n") if has_picture else [message]
        for line in (f"error: {first}", *others):
            note(line)
        self._show_json(message)
        return code

    def _show_json(self, message: str) -> None:
        if self._as_json:
            with contextlib.suppress(OSError):
                show_json({**error_fields, "status": "error", "error": message})


@click.group(
    cls=_Root,
    commands=[nonogram, tetromino],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=example("cpmodels nonogram solve example:p98"),
)
@click.version_option(__version__, prog_name="cpmodels")
def root() -> None:
    """Solve nonograms and tetromino placements with OR-Tools CP-SAT."""


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command line, by default the process's own, and return its exit code."""
    try:
        return int(root.main(arguments, "cpmodels", standalone_mode=False) or exits.FOUND)
    except click.Abort:
        return exits.INTERRUPTED
