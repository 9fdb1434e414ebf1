"""One line of a results file: what `--json` prints, and what resuming needs to know.

Version 1 is promised for good. Fields may be added, and readers ignore those they do not know.
"""

import json
import math
from typing import BinaryIO, NamedTuple

from cpmodels.errors import error_at
from cpmodels.limits import MAX_FILE_BYTES
from cpmodels.nonogram.batch.checked import STATUSES, Checked, from_record, json_line
from cpmodels.nonogram.batch.tasks import Settings, Task

VERSION = 1
LINE_START = b'{"version": %d, "name": "' % VERSION


class Record(NamedTuple):
    """A line that was read back."""

    checked: Checked
    number: int
    digest: str
    max_solutions: int
    time_limit: float
    crashed: bool

    def still_holds(self, task: Task, settings: Settings) -> bool:
        """False after a crash or a change of input, or if this batch could establish more."""
        status, confirmed = self.checked.status, self.checked.confirmed
        if self.crashed or self.digest != task.digest:
            return False
        if settings.confirm and confirmed is None and status not in ("unknown", "error"):
            return False
        ran_out = (
            status == "unknown"
            or (status == "solved" and self.max_solutions > 1)
            or (settings.confirm and confirmed is False)
        )
        has_longer = _seconds(settings.time_limit) > self.time_limit
        return not (ran_out and has_longer)


def is_results(stream: BinaryIO) -> bool:
    """Whether a file holds results of any version, or the torn beginning of the first."""
    line = stream.readline(MAX_FILE_BYTES)
    if not line.endswith(b"\n"):
        return LINE_START.startswith(line[: len(LINE_START)])
    return line.startswith(b"{") and b'"version"' in line and b'"status"' in line


def format_record(task: Task, checked: Checked, settings: Settings) -> bytes:
    """The line for a finished task."""
    limit = _seconds(settings.time_limit)
    batch = {
        "number": task.number,
        "digest": task.digest,
        "max_solutions": settings.max_solutions,
        "time_limit": None if limit == math.inf else limit,
    }
    fields = json_line(checked)[1:-1]
    return f'{{"version": {VERSION}, {fields}, "batch": {json.dumps(batch)}}}\n'.encode()


def parse_record(line: bytes, source: str, line_number: int | None = None) -> Record:
    """The inverse of `format_record`. `source` and `line_number` are for the error."""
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
