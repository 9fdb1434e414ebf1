"""Puzzles and files for the batch tests."""

import json
import os
import signal
import time
from pathlib import Path

from cpmodels.nonogram import Puzzle

PATIENCE_SECONDS = 180  # only a failing test waits this long


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


def non(puzzle):
    def section(clues):
        return "\n".join(",".join(map(str, clue)) or "0" for clue in clues)

    size = f"width {puzzle.width}\nheight {puzzle.height}"
    return f"{size}\nrows\n{section(puzzle.rows)}\ncolumns\n{section(puzzle.columns)}\n"


def easy(number):
    """Unique, and different for each number: a full row above the number's bits."""
    bits = f"{number:016b}".replace("0", ".").replace("1", "#")
    return Puzzle.from_picture(["#" * 16, bits], title=f"easy {number}")


def spin(_):
    """Stands in for a puzzle that no solver finishes."""
    Path(f"spinning-{os.getpid()}").touch()
    while True:
        pass


AMBIGUOUS = Puzzle([[1], [1]], [[1], [1]])
IMPOSSIBLE = Puzzle([[2], []], [[1], []])


def fill(folder, count):
    folder.mkdir(exist_ok=True)
    for number in range(count):
        (folder / f"{number:03}.non").write_text(non(easy(number)))
    return folder


def records(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def names(results):
    return [checked.name for checked in results]


class _Trap(Puzzle):
    """Acts when its clues are read in any process but the one that made it."""

    @classmethod
    def at(cls, path=""):
        return cls([[1]], [[1]], title=cls.__name__, author=str(os.getpid()), source=str(path))

    def __getattribute__(self, name):
        if name == "rows" and self.author != str(os.getpid()):
            self.spring()
        return super().__getattribute__(name)


class Crash(_Trap):
    def spring(self):
        os.kill(os.getpid(), signal.SIGKILL)


class Bug(_Trap):
    def spring(self):
        raise ZeroDivisionError


class Wait(_Trap):
    """Stays unsolved until its file exists."""

    def spring(self):
        wait_until(Path(self.source).exists)


class Touch(_Trap):
    def spring(self):
        Path(self.source).touch()


class Talk(_Trap):
    def spring(self):
        import logging
        import warnings

        print("a stray print", flush=True)
        logging.getLogger("cpmodels.kernels").warning("compiling")
        warnings.warn("a guess", stacklevel=1)
