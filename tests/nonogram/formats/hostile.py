"""Reads oversized and hostile files under a memory cap: `python -m tests.nonogram.formats.hostile`.

It prints each case's outcome as a line of JSON. A reader that allocates first runs out of memory,
and one that takes quadratic time never finishes.
"""

import gzip
import json
import resource
import struct
import zlib

from cpmodels import InputError, nonogram
from cpmodels.nonogram.formats.bitmaps import load_image
from cpmodels.nonogram.formats.catalogue import FORMATS

MEMORY_CAP = 700 * 2**20
LONG = 100_000


def png_claiming(width, height):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"\0")) + chunk(b"IEND", b"")
    )


def oversized():
    """Each case with the words that its error must have."""
    side = "1 to 1000"
    yield "width 999999999\nheight 999999999\nrows\n1\ncolumns\n1\n", side
    yield "999999999 999999999\n1\n1\n", "unknown"
    yield "999999999x999999999:1/1", side
    yield "https://puzz.link/p?nonogram/999999999/999999999/z", side
    yield "rows = [|" + "1|" * 1001 + "]; cols = [|1|];", side
    yield "1\n" * 1001 + "\n1\n", side
    yield "rows\n" + "1\n" * 1001 + "columns\n1\n", side
    yield ":\n" + "1\n" * 1001 + ":\n1\n:\n", side
    yield "$1\n" + "1\n" * 2002, side
    yield "[" + "[1]," * 1001 + "] [[1]]", side
    yield json.dumps({"rows": [[1]] * 1001, "columns": [[1]]}), side
    yield '<puzzle><clues type="rows">' + "<line/>" * 1001 + "</clues></puzzle>", side
    yield "#.\n" * 1001, side
    yield b"P4\n5000 5000\n", side
    yield png_claiming(1001, 1), side
    yield png_claiming(11000, 11000), "pixels"
    yield b"P4\n999999 999999\n", "pixels"
    yield gzip.compress(bytes(2**24)) * 100, "limit of 64 MiB"
    yield "width 1\nheight 1\nrows\n" + "\n" * 10**7, "lines"
    yield "1\n" * 10**5, "lines for one puzzle"
    yield "rows = [" + "[1]," * 10**6, "lists"
    yield "width 1\nheight 1\ncolumns\n1\nrows\n" + "1," * 10**6, "blocks"
    yield "1 " * 10**7, "characters"
    yield '{"rows": [' + "[]," * 10**7 + "[]]}", "JSON values"
    yield '{"rows": ' + "[" * LONG, "nested too deeply"
    yield '{"rows": [[' + "9" * LONG + "]]}", "too long"
    yield "<puzzle>" + "<a>" * LONG, "depth"
    yield "<puzzle>" + "<a>" * 30 + "</a>" * 30 + "</puzzle>", "too deep"
    yield "<puzzle>" + "<a/>" * 5_000_000, "XML elements"


def repetitive():
    """Long runs of whatever a pattern might backtrack over."""
    starts = ["", "rows\n", "width 1\nheight 1\ntitle ", "<puzzle ", "[[", "1 1\n", ":\n", "P1 "]
    for start in starts:
        for unit in [" ", "\n", "[", "1", "a", "#", ", ", "&a"]:
            yield start + unit * (LONG // len(unit)) + "!"
    units = [
        "[[1]] ",
        "rows=[[1]],cols=[[1]]\n",
        "1\n\n",
        "A B\n",
        ",1\n",
        '"',
        "[|1",
        "array2d(",
        "a(",
    ]
    for unit in [
        *units,
        "\n$1",
        "\n====",
        "nonogram/",
        "rows=",
        "\nP1 1 1",
        "\n#\n1",
        "1x1#",
        "\nwidth 1",
    ]:
        yield unit * (LONG // len(unit))


def outcome(read, *arguments, **options):
    try:
        read(*arguments, **options)
    except InputError as error:
        return str(error)
    return "read"


def main():
    import PIL.Image  # noqa: F401  # so that the cap is on the readers, not on mapping libraries

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    for data, words in oversized():
        print(json.dumps([words, outcome(nonogram.parse, data)]))
    print(json.dumps(["pixels", outcome(load_image, png_claiming(11000, 11000), "big.png")]))
    readers = FORMATS.keys() - {"nonpack", "dzn", "png"}  # these share another format's reader
    for text in repetitive():
        for format in (None, *readers):
            outcome(nonogram.parse, text, format=format, index=0)


if __name__ == "__main__":
    main()
