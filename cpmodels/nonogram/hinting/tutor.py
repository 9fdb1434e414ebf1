"""A game in progress, and the easiest hint of each kind for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board, Paint, positions
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.counting.backbone import SolutionSpace
from cpmodels.nonogram.engine import Step
from cpmodels.nonogram.hinting.lookahead import (
    argue,
    cell_is,
    chain_labels,
    refute_other_colours,
    word_chain,
)
from cpmodels.nonogram.hinting.result import Hint, Kind
from cpmodels.nonogram.hinting.tips import LineTip, easiest_tip
from cpmodels.nonogram.palette import UNKNOWN
from cpmodels.nonogram.picture import Cell, Picture, painted
from cpmodels.nonogram.proving import outline
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import Link, other_colours
from cpmodels.nonogram.reasoning.wording import capitalised, cell_name, colour_name
from cpmodels.text import counted


class Tutor:
    """Gives hints, and paints the cells of each into its `progress`."""

    def __init__(self, puzzle: Puzzle, progress: Picture, budget: Budget) -> None:
        self.puzzle, self.progress, self.budget = puzzle, progress, budget
        self._board = Board.of_picture(puzzle, progress)
        self._tips: dict[int, LineTip] = {}
        self._changed = set(range(len(puzzle.lines)))
        self._forced: list[Cell] = []

    def from_one_line(self) -> Hint | None:
        """The easiest deduction that a single line allows."""
        for number in self._changed:
            self.budget.check()
            self._tips.pop(number, None)
            if tip := easiest_tip(self._board, number):
                self._tips[number] = tip
        self._changed.clear()
        if not self._tips:
            return None
        best = self._tips[min(self._tips, key=lambda n: (self._tips[n].difficulty, n))]
        cells = best.line.cells
        paints = [
            (*cells[position], colour)
            for colour, mask in enumerate(best.narrowed)
            for position in positions(mask & best.tip.cells)
        ]
        return self._take("line", best.sentence, paints, [best.line])

    def from_several_lines(self, solution: Picture) -> Hint | None:
        """A cell decided by ruling out its other colours, with suppositions if need be."""
        argument = argue(self._board, solution, self.budget)
        if argument is None:
            return None
        paint, steps, links = argument
        if not links:
            return self._case_split(paint, steps)
        trials = [link.trial for link in links if link.trial]
        if len(links) == len(trials) == 1:
            (wrong,) = links[0].ruled_out
            failing = self.puzzle.lines[trials[0][-1].move.line]
            supposed = colour_name(self.puzzle.palette, wrong[2])
            why = f"if it were {supposed}, {failing} could not meet its clue"
        else:
            why = "every other colour can be ruled out"
        sentence = self._because(paint, why)
        lines = list(dict.fromkeys(self._lines_of(links)))
        reasons = list(word_chain(self._board, links))
        hint = self._take("lookahead" if trials else "colours", sentence, [paint], lines)
        sentences = tuple(reason.sentence for reason in reasons)
        return replace(hint, reasons=sentences, labels=chain_labels(reasons))

    def from_search(self, solution: Picture) -> Hint:
        """A cell on which all remaining solutions agree. If none, any cell of this `solution`."""
        self._forced = [(r, c) for r, c in self._forced if self.progress[r][c] == UNKNOWN]
        cells = _frontier_first(self._board)
        if not self._forced:
            space = SolutionSpace(self._board, self.budget)
            for paint in space.never(other_colours(space.board, solution)):
                space.board.rule_out(*paint)
            common = space.board.picture()
            self._forced = [(r, c) for r, c in cells if common[r][c] != UNKNOWN]
        row, column = (self._forced or cells)[0]
        paint = (row, column, solution[row][column])
        if not self._forced:
            state = colour_name(self.puzzle.palette, paint[2])
            sentence = (
                "No cell is forced, since there is more than one way to finish. "
                f"One way has {cell_name(row, column)} {state}."
            )
            return self._take("choice", sentence, [paint])
        if steps := refute_other_colours(self._board, paint, self.budget):
            return self._case_split(paint, steps)
        why = "no short argument shows it, but a full search finds no other way"
        return self._take("search", self._because(paint, why), [paint])

    def _case_split(self, paint: Paint, steps: Sequence[Step]) -> Hint:
        size = sum(step.size for step in steps)
        why = f"any other colour fails, by a case split of {counted(size, 'supposition')}"
        reasons, labels = outline.outline(self._board, steps), outline.labels(self._board, steps)
        hint = self._take("search", self._because(paint, why), [paint])
        return replace(hint, reasons=tuple(reasons), labels=labels)

    def _because(self, paint: Paint, why: str) -> str:
        return capitalised(f"{cell_is(self._board, paint)}: {why}.")

    def _lines_of(self, links: Sequence[Link]) -> Iterator[Line]:
        for link in links:
            if link.trial:
                yield from self._lines_of(link.trial)
            elif not link.move.supposed:
                yield self.puzzle.lines[link.move.line]

    def _take(
        self,
        kind: Kind,
        sentence: str,
        paints: Sequence[Paint],
        lines: Sequence[Line] = (),
    ) -> Hint:
        for paint in paints:
            self._changed.update(self._board.assign(*paint))
        self.progress = painted(self.progress, {(r, c): colour for r, c, colour in paints})
        cells = tuple(sorted((row, column) for row, column, _ in paints))
        return Hint(self.puzzle, kind, sentence, self.progress, cells, tuple(lines))


def _frontier_first(board: Board) -> list[Cell]:
    """The open cells, first those beside edges and decided cells: a mistake shows soon there."""
    rows = [0, *map(board.open_cells, range(board.puzzle.height)), 0]
    by_open_neighbours: list[list[Cell]] = [[] for _ in range(5)]
    for row, (above, here, below) in enumerate(zip(rows, rows[1:], rows[2:], strict=False)):
        for column in positions(here):
            beside = (here << 1 >> column & 0b101).bit_count()
            count = beside + (above >> column & 1) + (below >> column & 1)
            by_open_neighbours[count].append((row, column))
    return [cell for cells in by_open_neighbours for cell in cells]
