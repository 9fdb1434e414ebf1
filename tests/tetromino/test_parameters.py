"""A gap is not a proof: whatever CP-SAT is told, a result claims only what is true."""

import random

import numpy as np
import pytest

from cpmodels import InputError, cpsat
from cpmodels.tetromino import PARAMETERS, Puzzle, build_model, example, solve
from cpmodels.tetromino.verdict import reference_rules
from cpmodels_reference import tetromino as reference
from tests.tetromino import trials

NEAR_MISS = Puzzle([[4, 9, 3, 6], [8, 2, 1, 8], [5, 9, 4, 4], [8, 9, 9, 8]], pieces=2)
SHORT_CUTS = [
    {"relative_gap_limit": 0.1},
    {"relative_gap_limit": 10.0},
    {"absolute_gap_limit": 1000.0},
    {"fix_variables_to_their_hinted_value": True},
    {"max_number_of_conflicts": 0},
    {"max_number_of_conflicts": 2},
    {"max_deterministic_time": 1e-5},
    {"max_time_in_seconds": 0.0},
    {"max_memory_in_mb": 0},
    {"stop_after_first_solution": True},
    {"stop_after_presolve": True},
    {"stop_after_root_propagation": True},
    {"keep_all_feasible_solutions_in_presolve": False},
    {"enumerate_all_solutions": True},
    {"optimize_with_core": True, "relative_gap_limit": 0.3},
    {"use_exact_lp_reason": False},
    {"search_branching": "HINT_SEARCH", "hint_conflict_limit": 0},
    {"num_search_workers": 2, "absolute_gap_limit": 3.0},
]


def results_of(puzzle, rng, **options):
    model = build_model(puzzle)
    for is_used in list(model.placements.values())[::2]:
        model.cp.add_hint(is_used, rng.random() < 0.05)
    return (
        solve(puzzle, **options),
        solve(puzzle, presolve=False, **options),
        model.solve(**options),
    )


@pytest.mark.parametrize("short_cut", SHORT_CUTS, ids=str)
def test_no_parameter_makes_a_false_claim(short_cut):
    rng = random.Random(str(short_cut))
    kinds = [trials.one_piece, trials.crowded, trials.crowded, trials.crowded, trials.tiling]
    for puzzle in [NEAR_MISS, Puzzle([[1] * 4] * 3, cover=True), *(kind(rng) for kind in kinds)]:
        sign, top = -1 if puzzle.minimize else 1, 30 if puzzle.cover else rng.choice([1, 3])
        every = reference.answers(puzzle.grid, reference_rules(puzzle))
        best = sorted((sign * reference.total(puzzle.grid, each) for each in every), reverse=True)
        for base in (PARAMETERS, {}):
            for result in results_of(puzzle, rng, top=top, parameters=base | short_cut):
                gains = [sign * answer.total for answer in result.answers]
                if result.status in ("optimal", "impossible"):
                    assert gains == best[:top], (puzzle, puzzle.grid)
                    continue
                assert result.status == ("feasible" if gains else "unknown")
                assert result.reason == cpsat.STOPPED
                assert gains[:-1] == best[: len(gains[:-1])]
                assert result.bound is None or not best or sign * result.bound >= best[0]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("pieces", [None, 5, "T:any,L:any,S:any"])
@pytest.mark.parametrize("short_cut", ["stop_after_first_solution", "stop_after_presolve"])
def test_no_bound_exceeds_the_sum_of_the_cells_worth_covering(sign, pieces, short_cut):
    grid = np.random.default_rng(1).integers(5, 10, (5, 5))
    puzzle = Puzzle(sign * grid, pieces, at_most=pieces != 5, minimize=sign < 0)
    hasty = {"cp_model_presolve": False, "linearization_level": 0, short_cut: True}
    results = results_of(puzzle, random.Random(0), parameters=hasty)
    assert max(sign * result.bound for result in results if result.bound) <= grid.sum()


def test_a_gap_is_not_a_proof():
    result = build_model(NEAR_MISS).solve(parameters={"relative_gap_limit": 0.1})
    assert result.status == "feasible"
    assert result.total <= solve(NEAR_MISS).total == 62 <= result.bound


@pytest.mark.parametrize("presolve", [True, False])
@pytest.mark.parametrize("rules", [{}, {"pieces": 3}, {"cover": True}])
def test_the_log_can_be_turned_on_without_changing_the_search(capsys, rules, presolve):
    puzzle = Puzzle(example().grid, **rules)
    quiet = solve(puzzle, top=3, presolve=presolve)
    logged = solve(
        puzzle, top=3, presolve=presolve, parameters=PARAMETERS | {"log_search_progress": True}
    )
    assert "CP-SAT" in capsys.readouterr().out
    assert logged.answers == quiet.answers
    assert logged.stats.deterministic_time == quiet.stats.deterministic_time


@pytest.mark.parametrize("parameters", [{"no_such": 1}, {"random_seed": "x"}, ["log"]])
def test_bad_parameters_are_refused_even_if_cpsat_is_not_needed(parameters):
    with pytest.raises(InputError, match="parameters"):
        solve(Puzzle([[1]]), parameters=parameters)


def test_a_result_says_what_it_cost():
    model = build_model(NEAR_MISS)
    whole, pruned = model.solve(), solve(Puzzle(np.arange(900).reshape(30, 30)), top=2)
    assert (whole.stats.variables, whole.stats.constraints) == (len(model.placements), 1 + 16)
    assert min(whole.stats.branches, whole.stats.deterministic_time) > 0
    assert pruned.stats.variables < 2 * 19
    stages = pruned.stats.stages
    assert stages.keys() == {"loading", "presolve", "building", "cpsat"}
    assert sum(stages.values()) - stages["loading"] <= pruned.seconds
    assert solve(example(), engine="reference").stats.stages.keys() == {"reference"}
