"""How a caller wants a board searched."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Set

    from cpmodels.cpsat import Parameters
    from cpmodels.nonogram.models import ModelLike
    from cpmodels.nonogram.models.search import Search
    from cpmodels.nonogram.result import Stage


class Method(NamedTuple):
    """The model, and what may save it work."""

    model: ModelLike | Search = "runs"
    """A question with more to say than the clues, such as a user's constraints, comes built."""
    presolve: bool = True
    """If not, CP-SAT gets the whole puzzle, whatever is known on the board."""
    parameters: Parameters | None = None
    """None for the tuned ones."""
    without: Set[Stage] = frozenset()
    """Any of `probing`, `messages` and `swaps` to leave out, or with no presolve, `clues`."""


USUAL = Method()

MODEL_ALONE = Method(presolve=False, without=frozenset({"clues"}))
"""For a second opinion, which must share no reasoning with the first."""

LIGHT = Method(without=frozenset({"probing", "messages"}))
"""For a short search on the side, which is not worth a second of loading."""
