"""The tetromino model: a Boolean for each placement, and one function for each rule.

A placement is a shape at a position. Every search runs this model, on all the placements or on
those that presolve has kept. To run it on OR-Tools' own classes, import the same three names from
`ortools.sat.python.cp_model` in place of `stand_in`.
"""

from collections.abc import Iterable, Sequence
from typing import Protocol

from cpmodels.tetromino.puzzle import Puzzle, inventory_of
from cpmodels.tetromino.stand_in import CpModel, IntVar, LinearExpr


class Placements(Protocol):
    """The placements to choose among. They are numbered from 0, and so are the grid's cells."""

    @property
    def puzzle(self) -> Puzzle: ...

    def __len__(self) -> int: ...

    def gains(self) -> list[int]:
        """The sum under each placement, negated under `minimize`."""

    def of_quota(self, number: int) -> list[int]:
        """The placements that count towards a quota."""

    def on(self, cell: int) -> list[int]:
        """The placements that lie on a cell."""

    def reached_cells(self) -> Iterable[int]:
        """The cells that some placement lies on."""


def add_puzzle(cp: CpModel, placements: Placements) -> None:
    """Write the whole model into an empty `cp`. Variable i is true when placement i is used."""
    used = [cp.new_bool_var("") for _ in range(len(placements))]
    meet_quotas(cp, used, placements)
    if placements.puzzle.cover:  # every tiling has the same total, so there is no objective
        cover_every_cell(cp, used, placements)
    else:
        forbid_overlaps(cp, used, placements)
        maximize_gain(cp, used, placements)


def meet_quotas(cp: CpModel, used: Sequence[IntVar], placements: Placements) -> None:
    """The right number of pieces is placed from each quota."""
    inventory = inventory_of(placements.puzzle)
    for number, quota in enumerate(inventory.quotas):
        placed = LinearExpr.sum([used[p] for p in placements.of_quota(number)])
        cp.add_linear_constraint(placed, inventory.least(quota), inventory.most(quota))


def forbid_overlaps(cp: CpModel, used: Sequence[IntVar], placements: Placements) -> None:
    """At most one piece lies on a cell. A lone piece needs no such rule."""
    inventory = inventory_of(placements.puzzle)
    if sum(map(inventory.most, inventory.quotas)) > 1:
        for cell in placements.reached_cells():
            cp.add_at_most_one([used[p] for p in placements.on(cell)])


def cover_every_cell(cp: CpModel, used: Sequence[IntVar], placements: Placements) -> None:
    """Exactly one piece lies on each free cell."""
    for cell, value in enumerate(value for row in placements.puzzle.grid for value in row):
        if value is not None:
            cp.add_exactly_one([used[p] for p in placements.on(cell)])


def maximize_gain(cp: CpModel, used: Sequence[IntVar], placements: Placements) -> None:
    """The pieces gain as much as they can."""
    cp.maximize(LinearExpr.weighted_sum(used, placements.gains()))


def forbid_answer(cp: CpModel, used: Sequence[IntVar], answer: set[int], puzzle: Puzzle) -> None:
    """A placement of this answer is left out, or if there is room, another is added."""
    differences = [~used[p] for p in sorted(answer)]
    if len(answer) < inventory_of(puzzle).most_pieces:
        differences += [is_used for p, is_used in enumerate(used) if p not in answer]
    cp.add_bool_or(differences)
