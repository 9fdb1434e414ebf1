import os
import warnings
from pathlib import Path

import pytest

from cpmodels import nonogram
from cpmodels.nonogram.batch.sources import Reader
from tests.nonogram.batch.props import easy, fill, names, non


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(*paths):
    for path in map(Path, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(non(easy(1)))


def test_folders_are_walked_by_name_at_any_depth():
    put("f/c.non", "f/b/z.NON", "f/a.non", "0.any")
    assert names(nonogram.check(["f", "0.any"])) == ["f/a.non", "f/b/z.NON", "f/c.non", "0.any"]


def test_whatever_is_skipped_is_counted():
    put("f/a.non", "f/a.solution", "f/b.solution", "f/LICENSE", "f/.git/x.non")
    os.mkfifo("f/pipe.non")
    Path("f/loop").symlink_to(".")
    with pytest.warns(UserWarning, match="f: skipped") as caught:
        assert names(nonogram.check("f")) == ["f/a.non"]
    for kind in ["*.solution (2)", "no suffix (1)", "hidden (1)", "above (1)", "device (1)"]:
        assert kind in str(caught[0].message)


def test_a_named_format_takes_every_file():
    put("f/a.dat")
    assert [checked.status for checked in nonogram.check("f", format="non")] == ["unique"]


def test_links_are_followed_and_broken_ones_reported():
    put("elsewhere/a.non", "f/z.non")
    Path("f/link").symlink_to("../elsewhere")
    Path("f/gone.non").symlink_to("nowhere")
    found = [(checked.name, checked.status) for checked in nonogram.check("f")]
    assert found == [("f/gone.non", "error"), ("f/link/a.non", "unique"), ("f/z.non", "unique")]


@pytest.mark.parametrize(
    ("path", "problem"),
    [("empty", "no puzzle files"), ("missing", "cannot read"), ("example:no", "expected one of")],
)
def test_a_path_with_no_puzzle_is_an_error(path, problem):
    Path("empty").mkdir()
    (checked,) = nonogram.check(path)
    assert problem in checked.error


def test_a_bad_puzzle_in_a_file_of_many_costs_only_itself():
    Path("a.nonpack").write_text("====\n".join([non(easy(1)), "width x\n", non(easy(2))]))
    results = list(nonogram.check("a.nonpack"))
    assert names(results) == ["a.nonpack#1", "a.nonpack#2", "a.nonpack#3"]
    assert [checked.status for checked in results] == ["unique", "error", "unique"]


def test_the_batch_does_not_read_its_own_files():
    folder, files = fill(Path("f"), 2), {"output": "f/z.json", "solutions": "f/z.txt"}
    with warnings.catch_warnings(action="error"):
        for _ in range(2):
            assert len(list(nonogram.check(folder, **files, resume=True))) == 2


def test_a_glob_may_take_in_the_results_file():
    put("a.non")
    list(nonogram.check("a.non", output="results"))
    with pytest.warns(UserWarning, match="results: skipped"):
        found = names(nonogram.check(["a.non", "results"], output="results", resume=True))
    assert found == ["a.non"]


def test_counting_never_consumes_a_stream():
    fill(Path("f"), 3)
    os.mkfifo("pipe")
    counts = [Reader(None, []).count(["f", path]) for path in ("example:p98", "-", "pipe")]
    assert counts == [4, None, None]
