"""Random pictures whose puzzles are unique and of a wanted level.

The two lower levels are common. Draw random blots, and flip cells until line logic solves them.

The two higher levels come from a local search on noise, which is hard but ambiguous. Flip a cell
in which a second solution differs, undo the flip if the puzzle has become too easy, and repeat
until no second solution is left. For `search` that only works on a small grid, so a large puzzle
is an easy picture with a small hard core. For `lookahead`, a large grid starts from blots on which
line logic fails and lookahead nearly finishes, so only a huge one needs a core.
"""

import math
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
    quick_ambiguities,
    searched_ambiguities,
    stalls,
)
from cpmodels.nonogram.repairing.drafts import Draft, Flips, without_clues
from cpmodels.nonogram.repairing.greedy import complete

# The work allowed for the search. It is less on a tiny grid, and more on a huge one.
WORK = 20.0
# The work of building and probing one puzzle: a fixed part, and a part for each cell.
PUZZLE_WORK, CELL_WORK = 400 * MICROSECOND, 3 * MICROSECOND
# After this much work on one picture, flips are chosen in haste. Extra flips do noise no harm.
CAREFUL_WORK = 0.5
# A grid with no more pictures than this has them all tried.
FEW_PICTURES = 2**12
# Up to this many cells, drawing a new picture is up to five times as quick as mending one.
SMALL_GRID = 100
# Long sparse lines give line logic no start. Past this side, the density grows by up to this much.
LONG_SIDE, EXTRA_DENSITY = 50, 0.25
# The share of the ink that is in one colour. With an even mix, overlap nearly always finishes.
FIRST_INK_SHARE = 0.8

# Smaller cores are seldom hard, and larger ones are slow to make unique.
CORE_SIDE = 15
# Up to this many cells, the core is the whole picture.
CORE_CELLS = (CORE_SIDE + 3) ** 2
# Sparser noise is hard to make unique, and denser noise is easy.
CORE_DENSITIES = (0.33, 0.42)
# If lookahead leaves a smaller share of the cells open, the puzzle seldom ends up needing search.
# Dropping those at once saves a quarter of the time. Line logic must leave as many of a large
# puzzle for lookahead, so that it is hard all over.
MIN_OPEN_SHARE = 0.5
# Up to this many cells, the whole picture needs lookahead. Beyond it, probing takes too long.
LOOKAHEAD_CELLS = 100**2
# The work for that, before a core is tried. A very narrow grid has no such picture.
LOOKAHEAD_WORK = 2.0
# Sparser blots defeat lookahead, and line logic solves denser ones.
BLOT_DENSITIES = (0.3, 0.52)
# About how many times a line's cells are drawn afresh. More defeat lookahead, and fewer are easy.
FINENESS = (5, 15)
# If lookahead leaves a larger share of them open, new blots are quicker than flips.
MAX_STUCK_SHARE = 0.1
# Start again after this many flips were undone. Starting again at the first takes twice as long.
MAX_SETBACKS = 30


def candidates(
    width: int, height: int, palette: Palette, level: Level, budget: Budget
) -> tuple[Iterable[Picture], bool]:
    """Pictures to try, and whether they include every one that could have the level."""
    if level != "overlap":
        if min(width, height) == 1:  # each cell is a whole line, so its clue decides it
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
        """Pictures that are likely to have the level, until the work allowed is spent."""
        (width, height), core = self.size, None
        suits_blots = self.level == "lookahead" and width * height <= LOOKAHEAD_CELLS
        for attempt in count():
            if self.budget.spent >= self.work:
                return
            # Bigger blots are easier, and a bigger grid needs them to be solvable at all.
            if self.level == "overlap":
                blots = 1 - 0.8**attempt / (1.5 + max(self.size) / 25)
                yield self._line_solvable(self._noise(self.size, self.palette, 0.6, blots))
            elif self.level == "lines":
                density, blots = self.rng.uniform(0.35, 0.55), max(0, 1 - 15 / max(self.size))
                density += EXTRA_DENSITY * max(0, 1 - LONG_SIDE / max(self.size))
                picture = self._mostly_one_ink(self._noise(self.size, self.palette, density, blots))
                yield picture if width * height <= SMALL_GRID else self._line_solvable(picture)
            elif width * height <= CORE_CELLS:
                yield from filter(None, [self._core(self.size)])
            elif suits_blots and self.budget.spent < LOOKAHEAD_WORK:
                yield from filter(None, [self._hard(self._blots_for_lookahead())])
            elif core := core or self._core(_core_size(width, height)):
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
            return FILLED if cell > FILLED and self.rng.random() < FIRST_INK_SHARE else cell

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

    def _blots_for_lookahead(self) -> Picture:
        """Blots about as wide as lookahead can place. Colours help it, so they get finer ones."""
        fineness = self.rng.uniform(*FINENESS) * (2 if len(self.palette) > 2 else 1)
        blots = max(0, 1 - fineness / math.sqrt(math.prod(self.size)))
        density = self.rng.uniform(*BLOT_DENSITIES)
        picture = self._mostly_one_ink(self._noise(self.size, self.palette, density, blots))
        # Blots slant down to the right, so half of the pictures are turned over.
        return Picture(picture.cells[:: self.rng.choice([1, -1])], self.palette)

    def _core(self, size: tuple[int, int]) -> Picture | None:
        """A small picture of this level. None if this attempt fails."""
        noise = self._noise(size, BLACK_AND_WHITE, self.rng.uniform(*CORE_DENSITIES))
        picture = self._hard(noise)
        return picture and self._coloured(Picture(picture.cells, self.palette))

    def _hard(self, picture: Picture) -> Picture | None:
        """The picture, with cells flipped until it is unique at this level. None if that fails."""
        kept, to_mend, setbacks = None, [], 0
        while setbacks < MAX_SETBACKS and self.budget.spent < self.work:
            faults = self._faults(picture)
            if faults == []:
                return picture
            if faults:
                kept, to_mend = picture, faults
            if kept is None:
                break
            setbacks += faults is None
            cells = map(self.rng.choice, to_mend)
            picture = painted(kept, {(r, c): EMPTY if kept[r][c] else FILLED for r, c in cells})
        return None

    def _faults(self, picture: Picture) -> list[Counterexample] | None:
        """What keeps a hard picture from being unique at this level. None if it is not hard."""
        puzzle, cells = Puzzle.from_picture(picture), picture.width * picture.height
        draft = Draft.start(puzzle, picture, self.budget)
        deduce(draft.board, self.budget)
        beyond_lines = draft.board.undecided
        deduce(draft.board, self.budget, probe=True)
        self.budget.spend(PUZZLE_WORK + CELL_WORK * cells)
        stuck = draft.board.undecided
        if self.level == "lookahead" and cells <= CORE_CELLS:
            return list(islice(stalls(draft, self.rng), 1)) if beyond_lines else None
        if self.level == "lookahead":
            is_apt = beyond_lines >= MIN_OPEN_SHARE * cells and stuck <= MAX_STUCK_SHARE * cells
            return list(stalls(draft, self.rng)) if is_apt else None
        if stuck < MIN_OPEN_SHARE * cells:
            return None
        easy = list(islice(quick_ambiguities(draft, self.rng), 1))
        return easy or searched_ambiguities(draft, puzzle, self.work - self.budget.spent)

    def _coloured(self, picture: Picture) -> Picture:
        """The picture, coloured wherever that leaves it as hard. Colours make puzzles easier."""
        cells = list(product(range(picture.height), range(picture.width)))
        self.rng.shuffle(cells)
        for row, column in cells:
            colour = self.rng.randrange(FILLED, len(picture.palette))
            if picture[row][column] not in (EMPTY, colour):
                trial = painted(picture, {(row, column): colour})
                picture = trial if self._faults(trial) == [] else picture
        return picture


def _core_size(width: int, height: int) -> tuple[int, int]:
    """The core's size. On a narrow grid it is longer, to have as many cells as a square one."""
    longest = CORE_SIDE**2 // min(width, height, CORE_SIDE)
    return min(width, longest), min(height, longest)
