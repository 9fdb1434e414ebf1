import io
import random

import pytest

from cpmodels import InputError
from cpmodels.tetromino import Puzzle, example, parse, read, save
from cpmodels.tetromino.formats import FORMATS, write

PUZZLE = Puzzle([[6, -5, 1400], [3, None, 0]])


def written(puzzle, format=None):
    write(puzzle, file := io.StringIO(), format=format)
    return file.getvalue()


@pytest.mark.filterwarnings("ignore::UserWarning")  # notes on how a doubtful file was read
@pytest.mark.parametrize("format", FORMATS)
def test_a_written_grid_reads_back_with_its_format_named_or_not(format):
    rng = random.Random(0)
    for _ in range(150):
        values = rng.sample([None, None, 0, 1, 2, 2, 3, -2, 200, 1400, 10**30], rng.randint(1, 3))
        values, width = [1, None] if format == "art" else values, rng.randint(1, 4)
        grid = [rng.choices(values, k=width) for _ in range(rng.randint(1, 4))]
        if format != "art" or any(map(any, grid)):
            text = written(Puzzle(grid), format)
            assert parse(text) == parse(text, format=format) == Puzzle(grid), text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("grid.txt", b"2 3\n6 -5 1400\n3 x 0\n"),
        ("grid", b"2 3\n6 -5 1400\n3 x 0\n"),
        ("GRID.CSV", b"6,-5,1400\n3,x,0\n"),
        ("grid.tsv", b"6\t-5\t1400\n3\tx\t0\n"),
        ("grid.json", b"[\n  [6, -5, 1400],\n  [3, null, 0]\n]\n"),
        ("grid.csv.gz", b"\x1f\x8b"),
    ],
)
def test_the_suffix_chooses_the_format(tmp_path, name, content):
    write(PUZZLE, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(content)
    assert read(tmp_path / name) == PUZZLE


@pytest.mark.parametrize("format", ["judge", "json"])
def test_a_number_of_many_digits_is_kept(format):
    assert parse(written(Puzzle([[10**5000]]), format)).grid == ((10**5000,),)


@pytest.mark.parametrize("mode", ["w+", "wb+"])
def test_open_files_are_written_and_read(tmp_path, mode):
    with (tmp_path / "grid.csv").open(mode) as file:
        write(PUZZLE, file)
        file.seek(0)
        assert read(file, format="csv") == PUZZLE


def test_a_picture_is_saved_to_an_open_file():
    save("example:statement", file := io.StringIO(), format="svg")
    assert ">20<" in file.getvalue()


def test_an_example_is_taken_by_name():
    assert read("example:statement", pieces=2) == Puzzle(example().grid, 2)
    assert written("example:statement") == written(example())
    with pytest.raises(InputError, match="expected one of statement"):
        read("example:cat")


@pytest.mark.parametrize(
    ("puzzle", "name", "format", "message"),
    [
        (PUZZLE, "grid.png", None, "the suffix names no format"),
        (PUZZLE, "grid.txt", "xml", "format: expected one of"),
        (PUZZLE, "grid.txt", "art", "all worth 1"),
        ([[1]], "grid.txt", None, "expected a tetromino.Puzzle"),
    ],
)
def test_a_refusal_leaves_the_file_as_it_was(tmp_path, puzzle, name, format, message):
    (path := tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=message):
        write(puzzle, path, format=format)
    assert path.read_text() == "old"
