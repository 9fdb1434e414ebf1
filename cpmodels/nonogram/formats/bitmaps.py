"""Images, through Pillow. As a puzzle, an image has one pixel for each cell."""

import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import cast

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from cpmodels.errors import InputError
from cpmodels.limits import MAX_COLOURS, MAX_IMAGE_PIXELS, MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.assembly import palette_of
from cpmodels.nonogram.formats.detection import JPEG_SIGNATURE, PNG_SIGNATURE, is_heif
from cpmodels.nonogram.formats.printed import may_be_a_page
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.palette import BLACK, WHITE
from cpmodels.nonogram.picture import Picture, from_octets
from cpmodels.nonogram.puzzle import Puzzle

# Not all that Pillow knows: some of the others, such as EPS, run programs.
_IMAGE_FORMATS = ("PPM", "GIF", "BMP", "WEBP", "TIFF")
_LARGE_JPEG = 64_000_000  # pixels: with more, it is decoded at half its width and height
_PALE = 128  # the least brightness of a background, out of 255
_UNEVEN_CELL = 4  # pixels: cells of unequal sizes must all be this large to look enlarged
_USE_MAKE = (
    "`cpmodels nonogram scan` reads a photo or a screenshot of a printed puzzle, "
    "and `cpmodels nonogram make` turns any image into a puzzle"
)

Rgb = tuple[int, ...]


def load_image(data: bytes, name: str) -> Image.Image:
    """The image in a file, `normalised`. One past the limit is refused before it is decoded."""
    return _loaded(open_image(data, name), name)


def normalised(image: Image.Image) -> Image.Image:
    """The image as a viewer shows it: upright, and with eight bits to a channel."""
    key, is_16_bit = image.info.get("transparency"), image.mode.startswith("I;16")
    is_16_bit |= image.format == "PPM" and image.mode == "I"
    with suppress(OSError, SyntaxError, ValueError):  # damaged EXIF data spoils no pixels
        if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
            image = ImageOps.exif_transpose(image)
    if is_16_bit:  # Pillow's own conversion clips deep greys to white, and loses transparency
        deep, levels = image.convert("I"), range(2**16)
        image = deep.point([level // 257 for level in levels], "L")
        if image.info.pop("transparency", None) is not None:
            image.putalpha(deep.point([255 * (level != key) for level in levels], "L"))
    elif image.mode in ("I", "F"):  # these have no fixed range, so stretch it
        low, high = cast("tuple[float, float]", image.getextrema())
        scale = 255 / (high - min(low, 0) or 1)
        image = image.convert("F").point(lambda x: (x - min(low, 0)) * scale + 0.5).convert("L")
    return image


def _loaded(image: Image.Image, name: str) -> Image.Image:
    with as_input_error(name):
        image.load()
        return normalised(image)


def open_image(data: bytes, name: str) -> Image.Image:
    """The image with only its header read."""
    with as_input_error(name):
        # `Image.open` would warn of a phone's largest photos, which are within our limit.
        if data.startswith(JPEG_SIGNATURE):
            image = _open_jpeg(data)
        elif data.startswith(PNG_SIGNATURE):
            image = PngImageFile(io.BytesIO(data))
        elif is_heif(data):
            image = _open_heif(data, name)
        else:
            image = Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS)
    check_pixels(image, name)
    return image


def _open_jpeg(data: bytes) -> Image.Image:
    """A JPEG, set to be decoded at half size if it is very large, as a phone's photo may be."""
    image = JpegImageFile(io.BytesIO(data))
    if image.width * image.height > _LARGE_JPEG:
        image.draft(None, (image.width // 2, image.height // 2))
    return image


def _open_heif(data: bytes, name: str) -> Image.Image:
    """An AVIF, which Pillow reads itself, or a HEIC, which needs a plug-in."""
    try:
        from PIL.AvifImagePlugin import AvifImageFile
        from pillow_heif import HeifImageFile
    except ImportError:
        raise InputError(f"{name}: to read HEIC or AVIF, install cpmodels[scan]") from None
    brands = data[8 : int.from_bytes(data[:4])]
    return (AvifImageFile if b"avi" in brands else HeifImageFile)(io.BytesIO(data))


def check_pixels(image: Image.Image, name: str) -> None:
    """Refuse an image that is past the limit."""
    if image.width * image.height > MAX_IMAGE_PIXELS:
        raise _too_many_pixels(name)


def _too_many_pixels(name: str) -> InputError:
    return InputError(f"{name}: the image is larger than the limit of {MAX_IMAGE_PIXELS:,} pixels")


@contextmanager
def as_input_error(name: str) -> Iterator[None]:
    """Turns whatever Pillow raises into an error that names the file."""
    try:
        yield
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels(name) from None
    except UnidentifiedImageError:
        raise InputError(f"{name}: expected an image, such as a PNG, a PBM or a JPEG") from None
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise all sorts on a damaged file
        raise InputError(f"{name}: the image is damaged: {error}") from None


def read(source: Source) -> Puzzle:
    """The puzzle whose clues describe the image."""
    image = open_image(source.data or _plain_pbm(source), source.name)
    if max(image.size) > MAX_NONOGRAM_SIDE:
        raise InputError(
            f"{source.name}: expected 1 to {MAX_NONOGRAM_SIDE} cells a side, one pixel each, "
            f"not {image.width}x{image.height}; {_USE_MAKE}"
        )
    flat = on_white(_loaded(image, source.name))
    if flat.getcolors(MAX_COLOURS + 1) is None:
        raise InputError(f"{source.name}: expected at most {MAX_COLOURS} colours; {_USE_MAKE}")
    if source.data and not source.forced and may_be_a_page(flat):
        raise InputError(
            f"{source.name}: this image of {flat.width}x{flat.height} pixels may be a printed "
            "puzzle, which `cpmodels nonogram scan` reads; if each pixel is a cell, "
            "use --format png"
        )
    pixels = list(zip(*[iter(flat.tobytes())] * 3, strict=True))
    colours = _background_first(set(pixels))
    rgbs = ["#" + bytes(colour).hex() for colour in colours]
    palette = palette_of(source, [(BLACK.char * (rgb == BLACK.rgb), rgb, "") for rgb in rgbs])
    cells = map({colour: index for index, colour in enumerate(colours)}.__getitem__, pixels)
    picture = from_octets(bytes(cells), flat.width, palette)
    if (side := _cell_side(picture)) > 1:
        size = f"{round(picture.width / side)}x{round(picture.height / side)}"
        source.notice(
            f"read with one pixel for each cell, but each cell seems to be {side} pixels wide; "
            f"`cpmodels nonogram make --size {size}` shrinks it"
        )
    return Puzzle.from_picture(picture)


def _cell_side(picture: Picture) -> int:
    """The pixels to a cell's side, if the picture seems enlarged, and otherwise 1.

    In an enlarged picture, equal rows and equal columns come in runs as long as a cell.
    """
    axes = picture.cells, zip(*picture, strict=True)
    runs = [len(list(run)) for lines in axes for _, run in groupby(lines)]
    if len(runs) < 4:
        return 1
    return math.gcd(*runs) if math.gcd(*runs) > 1 or min(runs) < _UNEVEN_CELL else min(runs)


def _plain_pbm(source: Source) -> bytes:
    """A plain PBM as Pillow wants it, whatever an editor has done to its encoding."""
    text = source.text
    magic = re.search(r"(?m)^[ \t]*+[Pp]1\s", text)
    body = re.sub("#.*", "", text[magic.end() :]) if magic else ""
    if not (size := re.match(r"\s*+([0-9]{1,9})\s++([0-9]{1,9})\s", body)):
        raise source.expected(0, "an image, or 'P1' and a width and a height", text)
    bits = body[size.end() :].translate(dict.fromkeys(map(ord, " \t\n\xa0")))
    if len(bits) != int(size[1]) * int(size[2]):  # Pillow would ignore any extra
        raise source.error(0, f"expected {size[1]}x{size[2]} bits, but found {len(bits):,}")
    return f"P1 {size[1]} {size[2]} {bits}".encode(errors="replace")


def on_white(image: Image.Image) -> Image.Image:
    """The image in RGB, with white behind whatever is transparent."""
    paper = Image.new("RGBA", image.size, WHITE.rgb)
    return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")


def _background_first(colours: set[Rgb]) -> list[Rgb]:
    """The background, then the inks from dark to light. It is the palest, unless all are dark."""
    ordered = sorted(colours, key=lambda colour: (sum(colour), colour))
    is_pale = sum(ordered[-1]) >= 3 * _PALE
    return [ordered.pop() if is_pale else (255, 255, 255), *ordered]
