"""The cactus plot of a race: how many runs each model finishes within a given effort."""

from __future__ import annotations

import math
from bisect import bisect
from importlib import import_module
from itertools import cycle
from typing import TYPE_CHECKING, Any

from cpmodels.errors import InputError, one_of
from cpmodels.experiments.tables import is_finished, require_table
from cpmodels.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

MEASURES = {"seconds": 0.001, "deterministic_time": 0.001, "conflicts": 1, "branches": 1}
"""For each measure, the value below which its scale is linear, since a run may score 0."""

MARKERS = "os^Dv"  # colour alone does not survive printing
MOST_FINE_TICKS = 10  # with more than this at 1, 2 and 5, only the powers of ten are marked


def cactus_plot(table: DataFrame, measure: str = "seconds", axes: Axes | None = None) -> Axes:
    """Draw a table from `compare`, on new matplotlib axes or on yours. Lower and longer is better.

    Each model and parameter set has a curve of its finished runs, sorted by `measure`.
    """
    one_of("measure", measure, MEASURES)
    require_table(table, measure)
    axes = axes or matplotlib("pyplot").subplots(figsize=(6.4, 4), layout="constrained")[1]
    names = ["model", "parameters"] if table["parameters"].nunique() > 1 else ["model"]
    table = table.assign(finished=is_finished(table))
    curves: list[Any] = []
    labels = []
    for (label, runs), marker in zip(table.groupby(names, sort=False), cycle(MARKERS)):
        efforts = sorted(runs[measure][runs["finished"]])
        curves += axes.plot(
            range(1, len(efforts) + 1), efforts, marker=marker, markersize=4, clip_on=False
        )
        labels.append(printable(f"{', '.join(map(str, label))}: {len(efforts)} of {len(runs)}"))
    _set_scales(axes, MEASURES[measure])
    axes.set(xlabel="runs finished", ylabel=f"{measure.replace('_', ' ')} for each")
    axes.grid(alpha=0.3)
    for text in axes.legend(curves, labels).get_texts():
        text.set_parse_math(False)  # a `$` in a name is not TeX
    return axes


def _set_scales(axes: Axes, unit: float) -> None:
    """Scales from a tick below every curve to one above. A logarithmic one may else have none."""
    curves: list[Any] = [curve.get_ydata() for curve in axes.lines]
    efforts = [effort for curve in curves for effort in curve]
    least, most = min(efforts, default=0), max(efforts, default=0)
    ticks = _ticks_around(least, most, unit, (1, 2, 5))
    if len(ticks) > MOST_FINE_TICKS:
        ticks = _ticks_around(least, most, unit, (1,))
    axes.set_yscale("symlog", linthresh=unit, linscale=0.5)
    axes.set_yticks(ticks, [f"{tick:,.12g}" for tick in ticks])
    axes.set_ylim(ticks[0], ticks[-1])
    axes.set_xlim(0.5, max([1, *map(len, curves)]) + 0.5)
    axes.locator_params("x", integer=True, min_n_ticks=1)


def _ticks_around(least: float, most: float, unit: float, steps: tuple[int, ...]) -> list[float]:
    """Round numbers, from the last that is not above `least` to the first that is above `most`."""
    powers = range(math.ceil(math.log10(max(most, unit) / unit)) + 2)
    ticks = [0, *(step * 10**power * unit for power in powers for step in steps)]
    return ticks[bisect(ticks, least) - 1 : bisect(ticks, most) + 1]


def matplotlib(module: str) -> Any:
    """A module of matplotlib, which is optional."""
    try:
        return import_module(f"matplotlib.{module}")
    except ImportError:
        raise InputError(
            "a plot needs matplotlib: install cpmodels with its notebook extra"
        ) from None
