"""Batches with another model, the user's own among them."""

import linecache
import os
import stat
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

from cpmodels import InputError, nonogram
from cpmodels.nonogram.models import automaton
from tests.nonogram.batch.props import AMBIGUOUS, easy, non, records
from tests.nonogram.experiments import students

CELL = """
from cpmodels.nonogram.models.automaton import add_line
CORNER = {corner}
def helper(cp, line, cells):
    if (line.axis, line.index) == ("row", 0):
        cp.add(cells[0] >= CORNER // line.blocks[0].length)
def mine(cp, line, cells):
    add_line(cp, line, cells)
    helper(cp, line, cells)
"""


MODEL_FILE = """
import functools, os
from cpmodels.nonogram.models.automaton import add_line
from tests.nonogram.experiments.students import packs_left

log = open("model.log", "w")
print("heading", file=log)

@functools.cache
def late_log(depth):
    return late_log(depth - 1) if depth else open(f"late-{os.getpid()}.log", "w")

def logs(cp, line, cells):
    print(line, file=log)
    print(line, file=late_log(1))
    add_line(cp, line, cells)
"""


@pytest.fixture
def model_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # so that the path is put back
    Path("mine.py").write_text(MODEL_FILE)


def in_a_cell(corner, name="cell-1.py"):
    """A model as IPython leaves it: in `__main__`, with its source in no file."""
    source, namespace = CELL.format(corner=corner), {"__name__": "__main__"}
    linecache.cache[name] = len(source), None, source.splitlines(True), name
    exec(compile(source, name, "exec"), namespace)
    return namespace["mine"]


def in_threads(puzzles, **options):
    with ThreadPoolExecutor(1) as executor:
        return list(nonogram.check(puzzles, executor=executor, **options))


def test_a_cells_model_is_used_and_its_exception_has_its_source():
    blank = nonogram.Puzzle([[]], [[]])
    used, raised, last = nonogram.check(
        [AMBIGUOUS, blank, easy(1)], model=in_a_cell(1), presolve=False, jobs=1
    )
    assert [used.status, raised.status, last.decided_by] == ["error", "error", "cpsat"]
    assert used.error.endswith("forbids this picture, which meets the clues:\n.#\n#.")
    assert raised.error.startswith("puzzle 2: the model mine raised IndexError")
    assert 'File "cell-1.py", line 6, in helper\n    cp.add(cells[0] >= CORNER' in raised.error
    assert "cpmodels" not in raised.error
    assert raised.stats is None
    assert last.stats.variables == last.to_dict()["stats"]["variables"] > 32


def test_a_cells_model_reaches_a_standard_pool():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        (checked,) = nonogram.check(AMBIGUOUS, model=in_a_cell(1), executor=pool, presolve=False)
    assert "the model mine is at fault" in checked.error


def test_a_wrong_picture_is_blamed_on_the_model():
    (checked,) = in_threads("example:p98", model=students.only_counts, presolve=False)
    assert checked.error.startswith("example:p98: the model only_counts is at fault")


def test_a_model_that_cannot_travel_is_refused_but_runs_in_threads(tmp_path):
    lock = threading.Lock()

    def locked(*arguments):
        with lock:
            automaton.add_line(*arguments)

    with pytest.raises(InputError, match="cannot be sent"):
        nonogram.check(AMBIGUOUS, model=locked)
    assert in_threads(AMBIGUOUS, model=locked, output=tmp_path / "r")[0].status == "multiple"


def test_a_mended_model_redoes_its_errors_and_no_verdict(tmp_path):
    def resumed(model):
        options = {"output": tmp_path / "r", "resume": True, "presolve": False}
        return in_threads([easy(1), AMBIGUOUS], model=model, **options)

    verdict, error = resumed(in_a_cell(1))
    assert [verdict.status, error.status] == ["unique", "error"]
    kept, redone = resumed(in_a_cell(0))
    assert (kept, redone.status) == (verdict, "multiple")
    assert len(records(tmp_path / "r")) == 2


def test_the_command_shows_the_picture_that_a_model_lost(cli, model_file):
    Path("two.non").write_text(non(AMBIGUOUS))
    done = cli("nonogram", "check", "two.non", "--model", "mine.py:packs_left", "--no-presolve")
    assert done.out.startswith("error       two.non: the model packs_left is at fault")
    assert (done.code, done.out.count("\n"), done.err) == (2, 2, ".#\n#.\n")


def test_a_model_may_cache_and_all_workers_write_to_its_files(cli, model_file):
    paths = ["example:p98"] * 2
    done = cli("nonogram", "check", *paths, "--model", "mine.py:logs", "--no-presolve", "-j", 2)
    assert done.code == 0
    lines = [str(line) for line in nonogram.example("p98").lines] * 2
    assert sorted(Path("model.log").read_text().splitlines()) == sorted(["heading", *lines])
    late = "".join(path.read_text() for path in Path().glob("late-*.log"))
    assert sorted(late.splitlines()) == sorted(lines)


def test_the_command_takes_a_model_and_shows_a_traceback_once(cli, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)  # so that the path is put back
    model = f"{students.__file__}:crashes_on_empty_clues"
    paths = ["example:p98", "example:ambiguous", "example:ambiguous"]
    done = cli("nonogram", "check", *paths, "--model", model, "--no-presolve", "-j", 1)
    assert [line.split()[0] for line in done.out.splitlines()] == ["unique", "error", "error", "3"]
    assert (done.code, done.err.count("line.blocks[0].length")) == (2, 1)


def test_the_log_comes_from_the_workers():
    arguments = ["nonogram", "check", "example:p98", "--no-presolve", "--log", "--json"]
    done = subprocess.run(
        [sys.executable, "-m", "cpmodels", *arguments], capture_output=True, text=True
    )
    assert "example:p98: Starting CP-SAT solver" in done.stderr
    assert len(done.stdout.splitlines()) == 1


def test_a_workers_standard_input_is_not_the_pipe_that_it_waits_on():
    """On Windows, importing numpy would hang behind that wait."""

    def looking(cp, line, cells):
        assert not stat.S_ISFIFO(os.fstat(0).st_mode)
        assert os.path.samestat(os.fstat(0), Path(os.devnull).stat())
        assert sys.stdin.read() == ""
        automaton.add_line(cp, line, cells)

    (checked,) = nonogram.check(AMBIGUOUS, model=looking, presolve=False)
    assert (checked.status, checked.error) == ("multiple", None)
