"""JSON: an object with `rows` and `columns`, or an array of such objects.

Ours has a version and holds everything that a puzzle can. It extends the format of ThomasR's
nonogram-solver, whose `content` gives cells. Other programs' objects are read as `tables`.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from cpmodels.errors import InputError, whole_number
from cpmodels.nonogram import formats
from cpmodels.nonogram.clues import Block
from cpmodels.nonogram.formats.assembly import check_goal, near_miss
from cpmodels.nonogram.formats.source import TEXTS, Piece, Source
from cpmodels.nonogram.palette import BLACK_AND_WHITE, EMPTY, FILLED, UNKNOWN, Colour
from cpmodels.nonogram.puzzle import Puzzle

NAME = "cpmodels-nonogram"
VERSION = 1
MAX_VALUES = 8_000_000  # the largest colour puzzle has 6 million, and each takes some 60 bytes

_PICTURES = ("givens", "goal", "saved")
_KEYS = {"format", "version", "width", "height", "rows", "columns", "palette", "content"}
_KEYS |= {*_PICTURES, *TEXTS}
_SPELLINGS = {"cols": "columns", "license": "licence"}
_CONTENT = {0: UNKNOWN, 1: FILLED, -1: EMPTY}
_COMMENT_LINE = r"(?m)^[ \t]*+(?:#|//).*"  # no JSON string can start a line so
_BETWEEN = re.compile(r"[\s,]*+")


def split(source: Source) -> Iterator[Piece]:
    """Each object of an array, or of a file that has one after another."""
    if sum(map(source.text.count, ",[{")) > MAX_VALUES:
        raise source.error(0, f"expected at most {MAX_VALUES:,} JSON values")
    source = source._replace(text=re.sub(_COMMENT_LINE, "", source.text))
    text = source.text
    start = re.search(r"(?m)^[ \t]*+(?:(\[)\s*+)?(?=\{)", text)  # below any title
    if not start:
        raise source.expected(0, 'a JSON object with "rows" and "columns"', text)
    position, offset = start.end(), source.offset_of(start.end())
    while text.startswith("{", position):
        fields, end = _object_at(source, position)
        part = Source(source.name, text[position:end], source.first_line + offset)
        yield from [Piece(part, _read)] if _is_ours(fields) else formats.tables.split(part)
        following = _next_value(text, end)
        position, offset = following, offset + text.count("\n", position, following)
    if text[position:].strip() != ("]" if start[1] else ""):
        wanted = "another puzzle, or the end" + (" of the array" if start[1] else "")
        raise source.expected(offset, wanted, text[position:])


def _is_ours(fields: dict[str, Any]) -> bool:
    """Whether the clues are under `rows` and `columns`, and neither padded nor in strings."""
    groups = [fields.get(axis) for axis in ("rows", "columns")]
    if fields.get("format") == NAME:
        return True
    clues = [clue for group in groups if isinstance(group, list) for clue in group]
    return all(isinstance(group, list) for group in groups) and not any(
        isinstance(clue, str) or (isinstance(clue, list) and len(clue) > 1 and 0 in clue)
        for clue in clues
    )


def _object_at(source: Source, position: int) -> tuple[dict[str, Any], int]:
    try:
        return _DECODER.raw_decode(source.text, position)
    except json.JSONDecodeError as error:
        problem, position = f"{error.msg} (column {error.colno})", error.pos
    except RecursionError:
        problem = "it is nested too deeply"
    except InputError as error:
        problem = str(error)
    except ValueError:
        problem = "a number is too long"
    raise source.error(source.offset_of(position), f"expected valid JSON: {problem}")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower()
        name = _SPELLINGS.get(name, name)
        if name in fields:
            raise InputError(f"the key {name[:40]!r} occurs twice")
        fields[name] = value
    return fields


def _number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_number)


def _read(source: Source) -> Puzzle:
    content, _ = _object_at(source, 0)
    try:
        return _puzzle(source, {key: value for key, value in content.items() if value is not None})
    except RecursionError:  # shallow enough to parse, but not to quote in a message
        raise source.error(0, "expected a puzzle, but the JSON is nested too deeply") from None


def _puzzle(source: Source, fields: dict[str, Any]) -> Puzzle:
    is_versioned = _check_version(source, fields)
    for key in sorted(fields.keys() - _KEYS):
        if meant := near_miss(key, _KEYS - fields.keys()):
            source.notice(f"the key {key[:40]!r} was ignored; did you mean {meant!r}?")
        elif is_versioned:
            source.notice(f"the key {key[:40]!r} means nothing in this format, and was ignored")
    for axis in ("rows", "columns"):
        if not isinstance(fields.get(axis), list):
            raise source.error(0, f'expected "{axis}", a list of clues like [[2, 1], [1]]')
        if any(isinstance(clue, list) and None in clue for clue in fields[axis]):
            raise source.error(0, f'expected a length or "?" for each block of {axis}, not null')
        fields[axis] = list(map(_unquoted, fields[axis]))
    details = {key: fields[key] for key in (*_PICTURES, *TEXTS) if key in fields}
    if fields.get("content"):
        if "givens" in details:
            raise source.error(0, 'expected "givens" or "content", not both')
        details["givens"] = _givens(fields["content"], len(fields["columns"]), len(fields["rows"]))
    palette = _palette(fields["palette"]) if "palette" in fields else None
    try:
        puzzle = Puzzle(fields["rows"], fields["columns"], palette=palette, **details)
    except InputError as error:
        raise source.error(_offset_of_fault(source, str(error)), str(error)) from None
    for side, length in (("width", puzzle.width), ("height", puzzle.height)):
        if fields.get(side, length) not in (length, str(length)):
            raise source.expected(0, f"the {side} that the clues have, {length}", str(fields[side]))
    check_goal(source, puzzle)
    return puzzle


def _unquoted(clue: object) -> object:
    """Converters from CSV write lengths as text."""
    if not isinstance(clue, list) or str not in map(type, clue):
        return clue
    return [int(b) if isinstance(b, str) and b.isdecimal() and len(b) < 10 else b for b in clue]


def _offset_of_fault(source: Source, message: str) -> int:
    """The line of the clue or key that a message names, which the JSON parser does not keep."""
    place = re.match(r"(\w+)(?: (\d+))?", message)
    key = place and re.search(rf'"{place[1]}s?"\s*+:\s*+\[?', source.text)
    if not place or not key:
        return 0
    position = key.end()
    with suppress(ValueError):
        for _ in range(int(place[2] or 1) - 1):
            position = _DECODER.raw_decode(source.text, _next_value(source.text, position))[1]
    return source.offset_of(_next_value(source.text, position))


def _next_value(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _check_version(source: Source, fields: dict[str, Any]) -> bool:
    """Whether the object has a version of ours. A newer one is refused."""
    if fields.get("format", NAME) != NAME or "version" not in fields:
        return False
    version = fields["version"]
    if "format" not in fields and not isinstance(version, int):
        return False  # the version of some other program
    if whole_number("version", version, 1) > VERSION:
        raise source.error(
            0, f"this is version {version} of the format; upgrade cpmodels, which reads {VERSION}"
        )
    return True


def _givens(content: object, width: int, height: int) -> list[list[int]]:
    if not isinstance(content, list) or len(content) != width * height:
        raise InputError(f"content: expected a flat list of {width}x{height} cells")
    cells = [_CONTENT[whole_number("content", cell, -1, 1)] for cell in content]
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _palette(colours: Any) -> list[Colour]:
    if not isinstance(colours, list) or not all(isinstance(colour, dict) for colour in colours):
        raise InputError('palette: expected a list of colours like {"char": "r", "rgb": "#ff0000"}')
    return [Colour(c.get("char"), c.get("rgb"), c.get("name", "")) for c in colours]


def write(puzzles: Sequence[Puzzle]) -> str:
    """An object for one puzzle, and an array for several."""
    objects = ",\n".join(map(_write_object, puzzles))
    return f"{objects}\n" if len(puzzles) == 1 else f"[\n{objects}\n]\n"


def as_object(puzzle: Puzzle) -> dict[str, object]:
    """The fields of a puzzle in our JSON."""
    fields: dict[str, object] = {"format": NAME, "version": VERSION}
    fields |= {name: text for name in TEXTS if (text := getattr(puzzle, name))}
    if puzzle.palette != BLACK_AND_WHITE:
        fields["palette"] = [asdict(colour) for colour in puzzle.palette]
    for axis, clues in (("rows", puzzle.rows), ("columns", puzzle.columns)):
        fields[axis] = [[_block(block, puzzle.is_coloured) for block in clue] for clue in clues]
    fields |= {name: grid.to_strings() for name in _PICTURES if (grid := getattr(puzzle, name))}
    return fields


def _write_object(puzzle: Puzzle) -> str:
    """Laid out for people, with one clue or one row of a picture on each line."""
    lines = (f'  "{key}": {_value(value)}' for key, value in as_object(puzzle).items())
    return "{\n" + ",\n".join(lines) + "\n}"


def _block(block: int | Block, is_coloured: bool) -> object:
    if isinstance(block, int):
        return block
    return [block.length or "?", block.colour] if is_coloured else block.length or "?"


def _value(value: object) -> str:
    if not isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    items = (f"    {json.dumps(item, ensure_ascii=False)}" for item in value)
    return "[\n" + ",\n".join(items) + "\n  ]"
