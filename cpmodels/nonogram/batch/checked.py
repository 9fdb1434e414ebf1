"""What a batch reports for one puzzle."""

import json
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

from cpmodels.budget import Stats
from cpmodels.errors import InputError, ModelError, VerificationError
from cpmodels.nonogram.palette import BLACK_AND_WHITE, as_palette
from cpmodels.nonogram.picture import Picture, as_picture

Status = Literal["unique", "multiple", "solved", "impossible", "unknown", "error"]
STATUSES: tuple[Status, ...] = get_args(Status)
TRACEBACK = "\nTraceback (most recent call last):\n"


@dataclass(frozen=True, repr=False)
class Checked:
    """The verdict on one puzzle of a batch, or with the status `error`, why there is none."""

    name: str
    status: Status
    decided_by: str | None
    seconds: float
    reason: str | None
    """Why the puzzle is impossible, or why the work stopped short."""
    error: str | None
    confirmed: bool | None
    """With `confirm=True`: True if the other model agreed, False if it ran out of time."""
    _json: str
    """The whole record. As text it is small, and quick to pass between processes."""

    @property
    def solutions(self) -> tuple[Picture, ...]:
        """The solutions that were found."""
        record = self.to_dict()
        palette = as_palette(record["palette"]) if "palette" in record else BLACK_AND_WHITE
        return tuple(as_picture(rows, palette) for rows in record.get("solutions", ()))

    @property
    def stats(self) -> Stats | None:
        """What the verdict cost. None for an error, or a result that release 1.0.0 recorded."""
        record = self.to_dict().get("stats")
        return record and Stats(**{field.name: record[field.name] for field in fields(Stats)})

    def to_dict(self) -> dict[str, Any]:
        """The line that `--json` prints."""
        record: dict[str, Any] = json.loads(self._json)
        return record

    def __repr__(self) -> str:
        detail = self.error or self.reason
        return f"<Checked {self.name!r}: {self.status}{f' ({detail})' if detail else ''}>"


def from_record(record: Mapping[str, Any]) -> Checked:
    """The inverse of `Checked.to_dict`."""
    return Checked(
        record["name"],
        record["status"],
        record.get("decided_by"),
        record.get("seconds", 0.0),
        record.get("reason"),
        record.get("error"),
        record.get("confirmed"),
        json.dumps(record),
    )


def json_line(checked: Checked) -> str:
    """`checked.to_dict()` as one line of ASCII, at no cost."""
    return checked._json


def failure(name: str, cause: Exception) -> Checked:
    """The report of a puzzle that could not be read, or whose solving failed."""
    if isinstance(cause, ModelError):
        message = f"{name}: {cause}"
    elif isinstance(cause, InputError):
        message = str(cause)  # it names the place
    elif isinstance(cause, MemoryError):
        message = f"{name}: out of memory"
    else:
        problem = str(cause) if isinstance(cause, VerificationError) else repr(cause)
        message = f"{name}: {problem}. This is a bug; please report it."
    return from_record({"name": name, "status": "error", "error": message})


def model_failure(
    name: str, model: str, cause: Exception, frames: Sequence[traceback.FrameSummary]
) -> Checked:
    """The report of a puzzle on which the user's model raised. `with_traceback` completes it."""
    ending = "".join(traceback.format_exception_only(cause)).rstrip()
    message = f"{name}: the model {model} raised {ending.splitlines()[0]}"
    places = [(frame.filename, frame.lineno, frame.name, None) for frame in frames]
    return from_record(
        {"name": name, "status": "error", "error": message, "raised": [places, ending]}
    )


def with_traceback(checked: Checked) -> Checked:
    """Add a model's traceback to its error. No worker can: only we have a notebook's source."""
    if not checked.error or "raised" not in (record := checked.to_dict()):
        return checked
    places, ending = record.pop("raised")
    frames = "".join(traceback.format_list(list(map(tuple, places))))
    record["error"] += TRACEBACK + frames + ending
    return from_record(record)


def crash(name: str, cause: str | None) -> Checked:
    """The report of a puzzle whose worker died."""
    message = f"{name}: the worker crashed ({cause})"
    return from_record({"name": name, "status": "error", "error": message, "crashed": True})
