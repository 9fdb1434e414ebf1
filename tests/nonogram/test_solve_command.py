"""`cpmodels nonogram solve` and `examples`."""

import json

import pytest

from cpmodels import nonogram

CAT = "width 4\nheight 2\nrows\n2,1\n1\ncolumns\n1\n2\n0\n1\n"


@pytest.fixture
def cat(tmp_path):
    path = tmp_path / "cat.non"
    path.write_text(CAT)
    return path


@pytest.mark.parametrize(
    "options",
    [[], ["--no-presolve"], ["--model", "automaton", "--no-presolve"], ["--engine", "reference"]],
)
def test_piped_output_is_the_picture_and_the_verdict(cli, cat, options):
    code, out, _ = cli("nonogram", "solve", cat, *options)
    assert code == 0
    assert out.startswith("##.#\n.#..\nunique: ")
    assert out.isascii()


def test_json(cli, cat):
    record = json.loads(cli("nonogram", "solve", cat, "--json", "--confirm").out)
    assert record.pop("seconds") >= 0
    assert record.pop("stats")["stages"].keys() >= {"lines", "building", "cpsat"}
    assert record == {
        "name": str(cat),
        "status": "unique",
        "solutions": [["##.#", ".#.."]],
        "decided_by": "lines",
        "confirmed": True,
    }


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["example:ambiguous"], 0, "multiple: these two solutions differ in 4 cells"),
        (["example:ambiguous", "--first"], 0, "solved: there may be other solutions"),
        (["example:typo"], 1, "cpmodels nonogram explain example:typo"),
        (["example:hard", "--time-limit", "0"], 3, "unknown: time ran out, with 500 cells"),
        (["example:nothing"], 2, "expected one of p98"),
        (["missing.non"], 2, "missing.non: cannot read"),
        (["example:p98", "--time-limit", "nan"], 2, "time limit"),
        (["example:p98", "--no-such-option"], 2, "No such option"),
    ],
)
def test_exit_codes(cli, arguments, code, words):
    done = cli("nonogram", "solve", *arguments)
    assert done.code == code
    assert words in done.out + done.err


def test_an_error_names_the_line_in_json_too(cli, cat):
    cat.write_text(CAT.replace("2,1", "2,-1"))
    done = cli("nonogram", "solve", cat, "--json")
    assert done.code == 2
    assert json.loads(done.out)["status"] == "error"
    assert json.loads(done.out)["name"] == str(cat)
    assert "cat.non, line 4" in done.err


def test_saving_the_answer(cli, cat, tmp_path):
    for suffix in ("txt", "json", "xml", "svg"):
        assert cli("nonogram", "solve", cat, "-o", tmp_path / f"answer.{suffix}").code == 0
    assert (tmp_path / "answer.txt").read_text() == "##.#\n.#..\n"
    assert json.loads((tmp_path / "answer.json").read_text())["status"] == "unique"
    assert nonogram.read(tmp_path / "answer.xml").goal.to_strings() == ["##.#", ".#.."]
    assert "<svg" in (tmp_path / "answer.svg").read_text()


@pytest.mark.parametrize("name", ["cat.non", "answer.doc", "missing/answer.txt"])
def test_a_bad_output_is_refused_before_solving(cli, cat, name):
    done = cli("nonogram", "solve", cat, "-o", cat.parent / name)
    assert (done.code, done.out, cat.read_text()) == (2, "", CAT)


def test_the_examples_are_listed(cli):
    names = [
        json.loads(line)["name"] for line in cli("nonogram", "examples", "--json").out.splitlines()
    ]
    assert "example:p98" in names
    assert all(name in cli("nonogram", "examples").out for name in names)


def test_an_impossible_puzzle_that_is_upside_down_says_so(cli):
    rows = "[[1,1,1,1],[6],[8],[10],[1],[5],[4],[3],[2],[1]]"
    columns = "[[1],[2,1],[3],[4],[9],[4,3],[3,4],[2,3],[1,2,1],[1]]"
    done = cli("nonogram", "solve", f"{rows} {columns}", "--json")
    assert done.code == 1
    assert "in reverse order" in json.loads(done.out)["reason"]


def test_the_picture_that_a_model_lost_keeps_its_rows(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "def diagonal(cp, line, cells):\n"
        "    cp.add(cells[line.index] == 1)\n"
        "    cp.add(sum(cells) == 1)\n"
    )
    model = f"{tmp_path / 'mine.py'}:diagonal"
    done = cli("nonogram", "solve", "[[1],[1]] [[1],[1]]", "--model", model, "--json")
    assert done.code == 2
    assert done.err.splitlines()[-2:] == [".#", "#."]
    assert json.loads(done.out)["error"].endswith("\n.#\n#.")
