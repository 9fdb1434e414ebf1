"""Telling a file's format by its mark. A text that has none goes to `trials`."""

import re

from cpmodels.nonogram.formats.cluelines import AXIS_WORDS
from cpmodels.nonogram.formats.source import Source

SNIFFED_CHARS = 2**20  # every format shows its mark well within this

_LINE = r"\n[ \t]*+"
_XML = r"<(?:\?xml|!doctype|puzzle(?:set)?[\s>/])"
_JSON = r'(?:\[\s*+)?\{\s*+"'
_GAP = r"(?:\s|#[^\n]*+)"
_ROWS, _COLUMNS = AXIS_WORDS[0]

# Tables: `[[2,1]`, `List(List(2,1), List(1)`, and `= [|`, `= [2 1;` or `= ["2 1",`.
_NESTED = r"""[\[(]\s*+[\[(][\d\s,;?"']*+[\])]"""
_CLUE = r"""[\w&.!:<> ]{0,30}+(?:\[\]\w*+ ?)?[\[({][\d\s,;?"']*+[\])}]"""
_CONSTRUCTED = rf"[\[({{]\|?\s*+{_CLUE}[\s,;]*+{_CLUE}|\d ?-->|\[\|\s*+\[\|"
_MATRIX = r"""[=:]\s*+(?:\[\||\[[\d\s,]++;|[\[({]\s*+["'][\d ,]*+["']\s*+,)"""

# A program may set `width = 4` too, but a table follows.
_OPENING = r"[\s\w.!&]{0,30}+[\[({|]"
_NO_TABLE = rf"(?![^\[]{{0,200}}(?:\[\s*+|- )\[|(?:[^=]{{0,5000}}+=){{1,40}}?{_OPENING}{_OPENING})"

# A label alone on its line, or before clues or a count; two such lines; two labels side by side.
_HEADING = r'\n[ \t#*\[",;]*+(?:%s)(?:[ \t*\]",;]*+(?:[\n:=]|\Z)|(?<=s)[ \t*\]",;]*+[(#/\d])'
_HEADINGS = rf"\A(?=(?s:.*?){_HEADING})(?=(?s:.*?){_HEADING})"
_TWO_CELLS = r'[\n,;\t]"?%s"?[,;\t]++"?%s"?[,;\t]*+\n'

# The first that matches wins, so a format that can quote free text precedes those it could quote.
# Each is searched for in the text in lower case, with a line end put in front.
_MARKS = (
    ("xml", rf"\A\s*+(?:{_XML}|<!--)"),
    ("json", rf"\A\s*+{_JSON}"),
    ("g", r"\n:[^\n]*+(?:\n(?!:)[^\n]*+)*+\n:"),
    ("non", rf'{_LINE}(?:width|height)[ \t:=,;"]++\d++[^\n\[]*+\n{_NO_TABLE}'),
    ("xml", _LINE + _XML),
    ("json", _LINE + _JSON),
    ("pbm", rf"{_LINE}p1{_GAP}++\d++{_GAP}++\d++(?:[01]|{_GAP})*+\Z"),
    ("tournament", rf"{_LINE}\$[ \t]*+\d++[ \t,;]*+[\n#/%]"),
    ("dzn", r"=\s*+(?:\[\|\s*+\d|array2d)"),
    ("lists", f"{_NESTED}|{_CONSTRUCTED}|{_MATRIX}"),
    ("non", rf"{_LINE}(?:rows|columns)[ \t]++\d++[ \t]*+\n"),
    ("sheet", f"{_TWO_CELLS % (_ROWS, _COLUMNS)}|{_TWO_CELLS % (_COLUMNS, _ROWS)}"),
    *(("typed", _HEADINGS % words) for words in AXIS_WORDS),
    ("typed", _HEADING.replace("#", "") % f"{_ROWS}|{_COLUMNS}"),  # which will miss the other
    ("typed", r'\n[ \t"]*+(?:row|r) ?[01]"? *+[:).,;\t=]'),
    ("puzzlink", r"[\n?/]nonogram(?:_edit)?/(?:[^\s/]{0,40}+/){0,2}\d++/\d"),
    ("puzzlink", r"(?:puzz\.link|pzv\.jp)/p"),
    ("tatham", rf'(?:{_LINE}"?|\S#)\d++(?:x\d++)?(?::|%3a)[\d. ]*+(?:/|%2f)'),
    ("tatham", rf"{_LINE}\d++x\d++[:#]\d"),
)

JPEG_SIGNATURE = b"\xff\xd8\xff"
_SIGNATURES = (b"\x89PNG", JPEG_SIGNATURE, b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")


def is_pdf(data: bytes) -> bool:
    """Whether a file is a PDF, which only scanning can read."""
    return data.startswith(b"%PDF-")


def is_image(data: bytes) -> bool:
    """Whether a file is a binary image. A plain PBM is text."""
    if data.startswith((b"P4", b"P5", b"P6")):  # a title could start so too
        return bool(re.match(rb"P[456](?:(?:\s|#[^\n]*+)++\d++){2}\s", data))
    is_bmp = data[:2] == b"BM" and data[6:10] == bytes(4)
    return data.startswith(_SIGNATURES) or is_bmp or data[:4] + data[8:12] == b"RIFFWEBP"


def marked_format(source: Source) -> str | None:
    """The format whose mark a text has."""
    text = "\n" + source.text[:SNIFFED_CHARS].lower()
    return next((format for format, mark in _MARKS if re.search(mark, text)), None)
