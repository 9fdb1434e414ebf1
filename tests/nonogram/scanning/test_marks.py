"""Marks on a page are a player's saved game, unless the user says that they are givens."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.pages import SCREEN, Cursor, Style, is_same, printed
from cpmodels import InputError, nonogram

HERE = Path(__file__).parent
MARKED = HERE / "marked-page.png"
MARKS = ["#????", "?????", "?????", "?????"]
KEY = nonogram.Puzzle.from_picture(["###..", "#.#.#", "#####", "#...#"])


def test_the_verdict_is_about_the_clues():
    with pytest.warns(UserWarning, match="marks in the grid leave one.*--marks givens"):
        scan = nonogram.scan(MARKED)
    assert (scan.result.status, scan.puzzle.givens) == ("multiple", None)
    assert scan.puzzle.saved.to_strings() == scan.to_dict()["saved"] == MARKS
    assert scan.result.solutions[0].to_strings()[0] == "#...."


def test_marks_as_givens(cli):
    record = json.loads(cli("nonogram", "scan", MARKED, "--marks", "givens", "--json").out)
    assert (record["status"], record["givens"], "saved" in record) == ("unique", MARKS, False)
    with pytest.raises(InputError, match="marks"):
        nonogram.scan(MARKED, marks="printed")


def test_a_marked_page_as_puzzle(cli):
    with pytest.warns(UserWarning, match="marks in the grid leave one"):
        assert json.loads(cli("nonogram", "solve", MARKED, "--json").out)["status"] == "multiple"
    assert "unique" in cli("nonogram", "solve", MARKED, "--marks", "givens").out
    assert "no effect" in cli("nonogram", "solve", "example:p98", "--marks", "givens").err


def test_a_wrong_mark(cli, tmp_path):
    printed(replace(KEY, givens=["????#", *MARKS[1:]]), Style()).save(page := tmp_path / "a.png")
    with pytest.warns(UserWarning, match="fit no solution"):
        nonogram.scan(page)
    assert json.loads(cli("nonogram", "hint", page, "--json").out)["kind"] == "mistake"
    scan = nonogram.scan(page, marks="givens")
    assert (scan.convincing, scan.result.status) == (False, "unknown")
    assert "not with the cells that are marked" in scan.result.reason


def test_a_highlighted_page_has_no_marks():
    scan = nonogram.scan(HERE / "highlighted-page.png", marks="givens")
    assert (scan.result.status, scan.puzzle.givens) == ("multiple", None)


@pytest.mark.parametrize(
    "style",
    [
        Style(cursor=Cursor(1, 3, "#3399ff", 0.5)),
        Style(cursor=Cursor(1, 3, opacity=0.6, has_lines=False)),
        Style(cursor=Cursor(2, 2), theme=SCREEN[-1]),
    ],
    ids=["strong", "one cell", "dark theme, on a row that its clue fills"],
)
def test_a_cursor_is_no_mark_and_hides_none(style):
    played = replace(KEY, givens=["##?.?", "#????", "#????", "??.??"])
    assert is_same(nonogram.scan(printed(played, style)).puzzle, played)
