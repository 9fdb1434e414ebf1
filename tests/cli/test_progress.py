"""The progress display, as a terminal shows it."""

import os
import re
import select
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout

import pytest

from cpmodels import progress
from cpmodels.budget import Budget
from cpmodels.cli.output import note, say
from cpmodels.files import AWAITING_INPUT

pytestmark = pytest.mark.skipif(not hasattr(os, "openpty"), reason="it needs a pseudo-terminal")

UP, ERASE_LINE = "\x1b[1A", "\x1b[2K"


class Terminal:
    def __init__(self):
        self.screen, device = os.openpty()
        self.stream, self.received = os.fdopen(device, "w", encoding="utf-8"), ""

    @contextmanager
    def attached(self):
        with redirect_stdout(self.stream), redirect_stderr(self.stream):
            yield

    def wait_for(self, text):
        start = len(self.received)
        while text not in self.received[start:]:
            assert select.select([self.screen], [], [], 60)[0], self.received
            self.received += os.read(self.screen, 4096).decode(errors="replace")

    def lines(self):
        """What is left to see."""
        self.stream.write("<end>\n")
        self.wait_for("<end>")
        lines = [""]
        for part in re.split(r"(\x1b\[[?\d;]*\w|\r|\n)", self.received.partition("<end>")[0]):
            if part == "\n":
                lines.append("")
            elif part == UP:
                assert lines.pop() == ""
            elif part == ERASE_LINE:
                lines[-1] = ""
            elif not part.startswith(("\x1b", "\r")):
                lines[-1] += part
        return lines


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr(progress, "SILENCE_SECONDS", 0.02)
    monkeypatch.setattr(progress, "REFRESH_SECONDS", 0.005)
    terminal = Terminal()
    yield terminal
    terminal.stream.close()
    os.close(terminal.screen)


def test_a_silent_command_shows_what_it_is_doing(terminal, tmp_path):
    (tmp_path / "mine.py").write_text("def waits(*_):\n    input()\n")
    solve = ["solve", "1x1:1/1", "--no-presolve", "--model", tmp_path / "mine.py:waits"]
    with subprocess.Popen(
        [sys.executable, "-m", "cpmodels", "nonogram", *solve],
        stdin=subprocess.PIPE,
        stderr=terminal.stream,
    ):
        terminal.wait_for(" s, building the model")
    assert terminal.lines()[0] == "Traceback (most recent call last):"  # the input has ended


def test_the_line_makes_way_for_text_and_bytes(terminal):
    with terminal.attached(), progress.showing_progress():
        with Budget().stage("cpsat"):
            terminal.wait_for(" s, CP-SAT is searching")
        note("a notice")
        terminal.wait_for(" s, working")
        sys.stdout.buffer.write(b"bytes\n")
        sys.stdout.buffer.flush()
    assert terminal.lines() == ["a notice", "bytes", ""]


def test_it_leaves_a_prompt_and_a_typist_alone(terminal):
    with terminal.attached(), Budget().stage(AWAITING_INPUT), progress.showing_progress():
        time.sleep(0.1)
    with terminal.attached(), progress.showing_progress():
        sys.stderr.write("Go on? ")
        time.sleep(0.1)
    assert terminal.lines() == ["Go on? "]
    assert "\x1b" not in terminal.received


def test_a_bar_shows_names_as_text_and_keeps_all_output(terminal):
    with terminal.attached(), progress.showing_progress(), progress.progress_bar() as bar:
        bar.total = 4
        say("first")
        bar.update(3, "[/bold]\x1b]0;x")
        terminal.wait_for("[/bold] ]0;x")
        note("second")
        say("last")
    assert terminal.lines() == ["first", "second", "last", ""]
    assert "3/4" in terminal.received


def test_a_pipe_gets_none(terminal, capsys):
    with progress.showing_progress(), progress.progress_bar():
        time.sleep(0.1)
    assert capsys.readouterr() == ("", "")
