"""Cutting a band's ink into numerals: the pieces that each hold one number.

Nothing here is final. Where a gap may or may not part two numbers, or a mark may or may not belong
to the clue, a numeral carries the odds, and the puzzle has the last word.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from cpmodels.nonogram.scanning.bands import Band
from cpmodels.nonogram.scanning.lattice import Array

INKED = 0.38  # of a digit's darkness
SHORTEST, TALLEST = 0.62, 1.4  # of the usual digit; commas and specks are shorter
SPACING = (1.2, 1.85)
"""In widths of a digit, from one digit's middle to the next: where a space may begin to show."""
ODDS_PER_WIDTH = 40  # so a spacing a tenth of a width off the threshold is 50 to 1
SURE, UNSURE = 12.0, 3.0  # log odds


@dataclass
class Numeral:
    """The ink of one number. All odds are logarithms."""

    ink: Array
    """Upright, and cropped tight."""
    centre: tuple[float, float]
    """As the lattice's row and column."""
    tint: Array
    pen: Array
    """The colours behind it and of it."""
    on_tile: bool
    belongs: float
    """The odds that it is a part of the clue, and not of a title, say."""
    whole: float
    """The odds that it is one number, and not two."""
    apart: float
    """The odds that the next numeral, in reading order, is not more of the same number."""


class _Blob(NamedTuple):
    """A rectangle of the band, from `near` to `far` outward."""

    near: int
    far: int
    start: int
    end: int

    def joined(self, other: "_Blob") -> "_Blob":
        near, start = min(self.near, other.near), min(self.start, other.start)
        return _Blob(near, max(self.far, other.far), start, max(self.end, other.end))


def numerals_of(band: Band) -> list[list[Numeral]]:
    """Each line's numerals, in reading order."""
    return _Cutter(band).numerals()


class _Cutter:
    def __init__(self, band: Band) -> None:
        self.band = band
        self.mask, pieces = _pieces(band)
        strips = [_overlaps_joined(strip) for strip in pieces]
        nearest = [blob for strip in strips for blob in strip if blob.near < 1.5 * band.cell]
        heights = [self._height(blob) for blob in nearest if self._height(blob) > band.cell / 8]
        self.height = float(np.percentile(heights or [band.cell], 60))
        """Of a digit."""
        self.strips = [self._glyphs(strip) for strip in strips]
        widths = [(b.far - b.near) / self.height for strip in self.strips for b in strip[:4]]
        single = [width for width in widths if 0.48 < width < 0.95]  # neither a 1 nor two digits
        self.width = self.height * float(np.median(single or [0.66]))
        self.space = self._space()

    def numerals(self) -> list[list[Numeral]]:
        cell = self.band.cell
        numbers = [self._numbers(strip) for strip in self.strips]
        gaps = [b.near - a.far for n in numbers for (a, _, _), (b, _, _) in pairwise(n[:3])]
        # Low percentiles, since the gaps before a title or a timer are among these.
        usual_gap = float(np.percentile(gaps or [cell], 35 if self.band.holds_rows else 15))
        usual_gap = min(usual_gap, cell if self.band.holds_rows else 1.1 * cell - self.height)
        starts = np.array([strip[0][0].near for strip in numbers if strip] or [0])
        first = float(np.percentile(starts, 25))
        # Some pages align their clues away from the grid, so the short ones start far out.
        latest = first + self.height
        if np.mean(starts > latest) > 0.35 and first < cell:
            for strip in numbers:  # but no further than the longest clue reaches
                reached = first
                for blob, _, _ in strip:
                    if blob.near - reached < usual_gap + self.height / 2:
                        reached, latest = blob.far, max(latest, blob.near)
        return [self._clue(strip, latest, usual_gap) for strip in numbers]

    def _height(self, blob: _Blob) -> int:
        return blob.end - blob.start if self.band.holds_rows else blob.far - blob.near

    def _glyphs(self, strip: list[_Blob]) -> list[_Blob]:
        """In a row, digits. In a column, whole numbers."""
        glyphs: list[_Blob] = []
        for blob in strip:
            if self.band.holds_rows:
                glyphs.append(blob)
            elif glyphs and blob.far - glyphs[-1].near < 1.12 * self.height:  # a broken digit
                glyphs[-1] = glyphs[-1].joined(blob)
            else:  # blur can run one number into the one below
                count = max(1, int(self._height(blob) / self.height / 1.1 + 0.3))
                cuts = np.linspace(blob.near, blob.far, count + 1).round().astype(int)
                glyphs += [blob._replace(near=near, far=far) for near, far in pairwise(cuts)]
        return [blob for blob in glyphs if self._height(blob) > SHORTEST * self.height]

    def _spacing(self, inner: _Blob, outer: _Blob) -> float:
        """From one digit's middle to the next, which a narrow 1 changes less than the gap."""
        halves = sum(min(blob.far - blob.near, self.width) for blob in (inner, outer)) / 2
        return (outer.near - inner.far + halves) / self.width

    def _space(self) -> float:
        """The spacing that parts numbers: the middle of the widest range in which none falls."""
        spacings = [self._spacing(*pair) for strip in self.strips for pair in pairwise(strip[:8])]
        low, high = SPACING
        marks = sorted([low, high, *(spacing for spacing in spacings if low < spacing < high)])
        return sum(max(pairwise(marks), key=lambda pair: pair[1] - pair[0])) / 2

    def _parted(self, inner: _Blob, outer: _Blob) -> float:
        """The odds that two neighbours are of different numbers."""
        band = self.band
        if not band.holds_rows:
            return math.inf
        odds = ODDS_PER_WIDTH * (self._spacing(inner, outer) - self.space)
        boxes = np.searchsorted(band.walls, [(b.near + b.far) / 2 for b in (inner, outer)])
        if boxes[0] != boxes[1]:
            return math.inf if band.boxes else SURE
        if band.is_tinted:
            return -math.inf
        # One short box to a line can look like one box to a number.
        return min(odds, 0) - 2 * UNSURE if band.boxes else odds

    def _numbers(self, strip: list[_Blob]) -> list[tuple[_Blob, float, float]]:
        """Each number, with the odds that it is whole, and that it is apart from the one before."""
        numbers: list[tuple[_Blob, float, float]] = []
        for inner, outer in zip([None, *strip], strip, strict=False):
            parted = self._parted(inner, outer) if inner else math.inf
            if parted > 0:
                numbers.append((outer, math.inf, parted))
            else:
                blob, whole, apart = numbers.pop()
                numbers.append((blob.joined(outer), min(whole, -parted), apart))
        return numbers

    def _clue(
        self, numbers: list[tuple[_Blob, float, float]], latest: float, usual_gap: float
    ) -> list[Numeral]:
        """The numbers outward from the grid, up to the first that seems to be something else."""
        band, aparts, reached = self.band, [], 0
        clue: list[Numeral] = []
        for blob, whole, apart in numbers:
            expected = reached + usual_gap if clue else latest
            gap = (blob.near - expected) / self.height
            is_beyond = band.is_framed and band.boxes * band.cell < (blob.near + blob.far) / 2
            is_behind_rule = not len(band.walls) and bool(
                clue and band.edges[reached + 3 : blob.near - 2].max(initial=0) > 0.8
            )
            is_odd = abs(math.log(self._height(blob) / self.height)) > math.log(1.25)
            is_far = gap > (1 if band.holds_rows else 0.7)
            if self._height(blob) > TALLEST * self.height and (clue or is_far):
                break
            if gap > 2.5 or (is_beyond and is_far):
                break
            if is_far or is_behind_rule or (is_beyond and not band.is_tinted):
                belongs = -2 * UNSURE
            else:
                belongs = UNSURE if is_odd else SURE
            clue.append(self._numeral(blob, belongs, whole))
            aparts.append(apart)
            reached = blob.far
            if belongs < 0:
                break
        if band.side in ("bottom", "right"):
            aparts = [*aparts[1:], math.inf]
        for numeral, apart in zip(clue, aparts, strict=False):
            numeral.apart = apart
        return clue[::-1] if band.side in ("top", "left") else clue

    def _numeral(self, blob: _Blob, belongs: float, whole: float) -> Numeral:
        band = self.band
        box = np.s_[max(blob.start - 1, 0) : blob.end + 1, max(blob.near - 1, 0) : blob.far + 1]
        ink = band.ink[box] * cv2.dilate(self.mask[box], np.ones((5, 5), np.uint8))
        ink = np.clip(ink / max(np.percentile(ink, 97), INKED), 0, 1).astype(np.float32)
        middle = (blob.start + blob.end) // 2, (blob.near + blob.far) // 2
        reach = round(0.6 * self.height)
        around = tuple(slice(max(at - reach, 0), at + reach + 1) for at in middle)
        is_paper = band.ink[around] <= np.percentile(band.ink[around], 40)
        return Numeral(
            ink=np.ascontiguousarray(band.upright(ink)),
            centre=band.position(*middle),
            tint=np.median(band.pixels[around][is_paper], axis=0),
            pen=np.median(band.pixels[box][ink >= 0.9 * ink.max()], axis=0),
            on_tile=band.is_tinted,
            belongs=belongs,
            whole=whole,
            apart=math.inf,
        )


def components(mask: Array) -> tuple[Array, Array]:
    """Each pixel's connected piece, and each piece's left, top, width, height and area."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return labels, boxes


def _pieces(band: Band) -> tuple[Array, list[list[_Blob]]]:
    """The connected pieces of ink in each strip, without specks or what is left of the rules."""
    cell = band.cell
    mask = (band.ink > INKED).view(np.uint8)
    labels, boxes = components(mask)
    borders = np.s_[::cell]  # part the numbers of neighbouring lines where they touch
    mask[borders][boxes[labels[borders], cv2.CC_STAT_HEIGHT] > cell] = 0
    labels, boxes = components(mask)
    count = len(boxes)
    is_dark = np.bincount(labels[band.ink > 0.55], minlength=count) > 0
    is_kept = np.zeros(count, np.uint8)
    strips: list[list[_Blob]] = [[] for _ in range(band.lines)]
    for label, (near, start, length, breadth, area) in enumerate(boxes.tolist()[1:], 1):
        line, offset = divmod(start + breadth / 2, cell)
        on_border = min(offset, cell - offset) + breadth / 2 < 0.13 * cell
        to_wall = np.abs(np.append(band.walls, 0) - near - length / 2).min()
        on_wall = to_wall + length / 2 < 0.11 * cell
        is_rule = breadth > 0.88 * cell and length < 0.15 * cell
        if length > 3 * breadth and breadth < 0.2 * cell:  # in a column, so is a 1
            is_rule |= length > (0.35 if band.holds_rows else 0.85) * cell
        is_speck = area < cell * cell / 300 or (not is_dark[label] and area < cell * cell / 60)
        if not (on_border or on_wall or is_rule or is_speck):
            is_kept[label] = 1
            strips[int(line)].append(_Blob(near, near + length, start, start + breadth))
    return is_kept[labels], strips


def _overlaps_joined(pieces: list[_Blob]) -> list[_Blob]:
    blobs: list[_Blob] = []
    for piece in sorted(pieces):
        if blobs and piece.near < blobs[-1].far:
            blobs[-1] = blobs[-1].joined(piece)
        else:
            blobs.append(piece)
    return blobs
