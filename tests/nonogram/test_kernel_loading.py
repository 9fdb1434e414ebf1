"""Compiling and loading kernels, whatever state the cache is in."""

import os
import subprocess
import sys

import pytest

KERNEL = """
from cpmodels.nonogram.presolve.kernels.jit import kernel

@kernel
def double(number):
    return 2 * number

assert double(21) == 42
"""

# As if the package's folder and the user's cache were both read-only, which root cannot arrange.
NO_USUAL_CACHE = """
import sys, tempfile
from numba.core import caching

def refuse(self):
    raise PermissionError

caching.InTreeCacheLocator.ensure_cache_path = refuse
caching.UserWideCacheLocator.ensure_cache_path = refuse
tempfile.tempdir = sys.argv[1]
"""

FULL_DISK = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
"""

FORKING_WHILE_LOADING = """
import os
from cpmodels import nonogram
from cpmodels.nonogram.presolve.loading import kernels_loaded

nonogram.solve(nonogram.example("hard"), time_limit=0.1)
if os.fork() == 0:
    from cpmodels.nonogram.presolve import loading

    os._exit(0 if kernels_loaded() or not loading._started.locked() else 1)
assert os.wait()[1] == 0
"""


def run(script, *arguments):
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    environment["PYTHONDONTWRITEBYTECODE"] = "1"
    done = subprocess.run(
        [sys.executable, script, *arguments], capture_output=True, env=environment
    )
    assert done.returncode == 0, done.stderr.decode()


@pytest.fixture
def script(tmp_path):
    return tmp_path / "script.py"


@pytest.mark.parametrize("has_temporary_folder", [True, False])
def test_no_writable_cache(script, tmp_path, has_temporary_folder):
    script.write_text(NO_USUAL_CACHE + KERNEL)
    run(script, tmp_path if has_temporary_folder else script / "impossible")
    assert any(tmp_path.glob("cpmodels-kernels-*/**/*.nbc")) == has_temporary_folder


def test_a_full_disk(script, tmp_path):
    script.write_text(FULL_DISK + KERNEL)
    run(script)
    assert not any(tmp_path.glob("**/*.nbc"))


@pytest.mark.parametrize("suffix", ["nbc", "nbi"])
def test_a_damaged_cache_is_renewed(script, tmp_path, suffix):
    script.write_text(KERNEL)
    run(script)
    [cached] = tmp_path.glob(f"__pycache__/*.{suffix}")
    cached.write_bytes(cached.read_bytes()[:40])
    run(script)
    assert cached.stat().st_size > 40


def test_a_forked_child_never_inherits_half_a_load(script):
    script.write_text(FORKING_WHILE_LOADING)
    run(script)
