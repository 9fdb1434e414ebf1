"""Random pictures whose puzzles are unique and of a wanted level.

The two lower levels are common: draw blots, flip cells until line logic finishes, and look. The
two higher ones come from a local search on noise, which is hard but ambiguous: flip a cell of a
second solution, take the flip back if the puzzle has become too easy, and go on until no second
solution is left. That only works on a small grid, so a large puzzle gets a small hard core.
"""

from collections.abc import Iterable, Iterator
from itertools import count, islice, product
from random import Random

from cpmodels.budget import MICROSECOND, Budget
from cpmodels.nonogram.engine import deduce
from cpmodels.nonogram.grading import Level
from cpmodels.nonogram.palette import BLACK_AND_WHITE, EMPTY, FILLED, UNKNOWN, Palette
from cpmodels.nonogram.picture import Picture, painted
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.counterexamples import (
    Counterexample,
    easy_rivals,
    hard_rivals,
    stalls,
)
from cpmodels.nonogram.repairing.drafts import Draft, Flips, without_clues
from cpmodels.nonogram.repairing.greedy import complete

WORK = 20.0  # less on a tiny grid, which is soon searched, and more on a huge one
PUZZLE_WORK, CELL_WORK = 400 * MICROSECOND, 3 * MICROSECOND  # to build and probe a puzzle
CAREFUL_WORK = 0.5  # of mending one picture; no one will miss the cells that haste flips
FEW_PICTURES = 2**12  # a grid with no more than these has them all tried
SMALL = 100  # cells; drawing so few again is up to five times as quick as mending them
LONG_SIDE, DENSER = 50, 0.25  # long sparse lines give line logic no start, so they get more ink
FIRST_INK = 0.8  # the share of one colour; with an even mix, overlap nearly always finishes

CORE_SIDE = 15  # smaller grids are seldom hard, and larger ones are slow to make unique
CORE_CELLS = (CORE_SIDE + 3) ** 2  # up to this, the core is the whole picture
DENSITIES = (0.33, 0.42)  # sparser noise is hard to make unique, and denser noise is easy
STILL_OPEN = 0.5  # lookahead that leaves less is seldom stuck for long; saves a quarter of the time
SETBACKS = 30  # flips taken back before starting again; starting at the first takes twice as long


def candidates(
    width: int, height: int, palette: Palette, level: Level, budget: Budget
) -> tuple[Iterable[Picture], bool]:
    """Pictures to try, and whether they include every one that could have the level."""
    if level != "overlap":
        if min(width, height) == 1:  # each cell has a line to itself, whose clue gives it away
            return [], True
        if len(palette) ** (width * height) <= FEW_PICTURES:
            rows = product(range(len(palette)), repeat=width)
            pictures = [Picture(cells, palette) for cells in product(rows, repeat=height)]
            Random(budget.seed).shuffle(pictures)
            return pictures, True
    return _Generator(width, height, palette, level, budget).pictures(), False


class _Generator:
    def __init__(
        self, width: int, height: int, palette: Palette, level: Level, budget: Budget
    ) -> None:
        self.size, self.palette, self.level = (width, height), palette, level
        self.budget, self.rng = budget.part(), Random(budget.seed)
        self.work = WORK * (min(1, width * height / 100) + width * height / 10_000)

    def pictures(self) -> Iterator[Picture]:
        """Pictures that may well have the level, until the work is done."""
        (width, height), core = self.size, None
        for attempt in count():
            if self.budget.spent >= self.work:
                return
            # Bigger blots are easier, and a bigger grid needs them to be solvable at all.
            if self.level == "overlap":
                blots = 1 - 0.8**attempt / (1.5 + max(self.size) / 25)
                yield self._line_solvable(self._noise(self.size, self.palette, 0.6, blots))
            elif self.level == "lines":
                density, blots = self.rng.uniform(0.35, 0.55), max(0, 1 - 15 / max(self.size))
                density += DENSER * max(0, 1 - LONG_SIDE / max(self.size))
                picture = self._mostly_one_ink(self._noise(self.size, self.palette, density, blots))
                yield picture if width * height <= SMALL else self._line_solvable(picture)
            elif width * height <= CORE_CELLS:
                yield from filter(None, [self._hard(self.size)])
            elif core := core or self._hard(_core_size(width, height)):
                density = self.rng.uniform(0.65, 0.85)
                yield self._around(core, self._noise(self.size, self.palette, density, 0.6))

    def _noise(
        self, size: tuple[int, int], palette: Palette, density: float, blots: float = 0
    ) -> Picture:
        """Random cells, each of which copies one above or before it with the chance `blots`."""
        (width, height), rng = size, self.rng
        rows = [[EMPTY] * width for _ in range(height)]
        self.budget.spend(PUZZLE_WORK + CELL_WORK * width * height)
        for row in range(height):
            self.budget.check()
            for column in range(width):
                if row and column and rng.random() < blots:
                    rows[row][column] = rng.choice([rows[row - 1][column], rows[row][column - 1]])
                elif rng.random() < density:
                    rows[row][column] = rng.randrange(1, len(palette))
        return Picture(tuple(map(tuple, rows)), palette)

    def _mostly_one_ink(self, picture: Picture) -> Picture:
        def ink(cell: int) -> int:
            return FILLED if cell > FILLED and self.rng.random() < FIRST_INK else cell

        return Picture(tuple(tuple(map(ink, row)) for row in picture), picture.palette)

    def _line_solvable(self, picture: Picture, givens: Picture | None = None) -> Picture:
        flips = Flips(without_clues(picture, givens), picture, self.budget, self.rng)
        return painted(picture, complete(flips, {}, hurry_at=self.budget.spent + CAREFUL_WORK))

    def _around(self, core: Picture, picture: Picture) -> Picture:
        """The core set into a picture that is otherwise easy.

        An empty ring keeps the core's blocks apart from the rest, so nothing makes it any easier.
        """
        top = self.rng.randint(0, picture.height - core.height)
        left = self.rng.randint(0, picture.width - core.width)
        rows = range(max(0, top - 1), min(picture.height, top + core.height + 1))
        columns = range(max(0, left - 1), min(picture.width, left + core.width + 1))
        fixed = dict.fromkeys(product(rows, columns), EMPTY)
        for row, column in product(range(core.height), range(core.width)):
            fixed[top + row, left + column] = core[row][column]
        blank = Picture(((UNKNOWN,) * picture.width,) * picture.height, picture.palette)
        return self._line_solvable(painted(picture, fixed), painted(blank, fixed))

    def _hard(self, size: tuple[int, int]) -> Picture | None:
        """With luck, a picture whose puzzle is unique and needs `lookahead`, or `search`."""
        kept, cells, setbacks = None, [], 0
        picture = self._noise(size, BLACK_AND_WHITE, self.rng.uniform(*DENSITIES))
        while setbacks < SETBACKS and self.budget.spent < self.work:
            faults = self._faults(picture)
            if faults == []:
                return self._coloured(Picture(picture.cells, self.palette))
            if faults:
                kept, cells = picture, faults[0]
            if kept is None:
                break
            setbacks += faults is None
            row, column = self.rng.choice(cells)
            picture = painted(kept, {(row, column): FILLED - kept[row][column]})
        return None

    def _faults(self, picture: Picture) -> list[Counterexample] | None:
        """What keeps a hard picture from being unique at this level. None if it is not hard."""
        puzzle, cells = Puzzle.from_picture(picture), picture.width * picture.height
        draft = Draft.start(puzzle, picture, self.budget)
        spent = self.budget.spent
        deduce(draft.board, self.budget)
        is_easy = draft.board.is_decided
        deduce(draft.board, self.budget, probe=True)
        self.budget.spent = spent  # only the kernels count theirs, and they may not be loaded
        self.budget.spend(PUZZLE_WORK + CELL_WORK * cells)
        if self.level == "lookahead":
            return None if is_easy else list(islice(stalls(draft, self.rng), 1))
        if len(draft.open_cells()) < STILL_OPEN * cells:
            return None
        easy = list(islice(easy_rivals(draft, self.rng), 1))
        return easy or hard_rivals(draft, puzzle, self.work - self.budget.spent)

    def _coloured(self, picture: Picture) -> Picture:
        """Colours make a puzzle easier, so they are added last, wherever they leave it as hard."""
        cells = list(product(range(picture.height), range(picture.width)))
        self.rng.shuffle(cells)
        for row, column in cells:
            colour = self.rng.randrange(FILLED, len(picture.palette))
            if picture[row][column] not in (EMPTY, colour):
                trial = painted(picture, {(row, column): colour})
                picture = trial if self._faults(trial) == [] else picture
        return picture


def _core_size(width: int, height: int) -> tuple[int, int]:
    """About as many cells as a square core, even on a narrow grid."""
    longest = CORE_SIDE**2 // min(width, height, CORE_SIDE)
    return min(width, longest), min(height, longest)
