"""The `.non` format of Steve Simpson and nonogram-db, in all their dialects and pbnsolve's."""

import re
import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from cpmodels.errors import InputError
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.clues import Clue, blocks_of_clue
from cpmodels.nonogram.formats import cluelines
from cpmodels.nonogram.formats.assembly import (
    FIELDS,
    assemble,
    in_either_case,
    lettered_palette,
    letters_for,
    near_miss,
    picture_of,
    read_rgb,
    read_text,
    write_text,
)
from cpmodels.nonogram.formats.cluelines import SEPARATORS, RawClue, uncommented
from cpmodels.nonogram.formats.labels import axis_of
from cpmodels.nonogram.formats.source import Piece, Source
from cpmodels.nonogram.palette import (
    BLACK_AND_WHITE,
    EMPTY,
    FILLED,
    UNKNOWN,
    WHITE,
    Palette,
    as_palette,
)
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

# `width10` is a width, but `width_mm 120` and `title2 "Flag"` have other keys.
_KEY = re.compile(r"\s*([^\W\d_]*+(?:[_.-][^\W_]++|\d++(?=[ \t]++[\w\"']))*+)[ \t]*[:=]?")
_KEYED_LINE = re.compile(r"\n[^\S\n]*+[^\W\d_]")
_TRAILING_MARK = re.compile(r"(?<=\d)[*!'^~+@&$]++(?!\w)")
_KEYS = ("goal", "saved", "color", *FIELDS)
_SIDES = {"rows": "height", "columns": "width"}
_LEGEND = re.compile(r'([a-z0])[ \t]+(".+")\s*')
_CELLS = {"0": EMPTY, ".": EMPTY, "?": UNKNOWN}
_NO_BITS = str.maketrans("", "", "01")


class _Parts:
    """What the keys of one puzzle say. A range is the offsets of the lines under a key."""

    def __init__(self) -> None:
        self.size: dict[str, int] = {}
        self.groups: dict[str, range] = {}
        self.images: dict[str, tuple[int, str]] = {}
        self.rgbs: dict[str, str] = {}
        self.legends: dict[str, str] = {}
        self.texts: dict[str, str] = {}
        self.marks: set[str] = set()


def split(source: Source) -> Iterator[Piece]:
    """The puzzles of a pack, which has a `====` line between each two."""
    if "====" not in source.text:
        return iter([Piece(source, _read)])

    def spans() -> Iterator[tuple[int, int]]:
        start = 0
        for divider in re.finditer(r"^[ \t]*={4,}[ \t]*$\n?", source.text, re.MULTILINE):
            yield start, divider.start()
            start = divider.end()
        yield start, len(source.text)

    # Such a line may also underline a title, or end the file.
    key = re.compile(r"^[ \t]*(width|height|rows|columns)\b", re.MULTILINE | re.IGNORECASE)
    return (Piece(part, _read) for part in source.parts(spans()) if key.search(part.text))


def _read(source: Source) -> Puzzle:
    lines = source.lines()
    parts = _collect(source, lines)
    if not (parts.groups or parts.images or source.forced):
        raise source.unknown()
    for side in ("width", "height"):
        if side not in parts.size:
            raise source.error(0, f"expected a line like '{side} 10', but found none")
    if not parts.groups and "goal" in parts.images:
        palette, indices = _palette(source, parts, [], [])
        details: dict[str, Any] = parts.texts | _pictures(source, parts, palette, indices)
        return Puzzle.from_picture(details["goal"], **details)
    for axis in _SIDES:
        if axis not in parts.groups:
            raise source.error(len(lines) - 1, f"expected a '{axis}' line and its clues")
    rows, columns = (_tidy_clues(lines, parts, axis) for axis in _SIDES)
    if rows and columns:
        return assemble(source, rows, columns, parts.texts | _pictures(source, parts))
    rows, columns = cluelines.fit_both(source, *(_group(source, lines, parts, a) for a in _SIDES))
    if len(parts.marks) > 1:
        source.notice("the marks after some lengths were ignored; only letters are colours")
    palette, indices = _palette(source, parts, rows, columns)
    details = parts.texts | _pictures(source, parts, palette, indices)
    return assemble(source, rows, columns, details, palette, indices)


def _collect(source: Source, lines: list[str]) -> _Parts:
    parts = _Parts()
    text = "\n" + source.text
    starts = [0, *(key.start() for key in _KEYED_LINE.finditer(text))]
    keyed = accumulate(text.count("\n", *span) for span in pairwise(starts))
    for offset, stop in pairwise([*keyed, len(lines)]):
        match = _KEY.match(lines[offset])
        assert match  # every part of the pattern is optional
        key, value, body = match[1].lower(), lines[offset][match.end() :], range(offset + 1, stop)
        if key in FIELDS:
            parts.texts[FIELDS[key]] = read_text(value)
        elif key in ("width", "height"):
            _set_side(source, offset, parts, key, value)
        elif key not in _KEYS and (axis := axis_of(key)):
            _start_group(source, lines, body, parts, axis, value)
        elif not parts.size and re.match(r"[^\W\d]{2,}+(?:\s|$)", value[:200]):
            pass  # a title such as "Goal of the year"
        elif key in ("color", "colour"):
            _declare_colour(source, offset, parts, value)
        elif key == "legend" and (legend := _LEGEND.fullmatch(value.lstrip())):
            parts.legends[legend[1]] = read_text(legend[2])
        elif key in ("goal", "saved"):
            if key in parts.images:
                source.notice(f"there are several '{key}' grids; the last is kept")
            parts.images[key] = offset, _cells([value, *lines[offset + 1 : stop]])
        elif parts.groups and re.fullmatch(r"\w?[\d\s,;]*", lines[offset][:200].strip()):
            raise source.expected(offset, "a block length", lines[offset])  # l or O for a digit
        elif near_miss(key, ["givens"]):
            source.notice(f"the key {key!r} was ignored: only JSON and game IDs can hold givens")
        elif key.isalpha() and (meant := near_miss(key, _KEYS)):
            source.notice(f"the key {key!r} was ignored; did you mean {meant!r}?")
    return parts


def _set_side(source: Source, offset: int, parts: _Parts, side: str, value: str) -> None:
    digits = (uncommented(value) or "").strip('"')
    length = int(digits) if digits.isdecimal() and len(digits) < 10 else 0
    if not 1 <= length <= MAX_NONOGRAM_SIDE:
        raise source.expected(offset, f"a {side} from 1 to {MAX_NONOGRAM_SIDE}", value)
    if parts.size.setdefault(side, length) != length:
        raise source.expected(offset, f"the {side} given above, {parts.size[side]}", value)


def _start_group(
    source: Source, lines: list[str], body: range, parts: _Parts, axis: str, value: str
) -> None:
    """Note where the clues of an axis start.

    `rows 3` gives the height. It also starts the clues, but only if some follow it.
    """
    count = value and (uncommented(value) or "").strip(SEPARATORS + ":()")
    if any(map(str.isdigit, count)):
        _set_side(source, body.start - 1, parts, _SIDES[axis], count)
    if count and not any(uncommented(lines[offset]) for offset in body):
        return
    if parts.groups.setdefault(axis, body) is not body:
        raise source.error(body.start - 1, f"expected one '{axis}' section, but this is a second")


def _declare_colour(source: Source, offset: int, parts: _Parts, value: str) -> None:
    match = re.match(r"[\s,;]*([A-Za-z])[\s,;]+(#?\w+)", value)
    rgb = match and read_rgb(match[2])
    if not match and not source.forced:
        raise source.unknown(offset, f"color {value}")
    if not match or not rgb:
        raise source.expected(offset, "a letter and its colour, like 'r #ff0000'", value)
    if parts.rgbs.setdefault(match[1], rgb) != rgb:
        raise source.error(offset, f"expected one colour for {match[1]!r}, but this is a second")


def _palette(
    source: Source, parts: _Parts, rows: list[RawClue], columns: list[RawClue]
) -> tuple[Palette, dict[str, int]]:
    """The palette and each letter's index, with the characters and names from `legend` lines."""
    palette, indices = lettered_palette(source, parts.rgbs, rows, columns)
    named = list(palette)
    for mark, index in (indices | {"0": EMPTY}).items():
        if legend := parts.legends.get(mark):
            named[index] = replace(named[index], char=legend[0], name=legend[2:])
    return as_palette(named), indices


def _tidy_clues(lines: list[str], parts: _Parts, axis: str) -> list[RawClue] | None:
    body, count = parts.groups[axis], parts.size[_SIDES[axis]]
    end = body.start + count
    if parts.rgbs or end > body.stop or any(lines[end : body.stop]):
        return None
    return cluelines.plain_clues(lines[body.start : end], ",")


def _group(
    source: Source, lines: list[str], parts: _Parts, axis: str
) -> tuple[int, list[RawClue | None], int]:
    body = parts.groups[axis]
    for offset in body:  # the specification lets a mark follow a length
        if mark := _TRAILING_MARK.search(uncommented(lines[offset]) or ""):
            lines[offset] = _TRAILING_MARK.sub("", lines[offset])
            parts.marks.add(mark[0])
    group = cluelines.read_group(source, lines, body.start, body.stop, string.ascii_letters)
    return body.start - 1, group, parts.size[_SIDES[axis]]


def _cells(lines: list[str]) -> str:
    """The characters of an image, which is quoted or else may go on over several lines."""
    first = lines[0].strip()
    if first[:1] in ('"', "'") and (end := first.find(first[0], 1)) > 0:
        return first[1:end].replace(" ", "")
    text = "".join(filter(None, [first, *map(uncommented, lines[1:])]))
    return text.translate(dict.fromkeys(map(ord, SEPARATORS + "\"'|")))


def _pictures(
    source: Source,
    parts: _Parts,
    palette: Palette = BLACK_AND_WHITE,
    indices: Mapping[str, int] | None = None,
) -> dict[str, Picture]:
    pictures = {}
    size = parts.size["width"], parts.size["height"]
    for key, (offset, cells) in parts.images.items():
        if len(palette) == 2:  # any other character is a filled cell
            meanings = dict.fromkeys(cells.translate(_NO_BITS) + "1", FILLED)
        else:
            meanings = in_either_case({mark or "1": ink for mark, ink in (indices or {}).items()})
        pictures[key] = picture_of(source, offset, cells, meanings | _CELLS, size, palette)
    return pictures


def write(puzzles: Sequence[Puzzle]) -> str:
    """One puzzle in the dialect of nonogram-db, or a pack of several."""
    return "====\n".join(map(_write_one, puzzles))


def _write_one(puzzle: Puzzle) -> str:
    inks = puzzle.palette[1:]
    if len(inks) > len(string.ascii_lowercase):
        raise InputError(
            f"the non format has room for 26 colours, not {len(inks)}; use xml or json"
        )
    is_black = [ink.rgb for ink in inks] == [BLACK_AND_WHITE[FILLED].rgb]
    letters = [""] if is_black else letters_for(inks, string.ascii_lowercase)

    def clue_line(clue: Clue) -> str:
        blocks = [f"{block.length}{letters[block.colour - 1]}" for block in blocks_of_clue(clue)]
        return cluelines.write_clue(blocks, ",")

    keys = ("catalogue", "title", "by", "copyright", "license", "description")
    texts = {key: getattr(puzzle, FIELDS[key]) for key in keys}
    lines = [f"{key} {_written(key, text)}" for key, text in texts.items() if text]
    lines += [f"color {mark} {ink.rgb}" for mark, ink in zip(letters, inks, strict=True) if mark]
    lines += [] if is_black else _legends(puzzle.palette, letters)
    lines += [f"width {puzzle.width}", f"height {puzzle.height}"]
    lines += ["", "rows", *map(clue_line, puzzle.rows)]
    lines += ["", "columns", *map(clue_line, puzzle.columns)]
    chars = ["0", *(mark or "1" for mark in letters), "?"]  # an undecided cell is index -1
    for key, picture in (("goal", puzzle.goal), ("saved", puzzle.saved)):
        if picture:
            lines += ["", f'{key} "{"".join(chars[cell] for row in picture for cell in row)}"']
    return "\n".join(lines) + "\n"


def _written(key: str, text: str) -> str:
    """A licence in quotes is free text, so an SPDX identifier goes without them."""
    is_identifier = key == "license" and re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.+-]*", text)
    return text if is_identifier else write_text(text)


def _legends(palette: Palette, letters: list[str]) -> list[str]:
    """The characters and names that the letters do not imply. Other programs skip these lines."""
    implied = [(WHITE.char, WHITE.name), *((letter, "") for letter in letters)]
    return [
        f"legend {mark} {write_text(f'{colour.char} {colour.name}')}"
        for mark, colour, plain in zip(["0", *letters], palette, implied, strict=True)
        if (colour.char, colour.name) != plain
    ]
