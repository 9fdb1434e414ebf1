"""What the cells of a lattice hold: their colours, their ink, and the paper under them."""

from functools import cached_property

import cv2
import numpy as np

from cpmodels.nonogram.scanning.lattice import Extent, Lattice
from cpmodels.nonogram.scanning.pixels import LEAST_BRIGHTNESS, Array, contrast
from cpmodels.nonogram.scanning.signs import Sign, discs, signs

CELL_PIXELS = 24  # enough to tell a mark from a blank
RIM = 4  # pixels left out on each side of a cell, to keep clear of the rules
STRAY_RULE = 4  # pixels further in that a rule may still lie
GRAIN_LAG = 2  # pixels; about the width of a pencil's stroke
BLUR = 0.7  # pixels; evens out grain, but not a thin stroke
LARGEST_SPECK = 20  # pixels, with its blur; a player's dot has more
MARK_PERCENTILE = 97  # a dot inks at least this much of its cell, and a speck does not

# Shares of the brightness.
MARK_CONTRAST = 0.12  # print that shows through from the other side of a page is fainter
WRITING_CONTRAST = 0.24  # smudges and creases are fainter
FILL_CONTRAST = 0.33  # zebra stripes and most highlights are fainter
SAME_COLOUR = 0.07  # two cells of one colour differ by less, even with JPEG's noise
SHADOW_STEP = 0.17  # the most that a shadow changes from one side of a rule to the other
GRAIN_CONTRAST = 0.03  # the usual pixel of bare paper is nearer than this to its neighbours

SHADING_SPREAD = 0.15  # of a cell's boldest ink; around a digit or a sign, the usual pixel has less
CROSS_SPREAD = 0.35  # in its place for a cross, whose thick arms reach the cell's sides
MOST_KINDS = 4  # of colour that are told apart: paper, fill, and each of them under a highlight
DARK_THEME = 85  # of 255; paper that is darker is a screen's, since even a dim photo's is paler
LIGHT_PAPER = 0.3  # share of the cells; if the palest kind has as many, it is likelier the paper

# The Gaussians that `spread` uses, in cells, and weights that let a far cell count only where none
# is near. The mean of the whole grid comes last.
NEAR_REACH, FAR_REACH = 1, 6
FAR_WEIGHT, MEAN_WEIGHT = 1e-3, 1e-6
PAPER_ROUNDS = 3  # of following the paper past the fills that cut it into islands
# A shadow dims the paper's three channels alike, to within the first, and at most to the second.
SHADOW_CAST, DEEPEST_SHADOW = 0.1, 0.5


class CellSamples:
    """The colour of every cell in `span`, and the marks on them."""

    def __init__(self, lattice: Lattice, span: Extent) -> None:
        rows, columns = span.shape
        flat = cv2.GaussianBlur(
            lattice.shrunk(CELL_PIXELS).flatten(span, CELL_PIXELS), (0, 0), BLUR
        )
        cells = flat.reshape(rows, CELL_PIXELS, columns, CELL_PIXELS, 3).swapaxes(1, 2)
        insides = cells[:, :, RIM:-RIM, RIM:-RIM]
        sides = insides[:, :, 0], insides[:, :, -1], insides[:, :, :, 0], insides[:, :, :, -1]
        self._sides = [np.median(side, axis=2) for side in sides]
        ground = np.median(np.concatenate(sides, axis=2), axis=2).astype(np.float32)
        brightness = max(float(np.median(ground.max(axis=-1))), LEAST_BRIGHTNESS)
        red, green, blue = np.moveaxis(np.abs(insides - ground[:, :, None, None]), -1, 0)
        ink = _without_rules(np.maximum(np.maximum(red, green), blue) / brightness)
        strength = np.percentile(ink[:, :, 1:-1, 1:-1], MARK_PERCENTILE, axis=(2, 3))
        self.ink: Array = ink
        """For each pixel inside each cell, its contrast with the rest of the cell."""
        self.marked: Array = strength > MARK_CONTRAST
        """Which cells have any ink that stands out from the rest of the cell."""
        self.signs: Array = np.full(span.shape, Sign.NONE)
        """The shape of that ink."""
        self.signs[self.marked] = signs((ink / (strength[..., None, None] + 1e-6))[self.marked])
        grain = _grain(np.stack(sides, axis=2)) / brightness
        spreads = np.where(self.signs == Sign.CROSS, CROSS_SPREAD, SHADING_SPREAD)
        is_rough = grain > np.maximum(spreads * strength, GRAIN_CONTRAST)
        is_vague = is_rough | np.isin(self.signs, [Sign.NONE, Sign.OTHER])
        self.signs[is_vague & discs(cells)] = Sign.DISC
        self.shaded: Array = is_rough & self.marked & (self.signs != Sign.DISC)
        """Which cells have strokes all over them."""
        self.signs[self.shaded] = Sign.NONE
        self.crossed: Array = self.signs > Sign.OTHER
        """Which cells have one of the usual signs for an empty cell."""
        is_speck = np.sum(ink > WRITING_CONTRAST / 2, axis=(2, 3)) <= LARGEST_SPECK
        self.written: Array = (strength > WRITING_CONTRAST) & ~self.shaded & ~is_speck
        """Which cells have bold ink."""
        is_covered = self.shaded | (self.signs == Sign.SQUARE)
        middles = insides[:, :, 2:-2, 2:-2].mean(axis=(2, 3))
        self.colours: Array = np.where(is_covered[..., None], middles, ground)
        """The colour of each cell, apart from any sign or number on it."""

    def filled(self) -> Array:
        """Which cells are of another colour than the paper, as best told without the clues."""
        return np.asarray(contrast(self.colours, self.paper(self.kinds[0])) > FILL_CONTRAST)

    def white(self) -> Array:
        """What white looks like in each cell, under the page's light."""
        paper = self.paper(self.kinds[0])
        is_screen = np.median(paper, axis=(0, 1)).max() < DARK_THEME
        return np.full_like(paper, 255) if is_screen else paper

    @cached_property
    def kinds(self) -> list[Array]:
        """The commonest colours, as masks of the cells. The first is the likeliest to be paper."""
        found = kinds_of(self.colours, ~self.shaded) or [self.shaded]
        palest = max(found, key=lambda kind: self.colours[kind].mean())

        def likelihood(kind: Array) -> tuple[int, bool]:
            signed = int(np.sum(kind & self.crossed & (self.signs != Sign.DISC)))
            return signed, kind is palest and kind.mean() > LIGHT_PAPER

        return sorted(found, key=likelihood, reverse=True)

    def paper(self, kind: Array) -> Array:
        """The colour that bare paper would have in each cell, if the paper is of this kind."""
        regions = self.regions()
        blank = regions == np.bincount(regions[kind]).argmax()
        for _ in range(PAPER_ROUNDS):
            is_like = contrast(self.colours, spread(self.colours, blank)) < SAME_COLOUR
            blank |= np.isin(regions, regions[is_like & ~self.shaded])
        return spread(self.colours, blank)

    def regions(self) -> Array:
        """A label for each cell, shared by neighbours of one colour, even under a shadow's edge.

        A shadow changes inside the cells too, but a fill starts at a rule.
        """
        above, below, left, right = self._sides
        rows, columns = self.shaded.shape
        is_plain = ~self.shaded & (self.signs != Sign.SQUARE)
        links = np.zeros((2 * rows - 1, 2 * columns - 1), np.uint8)
        links[::2, ::2] = 1
        links[1::2, ::2] = _links(above, below, is_plain)
        links[::2, 1::2] = _links(left.swapaxes(0, 1), right.swapaxes(0, 1), is_plain.T).T
        return np.asarray(cv2.connectedComponents(links, connectivity=4)[1][::2, ::2])


def _without_rules(ink: Array) -> Array:
    """Each cell's ink, less any line along the whole of a side: a rule, where the map is off."""
    is_outer = np.ones(ink.shape[-1], bool)
    is_outer[STRAY_RULE:-STRAY_RULE] = False
    level, upright = (ink.min(axis=axis) * is_outer for axis in (3, 2))
    return np.asarray(ink - np.maximum(level[..., None], upright[..., None, :]))


def _grain(sides: Array) -> Array:
    """How much each cell's colour usually jumps along its four sides, beyond a shadow's slope."""
    greys = sides.mean(axis=-1, dtype=np.float32)
    jumps = greys[..., GRAIN_LAG:] - greys[..., :-GRAIN_LAG]
    return np.asarray(np.median(np.abs(jumps - np.median(jumps, -1, keepdims=True)), axis=(2, 3)))


def _links(tops: Array, bottoms: Array, is_plain: Array) -> Array:
    """Whether each cell's colour goes on into the cell below."""
    slopes = contrast(tops, bottoms)
    most = np.minimum(SAME_COLOUR + np.minimum(slopes[:-1], slopes[1:]), SHADOW_STEP)
    return np.asarray((contrast(bottoms[:-1], tops[1:]) < most) & is_plain[:-1] & is_plain[1:])


def kinds_of(colours: Array, among: Array) -> list[Array]:
    """Masks of the commonest colours `among` these cells, the commonest first."""
    found: list[Array] = []
    rest = among.copy()
    while rest.any() and len(found) < MOST_KINDS:
        samples = colours[rest][:: 1 + rest.sum() // 100]
        likes = rest & (contrast(colours, samples[:, None, None]) < SAME_COLOUR)
        found.append(likes[likes.sum(axis=(1, 2)).argmax()])
        rest &= ~found[-1]
    return found


def spread(colours: Array, known: Array) -> Array:
    """At every cell, the mean colour of the nearest `known` cells."""
    weights = known[..., None].astype(float)
    table = np.concatenate([colours * weights, weights], axis=-1)
    near, far = (cv2.GaussianBlur(table, (0, 0), reach) for reach in (NEAR_REACH, FAR_REACH))
    sums = near + FAR_WEIGHT * far + MEAN_WEIGHT * table.mean(axis=(0, 1))
    return np.asarray(sums[..., :3] / sums[..., 3:])


def paper_around(lattice: Lattice, grid: Extent, paper: Array, centres: Array) -> Array:
    """The paper's colour under these numbers, from the grid's `paper` and the blanks among them."""
    places = np.floor(centres).astype(int)
    first = np.minimum(places.min(axis=0) - 1, grid[:2])
    last = np.maximum(places.max(axis=0) + 2, grid[2:])
    around = CellSamples(lattice, Extent(*first, *last))
    margins = [*zip(grid[:2] - first, last - grid[2:], strict=True), (0, 0)]
    nearest = np.pad(paper, margins, mode="edge")
    ratios = around.colours / np.maximum(nearest, 1)
    is_paper = (np.ptp(ratios, axis=-1) < SHADOW_CAST) & (ratios.min(axis=-1) > DEEPEST_SHADOW)
    is_blank = is_paper & ~around.marked
    is_blank[*(places - first).T] = False
    known = spread(around.colours, is_blank) if is_blank.any() else nearest
    return np.asarray(known[*(places - first).T])
