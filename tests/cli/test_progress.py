"""The status line, as a terminal shows it."""

import os
import select
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout

import pytest

from cpmodels.budget import Budget
from cpmodels.cli import app, progress
from cpmodels.cli.output import note, say
from cpmodels.files import AWAITING_INPUT

pytestmark = pytest.mark.skipif(not hasattr(os, "openpty"), reason="it needs a pseudo-terminal")

GROUPS = app.root.commands.values()
COMMANDS = [(group, name) for group in GROUPS for name in group.list_commands(None)]


class Terminal:
    def __init__(self):
        self.screen, device = os.openpty()
        self.stream, self.received = os.fdopen(device, "w"), ""

    @contextmanager
    def attached(self):
        with redirect_stdout(self.stream), redirect_stderr(self.stream):
            yield

    def wait_for(self, text):
        start = len(self.received)
        while text not in self.received[start:]:
            assert select.select([self.screen], [], [], 30)[0], self.received
            self.received += os.read(self.screen, 4096).decode()

    def lines(self):
        """What is left to see, once each carriage return has had its effect."""
        self.stream.write("\nend\n")
        self.wait_for("end\r\n")
        lines = []
        for line in self.received.split("\n")[:-2]:
            shown = ""
            for part in line.split("\r"):
                shown = part + shown[len(part) :]
            lines.append(shown.rstrip())
        return lines


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "SILENCE_SECONDS", 0.02)
    monkeypatch.setattr(progress, "REFRESH_SECONDS", 0.005)
    terminal = Terminal()
    yield terminal
    terminal.stream.close()
    os.close(terminal.screen)


@pytest.mark.parametrize(("group", "name"), COMMANDS, ids=[name for _, name in COMMANDS])
def test_every_command_shows_what_it_is_doing(terminal, monkeypatch, group, name):
    def work(**_):
        with Budget().stage("cpsat"):
            terminal.wait_for(" s, CP-SAT is searching")
        note("a notice")
        terminal.wait_for(" s, working")
        say("done")

    command = group.get_command(None, name)
    monkeypatch.setattr(command, "callback", work)
    monkeypatch.setattr(command, "params", [])
    monkeypatch.setattr(app, "_prepare_process", lambda: None)
    monkeypatch.setattr(sys, "argv", ["cpmodels", group.name, name])
    with terminal.attached(), pytest.raises(SystemExit):
        app.main()
    assert terminal.lines() == ["a notice", "done", ""]


def test_it_makes_way_for_bytes(terminal):
    with terminal.attached(), progress.showing_progress():
        terminal.wait_for("working")
        sys.stdout.buffer.write(b"a\n")
        sys.stdout.buffer.flush()
    assert terminal.lines() == ["a", ""]


def test_it_leaves_a_bar_and_a_typist_alone(terminal):
    with terminal.attached(), Budget().stage(AWAITING_INPUT), progress.showing_progress():
        time.sleep(0.1)
    with terminal.attached(), Budget().stage("hidden"), progress.showing_progress():
        sys.stderr.write("[===   ]")
        time.sleep(0.1)
    assert terminal.lines() == ["[===   ]"]
    assert AWAITING_INPUT not in terminal.received


def test_a_pipe_gets_none(terminal, capsys):
    with progress.showing_progress():
        time.sleep(0.1)
    assert capsys.readouterr() == ("", "")
