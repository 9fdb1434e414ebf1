"""A file that grows by whole records, and that one batch at a time may hold."""

import contextlib
import os
import stat
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from cpmodels.errors import InputError
from cpmodels.files import PathLike, write_atomically

if sys.platform != "win32":
    import fcntl


class GrowingFile:
    """Opening it changes nothing that it holds. Every failure is an `InputError`."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self._open()

    def _open(self) -> None:
        try:
            self._stream = self.path.open("ab", buffering=0)
        except OSError as error:
            raise self._cannot_write(error) from error
        self.status = os.fstat(self._stream.fileno())
        self._is_regular = stat.S_ISREG(self.status.st_mode)
        self.size = self.status.st_size if self._is_regular else 0
        if self._is_regular and not _lock(self._stream):
            self._stream.close()
            raise InputError(f"{self.path}: a batch is already writing to this file")

    def require_kind(
        self, kind: str, is_kind: Callable[[BinaryIO], bool], *, may_reuse: bool
    ) -> None:
        """Refuse a file that holds anything, unless it `may_reuse` it and it is of our `kind`."""
        if not self.size:
            return
        with self.path.open("rb") as stream:
            if not is_kind(stream):
                raise InputError(f"{self.path}: exists and is not a {kind} file; name another")
        if not may_reuse:
            raise InputError(
                f"{self.path}: already holds {kind}; "
                "continue with --resume, or start again with --overwrite"
            )

    def append(self, record: bytes) -> None:
        """Add all of `record`, or none of it."""
        try:
            rest = record
            while rest:
                rest = rest[self._stream.write(rest) :]
        except BrokenPipeError:
            raise
        except OSError as error:
            with contextlib.suppress(OSError):
                self.truncate(self.size)
            raise self._cannot_write(error) from error
        self.size += len(record)

    def truncate(self, size: int) -> None:
        """Keep only the first `size` bytes."""
        self._stream.truncate(size)
        self.size = size

    def replace(self, records: Iterable[bytes]) -> None:
        """Hold these records instead. If that fails, the old ones are whole."""
        self.close()  # Windows cannot replace an open file
        write_atomically(self.path, records)
        self._open()

    def close(self) -> None:
        """Let go of the file."""
        if sys.platform != "win32" and not self._stream.closed:
            with contextlib.suppress(OSError):  # a caller's forked workers would keep the lock
                fcntl.flock(self._stream, fcntl.LOCK_UN)
        self._stream.close()

    def _cannot_write(self, error: OSError) -> InputError:
        return InputError(f"{self.path}: cannot write: {error.strerror or error}")


def _lock(stream: BinaryIO) -> bool:
    """False if someone else holds the file. The lock ends with the process, however it dies."""
    if sys.platform == "win32":
        return True
    try:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError)  # some file systems have no locks
    return True
