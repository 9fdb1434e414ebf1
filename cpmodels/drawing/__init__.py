"""What the pictures of both puzzles share.

A puzzle's display describes a `Drawing` once, and `svg`, `png` and `pdf` each render it, so the
three are the same picture.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from cpmodels.errors import InputError, one_of
from cpmodels.files import File, file_name, is_open_file, write_file

if TYPE_CHECKING:
    from cpmodels.drawing.shapes import Drawing

PICTURE_SUFFIXES = (".svg", ".png", ".pdf")

PUZZLE_TO_SOLVE = "A puzzle to solve"
"""The `subject` of a blank page. The commands do not replace such a file by an answer."""

NOTEBOOK_WIDTH = 800
"""The room for an output in a window of 1,280 pixels, beside JupyterLab's list of files."""

NotebookImage = tuple[bytes, dict[str, int]]
"""What `_repr_png_` returns: a PNG, and the size at which to show it."""


def save_drawing(drawing: "Drawing", file: File, format: str | None = None) -> None:
    """Write to an open file, or replace a path whole. With no `format`, the name gives it."""
    name = file_name(file)
    if format is None:
        suffix = Path(name).suffix.lower()
    else:
        one_of("format", format, [suffix[1:] for suffix in PICTURE_SUFFIXES])
        suffix = f".{format}"
    if suffix not in PICTURE_SUFFIXES:
        advice = ', or a format such as format="png"' if is_open_file(file) else ""
        raise InputError(
            f"{name}: expected a name that ends in {', '.join(PICTURE_SUFFIXES)}{advice}"
        )
    renderer = import_module(f"cpmodels.drawing{suffix}")  # each needs its own library
    content = renderer.render(drawing)
    write_file(file, content.encode() if isinstance(content, str) else content)


def subject_of(data: bytes) -> str | None:
    """The `subject` of the drawing in an image or a PDF. None unless `save_drawing` wrote it."""
    if data.startswith(b"%PDF-"):
        if b"/Creator (cpmodels)" not in data:
            return None
        return PUZZLE_TO_SOLVE if f"/Subject ({PUZZLE_TO_SOLVE})".encode() in data else ""
    from cpmodels.drawing import png

    return png.subject_of(data)


def notebook_svg(drawing: "Drawing") -> str:
    """What `_repr_svg_` returns. A wide one has no size, or JupyterLab would cut it off."""
    from cpmodels.drawing import svg

    return svg.render(drawing, has_size=drawing.width <= NOTEBOOK_WIDTH)


def notebook_image(drawing: "Drawing") -> NotebookImage:
    """A PNG that a notebook shows at the size of the SVG."""
    from cpmodels.drawing import png

    size = {"width": round(drawing.width), "height": round(drawing.height)}
    return png.render(drawing, is_preview=True), size
