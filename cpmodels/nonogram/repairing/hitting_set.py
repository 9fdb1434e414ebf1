"""The smallest repair, by the implicit hitting set method.

Each counterexample gives a set of cells, of which every repair must change at least one. CP-SAT
picks the fewest changes that hit all the sets known so far. If these repair the puzzle, nothing
smaller can. If not, they give new counterexamples. A greedy repair comes first, to fall back on.
"""

from collections.abc import Iterable

from cpmodels import cpsat
from cpmodels.budget import MICROSECOND
from cpmodels.nonogram.models.clauses import Clauses, Literal
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.repairing import counterexamples
from cpmodels.nonogram.repairing.drafts import Changes, RepairMethod
from cpmodels.nonogram.repairing.greedy import complete

LITERAL_WORK = 1.5 * MICROSECOND  # adding one to a clause

# The linear relaxation is what proves bounds on a hitting set, and the rest costs more than it
# saves. With CP-SAT's defaults, half as many repairs are proved the smallest.
PARAMETERS = {
    "linearization_level": 2,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
}


class HittingSet:
    """The model: a Boolean for each change that some counterexample has made worth considering."""

    def __init__(self, method: RepairMethod) -> None:
        self._method = method
        self._cp = Clauses()
        self._choices: dict[Cell, dict[int, Literal]] = {}

    def forbid(self, changes: Changes, cells: Iterable[Cell]) -> None:
        """Require at least one of the cells to differ from how `changes` leaves it."""
        differences: list[Literal] = []
        for cell in dict.fromkeys(cells):
            choices = self._choices_for(cell)
            differences += [~choices[changes[cell]]] if cell in changes else choices.values()
        self._cp.add_bool_or(differences)
        self._method.budget.spend(LITERAL_WORK * len(differences))

    def smallest(self, work: float) -> Changes | None:
        """The fewest changes that nothing forbids. None if that takes more than `work` to prove."""
        chosen = {
            (cell, colour): variable
            for cell, choices in self._choices.items()
            for colour, variable in choices.items()
        }
        model = self._cp.to_model(self._method.budget)
        cpsat.minimise(model, dict.fromkeys(chosen.values(), 1))
        outcome = cpsat.run(model, self._method.budget, PARAMETERS, work)
        if outcome.status != "optimal":
            return None
        return dict(change for change, variable in chosen.items() if outcome.values[variable])

    def _choices_for(self, cell: Cell) -> dict[int, Literal]:
        """The cell's Boolean for each colour that it may change to. At most one is true."""
        if cell not in self._choices:
            choices = {colour: self._cp.new_bool_var("") for colour in self._method.colours(cell)}
            if len(choices) > 1:
                self._cp.add_exactly_one([*choices.values(), self._cp.new_bool_var("unchanged")])
            self._choices[cell] = choices
        return self._choices[cell]


class RepairSearch:
    """Narrows the gap between the best repair and a lower bound. Both survive a time-out."""

    def __init__(self, method: RepairMethod, logic: bool) -> None:
        self.method, self._logic = method, logic
        self.best: Changes | None = None
        """The smallest repair so far. It is proved to work."""
        self.at_least = 0
        """No repair has fewer changes."""
        self._until = 0.0
        self._hitting_set = HittingSet(method)

    def run(self, work: float) -> None:
        """Search until the best repair meets the bound, or the `work` is used up."""
        self._until = self.method.budget.spent + work
        if self._try({}):
            return
        self._until = self.method.budget.spent + work  # checking the original does not count
        self._prune(complete(self.method, {}, hurry_at=self._until + work))
        assert self.best is not None
        while self.at_least < len(self.best) and self._work_left > 0:
            if (smallest := self._hitting_set.smallest(self._work_left)) is None:
                return
            self.at_least = len(smallest)
            if self.at_least < len(self.best):
                self._try(smallest)

    @property
    def _work_left(self) -> float:
        return self._until - self.method.budget.spent

    def _prune(self, changes: Changes) -> None:
        """Take back each change that a repair can do without: about a sixth of the flips."""
        self._keep(changes)
        for cell in list(changes):
            if self._work_left <= 0 or len(changes) <= self.at_least:
                return
            fewer = {other: colour for other, colour in changes.items() if other != cell}
            if self._try(fewer):
                changes = fewer

    def _try(self, changes: Changes) -> bool:
        """Whether the changes are proved to be a repair. Any counterexamples are recorded."""
        draft = self.method.draft(changes)
        find = counterexamples.stalls if self._logic else counterexamples.quick_ambiguities
        found: list[counterexamples.Counterexample] | None = list(find(draft, self.method.rng))
        if not found and not draft.board.is_decided:
            found = counterexamples.searched_ambiguities(
                draft, self.method.puzzle(changes), self._work_left
            )
        if found == []:
            self._keep(changes)
        if found and not changes:
            self.at_least = max(self.at_least, 1)
        for counterexample in found or []:
            self._hitting_set.forbid(changes, self.method.cells_to_change(draft, counterexample))
        return found == []

    def _keep(self, changes: Changes) -> None:
        if self.best is None or len(changes) <= len(self.best):
            self.best = changes
