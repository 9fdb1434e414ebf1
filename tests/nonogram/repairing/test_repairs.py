import json
import math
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
from cpmodels.nonogram.repairing import repairs
from cpmodels.nonogram.repairing.counterexamples import searched_ambiguities
from cpmodels.nonogram.repairing.drafts import Draft, Flips, Reveals
from cpmodels.nonogram.repairing.greedy import complete
from cpmodels.nonogram.repairing.hitting_set import RepairSearch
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


def method_for(by, picture, seed=0):
    puzzle = Puzzle.from_picture(picture)
    kind = Flips if by == "flip" else Reveals
    return kind(puzzle, puzzle.goal, Budget(), random.Random(seed))


def is_solved_by_line_logic(puzzle):
    result = nonogram.solve(puzzle)
    return (result.status, result.decided_by, result.solution) == ("unique", "lines", puzzle.goal)


def test_search_finds_an_ambiguity_if_and_only_if_there_is_one():
    sizes = set()
    for seed in range(30):
        method = method_for("flip", random_picture(random.Random(seed), 5, 5, 0.35))
        puzzle = method.puzzle({})
        found = searched_ambiguities(method.draft({}), puzzle, work=1)
        others = [puzzle.goal.differences(other) for other in nonogram.solutions(puzzle)]
        assert len(found) == (len(others) > 1)
        assert all(cells and cells in others for cells in found)
        sizes.add(len(found))
    assert sizes == {0, 1}


def test_filling_cells_alone_ends_in_a_repair():
    for seed in range(10):
        flips = method_for("flip", random_picture(random.Random(seed), 7, 7, 0.3, 1 + seed % 2))
        goal = flips.puzzle({}).goal
        all_changed_once = {(r, c): goal[r][c] for r in range(7) for c in range(7)}
        changes = complete(flips, all_changed_once, hurry_at=math.inf)
        assert all(goal[row][column] == 0 for row, column in changes)
        assert is_solved_by_line_logic(flips.puzzle(changes))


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
def test_with_little_work_it_is_repeatable_and_only_the_best_found(by):
    first, again = (RepairSearch(method_for(by, doodle(5), seed=3), logic=False) for _ in range(2))
    first.run(work=0.05)
    again.run(work=0.05)
    assert first.best == again.best
    assert nonogram.solve(first.method.puzzle(first.best)).status == "unique"
    assert first.at_least < len(first.best)


def test_a_repair_above_its_bound_is_only_called_the_best_found():
    result = replace(nonogram.repair(DIAGONAL), at_least=1)
    assert not result.smallest
    assert str(result).endswith("(the best found; it takes at least 1)")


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
def test_an_output_that_will_not_do_is_refused_before_the_work(cli, drawing, name):
    options = ["--by", "reveal", "--time-limit", 0]  # the work would end with exit code 3
    done = cli("nonogram", "repair", drawing, *options, "-o", drawing.parent / name)
    assert done.code == 2
    assert name in done.err


def test_nothing_is_saved_when_time_runs_out(cli, drawing):
    out = drawing.with_name("a.non")
    assert cli("nonogram", "repair", drawing, "-o", out, "--time-limit", 0).code == 3
    assert not out.exists()


@pytest.mark.parametrize("by", ["flip", "reveal"])
def test_line_by_line_repairs_are_sound(by):
    for seed in range(24):
        method = method_for(by, random_picture(random.Random(seed), 7, 6, 0.3, 1 + seed % 3))
        assert is_solved_by_line_logic(method.puzzle(complete(method, {}, hurry_at=0)))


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


def test_line_by_line_work_grows_about_as_the_cube_of_the_side():
    work = []
    for side in (40, 80):
        flips = method_for("flip", random_picture(random.Random(0), side, side, 0.5))
        assert 0 < len(complete(flips, {}, hurry_at=0)) < 0.07 * side**2
        work.append(flips.budget.spent)
    assert work[1] < 10 * work[0]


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
def test_a_hurried_repair_of_a_large_sparse_picture_is_still_unique(by):
    method = method_for(by, random_picture(random.Random(0), 30, 30, 0.15))
    search = RepairSearch(method, logic=True)
    search.run(work=0)
    assert search.at_least < len(search.best)
    assert is_solved_by_line_logic(method.puzzle(search.best))
