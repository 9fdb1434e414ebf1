"""The backbone: the cells that are the same in every solution, found without listing them all.

A cell is settled by two solutions that differ on it, or by a proof that it has no other colour.
"""

from collections.abc import Iterable, Iterator

from cpmodels import cpsat
from cpmodels.budget import MICROSECOND, OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board, Masks, positions
from cpmodels.nonogram.findings import Findings, verify
from cpmodels.nonogram.models.clauses import Literal
from cpmodels.nonogram.models.encoding import encode
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.presolve.deduction import deduce
from cpmodels.nonogram.presolve.guessing import LONGER_RUNS, Guesser
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import Paint, other_colours, rule_out

# Settling can take far longer than counting to the limit. These allow each stage about a second,
# times the effort. They count work, so that answers repeat.
GUESSING_WORK = 1.0
TRIAL_CELL_WORK = 4 * MICROSECOND  # for each cell of the board, to set up one trial
PROOF_CLAUSES = 300_000  # loaded into CP-SAT, over all its runs
PROOF_CONFLICTS = 20_000  # in one run


class Seen:
    """A board that allows each cell just the colours that the solutions so far gave it."""

    def __init__(self, puzzle: Puzzle, first: Picture) -> None:
        self.board, self._last = Board.of_picture(puzzle, first), first

    def add(self, solution: Picture) -> None:
        masks, height = self.board.masks, solution.height
        for row, (cells, before) in enumerate(zip(solution, self._last, strict=True)):
            if cells != before:
                for column, colour in enumerate(cells):
                    if not masks[row][colour] >> column & 1:
                        masks[row] = _allowing(masks[row], colour, column)
                        masks[height + column] = _allowing(masks[height + column], colour, row)
        self._last = solution

    def varying(self) -> tuple[Cell, ...]:
        rows = range(self.board.puzzle.height)
        return tuple((row, c) for row in rows for c in positions(self.board.open_cells(row)))

    def lacks(self, paint: Paint) -> bool:
        """Whether the cell has had just one colour so far, and not this one."""
        colours = self.board.colours(*paint[:2])
        return len(colours) == 1 and paint[2] not in colours

    def doubted(self, board: Board) -> list[Paint]:
        """The other colours that the board allows the cells which have not varied."""
        return list(filter(self.lacks, other_colours(board, self._last)))


def _allowing(masks: Masks, colour: int, position: int) -> Masks:
    return (*masks[:colour], masks[colour] | 1 << position, *masks[colour + 1 :])


def find_backbone(board: Board, seen: Seen, effort: int, budget: Budget) -> None:
    """Add solutions that change more cells to `seen`, and take what none has from the `board`."""
    _by_guessing(board, seen, effort, budget)
    if doubted := seen.doubted(board):
        _by_cpsat(board, seen, doubted, effort, budget)


def _by_guessing(board: Board, seen: Seen, effort: int, budget: Budget) -> None:
    """Force each doubted colour in turn. A guess from scratch changes many other cells too."""
    puzzle, budget = board.puzzle, budget.part()
    for paint in filter(seen.lacks, seen.doubted(board)):
        budget.spend(TRIAL_CELL_WORK * puzzle.width * puzzle.height)
        if budget.spent > effort * GUESSING_WORK:
            return
        trial = board.copy()
        trial.assign(*paint)
        if not deduce(trial, budget):
            rule_out(board, paint)
        elif trial.is_decided:
            verify(puzzle, solution := trial.picture())
            seen.add(solution)
        else:
            Guesser(trial, found := Findings(puzzle, wanted=1), budget).try_briefly(LONGER_RUNS)
            for solution in found.solutions:
                seen.add(solution)


def _by_cpsat(board: Board, seen: Seen, doubted: list[Paint], effort: int, budget: Budget) -> None:
    space = SolutionSpace(board, budget)
    runs = 1 + effort * PROOF_CLAUSES // cpsat.size(space.cp)[1]
    parameters = {**cpsat.LEAN, "max_number_of_conflicts": effort * PROOF_CONFLICTS}
    for run, (solution, _) in enumerate(space.witnesses(doubted, parameters), 1):
        seen.add(solution)
        if run > runs:
            return
    for paint in filter(seen.lacks, doubted):
        rule_out(board, paint)


class SolutionSpace:
    """The solutions on a board that is known to have one."""

    def __init__(self, board: Board, budget: Budget) -> None:
        self.board, self._budget = board.copy(), budget
        deduce(self.board, budget)
        self.cp, self._cells = encode(board.puzzle, "runs", budget, self.board)

    def literal(self, paint: Paint) -> Literal:
        """True in the solutions where the cell has the colour."""
        row, column, colour = paint
        return self._cells.literals[row][column][colour]

    def never(self, paints: Iterable[Paint]) -> list[Paint]:
        """Those of the `paints` that no solution has."""
        doubted = list(paints)
        for _, left in self.witnesses(doubted):
            doubted = left
        return doubted

    def witnesses(
        self, doubted: list[Paint], parameters: cpsat.Parameters = cpsat.LEAN
    ) -> Iterator[tuple[Picture, list[Paint]]]:
        """Solutions that each have some of the `doubted` paints, with the paints left in doubt.

        The end is a proof that no solution has any of those that are left.
        """
        while doubted:
            outcome = cpsat.run(self._with_any(doubted), self._budget, parameters)
            if outcome.status == "infeasible":
                return
            if not outcome.found:
                raise GaveUpError(OUT_OF_TIME)
            verify(self.board.puzzle, found := self._cells.picture(outcome.values))
            doubted = [(r, c, colour) for r, c, colour in doubted if found[r][c] != colour]
            yield found, doubted

    def _with_any(self, paints: list[Paint]) -> cpsat.BareModel:
        """The model with at least one of the paints, and a hint to try for many at once."""
        cp, literals = cpsat.BareModel(self.cp), list(map(self.literal, paints))
        cpsat.require_any(cp, literals)
        cpsat.suggest(cp, literals)
        return cp
