"""`cpmodels nonogram examples`."""

import click

from cpmodels import nonogram
from cpmodels.cli import exits
from cpmodels.cli.options import example, json_option
from cpmodels.cli.output import say, show_json
from cpmodels.nonogram.formats.bundled import EXAMPLES


@click.command("examples", epilog=example("cpmodels nonogram examples"))
@json_option
def command(as_json: bool) -> int:
    """List the bundled puzzles, which every command takes as example:NAME."""
    for name, about in EXAMPLES.items():
        puzzle = nonogram.example(name)
        if as_json:
            size = {"width": puzzle.width, "height": puzzle.height}
            show_json({"name": f"example:{name}", **size, "description": about})
        else:
            say(f"example:{name:<12}{puzzle.width:>3}x{puzzle.height:<4}{about}")
    return exits.FOUND
