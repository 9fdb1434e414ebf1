"""What a batch can add to a verdict. Each extra is one field of the result.

Most batches ask for none, so each imports what it needs when it is called.
"""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.result import Result

Extra = Literal["details", "grade", "ambiguous", "proved"]

LISTED_SOLUTIONS = 30  # beyond a few, asking which cells can vary is quicker than listing them


def _details(result: Result, _: Budget) -> dict[str, Any]:
    from cpmodels.nonogram.findings import solves

    puzzle = result.puzzle
    return {
        "title": puzzle.title,
        "width": puzzle.width,
        "height": puzzle.height,
        "goal_is_solution": None if puzzle.goal is None else solves(puzzle, puzzle.goal),
    }


def _grade(result: Result, budget: Budget) -> str | None:
    from cpmodels.nonogram.board import Board
    from cpmodels.nonogram.grading import Grader

    if result.status == "impossible":
        return None
    try:
        return Grader(Board.start(result.puzzle), budget).weakest_level()
    except GaveUpError:
        return None


def _ambiguous(result: Result, budget: Budget) -> dict[str, Any] | None:
    """How many cells differ between solutions. Unless `exact`, there may be more."""
    if result.status != "multiple":
        return {"cells": 0, "exact": True} if result.status == "unique" else None

    from cpmodels.nonogram.counting.counts import count_within

    count = count_within(result.puzzle, LISTED_SOLUTIONS, budget)
    cells = {*count.varying, *result.solutions[0].differences(result.solutions[1])}
    return {"cells": len(cells), "exact": count.common_exact}


def _proved(result: Result, budget: Budget) -> bool:
    from cpmodels.nonogram.proving.proofs import prove_within

    return prove_within(result.puzzle, budget, result).proved


FINDERS: dict[Extra, Callable[[Result, Budget], object]] = {
    "details": _details,
    "grade": _grade,
    "ambiguous": _ambiguous,
    "proved": _proved,
}


def is_final(record: Mapping[str, Any], name: str) -> bool:
    """Whether a result has this field, in a form that more time would not improve."""
    value = record.get(name)
    return bool(value and (name != "ambiguous" or value["exact"]))
