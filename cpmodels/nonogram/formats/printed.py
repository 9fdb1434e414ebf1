"""Telling a printed page, which is for `scan`, from a picture with one pixel for each cell."""

from itertools import pairwise

from PIL import Image

from cpmodels.nonogram.picture import lines_of

LARGEST_PICTURE = 100  # pixels a side: few puzzles have more cells, and few pages fewer pixels
SMALLEST_PAGE = 48  # pixels a side: three cells and their clues, in the smallest legible digits
SMALLEST_CELL = 9  # pixels
FEWEST_DISTINCT_ROWS = 12  # of pixels; bare rules have two or three, and digits add many


def may_be_a_page(image: Image.Image) -> bool:
    """Whether an image is too large to take for a picture unasked, or has rules and digits."""
    if min(image.size) < SMALLEST_PAGE:
        return False
    if max(image.size) > LARGEST_PICTURE:
        return True
    lines = lines_of(image.convert("L").tobytes(), image.width)
    rows, columns = lines[: image.height], lines[image.height :]
    return _is_ruled(rows) and _is_ruled(columns) and len(set(rows)) >= FEWEST_DISTINCT_ROWS


def _is_ruled(lines: list[bytes]) -> bool:
    """Whether thin rules cross a third of the image, evenly spaced and a cell or more apart."""
    is_rule = [False] * len(lines)
    for n, line in enumerate(lines):
        before, after = lines[n - 3], lines[(n + 3) % len(lines)]
        thin = sum(a != pixel != b for a, pixel, b in zip(before, line, after, strict=True))
        is_rule[n] = 3 * thin > len(line)
    rules = [n for n in range(len(lines)) if is_rule[n] and not is_rule[n - 1]]
    gaps = [second - first for first, second in pairwise(rules)]
    return any(
        gap >= SMALLEST_CELL and sum(abs(other - gap) <= 1 for other in gaps) >= 3 for gap in gaps
    )
