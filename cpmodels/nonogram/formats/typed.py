"""Clues as people type them, with no size given: under headings, or in two bare groups.

Blank lines and commas mean different things to different people, so each meaning is tried.
"""

import re
import string
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from cpmodels.errors import InputError
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats import cluelines, labels
from cpmodels.nonogram.formats.assembly import (
    assemble,
    lettered_palette,
    read_preamble,
)
from cpmodels.nonogram.formats.choosing import (
    Clues,
    Fit,
    check_preamble,
    choose,
    misfit,
    unpadded,
    without_counts,
)
from cpmodels.nonogram.formats.cluelines import PADDING, RawClue, is_prose, uncommented
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle

_NUMBERING = re.compile(
    r"(?i)[\s\"]*+(?P<axis>row|column|col|r|c)?\s*+(?P<number>\d{1,4})\"?"
    r"(?(axis) *+[:).,;\t=]|\s*+(?::|\)|\.(?!\d)))"
)
_PART_OF_A_CLUE = re.compile(r"[^\W_]|[?\[(]")
_DASH = "-"
_RULED_EVERY = (5, 10)  # lines, as on the printed page, so people leave a blank line there

_MARKS = string.ascii_letters + PADDING

Group = list[RawClue | None]


class _Section(NamedTuple):
    """The rows or the columns: the offset of their heading, and the lines under it."""

    offset: int
    body: range
    beside: str = ""
    """Any clues on the heading's own line."""
    wanted: int | None = None
    """The number of clues, if the heading says."""


def read(source: Source) -> Puzzle:
    """The rows and the columns, under headings or else in that order."""
    lines = list(map(_plain_rule, source.lines()))
    headed = _headed(source, lines)
    sections = headed or _numbered(lines) or _bare(source, lines)
    preamble = lines[: min(section.offset for section in sections)]
    for section in sections:
        _unnumber(source, lines, section.body)

    def built(clues: Clues) -> Puzzle:
        for section, group, noun in zip(sections, clues, ("row clue", "column clue"), strict=True):
            if not group:
                raise cluelines.miscounted(source, section.offset, 1, 0, noun)
        rows, columns = (unpadded(source, group) for group in clues)
        palette, indices = lettered_palette(source, {}, rows, columns)
        return assemble(source, rows, columns, read_preamble(preamble), palette, indices)

    groups = [_group(source, lines, section) for section in sections]
    found = dict(_spacings(source, sections, groups))
    found = _with_dashes_as_rules(source, lines, sections, found)
    found |= dict(without_counts(*next(iter(found.values()))))
    parted = _at_commas(source, lines, sections)
    has_spaces = parted and any(len(clue) > 1 for group in parted for clue in group)
    readings: dict[str, Puzzle] = {}
    try:
        readings = {how: built(clues) for how, clues in found.items()}
    except InputError:  # such as for the 0 in `1 1, 0, 2`
        if not (parted and has_spaces) or misfit(built(parted))[0] is Fit.ABSURD:
            raise
    # Without spaces or headings, nearly any table of numbers would pass as single blocks.
    is_last_resort = headed and all(misfit(one)[0] is Fit.ABSURD for one in readings.values())
    if parted and (has_spaces or is_last_resort):
        readings["with a comma at the end of each clue"] = built(parted)
    puzzle = choose(source, readings)
    for section, count in zip(sections, (puzzle.height, puzzle.width), strict=True):
        if section.wanted not in (None, count):
            raise cluelines.miscounted(source, section.offset, section.wanted or 0, count, "clue")
    if headed and labels.heading_in(lines[headed[0].offset], labels.BY_DIRECTION):
        labels.check_directions(source, headed[0].offset, puzzle.width, puzzle.height)
    check_preamble(source, preamble, puzzle)
    return puzzle


def _plain_rule(line: str) -> str:
    """The line, with punctuation alone made uniform: one mark becomes a dash, and more a `#`.

    A dash may be an empty clue or a rule. A `#` is a comment, which can part two groups.
    """
    marks = line.strip(cluelines.SEPARATORS)
    is_quoted_blanks = '"' in marks and marks != '"""'  # as a spreadsheet writes an empty row
    if not marks or is_quoted_blanks or _PART_OF_A_CLUE.search(marks):
        return line
    return _DASH if len(marks) == 1 and marks not in "#%" else "#"


def _headed(source: Source, lines: list[str]) -> list[_Section] | None:
    """The sections under headings such as `Rows:`, or failing those, such as `Across:`."""
    worded = {n: line for n, line in enumerate(lines) if line.lower() != line.upper()}
    for names in labels.NAMES:
        found: dict[labels.Axis, tuple[int, labels.Heading]] = {}
        for offset, line in worded.items():
            if heading := labels.heading_in(line, names):
                if heading.axis in found:
                    problem = f"expected one '{heading.axis}' heading, but this is a second"
                    raise source.error(offset, problem)
                found[heading.axis] = offset, heading
        if len(found) == 2:
            (top, _), (bottom, _) = found.values()
            stops = {top: bottom, bottom: len(lines)}
            return [
                _section(lines, heading, range(offset + 1, stops[offset]))
                for offset, heading in (found["rows"], found["columns"])
            ]
        if found and names is labels.PLAIN:
            missing = "columns" if "rows" in found else "rows"
            raise source.error(len(lines) - 1, f"expected a '{missing}' heading and its clues")
    return None


def _section(lines: list[str], heading: labels.Heading, body: range) -> _Section:
    beside = uncommented(heading.rest.replace("//", "/ /")) or ""
    stated = re.fullmatch(r"\s*(\d{1,9})\s*", heading.remark)
    count = re.fullmatch(r"(\d{1,9}):?", beside)
    if count and any(uncommented(lines[offset]) for offset in body):
        stated, beside = count, ""
    return _Section(body.start - 1, body, beside, int(stated[1]) if stated else None)


def _numbered(lines: list[str]) -> list[_Section] | None:
    """The sections of a text in which every clue names its line, as in `Row 3: 2 1`."""
    starts: dict[str, int] = {}
    for offset, line in enumerate(lines):
        if (number := _NUMBERING.match(line)) and number["axis"]:
            starts.setdefault(number["axis"][0].lower(), offset)
    if len(starts) < 2:
        return None
    spans = ((starts["r"], starts["c"]), (starts["c"], starts["r"]))
    return [_Section(a, range(a, b if b > a else len(lines))) for a, b in spans]


def _bare(source: Source, lines: list[str]) -> list[_Section]:
    """The sections of two groups with no headings, and blank lines or a rule between them."""
    written = [offset for offset, line in enumerate(lines) if uncommented(line)]
    start = next((n for n in written if not is_prose(lines[n])), len(lines))
    clues = [offset for offset in written if offset >= start]
    gaps = _gaps(lines, clues)
    dashed = _gaps(lines, [n for n in clues if lines[n] != _DASH]) if _DASH in lines else gaps
    # Of several gaps, take the one where the totals agree. A typo spoils that, so then the longest.
    longest = max(map(len, gaps), default=0)
    likeliest = (
        [gap for gap in gaps if gaps[gap]]
        or [gap for gap in dashed if dashed[gap]]
        or [gap for gap in gaps if len(gap) == longest]
        or list(dashed)
    )
    if len(likeliest) != 1:
        raise source.unknown()
    [gap] = likeliest
    source.guess("took the first group for the rows; if it is not, head them `columns` and `rows`")
    return [
        _Section(start, range(start, gap.start)),
        _Section(gap.stop, range(gap.stop, len(lines))),
    ]


def _gaps(lines: list[str], clues: list[int]) -> dict[range, bool]:
    """Each gap between the clues at these offsets, and whether it halves their total."""
    numbers = (re.findall(r"\d{1,4}", uncommented(lines[offset]) or "") for offset in clues)
    totals = list(accumulate(sum(map(int, clue)) for clue in numbers))
    return {
        range(above + 1, below): 2 * total == totals[-1]
        for (above, below), total in zip(pairwise(clues), totals, strict=False)
        if below > above + 1
        and any(x in (_DASH, "#") or uncommented(x) == "" for x in lines[above + 1 : below])
    }


def _unnumber(source: Source, lines: list[str], body: range) -> None:
    """Remove the bullet or the number, such as `3:` or `Row 3:`, from each of these lines."""
    due = None
    for offset in body:
        line = re.sub(r"^\s*+[-*] (?=.)", "", lines[offset])
        if number := _NUMBERING.match(line):
            if int(number["number"]) not in ((0, 1) if due is None else (due,)):
                raise source.expected(offset, f"clue number {due or 1}", line)
            line, due = uncommented(line[number.end() :]) or "0", int(number["number"]) + 1
        lines[offset] = line.replace("'", '"')


def _group(source: Source, lines: list[str], section: _Section) -> Group:
    body = section.body
    below = cluelines.read_group(source, lines, body.start, body.stop, _MARKS)
    if not section.beside:
        return below
    text, is_whole = section.beside, all(clue is None for clue in below)
    dividers = [r"(?<=\])[\s,]*+(?=\[)", "[/|]", ";", "\t"]
    if re.search(r"\d +\d", text):  # then commas are free to divide the clues
        dividers.append(",")
    divider = next((divider for divider in dividers if re.search(divider, text)), "/")
    parts = re.split(divider, text, maxsplit=MAX_NONOGRAM_SIDE)
    clues = [cluelines.read_clue(source, section.offset, part, _MARKS) for part in parts]
    if is_whole and len(clues) == 1 and len(clues[0]) > 1:
        wanted = "a '/' between the clues, or each on its own line"
        raise source.expected(section.offset, wanted, text)
    if any(re.search(r"\d *[/|]", uncommented(lines[offset]) or "") for offset in body):
        raise source.expected(section.offset, "the clues either beside the heading or below", text)
    return [*clues, *below]


def _spacings(
    source: Source, sections: Sequence[_Section], groups: Sequence[Group]
) -> Iterator[tuple[str, Clues]]:
    """Each way to read the blank lines, the likeliest first.

    Around the clues they are spacing. Among the clues they may be spacing or empty lines.
    """
    if all(section.wanted for section in sections):
        counted = ((s.offset, g, s.wanted or 0) for s, g in zip(sections, groups, strict=True))
        yield "with a clue on each line", cluelines.fit_both(source, *counted)
        return
    edges = [cluelines.blank_edges(group) for group in groups]
    cores = [g[lead : len(g) - trail] for g, (lead, trail) in zip(groups, edges, strict=True)]
    rows, columns = ([clue for clue in core if clue is not None] for core in cores)
    has_gaps = any(None in core for core in cores)
    spaced = "with blank lines as spacing" if has_gaps else "with a clue on each line"
    is_double_spaced = all(set(core[1::2]) <= {None} for core in cores) and any(
        block != 1 for clue in rows + columns for block in clue
    )
    if is_double_spaced or any(() in core for core in cores):
        if has_gaps and not is_double_spaced:
            source.notice("blank lines were skipped, since this file writes 0 for an empty line")
        yield spaced, (rows, columns)
        return
    shared = min(lead for lead, _ in edges)
    if has_gaps and (shared or any(trail > 1 for _, trail in edges)):
        source.notice("blank lines around the clues were skipped; write 0 for an empty line there")
    across, down = (
        [()] * (lead - shared) + [clue or () for clue in core]
        for core, (lead, _) in zip(cores, edges, strict=True)
    )
    if not has_gaps:
        yield spaced, (across, down)
        return
    if _is_ruled(cores):
        yield spaced, (rows, columns)
    yield "with blank lines as empty lines", (across, down)
    yield spaced, (rows, columns)


def _with_dashes_as_rules(
    source: Source, lines: list[str], sections: Sequence[_Section], found: dict[str, Clues]
) -> dict[str, Clues]:
    """The readings `found`, in which a dash is an empty line, and one in which it is a rule."""
    bodies = [[lines[n] for n in section.body if uncommented(lines[n])] for section in sections]
    if not any(_DASH in body for body in bodies):
        return found
    undashed = ["#" if line == _DASH else line for line in lines]
    rows, columns = (
        [clue for clue in _group(source, undashed, section) if clue is not None]
        for section in sections
    )
    ruled = {"with dashes as rules between the clues": (rows, columns)}
    if _is_ruled([[line != _DASH for line in body] for body in bodies]):
        return ruled | {"with dashes as empty lines": next(iter(found.values()))}
    return found | ruled if rows and columns else found


def _is_ruled(groups: Sequence[Sequence[object]]) -> bool:
    """Whether the false items come after every fifth clue or every tenth, as printed rules do."""
    runs = [
        [len(list(run)) for is_clue, run in groupby(group, bool) if is_clue] for group in groups
    ]
    closed = [length for lengths in runs for length in lengths[:-1]]
    return len(closed) > 1 and any(set(closed) == {length} for length in _RULED_EVERY)


def _at_commas(source: Source, lines: list[str], sections: Sequence[_Section]) -> Clues | None:
    """The clues if a comma ends one, as a line end does. None if that would make no difference."""
    texts = [
        [section.beside, *(uncommented(lines[offset]) or "" for offset in section.body)]
        for section in sections
    ]
    whole = "\n".join(texts[0] + texts[1])
    if not 0 < whole.count(",") <= MAX_NONOGRAM_SIDE or re.search(r"[\[(/|]", whole):
        return None
    rows, columns = (
        [
            cluelines.read_clue(source, 0, part, _MARKS)
            for part in re.findall("[^,\n]+", "\n".join(group))
        ]
        for group in texts
    )
    return (rows, columns) if max(len(rows), len(columns)) <= MAX_NONOGRAM_SIDE else None
