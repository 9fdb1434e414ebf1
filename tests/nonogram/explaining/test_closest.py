import json
import random
import subprocess
import sys
from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from cpmodels import InputError, nonogram
from cpmodels.nonogram.explaining.trust import trusted_places
from cpmodels_reference import nonogram as reference
from tests.nonogram.explaining.slips import SLIPS, plant
from tests.nonogram.generators import random_puzzle, reference_solutions
from tests.nonogram.reasoning.trials import mistyped

LIGHTHOUSE = nonogram.example("lighthouse")
ROWS, COLUMNS = list(LIGHTHOUSE.rows), list(LIGHTHOUSE.columns)


def runs(cells):
    return tuple(map(len, "".join(map(str, cells)).replace("0", " ").split()))


@cache
def clue_slips(typed, meant):
    """0, 1, or 2 for anything further, on lines too short for two-digit numbers."""
    shorter, longer = sorted([typed, meant], key=len)
    if len(longer) > len(shorter):
        return 1 if any(longer[:n] + longer[n + 1 :] == shorter for n in range(len(longer))) else 2
    swaps = [typed[:n] + typed[n : n + 2][::-1] + typed[n + 2 :] for n in range(len(typed))]
    wrong = sum(a != b for a, b in zip(typed, meant, strict=True))
    return wrong if wrong < 2 else 1 if meant in swaps else 2


@cache
def axis_slips(typed, meant, before=None):
    if not typed:
        return len(meant)
    ways = [1 + axis_slips(typed[1:], meant, before)] if typed[0] == before else []
    if meant:
        ways.append(1 + axis_slips(typed, meant[1:], before))
        ways.append(clue_slips(typed[0], meant[0]) + axis_slips(typed[1:], meant[1:], typed[0]))
    if len(typed) > 1 and len(meant) > 1:
        crossed = clue_slips(typed[0], meant[1]) + clue_slips(typed[1], meant[0])
        ways.append(1 + crossed + axis_slips(typed[2:], meant[2:], typed[1]))
    return min(ways, default=99)


@cache
def every_puzzle(height, width):
    grids = product(product((0, 1), repeat=width), repeat=height)
    return {(tuple(map(runs, g)), tuple(map(runs, zip(*g, strict=True)))) for g in grids}


@pytest.mark.parametrize("seed", range(60))
def test_fewest_and_tied_agree_with_trying_every_picture(seed):
    """From 2x3, up to two slips reach no picture of over 12 cells."""
    rng = random.Random(seed)
    while True:
        rows, columns = ([runs(rng.choices((0, 1), k=4)) for _ in range(n)] for n in (2, 3))
        if not reference_solutions(puzzle := nonogram.Puzzle(rows, columns), 1):
            break
    distances = [
        axis_slips(puzzle.rows, rows) + axis_slips(puzzle.columns, columns)
        for height, width in product(range(1, 5), range(1, 6))
        if height * width <= 15
        for rows, columns in every_puzzle(height, width)
    ]
    closest = nonogram.explain(puzzle).closest
    assert closest.fewest
    assert reference.is_solution(
        closest.puzzle.rows, closest.puzzle.columns, closest.solution.cells
    )
    own = axis_slips(puzzle.rows, closest.puzzle.rows)
    assert closest.slips == own + axis_slips(puzzle.columns, closest.puzzle.columns)
    assert closest.slips <= min(distances)
    if closest.slips <= 2:
        assert closest.slips == min(distances)
        assert closest.tied in (None, distances.count(closest.slips) > 1)


@pytest.mark.parametrize("seed", range(40))
def test_colours_givens_and_unknown_lengths_take_no_more_slips_than_were_made(seed):
    rng = random.Random(seed)
    while not reference_solutions(meant := random_puzzle(rng, 5), 1):
        pass
    typed = mistyped(rng, mistyped(rng, meant))
    answer = nonogram.explain(typed)
    if answer.status == "impossible":
        assert answer.closest.fewest
        assert answer.closest.slips <= 2
        assert answer.closest.puzzle.givens == typed.givens
        assert answer.closest.solution in nonogram.solutions(answer.closest.puzzle)


def typed_with(*slips, seed=1):
    rng, axes = random.Random(seed), [ROWS, COLUMNS]
    for number, slip in enumerate(slips):
        before = axes[number % 2]
        while axes[number % 2] == before:
            axes[number % 2] = plant(rng, before, slip)
    return nonogram.Puzzle(*axes)


@pytest.mark.parametrize("slips", [*zip(sorted(set(SLIPS))), ("skipped", "repeated", "joined")])
def test_each_kind_of_slip_leads_back_to_the_lighthouse(slips):
    closest = nonogram.explain(typed_with(*slips)).closest
    assert (closest.slips, closest.fewest) == (len(slips), True)
    [true] = (one for one in (closest, *closest.others) if one.puzzle.lines == LIGHTHOUSE.lines)
    assert sorted(edit.slip for edit in true.edits) == sorted(slips)


def test_a_skipped_row_is_no_fix_and_has_the_lines_around_it_checked(cli, tmp_path):
    nonogram.write(nonogram.Puzzle(ROWS[:7] + ROWS[8:], COLUMNS), path := tmp_path / "short.non")
    answer = json.loads(cli("nonogram", "explain", path, "--json").out)
    edit = {"slip": "skipped", "axis": "row", "index": 7, "clue": list(ROWS[7])}
    assert (answer["fixes"], answer["closest"]["edits"]) == ([], [edit])
    assert answer["closest"]["solution"] == str(nonogram.solve(LIGHTHOUSE).solution).split()
    assert answer["suspects"][:2] == [{"axis": "row", "index": 6}, {"axis": "row", "index": 7}]
    assert cli("nonogram", "explain", path, "--apply", 1, "-o", tmp_path / "out.non").code == 0
    assert nonogram.read(tmp_path / "out.non").lines == LIGHTHOUSE.lines


def test_a_puzzle_with_too_many_slips_to_spell_out_still_gets_an_answer():
    meant = nonogram.Puzzle.from_picture(["#..." * 30, "#..." * 30])
    rows = [(9, 9, *clue[2:]) for clue in meant.rows]
    closest = nonogram.explain(nonogram.Puzzle(rows, meant.columns)).closest
    assert closest.puzzle.lines == meant.lines


def test_trusting_each_suspect_but_the_guilty_leads_to_the_true_puzzle():
    typed = typed_with("changed", "changed")
    right = set(typed.lines) & set(LIGHTHOUSE.lines)
    answer = nonogram.explain(typed, trust=right)
    assert set(answer.suspects) == set(typed.lines) - right
    assert answer.closest.puzzle.lines == LIGHTHOUSE.lines
    assert nonogram.explain(typed, trust="rows, columns").closest is None


def test_trust_takes_fixes_off_the_list(cli):
    every = nonogram.explain(nonogram.example("typo")).to_dict()["fixes"]
    answer = json.loads(cli("nonogram", "explain", "example:typo", "--trust", "rows", "--json").out)
    assert answer["fixes"] == [fix for fix in every if fix["axis"] == "column"] != every


@pytest.mark.parametrize(
    "trust",
    [
        "rows 1 to 3, and column 2",
        "R1-3,C2",
        "row:1,2,3 col 2",
        ["r1", "rows 2 and 3", ("column", 1)],
        [*LIGHTHOUSE.lines[:3], ["column", 1]],
    ],
)
def test_lines_can_be_named_in_several_ways(trust):
    assert trusted_places(LIGHTHOUSE, trust) == {("row", 0), ("row", 1), ("row", 2), ("column", 1)}


@pytest.mark.parametrize(
    "trust", ["3", "row", "row 0", "c99", "r1 x", 5, [("row", -1)], [("r", 1)]]
)
def test_other_names_are_refused(trust):
    with pytest.raises(InputError, match="trust"):
        nonogram.explain(LIGHTHOUSE, trust=trust)


def test_apply_writes_the_numbered_fix_and_keeps_the_title(cli, tmp_path):
    typed, out = nonogram.example("typo"), tmp_path / "mended.json"
    fix = nonogram.explain(typed).fixes[1]
    done = cli("nonogram", "explain", "example:typo", "--apply", 2, "-o", out)
    assert (done.code, f"  2. {fix}" in done.out) == (0, True)
    assert nonogram.read(out) == replace(typed, rows=fix.puzzle.rows, columns=fix.puzzle.columns)


@pytest.mark.parametrize(
    ("name", "words"), [("example:typo", "the list has"), ("example:p98", "solvable as it is")]
)
def test_apply_with_no_such_answer_writes_nothing(cli, tmp_path, name, words):
    done = cli("nonogram", "explain", name, "--apply", 999, "-o", tmp_path / "out.non")
    assert (done.code, words in done.err, list(tmp_path.iterdir())) == (2, True, [])
    assert cli("nonogram", "explain", name, "--apply", 1).code == 2


def test_a_piped_explanation_begins_with_words(cli, tmp_path):
    nonogram.write(typed_with("swapped"), tmp_path / "swapped.non")
    out = cli("nonogram", "explain", tmp_path / "swapped.non").out
    assert out.startswith("impossible: ")
    assert "?" not in out


def test_a_magazine_puzzle_is_explained_alike_with_no_numba_and_no_pandas():
    typed = typed_with("changed", "exchanged")
    program = f"""
import json, sys
sys.modules["numba"] = sys.modules["pandas"] = None
from cpmodels import nonogram
print(json.dumps(nonogram.explain(nonogram.Puzzle({typed.rows}, {typed.columns})).to_dict()))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    nonogram.solve(nonogram.example("hard"))
    here = nonogram.explain(typed).to_dict()
    assert json.loads(done.stdout) | {"seconds": 0} == here | {"seconds": 0}


def test_no_empty_line_is_added_just_to_make_the_size_round():
    meant = nonogram.Puzzle.from_picture(nonogram.solve(LIGHTHOUSE).solution.cells[1:])
    rows = [*meant.rows[:10], (1, 1, 9), *meant.rows[11:]]
    closest = nonogram.explain(nonogram.Puzzle(rows, meant.columns)).closest
    assert (closest.slips, closest.fewest, closest.puzzle.height) == (1, True, 19)
    closest = nonogram.explain(nonogram.Puzzle([(2, 3, 3, 9), *rows[1:]], meant.columns)).closest
    assert (closest.slips, closest.fewest, closest.puzzle.height) == (2, True, 19)
