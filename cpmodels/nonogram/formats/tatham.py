"""Game IDs of Simon Tatham's Pattern: `4x3:1.1/3//1/2.1/1/2`, columns first, then any givens."""

import re
import string
from collections.abc import Iterator, Sequence

from cpmodels.nonogram.formats.assembly import assemble, picture_of
from cpmodels.nonogram.formats.cluelines import read_clue
from cpmodels.nonogram.formats.oneliners import split_lines
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.palette import BLACK_AND_WHITE, EMPTY, FILLED, UNKNOWN
from cpmodels.nonogram.picture import Picture, check_size
from cpmodels.nonogram.puzzle import Puzzle

_ID = re.compile(r"(?:\S*?#)??([0-9]{1,9})(?:[xX]([0-9]{1,9}))?([:#])(.*)")
_CELLS = {"?": UNKNOWN, "0": EMPTY, "1": FILLED}
_LONGEST_SKIP = 25  # `z`, which fixes no cell


def split(source: Source) -> Iterator[Source]:
    """Each ID."""
    return split_lines(source, r"(?:^\"?|#)\d++(?:x\d++)?(?::|%3a|#|%23)(?:[\d/?%]|\s*+[\d. ]*+/)")


def read(source: Source) -> Puzzle:
    """One puzzle."""
    if not (match := _ID.fullmatch(source.text)):
        raise source.expected(0, "a game ID like 2x1:1//1", source.text)
    if match[3] == "#":
        raise source.error(0, "expected a game ID with its clues, but this is a random seed")
    width, height = int(match[1]), int(match[2] or match[1])
    check_size(width, height, source.place(0))
    description, _, letters = match[4].partition(",")
    if (found := description.count("/") + 1) != width + height:
        raise source.error(0, f"expected {width + height} clues between '/', but found {found:,}")
    clues = [read_clue(source, 0, clue.replace(".", ",")) for clue in description.split("/")]
    givens = _givens(source, letters, width, height) if letters else None
    details = {"givens": givens} if givens and givens.undecided < width * height else None
    return assemble(source, clues[width:], clues[:width], details)


def _givens(source: Source, letters: str, width: int, height: int) -> Picture:
    """A letter skips cells, then fixes one: filled if it is in upper case."""
    cells: list[str] = []
    for letter in letters:
        skip = string.ascii_lowercase.find(letter.lower()) if letter.isascii() else -1
        if skip < 0:
            raise source.expected(0, "letters for the given cells", letter)
        cells += "?" * skip
        if len(cells) > width * height:
            break
        if skip < _LONGEST_SKIP and len(cells) < width * height:
            cells.append("1" if letter.isupper() else "0")
    return picture_of(source, 0, cells, _CELLS, (width, height), BLACK_AND_WHITE)


def write(puzzles: Sequence[Puzzle]) -> str:
    """An ID on each line."""
    return "".join(f"{_game_id(puzzle)}\n" for puzzle in puzzles)


def _game_id(puzzle: Puzzle) -> str:
    clues = "/".join(".".join(map(str, clue)) for clue in puzzle.columns + puzzle.rows)
    givens = f",{''.join(_letters(puzzle.givens))}" if puzzle.givens else ""
    return f"{puzzle.width}x{puzzle.height}:{clues}{givens}"


def _letters(givens: Picture) -> Iterator[str]:
    skip = 0
    for cell in (cell for row in givens for cell in row):
        if cell != UNKNOWN:
            yield (string.ascii_uppercase if cell == FILLED else string.ascii_lowercase)[skip]
            skip = 0
        elif (skip := skip + 1) == _LONGEST_SKIP:
            yield "z"
            skip = 0
    if skip:
        yield string.ascii_lowercase[skip]
