"""The lines that the user has checked against the page, as they name them."""

import re
from collections.abc import Iterable, Iterator

from cpmodels.errors import InputError, whole_number
from cpmodels.nonogram.clues import Axis, Line
from cpmodels.nonogram.explaining.edits import AXES, Place, lines_of
from cpmodels.nonogram.puzzle import Puzzle

Trust = str | Iterable[str | Line | tuple[str, int]]

_SPAN = r"(\d{1,9})(?:\s*(?:-|\N{EN DASH}|to|\.\.)\s*[rc]?(\d{1,9}))?"
_BETWEEN = r"(?:[\s,;:=.]|and|then)*+"
_GROUP = re.compile(rf"(rows?|r|columns?|cols?|c){_BETWEEN}((?:{_SPAN}{_BETWEEN})*+)")


def trusted_places(puzzle: Puzzle, trust: Trust) -> frozenset[Place]:
    """From words, which count from 1, or from lines and `(axis, index)` pairs."""
    places: set[Place] = set()
    for item in trust if isinstance(trust, Iterable) and not isinstance(trust, str) else [trust]:
        match (item.axis, item.index) if isinstance(item, Line) else item:
            case str(words):
                places.update(_named(puzzle, words))
            case (name, index) if name in AXES:
                axis: Axis = "row" if name == "row" else "column"
                last = len(lines_of(puzzle, axis)) - 1
                places.add((axis, whole_number(f"trust, {axis}", index, 0, last)))
            case _:
                wanted = "words like 'rows 1-5', a line, or a pair like ('row', 0)"
                raise InputError(f"trust: expected {wanted}, not {item!r:.40}")
    return frozenset(places)


def _named(puzzle: Puzzle, words: str) -> Iterator[Place]:
    """`rows 1 to 3 and 7, column 2`, `r1-3,r7,c2`, or just `rows` for all of them."""
    if not re.fullmatch(f"{_BETWEEN}(?:{_GROUP.pattern})*", words.lower()):
        raise InputError(f"trust: expected lines like 'rows 1-5, 8, column 3', not {words!r:.40}")
    for name, spans, *_ in _GROUP.findall(words.lower()):
        axis: Axis = "row" if name.startswith("r") else "column"
        count = len(lines_of(puzzle, axis))
        if not spans and not name.endswith("s"):
            raise InputError(f"trust: say which {axis}, or '{axis}s' for all of them")
        for first, last in re.findall(_SPAN, spans) or [(1, count)]:
            ends = sorted(
                whole_number(f"trust, {axis}", int(n), 1, count) for n in (first, last or first)
            )
            yield from ((axis, index) for index in range(ends[0] - 1, ends[1]))
