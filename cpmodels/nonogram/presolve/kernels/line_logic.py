"""Line logic and probing, compiled. `lines.py` and `presolve/probing.py` have the plain twins.

numba's cache notices a change only in a kernel's own file. So the steps all stand in this one,
and a test keeps the imported modules' digest here: a45b6f5b.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmodels.nonogram.presolve.kernels.bits import (
    Bits,
    Words,
    is_empty,
    load,
    lowest_bit,
    mirrored,
    one_in_64_bits,
    one_in_128_bits,
    one_in_256_bits,
    one_in_1024_bits,
    store,
)
from cpmodels.nonogram.presolve.kernels.jit import kernel, step

Numbers = NDArray[np.int64]

# numba turns a mix of signed and unsigned integers into a float, so work on words uses these.
ZERO, ONE = np.uint64(0), np.uint64(1)

STABLE, CONTRADICTION, PAUSED = range(3)  # how a kernel ends
IN_QUEUE, IS_TOUCHED = 1, 2

# The slots of `State.counters`. Work is counted in whole `NANOSECOND`s.
HEAD, WAITING, TOUCHED, WORK, CLOCK, CURSOR, QUIET = range(7)
COUNTERS = 7


class State(NamedTuple):
    """A board and its clues. Bit p of `masks[line, colour * words + w]` is cell 64 * w + p."""

    height: int
    width: int
    colours: int
    words: int
    first_block: Numbers  # by line, into `blocks`
    blocks: Numbers  # rows of length (0 if unknown) and colour
    masks: Words
    flat: Words  # the same memory as `masks`
    settled: Words  # the masks outside any probe
    queue: Numbers  # a ring of the lines that wait to be narrowed
    touched: Numbers  # the lines whose masks may differ from `settled`
    flags: Numbers  # by line: IN_QUEUE and IS_TOUCHED
    counters: Numbers
    used: Words  # one line's masks, as a line solver leaves them
    steps: Words  # for each block of one line: the positions that reach it, and its ends


class Probes(NamedTuple):
    """What probing keeps from one probe to the next."""

    merged: Words  # by line: the union of the masks in the surviving branches
    branches: Numbers  # by line: how many surviving branches touched it
    candidates: Numbers  # the lines that the first surviving branch touched
    probed_at: Numbers  # by cell
    depends_on: Words  # by cell: the rows, and the columns, that its probe touched, modulo 64
    changed_at: Numbers  # for rows, and for columns, modulo 64


# One line, by the method of `lines.py`.


@step
def slide(origins: Bits, cells: Bits) -> Bits:
    """The positions reached from `origins` by crossing any number of `cells`."""
    return ((cells + (origins & cells)) ^ cells) | origins


@step
def cells_between(origins: Bits, targets: Bits, cells: Bits) -> Bits:
    """The `cells` crossed on some way from one of the `origins` to one of the `targets`."""
    backward = mirrored(slide(mirrored(targets >> 1), mirrored(cells)))
    return slide(origins, cells) & backward & cells


@step
def fits(cells: Bits, length: int) -> Bits:
    """The positions that `length` of the `cells` follow in a row."""
    done = 1
    while 2 * done < length:
        cells = cells & cells >> done
        done *= 2
    return cells & cells >> (length - done)


@step
def cover(starts: Bits, length: int) -> Bits:
    """The cells under a block of this length at any of the `starts`."""
    done = 1
    while 2 * done < length:
        starts = starts | starts << done
        done *= 2
    return starts | starts << (length - done)


@step
def narrow(state: State, line: int, size: int, one: Bits) -> bool:
    """Leave in `state.used` the colours that some placement uses. False if there is none."""
    blocks, steps, used, words = state.blocks, state.steps, state.used, state.words
    first, stop = state.first_block[line], state.first_block[line + 1]
    masks = line * state.colours * words
    empty, ends, previous = load(state.flat, masks, words, one), one, 0
    for block in range(first, stop):
        length, colour = int(blocks[block, 0]), blocks[block, 1]
        at = 2 * (block - first) * words
        reached = slide((ends & empty) << 1 if colour == previous else ends, empty)
        allowed = load(state.flat, masks + colour * words, words, one)
        if length == 0:
            ends = slide((reached & allowed) << 1, allowed)
        else:
            ends = (reached & fits(allowed, length)) << length
        store(steps, at, words, reached)
        store(steps, at + words, words, ends)
        previous = colour
    starts, following, gaps = one << size, 0, one ^ one
    if is_empty(slide(ends, empty) & starts):
        return False
    for block in range(stop - 1, first - 1, -1):
        length, colour = int(blocks[block, 0]), blocks[block, 1]
        at = 2 * (block - first) * words
        ends = load(steps, at + words, words, one)
        between = cells_between(ends, starts, empty)
        ends = ends & (between if colour == following else between | starts)
        if length == 0:
            reached = load(steps, at, words, one)
            allowed = load(state.flat, masks + colour * words, words, one)
            inside = cells_between(reached, ends, allowed)
            starts = reached & inside
        else:
            starts = ends >> length
            inside = cover(starts, length)
        store(used, colour * words, words, load(used, colour * words, words, one) | inside)
        gaps, following = gaps | between, colour
    store(used, 0, words, gaps | cells_between(one, starts, empty))
    return True


@step
def narrow_any(state: State, line: int) -> bool:
    """`narrow`, on the fewest bits that hold the line's positions."""
    size = state.width if line < state.height else state.height
    blocks = state.first_block[line + 1] - state.first_block[line]
    state.counters[WORK] += 40 + 16 * blocks * (size // 64 + 1)
    if size < 64:
        return narrow(state, line, size, one_in_64_bits())
    if size < 128:
        return narrow(state, line, size, one_in_128_bits())
    if size < 256:
        return narrow(state, line, size, one_in_256_bits())
    return narrow(state, line, size, one_in_1024_bits())


# A whole board: narrow a line, then the lines that it changed.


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
        is_met = narrow_any(state, line)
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


# Probing: try each colour of a cell, run line logic, and keep what all surviving tries agree on.
# A probe is repeated only if a line that it touched has changed since. Narrowing the board can
# only make a probe stronger, so the end result does not depend on the order of the cells.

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
def suppose(state: State, row: int, column: int, colour: int, keep: bool) -> None:
    """Rule out a cell's other colours or, unless `keep`, this one."""
    disturb(state, row)
    for other in range(state.colours):
        if (other != colour) == keep:
            remove(state, row, other, column >> 6, ONE << np.uint64(column & 63))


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
        suppose(state, row, column, colour, True)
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
            counters[WORK] += 10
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


# Weighing tries, for the search for proofs. None is cut short, since its gain must be exact.

NO_LIMIT = 2**60


@kernel
def weigh(state: State, paints: Numbers, keep: bool, gains: Numbers, first: int, work: int) -> int:
    """Note how many colours each paint rules out, unless it fails. Returns where it has paused."""
    work_limit = state.counters[WORK] + work
    for index in range(first, len(paints)):
        if state.counters[WORK] >= work_limit:
            return index
        suppose(state, paints[index, 0], paints[index, 1], paints[index, 2], keep)
        if propagate(state, state.counters[WORK] + NO_LIMIT) == STABLE:
            for touched in range(state.counters[TOUCHED]):
                line = state.touched[touched]
                for slot in range(state.masks.shape[1] if line < state.height else 0):
                    lost = state.settled[line, slot] ^ state.masks[line, slot]
                    while lost:
                        gains[index] += 1
                        lost &= lost - ONE
        copy_touched(state, state.settled, state.masks)
    return len(paints)
