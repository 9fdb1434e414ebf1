"""Helpers for text: decoding a file, making text safe to print, and counting things in words."""

import re

# C0 and C1 controls, line separators, bidirectional overrides, surrogates and noncharacters.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"

# Latin-1 gives every byte a meaning, so some encoding always fits.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_DOS_END_OF_FILE = "\x1a"


def decode(data: bytes) -> str:
    """The normalised text of a file saved as Unicode or CP1252."""
    from charset_normalizer import from_bytes  # most importers of this module read no file

    # The library scores samples by how much they look like prose, and a picture such as `#.#`
    # does not. With an empty sample, it takes the first encoding in which all the bytes are valid.
    matches = from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False
    )
    return normalise(str(matches.best()))


def normalise(text: str) -> str:
    """`text` with no byte-order marks, even where files were joined, and `\\n` for line ends."""
    if "\r" in text:  # \r\r\n is what Windows makes of \r\n written in text mode
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n").removesuffix(_DOS_END_OF_FILE)


def printable(text: str) -> str:
    """`text` on one line, with a space for each character that could steer a terminal."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, " ", text)


def spreadsheet_text(cell: str) -> str:
    """The text on one line, and marked so that a spreadsheet does not run it as a formula."""
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def counted(number: int, noun: str) -> str:
    """`1 cell`, `1,200 cells`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
