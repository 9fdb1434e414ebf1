"""Reinforced belief propagation: it finds solutions fast, and proves nothing.

Each line works out the odds that each of its cells is filled, weighting its placements by the
odds that the crossing lines last sent. Reinforcement then multiplies a cell's odds by its own
belief, raised to a power that rises over the run, until the beliefs freeze into a picture. The
power starts below zero, which holds the beliefs back while the lines find the overall shape:
large drawings otherwise freeze at once with dozens of lines wrong. A little fixed noise breaks
ties, and makes every run different.
"""

from collections.abc import Sequence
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
)
from cpmodels.nonogram.presolve.kernels.lanes import LANES, Table
from cpmodels.nonogram.presolve.kernels.packed import SLICE_WORK, PackedBoard
from cpmodels.nonogram.puzzle import Puzzle, is_plain

STEP_WORK = 2.8 * NANOSECOND  # one state of one cell, forward and backward, in a group of lines


class Run(NamedTuple):
    """One run from open beliefs to a frozen picture, as reinforcement's power rises."""

    sweeps: int
    first_power: float
    last_power: float
    damping: float
    noise: float
    afresh: bool = True
    """If not, it carries on from the beliefs of the run before, with new noise."""
    pulses: int = 1
    drift: float = 0.0


# Tuned on tournament puzzles, random grids and generated drawings, for fewest sweeps a solution.
FIRST_RUN = Run(sweeps=100, first_power=0.0, last_power=0.7, damping=0.15, noise=0.3)
_SHAKE = Run(sweeps=40, first_power=-0.1, last_power=0.5, damping=0.05, noise=0.42, afresh=False)
_THAW = Run(sweeps=200, first_power=-0.25, last_power=0.8, damping=0.35, noise=0.28, afresh=False)
_FRESH = Run(sweeps=200, first_power=-0.25, last_power=0.8, damping=0.2, noise=0.3)
_SLOW = Run(sweeps=600, first_power=-0.3, last_power=0.8, damping=0.3, noise=0.18)
SMALL_BOARD_RUNS = (*[_SHAKE] * 16, _FRESH)
LARGE_BOARD_RUNS = (_THAW, _THAW, _FRESH, _THAW, _THAW, _THAW, _SLOW)
SMALL_BOARD = 1000  # open cells; a short shake cannot change the overall shape of a larger one


class BeliefPropagation:
    """Restarts over the open cells of a board on which line logic has finished."""

    def __init__(self, board: Board, seed: Sequence[int]) -> None:
        self._can_carry_on = False
        self._palette = board.puzzle.palette
        self._net = _network(PackedBoard(board))
        self._random = Random(str(seed))
        net = self._net
        self.open_cells = net.open_slots.shape[1]
        widths = (net.bands[..., HIGH] - net.bands[..., LOW]).clip(0).sum()
        self.sweep_work = STEP_WORK * (20 * int(net.sizes.sum()) + int(widths))
        self.sweep_work *= 1 if net.is_plain else net.colours
        self._turn_work = self.sweep_work / len(net.sizes)
        self._cells = np.empty_like(self._net.picture)
        self.is_large = self.open_cells > SMALL_BOARD
        self._runs = chain(
            [FIRST_RUN], cycle(LARGE_BOARD_RUNS if self.is_large else SMALL_BOARD_RUNS)
        )

    def run(self, budget: Budget, run: Run | None = None) -> int:
        """Make the next run, and return how many lines its picture gets wrong."""
        net, run = self._net, run or next(self._runs)
        if run.afresh or not self._can_carry_on:
            by_colour = net.table.reshape(-1, net.rows, LANES)
            for row in (NOISE, SENT, FIELD):
                by_colour[:, row::COLOUR_ROWS] = 1
        rise, drift = (run.last_power - run.first_power) / run.sweeps, run.drift / run.pulses
        noise, seed = _stock_of_noise(run.noise), self._random.getrandbits(31)
        schedule = beliefs.Schedule(
            run.sweeps, run.first_power, rise, drift, run.damping, noise, seed
        )
        turns = run.pulses * run.sweeps * len(net.sizes)
        at_once = int(SLICE_WORK * NANOSECOND / self._turn_work) + 1
        for turn in range(0, turns, at_once):
            budget.check()
            solved_at = beliefs.sweep(net, schedule, turn, min(turn + at_once, turns))
            if solved_at >= 0:
                turns = solved_at + 1
                break
        wrong_lines = beliefs.round_beliefs(net, self._cells)
        self._can_carry_on = wrong_lines > 0  # from a solution, it would only find that again
        budget.spend(turns * self._turn_work)
        return wrong_lines

    def picture(self) -> Picture:
        """Where the last run ended."""
        return Picture(tuple(map(tuple, self._cells.tolist())), self._palette)


@cache
def _stock_of_noise(spread: float) -> NDArray[np.float32]:
    return np.random.default_rng(0).lognormal(0, spread, 2**14).astype(np.float32)


def _network(board: PackedBoard) -> Network:
    puzzle, allowed = board.puzzle, board.allowed()
    colours, first_block, blocks = len(puzzle.palette), board.state.first_block, board.state.blocks
    is_open = allowed.sum(axis=1) > 1
    picture = np.where(is_open, OPEN, allowed.argmax(axis=1)).astype(np.uint8)
    slacks = [line.slack for line in puzzle.lines]
    rows = _in_groups(np.flatnonzero(is_open.any(axis=1)).tolist(), slacks)
    columns = _in_groups((np.flatnonzero(is_open.any(axis=0)) + puzzle.height).tolist(), slacks)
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
        open_slots=np.empty((2, np.count_nonzero(is_open)), np.uint32),
        picture=picture,
        first_block=first_block,
        blocks=blocks,
        forward=_aligned_table((1 if is_plain(puzzle) else 2) * (longest + 1) * (positions + 1)),
        backward=_aligned_table(positions + 1),
        spare=_aligned_table(colours * longest),
    )
    lanes = np.array([group + [-1] * (LANES - len(group)) for group in members], np.int64)
    beliefs.wire(net, lanes, np.array(slacks, np.int64), allowed)
    return net


def _in_groups(lines: list[int], slacks: list[int]) -> list[list[int]]:
    """Lines of like slack go together, since a group works as hard as its extremes demand."""
    lines.sort(key=slacks.__getitem__)
    return [lines[first : first + LANES] for first in range(0, len(lines), LANES)]


def _aligned_table(rows: int) -> Table:
    """Zeros, with each row in a cache line of its own."""
    memory = np.zeros((rows + 1) * LANES, np.float32)
    skip = -memory.__array_interface__["data"][0] // memory.itemsize % LANES
    return memory[skip : skip + rows * LANES].reshape(rows, LANES)


def call_every_kernel() -> None:
    """Have numba load or compile them all, by solving a tiny puzzle."""
    board, budget = Board.start(Puzzle([[1], [1]], [[1], [1]])), Budget()
    PackedBoard(board).probe(budget)
    BeliefPropagation(board, [0]).run(budget)
