"""Proofs: how many puzzles get one, how long it is, and what it costs beside `solve`.

Forever needs over a minute. It gets `CPMODELS_FOREVER_SECONDS`, by default 10.
"""

import json
import os
from pathlib import Path

from benchmarks.report import (
    CORPUS,
    CPMODELS,
    Table,
    duration,
    median_run,
    ratio,
    run_command,
    timed,
)
from cpmodels import nonogram
from cpmodels_reference.proof import check

BATCH_SECONDS = 10
FOREVER = CORPUS / "survey" / "webpbn-06574.non"
FOREVER_SECONDS = float(os.environ.get("CPMODELS_FOREVER_SECONDS", 10))
REPEATS = 5


def tables():
    published = [*CORPUS.glob("published/*.non"), *CORPUS.glob("survey/webpbn*.non")]
    published = sorted(set(published) - {FOREVER})
    return [batch(published), hard_puzzles(), line_logic(published)]


def batch(published):
    headings = ["Set", "Unique", "Proved", "Command", "Without --prove"]
    table = Table(f"`check --prove` on one job, {BATCH_SECONDS} s each", headings)
    for name, paths in (
        ("Published, but for Forever", published),
        ("MiniZinc's, but for the dominoes", sorted(CORPUS.glob("minizinc/non_*.dzn"))),
    ):
        command = [*CPMODELS, "nonogram", "check", *paths, "--json", "--jobs", 1]
        command += ["--time-limit", BATCH_SECONDS]
        plain, run = run_command(command), run_command([*command, "--prove"])
        unique = [r for r in map(json.loads, run.output.splitlines()) if r["status"] == "unique"]
        proved = sum(record["proved"] for record in unique)
        table.add(name, len(unique), proved, duration(run.seconds), duration(plain.seconds))
    return table


def hard_puzzles():
    headings = ["Puzzle", "Suppositions", "Depth", "Command", "Its CPU time", "Checking alone"]
    table = Table("`prove` as a command, with the kernels cached", headings)
    survey = [CORPUS / "survey" / f"webpbn-{number:05}.non" for number in (27, 436, 803)]
    for source in (*survey, "example:cat", "example:hard", FOREVER):
        limit = ["--time-limit", FOREVER_SECONDS] if source == FOREVER else []
        run = run_command([*CPMODELS, "nonogram", "prove", source, "--json", *limit])
        name, record = Path(source).stem, json.loads(run.output)
        if "steps" in record:
            _, seconds = timed(lambda record=record: check(record))
            table.add(
                name,
                *size_and_depth(record["steps"]),
                *map(duration, (run.seconds, run.cpu_seconds, seconds)),
            )
        else:
            table.add(name, "no proof", "", duration(run.seconds), duration(run.cpu_seconds), "")
    return table


def size_and_depth(steps):
    inner = [size_and_depth(step["steps"]) for step in steps]
    return sum(size + 1 for size, _ in inner), max((depth + 1 for _, depth in inner), default=0)


def line_logic(published):
    """The published puzzles that line logic finishes, by how long the checker takes on them."""
    proofs = {path: nonogram.prove(nonogram.read(path)) for path in published}
    records = {path: proof.to_dict() for path, proof in proofs.items() if not proof.steps}
    paths = sorted(records, key=lambda path: timed(lambda: check(records[path]))[1])
    table = Table(
        "Puzzles that line logic finishes: CPU time of the commands",
        ["Puzzle", "prove", "solve", "Ratio"],
    )
    for name, path in (("Median", paths[len(paths) // 2]), ("Slowest", paths[-1])):
        runs = [
            [run_command([*CPMODELS, "nonogram", verb, path]) for verb in ("prove", "solve")]
            for _ in range(REPEATS)
        ]
        proving, solving = (median_run(own).cpu_seconds for own in zip(*runs, strict=True))
        puzzle = proofs[path].puzzle
        name += f" of {len(paths)}, {puzzle.width}×{puzzle.height}"
        table.add(name, duration(proving), duration(solving), ratio(proving / solving))
    return table
