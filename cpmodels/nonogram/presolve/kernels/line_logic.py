"""Line logic and probing, compiled. `lines.py` and `presolve/probing.py` have the plain twins.

numba's cache notices a change only in a kernel's own file. So the steps all stand in this one,
and a test keeps the imported modules' digest here: cc230832.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from cpmodels.nonogram.presolve.kernels.jit import kernel, step

Words = NDArray[np.uint64]
Numbers = NDArray[np.int64]

# numba turns a mix of signed and unsigned integers into a float, so bit work uses these.
ZERO, ONE, TWO, LAST = (np.uint64(n) for n in (0, 1, 2, 63))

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
    settled: Words  # the masks outside any probe
    queue: Numbers  # a ring of the lines that wait to be narrowed
    touched: Numbers  # the lines whose masks may differ from `settled`
    flags: Numbers  # by line: IN_QUEUE and IS_TOUCHED
    counters: Numbers
    used: Words  # one line's masks, as a line solver leaves them
    scratch: Words


class Probes(NamedTuple):
    """What probing keeps from one probe to the next."""

    merged: Words  # by line: the union of the masks in the surviving branches
    branches: Numbers  # by line: how many surviving branches touched it
    candidates: Numbers  # the lines that the first surviving branch touched
    probed_at: Numbers  # by cell
    depends_on: Words  # by cell: the rows, and the columns, that its probe touched, modulo 64
    changed_at: Numbers  # for rows, and for columns, modulo 64


# Two processor instructions that numba has no name for. Without the JIT they run as written.


def lowest_bit(word: np.uint64) -> int:
    """The position of the lowest set bit."""
    return (int(word) & -int(word)).bit_length() - 1


def mirrored(word: np.uint64) -> np.uint64:
    """The 64 bits in the opposite order."""
    return np.uint64(int(f"{int(word):064b}"[::-1], 2))


@intrinsic  # type: ignore[untyped-decorator]
def _count_trailing_zeros(_context: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.uint64), emit


@intrinsic  # type: ignore[untyped-decorator]
def _reverse_bits(_context: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.bitreverse(arguments[0])

    return types.uint64(types.uint64), emit


overload(lowest_bit)(lambda word: lambda word: _count_trailing_zeros(word))
overload(mirrored)(lambda word: lambda word: _reverse_bits(word))


# A line of up to 63 cells, on one word, by the method of `lines.py`.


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
    words = state.words  # the board's other lines may be longer
    first, stop = state.first_block[line], state.first_block[line + 1]
    empty, ends, previous = masks[line, 0], ONE, 0
    for block in range(first, stop):
        length, colour = blocks[block, 0], blocks[block, 1]
        reached = slide((ends & empty) << ONE if colour == previous else ends, empty)
        allowed = masks[line, colour * words]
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
            inside = cells_between(reached, ends, masks[line, colour * words])
            starts = reached & inside
        else:
            starts = ends >> np.uint64(length)
            inside = cover(starts, length)
        used[colour * words] |= inside
        gaps, following = gaps | between, colour
    used[0] = gaps | cells_between(ONE, starts, empty)
    return True


# A line of any length: run the clue's automaton (see `models/automaton.py`), with one bit for each
# state. All states take a step at once, by a shift, and unlike a slide along the line that needs
# nothing but the top bits of the word before.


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
    state.counters[WORK] += 8 * size * span * state.colours
    return bool(accepted)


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
        size = state.width if line < state.height else state.height
        counters[WORK] += 40 + 16 * (state.first_block[line + 1] - state.first_block[line])
        is_met = narrow_short(state, line, size) if size < 64 else narrow_long(state, line, size)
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
