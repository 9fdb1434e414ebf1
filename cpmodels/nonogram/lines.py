"""Line logic on Python integers: any length, any colours, and nothing to import or compile.

A set of positions is a bit mask. Position p is the boundary just before cell p, so a line of n
cells has positions 0 to n. A forward pass finds where each block can lie given the blocks before
it, and a backward pass keeps the places from which the rest of the clue can be finished. What is
left is exactly what some placement uses, so every cell that the line forces is found.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import and_

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board, Masks, Span
from cpmodels.nonogram.clues import Block, Line
from cpmodels.nonogram.palette import EMPTY

LineRule = Callable[[int, Masks], Masks | None]
"""From a line's number and masks to narrower masks, or to None if its clue cannot be met."""

Revision = tuple[int, int, Masks, Masks | None, Sequence[int]]
"""The round, a line, its masks before and after, and the crossing lines that changed with it."""


def revisions(
    board: Board, first: Iterable[int], rule: LineRule, budget: Budget, at_once: bool = False
) -> Iterator[Revision]:
    """The propagation loop: apply a rule to the `first` lines, then to those that they change.

    It yields each look at a line, and ends when none is waiting or one has failed. With `at_once`,
    the lines of a round all see the board as the round found it, so their order does not matter.
    """
    waiting, round_ = dict.fromkeys(first), 0
    while due := list(waiting):
        round_, seen = round_ + 1, board.masks
        if at_once:
            waiting, seen = {}, list(seen)
        for number in due:
            budget.check()
            if not at_once:
                del waiting[number]
            after = rule(number, before := seen[number])
            if after is None:
                yield round_, number, before, None, ()
                return
            crossing: Sequence[int] = ()
            if after != before:
                merged = tuple(map(and_, after, board.masks[number])) if at_once else after
                crossing = board.narrow(number, merged)
                waiting.update(dict.fromkeys(crossing))
            yield round_, number, before, after, crossing


def propagate(board: Board, budget: Budget, lines: Iterable[int] | None = None) -> Line | None:
    """Narrow `lines` (by default all), and those they affect, until none changes.

    Returns the line that can no longer meet its clue, if there is one.
    """
    clued = board.puzzle.lines

    def rule(number: int, masks: Masks) -> Masks | None:
        return narrow(clued[number].blocks, masks, clued[number].size)

    first = range(len(clued)) if lines is None else lines
    for _, number, _, after, _ in revisions(board, first, rule, budget):
        if after is None:
            return clued[number]
    return None


def narrow(blocks: Sequence[Block], masks: Masks, size: int) -> Masks | None:
    """The colours that each cell takes in some placement. None if there is no placement."""
    traced = _trace(blocks, masks, size)
    return traced and traced[0]


def spans(blocks: Sequence[Block], masks: Masks, size: int) -> list[Span] | None:
    """Where each block starts and ends in some placement. None if there is no placement."""
    traced = _trace(blocks, masks, size)
    return traced and [Span(*span) for span in reversed(traced[1])]


def _trace(
    blocks: Sequence[Block], masks: Masks, size: int
) -> tuple[Masks, list[tuple[int, int]]] | None:
    """The backward pass: the cells used by each colour, and the blocks' spans, last first."""
    empty = masks[EMPTY]
    steps = _forward(blocks, masks)
    if not _slide(steps[-1][1] if steps else 1, empty) >> size & 1:
        return None
    used, found = [0] * len(masks), []
    starts, following = 1 << size, EMPTY  # the end of the line stands in for a next block
    for (length, colour), (reached, ends) in zip(reversed(blocks), reversed(steps), strict=True):
        between = _cells_between(ends, starts, empty)
        used[EMPTY] |= between
        ends &= between if colour == following else between | starts
        if length:
            starts = ends >> length
            used[colour] |= _cover(starts, length)
        else:
            inside = _cells_between(reached, ends, masks[colour])
            starts = reached & inside
            used[colour] |= inside
        found.append((starts, ends))
        following = colour
    used[EMPTY] |= (1 << starts.bit_length() - 1) - 1  # all before the first block's last start
    return tuple(used), found


def _forward(blocks: Sequence[Block], masks: Masks) -> list[tuple[int, int]]:
    """For each block, the positions that the blocks before it can reach, and where it can end."""
    empty = masks[EMPTY]
    steps, ends, previous = [], 1, EMPTY
    for length, colour in blocks:
        reached = _slide((ends & empty) << 1 if colour == previous else ends, empty)
        allowed = masks[colour]
        if length is None:
            ends = _slide((reached & allowed) << 1, allowed)
        else:
            ends = (reached & _fits(allowed, length)) << length
        steps.append((reached, ends))
        previous = colour
    return steps


def _slide(origins: int, cells: int) -> int:
    """The positions reached from `origins` by crossing any number of `cells`.

    Adding a bit to a run of ones carries to the end of the run, and flips everything on the way.
    """
    return ((cells + (origins & cells)) ^ cells) | origins


def _cells_between(origins: int, targets: int, cells: int) -> int:
    """The `cells` crossed on some way from one of the `origins` to one of the `targets`."""
    crossable = _slide(origins, cells) & cells
    crossed, step = targets >> 1 & crossable, 1
    # No carry runs backward, so spread by 1, 2, 4... cells, while a run is still that long.
    while grown := crossed >> step & crossable:
        crossed |= grown
        crossable &= crossable >> step
        step *= 2
    return crossed


def _fits(cells: int, length: int) -> int:
    """The positions that `length` of the `cells` follow in a row."""
    done = 1
    while 2 * done < length:
        cells &= cells >> done
        done *= 2
    return cells & cells >> (length - done)


def _cover(starts: int, length: int) -> int:
    """The cells under a block of this length at any of the `starts`."""
    done = 1
    while 2 * done < length:
        starts |= starts << done
        done *= 2
    return starts | starts << (length - done)
