"""Preparing any image for tracing: upright RGB pixels, evenly lit, and their background if any."""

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

WORKING_SIDE = 1000  # a hairline in a large scan still shows after shrinking to this
PALE = 200  # the brightness, of 255, above which ink is lost on white
PLAIN = 24  # a pixel is background if no channel, of 255, is further off than this
FLAT = 8  # likewise, for a pixel to be like its neighbour
SAMPLES = 20_000  # pixels are enough to judge the background by


def open_image(source: ImageLike) -> Image.Image:
    """The image in RGB. What is transparent becomes white, or black if the rest is pale."""
    image = _decoded(source)
    if not 0 < image.width * image.height <= MAX_IMAGE_PIXELS:
        size = f"{image.width}x{image.height}"
        raise InputError(f"image: expected 1 to {MAX_IMAGE_PIXELS:,} pixels, not {size}")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image = image.reduce(-(-max(image.size) // WORKING_SIDE))
    return _flattened(image)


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
            pixels = _stretched(pixels)
        return Image.fromarray(pixels)
    except (TypeError, ValueError, IndexError):
        expected = "a path, a Pillow image or an array of pixels"
        raise InputError(f"image: expected {expected}, not {source!r:.40}") from None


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


def background_of(image: Image.Image) -> Pixels | None:
    """A drawing's background: it has most of the image or of the border, beside a few inks.

    Where those differ it is the lighter, so that a bold shape does not pass for the paper.
    """
    pixels = np.asarray(image)
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    sample = pixels[_sample(image)]
    found = []
    for region, share in ((sample, 0.65), (border, 0.5)):
        background: Pixels = np.quantile(region, 0.5, axis=0, method="higher").astype(np.uint8)
        inks = sample[~is_plain(sample, background)] // 16 @ np.array([256, 16, 1])
        scattered = np.sort(np.bincount(inks))[:-8].sum()  # all but the eight commonest
        if is_plain(region, background).mean() >= share and scattered < 0.2 * len(sample):
            found.append(background)
    return max(found, key=np.sum, default=None)


def evenly_lit(image: Image.Image) -> Image.Image:
    """A photographed drawing without the slow change in its light. Other images are unchanged."""
    pixels, (rows, columns) = np.asarray(image), _sample(image)
    y, x, sample = rows / image.height, columns / image.width, pixels[rows, columns]
    terms = np.stack([np.ones_like(x), x, x * x, y, y * y], axis=1)
    is_bare = np.ones(len(sample), bool)
    for _ in range(4):  # each fit leaves out the ink that the one before has shown up
        fit = np.linalg.lstsq(terms[is_bare], sample[is_bare])[0]
        is_bare = np.abs(sample - terms @ fit).max(axis=1) <= PLAIN
    lighting = terms @ fit
    if not (0.8 < is_bare.mean() < 0.999 and PLAIN < np.ptp(lighting, axis=0).max() < 160):
        return image
    across, down = (np.arange(side)[:, None] / side for side in image.size)
    by_column = fit[0] + fit[1] * across + fit[2] * across**2
    by_row = fit[3] * down + fit[4] * down**2
    light = by_column + by_row[:, None]
    return Image.fromarray((pixels - light + lighting.max(axis=0)).clip(0, 255).astype(np.uint8))


def trimmed(image: Image.Image, background: Pixels) -> Image.Image:
    """The drawing without its margins."""
    return image.crop(Image.fromarray(~is_plain(np.asarray(image), background)).getbbox())


def is_pixel_art(image: Image.Image, size: tuple[int, int]) -> bool:
    """Whether the image is a grid of this size already, perhaps enlarged."""
    if image.width % size[0] or image.height % size[1]:
        return False
    cells = image.resize(size, Image.Resampling.NEAREST)
    return cells.resize(image.size, Image.Resampling.NEAREST).tobytes() == image.tobytes()


def is_flat(image: Image.Image) -> Mask:
    """Which pixels are like their neighbours, and so are no blend at a smoothed edge."""
    padded = np.pad(np.asarray(image), ((1, 1), (1, 1), (0, 0)), mode="edge")
    middle, sides = padded[1:-1, 1:-1], (np.s_[:-2], np.s_[2:])
    neighbours = [*(padded[side, 1:-1] for side in sides), *(padded[1:-1, side] for side in sides)]
    flat: Mask = np.logical_and.reduce([is_plain(other, middle, FLAT) for other in neighbours])
    flat[[0, -1]] = flat[:, [0, -1]] = False  # what lay beyond the edge is not known
    return flat


def _sample(image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    return rng.integers(image.height, size=SAMPLES), rng.integers(image.width, size=SAMPLES)


def is_plain(pixels: Pixels, background: Pixels, tolerance: int = PLAIN) -> Mask:
    """Which of the pixels are bare background."""
    near = np.abs(pixels.astype(np.int16) - background) <= tolerance
    return np.asarray(near[..., 0] & near[..., 1] & near[..., 2])
