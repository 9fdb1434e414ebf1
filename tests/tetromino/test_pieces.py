import pickle

import pytest

from cpmodels import InputError
from cpmodels.tetromino import TETROMINOES, Piece, Puzzle, build_model, solve
from cpmodels_reference import tetromino as reference

ROOMY = [[0] * 4] * 4


def test_there_are_19_fixed_7_one_sided_and_5_free_tetrominoes():
    fixed = [shape for piece in TETROMINOES for shape in piece.orientations()]
    assert len({shape.cells for shape in fixed}) == len(fixed) == 19
    assert len({frozenset(x.cells for x in shape.orientations(flip=False)) for shape in fixed}) == 7
    assert len({frozenset(x.cells for x in shape.orientations()) for shape in fixed}) == 5


def test_the_shapes_are_those_of_the_reference():
    ours = {(x.name, tuple(str(x).split())) for p in TETROMINOES for x in p.orientations()}
    assert ours == set(reference.shapes(reference.FIVE))


@pytest.mark.parametrize(
    ("rules", "names", "shapes"),
    [({}, "ILOST", 19), ({"flip": False}, "IJLOSTZ", 19), ({"rotate": False}, "IJLOSTZ", 7)],
)
def test_the_rules_decide_the_names_and_the_shapes(rules, names, shapes):
    placements = build_model(Puzzle(ROOMY, **rules)).placements
    assert "".join(sorted({placement.piece for placement in placements})) == names
    assert len({reference.draw(placement.cells) for placement in placements}) == shapes


def test_a_mirror_image_needs_a_flip():
    hollow = [[None, 1], [None, 1], [1, 1]]
    assert solve(Puzzle(hollow, "L")).total == 4
    assert solve(Puzzle(hollow, "L", flip=False)).status == "impossible"
    assert solve(Puzzle(hollow, "J", rotate=False)).placements[0].piece == "J"


@pytest.mark.parametrize(
    "drawing", ["#.\n##", "#./##", "\n    #\n    ##\n", "X.\nXX", ".../.#./.##"]
)
def test_drawings(drawing):
    assert Piece(drawing).cells == ((0, 0), (1, 0), (1, 1))


@pytest.mark.parametrize("drawing", ["", "Q", "X", "#.#", "#./.#", "#?", 4, None])
def test_bad_drawings(drawing):
    with pytest.raises(InputError, match="piece"):
        Piece(drawing)


@pytest.mark.parametrize(
    "pieces",
    [
        "T:2,L",
        " t : 2 , l ",
        "T,L,T",
        ["T", "T", "L"],
        {"T": 2, Piece("L"): 1},
        ["T:2", Piece("L")],
    ],
)
def test_ways_to_write_an_inventory(pieces):
    assert Puzzle(ROOMY, pieces) == Puzzle(ROOMY, {"T": 2, "L": 1})


def test_pieces_with_the_same_shapes_are_one_kind():
    assert Puzzle(ROOMY, "L,J") == Puzzle(ROOMY, "L:2")
    assert Puzzle(ROOMY, "L,J", flip=False) != Puzzle(ROOMY, "L:2", flip=False)


def test_the_default_is_one_piece_or_any_number():
    assert Puzzle(ROOMY) == Puzzle(ROOMY, 1) == Puzzle(ROOMY, "1")
    assert Puzzle(ROOMY, at_most=True) == Puzzle(ROOMY, "any", at_most=True)
    assert Puzzle(ROOMY, cover=True) == Puzzle(ROOMY, "any", cover=True)


@pytest.mark.parametrize(
    "pieces", [-1, "-1", 1.5, True, "", "T:", "T:x", "T:-1", "T,,L", "2,3", [], [3], "9" * 5000]
)
def test_bad_inventories(pieces):
    with pytest.raises(InputError, match="piece"):
        Puzzle(ROOMY, pieces)


def test_pieces_pickle_and_print():
    piece = Piece("##/#.", "V")
    assert pickle.loads(pickle.dumps(piece)) == piece
    assert (repr(piece), str(piece)) == ("Piece('##/#.', 'V')", "##\n#.")


@pytest.mark.parametrize(("pieces", "count"), [(None, 1), (0, 0), ("T:2,L", 3), ("T,L:any", None)])
def test_a_puzzle_counts_its_pieces(pieces, count):
    assert Puzzle([[1]], pieces).pieces == count
