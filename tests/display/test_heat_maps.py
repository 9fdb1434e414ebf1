import re
from xml.etree import ElementTree

import pytest

from cpmodels import tetromino
from cpmodels.drawing import PICTURE_SUFFIXES
from cpmodels.drawing.colours import channels
from cpmodels.drawing.shapes import Fill, Label, Strokes
from cpmodels.drawing.svg import render
from cpmodels.tetromino import display
from cpmodels.tetromino.board import Board, shades

T = ((0, 0), (0, 1), (0, 2), (1, 1))


def result_of(grid, *pieces, name="T"):
    placements = tuple(tetromino.Placement(name, cells) for cells in pieces)
    total = sum(grid[row][column] for cells in pieces for row, column in cells)
    answer = tetromino.Answer(total, placements)
    return tetromino.Result(tetromino.Puzzle(grid), "optimal", (answer,), total, 0.0)


def moved(cells, down, across):
    return tuple((row + down, column + across) for row, column in cells)


def shapes(board, kind):
    return [shape for shape in display.draw(board).shapes if isinstance(shape, kind)]


def test_text_brackets_the_covered_numbers():
    result = result_of([[5, 10, 7], [None, 9, -1]], T)
    plain = display.text(result._board_(), terminal=False)
    assert plain.split("\n") == [
        "     1   2   3",
        "  +-----------",
        "1 |[ 5][10][ 7]",
        "2 |  x [ 9] -1",
    ]
    coloured = display.text(result._board_(), terminal=True)
    assert coloured != plain == re.sub(r"\x1b\[[0-9;]*m", "", coloured)


def test_text_tells_touching_pieces_apart():
    result = result_of([[1] * 4] * 3, T, ((1, 2), (2, 1), (2, 2), (2, 3)))
    assert display.text(result._board_(), terminal=False).endswith("A A A .\n. A B .\n. B B B")


def test_a_tiling_is_shown_by_its_pieces():
    board = [[1, 1, 1, 1, 1], [None, 1, None, 1, 1]]
    named = tetromino.solve(tetromino.Puzzle(board, "T,O", cover=True))._board_()
    plain, coloured = (display.text(named, terminal=terminal) for terminal in (False, True))
    assert plain == "T T T O O\nx T x O O"
    assert coloured.count("\x1b[0m") == 8
    assert [label.text for label in shapes(named, Label) if label.text.isdecimal()] == []
    alike = tetromino.solve(tetromino.Puzzle([[1, 2, 3, 4]] * 2, "O:2", cover=True))._board_()
    assert display.text(alike, terminal=False) == "A A B B\nA A B B"
    assert len({fill.colour for fill in shapes(alike, Fill)}) == 2


def test_touching_pieces_differ_even_when_shades_come_round_again():
    pieces = [tetromino.Placement("dot", (cell,)) for cell in [(0, 0), (5, 5), (7, 7), (0, 1)]]
    chosen = shades(pieces, 3)
    assert chosen[0, 0] != chosen[0, 1]


def test_on_a_large_grid_text_shows_just_the_surroundings_of_a_piece():
    result = result_of([[3] * 200] * 200, moved(T, 100, 150), name="\x1b[2J가")
    text = display.text(result._board_(), terminal=False)
    assert re.fullmatch(r"[ -~\n]+", text)
    assert [line.split()[0] for line in text.split("\n")[3:]] == [*map(str, range(99, 105))]
    assert text.count("[  3]") == 4


def test_larger_numbers_are_darker():
    board = Board([[-5, 0, 5, 20]], is_tiling=False)
    brightness = [sum(channels(fill.colour)) for fill in shapes(board, Fill)[:4]]
    assert brightness == sorted(set(brightness), reverse=True)
    assert [label.text for label in shapes(board, Label)] == ["-5", "0", "5", "20", "-5 to 20"]


def test_a_piece_is_outlined():
    outline = shapes(result_of([[1, 2, 3], [4, 5, 6]], T)._board_(), Strokes)[-1]
    assert len(set(outline.segments)) == 10


def test_a_huge_grid_is_a_small_svg_with_a_close_up():
    grid = [list(range(row, row + 900)) for row in range(900)]
    svg = render(display.draw(result_of(grid, moved(T, 500, 600))._board_()))
    assert len(list(ElementTree.fromstring(svg).iter())) < 200
    assert "Rows 499 to 504, columns 599 to 605" in svg
    assert ">1100<" in svg


@pytest.mark.parametrize("suffix", PICTURE_SUFFIXES)
@pytest.mark.parametrize("grid", [[[None]], [[7]], [[10**5000, -(10**5000)]], [[1, 2] * 1000]])
def test_odd_grids_can_be_saved(tmp_path, grid, suffix):
    result = tetromino.Result(tetromino.Puzzle(grid), "impossible", (), None, 0.0, "no room")
    tetromino.save(result, tmp_path / f"grid{suffix}")
    start = {".svg": b"<svg", ".png": b"\x89PNG", ".pdf": b"%PDF"}[suffix]
    assert (tmp_path / f"grid{suffix}").read_bytes().startswith(start)
