"""The largest inputs accepted. Each is checked before the memory for it is allocated."""

MAX_NONOGRAM_SIDE = 1000
MAX_COLOURS = 32
"""Not counting the background."""

MAX_TETROMINO_SIDE = 2000

MAX_FILE_BYTES = 256 * 2**20
"""Holds for a compressed file both before and after unpacking."""

MAX_IMAGE_PIXELS = 64_000_000

MAX_MODEL_SIZE = 10_000_000
"""In one CP-SAT model: clauses, unrolled automaton arcs, or the cells of all placements."""
