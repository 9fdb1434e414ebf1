"""Finding an installed font that has the letters of some text."""

import warnings
from collections.abc import Iterator
from functools import cache, lru_cache

from PIL import ImageFont

# Pillow looks for these in the system's font folders. Those that match an SVG's come first.
_FILES = (
    *("Arial.ttf", "arial.ttf", "LiberationSans-Regular.ttf", "DejaVuSans.ttf"),
    *("NotoSans-Regular.ttf", "segoeui.ttf", "Arial Unicode.ttf"),
    *("malgun.ttf", "msyh.ttc", "YuGothR.ttc", "AppleSDGothicNeo.ttc", "NanumGothic.ttf"),
    *("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc", "DroidSansFallbackFull.ttf"),
    *("NotoSansThai-Regular.ttf", "NotoSansDevanagari-Regular.ttf", "Nirmala.ttf"),
)
_SAMPLE_SIZE = 16
_NOT_A_LETTER = "\uffff"  # no font has it, so it shows how a font draws what it lacks


def files_for(text: str) -> Iterator[str]:
    """The paths of the installed fonts that have every letter of the text."""
    for name in _FILES:
        font = _installed(name)
        if font and all(_has(font, char) for char in set(text)):
            yield str(font.path)


def font_for(
    text: str, size: float, warn: bool = True
) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """The first font that can write the text. If none can, it warns and returns any font."""
    path = next(files_for(text), None)
    if path is None and not text.isascii():
        if warn:
            warn_of_missing_letters(text)
        path = next(files_for(""), None)
    return _sized(path, size)


def warn_of_missing_letters(text: str) -> None:
    """Say why some letters will come out as boxes."""
    message = f"found no font with all the letters of {text!r:.40}; an .svg file keeps them"
    warnings.warn(message, stacklevel=2)


@lru_cache(maxsize=64)
def _sized(path: str | None, size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(path, size) if path else ImageFont.load_default(size)


@cache
def _installed(name: str) -> ImageFont.FreeTypeFont | None:
    try:
        return ImageFont.truetype(name, _SAMPLE_SIZE, layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        return None


@lru_cache(maxsize=4096)
def _has(font: ImageFont.FreeTypeFont, char: str) -> bool:
    return char == " " or bytes(font.getmask(char)) != bytes(font.getmask(_NOT_A_LETTER))
