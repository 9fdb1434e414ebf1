"""No command writes over its inputs, and only a puzzle replaces a puzzle."""

import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from cpmodels import nonogram

KEY = nonogram.Puzzle.from_picture(["###..", "#.#.#", "#####", "#...#"])
MODEL = "def anything(cp, line, cells):\n    pass\n"

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("set/deeper").mkdir(parents=True)
    for name in ("key.non", "key.json", "key.xml", "set/deeper/key.non"):
        nonogram.write(KEY, name)
    for name in ("key.png", "set/key.png"):
        Image.new("1", (3, 3)).save(name)
    Image.effect_noise((80, 80), 50).save("photo.png")
    Image.new("1", (80, 80)).save("book.pdf")
    texts = {
        "key.txt": f"{KEY.goal}\n",
        "clues.txt": "rows\n1\n1\ncolumns\n1\n1\n",
        "mistyped.json": '{"rows": [[1], [1]], "columns": [[1], [l]]}',
        "graded.json": '{"rows": [[1]], "columns": [[1]], "status": "unique"}',
        "full.txt": "##\n##\n",
        "key.csv": "1,1\n0,1\n",
        "set/key.csv": "1,1\n0,1\n",
        "set/mistyped.csv": "1,1\n0,l\n",
        "set/round.txt": "$1\n1\n1\n1\n1\n",
        "grid.txt": "2 3\n1 2 3\n4 5 6\n",
        "grid.json": "[[1, 2, 3], [4, 5, 6]]",
        "mine.py": MODEL,
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    Path("set/back").symlink_to(tmp_path / "set")
    Path("set/outside.csv").symlink_to(tmp_path / "key.csv")


def assert_refused(cli, words, message):
    output = Path(words.split()[-1])
    before = output.read_bytes()
    done = cli(*words.split())
    assert (done.code, done.out, output.read_bytes()) == (2, "", before)
    assert f"{output}: the output would replace {message}" in done.err


@pytest.mark.parametrize(
    "words",
    [
        "nonogram solve key.non -o key.non",
        "nonogram count key.png -o key.png",
        "nonogram hint key.txt -o key.txt",
        "nonogram explain key.png -o key.png",
        "nonogram explain key.non --apply 1 -o key.non",
        "nonogram scan photo.png -o photo.png",
        "nonogram repair key.txt -o key.txt",
        "nonogram make photo.png -o photo.png",
        "nonogram convert key.non key.non",
        "nonogram convert key.non --forbid key.txt --to cnf key.txt",
        "nonogram check key.non --overwrite -o key.non",
        "nonogram check set --overwrite -o set/deeper/key.non",
        "nonogram check set --overwrite --solutions set/round.txt",
        "nonogram compare key.csv -o key.csv",
        "nonogram compare set -o set/key.csv",
        "nonogram compare set -o set/mistyped.csv",
        "nonogram compare set -o key.csv",
        "nonogram compare set --plot set/key.png",
        "tetromino solve grid.txt -o grid.txt",
    ],
)
def test_no_output_replaces_an_input(cli, words):
    assert_refused(cli, words, "the input")


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize(
    ("words", "target"),
    [
        ("nonogram solve key.non -o link.xml", "key.non"),
        ("nonogram hint key.non --progress key.txt -o link.svg", "key.txt"),
        ("nonogram solve key.non --model mine.py:anything -o link.txt", "mine.py"),
        ("nonogram check key.non --model mine.py:anything -o link.jsonl", "mine.py"),
        ("nonogram compare key.non --model mine.py:anything -o link.csv", "mine.py"),
    ],
)
def test_no_output_replaces_an_input_through_a_link(cli, link, words, target):
    link(Path(words.split()[-1]), target)
    assert_refused(cli, words, "the input")


@pytest.mark.skipif(sys.platform == "win32", reason="there is no /dev/stdin")
@pytest.mark.parametrize("words", ["nonogram repair -", "tetromino solve"])
def test_no_output_replaces_the_file_on_standard_input(words):
    command = [sys.executable, "-m", "cpmodels", *words.split(), "-o", "key.txt"]
    with Path("key.txt").open("rb") as stream:
        done = subprocess.run(command, stdin=stream, capture_output=True, text=True)
    assert done.returncode == 2
    assert "would replace the input" in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        "nonogram solve key.non -o key.json",
        "nonogram prove key.non -o key.json",
        "nonogram solve key.non -o mistyped.json",
        "nonogram solve key.non -o graded.json",
        "nonogram solve key.non -o clues.txt",
        "nonogram solve key.non -o grid.txt",
        "nonogram hint key.non -o clues.txt",
        "nonogram convert key.non --to cnf key.xml",
        "nonogram check key.non --overwrite --solutions set/round.txt",
        "nonogram compare key.non -o key.csv",
        "tetromino solve example:statement -o grid.txt",
        "tetromino solve example:statement -o grid.json",
        "tetromino solve example:statement -o key.txt",
        "tetromino solve example:statement -o key.non",
    ],
)
def test_no_answer_replaces_a_puzzle(cli, words):
    assert_refused(cli, words, "a puzzle")


@pytest.mark.parametrize(
    "words",
    [
        "nonogram solve key.non -o key.png",
        "nonogram count key.non -o photo.png",
        "nonogram hint key.non -o book.pdf",
        "nonogram explain key.non -o key.png",
        "nonogram scan book.pdf -o photo.png",
        "nonogram repair key.non -o key.png",
        "nonogram make --random -o key.png",
        "nonogram convert key.non key.png",
        "nonogram compare key.non --plot key.png",
        "tetromino solve grid.txt -o key.png",
    ],
)
def test_no_drawing_replaces_a_picture_that_may_be_a_puzzle(cli, words):
    assert_refused(cli, words, "a picture that may be a puzzle")


@pytest.mark.parametrize("page", ["daily.png", "daily.pdf"])
def test_no_answer_replaces_a_page_that_was_made_to_be_printed(cli, page):
    cli("nonogram", "make", "--random", "--size", "5", "-o", page)
    assert_refused(cli, f"nonogram solve key.non -o {page}", "a puzzle")


@pytest.mark.parametrize(
    ("words", "suffixes"),
    [
        ("nonogram solve key.non -o new", "json txt non xml svg png pdf"),
        ("nonogram solve example:flower -o new", "json txt"),
        ("nonogram hint key.non -o new", "txt png"),
        ("nonogram hint [[1],[],[1]][[1,1],[]] -o new", "txt"),
        ("nonogram explain key.non -o new", "png"),
        ("nonogram prove key.non -o new", "json png"),
        ("nonogram check full.txt -j 1 --overwrite --solutions new", "txt"),
        ("nonogram hint key.non --all -o new", "txt"),
        ("nonogram explain example:typo --apply 1 -o new", "json png"),
        ("nonogram repair key.non -o new", "json txt non.gz"),
        ("nonogram make --random --size 5 -o new", "json txt pdf"),
        ("nonogram convert key.non new", "json cnf pb png"),
        ("nonogram convert key.non --to cnf new", "txt"),
        ("nonogram convert key.non --to pbtxt new", "txt"),
        ("nonogram convert key.non --to svg new", "txt"),
        ("nonogram convert key.non --to non new", "txt"),
        ("nonogram check set/deeper -j 1 --resume -o set/deeper/new", "json"),
        ("nonogram check set/deeper -j 1 --overwrite --solutions set/deeper/new", "txt"),
        ("nonogram check key.non -j 1 --overwrite --solutions new", "txt"),
        ("nonogram compare key.non --model runs -o new", "csv"),
        ("nonogram compare key.non --model runs --plot new", "png pdf"),
        ("tetromino solve grid.txt -o new", "json txt png"),
        ("tetromino solve example:statement --top 2 -o new", "txt"),
    ],
)
def test_a_command_replaces_its_own_earlier_output(cli, words, suffixes):
    for suffix in suffixes.split():
        for _ in range(2):
            done = cli(*f"{words}.{suffix}".split())
            assert done.code == 0, done.err


def test_only_a_proof_or_a_puzzle_replaces_a_proof(cli):
    cli("nonogram", "prove", "key.non", "-o", "proof.json")
    assert_refused(cli, "nonogram solve key.non -o proof.json", "a proof")


@pytest.mark.filterwarnings("default")
def test_no_note_is_given_on_the_file_that_would_be_replaced(cli, recwarn):
    Path("board.txt").write_text("..X\n...\n")
    Path("colours.txt").write_text("1,2,0\n0,2,3\n")
    for name in ("board.txt", "colours.txt"):
        assert_refused(cli, f"tetromino solve example:statement -o {name}", "a puzzle")
    assert not recwarn


def test_a_puzzle_replaces_a_puzzle(cli):
    assert cli("nonogram", "convert", "example:p98", "key.json").code == 0
    assert nonogram.read("key.json").rows == nonogram.example("p98").rows
