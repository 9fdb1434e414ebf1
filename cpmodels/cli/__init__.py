"""The command line. Nothing else in the package prints or exits."""

import gc
import os
import signal

from cpmodels.cli import exits


def main() -> None:
    """Run `cpmodels` as a process. It does not return."""
    # An import that is interrupted prints a traceback, and there is nothing yet to tidy up.
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(exits.INTERRUPTED))
    # A command is short, and most of its objects live to the end: collecting them gains nothing.
    gc.set_threshold(100_000)
    from cpmodels.cli.process import run_and_exit

    run_and_exit(on_ctrl_c=usual)
