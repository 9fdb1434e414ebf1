"""The band of clues along one side of the grid: flattened, and with its ink told from its paper.

A band is held with a strip of pixels for each line of the puzzle, running outward from the grid,
whichever side it is on.
"""

from itertools import pairwise
from typing import Literal

import cv2
import numpy as np

from cpmodels.nonogram.scanning.lattice import Array, Extent, Lattice

Side = Literal["top", "left", "bottom", "right"]

RULE_LENGTH = 2.2  # cells; no stroke of a digit is as long, even where two numbers touch
WALL_CONTRAST = 8  # levels of 255
TINT_CONTRAST = 0.15  # of the brightness, between one box and the next
DRIFT_STEP, MOST_DRIFT_STEPS = 0.01, 12  # cells of drift for each cell of depth
DRIFT_GAIN = 1.01  # for a step to be taken; less comes of lopsided digits
FAINTEST_DIGIT = 0.1  # of the brightness


class Band:
    """The `depth` cells beyond one side of `grid`, at `cell` pixels each."""

    def __init__(self, lattice: Lattice, grid: Extent, side: Side, depth: int, cell: int) -> None:
        self.side, self.cell = side, cell
        self.holds_rows = side in ("left", "right")
        top, left, bottom, right = grid
        self.span = {
            "top": Extent(top - depth, left, top, right),
            "left": Extent(top, left - depth, bottom, left),
            "bottom": Extent(bottom, left, bottom + depth, right),
            "right": Extent(top, right, bottom, right + depth),
        }[side]
        self.lines = self.span.shape[not self.holds_rows]
        holes = self.outward(lattice.holes(self.span))
        self.boxes = int(np.argmin([*(holes.mean(axis=0) > 0.5), False]))
        """How many boxes deep the grid's own rules go on."""
        self.is_framed = self.boxes > 0 and not holes[:, self.boxes :].any()
        """Whether they all end there."""

        margin = np.array([-1, 0, 1, 0] if self.holds_rows else [0, -1, 0, 1])
        wide = self.outward(lattice.flatten(Extent(*(margin + self.span)), cell))
        self.pixels = np.ascontiguousarray(wide[cell:-cell])
        self._drift = np.zeros(4) if self.is_framed else _drift(self.pixels, cell)
        if self._drift.any():
            along, depths = (np.asarray(a, np.float32) for a in np.indices(self.pixels.shape[:2]))
            along += (cell + self._offset(along, depths)).astype(np.float32)
            self.pixels = cv2.remap(
                wide, depths, along, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
        self.edges = self._edges()
        """At each depth, the share of the strips that a rule or the edge of a tile crosses."""
        self.walls = np.arange(depth + 1) * float(cell) if self.boxes else self._walls()
        """The depths that part one box from the next. There are none if the clues are open."""
        self.is_tinted = self._is_tinted()
        self.ink = self._tile_ink() if self.is_tinted else self._plain_ink()
        """From 0 for paper or a rule to about 1 for a digit."""

    def outward(self, upright: Array) -> Array:
        """A table that lies as on the page, turned to lie as the band is held."""
        strips = upright if self.holds_rows else upright.swapaxes(0, 1)
        return strips[:, ::-1] if self.side in ("top", "left") else strips

    def upright(self, outward: Array) -> Array:
        """The reverse of `outward`."""
        strips = outward[:, ::-1] if self.side in ("top", "left") else outward
        return strips if self.holds_rows else strips.swapaxes(0, 1)

    def position(self, along: float, depth: float) -> tuple[float, float]:
        """The lattice's row and column at a pixel of the band."""
        top, left, bottom, right = self.span
        along, depth = (along + float(self._offset(along, depth))) / self.cell, depth / self.cell
        if self.holds_rows:
            return top + along, right - depth if self.side == "left" else left + depth
        return bottom - depth if self.side == "top" else top + depth, left + along

    def _offset(self, along: Array | float, depth: Array | float) -> Array:
        terms = _drift_terms(np.divide(along, self.lines * self.cell), np.divide(depth, self.cell))
        return self.cell * np.tensordot(self._drift, terms, 1)

    def _edges(self) -> Array:
        smooth = cv2.blur(self.pixels, (1, 3))
        steps = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((1, 5), np.uint8))
        strips = steps.max(axis=-1).reshape(self.lines, self.cell, -1)
        rim = self.cell // 8
        return np.asarray((strips[:, rim:-rim].min(axis=1) > WALL_CONTRAST).mean(axis=0))

    def _walls(self) -> Array:
        """Evenly spaced walls, for boxes of another size than the grid's cells, or for tiles."""
        cell, depths = self.cell, np.arange(len(self.edges))
        if self.edges[cell // 2 : 8 * cell // 5].max(initial=0) < 0.6:
            return np.array([])
        near = cv2.GaussianBlur(self.edges[None], (0, 0), cell / 14)[0]
        starts, pitches = np.meshgrid(np.arange(0, 0.4, 0.02), np.arange(0.55, 1.55, 0.01))
        combs = (starts[..., None] + pitches[..., None] * np.arange(6)) * cell
        scores = np.interp(combs, depths, near, right=0).sum(axis=-1)
        first, second, third, *_ = combs[np.unravel_index(scores.argmax(), scores.shape)]
        shares = [self.edges[np.abs(depths - w) < cell / 8].max(initial=0) for w in (second, third)]
        if shares[0] < 0.6 or shares[1] < 0.15:  # only the end of one long box to a line
            return np.array([])
        return np.arange(first, len(depths) + 1, second - first)

    def _slots(self) -> list[tuple[slice, slice]]:
        ends = self.walls.round().astype(int)
        return [
            np.s_[line * self.cell : (line + 1) * self.cell, start:end]
            for line in range(self.lines)
            for start, end in pairwise(ends)
        ]

    def _is_tinted(self) -> bool:
        """Whether boxes differ in colour from their neighbours."""
        if len(self.walls) < 3:
            return False
        tints = np.array([_tint(self.pixels[slot]) for slot in self._slots()])
        tints = tints.reshape(self.lines, -1, 3)[:, : max(self.boxes, 2)]
        steps = np.abs(np.diff(tints, axis=1)).max(axis=-1) / max(tints.max(), 100)
        return bool((steps > TINT_CONTRAST).any(axis=1).mean() > 0.1)

    def _tile_ink(self) -> Array:
        """Each box by itself, since digits are pale on some tints and dark on others."""
        ink = np.zeros(self.pixels.shape[:2], np.float32)
        pixels = cv2.GaussianBlur(self.pixels, (0, 0), self.cell / 60)
        faintest = FAINTEST_DIGIT * max(np.percentile(pixels[::4, ::4], 90), 100)
        for slot in self._slots():
            change = (pixels[slot] - _tint(pixels[slot])).mean(axis=-1)
            darkest, palest = np.percentile(_middle(change, 0.25), [3, 97])
            peak = darkest if -darkest > palest else palest
            if abs(peak) > faintest:
                ink[slot] = _without_frame(np.clip(change / peak, 0, 1))
        return ink

    def _plain_ink(self) -> Array:
        cell = self.cell
        grey = cv2.GaussianBlur(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY), (0, 0), cell / 60)
        strips = grey.reshape(self.lines, cell, -1)
        nearest = np.s_[:, cell // 5 : -cell // 5, cell // 6 : cell - cell // 6]
        darkest, usual, palest = np.percentile(strips[nearest], [3, 50, 97], axis=(1, 2))
        if np.median(palest - usual) > np.median(usual - darkest):
            grey = 255 - grey
        # A closing along a line wipes out the digits, but keeps the rules that run that way, and
        # shadows. The rules are thickened first, as they are never quite straight.
        length = int(RULE_LENGTH * cell) | 1
        blank = np.minimum(
            _closed(cv2.erode(grey, np.ones((3, 1), np.uint8)), (1, length)),
            _closed(cv2.erode(grey, np.ones((1, 3), np.uint8)), (length, 1)),
        )
        paper = np.maximum(_closed(grey, (cell // 2 | 1,) * 2), 30)
        ink = cv2.subtract(blank, grey) / paper.astype(np.float32)
        peaks = ink.reshape(self.lines, cell, -1)[
            :, cell // 4 : -cell // 4, cell // 6 : 2 * cell
        ].max(axis=(1, 2))
        return np.asarray(ink / max(float(np.percentile(peaks, 60)), FAINTEST_DIGIT))


def _drift_terms(along: Array, depth: Array) -> Array:
    """How strips may stray: all aslant, fanning out, bowed, or curling. `along` is from 0 to 1."""
    side = 2 * along - 1
    return np.array([depth, depth * side, depth * (side**2 - 1 / 3), depth**2 / 8])


def _drift(pixels: Array, cell: int) -> Array:
    """The weights of `_drift_terms` that bring the numbers into line with their strips.

    Beyond the grid, the lattice can only guess how a page bends. But digits repeat once a cell
    along the band, and the phase of that repeat shows where the strips are.
    """
    grey = cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (0, 0), cell / 40)
    detail = cv2.Sobel(grey, cv2.CV_32F, 1, 0) ** 2  # blind to rules that run along a strip
    lines, depth = len(grey) // cell, grey.shape[1] // cell
    profiles = detail.reshape(lines, cell, depth, cell).sum(axis=3)
    phases = np.tensordot(profiles, np.exp(2j * np.pi * np.arange(cell) / cell), (1, 0))
    # Only what is linked to the grid by other numbers counts, and not a title beyond them.
    weight = np.abs(phases)
    phases *= np.logical_and.accumulate(weight > np.median(weight[:, 0]) / 8, axis=1)
    along, depths = np.indices(phases.shape) + 0.5
    terms = _drift_terms(along / lines, depths)

    def alignment(drift: Array) -> float:
        return float(abs(np.sum(phases * np.exp(-2j * np.pi * np.tensordot(drift, terms, 1)))))

    drift = np.zeros(len(terms))
    for _ in range(MOST_DRIFT_STEPS):
        steps = DRIFT_STEP * np.vstack([np.eye(len(terms)), -np.eye(len(terms))])
        best = max(drift + steps, key=alignment)
        if alignment(best) <= DRIFT_GAIN * alignment(drift):
            break
        drift = best
    return drift


def _closed(grey: Array, shape: tuple[int, ...]) -> Array:
    return cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones(shape, np.uint8))


def _middle(box: Array, rim: float) -> Array:
    down, across = (max(round(rim * side), 1) for side in box.shape[:2])
    return box[down:-down, across:-across]


def _tint(box: Array) -> Array:
    return np.asarray(np.median(_middle(box, 0.13)[::2, ::2], axis=(0, 1)))


def _without_frame(ink: Array) -> Array:
    """A box's ink, less the rules or the gaps around its tile."""
    kept = ink.copy()
    for source, target in ((ink, kept), (ink.T, kept.T)):
        rim = len(source) // 5
        frame = np.percentile(_middle(source.T, 0.02), 12, axis=0) > 0.2
        frame = np.pad(frame, (len(source) - len(frame)) // 2, constant_values=True)
        target[: np.flatnonzero(frame[:rim]).max(initial=0) + 2] = 0
        target[-np.flatnonzero(frame[::-1][:rim]).max(initial=0) - 2 :] = 0
    _, labels = cv2.connectedComponents((kept > 0.25).view(np.uint8))
    return np.asarray(kept * np.isin(labels, [0, *np.unique(_middle(labels, 0.23))]))
