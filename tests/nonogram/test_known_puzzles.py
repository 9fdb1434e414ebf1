"""Published puzzles and our own examples get their known answers."""

import pytest

from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.engine import deduce
from cpmodels.nonogram.formats.bundled import EXAMPLES


def same_but_for_names(picture, text):
    """Do the two pictures match, each colour of one standing for one character of the other?"""
    pairs = set(zip("".join(picture.to_strings()), "".join(text.split()), strict=True))
    return (".", ".") in pairs and len(pairs) == len(dict(pairs)) == len({b for _, b in pairs})


def test_the_survey(corpus):
    paths = sorted(corpus.glob("survey/webpbn-*.non"))
    assert len(paths) == 14
    for path in paths:
        result = nonogram.solve(nonogram.read(path))
        assert result.status == "unique", path.name
        assert same_but_for_names(result.solution, path.with_suffix(".solution").read_text())


@pytest.mark.parametrize("name", ["knotty", "faase"])
def test_the_surveys_hardest(corpus, name):
    assert nonogram.solve(nonogram.read(corpus / f"survey/{name}.non")).status == "multiple"


def test_published_puzzles(corpus):
    paths = sorted(corpus.glob("published/*.non"))
    assert len(paths) == 35
    for path in paths:
        puzzle = nonogram.read(path)
        result = nonogram.solve(puzzle)
        assert result.status == "unique", path.name
        assert puzzle.goal in (None, result.solution)


def test_minizinc_instances(corpus):
    paths = sorted(corpus.glob("minizinc/*.dzn"))
    statuses = {path.stem: nonogram.solve(nonogram.read(path)).status for path in paths}
    assert statuses.pop("non_med_3") == statuses.pop("non_micro") == "multiple"
    assert list(statuses.values()) == ["unique"] * 13


@pytest.mark.parametrize("model", ["runs", "automaton"])
def test_a_published_puzzle_with_no_presolve(corpus, model):
    puzzle = nonogram.read(corpus / "survey/webpbn-06574.non")
    result = nonogram.solve(puzzle, model=model, presolve=False)
    assert (result.status, result.decided_by) == ("unique", "cpsat")
    assert result.solution == nonogram.solve(puzzle).solution


def test_the_examples_are_what_they_say():
    results = {name: nonogram.solve(nonogram.example(name), confirm=True) for name in EXAMPLES}
    assert {name: result.status for name, result in results.items()} == {
        "p98": "unique",
        "lighthouse": "unique",
        "hard": "unique",
        "cat": "unique",
        "ambiguous": "multiple",
        "flower": "unique",
        "typo": "impossible",
    }
    assert [name for name, result in results.items() if not result.confirmed] == ["ambiguous"]
    assert (results["lighthouse"].decided_by, results["hard"].decided_by) == ("lines", "cpsat")
    assert results["p98"].solution.to_strings()[:3] == [".###....", "##.#....", ".###..##"]


def test_the_demo_needs_cpsat_but_only_briefly():
    cat = nonogram.example("cat")
    grade, result = nonogram.grade(cat), nonogram.solve(cat)
    assert (cat.width, cat.height, cat.goal) == (25, 20, None)
    assert (grade.level, result.status, result.decided_by) == ("search", "unique", "cpsat")
    assert grade.cells["search"] > 250
    assert result.stats.deterministic_time < 0.05


def test_probing_cannot_finish_the_hard_example():
    board = Board.start(nonogram.example("hard"))
    assert deduce(board, Budget(), probe=True)
    assert (board.puzzle.width, board.puzzle.height, board.is_decided) == (25, 20, False)
