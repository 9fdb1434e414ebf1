"""The numbers on a scanned page, as they are reported to the user."""

from dataclasses import dataclass, field
from typing import Any

from cpmodels.nonogram.clues import Axis, Block, Clue
from cpmodels.nonogram.palette import Palette


@dataclass(frozen=True)
class Number:
    """One number on the page. Its readings are clues, since it may be no block at all, or two."""

    axis: Axis
    index: int
    """Which row or column it is in, from 0."""
    position: int
    """Its place among the numbers of its clue, from 0."""
    read: Clue
    """What the recogniser took it for."""
    value: Clue
    """What the puzzle has."""
    others: tuple[Clue, ...]
    """Its other likely readings."""
    is_doubtful: bool
    centre: tuple[float, float] = field(repr=False)
    """In rows and columns from the grid's top left corner."""

    def describe(self, palette: Palette) -> str:
        """A sentence on the correction or the doubt. Places count from 1."""
        place = f"{self.axis} {self.index + 1}, number {self.position + 1}"
        read, value, *others = (spelled(c, palette) for c in (self.read, self.value, *self.others))
        if self.read != self.value:
            return f"{place}: read as {read}, corrected to {value}"
        return f"{place}: read as {read}, but " + (
            f"may be {' or '.join(others)}" if others else "hard to make out"
        )

    def to_dict(self, palette: Palette) -> dict[str, Any]:
        """The number as `--json` prints it."""
        return {
            "axis": self.axis,
            "index": self.index,
            "position": self.position,
            "read": plain_clue(self.read, palette),
            "value": plain_clue(self.value, palette),
            "others": [plain_clue(other, palette) for other in self.others],
        }


def spelled(clue: Clue, palette: Palette) -> str:
    """A reading in words, with each block's colour after it if there are several."""
    blocks = plain_clue(clue, palette)
    words = ("".join(map(str, b)) if isinstance(b, list) else str(b) for b in blocks)
    return " ".join(words) or "nothing"


def plain_clue(clue: Clue, palette: Palette) -> list[Any]:
    """A clue as `Puzzle` takes it: lengths, or `[length, character]` in colour."""
    blocks = [Block(block) if isinstance(block, int) else block for block in clue]
    if len(palette) > 2:
        return [[length or "?", palette[colour].char] for length, colour in blocks]
    return [length or "?" for length, _ in blocks]
