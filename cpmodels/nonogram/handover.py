"""The last stage: handing a puzzle, or what presolve has left of it, to CP-SAT."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board, Span
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models import ModelName
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve import lines

if TYPE_CHECKING:
    from cpmodels.nonogram.models.encoding import Presolved


def search_whole_puzzle(findings: Findings, budget: Budget, model: ModelName) -> None:
    """Let CP-SAT decide the puzzle with no help."""
    _search(findings, budget, model, None, None)


def search_open_cells(
    board: Board,
    findings: Findings,
    budget: Budget,
    model: ModelName,
    hope: Picture | None = None,
    work: float | None = None,
) -> None:
    """Let CP-SAT decide the rest, starting near `hope`, for at most `work` if that is given."""
    _search(findings, budget, model, presolved(board, budget, hope), work)


def _search(
    findings: Findings, budget: Budget, model: ModelName, rest: Presolved | None, work: float | None
) -> None:
    from cpmodels.nonogram.models.encoding import encode

    cp, cells = encode(findings.puzzle, model, budget, rest)

    from cpmodels.nonogram.models.search import search

    search(cp, cells, findings, budget, steered=bool(rest and rest.hope), work=work)


def presolved(board: Board, budget: Budget, hope: Picture | None = None) -> Presolved:
    """The open lines of a board on which line logic has run to its end with no contradiction."""
    from cpmodels.nonogram.models.encoding import Presolved

    spans = _spans(board, board, budget)
    hoped = _spans(Board.of_picture(board.puzzle, hope), board, budget) if hope else {}
    return Presolved(board, spans, hope, hoped)


def _spans(known: Board, board: Board, budget: Budget) -> dict[Line, list[Span]]:
    """Where `known` lets the blocks lie, in each open line of `board` whose clue it can meet."""
    spans = {}
    for number, line in enumerate(board.puzzle.lines):
        budget.check()
        if board.open_cells(number):
            found = lines.spans(line.blocks, known.masks[number], line.size)
            if found is not None:
                spans[line] = found
    return spans
