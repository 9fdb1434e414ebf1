"""Parsing XML from strangers: no DTD is loaded, no entity nests, and the tree stays small.

It uses expat directly, because ElementTree knows no line numbers and reads `&copy;` only in a
document that names an external DTD.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from cpmodels.errors import InputError
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.source import Source

MAX_DEPTH = 20
MAX_ELEMENTS = 2 * MAX_NONOGRAM_SIDE * (MAX_NONOGRAM_SIDE + 10)  # a block for every cell, twice
MAX_NAMES = 200_000  # different tags and attributes in a file, which expat never forgets
MAX_ENTITY_CHARS = 40  # so that expanding one cannot multiply a file's size by much
MAX_TAG_CHARS = 2**20
CHUNK_CHARS = 2**16

_MARKUP = ("a", "b", "i", "em", "strong", "p", "span")  # HTML within a title or a description


@dataclass(slots=True)
class Element:
    """Its tag and attribute names are in lower case. `text` is what its children leave over."""

    offset: int
    tag: str
    attributes: dict[str, str]
    children: "list[Element] | tuple[()]" = ()
    text: str = field(default="", repr=False)

    def all(self, tag: str) -> list["Element"]:
        """The children with this tag."""
        return [child for child in self.children if child.tag == tag]


def top_elements(source: Source, root: str) -> Iterator[Element]:
    """The children of the document's `root`, each as it closes; or any other root itself."""
    text = source.text[: source.text.rfind(">") + 1 or None]  # above any closing remark
    start = re.search(r"^[ \t]*+(?=<[?!A-Za-z])", text, re.MULTILINE)  # below any title
    position = start.end() if start else 0
    if declaration := re.compile(r"<\?xml\s[^>]*+>", re.IGNORECASE).match(text, position):
        position = declaration.end()  # the text is decoded already
    builder = _Builder(source, root, source.offset_of(position))
    for chunk in range(position, len(text) + 1, CHUNK_CHARS):
        failure = builder.feed(text[chunk : chunk + CHUNK_CHARS], chunk + CHUNK_CHARS > len(text))
        yield from builder.finished
        builder.finished.clear()
        if failure:
            raise failure


class _Builder:
    def __init__(self, source: Source, root: str, first_offset: int) -> None:
        self.finished: list[Element] = []
        self._source, self._root, self._first_offset = source, root, first_offset
        self._open: list[tuple[Element, int]] = []  # each with its first piece of text
        self._pieces: list[str] = []
        self._kinds: dict[object, tuple[str, dict[str, str]]] = {}
        self._elements = self._names = self._fed_bytes = 0
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = parser.specified_attributes = True
        parser.UseForeignDTD(True)  # nothing is loaded, but unknown entities now come to us
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._pieces.append
        parser.SkippedEntityHandler = self._named_entity
        parser.EntityDeclHandler = self._declare_entity

    def feed(self, text: str, is_last: bool) -> InputError | None:
        """Parse more. An error is returned, so that what was finished before it can be used."""
        data = text.encode(errors="replace")
        self._fed_bytes += len(data)
        try:
            self._parser.Parse(data, is_last)
        except expat.ExpatError as error:
            problem = expat.ErrorString(error.code)
            return self._error(f"expected well-formed XML: {problem}")
        except InputError as error:
            return error
        if self._fed_bytes - self._parser.CurrentByteIndex > MAX_TAG_CHARS:
            return self._error("expected this tag or comment to end")  # expat rescans it each time
        return None

    @property
    def _offset(self) -> int:
        return self._first_offset + self._parser.CurrentLineNumber - 1

    def _error(self, message: str) -> InputError:
        return self._source.error(self._offset, message)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        key = tag, *attributes.items()
        if key not in self._kinds:  # all the blocks of a colour share one tag and one dictionary
            self._kinds[key] = tag.lower(), {name.lower(): attributes[name] for name in attributes}
            self._names += len(key)
        if len(self._open) >= MAX_DEPTH or self._elements > MAX_ELEMENTS or self._names > MAX_NAMES:
            raise self._error("expected a puzzle, but the elements are too many or too deep")
        self._open.append((Element(self._offset, *self._kinds[key]), len(self._pieces)))

    def _end(self, _tag: str) -> None:
        element, first_piece = self._open.pop()
        element.text = "".join(self._pieces[first_piece:])
        del self._pieces[first_piece:]
        if element.tag in _MARKUP:
            self._pieces.append(element.text)
        parent = self._open[-1][0] if self._open else None
        if parent and (parent.tag != self._root or len(self._open) > 1):
            if not isinstance(parent.children, list):
                parent.children = []
            parent.children.append(element)
        elif element.tag != self._root:
            self.finished.append(element)
            self._pieces.clear()
            self._elements = 0

    def _named_entity(self, name: str, _is_parameter: bool) -> None:
        from html.entities import html5

        if f"{name};" not in html5:
            raise self._error(f"expected an HTML entity such as &copy;, not &{name[:40]};")
        self._pieces.append(html5[f"{name};"])

    def _declare_entity(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if (
            is_parameter
            or value is None
            or len(value) > MAX_ENTITY_CHARS
            or set(value) & {"&", "<"}
        ):
            raise self._error(f"the entity {name[:40]!r} is external, nested or long: refused")
