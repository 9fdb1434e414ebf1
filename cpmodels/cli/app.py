"""The entry point: runs a command, and turns whatever ends it into a message and an exit code."""

import contextlib
import io
import logging
import os
import sys
import threading
import warnings
from collections.abc import Sequence
from typing import NoReturn

import click

from cpmodels.cli import exits
from cpmodels.cli.groups import root
from cpmodels.cli.output import error_fields, note, show_json
from cpmodels.errors import InputError, VerificationError


def main() -> NoReturn:
    """Run `cpmodels` as a process."""
    _prepare_process()
    try:
        code = run(sys.argv[1:])
        if code != exits.INTERRUPTED:
            # A time limit may end the command first. Unless kernels get cached, it always will.
            for thread in _threads("kernels"):
                thread.join()
    except KeyboardInterrupt:
        code = exits.INTERRUPTED
    if _threads("cpsat") or code in (exits.INTERRUPTED, exits.CLOSED_PIPE):
        # A normal exit would wait for the solver, or complain of the pipe as it flushes.
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(OSError):
                stream.flush()
        os._exit(code)
    sys.exit(code)


def _threads(name: str) -> list[threading.Thread]:
    return [thread for thread in threading.enumerate() if thread.name == name]


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    error_fields.clear()
    try:
        with root.make_context("cpmodels", list(arguments)) as context:
            return int(root.invoke(context) or exits.FOUND)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
        return exits.BAD_INPUT
    except KeyboardInterrupt:
        return exits.INTERRUPTED
    except BrokenPipeError:
        return exits.CLOSED_PIPE
    except (InputError, OSError) as error:
        return _fail(str(error), exits.BAD_INPUT, arguments)
    except MemoryError:
        return _fail("out of memory", exits.UNDECIDED, arguments)
    except VerificationError as error:
        return _fail(f"{error}. This is a bug; please report it.", exits.INTERNAL_ERROR, arguments)
    except Exception as error:
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            return exits.INTERRUPTED  # a compiled module wraps a Ctrl-C that lands in its import
        logging.getLogger("cpmodels").exception("This is a bug; please report it.")
        return exits.INTERNAL_ERROR


def _fail(message: str, code: int, arguments: Sequence[str]) -> int:
    note(f"error: {message}")
    if "--json" in arguments:
        with contextlib.suppress(OSError):
            show_json({**error_fields, "status": "error", "error": message})
    return code


def _prepare_process() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, io.StringIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a title may not fit the console's encoding
    warnings.showwarning = lambda message, *_, **__: note(f"note: {message}")
