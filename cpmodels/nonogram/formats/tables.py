"""Tables of clues in any programming notation. They are found by their shape: nothing is evaluated.

A table is a list of lists, whatever the brackets and whatever constructor stands before them, or a
matrix, or a list of strings. The name that it is given tells the rows from the columns.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from cpmodels.errors import InputError
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats import cluelines
from cpmodels.nonogram.formats.assembly import FIELDS, assemble, read_preamble
from cpmodels.nonogram.formats.choosing import check_preamble, check_stated_size, unpadded
from cpmodels.nonogram.formats.cluelines import AXIS_WORDS, MAX_CLUE_CHARS, PADDING, RawClue
from cpmodels.nonogram.formats.source import MAX_LINES, Source
from cpmodels.nonogram.puzzle import Puzzle

_NEARBY_CHARS = 300  # how far from a table its label may be

# Comments and docstrings, and Essence's index sets and keys. A string may hold a comment's mark.
_NOISE = re.compile(
    r'''(?s) """.*?(?:"""|\Z) | (?P<string> "[^"\n]*+" | '[^'\n]*+' ) | /\*.*?(?:\*/|\Z)
      | \(\*\s.*?(?:\*\)|\Z) | ;\s*+int\([^()]*+\) | \b\d++\s*+-->
      | (?:\#|//|%|--|;;|(?<![\w)][ ])\$\s)[^\n]*+''',
    re.VERBOSE,
)
_CONSTRUCTOR = r"(?:new\s)?(?:[A-Za-z&][\w.:!<>]{0,30}+)?(?:\[\]\w*+\s*+(?=\{))?"
_INNER = r"[\s,;]*+(?:%s[\[({]\|?(%s[^\[\](){}|]*+)\|?[\])}]|[Nn]il\b())"
_CLUE = re.compile(_INNER % (_CONSTRUCTOR, ""))
_NUMBERS = _INNER % (_CONSTRUCTOR, r"""(?=[\s"']*+[-\d?\])}|])""")
_END = re.compile(r"[\s,;]*+\|?[\])}]")
_TABLE = re.compile(
    rf"""(?P<nested>[\[({{]\|?) (?=\s*+(?:(?=[\[({{]){_NUMBERS}|{_NUMBERS}{_NUMBERS}))
      | \[\| (?P<barred>[-\d\s,]*+(?:\|[-\d\s,]*+)*?) \|?\s*+\]
      | \[ (?P<matrix>[\d\s,]++(?:;[\d\s,]*+)++) \]
      | [\[({{] (?P<strings>(?:\s*+["'][\d ,?]*+["']\s*+,?)++) \s*+[\])}}]
      | array2d\s*+\([^,()]*+,\s*+1\s*+\.\.\s*+(?P<width>\w++)\s*+,\s*+\[(?P<flat>[^\[\]]*+)\]""",
    re.VERBOSE,
)
_PARTS = {"barred": r"[^|]+", "matrix": r"[^;\s][^;]*+", "strings": r"""["'][^"']*+["']"""}
_LINE_END = re.compile(r"[^\n}\[(\w]*+")
_STRAY = re.compile(r"[\s,;\[\](){}]*+\d")
_SETTING = re.compile(
    r"""\b([A-Za-z]\w*+)["']?\s*+(?:[=:]|be\b)\s*+(?:([0-9]{1,9})\b|("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'))"""
)
_SIDES = {
    "width": r"x|w|width|(?:n|num|nb)?_?col(?:umn)?s",
    "height": r"y|h|height|(?:n|num|nb)?_?rows",
}
_UNREAD = re.compile(r"""(?i)\b(\w*given\w*|palette|colou?rs)["']?\s*+(?:[=:]|be\b)""")

Labels = tuple[str | None, str | None]
"""What each table is said to be: `row`, `col` or nothing."""


class _Table(NamedTuple):
    """The positions of the text that leads up to a table, of its start and of its end."""

    lead: int
    start: int
    end: int
    clues: list[tuple[int, str]]
    """The position and the text of each."""
    is_closed: bool = True


def split(source: Source) -> Iterator[Source]:
    """Each pair of tables, with what stands above it. Its `content` is true."""
    code = _code(source)
    tables, _ = _clue_tables(code)
    cuts = [0]
    for last, following in zip(tables[1::2], tables[2::2], strict=False):
        if not code[last.end : following.start].strip(" \t\n,"):
            raise _stray(source, code, following.start)
        cuts.append(_LINE_END.match(code, last.end).end())  # type: ignore[union-attr]
    cuts.append(len(code))
    return (piece._replace(content=True) for piece in source.pieces(pairwise(cuts)))


def read(source: Source) -> Puzzle:
    """The rows come first, unless labels such as `columns =` say otherwise."""
    code = _code(source)
    tables, labels = _clue_tables(code)
    settings = {name.lower(): number or text for name, number, text in _SETTING.findall(code)}
    groups = [_clues(source, code, table, "maxlen" in settings) for table in tables[:2]]
    if not tables:
        raise source.unknown()
    if len(tables) == 1:
        wanted = "expected a second list of clues, like [[2,1],[1]]"
        raise source.error(source.offset_of(tables[0].end), wanted)
    first, second = tables[:2]
    for table in [second] if not labels[1] else tables[:2]:
        if stray := _STRAY.match(code, table.end):
            raise _stray(source, code, stray.end() - 1)
    size = [_side(settings, side) for side in _SIDES]
    if not labels[1]:
        labels = _implied_labels(source, code, first, second, labels[0], size)
    if labels[0] == labels[1] is not None or len(tables) > 2:
        place = source.offset_of(tables[-1].end)
        raise source.error(place, "expected rows and columns, not one kind twice")
    rows, columns = groups[::-1] if labels[0] == "col" or labels[1] == "row" else groups
    above = re.sub(r"(?<![\w.!&])[\w.!&]++\Z", "", code[: first.start]).rstrip().split("\n")
    if labels[0] and _axes(above[-1].replace("_", " ")):
        above.pop()
    puzzle = assemble(source, rows, columns, _texts(above, settings))
    check_preamble(source, [puzzle.title], puzzle)
    if all(size):
        check_stated_size(source, size[0], size[1], puzzle)
    if unread := _UNREAD.search(code):
        source.notice(f"{unread[1][:40]!r} was ignored: only our own JSON has room for it")
    return puzzle


def _stray(source: Source, code: str, position: int) -> InputError:
    """Numbers right after a table mean a misplaced bracket, or lists nested more deeply."""
    found = code[position : position + 40].partition("\n")[0]
    return source.expected(source.offset_of(position), "nothing after the two lists", found)


def _code(source: Source) -> str:
    """The text with spaces in place of what is not code, so that positions stay as they are."""
    return _NOISE.sub(lambda noise: noise["string"] or re.sub(".", " ", noise[0]), source.text)


def _tables(code: str) -> Iterator[_Table]:
    lead = 0
    while found := _TABLE.search(code, lead):
        kind, position = found.lastgroup or "nested", found.end()
        clues: list[tuple[int, str]] = []
        end = found
        if found["nested"]:
            while len(clues) <= MAX_NONOGRAM_SIDE and (clue := _CLUE.match(code, position)):
                clues.append((clue.end() - len(clue[1] or ""), clue[1] or ""))
                position = clue.end()
            end = _END.match(code, position) or found
        else:
            pattern = re.compile(_PARTS.get(kind) or _row_of(code, found["width"]))
            parts = islice(pattern.finditer(code, *found.span(kind)), MAX_NONOGRAM_SIDE + 1)
            clues = [(part.end() - len(part[0].lstrip()), part[0]) for part in parts]
        position = max(position, end.end())
        yield _Table(lead, found.start(), position, clues, not found["nested"] or end is not found)
        lead = position


def _row_of(code: str, width: str) -> str:
    """The pattern for one row of a flat `array2d`, whose width is a number or a setting's name."""
    setting = re.search(rf"\b{width}\s*+=\s*+([0-9]{{1,4}})\b", code)
    count = setting[1] if setting else width if re.fullmatch("[0-9]{1,4}", width) else "9999"
    return rf"(?:[^\s,]++[\s,]*+){{1,{max(1, int(count))}}}"


def _clue_tables(code: str) -> tuple[list[_Table], Labels]:
    """The labelled tables if both kinds have a label, or else all. And the labels of two."""
    tables = list(islice(_tables(code), MAX_LINES))
    leads = [code[max(table.lead, table.start - _NEARBY_CHARS) : table.start] for table in tables]
    for words in AXIS_WORDS:
        labels = [_label(lead, words) for lead in leads]
        if {"row", "col"} <= set(labels):
            one, other, *_ = filter(None, labels)
            return [table for table, label in zip(tables, labels, strict=True) if label], (
                one,
                other,
            )
    labels = [*(_label(lead, AXIS_WORDS[0]) for lead in leads[:2]), None, None]
    return tables, (labels[0], labels[1])


def _label(lead: str, words: tuple[str, str]) -> str | None:
    """`row` or `col`, if that is the last word before a table or in the name that it is given."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", lead).lower().rstrip(" \t")
    if assigned := re.search(r"(?:=|<-|\sbe\b|:(?=\s*+[\w.!&]++\(?$))[^=;,\n]{0,60}\s*+$", text):
        line = text[: assigned.start()].rpartition("\n")[2].rpartition(";")[2]
        name = re.sub(r"\[[^\[\]]*+\]|\w++[\"']?\s*+[=:]\s*+\d++", "", line)  # sizes and settings
        return next(reversed(_axes(name, words)), None)
    label = re.search(r"(?<![a-z])(?:(%s)|%s)(?:[_\d]\w*+)?\W*+$" % words, text)  # noqa: UP031
    if not label or (text[: label.start()].rpartition("\n")[2].strip() and text.endswith("\n")):
        is_key = label and re.search(r"""["']:\s*+$""", text)
        if not (label and is_key):
            return None  # the last word of a title is not a label
    return "row" if label[1] else "col"


def _axes(text: str, words: tuple[str, str] = AXIS_WORDS[0]) -> list[str]:
    """`row` or `col` for each mention, other than in a size such as `4 columns`."""
    pattern = r"(?<!\d )(?<![a-z])(?:(%s)|%s)(?![a-z])" % words  # noqa: UP031
    return ["row" if row else "col" for row in re.findall(pattern, text[-_NEARBY_CHARS:].lower())]


def _implied_labels(
    source: Source, code: str, first: _Table, second: _Table, label: str | None, size: list[int]
) -> Labels:
    """What two tables are, if the second has no label: by comments, by prose or by the size."""
    before, between = source.text[: first.start], source.text[first.end : second.start]
    if label and len(named := _axes(_last_line(code[: first.start]))) > 1:
        return named[-2], named[-1]  # as in `rows, columns = ...`
    beside = [text.partition("\n")[0] for text in (between, source.text[second.end :])]
    for remarks in [] if label else (beside, map(_last_line, (before, between))):
        one, other = map(_axes, remarks)
        if one and other and one[0] != other[0]:
            return one[0], other[0]
    counts = [len(first.clues), len(second.clues)]
    if not label and size[0] != size[1] and sorted(counts) == sorted(size):
        return ("col", "row") if counts == size else ("row", "col")
    directions = [
        re.findall("horizontal|vertical", text.lower())[-1:] for text in (before, between)
    ]
    if counts[0] == counts[1] and sorted(directions) == [["horizontal"], ["vertical"]]:
        source.notice("took `horizontal` for the rows; the other way round transposes the picture")
        return ("row", "col") if directions[0] == ["horizontal"] else ("col", "row")
    shared = {"and", *re.findall(r"\w+", _last_line(code[: first.start]))}
    if strange := set(re.findall(r"\w+", code[first.end : second.start])) - shared:
        raise source.unknown(source.offset_of(second.start), max(sorted(strange), key=len))
    if not label and (
        (_axes(before) + _axes(between))[:1] == ["col"] or _axes(between)[:1] == ["row"]
    ):
        source.notice("read the first list as the rows; if it is not, put `columns =` before it")
    return label, None


def _last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2]


def _side(settings: dict[str, str], side: str) -> int:
    """The width or the height that a setting gives, or 0."""
    stated = (value for name, value in settings.items() if re.fullmatch(_SIDES[side], name))
    return int(next(filter(str.isdecimal, stated), 0))


def _clues(source: Source, code: str, table: _Table, has_maxlen: bool) -> list[RawClue]:
    offset, position, lines = source.offset_of(table.start), table.start, []
    if len(table.clues) > MAX_NONOGRAM_SIDE:
        raise source.error(offset, f"expected 1 to {MAX_NONOGRAM_SIDE} cells a side")
    for start, text in table.clues:
        offset, position = offset + code.count("\n", position, start), start
        lines.append((offset, text[: MAX_CLUE_CHARS + 1].replace("'", '"').replace("\n", " ")))
    if not table.is_closed:
        rest = code[table.end : table.end + 200].lstrip(" \t\n,;")
        place = source.offset_of(code.find(rest, table.end))
        raise source.expected(place, "a clue like [2,1], or a closing ]", rest.partition("\n")[0])
    cells = "|".join(re.sub(r"[\s,]++", ",", text) for _, text in lines)
    is_binary = not re.search(r"[^-01,|]|\d\d", cells)
    if ("-1" in cells and has_maxlen) or (
        is_binary and (has_maxlen or re.search("-1|1,0,1", cells))
    ):
        return [_packed(source, *line) for line in lines]
    return unpadded(source, [cluelines.read_clue(source, *line, PADDING) for line in lines])


def _packed(source: Source, offset: int, text: str) -> RawClue:
    """The MiniZinc benchmarks draw each line packed tight, and pad it with -1."""
    drawn = re.fullmatch(r"([01]*+)(?:-1)*+", re.sub(r"[\s,]", "", text))
    if not drawn or len(text) > MAX_CLUE_CHARS or re.search(r"\d\d", text):
        raise source.expected(offset, "1 for a cell, 0 for a gap and -1 as padding", text)
    return tuple(len(block) for block in drawn[1].split("0") if block)


def _texts(above: list[str], settings: dict[str, str]) -> dict[str, str]:
    """The title and the like: from settings, or from the lines above that are not code."""
    is_code = re.compile(r"[\"']:|=|[({\[]\s*+$|^\W*+$|^\s*+(?:language|letting|import|from) ")
    texts = read_preamble(line for line in above if not is_code.search(line))
    for key, field in ({"name": "title"} | FIELDS).items():
        if not (value := settings.get(key, "0")).isdecimal():
            texts[field] = value[1:-1]
            with suppress(ValueError):
                texts[field] = json.loads(value)
    return texts
