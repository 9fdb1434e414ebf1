"""The numba kernels, loaded once: a second from the cache, and several to compile the first time.

Importing this file loads none of them. The loading runs in a thread, so that the caller still
notices its deadline and Ctrl-C. Kernels that cannot be loaded are just absent.
"""

import logging
import os
import threading

from cpmodels.budget import POLL_SECONDS, Budget
from cpmodels.text import printable

WORTH_WAITING_SECONDS = 20.0  # with less time than this, compiling would eat too much of it

_log = logging.getLogger("cpmodels.kernels")
_started = threading.Lock()
_compiling, _loaded, _finished = threading.Event(), threading.Event(), threading.Event()


def kernels_loaded() -> bool:
    """Whether the kernels can be used at no further cost."""
    return _loaded.is_set()


def load_kernels(budget: Budget, needed: bool = False) -> bool:
    """Wait for the kernels. Unless `needed`, False if they must be compiled and time is short."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_load, name="kernels", daemon=False).start()
    can_wait = needed or budget.remaining >= WORTH_WAITING_SECONDS
    while not _finished.is_set() and (can_wait or not _compiling.is_set()):
        budget.check()
        _finished.wait(POLL_SECONDS)
    return kernels_loaded()


def _finish_loading() -> None:
    if _started.locked() and threading.current_thread().name != "kernels":
        _finished.wait()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_finish_loading)  # a child would get the locks without the thread


def _load() -> None:
    try:
        from cpmodels.nonogram.presolve.belief_propagation import call_every_kernel
        from cpmodels.nonogram.presolve.kernels.jit import noticing_compilation

        with noticing_compilation(_announce):
            call_every_kernel()
        _loaded.set()
    except Exception as error:  # a broken install or a damaged cache can raise anything
        _log.warning(
            "The solver's kernels cannot be loaded (%s: %.200s). CP-SAT does their work instead, "
            "which is slower on some puzzles. If numba's cache is damaged or read-only, set "
            "NUMBA_CACHE_DIR to a new folder.",
            type(error).__name__,
            printable(str(error)),
        )
    finally:
        _finished.set()


def _announce() -> None:
    if not _compiling.is_set():
        _compiling.set()
        _log.warning("Compiling the solver's kernels. This takes a few seconds, and happens once.")
