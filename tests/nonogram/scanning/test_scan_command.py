"""`cpmodels nonogram scan`, and a page as the PUZZLE of other commands."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from benchmarks.pages import Style, is_same, printed
from cpmodels import InputError, nonogram

PICTURE = ["###..", "#.#.#", "#####", "#...#"]
KEY = nonogram.Puzzle.from_picture(PICTURE)
MISPRINTED = replace(KEY, rows=((4,), *KEY.rows[1:]), goal=None)
HERE = Path(__file__).parent
each_page = pytest.mark.parametrize(
    "page", [HERE / "printed-puzzle.png", HERE / "printed-puzzle.jpg"], ids=["png", "jpg"]
)


def test_json_and_the_saved_puzzle(cli, tmp_path):
    done = cli("nonogram", "scan", HERE / "printed-puzzle.png", "--json", "-o", tmp_path / "a.non")
    record = json.loads(done.out)
    assert (done.code, record["status"], record["solutions"]) == (0, "unique", [PICTURE])
    assert record["rows"] == [[3], [1, 1, 1], [5], [1, 1]]
    assert (record["corrected"], record["doubtful"]) == ([], [])
    assert is_same(nonogram.read(tmp_path / "a.non"), KEY)


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<svg")]
)
def test_the_picture(cli, tmp_path, suffix, start):
    done = cli("nonogram", "scan", HERE / "printed-puzzle.png", "-o", tmp_path / f"a.{suffix}")
    assert done.out.endswith("read 5x4, 13 numbers: 0 corrected, 0 doubtful\n")
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)


def test_an_unconvincing_reading_is_written_but_gets_no_verdict(cli, tmp_path):
    printed(MISPRINTED, Style()).save(page := tmp_path / "page.png")
    done = cli("nonogram", "scan", page, "-o", tmp_path / "read.json")
    assert done.code == 1
    assert "unknown: no convincing reading" in done.out
    assert "cpmodels nonogram explain" in done.err
    assert is_same(nonogram.read(tmp_path / "read.json"), MISPRINTED)
    done = cli("nonogram", "solve", page)
    assert (done.code, done.out) == (2, "")
    assert "no convincing reading" in done.err


def test_pages_of_a_pdf(cli, tmp_path):
    book = tmp_path / "book.pdf"
    Image.new("RGB", (99, 99)).save(book, save_all=True, append_images=[printed(KEY, Style())])
    assert cli("nonogram", "scan", book, "--page", 2).out.split()[:4] == PICTURE
    assert "holds 2 pages, so there is no page 3" in cli("nonogram", "scan", book, "--page", 3).err
    with pytest.warns(UserWarning, match="reading the first"):
        assert "found no nonogram" in cli("nonogram", "solve", book).err
    book.write_bytes(book.read_bytes()[:40])
    assert "cannot read the PDF" in cli("nonogram", "scan", book).err


def test_the_limit_on_pixels(cli, tmp_path):
    Image.new("1", (12001, 10000)).save(tmp_path / "huge.png")
    assert "larger than the limit" in cli("nonogram", "scan", tmp_path / "huge.png").err
    printed(KEY, Style()).save(tmp_path / "poster.pdf", resolution=1)  # seven metres wide
    assert cli("nonogram", "scan", tmp_path / "poster.pdf").out.split()[:4] == PICTURE


@each_page
def test_other_commands_scan_a_page(cli, page):
    done = cli("nonogram", "solve", page)
    assert done.out.split()[:4] == PICTURE
    assert "0 corrected" in done.err


@each_page
def test_what_cannot_scan_names_scan(cli, page, monkeypatch):
    with pytest.raises(InputError, match="cpmodels nonogram scan"):
        nonogram.read(page)
    monkeypatch.setitem(sys.modules, "rapidocr", None)  # as if the extra were not installed
    assert "cpmodels nonogram scan" in cli("nonogram", "solve", page).err
    done = cli("nonogram", "scan", page)
    assert done.code == 2
    assert 'pip install ".[scan]"' in done.err


@pytest.mark.parametrize("command", ["scan", "solve"])
def test_pages_of_one_bit_are_no_pixel_art(cli, command):
    assert cli("nonogram", command, HERE / "one-bit-tilted.png").out.split()[:4] == PICTURE
    done = cli("nonogram", command, HERE / "one-bit-page.png")  # its thin rules are lost
    assert done.code == 2
    assert "scan`" in done.err
    assert "--format png" in done.err


def test_an_image_with_one_pixel_a_cell_reads_as_it_did(cli, tmp_path):
    Image.radial_gradient("L").resize((60, 50)).point(lambda x: 255 * (x > 99)).save(
        path := tmp_path / "disc.png"
    )
    assert cli("nonogram", "convert", path, tmp_path / "disc.json").code == 0
    assert nonogram.read(tmp_path / "disc.json") == nonogram.read(path)
    assert nonogram.read(HERE / "printed-puzzle.png", format="png").width == 200


def test_telemetry_is_off_before_onnxruntime_loads_and_rapidocr_is_not_imported():
    program = f"""
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
from cpmodels import nonogram
scan = nonogram.scan
assert "cv2" not in sys.modules

def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ["ORT_DISABLE_TELEMETRY"])

sys.addaudithook(watch)
scan({str(HERE / "printed-puzzle.png")!r})
assert "rapidocr" not in sys.modules
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\n"
