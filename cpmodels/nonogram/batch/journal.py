"""The results file, and resuming from it.

Results are only ever appended, so a kill at any moment costs at most a torn last line. A resumed
batch may fill a gap or redo a changed puzzle, and then the later line for a number is the one that
counts. When the batch is complete, the file is put back in order, one line a puzzle.
"""

import warnings
from array import array
from collections.abc import Iterable, Iterator

from cpmodels.errors import InputError, error_at
from cpmodels.nonogram.batch.checked import Checked
from cpmodels.nonogram.batch.growing import GrowingFile
from cpmodels.nonogram.batch.records import Record, format_record, is_results, parse_record
from cpmodels.nonogram.batch.tasks import Done, Settings, Task

ABSENT = -1
MAX_GAP = 2**20  # between two numbers; a wider one is damage, and would size the index


class Journal:
    """Writes each result as it comes, and recalls those of an earlier run."""

    def __init__(
        self, file: GrowingFile, settings: Settings, *, resume: bool, overwrite: bool
    ) -> None:
        file.require_kind("results", is_results, may_reuse=resume or overwrite)
        self._file = file
        self._name = str(file.path)
        self._settings = settings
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
                        task = self._recalled(task, parse_record(stream.readline(), self._name))
                    yield task
        yield from tasks

    def write(self, task: Task, checked: Checked) -> None:
        """Record a result, unless the file has it."""
        if task.recorded or task.number <= self._latest:
            return
        self._latest = task.number
        self._in_order &= task.number >= len(self._earlier)
        line = format_record(task, checked, self._settings)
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
        record = parse_record(line, self._name, line_number)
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
        if record.still_holds(task, self._settings):
            return task._replace(work=record.checked, recorded=True)
        if record.digest != task.digest:
            warnings.warn(
                f"inputs that have changed since {self._name} was written are checked again",
                stacklevel=1,
            )
        return task

    def _another_batch(self, difference: str) -> InputError:
        return InputError(f"{self._name}: cannot resume, since the earlier batch {difference}")
