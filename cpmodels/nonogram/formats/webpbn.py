"""Reading webpbn's XML: a set of puzzles, each with colours, clues, a goal and saved games."""

import re
from collections.abc import Iterator, Mapping

from cpmodels.limits import MAX_COLOURS, MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats import colours
from cpmodels.nonogram.formats.assembly import assemble, marks_in, picture_of
from cpmodels.nonogram.formats.catalogue import TEXTS
from cpmodels.nonogram.formats.cluelines import RawBlock, RawClue
from cpmodels.nonogram.formats.colours import Declared
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.formats.webpbn_writer import LICENCE_NOTE, TRIANGLES, UNNAMED, write
from cpmodels.nonogram.formats.xmltree import Element, top_elements
from cpmodels.nonogram.palette import BLACK, UNKNOWN, UNKNOWN_CHAR, WHITE, Palette
from cpmodels.nonogram.picture import Picture, check_size
from cpmodels.nonogram.puzzle import Puzzle

__all__ = ["read", "split", "write"]

_STOCK = {"white": (".", WHITE.rgb, WHITE.name), "black": ("X", BLACK.rgb, BLACK.name)}
_INHERITED = ("author", "copyright", "source")  # the set's title is that of the series
_MAX_IMAGE_CHARS = 20 * MAX_NONOGRAM_SIDE**2


def split(source: Source) -> Iterator[Source]:
    """Each puzzle. Its `content` is its element, and the texts that it inherits from the set."""
    inherited: dict[str, str] = {}
    for element in top_elements(source, "puzzleset"):
        if element.tag == "puzzle":
            yield source._replace(text="", content=(element, inherited))
        elif element.tag in _INHERITED:
            inherited = inherited | {element.tag: element.text.strip()}


def read(source: Source) -> Puzzle:
    """One puzzle."""
    element, inherited = source.content
    kind = element.attributes.get("type", "grid").strip().lower()
    if kind == "triddler":
        raise source.unsupported(element.offset, "triddlers")
    if kind != "grid":
        raise source.expected(element.offset, "a puzzle of type 'grid'", kind)
    groups = _clues(source, element)
    declared = _colours(source, element, marks_in(*groups.values()))
    palette = colours.palette_of(source, list(declared.values()))
    chars = {char: index for index, (char, _, _) in enumerate(declared.values()) if char}
    size = (len(groups["columns"]), len(groups["rows"])) if len(groups) == 2 else None
    pictures = _pictures(source, element, palette, chars, size)
    details = inherited | _texts(element) | pictures
    if size:
        indices = {name: index for index, name in enumerate(declared)}
        here = source._replace(first_line=source.first_line + element.offset)
        return assemble(here, groups["rows"], groups["columns"], details, palette, indices)
    if groups or "goal" not in pictures:
        raise source.error(element.offset, "expected <clues> for both the rows and the columns")
    return Puzzle.from_picture(pictures["goal"], **details)


def _name(element: Element, attribute: str, default: str = "") -> str:
    return element.attributes.get(attribute, default).strip().lower()


def _texts(puzzle: Element) -> dict[str, str]:
    texts = {child.tag: child.text.strip() for child in puzzle.children if child.tag in TEXTS}
    for note in puzzle.all("note"):
        if note.text.startswith(LICENCE_NOTE):
            texts["licence"] = note.text.removeprefix(LICENCE_NOTE).strip()
    return texts


def _clues(source: Source, puzzle: Element) -> dict[str, list[RawClue]]:
    default = _name(puzzle, "defaultcolor", "black")
    background = _name(puzzle, "backgroundcolor", "white")
    inks = {*_STOCK, *(_name(colour, "name") for colour in puzzle.all("color"))} - {background}

    def block(count: Element) -> RawBlock:
        digits, colour = count.text.strip(), _name(count, "color", default)
        if count.tag != "count" or not (digits.isdecimal() and len(digits) < 10):
            raise source.expected(count.offset, "a <count> of cells", digits or count.tag)
        if colour not in inks:
            raise source.expected(count.offset, "a declared colour but the background", colour)
        return int(digits) or None, colour  # 0 is a block of unknown length

    def clue(line: Element) -> RawClue:
        if line.tag != "line" or line.text.strip():
            raise source.expected(
                line.offset, "a <line> of <count>s", line.text.strip() or line.tag
            )
        return tuple(map(block, line.children))

    groups: dict[str, list[RawClue]] = {}
    for clues in puzzle.all("clues"):
        axis = _name(clues, "type")
        if axis not in ("rows", "columns") or axis in groups:
            raise source.expected(clues.offset, "<clues> of type 'rows' and 'columns', once", axis)
        if not 1 <= len(clues.children) <= MAX_NONOGRAM_SIDE:
            found = f"not {len(clues.children):,}"
            raise source.error(clues.offset, f"expected 1 to {MAX_NONOGRAM_SIDE} {axis}, {found}")
        groups[axis] = list(map(clue, clues.children))
    return groups


def _colours(source: Source, puzzle: Element, used: list[str]) -> dict[str, Declared]:
    """Each colour by its name, the background first. Black and white need no declaring."""
    declared: dict[str, Declared] = {}
    for colour in puzzle.all("color"):
        name, rgb = _name(colour, "name"), colours.read_rgb(colour.text)
        if not rgb:
            raise source.expected(colour.offset, "a colour as 3 or 6 hex digits", colour.text)
        if name in declared:
            raise source.expected(colour.offset, "a new name for each colour", name)
        if len(declared) > MAX_COLOURS:
            raise colours.too_many_colours(source, colour.offset)
        char = colour.attributes.get("char", _STOCK[name][0] if name in _STOCK else "")
        if char in TRIANGLES:
            raise source.unsupported(colour.offset, "triangle cells")
        shown = "" if UNNAMED.fullmatch(name) else colour.attributes.get("name", "")
        declared[name] = char, rgb, shown
    background = _name(puzzle, "backgroundcolor", "white")
    if not (paper := declared.pop(background, _STOCK.get(background))):
        raise source.expected(puzzle.offset, "a declared colour for the background", background)
    implied = used if used or declared else ["white" if background == "black" else "black"]
    stock = {name: _STOCK[name] for name in implied if name not in declared}
    return {background: paper} | stock | declared


def _pictures(
    source: Source,
    puzzle: Element,
    palette: Palette,
    chars: Mapping[str, int],
    size: tuple[int, int] | None,
) -> dict[str, Picture]:
    """The first goal, and the last saved game."""
    kinds: dict[str, list[Element]] = {"goal": [], "saved": [], "solution": []}
    for solution in puzzle.all("solution"):
        kinds.get(_name(solution, "type", "goal"), []).extend(solution.all("image"))
    if len(kinds["saved"]) > 1:
        source.notice("there are several saved games; the last is kept")
    pictures = {}
    for kind, images in (("goal", kinds["goal"][:1]), ("saved", kinds["saved"][-1:])):
        for image in images:
            pictures[kind] = _picture(source, image, palette, chars, size)
    return pictures


def _picture(
    source: Source,
    image: Element,
    palette: Palette,
    chars: Mapping[str, int],
    size: tuple[int, int] | None,
) -> Picture:
    if len(image.text) > _MAX_IMAGE_CHARS or image.text.count("|") > 2 * MAX_NONOGRAM_SIDE:
        raise source.error(image.offset, f"expected 1 to {MAX_NONOGRAM_SIDE} cells a side")
    spacing = dict.fromkeys(map(ord, "\t\n" if " " in chars else "\t\n "))
    rows = [
        # A choice of colours, such as [.X], leaves the cell undecided.
        re.sub(r"\[([^\[\]])\]|\[[^\[\]]++\]", lambda choice: choice[1] or UNKNOWN_CHAR, row)
        for row in image.text.translate(spacing).split("|")[1::2]
    ]
    size = size or (len(rows[0]) if rows else 0, len(rows))
    check_size(*size, source.place(image.offset))
    if uneven := [row for row in rows if len(row) != size[0]]:
        raise source.expected(image.offset, f"{size[0]} cells in each row", uneven[0])
    meanings = {char.swapcase(): index for char, index in chars.items()}
    meanings |= {UNKNOWN_CHAR: UNKNOWN, **chars}
    return picture_of(source, image.offset, "".join(rows), meanings, size, palette)
