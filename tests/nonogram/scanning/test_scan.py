"""Pages of every kind are read right, and a misread one never gets a confident verdict."""

import random
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import ExifTags, Image, ImageDraw

from benchmarks.pages import (
    LAYOUTS,
    SCREEN,
    Style,
    faces,
    is_same,
    photographed,
    printed,
    random_puzzle,
    together,
)
from cpmodels import InputError, nonogram
from cpmodels.nonogram.scanning import transcripts
from cpmodels.nonogram.scanning.recogniser import Recognition

P98 = nonogram.example("p98")
STAIRS = nonogram.Puzzle.from_picture(["#...", "##..", "###.", "####"])


@pytest.mark.parametrize("seed", range(len(LAYOUTS)), ids=LAYOUTS)
def test_every_layout(seed):
    rng, layout = random.Random(seed), LAYOUTS[seed]
    puzzle = random_puzzle(rng, 12, 5, 3 if layout.endswith("tiles") else 1, givens=seed % 3 == 0)
    page = printed(puzzle, Style(layout, faces()[seed % len(faces())], is_cluttered=True))
    page = page if seed % 2 else photographed(page, rng)
    scan = nonogram.scan(page, marks="givens")
    assert scan.convincing
    assert is_same(scan.puzzle, puzzle)


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("magazine-15x15.jpg", "unique"),
        ("magazine-45x45.jpg", "multiple"),
        ("screen-boxed-clues.png", "unique"),
        ("screen-open-clues.png", "unique"),
    ],
)
def test_real_pages(corpus, name, status):
    path = corpus.parent / "pages" / name
    scan = nonogram.scan(path)
    assert is_same(scan.puzzle, nonogram.read(path.with_suffix(".json")))
    assert scan.result.status == status


@pytest.mark.parametrize("degrees", [90, 180])
def test_a_page_that_could_be_any_way_up(degrees):
    page = printed(P98, Style("four sides", cell=24, theme=SCREEN[-1]))
    assert is_same(nonogram.scan(page.rotate(degrees, expand=True)).puzzle, P98)


def test_a_mirrored_photo_is_turned_as_its_camera_says(tmp_path):
    page = printed(P98, Style(cell=24)).transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    (notes := Image.Exif())[ExifTags.Base.Orientation] = 2
    page.save(tmp_path / "page.jpg", exif=notes)
    assert is_same(nonogram.scan(tmp_path / "page.jpg").puzzle, P98)


@pytest.mark.parametrize("suffix", [".png", ".pdf"])
def test_our_own_page_with_colours_and_givens(suffix, tmp_path):
    flower = nonogram.example("flower")
    cells = np.asarray(nonogram.solve(flower).solution)
    puzzle = replace(flower, givens=np.where(np.eye(*cells.shape, dtype=bool), cells, -1))
    nonogram.save(puzzle, tmp_path / f"page{suffix}")
    scan = nonogram.scan(tmp_path / f"page{suffix}", marks="givens")
    assert is_same(scan.puzzle, puzzle)
    assert {c.rgb for c in scan.puzzle.palette} == {c.rgb for c in flower.palette}


def test_numbers_in_coloured_type():
    puzzle = random_puzzle(random.Random(0), 7, 6, colours=4)
    assert is_same(nonogram.scan(printed(puzzle, Style())).puzzle, puzzle)


def test_empty_lines_and_blocks_of_unknown_length(tmp_path):
    puzzle = nonogram.Puzzle([["?", 1], [], [4], [2]], [[1, 2], [1, 2], [1], [1, 1], []])
    nonogram.save(puzzle, tmp_path / "page.png")
    assert is_same(nonogram.scan(tmp_path / "page.png").puzzle, puzzle)


def test_an_edge_line_that_is_all_filled_in():
    givens = ["????"] * 3 + ["####"]
    puzzle = replace(STAIRS, givens=givens)
    assert is_same(nonogram.scan(printed(puzzle, Style("open"))).puzzle, puzzle)


def test_the_larger_of_two_puzzles_is_read_with_a_notice():
    page = Image.new("RGB", (700, 400), "white")
    page.paste(printed(P98, Style(cell=24)))
    page.paste(printed(STAIRS, Style(cell=24)), (450, 0))
    with pytest.warns(UserWarning, match="several puzzles"):
        assert is_same(nonogram.scan(page).puzzle, P98)


def test_a_neighbouring_puzzles_clues_are_no_column_of_the_grid():
    with pytest.warns(UserWarning, match="several puzzles"):
        scan = nonogram.scan(Path(__file__).with_name("two-on-a-page.png"))
    assert (scan.puzzle.width, scan.puzzle.height, scan.result.status) == (12, 10, "unique")


def test_a_puzzle_that_touches_the_one_above_it():
    pages = [printed(puzzle, Style(cell=24)) for puzzle in (P98, STAIRS)]
    with pytest.warns(UserWarning, match="several puzzles"):
        assert is_same(nonogram.scan(together(*pages, gap=0, is_stacked=True)).puzzle, P98)


def test_threads_take_turns_in_pdfium(tmp_path, monkeypatch):
    """Two threads in PDFium at once can crash the process, but not reliably, so watch for two."""
    inside, counts = set(), []

    class Watched(pypdfium2.PdfDocument):
        def __init__(self, data):
            inside.add(threading.get_ident())
            time.sleep(0.02)  # lets any other thread in
            super().__init__(data)

        def close(self):
            super().close()
            counts.append(len(inside))
            inside.remove(threading.get_ident())

    nonogram.save(STAIRS, path := tmp_path / "page.pdf")
    monkeypatch.setattr(pypdfium2, "PdfDocument", Watched)
    with ThreadPoolExecutor(4) as pool:
        scan, *missing = [pool.submit(nonogram.scan, path, page=page) for page in (1, 2, 3, 4)]
    assert is_same(scan.result().puzzle, STAIRS)
    assert all("there is no page" in str(future.exception()) for future in missing)
    assert counts == [1, 1, 1, 1]


def test_a_page_with_no_nonogram():
    squared = Image.new("L", (300, 300), 255)
    for at in range(30, 280, 30):
        ImageDraw.Draw(squared).line([(at, 30), (at, 270)])
        ImageDraw.Draw(squared).line([(30, at), (270, at)])
    sudoku, rng = squared.copy(), random.Random(1)
    for x, y in rng.sample(list(np.ndindex(8, 8)), 30):
        digit = str(rng.randint(1, 9))
        ImageDraw.Draw(sudoku).text((45 + 30 * x, 45 + 30 * y), digit, anchor="mm", font_size=20)
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (150, 200), np.uint8))
    for image in (squared, sudoku, noise, Image.new("1", (1, 1)), Image.new("RGBA", (3000, 2))):
        with pytest.raises(InputError, match="found no nonogram"):
            nonogram.scan(image)


def test_a_page_that_is_cut_off_gets_no_verdict():
    page = printed(P98, Style(cell=24))
    scan = nonogram.scan(page.crop((0, 0, page.width, page.height - 3 * 24)))
    assert (scan.convincing, scan.result.status, scan.result.solutions) == (False, "unknown", ())


def test_a_clear_misprint_is_not_mended():
    misprinted = replace(P98, rows=((4,), *P98.rows[1:]), goal=None)
    scan = nonogram.scan(photographed(printed(misprinted, Style()), random.Random(1)))
    assert is_same(scan.puzzle, misprinted)
    assert (scan.convincing, scan.corrected) == (False, ())


@pytest.fixture
def misread(monkeypatch):
    """Scans a puzzle with other chances for some numbers, counted through rows and then columns.

    No page makes the recogniser err in a chosen way, so the error is injected.
    """

    def scan(puzzle, chances, **options):
        real, count = transcripts.recognise, iter(range(1000))

        def recognise(inks):
            pairs = zip(real(inks), count, strict=False)
            return [Recognition(chances[n], 1) if n in chances else guess for guess, n in pairs]

        monkeypatch.setattr(transcripts, "recognise", recognise)
        return nonogram.scan(printed(puzzle, Style(cell=24)), **options)

    return scan


def test_corrections_and_doubts_are_listed_and_drawn(misread):
    scan = misread(P98, {0: {"5": 0.9, "3": 0.1}, 2: {"1": 0.7, "7": 0.3}})
    assert is_same(scan.puzzle, P98)
    assert scan.result.status == "unique"
    assert scan.remarks() == [
        "row 1, number 1: read as 5, corrected to 3",
        "row 2, number 2: read as 1, but may be 7",
    ]
    assert scan.to_dict()["corrected"] == [
        {"axis": "row", "index": 0, "position": 0, "read": [5], "value": [3], "others": [[5]]}
    ]
    assert ">5&gt;3<" in scan._repr_svg_()
    assert scan._repr_png_()[0].startswith(b"\x89PNG")


def test_a_correction_beside_a_block_of_unknown_length(misread):
    puzzle = nonogram.Puzzle([["?", 1], [4], [2]], [[3], [3], [1], [2]])
    scan = misread(puzzle, {0: {"?": 1.0}, 1: {"7": 0.8, "1": 0.2}})
    assert scan.remarks() == ["row 1, number 2: read as 7, corrected to 1"]


def test_two_likely_mendings_are_no_verdict(misread):
    # Either row 1 is a 1, as printed, or it is a 2 and column 2 is a 4.
    scan = misread(STAIRS, {0: {"2": 0.6, "1": 0.4}, 5: {"3": 0.6, "4": 0.4}})
    assert (scan.convincing, scan.result.status) == (False, "unknown")
    assert "column 2, row 1" in scan.result.reason
    assert scan.puzzle.rows[0] == (2,)


def test_a_correction_that_goes_against_the_marks_is_no_verdict(misread):
    # Row 2 is misread as a 1, and only a wrong change to column 2 would make up for it.
    played = replace(STAIRS, saved=["#...", "##..", "###.", "####"])
    scan = misread(played, {1: {"1": 1.0}, 5: {"3": 0.9, "2": 0.1}})
    assert (scan.convincing, scan.result.status) == (False, "unknown")
    assert "against the marks in column 2" in scan.result.reason


def test_an_ambiguous_puzzle_is_not_bent_to_be_unique(misread):
    diagonal = nonogram.Puzzle([[1]] * 3, [[1]] * 3)
    scan = misread(diagonal, {n: {"1": 0.6, "3": 0.4} for n in (0, 1, 3, 4)})
    assert is_same(scan.puzzle, diagonal)
    assert (scan.result.status, len(scan.corrected), len(scan.doubtful)) == ("multiple", 0, 4)


@pytest.mark.parametrize("marks", ["saved", "givens"])
def test_marks_do_not_choose_the_reading(misread, marks):
    # With the first row and the second column one longer, the player's mistake would be right.
    played = replace(STAIRS, givens=["##??", "????", "????", "????"])
    with warnings.catch_warnings(action="ignore"):
        scan = misread(played, {0: {"1": 0.6, "2": 0.4}, 5: {"3": 0.6, "4": 0.4}}, marks=marks)
    assert is_same(scan.puzzle, played)
    assert scan.result.status == {"saved": "unique", "givens": "unknown"}[marks]
