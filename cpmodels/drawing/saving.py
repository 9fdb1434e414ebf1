"""Writing a drawing in the format that a file's name asks for."""

from importlib import import_module
from pathlib import Path

from cpmodels.drawing import PICTURE_SUFFIXES
from cpmodels.drawing.shapes import Drawing
from cpmodels.errors import InputError
from cpmodels.files import PathLike, write_atomically


def save_drawing(drawing: Drawing, path: PathLike) -> None:
    """Replace the file, whole or not at all."""
    suffix = Path(path).suffix.lower()
    if suffix not in PICTURE_SUFFIXES:
        raise InputError(f"{path}: expected a name that ends in {', '.join(PICTURE_SUFFIXES)}")
    renderer = import_module(f"cpmodels.drawing{suffix}")  # each needs its own library
    write_atomically(path, renderer.render(drawing))
