"""What the editor does, apart from any widget: strokes, undo, checks and repairs.

Every change cancels the running job and starts a check. A job may report only while it is still
the current one, so a verdict always belongs to the picture beside it.
"""

import atexit
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from uuid import uuid4

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.counting.backbone import ColoursSeen, find_backbone
from cpmodels.nonogram.engine import deduce
from cpmodels.nonogram.palette import UNKNOWN
from cpmodels.nonogram.picture import Cell, Picture, painted
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.drafts import with_picture
from cpmodels.nonogram.repairing.repairs import repair_within
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.solving import solve_within
from cpmodels.text import counted

MAX_UNDO = 1000


class _Job:
    """Work on a thread of its own, which stops soon after its budget is cancelled."""

    def __init__(
        self, work: Callable[[Budget], None], budget: Budget, after: "_Job | None"
    ) -> None:
        """Start `work` once the job `after` has ended, so that only one solver runs at a time."""
        self.budget = budget
        self._after = after
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        atexit.register(self._stop)  # a solver still running when Python ends would abort it
        self._thread.start()

    def wait(self) -> None:
        """Block until the work has ended."""
        self._thread.join()

    def _run(self, work: Callable[[Budget], None]) -> None:
        try:
            if self._after:
                self._after.wait()
                self._after = None
            work(self.budget)
        finally:
            atexit.unregister(self._stop)

    def _stop(self) -> None:
        self.budget.cancel()
        self.wait()


@dataclass(frozen=True)
class Snapshot:
    """A puzzle, and all that is known about it."""

    puzzle: Puzzle
    painting_id: str
    """The browser stores the painting under this key. Only `open` makes a new one."""
    status: str = "checking"
    """`checking`, `repairing`, `error`, or the status of the result."""
    sentence: str = "Checking…"
    result: Result | None = None
    ambiguous: frozenset[Cell] = frozenset()
    repaired: tuple[Cell, ...] = ()
    """The cells that a repair has just changed."""

    @property
    def picture(self) -> Picture:
        """What the author has drawn."""
        assert self.puzzle.goal
        return self.puzzle.goal

    def unchecked(self) -> "Snapshot":
        """The same painting, without its verdict."""
        return Snapshot(self.puzzle, self.painting_id)


class Workbench:
    """A puzzle being drawn. Solvers run in the background, and only `wait` blocks."""

    def __init__(
        self, puzzle: Puzzle, time_limit: float | None, on_change: Callable[[], None]
    ) -> None:
        """`on_change` is called under `lock` after each change of `state`, from any thread."""
        self.state = Snapshot(puzzle, uuid4().hex)
        self.past: list[Snapshot] = []
        self.future: list[Snapshot] = []
        self.lock = threading.RLock()
        self._time_limit, self._on_change = time_limit, on_change
        self._job: _Job | None = None

    def check(self) -> None:
        """Start checking whether the current picture is unique."""
        with self.lock:
            self._start(self.state, self._check)

    def paint(self, cells: Iterable[Cell], colour: int) -> None:
        """Paint one stroke, as one step for `undo`. A cell that changes stops being a given."""
        with self.lock:
            puzzle, picture = self.state.puzzle, self.state.picture
            if changed := [(r, c) for r, c in cells if picture[r][c] != colour]:
                givens = puzzle.givens and painted(puzzle.givens, dict.fromkeys(changed, UNKNOWN))
                picture = painted(picture, dict.fromkeys(changed, colour))
                puzzle = with_picture(replace(puzzle, givens=givens), picture)
                self._commit(Snapshot(puzzle, self.state.painting_id))

    def open(self, puzzle: Puzzle) -> None:
        """Go on with another painting, as one step for `undo`."""
        with self.lock:
            self._commit(Snapshot(puzzle, uuid4().hex))

    def undo(self) -> None:
        """Take back the last stroke or repair, if there is one."""
        self._undo_or_redo(self.past, self.future)

    def redo(self) -> None:
        """Take back the last `undo`."""
        self._undo_or_redo(self.future, self.past)

    def repair(self) -> None:
        """Start looking for a few cells to flip. A stroke cancels the search."""
        with self.lock:
            state = replace(self.state, status="repairing", sentence="Looking for a repair…")
            self._start(state, self._repair)

    def wait(self) -> None:
        """Block until every check and repair has ended."""
        waited = None
        while self._job and self._job is not waited:  # a repair starts a check when it ends
            waited = self._job
            waited.wait()

    def cancel(self) -> None:
        """Stop the running job."""
        if self._job:
            self._job.budget.cancel()

    def _undo_or_redo(self, source: list[Snapshot], target: list[Snapshot]) -> None:
        with self.lock:
            if source:
                target.append(self.state.unchecked())
                self._start(source.pop(), self._check)

    def _commit(self, state: Snapshot) -> None:
        """Make `state` the current one, as a step that can be undone."""
        self.past = [*self.past[1 - MAX_UNDO :], self.state.unchecked()]
        self.future = []
        self._start(state, self._check)

    def _start(self, state: Snapshot, work: Callable[[Snapshot, Budget], None]) -> None:
        self.cancel()
        self.state = state
        self._on_change()
        self._job = _Job(
            partial(self._run_reporting_errors, work, state), Budget(self._time_limit), self._job
        )

    def _run_reporting_errors(
        self, work: Callable[[Snapshot, Budget], None], state: Snapshot, budget: Budget
    ) -> None:
        try:
            if self._is_current(budget):
                work(state, budget)
        except Exception as error:  # otherwise the editor would say "Checking…" for ever
            self._report(replace(state, status="error", sentence=f"Failed: {error!r}"), budget)

    def _is_current(self, budget: Budget) -> bool:
        with self.lock:
            return self._job is not None and self._job.budget is budget

    def _report(self, state: Snapshot, budget: Budget) -> None:
        with self.lock:
            if self._is_current(budget):
                self.state = state
                self._on_change()

    def _check(self, state: Snapshot, budget: Budget) -> None:
        state = _with_verdict(state, solve_within(state.puzzle, budget, 2))
        self._report(state, budget)
        if state.ambiguous:
            self._mark_all_ambiguous(state, budget)

    def _mark_all_ambiguous(self, state: Snapshot, budget: Budget) -> None:
        """Mark every cell outside the backbone, since a second solution shows only some."""
        board, seen, effort = Board.start(state.puzzle), ColoursSeen(state.puzzle, state.picture), 1
        for solution in state.result.solutions if state.result else ():
            seen.add(solution)
        try:
            deduce(board, budget)
            while seen.doubted(board):
                find_backbone(board, seen, effort, budget)
                self._report(replace(state, ambiguous=frozenset(seen.varying())), budget)
                budget.check()
                effort *= 2
        except GaveUpError as stop:
            sentence = f"{state.sentence} There may be more: {stop}."
            marked = frozenset(seen.varying())
            self._report(replace(state, ambiguous=marked, sentence=sentence), budget)

    def _repair(self, state: Snapshot, budget: Budget) -> None:
        repair = repair_within(state.puzzle, budget)
        with self.lock:
            if repair.changes and self._is_current(budget):
                self._commit(Snapshot(repair.puzzle, state.painting_id, repaired=repair.changes))
            else:
                status = "unique" if repair.unique else "multiple" if state.ambiguous else "unknown"
                sentence = f"{str(repair).capitalize()}."
                self._report(replace(state, status=status, sentence=sentence), budget)


def _ambiguous_cells(state: Snapshot, result: Result) -> frozenset[Cell]:
    """The cells that some solution paints otherwise than the author did."""
    return frozenset(c for other in result.solutions for c in other.differences(state.picture))


def _with_verdict(state: Snapshot, result: Result) -> Snapshot:
    if ambiguous := _ambiguous_cells(state, result):
        status, sentence = "multiple", "Ambiguous: the marked cells can be painted another way."
    elif result.status == "unique":
        how = "line logic solves it" if result.decided_by == "lines" else "line logic is not enough"
        status, sentence = "unique", f"Unique, and {how}."
    else:
        status, sentence = "unknown", f"Undecided: {result.reason}."
    if state.repaired:
        sentence += f" The repair flipped {counted(len(state.repaired), 'cell')}."
    return replace(state, status=status, sentence=sentence, result=result, ambiguous=ambiguous)
