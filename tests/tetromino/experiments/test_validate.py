"""`validate` passes right tetromino models, and finds a small case against each planted mistake."""

import pytest

from cpmodels import InputError, tetromino
from tests.tetromino.experiments import students
from tests.tetromino.experiments.students import avoiding, under

ADMITS, FORBIDS = "admits too much", "forbids too much"


def test_a_model_with_many_assignments_for_an_answer_passes():
    report = tetromino.validate(students.tree, pieces=1)
    assert (report.ok, bool(report), report.counterexample) == (True, True, None)
    assert str(report) == f"The model tree agrees with the reference on {report.puzzles} puzzles."
    assert report._repr_png_() is report._repr_svg_() is None


def test_the_path_misses_the_t(tmp_path):
    report = tetromino.validate(students.path)
    found = report.counterexample
    assert (report.ok, found.fault) == (False, FORBIDS)
    assert found.puzzle.height * found.puzzle.width == 6
    assert found.placements == (tetromino.Placement("T", found.cells),)
    assert "rules out the piece T" in str(report)
    assert "forbids too much" in report._repr_svg_() == found._repr_svg_()
    tetromino.save(report, tmp_path / "t.svg")
    assert "forbids too much" in (tmp_path / "t.svg").read_text()


PLANTED = {
    "not joined": (students.any_four_cells, {}, ADMITS),
    "holes": (students.lies_over_holes, {}, ADMITS),
    "negative": (avoiding(lambda p, r, c: (p.grid[r][c] or 0) < 0), {}, FORBIDS),
    "zero as a hole": (avoiding(lambda p, r, c: not p.grid[r][c]), {}, FORBIDS),
    "border": (avoiding(lambda p, r, c: r == p.height - 1 > 0), {}, FORBIDS),
    "thin": (avoiding(lambda p, r, c: p.width == 1), {}, FORBIDS),
    "overlap": (students.two_that_overlap, {"pieces": 2}, ADMITS),
    "kinds": (under(), {"pieces": "T"}, ADMITS),
    "at most": (under(), {"pieces": 1, "at_most": True}, FORBIDS),
    "flip": (under(pieces="S"), {"pieces": "S", "flip": False}, ADMITS),
    "rotate": (under(), {"rotate": False}, ADMITS),
    "cover": (under(), {"pieces": 1, "cover": True}, ADMITS),
    "invalid": (students.invalid, {}, "is invalid"),
}


@pytest.mark.parametrize(("model", "rules", "fault"), PLANTED.values(), ids=PLANTED)
def test_a_planted_mistake_is_shown_on_a_small_grid(model, rules, fault):
    found = tetromino.validate(model, **rules).counterexample
    assert found.fault == fault
    assert found.puzzle.height * found.puzzle.width <= 6
    assert found._repr_svg_().startswith("<svg")


def test_a_piece_too_large_for_the_rectangles_gets_grids_of_its_own():
    ring = "#####/#...#/#...#/#...#/#####"
    assert tetromino.validate("placements", ring).ok
    found = tetromino.validate(lambda cp, *_: cp.add_bool_or([]), ring).counterexample
    assert (found.fault, len(found.cells)) == (FORBIDS, 16)


def test_a_large_puzzle_of_the_users_is_tried_on_its_best_answers():
    large, piece = tetromino.families.noise(20, "O"), "#########"
    assert tetromino.validate("placements", piece, puzzles=large).ok
    tires = avoiding(lambda puzzle, r, c: r > 10)
    assert tetromino.validate(tires, piece, puzzles=large).counterexample.puzzle == large


def test_nothing_passes_for_want_of_cases():
    with pytest.raises(InputError, match="too many or too large"):
        tetromino.validate("placements", "#" * 70)


def test_an_exception_keeps_its_traceback_and_names_the_grid():
    with pytest.raises(IndexError) as caught:
        tetromino.validate(students.crashes_on_thin_grids)
    assert caught.traceback[-1].name == "crashes_on_thin_grids"
    assert "1 rows by 1 columns" in caught.value.__notes__[0]
