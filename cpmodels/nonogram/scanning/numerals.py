"""Cutting a band's ink into numerals: the pieces that each hold one number.

A gap may or may not part two numbers, and a mark may or may not belong to the clue. Neither is
settled here. Each numeral carries the log odds, and `choosing` decides by what has a solution.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from cpmodels.nonogram.scanning.bands import Band, ranked
from cpmodels.nonogram.scanning.fading import FIRST_NUMBER_DEPTH, LEAST_HEIGHT, SAME_HEIGHT
from cpmodels.nonogram.scanning.pixels import Array, components

# Log odds. `transcripts` tries the other reading only below its `MOST_COST`, which is 8.
SURE = 12.0  # never read otherwise
LIKELY = 6.0  # read otherwise if the puzzle needs it
UNSURE = 3.0  # read otherwise first
ODDS_PER_WIDTH = 40  # so a spacing that is a tenth of a digit's width from the limit is 50 to 1

# Ink, as shares of a digit's darkness.
INKED = 0.38  # under a half, so that a thin stroke stays in one piece when it is blurred
DARK = 0.55  # every digit has some ink this dark, but a smudge has none
FRINGE = 5  # pixels; a kernel that keeps the soft edges of strokes, which are fainter than `INKED`
PEN = 0.9  # the middle of a stroke, whose colour is not mixed with the paper's
STROKE_PERCENTILE = 97  # of a numeral's pixels; falls on its strokes, but not on one dark speck
PAPER_PERCENTILE = 40  # of the pixels around a numeral; even bold digits leave this much bare

# Pieces of ink that are no digits. Lengths are in cells.
BORDER_REACH, WALL_REACH = 0.13, 0.11  # what lies wholly this near to a rule is a part of it
CROSS_RULE_BREADTH, CROSS_RULE_LENGTH = 0.88, 0.15  # across the whole strip, and thin
RULE_BREADTH, RULE_SLENDERNESS = 0.2, 3  # along the strip, thin, and this many times as long
RULE_LENGTH_IN_ROW = 0.35  # no digit lies flat, so even a short dash is a rule
RULE_LENGTH_IN_COLUMN = 0.85  # here a rule looks like a 1, unless it is taller than any digit
SPECK_AREA, SMUDGE_AREA = 1 / 500, 1 / 60  # square cells; a faint piece must be larger to count

# The usual digit of a band.
HEIGHT_PERCENTILE = 60  # above the middle, since broken digits and commas are short
WIDTH_SAMPLE, GAP_SAMPLE, SPACING_SAMPLE = 4, 3, 8  # from each strip; further out may be a title

# Lengths in heights of the usual digit.
SHORTEST, TALLEST = 0.62, 1.4  # commas and specks are shorter, and headings taller
NARROWEST, WIDEST = 0.48, 0.95  # a 1 is narrower, and two digits are wider
USUAL_WIDTH = 0.66  # of a digit in common fonts, for a band that has only 1s
BROKEN_DIGIT = 1.12  # pieces in a column that together are no taller are one digit
STACKED_PITCH = 1.1  # from one number of a column to the next, where blur has joined them
STACKED_ROUNDING = 0.3  # under a half, so that one tall digit is not cut in two
FAR_IN_ROW, FAR_IN_COLUMN = 1, 0.7  # this much beyond the usual gap, ink may not be of the clue
TOO_FAR = 2.5  # and this much beyond, it is not
TINT_REACH = 0.6  # from a numeral's middle; past its ink, but still inside its box

# In widths of a digit, from one digit's middle to the next. A smaller spacing is within a number,
# and a larger one is between two. In this range it depends on the font.
SPACING = (1.2, 1.85)
WIDEST_JOINT = 1.38  # a monospaced font sets the digits of one number nearly this far apart
NARROWEST_SPACE = 0.2  # with less between its numbers, no one could read a clue
SPACE_PERCENTILE = 60  # of the spacings; falls between numbers, even if many have two digits

# The usual gap between numbers is a low percentile, as the gaps before a title are among them.
# Titles and timers mostly stand above the columns.
GAP_PERCENTILE_IN_ROWS, GAP_PERCENTILE_IN_COLUMNS = 35, 15
MOST_COLUMN_PITCH = 1.1  # cells from one number to the next; a little more than a box
START_PERCENTILE = 25  # of the depths at which clues start; low, since short ones may start late
LATE_SHARE = 0.35  # if more clues start late, they are aligned to the far edge of the band
FRAME_SHARE = 0.8  # of the strips; a rule across this many is the frame around the clues


@dataclass
class Numeral:
    """The ink of one number, and the log odds that it was cut out rightly."""

    ink: Array
    """Upright, and cropped tight."""
    centre: tuple[float, float]
    """As the lattice's row and column."""
    tint: Array
    """The colour behind it."""
    pen: Array
    """The colour of its ink."""
    on_tile: bool
    belongs: float
    """The odds that it is a part of the clue, and not of a title, say."""
    joints: tuple[float, ...]
    """For each gap in it, in reading order, the odds that it does not part two numbers."""
    apart: float
    """The odds that the next numeral, in reading order, is a different number."""


class _Blob(NamedTuple):
    """A rectangle of the band: `near` to `far` in depth, and `start` to `end` across the strips."""

    near: int
    far: int
    start: int
    end: int

    def joined(self, other: "_Blob") -> "_Blob":
        near, start = min(self.near, other.near), min(self.start, other.start)
        return _Blob(near, max(self.far, other.far), start, max(self.end, other.end))


class _Cut(NamedTuple):
    """Where one number is, with the log odds of its joints, and of the gap before it."""

    blob: _Blob
    joints: tuple[float, ...]
    apart: float


def numerals_of(band: Band) -> list[list[Numeral]]:
    """Each line's numerals, in reading order."""
    return _Cutter(band).numerals()


class _Cutter:
    """Measures a band's usual digit and space, and cuts its strips by them."""

    def __init__(self, band: Band) -> None:
        self.band = band
        self.mask, pieces = _pieces(band)
        strips = [_overlaps_joined(strip) for strip in pieces]
        cell, depth = band.cell, FIRST_NUMBER_DEPTH * band.cell
        legible = ([b for b in strip if self._height(b) > LEAST_HEIGHT * cell] for strip in strips)
        heights = [self._height(strip[0]) for strip in legible if strip and strip[0].near < depth]
        self.height = float(np.percentile(heights or [cell], HEIGHT_PERCENTILE))
        """The height of the usual digit, in pixels."""
        self.strips = [self._glyphs(strip) for strip in strips]
        sample = [blob for strip in self.strips for blob in strip[:WIDTH_SAMPLE]]
        widths = [(blob.far - blob.near) / self.height for blob in sample]
        single = [width for width in widths if NARROWEST < width < WIDEST]
        self.width = self.height * float(np.median(single or [USUAL_WIDTH]))
        pairs = [pair for strip in self.strips for pair in pairwise(strip[:SPACING_SAMPLE])]
        self.is_tabular = self._scatter(pairs, True) <= self._scatter(pairs, False)
        """Whether the font gives a 1 as much room as any other digit."""
        self.space = _space([self._spacing(*pair, self.is_tabular) for pair in pairs])

    def numerals(self) -> list[list[Numeral]]:
        numbers = [self._numbers(strip) for strip in self.strips]
        usual_gap = self._usual_gap(numbers)
        latest = self._latest_start(numbers, usual_gap)
        return [self._clue(strip, latest, usual_gap) for strip in numbers]

    def _usual_gap(self, numbers: list[list[_Cut]]) -> float:
        """The pixels between one number of a clue and the next."""
        cell = self.band.cell
        pairs = (pair for strip in numbers for pair in pairwise(strip[:GAP_SAMPLE]))
        gaps = [outer.blob.near - inner.blob.far for inner, outer in pairs] or [cell]
        if self.band.holds_rows:
            return min(float(np.percentile(gaps, GAP_PERCENTILE_IN_ROWS)), cell)
        widest = MOST_COLUMN_PITCH * cell - self.height
        return min(float(np.percentile(gaps, GAP_PERCENTILE_IN_COLUMNS)), widest)

    def _latest_start(self, numbers: list[list[_Cut]], usual_gap: float) -> float:
        """The greatest depth at which a clue is expected to start."""
        starts = np.array([strip[0].blob.near for strip in numbers if strip] or [0])
        first = float(np.percentile(starts, START_PERCENTILE))
        latest = first + self.height
        # Where clues are aligned away from the grid, one may start as far out as any reaches.
        if np.mean(starts > latest) > LATE_SHARE and first < self.band.cell:
            for strip in numbers:
                reached = first
                for blob, _, _ in strip:
                    if blob.near - reached < usual_gap + self.height / 2:
                        reached, latest = blob.far, max(latest, blob.near)
        return latest

    def _height(self, blob: _Blob) -> int:
        return blob.end - blob.start if self.band.holds_rows else blob.far - blob.near

    def _glyphs(self, strip: list[_Blob]) -> list[_Blob]:
        """The digits of a row's strip, or the whole numbers of a column's."""
        glyphs: list[_Blob] = []
        for blob in strip:
            if self.band.holds_rows:
                glyphs.append(blob)
            elif glyphs and blob.far - glyphs[-1].near < BROKEN_DIGIT * self.height:
                glyphs[-1] = glyphs[-1].joined(blob)
            else:  # blur can run one number into the one below
                stacked = self._height(blob) / self.height / STACKED_PITCH
                count = max(1, int(stacked + STACKED_ROUNDING))
                cuts = np.linspace(blob.near, blob.far, count + 1).round().astype(int)
                glyphs += [blob._replace(near=near, far=far) for near, far in pairwise(cuts)]
        return [blob for blob in glyphs if self._height(blob) > SHORTEST * self.height]

    def _spacing(self, inner: _Blob, outer: _Blob, is_tabular: bool) -> float:
        """The distance between two digits' middles, as it would be if neither were a narrow 1."""
        halves = sum(min(blob.far - blob.near, self.width) for blob in (inner, outer)) / 2
        return (outer.near - inner.far + (halves if is_tabular else self.width)) / self.width

    def _scatter(self, pairs: list[tuple[_Blob, _Blob]], is_tabular: bool) -> float:
        """How uneven the spacings are, if the font is of this kind."""
        spacings = np.array([self._spacing(*pair, is_tabular) for pair in pairs] or [0])
        return float(np.minimum(np.abs(spacings - np.median(spacings)), NARROWEST_SPACE).sum())

    def _parted(self, inner: _Blob, outer: _Blob) -> float:
        """The odds that two neighbours are of different numbers."""
        band = self.band
        if not band.holds_rows:
            return math.inf
        odds = ODDS_PER_WIDTH * (self._spacing(inner, outer, self.is_tabular) - self.space)
        boxes = np.searchsorted(band.walls, [(b.near + b.far) / 2 for b in (inner, outer)])
        if boxes[0] != boxes[1]:
            return math.inf if band.boxes else SURE
        if band.is_tinted:
            return -math.inf
        # Digits in one box are one number, unless the box is really for the whole clue.
        return min(odds, 0) - LIKELY if band.boxes else odds

    def _joints_in(self, blob: _Blob) -> tuple[float, ...]:
        """A joint if a row's glyph is wide enough to be two, which blur or a stroke has joined."""
        is_wide = blob.far - blob.near > WIDEST * self.height
        return (LIKELY,) if is_wide and self.band.holds_rows and not len(self.band.walls) else ()

    def _numbers(self, strip: list[_Blob]) -> list[_Cut]:
        """A strip's digits, grouped into their likeliest numbers."""
        numbers: list[_Cut] = []
        for inner, outer in zip([None, *strip], strip, strict=False):
            parted = self._parted(inner, outer) if inner else math.inf
            if parted > 0:
                numbers.append(_Cut(outer, self._joints_in(outer), parted))
            else:
                blob, joints, apart = numbers.pop()
                numbers.append(_Cut(blob.joined(outer), (*joints, -parted), apart))
        return numbers

    def _clue(self, numbers: list[_Cut], latest: float, usual_gap: float) -> list[Numeral]:
        """The numbers outward from the grid, up to the first that seems to be something else."""
        band, aparts, reached = self.band, [], 0
        clue: list[Numeral] = []
        for blob, joints, apart in numbers:
            expected = reached + usual_gap if clue else latest
            gap = (blob.near - expected) / self.height
            is_beyond = band.is_framed and band.boxes * band.cell < (blob.near + blob.far) / 2
            is_behind_rule = not len(band.walls) and bool(
                clue and band.edges[reached + 3 : blob.near - 2].max(initial=0) > FRAME_SHARE
            )
            is_odd = abs(math.log(self._height(blob) / self.height)) > math.log(SAME_HEIGHT)
            is_far = gap > (FAR_IN_ROW if band.holds_rows else FAR_IN_COLUMN)
            if self._height(blob) > TALLEST * self.height and (clue or is_far):
                break
            if gap > TOO_FAR or (is_beyond and is_far):
                break
            if is_far or is_behind_rule or (is_beyond and not band.is_tinted):
                belongs = -LIKELY
            else:
                belongs = UNSURE if is_odd else SURE
            clue.append(self._numeral(blob, belongs, joints))
            aparts.append(apart)
            reached = blob.far
            if belongs < 0:
                break
        if band.side in ("bottom", "right"):
            aparts = [*aparts[1:], math.inf]
        for numeral, apart in zip(clue, aparts, strict=False):
            numeral.apart = apart
        return clue[::-1] if band.side in ("top", "left") else clue

    def _numeral(self, blob: _Blob, belongs: float, joints: tuple[float, ...]) -> Numeral:
        band = self.band
        box = np.s_[max(blob.start - 1, 0) : blob.end + 1, max(blob.near - 1, 0) : blob.far + 1]
        ink = band.ink[box] * cv2.dilate(self.mask[box], np.ones((FRINGE, FRINGE), np.uint8))
        stroke = max(float(ranked(ink.ravel(), STROKE_PERCENTILE)), INKED)
        ink = np.clip(ink / stroke, 0, 1).astype(np.float32)
        middle = (blob.start + blob.end) // 2, (blob.near + blob.far) // 2
        reach = round(TINT_REACH * self.height)
        around = tuple(slice(max(at - reach, 0), at + reach + 1) for at in middle)
        is_paper = band.ink[around] <= ranked(band.ink[around].ravel(), PAPER_PERCENTILE)
        return Numeral(
            ink=np.ascontiguousarray(band.upright(ink)),
            centre=band.position(*middle),
            tint=ranked(band.pixels[around][is_paper], 50),
            pen=ranked(band.pixels[box][ink >= PEN * ink.max()], 50),
            on_tile=band.is_tinted,
            belongs=belongs,
            joints=joints[::-1] if band.side == "left" else joints,
            apart=math.inf,
        )


def _space(spacings: list[float]) -> float:
    """The spacing that parts numbers: the middle of the widest range in which none falls.

    Few numbers have two digits, so the range lies below most of the spacings, unless those could
    all be within numbers.
    """
    low, high = SPACING
    if spacings and (usual := float(np.percentile(spacings, SPACE_PERCENTILE))) > WIDEST_JOINT:
        low, high = min(low, usual - 2 * NARROWEST_SPACE), min(high, usual)
    marks = sorted([low, high, *(spacing for spacing in spacings if low < spacing < high)])
    return sum(max(pairwise(marks), key=lambda pair: pair[1] - pair[0])) / 2


def _pieces(band: Band) -> tuple[Array, list[list[_Blob]]]:
    """The connected pieces of ink in each strip, without specks or what is left of the rules."""
    cell = band.cell
    mask = (band.ink > INKED).view(np.uint8)
    labels, boxes = components(mask)
    borders = np.s_[::cell]  # part the numbers of neighbouring lines where they touch
    mask[borders][boxes[labels[borders], cv2.CC_STAT_HEIGHT] > cell] = 0
    labels, boxes = components(mask)
    count = len(boxes)
    rule_length = RULE_LENGTH_IN_ROW if band.holds_rows else RULE_LENGTH_IN_COLUMN
    is_dark = np.bincount(labels[band.ink > DARK], minlength=count) > 0
    is_kept = np.zeros(count, np.uint8)
    strips: list[list[_Blob]] = [[] for _ in range(band.lines)]
    for label, (near, start, length, breadth, area) in enumerate(boxes.tolist()[1:], 1):
        line, offset = divmod(start + breadth / 2, cell)
        on_border = min(offset, cell - offset) + breadth / 2 < BORDER_REACH * cell
        to_wall = np.abs(np.append(band.walls, 0) - near - length / 2).min()
        on_wall = to_wall + length / 2 < WALL_REACH * cell
        is_rule = breadth > CROSS_RULE_BREADTH * cell and length < CROSS_RULE_LENGTH * cell
        if length > RULE_SLENDERNESS * breadth and breadth < RULE_BREADTH * cell:
            is_rule |= length > rule_length * cell
        is_speck = area < (SPECK_AREA if is_dark[label] else SMUDGE_AREA) * cell * cell
        if not (on_border or on_wall or is_rule or is_speck):
            is_kept[label] = 1
            strips[int(line)].append(_Blob(near, near + length, start, start + breadth))
    return is_kept[labels], strips


def _overlaps_joined(pieces: list[_Blob]) -> list[_Blob]:
    """A strip's pieces from the grid outward, with those at the same depth joined."""
    blobs: list[_Blob] = []
    for piece in sorted(pieces):
        if blobs and piece.near < blobs[-1].far:
            blobs[-1] = blobs[-1].joined(piece)
        else:
            blobs.append(piece)
    return blobs
