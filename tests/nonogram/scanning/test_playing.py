"""Boards in play: their marks in many styles, and hints drawn on the page."""

import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from benchmarks.pages import SCREEN, Cursor, Marking, Style, photographed, printed
from cpmodels import InputError, nonogram
from cpmodels.nonogram.scanning.progress import scan_progress

PICTURE = ["..###.", "#####.", "######", "#.###.", "#..##.", "...#.#"]
KEY = nonogram.Puzzle.from_picture(PICTURE, goal=None)
STARTED = ["..###.", "#####.", "??????", "?.#???", "??????", "??.???"]
PALE = Marking(fill_colour="#8fc1f0")


def page_of(marks, **style):
    return printed(replace(KEY, saved=marks), Style(**style))


def marks_on(page):
    saved = scan_progress(KEY, page).puzzle.saved
    return saved and saved.to_strings()


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("marks", "style"),
    [
        ([row.replace(".", "?") for row in STARTED], {"theme": SCREEN[-2]}),
        (STARTED, {"marking": PALE, "cursor": Cursor(3, 1, "#3399ff")}),
        (STARTED, {"layout": "frames", "marking": Marking("inset", "#96789f", "disc")}),
        (STARTED, {"aspect": 1.25, "marking": Marking(sign="dot", stars=3)}),
        (PICTURE, {"layout": "open", "marking": Marking("merged")}),
    ],
    ids=["dark theme", "pale fills and a cursor", "discs", "oblong, with stars", "hidden rules"],
)
def test_marks_in_a_game(marks, style):
    assert marks_on(page_of(marks, **style)) == marks


def test_pencil_on_paper():
    page = page_of(STARTED, cell=50, marking=Marking("shaded", "#55555a", "cross", "#55555a"))
    assert marks_on(photographed(page, random.Random(1))) == STARTED


def test_the_clues_say_that_a_cross_is_the_fill():
    crosses = [row.replace(".", "?").replace("#", ".") for row in PICTURE]
    assert marks_on(page_of(crosses)) == [row.replace(".", "?") for row in PICTURE]


def test_a_doubtful_mark_is_listed_and_is_no_mistake():
    scan = nonogram.scan(page_of(["#?????", *["??????"] * 5], marking=PALE))
    assert scan.to_dict()["doubtful_marks"] == [[0, 0]]
    assert scan.remarks() == ["1 doubtful mark: row 1, column 1"]
    assert scan.hint().kind == "line"


def test_a_lone_pale_fill_that_the_clues_force_is_kept():
    marks = ["??#???", *["??????"] * 5]
    game = scan_progress(KEY, page_of(marks, marking=PALE))
    assert (game.puzzle.saved.to_strings(), game.doubtful_marks) == (marks, ((0, 2),))


def test_specks_in_the_paper_are_no_marks(corpus):
    scan = nonogram.scan(corpus.parent / "pages" / "magazine-curved.jpg")
    assert (scan.puzzle.saved, scan.doubtful_marks) == (None, ())


def test_empty_last_rows_beyond_the_fills():
    puzzle = nonogram.Puzzle.from_picture(["#######"] * 3 + ["..#####", "...####"] + ["." * 7] * 3)
    played = replace(puzzle, saved=[row.replace(".", "?") for row in puzzle.goal.to_strings()])
    style = Style("zebra", cell=40, theme=SCREEN[-2], marking=Marking("inset"))
    assert nonogram.scan(printed(played, style)).puzzle.rows == puzzle.rows


def test_marks_without_their_clues():
    page = page_of(STARTED)
    board = page.crop((page.width - 7 * 36 - 4, page.height - 7 * 36 - 4, *page.size))
    assert marks_on(board.rotate(90, expand=True)) == STARTED
    with pytest.raises(InputError, match="no grid of the puzzle's size, which is 2x2"):
        scan_progress(nonogram.Puzzle.from_picture(["#.", "##"]), page)


def test_the_picture_adds_only_the_step(here):
    game = scan_progress(KEY, page_of(STARTED))
    hint = game.hint()
    assert hint.to_dict() == nonogram.hint(KEY, STARTED).to_dict()
    nonogram.save(hint, "step.png")
    nonogram.save(replace(hint, cells=(), lines=()), "bare.png")
    step, bare = (np.asarray(Image.open(name)) for name in ("step.png", "bare.png"))
    (line,) = hint.lines
    changed = (step != bare).any(axis=(1 if line.axis == "row" else 0, 2))
    assert 0 < changed.mean() < 1 / KEY.width


def test_hint_draws_a_mistake_in_a_new_file(cli, here):
    page_of(["#.###.", *STARTED[1:]]).save("page.png")
    Path("page-hint.png").write_text("mine")
    done = cli("nonogram", "hint", "page.png")
    assert (done.code, "Row 1, column 1 is wrong" in done.out) == (0, True)
    assert "page-hint-2.png" in done.out
    assert Image.open("page-hint-2.png").info["Title"].startswith("Hint")
    assert Path("page-hint.png").read_text() == "mine"


def test_a_page_as_progress(cli, here):
    nonogram.write(KEY, "key.json")
    page_of([row.replace(".", "?") for row in PICTURE]).save("done.png")
    command = "nonogram", "hint", "key.json", "--progress", "done.png"
    record = json.loads(cli(*command, "--json").out)
    assert (record["kind"], record["doubtful_marks"]) == ("solved", [])
    assert [cli(*command, "-o", name).code for name in ("a.png", "a.png", "done.png")] == [0, 0, 2]
    assert sorted(path.name for path in here.iterdir()) == ["a.png", "done.png", "key.json"]


def test_scan_replaces_its_own_picture(cli, here):
    page_of(STARTED).save("page.jpg")
    assert [cli("nonogram", "scan", "page.jpg", "-o", "a.png").code for _ in range(2)] == [0, 0]
