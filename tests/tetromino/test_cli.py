import io
import json
import subprocess
import sys
import time

import pytest

STATEMENT = "example:statement"


@pytest.fixture
def run(cli):
    return lambda *arguments: cli("tetromino", "solve", *arguments)


@pytest.fixture
def grid(tmp_path):
    def write(text):
        (tmp_path / "grid.txt").write_text(text)
        return tmp_path / "grid.txt"

    return write


@pytest.mark.parametrize("engine", ["cpsat", "reference"])
def test_a_judge_gets_the_sum_alone(engine):
    command = [sys.executable, "-X", "importtime", "-m", "cpmodels", "tetromino", "solve"]
    trap = "4 4\n2 1 1 1\n2 2 1 1\n2 1 1 1\n1 1 1 1\n"
    done = subprocess.run(
        [*command, "--engine", engine], input=trap, text=True, capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, "8\n")
    assert ("ortools" in done.stderr) == (engine == "cpsat")
    assert "numpy" not in done.stderr


def test_several_pieces_do_not_wait_for_pandas():
    command = [sys.executable, "-X", "importtime", "-m", "cpmodels", "tetromino", "solve"]
    done = subprocess.run([*command, STATEMENT, "--pieces", "5"], text=True, capture_output=True)
    assert (done.stdout, "pandas" in done.stderr) == ("120\n", False)


@pytest.mark.parametrize(
    ("options", "out"),
    [
        ([], "65"),
        (["--no-presolve"], "65"),
        (["--minimize"], "9"),
        (["--pieces", "O"], "56"),
        (["--pieces", "S", "--no-rotate"], "37"),
        (["--pieces", "L", "--no-flip"], "65"),
        (["--pieces", "5"], "120"),
        (["--at-most"], "120"),
        (["--cover"], "120"),
        (["--top", "3"], "65\n56\n54"),
    ],
)
def test_options(run, options, out):
    assert run(STATEMENT, *options) == (0, out + "\n", "")
    assert run(STATEMENT, *options, "--engine", "reference").out == out + "\n"


def test_json(run):
    record = json.loads(run(STATEMENT, "--json", "--top", 2).out)
    assert (record["status"], record["total"], record["bound"]) == ("optimal", 65, 65)
    assert [answer["total"] for answer in record["answers"]] == [65, 56]
    assert record["stats"]["variables"] > 0 < record["stats"]["stages"]["cpsat"]


def test_the_log_goes_to_standard_error(run):
    code, out, err = run(STATEMENT, "--log")
    assert (code, out, "CP-SAT" in err) == (0, "65\n", True)


@pytest.mark.filterwarnings("ignore:.*read as a board")
def test_a_drawn_board_is_tiled(run, grid):
    assert run(grid(".##\n###\n###\n"), "--cover").out == "8\n"
    shown = run(grid(".##\n###\n###\n"), "--cover", "--pieces", "O,L", "--show").out
    assert shown in ("8\nx L L\nO O L\nO O L\n", "8\nx O O\nL O O\nL L L\n")


def test_show_draws_under_the_total(run):
    total, *drawing = run(STATEMENT, "--show").out.splitlines()
    assert (total, "[16][20]" in "".join(drawing)) == ("65", True)


def test_exit_codes(run, grid):
    assert run(grid("9 9 9"))[:2] == (1, "")
    assert run(STATEMENT, "--time-limit", 0) == (3, "", "unknown: time ran out\n")
    code, out, err = run(grid("1 2 3\n4 5 six"))
    assert (code, out, "grid.txt, line 2" in err) == (2, "", True)
    assert run(STATEMENT, "--pieces", "Q").code == run("example:none").code == 2


def test_the_time_limit_counts_reading(run, monkeypatch):
    class SlowPipe(io.BytesIO):
        def read(self, size):
            time.sleep(0.15)
            return super().read(size)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(SlowPipe(b"1 2 3 4")))
    assert run("--time-limit", 0.25, "--engine", "reference") == (3, "", "unknown: time ran out\n")


def test_a_very_long_total(run, grid):
    path = grid(f"1{'0' * 5000} 0 0 1")
    assert run(path).out == f"1{'0' * 4999}1\n"
    assert f'"total": 1{"0" * 4999}1,' in run(path, "--json").out


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.svg", b"<"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.json", b"{"), ("a", b"65\n")],
)
def test_saving(run, tmp_path, name, start):
    assert run(STATEMENT, "-o", tmp_path / name) == (0, "65\n", "")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_saving_loses_nothing(run, grid, tmp_path):
    path = grid("9 9 9")
    assert run(path, "-o", path).code == run(path, "-o", tmp_path / "no" / "a.txt").code == 2
    (tmp_path / "old.txt").write_text("old")
    assert run(path, "-o", tmp_path / "old.txt").code == 1
    assert (path.read_text(), (tmp_path / "old.txt").read_text()) == ("9 9 9", "old")
