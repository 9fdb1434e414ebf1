"""The hitting set model: the fewest changes that deal with every counter-example so far."""

from collections.abc import Iterable

from ortools.sat.python import cp_model

from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.repairing import bounded
from cpmodels.nonogram.repairing.edits import Changes, Edits

# The linear relaxation is what proves bounds on a hitting set. Presolve costs more than it saves.
PARAMETERS = {
    "linearization_level": 2,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
}


class HittingSet:
    """A Boolean for each change that some counter-example has made worth considering."""

    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._cp = cp_model.CpModel()
        self._choices: dict[Cell, dict[int, cp_model.IntVar]] = {}

    def forbid(self, changes: Changes, cells: Iterable[Cell]) -> None:
        """At least one of the cells differs from how `changes` leaves it."""
        differences: list[cp_model.LiteralT] = []
        for cell in dict.fromkeys(cells):
            choices = self._choices_for(cell)
            differences += [~choices[changes[cell]]] if cell in changes else choices.values()
        self._cp.add_bool_or(differences)
        self._edits.work.spend(3 * len(differences))

    def smallest(self, at_least: int) -> Changes | None:
        """The fewest changes that nothing forbids. None if that is too hard to prove."""
        work = self._edits.work
        chosen = {
            (cell, colour): variable
            for cell, choices in self._choices.items()
            for colour, variable in choices.items()
        }
        self._cp.minimize(cp_model.LinearExpr.sum(list(chosen.values())))
        # A known bound lets the solver stop at the first set of that size.
        self._cp.proto.objective.domain.extend([at_least, len(chosen)])
        outcome = bounded.run(self._cp, work, max(work.allowance - work.spent, 0), PARAMETERS)
        if outcome.status != "optimal":
            return None
        return dict(change for change, variable in chosen.items() if outcome.values[variable.index])

    def _choices_for(self, cell: Cell) -> dict[int, cp_model.IntVar]:
        """A cell changes to one colour at most."""
        if cell not in self._choices:
            choices = {colour: self._cp.new_bool_var("") for colour in self._edits.colours(cell)}
            if len(choices) > 1:
                self._cp.add_at_most_one(choices.values())
            self._choices[cell] = choices
        return self._choices[cell]
