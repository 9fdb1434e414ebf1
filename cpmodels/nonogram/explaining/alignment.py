"""Which typed line is which line of the picture, when some were skipped, repeated or exchanged.

`SlipModel` asks CP-SAT for a picture that takes few slips to explain. `edits_between` then finds
those slips from the picture alone, as an edit distance.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import count

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.nonogram.clues import Axis, Line, blocks_of_cells
from cpmodels.nonogram.explaining.edits import (
    AXES,
    REWRITING,
    Blocks,
    Edit,
    Place,
    lines_of,
    may_drop,
    may_exchange,
    may_skip,
    slips_of,
)
from cpmodels.nonogram.explaining.likelihood import slip_cost
from cpmodels.nonogram.explaining.readings import Choices, ReadingModel
from cpmodels.nonogram.models.cells import CellLiterals, Cells, add_cells, along
from cpmodels.nonogram.models.clauses import FALSE, TRUE, Literal
from cpmodels.nonogram.models.encoding import check_model_size
from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels_reference.nonogram import meets

MOST_SHIFT = 2  # lines by which skips or repeats may put a clue out of place
SHIFTS = range(-MOST_SHIFT, MOST_SHIFT + 1)
MOST_PLACES = 150_000  # block positions in all the clues one slip away; about 3 s to build

OneOf = Mapping[int, Literal]
"""A number, as a literal for each of its values. Exactly one is true."""


class SlipModel(ReadingModel):
    """A model of the pictures that some slips would explain, in which every slip costs 1.

    The grid has spare rows and columns for skipped lines. Those that are not used stay empty.
    Each typed line has cells of its own, which show its clue or one that is a slip away. Where the
    line lies is a separate choice, which ties those cells to a line of the grid.
    """

    def __init__(self, puzzle: Puzzle, trusted: Set[Place], budget: Budget) -> None:
        super().__init__(budget)
        self._puzzle, self._trusted = puzzle, trusted
        spare = ((),) * MOST_SHIFT
        roomy = Puzzle(puzzle.rows + spare, puzzle.columns + spare, palette=puzzle.palette)
        check_model_size(roomy, "runs")
        self._grid = add_cells(self.clauses, roomy, budget)
        self._all_cells = [has for row in self._grid.literals for cell in row for has in cell]
        typed = {axis: lines_of(roomy, axis)[:-MOST_SHIFT] for axis in AXES}
        choices = self._choices([*typed["row"], *typed["column"]])
        self._growth: dict[Axis, OneOf] = {}
        self._rewrites: list[Literal] = []
        self._skips: dict[Axis, list[Literal]] = {axis: [] for axis in AXES}
        self._drops: dict[Axis, list[Literal]] = {axis: [] for axis in AXES}
        for axis, lines in typed.items():
            own = add_cells(self.clauses, roomy, budget)
            for line in lines:
                given_up = self.add_line(line, own, choices[line])
                self._rewrites += [given_up] if choices[line].give_up == REWRITING else []
            places = [along(line, self._grid.literals) for line in lines_of(roomy, axis)]
            self._growth[axis] = self._add_places(lines, own, places)
        if puzzle.givens:  # they fix the size
            given = self._cropped(puzzle.height, puzzle.width).showing(puzzle.givens)
            for literal in [*given, *self.growing(0, 0)]:
                self.clauses.add_bool_or([literal])

    def growing(self, rows: int, columns: int) -> list[Literal]:
        """The literals for a picture with so many more rows and columns than were typed."""
        return [self._growth["row"][rows], self._growth["column"][columns]]

    def no_rare_slips(self, rows: int, columns: int) -> list[Literal]:
        """The literals that forbid two slips in one clue, and a skip that cancels a repeat."""
        rare = list(self._rewrites)
        for axis, more in zip(AXES, (rows, columns), strict=True):
            rare += self._skips[axis] if more <= 0 else []
            rare += self._drops[axis] if more >= 0 else []
        return [~literal for literal in rare]

    def picture(self, outcome: cpsat.Outcome) -> Picture:
        """The picture in a solution, at its own size."""
        rows, columns = (
            next(more for more, literal in self._growth[axis].items() if outcome.values[literal])
            for axis in AXES
        )
        cells = self._cropped(self._puzzle.height + rows, self._puzzle.width + columns)
        return cells.picture(outcome.values)

    def _cropped(self, height: int, width: int) -> Cells:
        return Cells([row[:width] for row in self._grid.literals[:height]], self._grid.palette)

    def _choices(self, lines: Sequence[Line]) -> dict[Line, Choices]:
        """The clues one slip from each line's. If they are too many, any change counts as one."""
        choices, places = {}, 0
        for line in lines:
            if (line.axis, line.index) in self._trusted:
                choices[line] = Choices({line.blocks: 0})
            elif places <= MOST_PLACES:
                near = slips_of(line.blocks, len(self._puzzle.palette), lambda *_: [None])
                clues = {blocks: 1 for blocks, _ in near} | {line.blocks: 0}
                choices[line] = Choices(clues, give_up=REWRITING)
                places += sum(len(c) * max(0, replace(line, blocks=c).slack + 1) for c in clues)
        if places <= MOST_PLACES:
            return choices
        return {
            line: Choices({line.blocks: 0}, None if (line.axis, line.index) in self._trusted else 1)
            for line in lines
        }

    def _add_places(
        self, lines: Sequence[Line], own: Cells, places: Sequence[Sequence[CellLiterals]]
    ) -> OneOf:
        """Tie each typed line to its place in the grid. Returns how many lines the grid gains.

        A line is shifted by one for each skip before it, and back by one for each repeat.
        """
        shift: OneOf = {0: TRUE}
        back = FALSE  # this line was exchanged with the one before
        for index, line in enumerate(lines):
            shift = self._after_skips(shift, lines, index, back)
            stays = self.new_guard()
            forward = self.new_guard() if may_exchange(lines, index, self._trusted) else FALSE
            dropped = self.new_guard() if may_drop(lines, index, self._trusted) else FALSE
            self._drops[line.axis].append(dropped)
            self.choose_one({stays: 0, back: 0, forward: 1, dropped: 1})
            lies_at = {step: self.new_guard() for step in range(-MOST_SHIFT - 1, MOST_SHIFT + 2)}
            for step, shifted in shift.items():
                for more, role in ((0, stays), (1, forward), (-1, back)):
                    self.clauses.add_bool_or([~shifted, ~role, lies_at[step + more]])
            for step, guard in lies_at.items():
                if 0 <= index + step < len(places):
                    self._tie(guard, along(line, own.literals), places[index + step])
                else:
                    self.clauses.add_bool_or([~guard])
            shift, back = self._sum(shift, {0: ~dropped, -1: dropped}), forward
        growth = self._after_skips(shift, lines, len(lines), back)
        for more, guard in growth.items():
            for cells in places[max(0, len(lines) + more) :]:
                for cell in cells:
                    self.clauses.add_implication(guard, cell[EMPTY])
        return growth

    def _after_skips(self, shift: OneOf, lines: Sequence[Line], index: int, back: Literal) -> OneOf:
        most = MOST_SHIFT if may_skip(lines, index, self._trusted) else 0
        skips = {number: self.new_guard() for number in range(most + 1)}
        self.choose_one({guard: number for number, guard in skips.items()})
        self.clauses.add_implication(back, skips[0])
        self._skips[lines[0].axis].append(~skips[0])
        self.open_cells |= {skips[number]: self._all_cells for number in skips if number}
        return self._sum(shift, skips)

    def _sum(self, shift: OneOf, change: OneOf) -> OneOf:
        total = {step: self.new_guard() for step in SHIFTS}
        self.clauses.add_exactly_one(list(total.values()))
        for step, shifted in shift.items():
            for more, changed in change.items():
                self.clauses.add_bool_or([~shifted, ~changed, total.get(step + more, FALSE)])
        return total

    def _tie(
        self, guard: Literal, cells: Sequence[CellLiterals], others: Sequence[CellLiterals]
    ) -> None:
        for cell, other in zip(cells, others, strict=True):
            for has, also_has in zip(cell, other, strict=True):
                self.clauses.add_bool_or([~guard, ~has, also_has])


def edits_between(puzzle: Puzzle, picture: Picture, trusted: Set[Place]) -> list[Edit] | None:
    """The fewest edits, and of those the likeliest, by which the picture would solve the puzzle."""
    colours = len(puzzle.palette)
    rows = _align(lines_of(puzzle, "row"), picture.cells, colours, trusted)
    turned = list(zip(*picture.cells, strict=True))
    columns = _align(lines_of(puzzle, "column"), turned, colours, trusted)
    return None if rows is None or columns is None else [*rows, *columns]


def _align(
    lines: Sequence[Line], shown: Sequence[Sequence[int]], colours: int, trusted: Set[Place]
) -> list[Edit] | None:
    """The cheapest edits of one axis, by Dijkstra's search over (typed, shown) lines used."""
    axis = lines[0].axis

    def matches(index: int, place: int) -> list[list[Edit]]:
        """The edits that make a typed line into a shown one, if that is allowed."""
        if place >= len(shown):
            return []
        if meets(shown[place], lines[index].blocks):
            return [[]]
        is_trusted = (axis, index) in trusted
        return [] if is_trusted else [[_edit(lines[index], shown[place], colours)]]

    def steps(index: int, place: int) -> Iterator[tuple[int, int, list[Edit]]]:
        if place < len(shown) and may_skip(lines, index, trusted):
            yield index, place + 1, [Edit("skipped", axis, index, blocks_of_cells(shown[place]))]
        if index == len(lines):
            return
        typed = lines[index].blocks
        for edits in matches(index, place):
            yield index + 1, place + 1, edits
        if may_drop(lines, index, trusted):
            yield index + 1, place, [Edit("repeated", axis, index, typed, typed)]
        if may_exchange(lines, index, trusted):
            exchange = Edit("exchanged", axis, index, lines[index + 1].blocks, typed)
            for first in matches(index, place + 1):
                for second in matches(index + 1, place):
                    yield index + 2, place + 2, [exchange, *first, *second]

    order, done = count(), set()
    heap: list[tuple[int, float, int, int, int, list[Edit]]] = [(0, 0.0, next(order), 0, 0, [])]
    while heap:
        slips, cost, _, index, place, so_far = heapq.heappop(heap)
        if (index, place) == (len(lines), len(shown)):
            return so_far
        if (index, place) not in done and place - index in SHIFTS:
            done.add((index, place))
            for used, filled, edits in steps(index, place):
                total = slips + sum(edit.slips for edit in edits), cost + sum(map(slip_cost, edits))
                heapq.heappush(heap, (*total, next(order), used, filled, so_far + edits))
    return None


def _edit(line: Line, cells: Sequence[int], colours: int) -> Edit:
    """The edit by which the line's clue would describe the cells."""
    shown: Blocks = blocks_of_cells(cells)
    lengths = sorted({block.shortest for block in shown})
    if abs(len(shown) - len(line.blocks)) <= 1:
        is_exact = all(block.length for block in line.blocks)
        for blocks, slip in slips_of(line.blocks, colours, lambda *_: lengths):
            if blocks == shown if is_exact else meets(cells, blocks):
                return Edit(slip, line.axis, line.index, blocks, line.blocks)
    return Edit("rewritten", line.axis, line.index, shown, line.blocks)
