"""Loading the kernels, once: half a second from the cache, and several to compile the first time.

The work runs in a thread, so that the caller still notices its deadline and Ctrl-C.
"""

import logging
import os
import threading
from concurrent.futures import Future, wait

from cpmodels.budget import Budget

POLL_SECONDS = 0.02
WORTH_WAITING_SECONDS = 20.0  # with less time than this, compiling would eat too much of it

_loaded: Future[None] = Future()
_started = threading.Lock()
_compiling = threading.Event()


def kernels_loaded() -> bool:
    """Whether the kernels can be used at no further cost."""
    return _loaded.done() and not _loaded.exception()


def load_kernels(budget: Budget, needed: bool = False) -> bool:
    """Wait for the kernels. Unless `needed`, False if they must be compiled and time is short."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_load, name="kernels", daemon=False).start()
    can_wait = needed or budget.remaining >= WORTH_WAITING_SECONDS
    while not _loaded.done():
        budget.check()
        if _compiling.is_set() and not can_wait:
            return False
        wait([_loaded], POLL_SECONDS)
    _loaded.result()
    return True


def _finish_loading() -> None:
    if _started.locked() and threading.current_thread().name != "kernels":
        wait([_loaded])


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_finish_loading)  # a child would get the locks without the thread


def _load() -> None:
    try:
        from cpmodels.nonogram.presolve.kernels.jit import noticing_compilation

        with noticing_compilation(_announce):
            _call_every_kernel()
    except BaseException as error:
        _loaded.set_exception(error)
    else:
        _loaded.set_result(None)


def _announce() -> None:
    if not _compiling.is_set():
        _compiling.set()
        message = "Compiling the solver's kernels. This takes a few seconds, and happens once."
        logging.getLogger("cpmodels.kernels").warning(message)


def _call_every_kernel() -> None:
    from cpmodels.nonogram.board import Board
    from cpmodels.nonogram.presolve.belief_propagation import Messages, Run
    from cpmodels.nonogram.presolve.packed import PackedBoard
    from cpmodels.nonogram.puzzle import Puzzle

    board, budget = PackedBoard(Board.start(Puzzle([[1], [1]], [[1], [1]]))), Budget()
    board.propagate(budget)
    board.probe(budget)
    Messages(board, [0]).guess(Run(1, 0.0, 0.0, 0.0, 0.0), budget)
