"""The PUZZLE argument and the `convert` command."""

import io
import json
import sys

import pytest

from cpmodels import nonogram
from tests.nonogram.formats.samples import COLOURED, PLAIN, TOURNAMENT


@pytest.fixture
def convert(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "set.txt").write_text(TOURNAMENT)
    (tmp_path / "colour.non").write_text(COLOURED["non"])
    return lambda *arguments: cli("nonogram", "convert", *arguments)


@pytest.mark.parametrize("format", ["tatham", "puzzlink", "lists"])
def test_a_puzzle_spelled_out_as_the_argument(convert, format):
    assert convert(PLAIN[format].strip(), "-", "--to", "non")[:2] == (0, PLAIN["non"])


def test_standard_input(convert, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PLAIN["xml"].encode("utf-16"))))
    assert convert("-", "-", "--to", "mk")[:2] == (0, PLAIN["mk"])


def test_an_example_and_json(convert):
    finished = convert("example:p98", "p98.XML", "--json")
    assert json.loads(finished.out)["format"] == "xml"
    assert nonogram.read("p98.XML") == nonogram.example("p98")


def test_every_puzzle_is_converted_or_none(convert, tmp_path):
    assert convert("set.txt", "set.nonpack").code == 0
    assert nonogram.read_all("set.nonpack") == nonogram.read_all("set.txt")
    for name in ("one.non", "one.svg", "one.cnf"):
        finished = convert("set.txt", name)
        assert finished.code == 2
        assert "--index, from 1 to 2" in finished.err
        assert not (tmp_path / name).exists()


def test_index_counts_from_one(convert):
    assert convert("set.txt", "second.non", "--index", 2).code == 0
    assert nonogram.read("second.non") == nonogram.read("set.txt", index=1)
    assert "at least 1, not 0" in convert("set.txt", "a.non", "--index", 0).err
    assert "expected --index from 1 to 2" in convert("set.txt", "a.non", "--index", 3).err


@pytest.mark.parametrize(("to", "mark"), [("svg", b"<svg"), ("png", b"PNG"), ("pdf", b"%PDF")])
def test_a_page_to_print(convert, tmp_path, to, mark):
    assert convert("colour.non", f"page.{to}").code == 0
    assert convert("colour.non", "page", "--to", to).code == 0
    assert all(mark in (tmp_path / name).read_bytes()[:100] for name in (f"page.{to}", "page"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["colour.non", "a.nin"], "no room for colour"),
        (["colour.non", "-"], "--to"),
        (["colour.non", "a.dzn"], "--to"),
        (["colour.non", "a.xml", "--model", "runs"], "apply only to"),
        (["colour.non", "a.cnf", "--model", "automaton"], "not made of clauses"),
        (["colour.non", "-", "--to", "xml", "--json"], "standard output"),
        (["set.txt", "./set.txt", "--to", "non", "--index", "1"], "would replace the input"),
        (["missing.non", "a.xml"], "missing.non: cannot read"),
    ],
)
def test_refusals_leave_the_files_alone(convert, tmp_path, arguments, words):
    finished = convert(*arguments)
    assert finished.code == 2
    assert words in finished.err
    assert {path.name for path in tmp_path.iterdir()} == {"set.txt", "colour.non"}
    assert (tmp_path / "set.txt").read_text() == TOURNAMENT


@pytest.mark.parametrize(
    "command", ["solve", "count", "hint", "explain", "grade", "repair", "convert"]
)
@pytest.mark.parametrize(("source", "name"), [("lost.non", "lost.non"), ("-", "<stdin>")])
def test_a_json_error_names_the_input(cli, monkeypatch, command, source, name):
    monkeypatch.setattr("sys.stdin", None)
    finished = cli("nonogram", command, source, *["out.xml"] * (command == "convert"), "--json")
    record = json.loads(finished.out)
    assert (finished.code, record["name"], record["status"]) == (2, name, "error")
