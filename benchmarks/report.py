"""What every benchmark shares: timing a call or a command, and printing tables."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parent.parent
CORPUS = Path(os.environ.get("CPMODELS_CORPUS", ROOT.parent / "shared" / "puzzles")).resolve()
CPMODELS = [sys.executable, "-m", "cpmodels"]

OPTIONS = {}
"""The paths given on the command line: `release`, `pbnsolve` and `lalafrog`."""


@dataclass
class Table:
    """A titled table that prints as Markdown."""

    title: str
    headings: list[str]
    rows: list[list[object]] = field(default_factory=list)

    def add(self, *cells):
        self.rows.append(list(cells))

    def __str__(self):
        lines = [self.headings, ["---"] * len(self.headings), *self.rows]
        body = "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
        return f"### {self.title}\n\n{body}\n"


@dataclass
class Finished:
    """One run of a command."""

    seconds: float
    cpu_seconds: float
    mebibytes: float
    code: int
    output: str


def timed(call, repeats=1):
    """What `call` returns, and the median of its running times."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return answer, statistics.median(times)


# A child's peak memory starts at its parent's, so a small process stands between the two.
_MEASURE = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
seconds = time.perf_counter() - start
with open(sys.argv[1], "w") as report:
    cpu, code = usage.ru_utime + usage.ru_stime, os.waitstatus_to_exitcode(status)
    print(seconds, cpu, usage.ru_maxrss, code, file=report)
"""


def run_command(command, repeats=1, **options):
    """The median run of a command, with the peak memory of its largest process."""
    runs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as report:
            wrapped = [sys.executable, "-SIc", _MEASURE, report.name, *map(str, command)]
            done = subprocess.run(wrapped, capture_output=True, text=True, check=True, **options)
            seconds, cpu, peak, code = report.read().split()
        unit = 2**20 if sys.platform == "darwin" else 2**10
        runs.append(Finished(float(seconds), float(cpu), int(peak) / unit, int(code), done.stdout))
    return median_run(runs)


def median_run(runs):
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def beside_release(arguments, repeats=1, **variables):
    """Median runs of `python ARGUMENTS`: here and, in turn with those, in any release."""
    pythons = {sys.executable: os.environ}
    if "release" in OPTIONS:
        pythons[OPTIONS["release"]] = os.environ | {"PYTHONPATH": ""}
    with tempfile.TemporaryDirectory() as elsewhere:  # so that each loads its own code
        runs = [
            [
                run_command([python, *arguments], cwd=elsewhere, env=environment | variables)
                for python, environment in pythons.items()
            ]
            for _ in range(repeats)
        ]
    return list(map(median_run, zip(*runs, strict=True)))


def release_heading():
    return ["Release"] if "release" in OPTIONS else []


def beside(ours, *others):
    """Each other time, with how many times ours it is."""
    return [f"{duration(other)} ({ratio(other / ours)})" for other in others]


def ratio(times):
    return f"{times:,.0f}×" if times >= 10 else f"{times:.2g}×"


def duration(seconds):
    """Three significant figures, in a fitting unit."""
    if seconds < 0.9995:
        return f"{seconds * 1000:.3g} ms"
    return f"{float(f'{seconds:.3g}'):g} s"


def memory(mebibytes):
    return f"{mebibytes:.0f} MiB"
