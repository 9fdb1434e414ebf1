"""The `-o` option of the commands whose answer is saved as a picture."""

from pathlib import Path

import click

from cpmodels.errors import InputError
from cpmodels.files import check_destination
from cpmodels.nonogram.display import PICTURE_SUFFIXES

picture_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also save the answer as a picture: .svg, .png or .pdf.",
)


def check_picture_path(path: Path | None, source: str) -> None:
    """Refuse a path that will not do, before any time goes into the answer."""
    if path is None:
        return
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise InputError(f"{path}: expected one of the suffixes {', '.join(PICTURE_SUFFIXES)}")
    check_destination(path, source)
