"""Bad files get our own error, which names the file, the line and what was expected."""

import random
import re
import sys

import pytest

from cpmodels import InputError, nonogram
from tests import fuzz
from tests.nonogram.formats.samples import COLOURED, PLAIN, TOURNAMENT

BAD = [
    ("a.non", PLAIN["non"].replace("2,1", "2,l"), "line 5: expected a block length, not 'l'"),
    ("a.non", PLAIN["non"].replace("2,1", "l,1"), "line 5: expected a block length"),
    ("a.non", PLAIN["non"].replace("2,1", "-2"), "line 5: expected a block length"),
    (
        "a.non",
        PLAIN["non"].replace("2,1", "2,0"),
        "line 5: expected a block length .0 stands alone",
    ),
    ("a.non", PLAIN["non"].replace("2,1", "2,,1"), "line 5: expected a block length between"),
    ("a.non", PLAIN["non"].replace("2,1\n", ""), "line 4: expected 3 row clues, but found 2"),
    ("a.non", PLAIN["non"] + "1\n", "line 9: expected 4 column clues, but found 5"),
    ("a.non", PLAIN["non"] * 2, "line 17: expected one 'rows' section"),
    ("a.non", PLAIN["non"].replace("width 4", "width four"), "line 1: expected a width from 1"),
    ("a.non", PLAIN["non"].partition("columns")[0], "line 8: expected a 'columns' line"),
    ("a.non", PLAIN["non"] + 'goal "11"', "line 14: expected 4x3 cells, but found 2"),
    ("a.non", COLOURED["non"].replace("#ff0000", "#ff00"), "line 2: expected a letter and its"),
    ("a.non", COLOURED["non"].replace("rkkr", "rkkz"), "line 13: expected one of the puzzle's"),
    ("a.non", PLAIN["non"].replace("2,1", "2,1O"), "line 5: expected a block length, not '1O'"),
    ("a.txt", "this [[1]] that [[1]]", "line 1: .*notation is unknown ..that"),
    ("a.txt", "rows: 1 2 3\ncolumns: 3 2 1", "line 1: expected a '/' between the clues"),
    ("a.pbm", PLAIN["pbm"] + "1 1 1 1\n", "line 1: expected 4x3 bits, but found 16"),
    ("a.non", "", "line 1: expected a nonogram"),
    ("a.xml", PLAIN["xml"].replace(">3<", ">x<"), "line 4: expected a <count> of cells"),
    ("a.xml", PLAIN["xml"].replace("<line></line>", "<line>2</line>"), "line 5: expected a <line>"),
    ("a.xml", PLAIN["xml"].replace("</clues>", "", 1), "line 8: expected well-formed XML"),
    ("a.xml", PLAIN["xml"].replace("<puzzle>", '<puzzle type="triddler">'), "line 2: triddlers"),
    ("a.xml", COLOURED["xml"].replace('name="red"', 'name="r"'), "line 5: expected a declared"),
    ("a.xml", COLOURED["xml"].replace('char="r"', 'char="◢"'), "line 4: triangle cells"),
    ("a.xml", "<puzzleset/>", "line 1: expected a puzzle"),
    ("a.g", "#t\n" + PLAIN["g"], "line 1: triddlers"),
    ("a.g", COLOURED["g"].replace("r red", "r white/black"), "line 5: triangle cells"),
    ("a.g", COLOURED["g"].replace("r red", "r red <"), "line 5: triangle cells"),
    ("a.g", COLOURED["g"].replace("2r", "2z"), "line 10: expected a block length"),
    ("a.g", COLOURED["g"].replace(" 1:X black\n", ""), "line 6: expected a colour after"),
    ("a.mk", PLAIN["mk"].replace("2 1\n", ""), "line 1: expected 3 row clues, but found 2"),
    ("a.nin", PLAIN["nin"].replace("2 1\n", "") + "\n", "line 1: expected 7 clues, but found 6"),
    ("a", PLAIN["nin"].replace("\n3\n", "\n3.5\n"), "line 6: .*notation is unknown ..3.5"),
    ("a", PLAIN["nin"].replace("2 1\n", ""), "line 1: expected 7 clues, but found 6"),
    ("a.cwd", PLAIN["cwd"].replace("2 1\n", ""), "line 1: expected 7 clues, but found 6"),
    ("a.txt", TOURNAMENT + "$3\n1\n2\n", "line 15: expected 6 clues like the first puzzle"),
    ("a.txt", "rows\n2 1\none\ncolumns\n1\n", "line 3: expected a block length, not 'one'"),
    ("a.txt", "rows\n1: 2\n3: 1\ncolumns\n1\n", "line 3: expected clue number 2"),
    ("a.txt", "rows\n1\n", "line 2: expected a 'columns' heading"),
    ("a.txt", "[[1],\n[2,x]] [[1]]", "line 2: expected a block length, not 'x'"),
    ("a.txt", "[[1],[2]]", "line 1: expected a second list"),
    ("a.txt", "[[1]] [[1]]\n[[1]]", "line 2: expected nothing after the two lists"),
    ("a.txt", "rows = [[1]] rows = [[1]]", "line 1: expected rows and columns"),
    ("a.txt", "Dear reader,\nthis is a letter.\n", "line 1: expected a nonogram.*--format"),
    ("a.txt", "##.#\n.#.\n##..\n", "line 2: expected 4 cells, not 3"),
    ("a.json", '{"rows": [[1]],\n"columns": [[1]', "line 2: expected valid JSON"),
    ("a.json", '{"rows": [[1]], "rows": [[2]]}', "line 1: .*occurs twice"),
    ("a.json", '{"rows": [[null]], "columns": [[1]]}', "line 1: expected a length"),
    ("a.json", '{"columns": [[1]],\n"rows": [[1],\n[1.5]]}', "line 3: row 2, block 1: expected"),
    ("a.json", '{"rows": [[1]], "columns": [[1]], "width": 2}', "line 1: expected the width"),
    ("a.dzn", PLAIN["dzn"].replace("1,1,0,1", "2,1,-1,-1"), "line 2: expected 1 for a cell"),
    ("a.dzn", "n = 3; matrix = 2;", "line 1: .*notation is unknown"),
    ("a", "4x3:1.1/3", "line 1: expected 7 clues"),
    ("a", "4x3#12345", "line 1: .*random seed"),
    ("a", "4x3:1.1/3//1/2.1/1/2,Ab", "line 1: expected 4x3 cells"),
    ("a", "https://puzz.link/p?nonogram/1/1/111", "line 1: expected the clues of a 1x1 grid"),
    ("a", "https://puzz.link/p?sudoku/4/4/g", "line 1: expected a puzz.link URL"),
    ("a.csv", "NaN,1\n0,1\n", "line 1: expected cells .* not 'NaN'"),
    ("a.csv", "1,1\n0,1,1\n", "line 2: expected 2 cells, not 3"),
]


@pytest.mark.parametrize(("name", "text", "message"), BAD, ids=[bad[2] for bad in BAD])
def test_errors_name_the_place(name, text, message, tmp_path):
    (path := tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}, {message}"):
        nonogram.read_all(path)


@pytest.mark.parametrize(
    "entities",
    [
        '<!ENTITY e SYSTEM "secret.txt">',
        '<!ENTITY d "ha"><!ENTITY e "&d;&d;">',
        '<!ENTITY d "ha"><!ENTITY e "&#38;d;">',
        '<!ENTITY % p SYSTEM "secret.txt">%p;',
        f'<!ENTITY e "{"ha" * 1000}">',
    ],
)
def test_xml_refuses_external_and_nested_entities(entities):
    text = f"<!DOCTYPE p [{entities}]><puzzle><title>&e;</title></puzzle>"
    with pytest.raises(InputError, match="external, nested or long"):
        nonogram.parse(text)


def test_xml_loads_no_dtd(tmp_path):
    (dtd := tmp_path / "own.dtd").write_text('<!ENTITY secret "loaded">')
    with pytest.raises(InputError, match="'secret' not defined"):
        nonogram.parse(f'<!DOCTYPE p SYSTEM "{dtd}"><puzzle><title>&secret;</title></puzzle>')


def test_json_nested_almost_too_deeply_to_parse():
    for depth in range(sys.getrecursionlimit() - 200, sys.getrecursionlimit()):
        with pytest.raises(InputError):
            nonogram.parse(f'{{"columns": [[1]], "rows": {"[" * depth}{"]" * depth}}}')


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        start, other = chance.randrange(1, len(data) + 1), chance.randrange(len(data))
        patch = chance.choice([b"", chance.randbytes(1), data[other : other + 9], b"0", b"\n"])
        data[start : start + chance.choice([0, 1, 1, 5])] = patch
    return bytes(data)


def test_mutated_files_raise_only_our_error():
    chance = random.Random(0)
    for seed in fuzz.seeds():
        for _ in range(40):
            fuzz.run_one(mutated(seed, chance))
