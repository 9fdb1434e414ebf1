"""Other people's files read, and mean what they are known to mean."""

import pytest

from cpmodels import InputError, nonogram
from tests.nonogram.formats import samples
from tests.nonogram.formats.samples import clues, clues_by_rgb

pytestmark = pytest.mark.filterwarnings("error")


def test_every_file_reads_whatever_its_name(corpus):
    paths = [path for path in corpus.glob("*/*.*") if path.name != "wake_up.xml"]
    assert len(paths) > 100
    for path in paths:
        first = nonogram.read(path, index=0)
        if path.suffix != ".nin":
            assert nonogram.parse(path.read_bytes(), index=0) == first
        if first.goal:
            assert clues(nonogram.Puzzle.from_picture(first.goal)) == clues(first), path


def test_the_two_tiny_pictures(corpus):
    for path in corpus.glob("tiny/tiny*"):
        assert clues(nonogram.read(path)) == (samples.ROWS, samples.COLUMNS), path
    for path in corpus.glob("tiny/colour*"):
        assert clues_by_rgb(nonogram.read(path)) == (samples.COLOUR_ROWS, samples.COLOUR_COLUMNS)


def test_one_puzzle_in_two_formats(corpus):
    paths = list(corpus.glob("formats/webpbn-*.xml"))
    assert paths
    for path in paths:
        twin = nonogram.read(corpus / "survey" / f"{path.stem}.non")
        assert clues_by_rgb(nonogram.read(path)) == clues_by_rgb(twin)


def test_real_files_in_other_formats_are_unique(corpus):
    for path in corpus.glob("formats/*"):
        if path.name == "wake_up.xml":
            with pytest.raises(InputError, match="triddlers"):
                nonogram.read(path)
        elif path.suffix in (".xml", ".g", ".mk"):
            assert nonogram.solve(nonogram.read(path)).status == "unique", path


def test_tournament_sets(corpus):
    for name in ("taai2014.txt", "icga2020.txt"):
        puzzles = nonogram.read_all(corpus / "tournament" / name)
        assert len(puzzles) == 1000
        for puzzle in puzzles:
            assert (puzzle.width, puzzle.height) == (25, 25)
            assert sum(map(sum, puzzle.rows)) == sum(map(sum, puzzle.columns))
    assert () in puzzles[815].rows + puzzles[815].columns
