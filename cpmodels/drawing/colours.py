"""The colours that every picture shares, and arithmetic on `#rrggbb` values."""

PAPER = "#ffffff"
"""Every drawing lies on its own sheet, so that a dark page cannot turn it into its negative."""
INK = "#1c2128"
FAINT_INK = "#59636e"
ACCENT = "#e8440a"
"""For whatever should stand out."""

_MID_BRIGHTNESS = 140  # of 255: above this, dark lettering reads better than light


def channels(colour: str) -> tuple[int, int, int]:
    """Red, green and blue, each from 0 to 255."""
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def blend(colour: str, other: str, share: float) -> str:
    """`colour`, moved this `share` of the way to `other`."""
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + bytes(round(ours + (theirs - ours) * share) for ours, theirs in pairs).hex()


def ink_on(colour: str) -> str:
    """A colour of lettering that can be read on this one."""
    red, green, blue = channels(colour)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > _MID_BRIGHTNESS else PAPER
