"""Racing nonogram models.

To be fair, every model is built through `CpModel`'s own methods, and searched by solving,
forbidding the picture and solving again. `solve` has shortcuts for the built-in ones.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.errors import InputError, VerificationError, whole_number
from cpmodels.experiments.racing import ParameterSets, Race, Run, Score, named_puzzles
from cpmodels.experiments.tables import Row
from cpmodels.nonogram import engine
from cpmodels.nonogram.batch.checked import Checked
from cpmodels.nonogram.batch.sources import Reader, Source, Sources
from cpmodels.nonogram.models import (
    MODEL_NAMES,
    ModelFunction,
    ModelLike,
    as_model,
    is_built_in,
    name_of,
    renamed,
)
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.solving import claim, vetted
from cpmodels.process import running_as

if TYPE_CHECKING:
    from pandas import DataFrame

Models = ModelLike | Iterable[ModelLike] | Mapping[str, ModelLike]

Claim = tuple[str, tuple[Picture, ...]]
"""A status, and the solutions that came with it."""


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
    named = named_puzzles(puzzles, partial(puzzles_in, reader=Reader(format, outputs=[])))
    race = NonogramRace(
        named, models, parameters, seeds, time_limit, workers, presolve, max_solutions
    )
    return race.finish(progress)


def puzzles_in(sources: Sources, reader: Reader) -> Iterator[tuple[str, Puzzle]]:
    """Each puzzle, with its name. One that cannot be read is an error."""
    for task in reader.tasks(sources):
        if isinstance(task.work, Checked):
            raise InputError(task.work.error)
        yield task.name, task.work()


class NonogramRace(Race[Puzzle, ModelFunction]):
    """A race in which each run seeks up to `max_solutions` pictures."""

    PARAMETERS = cpsat.LEAN

    def __init__(
        self,
        puzzles: Iterable[tuple[object, Puzzle]],
        models: Models,
        parameters: ParameterSets | None,
        seeds: int | Iterable[int],
        time_limit: float | None,
        workers: int,
        presolve: bool,
        max_solutions: int,
    ) -> None:
        self._wanted = whole_number("max_solutions", max_solutions, 1)
        super().__init__(puzzles, models, parameters, seeds, time_limit, workers, presolve)
        self._claims: dict[Claim, Run] = {}
        """What stands about the latest puzzle, each with the first run to say so."""

    @property
    def conditions(self) -> Row:
        return {"max_solutions": self._wanted, **super().conditions}

    def resolve(self, model: ModelLike) -> tuple[str, ModelFunction]:
        return name_of(model), as_model(model)

    def warm_up(self) -> None:
        has_users_model = not all(map(is_built_in, self.models.values()))
        vets_in_limited_time = has_users_model and self.time_limit is not None
        engine.prepare(engine.Method("automaton", self.presolve or vets_in_limited_time), Budget())

    def score(self, run: Run, parameters: cpsat.Parameters) -> Score:
        model = renamed(self.models[run.model], run.model)  # so that ours get no shortcuts
        method = engine.Method(model, self.presolve, parameters)
        with running_as("program"):  # so that the command gives the same table
            timed = claim(self.puzzles[run.puzzle], self.budget(run.seed), self._wanted, method)
        self._claims = {c: by for c, by in self._claims.items() if by.puzzle == run.puzzle}
        stands = (timed.status, timed.solutions) in self._claims
        if stands or is_built_in(self.models[run.model]):
            status = timed.status
        else:
            status = vetted(timed, model, self.budget(), self._wanted).status
        self._add_claim((status, timed.solutions), run)
        return Score([status], timed.seconds, timed.stats)

    def _add_claim(self, new: Claim, run: Run) -> None:
        """Raises if one run has proved that there are no more solutions, and another has one."""
        for old, earlier in self._claims.items():
            _require_agreement(earlier, old, run, new)
            _require_agreement(run, new, earlier, old)
        self._claims.setdefault(new, run)


def _require_agreement(prover: Run, proof: Claim, finder: Run, finding: Claim) -> None:
    (status, proved), (_, found) = proof, finding
    if status in ("unique", "impossible") and set(found) - set(proved):
        raise VerificationError(
            f"{prover.puzzle}: the runs disagree. {_described(prover)} says {status}, "
            f"but {_described(finder)} found {'another' if proved else 'a'} solution"
        )


def _described(run: Run) -> str:
    return f"{run.model} ({run.parameters}, seed {run.seed})"
