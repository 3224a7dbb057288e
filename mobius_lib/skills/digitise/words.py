"""Where a picture has short pieces of text, found from the shapes of its ink alone."""

from dataclasses import dataclass
from itertools import islice, starmap

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .blots import find_blots

_DARK = 75
_DARKEST = 100
"""Scraps of a pale grid never get this dark."""
_MOST_MARKS = 3000
_LEAST_HEIGHT = 7
_WIDEST_GAP = 0.56
"""Between the glyphs of one word, in glyph heights."""


@dataclass(frozen=True)
class Word:
    left: int
    top: int
    right: int
    bottom: int
    height: int
    """Of its tallest glyph."""


def find_marks(darkness: np.ndarray) -> np.ndarray:
    """The left, top, right and bottom of each blot that is small enough to be lettering."""
    boxes = find_blots(darkness > _DARK).boxes.astype(np.int32)
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    kept = np.flatnonzero((sizes > 1) & (sizes < 0.09 * max(darkness.shape)))
    by_size = boxes[kept[np.argsort(-sizes[kept], kind="stable")]].tolist()
    dark = (box for box in by_size if darkness[box[1] : box[3], box[0] : box[2]].max() > _DARKEST)
    return np.array(list(islice(dark, _MOST_MARKS)), np.int32).reshape(-1, 4)


def turned(marks: np.ndarray, height: int) -> np.ndarray:
    """The marks of a picture of that height, after a quarter turn clockwise."""
    return np.column_stack([height - marks[:, 3], marks[:, 0], height - marks[:, 1], marks[:, 2]])


def find_words(marks: np.ndarray) -> list[Word]:
    if not len(marks):
        return []
    left, top, right, bottom = marks.T
    heights = bottom - top
    one, other = _sharing_rows(top, bottom)
    gaps = np.maximum(left[one], left[other]) - np.minimum(right[one], right[other])
    joined = gaps <= _WIDEST_GAP * np.maximum(heights[one], heights[other])
    links = coo_array((joined[joined], (one[joined], other[joined])), shape=(len(marks),) * 2)
    count, owners = connected_components(links, directed=False)
    order = np.argsort(owners)
    firsts = np.searchsorted(owners[order], np.arange(count))
    least = np.minimum.reduceat(marks[order, :2], firsts)
    most = np.maximum.reduceat(np.column_stack([right, bottom, heights])[order], firsts)
    words = []
    for word in starmap(Word, np.hstack([least, most]).tolist()):
        is_short = word.right - word.left < 9 * word.height and word.bottom - word.top < 1.9 * word.height
        if word.height >= _LEAST_HEIGHT and is_short:
            words.append(word)
    return words


def _sharing_rows(top: np.ndarray, bottom: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of marks that stand side by side, once. In order of their tops, a mark's partners follow it."""
    order, places = np.argsort(top), np.arange(len(top))
    counts = np.searchsorted(top[order], bottom[order]) - places - 1
    one = np.repeat(places, counts)
    other = one + 1 + np.arange(len(one)) - np.repeat(counts.cumsum() - counts, counts)
    return order[one], order[other]
