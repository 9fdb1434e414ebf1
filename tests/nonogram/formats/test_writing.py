"""Write-then-read is the identity, and nothing is lost in silence."""

import gzip
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmodels import InputError, nonogram
from cpmodels.nonogram import Colour, Puzzle
from cpmodels.nonogram.formats.catalogue import FORMATS, WRITABLE
from cpmodels.nonogram.formats.source import TEXTS
from cpmodels.nonogram.formats.writing import serialise
from cpmodels.nonogram.palette import default_palette
from tests.nonogram.formats.samples import COLOURED, COLUMNS, PLAIN, ROWS, clues

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*never accepts a solution")

FLAG = Puzzle(ROWS, COLUMNS)
VERSION_1 = Path(__file__).with_name("version-1.json")
EVERYTHING = Puzzle(
    rows=[[(1, "r"), ("?", "#")], [(1, "r")]],
    columns=[[(2, "r")], [1], [1]],
    palette=[
        Colour(".", "#fffff0", "ivory"),
        Colour("#", "#000000"),
        Colour("r", "#ff0000", "red"),
    ],
    givens=["r??", "??."],
    goal=["r##", "r.."],
    saved=["?.?", "r??"],
    title='Flag & "pole"',
    author="cpmodels",
    copyright="© 2026",
    licence="MIT",
    source="tests",
    description="Two lines:\n깃발",
)


@st.composite
def puzzles(draw, format):
    """A puzzle that is not square, with all that the format has room for."""
    room = FORMATS[format].room
    width, height = draw(st.lists(st.integers(1, 30), min_size=2, max_size=2, unique=True))
    most = 1 if "colour" not in room else 26 if format.startswith("non") else 32
    colours = draw(st.sampled_from([1, min(2, most), most]))
    chance, density = (
        draw(st.randoms(use_true_random=True)),
        draw(st.sampled_from([0, 0.1, 0.6, 1])),
    )

    def grid(other):
        return [
            [
                chance.randint(1, colours) if chance.random() < density else other
                for _ in range(width)
            ]
            for _ in range(height)
        ]

    drawn = Puzzle.from_picture(grid(0), palette=default_palette(colours))
    lines = [
        [(None if "unknown" in room and chance.random() < 0.1 else n, c) for n, c in line.blocks]
        for line in drawn.lines
    ]
    details = {name: grid(chance.choice([0, -1])) for name in ("givens", "saved") if name in room}
    details |= {"goal": drawn.goal} if "goal" in room else {}
    text = st.text() if format != "xml" else st.text().filter(str.isprintable).map(str.strip)
    details |= {name: draw(text) for name in TEXTS if name in room}
    return Puzzle(lines[:height], lines[height:], palette=drawn.palette, **details)


@pytest.mark.parametrize("format", WRITABLE)
@settings(max_examples=30)
@given(data=st.data())
def test_write_then_read_is_the_identity(format, data):
    puzzle = data.draw(puzzles(format))
    written = serialise([puzzle], format, "out")
    again = nonogram.parse(written, format=format)
    assert again == puzzle
    if format != "nin":  # which has a notice, and perhaps a second reading
        assert nonogram.parse(written) == again


@pytest.mark.parametrize("format", ["non", "g", "mk", "nin", "cwd", "tatham", "puzzlink"])
def test_what_we_write_is_what_other_programs_write(format):
    assert serialise([FLAG], format, "out").decode() == PLAIN[format]


@pytest.mark.parametrize("format", ["non", "xml", "g", "json"])
@pytest.mark.parametrize(
    "inks",
    [
        [Colour("#", "#000000", "soot"), Colour("R", "#ff0000", 'rouge "vif" & é')],
        [Colour("0", "#ff0000"), Colour("k", "#00ff00"), Colour('"', "#000000")],
        [Colour("*", "#0000ff", "deep blue")],
    ],
)
def test_colours_keep_their_characters_and_names(format, inks):
    palette = [Colour("_", "#ffffff", "paper"), *inks]
    puzzle = Puzzle.from_picture([[0, 1, len(inks)], [1, 1, 0]], palette=palette)
    with warnings.catch_warnings(action="ignore"):  # .g has no room for the goal
        again = nonogram.parse(serialise([puzzle], format, "out"))
    assert (again.palette, clues(again)) == (puzzle.palette, clues(puzzle))


def test_version_1_json_is_read_for_ever_and_written_as_ever(tmp_path):
    assert nonogram.read(VERSION_1) == EVERYTHING
    nonogram.write(EVERYTHING, path := tmp_path / "out.json")
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_a_newer_json_version_is_refused():
    with pytest.raises(InputError, match="version 2 of the format; upgrade cpmodels"):
        nonogram.parse(VERSION_1.read_bytes().replace(b'"version": 1', b'"version": 2'))


@pytest.mark.parametrize(
    ("puzzle", "words", "roomy"),
    [
        (Puzzle([[(1, 2)]], [[(1, 2)]]), "colour", {"non", "nonpack", "xml", "g", "json"}),
        (Puzzle([[1]], [[1]], givens=["#"]), "given cells", {"json", "tatham"}),
        (Puzzle([["?"]], [[1]]), "unknown length", {"xml", "json", "puzzlink"}),
        ([FLAG, FLAG], "several", {"nonpack", "xml", "json", "tatham", "puzzlink"}),
    ],
)
def test_losing_what_decides_the_solutions_is_an_error(puzzle, words, roomy, tmp_path):
    (path := tmp_path / "out").write_text("old")
    for format in set(WRITABLE) - roomy:
        with pytest.raises(InputError, match=f"no room for .*{words}.*; use .*json"):
            nonogram.write(puzzle, path, format=format)
        assert path.read_text() == "old"
    for format in roomy:
        nonogram.write(puzzle, path, format=format)
        expected = puzzle if isinstance(puzzle, list) else [puzzle]
        assert list(map(clues, nonogram.read_all(path))) == list(map(clues, expected))


@pytest.mark.parametrize(
    ("puzzle", "format"),
    [
        (Puzzle([[(1, 27)]], [[(1, 27)]]), "non"),
        (Puzzle([[1, 1]], [[1], [1]]), "puzzlink"),
        (Puzzle.from_picture(["#" * 256]), "puzzlink"),
    ],
)
def test_a_format_with_too_little_room(puzzle, format):
    with pytest.raises(InputError, match=f"^out: the {format} format has"):
        serialise([puzzle], format, "out")


@pytest.mark.parametrize("format", WRITABLE)
def test_what_is_only_carried_survives_or_gets_a_notice(format, tmp_path):
    puzzle = Puzzle(ROWS, COLUMNS, saved=["#???", "????", "???."], title="Flag", licence="MIT")
    with warnings.catch_warnings(record=True, action="always") as notices:
        nonogram.write(puzzle, path := tmp_path / "out", format=format)
    again, told = nonogram.read(path, format=format), str([str(n.message) for n in notices])
    assert again.givens is None
    for name in ("saved", "title", "licence"):
        assert (getattr(again, name) == getattr(puzzle, name)) != (name in told)


def test_markup_in_a_title_stays_text():
    puzzle = Puzzle(ROWS, COLUMNS, title='</title>]]><!-- &amp; "\nrows\n: rows\n====\n[[1]]')
    for format in ("non", "xml", "g", "json"):
        assert nonogram.parse(serialise([puzzle], format, "out")) == puzzle


def test_control_characters_do_not_break_xml():
    with pytest.warns(UserWarning, match="control characters"):
        written = serialise([Puzzle(ROWS, COLUMNS, title="a\x1bb")], "xml", "out")
    assert nonogram.parse(written).title == "a b"


def test_a_pack_may_be_gzipped(tmp_path):
    pack = [FLAG, nonogram.parse(COLOURED["non"])]
    nonogram.write(iter(pack), path := tmp_path / "set.NONOPACK.gz")
    assert b"====" in gzip.decompress(path.read_bytes())
    assert nonogram.read_all(path) == pack


@pytest.mark.parametrize(
    ("puzzle", "name"),
    [(FLAG, "a.doc"), (FLAG, "a.dzn"), (FLAG, "no/a.non"), ([], "a.xml"), ("text", "a.non")],
)
def test_bad_arguments_write_nothing(puzzle, name, tmp_path):
    with pytest.raises(InputError):
        nonogram.write(puzzle, tmp_path / name)
    assert not list(tmp_path.iterdir())
