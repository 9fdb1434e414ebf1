"""Text art: a character for each cell, such as `#` and `.`. The clues are derived from it."""

import re

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS, check_size
from cpmodels.nonogram.puzzle import Puzzle

_WORD = re.compile(r"[^\W\d_xX]{2}")
_USUAL = set(EMPTY_CHARS + FILLED_CHARS)
_MAX_TITLE_LINES = 10


def read(source: Source) -> Puzzle:
    """The puzzle whose clues describe the picture."""
    lines = source.lines()
    written = [n for n, line in enumerate(lines) if line.strip() and not is_comment(line)]
    if not written:
        raise source.error(0, "expected a picture, but there is none")
    titles = _title_lines(source, [lines[offset] for offset in written])
    start = written[titles]
    rows = _rows(source, start, lines[start : written[-1] + 1])
    if not source.forced and not _looks_drawn(rows):
        raise source.error(start, "expected a picture; if this is one, use --format art")
    title = lines[written[0]].strip() if titles else ""
    if len(title) == len(rows[0]):
        source.notice(f"took {title!r} for the title; --format art takes it for a row of cells")
    return Puzzle.from_picture(rows, title=title)


def is_comment(line: str) -> bool:
    """Since `#` is a cell too, a comment needs a space and a word after it."""
    return bool(re.match(r"\s*+(?:#|//|%)\s", line) and _WORD.search(line, 0, 200))


def _title_lines(source: Source, lines: list[str]) -> int:
    """How many lines at the top have words, in letters that the picture does not use."""
    for count, line in enumerate(lines[: min(_MAX_TITLE_LINES, len(lines) - 1)]):
        if not _WORD.search(line, 0, 200):
            return count
        below = "".join(row[:MAX_NONOGRAM_SIDE] for row in lines[count + 1 :] if " " not in row)
        foreign = {char for char in line[:200] if char.isalpha()} - set(below)
        fits = len(line.strip()) == len(lines[-1].strip())
        if not foreign or (fits and (source.forced or len(foreign) < 3 or line.islower())):
            return count
    return min(_MAX_TITLE_LINES, len(lines) - 1)


def _rows(source: Source, start: int, lines: list[str]) -> list[str]:
    stripped = [line.rstrip() for line in lines]
    if all(len(line) > 2 and line[0] == line[-1] == "|" for line in stripped):  # a frame
        lines = [line[1:-1] for line in stripped]
        stripped = [line.rstrip() for line in lines]
    check_size(max(map(len, stripped)), len(lines), source.place(start))
    if set("".join(stripped)) & set(EMPTY_CHARS) - {" "}:
        rows = [line.strip() for line in lines]  # spaces are not cells, so they are only padding
    else:
        width = max(map(len, lines if len(set(map(len, lines))) == 1 else stripped))
        check_size(width, len(lines), source.place(start))
        rows = [line.ljust(width) for line in stripped]
    for offset, row in enumerate(rows, start):
        if len(row) != len(rows[0]):
            raise source.error(offset, f"expected {len(rows[0])} cells, not {len(row)}")
        if "?" in row:
            raise source.error(offset, "expected a finished picture, but '?' is an undecided cell")
    return rows


def _looks_drawn(rows: list[str]) -> bool:
    """Any text could be a picture in many colours, so a guess needs more than a shape."""
    chars = set("".join(rows))
    empties, inks = chars & set(EMPTY_CHARS), chars - set(EMPTY_CHARS)
    if len(empties) > 1 or chars & set('23456789,;:[]{}<>\t"') or {" ", "1"} <= chars:
        return False
    if len(inks) <= 1:
        return chars <= _USUAL or len(rows) > 1
    return bool(empties - {" "}) and len(rows) > 1 and not chars & {"0", "1"}
