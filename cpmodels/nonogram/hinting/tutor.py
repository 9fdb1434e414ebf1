"""A game in progress, and the easiest hint of each kind for it."""

from collections.abc import Iterator, Sequence

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board, positions
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.counting.backbone import SolutionSpace
from cpmodels.nonogram.hinting.lookahead import argue, cell_is, frontier_first, word_chain
from cpmodels.nonogram.hinting.result import Hint, Kind
from cpmodels.nonogram.hinting.tips import LineTip, easiest_tip
from cpmodels.nonogram.palette import UNKNOWN
from cpmodels.nonogram.picture import Cell, Picture, painted
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import Link, Paint, other_colours, rule_out
from cpmodels.nonogram.reasoning.wording import capitalised, cell_name, colour_name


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
        """A cell decided by ruling out its other colours, with lookahead if need be."""
        argument = argue(self._board, solution, self.budget)
        if argument is None:
            return None
        paint, links = argument
        trials = [link.trial for link in links if link.trial]
        if len(links) == len(trials) == 1:
            (wrong,) = links[0].ruled_out
            failing = self.puzzle.lines[trials[0][-1].move.line]
            supposed = colour_name(self.puzzle.palette, wrong[2])
            why = f"if it were {supposed}, {failing} could not meet its clue"
        else:
            why = "every other colour can be ruled out"
        sentence = capitalised(f"{cell_is(self._board, paint)}: {why}.")
        lines = list(dict.fromkeys(self._lines_of(links)))
        reasons = list(word_chain(self._board, links))
        return self._take("lookahead" if trials else "colours", sentence, [paint], lines, reasons)

    def from_search(self, solution: Picture) -> Hint:
        """A cell on which all remaining solutions agree. If none, any cell of this `solution`."""
        self._forced = [(r, c) for r, c in self._forced if self.progress[r][c] == UNKNOWN]
        cells = frontier_first(self._board)
        if not self._forced:
            space = SolutionSpace(self._board, self.budget)
            for paint in space.never(other_colours(space.board, solution)):
                rule_out(space.board, paint)
            common = space.board.picture()
            self._forced = [(r, c) for r, c in cells if common[r][c] != UNKNOWN]
        row, column = (self._forced or cells)[0]
        paint = (row, column, solution[row][column])
        if self._forced:
            why = "no short argument shows it, but a full search finds no other way"
            return self._take(
                "search", capitalised(f"{cell_is(self._board, paint)}: {why}."), [paint]
            )
        state = colour_name(self.puzzle.palette, paint[2])
        sentence = (
            "No cell is forced, since there is more than one way to finish. "
            f"One way has {cell_name(row, column)} {state}."
        )
        return self._take("choice", sentence, [paint])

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
        reasons: Sequence[str] = (),
    ) -> Hint:
        for paint in paints:
            self._changed.update(self._board.assign(*paint))
        self.progress = painted(self.progress, {(r, c): colour for r, c, colour in paints})
        cells = tuple(sorted((row, column) for row, column, _ in paints))
        return Hint(self.puzzle, kind, sentence, self.progress, cells, tuple(lines), tuple(reasons))
