"""From the files, folders and puzzles that a caller names to numbered tasks, a file at a time."""

# A Path for each of many thousand files is slow, and respells the name that the user gave.
# ruff: noqa: PTH110, PTH112, PTH121

import contextlib
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from cpmodels.errors import InputError, one_of
from cpmodels.files import EXAMPLE, STANDARD_INPUT, PathLike, contents_of, path_name, read_bytes
from cpmodels.nonogram.batch.checked import failure
from cpmodels.nonogram.batch.spreadsheet import is_named_as_spreadsheet, is_spreadsheet
from cpmodels.nonogram.batch.tasks import Task, digest_of_bytes, digest_of_puzzle
from cpmodels.nonogram.examples import example
from cpmodels.nonogram.formats.catalogue import FORMATS, SUFFIXES
from cpmodels.nonogram.formats.reading import entries_in, pick
from cpmodels.nonogram.puzzle import Puzzle

Source = PathLike | Puzzle
Sources = Source | Iterable[Source]

_SUFFIXES = tuple(SUFFIXES)
UNNUMBERED = -1
KINDS_NAMED = 5  # in the note on what was skipped

Found = tuple[str, InputError | None]
"""A path, and what is wrong with it if it cannot be read."""

Covers = Callable[[str, str], bool]
"""Whether a file with this name and digest is known to hold one puzzle, and to need no work."""


class Reader:
    """Finds the puzzles, and leaves parsing them to the workers."""

    def __init__(self, format: str | None, outputs: Sequence[PathLike]) -> None:
        if format is not None:
            one_of("format", format, FORMATS)
        self._format = format
        self._outputs = outputs
        self._output_names = {Path(os.path.realpath(path)).name.casefold() for path in outputs}
        self._covers: Covers | None = None

    def tasks(self, sources: Sources, covers: Covers | None = None) -> Iterator[Task]:
        """A task for each puzzle. A path that cannot be read gives one task, with its error."""
        self._covers = covers
        if isinstance(sources, str | bytes | os.PathLike) or not isinstance(sources, Iterable):
            sources = [sources]
        found = (self._tasks_of(source, place) for place, source in enumerate(sources, 1))
        return (task._replace(number=n) for n, task in enumerate(chain.from_iterable(found)))

    def count(self, paths: Sequence[str]) -> int | None:
        """How many tasks there will be. None if some path can be read only once."""
        for path in map(Path, paths):
            with contextlib.suppress(OSError):
                if path == Path("-") or (path.exists() and not (path.is_file() or path.is_dir())):
                    return None
        return sum(1 for _ in self.tasks(paths))

    def _tasks_of(self, source: Source, place: int) -> Iterator[Task]:
        if isinstance(source, Puzzle):
            name = source.title or f"puzzle {place}"
            yield Task(UNNUMBERED, name, partial(_itself, source), digest_of_puzzle(source))
        elif not isinstance(source, str | os.PathLike):
            raise InputError(f"puzzle {place}: expected a path or a Puzzle, not {source!r:.40}")
        elif source == "-":
            yield from self._in_file(STANDARD_INPUT, partial(contents_of, "-"))
        elif isinstance(source, str) and source.startswith(EXAMPLE):
            read = partial(example, source.removeprefix(EXAMPLE))
            yield Task(UNNUMBERED, source, read, format="example")
        else:
            yield from self._at_path(path_name(source))

    def _at_path(self, path: str) -> Iterator[Task]:
        if self._is_output(path):  # as when `check *` is resumed
            warnings.warn(f"{path}: skipped, since it is this batch's output", stacklevel=1)
            return
        is_folder = os.path.isdir(path)  # to Path, "" is the current folder
        found = self._walk(path) if is_folder else [(path, None)]
        for name, error in found:
            if error:
                yield Task(UNNUMBERED, name, failure(name, error))
            else:
                yield from self._in_file(name, partial(read_bytes, name))

    def _in_file(self, name: str, read: Callable[[], bytes]) -> Iterator[Task]:
        digest = ""
        try:
            data = read()
            digest = digest_of_bytes(data, self._format or "")
            if self._covers and self._covers(name, digest):  # telling its format takes far longer
                yield Task(UNNUMBERED, name, partial(_only, data, name, self._format), digest, name)
                return
            for entry in entries_in(data, name, self._format):
                title = f"{name}#{entry.index + 1}" if entry.several else name
                yield Task(UNNUMBERED, title, entry.load, digest, name, entry.label, entry.format)
        except Exception as error:
            yield Task(UNNUMBERED, name, failure(name, error), digest, name)

    def _walk(self, folder: str) -> Iterator[Found]:
        """The puzzle files at any depth, by name. A warning counts the files skipped."""
        skipped: Counter[str] = Counter()
        is_empty = True
        for found in self._descend(folder, frozenset(), skipped):
            is_empty = False
            yield found
        if skipped:
            warnings.warn(
                f"{folder}: skipped what is not a puzzle: {_listed(skipped)}", stacklevel=1
            )
        if is_empty:
            yield folder, InputError(f"{folder}: no puzzle files in this folder")

    def _descend(
        self, folder: str, above: frozenset[str], skipped: Counter[str]
    ) -> Iterator[Found]:
        if (real := os.path.realpath(folder)) in above:
            skipped["link to a folder above"] += 1
            return
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield folder, InputError(f"{folder}: cannot read: {error.strerror}")
            return
        for entry in entries:
            may_be_output = entry.name.casefold() in self._output_names or entry.is_symlink()
            if may_be_output and self._is_output(entry.path):
                continue
            if entry.name.startswith("."):
                skipped["hidden"] += 1
            elif _is_file(entry):
                if kind := self._other_kind(entry.path):
                    skipped[kind] += 1
                else:
                    yield entry.path, None
            elif entry.is_dir():
                yield from self._descend(entry.path, above | {real}, skipped)
            else:
                skipped["pipe or device"] += 1  # reading one could wait for ever

    def _other_kind(self, path: str) -> str | None:
        """What a file in a folder is, if it is not a puzzle."""
        if is_named_as_spreadsheet(path) and is_spreadsheet(path):
            return "report"
        if self._format is not None or path.lower().endswith(_SUFFIXES):
            return None
        return f"*{suffix}" if (suffix := Path(path).suffix) else "no suffix"

    def _is_output(self, path: str) -> bool:
        for output in self._outputs:
            with contextlib.suppress(OSError):
                if os.path.samefile(path, output):
                    return True
        return False


def _itself(puzzle: Puzzle) -> Puzzle:
    return puzzle


def _only(data: bytes, name: str, format: str | None) -> Puzzle:
    return pick(entries_in(data, name, format), None).load()


def _is_file(entry: os.DirEntry[str]) -> bool:
    """A broken link counts as a file, so that it is reported when it is read."""
    return entry.is_file(follow_symlinks=False) or not os.path.exists(entry) or entry.is_file()


def _listed(skipped: Counter[str]) -> str:
    kinds = [f"{kind} ({count:,})" for kind, count in skipped.most_common(KINDS_NAMED)]
    return ", ".join(kinds + ["and more"] * (len(skipped) > KINDS_NAMED))
