"""What a command imports, which is most of the time that it takes on a published puzzle."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from cpmodels import nonogram

EXAMPLES = Path(nonogram.__file__).with_name("examples")

# It prints the modules that the command has added to those of a bare Python.
SOLVE = """
import atexit, sys
before, register = set(sys.modules), atexit.register
atexit.register = lambda _: register(lambda: print(*set(sys.modules) - before, file=sys.stderr))
from cpmodels.cli import main
main()
"""

EASY_LIBRARIES = {"cpmodels", "cpmodels_reference", "charset_normalizer", "click", "lazy_loader"}
SLOW_STANDARD_MODULES = {"csv", "difflib", "gzip", "html", "json", "multiprocessing", "tempfile"}


def loaded_by(example):
    command = [sys.executable, "-c", SOLVE, "nonogram", "solve", EXAMPLES / f"{example}.non"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.split())


def within(package, modules):
    """The package's own modules and subpackages."""
    inner = (name.removeprefix(f"{package}.") for name in modules if name.startswith(f"{package}."))
    return {name.partition(".")[0] for name in inner}


def libraries(modules):
    names = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names
    return {name for name in names if not re.search("cython|mypyc", name)}  # the decoder's runtime


@pytest.fixture(scope="module")
def easy():
    return loaded_by("lighthouse")


def test_an_easy_puzzle_loads_no_library_but_click_and_the_decoder(easy):
    assert libraries(easy) == EASY_LIBRARIES
    assert not easy & {*SLOW_STANDARD_MODULES, "concurrent"}


def test_an_easy_puzzle_loads_one_command_one_reader_and_line_logic(easy):
    assert within("cpmodels.cli.nonogram", easy) <= {"solve", "inputs", "models", "outputs"}
    assert within("cpmodels.nonogram.formats", easy) <= {
        *("reading", "writing", "catalogue", "detection", "labels", "source", "bundled"),
        *("non", "cluelines", "assembly"),
    }
    assert within("cpmodels.nonogram", easy) <= {
        *("puzzle", "clues", "picture", "palette", "formats", "examples"),
        *("solving", "engine", "models", "presolve", "arithmetic", "lines", "board", "findings"),
        *("result", "figure", "display"),
    }
    assert not easy & {
        "cpmodels.cpsat",
        "cpmodels.tetromino",
        "cpmodels.nonogram.display.page",
        "cpmodels.nonogram.engine.schedule",
        "cpmodels.nonogram.models.encoding",
        "cpmodels.nonogram.presolve.kernels",
    }


def test_a_hard_puzzle_adds_only_the_core_of_or_tools():
    hard = loaded_by("cat")
    assert libraries(hard) == {*EASY_LIBRARIES, "ortools"}
    assert not hard & {*SLOW_STANDARD_MODULES, "ortools.sat.python.cp_model"}
