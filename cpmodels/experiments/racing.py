"""Racing models: puzzles × models × parameter sets × seeds, one run at a time."""

from __future__ import annotations

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import count, product
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from cpmodels import cpsat
from cpmodels.budget import MAX_SEED, Budget, Stats
from cpmodels.errors import InputError, ModelError, whole_number
from cpmodels.experiments.tables import Row, as_table, machine
from cpmodels.progress import Bar, progress_bar

if TYPE_CHECKING:
    from pandas import DataFrame

Item = TypeVar("Item")
Puzzle = TypeVar("Puzzle")
Model = TypeVar("Model")
ParameterSets = cpsat.Parameters | Sequence[cpsat.Parameters]

TUNED, DEFAULTS = "lean", "defaults"  # what a table calls our parameters, and CP-SAT's own

SHUFFLED = {"preferred_variable_order": "IN_RANDOM_ORDER"}
"""Added for every seed but 0. Our parameters make no random choice, so all seeds would be alike."""

EFFORT = ("variables", "constraints", "conflicts", "branches", "deterministic_time")


class Run(NamedTuple):
    """One run of a race, by the names that its row gives."""

    puzzle: str
    model: str
    parameters: str
    seed: int


class Score(NamedTuple):
    """What came of a run. Checking its verdict is no part of the figures."""

    verdict: Sequence[object]
    """A value for each of the race's `VERDICT` columns."""
    seconds: float
    stats: Stats


class Race(ABC, Generic[Puzzle, Model]):
    """The arguments of `compare`, all checked before any work, and the rows made so far."""

    PARAMETERS: ClassVar[cpsat.Parameters]
    """The puzzle's tuned ones."""
    VERDICT: ClassVar[Sequence[str]] = ("status",)

    def __init__(
        self,
        puzzles: Iterable[tuple[object, Puzzle]],
        models: object,
        parameters: ParameterSets | None,
        seeds: int | Iterable[int],
        time_limit: float | None,
        workers: int,
        presolve: bool,
    ) -> None:
        Budget(time_limit, workers)  # refuses bad values now
        self.time_limit, self.workers, self.presolve = time_limit, workers, bool(presolve)
        self.models = _labelled("models", self._named_models(models))
        self._parameters = _labelled("parameters", _parameter_sets(parameters, self.PARAMETERS))
        self._seeds = _seeds(seeds)
        self.puzzles = _labelled("puzzles", puzzles)
        self._total = len(self.puzzles) * len(self.models) * len(self._parameters)
        self._total *= len(self._seeds)
        self.rows: list[Row] = []

    @abstractmethod
    def resolve(self, model: Any) -> tuple[str, Model]:
        """A model's own name, and the function that it stands for."""

    @abstractmethod
    def warm_up(self) -> None:
        """Load the solver now, so that no run spends its time limit on that."""

    @abstractmethod
    def score(self, run: Run, parameters: cpsat.Parameters) -> Score:
        """Make a run, and check its verdict. The runs of one puzzle come together."""

    def budget(self, seed: int = 0) -> Budget:
        """A fresh clock, for a run or for checking one."""
        return Budget(self.time_limit, self.workers, seed)

    @property
    def conditions(self) -> Row:
        """What all the runs share, and a reader needs in order to repeat them."""
        limit = None if self.time_limit == math.inf else self.time_limit  # JSON has no infinity
        return {
            "time_limit": limit,
            "workers": self.workers,
            "presolve": self.presolve,
            **machine(),
        }

    @property
    def interruption(self) -> str:
        """What to say after Ctrl-C."""
        return f"interrupted: the table has {len(self.rows):,} of {self._total:,} runs"

    def run(self, progress: bool) -> None:
        """Fill `rows`, a puzzle at a time, so that an unfinished table is still fair."""
        with progress_bar() if progress else nullcontext(Bar()) as bar:
            bar.total = self._total
            self.warm_up()
            for names in product(self.puzzles, self.models, self._parameters, self._seeds):
                run = Run(*names)
                bar.update(len(self.rows), f"{run.puzzle}, {run.model}")
                self.rows.append(self._row(run))

    def table(self) -> DataFrame:
        """The rows so far, as `compare` returns them."""
        return as_table(self.rows, self._columns, self.conditions)

    def finish(self, progress: bool) -> DataFrame:
        """Run the race, and return its table, even after Ctrl-C."""
        try:
            self.run(progress)
        except KeyboardInterrupt:
            warnings.warn(self.interruption, stacklevel=3)
        return self.table()

    def _named_models(self, models: Any) -> Iterator[tuple[object, Model]]:
        """One model, a list of them, or a dictionary that names them."""
        if isinstance(models, Mapping):
            return ((label, self.resolve(model)[1]) for label, model in models.items())
        is_many = isinstance(models, Iterable) and not isinstance(models, str)
        return map(self.resolve, models if is_many else [models])

    @property
    def _columns(self) -> list[str]:
        return [*Run._fields, *self.VERDICT, "seconds", "build_seconds", *EFFORT]

    def _row(self, run: Run) -> Row:
        parameters = {**(SHUFFLED if run.seed else {}), **self._parameters[run.parameters]}
        try:
            verdict, seconds, stats = self.score(run, parameters)
        except ModelError as error:
            raise ModelError(f"{run.puzzle}: {error}") from None
        building, effort = stats.stages.get("building", 0.0), map(vars(stats).get, EFFORT)
        return dict(zip(self._columns, [*run, *verdict, seconds, building, *effort], strict=True))


def named_puzzles(
    puzzles: Any, read: Callable[[Any], Iterable[tuple[object, Puzzle]]]
) -> Iterator[tuple[object, Puzzle]]:
    """The puzzles that `read` finds, under the names that it gives, or those of a dictionary."""
    for label, sources in puzzles.items() if isinstance(puzzles, Mapping) else [(None, puzzles)]:
        yield from ((name if label is None else label, puzzle) for name, puzzle in read(sources))


def _labelled(argument: str, pairs: Iterable[tuple[object, Item]]) -> dict[str, Item]:
    """The items by name. A repeated name gets a number, so that its rows can be told apart."""
    items: dict[str, Item] = {}
    for name, item in pairs:
        labels = (f"{name} ({number})" if number > 1 else str(name) for number in count(1))
        items[next(label for label in labels if label not in items)] = item
    if not items:
        raise InputError(f"{argument}: expected at least one")
    return items


def _parameter_sets(
    sets: Any, tuned: cpsat.Parameters
) -> Iterator[tuple[object, cpsat.Parameters]]:
    pairs: Iterable[tuple[object, Any]]
    if isinstance(sets, Mapping) and any(isinstance(v, Mapping | None) for v in sets.values()):
        pairs = sets.items()
    else:
        pairs = ((None, one) for one in (sets if isinstance(sets, list | tuple) else [sets]))
    for label, one in pairs:
        cpsat.check_parameters(one)
        given = tuned if one is None else one
        yield _label_of(given, tuned) if label is None else label, given


def _label_of(given: cpsat.Parameters, tuned: cpsat.Parameters) -> str:
    """`lean` or `defaults`, followed by any changes to it."""
    label, base = (TUNED, tuned) if given.keys() >= tuned.keys() else (DEFAULTS, {})
    changes = [f"{name}={value}" for name, value in given.items() if base.get(name) != value]
    return ",".join([label, *changes])


def _seeds(seeds: int | Iterable[int]) -> Sequence[int]:
    if not isinstance(seeds, Iterable):
        return range(whole_number("seeds", seeds, 1, MAX_SEED))
    if listed := [whole_number("seeds", seed, 0, MAX_SEED) for seed in seeds]:
        return listed
    raise InputError("seeds: expected at least one")
