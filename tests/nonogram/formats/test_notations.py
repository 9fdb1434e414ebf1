"""Clues as other programs, spreadsheets and people keep them. `faults/` has a file of each kind."""

import random
import warnings
from dataclasses import replace
from io import BytesIO
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from cpmodels import InputError, nonogram
from cpmodels.nonogram import formats
from cpmodels.nonogram.formats.writing import serialise
from cpmodels.nonogram.making.images import open_image
from tests.nonogram.formats.samples import NOTATIONS, PLAIN, clues

FAULTS = Path(__file__).with_name("faults")


def puzzle_of(picture):
    return nonogram.Puzzle.from_picture(picture.split())


KEY = clues(puzzle_of("###.. #.#.# ##### #...#"))
FLAG = clues(puzzle_of("##.# .#.. ##.."))
DUO = clues(puzzle_of("rrg rgg"))
BOAT_PICTURE = (
    "....#..... ....##.... ....###... ....####.. ....#####. "
    "....#..... ########## .########. ..######.. .#.#..#.#."
)
BOAT = clues(puzzle_of(BOAT_PICTURE))
CORNER = clues(puzzle_of("## #."))


def heard(read, *arguments, **options):
    """The puzzle, and all the notices."""
    with warnings.catch_warnings(record=True, action="always") as notices:
        return read(*arguments, **options), "\n".join(str(n.message) for n in notices)


@pytest.mark.parametrize(
    ("name", "right", "notice"),
    [
        ("misread/comma-ends-clue.txt", KEY, "read as 5x4, with a comma at the end"),
        ("misread/comma-ends-clue-colour.toml", DUO, "with a comma at the end"),
        ("misread/blank-as-spacing.txt", KEY, "read as 5x4, with blank lines as spacing"),
        ("misread/count-prefixed.txt", KEY, "--format mk: height|its number of blocks"),
        ("misread/clue-list.csv", FLAG, "first group for the rows"),
        ("misread/clue-sheet.csv", FLAG, ""),
        ("misread/misspelt-key.json", (((1,), (1,)),) * 2, "'given' was ignored.*'givens'"),
        ("misread/longer-key.non", CORNER, ""),
        ("misread/exif-rotated.png", (((1,), (), ()), ((1,),)), ""),
        ("misread/rule-every-five.txt", BOAT, "first group for the rows"),
        ("misread/rule-every-five-headed.txt", BOAT, ""),
        ("misread/letter-ink.txt", clues(puzzle_of("..##.. .####. ##..## .#..#.")), ""),
        ("misread/goal-disagrees.non", KEY, "goal does not meet its clues, first in row 4"),
        ("refused/ampersand.txt", BOAT, "first group for the rows"),
        ("refused/clues-then-answer.txt", BOAT, "--format nin"),
        ("refused/drawn-grid.txt", BOAT, ""),
        ("refused/horizontal-vertical.json", BOAT, "`horizontal` for the rows"),
        ("refused/padded-python.txt", KEY, ""),
        ("refused/padded.dzn", KEY, ""),
        ("refused/padded.json", KEY, ""),
        ("refused/padded.param", KEY, ""),
        ("refused/other-keys.json", KEY, ""),
        ("refused/nested-keys.json", KEY, ""),
        ("refused/other-headings.txt", KEY, ""),
        ("refused/two-bare-groups.txt", KEY, "first group for the rows"),
        ("refused/scala-lists.txt", KEY, ""),
        ("refused/letters.txt", KEY, ""),
        ("refused/key-starts-with-width.non", CORNER, ""),
        ("refused/trailing-mark.non", CORNER, ""),
        ("foreign/packed.json", KEY, ""),
    ],
)
def test_faults(name, right, notice):
    with warnings.catch_warnings(action="error"):
        if notice:
            with pytest.warns(UserWarning, match=notice):
                assert clues(nonogram.read(FAULTS / name)) == right
        else:
            assert clues(nonogram.read(FAULTS / name)) == right


@pytest.mark.parametrize(
    "path",
    sorted({*FAULTS.glob("foreign/*")} - {FAULTS / "foreign/packed.json"}),
    ids=lambda p: p.name,
)
def test_an_unknown_notation_gets_one_message(path):
    with pytest.raises(InputError, match="this notation is unknown") as error:
        nonogram.read(path)
    typed = str(error.value).split("`")
    assert clues(nonogram.parse(f"{typed[1]}\n{typed[3]}")) == FLAG


def test_titles():
    for above in ("Three rows\n", "Three rows\nrows:\n"):
        assert nonogram.parse(f"{above}[[1],[1],[1]] [[3]]").title == "Three rows"
    assert nonogram.read(FAULTS / "misread/longer-key.non").title == "Flag"
    assert nonogram.read(FAULTS / "refused/padded.json").title == "key"
    for name in ("padded.param", "padded.dzn", "padded-python.txt", "scala-lists.txt"):
        assert nonogram.read(FAULTS / "refused" / name).title == ""


@pytest.mark.parametrize("text", NOTATIONS)
def test_notations(text):
    assert clues(heard(nonogram.parse, text)[0]) == FLAG


def joined(group, within=" ", between="\n"):
    return between.join(within.join(map(str, clue)) or "0" for clue in group)


def padded(group):
    width = max(1, *map(len, group))
    return [[0] * (width - len(clue)) + list(clue) for clue in group]


def in_fives(group, between="\n", after="\n\n"):
    return after.join(joined(group[n : n + 5], " ", between) for n in range(0, len(group), 5))


def headed(rows, columns):
    return f"rows =\n{rows}\ncolumns =\n{columns}"


def as_printed(rows, columns, separator=","):
    left = len(padded(rows)[0])
    lines = [[0] * left + list(line) for line in zip(*padded(columns), strict=True)]
    lines += [clue + [0] * len(columns) for clue in padded(rows)]
    return "".join(separator.join(str(n or "") for n in line) + "\n" for line in lines)


def side_by_side(rows, columns):
    cells = [joined(group).split("\n") for group in (rows, columns)]
    return "Rows;Columns\n" + joined(zip_longest(*cells, fillvalue=""), ";")


def drawn(rows, columns, bar="|", cell="."):
    left = len(padded(rows)[0])
    lines = [([""] * left, line) for line in zip(*padded(columns), strict=True)]
    lines += [(clue, [cell] * len(columns)) for clue in padded(rows)]
    halves = [["".join(f"{n or '':>3}" for n in half) for half in line] for line in lines]
    return "A puzzle, drawn\n" + "\n".join(f" {bar}".join(line).rstrip() for line in halves)


def counted(group):
    return [[len(clue), *clue] for clue in group]


WRITERS = {
    "bare": lambda r, c: f"{joined(r)}\n\n{joined(c)}",
    "bare, ruled": lambda r, c: f"{in_fives(r)}\n\n\n{in_fives(c)}",
    "list": lambda r, c: f"{joined(r, ',')}\n,,\n{joined(c, ',')}",
    "commas": lambda r, c: headed(*(in_fives(group, ", ", ",\n") for group in (r, c))),
    "commas within": lambda r, c: headed(joined(r, ","), joined(c, ",")),
    "ruled": lambda r, c: headed(in_fives(r), in_fives(c)),
    "width first": lambda r, c: f"{len(c)} {len(r)}\n{joined(r)}\n{joined(c)}",
    "height first": lambda r, c: f"{len(r)} {len(c)}\n{joined(r)}\n\n{joined(c)}",
    "counted": lambda r, c: f"{len(r)} {len(c)}\n{joined(counted(r))}\n{joined(counted(c))}",
    "padded": lambda r, c: f"col_rules = {padded(c)}\nrow_rules = {padded(r)}",
    "padded lines": lambda r, c: f"{joined(padded(r))}\n\n{joined(padded(c))}",
    "printed": as_printed,
    "printed with tabs": lambda r, c: as_printed(r, c, "\t"),
    "drawn": drawn,
    "drawn with a bar alone": lambda r, c: drawn(r, c, cell=""),
    "drawn with no grid": lambda r, c: drawn(r, c, "", ""),
    "dashes": lambda r, c: "\n\n".join(in_fives(group, after="\n-\n") for group in (r, c)),
    "stars": lambda r, c: headed(*(in_fives(group, after="\n* * *\n") for group in (r, c))),
    "ampersand": lambda r, c: f"{joined(r)}\n&\n{joined(c)}",
    "side by side": side_by_side,
}


def random_clues(chance):
    """With no empty line, which some of the notations cannot tell from a margin."""
    width, height = chance.sample(range(11, 26), 2)
    while True:
        cells = [[int(chance.random() < 0.55) for _ in range(width)] for _ in range(height)]
        rows, columns = clues(nonogram.Puzzle.from_picture(cells))
        if all(rows + columns):
            return list(rows), list(columns)


@pytest.mark.parametrize("slip", [0, 1, -1, 20], ids="slip of {}".format)
@pytest.mark.parametrize("notation", WRITERS)
def test_any_puzzle_reads_as_typed_even_with_a_typo(notation, slip):
    chance = random.Random(0)
    for _ in range(12):
        rows, columns = random_clues(chance)
        group = chance.choice([rows, columns])
        n = chance.choice([n for n, clue in enumerate(group) if clue[0] > 1])
        group[n] = (group[n][0] + slip, *group[n][1:])
        text = WRITERS[notation](rows, columns)
        assert clues(heard(nonogram.parse, text)[0]) == (tuple(rows), tuple(columns)), text


def test_a_typo_that_keeps_the_totals_is_not_read_away():
    puzzle = nonogram.parse("rows\n1,1\n1,1\n2\ncolumns\n3\n0\n1,1\n1")
    assert (puzzle.width, puzzle.height) == (4, 3)


def test_a_small_list_with_a_typo_is_not_a_picture():
    puzzle, notice = heard(nonogram.parse, "1,\n1,\n2,\n,\n1,1\n3,\n0,\n1,\n")
    assert clues(puzzle) == (((1,), (1,), (2,)), FLAG[1])
    assert "first group for the rows" in notice


@pytest.mark.parametrize("chars", [".#", ".rg", ".ABCDEFGHIJKLMNOP"])
def test_art_gives_what_the_constructor_does(chars):
    chance = random.Random(0)
    rows = ["".join(chance.choices(chars, k=30)) for _ in range(20)]
    assert nonogram.parse("\n".join(rows), format="art") == nonogram.Puzzle.from_picture(rows)


def test_two_sound_readings_get_a_notice():
    puzzle, notice = heard(nonogram.parse, "rows\n1\n\n1\ncolumns\n1\n1")
    assert puzzle.rows == ((1,), (), (1,))
    assert "read as 2x3, with blank lines as empty lines" in notice


@pytest.mark.parametrize(
    "text",
    [
        "BA A B\nAA B A A\n\nB A\nB A\n",
        "p(flag, [[2,1],[1],[2]], [[1,1],[3],[1]]).\np(corner, [[2],[1]], [[2],[1]]).",
        "rows = [[2,1],[1],[2]]\ncols = [[1,1],[3],[1]]\n\ncols = [[2],[1]]\nrows = [[2],[1]]",
        '{"all": [{"rows": [[2,1],[1],[2]], "cols": [[1,1],[3],[1]]},'
        '{"rows": [[2],[1]], "cols": [[2],[1]]}]}',
    ],
)
def test_several_puzzles_in_a_file(text):
    first, second = (entry.load() for entry in formats.entries_in(text, "set"))
    assert (first.rows, clues(second)) == (FLAG[0], CORNER)


@pytest.mark.parametrize(
    "text",
    [
        "horizontal = [[2,1],[1],[2]]\nvertical = [[1,1],[3],[],[1]]",
        "Horizontal:\n2 1\n1\n2\n\nVertical:\n1 1\n3\n0\n1",
        "clues[0] = [[2,1],[1],[2]]\nclues[1] = [[1,1],[3],[],[1]]",
        '{"row_hints": [[[1,1],[1,2]],[[2,1]]], "col_hints": [[[2,1]],[[1,2],[1,1]]]}',
        '{"row_hints": [[1],[2]], "row_colors": [[1],[2]], "col_hints": [[2],[1]]}',
        '{"name": "a package", "version": "1.0"}',
        "1\n3 4\n2 1\n1\n2\n\n1 1\n3\n0\n1",
        "4 3\n2 1\n1\n\n1 1\n3\n0\n1",
        "3 4 2\n2 1\n1\n2\n\n1 1\n3\n0\n1",
        "size 3\n3 0\n2 0\n1 0\n1 0\n3 0\n2 0",
        "0,3\n0,2\n0,1\n1,1\n0,3\n0,2",
        "0 7 0\n5 0 9",
        "DEAR READER\nGOOD BYE",
        "10 20 30\n40 50 60\n\n70 80 90\n10 20 30",
        "def f(x):\n    return g(h(1), k(2))\n",
    ],
)
def test_what_is_unclear_gets_no_verdict(text):
    with pytest.raises(InputError):
        [entry.load() for entry in formats.entries_in(text, "text")]


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("0,2,2\n1,0,3\n", "numbers above 1 taken as colours"),
        ('width 1\nheight 1\nrows\n1\ncolumns\n1\ngivens "1"', "'givens' was ignored"),
        ('titel "A"\nwidth 1\nheight 1\nrows\n1\ncolumns\n1', "did you mean 'title'"),
        ('{"rows": [[1]], "columns": [[1]], "pallete": []}', "did you mean 'palette'"),
        ('{"row_clues": [[1]], "col_clues": [[1]], "givens": ["#"]}', "'givens' was ignored"),
        ("rows = 3; cols = 1; row_rules = [[1],[0]]; col_rules = [[1]]", "says 1x3, but"),
        ("width 2\nheight 1\nrows\n1*,1+\ncolumns\n1*\n1+", "marks .* were ignored"),
    ],
)
def test_notices(text, notice):
    with pytest.warns(UserWarning, match=notice):
        nonogram.parse(text)


@pytest.mark.parametrize("format", ["typed", "nin", "cwd"])
@pytest.mark.parametrize("between", ["", "\n", "\nSolution:\n", "------\n"])
def test_a_picture_below_the_clues_is_the_goal(format, between):
    text = PLAIN[format] + between + PLAIN["art"]
    assert heard(nonogram.parse, text)[0] == puzzle_of(PLAIN["art"])
    assert "does not meet" in heard(nonogram.parse, text.replace("##..", "###."))[1]
    with pytest.raises(InputError, match="to be 4x3 like them, not 4x4"):
        heard(nonogram.parse, text + "....")


@pytest.mark.parametrize("format", ["non", "xml", "json"])
def test_a_goal_is_compared_with_the_clues(format):
    puzzle = nonogram.Puzzle([["?"], [1]], [[2], [1]], goal=["##", "#."])
    if format != "non":
        assert heard(nonogram.parse, serialise([puzzle], format, "out")) == (puzzle, "")
    wrong = replace(puzzle_of("## #."), goal=["##", ".#"])
    assert "first in column 1" in heard(nonogram.parse, serialise([wrong], format, "out"))[1]


@pytest.mark.parametrize("slip", ["l", "O", "lO", "l 1", "I"])
@pytest.mark.parametrize(("cell", "place"), [(",,1,,,", "line 1"), ("2,1,,,,", "line 3")])
def test_a_letter_among_the_clues_of_a_sheet_is_named(slip, cell, place):
    text = ",,1,,,\n,,1,3,0,1\n2,1,,,,\n,1,,,,\n,2,,,,\n"
    with pytest.raises(
        InputError, match=f"{place}: expected a block length in cell ., not '{slip}'"
    ):
        nonogram.parse(text.replace(cell, cell.replace("1", slip)))


def test_a_word_in_place_of_a_number_in_a_sheet_is_named():
    assert "took 'NaN'" in heard(nonogram.parse, ",,1,,,\n,,1,NaN,0,1\n2,1,,,,\n,1,,,,\n,2,,,,")[1]


def test_a_blank_line_in_a_sheet_is_an_empty_row():
    assert nonogram.parse("\t1\t1\n\t1\n2\n\n1\n").rows == ((2,), (), (1,))


def test_horizontal_is_read_as_the_rows_of_a_square():
    puzzle, notice = heard(nonogram.parse, "Vertical\n1\n2\nHorizontal\n2\n1")
    assert clues(puzzle) == clues(puzzle_of("## .#"))
    assert "`horizontal` for the rows" in notice


def test_a_title_is_named_if_the_clues_below_it_do_not_add_up():
    assert "took 'l 1' for a title" in heard(nonogram.parse, "l 1\n2\n2\n\n2 1\n2\n1")[1]


def test_a_dash_is_an_empty_line_where_the_picture_needs_one():
    assert clues(heard(nonogram.parse, "2 1\n1\n2\n\n1 1\n3\n-\n1")[0]) == FLAG


def test_clues_in_a_csv_file_are_not_a_picture(tmp_path):
    (path := tmp_path / "clues.csv").write_text("2,1\n1,\n2,\n1,1\n3,\n0,\n1,\n")
    with pytest.raises(InputError, match="--format csv"):
        nonogram.read(path)


@pytest.mark.parametrize("name", ["one-bit-page.png", "one-bit-tilted.png"])
def test_a_large_image_is_a_picture_only_if_its_format_is_named(name):
    with pytest.raises(InputError, match=r"nonogram scan.*--format png"):
        nonogram.read(FAULTS / "misread" / name)
    assert nonogram.read(FAULTS / "misread" / name, format="png").width > 400


def test_a_small_page_is_told_by_its_rules():
    page = Image.new("1", (80, 70), 1)
    pen = ImageDraw.Draw(page)
    for n in range(4):
        pen.line([(30, 20 + 12 * n), (78, 20 + 12 * n)])
        pen.line([(30 + 12 * n, 20), (30 + 12 * n, 68)])
        pen.text((20, 20 + 12 * n), str(n + 1))
        pen.text((34 + 12 * n, 6), str(4 - n))
    page.save(file := BytesIO(), "PNG")
    with pytest.raises(InputError, match=r"nonogram scan.*--format png"):
        nonogram.parse(file.getvalue())


def test_an_enlarged_picture_gets_a_notice():
    puzzle, notice = heard(nonogram.read, FAULTS / "misread/enlarged-pixels.png")
    assert (puzzle.width, puzzle.height) == (50, 40)
    assert "each cell seems to be 10 pixels" in notice
    assert "--size 5x4" in notice
    Image.open(FAULTS / "misread/enlarged-pixels.png").resize((64, 51), 0).save(
        file := BytesIO(), "PNG"
    )
    assert "--size 5x4" in heard(nonogram.parse, file.getvalue())[1]


@pytest.mark.parametrize("name", ["grey16-transparent", "grey16-black-transparent", "exif-rotated"])
def test_an_image_is_seen_as_its_plain_twin_is_and_as_make_sees_it(name):
    path = FAULTS / "misread" / f"{name}.png"
    image = ImageOps.exif_transpose(Image.open(path))
    levels = np.asarray(image if name.startswith("grey16") else image.convert("L"))
    clear = levels == image.info.get("transparency")
    twin = np.stack([levels // 257 if name.startswith("grey16") else levels, 255 * ~clear], axis=2)
    Image.fromarray(twin.astype(np.uint8)).save(file := BytesIO(), "PNG")
    assert heard(nonogram.read, path)[0] == heard(nonogram.parse, file.getvalue())[0]
    assert open_image(path).tobytes() == open_image(file.getvalue()).tobytes()
    assert open_image(Image.open(path)).tobytes() == open_image(path).tobytes()


def test_no_module_swaps_the_warning_filters_which_threads_share():
    modules = Path(nonogram.__file__).parent.parent.rglob("*.py")
    assert [path for path in modules if "catch_warnings" in path.read_text("utf-8")] == []


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("ISO-8859-2", "Žluťoučký kůň"),
        ("Shift_JIS", "猫の表"),
        ("KOI8-R", "Кот"),
        ("ISO-8859-1", "Café"),
    ],
)
def test_xml_in_the_encoding_that_it_declares_or_that_a_byte_order_mark_gives(encoding, title):
    text = PLAIN["xml"].replace("?>", f' encoding="{encoding}"?>')
    text = text.replace("<puzzle>", f"<puzzle><title>{title}</title>")
    for saved in (encoding, "utf-8-sig", "utf-16"):
        assert nonogram.parse(text.encode(saved)).title == title


def test_xml_has_ascii_cells_and_a_colour_on_every_count():
    puzzle = nonogram.read(FAULTS / "other/wide-characters.json")
    written = serialise([puzzle], "xml", "out")
    assert written.isascii()
    assert b'defaultcolor="white"' in written
    assert written.count(b"<count color=") == written.count(b"<count") == 4
    assert clues(nonogram.parse(written)) == clues(puzzle)


@pytest.mark.parametrize(("licence", "line"), [("CC-BY-3.0", "CC-BY-3.0"), ("Ask me", '"Ask me"')])
def test_only_free_text_is_quoted_as_a_licence(licence, line):
    puzzle = replace(nonogram.read(FAULTS / "other/spdx-licence.non"), licence=licence)
    written = serialise([puzzle], "non", "out")
    assert written.decode().startswith(f"license {line}\n")
    assert nonogram.parse(written) == puzzle


def test_a_url_that_cannot_be_won_gets_a_notice():
    with pytest.warns(UserWarning, match="never accepts a solution"):
        serialise([nonogram.Puzzle([["?"]], [[1]])], "puzzlink", "out")
