"""Telling a printed page, which is for `scan`, from a picture with one pixel for each cell."""

from collections import Counter
from itertools import groupby, pairwise

from PIL import Image, ImageChops

SMALLEST_PAGE = 48  # pixels a side: three cells and their clues, in the smallest legible digits
SMALLEST_CELL = 9
FEWEST_DISTINCT_ROWS = 12  # of pixels; bare rules have two or three, and digits add many


def is_printed_page(image: Image.Image) -> bool:
    """Whether an RGB image has thin rules around square cells, and fine detail besides."""
    if min(image.size) < SMALLEST_PAGE:
        return False
    grey = image.convert("L")
    down, across = _pitch(grey), _pitch(grey.transpose(Image.Transpose.TRANSPOSE))
    data = grey.tobytes()
    rows = {data[start : start + grey.width] for start in range(0, len(data), grey.width)}
    is_ruled = min(down, across) >= SMALLEST_CELL and abs(down - across) <= 1
    return is_ruled and len(rows) >= FEWEST_DISTINCT_ROWS


def _pitch(grey: Image.Image) -> int:
    """The usual distance between the level rules, or 0 if they are few or unevenly spaced."""
    # A thin rule differs from what lies a little above it, and from what lies a little below.
    above, below = (ImageChops.difference(grey, ImageChops.offset(grey, 0, y)) for y in (3, -3))
    thin = ImageChops.darker(above, below).point(lambda level: 255 * (level > 0))
    shares = thin.resize((1, grey.height), Image.Resampling.BOX).tobytes()
    runs = groupby(range(grey.height), lambda y: shares[y] > 0.8 * max(*shares, 80))
    rules = [next(run) for is_rule, run in runs if is_rule]
    gaps = Counter(lower - upper for upper, lower in pairwise(rules))
    pitch = max(gaps, key=gaps.__getitem__, default=0)
    even = sum(count for gap, count in gaps.items() if abs(gap - pitch) <= 2)
    return pitch if even >= max(3, 0.6 * gaps.total()) else 0
