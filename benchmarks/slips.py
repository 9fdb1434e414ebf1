"""How well and how soon `explain` finds planted slips, in a process that has warmed up."""

import random
import statistics
from functools import partial
from itertools import count, islice, product
from math import inf

from benchmarks.report import CORPUS, Table, duration, timed
from cpmodels import nonogram
from cpmodels.nonogram.explaining.alignment import edits_between
from cpmodels.nonogram.findings import solves
from tests.nonogram.explaining.slips import CLUE_SLIPS, SLIPS, with_slips
from tests.nonogram.generators import random_picture
from tests.nonogram.making.drawings import doodle

NEAR = 0.02  # of the cells
SOON = 3  # seconds
TIME_LIMIT = 10  # for one slip, so that the hardest do not hold up the run


def drawings(number):
    """Generated 25x20 drawings that have one solution, as a magazine's do."""
    puzzles = (nonogram.Puzzle.from_picture(doodle(seed)) for seed in count())
    return list(islice((p for p in puzzles if nonogram.solve(p).status == "unique"), number))


def published():
    """The corpus's published puzzles in black and white with 300 to 800 cells."""
    paths = sorted([*CORPUS.glob("published/*.non"), *CORPUS.glob("survey/*.non")])
    puzzles = map(nonogram.read, paths)
    return [p for p in puzzles if 300 <= p.width * p.height <= 800 and not p.is_coloured]


def wrong_cells(picture, truth):
    if (picture.width, picture.height) != (truth.width, truth.height):
        return truth.width * truth.height
    return len(picture.differences(truth))


def spread(times):
    return duration(statistics.median(times)), duration(max(times))


def rank_of(meant, answers):
    """Where the true puzzle comes in a list, from 1."""
    return next((n for n, one in enumerate(answers, 1) if one.puzzle.lines == meant.lines), inf)


def several(families):
    headings = ["Puzzles", "Slips", "Trials", "Within 2% of the cells", "A true slip's line listed"]
    headings += ["Proved fewest", f"In {SOON} s", "Median", "Slowest"]
    table = Table("The closest puzzle, with slips of every kind", headings)
    for (name, puzzles), slips in product(families.items(), (1, 2, 3)):
        rng, times, near, listed, fewest = random.Random(slips), [], 0, 0, 0
        for puzzle in puzzles:
            typed = with_slips(rng, puzzle, rng.choices(SLIPS, k=slips))
            answer, seconds = timed(partial(nonogram.explain, typed))
            times.append(seconds)
            if closest := answer.closest:
                assert solves(closest.puzzle, closest.solution)
                assert closest.slips <= slips or not closest.fewest
                truth = nonogram.solve(puzzle).solution
                near += wrong_cells(closest.solution, truth) <= NEAR * truth.width * truth.height
                true = edits_between(typed, truth, frozenset())
                suspects = {(line.axis, line.index) for line in answer.suspects}
                listed += any(suspects.intersection(edit.places) for edit in true)
                fewest += closest.fewest
        soon = sum(seconds <= SOON for seconds in times)
        table.add(name, slips, len(puzzles), near, listed, fewest, soon, *spread(times))
    return table


def single(families):
    headings = ["Puzzles", "Trials", "Fixes, mean", "True one first", "In the first three"]
    headings += ["Listed", "All proved", "Median", "Slowest"]
    table = Table(f"One slip in a clue, with up to {TIME_LIMIT} s each", headings)
    for name, puzzles in families.items():
        rng, times, ranks, fixes, proved = random.Random(0), [], [], [], 0
        for puzzle in puzzles:
            typed = with_slips(rng, puzzle, [rng.choice(CLUE_SLIPS)])
            answer, seconds = timed(partial(nonogram.explain, typed, time_limit=TIME_LIMIT))
            ranks.append(rank_of(puzzle, answer.fixes))
            assert ranks[-1] < inf or not answer.complete
            proved += answer.complete and (answer.minimal or answer.cause == "totals")
            times.append(seconds)
            fixes.append(len(answer.fixes))
        found = [sum(rank <= most for rank in ranks) for most in (1, 3, max(fixes))]
        table.add(name, len(ranks), f"{statistics.mean(fixes):.0f}", *found, proved, *spread(times))
    return table


def tables():
    pictures = {"drawings": drawings(12), "published": published()}
    noise = (random_picture(random.Random(seed), 25, 20, 0.5) for seed in range(8))
    harder = {
        "random, 50% filled": [nonogram.Puzzle.from_picture(picture) for picture in noise],
        "example:hard": [nonogram.example("hard")] * 3,
    }
    return [several(pictures), single({name: 4 * ps for name, ps in pictures.items()} | harder)]
