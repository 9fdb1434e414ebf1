"""Racing tetromino models.

To be fair, every model is built through `CpModel`'s own methods, and gets the same objective. Ours
has the shortcuts of `solve` only with `presolve`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.experiments.racing import ParameterSets, Race, Run, Score, named_puzzles
from cpmodels.tetromino import own_models, solver, vetting
from cpmodels.tetromino.experiments.sources import Source, Sources, puzzles_in
from cpmodels.tetromino.formats import read
from cpmodels.tetromino.own_models import ModelFunction
from cpmodels.tetromino.pipeline import solve_within
from cpmodels.tetromino.puzzle import Puzzle, example
from cpmodels.tetromino.result import Result

if TYPE_CHECKING:
    from pandas import DataFrame

ModelLike = str | ModelFunction
Models = ModelLike | Iterable[ModelLike] | Mapping[str, ModelLike]


def compare(
    puzzles: Sources | Mapping[str, Source],
    models: Models = "placements",
    *,
    parameters: ParameterSets | None = None,
    seeds: int | Iterable[int] = 1,
    time_limit: float | None = None,
    presolve: bool = False,
    workers: int = 1,
    format: str | None = None,
    progress: bool = True,
) -> DataFrame:
    """Run each model on each puzzle, with each set of parameters and each seed: a row a run.

    `puzzles` are puzzles, or paths of grids for one piece. They, the `models` and the `parameters`
    may each be one, a list, or a dictionary that names them. `seeds` is how many, or a list.
    `time_limit` is for each run, building included. With `presolve`, ours runs as in `solve`.

    Our own solver checks each answer, bound and verdict, outside the timing. Raises
    `VerificationError` if one is wrong. Ctrl-C returns the rows so far.
    """
    named = named_puzzles(puzzles, partial(puzzles_in, load=partial(read, format=format)))
    race = TetrominoRace(named, models, parameters, seeds, time_limit, workers, presolve)
    return race.finish(progress)


class TetrominoRace(Race[Puzzle, ModelFunction]):
    """A race in which each run seeks the best answer."""

    PARAMETERS = solver.PACKING
    VERDICT = ("status", "total", "bound")

    _ours: tuple[str, Result] | None = None
    """The latest puzzle that our own solver has solved, to check the runs on it."""

    def resolve(self, model: ModelLike) -> tuple[str, ModelFunction]:
        return own_models.name_of(model), own_models.as_model(model)

    def warm_up(self) -> None:
        for name, puzzle in self.puzzles.items():  # rather than in the middle of a long race
            own_models.check_values(puzzle, name)
        solve_within(Puzzle(example().grid, pieces=2), Budget())

    def score(self, run: Run, parameters: cpsat.Parameters) -> Score:
        puzzle, model = self.puzzles[run.puzzle], self.models[run.model]
        budget = self.budget(run.seed)
        if self.presolve and model is own_models.placements:
            result = solve_within(puzzle, budget, parameters=parameters)
            return Score((result.status, result.total, result.bound), result.seconds, result.stats)
        claimed = vetting.claim(puzzle, model, 1, solver.Solver(budget, parameters))
        seconds = budget.solving_time
        result = vetting.as_result(claimed, puzzle, run.model, 1, self.budget())
        if vetting.needs_vetting(result):
            if not self._ours or self._ours[0] != run.puzzle:
                self._ours = run.puzzle, solve_within(puzzle, self.budget())
            result = vetting.vetted(result, self._ours[1], run.model)
        return Score((result.status, result.total, result.bound), seconds, budget.stats)
