"""A Dask cluster as an executor."""

import contextlib
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from importlib import import_module

from cpmodels.errors import InputError

CONNECT_SECONDS = 10  # Dask's own 30 is long to wait on a mistyped port


@contextlib.contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """The cluster whose scheduler is at `address`, and how many puzzles it can solve at once."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise InputError("--scheduler needs Dask: install cpmodels with its dask extra") from None
    if not address.strip():  # Dask would start a cluster of its own, or use a configured one
        raise InputError("--scheduler: expected an address such as tcp://127.0.0.1:8786")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise InputError(f"{address}: no Dask scheduler answers there") from error
    except (ValueError, TypeError) as error:
        raise InputError(f"{address}: not a scheduler's address: {error}") from error
    try:
        if not client.nthreads():
            warnings.warn(f"{address} has no workers yet; waiting for one", stacklevel=1)
            client.wait_for_workers(1)
        yield client.get_executor(pure=False), sum(client.nthreads().values())
    finally:
        client.close()
