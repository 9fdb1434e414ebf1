"""A page as pixels, from an image or a PDF."""

import math
import threading
import warnings
from contextlib import closing

import numpy as np
from PIL import Image
from PIL.TiffImagePlugin import TiffImageFile

from cpmodels.errors import InputError, whole_number
from cpmodels.nonogram.formats.bitmaps import (
    as_input_error,
    check_pixels,
    normalised,
    on_white,
    open_image,
)
from cpmodels.nonogram.formats.detection import is_pdf
from cpmodels.nonogram.scanning.pixels import Array
from cpmodels.text import counted

MOST_PIXELS = 16_000_000  # leaves 25 a cell on a page of 150 cells
PDF_SIDE = 3500  # pixels: A4 at 300 dots an inch

# PDFium is not thread-safe, even for different documents.
_PDFIUM_LOCK = threading.Lock()


def pixels_of(source: bytes | Image.Image, name: str, page: int | None) -> Array:
    """The page in RGB, turned as its camera recorded. `page` counts from 1."""
    if isinstance(source, Image.Image):
        if page not in (None, 1):
            raise InputError(f"{name}: `page` is for files; for a Pillow image, use its `seek`")
        check_pixels(source, name)
        return _pixels(source, name)
    if is_pdf(source):
        return _rendered(source, name, page)
    image = open_image(source, name)
    with as_input_error(name):
        # The further frames of other formats are previews, depth maps or an animation.
        count = image.n_frames if isinstance(image, TiffImageFile) else 1
        if index := _page_index(page, count, name):
            image.seek(index)
            check_pixels(image, name)
        image.load()
        return _pixels(image, name)


def _page_index(page: int | None, count: int, name: str) -> int:
    """Which of a file's pages to read, from 0."""
    holds = f"{name}: holds {counted(count, 'page')}"
    number = 1 if page is None else whole_number("page", page, 1)
    if number > count:
        raise InputError(f"{holds}, so there is no page {number}")
    if count > 1 and page is None:
        warnings.warn(f"{holds}; reading the first. --page picks another", stacklevel=2)
    return number - 1


def _pixels(image: Image.Image, name: str) -> Array:
    if not image.width * image.height:
        raise InputError(f"{name}: the image is empty")
    if image.mode in ("RGB", "RGBA", "L"):  # a large photo is shrunk before it is ever copied
        image = _shrunk(image)
    image = normalised(image)
    image = on_white(image) if image.has_transparency_data else image
    return np.asarray(_shrunk(image if image.mode == "RGB" else image.convert("RGB")))


def _shrunk(image: Image.Image) -> Image.Image:
    factor = math.ceil(math.sqrt(image.width * image.height / MOST_PIXELS))
    return image.reduce(factor) if factor > 1 else image


def _rendered(data: bytes, name: str, number: int | None) -> Array:
    import pypdfium2  # slow to load, and a photo has no need of it

    try:
        with _PDFIUM_LOCK, pypdfium2.PdfDocument(data) as document:
            page = document[_page_index(number, len(document), name)]
            # The scale follows from the paper's size, so no paper can ask for more pixels.
            scale = PDF_SIDE / max(page.get_size())
            # Left to the garbage collector, the bitmap could be freed outside the lock.
            with closing(page.render(scale=scale)) as bitmap:
                return np.array(bitmap.to_pil().convert("RGB"))
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name}: cannot read the PDF: {error}") from None
