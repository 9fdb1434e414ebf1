"""Installed outside the checkout, the package solves its examples."""

import json
import subprocess
import sys

import pytest

from tests.conftest import ROOT


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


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

    first, second = (cpmodels("nonogram", "solve", "example:hard", "--json") for _ in range(2))
    assert json.loads(first.stdout)["status"] == "unique"
    assert "Compiling" in first.stderr
    assert not second.stderr
    assert cpmodels("tetromino", "solve", "example:statement").stdout == "65\n"
    for suffix in ("svg", "png", "pdf"):
        cpmodels("nonogram", "solve", "example:flower", "-o", f"flower.{suffix}")
        assert (tmp_path / f"flower.{suffix}").stat().st_size
