"""A game carried from one `hint` to the next."""

import json
import re
from dataclasses import replace

import pytest

from cpmodels import InputError, nonogram
from cpmodels.nonogram import display
from cpmodels.nonogram.hinting.progress import as_progress

KEY = nonogram.Puzzle.from_picture(["###..", "#.#.#", "#####", "#...#"])
BLANK = ["?????"] * 2


def coloured(*chars):
    picture = [f"{chars[0]}{chars[1]}.", f".{chars[0]}{chars[0]}"]
    return nonogram.Puzzle.from_picture(
        picture, palette=dict(zip(chars, ["#ff0000", "#0000ff"], strict=True))
    )


@pytest.mark.parametrize(
    "rows",
    [
        ["###xx", "#x#??"],
        ["###XX", "#.#??"],
        ["###xx  ", "   ", "#.#??"],
        ["XXXxx", "XxX??"],
        ["xxx..", "x.x??"],
        ["███\u00d7\u00d7", "█ █??"],
        ["# # # x x", "# x # ? ?"],
    ],
)
def test_ways_to_type_a_grid(rows):
    blank = " ".join(BLANK[0]) if rows[0].startswith("# ") else BLANK[0]
    text = "\n".join([*rows, blank, blank])
    assert as_progress(KEY, text).to_strings() == ["###..", "#.#??", *BLANK]


def test_x_alone_is_a_cross_and_a_guess_is_announced():
    assert as_progress(KEY, ["???xx", "?????", *BLANK]).to_strings()[0] == "???.."
    assert as_progress(KEY, ["???.x", "?x???", *BLANK]).to_strings()[0] == "???.."
    with pytest.warns(UserWarning, match="took x to mean crossed out"):
        assert nonogram.hint(KEY, ["x????", "?????", *BLANK]).kind == "mistake"
    with pytest.warns(UserWarning, match="took x to mean filled"):
        assert nonogram.hint(KEY, ["xx.x?", "?????", *BLANK]).cells == ((0, 2), (0, 3))


@pytest.mark.parametrize("ink", "#xX")
@pytest.mark.parametrize("blank", "? ")
def test_a_finished_board_is_solved_with_no_crosses(ink, blank):
    rows = str(KEY.goal).replace("#", ink).replace(".", blank).splitlines()
    hint = nonogram.hint(replace(KEY, goal=None), "\n".join(map(str.rstrip, rows)))
    assert (hint.kind, hint.picture) == ("solved", KEY.goal)


def test_a_board_is_not_finished_by_its_givens_or_against_them():
    open_ended = nonogram.Puzzle([["?"], ["?"]], [["?"], ["?"]], givens=["#?", "?#"])
    assert nonogram.hint(open_ended).kind == "choice"
    assert nonogram.hint(open_ended, ["##", "??"]).kind == "solved"
    assert nonogram.hint(open_ended, [".#", "#."]).kind == "mistake"


def test_x_is_a_colour_if_the_palette_says_so():
    assert as_progress(coloured("r", "b"), ["rbx", "X??"]).cells == ((1, 2, 0), (0, -1, -1))
    assert as_progress(coloured("x", "b"), ["xb.", "Xx?"]).cells == ((1, 2, 0), (0, 1, -1))


@pytest.mark.parametrize("screen", [None, 80, 8])
@pytest.mark.parametrize(
    "puzzle",
    [
        KEY,
        nonogram.example("ambiguous"),
        *(coloured(*chars) for chars in ["xb", "1|", "[]", "가█"]),
    ],
)
def test_every_printed_grid_reads_back(puzzle, screen, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(screen or 80))
    for step in nonogram.steps(puzzle):
        printed = f"$ cpmodels\n{display.text(step, terminal=bool(screen))}\n{step}\n"
        copied = re.sub(r"\x1b\[[\d;]*m", "", printed)
        for text in (printed, copied, re.sub(" +\n", "\n", copied)):
            assert as_progress(puzzle, text) == step.picture


def test_a_printed_grid_can_be_played_on():
    printed = "   1 2 3 4 5\n1| # ? ? x x\n2| ? ? ? ? ?\n3|[# # # # #] < row 3: 5\n4| ? ? ? ? ?\n"
    assert as_progress(KEY, printed).to_strings() == ["#??..", "?????", "#####", "?????"]
    with pytest.raises(InputError, match="row 2: expected 5 cells, not 4"):
        as_progress(KEY, printed.replace("2| ? ?", "2| ?"))


def test_one_file_carries_the_game_to_its_end(cli, tmp_path):
    puzzle, game = tmp_path / "key.txt", tmp_path / "next.txt"
    puzzle.write_text(str(KEY.goal))
    cli("nonogram", "hint", puzzle, "-o", game)
    for step in nonogram.steps(KEY):
        assert game.read_text() == f"{step.picture}\n"
        done = cli("nonogram", "hint", puzzle, "--progress", game, "-o", game)
        if str(step.picture).count("#") == str(KEY.goal).count("#"):
            break
    assert done.out.endswith("Solved: every clue is met.\n")
    assert "would replace the input" in cli("nonogram", "hint", puzzle, "-o", puzzle).err
    nonogram.write(replace(KEY, saved=KEY.goal), game, format="json")
    assert "would replace" in cli("nonogram", "hint", puzzle, "--progress", game, "-o", game).err


def test_a_game_in_one_colour_is_saved_with_the_usual_ink(cli, tmp_path):
    puzzle, game = tmp_path / "puzzle.json", tmp_path / "next.txt"
    nonogram.write(nonogram.Puzzle.from_picture(["XX", "X."], palette={"X": "#800000"}), puzzle)
    cli("nonogram", "hint", puzzle, "-o", game)
    assert game.read_text() == "##\n??\n"
    game.write_text("##\n#x\n")
    assert "Solved" in cli("nonogram", "hint", puzzle, "--progress", game).out


def test_a_walk_gives_every_step_or_just_the_hard_ones(cli, tmp_path):
    puzzle = nonogram.make_random(7, grade="lookahead").puzzle
    nonogram.write(puzzle, path := tmp_path / "puzzle.non")
    steps = list(enumerate(nonogram.steps(puzzle), 1))
    hard = [(number, step) for number, step in steps if step.kind != "line"]
    assert 0 < len(hard) < len(steps)
    for flags, shown in (
        (["--all"], steps),
        (["--all", "--hard-only"], hard),
        (["--hard-only"], hard),
    ):
        text = cli("nonogram", "hint", path, *flags).out
        assert re.findall(r"(?m)^\d+\. .*", text) == [f"{n}. {step.sentence}" for n, step in shown]
        assert text.endswith("so this is the only solution.\n")
        *records, last = map(
            json.loads, cli("nonogram", "hint", path, *flags, "--json").out.splitlines()
        )
        assert records == [{"name": str(path), "step": n, **step.to_dict()} for n, step in shown]
        assert last["kind"] == "solved"
    assert "there are other solutions" in cli("nonogram", "hint", "example:ambiguous", "--all").out
    assert cli("nonogram", "hint", "example:typo", "--all").code == 1
