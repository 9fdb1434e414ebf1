"""The words that say which clues are the rows and which the columns, such as `col_rules`."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from cpmodels.nonogram.formats.source import Source

Axis = Literal["rows", "columns"]
Names = Mapping[str, Axis]


def _names(rows: str, columns: str) -> Names:
    return {
        name: "rows" if name in rows.split() else "columns" for name in f"{rows} {columns}".split()
    }


PLAIN = _names("row rows", "col cols column columns")
BY_PLACE = _names("across left side", "down top")
BY_DIRECTION = _names("horizontal", "vertical")
NAMES = (PLAIN, BY_PLACE, BY_DIRECTION)
"""In order of trust. A file's labels are the first of these of which it has both axes."""

CLUES = "(?:clue|hint|rule|constraint|block|run|group|number|length|spec|data|pattern)s?"
"""A pattern for the words that may stand beside a name, as in `row hints` or `clues for rows`."""

_BESIDE_A_NAME = f"^{CLUES}(?:for|by|per)?|{CLUES}$"
_HEADING = r"""(?x)
    [\s\#*\[",;]*+                        # markup, or a spreadsheet's empty cells
    (?P<label> [A-Za-z][A-Za-z _-]{0,40}+ ) \s*+
    (?: \( (?P<remark> [^()]*+ ) \) )?    # as in `Rows (top to bottom)` or `Rows (10)`
    [\s*\]"]*+ [:=]? [*,;"'\s]*+
    (?P<rest> [\d?/|\[\#].* )?            # clues, their number, or a comment
"""


class Heading(NamedTuple):
    """A line such as `Rows (3): 2 1 / 1 / 2`."""

    axis: Axis
    remark: str
    rest: str


def axis_of(label: str, names: Names = PLAIN) -> Axis | None:
    """The axis that a whole label names."""
    if label in names:
        return names[label]
    return names.get(re.sub(_BESIDE_A_NAME, "", re.sub("[ _-]", "", label.lower())))


def axes_in(text: str, names: Names = PLAIN) -> list[Axis]:
    """Each axis that a text mentions, other than in a size such as `4 columns`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)  # rowClues
    words = re.findall(r"(?:\d )?[a-z]+", spaced.lower())
    return [axis for word in words if (axis := axis_of(word, names))]


def heading_in(line: str, names: Names = PLAIN) -> Heading | None:
    """The heading that a line is. `Row 3: 2 1` is not one, but a numbered clue."""
    match = re.fullmatch(_HEADING, line)
    if not match or re.match(r"(?i)\W*+(?:row|column|col) *+\d", line):
        return None
    axis = axis_of(match["label"], names)
    return Heading(axis, match["remark"] or "", match["rest"] or "") if axis else None


def check_directions(source: Source, offset: int, width: int, height: int) -> None:
    """Accept `horizontal` for the rows only in a square, since programs disagree on its meaning."""
    if width != height:
        raise source.unknown(offset, "horizontal")
    source.notice("took `horizontal` for the rows; the other way round transposes the picture")
