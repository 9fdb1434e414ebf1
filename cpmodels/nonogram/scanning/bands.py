"""The band of clues along one side of the grid, flattened, with its ink told from its paper.

Whichever side it is on, a band is stored the same way: one horizontal strip of pixels for each line
of the puzzle, running outward from the grid. A depth is a distance along a strip. A wall is the
border between one clue box and the next in a strip.
"""

from itertools import pairwise
from typing import Literal

import cv2
import numpy as np

from cpmodels.nonogram.scanning.fading import evened
from cpmodels.nonogram.scanning.lattice import Extent, Lattice
from cpmodels.nonogram.scanning.pixels import LEAST_BRIGHTNESS, Array

Side = Literal["top", "left", "bottom", "right"]

# Walls. Lengths are in cells, and shares are of the strips.
BOXED_SHARE = 0.5  # the grid's rules go on to a depth at which most strips show a hole
WALL_CONTRAST = 8  # levels of 255; above JPEG's noise, and below the faintest rule
WALL_WINDOW = 5  # pixels; spans a blurred edge
WALL_RIM = 1 / 8  # left out on each side of a strip, where a tile's corners are rounded
WALL_BLUR, WALL_TOLERANCE = 1 / 14, 1 / 8  # walls are not quite straight or evenly spaced
FIRST_WALL = 0.5, 1.6  # the depths between which the first box ends
FIRST_WALL_SHARE = 0.6  # nearly every line has a first number, and so a first box
SECOND_WALL_SHARE = 0.15  # few lines need have a second
WALL_STARTS = np.arange(0, 0.4, 0.02)  # the gaps tried between the grid and the first box
WALL_PITCHES = np.arange(0.55, 1.55, 0.01)  # the sizes tried for a box; a digit needs half a cell
WALLS_FITTED = 6  # few clues have more boxes

# Tinted boxes.
TINT_CONTRAST = 0.15  # of the brightness, between one box and the next; shadows change less
PILL_CONTRAST = 0.3  # a finished line's pill differs from the others by less, and two inks by more
TINTED_SHARE = 0.1  # of the strips that have such a step; a lone highlighted box makes fewer
TINT_RIM = 0.13  # of a box, left out of its tint, to keep clear of the rules
DIGIT_RIM = 0.25  # of a box; its digits reach into what is left
FRAME_REACH = 0.2  # of a box, from its side; no rule or gap is wider
FRAME_RIM = 0.02  # of a box, left off the ends of a row of pixels, where another rule crosses it
FRAME_PERCENTILE, FRAME_INK = 12, 0.2  # a frame is faintly inked along nearly all of its length
PIECE_INK, PIECE_RIM = 0.25, 0.23  # ink that is not joined to a box's middle is a tile's corner

# Ink.
INK_BLUR = 1 / 60  # cells; evens out grain, but is thinner than a stroke
MOST_INK_BLUR = 0.8  # pixels; a large cell may have tiny digits
FAINTEST_DIGIT = 0.1  # of the brightness; anything fainter is not scaled up to look like ink
DARKEST, PALEST = 3, 97  # percentiles that fall on a digit's strokes, but not on specks
PAPER_PERCENTILE = 90  # falls on bare paper, even among many tinted boxes
RULE_LENGTH = 2.2  # cells; no stroke of a digit is as long, even where two numbers touch
DARKEST_PAPER = 30  # of 255; keeps a black surround from magnifying its noise
# Cells left out when sampling the first number of a strip, to keep clear of the rules: at the
# grid's end, and on the strip's sides. Its darkest pixel needs the wider margin.
END_RIM, SIDE_RIM, PEAK_RIM = 1 / 6, 1 / 5, 1 / 4
EDGE_SHARE = 0.9  # of the strips; digits that are in line make no edge across so many
PEAK_PERCENTILE = 60  # of the strips' darkest ink; above the middle, as some lines have no number

# Drift: how strips stray from where the lattice puts them.
DRIFT_BLUR = 1 / 40  # cells; a gradient magnifies grain, so this is more than `INK_BLUR`
DRIFT_STEP = 0.01  # cells of drift for each cell of depth; too little to see in a long clue
MOST_DRIFT_STEPS = 12  # with more, a long clue could line up with its neighbour's strip
DRIFT_GAIN = 1.01  # the improvement that a step must bring; lopsided digits alone can give less
LEAST_DETAIL = 1 / 8  # of the detail in a first number; a cell with less is blank
CURL_DEPTH = 8  # cells; here a step of curl moves a strip as far as a step of slant does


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
        self.boxes = int(np.argmin([*(holes.mean(axis=0) > BOXED_SHARE), False]))
        """How many boxes deep the grid's own rules continue into the band."""
        self.is_framed = self.boxes > 0 and not holes[:, self.boxes :].any()
        """Whether the rules all end at that depth."""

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
        """An array that lies as on the page, turned to lie as the band is stored."""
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
        """How many pixels the strips have drifted at these places."""
        terms = _drift_terms(np.divide(along, self.lines * self.cell), np.divide(depth, self.cell))
        return self.cell * np.tensordot(self._drift, terms, 1)

    def _edges(self) -> Array:
        smooth = cv2.blur(self.pixels, (1, 3))
        steps = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((1, WALL_WINDOW), np.uint8))
        strips = np.max(cv2.split(steps), axis=0).reshape(self.lines, self.cell, -1)
        rim = int(WALL_RIM * self.cell)
        return np.asarray((strips[:, rim:-rim].min(axis=1) > WALL_CONTRAST).mean(axis=0))

    def _walls(self) -> Array:
        """Evenly spaced walls, for boxes of another size than the grid's cells, or for tiles."""
        cell, depths = self.cell, np.arange(len(self.edges))
        nearest, furthest = (int(depth * cell) for depth in FIRST_WALL)
        if self.edges[nearest:furthest].max(initial=0) < FIRST_WALL_SHARE:
            return np.array([])
        near = cv2.GaussianBlur(self.edges[None], (0, 0), WALL_BLUR * cell)[0]
        starts, pitches = np.meshgrid(WALL_STARTS, WALL_PITCHES)
        combs = (starts[..., None] + pitches[..., None] * np.arange(WALLS_FITTED)) * cell
        scores = np.interp(combs, depths, near, right=0).sum(axis=-1)
        first, second, third, *_ = combs[np.unravel_index(scores.argmax(), scores.shape)]
        shares = [
            self.edges[np.abs(depths - wall) < WALL_TOLERANCE * cell].max(initial=0)
            for wall in (second, third)
        ]
        if shares[0] < FIRST_WALL_SHARE or shares[1] < SECOND_WALL_SHARE:
            return np.array([])  # each line has one long box, and this was its end
        return np.arange(first, len(depths) + 1, second - first)

    def _slots(self) -> list[tuple[slice, slice]]:
        """The pixels of each box, strip by strip."""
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
        tints /= max(tints.max(), LEAST_BRIGHTNESS)
        if self.boxes == 1 and np.ptp(tints[:, 0], axis=0).max() < PILL_CONTRAST:
            return False  # each line has a pill for its whole clue
        steps = np.abs(np.diff(tints, axis=1)).max(axis=-1)
        return bool((steps > TINT_CONTRAST).any(axis=1).mean() > TINTED_SHARE)

    def _tile_ink(self) -> Array:
        """The ink of tinted boxes, one by one: digits are pale on some tints, dark on others."""
        ink = np.zeros(self.pixels.shape[:2], np.float32)
        pixels = cv2.GaussianBlur(self.pixels, (0, 0), INK_BLUR * self.cell)
        paper = np.percentile(pixels[::4, ::4], PAPER_PERCENTILE)
        faintest = FAINTEST_DIGIT * max(paper, LEAST_BRIGHTNESS)
        for slot in self._slots():
            change = (pixels[slot] - _tint(pixels[slot])).mean(axis=-1)
            darkest, palest = np.percentile(_middle(change, DIGIT_RIM), [DARKEST, PALEST])
            peak = darkest if -darkest > palest else palest
            if abs(peak) > faintest:
                ink[slot] = _without_frame(np.clip(change / peak, 0, 1))
        return ink

    def _plain_ink(self) -> Array:
        """The ink on paper of one colour, without the rules and the shadows."""
        cell = self.cell
        grey = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)
        grey = cv2.GaussianBlur(grey, (0, 0), min(INK_BLUR * cell, MOST_INK_BLUR))
        end = int(END_RIM * cell)
        # A rule or a window's edge may end the band before a cell's depth.
        stop = 2 * end + int(np.argmax([*(self.edges[2 * end : cell - end] > EDGE_SHARE), True]))
        first_boxes = grey.reshape(self.lines, cell, -1)[:, _inside(SIDE_RIM, cell), end:stop]
        changes = first_boxes - np.median(first_boxes, axis=(1, 2), keepdims=True)
        skews = np.sum(changes**3, axis=(1, 2))
        if np.median(skews) > 0:  # light digits on dark paper
            grey = 255 - grey
        # A closing along a line wipes out the digits, but keeps the rules that run that way, and
        # shadows. The rules are thickened first, as they are never quite straight.
        length = int(RULE_LENGTH * cell) | 1
        blank = np.minimum(
            _closed(cv2.erode(grey, np.ones((3, 1), np.uint8)), (1, length)),
            _closed(cv2.erode(grey, np.ones((1, 3), np.uint8)), (length, 1)),
        )
        paper = np.maximum(_closed(grey, (cell // 2 | 1,) * 2), DARKEST_PAPER)
        ink = cv2.subtract(np.minimum(blank, paper), grey) / paper.astype(np.float32)
        rules = cv2.subtract(paper, blank) / paper.astype(np.float32)
        nearest = ink.reshape(self.lines, cell, -1)[:, _inside(PEAK_RIM, cell), end : 2 * cell]
        darkness = float(np.percentile(nearest.max(axis=(1, 2)), PEAK_PERCENTILE))
        darkness = max(darkness, FAINTEST_DIGIT)
        return evened(ink / darkness, rules / darkness, cell, self.holds_rows)


def ranked(values: Array, percentile: float) -> Array:
    """A percentile along the first axis. For a few pixels, numpy's own is ten times as slow."""
    return np.asarray(np.sort(values, axis=0)[round(percentile / 100 * (len(values) - 1))])


def _drift_terms(along: Array, depth: Array) -> Array:
    """The four ways that strips drift: slanting, fanning out, bowing and curling.

    `along` runs from 0 to 1 across the strips. The bow's mean is taken off, so it adds no slant.
    """
    side = 2 * along - 1
    return np.array([depth, depth * side, depth * (side**2 - 1 / 3), depth**2 / CURL_DEPTH])


def _drift(pixels: Array, cell: int) -> Array:
    """The weights of `_drift_terms` that bring the numbers into line with their strips.

    Beyond the grid, the lattice can only guess how a page bends. But digits repeat once a cell
    along the band, and the phase of that repeat shows where the strips are.
    """
    grey = cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (0, 0), DRIFT_BLUR * cell)
    detail = cv2.Sobel(grey, cv2.CV_32F, 1, 0) ** 2  # blind to rules that run along a strip
    lines, depth = len(grey) // cell, grey.shape[1] // cell
    profiles = detail.reshape(lines, cell, depth, cell).sum(axis=3)
    phases = np.tensordot(profiles, np.exp(2j * np.pi * np.arange(cell) / cell), (1, 0))
    # Only what is linked to the grid by other numbers counts, and not a title beyond them.
    weight = np.abs(phases)
    phases *= np.logical_and.accumulate(weight > LEAST_DETAIL * np.median(weight[:, 0]), axis=1)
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


def _inside(rim: float, cell: int) -> slice:
    """The pixels across a strip, without a `rim` in cells on each side."""
    return slice(int(rim * cell), int((1 - rim) * cell))


def _middle(box: Array, rim: float) -> Array:
    """A box without this share of its size on each side."""
    down, across = (max(round(rim * side), 1) for side in box.shape[:2])
    return box[down:-down, across:-across]


def _tint(box: Array) -> Array:
    return ranked(_middle(box, TINT_RIM)[::2, ::2].reshape(-1, 3), 50).astype(float)


def _without_frame(ink: Array) -> Array:
    """A box's ink, less the rules or the gaps around its tile."""
    kept = ink.copy()
    for source, target in ((ink, kept), (ink.T, kept.T)):
        rim = int(FRAME_REACH * len(source))
        frame = np.percentile(_middle(source.T, FRAME_RIM), FRAME_PERCENTILE, axis=0) > FRAME_INK
        frame = np.pad(frame, (len(source) - len(frame)) // 2, constant_values=True)
        target[: np.flatnonzero(frame[:rim]).max(initial=0) + 2] = 0
        target[-np.flatnonzero(frame[::-1][:rim]).max(initial=0) - 2 :] = 0
    _, labels = cv2.connectedComponents((kept > PIECE_INK).view(np.uint8))
    return np.asarray(kept * np.isin(labels, [0, *np.unique(_middle(labels, PIECE_RIM))]))
