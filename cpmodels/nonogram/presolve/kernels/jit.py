"""How kernels are compiled, and where the machine code is kept between runs."""

import os
import stat
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

# Kernels allocate nothing, so reference counting (_nrt) is off: it would cost more than they do.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# numba's cache notices a change only in a kernel's own file, not in those of the steps it calls.
_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_SOURCE_DIGEST = f"{zlib.crc32(b''.join(path.read_bytes() for path in _SOURCES)):08x}"


def kernel(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Compile a function that Python calls. It is cached on disk if any place is writable."""
    function.__qualname__ += f"_{_SOURCE_DIGEST}"  # which goes into the name of its cache file
    compiled = numba.njit(**_OPTIONS)(function)
    if cache := _usual_cache(function) or _private_cache(function):
        compiled._cache = cache  # as `cache=True` would, with a class of our own
    return cast("Callable[Arguments, Returned]", compiled)


def step(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Compile a function that only kernels call, into each of its callers."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    return cast("Callable[Arguments, Returned]", compiled)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged file or a full disk costs a compilation, and not the answer."""

    def load_overload(self, *key: object) -> object:
        try:
            return super().load_overload(*key)
        except Exception:  # unpickling can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: object) -> None:
        with suppress(Exception):
            super().save_overload(*entry)


def _usual_cache(function: Callable[..., object]) -> _ForgivingCache | None:
    """Beside the package or in the user's cache folder, if either is writable."""
    try:
        return _ForgivingCache(function)
    except RuntimeError:
        return None


def _private_cache(function: Callable[..., object]) -> _ForgivingCache | None:
    """In a temporary folder, which must be ours alone since it holds code."""
    usual = numba.config.CACHE_DIR
    try:
        folder = Path(tempfile.gettempdir(), f"cpmodels-kernels-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        if status.st_uid != os.getuid() or status.st_mode != stat.S_IFDIR | 0o700:
            return None
        numba.config.CACHE_DIR = str(folder)
        return _usual_cache(function)
    except (AttributeError, OSError):  # Windows has no getuid
        return None
    finally:
        numba.config.CACHE_DIR = usual


@contextmanager
def noticing_compilation(notice: Callable[[], None]) -> Iterator[None]:
    """Call `notice` whenever a kernel in this block has to be compiled rather than loaded."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"].py_func.__module__.startswith(__package__):
                notice()

        def on_end(self, ended: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
