"""Seeded pages with a nonogram on them: printed in many styles, and then photographed."""

import io
import random
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, pairwise, takewhile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFont

from cpmodels.drawing.colours import blend, ink_on
from cpmodels.nonogram import Puzzle, solve
from cpmodels.nonogram.models.cells import along as cells_of
from cpmodels.nonogram.palette import EMPTY, UNKNOWN, default_palette
from cpmodels_reference.nonogram import meets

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

GAME_LAYOUTS = [
    *("pills", "boxed", "open", "tight", "strips", "bars", "cards", "frames", "zebra", "tiles"),
]
PAPER_LAYOUTS = ["boxed", "open", "strips", "narrow boxes", "ragged"]
TEXT_LAYOUTS = ("tight", "bars", "pills")  # a row's clue is set as one line of text
LIGHT_FILLS = ["#000000", "#344861", "#2f6fde", "#96789f", "#2e9e5b", "#e8833a", "#8fc1f0"]
DARK_FILLS = ["#e8e8e8", "#ffd24a", "#4aa3ff", "#58c98b", "#b06ad0"]
STAR = "#ffd633"
PENS = ["#55555a", "#707074", "#3c3c40", "#24388c", "#202020"]  # three pencils and two ballpoints


@dataclass(frozen=True)
class Cursor:
    """A game's highlight on one cell, and usually along its row and its column too."""

    row: int
    column: int
    colour: str = "#ffdd00"
    opacity: float = 0.35
    has_lines: bool = True


@dataclass(frozen=True)
class Marking:
    """How a game or a player marks cells, and clues that are done. Colours default to the ink."""

    fill: str = "solid"  # or "merged", over the rules; "inset"; or by hand, "shaded" or "hatched"
    fill_colour: str | None = None
    sign: str = "cross"  # for an empty cell; or "dot", "disc" or "slash"
    sign_colour: str | None = None
    sign_size: float = 0.5
    sign_stroke: float = 1 / 16
    done: str | None = None  # "greyed" or "struck"
    stars: int = 0  # decorations on untouched cells

    @property
    def is_by_hand(self):
        return self.fill in ("shaded", "hatched")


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
    marking: Marking = Marking()
    clue_ink: str | None = None
    space: float | None = None  # between the numbers of a row set as text, in widths of a digit
    aspect: float = 1  # a cell's width over its height


@cache
def faces():
    """The files of those `FACES` that are installed, after Pillow's own font."""
    files = {path.stem: str(path) for path in Path("/usr/share/fonts").rglob("*.[ot]tf")}
    return [None, *(files[face] for face in FACES if face in files)]


def font(face, size):
    return ImageFont.truetype(face, size) if face else ImageFont.load_default(size)


def random_puzzle(rng, width, height, colours=1, givens=False, blur=(0.8, 1.8)):
    """Smooth blots, which give the mix of long and short blocks that a picture has."""
    noise = np.random.default_rng(rng.getrandbits(32)).normal(size=(2, height, width))
    shape, shade = (cv2.GaussianBlur(layer, (0, 0), rng.uniform(*blur)) for layer in noise)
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


def played_page(seed, largest=15):
    """A puzzle with a saved game, its style, and its page. One in four is a photo of paper."""
    rng = random.Random(seed)
    is_paper = seed % 4 == 3
    layout = rng.choice(PAPER_LAYOUTS if is_paper else GAME_LAYOUTS)
    colours = rng.randint(2, 4) if layout == "tiles" else 1
    size = rng.randint(5, largest), rng.randint(5, largest)
    puzzle = random_puzzle(rng, *size, colours, blur=(0.5, 1.2))  # games have few empty lines
    style = Style(
        layout,
        face=rng.choice(faces()),
        cell=rng.randint(34, 64) if is_paper else rng.randint(22, 56),
        digit=rng.uniform(0.38, 0.58),
        rule=rng.uniform(0.025, 0.06),
        theme=rng.choice(LIGHT if is_paper or colours > 1 else SCREEN),
        is_cluttered=rng.random() < 0.7,
    )
    style = _with_pencil(style, rng) if is_paper else _as_game(style, puzzle, rng)
    puzzle = replace(puzzle, saved=_game_so_far(puzzle, rng))
    page = printed(puzzle, style)
    if is_paper:
        return puzzle, style, photographed(page, rng)
    return puzzle, style, as_jpeg(page, rng.randint(70, 95)) if rng.random() < 0.3 else page


def _with_pencil(style, rng):
    pen = rng.choice(PENS)
    marking = Marking(
        fill=rng.choice(["shaded", "shaded", "hatched"]),
        fill_colour=pen,
        sign=rng.choice(["cross", "cross", "dot", "dot", "slash"]),
        sign_colour=pen,
        sign_size=rng.uniform(0.45, 0.7),
        sign_stroke=rng.uniform(0.04, 0.07),
        done=rng.choice([None, None, "struck"]),
    )
    return replace(style, marking=marking)


def _as_game(style, puzzle, rng):
    paper, ink, _ = style.theme
    is_light = ink_on(paper) != "#ffffff"
    is_separate = style.layout in ("cards", "frames")
    marking = Marking(
        fill="inset" if is_separate else rng.choice(["solid", "solid", "merged", "inset"]),
        fill_colour=rng.choice([ink, *(LIGHT_FILLS if is_light else DARK_FILLS)]),
        sign=rng.choice(["cross", "cross", "cross", "dot", "disc"]),
        sign_colour=rng.choice([ink, "#e02020", blend(paper, ink, 0.55)]),
        sign_size=rng.uniform(0.35, 0.75),
        sign_stroke=rng.uniform(0.04, 0.13),
        done=None if puzzle.is_coloured else rng.choice([None, "greyed", "greyed", "struck"]),
        stars=rng.choice([0, 0, 0, 0, 2, 5]),
    )
    cursor = Cursor(
        rng.randrange(puzzle.height),
        rng.randrange(puzzle.width),
        rng.choice(["#ffdd00", "#3399ff", "#44dd44"]),
        rng.uniform(0.15, 0.35),
        has_lines=rng.random() < 0.7,
    )
    inks = ["#1f3f8f", "#3060c0", "#8a2a2a"] if is_light else ["#7fd0ff", "#ffd24a"]
    return replace(
        style,
        marking=marking,
        cursor=cursor if rng.random() < 0.3 and not puzzle.is_coloured else None,
        clue_ink=rng.choice([None, None, rng.choice(inks)]),
        space=rng.choice([None, rng.uniform(0.25, 0.5)]),
        aspect=rng.choice([1, 1, 1, 1, rng.uniform(0.78, 1.28)]),
    )


def _game_so_far(puzzle, rng):
    """Whole lines and some other cells of the picture, or all of it. One in six has a mistake."""
    goal = np.array(solve(puzzle).solution.cells)
    share = rng.choice([rng.uniform(0.1, 0.8)] * 3 + [1])
    dice = np.random.default_rng(rng.getrandbits(32))
    rows, columns = (dice.random(size) < share**2 for size in goal.shape)
    shown = rows[:, None] | columns | (dice.random(goal.shape) < share / 2)
    if rng.random() < 0.25:  # some players never cross a cell out
        shown &= goal != EMPTY
    if rng.random() < 1 / 6:
        cell = rng.randrange(puzzle.height), rng.randrange(puzzle.width)
        goal[cell], shown[cell] = goal[cell] == EMPTY, True
    return np.where(shown, goal, UNKNOWN) if shown.any() else None


def printed(puzzle, style):
    """The page, flat and clean."""
    return _Printer(puzzle, style).page()


class _Printer:
    def __init__(self, puzzle, style):
        self.puzzle, self.style = puzzle, style
        self.paper, self.ink, self.faint = style.theme
        self.cell = style.cell * OVERSAMPLING
        self.width = self.cell * style.aspect
        self.is_text = style.layout in TEXT_LAYOUTS
        self.step = 0.8 if self.is_text or style.layout == "narrow boxes" else 1
        self.marks = puzzle.givens or puzzle.saved
        self.hand = random.Random(style.cell)
        size = style.digit * self.cell / 0.72
        widest = font(style.face, size).getlength("20") / self.width
        self.font = font(style.face, size * min(1, 0.86 * self.step / widest))
        digit, space = map(self.font.getlength, "0 ")
        self.space = style.space * digit if style.space else space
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
        for y, x in np.ndindex(self.puzzle.height, self.puzzle.width):
            box, radius = self._box(x, y, 0.05), self.cell / 8
            if self.style.layout == "cards":
                self.pen.rounded_rectangle(box, radius, blend(self.paper, self.ink, 0.2))
            elif self.style.layout == "frames":
                self.pen.rounded_rectangle(box, radius, outline=self.faint, width=2 * OVERSAMPLING)
        is_under_rules = self.style.marking.fill == "solid"
        if is_under_rules:
            self._marks()
        for line in self.puzzle.lines:
            self._clue(line)
        self._rules()
        if not is_under_rules:
            self._marks()
        if self.style.cursor:
            self._highlight(self.style.cursor)
        return self.image.reduce(OVERSAMPLING)

    def _at(self, x, y):
        x, y = x + self.before + self.margin, y + self.above + self.margin
        return x * self.width, y * self.cell

    def _box(self, x, y, rim):
        return self._at(x + rim, y + rim) + self._at(x + 1 - rim, y + 1 - rim)

    def _texts(self, line):
        empty = ["0"] if self.is_text or self.style.layout == "open" else []
        return [str(block.length or "?") for block in line.blocks] or empty

    def _length(self, texts):
        if self.is_text:
            spaces = (len(texts) - 1) * self.space
            return (sum(map(self.font.getlength, texts)) + spaces) / self.width + 0.5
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

    def _marks(self):
        marks = np.array(self.marks.cells if self.marks else [[]])
        for (y, x), mark in np.ndenumerate(marks):
            if mark == EMPTY:
                self._sign(x, y)
            elif mark != UNKNOWN:
                self._fill(x, y, mark)
        untouched = np.argwhere(marks == UNKNOWN).tolist()
        for y, x in self.hand.sample(untouched, min(self.style.marking.stars, len(untouched))):
            points = np.tile([0.42, 0.2], 5) * np.exp(2j * np.pi * (np.arange(10) / 10 - 0.25))
            self.pen.polygon([self._at(x + 0.5 + z.real, y + 0.5 + z.imag) for z in points], STAR)

    def _fill(self, x, y, mark):
        marking = self.style.marking
        colour = marking.fill_colour or self.ink
        if self.puzzle.is_coloured:
            colour = self.puzzle.palette[mark].rgb
        if marking.is_by_hand:
            self._scribble(x, y, colour, strokes=22 if marking.fill == "shaded" else 11)
        elif marking.fill == "inset":
            self.pen.rounded_rectangle(self._box(x, y, 0.11), self.cell / 12, colour)
        else:
            self.pen.rectangle(self._box(x, y, 0), colour)

    def _scribble(self, x, y, colour, strokes):
        """Slanting strokes to and fro, which stop short of the cell's sides or stray over them."""
        pressure = self.hand.uniform(0.6, 0.9)
        ends = []
        for number, reach in enumerate(np.linspace(0.3, 1.7, strokes)):
            end = min(reach - 0.08, 0.92), max(reach - 0.92, 0.08)
            ends.append(end if number % 2 else end[::-1])
        pen = ImageDraw.Draw(self.image, "RGBA")
        for stroke in pairwise([self._shaky(x + across, y + down) for across, down in ends]):
            opacity = round(255 * pressure * self.hand.uniform(0.8, 1.1))
            pen.line(stroke, (*ImageColor.getrgb(colour), opacity), round(self.cell / 12))

    def _shaky(self, x, y):
        """A point, missed by a little if it is drawn by hand."""
        shake = 0.035 * self.style.marking.is_by_hand
        return self._at(self.hand.gauss(x, shake), self.hand.gauss(y, shake))

    def _sign(self, x, y):
        marking = self.style.marking
        colour, half = marking.sign_colour or self.ink, marking.sign_size / 2
        if marking.sign == "disc":
            self.pen.ellipse(self._box(x, y, 0.12), blend(self.paper, colour, 0.25))
            bar = self._at(x + 0.25, y + 0.5) + self._at(x + 0.75, y + 0.5)
            self.pen.line(bar, self.paper, round(self.cell / 16))
        elif marking.sign == "dot":
            self.pen.circle(self._shaky(x + 0.5, y + 0.5), 0.35 * half * self.cell, colour)
        else:
            for lean in (-half, half) if marking.sign == "cross" else (half,):
                ends = [
                    self._shaky(x + 0.5 + side * lean, y + 0.5 - side * half) for side in (1, -1)
                ]
                self.pen.line(ends, colour, round(self.cell * marking.sign_stroke))

    def _done(self, line):
        """How many of the clue's numbers are done with: those up to the first untouched cell."""
        if not (self.style.marking.done and self.marks):
            return 0
        cells = cells_of(line, self.marks.cells)
        if meets([max(cell, EMPTY) for cell in cells], line.blocks):
            return len(line.blocks) or 1
        runs = [colour for colour, _ in groupby(takewhile(lambda cell: cell != UNKNOWN, cells))]
        return sum(colour != EMPTY for colour in runs[:-1])

    def _clue(self, line):
        texts, middle, is_row = self._texts(line), line.index + 0.5, line.axis == "row"
        layout, depth = self.style.layout, self.before if is_row else self.above
        done = self._done(line)

        def at(along, across):
            return self._at(along, across) if is_row else self._at(across, along)

        if layout in ("bars", "pills"):
            box = at(-depth - 0.2, middle - 0.46) + at(-0.1, middle + 0.46)
            shade = blend(self.paper, self.ink, 0.1)
            if layout == "bars":
                self.pen.rounded_rectangle(box, self.cell / 8, shade)
            else:
                inside = self.paper if done >= len(texts) else shade
                self.pen.rounded_rectangle(box, self.cell / 4, inside, shade, OVERSAMPLING)
        if layout == "zebra" and line.index % 2:
            box = at(-depth, middle - 0.5) + at(0, middle + 0.5)
            self.pen.rectangle(box, blend(self.paper, self.ink, 0.15))
        for place, text in enumerate(texts):
            along = (place - len(texts) + 0.5) * self.step - 0.15 * self.is_text
            if self.is_text and is_row:
                along = (
                    0.2 - self._length(texts[place:]) + self.font.getlength(text) / self.width / 2
                )
            ink = self.style.clue_ink or self.ink
            half = 0.44 if layout == "loose tiles" else 0.5
            box = at(along - half, middle - half) + at(along + half, middle + half)
            if layout.endswith("tiles"):
                tint = self.puzzle.palette[line.blocks[place].colour].rgb
                self.pen.rounded_rectangle(box, (0.5 - half) * self.cell, tint)
                ink = ink_on(tint)
            elif layout == "ragged":
                self.pen.rectangle(box, outline=self.faint, width=OVERSAMPLING)
            elif self.puzzle.is_coloured:
                ink = self.puzzle.palette[line.blocks[place].colour].rgb
            self._number(at(along, middle), text, ink, place < done)
            if layout == "four sides":
                self._number(at(line.size + place + 0.5, middle), text, ink, place < done)

    def _number(self, centre, text, ink, is_done):
        marking = self.style.marking
        if is_done and marking.done == "greyed":
            ink = blend(self.paper, self.ink, 0.35)
        self.pen.text(centre, text, ink, self.font, "mm")
        if is_done and marking.done == "struck":
            left, top, right, bottom = self.pen.textbbox(centre, text, self.font, "mm")
            shake = 0.03 * self.cell * marking.is_by_hand
            ends = [self.hand.gauss(end, shake) for end in (left - 3, bottom, right + 3, top)]
            self.pen.line(ends, marking.sign_colour or ink, max(round(self.cell / 28), 2))

    def _rules(self):
        layout, width, height = self.style.layout, self.puzzle.width, self.puzzle.height
        if layout in ("cards", "frames"):  # the cells are tiles with gaps between them
            return
        is_open = self.is_text or layout in ("open", "ragged", "zebra", "loose tiles")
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
