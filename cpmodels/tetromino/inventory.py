"""Which pieces to place, and how many: the many ways to say it, turned into quotas."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cpmodels.errors import InputError, whole_number
from cpmodels.tetromino.shapes import ONE_SIDED, TETROMINOES, Piece

Pieces = int | str | Piece | Iterable[str | Piece] | Mapping[Any, int | None]
"""`5`, `"T:2,L:3"`, `["T", "###/#.#"]` or `{"T": 2, "L": None}`, where None is any number."""

ANY_NUMBER = "any"
MAX_COUNT = 10**9  # far more than fit on any grid


@dataclass(frozen=True)
class Quota:
    """A number of pieces to draw from some kinds. No two quotas of a puzzle share a shape."""

    pieces: tuple[Piece, ...]
    shapes: tuple[Piece, ...]
    """Every orientation that the pieces may take."""
    count: int | None
    """None for any number."""

    @property
    def size(self) -> int:
        """The cells in one piece, which is the same for all of them."""
        return len(self.pieces[0].cells)


@dataclass(frozen=True)
class Inventory:
    """A puzzle's quotas, and how many pieces they allow on its grid."""

    quotas: tuple[Quota, ...]
    at_most: bool
    free_cells: int

    def is_exact(self, quota: Quota) -> bool:
        """Whether an answer must have just this quota's number of pieces."""
        return quota.count is not None and not self.at_most

    def least(self, quota: Quota) -> int:
        """No answer has fewer pieces of this quota."""
        return self.most(quota) if self.is_exact(quota) else 0

    def most(self, quota: Quota) -> int:
        """No answer has more pieces of this quota."""
        room = self.free_cells // quota.size
        if quota.count is None:
            return room
        return min(quota.count, room) if self.at_most else quota.count

    @property
    def most_pieces(self) -> int:
        """No answer has more pieces."""
        room = self.free_cells // min(quota.size for quota in self.quotas)
        return min(room, sum(map(self.most, self.quotas)))

    @property
    def most_cells(self) -> int:
        """No answer covers more cells."""
        return sum(self.most(quota) * quota.size for quota in self.quotas)

    @property
    def largest_piece(self) -> int:
        """The cells in the largest piece."""
        return max(quota.size for quota in self.quotas)

    def without(self, placed: Sequence[int]) -> "Inventory":
        """What is left to place, after this many pieces of each quota."""
        left = tuple(
            quota if quota.count is None else replace(quota, count=quota.count - number)
            for quota, number in zip(self.quotas, placed, strict=True)
        )
        return replace(self, quotas=left)


def quotas(pieces: Pieces | None, *, rotate: bool, flip: bool) -> tuple[Quota, ...]:
    """The quotas that `pieces` describes. None is any number of any tetromino."""
    if isinstance(pieces, str | Piece | Iterable) and not _is_count(pieces):
        return _by_kind(_entries(pieces), rotate, flip)
    kinds = TETROMINOES if flip else ONE_SIDED
    shapes = (shape for kind in kinds for shape in kind.orientations(rotate=rotate, flip=flip))
    return (Quota(kinds, tuple(shapes), _count(pieces)),)


def _by_kind(
    entries: Iterable[tuple[Piece, int | None]], rotate: bool, flip: bool
) -> tuple[Quota, ...]:
    """Pieces that can take the same shapes, as L and J can when flipped, are one kind."""
    kinds: dict[object, Quota] = {}
    for piece, count in entries:
        shapes = piece.orientations(rotate=rotate, flip=flip)
        key = min(shape.cells for shape in shapes)
        known = kinds.get(key, Quota((piece,), shapes, 0))
        together = None if count is None or known.count is None else known.count + count
        kinds[key] = Quota(known.pieces, known.shapes, together)
    if not kinds:
        raise InputError("pieces: expected at least one piece")
    return tuple(kinds.values())


def _entries(pieces: str | Piece | Iterable[Any]) -> Iterator[tuple[Piece, int | None]]:
    if isinstance(pieces, Piece):
        yield pieces, 1
    elif isinstance(pieces, str):
        for item in pieces.split(","):
            drawing, colon, count = item.partition(":")
            yield Piece(drawing), _count(count) if colon else 1
    elif isinstance(pieces, Mapping):
        for piece, count in pieces.items():
            yield piece if isinstance(piece, Piece) else Piece(piece), _count(count)
    else:
        for item in pieces:
            yield from _entries(item if isinstance(item, str | Piece) else Piece(item))


def _is_count(pieces: object) -> bool:
    text = pieces.strip().lower() if isinstance(pieces, str) else ""
    return text == ANY_NUMBER or text.lstrip("+-")[:1].isdecimal()


def _count(count: object) -> int | None:
    if isinstance(count, str):
        text = count.strip().lower()
        if text == ANY_NUMBER:
            return None
        if not text.isdecimal() or len(text) > len(str(MAX_COUNT)):
            raise InputError(f"pieces: expected a count, as in 5 or T:2,L:any, not {count!r:.40}")
        count = int(text)
    return None if count is None else whole_number("pieces", count, 0, MAX_COUNT)
