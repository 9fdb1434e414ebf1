"""Text art: a character for each cell, such as `#` and `.`. The clues are derived from it."""

import re

from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS, check_size
from cpmodels.nonogram.puzzle import Puzzle

_WORD = re.compile(r"[^\W\d_]{2}")
_USUAL = set(EMPTY_CHARS + FILLED_CHARS)


def read(source: Source) -> Puzzle:
    """The puzzle whose clues describe the picture."""
    title, start, rows = picture_lines(source)
    stripped = [row.rstrip() for row in rows]
    check_size(max(map(len, stripped), default=0), len(rows), source.place(start))
    if set("".join(stripped)) & set(EMPTY_CHARS) - {" "}:
        rows = [row.strip() for row in rows]  # spaces are not cells, so they are only padding
    else:
        width = max(map(len, rows if len(set(map(len, rows))) == 1 else stripped))
        rows = [row.ljust(width)[:width] for row in rows]
    for offset, row in enumerate(rows, start):
        if len(row) != len(rows[0]):
            raise source.error(offset, f"expected {len(rows[0])} cells, not {len(row)}")
        if "?" in row:
            raise source.error(offset, "expected a finished picture, but '?' is an undecided cell")
    if not source.forced and not _looks_drawn(rows):
        raise source.error(start, "expected a picture; if this is one, use --format art")
    return Puzzle.from_picture(rows, title=title)


def picture_lines(source: Source) -> tuple[str, int, list[str]]:
    """Any title, and the offset and the lines of the picture between it and any comments."""
    lines = source.lines()
    written = [n for n, line in enumerate(lines) if line.strip() and not _is_comment(line)]
    title = ""
    while len(written) > 1 and _is_title(lines[written[0]], lines[written[-1]]):
        title = title or lines[written[0]].strip(' \t,;"')
        del written[0]
    if not written:
        raise source.error(0, "expected a picture, but there is none")
    return title, written[0], lines[written[0] : written[-1] + 1]


def _is_comment(line: str) -> bool:
    return bool(re.match(r"\s*+(?:#|//|%)\s", line) and _WORD.search(line[:200].replace("x", "")))


def _is_title(line: str, row: str) -> bool:
    """Whether a line has words, and is not shaped like a row of the picture."""
    words = re.sub("[xX]", "", line[:200])
    differs = len(line.rstrip()) != len(row.rstrip()) or set(row) <= _USUAL | set(",;\t")
    return bool(_WORD.search(words)) and differs and not set(line) & set(row) & set("._")


def _looks_drawn(rows: list[str]) -> bool:
    """Any text could be a picture in many colours, so a guess needs more than a shape."""
    chars = set("".join(rows))
    empties, inks = chars & set(EMPTY_CHARS), chars - set(EMPTY_CHARS)
    if len(empties) > 1 or chars & set('23456789,;:[]{}<>\t"') or {" ", "1"} <= chars:
        return False
    if len(inks) <= 1:
        return empties != {" "} or chars <= _USUAL or len(rows) > 1
    return bool(empties - {" "}) and len(rows) > 1 and not chars & {"0", "1"}
