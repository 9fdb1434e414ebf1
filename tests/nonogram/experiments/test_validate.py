"""`validate` passes right models, and finds the smallest case against each planted mistake."""

from functools import partial

import pytest

from cpmodels import InputError, nonogram
from cpmodels.nonogram.display.page import draw
from cpmodels.nonogram.figure import figures_of
from tests.nonogram.experiments import students
from tests.nonogram.experiments.students import starts

ADMITS, FORBIDS = "admits too much", "forbids too much"


def test_a_model_with_free_variables_and_an_objective_passes():
    report = nonogram.validate(students.loose)
    assert (report.ok, bool(report), report.counterexample) == (True, True, None)
    assert report.lines > 141  # the clues of every line up to 8 cells
    assert f"{report.lines} lines and {report.puzzles} puzzles" in str(report)
    assert report._repr_png_() is report._repr_svg_() is None


@pytest.mark.parametrize("model", ["runs", "automaton"])
def test_our_models_pass_with_colours_and_unknown_lengths(model):
    assert nonogram.validate(model, colours=True, unknown_lengths=True).ok


PLANTED = {
    "missing gap": (partial(starts, gap=0), ADMITS, [1, 1], {"##.", ".##"}),
    "gap of two": (partial(starts, gap=2), FORBIDS, [1, 1], {"#.#"}),
    "past the end": (partial(starts, end=1), ADMITS, [1], {"."}),
    "short of the end": (students.stops_short, FORBIDS, [1], {".#"}),
    "block too long": (partial(starts, cover=1), ADMITS, [1], {"##"}),
    "blocks in any order": (partial(starts, ordered=False), ADMITS, [1, 1], {"##.", ".##"}),
    "small domain": (partial(starts, most=6), FORBIDS, [1], {".......#"}),
    "empty clue": (students.skips_empty_clues, ADMITS, [], {"#"}),
    "only counts": (students.only_counts, ADMITS, [2], {"#.#"}),
    "false symmetry": (students.packs_left, FORBIDS, [1], {".#"}),
    "mirrored": (students.mirrored, ADMITS, [1, 2], {"##.#"}),
    "one digit": (students.reads_one_digit, ADMITS, [10], None),
}


@pytest.mark.parametrize(("model", "fault", "clue", "rows"), PLANTED.values(), ids=PLANTED)
def test_a_planted_mistake_is_shown_at_its_smallest(model, fault, clue, rows):
    report = nonogram.validate(model)
    found = report.counterexample
    assert (report.ok, bool(report), found.fault) == (False, False, fault)
    assert found.puzzle.rows == (tuple(clue),)
    assert rows is None or str(found.picture) in rows
    assert fault in found.sentence
    assert f'"{found.picture}"' in str(report)


@pytest.mark.parametrize(
    ("model", "ability", "row"),
    [
        (students.gap_between_colours, "colours", "#r"),
        (students.unknown_is_one, "unknown_lengths", "##"),
    ],
)
def test_colours_and_unknown_lengths_are_tried_on_request(model, ability, row):
    assert nonogram.validate(model).ok
    found = nonogram.validate(model, **{ability: True}).counterexample
    assert (found.fault, str(found.picture)) == (FORBIDS, row)


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        (students.shares_between_lines, "Each line is right alone"),
        (students.mirrors_columns, "It gets column"),
        (students.needs_distinct_cells, "only after presolve"),
        (students.new_caching_model(), "keeps something between calls"),
        (
            students.repeats_an_arc,
            "is invalid: for an empty clue in 1 cell, CP-SAT says: automaton",
        ),
        (partial(starts, end=-1), "no domain"),
    ],
)
def test_state_and_invalid_models_get_advice_that_is_drawn_whole(model, advice):
    report = nonogram.validate(model)
    assert advice in str(report)
    for thing in (report, report.counterexample):
        texts = [getattr(shape, "text", "") for shape in draw(figures_of(thing)).shapes]
        assert str(report) in " ".join(texts)
        assert thing._repr_svg_().startswith("<svg")


def test_an_exception_keeps_its_traceback_and_names_the_line():
    with pytest.raises(IndexError) as caught:
        nonogram.validate(students.crashes_on_empty_clues)
    assert caught.traceback[-1].name == "crashes_on_empty_clues"
    assert "of 1 cell, with the clue []" in caught.value.__notes__[0]


def test_what_is_no_model_is_refused():
    with pytest.raises(InputError, match="a function"):
        nonogram.validate("mine")
