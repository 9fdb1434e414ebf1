"""Comparing what a model admits with the answers that the reference lists.

Each case asks two things. With the right answers forbidden, is the model infeasible? And is each of
them feasible? Neither question counts assignments, so a model may have variables that an answer
leaves free.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Generic, Literal, TypeVar

from cpmodels import cpsat
from cpmodels.budget import Budget

Answer = TypeVar("Answer", bound=Hashable)
Case = TypeVar("Case")
Found = TypeVar("Found")

Fault = Literal["admits too much", "forbids too much", "is invalid"]

PARAMETERS = {**cpsat.LEAN, "search_branching": "AUTOMATIC_SEARCH"}
"""A user's decision strategy does not change what is admitted, and may be slow."""

ASSIGNMENTS_PER_ANSWER = 10  # listing this many costs about what a run for that one answer does


@dataclass(frozen=True)
class Mismatch(Generic[Answer]):
    """How a model is wrong on one case."""

    fault: Fault
    answer: Answer | None = None
    """What it wrongly admits or forbids."""
    refusal: str = ""
    """Why CP-SAT calls the model invalid."""


@dataclass(frozen=True)
class Built(Generic[Answer]):
    """A model as built for one case, and the ways between its variables and answers."""

    cp: cpsat.HasProto
    refusal: str
    """What `CpModel.validate` says, which is nothing if the model is valid."""
    showing: Callable[[Answer], Sequence[int]]
    """The literals that are all true just when the model shows an answer."""
    answer_in: Callable[[Sequence[int]], Answer]
    """The answer, given the value of each variable."""

    def mismatch(
        self, right: Collection[Answer], is_right: Callable[[Answer], bool] = lambda _: False
    ) -> Mismatch[Answer] | None:
        """How the model differs from the `right` answers. `is_right` judges any other."""
        if self.refusal:
            return Mismatch("is invalid", refusal=" ".join(self.refusal.split()).rstrip("."))
        others = cpsat.without_objective(self.cp)
        for answer in right:
            cpsat.require_any(others, [~literal for literal in self.showing(answer)])
        outcome = cpsat.run(others, Budget(), PARAMETERS)
        if outcome.found and not is_right(other := self.answer_in(outcome.values)):
            return Mismatch("admits too much", other)
        lost = (answer for answer in self._not_met(right) if not self.admits(answer))
        return next((Mismatch("forbids too much", answer) for answer in lost), None)

    def admits(self, answer: Answer) -> bool:
        """Whether the model is feasible when held to the answer."""
        cpsat.require_all(held := cpsat.without_objective(self.cp), self.showing(answer))
        return cpsat.run(held, Budget(), PARAMETERS).found

    def _not_met(self, answers: Collection[Answer]) -> Iterable[Answer]:
        """The answers that a short enumeration does not come to. It spares the others a run."""
        left, assignments = dict.fromkeys(answers), count(1)

        def go_on(values: Sequence[int]) -> bool:
            left.pop(self.answer_in(values), None)
            return bool(left) and next(assignments) < ASSIGNMENTS_PER_ANSWER * len(answers)

        if len(answers) > 1:
            cpsat.enumerate_solutions(cpsat.without_objective(self.cp), Budget(), go_on, PARAMETERS)
        return left


def first_failure(
    cases: Iterable[Case], check: Callable[[Case], Found | None]
) -> tuple[int, Found | None]:
    """How many cases pass before one fails, and what `check` found in that one."""
    passed = 0
    for case in cases:
        if found := check(case):
            return passed, found
        passed += 1
    return passed, None


@dataclass(frozen=True, repr=False)
class Failure:
    """The part of a counterexample that is the same for both puzzles."""

    fault: Fault
    sentence: str

    def __str__(self) -> str:
        return self.sentence

    def __repr__(self) -> str:
        return f"<Counterexample: {self}>"


class Report:
    """The part of a validation that is the same for both puzzles. It is true if `ok`."""

    model: str
    counterexample: Failure | None

    @property
    def ok(self) -> bool:
        """Whether the model agreed with the reference on every case."""
        return self.counterexample is None

    @property
    def _tried(self) -> str:
        """The cases, counted in words."""
        raise NotImplementedError

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        agrees = f"The model {self.model} agrees with the reference on {self._tried}."
        return str(self.counterexample or agrees)

    def __repr__(self) -> str:
        return f"<Validation {'ok' if self.ok else 'failed'}: {self}>"
