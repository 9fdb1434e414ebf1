"""How often `scan` reads a page wholly right, and what a large photo costs."""

import json
import os
import random
import tempfile
import warnings
from collections import Counter
from pathlib import Path

from benchmarks.pages import (
    Style,
    is_same,
    photographed,
    played_page,
    printed,
    random_page,
    random_puzzle,
)
from benchmarks.report import (
    CORPUS,
    CPMODELS,
    Table,
    beside,
    beside_release,
    duration,
    memory,
    release_heading,
    timed,
)
from cpmodels import InputError, nonogram

PAGES = 24  # of each generated kind, which is two of each layout
FIRST_SEED = 10_000
PLAYED_PAGES = int(os.environ.get("CPMODELS_PLAYED_PAGES", "12"))
FIRST_PLAYED_SEED = 20_000
LARGEST = 15
OUTCOMES = ["right", "no verdict", "wrong, with a warning", "wrong, with none"]


def tables():
    yield real_pages()
    with tempfile.TemporaryDirectory() as folder:
        yield generated_pages(Path(folder))
        yield large_photo(Path(folder))


def real_pages():
    headings = ["Page", "Lines right", "Cells right", "Numbers", "Corrected", "Doubtful"]
    table = Table("Scanning real pages", [*headings, "Status", "Time"])
    for path in sorted((CORPUS.parent / "pages").rglob("*.[jp][pn]g")):
        scan, seconds = timed(lambda path=path: nonogram.scan(path))
        right = "clues unknown", ""
        if (clues := path.with_suffix(".json")).exists():
            puzzle = nonogram.read(clues)
            right = lines_right(scan.puzzle, puzzle), cells_right(scan.puzzle, puzzle)
        counts = map(len, (scan.numbers, scan.corrected, scan.doubtful))
        table.add(path.stem, *right, *counts, scan.result.status, duration(seconds))
    return table


def lines_right(read, puzzle):
    return f"{len(set(puzzle.lines) & set(read.lines))} of {len(puzzle.lines)}"


def cells_right(read, puzzle):
    """How many cells have the player's mark, or rightly have none."""

    def marks(each):
        blank = ["?" * each.width] * each.height
        rows = each.saved.to_strings() if each.saved else blank
        return {(y, x, mark) for y, row in enumerate(rows) for x, mark in enumerate(row)}

    return f"{len(marks(read) & marks(puzzle))} of {puzzle.width * puzzle.height}"


def generated_pages(folder, count=PAGES):
    table = Table("Scanning generated pages", ["Kind", "Pages", *map(str.capitalize, OUTCOMES)])
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    played = range(FIRST_PLAYED_SEED, FIRST_PLAYED_SEED + PLAYED_PAGES)
    kinds = {
        "Screenshots": (random_page(seed, False, LARGEST)[::2] for seed in seeds),
        "Our own PDFs": (own_pdf(seed, folder) for seed in seeds[::4]),
        "Photos": (random_page(seed + count, True, LARGEST)[::2] for seed in seeds),
        "Boards in play": (played_page(seed, LARGEST)[::2] for seed in played),
    }
    for kind, pages in kinds.items():
        tally = Counter(outcome(puzzle, page) for puzzle, page in pages)
        table.add(kind, tally.total(), *(tally[name] for name in OUTCOMES))
    return table


def own_pdf(seed, folder):
    rng = random.Random(seed)
    size = rng.randint(5, LARGEST), rng.randint(5, LARGEST)
    puzzle = random_puzzle(rng, *size, rng.choice([1, 1, 4]), givens=rng.random() < 0.3)
    nonogram.save(puzzle, path := folder / "page.pdf")
    return puzzle, path


def outcome(puzzle, page):
    try:
        with warnings.catch_warnings(action="ignore"):  # only remarks on the reading count
            scan = nonogram.scan(page, time_limit=60)
    except InputError:
        return "no verdict"
    if not scan.convincing:
        return "no verdict"
    if is_same(scan.puzzle, puzzle):
        return "right"
    return "wrong, with a warning" if scan.remarks() else "wrong, with none"


def large_photo(folder):
    headings = ["Whole command", "Memory", *release_heading()]
    table = Table("Scanning a 12-megapixel photo of a 25×20", headings)
    puzzle = nonogram.example("lighthouse")
    photo = photographed(printed(puzzle, Style(cell=80)), random.Random(0), (4000, 3000))
    photo.save(path := folder / "photo.jpg", quality=90)
    run, *others = beside_release([*CPMODELS[1:], "nonogram", "scan", path, "--json"], repeats=3)
    read = json.loads(run.output)
    assert is_same(nonogram.Puzzle(read["rows"], read["columns"]), puzzle)
    release = beside(run.seconds, *(other.seconds for other in others))
    table.add(duration(run.seconds), memory(run.mebibytes), *release)
    return table
