"""The solvable puzzle that the fewest slips would have turned into the one that was typed.

A single slip is found by trying every one. For several, CP-SAT finds an answer with the fewest.
There are usually others as close. To find them, each of its edits is left out in turn, and the
search for single slips looks for another edit to take its place.
"""

import math
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.engine import LIGHT, solutions
from cpmodels.nonogram.explaining.alignment import MOST_SHIFT, SHIFTS, SlipModel, edits_between
from cpmodels.nonogram.explaining.edits import AXES, Edit, Place, lines_of, may_drop, mended
from cpmodels.nonogram.explaining.likelihood import ROUND
from cpmodels.nonogram.explaining.plausible import filled, plausible_moves, surplus
from cpmodels.nonogram.explaining.readings import Choices, ReadingModel
from cpmodels.nonogram.explaining.result import Answer, Closest, ranked
from cpmodels.nonogram.explaining.typos import FixSearch
from cpmodels.nonogram.findings import solves, verify
from cpmodels.nonogram.models.clauses import Literal
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

MOST_SLIPS = 10  # further off than this, the closest puzzle is unlikely to be the one on the page

MOST_CELLS = 100 * 100  # for several slips: a larger model takes too long even to build
MOST_CLUES = 5  # alternatives to look for, for the clue of one skipped line

# Limits on work. At a magazine's size, a short turn is enough unless the puzzle needs search.
SHORT_TURN, LONG_TURN = 0.6, 3.0
TRIAL_WORK = 0.15  # for the single slips of one puzzle, beyond what line logic settles
PROOF_WORK = 0.5  # to show that no answer is closer
TIE_WORK = 0.15  # to find another as close, or to show that there is none
UNIQUENESS_WORK = 0.3

# For guessing the size, in slips.
NOT_ROUND_SLIPS = 1.8
CELLS_A_SLIP = 12  # of difference in the totals, since the skipped line's own total is a guess


def find_closest(
    puzzle: Puzzle,
    fixes: Sequence[Answer],
    complete: bool,
    trusted: Set[Place],
    budget: Budget,
    briefly: bool,
) -> Closest | None:
    """The likeliest answer with the fewest slips, or None if none is found.

    The `fixes` of one clue are known already, and are `complete` if there are no others.
    `briefly` shortens the search, for a puzzle that has a likelier explanation than several slips.
    """
    search = _ClosestSearch(puzzle, fixes, trusted, budget)
    with suppress(GaveUpError):
        # A slip that spoils a round size is too unlikely, beside a fix, to be worth a search.
        may_resize = not (fixes and _is_round(puzzle))
        is_all = search.move_one_line(puzzle, trusted, may_resize) and complete
        search.is_alone = is_all and bool(search.answers)
        search.at_least += is_all and not search.answers
        if not search.has_round_answer and _is_within_reach(puzzle):
            search.find_several(briefly)
    if not (answers := ranked(search.answers.values())):
        return None
    best, *others = answers
    tied = True if others else False if search.is_alone else None
    fewest = best.slips <= search.at_least
    return Closest(best.edits, best.puzzle, best.solution, best.unique, fewest, tied, tuple(others))


class _ClosestSearch:
    """The closest answers so far. They stay valid if time runs out."""

    def __init__(
        self, puzzle: Puzzle, fixes: Sequence[Answer], trusted: Set[Place], budget: Budget
    ) -> None:
        self._puzzle, self._trusted, self._budget = puzzle, trusted, budget
        self.answers = {(fix.puzzle.rows, fix.puzzle.columns): fix for fix in fixes}
        self._varied: set[tuple[Edit, ...]] = set()
        self.at_least = 1
        """It is proved that no answer has fewer slips than this."""
        self.is_alone = False
        """Whether it is proved that there are no other answers."""

    @property
    def _slips(self) -> int:
        return next((answer.slips for answer in self.answers.values()), MOST_SLIPS + 1)

    @property
    def has_round_answer(self) -> bool:
        """Whether some answer has the size that a magazine would print."""
        return any(_is_round(answer.puzzle) for answer in self.answers.values())

    def move_one_line(self, puzzle: Puzzle, trusted: Set[Place], may_resize: bool = True) -> bool:
        """Try each way to add, drop or move one line. True if none was left undecided."""
        budget, is_all = self._budget.part(workers=1), may_resize
        for edit in plausible_moves(puzzle, trusted, budget, may_resize):
            if budget.spent > TRIAL_WORK:
                return False
            moved, choices = mended(puzzle, [edit]), {}
            if edit.slip == "skipped":
                choices[lines_of(moved, edit.axis)[edit.index]] = Choices({}, give_up=0)
            model = ReadingModel(budget)
            cells = model.add_puzzle(moved, choices)
            first = model.within(0, TRIAL_WORK)
            more = (
                model.alternatives(first, 0, TRIAL_WORK) if choices else ()
            )  # other skipped clues
            for outcome in chain([first], islice(more, MOST_CLUES)):
                if outcome.found:
                    self._offer(cells.picture(outcome.values))
            is_all &= outcome.status == "infeasible" or (outcome.found and not choices)
        return is_all

    def find_several(self, briefly: bool) -> None:
        """Search for several slips, then for answers as close, and prove what can be proved.

        Supposing the size makes a search many times quicker, so each starts with the likeliest.
        """
        typed, growth = self._puzzle, _likely_growth(self._puzzle, self._trusted)
        is_round = _is_round(typed, *growth)
        if self.answers and (not is_round or max(growth) > 0):
            return  # only a favoured size could outweigh a single slip
        model = SlipModel(typed, self._trusted, self._budget)
        size = model.growing(*growth)
        usual = size + model.no_rare_slips(*growth)
        turns = [
            (LONG_TURN if is_round else SHORT_TURN, usual),
            (SHORT_TURN, []),
            (LONG_TURN, size),
        ]
        if self._budget.remaining < math.inf:
            turns += [(5 * LONG_TURN, usual), (math.inf, [])]
        for work, held in [(SHORT_TURN, usual)] if self.answers or briefly else turns:
            outcome = model.cheapest(work, min(MOST_SLIPS, self._slips + 1), held)
            if outcome.found:
                self._offer(model.picture(outcome))
                self.at_least = self.at_least if held else round(outcome.bound or 0)
            if outcome.found or (outcome.status == "infeasible" and not held):
                break
        if outcome.found:
            if self.at_least < self._slips:
                self._seek_closer(model)
            self._vary()
            self._seek_tie(model, outcome, usual)
            if self.at_least == self._slips:
                self.is_alone = self._seek_tie(model, outcome, [])

    def _seek_tie(self, model: SlipModel, known: cpsat.Outcome, held: Sequence[Literal]) -> bool:
        """Unless there is a tie already, look for one. True if it is proved that there is none."""
        outcomes = model.alternatives(known, self._slips, TIE_WORK, held)
        while len(self.answers) == 1 and (outcome := next(outcomes, None)):
            if not outcome.found:
                return outcome.status == "infeasible"
            self._offer(model.picture(outcome))
            self._vary()
        return False

    def _seek_closer(self, model: SlipModel) -> None:
        """Look for a closer answer of any size."""
        outcome = model.cheapest(PROOF_WORK, most := self._slips - 1)
        if outcome.status == "infeasible":
            self.at_least = most + 1
        elif outcome.found:
            self.at_least = round(outcome.bound or 0)
            self._offer(model.picture(outcome))

    def _vary(self) -> None:
        """Local search: swap one edit of the likeliest answer for any other that would do."""
        while self.answers:
            best = ranked(self.answers.values())[0]
            for edit in best.edits:
                if (rest := tuple(e for e in best.edits if e is not edit)) not in self._varied:
                    break
            else:
                return
            self._varied.add(rest)
            fixes = FixSearch(base := mended(self._puzzle, rest), self._budget)
            fixes.deduce(())
            fixes.solve_each(TRIAL_WORK)
            for answer in fixes.answers:
                self._offer(answer.solution, answer.unique)
            if edit.moves_lines:
                self.move_one_line(base, frozenset())

    def _is_favoured(self, picture: Picture) -> bool:
        """Whether its round size is worth a slip. Not by adding a line, as an empty one fits."""
        typed = self._puzzle
        return (
            _is_round(picture) and picture.width <= typed.width and picture.height <= typed.height
        )

    def _offer(self, picture: Picture, unique: bool | None = None) -> None:
        """Keep the answer with this picture, unless it is known or another is closer."""
        edits = edits_between(self._puzzle, picture, self._trusted)
        if edits is None:
            return
        excess = sum(edit.slips for edit in edits) - self._slips
        was_favoured = any(self._is_favoured(answer.solution) for answer in self.answers.values())
        if self.answers and abs(excess) == 1 and self._is_favoured(picture) != was_favoured:
            excess = 1 if was_favoured else -1
        if excess > 0:
            return
        puzzle = mended(self._puzzle, edits)
        if self._puzzle.givens and not (puzzle.givens and solves(puzzle, picture)):
            return  # it comes from a variation of another size, which had to drop the givens
        verify(puzzle, picture)
        if excess:
            self.answers, self.is_alone = {}, False
        if (clues := (puzzle.rows, puzzle.columns)) not in self.answers:
            answer = self.answers[clues] = Answer(tuple(edits), puzzle, picture, unique)
            if unique is None:
                board, work = Board.start(puzzle), UNIQUENESS_WORK
                found = solutions(board, self._budget, 2, LIGHT, known=[picture], work=work)
                self.answers[clues] = replace(answer, unique=found.is_unique)


def _is_within_reach(puzzle: Puzzle) -> bool:
    has_room = max(puzzle.width, puzzle.height) + MOST_SHIFT <= MAX_NONOGRAM_SIDE
    return has_room and puzzle.width * puzzle.height <= MOST_CELLS


def _is_round(grid: Picture | Puzzle, taller: int = 0, wider: int = 0) -> bool:
    """Whether the size is a magazine's, and large enough for that to be no accident."""
    return all(
        side % ROUND == 0 and side > ROUND for side in (grid.height + taller, grid.width + wider)
    )


def _likely_growth(puzzle: Puzzle, trusted: Set[Place]) -> tuple[int, int]:
    """The rows and columns to add: few, to make round sides, and to balance the totals."""
    rows, columns = (lines_of(puzzle, axis) for axis in AXES)
    is_sane = all(line.slack >= -MOST_SHIFT for line in puzzle.lines)  # `2 3` as `23` is not

    def growths(lines: Sequence[Line]) -> range:
        copies = sum(may_drop(lines, index, trusted) for index in range(len(lines)))
        return range(1) if puzzle.givens else range(max(-copies, SHIFTS.start), SHIFTS.stop)

    def slips(growth: tuple[int, int]) -> float:
        taller, wider = growth
        added = taller * filled(rows) // len(rows) - wider * filled(columns) // len(columns)
        odd = sum(side % ROUND > 0 for side in (len(rows) + taller, len(columns) + wider))
        unbalanced = abs(surplus(puzzle) + added) / CELLS_A_SLIP if is_sane else 0
        return abs(taller) + abs(wider) + NOT_ROUND_SLIPS * odd + unbalanced

    return min(product(growths(rows), growths(columns)), key=slips)
