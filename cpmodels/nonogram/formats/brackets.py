"""Finding tables of numbers in the code of any programming language. Nothing is evaluated.

Comments are blanked out, and the rest is cut into three kinds of token: an innermost `list` with
its brackets, and any other `open` or `close` bracket. All kinds of bracket count alike.

A table is an `open`, some `list`s and a `close`, such as `List(List(2, 1), Nil)`. Or it is one
`list` that holds a matrix, such as `[| 2,1 | 0,1 |]`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cpmodels.limits import MAX_NONOGRAM_SIDE

_IGNORED = (
    r'""".*?(?:"""|\Z)',  # Python's docstrings
    r"/\*.*?(?:\*/|\Z)",  # C's comments
    r"\(\*\s.*?(?:\*\)|\Z)",  # OCaml's comments
    r"(?:#|//|%|--|;;)[^\n]*+",  # most comments
    r"(?<![\w)] )\$\s[^\n]*+",  # Essence's comments, but not Haskell's `f $ x`
    r";\s*+int\([^()]*+\)",  # Essence's index sets
    r"\b\d++\s*+-->",  # Essence's keys
    r"\[\](?=\w*+\s*+\{)",  # an array's type, as in `new int[] {1}`
)
_STRING = r""""[^"\n]*+"|'[^'\n]*+'"""  # it may hold a comment's mark
_STRING_OR_IGNORED = re.compile(f"{'|'.join(_IGNORED)}|(?P<string>{_STRING})", re.DOTALL)

_TOKEN = re.compile(r"(?P<list>[\[({][^\[\](){}]*+[\])}])|(?P<open>[\[({])|(?P<close>[\])}])")
_STARTS_LIKE_A_CLUE = re.compile(r""".[\s"'|]*+[-\d?\])}]""")
_NIL = re.compile(r"\b[Nn]il\b")
# What may stand before a clue: separators, empty lists, and a constructor such as `new int`.
_BEFORE_A_CLUE = re.compile(
    r"(?:[\s,;|]|[Nn]il\b)*+(?P<constructor>(?:new\s++)?[A-Za-z&][\w.:!<>]{0,30}+\s*+)?"
)

# For each kind of matrix: a pattern for all that is between its brackets, and one for a row.
_MATRICES = (
    (r"\|[-\d\s,|]*+", r"[^|\s][^|]*+"),  # [| 2,1 | 0,1 |]
    (r"[\d\s,]++;[\d\s,;]*+", r"[^;\s][^;]*+"),  # [2 1; 0 1]
    (r"""(?:\s*+["'][\d ,?]*+["']\s*+,?)++\s*+""", r"""["'][^"']*+["']"""),  # ["2 1", "1"]
)
_ARRAY2D = re.compile(r"[^,]*+,\s*+1\s*+\.\.\s*+(?P<width>\w++)\s*+,\s*+")  # its two ranges


class _Token(NamedTuple):
    """A token's kind and position, and the code between the previous token and this."""

    kind: str | None
    start: int
    end: int
    before: str


class Table(NamedTuple):
    """A table's position in the code, and the position and the text of each of its clues."""

    start: int
    end: int
    clues: list[tuple[int, str]]
    is_closed: bool = True
    """If not, what follows `end` is neither a clue nor a closing bracket."""


def without_comments(text: str) -> str:
    """The text with spaces in place of its comments, so that positions stay as they are."""
    return _STRING_OR_IGNORED.sub(lambda part: part["string"] or re.sub(".", " ", part[0]), text)


def tables_in(code: str) -> Iterator[Table]:
    """Each table in code that has no comments."""
    tokens = list(_tokens(code))
    end = 0
    for n, token in enumerate(tokens):
        if token.start < end:
            continue
        table = None
        if token.kind == "list":
            table = _matrix(code, token) or (_array2d(code, tokens[n - 1], token) if n else None)
        elif token.kind == "open" and _are_first_clues(code, tokens[n + 1 : n + 3]):
            table = _list_of_lists(code, token, tokens[n + 1 : n + MAX_NONOGRAM_SIDE + 3])
        if table:
            end = table.end
            yield table


def _tokens(code: str) -> Iterator[_Token]:
    end = 0
    for match in _TOKEN.finditer(code):
        yield _Token(match.lastgroup, match.start(), match.end(), code[end : match.start()])
        end = match.end()


def _are_first_clues(code: str, tokens: Sequence[_Token]) -> bool:
    """Whether these tokens start a table. With constructors it takes two: `f(g(1))` is a call."""
    for n, token in enumerate(tokens):
        before = token.kind == "list" and _BEFORE_A_CLUE.fullmatch(token.before)
        if not before or not _STARTS_LIKE_A_CLUE.match(code, token.start):
            return False
        if n or not before["constructor"] or _NIL.search(token.before):
            return True
    return False


def _list_of_lists(code: str, opening: _Token, tokens: Sequence[_Token]) -> Table:
    clues: list[tuple[int, str]] = []
    end = opening.end
    for token in tokens:
        before = _BEFORE_A_CLUE.fullmatch(token.before)
        if not before or token.kind == "open" or (token.kind == "close" and before["constructor"]):
            break
        clues += [(token.start, "")] * len(_NIL.findall(token.before))
        if token.kind == "close":
            return Table(opening.start, token.end, clues)
        clues.append((token.start, code[token.start + 1 : token.end - 1].strip("|")))
        end = token.end
    return Table(opening.start, end, clues, is_closed=False)


def _matrix(code: str, token: _Token) -> Table | None:
    """The matrix in a list. It must be assigned to something, since a title may have `(1; 2)`."""
    if token.before.rstrip().endswith(("=", ":", "<-", " be")) or code[token.start + 1] == "|":
        for whole, row in _MATRICES:
            if re.fullmatch(whole, code[token.start + 1 : token.end - 1]):
                return Table(token.start, token.end, _rows(code, token, row))
    return None


def _array2d(code: str, opening: _Token, token: _Token) -> Table | None:
    """The table in MiniZinc's `array2d(1..3, 1..width, [flat list])`."""
    if not opening.before.rstrip().endswith("array2d"):
        return None
    if not (ranges := _ARRAY2D.fullmatch(token.before)):
        return None
    setting = re.search(rf"\b{ranges['width']}\s*+=\s*+(\w++)", code)
    width = setting[1] if setting else ranges["width"]
    if not re.fullmatch("[1-9][0-9]{0,3}", width):
        return None
    return Table(opening.start, token.end, _rows(code, token, rf"(?:[^\s,]++[\s,]*+){{1,{width}}}"))


def _rows(code: str, token: _Token, row: str) -> list[tuple[int, str]]:
    rows = re.compile(row).finditer(code, token.start + 1, token.end - 1)
    return [(match.start(), match[0]) for match in islice(rows, MAX_NONOGRAM_SIDE + 1)]
