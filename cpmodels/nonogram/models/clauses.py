"""A stand-in for `CpModel` that keeps clauses as plain integers, and loads them in one go.

It offers the few methods that the run model calls, so one text fills either. It is quicker, needs
no import of pandas, and drops the constants that presolve leaves in most clauses.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cpmodels import cpsat
from cpmodels.budget import Budget

Literal = int
"""As CP-SAT numbers them: `v` for variable v, and `~v` for its negation."""

TRUE: Literal = 0
FALSE: Literal = ~TRUE


class Clauses:
    """Boolean variables, clauses over them, and groups of which exactly one is true."""

    def __init__(self, named: bool = False) -> None:
        self.names = ["true"]
        """One for each variable. Unless `named` they are left empty, which loads sooner."""
        self.clauses: list[list[Literal]] = [[TRUE]]
        self.choices: list[list[Literal]] = []
        self._named = named

    def new_bool_var(self, name: str) -> Literal:
        """A fresh variable."""
        self.names.append(name if self._named else "")
        return len(self.names) - 1

    def new_constant(self, value: int) -> Literal:
        """The literal that is always true, or always false."""
        return TRUE if value else FALSE

    def add_bool_or(self, literals: list[Literal]) -> None:
        """At least one of the literals is true."""
        if TRUE in literals or (len(literals) > 1 and literals[0] == ~literals[1]):
            return
        if FALSE in literals:
            literals = [literal for literal in literals if literal != FALSE]
        self.clauses.append(literals)

    def add_implication(self, premise: Literal, conclusion: Literal) -> None:
        """If the premise is true, so is the conclusion."""
        self.add_bool_or([~premise, conclusion])

    def add_exactly_one(self, literals: Sequence[Literal]) -> None:
        """One of the literals is true, and the others are false."""
        self.choices.append(list(literals))

    @contextmanager
    def only_if(self, guard: Literal) -> Iterator[None]:
        """The clauses added in this block hold only if `guard` is true."""
        first = len(self.clauses)
        yield
        self.clauses[first:] = [[~guard, *clause] for clause in self.clauses[first:]]

    def to_model(self, budget: Budget) -> cpsat.BareModel:
        """A model with these constraints, and the same numbers for its variables."""
        cpsat.import_solver(budget)
        self.load_into(model := cpsat.BareModel(), budget)
        return model

    def load_into(self, model: cpsat.HasProto, budget: Budget) -> None:
        """Fill an empty model."""
        cpsat.add_booleans(model, len(self.names), budget)
        if self._named:
            cpsat.name_variables(model, self.names)
        cpsat.add_constraints(model, "bool_or", self.clauses, budget)
        cpsat.add_constraints(model, "exactly_one", self.choices, budget)
