"""Puzzles that fit on a line: game IDs of Simon Tatham's Pattern, and puzz.link URLs.

An ID, `4x3:1.1/3//1/2.1/1/2`, has the columns first, then the rows, then any givens.

A URL, `https://puzz.link/p?nonogram/4/3/113i1g121g2g`, is decoded locally. Each column, then each
row, has a slot for every block that could fit. The first slot is the one next to the grid, so a
line's blocks come last to first.
"""

import re
import string
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice

from cpmodels.errors import InputError
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.formats.assembly import assemble, picture_of
from cpmodels.nonogram.formats.cluelines import RawBlock, read_clue
from cpmodels.nonogram.formats.source import MAX_LINE_CHARS, Piece, Source
from cpmodels.nonogram.palette import BLACK_AND_WHITE, EMPTY, FILLED, UNKNOWN
from cpmodels.nonogram.picture import Picture, check_size
from cpmodels.nonogram.puzzle import Puzzle

_ID = re.compile(r"(?:\S*?#)??([0-9]{1,9})(?:[xX]([0-9]{1,9}))?([:#])(.*)")
_CELLS = {"?": UNKNOWN, "0": EMPTY, "1": FILLED}
_LONGEST_SKIP = 25  # `z`, which fixes no cell

_URL = re.compile(r"nonogram(?:_edit)?/(?:[^\d/][^/]{0,40}/){0,2}([0-9]{1,9})/([0-9]{1,9})(?:/|$)")
_TOKEN = re.compile(r"([0-9a-f])|-([0-9a-f]{2})|([g-z])|(\.)|.")
_SKIPS = "ghijklmnopqrstuvwxyz"  # 1 to 20 empty slots
_LONGEST_BLOCK = 255


def split_tatham(source: Source) -> Iterator[Piece]:
    """Each ID."""
    return _lines_with(
        source, _read_tatham, r"(?:^\"?|#)\d++(?:x\d++)?(?::|%3a|#|%23)(?:[\d/?%]|\s*+[\d. ]*+/)"
    )


def _read_tatham(source: Source) -> Puzzle:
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
    return assemble(source, clues[width:], clues[:width], {"givens": givens})


def _givens(source: Source, letters: str, width: int, height: int) -> Picture:
    """The given cells. Each letter skips some cells and fixes one, as filled if it is a capital."""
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
    return picture_of(source, 0, "".join(cells), _CELLS, (width, height), BLACK_AND_WHITE)


def write_tatham(puzzles: Sequence[Puzzle]) -> str:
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


def split_puzzlink(source: Source) -> Iterator[Piece]:
    """Each URL."""
    return _lines_with(
        source, _read_puzzlink, r"nonogram(?:_edit)?(?:/|%2f)|(?:puzz\.link|pzv\.jp)/p"
    )


def _read_puzzlink(source: Source) -> Puzzle:
    url = source.text.lower()
    if "pzprv3" in url:
        raise source.error(0, "expected a puzz.link URL, but this is its pzprv3 save format")
    if not (match := _URL.search(url)):
        raise source.expected(
            0, "a puzz.link URL with '?nonogram/WIDTH/HEIGHT/'", url.rpartition("?")[2]
        )
    width, height = int(match[1]), int(match[2])
    check_size(width, height, source.place(0))
    slots = _slots(source, url[match.end() :].partition("&")[0].rstrip("/="))
    sizes = [_slots_for(height)] * width + [_slots_for(width)] * height
    clues = [tuple(filter(None, islice(slots, size)))[::-1] for size in sizes]
    if any(slots):
        raise source.error(0, f"expected the clues of a {width}x{height} grid, but there are more")
    return assemble(source, clues[width:], clues[:width])


def _slots_for(cells: int) -> int:
    return (cells + 1) // 2


def _slots(source: Source, body: str) -> Iterator[RawBlock]:
    """The block in each slot, or 0 for none."""
    for token in _TOKEN.finditer(body):
        if digits := token[1] or token[2]:
            yield int(digits, 16)
        elif token[3]:
            yield from [0] * (_SKIPS.index(token[3]) + 1)
        elif token[4]:
            yield None, ""
        else:
            raise source.expected(
                0, "0-9, a-z, '.' or '-' and two hex digits", body[token.start() :]
            )


def write_puzzlink(puzzles: Sequence[Puzzle]) -> str:
    """A URL on each line."""
    return "".join(f"{_url(puzzle)}\n" for puzzle in puzzles)


def _url(puzzle: Puzzle) -> str:
    lines = puzzle.lines[puzzle.height :] + puzzle.lines[: puzzle.height]
    tokens: list[str] = []
    for is_used, slots in groupby((slot for line in lines for slot in _tokens(line)), key=bool):
        if is_used:
            tokens += slots
        else:
            full, rest = divmod(len(list(slots)), len(_SKIPS))
            tokens.append(_SKIPS[-1] * full + (_SKIPS[rest - 1] if rest else ""))
    return f"https://puzz.link/p?nonogram/{puzzle.width}/{puzzle.height}/{''.join(tokens)}"


def _tokens(line: Line) -> list[str]:
    spare = _slots_for(line.size) - len(line.blocks)
    if spare < 0:
        raise InputError(f"the puzzlink format has no room for all the blocks of {line}")
    if any(block.shortest > _LONGEST_BLOCK for block in line.blocks):
        raise InputError(f"the puzzlink format has no room for a block over 255, as in {line}")
    lengths = (block.length for block in reversed(line.blocks))
    return ["." if n is None else f"{n:x}" if n < 16 else f"-{n:x}" for n in lengths] + [""] * spare


def _lines_with(source: Source, read: Callable[[Source], Puzzle], mark: str) -> Iterator[Piece]:
    """A puzzle for each line that matches `mark`.

    Other lines are titles or comments. One that looks like the rest of a wrapped line is an error.
    """
    spans = (match.span() for match in re.finditer(r"\S[^\n]*+", source.text))
    follows_puzzle = False
    for line in source.parts(spans):
        if len(line.text) > MAX_LINE_CHARS:
            raise line.error(0, f"expected a line of at most {MAX_LINE_CHARS:,} characters")
        if line.text.startswith(("#", "//", "%")):
            continue
        if re.search(mark, line.text, re.IGNORECASE):
            follows_puzzle = True
            yield Piece(line._replace(text=_unquoted(line.text)), read)
        elif follows_puzzle and re.fullmatch(r"[-\w./,]*[\d/][-\w./,]*", line.text[:200].rstrip()):
            raise line.expected(0, "a whole puzzle on each line", line.text)


def _unquoted(text: str) -> str:
    """The text without quotes, a trailing comment, or the escapes that a browser adds."""
    text = re.split(r"\s(?:#|//)", text, maxsplit=1)[0].strip().strip("\"'<>,;")
    for escape, char in (("3a", ":"), ("2f", "/"), ("2c", ","), ("23", "#")):
        text = text.replace(f"%{escape}", char).replace(f"%{escape.upper()}", char)
    return text
