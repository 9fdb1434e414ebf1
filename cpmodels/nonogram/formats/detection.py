"""Telling a file's format. Its content decides; a suffix only breaks ties and words errors."""

import re
from contextlib import suppress

from cpmodels.errors import InputError
from cpmodels.nonogram.formats.catalogue import FORMATS
from cpmodels.nonogram.formats.cluelines import uncommented
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS
from cpmodels.nonogram.puzzle import Puzzle

SNIFFED_CHARS = 2**20  # every format shows its mark well within this

_LINE = r"\n[ \t]*+"
_XML = r"<(?:\?xml|!doctype|puzzle(?:set)?[\s>/])"
_JSON = r'(?:\[\s*+)?\{\s*+"'
_GAP = r"(?:\s|#[^\n]*+)"
_HEADING = r'\n[ \t#*\["]*+%s(?:s|[ _]clues)?[ \t*\]",;]*+(?:[\n:=(#/\d]|\Z)'
_NO_LISTS = r"(?![^\[]{0,200}\[\s*+\[)"

# The first that matches wins, so a format that can quote free text precedes those it could quote.
# Each is searched for in the text in lower case, with a line end put in front.
_MARKS = (
    ("xml", rf"\A\s*+(?:{_XML}|<!--)"),
    ("json", rf"\A\s*+{_JSON}"),
    ("g", r"\n:[^\n]*+(?:\n(?!:)[^\n]*+)*+\n:"),
    ("non", rf'{_LINE}(?:width|height)[ \t:=,;"]++\d++[^\n\[]*+\n{_NO_LISTS}'),
    ("xml", _LINE + _XML),
    ("json", _LINE + _JSON),
    ("pbm", rf"{_LINE}p1{_GAP}++\d++{_GAP}++\d++(?:[01]|{_GAP})*+\Z"),
    ("tournament", rf"{_LINE}\$[ \t]*+\d++[ \t,;]*+[\n#/%]"),
    ("dzn", r"maxlen\s*+=|(?:rows|cols)\s*+=\s*+\[\||\nrows\s*+=\s*+\d++;"),
    ("lists", r"""[\[(]\s*+[\[(][\d\s,;?"']*+[\])]"""),
    ("non", rf"{_LINE}(?:rows|columns)[ \t]++\d++[ \t]*+\n"),
    ("typed", rf"\A(?=(?s:.*?){_HEADING % 'row'})(?=(?s:.*?){_HEADING % 'col(?:umn)?'})"),
    ("typed", _HEADING.replace("#", "") % "(?:row|col(?:umn)?)"),  # which will miss the other
    ("csv", r'\n"?(?:rows"?[,;\t]"?columns|columns"?[,;\t]"?rows)"?\n'),  # which will refuse
    ("puzzlink", r"[\n?/]nonogram(?:_edit)?/(?:[^\s/]{0,40}+/){0,2}\d++/\d"),
    ("puzzlink", r"(?:puzz\.link|pzv\.jp)/p"),
    ("tatham", rf'(?:{_LINE}"?|\S#)\d++(?:x\d++)?(?::|%3a)[\d. ]*+(?:/|%2f)'),
    ("tatham", rf"{_LINE}\d++x\d++[:#]\d"),
)

_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")

_UNMARKED = ("mk", "nin", "cwd", "csv", "art")
"""Bare numbers and pictures, which can be told apart only by reading them."""


def is_image(data: bytes) -> bool:
    """Whether a file is a binary image. A plain PBM is text."""
    if data.startswith((b"P4", b"P5", b"P6")):  # a title could start so too
        return bool(re.match(rb"P[456](?:(?:\s|#[^\n]*+)++\d++){2}\s", data))
    is_bmp = data[:2] == b"BM" and data[6:10] == bytes(4)
    return data.startswith(_SIGNATURES) or is_bmp or data[:4] + data[8:12] == b"RIFFWEBP"


def detect(source: Source, suggested: str | None) -> str:
    """The format of a text, given the one that its suffix suggests."""
    text = "\n" + source.text[:SNIFFED_CHARS].lower()
    for format, mark in _MARKS:
        if re.search(mark, text):
            return format
    return _unmarked_format(source, suggested)


def _unmarked_format(source: Source, suggested: str | None) -> str:
    readings: dict[str, Puzzle] = {}
    for format in _UNMARKED:
        with suppress(InputError):
            trial = source._replace(forced=format == suggested == "csv", quiet=True)
            puzzle = FORMATS[format].read(trial)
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
            "If the height comes first, use --format mk, or with columns first, nin-transposed"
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
    if len(lines) > 1 and set("".join(lines[:2])) <= set(EMPTY_CHARS + FILLED_CHARS):
        return "art"
    if re.match(r"\s*[\[{<]", source.text):
        return {"[": "lists", "{": "json", "<": "xml"}[source.text.lstrip()[0]]
    raise source.error(
        0,
        "expected a nonogram, but the format is not recognised; "
        f"name it with --format ({', '.join(FORMATS)})",
    )
