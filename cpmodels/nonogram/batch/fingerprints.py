"""Telling one user's model from another, and from an edited one, across runs.

A name is not enough, since a cell is edited and run again. What would be sent to a worker is
nearly enough. Where in doubt the fingerprints differ, which only costs solving again.
"""

import inspect
import io
import os
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from cpmodels.nonogram.models import ModelLike, is_built_in, name_of


def fingerprint(model: ModelLike) -> str:
    """A built-in model's name, or a user's with a digest of its code and of all that it uses."""
    if is_built_in(model):
        return name_of(model)
    describer = _Describer(description := io.BytesIO())
    try:
        describer.dump(model)
    except Exception:  # threads can run a model that cannot be pickled
        description.write(os.urandom(16))
    for path in sorted(describer.files):
        with suppress(OSError):
            description.write(Path(path).read_bytes())
    return f"{name_of(model)} {blake2b(description.getvalue(), digest_size=8).hexdigest()}"


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves out where code was typed, and notes the files of what is pickled by name alone."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.files: set[str] = set()

    def persistent_id(self, thing: Any) -> bytes | None:
        # Pickle writes a repeated string as a reference, but only if it is the very same object.
        return thing.encode(errors="replace") if type(thing) is str else None

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):
            return tuple, ((thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames),)
        if isinstance(thing, FunctionType | type | ModuleType):
            module = inspect.getmodule(thing)
            file = getattr(module, "__file__", None) or ""
            if module and module.__name__ != "__main__" and file.endswith(".py"):
                self.files.add(file)
        return super().reducer_override(thing)
