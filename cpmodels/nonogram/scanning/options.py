"""What the user says about a page, before it is read."""

import re
from typing import Literal, NamedTuple, get_args

from cpmodels.errors import InputError, one_of, whole_number
from cpmodels.generating import Size, sides
from cpmodels.limits import MAX_COLOURS, MAX_NONOGRAM_SIDE

MarksAre = Literal["saved", "givens"]
"""What the marks in a grid become: the puzzle's saved game, or its givens."""


class PageOptions(NamedTuple):
    """The arguments of `scan` that say how to read a page. None leaves it to the page."""

    page: int | None
    marks: MarksAre
    size: tuple[int, int] | None
    """The width and the height."""
    colours: int | None


def page_options(
    page: int | None, marks: MarksAre, size: Size | str | None, colours: int | None
) -> PageOptions:
    """The options, checked."""
    one_of("marks", marks, get_args(MarksAre))
    if isinstance(size, str):
        if not (match := re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×]\s*(\d{1,9})\s*)?", size)):
            raise InputError(f"size: expected WIDTHxHEIGHT, such as 25x20, not {size!r:.40}")
        size = int(match[1]), int(match[2] or match[1])
    return PageOptions(
        page,
        marks,
        None if size is None else sides(size, MAX_NONOGRAM_SIDE),
        None if colours is None else whole_number("colours", colours, 1, MAX_COLOURS),
    )
