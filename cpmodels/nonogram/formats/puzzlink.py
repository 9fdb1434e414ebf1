"""puzz.link URLs, decoded locally: `https://puzz.link/p?nonogram/4/3/113i1g121g2g`.

Each column, then each row, has a slot for every block that could fit. The first slot is the one
next to the grid, so a line's blocks come last to first.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from cpmodels.errors import InputError
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.formats.assembly import assemble
from cpmodels.nonogram.formats.cluelines import RawBlock
from cpmodels.nonogram.formats.oneliners import split_lines
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.picture import check_size
from cpmodels.nonogram.puzzle import Puzzle

_URL = re.compile(r"nonogram(?:_edit)?/(?:[^\d/][^/]{0,40}/){0,2}([0-9]{1,9})/([0-9]{1,9})(?:/|$)")
_TOKEN = re.compile(r"([0-9a-f])|-([0-9a-f]{2})|([g-z])|(\.)|.")
_SKIPS = "ghijklmnopqrstuvwxyz"  # 1 to 20 empty slots
_LONGEST_BLOCK = 255


def split(source: Source) -> Iterator[Source]:
    """Each URL."""
    return split_lines(source, r"nonogram(?:_edit)?(?:/|%2f)|(?:puzz\.link|pzv\.jp)/p")


def read(source: Source) -> Puzzle:
    """One puzzle."""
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


def write(puzzles: Sequence[Puzzle]) -> str:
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
