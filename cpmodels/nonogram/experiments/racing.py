"""Racing models: puzzles × models × parameter sets × seeds, one run at a time.

The race must be fair. So every model is built through `CpModel`'s own methods and searched by
solving and forbidding, although `solve` has shorter ways for the built-in ones.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, product
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from cpmodels import cpsat
from cpmodels.budget import MAX_SEED, Budget
from cpmodels.errors import InputError, ModelError, VerificationError, whole_number
from cpmodels.nonogram import engine
from cpmodels.nonogram.batch.checked import Checked
from cpmodels.nonogram.batch.sources import Reader, Source, Sources
from cpmodels.nonogram.experiments.progress import progress_bar
from cpmodels.nonogram.models import (
    MODEL_NAMES,
    ModelLike,
    as_model,
    is_built_in,
    name_of,
    restricted,
)
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.solving import claim
from cpmodels.process import running_as

if TYPE_CHECKING:
    from pandas import DataFrame

Item = TypeVar("Item")
Models = ModelLike | Iterable[ModelLike] | Mapping[str, ModelLike]
ParameterSets = cpsat.Parameters | Sequence[cpsat.Parameters]

TUNED, DEFAULTS = "lean", "defaults"  # what a table calls our parameters, and CP-SAT's own

SHUFFLED = {"preferred_variable_order": "IN_RANDOM_ORDER"}
"""For every seed but 0. A lean search makes no random choice, so seeds alone would all be alike."""


class Heat(NamedTuple):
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

    Raises `VerificationError` if two runs disagree on a verdict. Ctrl-C returns the rows so far.
    """
    race = Race(
        puzzles, models, parameters, seeds, time_limit, max_solutions, presolve, workers, format
    )
    try:
        race.run(progress)
    except KeyboardInterrupt:
        warnings.warn(race.interruption, stacklevel=2)
    return race.table()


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
        format: str | None,
    ) -> None:
        Budget(time_limit, workers)  # refuses a bad one now
        self._time_limit, self._workers = time_limit, workers
        self._wanted = whole_number("max_solutions", max_solutions, 1)
        self._presolve = presolve
        self._models = _labelled("models", _models(models))
        self._parameters = _labelled("parameters", _parameter_sets(parameters))
        self._seeds = _seeds(seeds)
        self._puzzles = _labelled("puzzles", _puzzles(puzzles, Reader(format, [])))
        self._total = len(self._puzzles) * len(self._models) * len(self._parameters)
        self._total *= len(self._seeds)
        self.heats: list[Heat] = []

    @property
    def interruption(self) -> str:
        """What to say after Ctrl-C."""
        return f"interrupted: the table has {len(self.heats):,} of {self._total:,} runs"

    def table(self) -> DataFrame:
        """The runs so far."""
        from pandas import DataFrame

        table = DataFrame(self.heats, columns=Heat._fields)
        table.attrs["max_solutions"] = self._wanted
        return table

    def run(self, progress: bool) -> None:
        """Fill `heats`, a puzzle at a time, so that an unfinished table is still fair."""
        with progress_bar(self._total, progress) as show:
            self._warm_up()
            for name, puzzle in self._puzzles.items():
                claims: dict[object, tuple[Heat, Result]] = {}  # the first run to make each
                for entry in product(self._models, self._parameters, self._seeds):
                    show(len(self.heats), f"{name}, {entry[0]}")
                    result = self._solve(puzzle, *entry)
                    self.heats.append(heat := _heat(name, *entry, result))
                    for earlier in claims.values():
                        self._require_agreement(earlier, (heat, result))
                        self._require_agreement((heat, result), earlier)
                    claims.setdefault((result.status, result.solutions), (heat, result))

    def _warm_up(self) -> None:
        """Or the first run would spend its time limit on loading."""
        engine.prepare(engine.Method("automaton", self._presolve), Budget())

    def _solve(self, puzzle: Puzzle, model: str, parameters: str, seed: int) -> Result:
        as_anyones = restricted(self._models[model], lambda _: True, model)
        settings = {**(SHUFFLED if seed else {}), **self._parameters[parameters]}
        method = engine.Method(as_anyones, self._presolve, settings)
        budget = Budget(self._time_limit, self._workers, seed)
        with running_as("program"):  # so that the command gives the same table
            return claim(puzzle, budget, self._wanted, method)

    def _require_agreement(self, prover: tuple[Heat, Result], finder: tuple[Heat, Result]) -> None:
        """Every picture has been checked, so a proof that overlooks one is what is wrong."""
        (proof, proved), (find, found) = prover, finder
        if proof.status in ("unique", "impossible") and {*found.solutions} - {*proved.solutions}:
            other = "another solution" if proved.solutions else "a solution"
            dispute = (
                f"{proof.puzzle}: the runs disagree. {_described(proof)} says {proof.status}, "
                f"but {_described(find)} found {other}"
            )
            if is_built_in(self._models[proof.model]):
                raise VerificationError(dispute)
            raise ModelError(
                f"{dispute}. The model {proof.model} is at fault: it forbids too much. "
                "`nonogram.validate` shows the smallest such case"
            )


def _heat(puzzle: str, model: str, parameters: str, seed: int, result: Result) -> Heat:
    stats = result.stats
    return Heat(
        *(puzzle, model, parameters, seed, result.status),
        *(result.seconds, stats.stages.get("building", 0.0), stats.variables, stats.constraints),
        *(stats.conflicts, stats.branches, stats.deterministic_time),
    )


def _described(heat: Heat) -> str:
    return f"{heat.model} ({heat.parameters}, seed {heat.seed})"


def _labelled(argument: str, pairs: Iterable[tuple[object, Item]]) -> dict[str, Item]:
    """Namesakes are numbered, or their rows could not be told apart."""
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
    """`lean`, `defaults`, or the nearer of them with what was changed."""
    label, base = (TUNED, cpsat.LEAN) if given.keys() >= cpsat.LEAN.keys() else (DEFAULTS, {})
    changes = [f"{name}={value}" for name, value in given.items() if base.get(name) != value]
    return ",".join([label, *changes])


def _seeds(seeds: int | Iterable[int]) -> Sequence[int]:
    if not isinstance(seeds, Iterable):
        return range(whole_number("seeds", seeds, 1, MAX_SEED))
    if listed := [whole_number("seeds", seed, 0, MAX_SEED) for seed in seeds]:
        return listed
    raise InputError("seeds: expected at least one")
