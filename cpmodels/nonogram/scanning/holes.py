"""Finding the grids on a page.

The rules of a grid enclose holes of like size. Walking from one hole to its neighbours gives each
a row and a column, however the page is tilted or bent.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from cpmodels.nonogram.scanning.frames import extended
from cpmodels.nonogram.scanning.lattice import Lattice, in_squares, rescaled
from cpmodels.nonogram.scanning.pixels import Array

# The page is searched at two sizes, in pixels. Thin rules need the first; the second loses grain.
FINE_SIDE, COARSE_SIDE = 2000, 900
ENLARGEMENT = 2.0  # of a small page, whose holes would not survive the thickening of its rules
RULE_CONTRASTS = (0.03, 0.08, 0.2)  # of the paper's brightness, from an app's rules to a print's
RULE_WINDOW = 15  # pixels; wider than a thin rule
SMALLEST_CELL = 9  # pixels; no digit is legible in less
CLEAR_HOLES, CLEAR_SHARE = (
    200,
    0.7,
)  # a grid with so many holes, in this share of its cells, is whole
MOST_GRIDS = 4  # on one page; the rest are smaller, and are patterns or letters

SMALLEST_HOLE = 25  # square pixels: the inside of the smallest cell
LEAST_SQUARENESS = 0.7  # share of its bounding rectangle that a hole covers; a triangle covers half
NARROWEST, WIDEST = 0.45, 2.2  # a hole's width over its height, which perspective can double
MOST_OBLONG = 2  # the same ratio, for the steps between holes

NEIGHBOUR_REACH = 1.3  # in sides of a hole, from its centre: past even a heavy rule
SAME_SIZE = 1.25  # ratio up to which two holes, or the cells of two lattices, are of one size
# A hole's area over that of the last ones, once a walk has begun. This is looser than `SAME_SIZE`,
# since heavy rules and digits take pieces off a hole.
LEAST_AREA, MOST_AREA = 0.6, 1.6
STEP_TOLERANCE = 0.25  # of a cell: how far a neighbour may lie from where it is expected
SMOOTHING = 3  # the step and the area are averaged over about this many holes, so no one misleads
ROUNDING = 1e-6  # lets a square at exactly 45 degrees settle on one side


def lattices(page: Array) -> list[Lattice]:
    """The grids on an RGB page, the one with the most holes first."""
    distinct: list[Lattice] = []
    for centres in sorted(_grids(page), key=lambda centres: -np.count_nonzero(~np.isnan(centres))):
        found = ~np.isnan(centres)
        lattice = Lattice(page, centres, found, in_squares(found))
        is_new = not any(_is_part(lattice, other) for other in distinct)
        if lattice.pitch >= SMALLEST_CELL and is_new and len(distinct) < MOST_GRIDS:
            distinct.append(extended(lattice))
    return distinct


def _grids(page: Array) -> list[Array]:
    """The centres of each grid of holes, at each size and contrast that is searched."""
    grey = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    grids = []
    longest = max(grey.shape)
    fine = ENLARGEMENT if longest < COARSE_SIDE else min(FINE_SIDE / longest, 1.0)
    for scale, blur in ((min(COARSE_SIDE / longest, 1.0), 3), (fine, 1)):
        if min(grey.shape) * scale < RULE_WINDOW:
            continue
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        resized = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=method)
        is_clear = False
        for contrast, paper in _paper_masks(cv2.blur(resized, (blur, blur))):
            for centres in _Holes(paper).grids():
                grids.append(rescaled(centres, 1 / scale))
                # At a higher contrast, these could be the blocks between heavy rules.
                is_clear |= contrast == min(RULE_CONTRASTS) and _is_clear(centres)
        if is_clear:
            break
    return grids


def _is_clear(centres: Array) -> bool:
    """Whether a grid is so large and so whole that a closer look would add nothing."""
    found = ~np.isnan(centres)
    return bool(found.sum() >= CLEAR_HOLES and found.mean() >= CLEAR_SHARE)


def _paper_masks(grey: Array) -> Iterator[tuple[float, Array]]:
    """Masks of the pixels that are not rules: for dark rules and light, at each contrast."""
    window = (RULE_WINDOW, RULE_WINDOW)
    for shade in (grey, 255 - grey):
        # Closing finds a thin rule even beside a heavy one. The mean finds the edges of the heavy.
        closed = cv2.morphologyEx(shade, cv2.MORPH_CLOSE, np.ones(window, np.uint8))
        around = cv2.max(closed, cv2.blur(shade, window))
        darkness = cv2.divide(cv2.subtract(around, shade), around, scale=255)
        for contrast in RULE_CONTRASTS:
            yield contrast, (darkness < 255 * contrast).view(np.uint8)


class _Hole(NamedTuple):
    """A patch of paper between rules. Its centre and its two sides are x + iy."""

    centre: complex
    across: complex
    down: complex
    area: float
    outline: Array


class _Holes:
    """The roughly square patches of paper."""

    def __init__(self, paper: Array) -> None:
        # Outlines follow diagonal neighbours, so a thin slanting rule would leak. Thicken it.
        paper = cv2.erode(paper, np.ones((2, 2), np.uint8))
        outlines, _ = cv2.findContours(paper, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        # The area is signed: negative around paper, and positive around ink.
        large = (o for o in outlines if cv2.contourArea(o, oriented=True) <= -SMALLEST_HOLE)
        self.holes = sorted(filter(None, map(_as_hole, large)), key=lambda hole: -hole.area)
        self.labels: Array = np.full(paper.shape, -1, np.int32)
        for label, hole in enumerate(self.holes):
            cv2.fillConvexPoly(self.labels, hole.outline, label)
        self.taken: set[int] = set()

    def grids(self) -> Iterator[Array]:
        """The centres of each grid that the holes form, by row and column."""
        for label, hole in enumerate(self.holes):
            if label in self.taken:
                continue
            across, down = self._step(hole, hole.across), self._step(hole, hole.down)
            if not (across and down and _is_within(abs(across / down), MOST_OBLONG)):
                continue
            cells = self._walk(label, across, down)
            if any({(r + 1, c), (r, c + 1), (r + 1, c + 1)} <= cells.keys() for r, c in cells):
                places: Array = np.array(list(cells))
                places -= places.min(axis=0)
                centres: Array = np.full(places.max(axis=0) + 1, np.nan, complex)
                centres[places[:, 0], places[:, 1]] = list(cells.values())
                yield centres

    def _label_at(self, point: complex) -> int | None:
        row, column = round(point.imag), round(point.real)
        if not (0 <= row < len(self.labels) and 0 <= column < len(self.labels[0])):
            return None
        label = int(self.labels[row, column])
        return None if label < 0 or label in self.taken else label

    def _step(self, hole: _Hole, side: complex) -> complex | None:
        """The step from `hole` to a neighbour of its size, along one of its sides."""
        for sign in (1, -1):
            label = self._label_at(hole.centre + sign * NEIGHBOUR_REACH * side)
            if label is not None and _is_within(self.holes[label].area / hole.area, SAME_SIZE):
                return sign * (self.holes[label].centre - hole.centre)
        return None

    def _walk(self, start: int, across: complex, down: complex) -> dict[tuple[int, int], complex]:
        """Number the holes outward from one, adapting the steps as the page bends."""
        first = self.holes[start]
        self.taken.add(start)
        cells = {(0, 0): first.centre}
        queue = deque([(0, 0, across, down, first.area, 1)])
        leaps: deque[tuple[int, int, complex, complex, float, int]] = deque()
        while queue or leaps:  # leap over a missing hole only when no plain step is left
            row, column, across, down, area, stride = (queue or leaps).popleft()
            if stride == 1:
                leaps.append((row, column, across, down, area, 2))
            for rows, columns in ((0, stride), (stride, 0), (0, -stride), (-stride, 0)):
                if (cell := (row + rows, column + columns)) in cells:
                    continue
                expected = cells[row, column] + rows * down + columns * across
                if (label := self._label_at(expected)) is None:
                    continue
                hole = self.holes[label]
                miss = hole.centre - expected
                is_like = LEAST_AREA < hole.area / area < MOST_AREA
                if abs(miss) > STEP_TOLERANCE * abs(across) or not is_like:
                    continue
                self.taken.add(label)
                cells[cell] = hole.centre
                pull = miss / (SMOOTHING * stride**2)
                steps = across + pull * columns, down + pull * rows
                mean_area = ((SMOOTHING - 1) * area + hole.area) / SMOOTHING
                queue.append((*cell, *steps, mean_area, 1))
        return cells


def _as_hole(outline: Array) -> _Hole | None:
    """The hole inside an outline, or None if that is not roughly square."""
    hull = cv2.convexHull(outline)
    (x, y), (width, height), degrees = cv2.minAreaRect(hull)
    area = cv2.contourArea(hull)
    if area < LEAST_SQUARENESS * width * height or not NARROWEST < width / height < WIDEST:
        return None
    turn = complex(np.exp(1j * np.radians(degrees)))
    across, down = width * turn, height * turn * 1j
    while across.real < abs(across.imag) - ROUNDING:  # the side that is nearest to rightward
        across, down = down, -across
    return _Hole(complex(x - 0.5, y - 0.5), across, down, area, hull)


def _is_within(ratio: float, factor: float) -> bool:
    return 1 / factor < ratio < factor


def _is_part(lattice: Lattice, other: Lattice) -> bool:
    """Whether these holes are only another view of that lattice, or of a part of it."""
    # A puzzle may lie on squared paper, so a lattice of another size is a grid of its own.
    if not _is_within(lattice.pitch / other.pitch, SAME_SIZE):
        return False
    theirs = other.centres[other.known]
    outline = cv2.convexHull(np.column_stack([theirs.real, theirs.imag]).astype(np.float32))
    middle = complex(np.nanmean(lattice.centres))
    return cv2.pointPolygonTest(outline, (middle.real, middle.imag), False) >= 0
