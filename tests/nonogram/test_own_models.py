"""A user's own model, parameters and side constraints, and the statistics that come back."""

import itertools
import json
import pickle
import random

import pytest
from ortools.sat.python.cp_model import CpModel

from benchmarks.families import random_grids
from cpmodels import InputError, NoSolutionError, VerificationError, nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram import PARAMETERS, Puzzle
from cpmodels.nonogram.engine import Method
from cpmodels.nonogram.families import dominoes
from cpmodels.nonogram.solving import claim, vetted
from cpmodels.process import running_as
from cpmodels_reference import nonogram as reference
from tests.nonogram.generators import random_puzzle, reference_solutions
from tests.nonogram.trials import MOST_LISTED, assert_agrees

DIAGONALS = Puzzle([[1], [1]], [[1], [1]])
ROOKS = Puzzle([[1]] * 6, [[1]] * 6)


def table(cp, line, cells):
    assert type(cp) is CpModel
    cp.add_allowed_assignments(cells, list(reference.placements(line.blocks, line.size)))
    cp.new_int_var(0, 9, "not determined by the cells")


@pytest.mark.parametrize("presolve", [True, False])
def test_a_function_is_a_model(presolve):
    rng = random.Random(0)
    for _ in range(40):
        puzzle = random_puzzle(rng, 5)
        expected = reference_solutions(puzzle, MOST_LISTED)
        solved = nonogram.solve(puzzle, model=table, presolve=presolve, max_solutions=3)
        assert_agrees(solved, 3, expected)
        assert_agrees(nonogram.build_model(puzzle, table, presolve=presolve).solve(), 2, expected)


def test_an_exception_in_a_model_keeps_its_traceback():
    def broken(cp, line, cells):
        return cells[line.size]

    with pytest.raises(IndexError) as raised:
        nonogram.solve(DIAGONALS, model=broken)
    assert raised.traceback[-1].name == "broken"


def test_a_wrong_picture_is_the_models_fault():
    def rows_only(cp, line, cells):
        if line.axis == "row":
            cp.add(cells[0] == 1)
            cp.add(cells[1] == 0)

    for attempt in (
        lambda: nonogram.solve(DIAGONALS, model=rows_only),
        nonogram.build_model(DIAGONALS, rows_only).solve,
    ):
        with pytest.raises(VerificationError, match=r"model rows_only is at fault.*column 1"):
            attempt()


def never(cp, line, cells):
    cp.add_bool_or([])


def breaks_a_symmetry(cp, line, cells):
    table(cp, line, cells)
    if (line.axis, line.index) == ("row", 0):
        cp.add(cells[0] >= cells[-1])


@pytest.mark.parametrize("presolve", [True, False])
def test_a_model_that_loses_a_picture_is_blamed_and_shown_it(presolve):
    with pytest.raises(VerificationError, match=r"(?s)breaks_a_symmetry is at fault.*\.#\n#\.$"):
        nonogram.solve(DIAGONALS, model=breaks_a_symmetry, presolve=presolve)
    with pytest.raises(VerificationError, match="breaks_a_symmetry is at fault"):
        nonogram.build_model(DIAGONALS, breaks_a_symmetry, presolve=presolve).solve()
    with pytest.raises(VerificationError, match="model never is at fault"):
        nonogram.solve(DIAGONALS, model=never, presolve=presolve, max_solutions=1)
    with pytest.raises(VerificationError, match="at fault"):  # it would list 4 of the 6
        nonogram.solve(
            Puzzle([[1]] * 3, [[1]] * 3),
            model=breaks_a_symmetry,
            presolve=presolve,
            max_solutions=9,
        )


def test_a_model_that_our_own_has_no_time_to_check_proves_nothing():
    for model, status in [(never, "unknown"), (breaks_a_symmetry, "solved")]:
        result = vetted(claim(DIAGONALS, Budget(), method=Method(model)), model, Budget(0))
        assert result.status == status
        assert result.reason == "time ran out before our own model could agree"


def test_the_first_solution_fits_the_saved_game_if_any_does():
    for column in range(6):
        saved = ["".join("#" if n == column else "?" for n in range(6)), *["?" * 6] * 5]
        result = nonogram.solve(Puzzle(ROOKS.rows, ROOKS.columns, saved=saved))
        assert (result.status, len(result.solutions)) == ("multiple", 2)
        assert result.solution[0][column] == 1
    wrong = Puzzle(DIAGONALS.rows, DIAGONALS.columns, saved=["##", "??"])
    assert nonogram.solve(wrong).solutions == nonogram.solve(DIAGONALS).solutions
    clashing = Puzzle(
        [[1]] * 3, [[1]] * 3, givens=["#??", "???", "???"], saved=[".??"] + ["???"] * 2
    )
    assert nonogram.solve(clashing).status == "multiple"


def test_the_command_takes_a_model_from_a_file(cli, tmp_path):
    (path := tmp_path / "mine.py").write_text(
        "def never(cp, line, cells): cp.add_bool_or([])\ndef broken(cp, line, cells): 1 / 0"
    )
    command = ["nonogram", "solve", "example:hard", "--model"]
    done = cli(*command, f"{path}:never")
    assert (done.code, done.out) == (2, "")
    assert "the model never is at fault" in done.err
    done = cli(*command, f"{path}:broken")
    assert done.code == 2
    assert 'mine.py", line 2, in broken' in done.err


def test_statistics():
    result = nonogram.solve(dominoes(7), presolve=False)
    stats = result.stats
    assert stats.branches > stats.conflicts > 100
    assert stats.deterministic_time > 0
    assert (stats.variables, stats.constraints) == (
        len((proto := nonogram.build_model(dominoes(7)).cp.proto).variables),
        len(proto.constraints),
    )
    assert stats.stages.keys() - {"loading"} == {"building", "cpsat"}
    assert stats.stages["building"] + stats.stages["cpsat"] <= result.seconds
    assert json.loads(json.dumps(result.to_dict()))["stats"]["conflicts"] == stats.conflicts
    easy = nonogram.solve(nonogram.example("p98")).stats
    assert (easy.conflicts, easy.variables, easy.stages.keys() - {"loading"}) == (0, 0, {"lines"})


def test_a_value_is_only_of_the_model_that_was_solved():
    model, other = (nonogram.build_model(DIAGONALS) for _ in range(2))
    model.cp.add(model.cells[0][0] == 1)
    for result in (model.solve(), pickle.loads(pickle.dumps(model.solve()))):
        assert result.value(model.cells[0][0]) == 1
        for stranger in (other.cells[0][0], ~other.cells[0][0], 2 * other.cells[0][0] + 1):
            with pytest.raises(InputError, match="variable of the model"):
                result.value(stranger)


@pytest.mark.parametrize("better", [1.0000001, 1 + 2**-52])
@pytest.mark.parametrize("scale", [1.0, 1e-30, 1e30, -1.0])
@pytest.mark.parametrize("column", [0, 1])
def test_a_float_objective_is_optimal_to_its_last_digit(better, scale, column):
    model = nonogram.build_model(DIAGONALS)
    top = model.cells[0]
    seek = model.cp.maximize if scale > 0 else model.cp.minimize
    seek(scale * better * top[column] + scale * top[1 - column])
    result = model.solve()
    assert (result.objective, result.optimal) == (scale * better, True)


def test_float_weights_too_far_apart_to_scale_prove_no_optimum():
    model = nonogram.build_model(DIAGONALS)
    model.cp.add((dear := model.cp.new_bool_var("dear")) == 0)
    model.cp.maximize(1e18 * dear + 1.0000001 * model.cells[0][0] + 1.0 * model.cells[0][1])
    assert model.solve().optimal is False


def test_the_log_changes_nothing(capsys, cli):
    logged = nonogram.solve(ROOKS, parameters=PARAMETERS | {"log_search_progress": True})
    assert "CP-SAT solver" in capsys.readouterr().out
    assert logged.solutions == nonogram.solve(ROOKS).solutions
    done = cli("nonogram", "solve", "example:hard", "--log", "--json")
    assert json.loads(done.out)["status"] == "unique"
    assert "CP-SAT solver" in done.err
    assert not cli("nonogram", "solve", "example:hard").err


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"num_search_workers": 2},
        {"num_search_workers": 2, "num_workers": 2},
        {"num_workers": 64, "enumerate_all_solutions": True},
        {"stop_after_first_solution": True},
        {"max_presolve_iterations": 0},
        {"disable_constraint_expansion": True},
    ],
)
def test_parameters_that_keep_the_verdict(parameters):
    result = nonogram.solve(
        Puzzle([[1]] * 3, [[1]] * 3), model="automaton", max_solutions=9, parameters=parameters
    )
    assert (len(result.solutions), result.reason) == (6, None)


@pytest.mark.parametrize("presolve", [True, False])
@pytest.mark.parametrize(
    "limit",
    [{"max_number_of_conflicts": 1}, {"max_time_in_seconds": 0.0}, {"stop_after_presolve": True}],
)
def test_a_limit_among_the_parameters_ends_the_work_with_no_proof(limit, presolve):
    result = nonogram.solve(dominoes(9), presolve=presolve, parameters=PARAMETERS | limit)
    assert result.status in ("unknown", "solved")
    assert result.reason == "CP-SAT stopped at a limit"


def test_bad_parameters_are_refused_even_if_cpsat_is_not_needed():
    with pytest.raises(InputError, match="no_such"):
        nonogram.solve(nonogram.example("p98"), parameters={"no_such": 1})


@pytest.mark.parametrize(("corner", "status"), [(0, "solved"), (1, "unknown")])
def test_fixing_a_hint_proves_nothing(corner, status):
    model = nonogram.build_model(DIAGONALS)
    model.cp.add_hint(model.cells[0][0], corner)
    model.cp.add_hint(model.cells[0][1], 1)
    assert model.solve(parameters={"fix_variables_to_their_hinted_value": True}).status == status


@pytest.mark.parametrize("scale", [1, -1, 0.37, 2**50 + 1])
@pytest.mark.parametrize(
    "parameters", [None, {}, {"relative_gap_limit": 0.5}, {"absolute_gap_limit": 1e18}]
)
def test_optimal_means_optimal(parameters, scale):
    rng = random.Random(1)
    worth = [[rng.randint(1, 99) * scale for _ in range(6)] for _ in range(6)]
    best = max(sum(map(list.__getitem__, worth, way)) for way in itertools.permutations(range(6)))
    model = nonogram.build_model(ROOKS)
    cells = list(itertools.product(range(6), repeat=2))
    model.cp.maximize(sum(worth[r][c] * model.cells[r][c] for r, c in cells) + 7)
    result = model.solve(max_solutions=1, parameters=parameters)
    reached = sum(worth[r][c] * result.solution[r][c] for r, c in cells)
    assert result.objective == (pytest.approx(reached + 7) if scale == 0.37 else reached + 7)
    assert result.optimal or parameters
    assert reached == pytest.approx(best) or result.optimal is False
    assert result.to_dict()["optimal"] is result.optimal


@pytest.mark.parametrize("model", ["runs", "automaton", table])
@pytest.mark.parametrize("presolve", [True, False])
def test_starts_say_where_the_blocks_lie(model, presolve):
    rng = random.Random(2)
    for _ in range(15):
        puzzle = random_puzzle(rng, 5)
        if not reference_solutions(puzzle, 1):
            continue
        built = nonogram.build_model(puzzle, model, presolve=presolve)
        starts = {ln: [built.start(ln, n) for n in range(len(ln.blocks))] for ln in puzzle.lines}
        result = built.solve(max_solutions=1)
        for line, variables in starts.items():
            colours = [0, *(result.solution[row][column] for row, column in line.cells)]
            expected = [p for p in range(line.size) if colours[p + 1] not in (0, colours[p])]
            assert list(map(result.value, variables)) == expected


def test_a_start_can_be_constrained_and_bad_ones_are_named():
    model = nonogram.build_model(DIAGONALS)
    model.cp.add(model.start(DIAGONALS.lines[0], 0) == 1)
    result = model.solve()
    assert (result.status, result.solution.to_strings()) == ("unique", [".#", "#."])
    assert (result.objective, result.optimal) == (None, None)
    corner = model.cells[0][0]
    assert [result.value(x) for x in (corner, ~corner, 3 * model.cells[0][1] - 1)] == [0, 1, 2]
    with pytest.raises(InputError, match="block of row 1"):
        model.start(DIAGONALS.lines[0], 1)
    with pytest.raises(InputError, match=r"puzzle\.lines"):
        model.start(0, 0)
    for stranger in (model.cp.new_bool_var("later"), "corner"):
        with pytest.raises(InputError, match="variable of the model"):
            result.value(stranger)
    with pytest.raises(InputError, match=r"Model\.solve"):
        nonogram.solve(DIAGONALS).value(corner)
    model.cp.add(corner == 1)
    with pytest.raises(NoSolutionError):
        model.solve().value(corner)


@pytest.mark.parametrize("objective", [False, True])
def test_guesses_are_held_to_the_users_constraints(objective):
    for puzzle in random_grids(4, 14, 0.3):
        model = nonogram.build_model(puzzle, presolve=True)
        model.cp.add(model.cells[7][7] == puzzle.goal[7][7])
        total = model.cp.new_int_var(0, 14, "diagonal")
        model.cp.add(total == sum(model.cells[n][n] for n in range(14)))
        model.cp.add(total == (diagonal := sum(puzzle.goal[n][n] for n in range(14))))
        if objective:
            model.cp.minimize(total)
        with running_as("batch"):  # so that CP-SAT has no head start
            result = model.solve()
        assert result.value(total) == diagonal
        assert result.optimal is (objective or None)
        for found in result.solutions:
            assert (found[7][7], sum(found[n][n] for n in range(14))) == (
                puzzle.goal[7][7],
                diagonal,
            )


def test_knotty_with_a_cell_required(corpus):
    puzzle = nonogram.read(corpus / "survey/knotty.non")
    known, model = (
        nonogram.solve(puzzle, seed=7).solution,
        nonogram.build_model(puzzle, presolve=True),
    )
    model.cp.add(model.cells[20][20] == known[20][20])
    result = model.solve(time_limit=120)
    assert result.status == "multiple"
    assert {found[20][20] for found in result.solutions} == {known[20][20]}
