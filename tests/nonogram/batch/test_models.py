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
from cpmodels.nonogram.batch.fingerprints import fingerprint
from cpmodels.nonogram.models import automaton
from tests.nonogram.batch.props import AMBIGUOUS, easy, records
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
    assert [used.status, raised.status, last.decided_by] == ["unique", "error", "cpsat"]
    assert raised.error.startswith("puzzle 2: the model mine raised IndexError")
    assert 'File "cell-1.py", line 6, in helper\n    cp.add(cells[0] >= CORNER' in raised.error
    assert "cpmodels" not in raised.error
    assert raised.stats is None
    assert last.stats.variables == last.to_dict()["stats"]["variables"] > 32


def test_a_cells_model_reaches_a_standard_pool():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        (checked,) = nonogram.check(AMBIGUOUS, model=in_a_cell(1), executor=pool, presolve=False)
    assert checked.status == "unique"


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


@pytest.mark.filterwarnings("ignore:verdicts in")
def test_resuming_reuses_a_users_verdicts_for_that_model_alone(tmp_path):
    def resumed(model):
        options = {"output": tmp_path / "r", "resume": True, "presolve": False}
        return in_threads(AMBIGUOUS, model=model, **options)[0].to_dict()

    first = resumed(in_a_cell(1))
    assert first["status"] == "unique"
    assert resumed(in_a_cell(1, "cell-2.py")) == first
    with pytest.warns(UserWarning, match="another model"):
        ours = resumed("runs")
    assert ours["status"] == "multiple"
    assert resumed("automaton") == ours
    assert resumed(in_a_cell(1))["status"] == "unique"
    assert resumed(in_a_cell(0))["status"] == "multiple"
    assert len(records(tmp_path / "r")) == 1


def test_a_fingerprint_outlasts_the_process_but_not_an_edit(tmp_path):
    script = (
        "import mine; from cpmodels.nonogram.batch.fingerprints import fingerprint\n"
        f"exec({CELL.format(corner=1)!r}, cell := {{'__name__': '__main__'}})\n"
        "print(fingerprint(cell['mine']), fingerprint(mine.model), sep='/')"
    )
    found = []
    for body in ("pass", "return"):
        (tmp_path / "mine.py").write_text(f"def model(cp, line, cells): {body}")
        printed = subprocess.check_output([sys.executable, "-Bc", script], cwd=tmp_path, text=True)
        found.append(printed.split("/"))
    assert found[0][0] == found[1][0] == fingerprint(in_a_cell(1))
    assert found[0][1] != found[1][1]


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
