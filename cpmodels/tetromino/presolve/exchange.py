"""The exchange rule: only the best few positions of each shape can matter.

Say that an answer has at most k pieces, of at most s cells each, and that the K best answers are
wanted. Keep the best (k-1)·s² + K positions of each shape.

A position of a shape is fixed by saying which of its cells lies on which cell of another piece,
so one piece overlaps at most s² positions of the shape. Take an answer with a piece on a dropped
position. Its other pieces overlap at most (k-1)·s² of that shape's kept positions, so at least K
of those are free. Moving the piece to them gives K different answers, with the same pieces, no
less gain, and one dropped position fewer. Rank all answers by gain, and ties by fewest dropped
positions: an answer that uses one has K answers ahead of it, so the first K use none. In
particular, if there is any answer, there is one on kept positions.

The piece keeps its shape, so quotas, `at_most`, `flip` and `rotate` hold as before. Blocked
positions are never counted, and `minimize` only negates the gains. Moving a piece does uncover
cells, so the rule does not hold under `cover`, which has a search of its own.
"""

from cpmodels.tetromino.puzzle import Puzzle, inventory_of


def positions_needed(puzzle: Puzzle, top: int) -> int:
    """How many of each shape's best positions to keep."""
    inventory = inventory_of(puzzle)
    size, others = inventory.largest_piece, max(0, inventory.most_pieces - 1)
    return others * size * size + top
