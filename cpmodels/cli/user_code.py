"""What a command owes to a user's Python file that it runs, such as a model."""

import click

from cpmodels.files import flush_open_files

files: list[str] = []
"""The files that this command has run. No output replaces them, and the process exits normally."""


def register(path: str) -> None:
    """Call this before running a user's file. What it writes is flushed when the command ends."""
    files.append(path)
    click.get_current_context().call_on_close(flush_open_files)
