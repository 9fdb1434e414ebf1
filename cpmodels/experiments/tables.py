"""The table of a race, the conditions that it records, and its summary."""

from __future__ import annotations

import math
import platform
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cpmodels import __version__
from cpmodels.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Row = Mapping[str, Any]

PENALTY = 2  # PAR2 counts an unfinished run as twice the time limit
OPTIONAL_INTEGERS = ("total", "bound")


def as_table(rows: Sequence[Row], columns: Sequence[str], conditions: Row) -> DataFrame:
    """The rows, with the conditions as the table's `attrs`."""
    from pandas import DataFrame, array

    table = DataFrame(rows, columns=columns)
    for name in set(OPTIONAL_INTEGERS) & set(columns):  # a gap would turn them into floats
        table[name] = array([row[name] for row in rows], "Int64")
    table.attrs.update(conditions)
    return table


def machine() -> Row:
    """The versions and the hardware on which the seconds depend."""
    return {
        "cpmodels": __version__,
        "ortools": version("ortools"),
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _processor(),
    }


def _processor() -> str:
    """Its name. On Linux, `platform` gives at most the architecture."""
    facts = Path("/proc/cpuinfo")
    name = facts.is_file() and re.search(r"^model name\s*: (.+)", facts.read_text(), re.MULTILINE)
    return name[1] if name else platform.processor() or platform.machine()


def summary(table: DataFrame) -> DataFrame:
    """A row for each model and parameter set in a table from `compare`.

    `solved` is how many of its `runs` finished. `median` is of their seconds, with an unfinished
    run as infinite, and `par2` is the mean, with such a run as twice the time limit. `conflicts`
    and `deterministic_time` are totals over all the runs.
    """
    require_table(table, "seconds", "conflicts", "deterministic_time")
    solved, seconds = is_finished(table), table["seconds"]
    limit = _condition(table, "time_limit").astype(float).fillna(math.inf)
    runs = table.assign(
        solved=solved,
        median=seconds.where(solved, math.inf),
        par2=seconds.where(solved, PENALTY * limit),
    )
    return runs.groupby(["model", "parameters"], sort=False).agg(
        runs=("solved", "size"),
        solved=("solved", "sum"),
        median=("median", "median"),
        par2=("par2", "mean"),
        conflicts=("conflicts", "sum"),
        deterministic_time=("deterministic_time", "sum"),
    )


def is_finished(table: DataFrame) -> Series:
    """Whether each run finished. A nonogram's first solution is enough if no more were wanted."""
    has_enough = (table["status"] == "solved") & (_condition(table, "max_solutions") == 1)
    return has_enough | ~table["status"].isin(["unknown", "solved", "feasible"])


def require_table(table: object, *columns: str) -> None:
    """Refuse what is not a table of runs with these columns."""
    if not {"model", "parameters", "status", *columns} <= set(getattr(table, "columns", ())):
        raise InputError(f"table: expected what `compare` returns, not {table!r:.40}")


def _condition(table: DataFrame, name: str) -> Series:
    """Its value for each run. A table that was saved has its conditions as columns."""
    return (table if name in table else table.assign(**{name: table.attrs.get(name)}))[name]
