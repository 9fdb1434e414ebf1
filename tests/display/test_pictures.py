import base64
import io
import random
import re
import zlib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from cpmodels import nonogram, tetromino
from cpmodels.drawing import fonts
from cpmodels.drawing.colours import ACCENT, channels
from cpmodels.drawing.shapes import Fill, Label, Strokes
from cpmodels.errors import InputError
from cpmodels.nonogram import display
from cpmodels.nonogram.display import page
from cpmodels.nonogram.display.page import draw
from cpmodels.nonogram.figure import CellLabel, Figure, figures_of

SVG = "{http://www.w3.org/2000/svg}"
PUZZLE = nonogram.Puzzle.from_picture(["##.#", ".#..", "...."])


def shapes(thing, kind):
    return [shape for shape in draw(figures_of(thing)).shapes if isinstance(shape, kind)]


def texts(thing):
    return [node.text for node in ElementTree.fromstring(display.svg(thing)).iter(f"{SVG}text")]


def pdf_page(path):
    """The page's size, and its drawing commands."""
    data = path.read_bytes()
    size = re.search(rb"MediaBox \[ 0 0 ([\d.]+) ([\d.]+)", data).groups()
    stream = re.findall(rb"stream\r?\n(.*?~>)", data, re.DOTALL)[-1]
    return [round(float(side)) for side in size], zlib.decompress(
        base64.a85decode(stream, adobe=True)
    )


def random_puzzle(side):
    chance = random.Random(0)
    return nonogram.Puzzle.from_picture([chance.choices([0, 1], k=side) for _ in range(side)])


@pytest.mark.parametrize(("side", "strides"), [(12, [1]), (400, [10, 25])])
def test_a_picture_whose_words_name_a_line_is_numbered(side, strides):
    picture = nonogram.Picture(((0,) * side,) * side)

    def numbers(caption):
        shapes = page.draw([Figure(picture=picture, caption=caption)]).shapes
        return {int(s.text) for s in shapes if isinstance(s, Label) and s.text.isdigit()}

    expected = {number for every in strides for number in range(every, side + 1, every)}
    assert numbers("Column 3 is empty.") == expected
    assert not numbers("Every column is empty.")


def test_a_label_lies_on_a_tile_of_its_colour(tmp_path):
    grid = nonogram.Picture(((-1,) * 4,) * 3)
    figure = Figure(PUZZLE, grid, labels=(CellLabel(1, 2, 1, "17"), CellLabel(1, 2, 0, "18")))
    label = [label for label in shapes(figure, Label) if label.text in ("17", "18")][-1]
    numbers = [each for each in shapes(figure, Label) if each.size == 10]
    assert (label.text, label.y, label.x) == ("17", numbers[1].y, numbers[5].x)
    tile = shapes(figure, Fill)[-1]
    assert (tile.colour, label.colour) == (PUZZLE.palette[1].rgb, "#ffffff")
    assert "17" in texts(figure)
    nonogram.save(figure, tmp_path / "figure.pdf")
    assert b"(17)" in pdf_page(tmp_path / "figure.pdf")[1]


@pytest.mark.parametrize("width", [2, 50])
def test_a_repair_is_drawn_before_and_after(width):
    repair = nonogram.repair(["#.".ljust(width, "."), ".#".ljust(width, ".")])
    before, after = (each for each in shapes(repair, Label) if each.text in ("Before", "After"))
    assert before.x < after.x if width == 2 else before.y < after.y
    figures = (
        Figure(picture=picture, marked_cells=frozenset(repair.changes), numbered=True)
        for picture in (repair.original, repair.picture)
    )
    old, new = (display.text(figure, terminal=False) for figure in figures)
    assert display.text(repair, terminal=False) == f"Before:\n{old}\n\nAfter:\n{new}"
    assert "Before" not in texts(nonogram.repair(repair.original, by="reveal"))


@pytest.mark.parametrize("format", ["svg", "png", "pdf"])
def test_a_picture_is_saved_to_an_open_file(tmp_path, format):
    nonogram.save(PUZZLE, path := tmp_path / f"by-path.{format}")
    nonogram.save(PUZZLE, memory := io.BytesIO(), format)
    with (named := tmp_path / f"opened.{format}").open("wb") as file:
        nonogram.save(PUZZLE, file)
    assert memory.getvalue() == named.read_bytes() == path.read_bytes()


def test_an_open_file_must_suit_the_format():
    nonogram.save(PUZZLE, text := io.StringIO(), "svg")
    assert text.getvalue() == display.svg(PUZZLE)
    for format in ("png", "pdf"):
        with pytest.raises(InputError, match="binary mode"):
            nonogram.save(PUZZLE, io.StringIO(), format)
    with pytest.raises(InputError, match='or a format such as format="png"'):
        nonogram.save(PUZZLE, io.BytesIO())
    with pytest.raises(InputError, match="format: expected"):
        nonogram.save(PUZZLE, io.BytesIO(), "gif")


def test_clues_stand_left_of_their_rows_and_above_their_columns():
    labels = shapes(PUZZLE, Label)
    top, left = min(label.y for label in labels), min(label.x for label in labels)
    rows = sorted((label.y, label.x, label.text) for label in labels if label.y > top)
    columns = sorted((label.x, label.text) for label in labels if label.y == top)
    assert [text for *_, text in rows] == ["2", "1", "1", "0"]
    assert [text for _, text in columns] == ["1", "2", "0", "1"]
    assert rows[0][1] == left < rows[1][1] == rows[2][1] < columns[0][0]


def test_every_fifth_rule_is_heavier():
    light, heavy = shapes(nonogram.Puzzle([[]] * 5, [[]] * 12), Strokes)[:2]
    upright = [[x for x, _, to_x, _ in rules.segments if x == to_x] for rules in (light, heavy)]
    assert heavy.width > light.width
    assert upright[1] == [upright[0][column] for column in (0, 5, 10, 12)]


def test_a_puzzle_is_drawn_without_its_goal_or_a_saved_game():
    spoilt = nonogram.Puzzle(PUZZLE.rows, PUZZLE.columns, goal=PUZZLE.goal, saved=PUZZLE.goal)
    assert display.svg(spoilt) == display.svg(nonogram.Puzzle(PUZZLE.rows, PUZZLE.columns))
    assert "#000000" not in display.svg(spoilt)
    assert "#000000" in nonogram.solve(spoilt)._repr_svg_()


def test_givens_and_unknown_lengths_are_drawn():
    puzzle = nonogram.Puzzle([["?"]], [[1], [], [1]], givens=["#.?"])
    assert "?" in texts(puzzle)
    assert [len(fill.boxes) for fill in shapes(puzzle, Fill) if fill.colour == "#000000"] == [1]
    diagonals = [
        s
        for each in shapes(puzzle, Strokes)
        for s in each.segments
        if s[0] != s[2] and s[1] != s[3]
    ]
    assert len(diagonals) == 2


def test_a_coloured_clue_lies_on_its_colour_and_can_be_read():
    puzzle = nonogram.Puzzle.from_picture(["ynn"], palette={"y": "#ffff00", "n": "#000080"})
    tiles = {fill.colour: len(fill.boxes) for fill in shapes(puzzle, Fill)}
    assert (tiles["#ffff00"], tiles["#000080"]) == (2, 3)
    on_yellow, on_navy = shapes(puzzle, Label)[:2]
    assert sum(channels(on_yellow.colour)) < 200 < 700 < sum(channels(on_navy.colour))


def test_differences_undecided_cells_and_marked_lines_stand_out():
    assert ACCENT not in display.svg(nonogram.solve(nonogram.example("p98")))
    assert ACCENT in display.svg(nonogram.solve(nonogram.example("ambiguous")))
    assert texts(nonogram.Picture(((1, -1, -1),))) == ["?", "?"]
    assert page.MARKED_LINE not in display.svg(PUZZLE)
    assert page.MARKED_LINE in display.svg(Figure(PUZZLE, marked_lines=frozenset(PUZZLE.lines[:1])))


def test_a_result_with_no_solution_gives_its_reason():
    result = nonogram.solve(nonogram.Puzzle([[3]], [[1]]))
    assert result.reason in " ".join(texts(result))


@pytest.mark.parametrize("title", ["<script>&amp;\"'", "a\x00\x1b\ud800\uffffb", "고양이", "Кот"])
def test_titles_stay_text(title):
    puzzle = nonogram.Puzzle([[1]], [[1]], title=title)
    root = ElementTree.fromstring(display.svg(puzzle).encode())
    assert {node.tag.removeprefix(SVG) for node in root.iter()} <= {
        *["svg", "title", "rect", "g", "text", "path"]
    }
    assert texts(puzzle)[0] == (title if title.isprintable() else "a b")


@pytest.mark.parametrize("title", ["word " * 10_000, "W" * 10_000, "猫" * 10_000])
def test_a_long_title_is_wrapped_and_cut_short(title):
    drawing = draw([Figure(nonogram.Puzzle([[1]], [[1]], title=title))])
    assert max(drawing.width, drawing.height) < 320
    assert drawing.shapes[3].text.endswith("...")


def test_a_png_shows_each_cell_in_its_colour(tmp_path):
    picture = nonogram.example("flower").goal or nonogram.solve(nonogram.example("flower")).solution
    nonogram.save(picture, tmp_path / "flower.PNG")
    with Image.open(tmp_path / "flower.PNG") as image:
        cell, margin = 44, 32
        for r, row in enumerate(picture):
            for c, colour in enumerate(row):
                centre = (margin + c * cell + cell // 2, margin + r * cell + cell // 2)
                assert image.getpixel(centre) == channels(picture.palette[colour].rgb)


def test_a_pdf_is_a4_with_its_clues_and_title_as_text(tmp_path):
    nonogram.save(nonogram.Puzzle([[12]], [[1]] * 12, title="Cat (old)"), tmp_path / "cat.pdf")
    size, commands = pdf_page(tmp_path / "cat.pdf")
    assert size == [595, 842]
    assert re.findall(rb"\((.*?)\) Tj", commands) == [rb"Cat \(old\)", b"12", *[b"1"] * 12]


def test_a_large_puzzle_gets_larger_paper(tmp_path):
    nonogram.save(random_puzzle(100), tmp_path / "large.pdf")
    assert min(pdf_page(tmp_path / "large.pdf")[0]) > 842


def test_with_no_fonts_installed_only_missing_letters_are_remarked_on(
    tmp_path, monkeypatch, recwarn
):
    monkeypatch.setattr(fonts, "_FILES", ())
    korean = nonogram.Puzzle([[1]], [[1]], title="고양이")
    nonogram.save(nonogram.Puzzle([[1]], [[1]], title="Cat"), tmp_path / "cat.png")
    nonogram.save(korean, tmp_path / "cat.pdf")
    assert not recwarn
    with pytest.warns(UserWarning, match="no font"):
        nonogram.save(korean, tmp_path / "cat.png")


def test_a_huge_grid_is_a_small_svg_and_says_what_it_leaves_out(tmp_path):
    puzzle = random_puzzle(400)
    svg = display.svg(Figure(puzzle, puzzle.goal))
    assert len(svg) < 200_000
    assert len(list(ElementTree.fromstring(svg).iter())) < 20
    assert "too many to draw" in svg
    with pytest.warns(UserWarning, match="no clues"):
        nonogram.save(puzzle, tmp_path / "huge.png")


def test_bad_requests_are_refused_and_write_nothing(tmp_path):
    with pytest.raises(InputError, match=r"\.svg, \.png, \.pdf"):
        nonogram.save(PUZZLE, tmp_path / "cat.gif")
    with pytest.raises(InputError, match="cannot write"):
        nonogram.save(PUZZLE, tmp_path / "missing" / "cat.svg")
    with pytest.raises(InputError, match="to draw"):
        nonogram.save("cat", tmp_path / "cat.svg")
    assert not list(tmp_path.iterdir())


def test_the_readme_shows_what_the_product_draws():
    """To renew it: cpmodels nonogram solve example:cat -o docs/images/cat.svg"""
    committed = Path(__file__).parents[2] / "docs" / "images" / "cat.svg"
    assert committed.read_text() == display.svg(nonogram.solve(nonogram.example("cat")))


def test_what_draws_itself_has_a_png_for_untrusted_notebooks(recwarn):
    puzzle = nonogram.Puzzle([[1], [1]], [[1], [1]], title="no font has \U0010fffd")
    grid = tetromino.example("statement")
    for thing in (puzzle, nonogram.solve(puzzle), nonogram.count(puzzle), tetromino.solve(grid)):
        png, size = thing._repr_png_()
        assert f'width="{size["width"]}' in thing._repr_svg_()
        assert Image.open(io.BytesIO(png)).width == 2 * size["width"]
    assert not [warning for warning in recwarn if "font" in str(warning.message)]
