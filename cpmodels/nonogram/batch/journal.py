"""The results file, and resuming from it.

Results are only ever appended, so a kill at any moment costs at most a torn last line. A resumed
batch may fill a gap or redo a puzzle, and then the later line for a number is the one that counts.
When the batch is complete, the file is put back in order, one line a puzzle.
"""

import os
import warnings
from array import array
from collections.abc import Container, Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from cpmodels import __version__
from cpmodels.errors import InputError, error_at
from cpmodels.nonogram.batch import records
from cpmodels.nonogram.batch.checked import Checked
from cpmodels.nonogram.batch.growing_file import GrowingFile
from cpmodels.nonogram.batch.records import Record
from cpmodels.nonogram.batch.tasks import Done, Outcome, Settings, Task

ABSENT = -1
MAX_GAP = 2**20  # between two numbers; a wider one is damage, and would make the index huge


class Journal:
    """Writes each result as it comes, and recalls those of an earlier run."""

    def __init__(
        self, file: GrowingFile, settings: Settings, *, resume: bool, overwrite: bool
    ) -> None:
        file.require_kind("results", records.is_results, may_reuse=resume or overwrite)
        self._file = file
        self._name = str(file.path)
        self._settings = settings
        self._must_replace = overwrite and file.size > 0
        self._in_order = True
        self._last_written = ABSENT
        self._offsets = array("q")  # for each number, where the line that counts begins
        self._reader: BinaryIO | None = None
        self._expected: Record | None = None  # for the task that is being read
        if resume and file.size:
            self._index()

    def recall(self, tasks: Iterator[Task]) -> Iterator[Task]:
        """The same tasks, each with its recorded result if that still holds."""
        number, previous = 0, None
        while number < len(self._offsets):
            record = self._expected = self._record(number)
            task = next(tasks, None)
            if record and (task is None or task.name != record.checked.name):
                path = self._resized_input(record.checked.name, task, previous)
                tasks = self._make_room(number, path, chain([task] if task else [], tasks))
            elif task is None:
                raise self._another_batch("has more puzzles than this one")
            else:
                yield self._recalled(task, record) if record else task
                number, previous = number + 1, task
        self._expected = None
        yield from tasks

    def covers(self, file: str, digest: str) -> bool:
        """Whether the next result is all that is asked of this file, which holds one puzzle."""
        record = self._expected
        return (
            record is not None
            and (record.checked.name, record.digest, record.release) == (file, digest, __version__)
            and record.checked.status != "error"
            and self._is_enough(record.lasting_fields(self._settings, is_file=True))
        )

    def results(self) -> Iterator[Checked]:
        """The result that counts for each puzzle, in order."""
        if not self._must_replace:
            yield from (records.parse_line(line, self._name).checked for _, line in self._lines())

    def write(self, task: Task, outcome: Outcome) -> None:
        """Record a result, unless the file has it."""
        if task.recorded or task.number <= self._last_written:
            return
        self._last_written = task.number
        line = records.format_line(task, outcome, self._settings)
        if self._must_replace:  # the old results stay until there is a new one
            self._file.replace([line])
            self._must_replace = False
        else:
            self._file.append(line)
        self._note_line(task.number, self._file.size - len(line))

    @property
    def has_grown(self) -> bool:
        """Whether this run has recorded any result."""
        return self._last_written != ABSENT

    def rescue(self, finished: Iterable[Done]) -> None:
        """Record the results that were still waiting for their turn when the batch stopped."""
        for task, outcome in sorted(finished, key=lambda done: done[0].number):
            self.write(task, outcome)

    def finish(self) -> None:
        """Leave one line for each puzzle, in order."""
        if not self._in_order or self._must_replace:
            self._file.replace(line for _, line in self._lines())

    def close(self) -> None:
        """Stop reading the file."""
        if self._reader:
            self._reader.close()
            self._reader = None

    def _index(self) -> None:
        """Find and check every line. A torn last line is dropped."""
        self._offsets, end = array("q"), 0
        with self._file.path.open("rb") as stream:
            for line_number, line in enumerate(stream, 1):
                if not line.endswith(b"\n"):
                    break
                self._note_line(self._number_of(line, line_number), end)
                end += len(line)
        if end < self._file.size:
            self._file.truncate(end)

    def _number_of(self, line: bytes, line_number: int) -> int:
        record = records.parse_line(line, self._name, line_number)
        if not 0 <= record.number <= len(self._offsets) + MAX_GAP:
            raise error_at(self._name, line_number, f"no puzzle has the number {record.number}")
        if record.max_solutions != self._settings.max_solutions:
            then = {1: "with --first", 2: "without --first"}.get(record.max_solutions)
            raise self._another_batch(f"ran {then or f'with max_solutions={record.max_solutions}'}")
        return record.number

    def _note_line(self, number: int, offset: int) -> None:
        self._in_order &= number >= len(self._offsets)
        self._offsets.extend([ABSENT] * (number + 1 - len(self._offsets)))
        self._offsets[number] = offset

    def _line(self, number: int) -> bytes:
        self._reader = self._reader or self._file.path.open("rb")
        self._reader.seek(self._offsets[number])
        return self._reader.readline()

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        """Each number that has a line, with that line, for rewriting the file."""
        for number, offset in enumerate(self._offsets):
            if offset != ABSENT:
                yield number, self._line(number)
        self.close()  # Windows cannot replace an open file

    def _record(self, number: int) -> Record | None:
        if self._offsets[number] == ABSENT:
            return None
        return records.parse_line(self._line(number), self._name)

    def _recalled(self, task: Task, record: Record) -> Task:
        if record.is_about(task):
            known = record.lasting_fields(self._settings, is_file=task.file is not None)
            if self._is_enough(known):
                return task._replace(work=record.checked, recorded=True)
            return task._replace(known=known)
        if record.digest != task.digest:
            warnings.warn(
                f"inputs that have changed since {self._name} was written are checked again",
                stacklevel=1,
            )
        return task

    def _is_enough(self, fields: Container[str]) -> bool:
        return "status" in fields and all(name in fields for name in self._settings.extras)

    def _resized_input(self, recorded: str, task: Task | None, previous: Task | None) -> str:
        """The input that explains why a task is not the recorded one. Raises if none does.

        A file may hold more or fewer puzzles than before, once it or our reader has been mended.
        """
        if task and task.file and _is_in(task.name, recorded):
            return recorded
        if previous and previous.file and _is_in(recorded, previous.file):
            return previous.file
        if task is None:
            raise self._another_batch("has more puzzles than this one")
        is_same_file = previous and previous.file == task.file and previous.name != task.name
        if task.file and (is_same_file or _is_in(recorded, task.file)):
            return task.file
        raise self._another_batch(f"has {recorded} where this one has {task.name}")

    def _make_room(self, start: int, path: str, tasks: Iterator[Task]) -> Iterator[Task]:
        """Drop the lines about `path` from `start` on, and renumber the rest to suit `tasks`."""
        old_end = start
        for number in range(start, len(self._offsets)):
            if record := self._record(number):
                if not _is_in(record.checked.name, path):
                    break
                old_end = number + 1
        seen = []
        for task in tasks:
            seen.append(task)
            if not _is_in(task.name, path):
                break
        new_end = start + sum(_is_in(task.name, path) for task in seen)
        self._file.replace(
            line if number < start else records.renumbered(line, number - old_end + new_end)
            for number, line in self._lines()
            if not start <= number < old_end
        )
        self._index()
        return chain(seen, tasks)

    def _another_batch(self, difference: str) -> InputError:
        return InputError(f"{self._name}: cannot resume, since the earlier batch {difference}")


def _is_in(name: str, path: str) -> bool:
    """Whether a result's name is the path itself, a puzzle of that file, or in that folder."""
    return name == path or name.startswith((f"{path}#", path.rstrip(os.sep) + os.sep))
