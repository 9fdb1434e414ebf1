"""The reference's checker of proofs."""

import copy
import json
import random
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from cpmodels_reference import nonogram as reference
from cpmodels_reference import proof as checker
from cpmodels_reference.proof import Pattern, ProofError, check
from tests.nonogram.proving.trials import holds, places_of_steps

RELEASED = Path(__file__).parent / "released"
NESTED = json.loads((RELEASED / "version-1-unique.json").read_text())


def claim(puzzle, status, solutions=(), steps=()):
    return {
        "format": "cpmodels-nonogram-proof",
        "version": 1,
        "puzzle": puzzle,
        "status": status,
        "solutions": list(solutions),
        "steps": list(steps),
    }


def step(*paint, steps=()):
    return {"suppose": list(paint), "steps": list(steps)}


DIAGONALS = {"rows": [[1], [1]], "columns": [[1], [1]]}
FALLING, RISING = ["#.", ".#"], [".#", "#."]


@pytest.fixture
def run(tmp_path, capsys):
    def run_on(content):
        path = tmp_path / "proof.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return checker.main([str(path)]), capsys.readouterr().out

    return run_on


def test_line_logic_agrees_with_the_listing_of_placements():
    rng, met = random.Random(0), 0
    for _ in range(3000):
        size, colours = rng.randint(1, 9), rng.randint(2, 4)
        lengths = rng.choices([None, 1, 1, 2, 3], k=rng.randint(0, 4))
        clue = [(length, rng.randrange(1, colours)) for length in lengths]
        sizes = rng.choices([colours, rng.randint(1, colours)], k=size)
        cells = [frozenset(rng.sample(range(colours), count)) for count in sizes]
        fitting = [
            line
            for line in reference.placements(clue, size)
            if all(colour in cell for colour, cell in zip(line, cells, strict=True))
        ]
        allowed = {(position, colour) for position, cell in enumerate(cells) for colour in cell}
        expected = sorted(allowed.difference(*map(enumerate, fitting))) if fitting else None
        unused = Pattern(clue, colours).unused(cells)
        assert (unused and sorted(unused)) == expected, (clue, cells)
        met += bool(fitting)
    assert met > 500


@pytest.mark.parametrize("status", ["unique", "impossible", "multiple"])
def test_proofs_of_version_1_still_hold(run, status):
    code, out = run((RELEASED / f"version-1-{status}.json").read_bytes())
    assert code == 0
    assert out.startswith("The proof holds")
    assert out.endswith(f"has {checker.CLAIMS[status]}.\n")


def test_a_copy_runs_by_itself_and_so_does_the_package(tmp_path):
    copied = shutil.copy(checker.__file__, tmp_path / "anything.py")
    (forgery := tmp_path / "forgery.json").write_text(json.dumps(NESTED | {"steps": []}))
    for command in (["-I", "-S", copied], ["-m", "cpmodels_reference"]):
        for path, code in ((RELEASED / "version-1-unique.json", 0), (forgery, 1)):
            done = subprocess.run([sys.executable, *command, path], capture_output=True)
            assert (done.returncode, done.stderr) == (code, b"")


def test_no_ambiguous_4x4_can_be_proved_unique():
    """A step that holds removes no solution. So no first step may part two of them."""
    clue_of = {
        row: [len(run) for run in row.split(".") if run]
        for row in map("".join, product(".#", repeat=4))
    }
    pictures = {}
    for rows in product(clue_of, repeat=4):
        clues = [clue_of[line] for line in (*rows, *map("".join, zip(*rows, strict=True)))]
        pictures.setdefault(repr(clues), (clues, []))[1].append(list(rows))
    ambiguous = [entry for entry in pictures.values() if len(entry[1]) > 1]
    assert sum(len(solutions) for _, solutions in ambiguous) == 2**16 - 52_362
    for clues, (one, other, *_) in ambiguous:
        puzzle = {"rows": clues[:4], "columns": clues[4:]}
        row, column = next(
            (r, c) for r, c in product(range(4), repeat=2) if one[r][c] != other[r][c]
        )
        against_other = step(row, column, ".#".index(other[row][column]))
        with pytest.raises(ProofError, match=r"step 1 .* does not end in a contradiction"):
            check(claim(puzzle, "unique", [one], [against_other]))
        assert not holds(claim(puzzle, "unique", [one]))


def test_supposing_the_true_colour_fails_at_that_step():
    number = 1
    for index, real in enumerate(NESTED["steps"]):
        row, column, colour = real["suppose"]
        forgery = copy.deepcopy(NESTED)
        forgery["steps"][index] = step(row, column, 1 - colour)
        with pytest.raises(ProofError, match=rf"^step {number} \(row .* contradiction"):
            check(forgery)
        number += len(list(places_of_steps([real])))


GIVEN = DIAGONALS | {"givens": ["#?", "??"]}
THREE_COLOURS = DIAGONALS | {"palette": [{"char": char} for char in ".#r"]}
CLASH = {"rows": [[1]], "columns": [[]]}


@pytest.mark.parametrize(
    ("forgery", "complaint"),
    [
        (claim(DIAGONALS, "unique", [FALLING]), "4 cells are still open"),
        (claim(DIAGONALS, "impossible"), "there is no contradiction"),
        (claim(GIVEN, "impossible"), "there is no contradiction"),
        (claim(GIVEN, "unique", [RISING]), "solution 1 changes a given"),
        (claim(GIVEN, "multiple", [FALLING, RISING]), "solution 2 changes a given"),
        (claim(DIAGONALS, "multiple", [FALLING, FALLING]), "are the same"),
        (claim(DIAGONALS, "multiple", [FALLING, ["##", ".."]]), "solution 2 does not meet"),
        (claim(DIAGONALS, "multiple", [FALLING, ["#?", "??"]]), "solution 2 has an undecided"),
        (claim(DIAGONALS, "multiple", [FALLING, ["X.", ".X"]]), "solution 2, row 1"),
        (claim(DIAGONALS, "multiple", [FALLING, [".##", "."]]), "solution 2, row 1"),
        (claim(DIAGONALS, "multiple", [FALLING]), "solutions: expected 2"),
        (claim(DIAGONALS, "multiple", [FALLING, RISING], [step(0, 0, 0)]), "expected none"),
        (claim(DIAGONALS, "unique", [["??", "??"]]), "undecided"),
        (claim(CLASH, "unique", [["#"]]), "does not meet"),
        (claim(CLASH, "impossible", [], [step(0, 0, 0)]), "step 1 .* after a contradiction"),
        (claim(GIVEN, "impossible", [], [step(0, 0, 1)]), "step 1 .* already decided"),
        (claim(THREE_COLOURS, "impossible", [], [step(0, 0, 2)]), "step 1 .* already ruled out"),
        (claim(DIAGONALS, "impossible", [], [step(0, 0, 1, steps=[step(1, 1, 0)])]), "step 2"),
        (claim(DIAGONALS, "solved", [FALLING]), "status"),
        *[
            (claim(DIAGONALS, "impossible", [], [step(*paint)]), "step 1: expected")
            for paint in [(-1, 0, 0), (0, 2, 0), (0, 0, 2), (0, 0, True), (0.0, 0, 0), (0, 0)]
        ],
    ],
)
def test_a_forgery_is_refused_for_its_fault(forgery, complaint):
    with pytest.raises(ProofError, match=complaint):
        check(forgery)


@pytest.mark.parametrize(
    "change",
    [
        *[{"rows": [clue, [1]]} for clue in ([0], [-1], [True], [1.0], ["1"], [None], 1, "1")],
        *[
            {"rows": [[block], [1]]}
            for block in ([1, 0], [1, 2], [1, -1], [1, True], [1], [1, 1, 1])
        ],
        {"rows": []},
        {"rows": [[]] * 1001},
        {"content": [1, 1, 0, 0]},
        {"Givens": ["##", "??"]},
        {"givens": ["##"]},
        {"givens": [[1, 1], [0, 0]]},
        {"givens": ["xx", "??"]},
        {"palette": [{"char": "#"}, {"char": "#"}], "givens": ["##", "??"]},
        {"palette": [{"char": "."}, {"char": "?"}]},
        {"palette": [{"char": "."}]},
        {"format": "another"},
        {"version": 2},
        {"version": True},
    ],
)
def test_a_puzzle_that_might_be_misread_is_refused(change):
    with pytest.raises(ProofError, match=r"expected|unknown field|only version 1"):
        check(claim(DIAGONALS | change, "impossible"))


def test_a_goal_or_a_saved_game_rules_nothing_out():
    assert not holds(claim(DIAGONALS | {"goal": FALLING, "saved": FALLING}, "unique", [FALLING]))


def test_a_huge_length_takes_no_memory():
    assert holds(claim({"rows": [[10**30]], "columns": [[1]]}, "impossible"))


def test_any_value_of_the_wrong_kind_gets_a_complaint():
    def values_in(value):
        keys = value if isinstance(value, dict) else range(len(value) if type(value) is list else 0)
        for key in keys:
            yield value, key
            yield from values_in(value[key])

    record = claim(copy.deepcopy(THREE_COLOURS | GIVEN), "unique", [list(FALLING)])
    nested = claim(copy.deepcopy(DIAGONALS), "impossible", [], [step(0, 0, 1)])
    assert holds(record)
    for proof in (record, nested):
        for container, key in list(values_in(proof)):
            original = container[key]
            for container[key] in (None, True, -1, 1.0, "", "xyz", {}, [[[]]]):
                assert not holds(proof)
            container[key] = original


def deep_proof(depth):
    """Each supposition fills the next cell of a top row that allows it."""
    puzzle = {"rows": [["?"], ["?"]], "columns": [[1]] * (2 * depth)}
    steps = []
    for column in reversed(range(depth)):
        steps = [step(0, column + 1, 1, steps=steps)]
    return json.dumps(claim(puzzle, "impossible", [], steps))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "cannot be read as JSON"),
        (b"\xff\xff\xff", "cannot be read as JSON"),
        ("9" * 5000, "cannot be read as JSON"),
        ("[]", "expected an object"),
        ("[" * 10**6, "nested too deeply"),
        (deep_proof(120), "nested more than 100 deep"),
        (json.dumps(NESTED["puzzle"]), "expected the format 'cpmodels-nonogram-proof'"),
        (json.dumps(NESTED | {"version": 2, "lemmas": []}), "only version 1"),
        (json.dumps(NESTED | {"\x1b[2J": 0}), r"unknown field '\x1b[2J'"),
        (json.dumps(NESTED).replace('"rows":', '"rows": [], "rows":'), "same key twice"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_file_gets_one_line(run, content, complaint):
    code, out = run(content)
    assert code == 1
    assert complaint in out
    assert out.count("\n") == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_proof_saved_by_a_windows_shell_holds(run, encoding):
    assert run(json.dumps(NESTED).encode(encoding))[0] == 0


def test_a_missing_file_is_no_proof(tmp_path):
    assert checker.main([str(tmp_path / "absent.json")]) == 1
