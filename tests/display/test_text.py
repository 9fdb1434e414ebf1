import re
import subprocess
import sys

import pytest

from cpmodels import nonogram
from cpmodels.drawing.colours import paint
from cpmodels.nonogram import display
from cpmodels.nonogram.figure import Figure

ESCAPE = re.compile(r"\x1b\[[0-9;]*m")
STEPS = nonogram.Puzzle.from_picture(["##.", ".##", "###"], title="\x1b]0;owned\x07")
# The top left 2x2 can be swapped, and the rest is fixed.
SWAP = nonogram.Puzzle.from_picture(["#..", ".#.", "...", "###"])


@pytest.fixture(autouse=True)
def ordinary_terminal(monkeypatch):
    monkeypatch.delenv("COLORTERM", raising=False)
    monkeypatch.setenv("COLUMNS", "80")


def screen(text):
    """Each line as the (background, character) of each column."""
    runs = re.compile(r"48;([0-9;]+)m([^\x1b]*)\x1b\[0m")
    return [[(bg, c) for bg, run in runs.findall(line) for c in run] for line in text.split("\n")]


def test_a_piped_solution_is_just_its_rows():
    assert display.text(nonogram.solve(STEPS), terminal=False) == "##.\n.##\n###"


def test_a_terminal_gets_square_cells_in_ascii():
    text = display.text(nonogram.solve(STEPS), terminal=True)
    black, white = ("5;16", " "), ("5;231", " ")
    assert screen(text)[0] == [black] * 4 + [white] * 2
    assert ESCAPE.sub("", text) == "\n".join([" " * 6] * 3)


def test_cells_narrow_rather_than_wrap():
    picture = nonogram.Puzzle.from_picture(["#." * 30]).goal
    assert len(screen(display.text(picture, terminal=True))[0]) == 60


def test_exact_colours_where_the_terminal_has_them(monkeypatch):
    assert "48;5;196m" in paint(" ", "#fe0102")
    assert "48;5;244m" in paint(" ", "#808080")
    monkeypatch.setenv("COLORTERM", "truecolor")
    assert "48;2;254;1;2m" in paint(" ", "#fe0102")


def test_piped_solutions_are_followed_by_where_they_differ():
    result = nonogram.solve(SWAP)
    *solutions, comparison = display.text(result, terminal=False).split("\n\n")
    assert solutions == [str(solution) for solution in result.solutions]
    differing = {
        (r, c)
        for r, row in enumerate(comparison.split("\n")[1:])
        for c, char in enumerate(row)
        if char == "?"
    }
    assert differing == set(result.solutions[0].differences(result.solutions[1]))


def test_a_terminal_marks_just_the_cells_where_solutions_differ():
    result = nonogram.solve(SWAP)
    lines = screen(display.text(result, terminal=True))
    marked = {(r, c) for r in range(4) for c in range(3) if lines[r][2 * c][1] != " "}
    assert marked == set(result.solutions[0].differences(result.solutions[1]))


def test_marked_cells_are_bracketed_and_marked_lines_get_their_clues():
    lines = frozenset({STEPS.lines[1], STEPS.lines[3]})
    figure = Figure(STEPS, STEPS.goal, frozenset({(1, 1), (1, 2)}), lines)
    assert display.text(figure, terminal=False).split("\n") == [
        "   1 2 3",
        "1| # # .",
        "2| .[# #] < row 2: 2",
        "3| # # #",
        "   ^",
        "column 1: 1 1",
    ]


@pytest.mark.parametrize("terminal", [False, True])
def test_a_grid_whose_words_name_a_line_is_numbered(terminal):
    picture = nonogram.Puzzle.from_picture(["#" * 10 + "."] * 10).goal
    text = display.text(Figure(picture=picture, caption="See row 2."), terminal=terminal)
    lines = [line.rstrip() for line in ESCAPE.sub("", text).split("\n")]
    assert lines[:3] + lines[-1:] == [
        "                      1 1",
        "    1 2 3 4 5 6 7 8 9 0 1",
        " 1| # # # # # # # # # # .",
        "10| # # # # # # # # # # .",
    ]


@pytest.mark.parametrize("terminal", [False, True])
def test_only_printable_ascii_comes_out(terminal):
    palette = {"가": "#ff0000", "█": "#0000ff"}
    puzzle = nonogram.Puzzle.from_picture(["가█."], palette=palette, title=STEPS.title)
    for thing in (puzzle, puzzle.goal, nonogram.solve(puzzle), Figure(puzzle, caption="\x07")):
        assert re.fullmatch(r"[ -~\n]+", ESCAPE.sub("", display.text(thing, terminal=terminal)))


def test_a_puzzle_does_not_give_its_goal_away():
    assert "#" not in display.text(STEPS, terminal=False)


def test_text_loads_no_library():
    script = (
        "import sys, cpmodels.nonogram.display\n"
        "assert not {'PIL', 'numpy', 'reportlab', 'rich', 'ortools'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
