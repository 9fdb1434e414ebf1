"""The results file, and resuming from it.

A line is what `--json` prints, and what resuming needs to know. Version 1 is promised for good:
fields may be added, and readers ignore those they do not know.

Results are only ever appended, so a kill at any moment costs at most a torn last line. A resumed
batch may fill a gap or redo a changed puzzle, and then the later line for a number is the one that
counts. When the batch is complete, the file is put back in order, one line a puzzle.
"""

import contextlib
import json
import math
import os
import stat
import sys
import warnings
from array import array
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from cpmodels.errors import InputError, error_at
from cpmodels.files import PathLike, write_atomically
from cpmodels.limits import MAX_FILE_BYTES
from cpmodels.nonogram.batch.checked import STATUSES, Checked, from_record, json_line
from cpmodels.nonogram.batch.fingerprints import fingerprint
from cpmodels.nonogram.batch.tasks import Done, Settings, Task
from cpmodels.nonogram.models import MODEL_NAMES

VERSION = 1
LINE_START = b'{"version": %d, "name": "' % VERSION
ABSENT = -1
MAX_GAP = 2**20  # between two numbers; a wider one is damage, and would size the index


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
        self.status = os.fstat(self._stream.fileno())
        self._is_regular = stat.S_ISREG(self.status.st_mode)
        self.size = self.status.st_size if self._is_regular else 0
        if self._is_regular and not self._lock():
            self.close()
            raise InputError(f"{self.path}: a batch is already writing to this file")

    def _lock(self) -> bool:
        """False if someone else holds the file. The lock ends with the process, however it dies."""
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
        with contextlib.suppress(OSError):
            self._held.close()
        self._stream.close()

    def _cannot_write(self, error: OSError) -> InputError:
        return InputError(f"{self.path}: cannot write: {error.strerror or error}")


class Method(NamedTuple):
    """How a verdict was reached. A line leaves out the usual, as release 1.0.0 did."""

    model: str = "runs"
    """Its fingerprint."""
    presolve: bool = True

    def trusts(self, other: "Method") -> bool:
        """Our models all give the same verdicts. One of the user's speaks for itself alone."""
        return self.model == other.model or {self.model, other.model} <= {*MODEL_NAMES}


class Record(NamedTuple):
    """A line that was read back."""

    checked: Checked
    number: int
    digest: str
    max_solutions: int
    time_limit: float
    crashed: bool
    method: Method

    def still_holds(self, task: Task, settings: Settings, method: Method) -> bool:
        """False after a crash, a change of input or model, or if this batch may establish more."""
        status, confirmed = self.checked.status, self.checked.confirmed
        if self.crashed or self.digest != task.digest or not method.trusts(self.method):
            return False
        if settings.confirm and confirmed is None and status not in ("unknown", "error"):
            return False
        ran_out = (
            status == "unknown"
            or (status == "solved" and self.max_solutions > 1)
            or (settings.confirm and confirmed is False)
        )
        has_longer = _seconds(settings.time_limit) > self.time_limit
        return not (ran_out and (has_longer or method != self.method))


def _is_results(stream: BinaryIO) -> bool:
    """Whether a file holds results of any version, or the torn beginning of the first."""
    line = stream.readline(MAX_FILE_BYTES)
    if not line.endswith(b"\n"):
        return LINE_START.startswith(line[: len(LINE_START)])
    return line.startswith(b"{") and b'"version"' in line and b'"status"' in line


def _format_record(task: Task, checked: Checked, settings: Settings, method: Method) -> bytes:
    """The line for a finished task."""
    limit = _seconds(settings.time_limit)
    batch = {
        "number": task.number,
        "digest": task.digest,
        "max_solutions": settings.max_solutions,
        "time_limit": None if limit == math.inf else limit,
        **({} if method == Method() else method._asdict()),
    }
    fields = json_line(checked)[1:-1]
    return f'{{"version": {VERSION}, {fields}, "batch": {json.dumps(batch)}}}\n'.encode()


def _parse_record(line: bytes, source: str, line_number: int | None = None) -> Record:
    """The inverse of `_format_record`. `source` and `line_number` are for the error."""
    try:
        fields = json.loads(line)
        if (version := fields.pop("version")) == VERSION:
            batch = fields.pop("batch")
            record = Record(
                from_record(fields),
                batch["number"],
                batch["digest"],
                batch["max_solutions"],
                _seconds(batch["time_limit"]),
                fields.get("crashed", False),
                Method(str(batch.get("model", "runs")), batch.get("presolve", True)),
            )
            if type(record.number) is int and record.checked.status in STATUSES:
                return record
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        version = VERSION
    if version != VERSION:
        problem = f"results of version {version!r:.20}, but this release reads version {VERSION}"
        raise error_at(source, line_number, problem)
    raise error_at(source, line_number, "not a result; delete the line to have it redone")


def _seconds(time_limit: float | None) -> float:
    return math.inf if time_limit is None else float(time_limit)


class Journal:
    """Writes each result as it comes, and recalls those of an earlier run."""

    def __init__(
        self, file: GrowingFile, settings: Settings, *, resume: bool, overwrite: bool
    ) -> None:
        file.require_kind("results", _is_results, may_reuse=resume or overwrite)
        self._file = file
        self._name = str(file.path)
        self._settings = settings
        self._method = Method(fingerprint(settings.model), settings.presolve)
        self._has_met_another_model = False
        self._must_replace = overwrite and file.size > 0
        self._in_order = True
        self._latest = ABSENT
        self._earlier = self._index() if resume and file.size else array("q")

    def recall(self, tasks: Iterator[Task]) -> Iterator[Task]:
        """The same tasks, each with its recorded outcome if that still holds."""
        if self._earlier:
            with self._file.path.open("rb") as stream:
                for offset in self._earlier:
                    if (task := next(tasks, None)) is None:
                        raise self._another_batch("has more puzzles than this one")
                    if offset != ABSENT:
                        stream.seek(offset)
                        task = self._recalled(task, _parse_record(stream.readline(), self._name))
                    yield task
        yield from tasks

    def write(self, task: Task, checked: Checked) -> None:
        """Record a result, unless the file has it."""
        if task.recorded or task.number <= self._latest:
            return
        self._latest = task.number
        self._in_order &= task.number >= len(self._earlier)
        line = _format_record(task, checked, self._settings, self._method)
        if self._must_replace:  # the old results stay until there is a new one
            self._file.replace([line])
            self._must_replace = False
        else:
            self._file.append(line)

    def rescue(self, finished: Iterable[Done]) -> None:
        """Record the results that were still waiting for their turn when the batch stopped."""
        for task, checked in sorted(finished, key=lambda done: done[0].number):
            self.write(task, checked)

    def finish(self) -> None:
        """Leave one line for each puzzle, in order."""
        if not self._in_order or self._must_replace:
            self._file.replace(self._lines_at([] if self._must_replace else self._index()))

    def _index(self) -> "array[int]":
        """By number, where the line that counts begins. Drops a torn last line."""
        offsets, end = array("q"), 0
        with self._file.path.open("rb") as stream:
            for line_number, line in enumerate(stream, 1):
                if not line.endswith(b"\n"):
                    break
                number = self._number_of(line, line_number, len(offsets))
                self._in_order &= number >= len(offsets)
                offsets.extend([ABSENT] * (number + 1 - len(offsets)))
                offsets[number] = end
                end += len(line)
        if end < self._file.size:
            self._file.truncate(end)
        return offsets

    def _number_of(self, line: bytes, line_number: int, expected: int) -> int:
        record = _parse_record(line, self._name, line_number)
        if not 0 <= record.number <= expected + MAX_GAP:
            raise error_at(self._name, line_number, f"no puzzle has the number {record.number}")
        if record.max_solutions != self._settings.max_solutions:
            then = {1: "with --first", 2: "without --first"}.get(record.max_solutions)
            raise self._another_batch(f"ran {then or f'with max_solutions={record.max_solutions}'}")
        return record.number

    def _lines_at(self, offsets: Iterable[int]) -> Iterator[bytes]:
        with self._file.path.open("rb") as stream:
            for offset in offsets:
                stream.seek(offset)
                yield stream.readline()

    def _recalled(self, task: Task, record: Record) -> Task:
        if record.checked.name != task.name:
            raise self._another_batch(f"has {record.checked.name} where this one has {task.name}")
        if record.still_holds(task, self._settings, self._method):
            return task._replace(work=record.checked, recorded=True)
        if record.digest != task.digest:
            warnings.warn(
                f"inputs that have changed since {self._name} was written are checked again",
                stacklevel=1,
            )
        elif not self._method.trusts(record.method) and not self._has_met_another_model:
            self._has_met_another_model = True
            another = "were reached with another model, or before it was edited"
            warnings.warn(f"verdicts in {self._name} that {another}, are redone", stacklevel=1)
        return task

    def _another_batch(self, difference: str) -> InputError:
        return InputError(f"{self._name}: cannot resume, since the earlier batch {difference}")
