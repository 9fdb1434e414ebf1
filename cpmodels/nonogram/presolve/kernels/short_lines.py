"""Line logic on one 64-bit word, by the method of `presolve/lines.py`."""

import numpy as np

from cpmodels.nonogram.presolve.kernels.bits import mirrored
from cpmodels.nonogram.presolve.kernels.jit import step
from cpmodels.nonogram.presolve.kernels.state import (
    ONE,
    ZERO,
    State,
)


@step
def slide(origins: np.uint64, cells: np.uint64) -> np.uint64:
    """The positions reached from `origins` by crossing any number of `cells`."""
    return ((cells + (origins & cells)) ^ cells) | origins


@step
def cells_between(origins: np.uint64, targets: np.uint64, cells: np.uint64) -> np.uint64:
    """The `cells` crossed on some way from one of the `origins` to one of the `targets`."""
    backward = mirrored(slide(mirrored(targets >> ONE), mirrored(cells)))
    return slide(origins, cells) & backward & cells


@step
def fits(cells: np.uint64, length: int) -> np.uint64:
    """The positions that `length` of the `cells` follow in a row."""
    done = 1
    while 2 * done < length:
        cells &= cells >> np.uint64(done)
        done *= 2
    return cells & cells >> np.uint64(length - done)


@step
def cover(starts: np.uint64, length: int) -> np.uint64:
    """The cells under a block of this length at any of the `starts`."""
    done = 1
    while 2 * done < length:
        starts |= starts << np.uint64(done)
        done *= 2
    return starts | starts << np.uint64(length - done)


@step
def narrow_short(state: State, line: int, size: int) -> bool:
    """Leave in `state.used` the colours that some placement uses. For up to 63 cells."""
    masks, blocks, steps, used = state.masks, state.blocks, state.scratch, state.used
    first, stop = state.first_block[line], state.first_block[line + 1]
    empty, ends, previous = masks[line, 0], ONE, 0
    for block in range(first, stop):
        length, colour = blocks[block, 0], blocks[block, 1]
        reached = slide((ends & empty) << ONE if colour == previous else ends, empty)
        allowed = masks[line, colour]
        if length == 0:
            ends = slide((reached & allowed) << ONE, allowed)
        else:
            ends = (reached & fits(allowed, length)) << np.uint64(length)
        steps[block - first, 0], steps[block - first, 1], previous = reached, ends, colour
    starts, following = ONE << np.uint64(size), 0
    if not slide(ends, empty) & starts:
        return False
    gaps = ZERO
    for block in range(stop - 1, first - 1, -1):
        length, colour = blocks[block, 0], blocks[block, 1]
        reached, ends = steps[block - first, 0], steps[block - first, 1]
        between = cells_between(ends, starts, empty)
        ends &= between if colour == following else between | starts
        if length == 0:
            inside = cells_between(reached, ends, masks[line, colour])
            starts = reached & inside
        else:
            starts = ends >> np.uint64(length)
            inside = cover(starts, length)
        used[colour] |= inside
        gaps, following = gaps | between, colour
    used[0] = gaps | cells_between(ONE, starts, empty)
    return True
