"""The puzzles that a caller names: puzzles, files, folders and examples."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from cpmodels.errors import InputError
from cpmodels.files import PathLike
from cpmodels.tetromino.formats import read
from cpmodels.tetromino.puzzle import Puzzle

Source = PathLike | Puzzle
Sources = Source | Iterable[Source]


def puzzles_in(
    sources: Sources, load: Callable[[str], Puzzle] = read, outputs: Sequence[str] = ()
) -> Iterator[tuple[str, Puzzle]]:
    """Each puzzle, with a name. The `outputs` of an earlier race may lie among the files."""
    if isinstance(sources, str | bytes | os.PathLike) or not isinstance(sources, Iterable):
        sources = [sources]
    skipped = set(map(os.path.realpath, outputs))
    for place, source in enumerate(sources, 1):
        if isinstance(source, Puzzle):
            yield f"puzzle {place}", source
        elif isinstance(source, str | os.PathLike):
            paths = (path for path in _files(source) if os.path.realpath(path) not in skipped)
            yield from ((path, load(path)) for path in paths)
        else:
            raise InputError(f"puzzle {place}: expected a path or a Puzzle, not {source!r:.40}")


def _files(source: PathLike) -> list[str]:
    """The path itself, or for a folder, the files at any depth that are not hidden."""
    if not os.fspath(source) or not (folder := Path(source)).is_dir():
        return [os.fspath(source)]
    return sorted(
        str(path)
        for path in folder.rglob("*")
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    )
