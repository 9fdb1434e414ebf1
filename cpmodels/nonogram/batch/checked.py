"""What a batch reports for one puzzle."""

import copy
import json
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args

from cpmodels.budget import Stats
from cpmodels.errors import InputError, ModelError, VerificationError
from cpmodels.nonogram.palette import BLACK_AND_WHITE, as_palette
from cpmodels.nonogram.picture import Picture, as_picture

Status = Literal["unique", "multiple", "solved", "impossible", "unknown", "error"]
STATUSES: tuple[Status, ...] = get_args(Status)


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
    _record: dict[str, Any] = field(hash=False)

    @property
    def solutions(self) -> tuple[Picture, ...]:
        """The solutions that were found."""
        record = self._record
        palette = as_palette(record["palette"]) if "palette" in record else BLACK_AND_WHITE
        return tuple(as_picture(rows, palette) for rows in record.get("solutions", ()))

    @property
    def stats(self) -> Stats | None:
        """What the verdict cost. None for an error, or a result that release 1.0.0 recorded."""
        record = self.to_dict().get("stats")
        return record and Stats(**{field.name: record[field.name] for field in fields(Stats)})

    @property
    def grade(self) -> str | None:
        """With `grade=True`, the level. None if the puzzle is impossible, or time ran out."""
        return self._record.get("grade")

    @property
    def proved(self) -> bool | None:
        """With `prove=True`, whether the reference has accepted a proof of the status."""
        return self._record.get("proved")

    def to_dict(self) -> dict[str, Any]:
        """The line that `--json` prints."""
        return copy.deepcopy(self._record)

    def __repr__(self) -> str:
        detail = self.error or self.reason
        return f"<Checked {self.name!r}: {self.status}{f' ({detail})' if detail else ''}>"


def from_dict(record: dict[str, Any]) -> Checked:
    """The inverse of `Checked.to_dict`."""
    return Checked(
        record["name"],
        record["status"],
        record.get("decided_by"),
        record.get("seconds", 0.0),
        record.get("reason"),
        record.get("error"),
        record.get("confirmed"),
        record,
    )


def fields_of(checked: Checked) -> Mapping[str, Any]:
    """`checked.to_dict()`, without the cost of a copy."""
    return checked._record


def json_line(checked: Checked) -> str:
    """`checked.to_dict()` as one line of ASCII."""
    return json.dumps(checked._record)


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
    return _error(name, message)


def crash(name: str, cause: str) -> Checked:
    """The report of a puzzle whose worker died."""
    return _error(name, f"{name}: the worker crashed ({cause})", crashed=True)


def model_failure(name: str, model: str, cause: BaseException) -> Checked:
    """The report of a puzzle on which the user's model raised."""
    exception = traceback.format_exception_only(cause)[0].splitlines()[0]
    details = "".join(traceback.format_exception(cause, chain=False)).rstrip()
    calls = [f"{call.filename}:{call.lineno}" for call in traceback.extract_tb(cause.__traceback__)]
    return _error(name, f"{name}: the model {model} raised {exception}\n{details}", raised_at=calls)


def _error(name: str, message: str, **details: object) -> Checked:
    return from_dict({"name": name, "status": "error", "error": message, **details})
