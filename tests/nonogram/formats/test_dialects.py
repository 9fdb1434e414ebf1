"""What is particular to each format."""

import pytest

from cpmodels import nonogram
from cpmodels.nonogram import Block
from tests.nonogram.formats.samples import (
    COLOURED,
    COLUMNS,
    PICTURE,
    PLAIN,
    ROWS,
    clues,
    clues_by_rgb,
    image_file,
)

pytestmark = pytest.mark.filterwarnings("error")

R, C = "[[2,1],[1],[2]]", "[[1,1],[3],[],[1]]"
ROW_LINES, COLUMN_LINES = "2 1\n1\n2\n", "1 1\n3\n0\n1\n"

SPELLINGS = [
    f"{R} {C}",
    f"{R}, {C}",
    f"[{R}, {C}]",
    f"({R},\n {C})",
    f"rows = {R}\ncolumns = {C}",
    f"columns = {C}, rows = {R}",
    f"Cols: {C};\nRows: {R};",
    f"{{rows: {R}, columns: {C}}}",
    f"{{'columns': {C}, 'rows': {R}}}",
    f"?- nonogram({R}, {C}).",
    f"# columns\n{C}\n# rows\n{R}",
    f"{C}  # columns\n{R}  # rows",
    f"# rows and columns\n{C}  # the columns\n{R}  # the rows",
    f"# columns first\n{C}\n# then rows\n{R}",
    f"// Column clues, left to right\n{C}\n// Row clues, top to bottom\n{R}",
    f"Columns (from the left):\n{C}\nRows (from the top):\n{R}",
    f"rows, columns = {R}, {C}",
    f"col_clues, row_clues = {C}, {R}",
    f"Rows and columns: {R} {C}",
    f"# 4 columns, 3 rows\n{R}\n{C}",
    f"Colour of sorrow\n{R}\n{C}",
    f"Goal of the year\n{PLAIN['non']}",
    f"Rows of ducks\n{PLAIN['mk']}",
    f"$5 note\n{PLAIN['mk']}",
    f"Three rows\n{R}\n{C}",
    f"width = 4\nheight = 3\nrows = {R}\ncols = {C}",
    "rows = [\n  [2, 1],  # top\n  [1],\n  [2],\n]\ncolumns = [[1, 1], [3], [0], [1]]",
    f"height 3\nwidth 4\ncolumns\n{COLUMN_LINES}rows\n{ROW_LINES}",
    f"rows 3\n{ROW_LINES}columns 4\n{COLUMN_LINES}",
    f"rows 3\ncolumns 4\nmaxrule 2\nrows\n{ROW_LINES}columns\n{COLUMN_LINES}",
    f"width 4\nheight 3\nrows\n\n2 1\n\n1\n\n2\n\ncolumns\n{COLUMN_LINES}rating 5\n",
    f"Width: 4\nHeight: 3\nRow clues:\n{ROW_LINES}Column clues:\n{COLUMN_LINES}",
    f"Colour me happy\n=======\n{PLAIN['non']}====\n",
    f"Columns and rows of fun\n{PLAIN['non']}",
    'width 4\nheight 3\ngoal "110101001100"',
    "width 4\nheight 3\ngoal\n1101\n0100\n1100\n",
    f"columns\n{COLUMN_LINES}rows\n{ROW_LINES}",
    f"## Rows\n\n{ROW_LINES}\n## Columns\n\n{COLUMN_LINES}",
    f"Rows (top to bottom):\n-----\n{ROW_LINES}Cols (4):\n=====\n{COLUMN_LINES}",
    f"Rows: 3\n{ROW_LINES}Columns: 4\n{COLUMN_LINES}",
    f"rows\n{ROW_LINES}columns\n{COLUMN_LINES}".replace("\n", "\n\n"),
    "rows: 2 1 / 1 / 2\ncolumns: 1 1 / 3 / 0 / 1",
    "rows: 2 1, 1, 2\ncolumns: 1 1, 3, 0, 1",
    "rows\n1: 2 1\n2: 1\n3: 2\ncolumns\nColumn 1: 1 1\nColumn 2: 3\nColumn 3:\nColumn 4: 1",
    "rows\n[2, 1]\n[1]\n[2]\ncolumns\n[1, 1]\n[3]\n[]\n[1]",
    "rows,\n2,1\n1,\n2,\n,\ncolumns,\n1,1\n3,\n0,\n1,\n",
    '{"columns": [[1,1],[3],[0],[1]], "rows": [[2.0,1],[1],[2]], "name": "flag", "title": null}',
    '{"rows": [["2","1"],["1"],["2"]], "columns": [["1","1"],["3"],["0"],["1"]]}',
    "https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/pattern.html#4x3:1.1/3//1/2.1/1/2",
    "4x3%3A1.1%2F3%2F%2F1%2F2.1%2F1%2F2",
    "http://pzv.jp/p.html?nonogram/v:/4/3/113i1g121g2",
    "[InternetShortcut]\nURL=https://puzz.link/p?nonogram/4/3/113i1g121g2g\n",
    "rows: [2,1], [1], [2]\ncolumns\t1 1\t3\t0\t1",
    "rows:\n  - [2, 1]\n  - [1]\n  - [2]\ncolumns:\n- 1 1\n- 3\n-\n- 1",
    f"5x5\n{PLAIN['cwd']}",
    "3\n4\n2 1\n1\n2\n1 1\n3\n\n1\n",
    "|XX X|\n| X  |\n|XX  |",
    ",1,1,,1,\n,0,1,,0,\n,1,1,,0,\n",
    "XX X\n X\nXX",
    "1101\n0100\n1100",
    "■■□■\n□■□□\n■■□□",
    "x,x,,x\n,x,,\nx,x,,\n",
    "x\tx\t\tx\n\tx\t\t\nx\tx\t\t\n",
    "sep=;\n1,0;1,0;0,0;1,0\n0;1;0;0\n\n1;1;0;0\n",
    "Flag,,,\nTRUE,TRUE,FALSE,TRUE\nFALSE,TRUE,FALSE,FALSE\nTRUE,TRUE,FALSE,FALSE\n",
    "# # . #\n. # . .\n# # . .\n",
    "P1\n# by hand\n4 3\n110101001100",
    b"P4\n4 3\n\xd0\x40\xc0",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_spellings_of_one_puzzle(text):
    assert clues(nonogram.parse(text)) == (ROWS, COLUMNS)


@pytest.mark.parametrize(
    "text",
    [f"Columns, left to right:\n{R}\n{C}", f"# cols, rows\n{R} {C}", f"{R}\n# the rows\n{C}"],
)
def test_lists_that_might_have_the_columns_first_get_a_notice(text):
    with pytest.warns(UserWarning, match="read the first list as the rows"):
        assert clues(nonogram.parse(text)) == (ROWS, COLUMNS)


def test_a_notice_comes_once_though_the_format_is_found_by_trial():
    with pytest.warns(UserWarning, match="numbers of the columns") as notices:
        assert clues(nonogram.parse("0,1,2,3\n1,1,0,1\n0,1,0,0\n1,1,0,0")) == (ROWS, COLUMNS)
    assert len(notices) == 1


def test_a_size_above_typed_clues_is_compared_with_them():
    for size in ("4x3", "3 X 4"):
        nonogram.parse(f"Flag, {size}\nrows\n{ROW_LINES}columns\n{COLUMN_LINES}")
    with pytest.warns(UserWarning, match="says 5x3, but the clues make 4x3"):
        nonogram.parse(f"5x3\nrows\n{ROW_LINES}columns\n{COLUMN_LINES}\n")


def test_an_empty_first_clue_in_the_two_lists():
    assert clues(nonogram.parse("[[[],[1]],[[1]]]")) == (((), (1,)), ((1,),))


@pytest.mark.parametrize("format", ["non", "xml"])
def test_a_saved_game_is_not_givens(format):
    puzzle = nonogram.parse(COLOURED[format])
    assert puzzle.givens is None
    assert puzzle.saved.to_strings() == ["r??", "???"]
    assert clues(nonogram.Puzzle.from_picture(puzzle.goal)) == clues(puzzle)


@pytest.mark.parametrize(
    "text",
    [
        "4x3:1.1/3//1/2.1/1/2,Abj",
        f'{{"rows": {R}, "columns": {C}, "content": [1,0,-1,0, 0,0,0,0, 0,0,0,0]}}',
    ],
)
def test_givens_are_not_a_saved_game(text):
    puzzle = nonogram.parse(text)
    assert puzzle.saved is None
    assert puzzle.givens.to_strings() == ["#?.?", "????", "????"]


@pytest.mark.parametrize(
    "text",
    [
        "[[?]] [[1]]",
        '{"rows": [["?"]], "columns": [[1]]}',
        "rows\n?\ncolumns\n1",
        "width 1\nheight 1\nrows\n?\ncolumns\n1",
        "https://puzz.link/p?nonogram/1/1/1.",
        '<puzzle><clues type="rows"><line><count>0</count></line></clues>'
        '<clues type="columns"><line><count>1</count></line></clues></puzzle>',
    ],
)
def test_unknown_lengths(text):
    assert clues(nonogram.parse(text)) == (((Block(None),),), ((1,),))


def test_non_texts():
    head = "title 'A &quot;cat&quot;' # note\nby Ann\ncopyright \"&copy; R&D\"\nlicense CC-BY-4.0\n"
    puzzle = nonogram.parse(head + PLAIN["non"])
    texts = puzzle.title, puzzle.author, puzzle.copyright, puzzle.licence
    assert texts == ('A "cat"', "Ann", "© R&D", "CC-BY-4.0")


def test_non_letters_need_no_declaring_and_none_is_black():
    puzzle = nonogram.parse("width 2\nheight 1\nrows\n1a,1\ncolumns\n1a\n1\n")
    [[first, second]], _ = clues_by_rgb(puzzle)
    assert first[1] != second[1] == "#000000"


def test_xml_set_gives_defaults_but_not_its_title():
    one = "<puzzle>{}<solution><image>|X.|</image></solution></puzzle>"
    puzzles = one.format("") + one.format("<author>Bo</author>")
    text = f"<puzzleset><title>Series</title><author>Ann</author>{puzzles}</puzzleset>"
    read = [nonogram.parse(text, index=index) for index in (0, 1)]
    assert [(p.title, p.author, p.rows) for p in read] == [
        ("", "Ann", ((1,),)),
        ("", "Bo", ((1,),)),
    ]


@pytest.mark.parametrize("doctype", ["", '<!DOCTYPE pbn [<!ENTITY copy "&#169;">]>'])
def test_xml_reads_html_entities_without_a_dtd(doctype):
    text = PLAIN["xml"].replace("<puzzleset>", f"{doctype}<puzzleset><copyright>&copy;</copyright>")
    assert nonogram.parse(text).copyright == "©"


@pytest.mark.parametrize(
    ("top", "inside", "title"),
    [
        ("<puzzle>", "<title><![CDATA[&copy; <b>]]></title>", "&copy; <b>"),
        ("<puzzle>", "<title>a <i>b</i><!-- <!ENTITY x --> c&lt;</title>", "a b c<"),
        ('<!DOCTYPE p [<!ENTITY me "Ann">]><puzzle>', "<title>&me; &eacute;</title>", "Ann é"),
        ('<puzzle xml:id="1">', "<title>A</title>", "A"),
        ('<puzzle xmlns="my puzzles">', "<title>A</title><dc:title>B</dc:title>", "A"),
        ('<puzzle xmlns:dc="urn:dc">', "<TITLE>A</TITLE><dc:title>B</dc:title>", "A"),
    ],
)
def test_xml_texts(top, inside, title):
    text = f"{top}{inside}<solution><image>|X.|</image></solution></puzzle>"
    assert nonogram.parse(text).title == title


def test_xml_puzzles_above_a_fault_are_read():
    text = (
        "<puzzleset>" + "<puzzle><solution><image>|X|</image></solution></puzzle>\n" * 3 + "<a></b>"
    )
    assert nonogram.parse(text, index=2).rows == ((1,),)
    with pytest.raises(ValueError, match="line 4: expected well-formed XML"):
        nonogram.parse(text, index=3)


def test_olsak_labels_that_contradict_the_format_are_not_passed_over():
    text = ": columns\n1 1\n3\n\n1\n: rows\n2 1\n1\n2\n: end\n"
    with pytest.warns(UserWarning, match="--format g"):
        assert clues(nonogram.parse(text)) == (ROWS, COLUMNS)
    assert clues(nonogram.parse(text, format="g")) == (COLUMNS, ROWS)


@pytest.mark.parametrize(
    ("mode", "paper", "ink"),
    [
        ("1", 1, 0),
        ("L", 240, 30),
        ("I;16", 65535, 300),
        ("RGB", (255, 255, 255), (0, 0, 200)),
        ("RGBA", (0, 0, 0, 0), (0, 0, 0, 255)),
    ],
)
def test_png(mode, paper, ink):
    pixels = [[ink if cell == "#" else paper for cell in row] for row in PICTURE]
    assert clues(nonogram.parse(image_file(pixels, mode))) == (ROWS, COLUMNS)


def test_png_in_colour_and_with_no_background():
    puzzle = nonogram.parse(image_file([[(200, 0, 0), (0, 0, 0)]]))
    assert clues_by_rgb(puzzle)[0] == [[(1, "#c80000"), (1, "#000000")]]


def test_raw_pbm_pixels_may_look_like_whitespace():
    assert nonogram.parse(b"P4\n8 1\n\x0a").goal.to_strings() == ["....#.#."]


@pytest.mark.parametrize("rows", [["rrkk", "....", "..#."], ["rgb.", "....", "####"]])
def test_a_row_of_colours_is_not_a_title(rows):
    assert nonogram.parse("\n".join(rows)).goal.to_strings() == rows


@pytest.mark.parametrize(
    "text", ["0,1,2,3\n" + PLAIN["csv"], ",0,1,2,3\n0,1,1,0,1\n1,0,1,0,0\n2,1,1,0,0\n"]
)
def test_the_numbering_that_pandas_writes_is_not_cells(text):
    with pytest.warns(UserWarning, match="numbers of the columns"):
        assert clues(nonogram.parse(text)) == (ROWS, COLUMNS)


def test_a_title_as_wide_as_the_picture_gets_a_notice():
    with pytest.warns(UserWarning, match="--format art"):
        assert clues(nonogram.parse("Flag\n" + PLAIN["art"])) == (ROWS, COLUMNS)
