"""Puzzles as two tables in a program. `brackets` finds them, and their names tell them apart."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from cpmodels.errors import InputError
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats import labels
from cpmodels.nonogram.formats.assembly import FIELDS, assemble, read_preamble
from cpmodels.nonogram.formats.brackets import Table, tables_in, without_comments
from cpmodels.nonogram.formats.choosing import check_preamble, check_stated_size, unpadded
from cpmodels.nonogram.formats.cluelines import MAX_CLUE_CHARS, PADDING, RawClue, read_clue
from cpmodels.nonogram.formats.labels import Axis, Names, axes_in, axis_of
from cpmodels.nonogram.formats.source import Piece, Source
from cpmodels.nonogram.puzzle import Puzzle

MAX_LISTS = 500_000  # in one file: some 8,000 puzzles of 30x30
_NEARBY_CHARS = 300  # how far from a table its label may be

_ASSIGNMENT = re.compile(
    r"""  (?: = | <- | \sbe\b ) [^=;,\n]{0,60} \s*+ $    # rows = np.array(
        | : \s*+ [\w.!&]++ \(? $                         # rows: List
    """,
    re.VERBOSE,
)
_SETTING = re.compile(
    r"""\b (?P<name> [A-Za-z]\w*+ ) ["']? \s*+ (?: [=:] | be\b ) \s*+
        (?P<value> [0-9]{1,9}\b | "(?:[^"\\\n]|\\.)*+" | '[^'\n]*+' )
    """,
    re.VERBOSE,
)
_WIDTH = r"x|w|width|(?:n|num|nb)?_?col(?:umn)?s"
_HEIGHT = r"y|h|height|(?:n|num|nb)?_?rows"
_ONLY_IN_JSON = re.compile(r"""(?i)\b(\w*given\w*|palette|colou?rs)["']?\s*+(?:[=:]|be\b)""")


def split(source: Source) -> Iterator[Piece]:
    """A puzzle for each two tables, with the text that stands above them."""
    if sum(map(source.text.count, "[({")) > MAX_LISTS:
        raise source.error(0, f"expected at most {MAX_LISTS:,} lists")
    code = without_comments(source.text)
    tables, _, _ = _clue_tables(code)
    cuts = [0]
    for last, following in zip(tables[1::2], tables[2::2], strict=False):
        between = code[last.end : following.start]
        if not between.strip(" \t\n,"):
            raise _stray(source, code, following.start)
        # The puzzle keeps the rest of its line, where a comment may label its last table.
        cuts.append(last.end + len(re.split(r"[\n}\[(\w]", between, maxsplit=1)[0]))
    return (Piece(part, _read) for part in source.parts(pairwise([*cuts, len(code)])))


def _read(source: Source) -> Puzzle:
    code = without_comments(source.text)
    tables, axes, names = _clue_tables(code)
    settings = {name.lower(): value for name, value in _SETTING.findall(code)}
    groups = [_clues(source, code, table, "maxlen" in settings) for table in tables[:2]]
    _check_pair(source, code, tables, axes)
    width, height = _side(settings, _WIDTH), _side(settings, _HEIGHT)
    lengths = len(groups[0]), len(groups[1])
    by_size = _first_axis_by_size(lengths, width, height)
    if names is labels.BY_DIRECTION:
        if not by_size:
            labels.check_directions(source, source.offset_of(tables[0].start), *lengths)
        first = by_size or axes[0]
    elif axes[1]:
        first = "columns" if axes[1] == "rows" else "rows"
    else:
        first = _first_axis(source, code, tables, axes[0], by_size)
    rows, columns = groups[::-1] if first == "columns" else groups
    above = _lines_above(code[: tables[0].start], is_labelled=bool(axes[0]))
    puzzle = assemble(source, rows, columns, read_preamble(above) | _texts(settings))
    check_preamble(source, above, puzzle)
    if width and height:
        check_stated_size(source, width, height, puzzle)
    if unread := _ONLY_IN_JSON.search(code):
        source.notice(f"{unread[1][:40]!r} was ignored: only our own JSON has room for it")
    return puzzle


def _clue_tables(code: str) -> tuple[list[Table], list[Axis | None], Names]:
    """The tables of clues, the axis that each is labelled with, and the names that label them.

    If both axes have a table, the unlabelled tables are left out, since they hold something else.
    """
    tables = list(tables_in(code))
    ends = [0, *(table.end for table in tables)]
    leads = [code[end : t.start][-_NEARBY_CHARS:] for end, t in zip(ends, tables, strict=False)]
    for names in labels.NAMES:
        axes = [_label(lead, names) for lead in leads]
        if {"rows", "columns"} <= set(axes):
            labelled = [table for table, axis in zip(tables, axes, strict=True) if axis]
            return labelled, [axis for axis in axes if axis], names
    return tables, [_label(lead, labels.PLAIN) for lead in leads], labels.PLAIN


def _label(lead: str, names: Names) -> Axis | None:
    """The axis in the name that a table is assigned to, or else in the last word before it."""
    if assignment := _ASSIGNMENT.search(lead.rstrip(" \t")):
        statement = lead[: assignment.start()].rpartition("\n")[2].rpartition(";")[2]
        name = re.sub(r"\[[^\[\]]*+\]", "", _SETTING.sub("", statement))  # without its sizes
    else:
        line = _last_line(re.sub(r"[\s\[({]++\Z", "", lead))
        if lead.rstrip(" \t").endswith("\n") and not line.endswith(('":', "':")):
            return axis_of(line.strip(" \t:*"), names)  # `Three rows` above a table is a title
        words = [x for x in re.findall(r"\w+", line) if not re.fullmatch(labels.CLUES, x.lower())]
        name = words[-1] if words else ""
    return next(reversed(axes_in(name, names)), None)


def _check_pair(
    source: Source, code: str, tables: Sequence[Table], axes: Sequence[Axis | None]
) -> None:
    """Refuse anything but one table for each axis."""
    if not tables:
        raise source.unknown()
    last_line = source.offset_of(tables[-1].end)
    if len(tables) == 1:
        raise source.error(last_line, "expected a second list of clues, like [[2,1],[1]]")
    for table in tables[:2] if axes[1] else tables[1:2]:
        if stray := re.match(r"[\s,;\[\](){}]*+(?=\d)", code[table.end :]):
            raise _stray(source, code, table.end + stray.end())
    if len(tables) > 2 or (axes[0] and axes[0] == axes[1]):
        raise source.error(last_line, "expected rows and columns, not one kind twice")


def _stray(source: Source, code: str, position: int) -> InputError:
    """The error for numbers right after a table: a bracket is misplaced, or nested too deeply."""
    found = code[position : position + 40].partition("\n")[0]
    return source.expected(source.offset_of(position), "nothing after the two lists", found)


def _first_axis_by_size(lengths: tuple[int, int], width: int, height: int) -> Axis | None:
    """The axis of the first of two tables of these lengths, if the stated size tells."""
    if width == height or {width, height} != set(lengths):
        return None
    return "columns" if lengths[0] == width else "rows"


def _first_axis(
    source: Source, code: str, tables: Sequence[Table], label: Axis | None, by_size: Axis | None
) -> Axis:
    """The axis of the first of two tables, where the second has no label."""
    first, second = tables
    lead = _last_line(code[: first.start])
    if label and len(named := axes_in(lead)) > 1:
        return named[-2]  # as in `rows, columns = ...`
    before, between = source.text[: first.start], source.text[first.end : second.start]
    beside = [text.partition("\n")[0] for text in (between, source.text[second.end :])]
    for one, other in (map(axes_in, beside), map(axes_in, map(_last_line, (before, between)))):
        if not label and one and other and one[0] != other[0]:  # each has a comment
            return one[0]
    if by_size and not label:
        return by_size
    # A word that only the second table has may be a label that we do not know.
    words = set(re.findall(r"\w+", code[first.end : second.start]))
    if strange := words - {"and", *re.findall(r"\w+", lead)}:
        raise source.unknown(source.offset_of(second.start), max(sorted(strange), key=len))
    earlier, later = axes_in(before[-_NEARBY_CHARS:]), axes_in(between)
    if not label and ((earlier + later)[:1] == ["columns"] or later[:1] == ["rows"]):
        source.notice("read the first list as the rows; if it is not, put `columns =` before it")
    return label or "rows"


def _last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2][-_NEARBY_CHARS:]


def _side(settings: dict[str, str], pattern: str) -> int:
    """The first number whose name matches, or 0."""
    stated = (value for name, value in settings.items() if re.fullmatch(pattern, name))
    return int(next(filter(str.isdecimal, stated), 0))


def _clues(source: Source, code: str, table: Table, has_maxlen: bool) -> list[RawClue]:
    offset, position, lines = source.offset_of(table.start), table.start, []
    if len(table.clues) > MAX_NONOGRAM_SIDE:
        raise source.too_large(offset)
    if not table.is_closed:
        rest = code[table.end : table.end + 200].lstrip(" \t\n,;")
        place = source.offset_of(code.find(rest, table.end))
        raise source.expected(place, "a clue like [2,1], or a closing ]", rest.partition("\n")[0])
    for start, text in table.clues:
        offset, position = offset + code.count("\n", position, start), start
        lines.append((offset, text[: MAX_CLUE_CHARS + 1].replace("'", '"').replace("\n", " ")))
    if _are_packed([text for _, text in lines], has_maxlen):
        return [_unpacked(source, *line) for line in lines]
    return unpadded(source, [read_clue(source, *line, PADDING) for line in lines])


def _are_packed(clues: Sequence[str], has_maxlen: bool) -> bool:
    """Whether each clue is drawn as in the MiniZinc benchmarks, where `2 1` is `1,1,0,1,-1`."""
    cells = re.sub(r"[\s,]++", ",", "|".join(clues))
    is_binary = not re.search(r"[^-01,|]|\d\d", cells)
    if has_maxlen:
        return is_binary or "-1" in cells
    return is_binary and ("-1" in cells or "1,0,1" in cells)


def _unpacked(source: Source, offset: int, text: str) -> RawClue:
    drawn = re.fullmatch(r"([01]*+)(?:-1)*+", re.sub(r"[\s,]", "", text))
    if not drawn or len(text) > MAX_CLUE_CHARS or re.search(r"\d\d", text):
        raise source.expected(offset, "1 for a cell, 0 for a gap and -1 as padding", text)
    return tuple(len(block) for block in drawn[1].split("0") if block)


def _lines_above(code: str, is_labelled: bool) -> list[str]:
    """The lines of prose in the code before the first table, such as a title."""
    *lines, last = code.split("\n")
    lines += re.split(r"(?<![\w.!&])[\w.!&]++\Z", last)[:1]  # without the table's constructor
    lines = [line for line in lines if re.search(r"\w", line)]
    if lines and axes_in(lines[-1]) and (is_labelled or lines[-1].rstrip().endswith(":")):
        lines.pop()
    return [line for line in lines if not _is_code(line.strip())]


def _is_code(line: str) -> bool:
    return (
        line.startswith(("language ", "letting ", "import ", "from "))
        or line.endswith(("(", "[", "{"))
        or any(mark in line for mark in ("=", '":', "':"))
    )


def _texts(settings: dict[str, str]) -> dict[str, str]:
    """The title and the like, from settings such as `name = "Flag"`."""
    texts = {}
    for key, field in ({"name": "title"} | FIELDS).items():
        if not (value := settings.get(key, "0")).isdecimal():
            texts[field] = value[1:-1]
            with suppress(ValueError):  # to undo any escapes
                texts[field] = json.loads(value)
    return texts
