"""Choosing among the readings of a page: the puzzle checks them.

All that is asked of a reading is that it has a solution. Whether it has only one never counts,
since an ambiguous puzzle may be just what was printed.
"""

import math
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.nonogram.explaining.readings import Choices, cheapest_reading
from cpmodels.nonogram.models.cells import along
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.scanning.lattice import Array, Lattice, lattices
from cpmodels.nonogram.scanning.layout import layout_of, widened
from cpmodels.nonogram.scanning.overlay import backdrop_of
from cpmodels.nonogram.scanning.result import Scan
from cpmodels.nonogram.scanning.transcripts import Transcript, Variant, transcripts
from cpmodels.nonogram.solving import solve_within
from cpmodels.text import counted
from cpmodels_reference.nonogram import meets

MOST_GRIDS = 4  # on one page; the rest are smaller, and are patterns or letters
MOST_IGNORED_SHARE = 0.15  # of the cells; a grid with more writing in it is a sudoku or a table
MOST_PALETTES = 3
PRICE = 4  # CP-SAT's whole units to one of log odds
MARGIN = 3.0  # log odds: a rival that is not twenty times less likely leaves the question open
MOST_TOTAL_COST = 20.0
MOST_CHANGED_SHARE = 0.25  # of the lines; with more to choose, some solution turns up by chance
SEARCH_WORK = 10.0


class _Decision(NamedTuple):
    transcript: Transcript
    chosen: list[Variant]
    result: Result
    convincing: bool


def best_scan(page: Array, name: str, budget: Budget, wanted: int) -> Scan | None:
    """The largest grid on the page that has clues, read and solved."""
    with budget.stage("scanning"):
        grids = lattices(page)[:MOST_GRIDS]
        read = ((lattice, found) for lattice in grids if (found := _transcripts_of(lattice)))
        first, found = next(read, (None, []))
    if first is None:
        return None
    transcript, chosen, result, convincing = _decide(found, budget, wanted)
    lattice, grid, _ = transcript.layout
    if not convincing and transcript.ignored > MOST_IGNORED_SHARE * math.prod(grid.shape):
        return None
    numbers = tuple(transcript.numbers(chosen))
    others = [g for g in grids if g is not first and g.trusted.sum() > first.trusted.sum() / 9]
    if any(not other.excess for lattice in others for other in _transcripts_of(lattice)):
        message = "has several puzzles; reading the largest. Crop the page to pick another"
        warnings.warn(f"{name}: {message}", stacklevel=2)
    if transcript.ignored and result.status == "multiple":
        marks = counted(transcript.ignored, "mark")
        warnings.warn(f"{name}: ignored {marks} in the grid, neither fill nor cross", stacklevel=2)
    result = replace(result, stats=budget.stats)
    return Scan(result.puzzle, result, convincing, numbers, backdrop_of(lattice, grid, numbers))


def _transcripts_of(lattice: Lattice) -> list[Transcript]:
    layout = layout_of(lattice)
    return transcripts(layout) if layout else []


def _decide(found: list[Transcript], budget: Budget, wanted: int) -> _Decision:
    """The first transcript that convinces, or else the page just as it reads."""
    failures = []
    for transcript in chain(found[:MOST_PALETTES], _with_another_line(found[0])):
        decision = _decide_in(transcript, budget, wanted)
        if decision.convincing or budget.expired:
            return decision
        failures.append(decision)
    return failures[0]


def _with_another_line(transcript: Transcript) -> Iterator[Transcript]:
    if transcript.excess:
        for layout in widened(transcript.layout, has_few_rows=transcript.excess < 0):
            yield from (wider for wider in transcripts(layout)[:1] if not wider.excess)


def _decide_in(transcript: Transcript, budget: Budget, wanted: int) -> _Decision:
    as_read = [line.readings[0] for line in transcript.lines]
    puzzle = transcript.puzzle(as_read)
    result = solve_within(puzzle, budget.part(), wanted)
    if result.status != "impossible":
        return _Decision(transcript, as_read, result, bool(result.solutions))

    def unconvinced(why: str) -> _Decision:
        reason = f"no convincing reading: as read, {result.reason}; {why}"
        open_result = replace(result, status="unknown", decided_by=None, reason=reason)
        return _Decision(transcript, as_read, open_result, False)

    choices = {
        line: Choices({variant.blocks: round(PRICE * variant.cost) for variant in read.readings})
        for line, read in zip(puzzle.lines, transcript.lines, strict=True)
        if len(read.readings) > 1
    }
    best = cheapest_reading(puzzle, choices, budget, round(PRICE * MARGIN), SEARCH_WORK)
    if budget.expired:
        return unconvinced(OUT_OF_TIME)
    if best.reading is None:
        if puzzle.givens and _has_solution(replace(puzzle, givens=None), budget):
            return unconvinced("the clues have a solution, but not with the cells that are marked")
        return unconvinced("no other likely reading of the numbers has a solution")
    changed = len(best.reading.changed)
    if best.reading.cost > PRICE * MOST_TOTAL_COST or changed > max(
        MOST_CHANGED_SHARE * len(as_read), 2
    ):
        return unconvinced("too many numbers would have to be read otherwise")
    if best.rival:
        lines = set(best.reading.changed) ^ set(best.rival.changed)
        places = ", ".join(sorted(set(map(str, lines))))
        return unconvinced(f"there is more than one way to mend it; check {places}")
    if best.tied is None or not best.proved:
        return unconvinced("the search for the likeliest other reading was too long")
    cells = best.reading.solution.cells
    chosen = [
        next(variant for variant in read.readings if meets(along(line, cells), variant.blocks))
        for line, read in zip(puzzle.lines, transcript.lines, strict=True)
    ]
    mended = solve_within(transcript.puzzle(chosen), budget.part(), wanted)
    return _Decision(transcript, chosen, mended, True)


def _has_solution(puzzle: Puzzle, budget: Budget) -> bool:
    return bool(solve_within(puzzle, budget.part(), 1).solutions)
