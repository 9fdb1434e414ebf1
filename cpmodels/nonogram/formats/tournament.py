"""Tournament batches (TAAI, TCGA, ICGA): `$1`, a square puzzle's columns, then its rows; `$2`...

The size is not stored, and an empty clue is a blank line, so blank lines at the end of a puzzle
may be either clues or spacing.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats import cluelines
from cpmodels.nonogram.formats.assembly import assemble
from cpmodels.nonogram.formats.cluelines import RawClue
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle

_HEADING = re.compile(r"\$[ \t]*+([0-9]{1,18})")


def split(source: Source) -> Iterator[Source]:
    """Each puzzle from its `$` line on. Its `content` is the first puzzle's number of clues."""
    starts = chain(_heading_starts(source.text), [len(source.text)])
    usual = None
    for piece in source.pieces(pairwise(starts)):
        label = _HEADING.match(piece.text)
        usual = usual or piece.text.count("\n") - 1
        yield piece._replace(label=label and label[1], content=usual)


def _heading_starts(text: str) -> Iterator[int]:
    for heading in _HEADING.finditer(text):
        start = heading.start()
        if not text[max(0, start - 20) : start].rpartition("\n")[2].strip():
            yield start


def read(source: Source) -> Puzzle:
    """One puzzle."""
    lines = source.lines()
    if len(lines) - 1 == source.content and len(lines) % 2:
        clues = cluelines.plain_clues(lines[1:], None)
        if clues and clues[-1]:
            side = len(clues) // 2
            return assemble(source, clues[side:], clues[:side])
    group = cluelines.read_group(source, lines, 1, len(lines))
    clues = [clue or () for clue in group] + [()] * MAX_NONOGRAM_SIDE
    side = _side(source, group, clues)
    return assemble(source, clues[side : 2 * side], clues[:side])


def _side(source: Source, group: list[RawClue | None], clues: list[RawClue]) -> int:
    """Half the lines, with as many final blank ones as make the totals agree.

    The first puzzle's size is the likeliest. An editor may have stripped blank lines, too.
    """
    written = len(group) - cluelines.blank_edges(group)[1]
    usual: int = source.content // 2
    least = max(1, (written + 1) // 2)
    for side in (usual, len(group) // 2, least, least + 1, least + 2):
        if least <= side < written and cluelines.balanced(clues[:side], clues[side : 2 * side]):
            return side
    if source.content % 2 == 0 and written <= source.content <= len(group):
        return usual  # well formed, though impossible or blank
    wanted = "as many row clues as column clues"
    if source.content % 2 == 0:
        wanted = f"{source.content} clues like the first puzzle"
    raise source.error(0, f"expected {wanted}, but found {len(group)} lines")
