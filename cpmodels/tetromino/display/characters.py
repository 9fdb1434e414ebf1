"""A grid as ASCII text. Covered numbers are in brackets, and on a terminal, in colour too."""

from collections.abc import Mapping
from string import ascii_uppercase

from cpmodels.drawing.colours import paint, screen_width
from cpmodels.tetromino.board import PIECE_COLOURS, Board, Window, numeral, shades
from cpmodels.tetromino.shapes import Cell
from cpmodels.text import counted, printable

MAX_WHOLE_SIDE = 60
"""On a larger grid a piece would be hard to find, so each is shown with just its surroundings."""
MAX_CLOSE_UPS = 20
MAX_MAP_SIDE = 200


def text(board: Board, *, terminal: bool) -> str:
    """The board, with no final line end. Escape codes are used only if `terminal` is true."""
    placements, whole = board.placements, board.whole
    if board.is_tiling and placements:  # every number is covered, so they would show nothing
        return _letter_map(board, terminal)
    covered = shades(placements, len(PIECE_COLOURS))
    side = max(map(len, whole))
    fits = side <= MAX_WHOLE_SIDE
    if fits and terminal:
        fits = len(_table(board, whole, {}, False).partition("\n")[0]) < screen_width()
    parts = [_table(board, whole, covered, terminal)] if fits else _close_ups(board, terminal)
    if len(placements) > (1 if fits else MAX_CLOSE_UPS) and side <= MAX_MAP_SIDE:
        parts.append(_letter_map(board, terminal=False))
    return "\n\n".join(parts)


def _close_ups(board: Board, terminal: bool) -> list[str]:
    parts = []
    for number, placement in enumerate(board.placements[:MAX_CLOSE_UPS], 1):
        window, covered = board.around(placement), dict.fromkeys(placement.cells, 0)
        name = printable(placement.piece).encode("ascii", "backslashreplace").decode()
        parts.append(f"Piece {number}, {name}:\n{_table(board, window, covered, terminal)}")
    if rest := board.placements[MAX_CLOSE_UPS:]:
        parts.append(f"And {counted(len(rest), 'more piece')}.")
    return parts or [f"No piece is on the {len(board.grid)} rows by {len(board.grid[0])} columns."]


def _table(board: Board, window: Window, covered: Mapping[Cell, int], terminal: bool) -> str:
    """The numbers, with their rows and columns counted from 1."""
    numerals = {(r, c): numeral(board.grid[r][c]) for r in window.rows for c in window.columns}
    width = max(len(str(window.columns.stop)), *map(len, numerals.values()))
    margin = len(str(window.rows.stop))

    def entry(cell: Cell) -> str:
        if cell not in covered:
            return f" {numerals[cell]:>{width}} "
        bracketed = f"[{numerals[cell]:>{width}}]"
        return paint(bracketed, PIECE_COLOURS[covered[cell]]) if terminal else bracketed

    heads = "".join(f" {column + 1:>{width}} " for column in window.columns)
    lines = [f"{'':{margin}}  {heads}", f"{'':{margin}} +{'-' * (len(heads) - 1)}"]
    for row in window.rows:
        lines.append(f"{row + 1:>{margin}} |" + "".join(entry((row, c)) for c in window.columns))
    return "\n".join(line.rstrip() for line in lines)


def _letter_map(board: Board, terminal: bool) -> str:
    """The pieces as letters, which show where one ends and the next begins."""
    placements = board.placements
    letters = {cell: placement.piece for placement in placements for cell in placement.cells}
    if len(set(letters.values()) & set(ascii_uppercase)) < len(placements):  # no letter names each
        numbers = shades(placements, len(ascii_uppercase))
        letters = {cell: ascii_uppercase[number] for cell, number in numbers.items()}
    colours = shades(placements, len(PIECE_COLOURS)) if terminal else {}

    def entry(cell: Cell, value: int | None) -> str:
        letter = f"{letters.get(cell, 'x' if value is None else '.')} "
        return paint(letter, PIECE_COLOURS[colours[cell]]) if cell in colours else letter

    return "\n".join(
        "".join(entry((row, column), value) for column, value in enumerate(values)).rstrip()
        for row, values in enumerate(board.grid)
    )
