"""Reading alone: a batch of published files, and the largest text art."""

import json
import random
import tempfile
from pathlib import Path

from benchmarks.report import CORPUS, Table, beside, beside_release, duration, release_heading
from cpmodels.limits import MAX_NONOGRAM_SIDE

# It prints the least CPU time for one file, and the cells that the rows and the columns fill.
READ = """
import json, sys, time
from cpmodels import nonogram
how, repeats, *paths = sys.argv[1:]
files = [open(path, "rb").read() for path in paths]
files = [file.decode() for file in files] if how == "text" else files
times = []
for _ in range(int(repeats)):
    start = time.process_time()
    puzzles = [nonogram.parse(file) for file in files]
    times.append(time.process_time() - start)
cells = sum(block.length for puzzle in puzzles for line in puzzle.lines for block in line.blocks)
print(json.dumps([min(times) / len(files), cells]))
"""


def tables():
    published = sorted((CORPUS / "published").glob("*.non"))
    table = Table("Reading one file, in CPU time", ["File", "cpmodels", *release_heading()])

    def measure(name, how, repeats, paths):
        runs = [
            json.loads(run.output) for run in beside_release(["-c", READ, how, repeats, *paths])
        ]
        seconds, cells = zip(*runs, strict=True)
        assert len(set(cells)) == 1, name
        table.add(name, duration(seconds[0]), *beside(*seconds))
        return cells[0]

    from_bytes = measure(f"A published `.non`, mean of {len(published)}", "bytes", 20, published)
    assert measure("The same, already decoded", "text", 20, published) == from_bytes
    side, chance = MAX_NONOGRAM_SIDE, random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        for name, chars in (("black and white", ".#"), ("two colours", ".rg")):
            art = "".join("".join(chance.choices(chars, k=side)) + "\n" for _ in range(side))
            (path := Path(folder, "noise.txt")).write_text(art)
            cells = measure(f"{side}×{side} text art, {name}", "bytes", 1, [path])
            assert cells == 2 * (side**2 - art.count(".")), name
    yield table
