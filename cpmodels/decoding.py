"""Turning the bytes of a user's file into text, whatever saved it."""

import codecs
import re
from contextlib import suppress

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 2**16  # enough of a file to judge its encoding by
_DOS_END_OF_FILE = "\x1a"


def decode(data: bytes) -> str:
    """The text of a file, with no byte-order mark, and `\\n` for every kind of line end.

    It never fails: clues and numbers are ASCII, so a wrong guess can spoil only a title.
    """
    if wide := _wide_encoding(data):
        return normalise(data.decode(wide, errors="replace"))
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return normalise(data.decode())
    except UnicodeDecodeError:
        return normalise(_declared_text(data) or _korean_text(data) or _western_text(data))


def normalise(text: str) -> str:
    """`text` with no byte-order marks, even where files were joined, and `\\n` for line ends."""
    if "\r" in text:  # \r\r\n is what Windows makes of \r\n written in text mode
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n").removesuffix(_DOS_END_OF_FILE)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE]
    if b"\0" not in sample:
        return None
    # In UTF-16, every other byte of ASCII text is zero.
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) < len(sample) / 8:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _declared_text(data: bytes) -> str | None:
    """XML names its encoding, though an editor may since have saved it in another."""
    if declared := re.match(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"']([\w-]+)", data[:200]):
        encoding = declared[1].decode()
        with suppress(LookupError, ValueError):
            if declared[0].decode(encoding) == declared[0].decode("latin-1"):
                is_latin_1 = codecs.lookup(encoding).name == "iso8859-1"
                return _western_text(data) if is_latin_1 else data.decode(encoding)
    return None


def _korean_text(data: bytes) -> str | None:
    """The text in CP949, if that gives mostly everyday Hangul.

    Western text often decodes too, but to rare syllables, to Hanja, or to a lone syllable
    inside a Latin word.
    """
    try:
        text = data.decode("cp949")
    except UnicodeDecodeError:
        return None
    first = re.search(r"[^\0-\x7f]", text)
    start = max(0, first.start() - 1) if first else 0
    sample = text[start : start + _SAMPLE]
    words = re.findall(r"[가-힣]{2,}|(?<![A-Za-z])[가-힣](?![A-Za-z])", sample)
    everyday = sum(len(syllable.encode("euc-kr")) == 2 for syllable in "".join(words))
    foreign = sum(char.isalpha() and not char.isascii() for char in sample)
    return text if everyday and 2 * everyday >= foreign else None


def _western_text(data: bytes) -> str:
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:  # five bytes mean nothing in CP1252
        return data.decode("latin-1")
