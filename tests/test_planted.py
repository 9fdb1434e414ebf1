import pytest

from tests.conftest import ROOT
from tests.planted import SUITES

BUGS = [bug for bugs, _ in SUITES for bug in bugs]


@pytest.mark.parametrize("bug", BUGS, ids=[bug[0] for bug in BUGS])
def test_each_bug_can_still_be_planted(bug):
    _, path, right, _ = bug
    assert (ROOT / path).read_text().count(right) == 1
