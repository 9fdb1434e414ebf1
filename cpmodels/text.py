"""People's text: decoding it, making it safe to show, and wording our own."""

import re

# C0 and C1 controls, line separators, bidirectional overrides, surrogates and noncharacters.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
)

# A file that is nearly all digits gives a detector little to go on. With more to choose from, it
# takes accents for Thai, `+AGE-` in a picture for UTF-7, and numbers between hard spaces for Hanzi.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be", "cp1252", "cp1251", "cp949"),
)
_DOS_END_OF_FILE = "\x1a"


def decode(data: bytes, names_its_encoding: bool = False) -> str:
    """The normalised text of a file, whatever saved it. A byte that makes no sense is U+FFFD.

    If the file names its encoding, as XML can, that may be any that the detector knows.
    """
    import chardet  # slow to load, and most importers of this module read no file

    among = None if names_its_encoding else _ENCODINGS
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=among)
    return normalise(data.decode(found["encoding"] or "utf-8", errors="replace"))


def normalise(text: str) -> str:
    """`text` with no byte-order marks, even where files were joined, and `\\n` for line ends."""
    if "\r" in text:  # \r\r\n is what Windows makes of \r\n written in text mode
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n").removesuffix(_DOS_END_OF_FILE)


def printable(text: str) -> str:
    """`text` on one line, with a space for each character that could steer a terminal."""
    return _UNPRINTABLE.sub(" ", text)


def counted(number: int, noun: str) -> str:
    """`1 cell`, `1,200 cells`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
