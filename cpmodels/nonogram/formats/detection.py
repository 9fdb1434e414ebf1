"""Telling a text's format. Its content decides; a suffix only breaks ties and words errors."""

import re
from contextlib import suppress

from cpmodels.errors import InputError
from cpmodels.nonogram.formats.catalogue import FORMATS, module_of
from cpmodels.nonogram.formats.cluelines import uncommented
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle

SNIFFED_CHARS = 2**20  # every format shows its mark well within this

_LINE = r"\n[ \t]*+"
_XML = r"<(?:\?xml|!doctype|puzzle(?:set)?[\s>/])"
_JSON = r"(?:\[\s*+)?\{\s*+\""

# The first that matches wins, so a format that can quote free text precedes those it could quote.
# Each is searched for in the text in lower case, with a line end put in front.
_MARKS = (
    ("xml", rf"\s*+(?:{_XML}|<!--)", True),
    ("json", rf"\s*+{_JSON}", True),
    ("g", r"\n:[^\n]*+(?:\n(?!:)[^\n]*+)*+\n:", False),
    (
        "non",
        rf"{_LINE}(?:width|height)[ \t:=,;\"]++\d++[^\n\[]*+\n(?![^\[]{{0,200}}\[\s*\[)",
        False,
    ),
    ("xml", _LINE + _XML, False),
    ("json", _LINE + _JSON, False),
    ("pbm", r"(?:\s|#[^\n]*+)*+p1\s(?:\s|#[^\n]*+)*+\d++\s++\d++\s++(?:#|[01]{2}|[01\s]*+$)", True),
    ("tournament", rf"{_LINE}\$[ \t]*+\d", False),
    ("dzn", r"maxlen\s*+=|(?:rows|cols)\s*+=\s*+\[\|", False),
    ("lists", r"[\[(]\s*+[\[(][\d\s,;?\"']*+[\])]", False),
    ("non", rf"{_LINE}(?:rows|columns)[ \t]++\d++[ \t]*+\n", False),
    ("typed", r"\n[ \t#*\[\"]*+(?:rows|row[ _]clues|columns|cols|column[ _]clues)\b", False),
    ("puzzlink", rf"{_LINE}(?:url=|[^\s#]*?[?/])?nonogram(?:_edit)?/|{_LINE}url=", False),
    ("tatham", rf"{_LINE}(?:\S*?#)?\d++(?:x\d++)?(?::|%3a)[\d. ]*+(?:/|%2f)", False),
    ("tatham", rf"{_LINE}\d++x\d++[:#]\d", False),
)

_UNMARKED = ("mk", "nin", "cwd", "csv", "art")
"""Bare numbers and pictures, which can be told apart only by reading them."""


def detect(source: Source, suggested: str | None) -> str:
    """The format of a text, given the one that its suffix suggests."""
    text = "\n" + source.text[:SNIFFED_CHARS].lower()
    for format, mark, at_start in _MARKS:
        if (re.match if at_start else re.search)(mark, text):
            return format
    return _unmarked_format(source, suggested)


def _unmarked_format(source: Source, suggested: str | None) -> str:
    readings: dict[str, Puzzle] = {}
    for format in _UNMARKED:
        with suppress(InputError):
            trial = source._replace(forced=format == suggested == "csv")
            puzzle = module_of(format).read(trial)
            if format == suggested or all(_differ(puzzle, other) for other in readings.values()):
                readings[format] = puzzle
    if not readings:
        return suggested or _likeliest(source)
    chosen = suggested if suggested in readings else next(iter(readings))
    others = [format for format in readings if _differ(readings[format], readings[chosen])]
    choices = " or ".join(f"--format {format}" for format in [chosen, *others])
    if others and chosen != suggested:
        raise InputError(f"{source.name}: this has more than one reading; choose with {choices}")
    if others:
        source.notice(f"read as {chosen} for its suffix, but it has another reading: {choices}")
    elif chosen == "nin" != suggested:
        source.notice(
            "read as --format nin: width and height, then rows, then columns. "
            "If the columns come first, use --format nin-transposed"
        )
    return chosen


def _differ(one: Puzzle, other: Puzzle) -> bool:
    return (one.rows, one.columns) != (other.rows, other.columns)


def _likeliest(source: Source) -> str:
    """The reader whose complaint about a text that none can read will help the most."""
    lines = source.text[:SNIFFED_CHARS].split("\n", 5000)[:5000]
    numbers = (re.split(r"[\s,;]+", text) for text in map(uncommented, lines) if text)
    header = next((words for words in numbers if all(map(str.isdecimal, words))), [])
    if len(header) in (1, 2) and not header[0].startswith("0"):
        return "cwd" if len(header) == 1 else "mk" if "#" in map(str.strip, lines) else "nin"
    if re.match(r"\s*[\[{<]", source.text):
        return {"[": "lists", "{": "json", "<": "xml"}[source.text.lstrip()[0]]
    raise source.error(
        0,
        "expected a nonogram, but the format is not recognised; "
        f"name it with --format ({', '.join(FORMATS)})",
    )
