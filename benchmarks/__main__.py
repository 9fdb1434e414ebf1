"""Check every answer and print the tables of docs/performance.md."""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from benchmarks.report import CORPUS, OPTIONS
from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.engine.loading import load_kernels

MODULES = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
TOPICS = [name for name in MODULES if name not in ("families", "pages", "report")]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("topics", nargs="*", help=f"any of {', '.join(TOPICS)}; by default all")
parser.add_argument("--release", type=Path, help="the Python of an installed release, to time too")
parser.add_argument("--pbnsolve", type=Path, help="its executable, to time beside ours")
parser.add_argument(
    "--lalafrog", type=Path, help="LalaFrogKK's executable, for the topic tournament"
)
arguments = parser.parse_args()
if unknown := set(arguments.topics) - set(TOPICS):
    parser.error(f"no such topic: {', '.join(unknown)}")
if not CORPUS.is_dir():
    parser.error(f"no puzzle corpus at {CORPUS}: set CPMODELS_CORPUS")
for name in ("release", "pbnsolve", "lalafrog"):
    if path := getattr(arguments, name):
        OPTIONS[name] = path.absolute()  # resolving a link would leave its environment

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
load_kernels(Budget())
nonogram.solve(nonogram.example("hard"), model="automaton")  # loads all of OR-Tools

libraries = ", ".join(f"{name} {version(name)}" for name in ("ortools", "numba"))
print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {libraries}\n")
for topic in arguments.topics or TOPICS:
    for table in import_module(f"benchmarks.{topic}").tables():
        print(table, flush=True)
