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

NotebookImage = tuple[bytes, dict[str, int]]
"""What `_repr_png_` returns: a PNG, and the size at which to show it."""


def save_drawing(drawing: "Drawing", path: PathLike) -> None:
    """Replace the file, whole or not at all."""
    suffix = Path(path).suffix.lower()
    if suffix not in PICTURE_SUFFIXES:
        raise InputError(f"{path}: expected a name that ends in {', '.join(PICTURE_SUFFIXES)}")
    renderer = import_module(f"cpmodels.drawing{suffix}")  # each needs its own library
    write_atomically(path, renderer.render(drawing))


def is_our_drawing(data: bytes) -> bool:
    """Whether `save_drawing` wrote an image or a PDF."""
    if data.startswith(b"%PDF-"):
        return b"/Creator (cpmodels)" in data
    from cpmodels.drawing import png

    return png.is_rendered_here(data)


def notebook_image(drawing: "Drawing") -> NotebookImage:
    """A PNG that a notebook shows at the size of the SVG."""
    from cpmodels.drawing import png

    size = {"width": round(drawing.width), "height": round(drawing.height)}
    return png.render(drawing, is_preview=True), size
