"""Input past a limit is refused before it is allocated, and input at the limit is read."""

import json
import struct
import subprocess
import sys

import pytest

from cpmodels import InputError, nonogram
from cpmodels.limits import MAX_FILE_BYTES, MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.bitmaps import open_image
from cpmodels.nonogram.formats.catalogue import WRITABLE
from cpmodels.nonogram.formats.writing import serialise
from tests.conftest import ROOT
from tests.nonogram.formats.samples import image_file

HANG_SECONDS = 600  # not a speed target: a quadratic reader would take hours


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a memory cap")
def test_hostile_files_under_a_memory_cap():
    command = [sys.executable, "-m", "tests.nonogram.formats.hostile"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=HANG_SECONDS)
    assert run.returncode == 0, run.stderr
    outcomes = [json.loads(line) for line in run.stdout.splitlines()]
    assert len(outcomes) > 20
    for words, message in outcomes:
        assert words in message


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with (path := tmp_path / "sparse.non").open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        nonogram.read(path)


@pytest.mark.parametrize("format", WRITABLE)
def test_the_largest_side_is_read(format):
    clues = [[1], []] * (MAX_NONOGRAM_SIDE // 2)
    puzzle = nonogram.Puzzle([[1] * (MAX_NONOGRAM_SIDE // 2)] + [[]] * (len(clues) - 1), clues)
    assert nonogram.parse(serialise([puzzle], format, "out"), format=format) == puzzle


def test_a_photograph_is_sent_to_make():
    with pytest.raises(InputError, match=r"at most 32 colours.*make"):
        nonogram.parse(image_file([list(range(40))], "L"))


@pytest.mark.filterwarnings("error")
def test_a_photo_of_108_megapixels_is_opened_at_half_size():
    small = image_file([[0]], "L", "JPEG")
    size = small.index(b"\xff\xc0") + 5  # in the frame header
    large = small[:size] + struct.pack(">HH", 9000, 12000) + small[size + 4 :]
    assert open_image(large, "photo.jpg").size == (6000, 4500)
