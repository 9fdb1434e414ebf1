import json
import pickle
import random

import numpy as np
import pytest

from cpmodels import InputError, nonogram
from cpmodels.nonogram import Puzzle
from tests.nonogram.generators import random_picture
from tests.nonogram.repairing.trials import check_grade, grade_trial


@pytest.mark.parametrize("seed", range(4))
def test_grades_and_counts_match_exhaustive_reasoning(seed):
    rng = random.Random(seed)
    for _ in range(60):
        grade_trial(rng)


def test_ranks_follow_the_levels():
    levels = ["overlap", "lines", "lookahead"]
    grades = [check_grade(nonogram.make_random(7, grade=level).puzzle) for level in levels]
    grades += [nonogram.grade(nonogram.example(name)) for name in ("hard", "typo")]
    assert [grade.level for grade in grades] == [*levels, "search", None]
    assert [grade.rank for grade in grades] == sorted({grade.rank for grade in grades})


@pytest.mark.parametrize("seed", range(12))
def test_turning_a_puzzle_changes_nothing(seed):
    picture = np.array(random_picture(random.Random(seed), 14, 11, 0.45, 1 + seed % 2))
    turns = (picture, picture.T, picture[::-1], picture[:, ::-1])
    grades = [nonogram.grade(Puzzle.from_picture(turn), seed=n) for n, turn in enumerate(turns)]
    summaries = [(grade.level, grade.status, grade.cells, grade.rounds) for grade in grades]
    assert summaries == summaries[:1] * 4
    assert sum(grades[0].cells.values()) == picture.size


def test_an_ambiguous_puzzle_needs_search_and_says_why():
    grade = nonogram.grade(Puzzle.from_picture(["#.", ".#"]))
    assert (grade.level, grade.status, grade.proved) == ("search", "multiple", True)
    assert "several solutions" in repr(grade)
    assert pickle.loads(pickle.dumps(grade)) == grade


def test_a_time_out_is_no_grade():
    grade = nonogram.grade(nonogram.example("p98"), time_limit=0)
    assert (grade.level, grade.status, grade.proved) == (None, "unknown", False)


def test_running_out_of_work_is_no_proof(monkeypatch):
    monkeypatch.setattr("cpmodels.nonogram.grading.SEARCH_WORK", 0.001)
    grade = nonogram.grade(nonogram.example("hard"))
    assert (grade.level, grade.proved) == ("search", False)


def test_only_a_puzzle_is_graded():
    with pytest.raises(InputError, match="Puzzle"):
        nonogram.grade(["#."])


def test_the_command(cli):
    assert cli("nonogram", "grade", "example:p98").out.startswith("overlap: ")
    record = json.loads(cli("nonogram", "grade", "example:hard", "--json").out)
    assert (record["grade"], record["status"], record["proved"]) == ("search", "unique", True)
    assert cli("nonogram", "grade", "example:typo").code == 1
    assert cli("nonogram", "grade", "example:p98", "--time-limit", 0).code == 3
