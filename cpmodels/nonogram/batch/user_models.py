"""Sending a user's model to another process.

cloudpickle copies a function that a notebook or a script has defined, with the globals that it
uses. The pickler here adds the few things that models often use and cloudpickle cannot copy.
"""

import functools
import io
import linecache
import marshal
import sys
from pathlib import Path
from types import CodeType
from typing import IO, Any

import cloudpickle

_CachedFunction = type(functools.cache(len))


def pickled(thing: object) -> bytes:
    """A pickle of something that holds a user's model. `pickle.loads` reads it."""
    _ModelPickler(data := io.BytesIO()).dump(thing)
    return data.getvalue()


class _ModelPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):  # cloudpickle drops the file's name, which tracebacks need
            return _code, (marshal.dumps(thing), linecache.getlines(thing.co_filename))
        if isinstance(thing, _CachedFunction) and not _is_importable(thing):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if isinstance(thing, io.TextIOWrapper | io.BufferedWriter) and _is_output_file(thing):
            thing.flush()  # what it holds comes before what the workers add
            return _appending, (Path(thing.name).resolve(), getattr(thing, "encoding", None))
        return super().reducer_override(thing)


def _code(data: bytes, source: list[str]) -> CodeType:
    """The code, with its source at hand for tracebacks. A notebook's cell is in no file."""
    code: CodeType = marshal.loads(data)
    linecache.cache[code.co_filename] = (0, None, source, code.co_filename)
    return code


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
