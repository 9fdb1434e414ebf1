"""Checks a proof that a nonogram has one solution, several or none: `python proof.py proof.json`.

This file needs only Python, so it can be copied anywhere. It exits with 0 if the proof holds.

A grid holds the colours that each cell may still have. Line logic removes a colour from a cell if
no way to meet the clue of its row, or of its column, uses it. A step supposes that a cell has a
colour. If that leads to a line that cannot meet its clue, the colour is removed too. Neither rule
ever loses a solution. So if a line fails with nothing supposed, there is no solution, and if every
cell comes down to one colour, there is no other.
"""

import json
import sys
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import Any

Cell = frozenset[int]  # the colours that it may still have
Grid = list[Cell]  # row after row
Block = tuple[int | None, int]  # a length, or None if that is unknown, and a colour

EMPTY = 0
MAX_SIDE = 1000
MAX_DEPTH = 100  # of suppositions within suppositions
CLAIMS = {"impossible": "no solution", "unique": "one solution", "multiple": "several solutions"}


class ProofError(ValueError):
    """The proof is malformed, or does not hold. The message says where."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise ProofError(complaint)


# Line logic.


class Pattern:
    """A clue as a row of slots: one for each cell of each block, and a gap around each block.

    The clue `2 1` is the pattern `.##.#.`. A line meets the clue if its cells walk from the first
    slot to the last, each on a slot of its own colour. From one cell to the next, the walk moves
    on by one slot. It may also stay on a gap or on a block of unknown length, and may jump the
    gap between two blocks of different colours.

    A set of slots is an integer with one bit for each, so `slots << 1` moves them all on by one.
    """

    def __init__(self, clue: list[Block], colours: int) -> None:
        self.coloured = [0] * colours  # the slots of each colour
        self.may_stay = self.may_jump = 0
        gap, previous = 1, EMPTY
        for length, colour in clue:
            if previous not in (EMPTY, colour):
                self.may_jump |= gap
            self.coloured[EMPTY] |= gap
            slot = gap << 1
            if length is None:
                self.may_stay |= slot
            for _ in range(length or 1):
                self.coloured[colour] |= slot
                slot <<= 1
            gap, previous = slot, colour
        self.coloured[EMPTY] |= gap
        self.may_stay |= self.coloured[EMPTY]
        self.first, self.last = 1, gap

    def unused(self, cells: list[Cell]) -> list[tuple[int, int]] | None:
        """Each position and colour that no walk uses. None if there is no walk at all."""
        stay, jump, coloured = self.may_stay, self.may_jump, self.coloured
        fitting = {cell: sum(coloured[colour] for colour in cell) for cell in set(cells)}

        # The slots that each cell can reach from the start. The walk begins on an imagined empty
        # cell before the line, and ends on one after it.
        slots, reached = self.first, []
        for cell in cells:
            ahead = slots << 1
            slots = (ahead | slots & stay | (ahead & jump) << 1) & fitting[cell]
            reached.append(slots)

        # Of those, the slots from which the end can be reached: the same moves, backward.
        slots, unused = self.last, []
        for position in reversed(range(len(cells))):
            behind = slots >> 1
            slots = (behind | slots & stay | (behind & jump) >> 1) & reached[position]
            for colour in cells[position]:
                if not slots & coloured[colour]:
                    unused.append((position, colour))
        return unused if slots else None


class Checker:
    """Replays reasoning about one puzzle. Its lines are numbered: the rows, then the columns."""

    def __init__(self, puzzle: Any, tick: Callable[[], None]) -> None:
        read_object(puzzle, "puzzle", "rows columns", f"format version palette givens {IGNORED}")
        read_format(puzzle, "puzzle", "cpmodels-nonogram")
        self.chars = read_palette(puzzle.get("palette", [{"char": "."}, {"char": "#"}]))
        self.height = height = len(read_list(puzzle["rows"], "rows", 1, MAX_SIDE))
        self.width = width = len(read_list(puzzle["columns"], "columns", 1, MAX_SIDE))
        self.places = [range(row * width, (row + 1) * width) for row in range(height)]
        self.places += [range(column, height * width, width) for column in range(width)]
        self.patterns = []
        for line, clue in enumerate(puzzle["rows"] + puzzle["columns"]):
            name = f"row {line + 1}" if line < height else f"column {line - height + 1}"
            blocks = read_clue(clue, name, len(self.places[line]), len(self.chars))
            self.patterns.append(Pattern(blocks, len(self.chars)))
        self.givens = self.read_grid(puzzle.get("givens", ["?" * width] * height), "givens")
        self.tick = tick
        self.numbers = count(1)  # of the suppositions, in the order in which they are written

    def read_grid(self, rows: Any, name: str) -> Grid:
        """Rows of the palette's characters, in which `?` stands for any colour."""
        meanings = {char: frozenset([colour]) for colour, char in enumerate(self.chars)}
        meanings["?"] = frozenset(range(len(self.chars)))
        for number, row in enumerate(read_list(rows, name, self.height, self.height), 1):
            is_row = type(row) is str and len(row) == self.width and set(row) <= set(meanings)
            require(is_row, f"{name}, row {number}: expected {self.width} of the palette's chars")
        return [meanings[char] for row in rows for char in row]

    def line_logic(self, grid: Grid, lines: Iterable[int]) -> bool:
        """Narrow these lines, and any that they change, to the end. False if a line fails."""
        waiting = list(lines)
        while waiting:
            self.tick()
            line = waiting.pop(0)
            places = self.places[line]
            unused = self.patterns[line].unused([grid[place] for place in places])
            if unused is None:
                return False
            for position, colour in unused:
                grid[places[position]] -= {colour}
                crossing = self.height + position if line < self.height else position
                if crossing not in waiting:
                    waiting.append(crossing)
        return True

    # The steps, and the claim.

    def refutes(self, grid: Grid, changed: Iterable[int], steps: Any, depth: int = 0) -> bool:
        """Narrow the grid by line logic and the steps. True if they end in a contradiction."""
        require(depth <= MAX_DEPTH, f"the suppositions are nested more than {MAX_DEPTH} deep")
        is_alive = self.line_logic(grid, changed)
        for step in steps:
            name = f"step {next(self.numbers)}"
            row, column, colour = read_step(step, name, (self.height, self.width, len(self.chars)))
            name += f" (row {row + 1}, column {column + 1} is {self.chars[colour]!a})"
            place, lines = row * self.width + column, (row, self.height + column)
            require(is_alive, f"{name}: it comes after a contradiction")
            require(len(grid[place]) > 1, f"{name}: the cell is already decided")
            require(colour in grid[place], f"{name}: that colour is already ruled out")

            supposed = grid.copy()
            supposed[place] = frozenset([colour])
            is_refuted = self.refutes(supposed, lines, step["steps"], depth + 1)
            require(is_refuted, f"{name}: it does not end in a contradiction")

            grid[place] -= {colour}
            is_alive = self.line_logic(grid, lines)
        return not is_alive

    def read_solution(self, rows: Any, name: str) -> Grid:
        """A finished picture that keeps the givens and meets every clue."""
        grid = self.read_grid(rows, name)
        require(all(len(cell) == 1 for cell in grid), f"{name} has an undecided cell")
        require(all(map(frozenset.issubset, grid, self.givens)), f"{name} changes a given cell")
        require(self.line_logic(grid, range(len(self.places))), f"{name} does not meet the clues")
        return grid


def check(proof: Any, tick: Callable[[], None] = lambda: None) -> str:
    """What the proof shows. Raises `ProofError` unless it holds. `tick` may raise to end it."""
    require(type(proof) is dict, "proof: expected an object")
    read_format(proof, "proof", "cpmodels-nonogram-proof")
    read_object(proof, "proof", "format version puzzle status solutions steps")
    status, steps = proof["status"], read_list(proof["steps"], "steps")
    require(status in list(CLAIMS), f"status: expected one of {', '.join(CLAIMS)}")
    checker = Checker(proof["puzzle"], tick)
    wanted = {"impossible": 0, "unique": 1, "multiple": 2}[status]
    pictures = read_list(proof["solutions"], "solutions", wanted, wanted)
    solutions = [checker.read_solution(rows, f"solution {n}") for n, rows in enumerate(pictures, 1)]

    if status == "multiple":
        require(solutions[0] != solutions[1], "the two solutions are the same")
        require(not steps, "steps: expected none, since the two solutions are the proof")
    else:
        grid = checker.givens.copy()
        is_refuted = checker.refutes(grid, range(len(checker.places)), steps)
        if status == "impossible":
            require(is_refuted, "after the last step, there is no contradiction")
        else:
            still_open = sum(len(cell) > 1 for cell in grid)
            require(grid == solutions[0], f"after the last step, {still_open} cells are still open")
    return f"this {checker.width}x{checker.height} puzzle has {CLAIMS[status]}"


# Reading. Whatever is not understood is refused, since it might mean another puzzle.

IGNORED = "title author copyright licence source description goal saved"  # they rule nothing out


def read_object(value: Any, name: str, required: str, optional: str = "") -> None:
    require(type(value) is dict, f"{name}: expected an object")
    for key in required.split():
        require(key in value, f"{name}: the field {key!a} is missing")
    for key in value:
        require(key in f"{required} {optional}".split(), f"{name}: unknown field {key!a:.40}")


def read_format(value: dict[str, Any], name: str, format: str) -> None:
    require(value.get("format", format) == format, f"{name}: expected the format {format!a}")
    version = value.get("version", 1)
    require(type(version) is int, f"{name}: expected an integer for the version")
    require(version == 1, f"{name}: this checker reads only version 1")


def read_list(value: Any, name: str, least: int = 0, most: int = sys.maxsize) -> list[Any]:
    require(type(value) is list, f"{name}: expected a list")
    wanted = least if least == most else f"{least} to {most}"
    require(least <= len(value) <= most, f"{name}: expected {wanted} items, not {len(value)}")
    return list(value)


def read_number(value: Any, name: str, least: int, most: int) -> int:
    is_whole = type(value) is int  # to `isinstance`, True is an integer too
    require(is_whole and least <= value <= most, f"{name}: expected an integer, {least} to {most}")
    return int(value)


def read_palette(palette: Any) -> list[str]:
    """The character of each colour, the background's first."""
    chars: list[str] = []
    for colour in read_list(palette, "palette", 2, 256):
        read_object(colour, "palette", "char", "rgb name")
        char = colour["char"]
        is_new = type(char) is str and len(char) == 1 and char not in [*chars, "?"]
        require(is_new, "palette: expected a different character for each colour, and not '?'")
        chars.append(char)
    return chars


def read_clue(clue: Any, name: str, size: int, colours: int) -> list[Block]:
    """A block is a length, `"?"`, or `[either of those, colour]`."""
    blocks: list[Block] = []
    for block in read_list(clue, name):
        length, colour = read_list(block, name, 2, 2) if type(block) is list else (block, 1)
        require(length == "?" or (type(length) is int and length > 0), f"{name}: expected a length")
        colour = read_number(colour, f"{name}, colour", 1, colours - 1)
        blocks.append((None if length == "?" else length, colour))
    if sum(length or 1 for length, _ in blocks) > size:
        return [(size + 1, 1)]  # just as impossible, and its pattern cannot exhaust the memory
    return blocks


def read_step(step: Any, name: str, sizes: tuple[int, int, int]) -> list[int]:
    """The row, column and colour that it supposes."""
    read_object(step, name, "suppose steps")
    read_list(step["steps"], f"{name}, steps")
    parts = zip(read_list(step["suppose"], name, 3, 3), sizes, strict=True)
    return [read_number(value, name, 0, size - 1) for value, size in parts]


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object. Programs disagree on which of two equal keys counts."""
    require(len(dict(pairs)) == len(pairs), "an object has the same key twice")
    return dict(pairs)


def main(arguments: list[str]) -> int:
    """Check the one file named, and return the exit code."""
    if len(arguments) != 1 or arguments[0] in ("-h", "--help"):
        sys.stderr.write("Checks a nonogram proof. Give one argument: the proof's JSON file.\n")
        return 2
    try:
        proof = json.loads(Path(arguments[0]).read_bytes(), object_pairs_hook=without_repeats)
        verdict, code = f"The proof holds: {check(proof)}.", 0
    except ProofError as error:
        verdict, code = f"The proof is refused: {error}.", 1
    except RecursionError:
        verdict, code = "The proof is refused: it is nested too deeply.", 1
    except (OSError, ValueError) as error:
        verdict, code = f"The proof cannot be read as JSON: {error}.", 1
    sys.stdout.write(f"{verdict}\n")
    return code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
