"""Reading one printed number, with the PaddleOCR recogniser that RapidOCR's wheel holds.

Only the model's file is used. RapidOCR's own code, which can download other models, is never
imported.
"""

import math
import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from typing import Any, NamedTuple

import cv2
import numpy as np

from cpmodels.nonogram.scanning.pixels import Array
from cpmodels.nonogram.scanning.strikes import unstruck

MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"

# Pixels.
LINE_HEIGHT = 48  # the height of the model's input
FRAME_WIDTH = 8  # the model gives one set of probabilities for each
DIGIT_HEIGHT = 32  # leaves a margin above and below, as in a line of text
SIDE_MARGINS = 12  # both together; a digit at the very edge may be dropped
NARROWEST_LINE = 32  # most single digits then have one width, and so share a batch
WIDEST_NUMBER = 3 * LINE_HEIGHT  # more than three digits need; it bounds the work on a caption

BATCH = 16  # crops; the output has 18,710 classes for every frame, so batches stay small
BEAM = 24  # texts kept while decoding; more than the readings that a line keeps
NEGLIGIBLE = 1e-6  # of a frame's likeliest symbol; far below the odds at which a reading is tried
CLEAR = 0.98  # confidence; a number with less is worth the time of two more tries
MAY_BE_STRUCK = 0.8  # confidence; a number with more has been read in spite of any stroke
OTHER_SIZES = ((24, 1.3), (38, 1.15))  # their height and stretch: one smaller, one larger

# Crops are compared as thumbnails. In pixels: room for three digits, the standard deviation of
# a digit's ink from top to bottom, and a blur that forgives a pixel's shift.
THUMBNAIL_SIZE, THUMBNAIL_SPREAD, THUMBNAIL_BLUR = (56, 26), 6, 1
SAME_INK = 0.25  # the most that a pixel differs; a blurred 5 and 6 differ by over 0.4

SYMBOLS = {digit: digit for digit in "23456789"} | {
    "0": "0OoDОоΟοΘθØø○〇",  # noqa: RUF001
    "1": "1lI|",
    "?": "?？",  # noqa: RUF001
}
"""What a clue can hold, and the characters that look the same when they stand alone."""


class Recognition(NamedTuple):
    """What a piece of ink may say."""

    chances: dict[str, float]
    """The probability of each text, given that it is a number."""
    legibility: float
    """The probability that it is a number at all, rather than a letter or a blot."""

    @property
    def best(self) -> str:
        """The likeliest text."""
        return max(self.chances, key=self.chances.__getitem__, default="")

    @property
    def confidence(self) -> float:
        """The probability that it is a number, and that one."""
        return self.legibility * self.chances.get(self.best, 0)


def pooled(recognitions: Sequence[Recognition]) -> Recognition:
    """The mean of several recognitions of one number, weighted by their legibility."""
    chances: dict[str, float] = defaultdict(float)
    for recognition in recognitions:
        for text, chance in recognition.chances.items():
            chances[text] += chance * recognition.legibility / len(recognitions)
    return _normalised(chances)


def recognise(inks: Sequence[Array]) -> list[Recognition]:
    """Read tight crops, in which 0 is paper and 1 is ink.

    A page prints the same few numbers again and again, so a crop that looks just like a clearly
    read one is not put through the network.
    """
    models = _first_lookalikes(inks)
    firsts = sorted(set(models))
    read = dict(zip(firsts, _recognise_each([inks[index] for index in firsts]), strict=True))
    rest = [n for n, model in enumerate(models) if n != model and read[model].confidence < CLEAR]
    read.update(zip(rest, _recognise_each([inks[index] for index in rest]), strict=True))
    return [read.get(index, read[model]) for index, model in enumerate(models)]


def _first_lookalikes(inks: Sequence[Array]) -> list[int]:
    """For each crop, the index of an earlier one that looks the same, or else its own."""
    thumbnails = np.array([_thumbnail(ink) for ink in inks])
    models = np.full(len(inks), -1)
    for index, thumbnail in enumerate(thumbnails):
        if models[index] < 0:
            left = np.flatnonzero(models < 0)
            differences = np.abs(thumbnails[left] - thumbnail).max(axis=(1, 2))
            models[left[differences < SAME_INK]] = index
    return list(map(int, models))


def _thumbnail(ink: Array) -> Array:
    """A crop, centred and scaled by its moments, which are steadier than its edges."""
    moments = cv2.moments(ink)
    mass = max(moments["m00"], 1)
    centre = np.array([moments["m10"], moments["m01"]]) / mass
    scale = THUMBNAIL_SPREAD / math.sqrt(max(moments["mu02"] / mass, 1))
    move = np.column_stack([scale * np.eye(2), np.divide(THUMBNAIL_SIZE, 2) - scale * centre])
    return cv2.GaussianBlur(cv2.warpAffine(ink, move, THUMBNAIL_SIZE), (0, 0), THUMBNAIL_BLUR)


def _recognise_each(inks: Sequence[Array]) -> list[Recognition]:
    """Read every crop. Unclear ones are tried at more sizes, and without a stroke."""
    recognitions = recognise_once(inks)
    unclear = [
        index for index, recognition in enumerate(recognitions) if recognition.confidence < CLEAR
    ]
    retries = [recognise_once([inks[index] for index in unclear], *size) for size in OTHER_SIZES]
    for index, *others in zip(unclear, *retries, strict=True):
        recognitions[index] = pooled([recognitions[index], *others])
    mended = {
        index: ink
        for index in unclear
        if recognitions[index].confidence < MAY_BE_STRUCK
        and (ink := unstruck(inks[index])) is not None
    }
    for index, other in zip(mended, recognise_once(list(mended.values())), strict=True):
        both = recognitions[index], other
        legibility = max(recognition.legibility for recognition in both)
        recognitions[index] = pooled(both)._replace(legibility=legibility)
    return recognitions


def recognise_once(
    inks: Sequence[Array], height: int = DIGIT_HEIGHT, stretch: float = 1
) -> list[Recognition]:
    """Read each crop at one size, with its digits `height` pixels tall."""
    session, symbols = _model()
    lines = [_as_line(ink, height, stretch) for ink in inks]
    by_width = defaultdict(list)
    for index, line in enumerate(lines):
        by_width[line.shape[1]].append(index)
    recognitions: dict[int, Recognition] = {}
    for indices in by_width.values():
        for start in range(0, len(indices), BATCH):
            batch = indices[start : start + BATCH]
            images = np.stack([[lines[index]] * 3 for index in batch])
            (frames,) = session.run(None, {"x": images})
            recognitions.update(zip(batch, map(_decode, frames @ symbols), strict=True))
    return [recognitions[index] for index in range(len(lines))]


@cache
def _model() -> tuple[Any, Array]:
    """The network, and a matrix that sums its classes into the blank and the `SYMBOLS`."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as the library loads, hence the late import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more threads gain little on crops this small
    options.log_severity_level = 3
    path = str(distribution("rapidocr").locate_file(MODEL))
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    characters = session.get_modelmeta().custom_metadata_map["character"].splitlines()
    classes = np.array(["", *characters, " "])
    groups = [["", " ", ".", ","], *map(list, SYMBOLS.values())]
    return session, np.column_stack([np.isin(classes, group) for group in groups]).astype("f4")


def _as_line(ink: Array, height: int, stretch: float) -> Array:
    """A crop as the model's input: dark on light, from -1 to 1, with a margin."""
    width = min(max(round(ink.shape[1] * stretch * height / ink.shape[0]), 2), WIDEST_NUMBER)
    frames = math.ceil((width + SIDE_MARGINS) / FRAME_WIDTH)
    line = np.ones((LINE_HEIGHT, max(NARROWEST_LINE, FRAME_WIDTH * frames)), np.float32)
    top, left = (LINE_HEIGHT - height) // 2, (line.shape[1] - width) // 2
    line[top : top + height, left : left + width] -= 2 * cv2.resize(ink, (width, height))
    return line


def _decode(frames: Array) -> Recognition:
    """CTC beam search: a text's probability sums over the ways to spread it over the frames."""
    beam = {("", ""): 1.0}  # by the text so far, and the last frame's symbol
    for frame in frames.tolist():
        longer: dict[tuple[str, str], float] = defaultdict(float)
        least = NEGLIGIBLE * max(frame)
        likely = [pair for pair in zip(("", *SYMBOLS), frame, strict=True) if pair[1] >= least]
        for (text, last), chance in beam.items():
            for symbol, likelihood in likely:
                longer[text if symbol == last else text + symbol, symbol] += chance * likelihood
        beam = dict(sorted(longer.items(), key=lambda item: -item[1])[:BEAM])
    chances: dict[str, float] = defaultdict(float)
    for (text, _), chance in beam.items():
        if text:
            chances[text] += chance
    return _normalised(chances)


def _normalised(chances: dict[str, float]) -> Recognition:
    total = sum(chances.values())
    return Recognition({text: chance / total for text, chance in chances.items() if chance}, total)
