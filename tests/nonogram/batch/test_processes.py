"""The command as a real process: signals, pipes, a full disk and a terminal."""

import contextlib
import os
import pty
import resource
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.nonogram.batch.props import PATIENCE_SECONDS, fill, records, wait_until

CHECK = [sys.executable, "-m", "cpmodels", "nonogram", "check"]
RESULTS = Path("results.jsonl")
BATCH = ["f", "example:p98", "example:p98", "--jobs", "2", "-o", RESULTS]
SPIN_ON_EXAMPLES = f"""
import sys
sys.path.append({str(Path(__file__).parents[3])!r})
from cpmodels.cli import main
from cpmodels.nonogram.batch import sources
from tests.nonogram.batch.props import spin
sources.example = spin
main()
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fill(Path("f"), 40)


def run(command, **options):
    return subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options
    )


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def stuck():
    """A batch with 40 results written and both workers on puzzles that they cannot finish."""
    with subprocess.Popen(
        [sys.executable, "-c", SPIN_ON_EXAMPLES, "nonogram", "check", *BATCH],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test run that was started in the background ignores Ctrl-C, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as batch:
        try:
            wait_until(lambda: len(list(Path().glob("spinning-*"))) == 2)
            wait_until(lambda: RESULTS.read_text().count("\n") == 40)
            workers = psutil.Process(batch.pid).children()
            assert len(workers) == 2
            yield batch, workers
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(batch.pid, signal.SIGKILL)


@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_ctrl_c_keeps_the_results_and_leaves_no_process(stuck, send):
    batch, workers = stuck
    send(batch.pid, signal.SIGINT)
    assert batch.wait(PATIENCE_SECONDS) == 130
    assert all(map(is_gone, workers))
    message = batch.stderr.read()
    assert "--resume" in message
    assert "Traceback" not in message
    assert len(records(RESULTS)) == 40


def test_workers_end_with_a_killed_parent_and_the_batch_resumes(stuck):
    batch, workers = stuck
    batch.kill()
    batch.wait(PATIENCE_SECONDS)
    wait_until(lambda: all(map(is_gone, workers)))
    kept = records(RESULTS)
    assert run([*CHECK, *BATCH, "--resume"]).returncode == 0
    assert records(RESULTS)[:-2] == kept


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    finished = subprocess.run([*CHECK, "f"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (finished.returncode, finished.stderr) == (141, b"")


def test_a_full_disk_leaves_whole_lines():
    def with_room(size, *options):
        return run(
            [*CHECK, "f", "-o", RESULTS, *options],
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        )

    finished = with_room(1000)
    assert finished.returncode == 2
    assert "results.jsonl: cannot write" in finished.stderr
    kept = records(RESULTS)
    assert kept
    assert with_room(10, "--overwrite").returncode == 2
    assert records(RESULTS) == kept


def test_a_script_needs_no_main_guard_and_its_process_stays_light():
    Path("script.py").write_text(
        "import multiprocessing, sys\n"
        "from cpmodels import nonogram\n"
        "multiprocessing.set_start_method('spawn')\n"
        "print(*[checked.status for checked in nonogram.check('example:hard', jobs=2)])\n"
        "print({'numba', 'numpy', 'ortools', 'rich'} & set(sys.modules))\n"
    )
    assert run([sys.executable, "script.py"]).stdout == "unique\nset()\n"


def test_the_progress_bar_goes_to_a_terminal_and_results_to_the_pipe():
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", SPIN_ON_EXAMPLES, "nonogram", "check", "f", "example:p98"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
    ) as batch:
        os.close(terminal)
        try:
            shown = b""
            while b"40/41" not in shown:
                shown += os.read(screen, 4096)
            printed = b"".join(batch.stdout.readline() for _ in range(40))
        finally:
            batch.kill()
            os.close(screen)
    assert printed.decode().split()[::2] == ["unique"] * 40


def test_a_time_limit_loads_only_what_a_puzzle_needs_and_is_not_spent_on_that():
    Path("script.py").write_text(
        "import sys\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from cpmodels import nonogram\n"
        "ambiguous = nonogram.Puzzle([[1], [1]], [[1], [1]])\n"
        "for puzzle, limit in (('f/000.non', 60), (ambiguous, 0.25)):\n"
        "    here = ThreadPoolExecutor(1)\n"
        "    (checked,) = nonogram.check(puzzle, time_limit=limit, executor=here)\n"
        "    print(checked.status, 'numba' in sys.modules)\n"
    )
    lines = run([sys.executable, "script.py"]).stdout.splitlines()
    assert lines == ["unique False", "multiple True"]
