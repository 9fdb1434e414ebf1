"""The files that one batch writes."""

import os
from contextlib import ExitStack, closing
from dataclasses import dataclass

from cpmodels.errors import InputError
from cpmodels.files import PathLike
from cpmodels.nonogram.batch.answers import Answers
from cpmodels.nonogram.batch.growing import GrowingFile
from cpmodels.nonogram.batch.journal import Journal
from cpmodels.nonogram.batch.tasks import Settings


@dataclass(frozen=True)
class Outputs:
    """Where results and solutions go, and what to do with those of an earlier run."""

    results: PathLike | None
    solutions: PathLike | None
    resume: bool
    overwrite: bool

    def __post_init__(self) -> None:
        for path in self.paths:
            if not isinstance(path, str | os.PathLike) or path in ("", "-"):
                raise InputError(f"output: expected the path of a file, not {path!r:.40}")
        if len({os.path.realpath(path) for path in self.paths}) < len(self.paths):
            raise InputError(f"{self.results}: results and solutions need a file each")
        if self.resume and self.results is None:
            raise InputError("--resume needs the results file: name it with --output")
        if self.resume and self.overwrite:
            raise InputError("expected --resume or --overwrite, not both")

    @property
    def paths(self) -> list[PathLike]:
        """The files that were asked for."""
        return [path for path in (self.results, self.solutions) if path is not None]

    def open(self, settings: Settings, stack: ExitStack) -> tuple[Journal | None, Answers | None]:
        """The writers of the files that were asked for. `stack` closes them."""
        journal = answers = None
        if self.results is not None:
            file = stack.enter_context(closing(GrowingFile(self.results)))
            journal = Journal(file, settings, resume=self.resume, overwrite=self.overwrite)
        if self.solutions is not None:
            file = stack.enter_context(closing(GrowingFile(self.solutions)))
            answers = Answers(file, may_replace=self.resume or self.overwrite)
            stack.callback(answers.close)
        return journal, answers
