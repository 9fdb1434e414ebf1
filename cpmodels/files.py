"""Reading files within the size limit, and replacing them whole or not at all.

In Python, a `File` is a path or an open file. On the command line, an input is a path, `-` for
standard input, or `example:NAME`.
"""

import gc
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, AnyStr, TypeGuard, cast

from cpmodels.budget import Budget
from cpmodels.errors import InputError
from cpmodels.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]
File = PathLike | IO[str] | IO[bytes]

CHUNK_BYTES = 2**16
GZIP_MARK = b"\x1f\x8b"

EXAMPLE = "example:"
STANDARD_INPUT = "<stdin>"
UNNAMED_FILE = "<file>"
AWAITING_INPUT = "input"  # the stage of reading it


def is_open_file(file: object) -> TypeGuard[IO[Any]]:
    """Whether this is a file object, of any class."""
    return not isinstance(file, os.PathLike) and (hasattr(file, "read") or hasattr(file, "write"))


def path_name(path: object) -> str:
    """A caller's path as text."""
    if not isinstance(path, str | os.PathLike) or "\0" in (name := os.fsdecode(path)):
        raise InputError(f"path: expected the name of a file, not {path!r:.40}")
    return name


def file_name(file: File) -> str:
    """What messages call a file, and where to look for its suffix."""
    if not is_open_file(file):
        return path_name(file)
    name = getattr(file, "name", None)  # a number, if it was opened from a descriptor
    return os.fspath(name) if name and isinstance(name, str | Path) else UNNAMED_FILE


def read_file(file: File) -> str | bytes:
    """The contents of a path, or the rest of an open file, which is left open."""
    name = file_name(file)
    if not is_open_file(file):
        return read_bytes(name)
    with _using_open_file(name, "read"):
        contents: str | bytes = read_stream(file, name)
    return contents


def write_file(file: File, data: bytes) -> None:
    """Replace a path atomically, or write to an open file. A text file takes only UTF-8 `data`."""
    name = file_name(file)
    if not is_open_file(file):
        write_atomically(name, data)
        return
    with _using_open_file(name, "write"):
        try:
            file.write(data)
        except TypeError:  # text files have no common class, but all refuse bytes
            file.write(data.decode())


@contextmanager
def _using_open_file(name: str, verb: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except UnicodeError as error:
        problem = f"cannot {verb} this as {getattr(error, 'encoding', 'plain')} text"
        raise InputError(f"{name}: {problem}; open the file in binary mode") from error
    except io.UnsupportedOperation as error:
        raise InputError(f"{name}: cannot {verb}: it was not opened for that") from error
    except (OSError, EOFError, ValueError) as error:  # a closed file raises ValueError
        raise InputError(f"{name}: cannot {verb}: {error}") from error


def read_bytes(path: PathLike) -> bytes:
    """The contents of a file. Every failure is an `InputError` that names it."""
    name = os.fspath(path)
    try:
        # Making a Path and a buffer would take longer than reading a puzzle's file.
        with open(name, "rb", buffering=0) as stream:  # noqa: PTH123
            check_file_size(os.fstat(stream.fileno()).st_size, name)
            return read_stream(stream, name)
    except OSError as error:
        raise InputError(f"{name}: cannot read: {error.strerror or error}") from error


def read_stream(stream: IO[AnyStr], name: str) -> AnyStr:
    """All of a stream whose length is not known in advance."""
    chunks, size = [], 0
    while chunk := stream.read(CHUNK_BYTES):
        size += len(chunk)
        check_file_size(size, name)
        chunks.append(chunk)
    return chunk.join(chunks)  # the last chunk is empty, and of the right type


def unpacked(data: bytes, name: str) -> bytes:
    """What a gzipped file holds. Any other is returned as it is."""
    if not data.startswith(GZIP_MARK):
        return data
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            return read_stream(cast("IO[bytes]", stream), f"{name}, unpacked")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name}: cannot unpack: {error}") from None


def check_file_size(size: int, name: str) -> None:
    """Refuse a file of this many bytes, if that is past the limit."""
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
