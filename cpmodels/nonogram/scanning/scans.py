"""The public `scan`. It imports nothing of the `scan` extra until there is a page to read."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING

from PIL import Image

from cpmodels.budget import Budget
from cpmodels.errors import InputError
from cpmodels.files import PathLike, path_name, read_bytes
from cpmodels.generating import Size
from cpmodels.nonogram.scanning.options import MarksAre, PageOptions, page_options
from cpmodels.nonogram.scanning.result import Scan

if TYPE_CHECKING:
    from cpmodels.nonogram.scanning.pixels import Array

LIBRARIES = ("cv2", "onnxruntime", "pypdfium2", "rapidocr")


def scan(
    image: PathLike | Image.Image,
    *,
    page: int | None = None,
    marks: MarksAre = "saved",
    size: Size | str | None = None,
    colours: int | None = None,
    time_limit: float | None = None,
) -> Scan:
    """Read the nonogram in a photo, a screenshot or a PDF, and solve it.

    `page` picks a page of a PDF or a TIFF, counting from 1. Fills and crosses in the grid become
    the puzzle's `saved` game, which has no effect on the verdict. `marks="givens"` takes them as
    printed givens. If the page is misread, state its `size`, as (width, height) or "25x20", or how
    many `colours` it has besides the background.

    Raises `InputError` if there is no nonogram on the page. A reading that does not convince is
    `unknown`. Check `corrected` and `doubtful` against the page.
    """
    options, budget = page_options(page, marks, size, colours), Budget(time_limit)
    if isinstance(image, Image.Image):
        name, found = "image", find_puzzle(image, "image", options, budget)
    else:
        name = path_name(image)
        found = find_puzzle(read_bytes(name), name, options, budget)
    if found is None:
        raise no_nonogram(name)
    return found


def is_installed() -> bool:
    """Whether the `scan` extra is installed."""
    return all(map(find_spec, LIBRARIES))


def no_nonogram(name: str) -> InputError:
    """The error for a page on which `find_puzzle` found nothing."""
    return InputError(
        f"{name}: found no nonogram; expected a ruled grid with numbers beside rows and columns"
    )


def find_puzzle(
    source: bytes | Image.Image,
    name: str,
    options: PageOptions,
    budget: Budget,
    wanted: int = 2,
    *,
    checks_marks: bool = True,
) -> Scan | None:
    """Like `scan`, but within the caller's budget, and None if the page has no nonogram.

    With `checks_marks`, it warns if the marks in the grid would change the verdict.
    """
    pixels = pixels_to_scan(source, name, options.page)

    from cpmodels.nonogram.scanning.choosing import best_scan

    return best_scan(pixels, name, options, budget, wanted, checks_marks=checks_marks)


def pixels_to_scan(source: bytes | Image.Image, name: str, page: int | None) -> Array:
    """The page in RGB. Raises `InputError` unless the `scan` extra is installed."""
    if not is_installed():
        raise InputError(
            f'{name}: to scan a page, install the extra cpmodels[scan]: run pip install ".[scan]" '
            "in a clone of cpmodels"
        )
    from cpmodels.nonogram.scanning.pages import pixels_of

    return pixels_of(source, name, page)
