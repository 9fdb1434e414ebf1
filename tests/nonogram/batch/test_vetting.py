"""Proofs and grades in a batch, and its spreadsheet."""

import csv
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cpmodels import InputError, nonogram
from cpmodels.nonogram import Puzzle
from tests.nonogram.batch.props import AMBIGUOUS, IMPOSSIBLE, easy, fill, non, records

RELEASED = Path(__file__).with_name("released")
RESULTS, REPORT, BESIDE = Path("results.jsonl"), Path("report.csv"), Path("report.csv.jsonl")
DIAGONALS = Puzzle([[1], [1], [1], []], [[1], [1], [1]])  # two solutions differ in 4 or 6 cells


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fill(Path("f"), 3)


def run(puzzles="f", output=RESULTS, **options):
    with ThreadPoolExecutor(1) as executor:
        return list(nonogram.check(puzzles, executor=executor, output=output, **options))


def rows():
    with REPORT.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def column(name):
    return [row[name] for row in rows()]


def test_each_verdict_is_proved_and_graded():
    puzzles = [easy(1), nonogram.example("lighthouse"), AMBIGUOUS, IMPOSSIBLE]
    results = run([*puzzles, "missing.non"], prove=True, grade=True)
    assert [checked.proved for checked in results] == [True] * 4 + [None]
    assert [checked.grade for checked in results[:4]] == [nonogram.grade(p).level for p in puzzles]


def test_what_was_not_asked_for_is_absent():
    (checked,) = run(easy(1))
    assert (checked.proved, checked.grade) == (None, None)


def test_a_proof_needs_the_search_for_a_second_solution():
    with pytest.raises(InputError, match="--prove or --first"):
        run(prove=True, max_solutions=1)


def test_resuming_adds_what_is_now_asked_for_and_keeps_the_rest():
    seconds = [checked.seconds for checked in run()]
    assert {checked.grade for checked in run(resume=True, grade=True)} == {"overlap"}
    results = run(resume=True, prove=True)
    assert [(c.seconds, c.grade, c.proved) for c in results] == [
        (s, "overlap", True) for s in seconds
    ]
    before = RESULTS.read_bytes()
    assert run(resume=True, prove=True, grade=True) == run(resume=True) == results
    assert RESULTS.read_bytes() == before
    assert {(c.confirmed, c.proved) for c in run(resume=True, confirm=True)} == {(True, True)}


def test_a_changed_file_keeps_no_answer():
    run(prove=True, grade=True)
    Path("f/000.non").write_text(non(AMBIGUOUS))
    with pytest.warns(UserWarning, match="changed"):
        checked = run(resume=True, grade=True)[0]
    assert (checked.status, checked.grade, checked.proved) == ("multiple", "search", None)


def test_a_proof_that_ran_out_is_sought_again_only_with_more_time(cli):
    command = "nonogram", "check", "f", "--prove", "-o", RESULTS, "--resume", "--time-limit"
    assert cli(*command, 100).out.splitlines()[0] == "unique      f/000.non (proved)"
    RESULTS.write_bytes(RESULTS.read_bytes().replace(b'"proved": true', b'"proved": false', 1))
    finished = cli(*command, 100)
    assert (finished.code, finished.out.endswith("3 unique; 2 proved\n")) == (3, True)
    run(resume=True, grade=True, time_limit=200)  # this must not pass for a longer search
    assert cli(*command, 200).code == 0


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_releases_json_lines_named_csv_resume_as_a_spreadsheet(release):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    before = records(Path(f"{release}.jsonl").rename(REPORT))
    puzzles = ["puzzles", "missing.non", "example:p98", easy(5)]
    run(puzzles, REPORT, resume=True, prove=True)
    assert column("verdict") == ["multiple", "unique", "impossible", "error", "unique", "unique"]
    assert column("proved") == ["yes", "yes", "yes", "", "yes", "yes"]
    assert records(BESIDE)[0]["seconds"] == before[0]["seconds"]


def test_the_spreadsheet_has_a_row_for_each_puzzle():
    wrong_goal = Puzzle([[1], []], [[1], []], goal=[".#", ".."], title="slip")
    run([easy(1), wrong_goal, DIAGONALS, IMPOSSIBLE, "gone.non"], REPORT, grade=True, prove=True)
    assert [list(row.values())[:-1] for row in rows()] == [
        ["easy 1", "easy 1", "16x2", "unique", "overlap", "0", "yes", "yes"],
        ["slip", "slip", "2x2", "unique", "overlap", "0", "no", "yes"],
        ["puzzle 3", "", "3x4", "multiple", "search", "9", "", "yes"],
        ["puzzle 4", "", "2x2", "impossible", "", "", "", "yes"],
        ["gone.non", "", "", "error", "", "", "", ""],
    ]
    assert "cannot read" in column("note")[-1]


def test_users_text_stays_text():
    titles = ["=1+1", " @a", "-2", "\t+3", 'Café, "日本"\r\n\udc80']
    run([Puzzle([[1]], [[1]], title=title) for title in titles], REPORT)
    expected = ["'=1+1", "' @a", "'-2", "' +3", 'Café, "日本"   ']
    assert column("title") == column("name") == expected
    assert REPORT.read_bytes().startswith(b"\xef\xbb\xbfname,")


def test_an_interrupted_spreadsheet_has_its_rows_and_resumes():
    with ThreadPoolExecutor(1) as executor:
        results = nonogram.check("f", executor=executor, output=REPORT)
        for count in (1, 2):
            next(results)
            assert len(rows()) == count
        results.close()
    assert len(rows()) == len(records(BESIDE))
    REPORT.write_bytes(REPORT.read_bytes()[:-9])
    run(output=REPORT, resume=True)
    assert column("name") == ["f/000.non", "f/001.non", "f/002.non"]


def test_a_resumed_spreadsheet_notices_a_new_goal():
    for goal, answer in ((["#."], "yes"), ([".#"], "no")):
        run(Puzzle([[1]], [[1], []], goal=goal), REPORT, resume=True)
        assert column("goal_is_solution") == [answer]


def test_a_spreadsheet_is_replaced_only_when_asked_or_deleted():
    run(output=REPORT)
    with pytest.raises(InputError, match=r"report\.csv: already holds"):
        run(output=REPORT)
    run("f/001.non", REPORT, overwrite=True)
    assert column("name") == ["f/001.non"]
    REPORT.unlink()
    run("f/002.non", REPORT)
    assert column("name") == ["f/002.non"]


def test_a_spreadsheet_resumes_without_its_results_file():
    run(output=REPORT)
    before = rows()
    BESIDE.unlink()
    with pytest.warns(UserWarning, match="is missing"):
        run(output=REPORT, resume=True)
    assert rows() == before


@pytest.mark.parametrize("how", ["resume", "overwrite"])
def test_a_column_that_the_user_added_is_never_lost(how):
    run(output=REPORT)
    REPORT.write_bytes(edited := REPORT.read_bytes().replace(b"\r\n", b",mine\r\n"))
    with pytest.raises(InputError, match="name another"):
        run(output=REPORT, **{how: True})
    assert REPORT.read_bytes() == edited


def test_a_spreadsheet_may_stand_among_its_puzzles(cli):
    for _ in range(2):
        finished = cli("nonogram", "check", "f", "-o", "f/report.csv", "--resume", "--json")
        assert [json.loads(line)["status"] for line in finished.out.splitlines()] == ["unique"] * 3
        assert "skipped" not in finished.err
    with pytest.warns(UserWarning, match=r"report \(1\)"):
        assert len(run()) == 3
