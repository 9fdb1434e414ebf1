"""The notebooks run, read well as committed, and survive an interrupt."""

import ast
import re
import runpy
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

from cpmodels import nonogram, tetromino

FOLDER = Path(__file__).parent.parent / "notebooks"
PATIENCE = 300  # seconds; only a failure takes this long

each_notebook = pytest.mark.parametrize(
    "path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem
)


def cells_of(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def assert_fit_to_publish(cells):
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    for output in outputs:
        data = output.get("data", {})
        assert output.output_type != "error"
        assert not any("widget" in kind or "svg" in kind for kind in data)
        assert not re.search(r"(^|\s|['\"])/\w+/", output.get("text") or data["text/plain"])


@each_notebook
def test_it_is_committed_with_its_outputs(path):
    cells = cells_of(path, "code")
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert_fit_to_publish(cells)


@each_notebook
def test_no_timing_is_typed_into_its_prose(path):
    for cell in cells_of(path, "markdown"):
        assert not re.search(r"\d\s*(ms|s|(milli)?seconds?|minutes?)\b", cell.source)


@each_notebook
def test_it_uses_only_the_public_api(path):
    public = {"nonogram": nonogram.__all__, "tetromino": tetromino.__all__}
    for node in ast.walk(ast.parse("\n".join(cell.source for cell in cells_of(path, "code")))):
        if isinstance(node, ast.ImportFrom):
            assert not node.module.startswith("cpmodels.")
        if isinstance(node, ast.Attribute):
            assert not re.match("_[^_]", node.attr)
            assert node.attr in public.get(ast.unparse(node.value), [node.attr])


@pytest.mark.notebook
@each_notebook
def test_it_runs(path):
    executed = runpy.run_path(str(FOLDER / "execute.py"))["executed"]
    assert_fit_to_publish(executed(path).cells)


# 41 rows each need a cell, and 40 columns have one each. CP-SAT needs an age to see it.
ENDLESS = 'nonogram.build_model(nonogram.Puzzle([["?"]] * 41, [[1]] * 40)).solve()'
QUICK = 'nonogram.build_model(nonogram.example("p98")).solve()'
# Says when CP-SAT has begun, so that the interrupt cannot come too early.
ANNOUNCE_SEARCH = """
import threading
from cpmodels import nonogram, process

class Announced(threading.Thread):
    def start(self):
        super().start()
        if self in process.solvers:
            searches.append(self)
            print("searching", flush=True)

searches, threading.Thread = [], Announced
"""


@pytest.fixture
def kernel():
    manager, client = start_new_kernel(startup_timeout=PATIENCE)
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.notebook
def test_an_interrupt_stops_the_solver_and_leaves_the_kernel_alive(kernel):
    manager, client = kernel

    def run(source, **options):
        reply = client.execute_interactive(source, timeout=PATIENCE, stop_on_error=False, **options)
        return reply["content"].get("ename", "ok")

    def interrupt_on_output(message):
        if message["msg_type"] == "stream" and message["content"]["name"] == "stdout":
            manager.interrupt_kernel()

    assert run(ANNOUNCE_SEARCH) == "ok"
    # The second round shows that CP-SAT has left the kernel's signal handler in place.
    for _ in range(2):
        assert run(ENDLESS, output_hook=interrupt_on_output) == "KeyboardInterrupt"
        assert run(f"searches[-1].join({PATIENCE / 2}); assert not searches[-1].is_alive()") == "ok"
        assert run(f"assert {QUICK}.status == 'unique'") == "ok"
