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


_R, _C = "[[2,1],[1],[2]]", "[[1,1],[3],[],[1]]"

NOTATIONS = [
    # Python
    f'"""Data, such as [[9],[9]]."""\n# (c) 2026\nimport x\n\nrows = 3\nrow_rules = {_R}\n'
    f"cols = 4\ncol_rules = {_C}\nprint(len(range(3)))\nsolution = [[1,1,0,1],[0,1,0,0],[1,1,0,0]]",
    "width = 4\nheight = 3\n" + "# a remark\n" * 30 + f"COLUMN_CLUES = {_C}\nROW_CLUES = {_R}",
    "row_rules = np.array([[2,1],[0,1],[0,2]])\ncol_rules = np.array([[1,1],[0,3],[0,0],[0,1]])",
    f"cols: list[list[int]] = {_C}\nrows: list[list[int]] = {_R}",
    "rows = ((2, 1), (1,), (2,))\ncols = ((1, 1), (3,), (), (1,))",
    f"solve(columns={_C}, rows={_R})",
    f"puzzle = {{\n 'url': 'http://a.b/#c', 'col_hints':\n {_C},\n 'row_hints':\n {_R}\n}}",
    'rows = ["2 1", "1", "2"]\ncolumns = ["1 1", "3", "", "1"]',
    f"bear_cols = {_C}\nbear_rows = {_R}",
    f"width = 4\nheight = 3\nvertical = {_C}\nhorizontal = {_R}",
    # Scala, Kotlin, Java, C#, C, Go, Rust, R, OCaml, Lisp, Haskell, Prolog, Matlab
    "val cols = List(List(1,1), List(3), Nil, List(1))\n"
    "val rows = List(List(2,1), List(1), List(2))",
    "solve(\n  Seq(Seq(2,1), Seq(1), Seq(2)),\n"
    "  Seq(Seq(1,1), Seq(3), Seq(), Seq(1))\n)\nprintln(x)",
    "val colClues = listOf(listOf(1,1), listOf(3), listOf<Int>(), listOf(1))\n"
    "val rowClues = listOf(listOf(2,1), listOf(1), listOf(2))",
    "/* [[9]] */\nint[][] cols = new int[][] {{1,1},{3},{},{1}};\nint[][] rows = {{2,1},{1},{2}};",
    "var cols = new[] { new[] {1,1}, new[] {3}, new int[] {}, new[] {1} };\n"
    "var rows = new[] { new[] {2,1}, new[] {1}, new[] {2} };",
    "int col_rules[cols][2] = {{1,1},{3,0},{0,0},{1,0}};\n"
    "int row_rules[rows][2] = {{2,1},{1,0},{2,0}};",
    "cols := [][]int{{1,1},{3},{},{1}}\nrows := [][]int{[]int{2,1},[]int{1},[]int{2}}",
    "let cols = vec![vec![1,1], vec![3], vec![], vec![1]];\nlet rows = &[&[2,1], &[1], &[2]];",
    "cols <- list(c(1,1), c(3), c(), c(1))\nrows <- list(c(2,1), c(1), c(2))",
    "solve [[2;1];[1];[2]] [[1;1];[3];[];[1]];;",
    "(nonogram '((2 1) (1) (2))\n          '((1 1) (3) () (1)))",
    f"-- P98\nmain = putStr $ nonogram {_R} {_C}",
    f"specimen_nonogram(\n\t'Flag',\n\t{_R},\n\t{_C}\n\t).",
    f"problem(flag, RowRules, ColRules) =>\n  ColRules = {_C},\n  RowRules = {_R}.",
    "cols = [1 1; 0 3; 0 0; 0 1];\nrows = [2 1; 0 1; 0 2];",
    # MiniZinc and Essence
    "rows = 3; cols = 4;\ncol_rules = [| 1,1 | 0,3 | 0,0 | 0,1 |];\n"
    "row_rules = [|2,1\n|0,1\n|0,2|];",
    "% flag\nlen = 2;\narray[1..rows, 1..len] of int: col_rules = array2d(1..cols, 1..len,\n"
    "  [1,1, 0,3, 0,0, 0,1]);\nrow_rules = array2d(1..3, 1..2, [2,1, % top\n 0,1, 0,2,]);",
    "language ESSENCE' 1.0\n$ rows: [[9]]\nletting colRules be\n"
    " [[1,1; int(1..2)], [3,0; int(1..2)],"
    " [0,0; int(1..2)], [1,0; int(1..2)]; int(1..4)]\nletting rowRules = [[2,1],[1,0],[2,0]]",
    "letting colClues be function(1 --> sequence(1,1), 2 --> sequence(3), 3 --> sequence(),"
    " 4 --> sequence(1))\nletting rowClues be [sequence(2,1), sequence(1), sequence(2)]",
    # JSON
    '{"rows": [[2,1],[0,1],[0,2]], "columns": [[1,1],[0,3],[0,0],[0,1]]}',
    f'{{"columnClues": {_C}, "rowClues": {_R}, "solution": [[1,1,0,1],[0,1,0,0],[1,1,0,0]]}}',
    f'{{"size": [4, 3], "clues": {{"top": {_C}, "left": {_R}}}}}',
    f'{{"columns": {{"hints": {_C}}},\n"rows": {{"hints": {_R}}}}}',
    '{"rows": ["2 1", "1", "2"], "columns": ["1,1", "3", "0", "1"]}',
    # Headings, and none
    "ColumnHints:\n1 1\n3\n0\n1\nRowHints:\n2 1\n1\n2",
    "Clues for columns\n1 1\n3\n0\n1\n\nClues for rows\n2 1\n1\n2",
    "Down\n1 1\n3\n0\n1\nAcross\n2 1\n1\n2",
    "[clues]\ncolumns = 1 1, 3,\n  0, 1\nrows =\n  '2 1', '1', # top\n  '2'",
    "rows\n2 1 0\n1 0\n2 0\ncolumns\n1 1 0\n3 0\n0\n1 0",
    "Column 1: 1 1\nColumn 2: 3\nColumn 3: 0\nColumn 4: 1\nRow 1: 2 1\nRow 2: 1\nRow 3: 2",
    "Flag, 4x3\n\n2 1\n1\n2\n\n1 1\n3\n\n1\n",
    "2,1\n1\n2\n---\n1,1\n3\n0\n1\n",
    "3\n2 1\n1\n2\n\n4\n1 1\n3\n0\n1\n",
    "[2, 1]\n[1]\n[2]\n\n[1, 1]\n[3]\n[]\n[1]\n",
    "3 4\n2 1 0\n1 0\n2 0\n1 1 0\n3 0\n0\n1 0\n",
    "width: 4\nheight: 3\nrows:\n- [2, 1]\n- [1]\n- [2]\ncolumns:\n- [1, 1]\n- [3]\n- []\n- [1]",
    # Spreadsheets
    '"\uff12","1"\n"1",""\n"2",""\n"",""\n"1","1"\n"3",""\n"0",""\n"1",""\n',
    "2;1\n;1\n;2\n;\n1;1\n;3\n;0\n;1\n",
    "2.0\t1.0\n1.0\t\n2.0\t\n\t\n1.0\t1.0\n3.0\t\n0.0\t\n1.0\t\n",
    ",Rows,\n,2,1\n,1,\n,2,\n,,\n,Columns,\n,1,1\n,3,\n,0,\n,1,\n",
    "R1,2,1\nR2,1,\nR3,2,\nC1,1,1\nC2,3,\nC3,,\nC4,1,\n",
    "Flag,,,,,,\n,,,,,,\n,,,1,,,\n,,,1,3,0,1\n,2,1,x,x,,x\n,,1,,,,\n,,2,,,,\n,,,,,,\n",
    "\t\t1\t3\t\t1\n\t\t1\n2\t1\n1\n2\n",
    ',"1\n1",3,,1\n2 1,,,,\n1,,,,\n2,,,,\n',
    ';1 1;3;0;1\n"2,1";;;;\n1;;;;\n2;;;;\n',
    'rows,columns\n"2,1",1 1\n1,3\n2,0\n,1\n',
    "Columns,,,Rows,\n1,1,,2,1\n3,,,1,\n0,,,2,\n1,,,,\n",
]
