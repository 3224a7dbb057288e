"""The connected patches of a picture's ink. A noisy picture has thousands, so their boxes come as one array."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage


class Blots(NamedTuple):
    labels: np.ndarray
    """For each pixel, its blot's place in `boxes` plus one, or 0."""
    boxes: np.ndarray
    """Rows of left, top, right and bottom."""


def find_blots(ink: np.ndarray, by_corners: bool = True) -> Blots:
    labels, count = ndimage.label(ink, np.ones((3, 3)) if by_corners else None)
    # Only the two ends of each run of ink along a row are looked at.
    height, width = ink.shape
    padded = np.zeros((height, width + 2), bool)
    padded[:, 1:-1] = ink
    rows, columns = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), width + 1)
    rows, starts, ends = rows[::2], columns[::2], columns[1::2]
    owners = labels[rows, starts] - 1
    sides = np.zeros((4, count), int)
    sides[:2] = max(height, width)
    np.minimum.at(sides[0], owners, starts)
    np.minimum.at(sides[1], owners, rows)
    np.maximum.at(sides[2], owners, ends)
    np.maximum.at(sides[3], owners, rows + 1)
    return Blots(labels, sides.T)
