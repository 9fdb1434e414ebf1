import json
import subprocess
import sys

import pytest
from PIL import Image

COMMANDS = ["count", "hint", "explain", "repair", "make"]


@pytest.fixture
def image(tmp_path):
    Image.new("1", (3, 3)).save(tmp_path / "square.png")
    return tmp_path / "square.png"


@pytest.mark.parametrize("command", COMMANDS)
def test_no_output_replaces_the_input(cli, image, command):
    before = image.read_bytes()
    done = cli("nonogram", command, image, "-o", image)
    assert (done.code, image.read_bytes()) == (2, before)
    assert "would replace the input" in done.err


@pytest.mark.skipif(sys.platform == "win32", reason="there is no /dev/stdin")
@pytest.mark.parametrize("command", ["count", "repair"])
def test_no_output_replaces_the_file_on_standard_input(image, command):
    words = [sys.executable, "-m", "cpmodels", "nonogram", command, "-", "-o", image]
    with image.open("rb") as stream:
        done = subprocess.run(words, stdin=stream, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "would replace the input" in done.stderr


@pytest.mark.parametrize("command", ["count", "hint", "explain", "grade", "repair"])
def test_an_error_in_json_names_the_puzzle(cli, command):
    record = json.loads(cli("nonogram", command, "missing.non", "--json").out)
    assert (record["name"], record["status"]) == ("missing.non", "error")
