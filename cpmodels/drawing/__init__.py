"""What the pictures of both puzzles share.

A puzzle's display describes a `Drawing` once, and `svg`, `png` and `pdf` each render it, so the
three are the same picture. `terminal` paints cells with escape codes.
"""

PICTURE_SUFFIXES = (".svg", ".png", ".pdf")
