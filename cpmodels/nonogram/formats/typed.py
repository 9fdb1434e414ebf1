"""Clues as people type them, with no size given: under headings, or as two lists of lists."""

import re
import string
from typing import NamedTuple

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats import cluelines
from cpmodels.nonogram.formats.assembly import assemble, lettered_palette, read_preamble
from cpmodels.nonogram.formats.cluelines import MAX_CLUE_CHARS, RawClue, uncommented
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle

_HEADING = re.compile(
    r"""[\s#*\["]*+ (?P<axis> rows | row[ _]clues | columns | cols | col(?:umn)?[ _]clues
                            | (?:row|col|column)(?=\W*+$) )
        \s*+ (?: \( (?P<remark>[^()]*+) \) )? [\s*\]"]*+ (?P<colon>[:=])? [*,;"\s]*+
        (?P<rest>[\d?/|\[#].*)?""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBERING = re.compile(
    r"\s*+(?:(?:row|col|column|r|c)\s*+)?(\d{1,4})\s*+(?::|\)|\.(?!\d))", re.IGNORECASE
)
_SIZE = re.compile(r"\b(\d{1,4}) ?[xX\u00d7] ?(\d{1,4})\b")

Group = list[RawClue | None]

_COMMENT = re.compile(r"(?:#|//|%|--).*")
_AXIS = r"(?<![a-z])(row|col)(?:umn)?s?(?:[ _]?(?:clue|hint|rule)s?)?(?![a-z])"
_NEARBY_CHARS = 1000  # how far from a list its label may be
_GROUP_START = re.compile(r"[\[(](?=\s*+[\[(]\s*+[^\[(\s])")
_CLUE = re.compile(r"[\s,;]*+[\[(]([^\[\]()]*+)[\])]")
_GROUP_END = re.compile(r"[\s,;]*+[\])]")
_PUNCTUATION = re.compile(r"[\s,;.\[\](){}]*+")

Labels = tuple[str | None, str | None]
"""What each list is said to be: `row`, `col` or nothing."""


class _Section(NamedTuple):
    offset: int
    group: Group
    wanted: int | None
    """The number of clues, if the heading says."""


def read_typed(source: Source) -> Puzzle:
    """Clues under the headings "rows" and "columns"."""
    lines = source.lines()
    headings = _headings(source, lines)
    ends = [*sorted(headings.values()), len(lines)]
    across, down = (
        _section(source, lines, headings[axis], ends[ends.index(headings[axis]) + 1])
        for axis in ("rows", "columns")
    )
    if across.wanted and down.wanted:
        rows, columns = cluelines.fit_both(
            source, (*across[:2], across.wanted), (*down[:2], down.wanted)
        )
    else:
        rows, columns = _without_spacing(source, across.group, down.group)
    for section, clues, noun in ((across, rows, "row clue"), (down, columns, "column clue")):
        if not clues or section.wanted not in (None, len(clues)):
            raise cluelines.miscounted(
                source, section.offset, section.wanted or 1, len(clues), noun
            )
    _compare_size(source, lines[: ends[0]], len(columns), len(rows))
    palette, indices = lettered_palette(source, {}, rows, columns)
    return assemble(source, rows, columns, read_preamble(lines[: ends[0]]), palette, indices)


def _compare_size(source: Source, preamble: list[str], width: int, height: int) -> None:
    """A size in the title, either way round, betrays empty lines that were taken for spacing."""
    size = next(filter(None, (_SIZE.search(line, 0, 200) for line in preamble)), None)
    if size and sorted(map(int, size.groups())) != sorted((width, height)):
        source.notice(
            f"the title says {size[0]}, but the clues make {width}x{height}; "
            "write 0 for an empty line"
        )


def _headings(source: Source, lines: list[str]) -> dict[str, int]:
    headings: dict[str, int] = {}
    for offset, line in enumerate(lines):
        if heading := _HEADING.fullmatch(line):
            axis = "rows" if heading["axis"][0] in "rR" else "columns"
            if headings.setdefault(axis, offset) != offset:
                raise source.error(offset, f"expected one '{axis}' heading, but this is a second")
    for axis in ("rows", "columns"):
        if axis not in headings:
            raise source.error(len(lines) - 1, f"expected a '{axis}' heading and its clues")
    return headings


def _section(source: Source, lines: list[str], offset: int, stop: int) -> _Section:
    heading = _HEADING.fullmatch(lines[offset])
    assert heading
    rest = uncommented((heading["rest"] or "").replace("//", "/ /")) or ""
    stated = re.fullmatch(r"\s*(\d{1,9})\s*", heading["remark"] or "")
    bare = [*lines[: offset + 1], *_unnumbered(source, lines, offset + 1, stop)]
    group = cluelines.read_group(source, bare, offset + 1, stop, string.ascii_letters)
    if rest and any(clue is not None for clue in group):
        if not (stated := re.fullmatch(r"(\d{1,9}):?", rest)):
            raise source.expected(offset, "the clues either beside the heading or below it", rest)
    elif rest:
        group = _one_line_group(source, offset, rest)
    return _Section(offset, group, int(stated[1]) if stated else None)


def _one_line_group(source: Source, offset: int, text: str) -> Group:
    """Clues beside their heading, like `2 1 / 1 / 2`."""
    dividers = [r"(?<=\])[\s,]*+(?=\[)", "[/|]", ";", "\t"]
    if re.search(r"\d +\d", text):  # then commas are free to divide the clues
        dividers.append(",")
    divider = next((divider for divider in dividers if re.search(divider, text)), "/")
    parts = re.split(divider, text, maxsplit=MAX_NONOGRAM_SIDE)
    clues = [cluelines.read_clue(source, offset, part, string.ascii_letters) for part in parts]
    if len(clues) == 1 and len(clues[0]) > 1:
        raise source.expected(offset, "a '/' between the clues, or each on its own line", text)
    return [*clues]


def _unnumbered(source: Source, lines: list[str], start: int, stop: int) -> list[str]:
    """The lines without a bullet, `3:` or `Row 3:`. An underline becomes a comment."""
    bare, due = [], None
    for offset in range(start, stop):
        line = re.sub(r"^\s*+[-*] (?=.)", "", lines[offset])
        if number := _NUMBERING.match(line):
            if int(number[1]) not in ((0, 1) if due is None else (due,)):
                raise source.expected(offset, f"clue number {due or 1}", line)
            line, due = uncommented(line[number.end() :]) or "0", int(number[1]) + 1
        bare.append("#" if line.lstrip().startswith("==") else line)
    return bare


def _without_spacing(source: Source, *groups: Group) -> list[list[RawClue]]:
    """Blank lines among the clues are empty lines, and those around them are spacing."""
    edges = [cluelines.blank_edges(group) for group in groups]
    cores = [g[lead : len(g) - trail] for g, (lead, trail) in zip(groups, edges, strict=True)]
    written = [[clue for clue in core if clue is not None] for core in cores]
    has_gaps = any(None in core for core in cores)
    is_double_spaced = all(set(core[1::2]) <= {None} for core in cores) and any(
        block != 1 for clues in written for clue in clues for block in clue
    )
    if is_double_spaced or any(() in core for core in cores):
        if has_gaps and not is_double_spaced:
            source.notice("blank lines were skipped, since this file writes 0 for an empty line")
        return written
    shared = min(lead for lead, _ in edges)
    if has_gaps and (shared or any(trail > 1 for _, trail in edges)):
        source.notice("blank lines around the clues were skipped; write 0 for an empty line there")
    return [
        [()] * (lead - shared) + [clue or () for clue in core]
        for core, (lead, _) in zip(cores, edges, strict=True)
    ]


def read_lists(source: Source) -> Puzzle:
    """`[[2,1],[1]] [[1],[2],[],[1]]`: the rows first, unless labels like `columns =` differ."""
    text = "\n".join(source.lines())
    source = source._replace(text=_COMMENT.sub(lambda comment: " " * len(comment[0]), text))
    first, start, middle = _list_of_clues(source, 0)
    second, restart, end = _list_of_clues(source, middle)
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


def _list_of_clues(source: Source, position: int) -> tuple[list[RawClue], int, int]:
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
        clues.append(
            cluelines.read_clue(source, offset, blocks.replace("'", '"').replace("\n", " "))
        )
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
