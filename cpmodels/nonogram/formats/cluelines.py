"""Clues written one to a line, as most formats have them, and the blank lines among them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import cast

from cpmodels.errors import InputError
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.source import Source
from cpmodels.text import counted

RawBlock = int | tuple[int | None, str]
"""A plain length, or a length (None if unknown) and the file's mark for its colour, if any."""
RawClue = tuple[RawBlock, ...]

SEPARATORS = " \t\xa0\u3000,;"
MAX_CLUE_CHARS = 20 * MAX_NONOGRAM_SIDE
PADDING = "0"
"""A reader adds this to its `marks` to keep the zeros in a clue. `unpadded` then checks them."""

# Looking a length up is twice as fast as int(), and checks it too.
_length_of = {str(length): length for length in range(1, MAX_NONOGRAM_SIDE + 1)}.__getitem__

_COMMENT = re.compile(r"#|//|%|--|;(?=[ \t]*[^\W\d]{2})")
_TIDY_CLUE = re.compile(r"\w++(?:(?:, ?| )\w++)*+")
_BLOCK = re.compile(r"(\d{1,9}|\?)(?:\.0)?([^\d?]?)")


def uncommented(line: str) -> str | None:
    """A line without its comment or the padding around it. None if it is only a comment."""
    comment = _COMMENT.search(line)
    kept = (line[: comment.start()] if comment else line).strip().strip(SEPARATORS)
    if kept.startswith('""'):  # a spreadsheet may quote its empty cells
        kept = kept if kept.strip(SEPARATORS + '"') else ""
    return kept if kept or not comment else None


def is_prose(line: str) -> bool:
    """Whether a line has words, as a title does and a clue such as `2r 1` does not."""
    return bool(re.search(r"(?<![\d?])[^\W\d_]|\d[xX]\d", uncommented(line[:200]) or ""))


def plain_clues(lines: Sequence[str], separator: str | None) -> list[RawClue] | None:
    """The clues of lines that hold only lengths and separators, or else None. A fast path."""
    if len(lines) > 2 * MAX_NONOGRAM_SIDE:
        return None
    try:
        return [
            (*map(_length_of, line.split(separator, MAX_NONOGRAM_SIDE)),) if line != "0" else ()
            for line in lines
        ]
    except KeyError:
        return None


def read_clue(source: Source, offset: int, text: str, marks: str = "") -> RawClue:
    """The blocks in a line that has no comment. `marks` may follow a length to give its colour."""
    if len(text) <= MAX_NONOGRAM_SIDE and _TIDY_CLUE.fullmatch(text):  # a fast path
        found = tuple(map(_block, text.replace(",", " ").split(), repeat(marks)))
        if all(found):
            return cast("RawClue", found)
    bare = text[:MAX_CLUE_CHARS].replace('"', " ").strip(SEPARATORS)
    if bare[:1] + bare[-1:] in ("[]", "()"):
        bare = bare[1:-1].strip()
    words = re.findall(r"[^\s,;]+", bare)
    if len(text) > MAX_CLUE_CHARS or len(words) > MAX_NONOGRAM_SIDE:
        raise source.error(offset, f"expected at most {MAX_NONOGRAM_SIDE} blocks in a clue")
    if bare in ("", "0", "-"):
        return ()
    if re.search(r"[,;]\s*[,;]", bare):
        raise source.expected(offset, "a block length between each two separators", text)
    blocks = tuple(block for word in words if (block := _block(word, marks)) is not None)
    if len(blocks) < len(words):
        wrong = next(word for word in words if _block(word, marks) is None)
        advice = " (0 stands alone, for an empty line)" if wrong == "0" else ""
        raise source.expected(offset, f"a block length{advice}", wrong)
    return blocks


@lru_cache(maxsize=4096)
def _block(word: str, marks: str) -> RawBlock | None:
    match = _BLOCK.fullmatch(word)
    if not match or match[2] not in marks:
        return None
    if match[1] != "?" and not int(match[1]):
        return 0 if PADDING in marks and not match[2] else None
    length = None if match[1] == "?" else int(match[1])
    return length if length and not match[2] else (length, match[2])


def read_group(
    source: Source, lines: Sequence[str], start: int, stop: int, marks: str = ""
) -> list[RawClue | None]:
    """The clues of a range of lines, with None for a blank line. Comments are left out."""
    group: list[RawClue | None] = []
    clues = 0
    for offset in range(start, stop):
        if (text := uncommented(lines[offset])) is not None:
            group.append(read_clue(source, offset, text, marks) if text else None)
            if (clues := clues + bool(text)) > 2 * MAX_NONOGRAM_SIDE:
                raise source.too_large(offset)
    return group


def blank_edges(group: Sequence[RawClue | None]) -> tuple[int, int]:
    """How many blank lines a group starts with, and how many more it ends with."""
    written = [position for position, clue in enumerate(group) if clue is not None]
    return (written[0], len(group) - 1 - written[-1]) if written else (len(group), 0)


def fit(
    source: Source, offset: int, group: Sequence[RawClue | None], count: int, noun: str
) -> list[RawClue]:
    """Exactly `count` clues. Blank lines are empty clues only if the count needs them."""
    written = [clue for clue in group if clue is not None]
    if len(written) == count:
        return written
    leading, trailing = blank_edges(group)
    if not len(group) - leading - trailing <= count <= len(group):
        raise miscounted(source, offset, count, len(written), noun)
    start = max(0, len(group) - trailing - count)
    return [clue or () for clue in group[start : start + count]]


def miscounted(source: Source, offset: int, count: int, found: int, noun: str) -> InputError:
    """The error for a group with too few clues or too many."""
    advice = " (write 0 for an empty line)" if found < count else ""
    return source.error(offset, f"expected {counted(count, noun)}, but found {found:,}{advice}")


def fit_both(
    source: Source, *groups: tuple[int, Sequence[RawClue | None], int]
) -> tuple[list[RawClue], list[RawClue]]:
    """The rows and the columns, from the offset, the lines and the count of each."""
    nouns = ("row clue", "column clue")
    rows, columns = (fit(source, *group, noun) for group, noun in zip(groups, nouns, strict=True))
    if not balanced(rows, columns):
        # A clue has been lost, most likely, and a blank line meant as spacing took its place.
        for (offset, group, count), noun in zip(groups, nouns, strict=True):
            leading, trailing = blank_edges(group)
            if (found := len(group) - leading - trailing) < count:
                raise miscounted(source, offset, count, found, noun)
    return rows, columns


def balanced(rows: Sequence[Sequence[RawBlock]], columns: Sequence[Sequence[RawBlock]]) -> bool:
    """Whether both groups can cover the same number of cells: a sign of the right reading."""
    across, down = (
        [block if isinstance(block, int) else block[0] for block in chain.from_iterable(clues)]
        for clues in (rows, columns)
    )
    if None in across or None in down:
        return True
    return sum(filter(None, across)) == sum(filter(None, down))


def write_clue(clue: Sequence[object], separator: str = " ") -> str:
    """A line of lengths, or `0`."""
    return separator.join(map(str, clue)) or "0"
