"""The slips that people make in copying clues, and the edits that undo them."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal

from cpmodels.nonogram.clues import Axis, Block, Clue, Line, clue_of_blocks
from cpmodels.nonogram.palette import FILLED
from cpmodels.nonogram.puzzle import Puzzle

ClueSlip = Literal["changed", "recoloured", "missing", "extra", "swapped", "joined", "split"]
Slip = ClueSlip | Literal["rewritten", "skipped", "repeated", "exchanged"]
Blocks = tuple[Block, ...]
Place = tuple[Axis, int]

AXES: tuple[Axis, Axis] = ("row", "column")
REWRITING = 2  # the slips counted for a clue that no single slip explains

Lengths = Callable[[Blocks, int], Iterable[int | None]]
"""The lengths to try for a block, given the line's other blocks and this one's colour."""


@dataclass(frozen=True)
class Edit:
    """The change that undoes one slip. Its `index` counts the lines as they were typed.

    A `skipped` line is inserted before that line, a `repeated` one is deleted, and an `exchanged`
    one changes places with the next.
    """

    slip: Slip
    axis: Axis
    index: int
    blocks: Blocks
    """The clue that belongs there. For a `repeated` line, the one that was typed twice."""
    typed: Blocks = ()

    @property
    def clue(self) -> Clue:
        """The `blocks`, as a puzzle keeps them."""
        return clue_of_blocks(self.blocks)

    @property
    def slips(self) -> int:
        """How many slips the edit counts as."""
        return REWRITING if self.slip == "rewritten" else 1

    @property
    def moves_lines(self) -> bool:
        """Whether it adds, drops or moves a whole line."""
        return self.slip in ("skipped", "repeated", "exchanged")

    @property
    def places(self) -> list[Place]:
        """The lines at which the slip would show. One may lie just outside the puzzle."""
        other = self.index + (1 if self.slip == "exchanged" else -1)
        indices = sorted([self.index, other]) if self.moves_lines else [self.index]
        return [(self.axis, index) for index in indices]


def slips_of(
    blocks: Blocks, palette_size: int, lengths: Lengths
) -> Iterator[tuple[Blocks, ClueSlip]]:
    """The clues that one slip could have turned into these blocks. Some may come twice."""
    colours = range(FILLED, palette_size)
    for index, block in enumerate(blocks):
        before, after = blocks[:index], blocks[index + 1 :]
        for length in lengths(before + after, block.colour):
            yield (*before, Block(length, block.colour), *after), "changed"
        for colour in colours:
            yield (*before, Block(block.length, colour), *after), "recoloured"
        yield before + after, "extra"
        digits = str(block.length or "")
        for cut in range(1, len(digits)):
            if digits[cut] != "0":
                parts = (Block(int(part), block.colour) for part in (digits[:cut], digits[cut:]))
                yield (*before, *parts, *after), "joined"
        if after:
            following, rest = after[0], after[1:]
            yield (*before, following, block, *rest), "swapped"
            if block.length and following.length and block.colour == following.colour:
                whole = Block(int(f"{digits}{following.length}"), block.colour)
                yield (*before, whole, *rest), "split"
    for colour in colours:
        for length in lengths(blocks, colour):
            for index in range(len(blocks) + 1):
                yield (*blocks[:index], Block(length, colour), *blocks[index:]), "missing"


def may_skip(lines: Sequence[Line], index: int, trusted: Set[Place]) -> bool:
    """Whether a line could be missing before this one: not if those on both sides are trusted."""
    return any(
        (line.axis, line.index) not in trusted for line in lines[max(0, index - 1) : index + 1]
    )


def may_drop(lines: Sequence[Line], index: int, trusted: Set[Place]) -> bool:
    """Whether the line could be a copy: it equals the line before, or a trusted line after."""
    axis = lines[index].axis
    twins = [index - 1, *([index + 1] if (axis, index + 1) in trusted else [])]
    is_copy = any(twin >= 0 and lines[twin].blocks == lines[index].blocks for twin in twins)
    return is_copy and (axis, index) not in trusted


def may_exchange(lines: Sequence[Line], index: int, trusted: Set[Place]) -> bool:
    """Whether the line could have changed places with the next."""
    pair = lines[index : index + 2]
    differ = len({line.blocks for line in pair}) == 2
    return differ and trusted.isdisjoint((line.axis, line.index) for line in pair)


def lines_of(puzzle: Puzzle, axis: Axis) -> Sequence[Line]:
    """The rows, or the columns."""
    return puzzle.lines[: puzzle.height] if axis == "row" else puzzle.lines[puzzle.height :]


def arranged(count: int, axis: Axis, edits: Iterable[Edit]) -> list[int | Edit]:
    """The order of the lines after the edits: each is a typed line's index, or a skipped line."""
    slots: list[list[int | Edit]] = [[index] for index in range(count)]
    slots.append([])  # for lines skipped at the end
    for edit in reversed([edit for edit in edits if edit.axis == axis]):
        here = edit.index
        if edit.slip == "skipped":
            slots[here].insert(0, edit)
        elif edit.slip == "repeated":
            slots[here].remove(here)
        elif edit.slip == "exchanged":
            slots[here][-1], slots[here + 1][-1] = here + 1, here
    return [source for slot in slots for source in slot]


def mended(puzzle: Puzzle, edits: Sequence[Edit]) -> Puzzle:
    """The puzzle with the edits made. If its size changes, its pictures no longer apply."""
    clues = {"row": list(puzzle.rows), "column": list(puzzle.columns)}
    for edit in edits:
        if not edit.moves_lines:
            clues[edit.axis][edit.index] = edit.clue
    rows, columns = (
        [
            clues[axis][source] if isinstance(source, int) else source.clue
            for source in arranged(len(clues[axis]), axis, edits)
        ]
        for axis in AXES
    )
    if (len(rows), len(columns)) != (puzzle.height, puzzle.width):
        puzzle = replace(puzzle, givens=None, goal=None, saved=None)
    return replace(puzzle, rows=tuple(rows), columns=tuple(columns))
