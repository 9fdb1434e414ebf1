import random
import subprocess
import sys
from dataclasses import replace

import pytest

from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.hinting import hints
from tests.nonogram.generators import random_picture, reference_solutions
from tests.nonogram.reasoning.trials import check_steps

CORNERS = nonogram.Puzzle([[1], [1]], [[1], [1]])


def one_row(clue, size):
    """A puzzle in which only the first row says anything: each column has a `?` to share."""
    return nonogram.Puzzle([clue, ["?"], ["?"]], [["?"]] * size)


@pytest.mark.parametrize(
    ("clue", "row", "sentence"),
    [
        ([7], "??????????", "the 7 covers columns 4 to 7 wherever it goes"),
        ([2, 1], "????", "the clue 2 1 takes up the whole row"),
        ([2], "?##??", "its blocks are all painted, so the rest is empty"),
        ([2, 2], "##????????", "the 1st 2 in columns 1 and 2 is complete, so column 3 is empty"),
        ([3], "#???????", "given the cells so far, the 3 fits only in columns 1 to 3"),
        ([2], "?.????", "given the cells so far, no block can cover column 1, so it is empty"),
    ],
)
def test_sentences(clue, row, sentence):
    hint = nonogram.hint(one_row(clue, len(row)), [row, "#" * len(row), "?" * len(row)])
    assert hint.sentence == f"Row 1: {sentence}."


@pytest.mark.parametrize("seed", range(40))
def test_every_step_of_a_harder_solve_can_be_followed(seed):
    picture = random_picture(random.Random(seed), 7, 7, 0.35, colours=1 + seed % 3)
    puzzle = replace(nonogram.Puzzle.from_picture(picture), goal=None)
    check_steps(puzzle, reference_solutions(puzzle), None)


@pytest.mark.parametrize(
    ("progress", "kind"),
    [
        (["??", "??"], "choice"),
        (["#?", "??"], "line"),
        (["#?", "#?"], "clash"),
        (["#.", ".#"], "solved"),
        ([".#", "#."], "solved"),
    ],
)
def test_any_solution_of_an_ambiguous_puzzle_is_accepted(progress, kind):
    assert nonogram.hint(replace(CORNERS, goal=["#.", ".#"]), progress).kind == kind


def test_a_lookahead_numbers_the_cells_of_its_chain():
    puzzle = nonogram.make_random(7, grade="lookahead").puzzle
    hint = next(step for step in nonogram.steps(puzzle) if step.kind == "lookahead")
    (row, column), (first, *others) = hint.cells[0], hint._figure_().labels
    assert first == (row, column, 1 - puzzle.goal[row][column], "1")
    assert {int(label.text) for label in others} == set(range(2, len(hint.reasons) - 1))
    assert all(hint.picture[label.row][label.column] == -1 for label in others)
    assert f"\n  2. {hint.reasons[1]}\n" in str(hint)


def test_a_search_hint_has_its_case_split():
    cat = nonogram.example("cat")
    board = Board.start(cat)
    engine.deduce(board, Budget(), probe=True)
    hint = nonogram.hint(cat, board.picture())
    made = [reason for reason in hint.reasons if "Suppose" in reason]
    assert hint.kind == "search"
    assert hint.sentence.endswith(f"by a case split of {len(made)} suppositions.")
    assert len(hint.labels) == len(made) > 1
    assert hint.cells == (hint.labels[0][:2],)


def test_a_colour_with_no_name_is_called_by_its_looks_if_that_is_clear():
    palette = {"a": "#ff0000", "b": "#2060d0", "c": "#2565d5"}
    puzzle = nonogram.Puzzle.from_picture(["abc"], palette=palette)
    assert "the clue red 1, 'b' 1, 'c' 1 takes up" in nonogram.hint(puzzle).sentence


def test_a_wrong_goal_is_not_trusted():
    puzzle = nonogram.Puzzle([[1]], [[1], []], goal=[".#"], saved=["?#"])
    assert nonogram.hint(puzzle).sentence == "Row 1, column 2 is wrong: it cannot be filled."


def test_hints_from_unchecked_progress_say_so(monkeypatch):
    def give_up(*_):
        raise GaveUpError("time ran out")

    monkeypatch.setattr(hints, "_completion", give_up)
    steps = list(nonogram.steps(CORNERS, ["#?", "??"]))
    assert (steps[0].kind, steps[-1].kind) == ("line", "unknown")
    assert not any(step.proved for step in steps)


def test_an_easy_hint_loads_no_solver():
    script = (
        "import sys, dataclasses; from cpmodels import nonogram;"
        "puzzle = dataclasses.replace(nonogram.example('lighthouse'), goal=None);"
        "list(nonogram.steps(puzzle, ['#' * 25] * 20));"
        "assert not {'ortools', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_progress_comes_from_a_grid_or_a_saved_game(cli, tmp_path):
    puzzle, game, grid = tmp_path / "puzzle.non", tmp_path / "game.xml", tmp_path / "grid.txt"
    nonogram.write(CORNERS, puzzle)
    nonogram.write(replace(CORNERS, saved=["#?", "#?"]), game)
    grid.write_bytes(b"#?  \r\n#?\r\n")
    for arguments in ([game], [puzzle, "--progress", game], [puzzle, "--progress", grid]):
        assert "cannot all be right" in cli("nonogram", "hint", *arguments).out
    assert "this puzzle has none" in cli("nonogram", "hint", puzzle, "--progress", puzzle).err
    assert "other clues" in cli("nonogram", "hint", "example:p98", "--progress", game).err
    grid.write_text("#..\n.#.\n")
    done = cli("nonogram", "hint", puzzle, "--progress", grid)
    assert done.code == 2
    assert "expected 2x2 cells" in done.err
