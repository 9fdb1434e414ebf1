"""Solving with a user's tetromino model, of which nothing is taken on trust."""

import json
from pathlib import Path

import pytest
from ortools.sat.python import cp_model

from cpmodels import InputError, VerificationError, tetromino
from cpmodels.tetromino import Puzzle, pipeline
from tests.tetromino.experiments import students
from tests.tetromino.experiments.students import placements

TRAP = Puzzle([[1, 2, 2, 2], [1, 1, 2, 1], [1, 1, 1, 1]])
GRID = [[3, -1, 4, 1], [-5, 9, 2, -6], [5, 3, -5, 8], [0, 7, None, 3]]


@pytest.mark.parametrize(
    "puzzle",
    [
        Puzzle(GRID),
        Puzzle(GRID, 2, minimize=True),
        Puzzle(GRID, "S,Z", flip=False),
        Puzzle(GRID, "L:any,##", rotate=False),
        Puzzle(GRID, 4),
        Puzzle([[-1] * 4], at_most=True),
        Puzzle([[0] * 4] * 2, 2),
        Puzzle([[1] * 4] * 2, cover=True),
        Puzzle([[2**59 + 1, 2**59, 1, 1, 2**59 + 2]]),
    ],
    ids=repr,
)
def test_it_gives_the_answers_of_the_reference(puzzle):
    mine = tetromino.solve(puzzle, model=placements, top=5)
    right = tetromino.solve(puzzle, engine="reference", top=5)
    assert (mine.status, mine.bound) == (right.status, right.bound)
    assert [answer.total for answer in mine.answers] == [answer.total for answer in right.answers]
    assert len(set(mine.answers)) == len(mine.answers)


@pytest.mark.parametrize(
    ("puzzle", "model", "top", "fault"),
    [
        (TRAP, students.path, 1, r"forbids this answer, with a total of 8(.|\n)*\[2\]\[2\]\[2\]"),
        (Puzzle([[1, 1, 1], [None, 1, None]]), students.path, 1, "forbids this answer"),
        (Puzzle([[1] * 3] * 2), students.path, 20, "forbids this answer"),
        (Puzzle([[9, 9, 0, 9, 9]]), students.any_four_cells, 1, "which no answer does"),
        (Puzzle([[1] * 4] * 2, cover=True), students.tree, 1, "which no answer does"),
        (Puzzle([[-1] * 4]), lambda *_: None, 1, "which no answer does"),
    ],
)
def test_a_wrong_verdict_is_blamed_on_the_model(puzzle, model, top, fault):
    with pytest.raises(VerificationError, match=f"is at fault: .*{fault}"):
        tetromino.solve(puzzle, model=model, top=top)


def test_a_wrong_bound_is_refused_though_the_search_did_not_finish():
    puzzle = tetromino.families.noise(6, 3)
    _, column = tetromino.solve(puzzle).placements[0].cells[0]
    half = students.avoiding(lambda _, r, c: c // 3 == column // 3)
    early = tetromino.PARAMETERS | {"stop_after_first_solution": True}
    with pytest.raises(VerificationError, match="forbids this answer"):
        tetromino.solve(puzzle, model=half, parameters=early)


@pytest.mark.parametrize(
    ("grid", "status"), [(TRAP.grid, "feasible"), ([[1, 1, 1], [None, 1, None]], "unknown")]
)
def test_no_proof_stands_unless_ours_has_finished(grid, status, monkeypatch):
    def out_of_time(best, solver):
        raise solver.stopped()

    monkeypatch.setattr(pipeline.lone_piece, "find_best", out_of_time)
    result = tetromino.solve(Puzzle(grid), model=students.path)
    assert (result.status, result.bound) == (status, None)
    assert result.reason == "time ran out before our own model could agree"
    assert list(tetromino.compare(Puzzle(grid), students.path).status) == [status]


def test_the_users_objective_is_replaced():
    def model(cp, puzzle, covered):
        students.tree(cp, puzzle, covered)
        cp.minimize(0.5 * covered[0][1])

    assert tetromino.solve(TRAP, model=model).total == 8


@pytest.mark.parametrize("corner", [(0, 0), (0, 3), (2, 0), (2, 3)])
def test_a_decision_strategy_is_followed(corner):
    def model(cp, puzzle, covered):
        placements(cp, puzzle, covered)
        first = [covered[corner[0]][corner[1]]]
        cp.add_decision_strategy(first, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)

    assert corner in tetromino.solve(Puzzle([[0] * 4] * 3), model=model).placements[0].cells


@pytest.mark.parametrize(
    ("puzzle", "options", "message"),
    [
        (TRAP, {"model": "mine"}, "a function"),
        (TRAP, {"model": placements, "engine": "reference"}, "runs no model"),
        (TRAP, {"model": students.invalid}, "CP-SAT refused"),
        (Puzzle([[2**61] * 4]), {"model": placements}, "too large"),
    ],
)
def test_bad_input_is_refused(puzzle, options, message):
    with pytest.raises(InputError, match=message):
        tetromino.solve(puzzle, **options)


def test_a_race_has_totals_and_bounds():
    puzzles = ["example:statement", Puzzle([[2**59 + 1, 0, 0, 0]]), Puzzle([[1]])]
    table = tetromino.compare(puzzles, {"mine": students.tree, "ours": "placements"})
    assert list(table.columns[4:8]) == ["status", "total", "bound", "seconds"]
    assert list(table.status) == ["optimal"] * 4 + ["impossible"] * 2
    assert table.total[:4].tolist() == table.bound[:4].tolist() == [65, 65, *[2**59 + 1] * 2]
    assert table.total[4:].isna().all()
    assert tetromino.summary(table).solved.tolist() == [3, 3]


def test_with_presolve_only_our_model_is_pruned():
    table = tetromino.compare(TRAP, ["placements", students.tree], presolve=True)
    assert table.variables[0] <= 19 < table.variables[1]


def test_a_run_that_is_cut_short_is_not_solved():
    early = {
        "stop_after_first_solution": True,
        "cp_model_presolve": False,
        "linearization_level": 0,
    }
    table = tetromino.compare(tetromino.families.noise(6), students.tree, parameters=early)
    assert table.status[0] == "feasible"
    assert table.total[0] < table.bound[0]
    assert tetromino.summary(table).solved.tolist() == [0]
    assert list(tetromino.compare(TRAP, time_limit=0).status) == ["unknown"]


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # so that the path is put back
    Path("mine.py").write_text(Path(students.__file__).read_text())
    Path("grids").mkdir()
    tetromino.write(TRAP, "grids/trap.txt")
    tetromino.write(Puzzle([[1, 2, 3]]), "grids/tiny.txt")
    return lambda line: cli("tetromino", *line.split())


def test_the_solve_command_takes_a_model(run):
    assert run("solve grids/trap.txt --model mine.py:tree")[:2] == (0, "8\n")
    wrong = run("solve grids/trap.txt --model mine.py:path")
    assert (wrong.code, wrong.out) == (2, "")
    assert "1 | 1 [2][2][2]" in wrong.err
    crashed = run("solve grids/tiny.txt --model mine.py:crashes_on_thin_grids")
    assert crashed.code == 2
    assert "covered[1][1]" in crashed.err


def test_the_compare_command_races_a_folder_and_leaves_out_its_own_output(run):
    line = "compare grids --model placements --model mine.py:tree --minimize -o grids/race.csv"
    assert run(line).out.splitlines()[-1].split()[:5] == ["tree", "lean", "2", "of", "2"]
    rows = [json.loads(row) for row in run(f"{line} --json").out.splitlines()]
    assert [row["total"] for row in rows] == [None, None, 4, 4]
    assert "grids/trap.txt,tree,lean,0,optimal,4,4," in Path("grids/race.csv").read_text()


def test_a_race_names_the_grid_on_which_a_model_is_wrong(run):
    done = run("compare grids --model mine.py:path")
    assert done.code == 2
    assert "grids/trap.txt: the model path is at fault" in done.err
    assert "grids/tiny.txt" in done.out
