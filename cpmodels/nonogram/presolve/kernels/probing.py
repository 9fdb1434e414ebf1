"""Probing: try each colour of a cell, run line logic, and keep what all surviving tries agree on.

A probe is repeated only if a line that it touched has changed since. Narrowing the board can
only make a probe stronger, so the end result does not depend on the order of the cells.
"""

import numpy as np

from cpmodels.nonogram.presolve.kernels.bits import lowest_bit
from cpmodels.nonogram.presolve.kernels.jit import kernel, step
from cpmodels.nonogram.presolve.kernels.propagation import disturb, propagate, remove
from cpmodels.nonogram.presolve.kernels.state import (
    CLOCK,
    CONTRADICTION,
    CURSOR,
    ONE,
    PAUSED,
    QUIET,
    STABLE,
    TOUCHED,
    WAITING,
    WORK,
    ZERO,
    Probes,
    State,
    Words,
)

BRANCH_WORK = 100_000_000  # only on huge boards is a probe this long, and it must not block Ctrl-C


@step
def copy_touched(state: State, source: Words, target: Words) -> None:
    """End a round of propagation: undo it, or settle it, by the direction of the copy."""
    for index in range(state.counters[TOUCHED]):
        line = state.touched[index]
        state.flags[line] = 0
        for slot in range(source.shape[1]):
            target[line, slot] = source[line, slot]
    state.counters[TOUCHED] = state.counters[WAITING] = 0


@step
def allows(state: State, row: int, column: int, colour: int) -> bool:
    word = state.masks[row, colour * state.words + (column >> 6)]
    return bool(word >> np.uint64(column & 63) & ONE)


@step
def is_due(state: State, probes: Probes, cell: int) -> bool:
    """Is the cell open, and has a line that its last probe touched changed since?"""
    row, column = divmod(cell, state.width)
    choices = 0
    for colour in range(state.colours):
        choices += allows(state, row, column, colour)
    if choices < 2:
        return False
    for axis in range(2):
        lines = probes.depends_on[cell, axis]
        while lines:
            if probes.changed_at[axis, lowest_bit(lines)] >= probes.probed_at[cell]:
                return True
            lines &= lines - ONE
    return bool(probes.probed_at[cell] == 0)


@step
def try_colours(state: State, probes: Probes, cell: int) -> tuple[int, int]:
    """Try each colour of a cell. Returns how many survive, and how many lines the first touched."""
    row, column = divmod(cell, state.width)
    survivors = candidates = 0
    probes.depends_on[cell, 0] = probes.depends_on[cell, 1] = ZERO
    for colour in range(state.colours):
        if not allows(state, row, column, colour):
            continue
        disturb(state, row)
        for other in range(state.colours):
            if other != colour:
                remove(state, row, other, column >> 6, ONE << np.uint64(column & 63))
        # A branch that is cut short survives, and what it has deduced so far still follows.
        survives = propagate(state, state.counters[WORK] + BRANCH_WORK) != CONTRADICTION
        for index in range(state.counters[TOUCHED]):
            line = state.touched[index]
            probes.depends_on[cell, int(line >= state.height)] |= ONE << np.uint64(line & 63)
            if survives and survivors == 0:
                probes.candidates[index], probes.branches[line] = line, 0
                candidates += 1
            if survives:
                probes.branches[line] += 1
                for slot in range(state.masks.shape[1]):
                    earlier = probes.merged[line, slot] if survivors else ZERO
                    probes.merged[line, slot] = earlier | state.masks[line, slot]
        survivors += survives
        copy_touched(state, state.settled, state.masks)
    return survivors, candidates


@step
def keep_agreement(state: State, probes: Probes, survivors: int, candidates: int) -> None:
    """Rule out whatever every surviving branch ruled out."""
    for index in range(candidates):
        line = probes.candidates[index]
        if probes.branches[line] == survivors:
            for slot in range(state.masks.shape[1]):
                unused = state.masks[line, slot] & ~probes.merged[line, slot]
                if unused:
                    remove(state, line, slot // state.words, slot % state.words, unused)
                    disturb(state, line)


@kernel
def probe(state: State, probes: Probes, work: int) -> int:
    """Probe cell after cell until a whole lap changes nothing. After a pause, call it again."""
    counters, cells = state.counters, state.height * state.width
    work_limit = counters[WORK] + work
    while True:
        outcome = propagate(state, work_limit)
        if outcome != STABLE:
            return outcome
        for index in range(counters[TOUCHED]):
            line = state.touched[index]
            probes.changed_at[int(line >= state.height), line & 63] = counters[CLOCK]
            counters[QUIET] = 0
        copy_touched(state, state.masks, state.settled)
        while counters[QUIET] < cells and not is_due(state, probes, counters[CURSOR]):
            counters[CURSOR] = (counters[CURSOR] + 1) % cells
            counters[QUIET] += 1
            counters[WORK] += 5
        if counters[QUIET] >= cells:
            return STABLE
        if counters[WORK] >= work_limit:
            return PAUSED
        counters[CLOCK] += 1
        probes.probed_at[counters[CURSOR]] = counters[CLOCK]
        survivors, candidates = try_colours(state, probes, counters[CURSOR])
        if survivors == 0:
            return CONTRADICTION
        keep_agreement(state, probes, survivors, candidates)
