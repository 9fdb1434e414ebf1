import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from cpmodels.budget import Budget
from cpmodels.cli.app import run
from cpmodels.nonogram import engine

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
CORPUS = Path(os.environ.get("CPMODELS_CORPUS", ROOT.parent / "shared" / "puzzles"))


@pytest.fixture(scope="session", autouse=True)
def _kernels():
    """While numba compiles in the background, it can swallow the warning that a test expects."""
    engine.prepare(engine.USUAL, Budget())


@pytest.fixture(scope="session")
def corpus():
    """The folder of other people's puzzles, which are read in place and never committed."""
    if not CORPUS.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"no puzzle corpus at {CORPUS}: set CPMODELS_CORPUS")
    return CORPUS


class Finished(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process: `cli("nonogram", "solve", path)`."""

    def run_command(*arguments):
        code = run([str(argument) for argument in arguments])
        return Finished(code, *capsys.readouterr())

    return run_command
