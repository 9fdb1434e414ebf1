"""From any image to plain RGB pixels, the right way up and of a size that is quick to work on."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from cpmodels.errors import InputError
from cpmodels.files import read_bytes
from cpmodels.limits import MAX_IMAGE_PIXELS
from cpmodels.nonogram import formats

ImageLike = Any
"""A path, the bytes of an image file, a Pillow image, or an array of pixels."""

WORKING_SIDE = 1000  # a hairline in a large scan still shows after shrinking to this
PALE = 200  # the brightness, of 255, above which ink is lost on white


def open_image(source: ImageLike) -> Image.Image:
    """The image in RGB. What is transparent becomes white, or black if the rest is pale."""
    image = _decoded(source)
    if not 0 < image.width * image.height <= MAX_IMAGE_PIXELS:
        size = f"{image.width}x{image.height}"
        raise InputError(f"image: expected 1 to {MAX_IMAGE_PIXELS:,} pixels, not {size}")
    if image.mode.startswith(("I", "F")):
        image = _in_eight_bits(image)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image = image.reduce(-(-max(image.size) // WORKING_SIDE))
    return _flattened(_upright(image))


def _decoded(source: ImageLike) -> Image.Image:
    if isinstance(source, Image.Image):
        return source
    if isinstance(source, str | os.PathLike):
        return formats.load_image(read_bytes(source), os.fspath(source))
    if isinstance(source, bytes):
        return formats.load_image(source, "image")
    try:
        pixels = np.asarray(source)
        if pixels.dtype.kind in "iuf" and pixels.dtype != np.uint8:
            pixels = _stretched(pixels)
        return Image.fromarray(pixels)
    except (TypeError, ValueError, IndexError):
        expected = "a path, a Pillow image or an array of pixels"
        raise InputError(f"image: expected {expected}, not {source!r:.40}") from None


def _upright(image: Image.Image) -> Image.Image:
    try:
        return ImageOps.exif_transpose(image)
    except (OSError, SyntaxError, ValueError):  # damaged notes from the camera spoil no pixels
        return image


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips 16-bit and floating-point greys to white."""
    grey = Image.fromarray(_stretched(np.asarray(image)))
    grey.getexif().update(image.getexif())
    grey.info["exif"] = grey.getexif().tobytes()
    return grey


def _stretched(pixels: NDArray[Any]) -> NDArray[np.uint8]:
    values = np.nan_to_num(pixels.astype(np.float32), posinf=0, neginf=0)
    values -= min(values.min(), 0)
    return np.asarray(np.rint(values * (255 / (values.max() or 1))), np.uint8)


def _flattened(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    opaque = np.asarray(image.getchannel("A")) > 127
    colours = np.asarray(image)[opaque][:, :3]
    is_pale = opaque.any() and (colours.min(axis=1) > PALE).mean() > 0.9
    backdrop = Image.new("RGBA", image.size, "black" if is_pale else "white")
    return Image.alpha_composite(backdrop, image).convert("RGB")
