"""Nonograms, the way a person solves them: overlap first, and a guess when stuck."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import groupby, pairwise
from math import comb
from typing import Any

Clue = Sequence[Any]  # of lengths, "?" for an unknown length, or (length or None, colour) pairs
Block = tuple[int | None, int]
Line = Sequence[int]  # of colours
Grid = Sequence[Line]

EMPTY, UNKNOWN = 0, -1


def is_solution(
    rows: Sequence[Clue], columns: Sequence[Clue], grid: Grid, givens: Grid | None = None
) -> bool:
    """Does the grid meet every clue, and agree with the givens?"""
    return (
        len(grid) == len(rows)
        and all(len(line) == len(columns) for line in grid)
        and all(map(meets, grid, rows))
        and all(map(meets, transpose(grid), columns))
        and (givens is None or all(map(agrees, grid, givens)))
    )


def meets(line: Line, clue: Clue) -> bool:
    """Are the runs in this line the blocks of the clue?"""
    if {EMPTY, 1}.issuperset(line):  # black and white has a quick way to say yes
        lengths = [len(run) for run in bytes(list(line)).split(b"\0") if run]
        if lengths == list(clue):
            return True
    runs = [(len(list(run)), colour) for colour, run in groupby(line) if colour != EMPTY]
    wanted = blocks(clue)
    return runs == wanted or (
        len(runs) == len(wanted)
        and all(block in (run, (None, run[1])) for run, block in zip(runs, wanted, strict=True))
    )


def agrees(line: Line, known: Line) -> bool:
    """Does the line have the right colour wherever one is known?"""
    return all(cell in (colour, UNKNOWN) for colour, cell in zip(line, known, strict=True))


def blocks(clue: Clue) -> list[Block]:
    """The clue as (length, colour) pairs. A zero stands for no block at all."""
    return [
        (item, 1) if isinstance(item, int) else (None, 1) if item == "?" else (item[0], item[1])
        for item in clue
        if item != 0
    ]


def transpose(grid: Grid) -> list[Line]:
    """The columns of a grid."""
    return list(zip(*grid, strict=True))


def slack(clue: Clue, size: int) -> int:
    """How many cells are left over when the blocks are packed as tightly as they go."""
    wanted = blocks(clue)
    gaps = sum(left[1] == right[1] for left, right in pairwise(wanted))
    return size - gaps - sum(length or 1 for length, _ in wanted)


def count_placements(clue: Clue, size: int) -> int:
    """How many placements there are: the ways to share the slack among gaps and unknown lengths."""
    dividers = sum(2 if length is None else 1 for length, _ in blocks(clue))
    spare = slack(clue, size)
    return comb(spare + dividers, dividers) if spare >= 0 else 0


def placements(clue: Clue, size: int) -> Iterator[Line]:
    """Every line of this size that meets the clue."""
    beginnings: list[tuple[list[int], list[Block]]] = [([], blocks(clue))]
    while beginnings:
        line, wanted = beginnings.pop()
        room = size - len(line)
        if not wanted:
            yield line + [EMPTY] * room
            continue
        (length, colour), *rest = wanted
        gap = [EMPTY] if rest and rest[0][1] == colour else []
        spare = slack(wanted, room)
        for skip in range(spare + 1):
            for run in [length] if length else range(1, spare - skip + 2):
                beginnings.append((line + [EMPTY] * skip + [colour] * run + gap, rest))


def overlap(lines: Iterable[Line]) -> Line:
    """The cells on which all these lines agree."""
    return reduce(lambda a, b: [x if x == y else UNKNOWN for x, y in zip(a, b, strict=True)], lines)


def solutions(
    rows: Sequence[Clue],
    columns: Sequence[Clue],
    givens: Grid | None = None,
    tick: Callable[[], None] = lambda: None,
) -> Iterator[list[list[int]]]:
    """Every solution. `tick` is called as the work goes on, and may raise to end it."""

    def listed(clue: Clue, known: Line) -> list[Line]:
        return [line for line in ticking(placements(clue, len(known)), tick) if agrees(line, known)]

    known = givens or [[UNKNOWN] * len(columns)] * len(rows)
    guesses = [(list(map(listed, rows, known)), list(map(listed, columns, transpose(known))))]
    while guesses:
        across, down = deduce(*guesses.pop(), tick)
        if not all(across + down):
            continue
        stuck = [row for row, lines in enumerate(across) if len(lines) > 1]
        if not stuck:
            yield [list(lines[0]) for lines in across]
            continue
        row = min(stuck, key=lambda row: len(across[row]))
        for guess in (across[row][1:], across[row][:1]):
            guesses.append(([*across[:row], guess, *across[row + 1 :]], down))


Choices = list[list[Line]]  # for each row, or for each column, the placements still possible


def deduce(across: Choices, down: Choices, tick: Callable[[], None]) -> tuple[Choices, Choices]:
    """Drop placements that contradict the overlap of the crossing lines, until none does."""

    def sift(choices: Choices, crossing: Choices) -> Choices:
        overlaps = [overlap(ticking(lines, tick)) for lines in crossing]
        return [
            [line for line in ticking(lines, tick) if agrees(line, known)]
            for lines, known in zip(choices, transpose(overlaps), strict=True)
        ]

    before = None
    while all(across + down) and (across, down) != before:
        before = across, down
        across = sift(across, down)
        down = sift(down, across) if all(across) else down
    return across, down


def ticking(lines: Iterable[Line], tick: Callable[[], None]) -> Iterator[Line]:
    """The lines, with a tick before each."""
    for line in lines:
        tick()
        yield line
