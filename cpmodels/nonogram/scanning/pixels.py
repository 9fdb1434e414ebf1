"""Small measures on arrays of pixels, which several steps of a scan share."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Contrast is a share of the brightness, but of at least this much, out of 255. Otherwise the noise
# in a dark theme or a dim photo would count as a large contrast.
LEAST_BRIGHTNESS = 100


def contrast(colours: Array, paper: Array) -> Array:
    """The largest difference in any channel, as a share of the brightness."""
    brightness = np.maximum(np.maximum(colours, paper).max(axis=-1), LEAST_BRIGHTNESS)
    return np.asarray(np.abs(colours - paper).max(axis=-1) / brightness)


def components(mask: Array) -> tuple[Array, Array]:
    """Each pixel's connected piece, and each piece's left, top, width, height and area."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return labels, boxes
