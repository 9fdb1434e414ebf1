"""A verdict on a nonogram, with its proof."""

from dataclasses import dataclass
from typing import Any

from cpmodels.budget import Budget
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.engine import Step
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.formats import json_objects
from cpmodels.nonogram.picture import Picture, SelfDrawing
from cpmodels.nonogram.proving.outline import labels, outline
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.wording import capitalised
from cpmodels.nonogram.result import Result, Status
from cpmodels.text import counted

FORMAT = "cpmodels-nonogram-proof"
VERSION = 1

DIMACS_ROUTE = (
    "A SAT solver can give a proof of another kind, from a DIMACS file (see docs/trust.md):\n"
    "    cpmodels nonogram convert PUZZLE others.cnf [--forbid SOLUTION]"
)


@dataclass(frozen=True, repr=False)
class Proof(SelfDrawing):
    """A verdict, and the suppositions from which the reference has confirmed it, if any are found.

    It prints as an outline, and draws the grid on which line logic sticks.
    """

    result: Result
    """The plain verdict."""
    steps: tuple[Step, ...] = ()
    reason: str | None = None
    """Why there is no proof."""
    seconds: float = 0.0
    """The time taken, checking included, apart from any wait for libraries and kernels to load."""

    @property
    def proved(self) -> bool:
        """Whether there is a proof, which the reference has accepted."""
        return self.reason is None

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle that it is about."""
        return self.result.puzzle

    @property
    def status(self) -> Status:
        """The verdict, as `solve` gives it."""
        return self.result.status

    @property
    def solutions(self) -> tuple[Picture, ...]:
        """The one solution, two of several, or none."""
        return self.result.solutions[:2]

    @property
    def suppositions(self) -> int:
        """How many steps there are, at every depth."""
        return sum(step.size for step in self.steps)

    def to_dict(self) -> dict[str, Any]:
        """The proof as the reference reads it. With no proof, the plain verdict and the reason."""
        if not self.proved:
            return self.result.to_dict() | {"proved": False, "reason": self.reason}
        return {
            "format": FORMAT,
            "version": VERSION,
            "puzzle": json_objects.as_object(self.puzzle),
            "status": self.status,
            "solutions": [solution.to_strings() for solution in self.solutions],
            "steps": _as_objects(self.steps),
        }

    def _stuck_board(self) -> Board:
        board = Board.start(self.puzzle)
        engine.deduce(board, Budget())
        return board

    def _figures_(self) -> list[Figure]:
        if not self.steps:
            return self.result._figures_()
        board = self._stuck_board()
        caption = (
            f"{self.status.capitalize()}: line logic sticks here, and {self._means} it. "
            "A numbered cell shows the colour that is supposed, and then ruled out."
        )
        return [
            Figure(self.puzzle, board.picture(), caption=caption, labels=labels(board, self.steps))
        ]

    @property
    def _means(self) -> str:
        """What proves it, with the verb."""
        if self.status == "multiple":
            return "two different solutions prove"
        if not self.steps:
            return "line logic alone proves"
        return f"{counted(self.suppositions, 'supposition')} prove{'s' * (self.suppositions == 1)}"

    def __str__(self) -> str:
        if not self.proved:
            fault = f" ({self.result.reason})" if self.status == "impossible" else ""
            return f"{self.status}{fault}, with no proof: {self.reason}.\n{DIMACS_ROUTE}"
        text = []
        if self.steps:
            board = self._stuck_board()
            text = [f"Line logic leaves {counted(board.undecided, 'cell')} open."]
            text += outline(board, self.steps)
            text += ["Every cell is now decided."] if self.solutions else []
        elif self.result.reason:
            text = [f"{capitalised(self.result.reason)}."]
        return "\n".join([*text, f"{self.status}: {self._means} it, and the reference agrees."])

    def __repr__(self) -> str:
        how = counted(self.suppositions, "supposition") if self.proved else "not proved"
        return f"<Proof {self.status}: {how}, {self.seconds:.3f} s>"


def _as_objects(steps: tuple[Step, ...]) -> list[dict[str, Any]]:
    return [{"suppose": list(step.suppose), "steps": _as_objects(step.steps)} for step in steps]
