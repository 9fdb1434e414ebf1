"""A drawing as one page of PDF, through ReportLab: lines and text that print sharp."""

import io
import re
from collections.abc import Sequence
from functools import lru_cache

from reportlab.lib import pagesizes
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import cidfonts, pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from cpmodels.drawing import fonts
from cpmodels.drawing.shapes import Drawing, Fill, Label, Raster, Shape, Strokes

PAPER_SIZES = (pagesizes.A4, pagesizes.A3, pagesizes.A2, pagesizes.A1, pagesizes.A0)
MARGIN = 10 * mm
"""Added to the drawing's own margin, this suits any printer, and A4 printed on US Letter."""
LARGEST_SCALE = 1.3
"""Points to a pixel. It makes a small puzzle's cells 10 mm wide: more would be slow to shade."""
SMALLEST_SCALE = 0.5
"""Any smaller and clues cannot be read, so the next size of paper is taken."""
SQUARE_ENDS = 2

# Every PDF viewer has a font for these scripts, so none needs to be installed or embedded.
_READERS_FONTS = (
    ("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]", "HYGothic-Medium"),
    ("[\u3040-\u30ff]", "HeiseiKakuGo-W5"),
    ("[\u3400-\u9fff]", "STSong-Light"),
)


def render(drawing: Drawing) -> bytes:
    """The contents of a PDF file: the same bytes for the same drawing."""
    (width, height), scale = _paper_for(drawing)
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(width, height), invariant=True, pageCompression=True)
    canvas.setTitle(drawing.title)
    canvas.setCreator("cpmodels")
    canvas.setAuthor("")
    canvas.setSubject(drawing.subject)
    # PDF's y runs up the page, so from this origin at the top, each y is negated.
    canvas.translate((width - drawing.width * scale) / 2, height - MARGIN)
    canvas.scale(scale, scale)
    canvas.setLineCap(SQUARE_ENDS)
    _draw(canvas, drawing.shapes)
    canvas.save()
    return file.getvalue()


def _paper_for(drawing: Drawing) -> tuple[tuple[float, float], float]:
    """The smallest paper that keeps the drawing legible, turned if that helps, and the scale."""

    def scale_on(paper: tuple[float, float]) -> float:
        width, height = (side - 2 * MARGIN for side in paper)
        return min(width / drawing.width, height / drawing.height, LARGEST_SCALE)

    for size in PAPER_SIZES:
        paper = max(pagesizes.portrait(size), pagesizes.landscape(size), key=scale_on)
        if scale_on(paper) >= SMALLEST_SCALE:
            break
    return paper, scale_on(paper)


def _draw(canvas: Canvas, shapes: Sequence[Shape]) -> None:
    for shape in shapes:
        match shape:
            case Fill(boxes, colour) if boxes:
                path = canvas.beginPath()
                for x, y, width, height in boxes:
                    path.rect(x, -y, width, -height)
                canvas.setFillColor(colour)
                canvas.drawPath(path, stroke=0, fill=1)
            case Strokes(segments, colour, width) if segments:
                canvas.setStrokeColor(colour)
                canvas.setLineWidth(width)
                canvas.lines([(x, -y, to_x, -to_y) for x, y, to_x, to_y in segments])
            case Label(x, _, text, size, colour, centred):
                canvas.setFillColor(colour)
                canvas.setFont(_font_for(text), size)
                write = canvas.drawCentredString if centred else canvas.drawString
                write(x, -shape.baseline, text)
            case Raster((x, y, width, height), image):
                canvas.drawImage(ImageReader(image.convert("RGB")), x, -y - height, width, height)


def _font_for(text: str) -> str:
    """The name of a registered font that can write the text."""
    if text.encode("cp1252", "ignore").decode("cp1252") == text:
        return "Helvetica"
    for path in fonts.files_for(text):
        if _embed(path):
            return path
    for script, name in _READERS_FONTS:
        if re.search(script, text):
            pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(name))
            return name
    fonts.warn_of_missing_letters(text)
    return "Helvetica"


@lru_cache(maxsize=32)
def _embed(path: str) -> bool:
    try:
        pdfmetrics.registerFont(ttfonts.TTFont(path, path))
    except ttfonts.TTFError:  # its outlines are PostScript, or its licence forbids embedding
        return False
    return True
