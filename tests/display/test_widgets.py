import string
import subprocess
import sys
import threading

import pytest

from cpmodels import nonogram
from cpmodels.errors import InputError
from cpmodels.nonogram import Colour
from cpmodels.nonogram.widgets import workbench

DIAGONAL = ["#.", ".#"]


@pytest.fixture(autouse=True)
def no_solver_outlives_its_test():
    before = set(threading.enumerate())
    yield
    while running := [each for each in set(threading.enumerate()) - before if each.is_alive()]:
        running[0].join()


def request(editor, action, **details):
    """Deliver what the browser would send."""
    editor._handle_custom_msg({"action": action, **details}, [])


def stroke(editor, cells, colour=1):
    painting_id = editor._shown["paintingId"]
    return {"id": f"stroke {cells}", "paintingId": painting_id, "cells": cells, "colour": colour}


def open_painting(editor, rows, palette):
    colours = [{"char": char, "rgb": rgb, "name": ""} for char, rgb in palette.items()]
    request(
        editor, "open", painting={"rows": rows, "palette": colours, "givens": [], "details": {}}
    )


def paint(editor, cells, colour=1):
    request(editor, "paint", **stroke(editor, cells, colour))


def settled(editor):
    editor._bench.wait()
    return editor._shown


class Gate:
    """Holds back a solver's answer until `opened` is set, even if the solver was cancelled.

    A real answer is late only by chance, so this fault has to be injected.
    """

    def __init__(self, monkeypatch, name):
        self.reached, self.opened = threading.Event(), threading.Event()
        self._solver, self.budgets = getattr(workbench, name), []
        monkeypatch.setattr(workbench, name, self)

    def __call__(self, puzzle, budget, *more):
        self.budgets.append(budget)
        answer = self._solver(puzzle, budget, *more)
        self.reached.set()
        assert self.opened.wait(60)
        return answer


def test_painting_changes_the_clues_and_the_verdict():
    editor = nonogram.Editor(DIAGONAL)
    shown = settled(editor)
    assert (shown["status"], shown["ambiguous"]) == ("multiple", [0, 1, 2, 3])
    paint(editor, [0, 1])
    assert editor.puzzle.rows == ((2,), (1,))
    assert editor.picture.to_strings() == ["##", ".#"]
    shown = settled(editor)
    assert (shown["status"], shown["ambiguous"], shown["cells"]) == ("unique", [], [1, 1, 0, 1])
    assert editor.result.solution == editor.picture


@pytest.mark.parametrize(
    ("picture", "cells"),
    [(["#.....#", ".#...#.", ".......", "#######"], 8), (["#..", ".#.", "..#"], 9)],
)
def test_every_ambiguous_cell_is_marked(picture, cells):
    puzzle = nonogram.Puzzle.from_picture(picture)
    marked = {
        divmod(index, puzzle.width) for index in settled(nonogram.Editor(puzzle))["ambiguous"]
    }
    assert marked == set(nonogram.count(puzzle).varying)
    assert len(marked) == cells


def test_undo_and_redo_go_stroke_by_stroke():
    editor = nonogram.Editor(["..."])
    paint(editor, [0, 1])
    paint(editor, [1])  # changes nothing, so it is no step
    assert editor._shown["lastStroke"] == "stroke [1]"
    paint(editor, [2])
    seen = []
    for action in ("undo", "undo", "undo", "redo"):
        request(editor, action)
        seen.append(str(editor.picture))
    assert seen == ["##.", "...", "...", "##."]
    paint(editor, [0], 0)
    assert not editor._shown["canRedo"]


def test_a_repair_makes_it_unique_and_can_be_undone():
    editor = nonogram.Editor(DIAGONAL)
    request(editor, "repair")
    shown = settled(editor)
    assert (shown["status"], len(shown["repaired"])) == ("unique", 1)
    assert nonogram.solve(editor.puzzle).status == "unique"
    request(editor, "undo")
    assert editor.picture.to_strings() == DIAGONAL


def test_a_slow_check_neither_blocks_painting_nor_reports_late(monkeypatch):
    gate = Gate(monkeypatch, "solve_within")
    editor, published = nonogram.Editor(DIAGONAL), []
    assert gate.reached.wait(60)
    editor.observe(lambda change: published.append(change.new["status"]), "_shown")
    paint(editor, [1])
    paint(editor, [2])
    assert (str(editor.picture), editor.result) == ("##\n##", None)
    assert gate.budgets[0].expired
    gate.opened.set()
    settled(editor)
    assert published == ["checking", "checking", "unique"]
    assert len(gate.budgets) == 2  # the picture in between was never checked


def test_a_late_repair_does_not_overwrite_a_stroke(monkeypatch):
    gate = Gate(monkeypatch, "repair_within")
    editor = nonogram.Editor(DIAGONAL)
    request(editor, "repair")
    assert gate.reached.wait(60)
    paint(editor, [0, 3], 0)
    gate.opened.set()
    assert settled(editor)["cells"] == [0, 0, 0, 0]


def test_a_time_out_is_no_verdict():
    editor = nonogram.Editor(DIAGONAL, time_limit=0)
    assert settled(editor)["status"] == "unknown"
    request(editor, "repair")
    assert settled(editor)["status"] == "unknown"
    assert editor.picture.to_strings() == DIAGONAL


def test_a_failing_solver_is_reported(monkeypatch):
    monkeypatch.setattr(workbench, "solve_within", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in settled(nonogram.Editor())["sentence"]


def test_a_puzzle_keeps_its_details_and_the_givens_that_are_not_painted_over():
    puzzle = nonogram.Puzzle([[1], [1]], [[1], [1]], givens=["#?", "?#"], title="Dots")
    editor = nonogram.Editor(puzzle)
    assert (editor.picture.to_strings(), settled(editor)["status"]) == (DIAGONAL, "unique")
    paint(editor, [0], 0)
    assert (editor.puzzle.title, str(editor.puzzle.givens)) == ("Dots", "??\n?#")


def test_painting_in_colour():
    editor = nonogram.Editor(["..."], palette={"r": "#ff0000", "b": "#0000ff"})
    paint(editor, [0, 1], 2)
    assert editor.puzzle.rows == ((nonogram.Block(2, 2),),)


@pytest.mark.parametrize(
    "start", [["#?"], ["#" * 151], nonogram.Puzzle([[2]], [[1]]), ["#", "##"], 7]
)
def test_what_cannot_be_edited_is_refused(start):
    with pytest.raises(InputError):
        nonogram.Editor(start)


def test_it_opens_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    puzzle = nonogram.example("p98")
    nonogram.write(puzzle, "house.non")
    for start in ("house.non", tmp_path / "house.non", "example:p98"):
        assert nonogram.Editor(start).puzzle.rows == puzzle.rows
    with pytest.raises(InputError, match=r"hose\.non: cannot read"):
        nonogram.Editor("hose.non")
    with pytest.warns(UserWarning, match="no file 'house'"):
        nonogram.Editor("house")
    for row in ("#.##", "rr.gg"):
        assert str(nonogram.Editor(row).picture) == row


def test_a_blank_grid_has_its_width_first():
    assert nonogram.Editor(size=(25, 20)).picture.to_strings() == ["." * 25] * 20
    assert nonogram.Editor(size=2, palette={"r": "#ff0000"}).picture.to_strings() == ["..", ".."]
    for size in (0, (5, 151), (5,), "25x20", (2.5, 2)):
        with pytest.raises(InputError, match="size"):
            nonogram.Editor(size=size)
    with pytest.raises(InputError, match="size"):
        nonogram.Editor(DIAGONAL, size=2)


def test_a_stroke_that_was_lost_comes_with_the_next_and_no_stroke_counts_twice():
    editor = nonogram.Editor(["..."])
    one, two, three = (stroke(editor, [cell]) for cell in range(3))
    request(editor, "paint", **one)
    request(editor, "undo")
    request(editor, "paint", **three, earlier=[one, two])
    assert (str(editor.picture), editor._shown["lastStroke"]) == (".##", "stroke [2]")


@pytest.mark.parametrize(
    ("palette", "picture", "colours"),
    [
        (None, "rg.", ["#ffffff", "#aa0000", "#00aa00", "#0000aa"]),
        ({"g": "#00ff00", "r": "#ff0000"}, "rg.", ["#ffffff", "#00ff00", "#ff0000"]),
        ({"y": "#ffff00", "g": "#00ff00"}, "rg.", ["#ffffff", "#ffff00", "#00ff00", "#aa0000"]),
        (
            [Colour("-", "#eeeeee"), Colour("r", "#ff0000")],
            "rg-",
            ["#eeeeee", "#ff0000", "#00aa00"],
        ),
        (
            [Colour("r", "#ff0000"), Colour("#", "#000000")],
            "rg.",
            ["#ffffff", "#aa0000", "#00aa00", "#0000aa"],
        ),
        (
            dict.fromkeys(string.ascii_uppercase + "123456", "#123456"),
            "rg.",
            ["#ffffff", "#aa0000", "#00aa00", "#0000aa"],
        ),
    ],
    ids=["plain", "other shades", "one lacking", "other background", "a clash", "too many"],
)
def test_a_painting_takes_the_editors_colours_where_it_can(palette, picture, colours):
    editor = nonogram.Editor(size=2, palette=palette)
    open_painting(editor, ["rg."], {".": "#ffffff", "r": "#aa0000", "g": "#00aa00", "b": "#0000aa"})
    assert str(editor.picture) == picture
    assert [colour.rgb for colour in editor.puzzle.palette] == colours


def test_a_stroke_never_lands_on_another_painting():
    editor = nonogram.Editor(size=3)
    late = stroke(editor, [0, 8])
    open_painting(editor, [".."], {".": "#ffffff", "#": "#000000"})
    request(editor, "paint", **late)
    assert (str(editor.picture), editor._shown["lastStroke"]) == ("..", late["id"])


def test_a_replay_goes_from_the_blank_grid_to_the_solution():
    puzzle = nonogram.example("p98")
    hints, replay = list(nonogram.steps(puzzle)), nonogram.Replay(puzzle)
    assert replay._figure_().picture is None
    replay.step = 1
    assert replay._frame["sentence"] == hints[0].sentence
    replay.step = 10**6
    assert replay.step == len(hints)
    assert replay._frame["sentence"] == f"{hints[-1].sentence} Solved: every clue is met."
    assert replay._figure_().picture == nonogram.solve(puzzle).solution


def test_a_replay_takes_a_puzzle_by_name(tmp_path):
    nonogram.write(nonogram.example("p98"), path := tmp_path / "p98.json")
    for name in ("example:p98", path):
        assert nonogram.Replay(name)._figure_().puzzle.rows == nonogram.example("p98").rows


def test_a_replay_makes_and_rules_out_each_supposition_of_a_proof():
    proof = nonogram.prove(nonogram.make_random(7, grade="lookahead").puzzle)
    replay = nonogram.Replay(proof)
    replay.step = 1
    assert replay._figure_().labels == ((*proof.steps[0].suppose, "1"),)
    assert replay._frame["sentence"].endswith("cannot meet its clue.")
    replay.step = 10**6
    assert replay.step == 2 * proof.suppositions
    assert (replay._figure_().picture, replay._figure_().labels) == (proof.solutions[0], ())
    assert replay._frame["sentence"].endswith("That proves the puzzle unique.")
    with pytest.raises(InputError, match="no proof to replay"):
        nonogram.Replay(nonogram.prove(proof.puzzle, time_limit=0))
    with pytest.raises(InputError, match="progress"):
        nonogram.Replay(proof, proof.solutions[0])


def test_widgets_carry_a_still_picture_for_code_hosts():
    for widget in (nonogram.Editor(DIAGONAL), nonogram.Replay(nonogram.example("p98"))):
        data, _ = widget._repr_mimebundle_()
        assert data["image/png"].startswith(b"\x89PNG")
        assert "application/vnd.jupyter.widget-view+json" in data


def test_python_can_end_in_the_middle_of_a_check():
    script = (
        "import random; from cpmodels import nonogram; chance = random.Random(0)\n"
        "cells = [[chance.random() < 0.4 for _ in range(100)] for _ in range(100)]\n"
        "editor = nonogram.Editor(cells, time_limit=None)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, timeout=300)


def test_without_the_extra_the_error_names_it():
    script = (
        "import sys; sys.modules['anywidget'] = None\n"
        "from cpmodels.nonogram import Editor; print('imported'); Editor()"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "imported\n"
    assert "ImportError: widgets need the notebook extra" in run.stderr
