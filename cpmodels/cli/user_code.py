"""What a command owes to a user's Python file that it runs, such as a model."""

import gc
import io
from contextlib import suppress

import click

files: list[str] = []
"""The files that this command has run. No output replaces them, and the process exits normally."""


def register(path: str) -> None:
    """Call this before running a user's file. What it writes is flushed when the command ends."""
    files.append(path)
    click.get_current_context().call_on_close(flush_open_files)


def flush_open_files() -> None:
    """Write out the buffer of every open file.

    Python does not promise that even on a normal exit, and after Ctrl-C we cannot wait for one.
    """
    for candidate in gc.get_objects():
        if issubclass(type(candidate), io.IOBase):  # `isinstance` would wake lazy objects
            with suppress(Exception):  # it is closed, or a class of the user's that fails
                candidate.flush()
