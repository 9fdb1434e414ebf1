import random
from dataclasses import replace

import pytest

from cpmodels import cpsat, nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.analysis.explaining import typos
from cpmodels.nonogram.analysis.explaining.screening import one_that_works
from tests.nonogram.analysis.question_trials import check_fixes, mistyped
from tests.nonogram.generators import random_puzzle, reference_solutions

SWAPPED = nonogram.Puzzle([[1, 2], [1]], [[1], [2], [], [1]])


def test_the_typo_in_the_example_is_found():
    meant = nonogram.example("lighthouse")
    fixes = nonogram.explain(nonogram.example("typo")).fixes
    assert [fix.unique for fix in fixes if fix.puzzle.lines == meant.lines] == [True]


def test_the_command_names_the_clash_and_the_fix(cli, tmp_path):
    nonogram.write(SWAPPED, tmp_path / "swapped.non")
    done = cli("nonogram", "explain", tmp_path / "swapped.non")
    assert done.code == 1
    assert "cannot both be met" in done.out
    assert "row 1: 1 2 -> 2 1 (two numbers swapped; one solution)" in done.out


@pytest.mark.parametrize(
    ("rows", "cause", "clues"),
    [
        ([[10**18], [1]], "overlong", [[2]]),
        ([[3], [3]], "overlong", []),
        ([[2], []], "totals", [[1]]),
    ],
)
def test_faults_of_arithmetic_get_fixes_too(rows, cause, clues):
    answer = nonogram.explain(nonogram.Puzzle(rows, [[2], [1]]))
    assert (answer.cause, answer.complete) == (cause, True)
    assert [fix["clue"] for fix in answer.to_dict()["fixes"] if fix["axis"] == "row"] == clues


def test_a_given_can_be_part_of_the_clash():
    answer = nonogram.explain(nonogram.Puzzle([[1], [1]], [[1], [1]], givens=["##", "??"]))
    assert answer.givens == ((0, 0), (0, 1))
    assert "given cells" in answer.reason


def test_a_time_out_while_shrinking_drops_no_line(monkeypatch):
    monkeypatch.setattr(cpsat, "run", lambda *_, **__: cpsat.Outcome("unknown"))
    answer = nonogram.explain(SWAPPED)
    assert (answer.status, answer.minimal) == ("impossible", False)
    assert len(answer.lines) >= 2


@pytest.mark.parametrize("seed", range(40))
def test_edits_tried_in_groups_give_the_same_fixes(seed):
    rng = random.Random(seed)
    puzzle = replace(random_puzzle(rng, 5), givens=None)
    while reference_solutions(puzzle, 1):
        puzzle = mistyped(rng, puzzle)
    edits = list(typos.plausible_edits(puzzle, Budget()))
    fixes = list(typos._fixes_in_groups(puzzle, edits, Budget()))
    check_fixes(puzzle, sorted(fixes, key=lambda fix: not fix.unique))
    assert bool(edits and one_that_works(puzzle, edits, Budget())) == bool(fixes)
