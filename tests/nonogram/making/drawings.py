"""Seeded drawings and images to repair and to make puzzles from."""

import random

import numpy as np
from PIL import Image, ImageDraw


def doodle(seed, width=25, height=20, colours=1):
    """What someone might draw cell by cell: a few blobs, outlines, strokes and dots."""
    rng = random.Random(seed)
    image = Image.new("L", (width, height))
    pen = ImageDraw.Draw(image)

    def point():
        return rng.randrange(width), rng.randrange(height)

    def box():
        (left, right), (top, bottom) = map(sorted, zip(point(), point(), strict=True))
        return left, top, right, bottom

    for _ in range(rng.randint(2, 3)):
        pen.ellipse(box(), fill=rng.randint(1, colours))
        pen.ellipse(box(), outline=rng.randint(1, colours))
        pen.line([point(), point()], fill=rng.randint(1, colours))
    for _ in range(width * height // 60):
        pen.point(point(), fill=rng.randint(1, colours))
    return np.asarray(image).tolist()


def house(ink="black", paper="white", stroke=2):
    """A line drawing whose strokes are far thinner than a cell."""
    image = Image.new("RGB", (1000, 800), paper)
    pen = ImageDraw.Draw(image)
    pen.rectangle((180, 380, 660, 740), outline=ink, width=stroke)
    pen.line([(100, 380), (420, 100), (740, 380), (100, 380)], fill=ink, width=stroke)
    pen.rectangle((460, 540, 580, 740), outline=ink, width=stroke)
    pen.rectangle((260, 460, 380, 580), outline=ink, width=stroke)
    pen.ellipse((760, 60, 940, 240), outline=ink, width=stroke)
    return image


def logo(ring="#1040a0", arrow="#e03020"):
    """A ring around an arrow, on a transparent background that hides black pixels."""
    image = Image.new("RGBA", (500, 400))
    pen = ImageDraw.Draw(image)
    pen.ellipse((60, 10, 440, 390), outline=ring, width=50)
    points = [(250, 90), (340, 210), (280, 210), (280, 300), (220, 300), (220, 210), (160, 210)]
    pen.polygon(points, fill=arrow)
    return image


def landscape(seed=0, size=(1000, 800)):
    """Like a photo: gradients and grain, with a sun, hills and a tree."""
    y, x = np.mgrid[0 : 1 : size[1] * 1j, 0 : 1 : size[0] * 1j]
    rng = np.random.default_rng(seed)
    pixels = np.stack([120 + 110 * y, 170 + 70 * y, 250 - 30 * x], axis=2)
    pixels[np.hypot(1.25 * (x - 0.75), y - 0.22) < 0.13] = (255, 220, 60)
    hills = y > 0.68 + 0.1 * np.sin(7 * x + rng.uniform(0, 6))
    pixels[hills] = np.stack([30 + 60 * x, 170 - 90 * y, 40 + 30 * x], axis=2)[hills]
    pixels[(abs(x - 0.3) < 0.04) & (y > 0.4) & (y < 0.85)] = (70, 40, 20)
    pixels[np.hypot(1.25 * (x - 0.3), y - 0.32) < 0.2] = (20, 80, 30)
    return Image.fromarray((pixels + rng.normal(0, 12, pixels.shape)).clip(0, 255).astype(np.uint8))
