"""One small puzzle in every format, and one in colour. Neither is square, so a transpose shows."""

import io

from PIL import Image

PICTURE = ["##.#", ".#..", "##.."]
ROWS = ((2, 1), (1,), (2,))
COLUMNS = ((1, 1), (3,), (), (1,))

PLAIN = {
    "non": "width 4\nheight 3\n\nrows\n2,1\n1\n2\n\ncolumns\n1,1\n3\n0\n1\n",
    "xml": """<?xml version="1.0"?>
<puzzleset><puzzle>
<clues type="columns">
<line><count>1</count><count>1</count></line><line><count>3</count></line>
<line></line><line><count>1</count></line></clues>
<clues type="rows"><line><count>2</count><count>1</count></line>
<line><count>1</count></line><line><count>2</count></line></clues>
</puzzle></puzzleset>
""",
    "g": ": rows\n2 1\n1\n2\n: columns\n1 1\n3\n\n1\n: end\n",
    "mk": "3 4\n2 1\n1\n2\n#\n1 1\n3\n0\n1\n",
    "nin": "4 3\n2 1\n1\n2\n1 1\n3\n0\n1\n",
    "cwd": "3\n4\n2 1\n1\n2\n\n1 1\n3\n0\n1\n",
    "json": '{"rows": [[2, 1], [1], [2]],\n "columns": [[1, 1], [3], [], [1]]}\n',
    "tatham": "4x3:1.1/3//1/2.1/1/2\n",
    "puzzlink": "https://puzz.link/p?nonogram/4/3/113i1g121g2g\n",
    "dzn": """X = 4; Y = 3; maxlen = 4;
rows = [| 1,1,0,1 | 1,-1,-1,-1 | 1,1,-1,-1 |];
cols = [| 1,0,1,-1 | 1,1,1,-1 | 0,-1,-1,-1 | 1,-1,-1,-1 |];
""",
    "lists": "[[2,1],[1],[2]]\n[[1,1],[3],[],[1]]\n",
    "typed": "Rows:\n2 1\n1\n2\n\nColumns:\n1 1\n3\n0\n1\n",
    "art": "##.#\n.#..\n##..\n",
    "csv": "1,1,0,1\n0,1,0,0\n1,1,0,0\n",
    "pbm": "P1\n4 3\n1 1 0 1\n0 1 0 0\n1 1 0 0\n",
}

TOURNAMENT = "$1\n1\t1\n1\n1\n2\n\n1\t1\n$2\n1\n\n1\n1\t1\n\n\n"

RED, BLACK = "#ff0000", "#000000"
COLOUR_ROWS = [[(1, RED), (2, BLACK)], [(1, RED)]]
COLOUR_COLUMNS = [[(2, RED)], [(1, BLACK)], [(1, BLACK)]]

COLOURED = {
    "non": """title "Flag &amp; pole"
color r #ff0000
color k #000000
width 3
height 2
rows
1r,2k
1r
columns
2r
1k
1k
goal "rkkr00"
saved "r?????"
""",
    "xml": """<?xml version="1.0"?>
<!DOCTYPE pbn SYSTEM "pbn-0.3.dtd">
<puzzleset><copyright>&copy; 2026</copyright><puzzle type="grid" defaultcolor="black">
<color name="red" char="r">F00</color>
<clues type="columns"><line><count color="red">2</count></line>
<line><count>1</count></line><line><count>1</count></line></clues>
<clues type="rows"><line><count color="red">1</count><count>2</count></line>
<line><count color="red">1</count></line></clues>
<solution type="goal"><image>|rXX||r..|</image></solution>
<solution type="saved"><image>|[r]??||?[.X]?|</image></solution>
</puzzle></puzzleset>
""",
    "g": "Flag\n#d\n 0:. white\n 1:X black\n r:r red\n:\n1r 2\n1r\n:\n2r\n1\n1\n:\n",
    "json": """{"palette": [{"char": ".", "rgb": "#ffffff"},
 {"char": "#", "rgb": "#000000"}, {"char": "r", "rgb": "#ff0000"}],
 "rows": [[[1, "r"], 2], [[1, 2]]], "columns": [[[2, "r"]], [1], [1]], "givens": ["r??", "???"]}
""",
}


def clues(puzzle):
    return puzzle.rows, puzzle.columns


def clues_by_rgb(puzzle):
    """The rows and the columns, in a form that does not depend on the palette's order."""
    lines = [
        [(block.length, puzzle.palette[block.colour].rgb) for block in line.blocks]
        for line in puzzle.lines
    ]
    return lines[: puzzle.height], lines[puzzle.height :]


def image_file(pixels, mode="RGB", format="PNG"):
    """The bytes of an image with these rows of pixels."""
    image = Image.new(mode, (len(pixels[0]), len(pixels)))
    image.putdata([pixel for row in pixels for pixel in row])
    stream = io.BytesIO()
    image.save(stream, format)
    return stream.getvalue()
