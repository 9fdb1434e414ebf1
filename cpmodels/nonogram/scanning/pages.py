"""A page as pixels, from an image or a PDF."""

import math
import threading
import warnings
from contextlib import closing

import numpy as np
import pypdfium2
from PIL import Image

from cpmodels.errors import InputError, whole_number
from cpmodels.limits import MAX_IMAGE_PIXELS
from cpmodels.nonogram.formats.bitmaps import check_pixels, load_image, normalised, on_white
from cpmodels.nonogram.formats.detection import is_pdf
from cpmodels.nonogram.scanning.pixels import Array
from cpmodels.text import counted

MOST_PIXELS = min(16_000_000, MAX_IMAGE_PIXELS)  # leaves 25 a cell on a page of 150 cells
PDF_SIDE = 3500  # pixels: A4 at 300 dots an inch

# PDFium is not thread-safe, even for different documents.
_PDFIUM_LOCK = threading.Lock()


def pixels_of(source: bytes | Image.Image, name: str, page: int | None) -> Array:
    """The page in RGB, turned as its camera recorded. `page` counts from 1."""
    number = 1 if page is None else whole_number("page", page, 1)
    if isinstance(source, bytes) and is_pdf(source):
        return _rendered(source, name, number, is_chosen=page is not None)
    if number != 1:
        raise InputError(f"{name}: only a PDF has pages to choose from, and this is an image")
    if isinstance(source, bytes):
        image = load_image(source, name)
    else:
        check_pixels(source, name)
        image = normalised(source)
    if not image.width * image.height:
        raise InputError(f"{name}: the image is empty")
    image = image if image.mode == "RGB" else on_white(image)
    shrink = math.ceil(math.sqrt(image.width * image.height / MOST_PIXELS))
    return np.asarray(image.reduce(shrink))


def _rendered(data: bytes, name: str, number: int, is_chosen: bool) -> Array:
    try:
        with _PDFIUM_LOCK, pypdfium2.PdfDocument(data) as document:
            holds = f"{name}: holds {counted(len(document), 'page')}"
            if number > len(document):
                raise InputError(f"{holds}, so there is no page {number}")
            if len(document) > 1 and not is_chosen:
                warnings.warn(f"{holds}; reading the first. `scan --page` picks", stacklevel=2)
            page = document[number - 1]
            # The scale follows from the paper's size, so no paper can ask for more pixels.
            scale = PDF_SIDE / max(page.get_size())
            # Left to the garbage collector, the bitmap could be freed outside the lock.
            with closing(page.render(scale=scale)) as bitmap:
                return np.array(bitmap.to_pil().convert("RGB"))
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name}: cannot read the PDF: {error}") from None
