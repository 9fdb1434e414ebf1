"""`nonogram.prove`, and `cpmodels nonogram prove`."""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.errors import InputError, VerificationError
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.families import dominoes
from cpmodels.nonogram.proving import proofs
from cpmodels.nonogram.proving.outline import MOST_SHOWN, walk
from cpmodels.nonogram.proving.proofs import prove, prove_within
from tests.conftest import ROOT
from tests.nonogram.proving.trials import assert_none_to_spare, holds, stubborn_puzzle, trial

DIAGONALS = nonogram.Puzzle([[1], [1]], [[1], [1]])


@pytest.fixture(scope="module")
def cat():
    engine.prepare(engine.USUAL, Budget())
    return prove(nonogram.example("cat"))


def test_random_puzzles():
    made = [trial(random.Random(seed), side=8) for seed in range(60)]
    kinds = Counter()
    for proof in made:
        kinds[proof.status, bool(proof.steps)] += 1
        if proof.steps:
            kinds.update(colours=proof.puzzle.is_coloured, givens=bool(proof.puzzle.givens))
            kinds["unknown"] += any(not b.length for ln in proof.puzzle.lines for b in ln.blocks)
    assert len(+kinds) == 8, kinds


def test_nested_suppositions_have_none_to_spare():
    proof = prove(dominoes(5))
    assert proof.suppositions > len(proof.steps)
    assert_none_to_spare(proof.to_dict())


def test_the_outline_of_the_cat_has_every_supposition(cat):
    assert cat.status == "unique"
    assert holds(cat.to_dict())
    numbers = re.findall(r"(?m)^ *(\d+)\. Suppose", str(cat))
    assert list(map(int, numbers)) == list(range(1, cat.suppositions + 1))
    assert cat.suppositions < 60


def test_the_picture_numbers_the_cells_that_are_supposed(cat):
    (figure,) = cat._figures_()
    made = [m for m in walk(Board.start(cat.puzzle), cat.steps) if not m.is_conclusion]
    assert set(figure.labels) == {(*moment.step.suppose, str(moment.number)) for moment in made}
    assert all(figure.picture[row][column] == -1 for row, column, *_ in figure.labels)


def test_a_long_proof_has_a_short_outline():
    proof = prove(dominoes(6))
    text = str(proof)
    shown, hidden = text.count("Suppose"), re.findall(r"after (\d+) more supposition", text)
    assert shown <= MOST_SHOWN < proof.suppositions == shown + sum(map(int, hidden))


PROVING = """
import json, sys
from cpmodels import nonogram
from cpmodels.nonogram.proving.proofs import prove

sys.modules["numba"] = None  # so Python does it all
for puzzle in nonogram.read_all(sys.argv[1]):
    print(json.dumps(prove(puzzle).to_dict()))
"""


def test_the_proof_is_the_same_without_the_kernels(tmp_path, cat):
    puzzles = [dominoes(4), *(stubborn_puzzle(random.Random(seed), 9) for seed in range(12))]
    wide = [[*row, *[0] * 60] for row in nonogram.solve(dominoes(4)).solution]
    puzzles.append(nonogram.Puzzle.from_picture([row[::-1] for row in wide]))
    nonogram.write(puzzles, path := tmp_path / "puzzles.json")
    done = subprocess.run([sys.executable, "-c", PROVING, path], capture_output=True, cwd=ROOT)
    plain = list(map(json.loads, done.stdout.splitlines()))
    assert plain == [prove(puzzle).to_dict() for puzzle in puzzles]


LIGHT = """
import sys
from cpmodels.cli.app import run

assert run(["nonogram", "prove", "example:p98"]) == run(["nonogram", "prove", sys.argv[1]]) == 0
assert not {"numba", "numpy", "ortools"} & sys.modules.keys()
"""


def test_a_short_proof_loads_no_library(tmp_path):
    nonogram.write(dominoes(3), path := tmp_path / "puzzle.non")
    done = subprocess.run([sys.executable, "-c", LIGHT, path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "1. Suppose" in done.stdout


def test_with_no_time_limit_it_gives_up_by_itself(monkeypatch, cli, tmp_path):
    monkeypatch.setattr(proofs, "MOST_WORK", 0.05)
    nonogram.write(dominoes(10), path := tmp_path / "dominoes.non")
    code, out, err = cli("nonogram", "prove", path, "-o", tmp_path / "proof.json")
    assert code == 3
    assert "\nunique, with no proof" in out
    assert "DIMACS" in out
    assert "was not written" in err
    assert not (tmp_path / "proof.json").exists()


def test_out_of_time_keeps_the_plain_verdict():
    result = nonogram.solve(dominoes(10))
    proof = prove_within(result.puzzle, Budget(0.05), result)
    assert (proof.proved, proof.reason) == (False, "time ran out")
    assert (proof.status, proof.solutions) == ("unique", result.solutions)
    assert proof.to_dict()["proved"] is False
    assert not holds(proof.to_dict())
    assert str(prove(result.puzzle, time_limit=0)).startswith("unknown, with no proof: time ran")


@pytest.mark.parametrize(
    ("puzzle", "status"),
    [(DIAGONALS, "unique"), (DIAGONALS, "impossible"), (dominoes(3), "impossible")],
)
def test_a_wrong_verdict_is_caught(puzzle, status):
    result = nonogram.solve(puzzle)
    wrong = replace(result, status=status, solutions=result.solutions[: status == "unique"])
    with pytest.raises(VerificationError):
        prove_within(puzzle, Budget(), wrong)


def test_only_a_puzzle_is_taken():
    with pytest.raises(InputError, match="expected a nonogram"):
        prove([[1]])


@pytest.mark.parametrize(
    ("puzzle", "status", "code"),
    [
        ("example:flower", "unique", 0),
        ("example:ambiguous", "multiple", 0),
        ("example:typo", "impossible", 1),
        ("[[9]] [[1]]", "impossible", 1),
    ],
)
def test_the_command_prints_and_saves_one_object(cli, tmp_path, puzzle, status, code):
    path = tmp_path / "proof.json"
    for _ in range(2):  # it may replace its own earlier output
        finished = cli("nonogram", "prove", puzzle, "--json", "-o", path)
        assert finished.code == code
    record = json.loads(path.read_text())
    assert record == json.loads(finished.out)
    assert record["status"] == status
    assert holds(record)
    assert cli("nonogram", "prove", puzzle).out.splitlines()[-1].startswith(f"{status}: ")


def test_the_command_draws_the_proof(cli, tmp_path):
    nonogram.write(dominoes(3), path := tmp_path / "puzzle.non")
    assert cli("nonogram", "prove", path, "-o", tmp_path / "proof.svg").code == 0
    assert "line logic sticks here" in (tmp_path / "proof.svg").read_text()
    assert cli("nonogram", "prove", path, "-o", tmp_path / "proof.txt").code == 2
