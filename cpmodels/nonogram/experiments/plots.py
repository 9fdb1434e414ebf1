"""The cactus plot of a race: how many runs each model finishes within a given effort."""

from __future__ import annotations

from importlib import import_module
from itertools import cycle
from typing import TYPE_CHECKING, Any

from cpmodels.errors import InputError, one_of
from cpmodels.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame, Series

MEASURES = {"seconds": 0.001, "deterministic_time": 0.001, "conflicts": 1, "branches": 1}
"""For each measure, the value below which its scale is linear, since a run may score 0."""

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
    table = table.assign(finished=is_finished(table))
    curves: list[Any] = []
    labels = []
    for (label, runs), marker in zip(table.groupby(names, sort=False), cycle(MARKERS)):
        efforts = sorted(runs[measure][runs["finished"]])
        curves += axes.plot(range(1, len(efforts) + 1), efforts, marker=marker, markersize=4)
        labels.append(printable(f"{', '.join(map(str, label))}: {len(efforts)} of {len(runs)}"))
    axes.set_yscale("symlog", linthresh=MEASURES[measure])
    axes.set_ylim(bottom=max(0, axes.get_ylim()[0]))
    axes.set(xlabel="runs finished", ylabel=f"{measure.replace('_', ' ')} for each")
    axes.locator_params("x", integer=True)
    axes.grid(alpha=0.3)
    for text in axes.legend(curves, labels).get_texts():
        text.set_parse_math(False)  # a `$` in a name is not TeX
    return axes


def is_finished(table: DataFrame) -> Series:
    """Whether each run finished. One solution is enough only if no more were wanted."""
    wanted_one = table.attrs.get("max_solutions") == 1
    return ~table["status"].isin(["unknown"] if wanted_one else ["unknown", "solved"])


def matplotlib(module: str) -> Any:
    """A module of matplotlib, which is optional."""
    try:
        return import_module(f"matplotlib.{module}")
    except ImportError:
        raise InputError(
            "a plot needs matplotlib: install cpmodels with its notebook extra"
        ) from None
