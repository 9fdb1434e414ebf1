"""Choosing among the readings of a page: the puzzle checks them.

All that is asked of a reading is that it has a solution. Whether it has only one never counts,
since an ambiguous puzzle may be just what was printed. Nor do the marks in the grid count, since a
player's mistake would then pass for a misread number.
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
LEAST_OTHER = 1 / 9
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


def best_scan(
    page: Array, name: str, budget: Budget, wanted: int, *, marks_are_givens: bool
) -> Scan | None:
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
    others = [other for other in grids if other is not first] + [transcript.layout.rest()]
    large = (other for other in others if other.trusted.sum() > LEAST_OTHER * math.prod(grid.shape))
    if any(not found.excess for other in large for found in _transcripts_of(other)):
        message = "has several puzzles; reading the largest. Crop the page to pick another"
        warnings.warn(f"{name}: {message}", stacklevel=2)
    if marks_are_givens:
        result, convincing = _with_givens(result, convincing, budget, wanted)
    elif convincing and (remark := _remark_on_marks(result, budget)):
        warnings.warn(f"{name}: {remark}", stacklevel=2)
    if marks_are_givens and transcript.ignored and result.status == "multiple":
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
    result = _solve(puzzle, budget, wanted)
    if result.status != "impossible":
        return _Decision(transcript, as_read, result, bool(result.solutions))

    def unconvinced(why: str) -> _Decision:
        return _Decision(transcript, as_read, _without_verdict(result, why), False)

    choices = {
        line: Choices({variant.blocks: round(PRICE * variant.cost) for variant in read.readings})
        for line, read in zip(puzzle.lines, transcript.lines, strict=True)
        if len(read.readings) > 1
    }
    best = cheapest_reading(puzzle, choices, budget, round(PRICE * MARGIN), SEARCH_WORK)
    if budget.expired:
        return unconvinced(OUT_OF_TIME)
    if best.reading is None:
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
    mended = _solve(transcript.puzzle(chosen), budget, wanted)
    return _Decision(transcript, chosen, mended, True)


def _with_givens(
    result: Result, convincing: bool, budget: Budget, wanted: int
) -> tuple[Result, bool]:
    """The result once the marks are taken as givens, and whether the reading still convinces."""
    if result.puzzle.saved is None:
        return result, convincing
    puzzle = _marks_as_givens(result.puzzle)
    if not convincing:
        return replace(result, puzzle=puzzle), False
    result = _solve(puzzle, budget, wanted)
    if result.status == "impossible":
        why = "the clues have a solution, but not with the cells that are marked"
        return _without_verdict(result, why), False
    return result, bool(result.solutions)


def _remark_on_marks(result: Result, budget: Budget) -> str | None:
    """What to tell the user if the marks, taken as givens, would change the verdict."""
    if result.puzzle.saved is None:
        return None
    with_marks = _solve(_marks_as_givens(result.puzzle), budget, 2).status
    if with_marks == "impossible":
        return "the marks in the grid fit no solution of the clues as read; `hint` shows why"
    if with_marks == "unique" and result.status == "solved":
        result = _solve(result.puzzle, budget, 2)
    if with_marks == "unique" and result.status == "multiple":
        return (
            "the clues have several solutions, but the marks in the grid leave one. If they are "
            'printed givens, add --marks givens, or marks="givens" in Python'
        )
    return None


def _marks_as_givens(puzzle: Puzzle) -> Puzzle:
    return replace(puzzle, givens=puzzle.saved, saved=None)


def _without_verdict(impossible: Result, why: str) -> Result:
    """The result as `unknown`. A page that has no solution was more likely misread."""
    reason = f"no convincing reading: as read, {impossible.reason}; {why}"
    return replace(impossible, status="unknown", decided_by=None, reason=reason)


def _solve(puzzle: Puzzle, budget: Budget, wanted: int) -> Result:
    return solve_within(puzzle, budget.part(), wanted)
