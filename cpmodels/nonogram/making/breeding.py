"""Small hard puzzles, bred from noise.

Noise is hard but ambiguous. Flip a cell of a second solution, take the flip back if the puzzle has
become too easy, and go on until no second solution is left.
"""

from itertools import islice, product

from cpmodels.nonogram.grading import Level
from cpmodels.nonogram.palette import BLACK_AND_WHITE, EMPTY, FILLED, Palette
from cpmodels.nonogram.picture import Picture, painted
from cpmodels.nonogram.presolve.deduction import deduce
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing import obstacles
from cpmodels.nonogram.repairing.drafts import Draft
from cpmodels.nonogram.repairing.work import Work

DENSITIES = (0.33, 0.42)  # sparser noise is hard to make unique, and denser noise is easy
STILL_OPEN = 0.5  # where lookahead leaves less than this share, it is seldom stuck for long
SETBACKS = 30  # flips that were taken back, before starting again
PUZZLE_WORK, CELL_WORK = 800, 6  # for each puzzle that is built and probed, and for each cell


def noise(
    width: int, height: int, palette: Palette, density: float, blots: float, work: Work
) -> Picture:
    """Random cells, each of which copies one above or before it with the chance `blots`."""
    rng, rows = work.rng, [[EMPTY] * width for _ in range(height)]
    work.spend(PUZZLE_WORK)
    for row in range(height):
        work.spend(CELL_WORK * width)
        for column in range(width):
            if row and column and rng.random() < blots:
                rows[row][column] = rng.choice([rows[row - 1][column], rows[row][column - 1]])
            elif rng.random() < density:
                rows[row][column] = rng.randrange(1, len(palette))
    return Picture(tuple(map(tuple, rows)), palette)


def bred(width: int, height: int, palette: Palette, level: Level, work: Work) -> Picture | None:
    """With luck, a picture whose puzzle is unique and needs `lookahead`, or `search`."""
    rng, kept, cells, setbacks = work.rng, None, [], 0
    picture = noise(width, height, BLACK_AND_WHITE, rng.uniform(*DENSITIES), 0, work)
    while setbacks < SETBACKS and not work.exhausted:
        faults = _faults(picture, level, work)
        if faults == []:
            return _coloured(Picture(picture.cells, palette), level, work)
        if faults:
            kept, cells = picture, faults[0]
        if kept is None:
            break
        setbacks += faults is None
        row, column = rng.choice(cells)
        picture = painted(kept, {(row, column): FILLED - kept[row][column]})
    return None


def _faults(picture: Picture, level: Level, work: Work) -> list[obstacles.Obstacle] | None:
    """What keeps a hard picture from being unique at this level. None if it is not hard."""
    puzzle, cells = Puzzle.from_picture(picture), picture.width * picture.height
    draft = Draft.start(puzzle, picture, work)
    deduce(draft.board, work.budget)
    is_easy = draft.board.is_decided
    deduce(draft.board, work.budget, probe=True)
    work.spend(PUZZLE_WORK + CELL_WORK * cells)
    if level == "lookahead":
        return None if is_easy else list(islice(obstacles.stalls(draft), 1))
    if len(draft.open_cells()) < STILL_OPEN * cells:
        return None
    return list(islice(obstacles.easy_rivals(draft), 1)) or obstacles.hard_rivals(draft, puzzle)


def _coloured(picture: Picture, level: Level, work: Work) -> Picture:
    """Colours make a puzzle easier, so they are added last, wherever they leave it as hard."""
    cells = list(product(range(picture.height), range(picture.width)))
    work.rng.shuffle(cells)
    for row, column in cells:
        colour = work.rng.randrange(FILLED, len(picture.palette))
        if picture[row][column] not in (EMPTY, colour):
            trial = painted(picture, {(row, column): colour})
            picture = trial if _faults(trial, level, work) == [] else picture
    return picture
