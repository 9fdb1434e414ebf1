"""Deciding a cell when no single line can, and putting the argument into words.

Lines rule colours out. When they are stuck, the search for proofs says what to suppose.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from cpmodels.budget import Budget
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board, Paint, positions
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.engine import Step
from cpmodels.nonogram.figure import CellLabel
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.proving.proofs import refute
from cpmodels.nonogram.reasoning.chains import Link, Move, follow, position_in, prune
from cpmodels.nonogram.reasoning.wording import cell_name, colour_name, listed, places

# For each cell of the grid. A case split that takes more work is too long for a person to follow.
CELL_WORK = 0.001
CHAINS_COMPARED = 8  # of the suppositions that decide most; comparing 40 gives no shorter walk


class Argument(NamedTuple):
    """Why a cell has its colour."""

    paint: Paint
    steps: list[Step]
    """The suppositions that are ruled out on the way."""
    links: list[Link]
    """The same, line by line. A case split would be too long told so, and has none."""


def argue(start: Board, solution: Picture, budget: Budget) -> Argument | None:
    """An argument that decides some cell. None if no short one is found.

    No colour of the `solution` can lead to a contradiction, so none is supposed.
    """
    board, moves, steps = start.copy(), [], list[Step]()
    for move in _moves(board, solution, steps, budget):
        moves.append(move)
        if decided := start.open_cells(move.line) & ~board.open_cells(move.line):
            row, column = start.puzzle.lines[move.line].cells[next(positions(decided))]
            paint = row, column, solution[row][column]
            if any(step.steps for step in steps):
                return Argument(paint, steps, [])
            others = {(row, column, c) for c in start.colours(row, column) if c != paint[2]}
            return Argument(paint, steps, prune(start, moves, others, budget))
    return None


def refute_other_colours(start: Board, paint: Paint, budget: Budget) -> list[Step] | None:
    """Steps that leave a cell with just this colour. None if they would be too long."""
    board, steps, (row, column, colour) = start.copy(), [], paint
    engine.deduce(board, budget)
    while others := [other for other in board.colours(row, column) if other != colour]:
        step = refute(board, (row, column, others[0]), budget, _work(board))
        if step is None:
            return None
        steps.append(step)
        board.rule_out(*step.suppose)
        engine.deduce(board, budget)
    return steps


def _moves(board: Board, solution: Picture, taken: list[Step], budget: Budget) -> Iterator[Move]:
    """Narrow the board by line logic, and whenever that is stuck, by a step added to `taken`."""
    yield from follow(board, range(len(board.masks)), budget)
    while gains := engine.next_suppositions(board, budget, solution, work=_work(board)):
        taken.append(step := _most_rewarding(board, gains, budget))
        row, trial = step.suppose[0], _trial(board, step.suppose, budget)
        before, touched = board.masks[row], board.rule_out(*step.suppose)
        yield Move(row, before, board.masks[row], trial=trial)
        yield from follow(board, touched, budget)


def _work(board: Board) -> float:
    return CELL_WORK * board.puzzle.width * board.puzzle.height


def _most_rewarding(board: Board, gains: dict[Step, int], budget: Budget) -> Step:
    """The step that decides the most for each sentence of its argument."""

    def reward(step: Step) -> float:
        links = prune(board, _trial(board, step.suppose, budget), set(), budget)
        return gains[step] / (len(links) + 1)

    return max(nlargest(CHAINS_COMPARED, gains, key=gains.__getitem__), key=reward)


def _trial(board: Board, paint: Paint, budget: Budget) -> list[Move]:
    """A supposition, and all that line logic makes of it."""
    row, branch = paint[0], board.copy()
    touched = branch.assign(*paint)
    return [Move(row, board.masks[row], branch.masks[row], paint), *follow(branch, touched, budget)]


class Reason(NamedTuple):
    """A sentence of an argument."""

    sentence: str
    supposed: Sequence[Paint] = ()
    """The cells that it paints under a supposition."""


def word_chain(board: Board, links: Sequence[Link], is_supposed: bool = False) -> Iterator[Reason]:
    """A reason for each link. Each follows from the board and the reasons before it."""
    board = board.copy()
    for link in links:
        line = board.puzzle.lines[link.move.line]
        if paint := link.move.supposed:
            board.assign(*paint)
            yield Reason(f"Suppose that {cell_is(board, paint)}.", [paint])
        elif link.move.after is None:
            yield Reason(f"Then {line} cannot meet its clue.")
        elif link.trial:
            yield from word_chain(board, link.trial, is_supposed=True)
            yield Reason(f"So {_outcome(board, link, line)}.")
        else:
            sentence = f"By its clue, {_outcome(board, link, line)}."
            yield Reason(sentence, _painted(board, link) if is_supposed else ())


def chain_labels(reasons: Sequence[Reason]) -> tuple[CellLabel, ...]:
    """Each supposed cell, with the number of the reason that paints it."""
    numbered = enumerate(reasons, 1)
    return tuple(CellLabel(*paint, str(n)) for n, reason in numbered for paint in reason.supposed)


def _painted(board: Board, link: Link) -> list[Paint]:
    """The cells that the link has brought down to one colour."""
    cells = sorted({paint[:2] for paint in link.ruled_out})
    return [(*cell, left[0]) for cell in cells if len(left := board.colours(*cell)) == 1]


def cell_is(board: Board, paint: Paint) -> str:
    """`row 4, column 7 is filled`."""
    row, column, colour = paint
    return f"{cell_name(row, column)} is {colour_name(board.puzzle.palette, colour)}"


def _outcome(board: Board, link: Link, line: Line) -> str:
    """Strike the link's colours from the board: `row 3 is empty in columns 1 and 2`."""
    struck: dict[Cell, list[int]] = defaultdict(list)
    for paint in sorted(link.ruled_out):
        board.rule_out(*paint)
        struck[paint[:2]].append(paint[2])
    palette = board.puzzle.palette
    states: dict[str, int] = defaultdict(int)
    for cell, colours in struck.items():
        left = board.colours(*cell)
        if len(left) == 1:
            state = f"is {colour_name(palette, left[0])}"
        else:
            state = f"cannot be {listed([colour_name(palette, c) for c in colours], 'or')}"
        states[state] |= 1 << position_in(line, cell)
    clauses = [f"{state} in {places(line, cells)}" for state, cells in states.items()]
    return f"{line} {', and '.join(clauses)}"
