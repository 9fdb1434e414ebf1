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
_COMMENTED_LABEL = re.compile(r"(?im)(?:#|//|%|--)[ \t]*+(rows|columns|cols)[ \t:]*+$")
_GROUP_START = re.compile(r"[\[(](?=\s*+[\[(]\s*+[^\[(\s])")
_CLUE = re.compile(r"[\s,;]*+[\[(]([^\[\]()]*+)[\])]")
_GROUP_END = re.compile(r"[\s,;]*+[\])]")
_PUNCTUATION = re.compile(r"[\s,;.\[\](){}]*+")


def read(source: Source) -> Puzzle:
    """One puzzle."""
    remarks = _COMMENTED_LABEL.findall(source.text)
    source = source._replace(text="\n".join(_COMMENT.sub("", line) for line in source.lines()))
    first, before, middle = _group(source, 0)
    second, between, end = _group(source, middle)
    _refuse_stray_text(source, end)
    labels = _label(before), _label(between)
    if not any(labels) and len(remarks) == 2:
        labels = _label(remarks[0]), _label(remarks[1])
    if labels[0] and labels[0] == labels[1]:
        raise source.error(source.offset_of(end), f"expected rows and columns, not two {labels[0]}")
    if not labels[1] and re.search(r"\w", between.replace("and", "")):
        wanted = "the second list, or the label 'rows' or 'columns'"
        raise source.expected(source.offset_of(middle), wanted, between)
    if labels[0] == "columns" or labels[1] == "rows":
        first, second = second, first
    above = before.rstrip().split("\n")[: -1 if labels[0] else None]
    titles = (line for line in above if "=" not in line and not _PUNCTUATION.fullmatch(line))
    return assemble(source, first, second, read_preamble(titles))


def _group(source: Source, position: int) -> tuple[list[RawClue], str, int]:
    """The next list of clues, the text before it, and where it ends."""
    text = source.text
    start = _GROUP_START.search(text, position)
    if not start:
        which = "a second list of clues" if position else "a list of clues"
        raise source.error(source.offset_of(position), f"expected {which}, like [[2,1],[1]]")
    before = text[position : start.start()]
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
    return clues, before, end.end()


def _label(before: str) -> str | None:
    """The axis named by the last word before a list."""
    tail = before[-200:].lower()
    label = re.search(r"(?<![a-z])(row|col|column)s?(?:[ _]?(?:clue|hint|rule)s?)?\W*$", tail)
    if not label or (tail[: label.start()].rpartition("\n")[2].strip() and tail.endswith("\n")):
        return None  # the last word of a title is not a label
    return "rows" if label[1] == "row" else "columns"


def _refuse_stray_text(source: Source, position: int) -> None:
    rest = _PUNCTUATION.match(source.text, position)
    if rest and rest.end() < len(source.text):
        stray = source.text[rest.end() : rest.end() + 40]
        raise source.expected(source.offset_of(rest.end()), "nothing after the two lists", stray)
