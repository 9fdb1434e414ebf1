"""Line logic over a whole board: narrow a line, then the lines that it changed."""

import numpy as np

from cpmodels.nonogram.presolve.kernels.bits import lowest_bit
from cpmodels.nonogram.presolve.kernels.jit import kernel, step
from cpmodels.nonogram.presolve.kernels.long_lines import narrow_long
from cpmodels.nonogram.presolve.kernels.short_lines import narrow_short
from cpmodels.nonogram.presolve.kernels.state import (
    CONTRADICTION,
    HEAD,
    IN_QUEUE,
    IS_TOUCHED,
    ONE,
    PAUSED,
    STABLE,
    TOUCHED,
    WAITING,
    WORK,
    ZERO,
    State,
)


@step
def disturb(state: State, line: int) -> None:
    """Note that a line's masks have changed, and queue it."""
    flags, counters = state.flags[line], state.counters
    if not flags & IN_QUEUE:
        state.queue[(counters[HEAD] + counters[WAITING]) & (len(state.queue) - 1)] = line
        counters[WAITING] += 1
    if not flags & IS_TOUCHED:
        state.touched[counters[TOUCHED]] = line
        counters[TOUCHED] += 1
    state.flags[line] = IN_QUEUE | IS_TOUCHED


@step
def remove(state: State, line: int, colour: int, word: int, cells: np.uint64) -> None:
    """Rule a colour out for some cells of a line, in the lines that cross them too."""
    state.masks[line, colour * state.words + word] &= ~cells
    first, place = (state.height, line) if line < state.height else (0, line - state.height)
    while cells:
        crossing = first + 64 * word + lowest_bit(cells)
        state.masks[crossing, colour * state.words + (place >> 6)] &= ~(
            ONE << np.uint64(place & 63)
        )
        disturb(state, crossing)
        cells &= cells - ONE


@kernel
def propagate(state: State, work_limit: int) -> int:
    """Narrow the queued lines until none changes, one is impossible, or the work is used up."""
    counters, used = state.counters, state.used
    while counters[WAITING]:
        if counters[WORK] >= work_limit:
            return PAUSED
        line = state.queue[counters[HEAD]]
        size = state.width if line < state.height else state.height
        counters[WORK] += 20 + 8 * (state.first_block[line + 1] - state.first_block[line])
        is_met = (
            narrow_short(state, line, size) if state.words == 1 else narrow_long(state, line, size)
        )
        for colour in range(state.colours):
            for word in range(state.words):
                slot = colour * state.words + word
                unused, used[slot] = state.masks[line, slot] & ~used[slot], ZERO
                if is_met and unused:
                    remove(state, line, colour, word, unused)
        if not is_met:
            return CONTRADICTION  # the line stays at the head of the queue, to be named
        state.flags[line] &= ~IN_QUEUE
        counters[HEAD] = (counters[HEAD] + 1) & (len(state.queue) - 1)
        counters[WAITING] -= 1
    return STABLE
