"""Telling a drawing from a photo by its plain background, the paper."""

import numpy as np
from PIL import Image

from cpmodels.nonogram.making.shades import Mask, Pixels

PLAIN = 24  # a pixel is paper if no channel, of 255, is further off than this
SAMPLES = 20_000
TRIM_ZOOM = 2  # a drawing's margins are cut off when that makes it this much larger
PIXEL_ART = 100  # in an image no larger than this, the margins are a part of the design


def paper_of(image: Image.Image) -> Pixels | None:
    """A drawing's background: it has most of the image or of the border, beside a few inks."""
    pixels = np.asarray(image)
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    sample = pixels[_sample(image)]
    for region, share in ((sample, 0.65), (border, 0.5)):
        paper: Pixels = np.quantile(region, 0.5, axis=0, method="higher").astype(np.uint8)
        inks = sample[~is_plain(sample, paper)] // 16 @ np.array([256, 16, 1])
        scattered = np.sort(np.bincount(inks))[:-8].sum()  # all but the eight commonest
        if is_plain(region, paper).mean() >= share and scattered < 0.2 * len(sample):
            return paper
    return None


def evenly_lit(image: Image.Image) -> Image.Image:
    """A photographed drawing without the slow change in its paper. Other images are unchanged."""
    pixels, (rows, columns) = np.asarray(image), _sample(image)
    y, x, sample = rows / image.height, columns / image.width, pixels[rows, columns]
    terms = np.stack([np.ones_like(x), x, x * x, y, y * y], axis=1)
    is_paper = np.ones(len(sample), bool)
    for _ in range(4):  # each fit leaves out the ink that the one before has shown up
        fit = np.linalg.lstsq(terms[is_paper], sample[is_paper])[0]
        is_paper = np.abs(sample - terms @ fit).max(axis=1) <= PLAIN
    lighting = terms @ fit
    if not (0.8 < is_paper.mean() < 0.999 and PLAIN < np.ptp(lighting, axis=0).max() < 160):
        return image
    across, down = (np.arange(side)[:, None] / side for side in image.size)
    light = (fit[0] + fit[1] * across + fit[2] * across**2) + (fit[3] * down + fit[4] * down**2)[
        :, None
    ]
    return Image.fromarray((pixels - light + lighting.max(axis=0)).clip(0, 255).astype(np.uint8))


def trimmed(image: Image.Image, paper: Pixels) -> Image.Image:
    """The drawing without its margins, if it is lost among them."""
    box = Image.fromarray(~is_plain(np.asarray(image), paper)).getbbox()
    if box is None or min(image.size) <= PIXEL_ART:
        return image
    side = max(box[2] - box[0], box[3] - box[1])
    return image.crop(box) if side * TRIM_ZOOM < min(image.size) else image


def _sample(image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    return rng.integers(image.height, size=SAMPLES), rng.integers(image.width, size=SAMPLES)


def is_plain(pixels: Pixels, paper: Pixels) -> Mask:
    """Which of the pixels are bare paper."""
    near = np.abs(pixels.astype(np.int16) - paper) <= PLAIN
    return np.asarray(near[..., 0] & near[..., 1] & near[..., 2])
