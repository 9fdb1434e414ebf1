"""Sweeps of belief propagation, sixteen lines at a time.

A line is a walk through its clue's automaton (see `models/automaton.py`): for the clue `2 1` the
states are `.##.#.`, and the walk may linger on each `.`. One sum forward and one backward over all
walks give the weight of each colour in each cell. `belief_propagation.py` describes the method.

Sixteen rows, or sixteen columns, form a group, and each has one lane of the group's tables. Single
precision halves their size. A cell's weights add up to 1, so that sums cannot overflow.

numba's cache notices a change only in a kernel's own file. So the steps all stand in this one,
and a test keeps the imported modules' digest here: 6dc1e0c5.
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

Numbers = NDArray[np.int64]

# Position p of a group stands for both cell p and state p of its lines, and has some rows of
# `Network.table`. First come the state's: it may end the walk, linger, or be entered by skipping
# the gap before it.
ACCEPTS, LOOPS, SKIPS = range(3)
# Then those of each colour in turn: the state is entered on it, the cell may take it, and so on.
ENTERS, MAY, NOISE, HEARD, SENT, FIELD, WEIGHT = range(3, 10)
COLOUR_ROWS = 7

LOW, HIGH = range(2)
OPEN = 255  # in a picture

SUREST_MESSAGE = 1e6  # as odds; 1e4 and 1e12 both needed more sweeps
STRONGEST_FIELD = 100.0  # a cell stays free to change its mind when its lines insist
FIELD_MEMORY = 0.4  # the share of the old field that is kept, which calms oscillation
LIVELY = 0.1  # the share of open cells that should change with each pulse; 0.04 needed more sweeps
LEANING = 1.5  # as odds: enough to keep a shape, but not one that its lines reject
RESCALE_EVERY = 4  # cells; so few can hardly shrink a sum out of range
TINY, HUGE = 1e-36, 1e36  # within the range of single precision


class Network(NamedTuple):
    """The open lines of a puzzle. A slot is an index into `flat`, at a position's first row."""

    is_plain: bool  # black and white, with every length known
    colours: int
    rows: int  # of the table, for each position
    positions: int  # for each group, whatever its size
    sizes: Numbers  # by group: the cells in a line
    bands: Numbers  # by group and cells passed: the LOW and HIGH states that a walk can be in
    table: Table
    flat: NDArray[np.float32]  # the same memory as `table`
    crossing: NDArray[np.uint32]  # by position and lane: the cell's slot in its other line
    slots: NDArray[np.uint32]  # by axis, row and column; 0 in a line that is decided
    open_slots: NDArray[np.uint32]  # by axis, for each open cell in turn
    picture: NDArray[np.uint8]  # the decided cells, and OPEN for the others
    rounded: NDArray[np.uint8]  # the believed picture, when it was last looked at
    is_wrong: NDArray[np.bool_]  # by line, in that picture
    leaning: NDArray[np.uint8]  # for each open cell: the colour that its noise favours, or OPEN
    shift: NDArray[np.float64]  # one number, added to the power of a steered run
    first_block: Numbers
    blocks: Numbers
    forward: Table  # sums of the current group, by cell and state
    backward: Table  # by state
    spare: Table


class Schedule(NamedTuple):
    """A run, as pulses. Each has new noise, and reinforcement's power rises through it."""

    sweeps: int  # in one pulse
    first_power: float
    rise: float  # with each sweep
    steering: float  # the most that one pulse may change `Network.shift`
    damping: float
    noise: NDArray[np.float32]  # a stock of factors to draw from, a power of two in length
    seed: int


# Laying out the network.


@step
def lay_out_cells(net: Network, line: int, start: int, allowed: NDArray[np.uint8]) -> None:
    """Fill the lane whose first slot is `start` with the colours that the line's cells may take."""
    height = net.picture.shape[0]
    is_row = line < height
    for p in range(net.picture.shape[int(is_row)]):
        row, column = (line, p) if is_row else (p, line - height)
        net.slots[int(not is_row), row, column] = slot = start + p * net.rows * LANES
        for colour in range(net.colours):
            net.flat[slot + (MAY + colour * COLOUR_ROWS) * LANES] = allowed[row, colour, column]


@step
def lay_out_states(net: Network, line: int, start: int, group: int, slack: int) -> None:
    """Fill that lane with the clue's states, and widen the group's band to hold them."""
    stride, band = net.rows * LANES, net.bands[group]
    stop = net.first_block[line + 1]
    net.flat[start + ENTERS * LANES] = net.flat[start + LOOPS * LANES] = 1
    band[slack, LOW] = state = cells = previous = 0  # `cells` is the fewest that lead to `state`
    for block in range(net.first_block[line], stop):
        length, colour = net.blocks[block, 0], net.blocks[block, 1]
        if previous == colour:
            cells += 1
        elif previous:
            net.flat[start + (state + 1) * stride + SKIPS * LANES] = 1
        band[cells + slack, LOW] = min(band[cells + slack, LOW], state)
        for _ in range(max(length, 1)):
            state, cells = state + 1, cells + 1
            net.flat[start + state * stride + (ENTERS + colour * COLOUR_ROWS) * LANES] = 1
            band[cells, HIGH] = max(band[cells, HIGH], state)
            band[cells + slack, LOW] = min(band[cells + slack, LOW], state)
        net.flat[start + state * stride + LOOPS * LANES] = length == 0
        net.flat[start + state * stride + ACCEPTS * LANES] = block == stop - 1
        state, previous = state + 1, colour
        net.flat[start + state * stride + ENTERS * LANES] = 1
        net.flat[start + state * stride + LOOPS * LANES] = 1
        band[cells + 1, HIGH] = max(band[cells + 1, HIGH], state)
    net.flat[start + state * stride + ACCEPTS * LANES] = 1


@kernel
def wire(net: Network, members: Numbers, slacks: Numbers, allowed: NDArray[np.uint8]) -> None:
    """Lay out the lines in `members[group, lane]` (-1 for none), and join those that cross."""
    stride = net.rows * LANES
    for group in range(len(members)):
        band, size = net.bands[group], net.sizes[group]
        for p in range(len(band)):
            band[p, LOW], band[p, HIGH] = net.positions, 0
        for lane in range(LANES):
            line = members[group, lane]
            if line >= 0:
                start = (1 + group * net.positions) * stride + lane
                lay_out_cells(net, line, start, allowed)
                lay_out_states(net, line, start, group, slacks[line])
        for p in range(size):
            band[p + 1, HIGH] = max(band[p + 1, HIGH], band[p, HIGH])
            band[size - p - 1, LOW] = min(band[size - p - 1, LOW], band[size - p, LOW])
    cell = 0
    for row in range(net.picture.shape[0]):
        for column in range(net.picture.shape[1]):
            if net.picture[row, column] == OPEN:
                for axis in range(2):
                    net.open_slots[axis, cell] = slot = net.slots[axis, row, column]
                    net.crossing[slot // stride, slot % LANES] = net.slots[1 - axis, row, column]
                cell += 1


# What both kinds of turn share.


@step
def reciprocal(lanes: Lanes) -> Lanes:
    """One over each number, which may be zero."""
    return every(1.0) / (lanes + every(TINY))


@step
def reciprocal_of_sum(sums: Table, first: int, last: int) -> Lanes:
    """What scales these rows to a total of 1."""
    total = load(sums, first)
    for row in range(first + 1, last + 1):
        total = total + load(sums, row)
    return reciprocal(total)


@step
def hear(net: Network, group: int, rows: int, offset: int) -> None:
    """Fetch what the crossing lines sent about one colour, whose rows lie `offset` further on."""
    first = 1 + group * net.positions
    for cell in range(first, first + net.sizes[group]):
        for lane in range(LANES):
            sender = np.uint64(net.crossing[np.uint64(cell), lane] + (SENT + offset) * LANES)
            net.table[np.uint64(cell * rows + HEARD + offset), lane] = net.flat[sender]


@step
def reinforce(table: Table, at: int, belief: Lanes, power: float) -> Lanes:
    """Push a cell toward its own belief. Returns the weight that its line will give the colour."""
    low, high = every(1 / STRONGEST_FIELD), every(STRONGEST_FIELD)
    field = clamp(rough_power(belief, every(power)), low, high) * load(table, at + NOISE)
    field = field * rough_power(load(table, at + FIELD) / field, every(FIELD_MEMORY))
    weight = load(table, at + HEARD) * field
    store(table, at + FIELD, field)
    store(table, at + WEIGHT, weight)
    return weight


@step
def belief_in(table: Table, at: int) -> Lanes:
    """What both its lines and its field say of a cell's colour."""
    return load(table, at + HEARD) * load(table, at + SENT) * load(table, at + FIELD)


@step
def send(table: Table, at: int, news: Lanes, damping: float) -> None:
    """Move a message toward the news."""
    news = clamp(news, every(1 / SUREST_MESSAGE), every(SUREST_MESSAGE))
    store(table, at + SENT, news * rough_power(load(table, at + SENT) / news, every(damping)))


# A group's turn, for any puzzle.


@step
def listen(net: Network, group: int, power: float) -> None:
    """Leave in `spare[p * colours + c]` the weight of colour c in cell p."""
    table, colours, first = net.table, net.colours, 1 + group * net.positions
    for colour in range(colours):
        hear(net, group, net.rows, colour * COLOUR_ROWS)
    for p in range(net.sizes[group]):
        cell, strongest = (first + p) * net.rows, every(0.0)
        for at in range(cell, cell + colours * COLOUR_ROWS, COLOUR_ROWS):
            strongest = clamp(belief_in(table, at) * load(table, at + MAY), strongest, every(HUGE))
        scale = reciprocal(strongest)
        for colour in range(colours):
            at = cell + colour * COLOUR_ROWS
            belief = clamp(belief_in(table, at) * scale, every(TINY), every(1.0))
            weight = reinforce(table, at, belief, power) * load(table, at + MAY)
            store(net.spare, p * colours + colour, weight)
        scale = reciprocal_of_sum(net.spare, p * colours, (p + 1) * colours - 1)
        for row in range(p * colours, (p + 1) * colours):
            store(net.spare, row, load(net.spare, row) * scale)


@step
def sum_forward(net: Network, group: int) -> None:
    """For each cell and state, keep the weight of the walks that arrive, and of entering there."""
    table, band, first = net.table, net.bands[group], 1 + group * net.positions
    sums, row = net.backward, 0  # of the walks so far; the backward pass has no use for it yet
    for s in range(band[net.sizes[group], HIGH] + 1):
        store(sums, s, every(1.0 if s == 0 else 0.0))
    for p in range(net.sizes[group]):
        low, high, scale = band[p, LOW], band[p + 1, HIGH], every(1.0)
        if p % 2:
            scale = reciprocal_of_sum(sums, low, high)
        behind = further = every(0.0)
        for s in range(low, high + 1):
            here, state = load(sums, s) * scale, (first + s) * net.rows
            arriving = behind + here * load(table, state + LOOPS)
            arriving = arriving + further * load(table, state + SKIPS)
            weight = every(0.0)
            for colour in range(net.colours):
                enters = load(table, state + ENTERS + colour * COLOUR_ROWS)
                weight = weight + enters * load(net.spare, p * net.colours + colour)
            store(net.forward, row, arriving)
            store(net.forward, row + 1, weight)
            store(sums, s, arriving * weight)
            behind, further, row = here, behind, row + 2


@step
def sum_backward(net: Network, group: int, damping: float) -> None:
    """Sum the ways to finish from each state, and send the weight of each cell's colours."""
    table, band, first = net.table, net.bands[group], 1 + group * net.positions
    sums, row = net.backward, 0
    for p in range(net.sizes[group]):
        row += 2 * (band[p + 1, HIGH] - band[p, LOW] + 1)
    for s in range(band[net.sizes[group], HIGH] + 1):
        store(sums, s, load(table, (first + s) * net.rows + ACCEPTS))
    for p in range(net.sizes[group] - 1, -1, -1):
        low, high, scale = band[p, LOW], band[p + 1, HIGH], every(1.0)
        if p % 2:
            scale = reciprocal_of_sum(sums, low, high)
        onward, skipping = every(0.0), every(0.0)
        for s in range(high, low - 1, -1):
            row -= 2
            ways, state = load(sums, s) * scale, (first + s) * net.rows
            entering: Lanes = ways * load(net.forward, row + 1)
            store(net.forward, row, ways * load(net.forward, row))  # now all the walks through s
            store(sums, s, onward + entering * load(table, state + LOOPS))
            onward, skipping = entering + skipping, entering * load(table, state + SKIPS)
        for colour in range(net.colours):
            total = every(TINY)
            for s in range(low, high + 1):
                enters = load(table, (first + s) * net.rows + ENTERS + colour * COLOUR_ROWS)
                total = total + enters * load(net.forward, row + 2 * (s - low))
            may = load(table, (first + p) * net.rows + MAY + colour * COLOUR_ROWS)
            store(net.spare, colour, total * may)
        scale = reciprocal_of_sum(net.spare, 0, net.colours - 1)
        for colour in range(net.colours):
            at = (first + p) * net.rows + colour * COLOUR_ROWS
            send(table, at, load(net.spare, colour) * scale, damping)


# The same for a plain puzzle, and twice as fast. One number, the odds that a cell is filled, stands
# for both colours, and no state is skipped or lingered on but a gap.

FILLED = COLOUR_ROWS
PLAIN_ROWS = 3 + 2 * COLOUR_ROWS


@step
def listen_plain(net: Network, group: int, power: float) -> None:
    """Leave in `spare[2 * p]` the weight of filling cell p, and next that of leaving it empty."""
    table, first = net.table, 1 + group * net.positions
    hear(net, group, PLAIN_ROWS, FILLED)
    for p in range(net.sizes[group]):
        at = (first + p) * PLAIN_ROWS
        odds = reinforce(table, at + FILLED, belief_in(table, at + FILLED), power)
        fill, rest = odds * load(table, at + FILLED + MAY), load(table, at + MAY)
        scale = reciprocal(fill + rest)
        store(net.spare, 2 * p, fill * scale)
        store(net.spare, 2 * p + 1, rest * scale)


@step
def sum_forward_plain(net: Network, group: int) -> None:
    """`forward[p * stride + s]` becomes the weight of the walks that are in s after p cells."""
    table, band, first = net.table, net.bands[group], 1 + group * net.positions
    sums, stride = net.forward, band[net.sizes[group], HIGH] + 2
    store(sums, 0, every(1.0))
    store(sums, 1, every(0.0))
    for p in range(net.sizes[group]):
        now, then = p * stride, (p + 1) * stride
        fill, rest = load(net.spare, 2 * p), load(net.spare, 2 * p + 1)
        if p % RESCALE_EVERY == RESCALE_EVERY - 1:
            scale = reciprocal_of_sum(sums, now + band[p, LOW], now + band[p, HIGH])
            fill, rest = fill * scale, rest * scale
        low, high = band[p + 1, LOW], band[p + 1, HIGH]
        behind = load(sums, now + low - 1) if low else every(0.0)
        for s in range(low, high + 1):
            here, state = load(sums, now + s), (first + s) * PLAIN_ROWS + ENTERS
            filling = behind * (fill * load(table, state + FILLED))
            store(sums, then + s, filling + (behind + here) * (rest * load(table, state)))
            behind = here
        store(sums, then + high + 1, every(0.0))


@step
def sum_backward_plain(net: Network, group: int, damping: float) -> None:
    """Sum the ways to finish from each state (in `backward[s + 1]`), and send each cell's odds."""
    table, band, first = net.table, net.bands[group], 1 + group * net.positions
    sums, stride = net.backward, band[net.sizes[group], HIGH] + 2
    for s in range(stride - 1):
        store(sums, s + 1, load(table, (first + s) * PLAIN_ROWS + ACCEPTS))
    for p in range(net.sizes[group] - 1, -1, -1):
        fill, rest = load(net.spare, 2 * p), load(net.spare, 2 * p + 1)
        low, high = band[p + 1, LOW], band[p + 1, HIGH]
        if p % RESCALE_EVERY == 0:
            scale = reciprocal_of_sum(sums, low + 1, high + 1)
            fill, rest = fill * scale, rest * scale
        filling, resting, onward = every(TINY), every(TINY), every(0.0)
        for s in range(high, low - 1, -1):
            ways, state = load(sums, s + 1), (first + s) * PLAIN_ROWS + ENTERS
            fills, rests = ways * load(table, state + FILLED), ways * load(table, state)
            here = load(net.forward, (p + 1) * stride + s)
            filling, resting = filling + here * fills, resting + here * rests
            store(sums, s + 1, onward + rests * rest)
            onward = rests * rest + fills * fill
        store(sums, low, onward)
        at = (first + p) * PLAIN_ROWS + FILLED
        send(table, at, filling / resting / load(table, at + WEIGHT), damping)  # less its own word


# Rounding the beliefs to a picture.


@step
def believed(net: Network, row: int, column: int) -> int:
    """The cell's colour as decided, or else as its column believes."""
    slot, best, most = net.slots[1, row, column], 0, 0.0
    if net.picture[row, column] != OPEN:
        return int(net.picture[row, column])
    if net.is_plain:
        at = slot + FILLED * LANES
        return int(net.flat[at + SENT * LANES] * net.flat[at + WEIGHT * LANES] > 1)
    for colour in range(net.colours):
        at = slot + colour * COLOUR_ROWS * LANES
        belief = net.flat[at + SENT * LANES] * net.flat[at + WEIGHT * LANES]
        if belief > most and net.flat[at + MAY * LANES]:
            best, most = colour, belief
    return best


@step
def is_met(net: Network, line: int) -> bool:
    """Does the believed picture show this line's clue?"""
    height, width = net.picture.shape
    block, stop, run, previous = net.first_block[line], net.first_block[line + 1], 0, 0
    size = width if line < height else height
    for p in range(size + 1):
        row, column = (line, p) if line < height else (p, line - height)
        colour = believed(net, row, column) if p < size else 0
        if previous and colour != previous:
            if block == stop or net.blocks[block, 1] != previous:
                return False
            if net.blocks[block, 0] and net.blocks[block, 0] != run:
                return False
            block += 1
        run, previous = run + 1 if colour == previous else 1, colour
    return bool(block == stop)


@step
def round_beliefs(net: Network) -> int:
    """Renew the believed picture. Returns how many cells changed."""
    changed = 0
    for row in range(net.picture.shape[0]):
        for column in range(net.picture.shape[1]):
            colour = believed(net, row, column)
            changed += colour != net.rounded[row, column]
            net.rounded[row, column] = colour
    return changed


# A run.


@step
def renew_noise(net: Network, schedule: Schedule, pulse: int) -> None:
    """Give each colour of each open cell a factor from the stock, the same in both its lines."""
    mixed = (schedule.seed + pulse) * 0x45D9F3B % 0x7FFFFFFF
    drawn, stride, last = mixed >> 15, mixed | 1, len(schedule.noise) - 1
    for colour in range(1, net.colours):
        offset = (NOISE + colour * COLOUR_ROWS) * LANES
        for cell in range(net.open_slots.shape[1]):
            drawn = (drawn + stride) & last
            noise = schedule.noise[drawn] * (LEANING if net.leaning[cell] == colour else 1.0)
            noise /= LEANING if net.leaning[cell] == 0 else 1.0
            net.flat[net.open_slots[0, cell] + offset] = noise
            net.flat[net.open_slots[1, cell] + offset] = noise


@kernel
def sweep(net: Network, schedule: Schedule, first_turn: int, stop_turn: int) -> tuple[int, int]:
    """Give the groups their turns, over and over, until the beliefs show a solution.

    Returns the turn at which it stopped, and how many lines the believed picture gets wrong.
    """
    lines, groups, suspect, met = len(net.first_block) - 1, len(net.sizes), 0, 0
    turn, was_flushing = first_turn, flush_denormals(True)
    while turn < stop_turn and met < lines:
        number, group = divmod(turn, groups)
        pulse, number = divmod(number, schedule.sweeps)
        if number == group == 0:
            renew_noise(net, schedule, pulse)
            if schedule.steering:
                liveliness = round_beliefs(net) / (LIVELY * net.open_slots.shape[1])
                net.shift[0] += schedule.steering * (min(liveliness, 2.0) - 1)
        power = schedule.first_power + schedule.rise * number
        power += net.shift[0] if schedule.steering else 0.0
        if net.is_plain:
            listen_plain(net, group, power)
            sum_forward_plain(net, group)
            sum_backward_plain(net, group, schedule.damping)
        else:
            listen(net, group, power)
            sum_forward(net, group)
            sum_backward(net, group, schedule.damping)
        turn, met = turn + 1, 0
        # The line that was wrong last time is the likeliest to be wrong again.
        while group == groups - 1 and met < lines and is_met(net, suspect):
            met, suspect = met + 1, (suspect + 1) % lines
    flush_denormals(was_flushing)
    round_beliefs(net)
    wrong = 0
    for line in range(lines):
        net.is_wrong[line] = not is_met(net, line)
        wrong += net.is_wrong[line]
    return turn, wrong
