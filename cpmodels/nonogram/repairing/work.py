"""A count of work done, so that a search ends at the same point on every machine."""

import random

from cpmodels.budget import Budget

SECOND = 1_000_000  # work is counted in rough microseconds


class Work:
    """An allowance of work and the seeded random choices that go with it, inside a `Budget`."""

    def __init__(self, budget: Budget, allowance: float) -> None:
        self.budget = budget
        self.allowance = allowance
        self.spent = 0.0
        self.rng = random.Random(budget.seed)

    def spend(self, amount: float) -> None:
        """Count some work. Raises `GaveUpError` if time is up, but not if the allowance is."""
        self.spent += amount
        self.budget.check()

    @property
    def exhausted(self) -> bool:
        """Whether it is time to settle for the best answer so far."""
        return self.spent >= self.allowance
