"""A proof's steps, replayed and put into words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cpmodels.budget import Budget
from cpmodels.nonogram import lines
from cpmodels.nonogram.board import Board, Paint
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.engine import Step
from cpmodels.nonogram.figure import CellLabel
from cpmodels.nonogram.reasoning.wording import cell_name, colour_name
from cpmodels.text import counted

MOST_SHOWN = 60  # suppositions in an outline, of two lines each
INDENT = "    "


class Moment(NamedTuple):
    """A supposition as it is made, or as it is ruled out after its own steps."""

    number: int
    """From 1, in the order in which the suppositions are made. The checker counts likewise."""
    depth: int
    step: Step
    is_conclusion: bool
    board: Board
    """As line logic leaves it."""
    failed: Line | None
    """The line that can then no longer meet its clue."""
    sentence: str


def walk(board: Board, steps: Sequence[Step], levels: int | None = None) -> Iterator[Moment]:
    """The two moments of each supposition, in order. `levels` limits the depth that is shown."""
    board = board.copy()
    lines.propagate(board, Budget())
    return _walk(board, steps, 1, 0, levels)


def _walk(
    board: Board, steps: Sequence[Step], number: int, depth: int, levels: int | None
) -> Iterator[Moment]:
    for step in steps:
        supposed = board.copy()
        failed = lines.propagate(supposed, Budget(), supposed.assign(*step.suppose))
        sentence = f"Suppose that {_statement(supposed, step.suppose)}."
        sentence += f" Then {failed} cannot meet its clue." if failed else ""
        yield Moment(number, depth, step, False, supposed, failed, sentence)

        if depth + 1 != levels:
            yield from _walk(supposed, step.steps, number + 1, depth + 1, levels)

        board = board.copy()
        changed = board.rule_out(*step.suppose)
        conclusion, still_open = _statement(board, step.suppose), board.undecided
        failed = lines.propagate(board, Budget(), changed)
        sentence = f"So {conclusion}{_consequence(failed, still_open - board.undecided)}."
        yield Moment(number, depth, step, True, board, failed, sentence)
        number += step.size


def _statement(board: Board, paint: Paint) -> str:
    """What the board says of the paint's cell: its colour or, if it is open, that it lacks this."""
    row, column, lacking = paint
    colours, palette = board.colours(row, column), board.puzzle.palette
    if len(colours) == 1:
        return f"{cell_name(row, column)} is {colour_name(palette, colours[0])}"
    return f"{cell_name(row, column)} is not {colour_name(palette, lacking)}"


def _consequence(failed: Line | None, decided: int) -> str:
    if failed:
        return f", but then {failed} cannot meet its clue"
    return f", which decides {counted(decided, 'more cell')}" if decided else ""


def labels(board: Board, steps: Sequence[Step]) -> tuple[CellLabel, ...]:
    """The numbers of the suppositions that the outline shows, the outermost first."""
    moments = walk(board, steps[:MOST_SHOWN], _levels_that_fit(steps))
    made = sorted((m.depth, m.number, m.step.suppose) for m in moments if not m.is_conclusion)
    return tuple(CellLabel(*paint, str(number)) for _, number, paint in made)


def outline(board: Board, steps: Sequence[Step]) -> list[str]:
    """Indented lines of text, for as many levels of the tree as `MOST_SHOWN` allows."""
    text = []
    levels, shown = _levels_that_fit(steps), steps[:MOST_SHOWN]
    for moment in walk(board, shown, levels):
        indent, label = INDENT * moment.depth, f"{moment.number}. "
        if moment.is_conclusion:
            text.append(f"{indent}{' ' * len(label)}{moment.sentence}")
            continue
        hidden = moment.step.size - 1 if moment.depth + 1 == levels else 0
        summary = f" That fails after {counted(hidden, 'more supposition')}." if hidden else ""
        text.append(f"{indent}{label}{moment.sentence}{summary}")
    if rest := sum(step.size for step in steps[MOST_SHOWN:]):
        text.append(f"And so on, for {counted(rest, 'more supposition')}.")
    return text


def _levels_that_fit(steps: Sequence[Step]) -> int:
    levels, shown = 1, len(steps)
    while steps := [inner for step in steps for inner in step.steps]:
        shown += len(steps)
        if shown > MOST_SHOWN:
            break
        levels += 1
    return levels
