"""The cactus plot of a race: how many runs each entrant finishes within a given effort."""

from __future__ import annotations

from importlib import import_module
from itertools import cycle
from typing import TYPE_CHECKING, Any

from cpmodels.errors import InputError, one_of
from cpmodels.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

MEASURES = {"seconds": 0.001, "deterministic_time": 0.001, "conflicts": 1, "branches": 1}
"""Each with where its scale turns logarithmic, since a run may need no effort at all."""

MARKERS = "os^Dv"  # colour alone does not survive printing


def cactus_plot(table: DataFrame, measure: str = "seconds", axes: Axes | None = None) -> Axes:
    """Draw a table from `compare`, on new matplotlib axes or on yours. Lower and longer is better.

    Each model and parameter set has a curve of its finished runs, sorted by `measure`.
    """
    one_of("measure", measure, MEASURES)
    if not {"model", "parameters", "status", measure} <= set(getattr(table, "columns", ())):
        raise InputError(f"table: expected what `compare` returns, not {table!r:.40}")
    axes = axes or matplotlib("pyplot").subplots(figsize=(6.4, 4), layout="constrained")[1]
    names = ["model", "parameters"] if table["parameters"].nunique() > 1 else ["model"]
    unfinished = unfinished_statuses(table.attrs.get("max_solutions", 2))
    curves: list[Any] = []
    labels = []
    for (entrant, runs), marker in zip(table.groupby(names, sort=False), cycle(MARKERS)):
        efforts = sorted(runs[measure][~runs["status"].isin(unfinished)])
        curves += axes.plot(range(1, len(efforts) + 1), efforts, marker=marker, markersize=4)
        labels.append(printable(f"{', '.join(map(str, entrant))}: {len(efforts)} of {len(runs)}"))
    axes.set_yscale("symlog", linthresh=MEASURES[measure])
    axes.set_ylim(bottom=max(0, axes.get_ylim()[0]))
    axes.set(xlabel="runs finished", ylabel=f"{measure.replace('_', ' ')} for each")
    axes.locator_params("x", integer=True)
    axes.grid(alpha=0.3)
    for text in axes.legend(curves, labels).get_texts():
        text.set_parse_math(False)  # a `$` in a name is not TeX
    return axes


def unfinished_statuses(max_solutions: int) -> list[str]:
    """Those of a run that was cut short. One solution is enough only if no more were wanted."""
    return ["unknown"] if max_solutions == 1 else ["unknown", "solved"]


def matplotlib(module: str) -> Any:
    """A module of matplotlib, which is optional."""
    try:
        return import_module(f"matplotlib.{module}")
    except ImportError:
        raise InputError(
            "a plot needs matplotlib: install cpmodels with its notebook extra"
        ) from None
