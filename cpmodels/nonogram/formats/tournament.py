"""Tournament batches (TAAI, TCGA, ICGA): `$1`, a square puzzle's columns, then its rows; `$2`...

The size is not stored, and an empty clue is a blank line, so blank lines at the end of a puzzle
may be either clues or spacing.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats import cluelines
from cpmodels.nonogram.formats.assembly import assemble
from cpmodels.nonogram.formats.cluelines import RawClue
from cpmodels.nonogram.formats.source import Piece, Source
from cpmodels.nonogram.puzzle import Puzzle

_HEADING = re.compile(r"\$[ \t]*+([0-9]{1,18})")


def split(source: Source) -> Iterator[Piece]:
    """Each puzzle, from its `$` line on."""
    starts = chain(_heading_starts(source.text), [len(source.text)])
    usual = 0
    for part in source.parts(pairwise(starts)):
        label = _HEADING.match(part.text)
        usual = usual or part.text.count("\n") - 1
        yield Piece(part, partial(_read, usual), label[1] if label else None)


def _heading_starts(text: str) -> Iterator[int]:
    for heading in _HEADING.finditer(text):
        start = heading.start()
        if not text[max(0, start - 20) : start].rpartition("\n")[2].strip():
            yield start


def _read(usual: int, source: Source) -> Puzzle:
    """One puzzle. `usual` is the number of clues in the file's first puzzle."""
    lines = source.lines()
    if len(lines) - 1 == usual and len(lines) % 2:
        clues = cluelines.plain_clues(lines[1:], None)
        if clues and clues[-1]:
            side = len(clues) // 2
            return assemble(source, clues[side:], clues[:side])
    group = cluelines.read_group(source, lines, 1, len(lines))
    clues = [clue or () for clue in group] + [()] * MAX_NONOGRAM_SIDE
    side = _side(source, usual, group, clues)
    return assemble(source, clues[side : 2 * side], clues[:side])


def _side(source: Source, usual: int, group: list[RawClue | None], clues: list[RawClue]) -> int:
    """The puzzle's size: half its lines, counting as many final blanks as make the totals agree.

    The first puzzle's size is the likeliest. An editor may have stripped blank lines, too.
    """
    written = len(group) - cluelines.blank_edges(group)[1]
    least = max(1, (written + 1) // 2)
    for side in (usual // 2, len(group) // 2, least, least + 1, least + 2):
        if least <= side < written and cluelines.balanced(clues[:side], clues[side : 2 * side]):
            return side
    if usual % 2 == 0 and written <= usual <= len(group):
        return usual // 2  # well formed, though impossible or blank
    wanted = "as many row clues as column clues"
    if usual % 2 == 0:
        wanted = f"{usual} clues like the first puzzle"
    raise source.error(0, f"expected {wanted}, but found {len(group)} lines")
