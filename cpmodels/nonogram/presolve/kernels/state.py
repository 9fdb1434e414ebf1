"""The arrays that line logic and probing work on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Numbers = NDArray[np.int64]

# numba turns a mix of signed and unsigned integers into a float, so bit work uses these.
ZERO, ONE, TWO, LAST = (np.uint64(n) for n in (0, 1, 2, 63))

STABLE, CONTRADICTION, PAUSED = range(3)  # how a kernel ends
IN_QUEUE, IS_TOUCHED = 1, 2

# The slots of `State.counters`. Work is in rough nanoseconds that depend on the puzzle alone.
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
