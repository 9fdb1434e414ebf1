"""The map from a grid's rows and columns to the page, which also flattens the page.

It is a homography through the centres of the cells that were found, plus a local linear fit of
what that misses on a bent page. It extends beyond the grid, to where unboxed clues stand.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from cpmodels.nonogram.scanning.pixels import Array

# Share of a line's cells that show a hole if it is ruled. Digits that touch a rule spoil the rest.
RULED_SHARE = 0.6
# Share of a grid's cells. With this many holes the frames are not needed, and they are less exact.
ENOUGH_HOLES = 0.8
# A page that would keep more than this share of its width is not shrunk, as it hardly aliases.
SLIGHT_SHRINK = 0.8
# In cells. A page bends smoothly, so a hole this far from where its neighbours put it is a stray.
STRAY_DISTANCE = 0.08
# If this share of the holes seem to be strays, the fit is what is wrong, and they are all kept.
MOST_STRAYS = 1 / 3
# The Gaussians of the local fit, as a width in cells and a weight. The weights fall so steeply
# that far holes count only where no hole is near.
FIT_KERNELS = ((0.9, 1.0), (2.5, 1e-3), (8.0, 1e-6), (100.0, 1e-12))
# These percentiles of a screenshot's holes lie within these distances, in cells, of evenly spaced
# places. A heavy rule pushes aside the holes that touch it.
FLAT_PERCENTILES, FLAT_DISTANCES = (50, 85), (0.06, 0.13)
FLAT_GAIN = 0.02  # cells; a photo's homography fits its usual hole better by more than this
FLAT_SPREAD = 0.5  # of the lattice; holes that span as much fix the map better than frames do
# Keeps the homography's divisor positive for cells beyond the horizon.
LEAST_DEPTH = 1e-3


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

    def grown(self, cells: int) -> Extent:
        """The rectangle with this many more cells on every side."""
        return Extent(self.top - cells, self.left - cells, self.bottom + cells, self.right + cells)


@dataclass(frozen=True)
class Lattice:
    """Where the cells of one grid lie on a page."""

    page: Array
    centres: Array
    """By row and column, a cell's centre as x + iy, or NaN where none was found."""
    found: Array
    """Which cells showed a hole. The other known cells showed only a frame."""
    trusted: Array
    """The cells that the map is fitted to."""

    @property
    def known(self) -> Array:
        """Which cells have a centre."""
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

    @property
    def is_screenshot(self) -> bool:
        """Whether the cells are evenly spaced, in rows and columns that do not tilt."""
        return self._square_on is not None

    def holes(self, span: Extent) -> Array:
        """Which cells of `span` showed a hole. They may lie beyond the lattice."""
        return within(self.found, span)

    def joined(self, centres: Array, span: Extent) -> Lattice:
        """The lattice with these further centres, which lie over `span`. It is numbered anew."""
        centres = np.where(within(self.known, span), within(self.centres, span), centres)
        known = ~np.isnan(centres)
        left, top, width, height = cv2.boundingRect(known.view(np.uint8))
        used = np.s_[top : top + height, left : left + width]
        return Lattice(self.page, centres[used], self.holes(span)[used], in_squares(known)[used])

    def turned(self, span: Extent) -> tuple[Lattice, Extent]:
        """The lattice and `span`, numbered as if the page were given a quarter turn to the left."""
        width = self.centres.shape[1]
        turned_span = Extent(width - span.right, span.top, width - span.left, span.bottom)
        tables = map(np.rot90, (self.centres, self.found, self.trusted))
        return Lattice(self.page, *tables), turned_span

    def fitted_to(self, grid: Extent) -> Lattice:
        """The lattice fitted to `grid` and to whole lines of clue boxes, but not to stray holes."""
        top, left, bottom, right = (max(side, 0) for side in grid)
        rows = self.found[:, left:right].mean(axis=1) > RULED_SHARE
        columns = self.found[top:bottom].mean(axis=0) > RULED_SHARE
        rows[top:bottom] = columns[left:right] = True
        cells = self.found & np.outer(rows, columns)
        if cells[top:bottom, left:right].mean() < ENOUGH_HOLES:
            cells[top:bottom, left:right] = self.known[top:bottom, left:right]
        trusted = in_squares(cells)
        return replace(self, trusted=trusted) if trusted.any() else self

    def without(self, span: Extent) -> Lattice:
        """The same lattice with no holes in `span`, to look for another grid in the rest."""
        centres = self.centres.copy()
        centres[max(span.top, 0) : span.bottom, max(span.left, 0) : span.right] = np.nan
        kept = ~np.isnan(centres)
        return Lattice(self.page, centres, self.found & kept, in_squares(self.trusted & kept))

    def shrunk(self, cell: int) -> Lattice:
        """The lattice on a page shrunk to `cell` pixels a cell, so that sampling cannot alias."""
        scale = cell / self.pitch
        if scale > SLIGHT_SHRINK:
            return self
        scale = max(scale, 0.5)  # halving is much quicker than any other ratio
        page = cv2.resize(self.page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return replace(self, page=page, centres=rescaled(self.centres, scale)).shrunk(cell)

    def place(self, rows: Array, columns: Array) -> Array:
        """The page's x + iy at each of these rows and columns. Cell 0 runs from 0 to 1."""
        rows, columns = rows - 0.5, columns - 0.5
        if self._square_on is not None:
            return _project(self._square_on, rows, columns)
        bend = _local_fit(self._bends, rows, columns)
        return np.asarray(_project(self._perspective, rows, columns) + bend)

    def flatten(self, span: Extent, cell: int) -> Array:
        """The part of the page under `span`, with square cells of `cell` pixels."""
        # Placing the cells' centres and interpolating is far cheaper than placing every pixel.
        rows = np.arange(span.top - 1, span.bottom + 1) + 0.5
        points = self.place(rows, np.arange(span.left - 1, span.right + 1) + 0.5)
        x, y = (
            cv2.resize(part.astype(np.float32), None, fx=cell, fy=cell)[cell:-cell, cell:-cell]
            for part in (points.real, points.imag)
        )
        return cv2.remap(self.page, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    @cached_property
    def _square_on(self) -> Array | None:
        """A map that only scales and shifts, if one fits, as it does a screenshot.

        It stays true far from the cells that it was fitted to, where a freer map would stray.
        """
        rows, columns = np.nonzero(self.trusted)
        centres, is_hole = self.centres[self.trusted], self.found[self.trusted]
        _, _, width, height = cv2.boundingRect((self.found & self.trusted).astype(np.uint8))
        exact = is_hole | (width * height < FLAT_SPREAD * self.found.size)
        terms = np.column_stack([columns, rows, np.ones_like(rows)]).astype(complex)
        steps = np.linalg.lstsq(terms[exact], centres[exact])[0][:2]
        steps = np.where(abs(steps.real) > abs(steps.imag), steps.real, 1j * steps.imag)
        offsets = centres - terms[:, :2] @ steps
        fit = np.array(
            [*steps, complex(*(np.median(f(offsets[exact])) for f in (np.real, np.imag)))]
        )
        misses = np.abs(offsets - fit[2]) / self.pitch
        in_perspective = _project(self._perspective, *map(np.arange, self.centres.shape))
        least = np.median(np.abs(in_perspective[self.trusted] - centres)[exact]) / self.pitch
        is_flat = (
            np.all(np.percentile(misses[exact], FLAT_PERCENTILES) < FLAT_DISTANCES)
            and np.median(misses[exact]) < least + FLAT_GAIN
        )
        return np.array([fit.real, fit.imag, (0, 0, 1)]) if is_flat else None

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
        strays = np.abs(bends - _local_fit(bends, rows, columns)) > STRAY_DISTANCE * self.pitch
        are_few = strays.sum() < MOST_STRAYS * self.trusted.sum()
        return np.where(strays, np.nan, bends) if are_few else bends


def within(table: Array, span: Extent) -> Array:
    """The part of a table under `span`, with zeros where that lies beyond it."""
    margin = max(map(abs, span)) + 1
    top, left, bottom, right = (side + margin for side in span)
    return np.pad(table, margin)[top:bottom, left:right]


def in_squares(found: Array) -> Array:
    """The holes that are part of a square of four. A stray shape beside the grid seldom is."""
    squares = cv2.erode(found.view(np.uint8), np.ones((2, 2)), borderValue=0)
    return cv2.dilate(squares, np.ones((2, 2)), anchor=(0, 0)) > 0


def rescaled(points: Array, scale: float) -> Array:
    """Where these points, as x + iy, lie once the page is resized by `scale`."""
    half = 0.5 + 0.5j  # a pixel's coordinates are those of its middle
    return (points + half) * scale - half


def _project(homography: Array, rows: Array, columns: Array) -> Array:
    """Where a flat page would have each of these rows and columns, as x + iy."""
    x, y, depth = (a * columns + b * rows[:, None] + c for a, b, c in homography)
    return np.asarray((x + 1j * y) / np.maximum(depth, LEAST_DEPTH))


def _local_fit(values: Array, rows: Array, columns: Array) -> Array:
    """Local linear regression of a table with gaps, at each of these rows and columns."""
    known = ~np.isnan(values)
    down = np.arange(values.shape[0]) - rows[:, None]
    across = np.arange(values.shape[1]) - columns[:, None]
    kernels = [
        (weight * np.exp(-0.5 * (down / reach) ** 2), np.exp(-0.5 * (across / reach) ** 2))
        for reach, weight in FIT_KERNELS
    ]

    def moment(table: Array, i: int, j: int) -> Array:
        return np.asarray(sum((y * down**i) @ table @ (x * across**j).T for y, x in kernels))

    terms = ((0, 0), (1, 0), (0, 1))
    normal = np.array([[moment(known, i + k, j + m) for k, m in terms] for i, j in terms])
    sums = np.array([[moment(np.where(known, values, 0), i, j)] for i, j in terms])
    inverse = np.linalg.pinv(normal.transpose(2, 3, 0, 1), hermitian=True)
    return np.asarray((inverse @ sums.transpose(2, 3, 0, 1))[..., 0, 0])
