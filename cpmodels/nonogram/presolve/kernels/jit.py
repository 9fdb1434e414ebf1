"""How kernels are compiled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting (_nrt) is off: it would cost more than they do.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep its machine code on disk."""
    return cast("Function", numba.njit(cache=True, **_OPTIONS)(function))


def step(function: Function) -> Function:
    """Compile a function that only kernels call, into each of its callers."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    return cast("Function", compiled)


@contextmanager
def noticing_compilation(notice: Callable[[], None]) -> Iterator[None]:
    """Call `notice` whenever a kernel in this block has to be compiled rather than loaded."""

    class OnCompile(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"].py_func.__module__.startswith(__package__):
                notice()

        def on_end(self, ended: Any) -> None:
            pass

    with event.install_listener("numba:compile", OnCompile()):
        yield
