"""Titles and other texts, in the formats that keep each on a line."""

import re
from collections.abc import Iterable

from cpmodels.nonogram.formats.catalogue import TEXTS
from cpmodels.nonogram.formats.cluelines import SEPARATORS, uncommented

FIELDS = {name: name for name in TEXTS} | {
    "by": "author",
    "license": "licence",
    "catalogue": "source",
}
"""The field of a puzzle that each key fills."""

MAX_TEXT_CHARS = 2**20  # past this, a text is taken as it stands


def read_text(value: str) -> str:
    """A text without its quotes, and with its HTML entities replaced."""
    text = value.strip()
    if text[:1] in ('"', "'") and (end := text.rfind(text[0])):
        text = text if uncommented(text[end + 1 :]) else text[1:end]
    if "&" in text and len(text) <= MAX_TEXT_CHARS:
        return re.sub(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,32});", _character, text)
    return text


def _character(entity: re.Match[str]) -> str:
    name = entity[1].lower()
    if name.startswith("#"):
        code = int(name[2:], 16) if name.startswith("#x") else int(name[1:])
        return chr(code) if code < 0x110000 else entity[0]
    from html.entities import html5

    return html5.get(f"{entity[1]};", entity[0])


def write_text(text: str) -> str:
    """A text in quotes, on one line."""
    escaped = text.replace("&", "&amp;").replace('"', "&quot;")
    return '"' + "".join(c if c.isprintable() else f"&#{ord(c)};" for c in escaped) + '"'


def read_preamble(lines: Iterable[str]) -> dict[str, str]:
    """The texts above a puzzle: `author: ...` lines, and the first other line as its title."""
    texts: dict[str, str] = {}
    for line in filter(uncommented, lines):
        keyed = re.match(r"\s*([A-Za-z]+)(?:\s*[:=]|\s+(?=\"))", line)
        if keyed and keyed[1].lower() in FIELDS:
            texts[FIELDS[keyed[1].lower()]] = read_text(line[keyed.end() :])
        else:
            texts.setdefault("title", read_text(line.strip(SEPARATORS)))
    return texts
