"""Compiling and loading kernels, whatever state the cache is in."""

import re
import subprocess
import sys
import zlib

import pytest

from tests.conftest import ROOT

SOLVING = """
from benchmarks.families import random_grids
from cpmodels import nonogram

for puzzle in random_grids(2, 25, 0.35):
    assert nonogram.solve(puzzle).status == "multiple"
assert nonogram.grade(nonogram.example("hard")).level == "search"
"""

FAULTS = {
    "no numba": "import sys; sys.modules['numba'] = None",
    "no writable cache": "from numba.core import caching; caching.CacheImpl._locator_classes = []",
    "damaged cache": "from numba.core import caching; caching.Cache.load_overload = None",
}

FORKING_WHILE_LOADING = """
import os
from cpmodels import nonogram
from cpmodels.nonogram.presolve.kernels import kernels_loaded

nonogram.solve(nonogram.example("hard"), time_limit=0.1)
if os.fork() == 0:
    from cpmodels.nonogram.presolve import kernels

    os._exit(0 if kernels_loaded() or not kernels._started.locked() else 1)
assert os.wait()[1] == 0
"""


def run(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.parametrize("fault", FAULTS)
def test_without_kernels_cpsat_does_the_work(fault):
    [notice] = run(FAULTS[fault] + SOLVING).splitlines()
    assert "kernels cannot be loaded" in notice


def test_a_forked_child_never_inherits_half_a_load():
    run(FORKING_WHILE_LOADING)


@pytest.mark.parametrize("kernel_file", ["beliefs.py", "line_logic.py"])
def test_no_cached_kernel_outlives_a_change_to_what_it_is_built_on(kernel_file):
    folder = ROOT / "cpmodels/nonogram/presolve/kernels"
    source = (folder / kernel_file).read_text()
    imported = re.findall(r"kernels\.(\w+) import", source)
    digest = zlib.crc32("".join((folder / f"{name}.py").read_text() for name in imported).encode())
    assert f"digest here: {digest:08x}" in source
