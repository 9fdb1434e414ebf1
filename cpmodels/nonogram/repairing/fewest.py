"""The search for the smallest repair, which closes in from both sides.

From above, greedy changes make the puzzle line-solvable, and those it can do without are taken
back. From below, CP-SAT picks the fewest changes that hit every counter-example so far. If these
repair the puzzle, nothing smaller can. If not, they yield new counter-examples.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from cpmodels.nonogram.repairing import obstacles
from cpmodels.nonogram.repairing.edits import Changes, Edits
from cpmodels.nonogram.repairing.greedy import KEPT, most_of

if TYPE_CHECKING:
    from cpmodels.nonogram.repairing.hitting import HittingSet


@dataclass
class Search:
    """Its findings stay valid if time runs out part of the way."""

    edits: Edits
    complete: Callable[[Changes], Changes]
    """Adds changes until line logic finishes."""
    logic: bool
    best: Changes | None = None
    """The smallest repair so far. It is proved to work."""
    at_least: int = 0
    """No repair has fewer changes."""

    def run(self) -> None:
        """Go on until the two sides meet, or the allowance of work is used up."""
        work, changes, greedy_work = self.edits.work, Changes(), 0.0
        if self._try(changes):
            return
        work.spent = 0  # however hard it was to check the original, repairing gets its allowance
        while self.best is None or (self.at_least < len(self.best) and not work.exhausted):
            if self.best is None or greedy_work < work.spent / 2:  # each side gets half
                before = work.spent
                self._prune(self.complete(self._restart(changes)))
                greedy_work += work.spent - before
            elif (smallest := self._hitting_set.smallest(self.at_least)) is not None:
                changes, self.at_least = smallest, len(smallest)
                if self.at_least < len(self.best):
                    self._try(changes)

    @cached_property
    def _hitting_set(self) -> "HittingSet":
        from cpmodels.nonogram.repairing.hitting import HittingSet

        return HittingSet(self.edits)

    def _restart(self, promising: Changes) -> Changes:
        """Where the greedy side starts: the latest hitting set, or most of the best repair."""
        rng = self.edits.work.rng
        if self.best is None or rng.random() > KEPT:
            return promising
        return most_of(self.best, rng)

    def _prune(self, changes: Changes) -> None:
        """Take back each change that a repair can do without."""
        self._keep(changes)
        for cell in list(changes):
            if self.edits.work.exhausted or len(changes) <= self.at_least:
                return
            fewer = {other: colour for other, colour in changes.items() if other != cell}
            if self._try(fewer):
                changes = fewer

    def _try(self, changes: Changes) -> bool:
        """Whether the changes are proved to be a repair. If not, learn why."""
        draft = self.edits.draft(changes)
        find = obstacles.stalls if self.logic else obstacles.easy_rivals
        found: list[obstacles.Obstacle] | None = list(find(draft))
        if not found and not draft.board.is_decided:
            found = obstacles.hard_rivals(draft, self.edits.puzzle(changes))
        if found == []:
            self._keep(changes)
        if found and not changes:
            self.at_least = max(self.at_least, 1)
        for obstacle in found or []:
            self._hitting_set.forbid(changes, self.edits.remedies(draft, obstacle))
        return found == []

    def _keep(self, changes: Changes) -> None:
        if self.best is None or len(changes) <= len(self.best):
            self.best = changes
