"""Every command that writes a file: it checks the place first, and saves before it prints."""

import os
import re
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from cpmodels import files, nonogram
from cpmodels.budget import Budget
from cpmodels.cli import app

# The words before the file's name, and a suffix that suits.
WRITERS = {
    "nonogram solve example:p98 -o": ".svg",
    "nonogram prove example:p98 -o": ".json",
    "nonogram count example:ambiguous -o": ".svg",
    "nonogram hint example:p98 -o": ".svg",
    "nonogram hint example:p98 --all -o": ".txt",
    "nonogram explain example:typo -o": ".svg",
    "nonogram explain example:typo --apply 1 -o": ".non",
    "nonogram scan {page} -o": ".non",
    "nonogram repair example:lighthouse -o": ".non",
    "nonogram make --random --size 5 -o": ".non",
    "nonogram convert example:p98 --json": ".non",
    "nonogram check example:p98 -j 1 -o": ".jsonl",
    "nonogram check example:p98 -j 1 --solutions": ".txt",
    "nonogram compare example:p98 --model runs -o": ".csv",
    "nonogram compare example:p98 --model runs --plot": ".svg",
    "tetromino compare example:statement -o": ".csv",
    "tetromino compare example:statement --plot": ".svg",
    "tetromino solve example:statement --no-presolve -o": ".txt",
}
ANY_SUFFIX = ("nonogram check", "tetromino solve")
SAVES = r"(Also save|Save|Write) (?!this|the log)"  # how the help of such an option starts
NOBODY = 65534

pytestmark = pytest.mark.filterwarnings("ignore:the puzzle has no goal")
every_writer = pytest.mark.parametrize(("words", "suffix"), WRITERS.items(), indirect=["words"])


@pytest.fixture
def words(request, tmp_path):
    if "{page}" in request.param:
        app.run(["nonogram", "convert", "example:p98", str(tmp_path / "page.png")])
    return request.param.format(page=tmp_path / "page.png")


def test_no_writer_is_left_out():
    for group in app.root.commands.values():
        for name in group.list_commands(None):
            for option in group.get_command(None, name).params:
                if "-o" in option.opts or re.match(SAVES, getattr(option, "help", "") or ""):
                    assert any(
                        words.startswith(f"{group.name} {name} ") and words.endswith(option.opts[0])
                        for words in WRITERS
                    ), f"{name} {option.opts}"


class ClosedPipe:
    def write(self, text):
        raise BrokenPipeError

    def flush(self):
        pass

    def isatty(self):
        return False


@every_writer
def test_a_closed_pipe_loses_no_file(monkeypatch, tmp_path, words, suffix):
    monkeypatch.setattr(sys, "stdout", ClosedPipe())
    monkeypatch.setattr(sys, "stderr", ClosedPipe())
    assert app.run([*words.split(), str(tmp_path / f"a{suffix}")]) == 141
    assert (tmp_path / f"a{suffix}").stat().st_size


@every_writer
def test_a_failure_to_save_loses_no_answer(cli, monkeypatch, tmp_path, words, suffix):
    if words.split()[1] in ("check", "convert"):
        pytest.skip("the file is its answer")
    usual = cli(*words.split(), tmp_path / f"a{suffix}")

    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(files.os, "fsync", fill_the_disk)
    done = cli(*words.split(), tmp_path / f"b{suffix}")
    assert (done.code, done.out.split("\n")[0]) == (2, usual.out.split("\n")[0])
    assert f"b{suffix}: cannot write: No space left" in done.err


@pytest.fixture
def folder():
    """One that any user can reach, unlike `tmp_path`."""
    path = Path(tempfile.mkdtemp())
    path.chmod(0o777)
    yield path
    shutil.rmtree(path)


@contextmanager
def without_privileges():
    """Nothing is read-only to root."""
    is_root = os.getuid() == 0
    if is_root:
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        if is_root:
            os.setresuid(0, 0, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's permissions")
@every_writer
def test_an_unwritable_place_is_found_before_the_work(cli, monkeypatch, folder, words, suffix):
    cli(*words.split(), folder / f"fine{suffix}")  # and everything is imported
    (folder / "locked").mkdir(0o555)
    (folder / f"locked{suffix}").touch(0o444)
    (folder / f"folder{suffix}").mkdir()
    (folder / f"loop{suffix}").symlink_to(folder / f"loop{suffix}")
    names = ["missing/a", "locked/a", f"fine{suffix}/a", "locked", "folder", "loop", "a" * 300]
    names = [name + suffix for name in names] + ([] if words.startswith(ANY_SUFFIX) else ["a.doc"])
    before = set(folder.iterdir())
    monkeypatch.setattr(Budget, "remaining", property(lambda _: pytest.fail("the work began")))
    for name in names:
        with without_privileges():
            done = cli(*words.split(), folder / name)
        assert (done.code, name in done.err) == (2, True), done.err
        assert not done.out or '"status": "error"' in done.out
    assert set(folder.iterdir()) == before


def test_a_format_with_no_room_for_the_puzzle_is_refused_before_the_work(cli, tmp_path):
    nonogram.write(nonogram.Puzzle([[1]], [[1]], givens=["#"]), tmp_path / "a.json")
    done = cli("nonogram", "solve", tmp_path / "a.json", "-o", tmp_path / "a.non")
    assert (done.code, done.out) == (2, "")
