"""Turning the bytes of a user's file into text."""

import codecs


def decode(data: bytes) -> str:
    """The text of a file, with no byte-order mark, and `\\n` for every kind of line end."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n")
