"""Wording for people, and making their own text safe to show."""

import re

# C0 and C1 controls, line separators, bidirectional overrides, surrogates and noncharacters.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
)


def printable(text: str) -> str:
    """`text` on one line, with a space for each character that could steer a terminal."""
    return _UNPRINTABLE.sub(" ", text)


def counted(number: int, noun: str) -> str:
    """`1 cell`, `1,200 cells`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
