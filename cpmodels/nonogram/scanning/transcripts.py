"""The ways to read each line of a page. A reading's cost is the log odds against it."""

import heapq
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, islice, pairwise, product
from typing import NamedTuple

import numpy as np

from cpmodels.nonogram.clues import Axis, Block, clue_of_blocks
from cpmodels.nonogram.palette import Palette
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.scanning.cells import CellSamples, paper_around
from cpmodels.nonogram.scanning.colours import colourings, ungreyed
from cpmodels.nonogram.scanning.layout import Layout
from cpmodels.nonogram.scanning.marks import Marks, marks_in
from cpmodels.nonogram.scanning.numbers import Number
from cpmodels.nonogram.scanning.numerals import Numeral
from cpmodels.nonogram.scanning.pixels import Array
from cpmodels.nonogram.scanning.recogniser import Recognition, pooled, recognise

# Costs, in log odds.
MOST_COST = 8.0  # of a reading that is tried; changing a clear number costs more, so misprints stay
DOUBT_COST = 2.5  # a runner-up at one in twelve is worth checking against the page
ONE_SIDED_ODDS = 1  # for a number that only one copy of a clue has; it may well be a stray mark
MOST_SHIFT = 24.0  # in the odds of a space; that is three fifths of a digit's width
TOO_LONG_COST = 100.0  # of a number longer than its line, if its digits can be parted

MOST_DIGITS = 6  # in one numeral; more are a caption
MOST_READINGS = 12  # of a line; keeps the model small, and chance solutions rare
BEAM = 2 * MOST_READINGS  # more, since different cuts can give the same clue
LEGIBLE = 0.5  # a numeral is legible if it is more likely a number than not
LEGIBLE_SHARE = 0.6  # of the numerals; with fewer, the marks around the grid are not clues
# How far illegibility counts against a numeral being in the clue. Even the most illegible loses
# less than a well-placed numeral has to spare.
LEGIBILITY_WEIGHT, LEAST_LEGIBILITY = 2, 0.03
SAME_SHARE = 0.5  # of the lines; two sides that agree on more are copies of the same clues
# Cells by which a new width of space must bring the totals closer, if it does not make them equal.
# One gap changes a total by nine or more, and so can one misread digit. Three gaps are no accident.
CONVINCING_GAIN = 3 * 9

EVEN_LIGHT = 2  # levels of 255; a screenshot's paper varies by no more

Blocks = tuple[Block, ...]


class ReadNumeral(NamedTuple):
    """A numeral, and what the recogniser made of it."""

    numeral: Numeral
    recognition: Recognition


class LineReading(NamedTuple):
    """One way to read a line."""

    cost: float
    values: tuple[Blocks, ...]
    """For each numeral: usually one block, but none for a stray mark, or two that ran together."""

    @property
    def blocks(self) -> Blocks:
        """The clue."""
        return tuple(chain.from_iterable(self.values))


class ReadLine(NamedTuple):
    """A line's numerals, and its readings from the likeliest, which costs nothing."""

    axis: Axis
    index: int  # type: ignore[assignment]  # hides tuple.index
    seen: list[ReadNumeral]
    readings: list[LineReading]


class Transcript(NamedTuple):
    """All that was read from a page, given one palette. The rows come before the columns."""

    layout: Layout
    lines: list[ReadLine]
    palette: Palette
    marks: Marks
    """The fills and crosses in the grid."""
    ignored: int
    """How many cells have something else written in them."""

    @property
    def excess(self) -> int:
        """As read, how many more cells the rows fill than the columns."""
        return sum(
            block.shortest if line.axis == "row" else -block.shortest
            for line in self.lines
            for block in line.readings[0].blocks
        )

    def puzzle(self, chosen: Sequence[LineReading]) -> Puzzle:
        """The puzzle with these readings of the lines, and with the marks as its saved game."""
        clues, height = [clue_of_blocks(r.blocks) for r in chosen], self.layout.grid.shape[0]
        puzzle = Puzzle(clues[:height], clues[height:], palette=self.palette)
        return replace(puzzle, saved=self.marks.saved(puzzle))

    def numbers(self, chosen: Sequence[LineReading]) -> Iterator[Number]:
        """Every number, as read and as chosen."""
        corner = self.layout.grid
        for line, reading in zip(self.lines, chosen, strict=True):
            close = [other.values for other in line.readings if other.cost < DOUBT_COST]
            position = 0
            for n, (numeral, recognition) in enumerate(line.seen):
                read, value = line.readings[0].values[n], reading.values[n]
                others = dict.fromkeys(values[n] for values in close if values[n] != value)
                is_doubtful = bool(others) or (
                    recognition.legibility < LEGIBLE and numeral.belongs > 0
                )
                if read or value or is_doubtful:
                    clues = clue_of_blocks(read), clue_of_blocks(value)
                    centre = numeral.centre[0] - corner[0], numeral.centre[1] - corner[1]
                    runners_up = tuple(map(clue_of_blocks, others))
                    yield Number(
                        line.axis, line.index, position, *clues, runners_up, is_doubtful, centre
                    )
                position += len(value)


def transcripts(layout: Layout, colours: int | None) -> list[Transcript]:
    """The page in each palette that it may have, the likeliest first; none if it has no numbers."""
    sides = layout.sides
    rows = _recognised([sides[side] for side in ("left", "right") if side in sides])
    columns = _recognised([sides[side] for side in ("top", "bottom") if side in sides])
    if min(map(_legible_share, (rows, columns))) < LEGIBLE_SHARE:
        return []

    rows = _respaced(rows, len(columns), sum(sum(_as_read(line)) for line in columns))

    cells = CellSamples(layout.lattice, layout.grid)
    filled = cells.filled()
    seen = list(chain(*rows, *columns))
    tinted = any(s.numeral.on_tile for s in seen)
    grid_white = cells.white()
    clue_white = _clue_white(layout, grid_white, seen, tinted)
    tints = np.clip([s.numeral.tint for s in seen] / clue_white, 0, 1)
    pens = np.clip([s.numeral.pen for s in seen] / clue_white, 0, 1)
    lengths = np.array(_lengths(rows, len(columns)) + _lengths(columns, len(rows)))
    lengths[sum(map(len, rows)) :] *= -1
    is_clue = np.array([s.numeral.belongs > 0 for s in seen])

    sizes = {"row": len(columns), "column": len(rows)}
    found, ignored = [], int(np.sum(cells.written & ~cells.crossed & ~filled))
    rgbs = tints if tinted else ungreyed(pens, tints) if filled.any() else pens
    for palette, costs in colourings(rgbs[is_clue], lengths[is_clue], tinted, colours):
        inks = np.zeros((len(seen), len(palette) - 1))
        inks[is_clue] = costs
        each = iter(inks)
        axes: list[tuple[Axis, list[list[ReadNumeral]]]] = [("row", rows), ("column", columns)]
        lines = [
            ReadLine(axis, index, line, _readings(line, list(islice(each, len(line))), sizes[axis]))
            for axis, side in axes
            for index, line in enumerate(side)
        ]
        clues = [clue_of_blocks(line.readings[0].blocks) for line in lines]
        as_read = Puzzle(clues[: len(rows)], clues[len(rows) :], palette=palette)
        marks = marks_in(cells, grid_white, as_read)
        found.append(Transcript(layout, lines, palette, marks, ignored))
    return found


def _clue_white(layout: Layout, white: Array, seen: list[ReadNumeral], tinted: bool) -> Array:
    """What white looks like at the numerals, given what it looks like in each cell of the grid."""
    if tinted and np.ptp(white, axis=(0, 1)).max() > EVEN_LIGHT:
        centres = np.array([s.numeral.centre for s in seen])
        return paper_around(layout.lattice, layout.grid, white, centres)
    return np.asarray(np.median(white, axis=(0, 1)))


def _recognised(copies: list[list[list[Numeral]]]) -> list[list[ReadNumeral]]:
    """The rows or the columns, recognised. If two sides have the same clues, they are pooled."""
    recognitions = iter(recognise([numeral.ink for lines in copies for numeral in chain(*lines)]))
    first, *others = (
        [[ReadNumeral(numeral, next(recognitions)) for numeral in line] for line in lines]
        for lines in copies
    )
    for second in others:
        pairs = list(zip(first, second, strict=True))
        if np.mean([_as_read(a) == _as_read(b) for a, b in pairs]) > SAME_SHARE:
            return [_reconciled(a, b) for a, b in pairs]
        if _legible_share(first) < LEGIBLE_SHARE:
            return second
    return first


def _reconciled(first: list[ReadNumeral], second: list[ReadNumeral]) -> list[ReadNumeral]:
    """One clue from its two copies."""
    first, second = ([s for s in line if s.numeral.belongs > 0] for line in (first, second))
    if len(first) == len(second):
        pairs = zip(first, second, strict=True)
        return [a._replace(recognition=pooled([a.recognition, b.recognition])) for a, b in pairs]
    shorter, longer = sorted((first, second), key=len)
    return [seen if _length(seen) in _as_read(shorter) else _doubted(seen) for seen in longer]


def _doubted(seen: ReadNumeral) -> ReadNumeral:
    return seen._replace(numeral=replace(seen.numeral, belongs=ONE_SIDED_ODDS))


def _respaced(rows: list[list[ReadNumeral]], width: int, total: int) -> list[list[ReadNumeral]]:
    """The rows, taking a space to be as wide as makes them add up to the columns' `total`.

    Fonts differ in how far apart they set `1 2` and `12`, and a small puzzle may not show both.
    """
    odds = [
        odds for s in chain(*rows) for odds in (s.numeral.apart, *np.negative(s.numeral.joints))
    ]
    limits = sorted({-MOST_SHIFT, MOST_SHIFT, *(x for x in odds if abs(x) < MOST_SHIFT)})
    shifts = [(a + b) / 2 for a, b in pairwise(limits) if b - a > DOUBT_COST]

    def mismatch(lines: list[list[ReadNumeral]]) -> int:
        return abs(sum(_lengths(lines, width)) - total)

    if len(limits) == 2 or not (before := mismatch(rows)):
        return rows
    trials = [[[_shifted(s, x) for s in line] for line in rows] for x in sorted(shifts, key=abs)]
    best = min(trials, key=mismatch, default=rows)
    return best if (after := mismatch(best)) == 0 or before - after >= CONVINCING_GAIN else rows


def _lengths(lines: list[list[ReadNumeral]], size: int) -> list[int]:
    """The cells that each numeral fills, in the likeliest reading of its line."""
    best = (_readings(line, [np.zeros(1)] * len(line), size)[0] for line in lines)
    return [sum(b.shortest for b in blocks) for reading in best for blocks in reading.values]


def _shifted(seen: ReadNumeral, shift: float) -> ReadNumeral:
    numeral = seen.numeral
    joints = tuple(odds + shift for odds in numeral.joints)
    return seen._replace(numeral=replace(numeral, apart=numeral.apart - shift, joints=joints))


def _as_read(line: list[ReadNumeral]) -> list[int]:
    return [_length(seen) for seen in line if seen.numeral.belongs > 0]


def _length(seen: ReadNumeral) -> int:
    return int(seen.recognition.best) if seen.recognition.best.isdigit() else 0


def _legible_share(lines: list[list[ReadNumeral]]) -> float:
    legible = [s.recognition.legibility > LEGIBLE for s in chain(*lines) if s.numeral.belongs > 0]
    return sum(legible) / max(len(legible), 1)


def _readings(line: list[ReadNumeral], ink_costs: list[Array], size: int) -> list[LineReading]:
    """A line's likeliest readings, by beam search. A step reads one numeral, or two as one."""
    beams, is_alone = [[LineReading(0.0, ())]], len(_as_read(line)) <= 1
    for end, (seen, inks) in enumerate(zip(line, ink_costs, strict=True)):
        values = list(_values(seen, inks, is_alone, size))
        most = min(cost for cost, _ in values) + MOST_COST
        steps = [
            LineReading(before.cost + cost, (*before.values, blocks))
            for cost, blocks in values
            if cost < most
            for before in beams[end]
        ]
        if end and (cost := line[end - 1].numeral.apart) < MOST_COST:
            text = line[end - 1].recognition.best + seen.recognition.best
            if _is_length(text) and int(text) <= size:
                joined = (), (Block(int(text), 1 + int(inks.argmin())),)
                steps += [LineReading(r.cost + cost, r.values + joined) for r in beams[end - 1]]
        beams.append(heapq.nsmallest(BEAM, steps, key=lambda step: step.cost))
    distinct: dict[Blocks, LineReading] = {}
    for last in beams[-1]:
        reading = last._replace(cost=last.cost - beams[-1][0].cost)
        if reading.cost < MOST_COST:
            distinct.setdefault(reading.blocks, reading)
    return list(distinct.values())[:MOST_READINGS]


def _values(
    seen: ReadNumeral, ink_costs: Array, is_alone: bool, size: int
) -> Iterator[tuple[float, Blocks]]:
    """The blocks that one numeral may stand for, each with its cost."""
    numeral, recognition = seen
    odds = numeral.belongs + LEGIBILITY_WEIGHT * math.log(
        max(recognition.legibility, LEAST_LEGIBILITY)
    )
    yield max(odds, 0), ()
    least = min((cost for cost, _ in _partings(recognition.best, numeral.joints, size)), default=0)
    for text, chance in recognition.chances.items():
        cost = max(-odds, 0) - math.log(chance)
        # A `?` fits any solution, so it would mend every misreading if it could be a runner-up.
        if cost > 2 * MOST_COST or ("?" in text and text != recognition.best):
            continue
        if text == "0" and is_alone:
            yield cost, ()
        for parting, lengths in _partings(text, numeral.joints, size):
            for ink in np.flatnonzero(ink_costs < MOST_COST).tolist():
                blocks = tuple(Block(length, 1 + ink) for length in lengths)
                yield cost + max(parting - least, 0) + float(ink_costs[ink]), blocks


def _partings(
    text: str, joints: tuple[float, ...], size: int
) -> Iterator[tuple[float, Sequence[int | None]]]:
    """The ways to part a text into lengths, each with its cost. None is a `?`."""
    if text == "?":
        yield 0, [None]
    if not text.isdigit() or len(text) > MOST_DIGITS:
        return
    if len(joints) != len(text) - 1:  # some digits touch, or one is broken
        joints = (min(joints, default=math.inf),) * (len(text) - 1)
    for is_cut in product((False, True), repeat=len(joints)):
        cuts = [0, *compress(range(1, len(text)), is_cut), len(text)]
        parts = [text[start:end] for start, end in pairwise(cuts)]
        if all(map(_is_length, parts)):
            lengths = list(map(int, parts))
            # However close its digits are set, a number is no longer than its line.
            is_too_long = max(lengths) > size and min(joints, default=math.inf) < math.inf
            yield sum(compress(joints, is_cut)) + TOO_LONG_COST * is_too_long, lengths


def _is_length(text: str) -> bool:
    return bool(re.fullmatch("[1-9][0-9]{0,2}", text))
