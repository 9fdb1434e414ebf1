"""How unlikely an answer is, in nats: its slips, its picture and its size.

This only ranks answers that are all correct. The figures for slips are judgements of how people
type, and `benchmarks/slips.py` shows how the ranking does with them.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import lgamma

from cpmodels.nonogram.explaining.edits import Edit, Slip
from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.picture import Picture

# A slip that invents a number must also hit on the one that was typed, so it is the less likely.
SLIP_COSTS: dict[Slip, float] = {
    "missing": 0.0,
    "joined": 0.0,
    "skipped": 0.0,
    "repeated": 0.0,
    "exchanged": 0.0,
    "swapped": 0.5,
    "recoloured": 0.5,
    "changed": 0.5,
    "extra": 1.0,
    "split": 1.0,
    "rewritten": 8.0,
}
FAR_OFF = 1.5  # added for a number that is out by more than 1, or an extra one that is no repeat
ROUND = 5  # cells: most published puzzles have sides that are multiples of this
NOT_ROUND = 12.0  # more than a picture saves by having a line fewer to describe


def surprise(edits: Iterable[Edit], solution: Picture) -> float:
    """How unlikely it is that this was the puzzle on the page."""
    sides = sum(NOT_ROUND for side in (solution.width, solution.height) if side % ROUND)
    return sum(map(slip_cost, edits)) + picture_cost(solution) + sides


def slip_cost(edit: Edit) -> float:
    """How unlikely it is that the right clue was typed as it was."""
    cost = SLIP_COSTS[edit.slip]
    if edit.slip == "changed":
        pairs = zip(edit.typed, edit.blocks, strict=True)
        return cost + FAR_OFF * any(abs(a.shortest - b.shortest) > 1 for a, b in pairs)
    if edit.slip == "extra":
        [extra] = Counter(edit.typed) - Counter(edit.blocks)
        return cost + FAR_OFF * ((extra, extra) not in pairwise(edit.typed))
    return cost


def picture_cost(picture: Picture) -> float:
    """The picture's description length. Stray cells and broken strokes make it longer."""
    turned = list(zip(*picture.cells, strict=True))[::-1]
    return sum(_code_length(rows, len(picture.palette)) for rows in (picture.cells, turned)) / 2


def _code_length(rows: Sequence[Sequence[int]], colours: int) -> float:
    """The nats needed to encode the cells, each predicted from four neighbours.

    The Krichevsky-Trofimov estimator learns from the picture itself, so it suits thin lines and
    solid shapes alike.
    """
    framed = [(EMPTY,) * (len(rows[0]) + 2), *((EMPTY, *row, EMPTY) for row in rows)]
    seen: Counter[tuple[int, ...]] = Counter()
    for above, row in pairwise(framed):
        seen.update(zip(above, above[1:], above[2:], row, row[1:], strict=False))
    contexts: Counter[tuple[int, ...]] = Counter()
    for pattern, count in seen.items():
        contexts[pattern[:-1]] += count
    length = sum(lgamma(count + colours / 2) - lgamma(colours / 2) for count in contexts.values())
    return length - sum(lgamma(count + 1 / 2) - lgamma(1 / 2) for count in seen.values())
