"""The clues of games and of boards in play, and what the user can say about a page."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from benchmarks.pages import (
    SCREEN,
    Marking,
    Style,
    faces,
    is_same,
    printed,
    random_puzzle,
    together,
)
from cpmodels import InputError, nonogram

PAGE = Path(__file__).with_name("printed-puzzle.png")
PICTURE = ["###..", "#.#.#", "#####", "#...#"]
KEY = nonogram.Puzzle.from_picture(PICTURE, goal=None)
WIDE_PICTURE = ["###########.#", "#.#.#.######.", "#.##.##.#.###", "############.", "#.#..###..###"]
WIDE = nonogram.Puzzle.from_picture(WIDE_PICTURE, goal=None)
PLAYED = replace(WIDE, saved=["?" * 13, *WIDE_PICTURE[1:4], "?" * 13])


@pytest.mark.parametrize(
    "style",
    [
        Style("pills", space=0.3, clue_ink="#1f3f8f", marking=Marking(done="greyed")),
        Style("boxed", theme=SCREEN[-1], marking=Marking(done="greyed")),
        Style("open", marking=Marking(done="struck", sign_colour="#e02020")),
    ],
    ids=["close digits in pills", "greyed on a dark theme", "struck out"],
)
def test_clues_that_are_done_with(style):
    scan = nonogram.scan(printed(PLAYED, style))
    assert (scan.puzzle.rows, scan.puzzle.columns) == (WIDE.rows, WIDE.columns)
    assert scan.convincing


def test_rows_whose_only_gaps_are_within_numbers():
    puzzle = nonogram.Puzzle.from_picture(["#" * 10 + "."] * 4, goal=None)
    monospaced = next((face for face in faces()[1:] if "LiberationMono" in face), None)
    assert is_same(
        nonogram.scan(printed(puzzle, Style("open", monospaced, cell=50))).puzzle, puzzle
    )


@pytest.mark.parametrize("name", ["phone-close-digits", "phone-in-play", "finished-no-crosses"])
def test_real_games(corpus, name):
    path = corpus.parent / "pages" / "played" / f"{name}.png"
    scan, puzzle = nonogram.scan(path), nonogram.read(path.with_suffix(".json"))
    assert (scan.puzzle.rows, scan.puzzle.columns) == (puzzle.rows, puzzle.columns)


def test_the_size_picks_one_of_two_puzzles():
    page = together(*(printed(puzzle, Style(cell=24)) for puzzle in (WIDE, KEY)), gap=60)
    assert is_same(nonogram.scan(page, size=(5, 4)).puzzle, KEY)


def test_the_size_adds_a_line_that_was_cut_off(cli, tmp_path):
    puzzle = nonogram.Puzzle.from_picture([*PICTURE, "....."], goal=None)
    page = printed(puzzle, Style(cell=24))
    page.crop((0, 0, page.width, page.height - 44)).save(path := tmp_path / "page.png")
    with pytest.warns(UserWarning, match="seems to be 5x4; reading it as 5x5"):
        done = cli("nonogram", "solve", path, "--size", "5x5")
    assert done.out.split()[:5] == [*PICTURE, "....."]


def test_the_number_of_colours(cli, tmp_path):
    puzzle = random_puzzle(random.Random(0), 6, 5, colours=2)
    printed(puzzle, Style(cell=24)).save(path := tmp_path / "page.png")
    assert is_same(nonogram.scan(path, colours=2).puzzle, puzzle)
    assert "palette" not in json.loads(cli("nonogram", "scan", path, "--colours", 1, "--json").out)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": "5 by 4"}, "size: expected WIDTHxHEIGHT"),
        ({"size": (500, 400)}, "seems to be 5x4, and cannot be read as 500x400"),
        ({"colours": 0}, "colours: expected a whole number"),
        ({"colours": 3}, "do not have 3 different colours"),
        ({"page": 2}, "holds 1 page, so there is no page 2"),
    ],
)
def test_what_cannot_be_so(options, message):
    with pytest.raises(InputError, match=message):
        nonogram.scan(PAGE, **options)


def test_changing_a_number():
    misprinted = replace(KEY, rows=((4,), (1, 1), (5,), (2,)))
    scan = nonogram.scan(printed(misprinted, Style(cell=24))).with_number("row", 0, 0, 3)
    assert (scan.convincing, scan.result.status) == (False, "unknown")
    scan = scan.with_number("row", 1, 2, 1).with_number("row", 3, 0, [1, 1])
    assert (scan.convincing, scan.result.solution.to_strings()) == (True, PICTURE)
    assert scan.remarks() == [
        "row 1, number 1: read as 4, corrected to 3",
        "row 2, number 3: read as nothing, corrected to 1",
        "row 4, number 1: read as 2, corrected to 1 1",
    ]
    assert ">4&gt;3<" in scan._repr_svg_()
    assert scan.with_number("column", 2, 0, 0).puzzle.columns[2] == ()
    for arguments in [("rows", 0, 0, 1), ("row", 4, 0, 1), ("row", 0, 2, 1), ("row", 0, 0, -1)]:
        with pytest.raises(InputError, match="expected"):
            scan.with_number(*arguments)


def test_no_solution_is_shown(cli, tmp_path):
    done = cli("nonogram", "scan", PAGE, "--no-solution", "-o", picture := tmp_path / "a.png")
    assert (done.code, "#" in done.out) == (0, False)
    assert "row 2: 1 1 1\n" in done.out
    assert "unique: there is just one solution" in done.out
    cli("nonogram", "scan", PAGE, "-o", spoiled := tmp_path / "b.png")
    dark = [sum(Image.open(path).convert("L").histogram()[:99]) for path in (picture, spoiled)]
    assert dark[0] < dark[1] / 2

    done = cli("nonogram", "scan", PAGE, "--no-solution", "--json", "-o", tmp_path / "a.json")
    record = json.loads(done.out)
    assert (record["status"], record["solutions"]) == ("unique", [])
    assert nonogram.read(tmp_path / "a.json").goal is None
