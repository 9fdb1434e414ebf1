from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cpmodels import InputError, nonogram
from cpmodels.nonogram import arithmetic
from tests.nonogram.batch import props
from tests.nonogram.batch.props import easy, fill, non, records

RESULTS = Path("results.jsonl")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fill(Path("f"), 4)


def run(puzzles="f", **options):
    with ThreadPoolExecutor(1) as executor:  # quicker to start than processes
        return list(nonogram.check(puzzles, executor=executor, **{"output": RESULTS} | options))


def lines():
    return RESULTS.read_bytes().splitlines(keepends=True)


def numbers():
    return [record["batch"]["number"] for record in records(RESULTS)]


def test_each_result_is_on_disk_when_it_is_yielded():
    for count, checked in enumerate(nonogram.check("f", output=RESULTS), 1):
        assert len(lines()) == count
        assert records(RESULTS)[-1].items() >= (checked.to_dict() | {"version": 1}).items()


def test_resuming_from_a_cut_anywhere_loses_and_repeats_nothing():
    expected = [checked.solutions for checked in run()]
    whole = RESULTS.read_bytes()
    for size in [*range(30), *range(30, len(whole), 37), len(whole) - 1, len(whole)]:
        RESULTS.write_bytes(whole[:size])
        assert [checked.solutions for checked in run(resume=True)] == expected
        assert numbers() == [0, 1, 2, 3]
        assert RESULTS.read_bytes().startswith(whole[: whole.rfind(b"\n", 0, size) + 1])


def test_results_waiting_behind_a_slow_puzzle_survive_an_interrupt(tmp_path):
    def interrupted():
        yield from puzzles
        while True:  # each result that comes back makes room for one more
            if Path("touched").exists():
                seen.append(True)
            if len(seen) > 500:
                raise KeyboardInterrupt
            yield easy(0)

    seen = []
    puzzles = [props.Wait.at(tmp_path / "gate"), easy(1), props.Touch.at(tmp_path / "touched")]
    with pytest.raises(KeyboardInterrupt):
        list(nonogram.check(interrupted(), jobs=2, output=RESULTS))
    kept = lines()
    assert numbers() == list(range(1, len(kept) + 1))
    assert len(kept) >= 2
    run(puzzles + [easy(0)] * len(kept), resume=True)
    assert numbers() == list(range(len(kept) + 3))
    assert lines()[1 : len(kept) + 1] == kept


def test_a_changed_file_is_checked_again():
    run()
    before = lines()
    Path("f/001.non").write_text(non(props.IMPOSSIBLE))
    with pytest.warns(UserWarning, match="changed"):
        assert run(resume=True)[1].status == "impossible"
    assert [old == new for old, new in zip(before, lines(), strict=True)] == [1, 0, 1, 1]
    assert records(RESULTS)[1]["status"] == "impossible"


def test_a_crashed_puzzle_gets_another_chance():
    puzzles = [props.Crash.at(), easy(1)]
    assert next(nonogram.check(puzzles, output=RESULTS)).status == "error"
    run(puzzles, resume=True)
    assert [record["status"] for record in records(RESULTS)] == ["unique", "unique"]


def test_undecided_puzzles_are_redone_only_with_more_time():
    assert {checked.status for checked in run("example:hard", time_limit=0)} == {"unknown"}
    before = lines()
    run("example:hard", time_limit=0, resume=True)
    assert lines() == before
    run("example:hard", time_limit=1e-6, resume=True)
    assert [record["batch"]["time_limit"] for record in records(RESULTS)] == [1e-6]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "already holds results"),
        ({"resume": True, "max_solutions": 1}, "ran without --first"),
        ({"resume": True, "puzzles": "f/001.non"}, "has f/000.non where this one has f/001.non"),
        ({"resume": True, "puzzles": "f/000.non"}, "has more puzzles"),
    ],
)
def test_the_results_of_another_run_are_left_alone(options, message):
    run()
    before = lines()
    with pytest.raises(InputError, match=message):
        run(**options)
    assert lines() == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version": 1', b'"version": 2', "line 2: results of version 2"),
        (b'"unique"', b'"fine"', "line 2: not a result"),
        (b'"number": 1', b'"number": 99999999999', "line 2: no puzzle has the number"),
        (b"{", b"\xff", "line 2: not a result"),
    ],
)
def test_damage_is_named(old, new, message):
    run()
    first, second, *rest = lines()
    RESULTS.write_bytes(b"".join([first, second.replace(old, new), *rest]))
    with pytest.raises(InputError, match=message):
        run(resume=True)


@pytest.mark.parametrize("how", ["resume", "overwrite"])
@pytest.mark.parametrize("role", ["output", "solutions"])
@pytest.mark.parametrize("text", [non(easy(0)), "1x1:1/1", '{"version": 1}', "$1\n2\n2\n2\n2\n"])
def test_a_file_of_another_kind_is_never_written_to(how, role, text):
    Path("f/000.non").write_text(text)
    with pytest.raises(InputError, match="exists and is not"):
        run(**{how: True, role: "f/000.non"})
    assert Path("f/000.non").read_text() == text


def test_overwrite_starts_again():
    run()
    run("f/003.non", overwrite=True)
    assert [record["name"] for record in records(RESULTS)] == ["f/003.non"]


def test_two_batches_cannot_share_a_file():
    first = nonogram.check("f", output=RESULTS)
    next(first)
    with pytest.raises(InputError, match="already writing"):
        run(resume=True)
    assert len(list(first)) == 3


TOURNAMENT = "$7\n1\t1\n1\n1\n2\n\n1\t1\n$8\n3\n3\n3\n\n\n\n$9\n1\n\n\n1\n\n\n"
ANSWERS = "$7\n1\t1\t0\n0\t0\t0\n1\t0\t1\n$9\n1\t0\t0\n0\t0\t0\n0\t0\t0\n"


def test_tournament_solutions_keep_their_numbers_and_resume():
    Path("set.txt").write_text(TOURNAMENT)
    answers = Path("answers.txt")
    for _ in range(2):
        with pytest.warns(UserWarning, match="leaves out 1 puzzle"):
            run("set.txt", solutions=answers, resume=True)
        assert answers.read_text() == ANSWERS
        RESULTS.write_bytes(lines()[0])
        answers.write_text(ANSWERS[:12])


def test_earlier_solutions_stay_until_the_new_ones_are_whole():
    answers = Path("answers.txt")
    answers.write_text(ANSWERS)
    with pytest.raises(InputError, match="already holds solutions"):
        run(solutions=answers)
    results = nonogram.check("f", solutions=answers, overwrite=True)
    next(results)
    results.close()
    assert answers.read_text() == ANSWERS


def test_resuming_with_confirm_confirms_each_puzzle_once():
    assert {checked.confirmed for checked in run()} == {None}
    assert {checked.confirmed for checked in run(resume=True, confirm=True)} == {True}
    before = lines()
    for confirm in (True, False):
        assert {checked.confirmed for checked in run(resume=True, confirm=confirm)} == {True}
    assert (lines(), numbers()) == (before, [0, 1, 2, 3])


def test_a_confirmation_that_ran_out_is_redone_only_with_more_time():
    run(confirm=True, time_limit=100)
    RESULTS.write_bytes(RESULTS.read_bytes().replace(b'"confirmed": true', b'"confirmed": false'))
    for options, is_confirmed in (
        ({"confirm": True, "time_limit": 100}, False),
        ({"time_limit": 200}, False),
        ({"confirm": True, "time_limit": 200}, True),
    ):
        assert {checked.confirmed for checked in run(resume=True, **options)} == {is_confirmed}


def test_a_verdict_that_the_other_model_denies_is_an_error(monkeypatch):
    monkeypatch.setattr(arithmetic, "adds_up", lambda _: False)
    (checked,) = run(easy(1), confirm=True)
    assert checked.status == "error"
    assert checked.error.startswith("easy 1: the verdict was impossible, but the automaton model")
