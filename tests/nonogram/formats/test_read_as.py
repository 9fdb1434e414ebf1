"""Every `impossible` says how the input was read, and the time limit covers reading."""

import json
import time

import pytest

from cpmodels.nonogram.formats.reading import Entry

COMMANDS = ["solve", "check", "count", "grade", "hint", "explain"]
OPTIONS = {"check": ["-j", "1", "--no-presolve"]}
A_ROW_SKIPPED = "rows\n2 1\n2\ncolumns\n1 1\n3\n0\n1\n"


def run(cli, command, path, *options):
    return cli("nonogram", command, path, *options, *OPTIONS.get(command, []))


@pytest.mark.parametrize("command", COMMANDS)
def test_impossible_says_the_format_and_the_size(cli, command, tmp_path):
    (path := tmp_path / "flag.txt").write_text(A_ROW_SKIPPED)
    code, text, _ = run(cli, command, path)
    assert code == 1
    assert "read as typed, 4x2" in text
    record = json.loads(run(cli, command, path, "--json")[1])
    assert record["read_as"] == {"format": "typed", "width": 4, "height": 2}


@pytest.mark.parametrize("command", COMMANDS)
def test_no_other_verdict_does(cli, command):
    assert "read_as" not in json.loads(run(cli, command, "example:p98", "--json")[1])


@pytest.mark.parametrize("command", COMMANDS)
def test_the_time_limit_covers_reading(cli, command, tmp_path, monkeypatch):
    (path := tmp_path / "flag.txt").write_text("##.#\n.#..\n##..\n")
    load = Entry.load
    monkeypatch.setattr(Entry, "load", lambda entry: time.sleep(0.3) or load(entry))
    assert run(cli, command, path, "--time-limit", "0.2")[0] == 3
