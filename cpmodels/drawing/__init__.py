"""What the pictures of both puzzles share.

A puzzle's display describes a `Drawing` once, and `svg`, `png` and `pdf` each render it, so the
three are the same picture.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from cpmodels.errors import InputError
from cpmodels.files import PathLike, write_atomically

if TYPE_CHECKING:
    from cpmodels.drawing.shapes import Drawing

PICTURE_SUFFIXES = (".svg", ".png", ".pdf")

PUZZLE_TO_SOLVE = "A puzzle to solve"
"""The `subject` of a blank page. The commands do not replace such a file by an answer."""

NotebookImage = tuple[bytes, dict[str, int]]
"""What `_repr_png_` returns: a PNG, and the size at which to show it."""


def save_drawing(drawing: "Drawing", path: PathLike) -> None:
    """Replace the file, whole or not at all."""
    suffix = Path(path).suffix.lower()
    if suffix not in PICTURE_SUFFIXES:
        raise InputError(f"{path}: expected a name that ends in {', '.join(PICTURE_SUFFIXES)}")
    renderer = import_module(f"cpmodels.drawing{suffix}")  # each needs its own library
    write_atomically(path, renderer.render(drawing))


def subject_of(data: bytes) -> str | None:
    """The `subject` of the drawing in an image or a PDF. None unless `save_drawing` wrote it."""
    if data.startswith(b"%PDF-"):
        if b"/Creator (cpmodels)" not in data:
            return None
        return PUZZLE_TO_SOLVE if f"/Subject ({PUZZLE_TO_SOLVE})".encode() in data else ""
    from cpmodels.drawing import png

    return png.subject_of(data)


def notebook_image(drawing: "Drawing") -> NotebookImage:
    """A PNG that a notebook shows at the size of the SVG."""
    from cpmodels.drawing import png

    size = {"width": round(drawing.width), "height": round(drawing.height)}
    return png.render(drawing, is_preview=True), size
