import json
import multiprocessing
import socket
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from cpmodels import nonogram
from cpmodels.nonogram.batch import executors
from tests.nonogram.batch import props
from tests.nonogram.batch.props import easy, fill, names

PUZZLES = [easy(number) for number in range(60)]
WITH_CRASH = [*PUZZLES[:30], props.Crash.at(), *PUZZLES[30:]]


def spawning_pool():
    return ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn"))


def assert_only_the_crash_failed(results):
    assert names(results) == [puzzle.title for puzzle in WITH_CRASH]
    assert names(checked for checked in results if checked.status != "unique") == ["Crash"]


@pytest.mark.parametrize("make", [ThreadPoolExecutor, spawning_pool])
def test_an_executor_does_the_work_and_stays_usable(make):
    with make() as executor:
        results = list(nonogram.check(PUZZLES, executor=executor))
        assert executor.submit(abs, -1).result() == 1
    assert [checked.solutions for checked in results] == [(puzzle.goal,) for puzzle in PUZZLES]


def test_a_broken_pool_costs_only_the_puzzle_that_broke_it():
    with spawning_pool() as executor, pytest.warns(UserWarning, match="local processes"):
        results = list(nonogram.check(WITH_CRASH, executor=executor))
    assert_only_the_crash_failed(results)


def test_a_closed_executor_blames_no_puzzle():
    executor = ThreadPoolExecutor()
    executor.shutdown()
    with pytest.raises(ConnectionError, match="executor stopped"):
        next(nonogram.check(PUZZLES, executor=executor))


def test_workers_that_cannot_run_anything_blame_no_puzzle():
    class Unequipped(ThreadPoolExecutor):
        def submit(self, call):
            return super().submit(__import__, "cpmodels.not_installed")

    with Unequipped() as executor, pytest.raises(ConnectionError, match="No module named"):
        next(nonogram.check(PUZZLES, executor=executor))


def test_closing_stops_the_puzzles_in_threads():
    lines_built = []

    def slow(cp, line, cells):
        lines_built.append(line)
        time.sleep(0.5)

    puzzles = [props.IMPOSSIBLE, easy(1)]  # the first never reaches the model
    with ThreadPoolExecutor(2) as executor:
        results = nonogram.check(puzzles, executor=executor, model=slow, presolve=False)
        assert next(results).status == "impossible"
        props.wait_until(lambda: lines_built)
        results.close()
    assert len(lines_built) < len(easy(1).lines)


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    import dask

    config = {
        "distributed.scheduler.allowed-failures": 0,
        # On a busy machine, the cluster would give up on a worker that is still restarting.
        "distributed.deploy.lost-worker-timeout": props.PATIENCE_SECONDS,
    }
    with (
        dask.config.set(config),
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as local,
    ):
        yield local.scheduler_address


def test_dask_workers_need_not_see_the_files(scheduler, cli, tmp_path, monkeypatch):
    fill(tmp_path / "f", 60)
    monkeypatch.chdir(tmp_path)  # after the workers began, so that `f` is nothing to them
    finished = cli("nonogram", "check", "f", "--scheduler", scheduler, "--json")
    solutions = [json.loads(line)["solutions"] for line in finished.out.splitlines()]
    assert solutions == [[puzzle.goal.to_strings()] for puzzle in PUZZLES]
    assert finished.code == 0


def test_a_crash_on_dask_costs_only_its_puzzle(scheduler):
    with executors.connect(scheduler) as (executor, jobs):
        results = list(nonogram.check(WITH_CRASH, executor=executor, jobs=jobs))
    assert_only_the_crash_failed(results)


def test_a_port_where_nothing_answers(cli, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        finished = cli("nonogram", "check", "example:p98", "--scheduler", address)
    assert finished.code == 2
    assert f"{address}: no Dask scheduler answers" in finished.err


def test_without_dask_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    finished = cli("nonogram", "check", "example:p98", "--scheduler", "unused")
    assert finished.code == 2
    assert "dask extra" in finished.err
