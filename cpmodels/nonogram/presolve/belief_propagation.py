"""Reinforced belief propagation: it finds solutions fast, and proves nothing.

Each line works out how likely each colour is in each of its cells, weighting its placements by what
the crossing lines last sent. Reinforcement then multiplies a cell's weights by its own belief,
raised to a power that rises, until the beliefs freeze into a picture. The power starts below zero,
which holds the beliefs back while the lines find the overall shape: large drawings otherwise freeze
at once with dozens of lines wrong. Noise breaks ties, and makes every run different.

The hardest small boards freeze with a few lines wrong however often they are restarted. They yield
to a steered run, which keeps them on the edge of freezing: it is many short pulses with strong
noise, and the power is shifted so that about a tenth of the cells change with each.

On a large board, each run gets different regions right. A mending run leans toward the best picture
so far, except in a window where two of its wrong lines cross: an iterated local search.
"""

import math
from functools import cache
from itertools import chain, cycle
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmodels.budget import NANOSECOND, Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve.kernels import beliefs
from cpmodels.nonogram.presolve.kernels.beliefs import (
    COLOUR_ROWS,
    ENTERS,
    FIELD,
    HIGH,
    LOW,
    NOISE,
    OPEN,
    SENT,
    Network,
    Numbers,
)
from cpmodels.nonogram.presolve.kernels.lanes import LANES, Table
from cpmodels.nonogram.presolve.kernels.packed import SLICE_WORK, PackedBoard
from cpmodels.nonogram.puzzle import Puzzle, is_plain

STEP_WORK = 2.8 * NANOSECOND  # one state of one cell, forward and backward, in a group of lines
MESSAGE_STEPS = 20  # as many steps take as long as the messages of one cell


class Run(NamedTuple):
    """One or more pulses. In each the noise is new, and reinforcement's power rises."""

    sweeps: int
    """In each pulse."""
    first_power: float
    last_power: float
    damping: float
    noise: float
    afresh: bool = False
    """If not, it carries on from the beliefs of the run before."""
    pulses: int = 1
    steering: float = 0.0
    mends: bool = False


# Tuned on TAAI 2014, random grids and generated drawings, for the fewest sweeps to a solution.
FIRST_RUN = Run(sweeps=100, first_power=0.0, last_power=0.7, damping=0.15, noise=0.3, afresh=True)
_SHAKE = Run(sweeps=40, first_power=-0.1, last_power=0.5, damping=0.05, noise=0.42)
_STEERED = Run(8, -0.02, 0.18, damping=0.05, noise=0.9, pulses=50, steering=0.01)
_THAW = Run(sweeps=200, first_power=-0.25, last_power=0.8, damping=0.35, noise=0.28)
_FRESH = Run(sweeps=200, first_power=-0.25, last_power=0.8, damping=0.2, noise=0.3, afresh=True)
_SLOW = Run(sweeps=600, first_power=-0.3, last_power=0.8, damping=0.3, noise=0.18, afresh=True)
_MEND = Run(120, -0.25, 0.7, damping=0.3, noise=0.3, afresh=True, mends=True)
SMALL_BOARD_RUNS = (_SHAKE, _THAW, *[_STEERED, _SHAKE] * 3)
LARGE_BOARD_RUNS = (_THAW, _THAW, _FRESH, _THAW, _THAW, _THAW, _SLOW, _THAW, _THAW, *[_MEND] * 9)
SMALL_BOARD = 1000  # open cells; a short shake cannot change the overall shape of a larger one

WINDOW_REACH = 8, 24  # cells from a window's centre to its sides; 5 to 15 mended far less
TOLERANCE = 0.25  # wrong lines that the best picture gains with each run, so that it is given up


class BeliefPropagation:
    """Restarts over the open cells of a board on which line logic has finished."""

    def __init__(self, board: PackedBoard, seed: int) -> None:
        self._net, self.open_lines = _network(board)
        self._palette, net = board.puzzle.palette, self._net
        self._can_carry_on, self._random = False, Random(seed)
        self._best = math.inf, net.rounded, net.is_wrong
        """The picture to mend, between the number and the flags of its wrong lines."""
        is_small = net.open_slots.shape[1] <= SMALL_BOARD
        self._runs = chain([FIRST_RUN], cycle(SMALL_BOARD_RUNS if is_small else LARGE_BOARD_RUNS))
        states = int((net.bands[..., HIGH] - net.bands[..., LOW]).clip(0).sum())
        steps = MESSAGE_STEPS * int(net.sizes.sum()) + states
        self._turn_work = STEP_WORK * steps * (1 if net.is_plain else net.colours) / len(net.sizes)

    def run(self, budget: Budget, run: Run | None = None) -> int:
        """Make the next run, and return how many lines its picture gets wrong."""
        net, run = self._net, run or next(self._runs)
        if run.afresh or not self._can_carry_on:
            by_position = net.table.reshape(-1, net.rows, LANES)
            for row in (NOISE, SENT, FIELD):
                by_position[:, row::COLOUR_ROWS] = 1
            net.shift[0] = 0
        is_mending = run.mends and self._best[0] < math.inf
        net.leaning[:] = self._best_with_a_window() if is_mending else OPEN
        seed = self._random.getrandbits(31)
        rise, noise = (run.last_power - run.first_power) / run.sweeps, _stock_of_noise(run.noise)
        schedule = beliefs.Schedule(
            run.sweeps, run.first_power, rise, run.steering, run.damping, noise, seed
        )
        turn, last_turn, wrong_lines = 0, run.pulses * run.sweeps * len(net.sizes), 1
        at_once = int(SLICE_WORK * NANOSECOND / self._turn_work) + 1
        while wrong_lines and turn < last_turn:
            budget.check()
            turn, wrong_lines = beliefs.sweep(net, schedule, turn, min(turn + at_once, last_turn))
        self._can_carry_on = wrong_lines > 0  # from a solution, it would only find that again
        budget.spend(turn * self._turn_work)
        fewest, picture, is_wrong = self._best
        self._best = fewest + TOLERANCE, picture, is_wrong
        if wrong_lines <= fewest + 1:  # mending a solution would only find that again, too
            self._best = wrong_lines or math.inf, net.rounded.copy(), net.is_wrong.copy()
        return wrong_lines

    def picture(self) -> Picture:
        """Where the last run ended."""
        return Picture(tuple(map(tuple, self._net.rounded.tolist())), self._palette)

    def _best_with_a_window(self) -> NDArray[np.uint8]:
        """The open cells of the best picture, less its wrong lines and a window round two."""
        _, picture, is_wrong = self._best
        picture, reach, window = picture.copy(), self._random.randint(*WINDOW_REACH), []
        rows, columns = np.split(is_wrong, [len(picture)])
        for flags in (rows, columns):
            centre = self._random.choice(flags.nonzero()[0].tolist() or range(len(flags)))
            window.append(slice(max(0, centre - reach), centre + reach))
        picture[tuple(window)] = picture[rows] = picture[:, columns] = OPEN
        leaning: NDArray[np.uint8] = picture[self._net.picture == OPEN]
        return leaning


@cache
def _stock_of_noise(spread: float) -> NDArray[np.float32]:
    return np.random.default_rng(0).lognormal(0, spread, 2**14).astype(np.float32)


def _network(board: PackedBoard) -> tuple[Network, int]:
    """The network, and how many lines it has."""
    puzzle, allowed = board.puzzle, board.allowed()
    colours, first_block, blocks = len(puzzle.palette), board.state.first_block, board.state.blocks
    is_open = allowed.sum(axis=1) > 1
    picture = np.where(is_open, OPEN, allowed.argmax(axis=1)).astype(np.uint8)
    slacks, open_cells = board.slacks(), np.count_nonzero(is_open)
    rows = _in_groups(is_open.any(axis=1).nonzero()[0], slacks)
    columns = _in_groups(is_open.any(axis=0).nonzero()[0] + puzzle.height, slacks)
    # Rows and columns take turns, so that news crosses the grid sooner.
    turns = [(n / len(side), group) for side in (rows, columns) for n, group in enumerate(side)]
    members = [group for _, group in sorted(turns)]
    sizes = [puzzle.width if group[0] < puzzle.height else puzzle.height for group in members]
    longest = max(sizes)
    positions = (longest if is_plain(puzzle) else 2 * longest) + 2  # the most states of a line
    table_rows = ENTERS + colours * COLOUR_ROWS
    table = _aligned_table((1 + len(members) * positions) * table_rows)
    net = Network(
        is_plain=is_plain(puzzle),
        colours=colours,
        rows=table_rows,
        positions=positions,
        sizes=np.array(sizes, np.int64),
        bands=np.empty((len(members), longest + 2, 2), np.int64),
        table=table,
        flat=table.reshape(-1),
        crossing=np.zeros((len(table) // table_rows, LANES), np.uint32),
        slots=np.zeros((2, *picture.shape), np.uint32),
        open_slots=np.empty((2, open_cells), np.uint32),
        picture=picture,
        rounded=picture.copy(),
        is_wrong=np.zeros(len(slacks), np.bool_),
        leaning=np.empty(open_cells, np.uint8),
        shift=np.zeros(1),
        first_block=first_block,
        blocks=blocks,
        forward=_aligned_table((1 if is_plain(puzzle) else 2) * (longest + 1) * (positions + 1)),
        backward=_aligned_table(positions + 1),
        spare=_aligned_table(colours * longest),
    )
    lanes = np.array([group + [-1] * (LANES - len(group)) for group in members], np.int64)
    beliefs.wire(net, lanes, slacks, allowed)
    return net, sum(map(len, members))


def _in_groups(lines: Numbers, slacks: Numbers) -> list[list[int]]:
    """Lines of like slack go together, since a group works as hard as its extremes demand."""
    ordered = lines[slacks[lines].argsort(kind="stable")].tolist()
    return [ordered[first : first + LANES] for first in range(0, len(ordered), LANES)]


def _aligned_table(rows: int) -> Table:
    """Zeros, with each row in a cache line of its own."""
    memory = np.zeros((rows + 1) * LANES, np.float32)
    skip = -memory.__array_interface__["data"][0] // memory.itemsize % LANES
    return memory[skip : skip + rows * LANES].reshape(rows, LANES)


def call_every_kernel() -> None:
    """Have numba load or compile them all, by solving a tiny puzzle."""
    board, budget = Board.start(Puzzle([[1], [1]], [[1], [1]])), Budget()
    (packed := PackedBoard(board)).probe(budget)
    BeliefPropagation(packed, seed=0).run(budget)
    packed.failing(board, [(0, 0, 0)], budget)
