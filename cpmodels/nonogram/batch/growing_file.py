"""An output file that a batch adds to as it goes."""

import contextlib
import os
import stat
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from cpmodels.errors import InputError
from cpmodels.files import PathLike, write_atomically


class GrowingFile:
    """A file that grows by whole records, and that one batch at a time may hold.

    Opening it changes nothing that it holds. Every failure is an `InputError`.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self._held = contextlib.ExitStack()
        self._open()

    def _open(self) -> None:
        try:
            self._stream = self.path.open("ab", buffering=0)
        except OSError as error:
            raise self._cannot_write(error) from error
        status = os.fstat(self._stream.fileno())
        is_regular = stat.S_ISREG(status.st_mode)
        self.size = status.st_size if is_regular else 0
        if is_regular and not self._lock():
            self.close()
            raise InputError(f"{self.path}: a batch is already writing to this file")

    def _lock(self) -> bool:
        """Lock the file until it is closed or the process dies. False if it is locked already."""
        import filelock  # slow to import, for a batch that writes no file

        with contextlib.suppress(OSError):  # some file systems have no locks
            descriptor = self._stream.fileno()
            if sys.platform == "win32":  # its locks shut out readers too, so lock a stand-in
                descriptor = os.open(f"{self.path}.lock", os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
                self._held.callback(os.close, descriptor)
            if not filelock.lock_descriptor(descriptor, blocking=False):
                return False
            # Closing is not enough: a caller's forked workers would keep the lock.
            self._held.callback(filelock.unlock_descriptor, descriptor)
        return True

    def require_kind(
        self, kind: str, is_kind: Callable[[BinaryIO], bool], *, may_reuse: bool
    ) -> None:
        """Refuse a file that is not empty, unless it is of this `kind` and we `may_reuse` it."""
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
        """Replace all that the file holds. If that fails, the old records are whole."""
        self.close()  # Windows cannot replace an open file
        write_atomically(self.path, records)
        self._open()

    def close(self) -> None:
        """Let go of the file."""
        with contextlib.suppress(OSError):
            self._held.close()
        self._stream.close()

    def _cannot_write(self, error: OSError) -> InputError:
        return InputError(f"{self.path}: cannot write: {error.strerror or error}")
