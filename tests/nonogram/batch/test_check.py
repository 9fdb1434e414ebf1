import itertools
import logging
import os
import pickle
from contextlib import closing

import psutil
import pytest

from cpmodels import InputError, nonogram
from cpmodels.nonogram.batch import processes
from cpmodels.nonogram.batch.dispatch import WINDOW
from tests.nonogram.batch import props
from tests.nonogram.batch.props import easy, names


def test_results_come_in_order_with_the_right_solutions():
    puzzles = [easy(number) for number in range(300)]
    results = list(nonogram.check(puzzles, jobs=3))
    assert names(results) == [puzzle.title for puzzle in puzzles]
    assert [checked.solutions for checked in results] == [(puzzle.goal,) for puzzle in puzzles]


@pytest.mark.parametrize("puzzle", [easy(1), props.IMPOSSIBLE, nonogram.example("flower")])
def test_a_result_says_what_solve_says(puzzle):
    (checked,), result = nonogram.check(puzzle), nonogram.solve(puzzle)
    timeless = {"name": None, "seconds": None, "stats": None}
    assert checked.to_dict() | timeless == result.to_dict() | timeless
    assert (checked.status, checked.reason) == (result.status, result.reason)
    assert [found.cells for found in checked.solutions] == [s.cells for s in result.solutions]
    assert pickle.loads(pickle.dumps(checked)) == checked
    assert checked.status in repr(checked)


def test_an_endless_input_is_read_lazily_and_closing_ends_the_workers():
    before = set(psutil.Process().children())
    results = nonogram.check(map(easy, itertools.count()), jobs=2)
    assert set(psutil.Process().children()) <= before
    assert names(itertools.islice(results, 3)) == ["easy 0", "easy 1", "easy 2"]
    results.close()
    assert set(psutil.Process().children()) <= before


def test_a_class_that_no_worker_can_import_travels_with_its_task():
    class FromANotebook(nonogram.Puzzle):
        pass

    (checked,) = nonogram.check(FromANotebook([[1]], [[1]]))
    assert checked.status == "unique"


def test_no_puzzles_give_no_results():
    assert list(nonogram.check([])) == []


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_crash_costs_only_its_puzzle(jobs):
    puzzles = [easy(number) for number in range(200)]
    puzzles[0] = puzzles[150] = props.Crash.at()
    results = list(nonogram.check(puzzles, jobs=jobs))
    assert names(results) == [puzzle.title for puzzle in puzzles]
    assert [n for n, checked in enumerate(results) if checked.status != "unique"] == [0, 150]
    assert "the worker crashed (Killed" in results[150].error


def test_an_exception_costs_only_its_puzzle():
    failed, solved = nonogram.check([props.Bug.at(), easy(1)], jobs=1)
    assert "ZeroDivisionError" in failed.error
    assert (failed.solutions, solved.status) == ((), "unique")


def test_a_slow_puzzle_holds_up_neither_its_chunk_nor_earlier_results(tmp_path):
    behind, gate = tmp_path / "behind", tmp_path / "gate"
    traps = [props.Wait.at(behind), props.Touch.at(behind), props.Wait.at(gate)]
    results = nonogram.check([*map(easy, range(200)), *traps], jobs=3)
    assert {checked.status for checked in itertools.islice(results, 202)} == {"unique"}
    gate.touch()
    assert [checked.status for checked in results] == ["unique"]


def test_by_default_a_second_worker_starts_only_when_there_is_enough_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(processes, "WORTH_SECONDS", 60)  # so that a busy machine does no harm
    before = set(psutil.Process().children())
    with closing(nonogram.check([easy(1), easy(2)])) as results:
        next(results)
        assert len(set(psutil.Process().children()) - before) == 1
    monkeypatch.setattr(processes, "WORTH_SECONDS", 0.1)
    gate = tmp_path / "gate"
    results = nonogram.check([props.Wait.at(gate), props.Touch.at(gate)])
    assert [checked.status for checked in results] == ["unique", "unique"]


def test_reading_stops_a_window_ahead_of_a_slow_puzzle(tmp_path):
    gate, taken = tmp_path / "gate", []

    def puzzles():
        yield props.Wait.at(gate)
        for number in itertools.count(1):
            taken.append(number)
            yield props.Touch.at(gate) if number == WINDOW - 1 else tmp_path / "missing.non"

    with closing(nonogram.check(puzzles(), jobs=2)) as results:
        assert next(results).status == "unique"
        assert len(taken) == WINDOW - 1
        assert len(list(itertools.islice(results, WINDOW + 10))) == WINDOW + 10


def test_workers_speak_through_the_parent_and_only_once(caplog):
    with pytest.warns(UserWarning, match="a guess"), caplog.at_level(logging.INFO):
        results = list(nonogram.check([props.Talk.at()] * 4, jobs=2))
    assert {checked.status for checked in results} == {"unique"}
    assert caplog.messages.count("compiling") == 1


@pytest.mark.parametrize(
    "options",
    [
        {"jobs": 0},
        {"time_limit": -1},
        {"max_solutions": 0},
        {"format": "pdf"},
        {"executor": 4},
        {"output": "-"},
        {"resume": True},
        {"output": "a", "solutions": "./a"},
        {"output": "a", "resume": True, "overwrite": True},
    ],
)
def test_bad_options_are_refused_before_iterating(options):
    with pytest.raises(InputError):
        nonogram.check(easy(1), **options)


@pytest.mark.parametrize("puzzles", [7, None, [[1, 2]], b"a.non"])
def test_what_is_neither_path_nor_puzzle_is_refused(puzzles):
    with pytest.raises(InputError, match="expected a path or a Puzzle"):
        list(nonogram.check(puzzles))
