"""Racing models: puzzles × models × parameter sets × seeds, one run at a time.

To be fair, every model is built through `CpModel`'s own methods, and searched by solving,
forbidding the picture and solving again. `solve` has shortcuts for the built-in ones.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import count, product
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from cpmodels import cpsat
from cpmodels.budget import MAX_SEED, Budget
from cpmodels.errors import InputError, ModelError, VerificationError, whole_number
from cpmodels.nonogram import engine
from cpmodels.nonogram.batch.checked import Checked
from cpmodels.nonogram.batch.sources import Reader, Source, Sources
from cpmodels.nonogram.models import (
    MODEL_NAMES,
    ModelLike,
    as_model,
    is_built_in,
    name_of,
    restricted,
)
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.solving import claim, vetted
from cpmodels.process import running_as
from cpmodels.progress import Bar, progress_bar

if TYPE_CHECKING:
    from pandas import DataFrame

Item = TypeVar("Item")
Models = ModelLike | Iterable[ModelLike] | Mapping[str, ModelLike]
ParameterSets = cpsat.Parameters | Sequence[cpsat.Parameters]

TUNED, DEFAULTS = "lean", "defaults"  # what a table calls our parameters, and CP-SAT's own

SHUFFLED = {"preferred_variable_order": "IN_RANDOM_ORDER"}
"""Added for every seed but 0. Our parameters make no random choice, so all seeds would be alike."""


class Run(NamedTuple):
    """One run of a race, which is one row of its table."""

    puzzle: str
    model: str
    parameters: str
    seed: int
    status: str
    seconds: float
    build_seconds: float
    variables: int
    constraints: int
    conflicts: int
    branches: int
    deterministic_time: float


Pictures = tuple[Picture, ...]
Claims = dict[tuple[str, Pictures], Run]
"""Each status and solutions that were reported for one puzzle, with the first run to do so."""


def compare(
    puzzles: Sources | Mapping[str, Source],
    models: Models = MODEL_NAMES,
    *,
    parameters: ParameterSets | None = None,
    seeds: int | Iterable[int] = 1,
    time_limit: float | None = None,
    max_solutions: int = 2,
    presolve: bool = False,
    workers: int = 1,
    format: str | None = None,
    progress: bool = True,
) -> DataFrame:
    """Run each model on each puzzle, with each set of parameters and each seed: a row a run.

    `puzzles` are as for `check`. They, the `models` and the `parameters` may each be one, a list,
    or a dictionary that names them. `seeds` is how many, or a list. `time_limit` is for each run,
    building included, and a run that reaches it has the status `unknown` or `solved`.

    Our own model checks each verdict of yours, outside the timing. Raises `VerificationError` if
    it finds a picture that yours lost, or if two runs disagree. Ctrl-C returns the rows so far.
    """
    reader = Reader(format, outputs=[])
    race = Race(
        puzzles, models, parameters, seeds, time_limit, max_solutions, presolve, workers, reader
    )
    try:
        race.run(progress)
    except KeyboardInterrupt:
        warnings.warn(race.interruption, stacklevel=2)
    return as_table(race.runs, max_solutions)


class Race:
    """The arguments of `compare`, all checked before any work, and the runs made so far."""

    def __init__(
        self,
        puzzles: Sources | Mapping[str, Source],
        models: Models,
        parameters: ParameterSets | None,
        seeds: int | Iterable[int],
        time_limit: float | None,
        max_solutions: int,
        presolve: bool,
        workers: int,
        reader: Reader,
    ) -> None:
        Budget(time_limit, workers)  # refuses bad values now
        self._time_limit, self._workers = time_limit, workers
        self._wanted = whole_number("max_solutions", max_solutions, 1)
        self._presolve = presolve
        self._models = _labelled("models", _models(models))
        self._parameters = _labelled("parameters", _parameter_sets(parameters))
        self._seeds = _seeds(seeds)
        self._puzzles = _labelled("puzzles", _puzzles(puzzles, reader))
        self._total = len(self._puzzles) * len(self._models) * len(self._parameters)
        self._total *= len(self._seeds)
        self.runs: list[Run] = []

    @property
    def interruption(self) -> str:
        """What to say after Ctrl-C."""
        return f"interrupted: the table has {len(self.runs):,} of {self._total:,} runs"

    def run(self, progress: bool) -> None:
        """Fill `runs`, a puzzle at a time, so that an unfinished table is still fair."""
        with progress_bar() if progress else nullcontext(Bar()) as bar:
            bar.total = self._total
            self._warm_up()
            for name, puzzle in self._puzzles.items():
                claims: Claims = {}
                for model, parameters, seed in product(self._models, self._parameters, self._seeds):
                    bar.update(len(self.runs), f"{name}, {model}")
                    result = self._solve(puzzle, model, parameters, seed)
                    if (result.status, result.solutions) not in claims:
                        result = self._vetted(name, model, result)
                    self.runs.append(run := _row(name, model, parameters, seed, result))
                    _add_claim(claims, run, result)

    def _warm_up(self) -> None:
        """Load the solver now, so that no run spends its time limit on that."""
        has_users_model = not all(map(is_built_in, self._models.values()))
        vets_in_limited_time = has_users_model and self._time_limit is not None
        engine.prepare(engine.Method("automaton", self._presolve or vets_in_limited_time), Budget())

    def _solve(self, puzzle: Puzzle, model: str, parameters: str, seed: int) -> Result:
        settings = {**(SHUFFLED if seed else {}), **self._parameters[parameters]}
        method = engine.Method(self._as_users_model(model), self._presolve, settings)
        budget = Budget(self._time_limit, self._workers, seed)
        with running_as("program"):  # so that the command gives the same table
            return claim(puzzle, budget, self._wanted, method)

    def _as_users_model(self, model: str) -> ModelLike:
        """The model under its label, and with none of the shortcuts that ours would get."""
        return restricted(self._models[model], lambda _: True, model)

    def _vetted(self, puzzle: str, model: str, result: Result) -> Result:
        """The result once our own model agrees, with the figures of the timed run alone."""
        if is_built_in(self._models[model]):
            return result
        budget = Budget(self._time_limit, self._workers)
        try:
            agreed = vetted(result, self._as_users_model(model), budget, self._wanted)
        except ModelError as error:
            raise ModelError(f"{puzzle}: {error}") from None
        return replace(result, status=agreed.status)


def as_table(runs: Sequence[Run], max_solutions: int) -> DataFrame:
    """The table that `compare` returns."""
    from pandas import DataFrame

    table = DataFrame(runs, columns=Run._fields)
    table.attrs["max_solutions"] = max_solutions
    return table


def _row(puzzle: str, model: str, parameters: str, seed: int, result: Result) -> Run:
    stats = result.stats
    return Run(
        puzzle,
        model,
        parameters,
        seed,
        result.status,
        result.seconds,
        stats.stages.get("building", 0.0),
        stats.variables,
        stats.constraints,
        stats.conflicts,
        stats.branches,
        stats.deterministic_time,
    )


def _add_claim(claims: Claims, run: Run, result: Result) -> None:
    """Raises if one run has proved that there are no more solutions, and another has found one."""
    for (_, pictures), earlier in claims.items():
        _require_agreement(earlier, pictures, run, result.solutions)
        _require_agreement(run, result.solutions, earlier, pictures)
    claims.setdefault((result.status, result.solutions), run)


def _require_agreement(prover: Run, proved: Pictures, finder: Run, found: Pictures) -> None:
    if prover.status in ("unique", "impossible") and set(found) - set(proved):
        raise VerificationError(
            f"{prover.puzzle}: the runs disagree. {_described(prover)} says {prover.status}, "
            f"but {_described(finder)} found {'another' if proved else 'a'} solution"
        )


def _described(run: Run) -> str:
    return f"{run.model} ({run.parameters}, seed {run.seed})"


def _labelled(argument: str, pairs: Iterable[tuple[object, Item]]) -> dict[str, Item]:
    """The items by name. A repeated name gets a number, so that its rows can be told apart."""
    items: dict[str, Item] = {}
    for name, item in pairs:
        labels = (f"{name} ({number})" if number > 1 else str(name) for number in count(1))
        items[next(label for label in labels if label not in items)] = item
    if not items:
        raise InputError(f"{argument}: expected at least one")
    return items


def _puzzles(puzzles: Any, reader: Reader) -> Iterator[tuple[object, Puzzle]]:
    for label, sources in puzzles.items() if isinstance(puzzles, Mapping) else [(None, puzzles)]:
        for task in reader.tasks(sources):
            if isinstance(task.work, Checked):
                raise InputError(task.work.error)
            yield task.name if label is None else label, task.work()


def _models(models: Any) -> Iterator[tuple[object, ModelLike]]:
    if isinstance(models, Mapping):
        return ((label, as_model(model)) for label, model in models.items())
    is_one = isinstance(models, str) or not isinstance(models, Iterable)
    return ((name_of(model), model) for model in ([models] if is_one else models))


def _parameter_sets(sets: Any) -> Iterator[tuple[object, cpsat.Parameters]]:
    pairs: Iterable[tuple[object, Any]]
    if isinstance(sets, Mapping) and any(isinstance(v, Mapping | None) for v in sets.values()):
        pairs = sets.items()
    else:
        pairs = ((None, one) for one in (sets if isinstance(sets, list | tuple) else [sets]))
    for label, one in pairs:
        cpsat.check_parameters(one)
        given = cpsat.LEAN if one is None else one
        yield _summary(given) if label is None else label, given


def _summary(given: cpsat.Parameters) -> str:
    """A label for the parameters: `lean` or `defaults`, followed by any changes to it."""
    label, base = (TUNED, cpsat.LEAN) if given.keys() >= cpsat.LEAN.keys() else (DEFAULTS, {})
    changes = [f"{name}={value}" for name, value in given.items() if base.get(name) != value]
    return ",".join([label, *changes])


def _seeds(seeds: int | Iterable[int]) -> Sequence[int]:
    if not isinstance(seeds, Iterable):
        return range(whole_number("seeds", seeds, 1, MAX_SEED))
    if listed := [whole_number("seeds", seed, 0, MAX_SEED) for seed in seeds]:
        return listed
    raise InputError("seeds: expected at least one")
