"""Every ending of a command has its own exit code, although click's `main` would give 1."""

import json

import pytest

from cpmodels import InputError, VerificationError
from cpmodels.cli import app


def wrapped_interrupt():
    error = ImportError("initialization failed")
    error.__cause__ = KeyboardInterrupt()
    return error


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (KeyboardInterrupt(), 130, None),
        (wrapped_interrupt(), 130, None),
        (BrokenPipeError(32, "Broken pipe"), 141, None),
        (EOFError(), 70, None),
        (InputError("no good"), 2, "no good"),
        (MemoryError(), 3, "out of memory"),
        (VerificationError("wrong"), 70, "wrong. This is a bug; please report it."),
    ],
)
def test_endings(cli, monkeypatch, error, code, message):
    def fail(**_):
        raise error

    monkeypatch.setattr(app.nonogram.get_command(None, "examples"), "callback", fail)
    finished = cli("nonogram", "examples", "--json")
    assert finished.code == code
    if message:
        assert json.loads(finished.out) == {"status": "error", "error": message}
        assert finished.err == f"error: {message}\n"
    else:
        assert finished.out == ""


@pytest.mark.parametrize(
    ("words", "completion"),
    [("nonogram so", "solve"), ("nonogram check --res", "--resume"), ("tet", "tetromino")],
)
def test_the_shell_completes_commands_and_options(cli, capsys, monkeypatch, words, completion):
    monkeypatch.setenv("_CPMODELS_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"cpmodels {words}")
    monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
    with pytest.raises(SystemExit):
        cli()
    assert capsys.readouterr().out.split() == [f"plain,{completion}"]


@pytest.mark.parametrize("command", ["count", "hint", "explain", "grade", "repair"])
def test_an_error_in_json_names_the_puzzle(cli, command):
    record = json.loads(cli("nonogram", command, "missing.non", "--json").out)
    assert (record["name"], record["status"]) == ("missing.non", "error")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("nonogram solve", "Missing argument"),
        ("nonogram solve example:p98 --workers many", "not a valid integer"),
        ("nonogram make", "give either IMAGE or --random"),
        ("nonogram dance", "No such command"),
        ("tetromino solve --colour", "No such option"),
        ("nonogram solve example:p98 --engine reference --model runs", "runs no model"),
    ],
)
def test_a_usage_error_is_json_too(cli, words, message):
    done = cli(*words.split(), "--json")
    record = json.loads(done.out)
    assert (done.code, record["status"]) == (2, "error")
    assert message in record["error"]
    assert message in done.err


@pytest.mark.parametrize(
    "words", ["nonogram solve example:p98", "tetromino solve example:statement"]
)
@pytest.mark.parametrize("option", ["--no-presolve", "--workers=2", "--seed=1", "--log"])
def test_the_reference_names_an_option_that_it_ignores(cli, words, option):
    done = cli(*words.split(), "--engine", "reference", option)
    assert done.code == 0
    assert done.err == f"note: {option.split('=')[0]} has no effect with --engine reference\n"
