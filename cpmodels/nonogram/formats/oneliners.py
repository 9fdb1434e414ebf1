"""What game IDs and URLs share: a file of them has one puzzle on each line."""

import re
from collections.abc import Iterator

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.source import Source

MAX_CHARS = 10 * MAX_NONOGRAM_SIDE**2  # about three times the longest real line


def split_lines(source: Source, mark: str) -> Iterator[Source]:
    """The lines that hold `mark`. Others are titles or comments, unless they look like a rest."""
    spans = (line.span() for line in re.finditer(r"\S[^\n]*+", source.text))
    follows_puzzle = False
    for piece in source.pieces(spans):
        if len(piece.text) > MAX_CHARS:
            raise piece.error(0, f"expected a line of at most {MAX_CHARS:,} characters")
        if piece.text.startswith(("#", "//", "%")):
            continue
        if re.search(mark, piece.text, re.IGNORECASE):
            follows_puzzle = True
            yield piece._replace(text=_unquoted(piece.text))
        elif follows_puzzle and re.fullmatch(r"[-\w./,]*[\d/][-\w./,]*", piece.text[:200].rstrip()):
            raise piece.expected(0, "a whole puzzle on each line", piece.text)


def _unquoted(text: str) -> str:
    """Without a trailing comment, and with the escapes that a browser adds undone."""
    text = re.split(r"\s(?:#|//)", text, maxsplit=1)[0].strip().strip("\"'<>,;")
    for escape, char in (("3a", ":"), ("2f", "/"), ("2c", ","), ("23", "#")):
        text = text.replace(f"%{escape}", char).replace(f"%{escape.upper()}", char)
    return text
