import io
import json
import sys

import pytest

from tests.nonogram.batch import props
from tests.nonogram.batch.props import easy, non

UNDECIDED = ["example:hard", "--time-limit", 0]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "easy.non").write_text(non(easy(1)))
    (tmp_path / "two.non").write_text(non(props.AMBIGUOUS))
    (tmp_path / "none.non").write_text(non(props.IMPOSSIBLE))
    (tmp_path / "broken.non").write_text("width 1\nheight 1\nrows\n!\ncolumns\n1\n")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["easy.non"], 0),
        (["easy.non", "two.non", "--first"], 0),
        (["easy.non", "two.non"], 1),
        (["none.non", "--first"], 1),
        (UNDECIDED, 3),
        (["none.non", *UNDECIDED], 1),
        (["none.non", "broken.non", *UNDECIDED], 2),
    ],
)
def test_exit_codes(cli, arguments, code):
    assert cli("nonogram", "check", *arguments, "--jobs", 1).code == code


def test_text_has_a_line_a_puzzle_and_a_summary(cli):
    finished = cli("nonogram", "check", "easy.non", "broken.non", "none.non")
    unique, error, impossible, summary = finished.out.splitlines()
    assert unique.split() == ["unique", "easy.non"]
    assert error.split()[:3] == ["error", "broken.non,", "line"]
    assert impossible.startswith("impossible  none.non: ")
    assert summary.startswith("3 puzzles in ")
    assert summary.endswith(": 1 unique, 1 impossible, 1 error")
    assert finished.err == ""


def test_json_has_nothing_but_results(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(non(easy(1)).encode())))
    finished = cli("nonogram", "check", "-", "broken.non", "--json")
    good, bad = map(json.loads, finished.out.splitlines())
    assert list(good) == ["name", "status", "solutions", "decided_by", "seconds", "stats"]
    assert (good["name"], good["solutions"]) == ("<stdin>", [easy(1).goal.to_strings()])
    assert list(bad) == ["name", "status", "error"]
    assert "2 puzzles" in finished.err


def test_a_resumed_summary_and_exit_code_cover_the_whole_batch(cli):
    cli("nonogram", "check", "none.non", "-o", "r.jsonl")
    finished = cli("nonogram", "check", "none.non", "easy.non", "-o", "r.jsonl", "--resume")
    assert finished.code == 1
    assert "1 unique, 1 impossible" in finished.out


def test_a_name_cannot_steer_the_terminal(cli):
    assert "\x1b" not in cli("nonogram", "check", "\x1b[2J.non").out


def test_an_unwritable_output_is_refused_at_once(cli):
    finished = cli("nonogram", "check", "easy.non", "-o", "nowhere/r.jsonl")
    assert (finished.code, finished.out) == (2, "")
    assert "nowhere/r.jsonl: cannot write" in finished.err


def test_published_puzzles_are_unique(cli, corpus):
    assert cli("nonogram", "check", corpus / "published").code == 0


def test_confirm(cli):
    finished = cli("nonogram", "check", "easy.non", "none.non", "--confirm", "--json", "--jobs", 1)
    assert [json.loads(line)["confirmed"] for line in finished.out.splitlines()] == [True, True]
