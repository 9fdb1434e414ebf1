"""A resumed batch reuses just the results that are about its puzzles as they are read now."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cpmodels import InputError, nonogram
from tests.nonogram.batch.props import AMBIGUOUS, IMPOSSIBLE, easy, fill, names, non, records

RELEASED = Path(__file__).with_name("released")  # each file was written by the release it names
RESULTS = Path("results.jsonl")

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)


def resume(puzzles, output=RESULTS):
    with ThreadPoolExecutor(1) as executor:
        return list(nonogram.check(puzzles, executor=executor, output=output, resume=True))


def verdicts(results):
    return [(checked.name, checked.status, checked.solutions) for checked in results]


def edit_batch_field(**changes):
    (record,) = records(RESULTS)
    record["batch"] |= changes
    RESULTS.write_text(json.dumps(record) + "\n")


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_a_releases_results_resume_and_keep_their_solutions(release):
    stored = Path(f"{release}.jsonl")
    before = records(stored)
    results = resume(["puzzles", "missing.non", "example:p98", easy(5), easy(6)], stored)
    statuses = [checked.status for checked in results]
    assert statuses == ["multiple", "unique", "impossible", "error", "unique", "unique", "unique"]
    is_kept = [record in records(stored) for record in before]
    assert is_kept == [True, True, False, False, True, True]


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_what_a_release_misread_or_refused_is_redone(release):
    stored, puzzles = Path(f"{release}-misread.jsonl"), ["mended", "example:flower"]
    flower = records(stored)[-1]
    assert verdicts(resume(puzzles, stored)) == verdicts(resume(puzzles))
    assert records(stored)[-1] == flower


def test_the_unchecked_verdict_of_a_users_model_is_redone():
    stored = Path("1.1.0-faulty-model.jsonl")
    assert records(stored)[0]["status"] == "unique"
    assert resume("puzzles/a.non", stored)[0].status == "multiple"


def test_a_solution_cannot_vouch_for_unique_if_a_length_is_unknown():
    nonogram.write(nonogram.Puzzle([["?"], ["?"]], [["?"], ["?"]]), "a.json")
    (solution, _) = resume("a.json")[0].solutions
    (record,) = records(RESULTS)
    stale = record | {"status": "unique", "solutions": [solution.to_strings()]}
    RESULTS.write_text(json.dumps(stale) + "\n")
    edit_batch_field(puzzle=None, release=None)
    assert resume("a.json")[0].status == "multiple"


@pytest.mark.parametrize(("reading", "is_kept"), [({}, True), ({"puzzle": "another"}, False)])
def test_a_verdict_outlasts_an_upgrade_only_if_the_puzzle_reads_the_same(reading, is_kept):
    resume("puzzles/c.non")
    edit_batch_field(release="0.1", **reading)
    before = records(RESULTS)
    assert resume("puzzles/c.non")[0].status == "impossible"
    assert (records(RESULTS) == before) == is_kept


def pack(count):
    Path("a.nonpack").write_text("====\n".join(non(easy(number)) for number in range(count)))


@pytest.mark.parametrize("after", [[], [IMPOSSIBLE, AMBIGUOUS]])
@pytest.mark.parametrize(("then", "now"), [(0, 1), (0, 3), (1, 2), (2, 4), (4, 2), (3, 1), (2, 0)])
def test_a_mended_file_may_hold_another_number_of_puzzles(then, now, after):
    puzzles = [easy(9), "a.nonpack", *after]
    pack(then)
    earlier = resume(puzzles)
    pack(now)
    results = resume(puzzles)
    assert verdicts(results) == verdicts(resume(puzzles, "fresh.jsonl"))
    assert [record["batch"]["number"] for record in records(RESULTS)] == [*range(len(results))]
    assert results[0] == earlier[0]
    assert results[::-1][: len(after)] == earlier[::-1][: len(after)]


def test_a_folder_that_was_missing_is_checked():
    assert resume(["f", easy(9)])[0].status == "error"
    fill(Path("f"), 2)
    assert names(resume(["f", easy(9)])) == ["f/000.non", "f/001.non", "easy 9"]


def test_a_batch_of_other_puzzles_with_like_names_is_refused():
    first, second = (nonogram.Puzzle([[1]], [[1]], title=title) for title in ("a", "a#2"))
    resume([first, second])
    with pytest.raises(InputError, match="has more puzzles"):
        resume([first])
