"""Line logic at any length: run the clue's automaton, with one bit for each of its states.

The states are those of `models/automaton.py`. All of them take a step at once, by a shift, and
unlike a slide along the line that needs nothing but the top bits of the word before.
"""

import numpy as np

from cpmodels.nonogram.presolve.kernels.jit import step
from cpmodels.nonogram.presolve.kernels.state import (
    LAST,
    ONE,
    TWO,
    WORK,
    ZERO,
    State,
    Words,
)


@step
def set_bit(table: Words, row: int, position: int) -> None:
    table[row, position >> 6] |= ONE << np.uint64(position & 63)


@step
def lay_out_automaton(state: State, line: int) -> int:
    """Fill the first rows of `scratch` with sets of states, and return the last state.

    Row c has the states entered on colour c. The next row has those that loop, and the one after
    has those that can be entered from two states back, skipping the gap before them.
    """
    table, loops, skips = state.scratch, state.colours, state.colours + 1
    for row in range(skips + 1):
        for word in range(table.shape[1]):
            table[row, word] = ZERO
    last, previous = 0, 0
    set_bit(table, 0, 0)
    set_bit(table, loops, 0)
    for block in range(state.first_block[line], state.first_block[line + 1]):
        length, colour = state.blocks[block, 0], state.blocks[block, 1]
        if previous != 0 and previous != colour:
            set_bit(table, skips, last + 1)
        for _ in range(max(length, 1)):
            last += 1
            set_bit(table, colour, last)
        if length == 0:
            set_bit(table, loops, last)
        last, previous = last + 1, colour
        set_bit(table, 0, last)
        set_bit(table, loops, last)
    return last


@step
def reach_forward(state: State, line: int, size: int, span: int) -> None:
    """Leave in row `colours + 2 + p` of `scratch` the states that p cells can lead to."""
    table, loops, skips = state.scratch, state.colours, state.colours + 1
    start = skips + 1
    for word in range(span):
        table[start, word] = ONE if word == 0 else ZERO
    for p in range(size):
        below = ZERO  # the word before, whose top bits carry into this one
        for word in range(span):
            allowed, now = ZERO, table[start + p, word]
            for colour in range(state.colours):
                may = state.masks[line, colour * state.words + (p >> 6)] >> np.uint64(p & 63) & ONE
                allowed |= table[colour, word] * may
            moved = now << ONE | below >> LAST | now & table[loops, word]
            skipped = (now << TWO | below >> (LAST - ONE)) & table[skips, word]
            table[start + p + 1, word], below = (moved | skipped) & allowed, now


@step
def keep_backward(state: State, size: int, span: int) -> None:
    """Keep the states that lead on to a kept state, and note their colours in `used`."""
    table, loops, skips = state.scratch, state.colours, state.colours + 1
    start = skips + 1
    for p in range(size - 1, -1, -1):
        above = above_skips = ZERO
        for word in range(span - 1, -1, -1):
            live = table[start + p + 1, word]
            for colour in range(state.colours):
                seen = np.uint64(live & table[colour, word] != ZERO)
                state.used[colour * state.words + (p >> 6)] |= seen << np.uint64(p & 63)
            live_skips = live & table[skips, word]
            moved = live >> ONE | above << LAST | live & table[loops, word]
            table[start + p, word] &= moved | live_skips >> TWO | above_skips << (LAST - ONE)
            above, above_skips = live, live_skips


@step
def narrow_long(state: State, line: int, size: int) -> bool:
    """Leave in `state.used` the colours that some placement uses. For any number of cells."""
    last = lay_out_automaton(state, line)
    span, end = (last >> 6) + 1, state.colours + 2 + size
    reach_forward(state, line, size, span)
    accepted = ZERO
    for word in range(span):  # only the last two states accept
        earlier = min(max(last - 1 - 64 * word, 0), 64)
        state.scratch[end, word] &= ZERO if earlier == 64 else ~ZERO << np.uint64(earlier)
        accepted |= state.scratch[end, word]
    keep_backward(state, size, span)
    state.counters[WORK] += 4 * size * span * state.colours
    return bool(accepted)
