import json
from dataclasses import replace

import pytest

from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.explaining.reversals import reversal_note

FLAG = nonogram.Puzzle.from_picture(["#.##.#", "###..#", "#.....", "#..###", "##.##.", "##...."])
COLOURED = nonogram.Puzzle.from_picture([[1, 2, 2, 0], [1, 1, 0, 2], [2, 0, 1, 1]])


def backwards(puzzle, *orders):
    axes = {"row": puzzle.rows, "column": puzzle.columns}
    for axis in axes:
        if f"{axis}s" in orders:
            axes[axis] = axes[axis][::-1]
        if f"{axis}_clues" in orders:
            axes[axis] = [clue[::-1] for clue in axes[axis]]
    return nonogram.Puzzle(*axes.values(), palette=puzzle.palette)


@pytest.mark.parametrize("meant", [FLAG, COLOURED])
@pytest.mark.parametrize(
    "orders",
    [
        ("rows",),
        ("columns",),
        ("row_clues",),
        ("column_clues",),
        ("rows", "columns"),
        ("rows", "row_clues"),
        ("column_clues", "columns"),
        ("column_clues", "row_clues"),
    ],
)
def test_each_reversal_is_found_with_its_mirror_images(meant, orders):
    answer = nonogram.explain(backwards(meant, *orders))
    found = {one.reversed: one for one in answer.reversals}
    assert (answer.status, len(found)) == ("impossible", 2 ** len(orders))
    assert (found[orders].puzzle.lines, found[orders].solution) == (meant.lines, meant.goal)
    assert answer.answers[: len(found)] == answer.reversals
    for one in answer.reversals:
        assert (one.unique, nonogram.solve(one.puzzle).solution) == (True, one.solution)


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ("rows", "the rows, or each column's clue,"),
        ("row_clues", "the columns, or each row's clue,"),
    ],
)
def test_the_note_names_both_readings_unless_time_is_up(order, words):
    typed = backwards(FLAG, order)
    assert reversal_note(typed, Budget()) == f"there is a solution with {words} in reverse order"
    assert reversal_note(typed, Budget(0)) is None


def test_a_typo_is_not_taken_for_a_reversal():
    typed = replace(FLAG, rows=(*FLAG.rows[:3], (3, 1), *FLAG.rows[4:]))
    answer = nonogram.explain(typed)
    assert (answer.cause, answer.reversals) == ("conflict", ())
    assert reversal_note(typed, Budget()) is None


def test_givens_the_goal_and_trusted_lines_each_choose_between_mirror_images():
    def found(puzzle, **options):
        return [one.reversed for one in nonogram.explain(puzzle, **options).reversals]

    typed = backwards(FLAG, "column_clues")
    assert found(replace(typed, givens=["#.##.#", *["??????"] * 5])) == [("column_clues",)]
    assert found(replace(typed, goal=FLAG.goal)) == [("column_clues",), ("rows",)]
    assert found(typed, trust="rows") == [("column_clues",)]


def test_the_command_offers_a_reversal_first_and_applies_it(cli, tmp_path):
    nonogram.write(backwards(FLAG, "rows"), path := tmp_path / "typed.non")
    done = cli("nonogram", "explain", path, "-o", tmp_path / "answer.svg")
    assert done.code == 1
    assert "  1. reverse the rows (rows listed from the bottom; one solution)" in done.out
    assert "Impossible as written" in (tmp_path / "answer.svg").read_text()
    first = json.loads(cli("nonogram", "explain", path, "--json").out)["reversals"][0]
    assert first == {"reversed": ["rows"], "solution": FLAG.goal.to_strings(), "unique": True}
    assert cli("nonogram", "explain", path, "--apply", 1, "-o", tmp_path / "out.non").code == 0
    assert nonogram.read(tmp_path / "out.non").lines == FLAG.lines
