"""Telling a file's format. Its content decides; a suffix only breaks ties and words errors.

Most formats have a mark. Bare numbers and pictures have none, so each of their readers has a try,
and the reading that makes the best nonogram wins.
"""

import re
from contextlib import suppress

from cpmodels.errors import InputError
from cpmodels.nonogram.formats.catalogue import FORMATS
from cpmodels.nonogram.formats.choosing import Fit, ranked
from cpmodels.nonogram.formats.cluelines import AXIS_WORDS, uncommented
from cpmodels.nonogram.formats.source import MAX_LINES, Source
from cpmodels.nonogram.palette import BLACK_AND_WHITE, default_palette
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS
from cpmodels.nonogram.puzzle import Puzzle

SNIFFED_CHARS = 2**20  # every format shows its mark well within this

_LINE = r"\n[ \t]*+"
_XML = r"<(?:\?xml|!doctype|puzzle(?:set)?[\s>/])"
_JSON = r'(?:\[\s*+)?\{\s*+"'
_GAP = r"(?:\s|#[^\n]*+)"
_LIST = r"""[\w&.!:<> ]{0,30}+(?:\[\]\w*+ ?)?[\[({][\d\s,;?"']*+[\])}]"""
_MATRIX = r"""\s*+(?:\[\||array2d|\[[\d\s,]++;|[\[({]\s*+["'][\d ,]*+["']\s*+,)"""
_AFTER_PLURAL = r'(?<=s)[ \t*\]",;]*+(?:[(#/\d]|[:=](?![ \t]*+\d++;[ a-z\n]))'
_HEADING = rf'\n[ \t#*\[",;]*+(?:%s)(?:{_AFTER_PLURAL}|[ \t*\]",;:=]*+(?:\n|\Z)|(?<!s)[:=])'
_BOTH = rf"\A(?=(?s:.*?){_HEADING})(?=(?s:.*?){_HEADING})"
_OPENING = r"[\s\w.!&]{0,30}+[\[({|]"
_TABLE_BELOW = rf"[^\[]{{0,200}}\[\s*+\[|(?:[^=]{{0,5000}}+=){{1,40}}?{_OPENING}{_OPENING}"
_ROWS, _COLUMNS = AXIS_WORDS[0]

# The first that matches wins, so a format that can quote free text precedes those it could quote.
# Each is searched for in the text in lower case, with a line end put in front.
_MARKS = (
    ("xml", rf"\A\s*+(?:{_XML}|<!--)"),
    ("json", rf"\A\s*+{_JSON}"),
    ("g", r"\n:[^\n]*+(?:\n(?!:)[^\n]*+)*+\n:"),
    ("non", rf'{_LINE}(?:width|height)[ \t:=,;"]++\d++[^\n\[]*+\n(?!{_TABLE_BELOW})'),
    ("xml", _LINE + _XML),
    ("json", _LINE + _JSON),
    ("pbm", rf"{_LINE}p1{_GAP}++\d++{_GAP}++\d++(?:[01]|{_GAP})*+\Z"),
    ("tournament", rf"{_LINE}\$[ \t]*+\d++[ \t,;]*+[\n#/%]"),
    ("dzn", r"=\s*+(?:\[\|\s*+\d|array2d)"),
    ("lists", r"""[\[(]\s*+[\[(][\d\s,;?"']*+[\])]"""),
    ("lists", rf"[\[({{]\|?\s*+{_LIST}[\s,;]*+{_LIST}|[=:]{_MATRIX}|\d ?-->|\[\|\s*+\[\|"),
    ("non", rf"{_LINE}(?:rows|columns)[ \t]++\d++[ \t]*+\n"),
    (
        "sheet",
        rf'[\n,;\t]"?(?:{_ROWS}"?[,;\t]++"?{_COLUMNS}|{_COLUMNS}"?[,;\t]++"?{_ROWS})"?[,;\t]*+\n',
    ),
    *(("typed", _BOTH % words) for words in AXIS_WORDS),
    ("typed", _HEADING.replace("#", "") % f"{_ROWS}|{_COLUMNS}"),  # which will miss the other
    ("typed", r'\n[ \t"]*+(?:row|r) ?[01]"? *+[:).,;\t=]'),
    ("puzzlink", r"[\n?/]nonogram(?:_edit)?/(?:[^\s/]{0,40}+/){0,2}\d++/\d"),
    ("puzzlink", r"(?:puzz\.link|pzv\.jp)/p"),
    ("tatham", rf'(?:{_LINE}"?|\S#)\d++(?:x\d++)?(?::|%3a)[\d. ]*+(?:/|%2f)'),
    ("tatham", rf"{_LINE}\d++x\d++[:#]\d"),
)

_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")

_SIZED = ("nin", "mk", "cwd")
_UNMARKED = ("art", "csv", *_SIZED, "typed", "sheet", "letters")


def is_pdf(data: bytes) -> bool:
    """Whether a file is a PDF, which only scanning can read."""
    return data.startswith(b"%PDF-")


def is_image(data: bytes) -> bool:
    """Whether a file is a binary image. A plain PBM is text."""
    if data.startswith((b"P4", b"P5", b"P6")):  # a title could start so too
        return bool(re.match(rb"P[456](?:(?:\s|#[^\n]*+)++\d++){2}\s", data))
    is_bmp = data[:2] == b"BM" and data[6:10] == bytes(4)
    return data.startswith(_SIGNATURES) or is_bmp or data[:4] + data[8:12] == b"RIFFWEBP"


def detect(source: Source, suggested: str | None) -> tuple[str, Source]:
    """The format of a text, given the one that its suffix suggests, and the source to read."""
    text = "\n" + source.text[:SNIFFED_CHARS].lower()
    for format, mark in _MARKS:
        if re.search(mark, text):
            return format, source
    readings, notices = _trials(source, suggested)
    fits = ranked(readings)
    if "csv" in fits and _is_numbered_in_colour(readings["csv"]):
        del fits["csv"]
        fits["csv"] = Fit.MISTYPED  # any table of numbers passes as such a picture, so it goes last
    if fits.get("typed") is Fit.MISTYPED and any(_sized_like(source, n) for n in range(3)):
        del fits["typed"]  # one of its first clues is a size
    plausible = [format for format in fits if fits[format] is not Fit.ABSURD]
    plausible.sort(key=lambda format: (fits[format], format not in {suggested} & {*_SIZED}))
    if not plausible:
        format = _complainant(source, suggested, readings)
        return format, source._replace(forced=format == "csv")
    chosen = plausible[0]
    for notice in notices[chosen]:
        source.notice(notice)
    rivals = [format for format in plausible if fits[format] is Fit.SOUND and format != chosen]
    if chosen == "csv" and _is_numbered_in_colour(readings["csv"]):
        source.notice(
            "read as a picture, with the numbers above 1 taken as colours. If they are clues, "
            "list the rows, leave an empty line, and list the columns"
        )
    elif "csv" in fits and fits[chosen] is not Fit.SOUND:
        source.notice(f"read as clues, --format {chosen}; for a picture, use --format csv")
    if rivals:
        source.notice(f"read as --format {chosen}, but --format {rivals[0]} makes a puzzle too")
    return chosen, source if FORMATS[chosen].splitter else source._replace(content=readings[chosen])


def _trials(
    source: Source, suggested: str | None
) -> tuple[dict[str, Puzzle], dict[str, list[str]]]:
    """The first puzzle as each reader sees it, if it can, and what that reader would then say."""
    readings, notices = {}, {format: list[str]() for format in _UNMARKED}
    for format in sorted(_UNMARKED, key=lambda format: format != suggested):
        trial = source._replace(forced=format == suggested == "csv", held=notices[format])
        with suppress(InputError, StopIteration):
            readings[format] = FORMATS[format].read(next(FORMATS[format].split(trial)))
    return readings, notices


def _is_numbered_in_colour(picture: Puzzle) -> bool:
    return picture.palette == default_palette(len(picture.palette) - 1) != BLACK_AND_WHITE


def _sized_like(source: Source, skipped: int = 0) -> str | None:
    """The format whose size the text starts with, if it has about as many clues as that needs."""
    lines = source.text[:SNIFFED_CHARS].split("\n", MAX_LINES)
    numbers = [re.findall(r"[^\s,;]+", text) for text in map(uncommented, lines) if text]
    blanks = sum(uncommented(line) == "" for line in lines[:-1])
    start = skipped + next((n for n, words in enumerate(numbers) if "".join(words).isdecimal()), 0)
    for format, length in (("mk" if "#" in map(str.strip, lines) else "nin", 1), ("cwd", 2)):
        size = [word for words in numbers[start : start + length] for word in words]
        if len(size) == 2 and re.fullmatch(r"[1-9]\d{0,8} [1-9]\d{0,8}", " ".join(size)):
            missing = sum(map(int, size)) - len(numbers[start + length :])
            if -1 <= missing <= max(1, blanks):
                return format
    return None


def _complainant(source: Source, suggested: str | None, readings: dict[str, Puzzle]) -> str:
    """The reader whose error names the fault in a text that is nearly in its format."""
    if suggested in _UNMARKED:
        return suggested
    lines = source.text[:SNIFFED_CHARS].split("\n", MAX_LINES)
    if len(lines) > 1 and {" "} != set("".join(lines[:2])) - {"1"} <= set(
        EMPTY_CHARS + FILLED_CHARS
    ):
        return "art"
    odd = [
        (n, x) for n, x in enumerate(map(uncommented, lines)) if x and re.search(r"[^\d\s,;]", x)
    ]
    if odd and odd[-1][0] > len(odd) and len(odd) <= 2:  # a slip among numbers, below any title
        raise source.unknown(*odd[-1])
    if (format := _sized_like(source)) and format not in readings:
        return format
    raise source.unknown()
