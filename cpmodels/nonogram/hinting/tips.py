"""What one line decides by itself, put in the plainest way that is true."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from cpmodels.nonogram import lines
from cpmodels.nonogram.board import Board, Masks, Span, open_in
from cpmodels.nonogram.clues import Line, gaps
from cpmodels.nonogram.palette import EMPTY, Palette
from cpmodels.nonogram.reasoning.wording import (
    block_name,
    capitalised,
    clue_name,
    colour_name,
    ordinal,
    places,
    places_are,
)


class Ease(IntEnum):
    """The kinds of reasoning within a line, easiest first."""

    NOTHING_LEFT = 0
    EXACT_FIT = 1
    OVERLAP = 2
    FINISHED_BLOCK = 3
    CONFINED_BLOCK = 4
    OUT_OF_REACH = 5
    EVERY_PLACEMENT = 6


class Tip(NamedTuple):
    """Some open cells of a line, and why their colours are certain."""

    ease: Ease
    cells: int
    reason: Callable[[], str]
    """A function, so that only the tip that is given gets put into words."""


class LineTip(NamedTuple):
    """The easiest tip for a line, with the line's masks after full line logic."""

    line: Line
    tip: Tip
    narrowed: Masks

    @property
    def difficulty(self) -> tuple[int, int, int]:
        """A sort key: the easiest reasoning first, then the most cells, then the shortest clue."""
        return self.tip.ease, -self.tip.cells.bit_count(), len(self.line.blocks)

    @property
    def sentence(self) -> str:
        """`Row 4: the 7 covers columns 4 to 7 wherever it goes.`"""
        return capitalised(f"{self.line}: {self.tip.reason()}.")


def easiest_tip(board: Board, number: int) -> LineTip | None:
    """The easiest deduction that decides an open cell of a line, if there is one."""
    line, masks, palette = board.puzzle.lines[number], board.masks[number], board.puzzle.palette
    open_cells = board.open_cells(number)
    narrowed = lines.narrow(line.blocks, masks, line.size) if open_cells else None
    if narrowed is None:
        return None
    certain = [mask & ~open_in(narrowed) for mask in narrowed]  # the decided cells of each colour
    if not any(cells & open_cells for cells in certain):
        return None
    tips = [
        tip._replace(cells=tip.cells & open_cells)
        for tip in _tips(palette, line, masks, certain, open_cells)
        if tip.cells & open_cells
    ]
    return LineTip(line, min(tips, key=lambda tip: (tip.ease, -tip.cells.bit_count())), narrowed)


def _tips(
    palette: Palette, line: Line, masks: Masks, certain: list[int], open_cells: int
) -> Iterator[Tip]:
    if certain[EMPTY] & open_cells == open_cells:
        finished = "its blocks are all painted, so the rest is empty"
        blank = "it has no blocks, so every cell is empty"
        yield Tip(Ease.NOTHING_LEFT, open_cells, lambda: finished if line.blocks else blank)
    elif line.slack == 0:
        yield Tip(Ease.EXACT_FIT, open_cells, partial(_exact_fit, palette, line))
    else:
        yield from _block_tips(palette, line, masks, open_cells)
        for colour, cells in enumerate(certain):
            ease = Ease.OUT_OF_REACH if colour == EMPTY else Ease.EVERY_PLACEMENT
            new = cells & open_cells
            yield Tip(ease, new, partial(_every_placement, palette, line, new, colour))


def _block_tips(palette: Palette, line: Line, masks: Masks, open_cells: int) -> Iterator[Tip]:
    spans = lines.spans(line.blocks, masks, line.size)
    assert spans is not None
    earliest, slack = 0, line.slack
    for index, (block, gap) in enumerate(zip(line.blocks, gaps(line.blocks), strict=True)):
        name = partial(_which_block, palette, line, index)
        overlap = _between(earliest + slack, earliest + block.shortest)
        yield Tip(Ease.OVERLAP, overlap, partial(_overlap, line, name, overlap))
        earliest += block.shortest + gap

        reach, core = _reach_and_core(spans[index])
        yield Tip(Ease.CONFINED_BLOCK, core, partial(_confined, line, name, reach, core))
        if reach == core and not core & open_cells and len(palette) == 2:
            ends = (core << 1 | core >> 1) & open_cells  # in colour, another block may touch it
            yield Tip(Ease.FINISHED_BLOCK, ends, partial(_finished, line, name, core, ends))


def _reach_and_core(span: Span) -> tuple[int, int]:
    """The stretch within which a block lies, and the cells that it covers wherever it lies."""
    first_start, first_end = ((mask & -mask).bit_length() - 1 for mask in span)
    last_start, last_end = (mask.bit_length() - 1 for mask in span)
    return _between(first_start, last_end), _between(last_start, first_end)


def _between(start: int, stop: int) -> int:
    return (1 << stop) - (1 << start) if start < stop else 0


def _which_block(palette: Palette, line: Line, index: int) -> str:
    block = line.blocks[index]
    name = block_name(palette, block)
    if line.blocks.count(block) > 1:
        return f"the {ordinal(line.blocks[: index + 1].count(block))} {name}"
    return f"the {name}"


def _exact_fit(palette: Palette, line: Line) -> str:
    return f"the clue {clue_name(palette, line.blocks)} takes up the whole {line.axis}"


def _overlap(line: Line, name: Callable[[], str], cells: int) -> str:
    return f"{name()} covers {places(line, cells)} wherever it goes"


def _finished(line: Line, name: Callable[[], str], block: int, ends: int) -> str:
    return f"{name()} in {places(line, block)} is complete, so {places_are(line, ends, 'empty')}"


def _confined(line: Line, name: Callable[[], str], reach: int, core: int) -> str:
    if reach == core:
        return f"given the cells so far, {name()} fits only in {places(line, core)}"
    within = f"given the cells so far, {name()} lies within {places(line, reach)}"
    return f"{within}, so it covers {places(line, core)}"


def _every_placement(palette: Palette, line: Line, cells: int, colour: int) -> str:
    if colour == EMPTY:
        so = "it is" if cells.bit_count() == 1 else "they are"
        return f"given the cells so far, no block can cover {places(line, cells)}, so {so} empty"
    state = places_are(line, cells, colour_name(palette, colour))
    return f"however the blocks fit around the cells so far, {state}"
