"""Options that mean the same on every command."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from cpmodels.budget import MAX_SEED, MAX_WORKERS
from cpmodels.cli.output import note

Command = TypeVar("Command", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
time_limit_option = click.option(
    "--time-limit",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Stop after this long, with what is known by then.",
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    default=1,
    metavar="N",
    help="Cores for one puzzle. Only 1, the default, is repeatable.",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, MAX_SEED),
    default=0,
    metavar="N",
    help="Seed for every random choice; 0 by default.",
)
engine_option = click.option(
    "--engine",
    type=click.Choice(["cpsat", "reference"]),
    default="cpsat",
    show_default=True,
    help="The reference is the plain, slow solver that checks the models.",
)


def _start_log(context: click.Context, _: click.Parameter, log: bool) -> None:
    if log:
        from cpmodels import cpsat

        context.with_resource(cpsat.logging_to(sys.stderr))


log_option = click.option(
    "--log",
    is_flag=True,
    expose_value=False,
    callback=_start_log,
    help="Write the log of each CP-SAT run to standard error.",
)


def budget_options(command: Command) -> Command:
    """Add `--time-limit`, `--workers`, `--seed` and `--log`."""
    return time_limit_option(workers_option(seed_option(log_option(command))))


def check_engine(context: click.Context) -> None:
    """With the reference, refuse a model, and name the other options that have no effect."""
    if context.params.get("engine") != "reference":
        return

    def is_given(name: str) -> bool:
        return context.get_parameter_source(name) is ParameterSource.COMMANDLINE

    if is_given("model"):
        raise click.UsageError("--engine reference runs no model; leave out --engine or --model")
    unused = ["no_presolve"]
    if not context.params.get("confirm"):  # which runs CP-SAT after all
        unused += ["workers", "seed", "log"]
    for name in filter(is_given, unused):
        note(f"note: --{name.replace('_', '-')} has no effect with --engine reference")


def example(*commands: str) -> str:
    """The end of a command's help. The `\\b` keeps click from rewrapping the lines."""
    heading = "Example:" if len(commands) == 1 else "Examples:"
    return "\n".join(["\b", heading, *(f"  {command}" for command in commands)])
