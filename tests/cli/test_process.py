"""The command as a process: Ctrl-C, closed pipes, odd consoles, full disks and memory caps."""

import os
import signal
import subprocess
import sys

import pytest

from cpmodels import InputError, nonogram
from cpmodels.files import write_atomically
from cpmodels.nonogram.families import dominoes

resource = pytest.importorskip("resource")

CPMODELS = [sys.executable, "-m", "cpmodels"]

# Runs the command, and sends itself Ctrl-C shortly after the named function is first called.
INTERRUPTING = """
import importlib, os, signal, sys, threading
from cpmodels.cli import main

signal.signal(signal.SIGINT, signal.default_int_handler)
module, *owners, name = sys.argv.pop(1).split(":")
from cpmodels.process import compilers
owner = importlib.import_module(module)
for attribute in owners:
    owner = getattr(owner, attribute)
original = getattr(owner, name)
timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))

def announcing(*arguments, **options):
    if timer.ident is None and threading.current_thread() not in compilers:
        timer.start()
    return original(*arguments, **options)

setattr(owner, name, announcing)
main()
"""


@pytest.mark.parametrize(
    ("stage", "options"),
    [
        ("cpmodels.nonogram.presolve.kernels.packed:PackedBoard:probe", []),
        ("cpmodels.nonogram.presolve.belief_propagation:BeliefPropagation:run", []),
        ("cpmodels.nonogram.engine.schedule:Schedule:_race", ["--workers", "2"]),
        ("cpmodels.nonogram.models.runs:keep_in_order", ["--no-presolve"]),
        ("cpmodels.cpsat:_run", ["--no-presolve"]),
        ("cpmodels.cpsat:_run", ["--no-presolve", "--model", "automaton", "--workers", "2"]),
    ],
)
def test_ctrl_c_in_any_stage(tmp_path, stage, options):
    nonogram.write(dominoes(60), tmp_path / "hopeless.json")
    arguments = [stage, "nonogram", "solve", tmp_path / "hopeless.json", *options]
    done = subprocess.run(
        [sys.executable, "-c", INTERRUPTING, *arguments], capture_output=True, timeout=120
    )
    assert (done.returncode, done.stdout) == (130, b"")
    assert b"Traceback" not in done.stderr


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    command = [*CPMODELS, "nonogram", "solve", "example:p98"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("encoding", ["ascii", "cp949", "utf-8"])
def test_a_hostile_title_on_any_console(tmp_path, encoding):
    title = "\x1b]0;owned\x07\x9b2J고양이 ☕"
    nonogram.write(nonogram.Puzzle.from_picture(["#.", "##"], title=title), tmp_path / "a.json")
    screen, terminal = os.openpty()
    done = subprocess.run(
        [*CPMODELS, "nonogram", "solve", tmp_path / "a.json"],
        stdout=terminal,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONIOENCODING": encoding, "TERM": "xterm", "NO_COLOR": ""},
    )
    os.close(terminal)
    shown = os.read(screen, 10_000).decode(encoding)
    os.close(screen)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "owned" in shown
    assert not {"\x1b]", "\x07", "\x9b"} & {
        shown[n : n + k] for n in range(len(shown)) for k in (1, 2)
    }


def limited(kind, most):
    def apply():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(kind, (most, most))

    return apply


def test_a_full_disk_leaves_the_old_file_whole(tmp_path):
    (old := tmp_path / "answer.svg").write_text("old")
    done = subprocess.run(
        [*CPMODELS, "nonogram", "solve", "example:lighthouse", "-o", old],
        preexec_fn=limited(resource.RLIMIT_FSIZE, 100),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, old.read_text()) == (2, "old")
    assert "answer.svg: cannot write" in done.stderr
    assert list(tmp_path.iterdir()) == [old]


def test_replacing_a_file_keeps_its_mode_and_its_links(tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    write_atomically(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o640,
    )
    with pytest.raises(InputError, match="cannot write"):
        write_atomically(real / "below", "new")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("model", ["runs", "automaton"])
def test_a_model_too_large_is_refused_before_it_is_built(tmp_path, model):
    nonogram.write(nonogram.Puzzle([[2] * 99] * 1000, [[2] * 99] * 1000), tmp_path / "huge.non")
    done = subprocess.run(
        [*CPMODELS, "nonogram", "solve", tmp_path / "huge.non", "--no-presolve", "--model", model],
        preexec_fn=limited(resource.RLIMIT_DATA, 200 * 2**20),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 3, done.stderr
    assert f"unknown: the {model} model is too large to build" in done.stdout


def test_a_closed_standard_output_is_no_crash():
    command = [*CPMODELS, "nonogram", "solve", "example:p98"]
    done = subprocess.run(command, stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_link_that_loops_is_no_crash(cli, tmp_path):
    (loop := tmp_path / "loop.txt").symlink_to(loop)
    assert cli("nonogram", "solve", "example:p98", "-o", loop).code == 2


def test_ctrl_c_while_compiling_outlasts_a_time_limit(tmp_path):
    nonogram.write(dominoes(60), path := tmp_path / "hopeless.json")
    with subprocess.Popen(
        [*CPMODELS, "nonogram", "solve", path, "--time-limit", "4", "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert b"Compiling" in process.stderr.readline()
        assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()


def test_a_time_limit_ends_the_process(tmp_path):
    nonogram.write(dominoes(40), tmp_path / "dominoes.json")
    command = [*CPMODELS, "nonogram", "solve", tmp_path / "dominoes.json", "--time-limit", "2"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode in (0, 3)
    assert "time ran out" in done.stdout


# Runs the command, and sends itself Ctrl-C when the named module is first looked for.
INTERRUPTING_AN_IMPORT = """
import signal, sys

signal.signal(signal.SIGINT, signal.default_int_handler)
module = sys.argv.pop(1)

class Finder:
    def find_spec(name, *_):
        if name == module:
            signal.raise_signal(signal.SIGINT)

sys.meta_path.insert(0, Finder)
from cpmodels.cli import main
main()
"""


@pytest.mark.parametrize("module", ["cpmodels.errors", "click", "lazy_loader"])
def test_ctrl_c_during_start_up(module):
    words = [sys.executable, "-c", INTERRUPTING_AN_IMPORT, module, "nonogram", "examples"]
    done = subprocess.run(words, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


LOGGING_MODEL = """
log = open("model.log", "w")

def logging(cp, line, cells):
    log.write("called\\n")
    cp.add(cells[0] == 1)

def interrupted(cp, line, cells):
    logging(cp, line, cells)
    raise KeyboardInterrupt
"""


@pytest.mark.parametrize(("model", "code", "calls"), [("logging", 0, 2), ("interrupted", 130, 1)])
def test_a_models_open_file_is_flushed(tmp_path, model, code, calls):
    (tmp_path / "mine.py").write_text(LOGGING_MODEL)
    words = ["nonogram", "solve", "[[1]] [[1]]", "--no-presolve", "--model", f"mine.py:{model}"]
    done = subprocess.run([*CPMODELS, *words, "--first"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, (tmp_path / "model.log").read_text()) == (code, "called\n" * calls)
