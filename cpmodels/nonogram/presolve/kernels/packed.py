"""A board packed into arrays, on which the kernels run line logic and probing."""

import math
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from cpmodels.budget import NANOSECOND, Budget
from cpmodels.nonogram.board import Board, Masks, Paint
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.palette import FILLED
from cpmodels.nonogram.presolve.kernels import line_logic
from cpmodels.nonogram.presolve.kernels.bits import WIDTHS
from cpmodels.nonogram.presolve.kernels.line_logic import (
    CONTRADICTION,
    COUNTERS,
    HEAD,
    IN_QUEUE,
    IS_TOUCHED,
    PAUSED,
    TOUCHED,
    WAITING,
    WORK,
    Probes,
    State,
)
from cpmodels.nonogram.puzzle import is_plain

SLICE_WORK = 20_000_000  # in nanoseconds: a kernel notices neither the clock nor Ctrl-C


class PackedBoard:
    """A board whose clues all fit their lines. What is deduced here is copied back to it."""

    def __init__(self, board: Board) -> None:
        self.puzzle, self._board = board.puzzle, board
        self.state = _pack(board)
        self.is_probed = False
        """Whether probing has run to its end."""
        self._probes: Probes | None = None

    def propagate(self, budget: Budget) -> Line | None:
        """Run line logic to its end. Returns the line that cannot meet its clue, if any."""
        state, outcome = self.state, PAUSED
        try:
            while outcome == PAUSED:
                budget.check()
                outcome = line_logic.propagate(state, int(state.counters[WORK]) + SLICE_WORK)
        finally:
            self._board.masks = self.masks()
        if outcome == CONTRADICTION:
            return self.puzzle.lines[int(state.queue[state.counters[HEAD]])]
        return None

    def probe(self, budget: Budget, work: float = math.inf) -> bool:
        """Probe on, to the end or for about `work`. False on a contradiction."""
        self._probes = self._probes or _new_probes(self.state)
        outcome, counters, stop = PAUSED, self.state.counters, budget.spent + work
        while outcome == PAUSED and (left := stop - budget.spent) > 0 and not budget.expired:
            before, steps = int(counters[WORK]), int(min(left / NANOSECOND + 1, SLICE_WORK))
            outcome = line_logic.probe(self.state, self._probes, steps)
            budget.spend((int(counters[WORK]) - before) * NANOSECOND)
        self.is_probed = outcome != PAUSED
        return outcome != CONTRADICTION and not self.propagate(budget)

    def masks(self) -> list[Masks]:
        """What is known by now, as a `Board` keeps it."""
        state = self.state
        if state.words == 1:
            return list(map(tuple, state.masks.tolist()))
        by_colour = state.masks.astype("<u8").reshape(-1, state.colours, state.words)
        return [tuple(int.from_bytes(m.tobytes(), "little") for m in line) for line in by_colour]

    def slacks(self) -> NDArray[np.int64]:
        """For each line, the cells that the tightest packing of its clue leaves over."""
        state = self.state
        line = np.repeat(np.arange(len(state.masks)), np.diff(state.first_block))
        cells, colours = np.maximum(state.blocks[:, 0], 1), state.blocks[:, 1]
        cells[1:] += (colours[1:] == colours[:-1]) & (line[1:] == line[:-1])  # the gaps
        sizes = np.repeat([state.width, state.height], [state.height, state.width])
        return np.asarray(sizes - np.bincount(line, cells, len(sizes)), np.int64)

    def allowed(self) -> NDArray[np.uint8]:
        """`allowed[row, colour, column]` is 1 if the cell may take the colour."""
        state = self.state
        octets = state.masks[: state.height].astype("<u8").view(np.uint8)
        by_colour = octets.reshape(state.height, state.colours, -1)
        return np.unpackbits(by_colour, axis=2, count=state.width, bitorder="little")

    # For the search for proofs, which goes back and forth among many boards of the puzzle.

    def settle(self, board: Board, changed: list[int], budget: Budget) -> bool:
        """Narrow the `changed` lines, and those that they change. False on a contradiction."""
        self._load(board, changed)
        return not self.propagate(budget)

    def failing(self, board: Board, paints: list[Paint], budget: Budget) -> list[Paint]:
        """The paints from which line logic comes to a contradiction."""
        gains = self.gains(board, paints, True, budget)
        return [paint for paint, gain in zip(paints, gains, strict=True) if not gain]

    def gains(self, board: Board, paints: list[Paint], keep: bool, budget: Budget) -> list[int]:
        """How many colours go if each paint is kept, or else ruled out. 0 if that fails."""
        self._load(board, [])
        tries = np.fromiter(chain.from_iterable(paints), np.int64).reshape(-1, 3)
        gains, done = np.zeros(len(paints), np.int64), 0
        while done < len(paints):
            budget.check()
            done = line_logic.weigh(self.state, tries, keep, gains, done, SLICE_WORK)
        return list(gains.tolist())

    def _load(self, board: Board, changed: list[int]) -> None:
        state, self._board = self.state, board
        state.masks[:] = state.settled[:] = _packed_masks(board, state.words)
        _start_with(state, changed)


def _packed_masks(board: Board, words: int) -> NDArray[np.uint64]:
    if words == 1:
        return np.fromiter(chain(*board.masks), np.uint64).reshape(len(board.masks), -1)
    octets = b"".join([mask.to_bytes(8 * words, "little") for mask in chain(*board.masks)])
    return np.frombuffer(octets, "<u8").astype(np.uint64).reshape(len(board.masks), -1)


def _start_with(state: State, lines: list[int]) -> None:
    """Queue just these lines."""
    state.flags[:] = state.counters[HEAD] = 0
    state.flags[lines] = IN_QUEUE | IS_TOUCHED
    state.queue[: len(lines)] = state.touched[: len(lines)] = lines
    state.counters[WAITING] = state.counters[TOUCHED] = len(lines)


def _pack(board: Board) -> State:
    puzzle = board.puzzle
    lines, colours, longest = (
        len(board.masks),
        len(puzzle.palette),
        max(puzzle.width, puzzle.height),
    )
    words = next(width for width in WIDTHS if width > longest) // 64  # n cells have n + 1 positions
    masks = _packed_masks(board, words)
    clues = puzzle.rows + puzzle.columns
    first_block = np.fromiter(accumulate(map(len, clues), initial=0), np.int64)
    blocks = np.full((first_block[-1], 2), FILLED, np.int64)
    if is_plain(puzzle):
        blocks[:, 0] = np.fromiter(chain(*clues), np.int64)
    else:
        blocks.flat[:] = [n or 0 for line in puzzle.lines for block in line.blocks for n in block]
    state = State(
        height=puzzle.height,
        width=puzzle.width,
        colours=colours,
        words=words,
        first_block=first_block,
        blocks=blocks,
        masks=masks,
        flat=masks.reshape(-1),
        settled=masks.copy(),
        queue=np.zeros(1 << lines.bit_length(), dtype=np.int64),
        touched=np.zeros(lines, dtype=np.int64),
        flags=np.zeros(lines, np.int64),
        counters=np.zeros(COUNTERS, np.int64),
        used=np.zeros(colours * words, np.uint64),
        steps=np.empty(2 * longest * words, np.uint64),
    )
    _start_with(state, list(range(lines)))
    return state


def _new_probes(state: State) -> Probes:
    cells = state.height * state.width
    return Probes(
        merged=np.zeros_like(state.masks),
        branches=np.zeros_like(state.flags),
        candidates=np.zeros_like(state.flags),
        probed_at=np.zeros(cells, np.int64),
        depends_on=np.zeros((cells, 2), np.uint64),
        changed_at=np.zeros((2, 64), np.int64),
    )
