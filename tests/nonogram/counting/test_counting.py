import json
import math
import pickle
import random
import threading
from itertools import islice

import pytest

from cpmodels import InputError, nonogram
from cpmodels.errors import ModelError
from cpmodels.nonogram.counting import backbone, backtracking, listing
from cpmodels.nonogram.models import automaton
from tests.nonogram.generators import random_picture, reference_solutions
from tests.nonogram.reasoning.trials import all_cells, check_count, trial


def rooks(side):
    return nonogram.Puzzle([[1]] * side, [[1]] * side)


@pytest.mark.parametrize("seed", range(120))
def test_count_hint_and_explain_agree_with_exhaustive_search(seed):
    trial(random.Random(seed))


@pytest.mark.parametrize("workers", [1, 4])
@pytest.mark.parametrize(("limit", "exact"), [(119, False), (120, True), (None, True)])
def test_the_count_is_exact_unless_there_are_more_than_the_limit(workers, limit, exact):
    answer = nonogram.count(rooks(5), limit=limit, workers=workers)
    assert (answer.count, answer.exact) == (limit or math.factorial(5), exact)


@pytest.mark.parametrize("seed", range(12))
def test_branches_left_to_the_solver_lose_nothing(seed, monkeypatch):
    monkeypatch.setattr(backtracking, "SOLVE_AFTER", 1)
    monkeypatch.setattr(listing, "FEW", 1)
    picture = random_picture(random.Random(seed), 7, 7, 0.3, colours=1 + seed % 2)
    puzzle = nonogram.Puzzle.from_picture(picture)
    check_count(puzzle, reference_solutions(puzzle), limit=2)


def test_cells_that_are_not_settled_are_not_called_common(monkeypatch):
    for limit in ("FIRST_WORK", "ONE_BY_ONE_WORK", "LAST_WORK"):
        monkeypatch.setattr(backbone, limit, 0)
    answer = nonogram.count(rooks(8), limit=2)
    assert not answer.common_exact
    assert answer.common.undecided == 64


def test_every_cell_of_a_sparse_grid_is_seen_to_vary():
    answer = nonogram.count(rooks(12), limit=2)
    assert answer.common_exact
    assert len(answer.varying) == 144


def test_the_iterator_is_lazy_and_leaves_nothing_running():
    threads = set(threading.enumerate())
    pictures = nonogram.solutions(rooks(20))
    assert len(set(islice(pictures, 50))) == 50
    assert set(threading.enumerate()) <= threads


def test_a_time_out_is_not_the_end_of_the_solutions():
    with pytest.raises(TimeoutError):
        list(nonogram.solutions(rooks(20), time_limit=0.2))
    for seconds in (0, 0.2):
        answer = nonogram.count(rooks(20), limit=None, time_limit=seconds)
        assert (answer.exact, answer.reason) == (False, "time ran out")


def with_a_free_variable(cp, line, cells):
    automaton.add_line(cp, line, cells)
    cp.new_int_var(0, 9, "free")


@pytest.mark.parametrize("seed", range(24))
def test_a_model_is_counted_by_its_pictures(seed):
    rng = random.Random(seed)
    puzzle = nonogram.Puzzle.from_picture(random_picture(rng, 6, 6, 0.22, colours=1 + seed % 2))
    encoding = ["runs", "automaton", with_a_free_variable][seed % 3]
    model = nonogram.build_model(puzzle, encoding, presolve=seed % 4 > 1)
    cells, most = rng.sample(all_cells(puzzle), 12), rng.randint(1, 5)
    total = sum(model.cells[row][column] for row, column in cells)
    slack = model.cp.new_int_var(0, 100 * most, "slack")  # many values for one picture
    model.cp.add(100 * total <= slack)
    model.cp.maximize(total)
    model.cp.add_hint(model.cp.new_bool_var("free"), 1)
    truth = [
        each for each in reference_solutions(puzzle) if sum(each[r][c] for r, c in cells) <= most
    ]
    check_count(model, truth, limit=rng.choice([1, 2, None]))
    assert model.solve().optimal or not truth  # its objective is still there


def test_a_models_count_says_why_it_stopped():
    model = nonogram.build_model(rooks(6))
    model.cp.add(model.start(model.puzzle.lines[0], 0) == 2)
    assert str(nonogram.count(model)) == "exactly 120 solutions"
    answer = nonogram.count(model, limit=5)
    assert (answer.puzzle, answer.reason) == (rooks(6), "the limit was reached")
    assert answer.common.to_strings() == ["..#...", *["??.???"] * 5]
    assert str(nonogram.count(model, time_limit=0)) == "no solution found: time ran out"
    model.cp.add(model.cells[1][2] == 1)
    assert "all the model's constraints" in nonogram.count(model).reason


def test_a_model_that_admits_too_much_is_blamed():
    def first_row_left_out(cp, line, cells):
        if line.index:
            automaton.add_line(cp, line, cells)

    with pytest.raises(ModelError, match="first_row_left_out is at fault"):
        nonogram.count(nonogram.build_model(rooks(3), first_row_left_out))


@pytest.mark.parametrize("limit", [0, -1, 2.5, True])
def test_a_bad_limit_is_refused(limit):
    with pytest.raises(InputError, match="limit"):
        nonogram.count(rooks(2), limit=limit)


@pytest.mark.parametrize("question", ["count", "hint", "explain"])
@pytest.mark.parametrize("name", ["ambiguous", "flower", "typo"])
def test_answers_pickle_print_and_draw(question, name, cli, tmp_path):
    answer = getattr(nonogram, question)(nonogram.example(name))
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert "<svg" in answer._repr_svg_()
    done = cli("nonogram", question, f"example:{name}", "--json", "-o", tmp_path / "answer.svg")
    assert done.code == (name == "typo")
    record = json.loads(done.out)
    assert bool(record.pop("read_as", None)) == (name == "typo")
    assert record | {"seconds": 0} == (answer.to_dict() | {"name": f"example:{name}", "seconds": 0})
    assert "<svg" in (tmp_path / "answer.svg").read_text()
    assert cli("nonogram", question, f"example:{name}").out.isascii()


@pytest.mark.parametrize("question", ["count", "hint", "explain"])
def test_commands_refuse_a_bad_output_and_report_a_time_out(question, cli, tmp_path):
    assert cli("nonogram", question, "example:p98", "-o", tmp_path / "a.doc")[:2] == (2, "")
    done = cli("nonogram", question, "example:hard", "--time-limit", 0)
    assert done.code == 3
    assert "time ran out" in done.out
