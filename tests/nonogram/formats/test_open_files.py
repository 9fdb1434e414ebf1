"""`read`, `read_all` and `write` take open files, and the readers take `example:NAME`."""

import gzip
import io
import tempfile
import zipfile
from dataclasses import replace

import pytest

from cpmodels import InputError, nonogram

PUZZLE = replace(nonogram.example("flower"), title="Café ✿")


@pytest.mark.parametrize("format", ["non", "xml", "json"])
@pytest.mark.parametrize(
    "opener",
    [
        io.StringIO,
        io.BytesIO,
        tempfile.TemporaryFile,
        lambda: tempfile.NamedTemporaryFile("w+", encoding="utf-8"),  # noqa: SIM115
        lambda: tempfile.SpooledTemporaryFile(mode="w+", encoding="utf-8"),  # noqa: SIM115
    ],
)
def test_an_open_file_is_written_and_read_back(opener, format):
    with opener() as file:
        nonogram.write(PUZZLE, file, format=format)
        file.seek(0)
        assert nonogram.read(file) == PUZZLE
        file.seek(0)
        assert nonogram.read_all(file) == [PUZZLE]


@pytest.mark.parametrize("mode", ["wb", "wt"])
def test_the_name_gives_the_format_and_gzip_is_applied_once(tmp_path, mode):
    with gzip.open(path := tmp_path / "a.json.gz", mode) as file:
        nonogram.write(nonogram.example("p98"), file)
    assert gzip.decompress(path.read_bytes()).startswith(b"{")
    with path.open("rb") as file:
        assert nonogram.read(file) == nonogram.example("p98")


def test_a_member_of_an_archive_is_named_in_errors():
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        archive.writestr("bad.non", "width 2\nheight none\n")
        with pytest.raises(InputError, match=r"^bad\.non, line 2"):
            nonogram.read(archive.open("bad.non"))


def test_a_file_that_cannot_be_used_says_why(tmp_path):
    (path := tmp_path / "a.non").write_text("width 1\n", encoding="utf-16")
    with path.open(encoding="utf-8") as file:
        with pytest.raises(InputError, match="open the file in binary mode"):
            nonogram.read(file)
        with pytest.raises(InputError, match="cannot write: it was not opened for that"):
            nonogram.write(PUZZLE, file)
    with pytest.raises(InputError, match="closed file"):
        nonogram.read(file)
    with path.open("w", encoding="ascii") as file, pytest.raises(InputError, match="binary mode"):
        nonogram.write(PUZZLE, file)
    with pytest.raises(InputError, match="<file>: the suffix names no format"):
        nonogram.write(PUZZLE, io.StringIO())


def test_an_example_is_read_by_name():
    assert nonogram.read("example:cat") == nonogram.example("cat")
    assert nonogram.read_all("example:p98") == [nonogram.example("p98")]
    with pytest.raises(InputError, match="expected one of p98"):
        nonogram.read("example:dog")
