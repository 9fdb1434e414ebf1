"""Models of the whole puzzle, wherever a line model is taken."""

import json
import runpy
import time
from functools import partial
from pathlib import Path

import pytest
from ortools.sat.python import cp_model

from cpmodels import InputError, VerificationError, nonogram
from tests.nonogram.experiments import students
from tests.nonogram.experiments.students import every_line, whole

P98 = nonogram.example("p98")
ROOKS = nonogram.Puzzle([[1]] * 3, [[1]] * 3)


def test_it_is_called_once_with_every_cell():
    @nonogram.whole_puzzle
    def spy(cp, puzzle, cells, calls):
        calls.append((puzzle, len(cells), len(cells[0]), len(cells.has[8][7])))
        assert cells.of(puzzle.lines[-1])[2] is cells[2][-1]
        every_line(cp, puzzle, cells)

    result = nonogram.solve(P98, model=partial(spy, calls=(calls := [])), presolve=False)
    assert (result.status, result.solution) == ("unique", nonogram.solve(P98).solution)
    assert calls == [(P98, 9, 8, 2)]


@pytest.mark.parametrize("presolve", [False, True])
@pytest.mark.parametrize("name", ["ambiguous", "flower"])
def test_it_builds_a_model(name, presolve):
    puzzle = nonogram.example(name)
    result = nonogram.build_model(puzzle, whole, presolve=presolve).solve()
    assert result.status == nonogram.solve(puzzle).status


def test_a_method_can_be_marked_and_our_models_cannot_be_changed():
    class Encoder:
        def add(self, cp, puzzle, cells):
            every_line(cp, puzzle, cells, "automaton")

    model = nonogram.whole_puzzle(Encoder().add)
    assert nonogram.solve(P98, model=model, presolve=False).status == "unique"
    with pytest.raises(TypeError):
        nonogram.MODELS["mine"] = students.packs_left
    with pytest.raises(InputError, match="expected a function"):
        nonogram.whole_puzzle(nonogram.MODELS["runs"])


def test_a_false_unique_is_refused():
    with pytest.raises(VerificationError, match="the model first_solution_only is at fault"):
        nonogram.solve(ROOKS, model=students.first_solution_only, presolve=False)
    with pytest.raises(VerificationError, match="the model mine is at fault"):
        nonogram.compare(ROOKS, {"mine": students.first_solution_only})


def test_a_clue_that_does_not_fit_never_reaches_it():
    crashes = nonogram.whole_puzzle(lambda *_: 1 / 0)
    assert (
        nonogram.build_model(nonogram.Puzzle([[2]], [[1]]), crashes).solve().status == "impossible"
    )


def test_the_time_limit_is_noticed_while_it_builds():
    @nonogram.whole_puzzle
    def slow(cp, puzzle, cells):
        for line in puzzle.lines:
            lines.append(cells.of(line))
            time.sleep(0.2)

    lines = []
    assert list(nonogram.compare(P98, slow, time_limit=0.1).status) == ["unknown"]
    assert len(lines) <= 1


def test_a_forgotten_mark_is_pointed_out():
    with pytest.raises(AttributeError) as caught:
        nonogram.validate(every_line)
    assert "@nonogram.whole_puzzle" in caught.value.__notes__[-1]


@pytest.mark.parametrize("wanted", [1, 30])
@pytest.mark.parametrize(
    ("value", "best"), [(cp_model.SELECT_MAX_VALUE, max), (cp_model.SELECT_MIN_VALUE, min)]
)
def test_a_decision_strategy_is_followed(value, best, wanted):
    @nonogram.whole_puzzle
    def by_columns(cp, puzzle, cells):
        every_line(cp, puzzle, cells)
        in_order = [cell for column in zip(*cells, strict=True) for cell in column]
        cp.add_decision_strategy(in_order, cp_model.CHOOSE_FIRST, value)

    rooks = nonogram.Puzzle([[1]] * 5, [[1]] * 5)
    columns = lambda picture: tuple(zip(*picture, strict=True))  # noqa: E731
    in_order = sorted(nonogram.solutions(rooks), key=columns, reverse=best is max)
    result = nonogram.solve(rooks, model=by_columns, presolve=False, max_solutions=wanted)
    assert list(result.solutions) == in_order[:wanted]


def test_a_right_one_passes_validation_with_extra_puzzles():
    many = nonogram.Puzzle([[1]] * 6, [[1]] * 6, givens=["#?????"] + ["??????"] * 5)
    report = nonogram.validate(whole, puzzles=["example:flower", many])
    assert (report.ok, report.lines) == (True, 0)
    assert str(report).endswith(f"on {report.puzzles} puzzles.")


@pytest.mark.parametrize(
    ("line_model", "fault"),
    [
        (partial(students.starts, gap=0), "admits too much"),
        (partial(students.starts, most=6), "forbids too much"),
    ],
)
def test_validation_finds_a_wrong_line_in_it(line_model, fault):
    @nonogram.whole_puzzle
    def model(cp, puzzle, cells):
        for line in puzzle.lines:
            line_model(cp, line, cells.of(line))

    assert nonogram.validate(model).counterexample.fault == fault


@pytest.mark.parametrize("model", [students.breaks_transpose, students.breaks_half_turn])
def test_validation_finds_a_broken_symmetry(model):
    found = nonogram.validate(model).counterexample
    assert found.fault == "forbids too much"
    assert "breaking a symmetry" in found.sentence


def test_validation_ends_with_the_extra_puzzles():
    def tires(cp, line, cells):
        nonogram.MODELS["runs"](cp, line, cells)
        cp.add(cells[0] + line.index < 15)

    found = nonogram.validate(tires, puzzles="example:lighthouse").counterexample
    assert (found.fault, found.puzzle) == ("forbids too much", nonogram.example("lighthouse"))


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # so that the path is put back
    crash = "@nonogram.whole_puzzle\ndef crash(cp, puzzle, cells):\n    cells[99]\n"
    Path("mine.py").write_text(Path(students.__file__).read_text() + crash)


def test_it_travels_to_the_workers_of_a_batch(mine):
    model = runpy.run_path("mine.py")["first_solution_only"]
    good, bad = nonogram.check(
        [nonogram.Puzzle([[1]], [[1]]), ROOKS], model=model, presolve=False, jobs=2
    )
    assert (good.status, bad.status) == ("unique", "error")
    assert "at fault" in bad.error


def test_the_commands_take_it(cli, mine):
    solve = ["nonogram", "solve", "example:p98", "--no-presolve", "--model"]
    assert json.loads(cli(*solve, "mine.py:whole", "--json").out)["status"] == "unique"
    done = cli(*solve, "mine.py:crash")
    assert done.code == 2
    assert "cells[99]" in done.err
    assert "The model crash was given <Puzzle 'P98'" in done.err


@pytest.mark.parametrize("name", ["ambiguous", "flower"])
def test_a_users_clauses_are_exported_for_sat_solvers(cli, mine, name):
    done = cli("nonogram", "convert", f"example:{name}", "m.cnf", "--model", "mine.py:whole")
    lines = [line.split() for line in Path("m.cnf").read_text().splitlines()]
    cp, solver = cp_model.CpModel(), cp_model.CpSolver()
    count = next(int(words[2]) for words in lines if words[0] == "p")
    variables = [cp.new_bool_var("") for _ in range(count)]
    literal = lambda n: variables[n - 1] if n > 0 else ~variables[-n - 1]  # noqa: E731
    for words in lines:
        if words[0] not in ("c", "p"):
            cp.add_bool_or([literal(int(word)) for word in words[:-1]])
    cells = [literal(int(words[-1])) for words in lines if words[:2] == ["c", "cell"]]
    solver.parameters.num_workers, solver.parameters.catch_sigint_signal, found = 1, False, 0
    while found < 5 and solver.solve(cp) == cp_model.OPTIMAL:
        cp.add_bool_or([~cell if solver.boolean_value(cell) else cell for cell in cells])
        found += 1
    assert (done.code, found) == (0, len(list(nonogram.solutions(nonogram.example(name)))))


def test_any_other_model_is_exported_for_cp_sat_alone(cli, mine):
    convert = partial(cli, "nonogram", "convert", "example:p98", "--model", "mine.py:starts")
    assert convert("m.pbtxt").code == 0
    assert 'name: "start"' in Path("m.pbtxt").read_text()
    done = convert("m.cnf")
    assert (done.code, Path("m.cnf").exists()) == (2, False)
    assert "starts is not made of clauses" in done.err
