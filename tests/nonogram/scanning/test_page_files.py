"""The files that phones and scanners write."""

import sys
from pathlib import Path

import pillow_heif
import pytest
from PIL import ExifTags, Image

from cpmodels import InputError, nonogram

PAGE = Image.open(Path(__file__).with_name("printed-puzzle.png")).convert("RGB")
PICTURE = ["###..", "#.#.#", "#####", "#...#"]


def test_heic(cli, tmp_path, monkeypatch):
    pillow_heif.from_pillow(PAGE).save(path := tmp_path / "page.heic", quality=90)
    assert cli("nonogram", "solve", path).out.split()[:4] == PICTURE
    monkeypatch.setitem(sys.modules, "pillow_heif", None)  # as if the extra were not installed
    assert "install cpmodels[scan]" in cli("nonogram", "solve", path).err


@pytest.mark.parametrize("suffix", [".avif", ".tiff"])
def test_a_photo_is_turned_as_its_camera_says(tmp_path, suffix):
    (notes := Image.Exif())[ExifTags.Base.Orientation] = 2
    path = tmp_path / f"page{suffix}"
    PAGE.transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(path, exif=notes)
    assert nonogram.scan(path).result.solution.to_strings() == PICTURE
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(InputError, match=f"page{suffix}: "):
        nonogram.scan(path)


def test_pages_of_a_tiff(cli, tmp_path):
    book = tmp_path / "book.tiff"
    Image.new("1", (9, 9)).save(book, save_all=True, append_images=[PAGE])
    assert cli("nonogram", "solve", book, "--page", 2).out.split()[:4] == PICTURE
    assert "holds 2 pages, so there is no page 3" in cli("nonogram", "scan", book, "--page", 3).err
    with pytest.warns(UserWarning, match="reading the first"):
        assert "found no nonogram" in cli("nonogram", "scan", book).err


def test_a_pdf_with_bytes_before_its_header(cli, tmp_path):
    PAGE.save(path := tmp_path / "page.pdf")
    path.write_bytes(b"\xef\xbb\xbfContent-Type: application/pdf\r\n\r\n" + path.read_bytes())
    assert cli("nonogram", "solve", path).out.split()[:4] == PICTURE
    (path := tmp_path / "a.non").write_text(
        'title "%PDF-1.4"\nwidth 1\nheight 1\nrows\n1\ncolumns\n1\n'
    )
    assert nonogram.read(path).width == 1
