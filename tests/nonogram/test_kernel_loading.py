"""Compiling and loading kernels, whatever state the cache is in."""

import itertools
import os
import re
import subprocess
import sys
import zlib

import pytest

from tests.conftest import ROOT

SOLVING = """
from benchmarks.families import random_grids
from cpmodels import nonogram
from cpmodels.process import role

role.set("batch")
for puzzle in random_grids(2, 15, 0.35):
    assert nonogram.solve(puzzle).status == "multiple"
assert nonogram.grade(nonogram.example("hard")).level == "search"
"""

FAULTS = {
    "no numba": "import sys; sys.modules['numba'] = None",
    "no writable cache": "from numba.core import caching; caching.CacheImpl._locator_classes = []",
}

FORKING_WHILE_LOADING = """
import os
from benchmarks.families import random_grids
from cpmodels import nonogram
from cpmodels.nonogram.engine import loading

nonogram.solve(next(random_grids(1, 60, 0.4)), time_limit=0.1)
if os.fork() == 0:
    os._exit(0 if loading.kernels_loaded() or not loading._started.locked() else 1)
assert os.wait()[1] == 0
"""


LIGHT = """
import sys
from cpmodels import nonogram
from cpmodels.cli.app import run

assert nonogram.solve(nonogram.example("hard")).status == "unique"
assert run(["nonogram", "solve", "example:hard", "--workers", "2"]) == 0
assert not {"numba", "numpy", "pandas"} & sys.modules.keys()
"""

# One cold start serves several checks, since it is slow.
COLD = """
import dataclasses, sys
from benchmarks.families import random_grids
from cpmodels.nonogram.families import dominoes
from cpmodels import nonogram
from cpmodels.process import role

role.set("batch")
def solve(puzzle):
    return nonogram.solve(puzzle, seed=3)

assert solve(dominoes(4)).status == "unique"
cold, warm = (solve(next(random_grids(1, 20, 0.3))) for _ in range(2))
assert dataclasses.replace(cold, seconds=warm.seconds) == warm
assert cold.stats.conflicts == warm.stats.conflicts
assert cold.seconds < cold.stats.stages["loading"] and "loading" not in warm.stats.stages
"""


def run(code, **variables):
    command, environment = [sys.executable, "-c", code], os.environ | variables
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.parametrize("fault", FAULTS)
def test_without_kernels_cpsat_does_the_work(fault):
    [notice] = run(FAULTS[fault] + SOLVING).splitlines()
    assert "kernels cannot be loaded" in notice


def test_a_hard_puzzle_of_a_magazines_size_loads_nothing_heavy():
    assert not run(LIGHT)


def test_a_cold_cache_changes_no_answer(tmp_path):
    [notice] = run(COLD, NUMBA_CACHE_DIR=str(tmp_path)).splitlines()
    assert notice.startswith("Compiling")


def test_a_short_batch_leaves_the_kernels_cached(tmp_path):
    code = """
from cpmodels import nonogram
[checked] = nonogram.check(["example:hard"], time_limit=3)
assert checked.status == "unique"
"""
    assert "Compiling" in run(code, NUMBA_CACHE_DIR=str(tmp_path))
    assert not run(code, NUMBA_CACHE_DIR=str(tmp_path))


def test_a_damaged_cache_is_renewed(tmp_path):
    (tmp_path / "tiny.py").write_text(
        "from cpmodels.nonogram.presolve.kernels.jit import kernel\n"
        + "".join(f"@kernel\ndef add{n}(x):\n    return x + {n}\n" for n in range(4))
    )
    code = f"""
import sys; sys.path.append({str(tmp_path)!r})
import tiny
kernels = tiny.add0, tiny.add1, tiny.add2, tiny.add3
assert [kernel(10) for kernel in kernels] == [10, 11, 12, 13]
print(sum(len(kernel.stats.cache_hits) for kernel in kernels), file=sys.stderr)
"""
    assert run(code, NUMBA_CACHE_DIR=str(tmp_path)) == "0\n"
    for number, (suffix, keeps_length) in enumerate(itertools.product(["nbc", "nbi"], [0, 1])):
        [path] = tmp_path.rglob(f"*add{number}*.{suffix}")
        data = path.read_bytes()
        third = len(data) // 3
        path.write_bytes(data[:third] + (bytes(third) + data[2 * third :]) * keeps_length)
    assert [run(code, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)] == ["0\n", "4\n"]


def test_a_forked_child_never_inherits_half_a_load():
    run(FORKING_WHILE_LOADING)


@pytest.mark.parametrize("kernel_file", ["beliefs.py", "line_logic.py"])
def test_no_cached_kernel_outlives_a_change_to_what_it_is_built_on(kernel_file):
    folder = ROOT / "cpmodels/nonogram/presolve/kernels"
    source = (folder / kernel_file).read_text()
    imported = ["intrinsics", *re.findall(r"kernels\.(\w+) import", source)]
    digest = zlib.crc32("".join((folder / f"{name}.py").read_text() for name in imported).encode())
    assert f"digest here: {digest:08x}" in source
