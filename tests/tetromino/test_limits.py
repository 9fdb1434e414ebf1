import _thread
import gc
import itertools
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from cpmodels import InputError
from cpmodels.budget import Budget
from cpmodels.tetromino import PARAMETERS, Puzzle, build_model, example, solve

MIXED = np.random.default_rng(0).integers(-50, 50, (60, 60))
WAYS = [{}, {"presolve": False}, {"engine": "reference"}]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("rules", [{}, {"minimize": True}, {"cover": True}, {"pieces": 1}])
def test_time_may_run_out_anywhere(monkeypatch, way, rules):
    puzzle = Puzzle(MIXED[:3, :4], **{"pieces": 3, **rules})
    top = 1 if "pieces" in rules else 2
    best = solve(puzzle, top=top)
    sign, statuses = -1 if puzzle.minimize else 1, set()
    for patience in itertools.count():
        looks = itertools.count()
        clock = property(lambda _, n=patience, looks=looks: 60.0 * (next(looks) < n + n * n // 50))
        monkeypatch.setattr(Budget, "remaining", clock)
        result = solve(puzzle, top=top, **way)
        statuses.add(result.status)
        if result.status == "optimal":
            assert [a.total for a in result.answers] == [a.total for a in best.answers]
            break
        assert result.status == ("feasible" if result.answers else "unknown")
        assert result.reason == "time ran out"
        if result.answers:
            assert sign * result.total <= sign * best.total <= sign * result.bound
    assert "unknown" in statuses


@pytest.mark.parametrize("minimize", [False, True])
@pytest.mark.parametrize("presolve", [False, True])
def test_an_unproved_answer_is_feasible_with_a_true_bound(minimize, presolve):
    puzzle = Puzzle(MIXED[:8, :8], 10, minimize=minimize)
    best, hasty = solve(puzzle).total, PARAMETERS | {"stop_after_first_solution": True}
    result = solve(puzzle, presolve=presolve, parameters=hasty)
    low, high = (result.bound, result.total) if minimize else (result.total, result.bound)
    assert low <= best <= high
    assert result.status == ("optimal" if low == high else "feasible")


def test_a_model_too_large_gives_the_reason():
    puzzle = Puzzle(np.ones((500, 500), int), 2)
    result = solve(puzzle, presolve=False)
    assert (result.status, "too large" in result.reason) == ("unknown", True)
    with pytest.raises(InputError, match="too large"):
        build_model(puzzle)
    assert "at most 10,000" in solve(puzzle, engine="reference").reason
    assert solve(puzzle).total == 8


@pytest.mark.parametrize("way", WAYS)
def test_ctrl_c_stops_the_work(request, way):
    gc.disable()  # hypothesis hooks the collector, where an interrupt would be swallowed
    request.addfinalizer(gc.enable)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, previous))
    timer = threading.Timer(0.3, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        solve(Puzzle(MIXED, at_most=True), time_limit=60, **way)
    timer.join()


def test_several_threads_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert {result.total for result in pool.map(solve, [example()] * 8)} == {65}
