"""Olšák's `.g` format: prose, a `#d` palette, and the rows and columns between `:` lines."""

import re
import string
from collections.abc import Iterator

from cpmodels.limits import MAX_COLOURS
from cpmodels.nonogram.clues import Clue, blocks_of_clue
from cpmodels.nonogram.formats import cluelines
from cpmodels.nonogram.formats.assembly import (
    Declared,
    assemble,
    in_either_case,
    letters_for,
    marks_in,
    palette_of,
    read_preamble,
    read_rgb,
    read_text,
    too_many_colours,
    write_text,
)
from cpmodels.nonogram.formats.cluelines import RawClue
from cpmodels.nonogram.formats.source import TEXTS, Source
from cpmodels.nonogram.palette import BLACK, BLACK_AND_WHITE, WHITE
from cpmodels.nonogram.puzzle import Puzzle

_BACKGROUND, _UNMARKED = "0", "1"
_COLOUR = re.compile(r"\s*+(\S):(.)\s*+(\S+)(.*)")


def read(source: Source) -> Puzzle:
    """One puzzle."""
    lines = source.lines()
    dividers = [offset for offset, line in enumerate(lines) if line.startswith(":")][:3]
    prose, declared = _read_top(source, lines[: dividers[0] if dividers else None])
    if len(dividers) < 2:
        raise source.error(len(lines) - 1, "expected a ':' line before the rows and the columns")
    background = declared.pop(_BACKGROUND, (WHITE.char, WHITE.rgb, WHITE.name))
    declared = declared or {_UNMARKED: (BLACK.char, BLACK.rgb, BLACK.name)}
    indices = in_either_case({mark: index for index, mark in enumerate(declared, 1)})
    rows, columns = _groups(source, lines, dividers, "".join(indices))
    if _UNMARKED in indices:
        indices[""] = indices[_UNMARKED]
    elif "" in marks_in(rows, columns):
        bare = (n for n in range(dividers[0], len(lines)) if re.search(r"\d(\s|$)", lines[n]))
        raise source.error(next(bare, 0), "expected a colour after each length, as none is '1:'")
    palette = palette_of(source, [background, *declared.values()])
    return assemble(source, rows, columns, read_preamble(prose), palette, indices)


def _read_top(source: Source, lines: list[str]) -> tuple[list[str], dict[str, Declared]]:
    """The prose, and the colour that the palette gives each mark."""
    for offset, line in enumerate(lines):
        if line[:2] in ("#t", "#T"):
            raise source.unsupported(offset, "triddlers")
        if line[:2] in ("#d", "#D"):
            return lines[:offset], dict(_declarations(source, lines, offset + 1))
    return lines, {}


def _declarations(source: Source, lines: list[str], start: int) -> Iterator[tuple[str, Declared]]:
    marks = set()
    for offset, line in enumerate(lines[start:], start):
        if not (match := _COLOUR.match(line)):
            if cluelines.uncommented(line):
                raise source.expected(offset, "a colour like 'r:r red'", line)
            continue
        mark, char, value, rest = match.groups()
        if "/" in value or "\\" in value or re.match(r"\s*+[<>](\s|[<>]|$)", rest):
            raise source.unsupported(offset, "triangle cells")
        if mark in marks:
            raise source.error(offset, f"expected one colour for {mark!r}, but this is a second")
        marks.add(mark)
        if len(marks) > MAX_COLOURS + 1:
            raise too_many_colours(source, offset)
        rgb = read_rgb(value) if value.startswith("#") else _named_rgb(value)
        if not rgb:
            raise source.expected(offset, "a colour's name, or one like #ff8800", value)
        yield mark, (char, rgb, read_text(rest) if value[0] == "#" else value.lower())


def _named_rgb(name: str) -> str | None:
    """An X11 colour. The CSS names are nearly the same; a numbered shade is read as its hue."""
    name = name.lower()
    if name in (WHITE.name, BLACK.name):
        return WHITE.rgb if name == WHITE.name else BLACK.rgb
    if grey := re.fullmatch(r"gr[ae]y(100|[0-9]{1,2})", name):
        return "#" + f"{round(int(grey[1]) * 2.55):02x}" * 3
    from PIL import ImageColor

    hue = {"navyblue": "navy", "violetred": "mediumvioletred"}.get(name, name.rstrip("1234"))
    return "#" + bytes(ImageColor.getrgb(hue)).hex() if hue in ImageColor.colormap else None


def _groups(
    source: Source, lines: list[str], dividers: list[int], marks: str
) -> tuple[list[RawClue], list[RawClue]]:
    first, second, end = [*dividers, len(lines)][:3]
    rows = cluelines.read_group(source, lines, first + 1, second, marks)
    columns = cluelines.read_group(source, lines, second + 1, end, marks)
    if len(dividers) < 3:  # with no closing line, blank lines at the end are not clues
        columns = columns[: len(columns) - cluelines.blank_edges(columns)[1]]
    labels = [lines[divider][1:20].strip().lower() for divider in (first, second)]
    if labels[0].startswith("col") and labels[1].startswith("row") and not source.forced:
        source.notice("read the columns first, as labelled; --format g takes the rows first")
        rows, columns = columns, rows
    return [clue or () for clue in rows], [clue or () for clue in columns]


def write(puzzle: Puzzle) -> str:
    """One puzzle, with its texts as the prose."""
    texts = {name: getattr(puzzle, name) for name in TEXTS}
    lines = [f"{name}: {write_text(text)}" for name, text in texts.items() if text]
    marks = [_BACKGROUND, _UNMARKED, *letters_for(puzzle.palette[2:], string.ascii_letters)]
    if puzzle.palette != BLACK_AND_WHITE:
        lines.append("#d")
        for mark, colour in zip(marks, puzzle.palette, strict=True):
            name = write_text(colour.name) if colour.name else ""
            lines.append(f"  {mark}:{colour.char} {colour.rgb} {name}".rstrip())

    def clue_line(clue: Clue) -> str:
        blocks = blocks_of_clue(clue)
        return " ".join(f"{b.length}{marks[b.colour] if b.colour > 1 else ''}" for b in blocks)

    lines += [": rows", *map(clue_line, puzzle.rows)]
    lines += [": columns", *map(clue_line, puzzle.columns), ": end"]
    return "\n".join(lines) + "\n"
