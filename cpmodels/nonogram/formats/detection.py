"""Telling a file's format by a mark that only it has. A text with no mark goes to `trials`."""

import re
from itertools import islice

from cpmodels.nonogram.formats.labels import NAMES, axis_of, heading_in
from cpmodels.nonogram.formats.source import Source

SNIFFED_CHARS = 2**20  # every format shows its mark well within this

JPEG_SIGNATURE = b"\xff\xd8\xff"
PNG_SIGNATURE = b"\x89PNG"
_SIGNATURES = (PNG_SIGNATURE, JPEG_SIGNATURE, b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_HEIF_BRANDS = (b"heic", b"heix", b"hevc", b"mif1", b"msf1", b"avif", b"avis")
_PDF_HEADER_REACH = 1029  # viewers allow 1,024 bytes before it

_XML = r"<(?:\?xml|!doctype|puzzle(?:set)?[\s>/])"
_JSON = r'(?:\[\s*+)?\{\s*+"'  # an object, or an array of objects
_PBM_GAP = r"(?:\s|#[^\n]*+)"  # white space or a comment


def is_pdf(data: bytes) -> bool:
    """Whether a file is a PDF, which only scanning can read."""
    if data.startswith(b"%PDF-"):
        return True
    # A title could name the format too, but no object would follow.
    return b"%PDF-" in data[:_PDF_HEADER_REACH] and b"endobj" in data and not is_image(data)


def is_heif(data: bytes) -> bool:
    """Whether a file is a HEIC or an AVIF, which share a container."""
    return data[4:8] == b"ftyp" and data[8:12] in _HEIF_BRANDS


def is_image(data: bytes) -> bool:
    """Whether a file is a binary image. A plain PBM is text."""
    if data.startswith((b"P4", b"P5", b"P6")):  # so could a title, but no size would follow
        return bool(re.match(rf"P.(?:{_PBM_GAP}++\d++){{2}}\s".encode(), data))
    is_bmp = data[:2] == b"BM" and data[6:10] == bytes(4)
    is_webp = data[:4] + data[8:12] == b"RIFFWEBP"
    return data.startswith(_SIGNATURES) or is_bmp or is_webp or is_heif(data)


def marked_format(source: Source) -> str | None:
    """The format whose mark a text has.

    The order matters: a format that can quote free text comes before those that it could quote.
    """
    text = "\n" + source.text[:SNIFFED_CHARS].lower()
    if re.match(rf"\s*+(?:{_XML}|<!--)", text):
        return "xml"
    if re.match(rf"\s*+{_JSON}", text):
        return "json"
    if text.count("\n:") > 1:
        return "g"
    if _has_size_of_non(text):
        return "non"
    if _line_starts(_XML, text):  # below a title
        return "xml"
    if _line_starts(_JSON, text):
        return "json"
    if _line_starts(rf"p1(?:{_PBM_GAP}++\d++){{2}}(?:[01]|{_PBM_GAP})*+\Z", text):
        return "pbm"
    if _line_starts(r"\$[ \t]*+\d++[ \t,;]*+[\n#/%]", text):  # `$1`, and at most a comment
        return "tournament"
    if re.search(r"=\s*+(?:\[\|\s*+\d|array2d)", text):
        return "dzn"
    if _has_tables(text, 1):
        return "lists"
    if _line_starts(r"(?:rows|columns)[ \t]++\d++[ \t]*+\n", text):
        return "non"
    return _labelled_format(text) or _one_line_format(text)


def _line_starts(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(rf"\n[ \t]*+{pattern}", text)


def _has_size_of_non(text: str) -> bool:
    """Whether there is a line like `width 4`. A program or YAML may have one too, above lists."""
    size = _line_starts(r'(?:width|height)[ \t:=,;"]++\d++[^\n\[]*+\n', text)
    below = text[size.end() :] if size else ""
    return bool(size) and not _line_starts(r"- \[", below) and not _has_tables(below, 2)


def _has_tables(text: str, count: int) -> bool:
    if sum(map(text.count, "[({")) < 2:
        return False  # as for most files, which then need not load the tokenizer
    from cpmodels.nonogram.formats.brackets import tables_in, without_comments

    return len(list(islice(tables_in(without_comments(text)), count))) == count


def _labelled_format(text: str) -> str | None:
    """`sheet` for two headings side by side, and `typed` for headings or numbered clues."""
    worded = re.findall(r"\n([^a-z\n]*+[a-z]{3}[^\n]*+)", text)
    for line in worded:
        cells = re.findall(r'[^,;\t"]+', line[:200].strip())
        if set(map(axis_of, cells[-2:])) == {"rows", "columns"}:
            return "sheet"
    for names in NAMES:
        if len({heading.axis for line in worded if (heading := heading_in(line, names))}) == 2:
            return "typed"
    # One heading is enough if it is no comment. The reader will ask for the other.
    has_heading = any(heading_in(line) for line in worded if not line.lstrip().startswith("#"))
    has_first_row = _line_starts(r'"?(?:row|r) ?[01]"? *+[:).,;\t=]', text)
    return "typed" if has_heading or has_first_row else None


def _one_line_format(text: str) -> str | None:
    """`puzzlink` for a URL, and `tatham` for a game ID."""
    has_host = "puzz.link/p" in text or "pzv.jp/p" in text
    if has_host or re.search(r"[\n?/]nonogram(?:_edit)?/(?:[^\s/]{0,40}+/){0,2}\d++/\d", text):
        return "puzzlink"
    text = text.replace("%3a", ":").replace("%2f", "/")
    game_id = r"\d++(?:x\d++)?:[\d. ]*+/"  # 4x3:1.1/
    is_in_url = re.search(rf"#(?<=\S#){game_id}", text)
    if is_in_url or _line_starts(f'"?{game_id}', text) or _line_starts(r"\d++x\d++[:#]\d", text):
        return "tatham"
    return None
