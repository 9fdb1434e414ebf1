"""The `.dzn` data of the MiniZinc benchmarks.

An entry draws the tightest packing of its line: 1 for each filled cell, 0 between blocks, and -1
as padding.
"""

import re

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.assembly import assemble
from cpmodels.nonogram.formats.cluelines import MAX_CLUE_CHARS, RawClue
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle

_SPACING = dict.fromkeys(map(ord, " \t\n\xa0,"))


def read(source: Source) -> Puzzle:
    """One puzzle."""
    lines = (re.split("%|#|//", line, maxsplit=1)[0] for line in source.lines())
    source = source._replace(text="\n".join(lines))
    width, height = _side(source, "X"), _side(source, "Y")
    return assemble(source, _clues(source, "rows", height), _clues(source, "cols", width))


def _value(source: Source, name: str, pattern: str, wanted: str) -> re.Match[str]:
    assignments = re.finditer(rf"\b{name}\s*+=\s*+(?:{pattern})?", source.text, re.IGNORECASE)
    match = next(assignments, None)
    if not match:
        raise source.error(0, f"expected '{name} =', as the MiniZinc nonogram benchmarks have")
    if second := next(assignments, None):
        raise source.error(source.offset_of(second.start()), f"expected '{name} =' only once")
    if match[1] is None:
        raise source.expected(source.offset_of(match.end()), wanted, source.text[match.end() :])
    return match


def _side(source: Source, name: str) -> int:
    wanted = f"{name} from 1 to {MAX_NONOGRAM_SIDE}"
    match = _value(source, name, r"([0-9]{1,9})\b", wanted)
    if not 1 <= int(match[1]) <= MAX_NONOGRAM_SIDE:
        raise source.expected(source.offset_of(match.end()), wanted, match[1])
    return int(match[1])


def _clues(source: Source, name: str, count: int) -> list[RawClue]:
    match = _value(source, name, r"\[\|([^\]]*+)\]", "a matrix like [| 1,0,1 | 1,1,-1 |]")
    offset = source.offset_of(match.start(1))
    matrix = match[1].rstrip().removesuffix("|")
    if (found := matrix.count("|") + 1) != count:
        raise source.error(offset, f"expected {count} entries in {name}, but found {found:,}")
    clues: list[RawClue] = []
    for entry in matrix.split("|"):
        cells = entry[:MAX_CLUE_CHARS].translate(_SPACING)
        drawn = re.fullmatch(r"(0*+|1[01]*+)(?:-1)*+", cells)
        if not (cells and drawn) or len(entry) > MAX_CLUE_CHARS or re.search(r"\d\d", entry):
            raise source.expected(offset, "1 for a cell, 0 for a gap and -1 as padding", entry)
        clues.append(tuple(len(block) for block in drawn[1].split("0") if block))
        offset += entry.count("\n")
    return clues
