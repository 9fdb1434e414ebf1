"""The tree of commands. A command's module is imported only when it is used."""

from importlib import import_module

import click

from cpmodels import __version__
from cpmodels.cli.options import example


class LazyGroup(click.Group):
    """Finds command NAME as `command` in the module `package`.NAME."""

    def __init__(self, package: str, names: list[str], *, help: str, epilog: str) -> None:
        super().__init__(package.rpartition(".")[2], help=help, epilog=epilog)
        self._package = package
        self._names = names

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._names

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._names:
            return None
        command: click.Command = import_module(f"{self._package}.{cmd_name}").command
        return command


nonogram = LazyGroup(
    "cpmodels.cli.nonogram",
    [
        "solve",
        "check",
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


@click.group(
    commands=[nonogram, tetromino],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=example("cpmodels nonogram solve example:p98"),
)
@click.version_option(__version__, prog_name="cpmodels")
def root() -> None:
    """Solve nonograms and tetromino placements with OR-Tools CP-SAT."""
