"""`hint`, `count`, `grade` and the editor: what they load, and that it changes no answer."""

import subprocess
import sys

from tests.conftest import ROOT

LIGHT = """
import dataclasses, sys
from cpmodels import nonogram

for name, solutions in [("hard", 1), ("ambiguous", 4)]:
    puzzle = nonogram.example(name)
    assert nonogram.hint(dataclasses.replace(puzzle, goal=None)).cells
    assert nonogram.count(puzzle).count == solutions
    assert nonogram.count(puzzle, limit=1).common_exact
    assert nonogram.grade(puzzle).proved
    (editor := nonogram.Editor(puzzle))._bench.wait()
    assert editor.result.status == nonogram.grade(puzzle).status
assert not {"numba", "pandas"} & set(sys.modules)
"""

ANSWERS = """
import dataclasses, itertools
from benchmarks.families import random_grids
from cpmodels import nonogram

for puzzle in random_grids(2, 16, 0.25):
    puzzle = dataclasses.replace(puzzle, goal=None)
    print(*itertools.islice(nonogram.solutions(puzzle), 300))
    print(nonogram.hint(puzzle, ["#" * 16] * 16))
    for answer in (nonogram.count(puzzle, limit=150), nonogram.grade(puzzle)):
        print(answer.to_dict() | {"seconds": 0})
"""
LOADED = """
from cpmodels.budget import Budget
from cpmodels.nonogram.engine.loading import load_kernels

assert load_kernels(Budget())
"""
UNLOADED = """
from cpmodels.nonogram.engine import deduction

deduction._python_seconds_left = 60  # however busy the machine is
"""
WITHOUT_NUMBA = "import sys; sys.modules['numba'] = None"


def run(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_cpsat_answers_before_numba_or_pandas_is_loaded():
    run(UNLOADED + LIGHT)


def test_answers_are_the_same_whether_or_not_the_kernels_are_loaded():
    assert run(LOADED + ANSWERS) == run(UNLOADED + ANSWERS)


def test_they_need_no_numba():
    assert run(WITHOUT_NUMBA + ANSWERS).count("'count': 150") == 2
