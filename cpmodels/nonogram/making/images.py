"""Preparing any image for tracing: upright RGB pixels, evenly lit, and their background if any."""

import math
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cpmodels.errors import InputError
from cpmodels.files import read_bytes
from cpmodels.limits import MAX_IMAGE_PIXELS
from cpmodels.nonogram.formats.bitmaps import load_image, normalised
from cpmodels.nonogram.making.colours import Mask, Pixels

ImageLike = Any
"""A path, the bytes of an image file, a Pillow image, or an array of pixels."""

# Larger images are shrunk to this many pixels a side. A hairline in a scan still shows.
WORKING_SIDE = 1000
# Enough pixels to judge the background and the lighting by.
SAMPLES = 20_000

# These are levels of a colour channel, out of 255.
PALE = 200  # ink that is brighter than this in every channel is lost on white
BACKGROUND_TOLERANCE = 24  # a pixel this close to the background, in every channel, is background
FLAT_TOLERANCE = 8  # a pixel this close to its four neighbours is not on an edge
MAX_LIGHTING_CHANGE = 160  # a larger change across the image is its subject, not its lighting

# A logo with transparency is put on black if this share of it is pale.
MOSTLY_PALE = 0.9

# A drawing's background covers this share of the whole image, or this share of its border.
BACKGROUND_SHARE, BORDER_SHARE = 0.65, 0.5
# A drawing has few inks: all but its commonest cover less than this share of it.
COMMON_INKS, MAX_RARE_SHARE = 8, 0.2

LIGHTING_FITS = 4
# Lighting is evened out if the share of bare paper lies between these. With less, the image is a
# photo. With more, it is a plain gradient with nothing drawn on it.
MIN_BARE_SHARE, MAX_BARE_SHARE = 0.8, 0.999


def open_image(source: ImageLike) -> Image.Image:
    """The image in RGB. What is transparent becomes white, or black if the rest is pale."""
    image = _decoded(source)
    if not 0 < image.width * image.height <= MAX_IMAGE_PIXELS:
        size = f"{image.width}x{image.height}"
        raise InputError(f"image: expected 1 to {MAX_IMAGE_PIXELS:,} pixels, not {size}")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image = image.reduce(math.ceil(max(image.size) / WORKING_SIDE))
    return _without_transparency(image)


def _decoded(source: ImageLike) -> Image.Image:
    if isinstance(source, Image.Image):
        return normalised(source)
    if isinstance(source, str | os.PathLike):
        return load_image(read_bytes(source), os.fspath(source))
    if isinstance(source, bytes):
        return load_image(source, "image")
    try:
        pixels = np.asarray(source)
        if pixels.dtype.kind in "iuf" and pixels.dtype != np.uint8:
            pixels = _scaled_to_bytes(pixels)
        return Image.fromarray(pixels)
    except (TypeError, ValueError, IndexError):
        expected = "a path, a Pillow image or an array of pixels"
        raise InputError(f"image: expected {expected}, not {source!r:.40}") from None


def _scaled_to_bytes(pixels: NDArray[Any]) -> NDArray[np.uint8]:
    values = np.nan_to_num(pixels.astype(np.float32), posinf=0, neginf=0)
    values -= min(float(values.min()), 0)
    return np.asarray(np.rint(values * (255 / (values.max() or 1))), np.uint8)


def _without_transparency(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    opaque = np.asarray(image.getchannel("A")) > 127
    colours = np.asarray(image)[opaque][:, :3]
    is_pale = opaque.any() and (colours.min(axis=1) > PALE).mean() > MOSTLY_PALE
    backdrop = Image.new("RGBA", image.size, "black" if is_pale else "white")
    return Image.alpha_composite(backdrop, image).convert("RGB")


def background_of(image: Image.Image) -> Pixels | None:
    """The background colour of a drawing. None for a photo.

    It is the colour of most of the image, or of most of its border. If those two differ, the
    lighter is taken, so that a large dark shape is not mistaken for the paper.
    """
    pixels = np.asarray(image)
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    sample = pixels[_sample(image)]
    found = []
    for region, share in ((sample, BACKGROUND_SHARE), (border, BORDER_SHARE)):
        background: Pixels = np.quantile(region, 0.5, axis=0, method="higher").astype(np.uint8)
        if is_near(region, background).mean() >= share and _has_few_inks(sample, background):
            found.append(background)
    return max(found, key=np.sum, default=None)


def _has_few_inks(pixels: Pixels, background: Pixels) -> bool:
    inked = pixels[~is_near(pixels, background)]
    inks = inked // 16 @ np.array([256, 16, 1])  # one number for each group of similar colours
    rare = np.sort(np.bincount(inks))[:-COMMON_INKS].sum()
    return bool(rare < MAX_RARE_SHARE * len(pixels))


def evenly_lit(image: Image.Image) -> Image.Image:
    """A photographed drawing with its uneven lighting removed. Other images are unchanged.

    The lighting is a quadratic in x and y, fitted to the bare paper by least squares.
    """
    pixels, (rows, columns) = np.asarray(image), _sample(image)
    y, x, sample = rows / image.height, columns / image.width, pixels[rows, columns]
    terms = np.stack([np.ones_like(x), x, x * x, y, y * y], axis=1)
    is_bare = np.ones(len(sample), bool)
    for _ in range(LIGHTING_FITS):  # each fit leaves out what the previous one showed to be ink
        fit = np.linalg.lstsq(terms[is_bare], sample[is_bare])[0]
        is_bare = np.abs(sample - terms @ fit).max(axis=1) <= BACKGROUND_TOLERANCE
    lighting = terms @ fit
    is_drawing = MIN_BARE_SHARE < is_bare.mean() < MAX_BARE_SHARE
    is_uneven = BACKGROUND_TOLERANCE < np.ptp(lighting, axis=0).max() < MAX_LIGHTING_CHANGE
    if not (is_drawing and is_uneven):
        return image
    across, down = (np.arange(side)[:, None] / side for side in image.size)
    by_column = fit[0] + fit[1] * across + fit[2] * across**2
    by_row = fit[3] * down + fit[4] * down**2
    light = by_column + by_row[:, None]
    return Image.fromarray((pixels - light + lighting.max(axis=0)).clip(0, 255).astype(np.uint8))


def trimmed(image: Image.Image, background: Pixels) -> Image.Image:
    """The drawing without its margins."""
    return image.crop(Image.fromarray(~is_near(np.asarray(image), background)).getbbox())


def is_pixel_art(image: Image.Image, size: tuple[int, int]) -> bool:
    """Whether the image is a grid of this size already, perhaps enlarged."""
    if image.width % size[0] or image.height % size[1]:
        return False
    cells = image.resize(size, Image.Resampling.NEAREST)
    return cells.resize(image.size, Image.Resampling.NEAREST).tobytes() == image.tobytes()


def is_flat(image: Image.Image) -> Mask:
    """Which pixels match their four neighbours. The blended pixels of a smoothed edge do not."""
    padded = np.pad(np.asarray(image), ((1, 1), (1, 1), (0, 0)), mode="edge")
    middle, sides = padded[1:-1, 1:-1], (np.s_[:-2], np.s_[2:])
    neighbours = [*(padded[side, 1:-1] for side in sides), *(padded[1:-1, side] for side in sides)]
    flat: Mask = np.logical_and.reduce(
        [is_near(other, middle, FLAT_TOLERANCE) for other in neighbours]
    )
    flat[[0, -1]] = flat[:, [0, -1]] = False  # what lay beyond the edge is not known
    return flat


def _sample(image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    return rng.integers(image.height, size=SAMPLES), rng.integers(image.width, size=SAMPLES)


def is_near(pixels: Pixels, colour: Pixels, tolerance: int = BACKGROUND_TOLERANCE) -> Mask:
    """Which of the pixels are within `tolerance` of the colour, in every channel."""
    near = np.abs(pixels.astype(np.int16) - colour) <= tolerance
    return np.asarray(near[..., 0] & near[..., 1] & near[..., 2])
