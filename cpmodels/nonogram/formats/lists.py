"""Two lists of lists, as in the Ninety-Nine Problems: `[[2,1],[1]] [[1],[2],[],[1]]`.

The rows come first, unless labels such as `columns =` say otherwise.
"""

import re

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.assembly import assemble
from cpmodels.nonogram.formats.cluelines import MAX_CLUE_CHARS, RawClue, read_clue
from cpmodels.nonogram.formats.metadata import read_preamble
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle

_COMMENT = re.compile(r"(?:#|//|%|--).*")
_AXIS = r"(?<![a-z])(row|col)(?:umn)?s?(?:[ _]?(?:clue|hint|rule)s?)?(?![a-z])"
_NEARBY_CHARS = 1000  # how far from a list its label may be
_GROUP_START = re.compile(r"[\[(](?=\s*+[\[(]\s*+[^\[(\s])")
_CLUE = re.compile(r"[\s,;]*+[\[(]([^\[\]()]*+)[\])]")
_GROUP_END = re.compile(r"[\s,;]*+[\])]")
_PUNCTUATION = re.compile(r"[\s,;.\[\](){}]*+")

Labels = tuple[str | None, str | None]
"""What each list is said to be: `row`, `col` or nothing."""


def read(source: Source) -> Puzzle:
    """One puzzle."""
    text = "\n".join(source.lines())
    source = source._replace(text=_COMMENT.sub(lambda comment: " " * len(comment[0]), text))
    first, start, middle = _group(source, 0)
    second, restart, end = _group(source, middle)
    _refuse_stray_text(source, end)
    before, between = source.text[:start], source.text[middle:restart]
    labels: Labels = _label(before), _label(between)
    if not any(labels):
        labels = _remarks(source, text[:start], text[middle:restart], text[end:])
    elif not labels[1] and len(named := _axes(_last_line(before))) > 1:
        labels = named[-2], named[-1]  # as in `rows, columns = ...`
    if labels[0] == labels[1] is not None:
        raise source.error(source.offset_of(end), "expected rows and columns, not one kind twice")
    if not labels[1] and re.search(r"\w", between.replace("and", "")):
        wanted = "the second list, or the label 'rows' or 'columns'"
        raise source.expected(source.offset_of(middle), wanted, between)
    if labels[0] == "col" or labels[1] == "row":
        first, second = second, first
    above = before.rstrip().split("\n")[: -1 if labels[0] and _axes(_last_line(before)) else None]
    titles = (line for line in above if "=" not in line and not _PUNCTUATION.fullmatch(line))
    return assemble(source, first, second, read_preamble(titles))


def _group(source: Source, position: int) -> tuple[list[RawClue], int, int]:
    """The next list of clues, where it starts, and where it ends."""
    text = source.text
    start = _GROUP_START.search(text, position)
    if not start:
        which = "a second list of clues" if position else "a list of clues"
        raise source.error(source.offset_of(position), f"expected {which}, like [[2,1],[1]]")
    clues: list[RawClue] = []
    position, offset = start.end(), source.offset_of(start.end())
    while clue := _CLUE.match(text, position):
        offset += text.count("\n", position, clue.start(1))
        if len(clues) == MAX_NONOGRAM_SIDE:
            raise source.error(offset, f"expected 1 to {MAX_NONOGRAM_SIDE} cells a side")
        blocks = clue[1][: MAX_CLUE_CHARS + 1]
        clues.append(read_clue(source, offset, blocks.replace("'", '"').replace("\n", " ")))
        position, offset = clue.end(), offset + blocks.count("\n")
    if not (end := _GROUP_END.match(text, position)):
        rest = text[position : position + 200]
        offset += rest.count("\n", 0, len(rest) - len(rest.lstrip(" \t\n,;")))
        raise source.expected(offset, "a clue like [2,1], or a closing ]", rest.lstrip(" \t\n,;"))
    return clues, start.start(), end.end()


def _label(before: str) -> str | None:
    """`row` or `col`, if that is the last word before a list."""
    tail = before.rstrip(" ")[-_NEARBY_CHARS:].lower()
    label = re.search(rf"{_AXIS}\W*+$", tail)
    if not label or (tail[: label.start()].rpartition("\n")[2].strip() and tail.endswith("\n")):
        return None  # the last word of a title is not a label
    return label[1]


def _remarks(source: Source, before: str, between: str, after: str) -> Labels:
    """Labels from comments or prose, if each list has its own: beside it, or else above it."""
    beside = [text.partition("\n")[0] for text in (between, after)]
    for remarks in (beside, map(_last_line, (before, between))):
        one, other = map(_axes, remarks)
        if one and other and one[0] != other[0]:
            return one[0], other[0]
    if (_axes(before) + _axes(between))[:1] == ["col"] or _axes(between)[:1] == ["row"]:
        source.notice("read the first list as the rows; if it is not, put `columns =` before it")
    return None, None


def _axes(text: str) -> list[str]:
    """`row` or `col` for each mention, other than in a size such as `4 columns`."""
    return re.findall(rf"(?<!\d ){_AXIS}", text[-_NEARBY_CHARS:].lower())


def _last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2]


def _refuse_stray_text(source: Source, position: int) -> None:
    rest = _PUNCTUATION.match(source.text, position)
    if rest and rest.end() < len(source.text):
        stray = source.text[rest.end() : rest.end() + 40]
        raise source.expected(source.offset_of(rest.end()), "nothing after the two lists", stray)
