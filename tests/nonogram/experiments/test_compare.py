"""`compare`, its plot, and its command."""

import csv
import io
import json
import math
import time
from pathlib import Path

import ortools
import pandas as pd
import pytest
from matplotlib.figure import Figure

from cpmodels import InputError, VerificationError, nonogram
from cpmodels.nonogram.models import automaton, runs
from tests.nonogram.batch.props import AMBIGUOUS, IMPOSSIBLE, fill, non
from tests.nonogram.experiments import students

P98 = nonogram.example("p98")
COLUMNS = "puzzle model parameters seed status seconds build_seconds variables constraints"
COLUMNS = [*COLUMNS.split(), "conflicts", "branches", "deterministic_time"]
EFFORT = COLUMNS[-5:]
CONDITIONS = ["max_solutions", "time_limit", "workers", "presolve", "cpmodels", "ortools", "python"]
CONDITIONS += ["system", "processor"]
# 40 pigeons and 39 holes, with a last row and column that keep the totals from telling.
ENDLESS = nonogram.Puzzle(
    [["?"]] * 41, [[1]] * 39 + [["?"]], givens=["?" * 39 + "."] * 40 + ["." * 39 + "#"]
)


def test_there_is_a_row_for_each_run():
    table = nonogram.compare(
        [P98, AMBIGUOUS, IMPOSSIBLE],
        models={"runs": "runs", "mine": students.loose},
        parameters={"lean": nonogram.PARAMETERS, "defaults": {}},
        seeds=2,
    )
    assert list(table.columns) == COLUMNS
    assert len(table) == len(table.drop_duplicates(COLUMNS[:4])) == 3 * 2 * 2 * 2
    verdicts = table.groupby("puzzle", sort=False).status.agg(set).to_dict()
    assert verdicts == {"P98": {"unique"}, "puzzle 2": {"multiple"}, "puzzle 3": {"impossible"}}
    first = table[table.puzzle == "P98"]  # which line logic would have finished
    assert (first.variables > 72).all()
    assert ((first.build_seconds > 0) & (first.build_seconds < first.seconds)).all()


def test_a_copy_of_our_model_has_the_same_figures_and_seeds_differ():
    def copy(cp, line, cells):
        runs.add_line(cp, line, cells)

    table = nonogram.compare("example:hard", ["runs", copy], seeds=[0, 5])
    ours, theirs = (table[table.model == name][EFFORT].values.tolist() for name in ("runs", "copy"))
    assert ours == theirs
    assert table.conflicts.nunique() == 2


def test_names_come_from_the_things_themselves():
    twins = [lambda *arguments: automaton.add_line(*arguments) for _ in range(2)]
    sets = [None, {}, nonogram.PARAMETERS | {"symmetry_level": 2}, {"num_search_workers": 1}]
    table = nonogram.compare([P98, P98], twins, parameters=sets, presolve=True)
    assert list(table.puzzle.unique()) == ["P98", "P98 (2)"]
    assert list(table.model.unique()) == ["<lambda>", "<lambda> (2)"]
    labels = ["lean", "defaults", "lean,symmetry_level=2", "defaults,num_search_workers=1"]
    assert list(table.parameters.unique()) == labels
    assert set(table.variables) == {0}
    assert list(nonogram.compare({"x": P98}, "runs", parameters={}).iloc[0, :3]) == [
        *("x", "runs", "defaults")
    ]


def test_a_time_out_is_a_row_even_in_building():
    def slow(cp, line, cells):
        calls.append(line)
        time.sleep(0.3)

    calls = []
    table = nonogram.compare(ENDLESS, ["runs", slow], time_limit=0.2)
    assert list(table.status) == ["unknown", "unknown"]
    assert len(calls) <= 1


@pytest.mark.parametrize("others", [[], ["runs"]])
def test_a_model_that_loses_a_picture_is_blamed_even_with_no_other_in_the_race(others):
    lost = r"puzzle 1: the model packs_left is at fault.*\n\.#\n#\.$"
    with pytest.raises(VerificationError, match=lost):
        nonogram.compare(AMBIGUOUS, [*others, students.packs_left])


def test_runs_of_our_own_models_that_disagree_raise(monkeypatch):
    rejects_all = automaton.Automaton(0, [1], [(0, 0, 0)])  # a bug of ours
    monkeypatch.setattr(automaton, "automaton_of", lambda _: rejects_all)
    with pytest.raises(VerificationError, match=r"automaton .* says impossible, but runs"):
        nonogram.compare(AMBIGUOUS)


def test_ctrl_c_returns_the_rows_so_far():
    def interrupted(cp, line, cells):
        raise KeyboardInterrupt

    with pytest.warns(UserWarning, match="has 1 of 4 runs"):
        table = nonogram.compare([P98, AMBIGUOUS], ["runs", interrupted])
    assert list(table.status) == ["unique"]


@pytest.mark.parametrize(
    "bad",
    [
        {"puzzles": []},
        {"puzzles": [P98, "lost.non"]},
        {"models": [students.crashes_on_empty_clues, "mine"]},
        {"models": {}},
        {"parameters": {"a": {}, "b": {"no_such": 1}}},
        {"parameters": "lean"},
        {"seeds": 0},
        {"seeds": []},
        {"time_limit": -1},
    ],
)
def test_bad_arguments_are_refused_before_any_run(bad):
    good = {"puzzles": IMPOSSIBLE, "models": students.crashes_on_empty_clues}
    with pytest.raises(InputError):
        nonogram.compare(**good | bad)


@pytest.mark.parametrize(("wanted", "efforts"), [(2, [0, 9]), (1, [0, 4, 9])])
def test_the_cactus_plot_sorts_finished_runs(wanted, efforts):
    table = nonogram.compare([P98] * 4, {r"_$\oops$": "runs"}, max_solutions=wanted)
    table["status"] = ["unique", "unknown", "solved", "multiple"]
    table["conflicts"] = [9, 1, 4, 0]
    axes = nonogram.cactus_plot(table, "conflicts", (figure := Figure()).subplots())
    assert list(axes.lines[0].get_ydata()) == efforts
    assert axes.get_legend().get_texts()[0].get_text() == rf"_$\oops$: {len(efforts)} of 4"
    figure.savefig(io.BytesIO())


@pytest.mark.parametrize(
    "seconds", [[0.02, 0.07], [0.031, 0.032], [0.05], [0, 0], [0.0001, 0.0002], [0.004, 900], []]
)
def test_the_cactus_plot_always_has_a_scale(seconds):
    table = pd.DataFrame({"seconds": [*seconds, 1], "model": "m", "parameters": "p"})
    table["status"] = ["unique"] * len(seconds) + ["unknown"]
    axes = nonogram.cactus_plot(table, axes=Figure().subplots())
    labels = [float(label.get_text().replace(",", "")) for label in axes.get_yticklabels()]
    assert 2 <= len(labels) <= 10
    assert (labels[0], labels[-1]) == pytest.approx(axes.get_ylim())
    assert all(labels[0] <= value <= labels[-1] for value in seconds)


def test_the_summary_has_the_solved_count_the_median_and_par2():
    table = nonogram.compare([P98] * 3, time_limit=50)
    assert table.attrs["ortools"] == ortools.__version__
    table["status"] = ["unique", "unique", "multiple", "unknown", "solved", "unknown"]
    table["seconds"] = [1.0, 4.0, 7.0, 50.0, 50.0, 50.0]
    saved = pd.read_csv(io.StringIO(table.assign(**table.attrs).to_csv()))
    for summary in map(nonogram.summary, (table, saved)):
        figures = summary[["runs", "solved", "median", "par2"]]
        assert figures.loc["runs", "lean"].tolist() == [3, 2, 7, (1 + 7 + 100) / 3]
        assert figures.loc["automaton", "lean"].tolist() == [3, 1, math.inf, (4 + 200) / 3]


@pytest.fixture
def compare(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # so that the path is put back
    stop = "def stop(*_):\n    raise KeyboardInterrupt\n"
    Path("mine.py").write_text(Path(students.__file__).read_text() + stop)
    return lambda *arguments: cli("nonogram", "compare", *arguments)


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_the_command_prints_a_table_and_saves_csv_and_a_plot(compare):
    Path('=1+1,"a".non').write_text(non(AMBIGUOUS))
    done = compare('=1+1,"a".non', "example:p98", "-o", "race.csv", "--plot", "race.png")
    rows = rows_of("race.csv")
    assert (done.code, list(rows[0])) == (0, COLUMNS + CONDITIONS)
    assert [(row["puzzle"], row["model"], row["status"]) for row in rows[1:3]] == [
        ('\'=1+1,"a".non', "automaton", "multiple"),
        ("example:p98", "runs", "unique"),
    ]
    assert done.out.splitlines()[-1].split()[:5] == ["automaton", "lean", "2", "of", "2"]
    assert rows[0]["processor"]
    assert f"OR-Tools {ortools.__version__}" in done.out
    assert Path("race.png").read_bytes().startswith(b"\x89PNG")


def test_a_second_race_does_not_read_the_firsts_files(compare):
    fill(Path("f"), 1)
    for _ in range(2):
        assert compare("f", "--model", "runs", "-o", "f/race.csv", "--plot", "f/race.png").code == 0
    assert [row["puzzle"] for row in rows_of("f/race.csv")] == ["f/000.non"]


def test_parameters_are_read_from_the_command_line(compare):
    sets = ["defaults,cp_model_presolve=false", "search_branching=FIXED_SEARCH, symmetry_level=1"]
    options = [word for text in sets for word in ("--parameters", text)]
    done = compare("example:p98", "--model", "mine.py:table", "--json", "--first", *options)
    assert [(r["parameters"], r["status"]) for r in map(json.loads, done.out.splitlines())] == [
        ("defaults,cp_model_presolve=False", "solved"),
        ("lean,symmetry_level=1,search_branching=FIXED_SEARCH", "solved"),
    ]


@pytest.mark.parametrize(
    ("function", "code", "message", "kept"),
    [
        ("stop", 130, "has 1 of 2 runs", 1),
        ("crashes_on_empty_clues", 2, "line.blocks[0].length", 1),
        ("packs_left", 2, "it forbids this picture", 1),
    ],
)
def test_whatever_ends_the_command_the_rows_are_kept(compare, function, code, message, kept):
    models = ["--model", "runs", "--model", f"mine.py:{function}"]
    done = compare("example:ambiguous", *models, "-o", "race.csv")
    assert (done.code, len(rows_of("race.csv"))) == (code, kept)
    assert message in done.err
    assert "bug" not in done.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "race.xls"], "ends in .csv"),
        (["-o", "lost/race.csv"], "no such folder"),
        (["--plot", "race.gif"], ".png"),
        (["--model", "mine"], "FILE.py:FUNCTION"),
        (["--model", "mine.py:nothing"], "has no function 'nothing'"),
        (["--model", "lost.py:f"], "cannot read"),
        (["--model", "broken.py:f"], "SyntaxError"),
        (["--parameters", "fast"], "NAME=VALUE"),
        (["--parameters", "fast=1"], "does not take fast=1"),
    ],
)
def test_the_command_refuses_bad_options_before_the_race(compare, options, message):
    Path("broken.py").write_text("def f(:")
    done = compare("example:p98", *options)
    assert (done.code, done.out) == (2, "")
    assert message in done.err
