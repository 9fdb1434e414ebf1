"""An independent SAT solver, and a fresh CP-SAT, agree with our verdicts on the exported models."""

import json
import os
import random
import shutil
import subprocess

import pytest
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model

from cpmodels import InputError, nonogram
from cpmodels.nonogram import Picture, Puzzle
from cpmodels.nonogram.models.export import export
from cpmodels.nonogram.palette import default_palette

SATISFIABLE, UNSATISFIABLE = 10, 20


@pytest.fixture
def cadical():
    """Solves DIMACS, and returns the cells that its comments decode to, or None."""
    if not shutil.which("cadical"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("cadical is not installed")

    def solve(cnf):
        run = subprocess.run(["cadical", "-q", "--strict"], input=cnf, capture_output=True)
        assert run.returncode in (SATISFIABLE, UNSATISFIABLE), run.stderr
        if run.returncode == UNSATISFIABLE:
            return None
        true = set(run.stdout.split())
        rows = {}
        for line in cnf.splitlines():
            if line.startswith(b"c cell "):
                row, column, colour, literal = line.split()[2:]
                cells = rows.setdefault(row, {})
                cells[column] = int(colour) if literal in true else cells.get(column, 0)
        return tuple(tuple(cells.values()) for cells in rows.values())

    return solve


def every_solution(puzzle, cadical):
    found = []
    while cells := cadical(export(puzzle, "cnf", forbidden=found)):
        found.append(Picture(cells, puzzle.palette))
    return found


@pytest.mark.parametrize(("name", "count"), [("p98", 1), ("flower", 1), ("typo", 0)])
def test_examples(name, count, cadical):
    puzzle = nonogram.example(name)
    found = every_solution(puzzle, cadical)
    assert len(found) == count
    assert tuple(found) == nonogram.solve(puzzle).solutions


@pytest.mark.parametrize("colours", [1, 2, 3])
def test_small_puzzles_have_the_same_solutions(colours, cadical):
    chance, statuses = random.Random(colours), set()
    palette = default_palette(colours)
    for _ in range(25):
        cells = [[chance.choice([0] * colours + [1, colours]) for _ in range(4)] for _ in range(3)]
        drawn = Puzzle.from_picture(cells, palette=palette)
        lines = [
            [(None if chance.random() < 0.2 else n, colour) for n, colour in line.blocks]
            for line in drawn.lines
        ]
        givens = [[chance.choice([-1] * 20 + [0]) for _ in range(4)] for _ in range(3)]
        puzzle = Puzzle(lines[:3], lines[3:], palette=palette, givens=givens)
        result = nonogram.solve(puzzle, max_solutions=1000)
        assert set(every_solution(puzzle, cadical)) == set(result.solutions)
        statuses.add(result.status)
    assert statuses == {"unique", "multiple", "impossible"}


def test_an_overlong_clue_is_unsatisfiable(cadical):
    assert cadical(export(Puzzle([[2]], [[1]]), "cnf")) is None


@pytest.mark.parametrize("model", ["runs", "automaton"])
@pytest.mark.parametrize("format", ["pb", "pbtxt"])
def test_cp_sat_reads_its_own_file(format, model):
    def status(data):
        text = (
            data.decode() if format == "pbtxt" else str(cp_model_pb2.CpModelProto.FromString(data))
        )
        loaded, solver = cp_model.CpModel(), cp_model.CpSolver()
        assert loaded.proto.parse_text_format(text)
        assert ("automaton" in text) == (model == "automaton")
        solver.parameters.num_workers = 1
        return solver.solve(loaded)

    puzzle = Puzzle.from_picture(["r##", "r.."])
    assert status(export(puzzle, format, model)) == cp_model.OPTIMAL
    assert status(export(puzzle, format, model, [puzzle.goal])) == cp_model.INFEASIBLE


@pytest.mark.parametrize("name", ["p98", "flower"])
def test_the_command_forbids_a_solution_in_any_form(name, cli, cadical, tmp_path):
    solution = nonogram.solve(nonogram.example(name)).solution
    (tmp_path / "a.txt").write_text(f"{solution}\n\nunique\n")
    (tmp_path / "a.json").write_text(json.dumps({"solutions": [solution.to_strings()]}))
    nonogram.write(Puzzle.from_picture(solution), tmp_path / "a.xml")
    for known in list(tmp_path.iterdir()):
        out = tmp_path / "out.cnf"
        assert cli("nonogram", "convert", f"example:{name}", out, "--forbid", known).code == 0
        assert cadical(out.read_bytes()) is None


def test_only_a_solution_can_be_forbidden():
    with pytest.raises(InputError, match="not a solution"):
        export(Puzzle.from_picture(["#."]), "cnf", forbidden=[Picture(((0, 1),))])


def test_a_model_past_the_limit_is_refused():
    with pytest.raises(InputError, match="too large"):
        export(Puzzle([[1] * 100] * 1000, [[1] * 100] * 1000), "cnf")
