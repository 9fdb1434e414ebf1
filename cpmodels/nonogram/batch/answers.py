"""The solution file of the TAAI, TCGA and ICGA tournaments."""

import re
import warnings
from typing import BinaryIO

from cpmodels.nonogram.batch.checked import fields_of
from cpmodels.nonogram.batch.growing_file import GrowingFile
from cpmodels.nonogram.batch.tasks import Outcome, Task
from cpmodels.text import counted

SAMPLE_BYTES = 4096  # enough of a file to tell its kind
_ANSWERS = re.compile(rb"(\$\d+\r?\n([01][\t\r\n]+)+)*(\$\d*\r?\n?)?[01]?")


class Answers:
    """Writes the first solution of each puzzle. An earlier file stays until this one is whole."""

    def __init__(self, file: GrowingFile, *, may_replace: bool) -> None:
        import tempfile  # slow to import, for a batch that writes no solutions

        file.require_kind("solutions", _is_answers, may_reuse=may_replace)
        self._file = file
        self._draft = tempfile.TemporaryFile() if file.size else None  # noqa: SIM115
        self._left_out = 0

    def write(self, task: Task, outcome: Outcome) -> None:
        """Add a puzzle's answer, under its own `$` number or else its place in the batch."""
        record = fields_of(outcome.checked)
        if not record.get("solutions") or len(record.get("palette", ())) > 2:
            self._left_out += 1
            return
        empty, filled = record.get("palette", ".#")
        bits = str.maketrans({empty: "0", filled: "1"})
        rows = ["\t".join(row.translate(bits)) for row in record["solutions"][0]]
        heading = f"${task.number + 1 if task.label is None else task.label}"
        answer = "\n".join([heading, *rows, ""]).encode()
        if self._draft is None:
            self._file.append(answer)
        else:
            self._draft.write(answer)

    def finish(self) -> None:
        """End a complete batch."""
        if self._draft is not None:
            self._draft.seek(0)
            self._file.replace(self._draft)
        if self._left_out:
            puzzles = counted(self._left_out, "puzzle")
            message = f"{self._file.path} leaves out {puzzles} with no black-and-white solution"
            warnings.warn(message, stacklevel=1)

    def close(self) -> None:
        """End the batch, complete or not."""
        if self._draft is not None:
            self._draft.close()


def _is_answers(stream: BinaryIO) -> bool:
    return _ANSWERS.fullmatch(stream.read(SAMPLE_BYTES)) is not None
