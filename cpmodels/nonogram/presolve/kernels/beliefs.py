"""Sweeps of belief propagation over a black-and-white puzzle, sixteen lines at a time.

A line is a walk through the states of its tightest packing: for the clue `2 1` those are
`.##.#.`, and the walk may linger on each `.`. One sum forward and one backward over all walks
give each cell's odds of being filled. `presolve/belief_propagation.py` describes the method.

Sixteen rows, or sixteen columns, form a group, and each has one lane of the group's tables. Single
precision halves their size. A cell's two weights add up to 1, so that sums cannot overflow.

numba's cache notices a change only in a kernel's own file, so a test keeps the imported modules'
digest here: db98f672.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmodels.nonogram.presolve.kernels.jit import kernel, step
from cpmodels.nonogram.presolve.kernels.lanes import (
    LANES,
    Lanes,
    Table,
    clamp,
    every,
    flush_denormals,
    load,
    rough_power,
    store,
)

SIZE, LAST_STATE, SLACK = range(3)  # the columns of `Network.groups`: the largest in each group

# The rows of `Network.table` for each position of a group: first the cell there, then the state.
MAY_FILL, MAY_REST, NOISE, HEARD, SENT, FIELD, ODDS, FILLS, RESTS, ACCEPTS = range(10)
ROWS = 10

OPEN = 2  # in a picture, beside 0 for empty and 1 for filled

SUREST_MESSAGE = 1e6  # as odds; 1e4 and 1e12 both needed more sweeps
STRONGEST_FIELD = 100.0  # a cell stays free to change its mind when its lines insist
FIELD_MEMORY = 0.4  # the share of the old field that is kept, which calms oscillation
RESCALE_EVERY = 4  # cells; so few can hardly shrink a sum out of range
TINY = 1e-36  # keeps a divisor from being zero


class Network(NamedTuple):
    """The open lines of a puzzle. A slot is an index into `flat`, at a position's first row."""

    groups: NDArray[np.int64]
    positions: int  # for each group, whatever its size
    table: Table
    flat: NDArray[np.float32]  # the same memory as `table`
    crossing: NDArray[np.uint32]  # by position and lane: the cell's slot in its other line
    slots: NDArray[np.uint32]  # by axis, row and column; 0 in a line that is decided
    picture: NDArray[np.uint8]  # the decided cells, and OPEN for the others
    first_block: NDArray[np.int64]
    blocks: NDArray[np.int64]
    forward: Table
    backward: Table
    weights: Table  # for each cell of the current group: of filling it, and of resting


class Schedule(NamedTuple):
    """Reinforcement's power at the first sweep and its rise at each, and the messages' damping."""

    first_power: float
    rise: float
    damping: float


@step
def lay_out_line(net: Network, line: int, start: int) -> None:
    """Fill the lane whose first slot is `start` with the line's cells and states."""
    height, stride = net.picture.shape[0], ROWS * LANES
    is_row = line < height
    for p in range(net.picture.shape[int(is_row)]):
        row, column = (line, p) if is_row else (p, line - height)
        net.slots[int(not is_row), row, column] = slot = start + p * stride
        net.flat[slot + MAY_FILL * LANES] = net.picture[row, column] != 0
        net.flat[slot + MAY_REST * LANES] = net.picture[row, column] != 1
    net.flat[start + RESTS * LANES] = 1
    for block in range(net.first_block[line], net.first_block[line + 1]):
        for _ in range(net.blocks[block, 0]):
            start += stride
            net.flat[start + FILLS * LANES] = 1
        start += stride
        net.flat[start + RESTS * LANES] = 1
    net.flat[start + ACCEPTS * LANES] = net.flat[start - stride + ACCEPTS * LANES] = 1


@kernel
def wire(net: Network, members: NDArray[np.int64]) -> None:
    """Lay out the lines in `members[group, lane]` (-1 for none), and join those that cross."""
    for group in range(len(members)):
        for lane in range(LANES):
            if members[group, lane] >= 0:
                start = (1 + group * net.positions) * ROWS * LANES + lane
                lay_out_line(net, members[group, lane], start)
    for row in range(net.picture.shape[0]):
        for column in range(net.picture.shape[1]):
            for axis in range(2 * (net.picture[row, column] == OPEN)):
                slot = net.slots[axis, row, column]
                other = net.slots[1 - axis, row, column]
                net.crossing[slot // (ROWS * LANES), slot % LANES] = other


@step
def reciprocal(lanes: Lanes) -> Lanes:
    """One over each number, which may be zero."""
    return every(1.0) / (lanes + every(TINY))


@step
def listen(net: Network, group: int, power: float) -> None:
    """Take in what the crossing lines sent, and push each cell toward its own belief."""
    table, first = net.table, 1 + group * net.positions
    for cell in range(first, first + net.groups[group, SIZE]):
        for lane in range(LANES):
            sender = np.uint64(net.crossing[np.uint64(cell), lane] + SENT * LANES)
            table[np.uint64(cell * ROWS + HEARD), lane] = net.flat[sender]
    low, high = every(1 / STRONGEST_FIELD), every(STRONGEST_FIELD)
    for cell in range(first, first + net.groups[group, SIZE]):
        at = cell * ROWS
        heard, old = load(table, at + HEARD), load(table, at + FIELD)
        belief = heard * load(table, at + SENT) * old
        field = clamp(rough_power(belief, every(power)), low, high) * load(table, at + NOISE)
        field = field * rough_power(old / field, every(FIELD_MEMORY))
        store(table, at + FIELD, field)
        odds = heard * field
        store(table, at + ODDS, odds)
        fill, rest = odds * load(table, at + MAY_FILL), load(table, at + MAY_REST)
        scale = reciprocal(fill + rest)
        store(net.weights, 2 * (cell - first), fill * scale)
        store(net.weights, 2 * (cell - first) + 1, rest * scale)


@step
def band(net: Network, group: int, cells: int) -> tuple[int, int]:
    """The first and last state that a walk of the group can be in after so many cells."""
    return max(0, cells - net.groups[group, SLACK]), min(cells, net.groups[group, LAST_STATE])


@step
def reciprocal_of_sum(sums: Table, first: int, last: int) -> Lanes:
    """What scales these rows to a total of 1."""
    total = load(sums, first)
    for row in range(first + 1, last + 1):
        total = total + load(sums, row)
    return reciprocal(total)


@step
def sum_forward(net: Network, group: int) -> None:
    """`forward[p * stride + s]` becomes the weight of the walks that are in s after p cells."""
    table, sums, first = net.table, net.forward, 1 + group * net.positions
    stride = net.groups[group, LAST_STATE] + 2
    store(sums, 0, every(1.0))
    store(sums, 1, every(0.0))
    for p in range(net.groups[group, SIZE]):
        now, then = p * stride, (p + 1) * stride
        fill, rest = load(net.weights, 2 * p), load(net.weights, 2 * p + 1)
        if p % RESCALE_EVERY == RESCALE_EVERY - 1:
            low, high = band(net, group, p)
            scale = reciprocal_of_sum(sums, now + low, now + high)
            fill, rest = fill * scale, rest * scale
        low, high = band(net, group, p + 1)
        behind = load(sums, now + low - 1) if low else every(0.0)
        for s in range(low, high + 1):
            here, state = load(sums, now + s), (first + s) * ROWS
            filling = behind * (fill * load(table, state + FILLS))
            store(sums, then + s, filling + (behind + here) * (rest * load(table, state + RESTS)))
            behind = here
        store(sums, then + high + 1, every(0.0))


@step
def sum_backward(net: Network, group: int, damping: float) -> None:
    """Sum the ways to finish from each state (in `backward[s + 1]`), and send each cell's odds."""
    table, sums, first = net.table, net.backward, 1 + group * net.positions
    stride = net.groups[group, LAST_STATE] + 2
    for s in range(stride - 1):
        store(sums, s + 1, load(table, (first + s) * ROWS + ACCEPTS))
    for p in range(net.groups[group, SIZE] - 1, -1, -1):
        fill, rest = load(net.weights, 2 * p), load(net.weights, 2 * p + 1)
        low, high = band(net, group, p + 1)
        if p % RESCALE_EVERY == 0:
            scale = reciprocal_of_sum(sums, low + 1, high + 1)
            fill, rest = fill * scale, rest * scale
        filling, resting, onward = every(TINY), every(TINY), every(0.0)
        for s in range(high, low - 1, -1):
            ways, state = load(sums, s + 1), (first + s) * ROWS
            fills, rests = ways * load(table, state + FILLS), ways * load(table, state + RESTS)
            here = load(net.forward, (p + 1) * stride + s)
            filling, resting = filling + here * fills, resting + here * rests
            store(sums, s + 1, onward + rests * rest)
            onward = rests * rest + fills * fill
        store(sums, low, onward)
        at = (first + p) * ROWS
        news = filling / resting / load(table, at + ODDS)  # without what the cell said itself
        news = clamp(news, every(1 / SUREST_MESSAGE), every(SUREST_MESSAGE))
        store(table, at + SENT, news * rough_power(load(table, at + SENT) / news, every(damping)))


@step
def is_filled(net: Network, row: int, column: int) -> bool:
    """The cell as decided, or else as its column believes."""
    slot, known = net.slots[1, row, column], net.picture[row, column]
    belief = net.flat[slot + SENT * LANES] * net.flat[slot + ODDS * LANES]
    return bool(belief > 1 if known == OPEN else known == 1)


@step
def is_met(net: Network, line: int) -> bool:
    """Does the believed picture show this line's clue?"""
    height, width = net.picture.shape
    block, stop, run = net.first_block[line], net.first_block[line + 1], 0
    size = width if line < height else height
    for p in range(size + 1):
        row, column = (line, p) if line < height else (p, line - height)
        if p < size and is_filled(net, row, column):
            run += 1
        elif run:
            if block == stop or net.blocks[block, 0] != run:
                return False
            block, run = block + 1, 0
    return bool(block == stop)


@kernel
def sweep(net: Network, schedule: Schedule, first_turn: int, stop_turn: int) -> int:
    """Give the groups their turns, over and over. Returns the turn that solved it, or else -1."""
    lines, suspect, solved_at = len(net.first_block) - 1, 0, -1
    was_flushing = flush_denormals(True)
    for turn in range(first_turn, stop_turn):
        number, group = divmod(turn, len(net.groups))
        listen(net, group, schedule.first_power + schedule.rise * number)
        sum_forward(net, group)
        sum_backward(net, group, schedule.damping)
        if group == len(net.groups) - 1:
            met = 0  # the line that was wrong last time is the likeliest to be wrong again
            while met < lines and is_met(net, suspect):
                met, suspect = met + 1, (suspect + 1) % lines
            if met == lines:
                solved_at = turn
                break
    flush_denormals(was_flushing)
    return solved_at


@kernel
def round_beliefs(net: Network, picture: NDArray[np.uint8]) -> int:
    """Write the believed picture. Returns how many lines it gets wrong."""
    height, width = picture.shape
    for row in range(height):
        for column in range(width):
            picture[row, column] = is_filled(net, row, column)
    wrong = 0
    for line in range(height + width):
        wrong += not is_met(net, line)
    return wrong
