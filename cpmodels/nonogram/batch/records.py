"""A line of the results file, and whether a resumed batch may reuse it.

A line is what `--json` prints, with `version` and `batch` added. Version 1 is promised for good:
fields may be added, and readers ignore those they do not know.
"""

import json
import math
from collections.abc import Callable
from typing import Any, BinaryIO, NamedTuple

from cpmodels import __version__
from cpmodels.errors import error_at
from cpmodels.limits import MAX_FILE_BYTES
from cpmodels.nonogram.batch.checked import STATUSES, Checked, fields_of, from_dict, json_line
from cpmodels.nonogram.batch.extras import FINDERS, is_final
from cpmodels.nonogram.batch.tasks import Outcome, Settings, Task, digest_of_puzzle
from cpmodels.nonogram.models import MODEL_NAMES, is_built_in, name_of
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import palette_field

VERSION = 1
LINE_START = b'{"version": %d, "name": "' % VERSION


class Record(NamedTuple):
    """A line that was read back."""

    checked: Checked
    number: int
    digest: str
    """Of the input."""
    puzzle_digest: str | None
    """Of the puzzle as it was read. Releases 1.0.0 and 1.1.0 wrote neither this nor `release`."""
    release: str | None
    max_solutions: int
    time_limit: float
    model: str
    presolve: bool

    def is_about(self, task: Task) -> bool:
        """Whether this is a result of the task's puzzle, as that is read now."""
        if self.checked.status == "error" or isinstance(task.work, Checked):
            return False  # we cannot tell if an error's cause has been mended, except by trying
        if self.digest != task.digest:
            return False
        if self.release == __version__:  # one release always reads the same bytes the same way
            return True
        return not self._rests_on_users_model() and self._reads_the_same(task.work)

    def lasting_fields(self, settings: Settings, is_file: bool) -> dict[str, Any]:
        """The fields of the result that these settings would not improve."""
        fields = dict(fields_of(self.checked))
        if not is_file or self.release != __version__:
            fields.pop("details", None)  # only a file's digest covers the title and the goal
        if self._could_be_improved(settings):
            return {name: fields[name] for name in FINDERS if is_final(fields, name)}
        if _seconds(settings.time_limit) > self.time_limit:
            for name in (*FINDERS, "confirmed"):
                if not is_final(fields, name):
                    fields.pop(name, None)
        return fields

    def _could_be_improved(self, settings: Settings) -> bool:
        status, confirmed = self.checked.status, self.checked.confirmed
        if settings.confirm and confirmed is None and status in ("unique", "impossible"):
            return True
        ran_out = (
            status == "unknown"
            or (status == "solved" and self.max_solutions > 1)
            or (settings.confirm and confirmed is False)
        )
        return ran_out and (
            _seconds(settings.time_limit) > self.time_limit
            or (name_of(settings.model), settings.presolve) != (self.model, self.presolve)
            or not is_built_in(settings.model)  # it may have been edited
        )

    def _rests_on_users_model(self) -> bool:
        """Whether it is a proof by a user's model alone, which release 1.1.0 accepted."""
        checked = self.checked
        is_proof = checked.status in ("unique", "impossible") and checked.decided_by == "cpsat"
        is_trusted = self.model in MODEL_NAMES or checked.confirmed or self.release
        return is_proof and not is_trusted

    def _reads_the_same(self, read: Callable[[], Puzzle]) -> bool:
        """Whether this result of another release is about the puzzle as it is read now."""
        try:
            puzzle = read()
            if self.puzzle_digest:
                return self.puzzle_digest == digest_of_puzzle(puzzle)
            # If the input was a `Puzzle`, there was nothing to misread.
            return self.digest == digest_of_puzzle(puzzle) or self._pictures_show(puzzle)
        except Exception:  # a worker will meet the same error, and report it
            return False

    def _pictures_show(self, puzzle: Puzzle) -> bool:
        """Whether the recorded solutions show that the verdict is this puzzle's.

        A picture has only one set of clues, so a puzzle that it solves is the one that was proved
        unique. Unknown lengths are the exception: another reading may have been stricter.
        """
        from cpmodels.nonogram.findings import solves

        pictures = self.checked.solutions
        lengths = (block.length for line in puzzle.lines for block in line.blocks)
        if not pictures or (self.checked.status == "unique" and None in lengths):
            return False
        has_same_colours = palette_field(pictures[0].palette) == palette_field(puzzle.palette)
        return has_same_colours and all(solves(puzzle, picture) for picture in pictures)


def format_line(task: Task, outcome: Outcome, settings: Settings) -> bytes:
    """The line for a finished task."""
    limit = _seconds(settings.time_limit)
    batch = {
        "number": task.number,
        "digest": task.digest,
        "puzzle": outcome.puzzle_digest,
        "release": __version__,
        "max_solutions": settings.max_solutions,
        "time_limit": None if limit == math.inf else limit,
    }
    if settings.model != "runs" or not settings.presolve:
        batch |= {"model": name_of(settings.model), "presolve": settings.presolve}
    fields = json_line(outcome.checked)[1:-1]
    return f'{{"version": {VERSION}, {fields}, "batch": {json.dumps(batch)}}}\n'.encode()


def parse_line(line: bytes, source: str, line_number: int | None = None) -> Record:
    """The inverse of `format_line`. `source` and `line_number` are for the error."""
    try:
        fields = json.loads(line)
        if (version := fields.pop("version")) == VERSION:
            batch = fields.pop("batch")
            record = Record(
                from_dict(fields),
                batch["number"],
                batch["digest"],
                batch.get("puzzle"),
                batch.get("release"),
                batch["max_solutions"],
                _seconds(batch["time_limit"]),
                batch.get("model", "runs"),
                batch.get("presolve", True),
            )
            if type(record.number) is int and record.checked.status in STATUSES:
                return record
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        version = VERSION
    if version != VERSION:
        problem = f"results of version {version!r:.20}, but this release reads version {VERSION}"
        raise error_at(source, line_number, problem)
    raise error_at(source, line_number, "not a result; delete the line to have it redone")


def renumbered(line: bytes, number: int) -> bytes:
    """The same line, for another place in the batch."""
    fields = json.loads(line)
    fields["batch"]["number"] = number
    return f"{json.dumps(fields)}\n".encode()


def is_results(stream: BinaryIO) -> bool:
    """Whether a file holds results of any version, or the torn beginning of the first."""
    line = stream.readline(MAX_FILE_BYTES)
    if not line.endswith(b"\n"):
        return LINE_START.startswith(line[: len(LINE_START)])
    return line.startswith(b"{") and b'"version"' in line and b'"status"' in line


def _seconds(time_limit: float | None) -> float:
    return math.inf if time_limit is None else float(time_limit)
