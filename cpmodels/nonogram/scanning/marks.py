"""The marks in a grid: fills and signs for empty cells, but not a cursor or a decoration.

No theme's colours are assumed. Each common colour is tried as the paper and as the fill, and the
reading that fits the clues best is kept. The clues only ever say what a whole kind of mark means,
so a single wrong mark is still read as the player made it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cpmodels.budget import Budget
from cpmodels.drawing.colours import channels
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.lines import narrow, propagate
from cpmodels.nonogram.palette import EMPTY, FILLED, UNKNOWN
from cpmodels.nonogram.picture import Cell, Picture, painted
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.scanning.cells import FILL_CONTRAST, SAME_COLOUR, CellSamples, kinds_of
from cpmodels.nonogram.scanning.colours import nearest_inks
from cpmodels.nonogram.scanning.pixels import LEAST_BRIGHTNESS, Array, contrast
from cpmodels.nonogram.scanning.signs import Sign, look_like

FAINTEST_FILL = 0.15  # contrast with the paper; stains and creases have less
# Share of the way from the paper to black, or to white on a dark theme. A highlight must leave
# the marks under it visible, so it goes less than half of that way.
MOST_HIGHLIGHT_DEPTH = 0.5
LUMA = np.array([0.299, 0.587, 0.114])  # how bright red, green and blue look, by ITU-R BT.601
MOST_HIGHLIGHTED = 0.8  # of the cells; stripes and a cursor cover fewer, so the paper is mistaken
TWO_HIGHLIGHTS = 0.85  # where they cross, the second adds less, as it also covers the first

# Shares of the way from the paper's colour to the fill's. Between the two, a cell is doubtful.
SURELY_PAPER, SURELY_FILL = 0.36, 0.64
HIGHLIGHTED_FILL = 0.45  # in place of the second, as a highlight takes a fill away from its colour
SMOOTH_FILL = 0.8  # in place of the second, for a cell with no strokes on a pencilled board
SHADED_SHARE = 0.4  # of the fills; with more that are strokes, the board was played by hand

# What a reading is worth, in marks that fit the clues, for being what most boards show.
USUAL_BONUS = 6
FEW_PALE = 10  # cells; more of a pale tint that goes against the clues are a pattern in the theme
FEW_SHADED = 3  # cells; so few with strokes may be smudges
MOST_WRONG = 0.2  # of a player's signs; decorations lie on filled cells far more often
FEWEST_SIGNS = 2  # a lone one may be a speck
MOST_SPECKS = 0.04  # of the cells; newsprint has fewer, so more faint signs are a player's
SIGN_LIKENESS = 0.6  # the correlation of a sloppy sign with its kind; a cross and a dot have less
LEAST_SIGN_SHARE = 0.25  # of the commonest sign; a player keeps to one or two


class Marks(NamedTuple):
    """What was read in a grid."""

    picture: Picture
    """The marks that are beyond doubt. Every other cell is undecided."""
    doubtful: dict[Cell, int]
    """For each doubtful cell, the mark that it may have."""

    def support(self, puzzle: Puzzle) -> int:
        """How well the marks fit the puzzle's clues. It is negative if most do not."""
        return _support(np.array(self.picture.cells), puzzle)

    def saved(self, puzzle: Puzzle) -> Picture | None:
        """The marks as a saved game, or None if there are none.

        It has a doubtful mark only if the clues force that very mark, which then cannot mislead.
        """
        saved = self.picture
        if self.doubtful:
            forced = _forced(puzzle)
            saved = painted(saved, {c: m for c, m in self.doubtful.items() if forced[c] == m})
        # On an untouched page, a doubtful sign is more likely a speck.
        is_played = self.picture.undecided < puzzle.width * puzzle.height
        return saved if is_played or max(map(max, saved)) > EMPTY else None


class _Reading(NamedTuple):
    """A mark or `UNKNOWN` for each cell, which of them are doubtful, and how likely it all is."""

    marks: Array
    doubtful: Array
    score: int


def marks_in(cells: CellSamples, white: Array, puzzle: Puzzle) -> Marks:
    """The marks on a puzzle's grid. `white` is what white looks like in each cell."""
    readings = (
        reading._replace(score=reading.score + USUAL_BONUS * (kind is cells.kinds[0]))
        for kind in cells.kinds
        for reading in _fills(cells, cells.paper(kind), white, puzzle)
    )
    marks, doubtful = _with_signs(cells, max(readings, key=lambda each: each.score), puzzle)
    return Marks(
        _picture(np.where(doubtful, UNKNOWN, marks), puzzle),
        {(row, col): int(marks[row, col]) for row, col in np.argwhere(doubtful).tolist()},
    )


def _fills(cells: CellSamples, paper: Array, white: Array, puzzle: Puzzle) -> Iterator[_Reading]:
    """The ways to read the fills on this paper, one for each colour that they may have."""
    # With the paper's brightness evened out, a fill has one colour in the light and in a shadow.
    brightness = np.maximum(paper.max(axis=-1, keepdims=True), LEAST_BRIGHTNESS)
    light = brightness / brightness.max()
    colours, paper = cells.colours / light, paper / light
    tinted = contrast(colours, paper) > FAINTEST_FILL
    is_bold = tinted & (cells.shaded | (_depth(colours, paper) > MOST_HIGHLIGHT_DEPTH))
    if puzzle.is_coloured:
        inks = nearest_inks(cells.colours / white, puzzle.palette)
        rgbs = np.array([channels(colour.rgb) for colour in puzzle.palette])
        marks, doubtful = _fills_of(cells, colours, paper, rgbs[inks] / 255 * white / light)
        marks = np.where(marks == FILLED, inks, UNKNOWN)
        yield _Reading(marks, doubtful, _support(marks, puzzle) + USUAL_BONUS)
        return

    # On a photo, a faint tint is more likely a shadow.
    faintest = FAINTEST_FILL if np.ptp(light) < SAME_COLOUR else FILL_CONTRAST
    for kind in kinds_of(colours, is_bold | (contrast(colours, paper) > faintest)):
        marks, doubtful = _fills_of(cells, colours, paper, np.median(colours[kind], axis=0))
        support = _support(marks, puzzle)
        if is_bold[kind].mean() > 1 / 2:
            yield _Reading(marks, doubtful, support + USUAL_BONUS)
        elif cells.crossed[kind].all():  # pale discs are usually signs, but tiles can be round too
            yield _Reading(marks, doubtful, support - 2 * USUAL_BONUS)
        elif _is_highlight(kind, tinted, puzzle):
            continue
        elif support > 0 and kind.sum() > 1:
            yield _Reading(marks, doubtful, support)
        elif kind.sum() <= FEW_PALE:  # a cursor, or a player's first fills
            yield _Reading(marks, marks == FILLED, 0)
    yield _Reading(np.full(tinted.shape, UNKNOWN), np.zeros_like(tinted), -int(is_bold.sum()))


def _fills_of(cells: CellSamples, colours: Array, paper: Array, fill: Array) -> tuple[Array, Array]:
    """The cells that may have this `fill`, as marks, and which of those are doubtful."""
    tints, highlights = _highlights(cells, colours, paper, fill)
    paper = paper + tints
    tinted = contrast(colours, paper) > FAINTEST_FILL
    share = _share(colours, paper, fill)
    is_sure = share > np.where(highlights == 1, HIGHLIGHTED_FILL, SURELY_FILL)
    if np.sum(cells.shaded & tinted) > max(SHADED_SHARE * np.sum(is_sure), FEW_SHADED):
        # A pencil's pressure varies, and a smooth cell that is no darker may be in a shadow.
        is_sure = cells.shaded | (is_sure & (cells.marked | (share > SMOOTH_FILL)))
        is_sure &= contrast(colours, paper) > SAME_COLOUR
        tinted, share = tinted | cells.shaded, np.where(cells.shaded, 1, share)
    is_fill = tinted & (is_sure | ((share > SURELY_PAPER) & ~cells.crossed))
    return np.where(is_fill, FILLED, UNKNOWN), is_fill & ~is_sure


def _highlights(
    cells: CellSamples, colours: Array, paper: Array, fill: Array
) -> tuple[Array, Array]:
    """What a cursor's lines add to the paper's colour in each cell, and how many cross the cell."""
    shares = np.where(cells.shaded, 1, _share(colours, paper, fill))
    tinted = contrast(colours, paper) > SAME_COLOUR
    tints, counts = np.zeros_like(paper), np.zeros(tinted.shape)
    for line in _lines(tinted):
        barest = shares[line].argmin()
        if tinted[line].all() and shares[line][barest] < SURELY_FILL:
            tints[line] += (colours - paper)[line][barest]
            counts[line] += 1
    if np.mean(counts > 0) > MOST_HIGHLIGHTED:
        return 0 * tints, 0 * counts
    tints[counts > 1] *= TWO_HIGHLIGHTS
    return tints, counts


def _with_signs(cells: CellSamples, fills: _Reading, puzzle: Puzzle) -> tuple[Array, Array]:
    """The marks and the doubtful cells, once the signs in the unfilled cells are read too."""
    marks, doubtful = fills.marks.copy(), fills.doubtful.copy()
    is_signed = cells.crossed | (cells.written & (cells.signs == Sign.OTHER))
    signs = np.where(is_signed & (marks == UNKNOWN), cells.signs, Sign.NONE)
    if signs.any():
        usual = np.bincount(signs[signs > Sign.NONE]).argmax()
        is_open = (marks == UNKNOWN) | doubtful
        is_open &= ~np.isin(cells.signs, [Sign.SQUARE, Sign.DECORATION])
        alike = is_open & look_like(cells.ink, signs == usual, SIGN_LIKENESS)
        signs[alike], marks[alike], doubtful[alike] = usual, UNKNOWN, False
    kinds = [signs == sign for sign in np.unique(signs) if sign != Sign.NONE]
    kinds.sort(key=np.count_nonzero, reverse=True)
    for kind in kinds:
        as_empty, as_filled = (
            _support(np.where(kind, m, UNKNOWN), puzzle) for m in (EMPTY, FILLED)
        )
        are_specks = np.sum(kind & cells.written) < FEWEST_SIGNS and kind.mean() < MOST_SPECKS
        is_common = kind.sum() >= max(FEWEST_SIGNS, LEAST_SIGN_SHARE * kinds[0].sum())
        is_common &= not are_specks or (signs[kind] == Sign.DISC).all()
        may_fill = not puzzle.is_coloured and not (marks == FILLED).any()
        if may_fill and as_empty < 0 and as_filled > USUAL_BONUS:  # some players fill with a cross
            marks[kind] = FILLED
        elif (signs[kind] == Sign.CROSS).all() or (is_common and _lie_on_empty_cells(kind, puzzle)):
            marks[kind] = EMPTY
        else:
            marks[kind & cells.written] = EMPTY
            doubtful |= kind & cells.written
    return marks, doubtful


def _lie_on_empty_cells(kind: Array, puzzle: Puzzle) -> bool:
    """Whether these cells can be empty, but for a player's slip or two."""
    return bool(np.sum(_forced(puzzle)[kind] > EMPTY) <= max(1, MOST_WRONG * kind.sum()))


def _forced(puzzle: Puzzle) -> Array:
    """The cells that line logic decides. It decides none if the clues contradict each other."""
    board = Board.start(puzzle)
    if propagate(board, Budget()):
        board = Board.start(puzzle)
    return np.array(board.picture().cells)


def _support(marks: Array, puzzle: Puzzle) -> int:
    """The marks in lines that can still meet their clue, less those in lines that cannot."""
    board = Board.of_picture(puzzle, _picture(marks, puzzle))
    return sum(
        int(np.sum(marks[cells] != UNKNOWN)) * (1 if narrow(line.blocks, masks, line.size) else -1)
        for line, masks, cells in zip(puzzle.lines, board.masks, _lines(marks), strict=True)
    )


def _is_highlight(kind: Array, tinted: Array, puzzle: Puzzle) -> bool:
    """Whether these cells keep to lines that are tinted throughout, though no clue fills one."""
    covered, overfilled = np.zeros_like(kind), False
    for line, cells in zip(puzzle.lines, _lines(kind), strict=True):
        if tinted[cells].all():
            covered[cells] = True
            overfilled |= sum(block.shortest for block in line.blocks) < line.size
    return overfilled and bool(covered[kind].all())


def _lines(table: Array) -> list[tuple[int | slice, int | slice]]:
    """The index of each row of a table, and then of each column."""
    height, width = table.shape
    return [*(np.s_[row, :] for row in range(height)), *(np.s_[:, col] for col in range(width))]


def _picture(marks: Array, puzzle: Puzzle) -> Picture:
    return Picture(tuple(map(tuple, marks.tolist())), puzzle.palette)


def _share(colours: Array, paper: Array, fill: Array) -> Array:
    """How far each colour is from the paper, where the fill is at 1."""
    from_paper, from_fill = (np.linalg.norm(colours - end, axis=-1) for end in (paper, fill))
    return np.asarray(from_paper / np.maximum(from_paper + from_fill, 1))


def _depth(colours: Array, paper: Array) -> Array:
    """How far each colour is from the paper, as a share of the way to black or to white."""
    shade, level = colours @ LUMA, paper @ LUMA
    room = np.where(shade < level, level, 255 - level)
    return np.asarray(np.abs(shade - level) / np.maximum(room, 1))
