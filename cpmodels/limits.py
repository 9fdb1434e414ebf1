"""The largest inputs accepted. Each is checked before the memory for it is allocated."""

MAX_NONOGRAM_SIDE = 1000
MAX_COLOURS = 32
"""Not counting the background."""

MAX_TETROMINO_SIDE = 2000

MAX_FILE_BYTES = 64 * 2**20
"""Room for the largest tetromino grid with ten-digit values, or for a phone's largest photo.

It holds for a compressed file both before and after unpacking.
"""

MAX_FILE_LINES = 2_000_000
"""In a file of nonograms. A tournament set of 1,000 puzzles has 51,000."""

MAX_XML_ELEMENTS = 1_100_000
"""In one file. The largest black-and-white nonogram has at most a million blocks."""

MAX_IMAGE_PIXELS = 120_000_000
"""As decoded: room for a phone's 108 megapixels. A JPEG may have four times as many."""

MAX_MODEL_SIZE = 10_000_000
"""In one CP-SAT model: clauses, unrolled automaton arcs, or the cells of all placements."""
