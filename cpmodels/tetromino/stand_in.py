"""Stand-ins for the few parts of `cp_model` that the model uses, with plain numbers as variables.

Importing `cp_model` loads pandas, which takes longer than most puzzles do. It also makes a Python
object for each variable, and those of a large grid take seconds to make and to free.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cpmodels import cpsat
from cpmodels.budget import Budget

if TYPE_CHECKING:
    from ortools.sat.python.cp_model_helper import CpModelProto

IntVar = int
"""As CP-SAT numbers them: `v` for variable v, and `~v` for its negation."""


class LinearExpr(NamedTuple):
    """A weighted sum of variables."""

    variables: Sequence[IntVar]
    weights: Sequence[int]

    @staticmethod
    def sum(variables: Sequence[IntVar]) -> "LinearExpr":
        """The sum of the variables."""
        return LinearExpr(variables, [1] * len(variables))

    @staticmethod
    def weighted_sum(variables: Sequence[IntVar], weights: Sequence[int]) -> "LinearExpr":
        """The sum of each variable times its weight."""
        return LinearExpr(variables, weights)


class CpModel:
    """Writes into a new model, or into `target`. It raises `GaveUpError` when time runs out."""

    def __init__(self, budget: Budget, target: cpsat.HasProto | None = None) -> None:
        self._budget, self._target = budget, target or cpsat.BareModel()
        self._variables = len(self._target.proto.variables)

    @property
    def proto(self) -> "CpModelProto":
        """The model so far. New variables are written only now, since it is quicker in one go."""
        if unwritten := self._variables - len(self._target.proto.variables):
            cpsat.add_booleans(self._target, unwritten, self._budget)
        return self._target.proto

    def new_bool_var(self, name: str) -> IntVar:
        """A fresh variable. Its name is dropped, to save the time of writing it."""
        self._variables += 1
        return self._variables - 1

    def add_bool_or(self, literals: Sequence[IntVar]) -> None:
        """At least one of the literals is true."""
        self._new_constraint().bool_or.literals.extend(literals)

    def add_at_most_one(self, literals: Sequence[IntVar]) -> None:
        """No two of the literals are true."""
        self._new_constraint().at_most_one.literals.extend(literals)

    def add_exactly_one(self, literals: Sequence[IntVar]) -> None:
        """One of the literals is true, and the others are false."""
        self._new_constraint().exactly_one.literals.extend(literals)

    def add_linear_constraint(self, expression: LinearExpr, least: int, most: int) -> None:
        """The sum is from `least` to `most`."""
        linear = self._new_constraint().linear
        linear.vars.extend(expression.variables)
        linear.coeffs.extend(expression.weights)
        linear.domain.extend([least, most])

    def maximize(self, expression: LinearExpr) -> None:
        """Seek the greatest sum. CP-SAT only minimises, so it is given the negation."""
        self._budget.check()
        self.proto.objective.vars.extend(expression.variables)
        self.proto.objective.coeffs.extend([-weight for weight in expression.weights])
        self.proto.objective.scaling_factor = -1

    def _new_constraint(self) -> Any:
        self._budget.check()
        return self.proto.constraints.add()
