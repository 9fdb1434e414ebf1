"""Checking many puzzles on many cores.

`sources` turns paths into numbered tasks. `dispatch` spreads them over a crew, which is either our
own `processes` or a caller's `executors`, and restores their order. `journal` and `answers` write
the results, and `running` joins the parts.
"""

from typing import TYPE_CHECKING

from cpmodels.nonogram.batch.checked import Checked

if TYPE_CHECKING:
    from cpmodels.nonogram.batch.running import check

__all__ = ["Checked", "check"]


def __getattr__(name: str) -> object:
    if name != "check":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from cpmodels.nonogram.batch.running import check  # late, so that a worker starts without it

    return check
