"""The command as a process: its streams, its signals, and how it exits."""

import atexit
import contextlib
import io
import os
import signal
import sys
import warnings
from typing import Any, NoReturn

from cpmodels import process
from cpmodels.budget import Budget
from cpmodels.cli import exits, user_code
from cpmodels.cli.app import run
from cpmodels.cli.output import note
from cpmodels.progress import showing_progress


def run_and_exit(on_ctrl_c: Any) -> NoReturn:
    """Run the process's command line, with `on_ctrl_c` as the signal's handler meanwhile."""
    _prepare_process()
    # Unloading OR-Tools takes time and memory, so the process ends before that. Exit handlers run
    # last to first: this one is registered early so that those of the libraries still run.
    quick_exit: list[int] = []
    atexit.register(lambda: quick_exit and _exit_now(*quick_exit))
    try:
        at_start = signal.signal(signal.SIGINT, on_ctrl_c)
        try:
            code = _run_with_progress()
        finally:
            signal.signal(signal.SIGINT, at_start)
    except KeyboardInterrupt:
        code = exits.INTERRUPTED
    is_solving = any(thread.is_alive() for thread in list(process.solvers))
    if is_solving or code in (exits.INTERRUPTED, exits.CLOSED_PIPE):
        # A normal exit would wait for the solver, or complain of the pipe as it flushes.
        _exit_now(code)
    if not user_code.files:  # a user's objects may have work to do as they are unloaded
        quick_exit.append(code)
    sys.exit(code)


def _run_with_progress() -> int:
    with showing_progress():
        code = run()
        if code != exits.INTERRUPTED:
            # If a time limit cut every compilation short, the kernels would never be cached.
            with Budget().stage("compiling the kernels, for next time"):
                for thread in list(process.compilers):
                    thread.join()
    return code


def _exit_now(code: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    os._exit(code)


def _prepare_process() -> None:
    process.role.set("command")
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, io.StringIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a title may not fit the console's encoding
    warnings.showwarning = lambda message, *_, **__: note(f"note: {message}")
    if sys.platform != "win32":
        # OR-Tools links a hundred libraries. Looking up only the functions that get called takes a
        # quarter off the time of importing it.
        sys.setdlopenflags(os.RTLD_LAZY)
