"""Installed outside the checkout, the package solves its examples."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.conftest import ROOT

LOAD_KERNELS = """
from cpmodels.budget import Budget
from cpmodels.nonogram.engine.loading import load_kernels
assert load_kernels(Budget())
"""


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.mark.parametrize(
    ("system", "machine", "newest"),
    [("darwin", "x86_64", "0.62.1"), ("darwin", "arm64", "0.68.1"), ("linux", "x86_64", "0.68.1")],
)
def test_each_system_gets_a_numba_that_has_wheels(system, machine, newest):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    versions, place = ["0.62.1", "0.68.1"], {"sys_platform": system, "platform_machine": machine}
    for need in map(Requirement, project["dependencies"]):
        if need.name == "numba" and (not need.marker or need.marker.evaluate(place)):
            versions = list(need.specifier.filter(versions))
    assert versions[-1] == newest


@pytest.mark.skipif(not shutil.which("make"), reason="there is no make")
@pytest.mark.parametrize("has_venv", [False, True])
def test_make_says_that_a_python_is_too_old(tmp_path, has_venv):
    old = tmp_path / (".venv/bin/python" if has_venv else "python")
    old.parent.mkdir(parents=True, exist_ok=True)
    old.write_text(
        f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 9, 6)\n"
        "exec(sys.argv[2]) if sys.argv[1] == '-c' else print('Python 3.9.6')\n"
    )
    old.chmod(0o755)
    (tmp_path / "pyproject.toml").touch()
    words = ["make", "-f", ROOT / "Makefile", "demo", f"PYTHON={old}", "VENV=.venv"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode
    assert "needs Python 3.11 or later" in done.stderr
    assert "is Python 3.9.6" in done.stderr
    assert ("Delete .venv" in done.stderr) == (tmp_path / ".venv").exists() == has_venv


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_fresh_install_solves_the_examples(source, tmp_path):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT, cwd=tmp_path)
        [requirement] = tmp_path.glob("*.whl")
    else:
        requirement = f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "venv", "environment", cwd=tmp_path)
    scripts = tmp_path / "environment" / "bin"
    run(scripts / "python", "-m", "pip", "install", requirement, cwd=tmp_path)

    def cpmodels(*arguments):
        return run(scripts / "cpmodels", *arguments, cwd=tmp_path)

    demo = cpmodels("nonogram", "solve", "example:cat", "--json")
    assert (json.loads(demo.stdout)["status"], demo.stderr) == ("unique", "")
    first, second = (run(scripts / "python", "-c", LOAD_KERNELS, cwd=tmp_path) for _ in range(2))
    assert "Compiling" in first.stderr
    assert not second.stderr
    assert cpmodels("tetromino", "solve", "example:statement").stdout == "65\n"
    for suffix in ("svg", "png", "pdf"):
        cpmodels("nonogram", "solve", "example:flower", "-o", f"flower.{suffix}")
        assert (tmp_path / f"flower.{suffix}").stat().st_size
