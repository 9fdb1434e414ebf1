"""Loading the kernels, once: a second from the cache, and several to compile the first time.

The loading runs in a thread, so that the caller still
notices its deadline and Ctrl-C. Kernels that cannot be loaded are just absent.
"""

import logging
import os
import sys
import threading
from contextlib import suppress
from importlib import import_module

from cpmodels import process
from cpmodels.budget import LOADING, POLL_SECONDS, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.engine.method import Method
from cpmodels.text import printable

COMPILING = "Compiling the solver's kernels. This happens once, and takes 15 to 30 seconds."

_log = logging.getLogger("cpmodels.kernels")
_started = threading.Lock()
_compiling, _loaded, _finished = threading.Event(), threading.Event(), threading.Event()


def prepare(method: Method, budget: Budget) -> None:
    """Load all that a method may need, so that no timed search has to wait for it."""
    import_module("cpmodels.nonogram.engine.schedule")
    import_module("ortools.sat.python.cp_model_helper")
    if method.model != "runs":
        import_module("ortools.sat.python.cp_model")
    if method.presolve:
        with suppress(GaveUpError):
            load_kernels(budget)


def kernels_loaded() -> bool:
    """Whether the kernels can be used at no further cost."""
    return _loaded.is_set()


def load_kernels(budget: Budget, compiling: bool = True) -> bool:
    """Wait for the kernels, and say if they can be used.

    With `compiling=False` it returns once a compilation starts, which goes on in the background.
    """
    if not _finished.is_set():
        if _started.acquire(blocking=False):
            process.compilers.add(thread := threading.Thread(target=_load, daemon=False))
            thread.start()
        with budget.stage(LOADING):
            while not _finished.wait(POLL_SECONDS) and (compiling or not _compiling.is_set()):
                budget.check()
    return kernels_loaded()


def until_compiled(budget: Budget) -> Budget | None:
    """While the kernels are being compiled, a part of the budget that ends when they are.

    Its work is not counted, since a later run would not do it.
    """
    if load_kernels(budget, compiling=False) or _finished.is_set():
        return None
    part = budget.part(counted=False)

    def end_it() -> None:
        _finished.wait()
        part.cancel()

    threading.Thread(target=end_it, daemon=True).start()
    return part


def finish_loading(budget: Budget | None = None) -> None:
    """If the loading has begun, wait for its end, so that a compilation gets into the cache."""
    if _started.locked() and threading.current_thread() not in process.compilers:
        with suppress(GaveUpError):
            load_kernels(budget or Budget())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=finish_loading)  # a child would get the locks without the thread


def _load() -> None:
    try:
        from cpmodels.nonogram.presolve.belief_propagation import call_every_kernel
        from cpmodels.nonogram.presolve.kernels.jit import noticing_compilation

        with noticing_compilation(_announce):
            call_every_kernel()
        _loaded.set()
    except Exception as error:  # a broken install can raise anything
        _log.warning(
            "The solver's kernels cannot be loaded (%s: %.200s). CP-SAT does their work instead, "
            "which is slower on some puzzles. If numba's cache is read-only, set "
            "NUMBA_CACHE_DIR to a new folder.",
            type(error).__name__,
            printable(str(error)),
        )
    finally:
        _finished.set()


def _announce() -> None:
    if not _compiling.is_set():
        _compiling.set()
        if "ipykernel" in sys.modules:  # a notebook shows standard error in red
            sys.stdout.write(f"{COMPILING}\n")
        else:
            _log.warning(COMPILING)
