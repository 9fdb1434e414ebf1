"""How kernels are compiled."""

import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting (_nrt) is off: it would cost more than they do.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _CheckedCacheFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """A kernel's cache files, which count as absent if they are damaged.

    numba would run damaged machine code, and never replace a file that it cannot read.
    """

    def _dump(self, contents: object) -> bytes:
        data: bytes = super()._dump(contents)
        return data + _checksum(data)  # unpickling ignores what follows a pickle

    def _load_data(self, name: str) -> Any:
        data = Path(self._data_path(name)).read_bytes()
        is_whole = data[4:] and data[-4:] == _checksum(data[:-4])
        return pickle.loads(data) if is_whole else None

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:  # a damaged pickle can raise anything
            return {}


class _QuickCache(caching.FunctionCache):  # type: ignore[misc]
    """Loads a kernel without first importing all that numba needs to compile one."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep its machine code on disk."""
    compiled = numba.njit(cache=True, **_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        compiled._cache.__class__ = _QuickCache
        compiled._cache._cache_file.__class__ = _CheckedCacheFiles
    return cast("Function", compiled)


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
