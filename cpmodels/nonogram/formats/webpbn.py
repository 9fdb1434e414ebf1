"""webpbn's XML: a set of puzzles, each with colours, clues, a goal and saved games.

lxml parses it. No DTD is loaded, and no entity is fetched or nested.
"""

import html
import re
import string
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from html.entities import html5
from typing import Any, NamedTuple

from lxml import etree

from cpmodels.limits import MAX_COLOURS, MAX_NONOGRAM_SIDE, MAX_XML_ELEMENTS
from cpmodels.nonogram.clues import Block, blocks_of_clue
from cpmodels.nonogram.formats.assembly import (
    Declared,
    assemble,
    distinct,
    in_either_case,
    marks_in,
    palette_of,
    picture_of,
    read_rgb,
    too_many_colours,
)
from cpmodels.nonogram.formats.cluelines import RawBlock, RawClue
from cpmodels.nonogram.formats.source import TEXTS, Piece, Source
from cpmodels.nonogram.palette import (
    BLACK,
    BLACK_AND_WHITE,
    UNKNOWN,
    UNKNOWN_CHAR,
    WHITE,
    Palette,
)
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

_STOCK = {"white": (".", WHITE.rgb, WHITE.name), "black": ("X", BLACK.rgb, BLACK.name)}
_INHERITED = ("author", "copyright", "source")  # the set's title is that of the series
_MAX_IMAGE_CHARS = 20 * MAX_NONOGRAM_SIDE**2

MAX_DEPTH = 20
MAX_ENTITY_CHARS = 40  # so that a file's own entities cannot multiply its size by much
_CHUNK_BYTES = 2**16
_MARKUP = ("a", "b", "i", "em", "strong", "p", "span")  # HTML within a title or a description
_ENTITY = re.compile(
    rb"""  <!\[CDATA\[ .*? (?:]]>|\Z)  # skipped
        | <!-- .*? (?:-->|\Z)         # skipped
        | <!ENTITY \s++ (\S++) \s*+ ("[^"]*+"|'[^']*+')?  # a declaration: its name and value
        | &(\w++);                    # a use
    """,
    re.DOTALL | re.VERBOSE,
)
_DECLARES_LEGACY_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["'](?!(?i:utf|us-ascii))""")

LICENCE_NOTE = "Licence: "
"""The format has no element for a licence, so it goes in a note."""
UNNAMED = re.compile(r"colour-\d+")
"""The format needs a name for each colour, so one that has none gets such a name."""
TRIANGLES = ("◢", "◣", "◤", "◥")

_RESERVED = {" ", "|", "[", "]"}
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"})


class Element(NamedTuple):
    """An XML element with its names in lower case. Unlike lxml's, it can be pickled."""

    offset: int
    tag: str
    attributes: dict[str, str]
    children: list["Element"]
    text: str
    """The text that is not within a child, other than one such as `<b>`."""

    def all(self, tag: str) -> list["Element"]:
        """The children with this tag."""
        return [child for child in self.children if child.tag == tag]


def split(source: Source) -> Iterator[Piece]:
    """Each puzzle of a set."""
    inherited: dict[str, str] = {}
    for element in _top_elements(source):
        if element.tag == "puzzle":
            yield Piece(source._replace(text="", data=b""), partial(_read, element, inherited))
        elif element.tag in _INHERITED:
            inherited = inherited | {element.tag: element.text.strip()}


def _read(element: Element, inherited: dict[str, str], source: Source) -> Puzzle:
    """The puzzle in a `<puzzle>` element, given the texts that it inherits from its set."""
    kind = _name(element, "type", "grid")
    if kind == "triddler":
        raise source.unsupported(element.offset, "triddlers")
    if kind != "grid":
        raise source.expected(element.offset, "a puzzle of type 'grid'", kind)
    groups = _clues(source, element)
    declared = _colours(source, element, marks_in(*groups.values()))
    palette = palette_of(source, list(declared.values()))
    chars = {char: index for index, (char, _, _) in enumerate(declared.values()) if char}
    size = (len(groups["columns"]), len(groups["rows"])) if len(groups) == 2 else None
    pictures = _pictures(source, element, palette, chars, size)
    details: dict[str, Any] = inherited | _texts(element) | pictures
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
        name, rgb = _name(colour, "name"), read_rgb(colour.text)
        if not rgb:
            raise source.expected(colour.offset, "a colour as 3 or 6 hex digits", colour.text)
        if name in declared:
            raise source.expected(colour.offset, "a new name for each colour", name)
        if len(declared) > MAX_COLOURS:
            raise too_many_colours(source, colour.offset)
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
        raise source.too_large(image.offset)
    spacing = dict.fromkeys(map(ord, "\t\n" if " " in chars else "\t\n "))
    rows = [
        # A choice of colours, such as [.X], leaves the cell undecided.
        re.sub(r"\[([^\[\]])\]|\[[^\[\]]++\]", lambda choice: choice[1] or UNKNOWN_CHAR, row)
        for row in image.text.translate(spacing).split("|")[1::2]
    ]
    size = size or (len(rows[0]) if rows else 0, len(rows))
    if uneven := [row for row in rows if len(row) != size[0]]:
        raise source.expected(image.offset, f"{size[0]} cells in each row", uneven[0])
    meanings = {UNKNOWN_CHAR: UNKNOWN} | in_either_case(chars)
    return picture_of(source, image.offset, "".join(rows), meanings, size, palette)


def _top_elements(source: Source) -> Iterator[Element]:
    """The children of a `<puzzleset>`, each as it closes; or any other root itself."""
    for node in _closed_nodes(source):
        parent = node.getparent()
        if parent is None or (parent.getparent() is None and _tag(parent) == "puzzleset"):
            if parent is None and _tag(node) not in ("puzzle", "puzzleset"):
                raise source.unknown(_offset(node), f"<{_tag(node)}>")
            if _tag(node) != "puzzleset":
                yield _element(source, node, MAX_DEPTH)
            while parent is not None and node.getprevious() is not None:
                del parent[0]  # so that a long set takes no more memory than a short one


def _closed_nodes(source: Source) -> Iterator[etree.Element]:
    """Each element as soon as it closes, so that puzzles above a syntax error can still be read."""
    data = _document(source)
    elements, attributes = data.count(b"<") - data.count(b"</"), data.count(b"=")
    if max(elements, attributes) > MAX_XML_ELEMENTS:
        raise source.error(0, f"expected at most {MAX_XML_ELEMENTS:,} XML elements or attributes")
    data = _with_plain_entities(source, data)
    parser = etree.XMLPullParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    for start in range(0, len(data), _CHUNK_BYTES):
        with suppress(etree.XMLSyntaxError):  # the error log, read below, also gives its kind
            parser.feed(data[start : start + _CHUNK_BYTES])
            if start + _CHUNK_BYTES >= len(data):
                parser.close()
        yield from (node for _, node in parser.read_events())
        for fault in parser.feed_error_log.filter_from_errors():
            if fault.domain_name not in ("NAMESPACE", "VALID", "DTD"):  # these spoil no puzzle
                raise source.error(
                    fault.line - 1,
                    f"expected well-formed XML: {fault.message.splitlines()[0][:100]}",
                )


def _document(source: Source) -> bytes:
    """The bytes for lxml, without any title above the XML or remark below it."""
    data = source.data
    if not _DECLARES_LEGACY_ENCODING.match(data):
        # The text is decoded already, so its declaration is dropped. Line numbers are kept.
        top = re.search(r"(?im)^[ \t]*+(?=<[?!a-z])(?:<\?xml\s[^>]*+>)?", source.text)
        start = top.end() if top else 0
        data = ("\n" * source.offset_of(start) + source.text[start:]).encode(errors="replace")
    return data[: data.rfind(b">") + 1 or None]


def _with_plain_entities(source: Source, data: bytes) -> bytes:
    """The XML with HTML's entities as numbers, since the DTD that defines them is not loaded."""
    declared = set()

    def plain(match: re.Match[bytes]) -> bytes:
        name, value, used = (part.decode("latin-1") for part in match.groups(b""))
        if name:
            text = html.unescape(value[1:-1])
            if not value or len(text) > MAX_ENTITY_CHARS or set(text) & {"&", "<"}:
                problem = f"the entity {name[:40]!r} is external, nested or long: refused"
                raise source.error(data.count(b"\n", 0, match.start()), problem)
            declared.add(name)
        elif used not in declared and (chars := html5.get(f"{used};")):
            return b"".join(b"&#%d;" % ord(char) for char in chars)
        return match[0]

    return _ENTITY.sub(plain, data)


def _element(source: Source, node: etree.Element, depth: int) -> Element:
    if not depth:
        raise source.error(_offset(node), "expected a puzzle, but the elements are too deep")
    children, pieces = [], [node.text or ""]
    for inner in node:
        children.append(child := _element(source, inner, depth - 1))
        pieces += child.text if child.tag in _MARKUP else "", inner.tail or ""
    attributes = {name.lower(): value for name, value in node.items()}
    return Element(_offset(node), _tag(node), attributes, children, "".join(pieces))


def _tag(node: etree.Element) -> str:
    """Without a default namespace. A tag with a prefix belongs to some other vocabulary."""
    tag = str(node.tag).lower()
    return tag.rpartition("}")[2] if "}" in tag and not node.prefix else tag


def _offset(node: etree.Element) -> int:
    return (node.sourceline or 1) - 1


def write(puzzles: Sequence[Puzzle]) -> str:
    """A set of the puzzles."""
    lines = [line for puzzle in puzzles for line in _puzzle_lines(puzzle)]
    return "\n".join(['<?xml version="1.0"?>', "<puzzleset>", *lines, "</puzzleset>\n"])


def _puzzle_lines(puzzle: Puzzle) -> Iterator[str]:
    names, chars = _colour_names(puzzle.palette), _colour_chars(puzzle.palette)
    # number-loom takes `defaultcolor` for the background, so no count relies on it.
    yield f'<puzzle type="grid" defaultcolor="{names[0]}" backgroundcolor="{names[0]}">'
    for tag in ("source", "title", "author", "copyright", "description"):
        if text := getattr(puzzle, tag):
            yield f"<{tag}>{text.translate(_ESCAPES)}</{tag}>"
    if puzzle.licence:
        yield f"<note>{LICENCE_NOTE}{puzzle.licence.translate(_ESCAPES)}</note>"
    for name, char, colour in zip(names, chars, puzzle.palette, strict=True):
        yield f'<color name="{name}" char="{char}">{colour.rgb[1:]}</color>'
    for axis, clues in (("columns", puzzle.columns), ("rows", puzzle.rows)):
        yield f'<clues type="{axis}">'
        for clue in clues:
            yield f"<line>{''.join(_count(block, names) for block in blocks_of_clue(clue))}</line>"
        yield "</clues>"
    chars.append(UNKNOWN_CHAR)  # an undecided cell is index -1
    for kind, picture in (("goal", puzzle.goal), ("saved", puzzle.saved)):
        if picture:
            yield f'<solution type="{kind}"><image>'
            yield from (f"|{''.join(chars[cell] for cell in row)}|" for row in picture)
            yield "</image></solution>"
    yield "</puzzle>"


def _count(block: Block, names: Sequence[str]) -> str:
    return f'<count color="{names[block.colour]}">{block.length or 0}</count>'


def _colour_names(palette: Palette) -> list[str]:
    folded = [colour.name.strip().lower() for colour in palette]
    return [
        colour.name.translate(_ESCAPES)
        if name and name.isprintable() and name not in folded[:n] and not UNNAMED.fullmatch(name)
        else f"colour-{n}"
        for n, (colour, name) in enumerate(zip(palette, folded, strict=True))
    ]


def _colour_chars(palette: Palette) -> list[str]:
    wanted = [".", "X"] if palette == BLACK_AND_WHITE else [colour.char for colour in palette]
    usable = set(filter(str.isascii, wanted)) - _RESERVED  # pbnsolve reads one byte of each
    chars = distinct(wanted, usable, WHITE.char * (wanted[0] not in usable) + string.ascii_letters)
    return [char.translate(_ESCAPES) for char in chars]
