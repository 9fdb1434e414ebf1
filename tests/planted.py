"""Plant one bug at a time in a copy of the tree, and see the tests catch it: `make planted`."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.conftest import CORPUS, ROOT
from tests.nonogram import planted as nonogram_bugs
from tests.tetromino import planted as tetromino_bugs

SUITES = [
    (nonogram_bugs.BUGS, nonogram_bugs.TESTS),
    (tetromino_bugs.BUGS, ["tests/tetromino"]),
]
HANG_SECONDS = 600


def first_failure(tree, tests):
    """The name of the first test that fails in this tree, or None."""
    paths = os.pathsep.join([str(tree), str(tree / "reference")])
    environment = os.environ | {"PYTHONPATH": paths, "CPMODELS_CORPUS": str(CORPUS)}
    command = [sys.executable, "-m", "pytest", "-xq", "--tb=no", *tests]
    try:
        done = subprocess.run(
            command, cwd=tree, env=environment, capture_output=True, text=True, timeout=HANG_SECONDS
        )
    except subprocess.TimeoutExpired:
        return "a test that never ends"
    failures = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAILED")]
    assert failures or done.returncode == 0, done.stdout + done.stderr
    return failures[0] if failures else None


def stale_bugs():
    """A line for each bug whose right text is no longer in its file exactly once."""
    return [
        f"{name}: cannot be planted in {path}"
        for bugs, _ in SUITES
        for name, path, right, _ in bugs
        if not (ROOT / path).is_file() or (ROOT / path).read_text().count(right) != 1
    ]


def main(words):
    if stale := stale_bugs():
        sys.exit("\n".join(stale))
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "tree")
        shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns(".*"))
        for bugs, tests in SUITES:
            chosen = [bug for bug in bugs if all(word in f"{bug[0]} {bug[1]}" for word in words)]
            if chosen and (failure := first_failure(tree, tests)):
                sys.exit(f"{failure} fails with no bug planted")
            for name, path, right, wrong in chosen:
                source = (tree / path).read_text()
                (tree / path).write_text(source.replace(right, wrong))
                failure = first_failure(tree, tests)
                (tree / path).write_text(source)
                print(f"{name}: {failure or 'NOT CAUGHT'}", flush=True)
                missed += failure is None
    return missed


if __name__ == "__main__":
    sys.exit(bool(main(sys.argv[1:])))
