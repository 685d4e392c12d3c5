"""The grids of a picture, each with the part that it was read from, for a person to compare."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from nonet.api.reading import read_picture
from nonet.deadline import Deadline
from nonet.vision.results import Reading, UnclearPicture

if TYPE_CHECKING:
    from nonet.vision.patches import Array

_SIDE = 720
_MARGIN = 0.04
"""Around the grid, as a share of the side."""


def previewed(picture: bytes, deadline: Deadline) -> Iterator[tuple[Reading, bytes]]:
    """Each reading, in doubt or not, with a JPEG of its grid that is upright and square."""
    try:
        readings = read_picture(picture, timeout=deadline)
    except UnclearPicture as unclear:
        readings = [*unclear.readings]
    from nonet.vision.pages import pages_of  # By now a missing extra has been named.

    for page, pixels in zip(range(1, readings[-1].page + 1), pages_of(picture), strict=False):
        yield from ((reading, _cut_out(pixels, reading)) for reading in readings if reading.page == page)


def _cut_out(pixels: Array, reading: Reading) -> bytes:
    import cv2
    import numpy as np

    corners = np.multiply(reading.corners, pixels.shape[1::-1], dtype=np.float32)
    # Warping at twice the size and then shrinking keeps thin lines.
    side = 2 * _SIDE
    square = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * (1 - 2 * _MARGIN) + _MARGIN) * side
    warp = cv2.getPerspectiveTransform(corners, square)
    flat = cv2.warpPerspective(pixels, warp, (side, side), borderMode=cv2.BORDER_REPLICATE)
    small = cv2.resize(flat, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()
