"""Seeded pages with a nonogram on them: printed in many styles, and then photographed."""

import io
import random
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFont

from cpmodels.drawing.colours import blend, ink_on
from cpmodels.nonogram import Puzzle
from cpmodels.nonogram.palette import EMPTY, UNKNOWN, default_palette

FACES = [
    *("DejaVuSans", "DejaVuSans-Bold", "DejaVuSansCondensed", "DejaVuSansMono", "DejaVuSerif"),
    *("LiberationSans-Regular", "LiberationSans-Bold", "LiberationSansNarrow-Regular"),
    *("LiberationSerif-Regular", "LiberationSerif-Bold", "LiberationMono-Regular"),
    *("URWGothic-Book", "URWBookman-Light", "C059-Roman", "NimbusSansNarrow-Bold"),
]
LAYOUTS = [
    *("boxed", "open", "tight", "strips", "narrow boxes", "four sides", "bars", "tiles"),
    *("ragged", "cards", "zebra", "loose tiles"),
]
LIGHT = [("#ffffff", "#000000", "#888888"), ("#f4ecd8", "#3a2e20", "#8a7a60")]
SCREEN = [
    *LIGHT,
    ("#ffffff", "#344861", "#cfd4e0"),
    ("#16181d", "#e8e8e8", "#4a4f5a"),
    ("#0d2240", "#ffe9a0", "#6080b0"),
]
OVERSAMPLING = 2


@dataclass(frozen=True)
class Cursor:
    """A game's highlight on one cell, and usually along its row and its column too."""

    row: int
    column: int
    colour: str = "#ffdd00"
    opacity: float = 0.35
    has_lines: bool = True


@dataclass(frozen=True)
class Style:
    """How a puzzle is printed. Lengths are in cells, but for `cell` itself."""

    layout: str = "boxed"
    face: str | None = None
    cell: int = 36
    digit: float = 0.5
    rule: float = 0.04
    theme: tuple[str, str, str] = LIGHT[0]  # paper, ink and thin rules
    is_cluttered: bool = False
    cursor: Cursor | None = None


@cache
def faces():
    """The files of those `FACES` that are installed, after Pillow's own font."""
    files = {path.stem: str(path) for path in Path("/usr/share/fonts").rglob("*.[ot]tf")}
    return [None, *(files[face] for face in FACES if face in files)]


def font(face, size):
    return ImageFont.truetype(face, size) if face else ImageFont.load_default(size)


def random_puzzle(rng, width, height, colours=1, givens=False):
    """Smooth blots, which give the mix of long and short blocks that a picture has."""
    noise = np.random.default_rng(rng.getrandbits(32)).normal(size=(2, height, width))
    shape, shade = (cv2.GaussianBlur(layer, (0, 0), rng.uniform(0.8, 1.8)) for layer in noise)
    inks = 1 + np.digitize(shade, np.quantile(shade, np.arange(1, colours) / colours))
    cells = np.where(shape > np.quantile(shape, rng.uniform(0.35, 0.5)), inks, EMPTY)
    puzzle = Puzzle.from_picture(cells, palette=default_palette(colours), goal=None)
    if not givens:
        return puzzle
    shown = (noise[1] > 1.2) & ((cells != EMPTY) | (noise[1] > 1.8))
    return replace(puzzle, givens=np.where(shown, cells, UNKNOWN))


def random_page(seed, is_photo, largest=25):
    """A puzzle, its style, and its page."""
    rng = random.Random(seed)
    layout = LAYOUTS[seed % len(LAYOUTS)]
    colours = rng.randint(2, 5) if layout.endswith("tiles") else 1
    size = rng.randint(5, largest), rng.randint(5, largest)
    puzzle = random_puzzle(rng, *size, colours, givens=rng.random() < 0.2)
    style = Style(
        layout,
        face=rng.choice(faces()),
        cell=rng.randint(30, 64) if is_photo else rng.randint(18, 56),
        digit=rng.uniform(0.38, 0.62),
        rule=rng.uniform(0.025, 0.06),
        theme=rng.choice(LIGHT if is_photo or colours > 1 else SCREEN),
        is_cluttered=rng.random() < 0.7,
    )
    page = printed(puzzle, style)
    if is_photo:
        return puzzle, style, photographed(page, rng)
    return puzzle, style, as_jpeg(page, rng.randint(70, 95)) if rng.random() < 0.3 else page


def printed(puzzle, style):
    """The page, flat and clean."""
    return _Printer(puzzle, style).page()


class _Printer:
    def __init__(self, puzzle, style):
        self.puzzle, self.style = puzzle, style
        self.paper, self.ink, self.faint = style.theme
        self.cell = style.cell * OVERSAMPLING
        self.step = {"narrow boxes": 0.8, "tight": 0.8, "bars": 0.8}.get(style.layout, 1)
        size = style.digit * self.cell / 0.72
        widest = font(style.face, size).getlength("20") / self.cell
        self.font = font(style.face, size * min(1, 0.86 * self.step / widest))
        self.is_text = style.layout in ("tight", "bars")
        self.before = max(self._length(self._texts(line)) for line in puzzle.lines[: puzzle.height])
        self.above = self.step * max(1, *map(len, puzzle.columns))
        after, below = (self.before, self.above) if style.layout == "four sides" else (0, 0)
        self.ends = puzzle.width + after, puzzle.height + below
        self.margin = 3 if style.is_cluttered else 1
        corner = self._at(self.ends[0] + self.margin, self.ends[1] + self.margin)
        self.image = Image.new("RGB", tuple(map(round, corner)), self.paper)
        self.pen = ImageDraw.Draw(self.image)

    def page(self):
        if self.style.is_cluttered:
            self._clutter()
        if self.style.layout == "cards":
            for y, x in np.ndindex(self.puzzle.height, self.puzzle.width):
                box = self._at(x + 0.05, y + 0.05) + self._at(x + 0.95, y + 0.95)
                self.pen.rounded_rectangle(box, self.cell / 8, blend(self.paper, self.ink, 0.2))
        self._givens()
        for line in self.puzzle.lines:
            self._clue(line)
        self._rules()
        if self.style.cursor:
            self._highlight(self.style.cursor)
        return self.image.reduce(OVERSAMPLING)

    def _at(self, x, y):
        return (x + self.before + self.margin) * self.cell, (
            y + self.above + self.margin
        ) * self.cell

    def _texts(self, line):
        empty = ["0"] if self.is_text or self.style.layout == "open" else []
        return [str(block.length or "?") for block in line.blocks] or empty

    def _length(self, texts):
        if self.is_text:
            return self.font.getlength(" ".join(texts)) / self.cell + 0.5
        return self.step * len(texts)

    def _clutter(self):
        left, top, (right, bottom) = -self.before, -self.above, self.ends
        self.pen.text(
            self._at(left, top - 1.5), "Puzzle No. 127    12:45", self.ink, self.font, "lm"
        )
        self.pen.text(self._at(left, bottom + 1), "Answer on page 48", self.ink, self.font, "lm")
        for x in np.arange(left, right, 2.5):
            box = self._at(x, bottom + 1.8) + self._at(x + 2, bottom + 2.6)
            self.pen.rounded_rectangle(box, self.cell / 5, outline=self.faint, width=2)

    def _highlight(self, cursor):
        x, y, (right, bottom) = cursor.column, cursor.row, self.ends
        lines = [(-self.before, y, right, y + 1), (x, -self.above, x + 1, bottom)]
        tint = (*ImageColor.getrgb(cursor.colour), round(255 * cursor.opacity))
        for left, top, right, bottom in lines if cursor.has_lines else [(x, y, x + 1, y + 1)]:
            box = self._at(left, top) + self._at(right, bottom)
            ImageDraw.Draw(self.image, "RGBA").rectangle(box, tint)

    def _givens(self):
        for y, row in enumerate(self.puzzle.givens or ()):
            for x, cell in enumerate(row):
                if cell == EMPTY:
                    for a, b in ((0.25, 0.75), (0.75, 0.25)):
                        ends = self._at(x + a, y + 0.25) + self._at(x + b, y + 0.75)
                        self.pen.line(ends, self.ink, round(self.cell / 16))
                elif cell != UNKNOWN:
                    colour = self.puzzle.palette[cell].rgb if self.puzzle.is_coloured else self.ink
                    self.pen.rectangle(self._at(x, y) + self._at(x + 1, y + 1), colour)

    def _clue(self, line):
        texts, middle, is_row = self._texts(line), line.index + 0.5, line.axis == "row"

        def at(along, across):
            return self._at(along, across) if is_row else self._at(across, along)

        if self.style.layout == "bars":
            box = at(-(self.before if is_row else self.above) - 0.2, middle - 0.46)
            shade = blend(self.paper, self.ink, 0.1)
            self.pen.rounded_rectangle(box + at(-0.1, middle + 0.46), self.cell / 8, shade)
        if self.style.layout == "zebra" and line.index % 2:
            box = at(-(self.before if is_row else self.above), middle - 0.5) + at(0, middle + 0.5)
            self.pen.rectangle(box, blend(self.paper, self.ink, 0.15))
        if self.is_text and is_row:
            self.pen.text(at(-0.3, middle), " ".join(texts), self.ink, self.font, "rm")
            return
        for place, text in enumerate(texts):
            along, ink = (place - len(texts) + 0.5) * self.step - 0.15 * self.is_text, self.ink
            half = 0.44 if self.style.layout == "loose tiles" else 0.5
            box = at(along - half, middle - half) + at(along + half, middle + half)
            if self.style.layout.endswith("tiles"):
                tint = self.puzzle.palette[line.blocks[place].colour].rgb
                self.pen.rounded_rectangle(box, (0.5 - half) * self.cell, tint)
                ink = ink_on(tint)
            elif self.style.layout == "ragged":
                self.pen.rectangle(box, outline=self.faint, width=OVERSAMPLING)
            elif self.puzzle.is_coloured:
                ink = self.puzzle.palette[line.blocks[place].colour].rgb
            self.pen.text(at(along, middle), text, ink, self.font, "mm")
            if self.style.layout == "four sides":
                self.pen.text(at(line.size + place + 0.5, middle), text, ink, self.font, "mm")

    def _rules(self):
        layout, width, height = self.style.layout, self.puzzle.width, self.puzzle.height
        if layout == "cards":  # the cells are tiles with gaps between them
            return
        is_open = layout in ("open", "tight", "bars", "ragged", "zebra", "loose tiles")
        left, top = (0, 0) if is_open else (-self.before, -self.above)
        right, bottom = self.ends
        rules = [(x % 5 == 0 or x == width, x, top, x, bottom) for x in range(width + 1)]
        rules += [(y % 5 == 0 or y == height, left, y, right, y) for y in range(height + 1)]
        if not is_open and layout != "strips":
            xs = [*np.arange(left, -0.1, self.step), *np.arange(right, width + 0.1, -1)]
            ys = [*np.arange(top, -0.1, self.step), *np.arange(bottom, height + 0.1, -1)]
            rules += [(x in (left, right), x, 0, x, height) for x in xs]
            rules += [(y in (top, bottom), 0, y, width, y) for y in ys]
        thin = max(round(self.style.rule * self.cell), OVERSAMPLING)
        for is_heavy, x, y, to_x, to_y in sorted(rules):
            colour, thickness = (self.ink, 2 * thin) if is_heavy else (self.faint, thin)
            self.pen.line(self._at(x, y) + self._at(to_x, to_y), colour, thickness)


def together(first, second, gap, is_stacked=False):
    """Two clean pages as one, with `gap` pixels between their ink, and their grids in line."""
    paper = first.getpixel((0, 0))
    a, b = (
        page.crop(ImageChops.difference(page, Image.new("RGB", page.size, paper)).getbbox())
        for page in (first, second)
    )
    margin = 30
    width = max(a.width, b.width) if is_stacked else a.width + gap + b.width
    height = a.height + gap + b.height if is_stacked else max(a.height, b.height)
    page = Image.new("RGB", (width + 2 * margin, height + 2 * margin), paper)
    right, bottom = margin + width, margin + height
    page.paste(a, (right - a.width, margin) if is_stacked else (margin, bottom - a.height))
    page.paste(b, (right - b.width, bottom - b.height))
    return page


def photographed(page, rng, size=None):
    """On a desk, bent, in perspective, tilted or turned, shadowed, blurred, grainy and in JPEG."""
    flat = np.asarray(page.convert("RGB"))
    height, width = flat.shape[:2]
    out = size or (round(1.3 * width + 0.1 * height), round(1.3 * height + 0.1 * width))
    scale = min(out[0] / (1.3 * width + 0.1 * height), out[1] / (1.3 * height + 0.1 * width))
    corners = np.array([0, width, width + 1j * height, 1j * height])
    moved = corners - corners.mean()
    moved += [complex(rng.uniform(-1, 1) * width, rng.uniform(-1, 1) * height) / 20 for _ in moved]
    moved = moved * scale * np.exp(1j * rng.uniform(-0.12, 0.12)) + complex(*out) / 2
    pairs = (np.column_stack([z.real, z.imag]).astype("f4") for z in (moved, corners))
    coarse = np.stack(np.meshgrid(*(np.linspace(0, side, 200) for side in out)), axis=-1)
    x, y = cv2.perspectiveTransform(coarse, cv2.getPerspectiveTransform(*pairs)).transpose(2, 0, 1)

    across = np.clip(x / width if rng.random() < 0.5 else 1 - x / width, -0.2, 1.2)
    side = min(width, height)
    y = y + side * (
        rng.uniform(-0.04, 0.04) * across**3 + rng.uniform(0, 0.008) * np.sin(6 * across)
    )
    x = x + width * rng.uniform(0, 0.015) * np.sin(np.pi * across)
    turn = rng.uniform(0, 2 * np.pi)
    slope = (x / width - 0.5) * np.cos(turn) + (y / height - 0.5) * np.sin(turn)
    shadow = 1 / (1 + np.exp((slope - rng.uniform(-0.4, 0.4)) * -rng.uniform(8, 50)))
    light = rng.uniform(0.6, 0.95) * (1 - rng.uniform(0, 0.4) * shadow) * (1 - 0.15 * across)
    x, y, light = (cv2.resize(field.astype("f4"), out) for field in (x, y, light))

    desk = [rng.randint(40, 200) for _ in range(3)]
    photo = cv2.remap(flat, x, y, cv2.INTER_LINEAR, borderValue=desk).astype("f4")
    photo = cv2.GaussianBlur(photo, (0, 0), scale * rng.uniform(0.5, 1.3))
    cast = np.array([1, rng.uniform(0.92, 1), rng.uniform(0.82, 1)], "f4")
    photo = (photo * 0.9 + 20) * light[..., None] * cast
    grain = np.random.default_rng(rng.getrandbits(32)).standard_normal(light.shape, "f4")
    photo += rng.uniform(1, 5) * grain[..., None]
    turned = np.rot90(photo.clip(0, 255).astype(np.uint8), rng.choice([0, 0, 0, 1, 2, 3]))
    return as_jpeg(Image.fromarray(np.ascontiguousarray(turned)), rng.randint(55, 92))


def as_jpeg(image, quality):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


def is_same(read, printed):
    """Whether two puzzles have the same clues and marks, whatever they call their colours."""

    def plain(puzzle):
        order = {EMPTY: EMPTY, UNKNOWN: UNKNOWN}
        clues = [
            (line.axis, [(length, order.setdefault(c, len(order))) for length, c in line.blocks])
            for line in puzzle.lines
        ]
        marks = puzzle.givens or puzzle.saved or ()
        return clues, [[order.get(cell) for cell in row] for row in marks]

    return plain(read) == plain(printed)
