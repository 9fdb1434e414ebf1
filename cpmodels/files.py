"""Reading files within the size limit, and replacing them whole or not at all.

On the command line, an input is a file, `-` for standard input, or `example:NAME`.
"""

import gc
import gzip
import io
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cpmodels.budget import Budget
from cpmodels.errors import InputError
from cpmodels.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]

CHUNK_BYTES = 2**16
GZIP_MARK = b"\x1f\x8b"

EXAMPLE = "example:"
STANDARD_INPUT = "<stdin>"
AWAITING_INPUT = "input"  # the stage of reading it


def read_bytes(path: PathLike) -> bytes:
    """The contents of a file. Every failure is an `InputError` that names it."""
    name = os.fspath(path)
    try:
        with Path(name).open("rb") as stream:
            _check_size(os.fstat(stream.fileno()).st_size, name)
            return read_stream(stream, name)
    except OSError as error:
        raise InputError(f"{name}: cannot read: {error.strerror or error}") from error


def read_stream(stream: BinaryIO, name: str) -> bytes:
    """All of a stream whose length is not known in advance."""
    chunks, size = [], 0
    while chunk := stream.read(CHUNK_BYTES):
        size += len(chunk)
        _check_size(size, name)
        chunks.append(chunk)
    return b"".join(chunks)


def unpacked(data: bytes, name: str) -> bytes:
    """What a gzipped file holds. Any other is returned as it is."""
    if not data.startswith(GZIP_MARK):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            return read_stream(stream, f"{name}, unpacked")  # type: ignore[arg-type]
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name}: cannot unpack: {error}") from None


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")


def check_destination(path: PathLike) -> None:
    """Refuse, before the work, an output that cannot be written."""
    target = Path(path)
    with _naming_failure(target):
        _check_writable(target)
        if not _is_device(target):
            with _draft_beside(target) as draft:  # only a trial tells what a folder allows
                draft.touch()


def write_atomically(path: PathLike, content: bytes | str | Iterable[bytes]) -> None:
    """Replace a file. If that fails, the old file is whole and an `InputError` says why."""
    data = content.encode() if isinstance(content, str) else content
    chunks = [data] if isinstance(data, bytes) else data
    target = Path(path)
    with _naming_failure(target):
        _check_writable(target)
        if _is_device(target):
            with target.open("wb") as stream:
                stream.writelines(chunks)
            return
        with _draft_beside(target) as draft:
            with draft.open("xb") as stream:
                stream.writelines(chunks)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(os.path.realpath(target))


def _check_writable(target: Path) -> None:
    if not Path(os.path.realpath(target)).parent.is_dir():
        raise FileNotFoundError("there is no such folder")
    with suppress(FileNotFoundError):
        if stat.S_ISDIR(target.stat().st_mode):
            raise IsADirectoryError("it is a folder")
        if not os.access(target, os.W_OK):
            raise PermissionError("the file is read-only")


def _is_device(target: Path) -> bool:
    """A device or a pipe is written to, and never replaced."""
    return target.exists() and not target.is_file()


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    draft = Path(os.path.realpath(target)).with_name(f".cpmodels-{os.urandom(6).hex()}.tmp")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _naming_failure(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{target}: cannot write: {error.strerror or error}") from error


def flush_open_files() -> None:
    """Write out the buffer of every open file.

    Python does not promise that even on a normal exit, and after Ctrl-C we cannot wait for one.
    """
    for candidate in gc.get_objects():
        if issubclass(type(candidate), io.IOBase):  # `isinstance` would wake lazy objects
            with suppress(Exception):  # it is closed, or a class of the user's that fails
                candidate.flush()


def name_of(argument: str) -> str:
    """What results and messages call an input."""
    return STANDARD_INPUT if argument == "-" else argument


def contents_of(argument: str) -> bytes:
    """All of a file, or of standard input."""
    if argument != "-":
        return read_bytes(argument)
    if sys.stdin is None:
        raise InputError(f"{STANDARD_INPUT}: cannot read: it is closed")
    with Budget().stage(AWAITING_INPUT):
        return read_stream(sys.stdin.buffer, STANDARD_INPUT)
