"""Files as they really come give the same puzzle as a clean one."""

import gzip
import pickle
import re
import subprocess
import sys

import pytest

from cpmodels import InputError, nonogram
from cpmodels.nonogram import formats
from cpmodels.nonogram.formats.catalogue import SUFFIXES
from tests.nonogram.formats import samples
from tests.nonogram.formats.samples import COLOURED, COLUMNS, PLAIN, ROWS, TOURNAMENT, clues

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*read as --format nin")

HABITS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "big-endian utf-16": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "upper case": lambda text: text.upper().encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "trailing tabs": lambda text: text.replace("\n", "\t\n").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n\n".encode(),
    "title above": lambda text: f"My first puzzle, 2026\n{text}".encode(),
    "title and a blank above": lambda text: f"Puzzle 1\n\n{text}".encode(),
    "korean title above": lambda text: f"고양이 퍼즐\n{text}".encode("cp949"),
    "comment above": lambda text: f"# saved on Monday\n{text}".encode(),
    "comment below": lambda text: f"{text}# the end\n".encode(),
    "markdown fence": lambda text: f"```text\n{text}```\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("format", PLAIN)
def test_habits_change_nothing(format, habit):
    data = HABITS[habit](PLAIN[format])
    assert clues(nonogram.parse(data)) == (ROWS, COLUMNS)
    assert clues(nonogram.parse(data, format=format)) == (ROWS, COLUMNS)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("format", COLOURED)
def test_habits_change_no_colour(format, habit):
    text = COLOURED[format].replace("&copy;", "(c)").replace("&amp;", "and")
    puzzle = nonogram.parse(HABITS[habit](text))
    assert samples.clues_by_rgb(puzzle) == (samples.COLOUR_ROWS, samples.COLOUR_COLUMNS)


@pytest.mark.parametrize("habit", HABITS)
def test_habits_change_no_tournament(habit, tmp_path):
    (path := tmp_path / "set.txt").write_bytes(HABITS[habit](TOURNAMENT))
    assert [clues(puzzle) for puzzle in nonogram.read_all(path)] == [
        (((2,), (), (1, 1)), ((1, 1), (1,), (1,))),
        (((1, 1), (), ()), ((1,), (), (1,))),
    ]


@pytest.mark.parametrize("format", PLAIN)
def test_any_suffix_will_do(format, tmp_path):
    for suffix in ["", ".dat", ".NON", *SUFFIXES]:
        (path := tmp_path / f"puzzle{suffix}").write_text(PLAIN[format])
        assert clues(nonogram.read(path)) == (ROWS, COLUMNS), suffix


@pytest.mark.parametrize("separator", [",", ", ", " ", "   ", "\t", ";", "; ", "\xa0"])
@pytest.mark.parametrize("format", ["non", "g", "mk", "nin", "cwd", "typed", "csv"])
def test_any_separator_will_do(format, separator):
    text = re.sub(r"(?<=\d)[ ,](?=\d)", separator, PLAIN[format])
    assert clues(nonogram.parse(text)) == (ROWS, COLUMNS)


@pytest.mark.parametrize("format", ["non", "mk", "nin", "cwd", "typed"])
def test_a_blank_is_an_empty_line(format):
    assert clues(nonogram.parse(PLAIN[format].replace("\n0\n", "\n\n"))) == (ROWS, COLUMNS)


@pytest.mark.parametrize("format", ["non", "mk", "nin", "cwd", "g"])
def test_blanks_at_the_edges_are_empty_lines_if_the_size_needs_them(format, tmp_path):
    puzzle = nonogram.Puzzle(rows=[[], [2], []], columns=[[], [1], [1], []])
    nonogram.write(puzzle, path := tmp_path / f"framed.{format}")
    assert nonogram.parse(re.sub("(?m)^0$", "", path.read_text())) == puzzle


@pytest.mark.parametrize("comment", [" # top", " // top", " % top", " ; top row", "\n# next"])
@pytest.mark.parametrize("format", ["non", "g", "mk", "nin", "cwd", "typed"])
def test_comments_among_the_clues(format, comment):
    text = PLAIN[format].replace("\n1\n2\n", f"\n1{comment}\n2\n")
    assert clues(nonogram.parse(text)) == (ROWS, COLUMNS)


def test_nin_without_its_suffix_says_which_reading_was_taken(tmp_path):
    with pytest.warns(UserWarning, match=r"--format nin: .*nin-transposed"):
        nonogram.parse(PLAIN["nin"])
    assert clues(nonogram.parse(PLAIN["nin"], format="nin-transposed")) == (COLUMNS, ROWS)


def test_the_clues_tell_which_side_comes_first(tmp_path):
    text = PLAIN["mk"].replace("#\n", "")
    with pytest.warns(UserWarning, match="--format mk: height and width"):
        assert clues(nonogram.parse(text)) == (ROWS, COLUMNS)
    (path := tmp_path / "a.mk").write_text(text)
    assert clues(nonogram.read(path)) == (ROWS, COLUMNS)


def test_of_two_sound_readings_the_suffix_picks_one_but_not_in_silence(tmp_path):
    with pytest.warns(UserWarning, match="read as --format art, but cwd"):
        assert nonogram.parse("1\n1\n1\n1\n").height == 4
    (path := tmp_path / "a.cwd").write_text("1\n1\n1\n1\n")
    with pytest.warns(UserWarning, match="read as --format cwd, but art"):
        assert nonogram.read(path).height == 1


def test_a_named_format_is_not_second_guessed():
    with pytest.raises(InputError, match=r"line 5: .*--format mk"):
        nonogram.parse(PLAIN["mk"], format="nin")


def test_several_puzzles_need_an_index():
    with pytest.raises(InputError, match="holds 2 puzzles; choose one with index, from 0 to 1"):
        nonogram.parse(TOURNAMENT)
    with pytest.raises(InputError, match="expected index from 0 to 1, not 2"):
        nonogram.parse(TOURNAMENT, index=2)
    assert nonogram.parse(TOURNAMENT, index=1).rows == ((1, 1), (), ())


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("$7\n1\n1\n$8\n1\nx\n$9\n1\n1\n", 6),
        (
            "====\n".join(f"width 1\nheight 1\nrows\n{n}\ncolumns\n1\n" for n in ("1", "1.", "1")),
            11,
        ),
        ('[{"rows": [[1]], "columns": [[1]]},\n{"rows": 1},\n{"rows":[[1]], "cols":[[1]]}]', 2),
        ("1:1/1\n1:1/1/1\n1:1/1\n", 2),
    ],
)
def test_a_bad_entry_spoils_only_itself(text, line):
    first, bad, last = pickle.loads(pickle.dumps(list(formats.entries_in(text, "set"))))
    assert [(entry.index, entry.several) for entry in (first, last)] == [(0, True), (2, True)]
    assert first.load() == last.load() == nonogram.Puzzle([[1]], [[1]])
    with pytest.raises(InputError, match=f"^set, line {line}: expected"):
        bad.load()


def test_reading_one_format_loads_no_other():
    script = f"""
import sys
from cpmodels import nonogram
nonogram.parse({PLAIN["non"]!r})
print(*(name.rpartition(".")[2] for name in sys.modules))
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "non" in loaded
    assert not {"webpbn", "bitmaps", "brackets", "trials", "writing", "lxml", "PIL", "numpy"} & set(
        loaded
    )


def test_tournament_labels():
    assert [entry.label for entry in formats.entries_in("$7\n1\n1\n$9\n1\n1\n", "")] == ["7", "9"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: nonogram.read(None),
        lambda: nonogram.read("no such file.non"),
        lambda: nonogram.read("."),
        lambda: nonogram.read("a\0b"),
        lambda: nonogram.parse(3),
        lambda: nonogram.parse(PLAIN["non"], format="doc"),
        lambda: nonogram.parse(PLAIN["non"], index=-1),
        lambda: nonogram.parse(PLAIN["non"], index="0"),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(InputError):
        call()
