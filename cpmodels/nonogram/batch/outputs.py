"""The files that a batch writes, and what becomes of those of an earlier run."""

import os
from contextlib import ExitStack, closing
from dataclasses import dataclass

from cpmodels.errors import InputError
from cpmodels.files import PathLike
from cpmodels.nonogram.batch import spreadsheet
from cpmodels.nonogram.batch.answers import Answers
from cpmodels.nonogram.batch.growing_file import GrowingFile
from cpmodels.nonogram.batch.journal import Journal
from cpmodels.nonogram.batch.spreadsheet import Spreadsheet, is_named_as_spreadsheet
from cpmodels.nonogram.batch.tasks import Settings


@dataclass(frozen=True)
class Outputs:
    """Where results and solutions go, and what to do with those of an earlier run."""

    results: PathLike | None
    solutions: PathLike | None
    resume: bool
    overwrite: bool

    def __post_init__(self) -> None:
        for path in (self.results, self.solutions):
            if not isinstance(path, str | os.PathLike | None) or path in ("", "-"):
                raise InputError(f"output: expected the path of a file, not {path!r:.40}")
        if len({os.path.realpath(path) for path in self.paths}) < len(self.paths):
            raise InputError(f"{self.results}: results and solutions need a file each")
        if self.resume and self.results is None:
            raise InputError("--resume needs the results file: name it with --output")
        if self.resume and self.overwrite:
            raise InputError("expected --resume or --overwrite, not both")

    @property
    def sheet(self) -> PathLike | None:
        """The spreadsheet, if the results are to be one."""
        is_sheet = self.results is not None and is_named_as_spreadsheet(self.results)
        return self.results if is_sheet else None

    @property
    def journal(self) -> PathLike | None:
        """The file of JSON lines."""
        return self.results if self.sheet is None else f"{os.fspath(self.sheet)}.jsonl"

    @property
    def paths(self) -> list[PathLike]:
        """The files that will be written."""
        return [path for path in (self.sheet, self.journal, self.solutions) if path is not None]

    def open(
        self, settings: Settings, stack: ExitStack
    ) -> tuple[Journal | None, Spreadsheet | None, Answers | None]:
        """The writers of the files that were asked for. `stack` closes them."""

        def held(path: PathLike) -> GrowingFile:
            return stack.enter_context(closing(GrowingFile(path)))

        journal = sheet = answers = None
        resume, may_reuse = self.resume, self.resume or self.overwrite
        if self.sheet is not None and self.journal is not None:
            table = held(self.sheet)
            table.require_kind("results", spreadsheet.is_replaceable, may_reuse=may_reuse)
            lines = held(self.journal)
            if resume:
                spreadsheet.recover(table, lines)
            # Whoever deletes the spreadsheet means to start again.
            journal = Journal(lines, settings, resume=resume, overwrite=not resume)
            sheet = Spreadsheet(table, journal)
        elif self.journal is not None:
            journal = Journal(held(self.journal), settings, resume=resume, overwrite=self.overwrite)
        if journal:
            stack.callback(journal.close)
        if self.solutions is not None:
            answers = Answers(held(self.solutions), may_replace=may_reuse)
            stack.callback(answers.close)
        return journal, sheet, answers
