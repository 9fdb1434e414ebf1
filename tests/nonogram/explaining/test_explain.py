import random

import pytest

from cpmodels import cpsat, nonogram
from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.explaining import typos
from cpmodels.nonogram.explaining.result import ranked
from tests.nonogram.generators import random_puzzle, reference_solutions
from tests.nonogram.reasoning.trials import check_fixes, mistyped

SWAPPED = nonogram.Puzzle([[1, 2], [1]], [[1], [2], [], [1]])


def test_the_typo_in_the_example_is_among_the_first():
    meant = nonogram.example("lighthouse")
    fixes = nonogram.explain(nonogram.example("typo")).fixes
    assert [fix.unique for fix in fixes[:3] if fix.puzzle.lines == meant.lines] == [True]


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


@pytest.mark.parametrize("seed", range(60))
def test_screening_alone_gives_the_same_fixes(seed):
    rng = random.Random(seed)
    puzzle = random_puzzle(rng, 5)
    while reference_solutions(puzzle, 1):
        puzzle = mistyped(rng, puzzle)
    search = typos.FixSearch(puzzle, Budget())
    search.deduce(trusted=())
    if seed % 2:
        search.probe_each()
    search.screen(group_cells=rng.choice([5, 20, 8000]))
    search.check_uniqueness()
    assert search.is_complete
    check_fixes(puzzle, ranked(nonogram.Fix(**vars(answer)) for answer in search.answers))


def test_fixes_outlive_a_time_out_in_checking_their_uniqueness(monkeypatch):
    def give_up(*_):
        raise GaveUpError("time ran out")

    monkeypatch.setattr(typos.FixSearch, "check_uniqueness", give_up)
    monkeypatch.setattr(typos.FixSearch, "solve_each", lambda *_: None)
    answer = nonogram.explain(nonogram.Puzzle([[2], [1], [1]], [[1], [1], [1]]))
    assert None in [fix.unique for fix in answer.fixes]


def test_an_explanation_prints_its_fixes():
    answer = nonogram.explain(SWAPPED)
    assert str(answer).startswith("impossible: ")
    assert str(answer).splitlines()[-len(answer.fixes) :] == [
        f"  {number}. {fix}" for number, fix in enumerate(answer.fixes, len(answer.reversals) + 1)
    ]


@pytest.mark.parametrize(
    ("name", "unique", "words"), [("p98", True, "is unique"), ("ambiguous", False, "several")]
)
def test_a_solvable_puzzle_is_said_to_be_unique_or_not(name, unique, words):
    answer = nonogram.explain(nonogram.example(name))
    first, second = str(answer).splitlines()
    assert (first, answer.to_dict()["unique"]) == ("solvable: the clues can all be met", unique)
    assert words in second


def test_the_picture_of_unequal_totals_marks_the_lines_that_could_be_wrong():
    answer = nonogram.explain(nonogram.example("typo"))
    marked = {(line.axis, line.index) for line in answer._figure_().marked_lines}
    assert marked == {(fix.axis, fix.index) for fix in answer.fixes}
