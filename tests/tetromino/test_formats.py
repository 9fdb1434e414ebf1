import bz2
import contextlib
import gzip
import io
import json
import lzma
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpmodels import InputError
from cpmodels.tetromino import Puzzle, parse, read

GRID = ((6, -5, 1400), (3, None, 0))
CLEAN = [
    "2 3\n6 -5 1400\n3 x 0\n",
    "6 -5 1400\n3 X 0",
    "\ufeff2 3 \r\n\r\n  6  -5 1400\r\n  3   x    0 \r\n\r\n",
    "# a grid\n2 3  # size\n#-----\n6 -5 1400\n3 x 0 // last\n",
    "2 3\n6\t-5\t1400\n3\tx\t0\n",
    "6 -5\t1400\n3 x 0\t\n",
    "6,-5,1400\n3,x,0\n",
    "6, -5, 1400,\n3, x, 0,\n",
    '2,3,\n"6","-5","1,400"\n"3","x","0"\n,,\n',
    "2 3,,\n6,-5,1400\n3,x,0\n",
    "sep=;\n6,0;\u22125;1\u00a0400\n3;x;0\n",
    ",,,,\n,6.00,-5.00,1400.00,\n,3,x,0,\n",
    "6.0e+00 -5.0e+00 1.400e+03\n+3 x 0\n",
    "```csv\n6,-5,1400\n3,x,0\n```",
    "[[6, -5, 1400], [3, null, 0]]",
    '```json\n[["6", "-5", "1400"], ["3", "x", "0"]]\n```',
    "// a grid\n[[6, -5, 1400],\n # the last row\n [3, null, 0]]\n# that is all\n",
    "6 -5 1400\n3 x 0\n# see [1]",
    '{"name": "007", "grid": [[6.0, -5, 1400], [3, "x", 0]]}',
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", CLEAN)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_files_as_they_come(text, encoding):
    assert parse(text.encode(encoding)).grid == GRID


@pytest.mark.parametrize(
    "text",
    [
        "Grid 7\n2 3\n6 -5 1400\n3 x 0",
        "Sales by plot, 2024,,\n\n6,-5,1400\n3,x,0",
        "Grid 7\n[[6, -5, 1400], [3, null, 0]]",
        "A,B,C\n6,-5,1400\n3,x,0",
        ",0,1,2\n0,6,-5,1400\n1,3,x,0",
        "\tA\tB\tC\n1\t6\t-5\t1400\n2\t3\tx\t0",
        "ID,A,B,C\n17,6,-5,1400\n23,3,x,0",
        "row;A;B;C\n1;6;-5;1400\n2;3;x;0",
        "name,A,B,C\nnorth,6,-5,1400\nsouth,3,x,0",
    ],
)
def test_headings_are_skipped_with_a_note(text):
    with pytest.warns(UserWarning, match=r"line \d: .*skipped"):
        assert parse(text).grid == GRID


@pytest.mark.parametrize(
    ("text", "width", "note"),
    [
        ("y,a,b\n1,7,7\n2,7,7\n3,7,7", 3, "if it numbers the rows"),
        ("a,b,Total\n3,4,7\n5,1,6", 3, "'total' is read as values"),
        ("1 200  12 300\n4 100  15 500", 4, "write thousands with digits alone"),
        ("2 3 6 -5 1400 3 x 0", 8, "if it starts with the size"),
    ],
)
def test_values_that_might_be_something_else_get_a_note(text, width, note):
    with warnings.catch_warnings(record=True, action="always") as notes:
        assert parse(text).width == width
    assert note in str(notes[-1].message)


def test_files_from_pandas_and_numpy():
    grid = ((6, -5, 1400), (3, 2**40, 0))
    np.savetxt(saved := io.StringIO(), grid)
    assert parse(saved.getvalue()).grid == grid
    with pytest.warns(UserWarning, match="skipped"):
        assert parse(pd.DataFrame(grid).to_csv()).grid == grid
    with pytest.warns(UserWarning, match="column numbers"):
        parse(pd.DataFrame(grid).to_csv(index=False))


def test_two_readings_name_the_option():
    with pytest.warns(UserWarning, match="--format plain"):
        assert parse("2 2\n1 2\n3 4").grid == ((1, 2), (3, 4))
    for text in ("2,2\n1,2\n3,4", "2\t2\n1\t2\n3\t4", "3 2\n1 2\n3 4", "4 5"):
        with pytest.raises(InputError, match=r"line 1: .*--format judge"):
            parse(text)
    assert parse("2,2\n1,2\n3,4", format="judge").height == 2
    assert parse("2,2\n1,2\n3,4", format="csv").height == 3
    assert parse("2 2\n1 2\n3 4", format="plain").height == 3
    assert parse("2 7\n1 2\n3 4").height == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found none"),
        ("3 3\n1 2 3\n4 5 6", "line 1: promises 3 rows, but the file has 2"),
        ("1 3\n1 2 3\n4 5 6", "line 1: promises 1 row"),
        ("3 4\n1 2 3\n4 5 6\n7 8 9\n1 2 3", "line 2: expected 4 values"),
        ("0 3\n1 2 3", "line 1: expected the numbers of rows and columns"),
        ("1 2 3\n\n4 5", "line 3: expected 3 values as on line 1"),
        ("1 a 3\n4 5 6", "line 1: column 2: .* not 'a'"),
        ("# 2 3\n4 5 6", "line 1: column 1: .* not '#'"),
        ("#DIV/0!,2,3\n4,5,6", "line 1: column 1"),
        ("#N/A\t2\t3\n4\t5\t6", "line 1: column 1"),
        ("NA,NA,NA\n4,5,6", "line 1: column 1"),
        ("1,,3\n4,5,6", "line 1: column 2"),
        (",7,3\n4,5,6", "line 1: column 1"),
        ("1 2.5 3", "scale fractions"),
        ("1;2,5;3", "scale fractions"),
        ("1;1.400;3", "thousands or a decimal"),
        ("1,1.23457E+11,3", "rounded"),
        ("1 2 " + "9" * 30_000, "digits"),
        ("2001 3\n1 2 3", "limit of 2000"),
        ("1 " * 100_000, "limit of 2000"),
        ("1," * 100_000, "limit of 2000"),
        ("1\n" * 100_000, "limit of 2000"),
        ("[[1, 2],\n [3, 4,]]", "line 2: not valid JSON"),
        ("# a grid\n[[1, 2],\n [3, 4,]]", "line 3: not valid JSON"),
        ("[[1, 2], [3]]", "row 2"),
        ("[" * 100_000, "array of rows"),
        ('{"rows": []}', '"grid"'),
        ('{"grid": [[1]], "pieces": 2}', "as an option"),
        (gzip.compress(b"1 2 3", mtime=0)[:-9], "cannot unpack"),
        (bz2.compress(b"1 2 3"), "unpack it first"),
        (lzma.compress(b"1 2 3"), "unpack it first"),
        (pickle.dumps(GRID), "a binary file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\5", "a binary file"),
        ("1 200  2 300\n4 100  5 000", "line 2: 5 000 could be one number or several"),
        ("1\u00a0200 2\u00a0300\n4\u00a0100 5\u00a0100", "line 1: 1 200 could be one number"),
        ("1\u2009200\n4\u2009100", "line 1: 1 200 could be one number"),
        ('"1 200" "2 300"', "line 1: 1 200 could be one number"),
        ("1 20;3;4", "line 1: column 1"),
        ("###\n#o#\n###", "line 2: column 2: expected # .* not 'o'"),
        (".##\n##\n###", "line 2: expected 3 cells, not 2"),
        (".XX\nXXX", "expected # for a free cell"),
        ("2 3\n.##\n###\n###", "3 rows by 3 columns, which is not"),
        ("#######\n# top #\n#######\n###", "line 2: expected #"),
        ("#" * 2001, "limit of 2000"),
        ("#\n" * 100_000, "limit of 2000"),
        (b"PK\x03\x04", "save the grid as CSV"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_errors_name_the_place(text, message):
    with pytest.raises(InputError, match=f"<text>.*{message}"):
        parse(text)


def test_a_gzipped_grid_is_read():
    assert parse(gzip.compress(CLEAN[0].encode("utf-16"))).grid == GRID


@pytest.mark.filterwarnings("ignore:.*is read as one number")
@pytest.mark.parametrize("separator", "\t;,")
@pytest.mark.parametrize("space", " \u00a0\u202f\u2009")
@pytest.mark.parametrize("last", ["5 000", "5000", "5 000.00"])
def test_thousands_with_spaces(separator, space, last):
    text = f"1 200|2 300|7\n-1 004 100|x|{last}\n".replace(" ", space).replace("|", separator)
    assert parse(text).grid == ((1200, 2300, 7), (-1_004_100, None, 5000))


def test_spaces_among_tabs_can_be_read_either_way():
    text = "1 200\t2 300\n4 100\t5 000\n"
    for saved in (text, '"1 200"\t"2 300"\n"4 100"\t"5 000"'):
        with pytest.warns(UserWarning, match="line 1: 1 200 is read as one number"):
            assert parse(saved).grid == ((1200, 2300), (4100, 5000))
    assert parse(text, format="plain").grid == ((1, 200, 2, 300), (4, 100, 5, 0))
    assert parse("2 4\n" + text) == parse(text, format="plain")
    assert parse("1 2\t3\n4 100\t5").grid == ((1, 2, 3), (4, 100, 5))
    assert parse("1 200;2 300,00;1").grid == ((1200, 2300, 1),)
    assert parse("001 200 007").grid == parse("1 3\n1 200 007").grid == ((1, 200, 7),)


@pytest.mark.parametrize(
    "text",
    [
        ".##\n###\n##.\n",
        " ##\n###\n##",
        "    . # #\r\n    # # #\r\n\r\n    # # . \r\n",
        "Board 7\n# by hand\n3 3\n_██\n███\n██_\n// the end",
        "```\nx**\n***\n**x\n```",
        ",#,#\n#,#,#\n#,#,\n",
        "\t#\t#\n#\t#\t#\n#\t#\t\n",
        '".";"#";"#"\n"#";"#";"#"\n"#";"#";"."\n;;\n',
    ],
)
def test_a_board_drawn_as_art(text):
    board = ((None, 1, 1), (1, 1, 1), (1, 1, None))
    with pytest.warns(UserWarning, match="3 rows by 3 columns, with 7 free cells"):
        assert parse(text).grid == board
    assert parse(text, format="art").grid == board


@pytest.mark.parametrize(
    "text", ["1 2 3\n#####", "#####\n" * 3000 + "1 2 3"], ids=["below", "above"]
)
def test_a_rule_of_hashes_beside_numbers_is_a_comment(text):
    assert parse(text).grid == ((1, 2, 3),)


def test_numbers_longer_than_python_reads():
    for text in (f"1 2 -1{'0' * 5000}", f"[[1, 2, -1{'0' * 5000}]]"):
        assert parse(text).grid == ((1, 2, -(10**5000)),)


def test_read_takes_the_rules_and_ignores_the_suffix(tmp_path):
    path = tmp_path / "grid.csv"
    path.write_text(json.dumps(GRID))
    assert read(path, pieces="T:2", minimize=True) == Puzzle(GRID, "T:2", minimize=True)
    with pytest.raises(InputError, match=r"missing\.txt"):
        read(tmp_path / "missing.txt")


@given(st.data(), st.integers(3, 5), st.sampled_from(" ,;\t"), st.booleans())
def test_written_grids_read_back(data, width, separator, sized):
    grid = data.draw(st.lists(st.tuples(*[st.none() | st.integers()] * width), min_size=1))
    rows = [(len(grid), width)] * sized + grid
    text = "\n".join(separator.join("x" if x is None else str(x) for x in row) for row in rows)
    with warnings.catch_warnings(action="ignore"):
        assert parse(text).grid == tuple(grid)


@given(st.sampled_from(CLEAN), st.integers(0, 40), st.text('012 ,;\t\n"#xe.-[]{}\0²', max_size=6))
def test_damaged_files_raise_only_our_error(text, place, damage):
    with contextlib.suppress(InputError), warnings.catch_warnings(action="ignore"):
        assert parse(text[:place] + damage + text[place + 2 :]).height > 0
