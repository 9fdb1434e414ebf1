"""Sending a user's model to another process, and bringing back its traceback.

cloudpickle copies a function that a notebook or a script has defined, with the globals that it
uses. The pickler here adds the few things that models often use and cloudpickle cannot copy.
"""

import functools
import gc
import io
import marshal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import IO, Any, NamedTuple, Self

import cloudpickle

_CachedFunction = type(functools.cache(len))


class ModelTraceback(NamedTuple):
    """The user's part of a traceback. Unlike Python's own, it can be pickled."""

    frames: tuple[tuple[str, int, str], ...]
    """The file, line number and function of each call."""
    exception: str

    @classmethod
    def of(cls, error: BaseException, from_file: str | None = None) -> Self:
        """The traceback of `error`, or only the part from its first call in `from_file`."""
        frames: list[tuple[str, int, str]] = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frames or from_file in (None, frame.f_code.co_filename):
                frames.append((frame.f_code.co_filename, line, frame.f_code.co_name))
        return cls(tuple(frames), "".join(traceback.format_exception_only(error)).rstrip())

    def __str__(self) -> str:
        calls = traceback.format_list([traceback.FrameSummary(*frame) for frame in self.frames])
        return "".join(["Traceback (most recent call last):\n", *calls, self.exception])


def flush_open_files() -> None:
    """Write out the buffer of every open file."""
    for candidate in gc.get_objects():
        if issubclass(type(candidate), io.IOBase):  # `isinstance` would wake lazy objects
            with suppress(Exception):  # it is closed, or a class of the user's that fails
                candidate.flush()


def pickled(thing: object) -> bytes:
    """A pickle of something that holds a user's model. `pickle.loads` reads it."""
    _ModelPickler(data := io.BytesIO()).dump(thing)
    return data.getvalue()


class _ModelPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):  # cloudpickle drops the file's name, which tracebacks need
            return marshal.loads, (marshal.dumps(thing),)
        if isinstance(thing, _CachedFunction) and not _is_importable(thing):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if isinstance(thing, io.TextIOWrapper | io.BufferedWriter) and _is_output_file(thing):
            thing.flush()  # what it holds comes before what the workers add
            return _appending, (Path(thing.name).resolve(), getattr(thing, "encoding", None))
        return super().reducer_override(thing)


def _is_importable(function: Any) -> bool:
    module = sys.modules.get(function.__module__)
    return function.__module__ != "__main__" and getattr(module, function.__name__, 0) is function


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _is_output_file(file: IO[Any]) -> bool:
    name = getattr(file, "name", None)
    return isinstance(name, str) and Path(name).is_file() and not file.closed and file.writable()


def _appending(path: Path, encoding: str | None) -> IO[Any]:
    """The file, opened to append a line at a time, so that workers do not garble each other."""
    if encoding is None:
        return path.open("ab", buffering=0)
    return path.open("a", buffering=1, encoding=encoding)
