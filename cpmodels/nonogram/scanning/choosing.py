"""Choosing the likeliest reading of a page whose clues have a solution.

Whether the solution is unique never counts, since an ambiguous puzzle may be just what was printed.
Nor do the marks choose, since a player's mistake would then pass for a misread number. They can
only speak against a correction, which leaves the page without a verdict.
"""

import math
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import InputError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.explaining.readings import Choices, cheapest_reading
from cpmodels.nonogram.lines import narrow
from cpmodels.nonogram.models.cells import along
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.scanning.holes import lattices
from cpmodels.nonogram.scanning.lattice import Lattice
from cpmodels.nonogram.scanning.layout import Layout, layout_of, resized, widened
from cpmodels.nonogram.scanning.options import PageOptions
from cpmodels.nonogram.scanning.overlay import backdrop_of
from cpmodels.nonogram.scanning.pixels import Array
from cpmodels.nonogram.scanning.result import Scan, without_verdict
from cpmodels.nonogram.scanning.transcripts import LineReading, Transcript, transcripts
from cpmodels.nonogram.solving import solve_within
from cpmodels.text import counted
from cpmodels_reference.nonogram import meets

MOST_IGNORED_SHARE = 0.15  # of the cells; a grid with more writing in it is a sudoku or a table
LEAST_OTHER = 1 / 9  # of the grid's cells; a second grid under a third of its side is a thumbnail
MOST_OTHER_EXCESS = 0.1  # of its cells; allows a second puzzle a few misread numbers
USUAL_SIDE = 5  # cells; a smaller grid may be the corner of one, whose clues add up by chance
MOST_PALETTES = 3  # each costs a search, and later ones are seldom right

# Costs, in log odds.
COST_SCALE = 4  # CP-SAT needs whole numbers, and quarters are fine enough
MARGIN = 3.0  # a runner-up must be twenty times less likely, or the question stays open
MOST_TOTAL_COST = 20.0  # allows many slight corrections, but only two that are barely possible
MOST_CHANGED_SHARE = 0.25  # of the lines; with more to choose, some solution turns up by chance
FEW_CHANGES = 2  # always allowed, so that a tiny puzzle can be corrected too
SEARCH_WORK = 10.0  # CP-SAT's deterministic seconds; ends the search on a hopeless page


class _Decision(NamedTuple):
    """A reading for each line of a transcript, and the result of solving them."""

    transcript: Transcript
    chosen: list[LineReading]
    result: Result
    convincing: bool


def best_scan(
    page: Array, name: str, options: PageOptions, budget: Budget, wanted: int, *, checks_marks: bool
) -> Scan | None:
    """The largest grid on the page that has clues, or the one of the stated size, solved."""
    with budget.stage("scanning"):
        grids = lattices(page)
        read = _read(grids, options.colours)
        first, found = next(read, (None, []))
        if first and options.size and found[0].layout.size != options.size:
            others = chain(read, _read([found[0].layout.rest()], options.colours))
            sized = (pair for pair in others if pair[1][0].layout.size == options.size)
            first, found = next(sized, None) or (first, _resized(found[0].layout, name, options))
    if first is None:
        return None
    transcript, chosen, result, convincing = _decide(found, options, budget, wanted)
    lattice, grid, _ = transcript.layout
    if not convincing and transcript.ignored > MOST_IGNORED_SHARE * math.prod(grid.shape):
        return None
    numbers = tuple(transcript.numbers(chosen))
    rest = [other for other in grids if other is not first]
    if not options.size and _has_another_puzzle(transcript.layout, rest):
        message = "has several puzzles; reading the largest. To pick one, give its size or crop it"
        warnings.warn(f"{name}: {message}", stacklevel=2)
    if marks_are_givens := options.marks == "givens":
        result, convincing = _with_givens(result, convincing, budget, wanted)
    elif checks_marks and convincing and (remark := _remark_on_marks(result, budget)):
        warnings.warn(f"{name}: {remark}", stacklevel=2)
    if marks_are_givens and transcript.ignored and result.status == "multiple":
        marks = counted(transcript.ignored, "mark")
        warnings.warn(f"{name}: ignored {marks} in the grid, neither fill nor cross", stacklevel=2)
    result = replace(result, stats=budget.stats)
    backdrop, doubtful = backdrop_of(lattice, grid, numbers), tuple(transcript.marks.doubtful)
    return Scan(result.puzzle, result, convincing, numbers, backdrop, doubtful)


def _read(
    grids: Iterable[Lattice], colours: int | None = None
) -> Iterator[tuple[Lattice, list[Transcript]]]:
    """Each lattice that holds a puzzle, with its transcripts."""
    for lattice in grids:
        layout = layout_of(lattice) if lattice.trusted.any() else None
        if layout and (found := transcripts(layout, colours)):
            yield lattice, found


def _resized(layout: Layout, name: str, options: PageOptions) -> list[Transcript]:
    """The transcripts of the grid at the stated size, placed so that its clues add up best."""
    assert options.size
    problem = "{}: the grid seems to be {}x{}".format(name, *layout.size)
    stated = "{}x{}".format(*options.size)
    read = []
    for other in resized(layout, *options.size):
        if found := transcripts(other, options.colours):
            read.append(found)
            if not found[0].excess:
                break
    if not read:
        raise InputError(f"{problem}, and cannot be read as {stated}; the width comes first")
    warnings.warn(f"{problem}; reading it as {stated}", stacklevel=2)
    return min(read, key=lambda found: abs(found[0].excess))


def _has_another_puzzle(layout: Layout, others: list[Lattice]) -> bool:
    """Whether another lattice, or the rest of this one, has a grid whose clues nearly add up."""
    least = LEAST_OTHER * math.prod(layout.grid.shape)
    large = (lattice for lattice in (*others, layout.rest()) if lattice.trusted.sum() > least)
    return any(
        abs(found.excess) <= MOST_OTHER_EXCESS * math.prod(found.layout.grid.shape)
        for _, palettes in _read(large)
        for found in palettes
    )


def _decide(
    found: list[Transcript], options: PageOptions, budget: Budget, wanted: int
) -> _Decision:
    """The first transcript that convinces, or else the page just as it reads."""
    failures = []
    wider = () if options.size else _with_more_lines(found[0], options.colours)
    for transcript in chain(wider, found[:MOST_PALETTES]):
        decision = _decide_in(transcript, budget, wanted)
        if decision.convincing or budget.expired:
            return decision
        failures.append(decision)
    return failures[0]


def _with_more_lines(transcript: Transcript, colours: int | None) -> Iterator[Transcript]:
    """If this may be only a part of a grid, the larger transcripts whose clues add up."""
    if transcript.excess or min(transcript.layout.size) < USUAL_SIDE:
        for layout in widened(transcript.layout):
            yield from (wider for wider in transcripts(layout, colours)[:1] if not wider.excess)


def _decide_in(transcript: Transcript, budget: Budget, wanted: int) -> _Decision:
    """The transcript as read if that has a solution, or else its likeliest correction."""
    as_read = [line.readings[0] for line in transcript.lines]
    puzzle = transcript.puzzle(as_read)
    result = _solve(puzzle, budget, wanted)
    if result.status != "impossible":
        return _Decision(transcript, as_read, result, bool(result.solutions))

    def unconvinced(why: str) -> _Decision:
        return _Decision(transcript, as_read, without_verdict(result, why), False)

    choices = {
        line: Choices(
            {reading.blocks: round(COST_SCALE * reading.cost) for reading in read.readings}
        )
        for line, read in zip(puzzle.lines, transcript.lines, strict=True)
        if len(read.readings) > 1
    }
    best = cheapest_reading(puzzle, choices, budget, round(COST_SCALE * MARGIN), SEARCH_WORK)
    if budget.expired:
        return unconvinced(OUT_OF_TIME)
    if best.reading is None:
        return unconvinced("no other likely reading of the numbers has a solution")
    most_changed = max(MOST_CHANGED_SHARE * len(as_read), FEW_CHANGES)
    if best.reading.cost > COST_SCALE * MOST_TOTAL_COST or len(best.reading.changed) > most_changed:
        return unconvinced("too many numbers would have to be read otherwise")
    if best.runner_up:
        lines = set(best.reading.changed) ^ set(best.runner_up.changed)
        places = ", ".join(sorted(set(map(str, lines))))
        return unconvinced(f"there is more than one way to mend it; check {places}")
    if best.tied is None or not best.proved:
        return unconvinced("the search for the likeliest other reading was too long")
    masks = Board.of_picture(puzzle, transcript.marks.picture).masks
    marked = dict(zip(map(str, puzzle.lines), masks, strict=True))
    for line in best.reading.changed:
        if not narrow(line.blocks, marked[str(line)], line.size):
            return unconvinced(f"the likeliest way to mend it goes against the marks in {line}")
    cells = best.reading.solution.cells
    chosen = [
        next(reading for reading in read.readings if meets(along(line, cells), reading.blocks))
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
        return without_verdict(result, why), False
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


def _solve(puzzle: Puzzle, budget: Budget, wanted: int) -> Result:
    return solve_within(puzzle, budget.part(), wanted)
