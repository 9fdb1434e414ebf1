import json
import pickle
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from cpmodels import InputError, nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram import Puzzle, lines
from cpmodels.nonogram.clues import blocks_of_cells
from cpmodels.nonogram.repairing import counterexamples, greedy, repairs
from cpmodels.nonogram.repairing.drafts import Draft
from tests.nonogram.generators import random_picture
from tests.nonogram.making.drawings import doodle
from tests.nonogram.repairing.trials import check_repair, repair_trial

DIAGONAL = ["#...", ".#..", "..#.", "...#"]
METHODS = pytest.mark.parametrize("by", ["flip", "reveal"])


@pytest.mark.parametrize("seed", range(4))
def test_repairs_are_unique_and_none_is_below_the_bound(seed):
    rng = random.Random(seed)
    results = [repair_trial(rng) for _ in range(35)]
    assert all(result.smallest for result in results)
    assert max(len(result.changes) for result in results) >= 2


def test_cpsat_alone_finds_enough_counter_examples(monkeypatch):
    monkeypatch.setattr(counterexamples, "easy_rivals", lambda *_: [])
    rng = random.Random(9)
    assert all(repair_trial(rng).smallest for _ in range(15))


def test_filling_cells_alone_ends_in_a_repair(monkeypatch):
    moves = greedy._moves  # as if every open cell had been flipped already
    monkeypatch.setattr(greedy, "_moves", lambda *args: moves(*args[:4], done=args[2]))
    monkeypatch.setattr(repairs, "WORK", 0)
    for seed in range(10):
        puzzle = Puzzle.from_picture(random_picture(random.Random(seed), 7, 7, 0.3, 1 + seed % 2))
        check_repair(puzzle, nonogram.repair(puzzle, logic=True))


@METHODS
def test_a_unique_picture_is_left_alone_unless_it_needs_guessing(by):
    puzzle = nonogram.make_random(6, grade="lookahead").puzzle
    result = nonogram.repair(puzzle, by=by)
    assert (result.puzzle, result.changes, result.smallest) == (puzzle, (), True)
    assert nonogram.repair(puzzle, by=by, logic=True).changes


@METHODS
def test_details_are_kept(by):
    palette = {"r": "#aa0000", "b": "#0000aa"}
    puzzle = Puzzle.from_picture(["r..b", ".r.b"], palette=palette, title="Flag", author="Me")
    repaired = nonogram.repair(puzzle, by=by).puzzle
    assert (repaired.title, repaired.author, repaired.palette) == ("Flag", "Me", puzzle.palette)


@METHODS
def test_with_little_work_it_is_repeatable_and_only_the_best_found(by, monkeypatch):
    monkeypatch.setattr(repairs, "WORK", 0.05)
    first, again = (nonogram.repair(doodle(5), by=by, seed=3) for _ in range(2))
    assert first.puzzle == again.puzzle
    assert nonogram.solve(first.puzzle).status == "unique"
    assert not first.smallest
    assert "best found" in str(first)


@METHODS
def test_stopping_at_any_moment_gives_no_false_claim(by):
    class Fuse(Budget):
        @property
        def remaining(self):
            self.checks -= 1
            return 0 if self.checks < 0 else 100

    puzzle, seen = Puzzle.from_picture(DIAGONAL), set()
    fewest = len(nonogram.repair(puzzle, by=by).changes)
    for checks in (int(1.4**n) for n in range(28)):
        budget = Fuse()
        budget.checks = checks
        result = repairs.repair_within(puzzle, budget, by=by)
        seen.add((result.unique, result.smallest))
        assert result.at_least <= fewest
        if result.unique:
            check_repair(puzzle, result)
        else:
            assert (result.puzzle, result.changes) == (puzzle, ())
    assert seen == {(False, False), (True, False), (True, True)}


def test_bare_clues_and_unknown_lengths_get_a_notice():
    with pytest.warns(UserWarning, match="no goal"):
        assert nonogram.repair(Puzzle([[1], [1]], [[1], [1]])).smallest
    blotted = replace(Puzzle.from_picture(DIAGONAL), rows=[["?"]] * 4)
    with pytest.warns(UserWarning, match="unknown"):
        assert nonogram.repair(blotted).unique


@pytest.mark.parametrize(
    ("picture", "options", "message"),
    [
        (Puzzle([[1]], [[]]), {}, "no picture to repair"),
        (Puzzle([[1]], [[1]], goal=["."]), {}, "does not agree"),
        (["#?"], {}, "undecided"),
        (DIAGONAL, {"by": "magic"}, "by: expected"),
        (DIAGONAL, {"effort": 0}, "effort: expected"),
    ],
)
def test_bad_input(picture, options, message):
    with pytest.raises(InputError, match=message):
        nonogram.repair(picture, **options)


def test_the_result_pickles_and_draws():
    result = nonogram.repair(DIAGONAL)
    assert pickle.loads(pickle.dumps(result)) == result
    assert result._figure_().marked_cells == set(result.changes)
    assert "<svg" in result._repr_svg_()


@pytest.fixture
def drawing(tmp_path):
    path = tmp_path / "drawing.txt"
    path.write_text("\n".join(DIAGONAL))
    return path


@pytest.mark.parametrize(
    ("by", "name"), [("flip", "a.non"), ("flip", "a.txt"), ("reveal", "a.json")]
)
def test_the_command_saves_a_unique_puzzle(cli, drawing, by, name):
    out = drawing.with_name(name)
    record = json.loads(cli("nonogram", "repair", drawing, "--by", by, "-o", out, "--json").out)
    result = nonogram.solve(nonogram.read(out))
    assert (result.status, result.solution.to_strings()) == ("unique", record["picture"])
    assert cli("nonogram", "repair", drawing, "--by", by).out.count("row ") == len(
        record["changes"]
    )


@pytest.mark.parametrize("name", ["a.mk", "a.txt", "a.what", "missing/a.json", "drawing.txt"])
def test_an_output_that_will_not_do_is_refused_before_the_work(cli, drawing, name, monkeypatch):
    monkeypatch.setattr(repairs, "RepairSearch", None)
    done = cli("nonogram", "repair", drawing, "--by", "reveal", "-o", drawing.parent / name)
    assert done.code == 2
    assert name in done.err


def test_nothing_is_saved_when_time_runs_out(cli, drawing):
    out = drawing.with_name("a.non")
    assert cli("nonogram", "repair", drawing, "-o", out, "--time-limit", 0).code == 3
    assert not out.exists()


@pytest.mark.parametrize("by", ["flip", "reveal"])
def test_line_by_line_repairs_are_sound(by, monkeypatch):
    monkeypatch.setattr(greedy, "MOST_OPEN_CELLS", 0)
    monkeypatch.setattr(repairs, "WORK", 0)
    for seed in range(24):
        puzzle = Puzzle.from_picture(random_picture(random.Random(seed), 7, 6, 0.3, 1 + seed % 3))
        check_repair(puzzle, nonogram.repair(puzzle, by=by, logic=True))


def test_leaving_out_finished_ends_changes_no_deduction():
    rng = random.Random(0)
    for _ in range(2000):
        colours, size = rng.randint(2, 4), rng.randint(1, 14)
        cells = [rng.choice([0, *range(colours)]) for _ in range(size)]
        clue = tuple(
            block._replace(length=None) if rng.random() < 0.1 else block
            for block in blocks_of_cells(cells)
        )
        masks = tuple(
            sum((cell == colour or rng.random() < 0.2) << p for p, cell in enumerate(cells))
            for colour in range(colours)
        )
        draft = Draft([], [], None, Budget())
        assert draft.narrowed(clue, masks, size) == lines.narrow(clue, masks, size)


def test_work_grows_little_faster_than_the_grid(monkeypatch):
    monkeypatch.setattr(repairs, "WORK", 0)
    monkeypatch.setattr(counterexamples, "SHRINKING_WORK", 0)
    monkeypatch.setattr(counterexamples, "SEEKING_WORK", 0)
    work = []
    for side in (40, 80):
        puzzle = Puzzle.from_picture(random_picture(random.Random(0), side, side, 0.5))
        result = repairs.repair_within(puzzle, budget := Budget(), logic=True)
        assert 0 < len(result.changes) < 0.07 * side**2
        work.append(budget.spent)
    assert work[1] < 8 * work[0]


def test_neither_numba_nor_pandas_is_loaded():
    program = """
import sys
from cpmodels import nonogram
assert nonogram.repair(["#...", ".#..", "..#.", "...#"]).smallest
assert nonogram.make([[0, 255], [255, 0]], 8).status == nonogram.make_random(15).status == "unique"
assert not {"numba", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@METHODS
def test_a_hurried_repair_of_a_large_sparse_picture_is_still_unique(by, monkeypatch):
    monkeypatch.setattr(repairs, "WORK", 0)
    result = nonogram.repair(random_picture(random.Random(0), 30, 30, 0.15), by=by, logic=True)
    assert result.unique
    assert not result.smallest
    assert nonogram.solve(result.puzzle).decided_by == "lines"
