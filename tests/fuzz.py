"""Coverage-guided fuzzing of every parser: `python -m tests.fuzz --seconds 600`.

A parser may raise `InputError` and nothing else, and what it accepts must be a sound puzzle.
An input that breaks this is saved as `crash-...`; pass that file to run it again.
"""

import argparse
import contextlib
import gzip
import pkgutil
import sys
import tempfile
import warnings
from dataclasses import fields
from importlib import import_module
from pathlib import Path

SECONDS_PER_INPUT = 20
MAX_INPUT_BYTES = 2048
SUFFIXES = ("", ".non", ".mk", ".nin", ".cwd", ".csv", ".json", ".xml")


def targets():
    """Each format by name, detection under several suffixes, and the tetromino reader."""
    from cpmodels.nonogram.formats.catalogue import FORMATS

    return [*FORMATS, *SUFFIXES, "tetromino"]


def run_one(data):
    """The first byte picks the target, and the rest is the file."""
    from cpmodels import InputError, tetromino
    from cpmodels.nonogram.formats import entries_in

    choices = targets()
    target, content = choices[data[0] % len(choices) if data else 0], data[1:]
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(InputError):
        if target == "tetromino":
            tetromino.parse(content)
            return
        is_suffix = target in SUFFIXES
        for entry in entries_in(content, f"f{target}", None if is_suffix else target):
            with contextlib.suppress(InputError):
                check_sound(entry.load())


def check_sound(puzzle):
    """Readers skip the constructor's checks, so apply them here; then write and read again."""
    from cpmodels import InputError, nonogram
    from cpmodels.nonogram.formats.catalogue import WRITABLE
    from cpmodels.nonogram.formats.writing import serialise

    if puzzle.width * puzzle.height > 400:
        return
    for format in WRITABLE:
        try:
            written = serialise([puzzle], format, "out")
        except InputError:
            assert format != "json"
            continue
        try:
            again = nonogram.parse(written, format=format)
            rebuilt = nonogram.Puzzle(**{f.name: getattr(puzzle, f.name) for f in fields(puzzle)})
        except InputError as error:
            raise AssertionError(f"{format}: {error}") from error
        assert rebuilt == puzzle
        assert (again.rows, again.columns) == (puzzle.rows, puzzle.columns), format
        assert format != "json" or again == puzzle


def seeds():
    """Valid files to start from, each aimed at its own reader and at detection."""
    from tests.nonogram.formats import samples

    texts = [
        *samples.PLAIN.items(),
        *samples.COLOURED.items(),
        ("tournament", samples.TOURNAMENT),
        ("nin-transposed", samples.PLAIN["nin"]),
        ("nonpack", samples.PLAIN["non"] + "====\n" + samples.COLOURED["non"]),
        ("tatham", "4x3:1.1/3//1/2.1/1/2,Al"),
        ("typed", "Flag\nrows: 2 1 / 1 / 2\ncolumns (4)\n1: 1 ?\n2: 3\n3:\n4: 1r\n"),
        ("letters", "BA A B\nAA B A A\n"),
        ("sheet", ",,1,,,\n,,1,3,0,1\n2,1,,,,\n,1,,,,\n,2,,,,\n"),
        *(("", text) for text in samples.NOTATIONS),
        ("tetromino", "2 4\n1 2 3 4\n5 6 7 -8\n"),
        ("tetromino", "[[1, 2, 3, 4], [5, 6, 7, 8]]"),
        ("tetromino", '1;2;"3";4\n5;6;7;8\n'),
    ]
    files = [(target, text.encode()) for target, text in texts] + [
        ("non", gzip.compress(samples.PLAIN["non"].encode(), mtime=0)),
        ("non", samples.PLAIN["non"].encode("utf-16")),
        ("non", ('title "고양이"\n' + samples.PLAIN["non"]).encode("cp949")),
        ("pbm", b"P4\n4 3\n\xd0\x40\xc0"),
        ("png", samples.image_file([[(255, 0, 0), (255, 255, 255)]])),
    ]
    choices = targets()
    return [
        bytes([choices.index(aim)]) + data for target, data in files for aim in sorted({target, ""})
    ]


def main():
    import atheris

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--corpus", help="a folder that keeps the inputs found, for the next run")
    options, for_libfuzzer = parser.parse_known_args()
    with atheris.instrument_imports(include=["cpmodels"], enable_loader_override=False):
        import_module("cpmodels.tetromino.formats")
        formats = import_module("cpmodels.nonogram.formats")
        for module in pkgutil.iter_modules(formats.__path__):
            import_module(f"{formats.__name__}.{module.name}")
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(options.corpus or scratch)
        corpus.mkdir(exist_ok=True)
        for number, seed in enumerate(seeds()):
            (corpus / f"seed-{number}").write_bytes(seed)
        limits = [
            f"-max_total_time={options.seconds}",
            f"-timeout={SECONDS_PER_INPUT}",
            f"-max_len={MAX_INPUT_BYTES}",
        ]
        is_replay = any(Path(argument).is_file() for argument in for_libfuzzer)
        folders = [] if is_replay else [str(corpus)]
        atheris.Setup([sys.argv[0], *limits, *for_libfuzzer, *folders], run_one)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
