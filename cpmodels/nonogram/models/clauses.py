"""Clauses as plain integers, loaded into CP-SAT in one go.

Adding a clause through `CpModel` costs several times more than this, and most of a presolved
puzzle's clauses vanish here, once the constants in them are folded.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cpmodels.budget import Budget

if TYPE_CHECKING:
    from ortools.sat.python import cp_model

Literal = int
"""As CP-SAT numbers them: `v` for variable v, and `~v` for its negation."""

TRUE: Literal = 0
FALSE: Literal = ~TRUE

CLAUSES_PER_LOAD = 20_000  # about 30 ms of work between looks at the clock


class Formula:
    """Boolean variables, clauses over them, and groups of which exactly one is true."""

    def __init__(self) -> None:
        self.variables = 1
        self.clauses: list[Sequence[Literal]] = [(TRUE,)]
        self.choices: list[Sequence[Literal]] = []

    def new_literal(self, hoped: bool = False) -> Literal:
        """A fresh literal. CP-SAT tries a variable false first, so one `hoped` true is negated."""
        variable = self.variables
        self.variables += 1
        return ~variable if hoped else variable

    def add_clause(self, *literals: Literal) -> None:
        """At least one of the literals is true."""
        if TRUE not in literals:
            if FALSE in literals:
                literals = tuple([literal for literal in literals if literal != FALSE])
            self.clauses.append(literals)

    def add_implication(self, premise: Literal, conclusion: Literal) -> None:
        """If the premise is true, so is the conclusion."""
        if premise != conclusion:
            self.add_clause(~premise, conclusion)

    def add_exactly_one(self, literals: Sequence[Literal]) -> None:
        """One of the literals is true, and the others are false."""
        self.choices.append(literals)

    @contextmanager
    def only_if(self, guard: Literal) -> Iterator[None]:
        """The clauses added in this block hold only if `guard` is true."""
        first = len(self.clauses)
        yield
        self.clauses[first:] = [(~guard, *clause) for clause in self.clauses[first:]]

    def to_cp_model(self, budget: Budget) -> cp_model.CpModel:
        """A `CpModel` with these constraints, and the same numbers for its variables."""
        from ortools.sat.python import cp_model

        cp = cp_model.CpModel()
        for text in self._proto_text():
            budget.check()
            if not cp.proto.merge_text_format(text):
                raise AssertionError(f"CP-SAT could not parse {text[:200]}")
        return cp

    def _proto_text(self) -> Iterator[str]:
        for first in range(0, self.variables, CLAUSES_PER_LOAD):
            yield "variables{domain:[0,1]}" * min(CLAUSES_PER_LOAD, self.variables - first)
        for kind, groups in (("bool_or", self.clauses), ("exactly_one", self.choices)):
            for first in range(0, len(groups), CLAUSES_PER_LOAD):
                batch = groups[first : first + CLAUSES_PER_LOAD]
                yield "".join([f"constraints{{{kind}{{literals:{list(x)}}}}}" for x in batch])
