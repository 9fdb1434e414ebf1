"""Finding the grid on a page, and flattening it.

The rules of a grid enclose holes of like size. Walking from one hole to its neighbours gives each
a row and a column, however the page is tilted or bent. A smooth map through them then places any
cell, beyond the grid too, where open clues stand.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

FINE_SIDE, COARSE_SIDE = 2000, 900  # pixels; thin rules need the one, and grain goes at the other
RULE_CONTRASTS = (0.03, 0.08, 0.2)  # of the paper's brightness, from an app's rules to a print's
RULE_WINDOW = 15  # pixels; wider than a thin rule
SMALLEST_CELL = 9  # pixels; no digit is legible in less
SMALLEST_HOLE = 25  # square pixels
WHOLE_RING = 0.6  # the share of its holes that show; digits that touch the rules spoil some
STEP_TOLERANCE = 0.25  # of a cell: how far a neighbour may lie from where it is expected
REACHES = ((0.9, 1.0), (2.5, 1e-3), (8.0, 1e-6), (100.0, 1e-12))
"""Gaussians, as cells and weight. Near holes place a cell, and far ones only if none is near."""


class Extent(NamedTuple):
    """A rectangle of cells, without its bottom row and its right column."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns."""
        return self.bottom - self.top, self.right - self.left


@dataclass(frozen=True)
class Lattice:
    """Where the cells of one grid lie on a page."""

    page: Array
    centres: Array
    """By row and column, a hole's centre as x + iy, or NaN where none was found."""
    trusted: Array
    """The holes that the map is fitted to."""

    @property
    def found(self) -> Array:
        """Which cells showed a hole."""
        return np.asarray(~np.isnan(self.centres))

    @property
    def span(self) -> Extent:
        """All of the cells."""
        return Extent(0, 0, *self.centres.shape)

    @cached_property
    def pitch(self) -> float:
        """The usual side of a cell, in the page's pixels."""
        steps = [np.diff(self.centres, axis=axis).ravel() for axis in (0, 1)]
        return float(np.nanmedian(np.abs(np.concatenate(steps))))

    def holes(self, span: Extent) -> Array:
        """Which of those cells showed a hole. They may lie beyond the lattice."""
        margin = max(map(abs, span)) + 1
        top, left, bottom, right = (side + margin for side in span)
        return np.pad(self.found, margin)[top:bottom, left:right]

    def turned(self, span: Extent) -> tuple[Lattice, Extent]:
        """The lattice and `span`, numbered as if the page were given a quarter turn to the left."""
        width = self.centres.shape[1]
        turned_span = Extent(width - span.right, span.top, width - span.left, span.bottom)
        return Lattice(self.page, np.rot90(self.centres), np.rot90(self.trusted)), turned_span

    def fitted_to(self, grid: Extent) -> Lattice:
        """Trusting, outside `grid`, only whole rings of boxes. Odd holes there may be anything."""
        top, left, bottom, right = grid
        rows = self.found[:, left:right].mean(axis=1) > WHOLE_RING
        columns = self.found[top:bottom].mean(axis=0) > WHOLE_RING
        rows[top:bottom] = columns[left:right] = True
        trusted = _in_squares(self.found & np.outer(rows, columns))
        return replace(self, trusted=trusted) if trusted.any() else self

    def without(self, span: Extent) -> Lattice:
        """The same lattice with no holes in `span`, to look for another grid in the rest."""
        centres = self.centres.copy()
        centres[max(span.top, 0) : span.bottom, max(span.left, 0) : span.right] = np.nan
        return Lattice(self.page, centres, self.trusted & ~np.isnan(centres))

    def shrunk(self, cell: int) -> Lattice:
        """The same on a page with about `cell` pixels to a cell, since more would alias."""
        scale = cell / self.pitch
        if scale > 0.8:
            return self
        page = cv2.resize(self.page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return Lattice(page, _rescaled(self.centres, scale), self.trusted)

    def place(self, rows: Array, columns: Array) -> Array:
        """The page's x + iy at each of these rows and columns. Cell 0 runs from 0 to 1."""
        rows, columns = rows - 0.5, columns - 0.5
        bend = _local_fit(self._bends, rows, columns)
        return np.asarray(_project(self._perspective, rows, columns) + bend)

    def flatten(self, span: Extent, cell: int) -> Array:
        """That part of the page, with square cells of `cell` pixels."""
        # Placing the cells' centres and interpolating is far cheaper than placing every pixel.
        rows = np.arange(span.top - 1, span.bottom + 1) + 0.5
        points = self.place(rows, np.arange(span.left - 1, span.right + 1) + 0.5)
        x, y = (
            cv2.resize(part.astype(np.float32), None, fx=cell, fy=cell)[cell:-cell, cell:-cell]
            for part in (points.real, points.imag)
        )
        return cv2.remap(self.page, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    @cached_property
    def _perspective(self) -> Array:
        cells, centres = np.argwhere(self.trusted)[:, ::-1], self.centres[self.trusted]
        points = np.column_stack([centres.real, centres.imag])
        return cv2.findHomography(cells.astype(float), points)[0]

    @cached_property
    def _bends(self) -> Array:
        """How far each hole lies from where a flat page would have it."""
        rows, columns = map(np.arange, self.centres.shape)
        bends = self.centres - _project(self._perspective, rows, columns)
        bends[~self.trusted] = np.nan
        # A digit that touches a rule cuts a piece off its hole, which moves the hole's centre.
        strays = np.abs(bends - _local_fit(bends, rows, columns)) > 0.08 * self.pitch
        return np.where(strays, np.nan, bends) if strays.sum() < self.trusted.sum() / 3 else bends


def lattices(page: Array) -> list[Lattice]:
    """The grids on an RGB page, the one with the most cells first."""
    grey = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    grids = []
    longest = max(grey.shape)
    fine = 2.0 if longest < COARSE_SIDE else min(FINE_SIDE / longest, 1.0)
    for scale, blur in ((fine, 1), (min(COARSE_SIDE / longest, 1.0), 3)):
        if min(grey.shape) * scale < RULE_WINDOW:
            continue
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        resized = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=method)
        for paper in _papers(cv2.blur(resized, (blur, blur))):
            grids += [_rescaled(centres, 1 / scale) for centres in _Holes(paper).grids()]
    distinct: list[Lattice] = []
    for centres in sorted(grids, key=lambda centres: -np.count_nonzero(~np.isnan(centres))):
        lattice = Lattice(page, centres, _in_squares(~np.isnan(centres)))
        if lattice.pitch >= SMALLEST_CELL and not any(
            _is_part(lattice, other) for other in distinct
        ):
            distinct.append(lattice)
    return distinct


def _papers(grey: Array) -> Iterator[Array]:
    """Guesses at which pixels are not rules, be those dark or light, faint or heavy."""
    window = (RULE_WINDOW, RULE_WINDOW)
    for shade in (grey, 255 - grey):
        # Closing finds a thin rule even beside a heavy one. The mean finds the edges of the heavy.
        closed = cv2.morphologyEx(shade, cv2.MORPH_CLOSE, np.ones(window, np.uint8))
        around = cv2.max(closed, cv2.blur(shade, window))
        darkness = cv2.divide(cv2.subtract(around, shade), around, scale=255)
        for contrast in RULE_CONTRASTS:
            yield (darkness < 255 * contrast).view(np.uint8)


class _Hole(NamedTuple):
    centre: complex
    across: complex
    down: complex
    area: float
    outline: Array


class _Holes:
    """The roughly square patches of paper."""

    def __init__(self, paper: Array) -> None:
        # Outlines follow diagonal neighbours, so thicken the rules lest a slanting one leak.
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
            if not (across and down and 0.5 < abs(across / down) < 2):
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
        """From `hole` to a neighbour of its size, in the direction of one of its sides."""
        for sign in (1, -1):
            label = self._label_at(hole.centre + sign * 1.3 * side)
            if label is not None and 0.8 < self.holes[label].area / hole.area < 1.25:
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
                if abs(miss) > STEP_TOLERANCE * abs(across) or not 0.6 < hole.area / area < 1.6:
                    continue
                self.taken.add(label)
                cells[cell] = hole.centre
                pull = miss / (3 * stride**2)
                steps = across + pull * columns, down + pull * rows
                queue.append((*cell, *steps, (2 * area + hole.area) / 3, 1))
        return cells


def _as_hole(outline: Array) -> _Hole | None:
    hull = cv2.convexHull(outline)
    (x, y), (width, height), degrees = cv2.minAreaRect(hull)
    area = cv2.contourArea(hull)
    if area < 0.7 * width * height or not 0.45 < width / height < 2.2:
        return None
    turn = complex(np.exp(1j * np.radians(degrees)))
    across, down = width * turn, height * turn * 1j
    while across.real < abs(across.imag) - 1e-6:  # the side that is nearest to rightward
        across, down = down, -across
    return _Hole(complex(x - 0.5, y - 0.5), across, down, area, hull)


def _in_squares(found: Array) -> Array:
    """Something beside the grid may pass for a hole, but seldom for a square of four."""
    squares = cv2.erode(found.view(np.uint8), np.ones((2, 2)), borderValue=0)
    return cv2.dilate(squares, np.ones((2, 2)), anchor=(0, 0)) > 0


def _rescaled(points: Array, scale: float) -> Array:
    half = 0.5 + 0.5j  # a pixel's coordinates are those of its middle
    return (points + half) * scale - half


def _is_part(lattice: Lattice, other: Lattice) -> bool:
    """Whether these holes are only another view of that lattice, or of a part of it."""
    if not 0.8 < lattice.pitch / other.pitch < 1.25:  # a puzzle may lie on patterned paper
        return False
    theirs = other.centres[other.found]
    outline = cv2.convexHull(np.column_stack([theirs.real, theirs.imag]).astype(np.float32))
    middle = complex(np.nanmean(lattice.centres))
    return cv2.pointPolygonTest(outline, (middle.real, middle.imag), False) >= 0


def _project(homography: Array, rows: Array, columns: Array) -> Array:
    x, y, depth = (a * columns + b * rows[:, None] + c for a, b, c in homography)
    return np.asarray((x + 1j * y) / np.maximum(depth, 1e-3))


def _local_fit(values: Array, rows: Array, columns: Array) -> Array:
    """Local linear regression of a table with gaps, at each of these rows and columns."""
    known = ~np.isnan(values)
    down = np.arange(values.shape[0]) - rows[:, None]
    across = np.arange(values.shape[1]) - columns[:, None]
    kernels = [
        (weight * np.exp(-0.5 * (down / reach) ** 2), np.exp(-0.5 * (across / reach) ** 2))
        for reach, weight in REACHES
    ]

    def moment(table: Array, i: int, j: int) -> Array:
        return np.asarray(sum((y * down**i) @ table @ (x * across**j).T for y, x in kernels))

    terms = ((0, 0), (1, 0), (0, 1))
    normal = np.array([[moment(known, i + k, j + m) for k, m in terms] for i, j in terms])
    sums = np.array([[moment(np.where(known, values, 0), i, j)] for i, j in terms])
    inverse = np.linalg.pinv(normal.transpose(2, 3, 0, 1), hermitian=True)
    return np.asarray((inverse @ sums.transpose(2, 3, 0, 1))[..., 0, 0])
