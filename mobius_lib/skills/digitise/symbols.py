"""Read a short piece of lettering as one of the paper's own symbols, which Tesseract can't: it knows no Greek."""

import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product

import numpy as np
from scipy import ndimage

from mobius_lib.maths.latex.vocabulary import GREEK
from mobius_lib.maths.names import latex_name

from .glyphs import letter_templates, shape_of

CORES = (0.28, 0.55)
"""Of the darkest pixel. Below the first a thin stroke stays whole, and above the second blurred glyphs part."""

_LEAST_LIKENESS = 0.7
_SLACK = 0.07
"""By which another character may be more like a glyph than the one that a spelling has."""
_LEAD = 0.015
"""Of the best spelling over any other symbol's."""
_LONGEST_NAME = 12
_ALSO_DRAWN_AS = {"epsilon": "ϵ", "phi": "ϕ", "omega": "w"}

Spellings = Mapping[str, str]
"""By the characters that are drawn, what they stand for."""


class Letter:
    """One glyph of a line of lettering, whose digits have the height `size`, if that is known."""

    def __init__(self, piece: np.ndarray, rows: slice, columns: slice, size: float | None) -> None:
        self.piece, self.size = piece.astype(np.float32), size
        self.top, self.bottom, self.left, self.right = rows.start, rows.stop, columns.start, columns.stop
        self.height, self.width = self.piece.shape

    @cached_property
    def _likenesses(self) -> dict[str, float]:
        templates = letter_templates()
        likeness = templates.shapes @ shape_of(self.piece)
        if self.size:  # Only its height tells x from X. A subscript is smaller.
            ratio = self.height / self.size / templates.heights
            likeness = likeness - 0.3 * np.maximum(np.log(np.maximum(ratio, 0.7 / ratio)) - 0.12, 0)
            likeness = likeness - 0.05 * np.minimum(abs(np.log(ratio)), 0.3)
        bar = max(_LEAST_LIKENESS, float(likeness.max()) - _SLACK)
        close = sorted((float(likeness[at]), at) for at in np.flatnonzero(likeness.astype(float) >= bar))
        return {templates.texts[at]: value for value, at in close}

    def likeness(self, character: str) -> float:
        """0 unless it may be that character."""
        return self._likenesses.get(character, 0)

    def is_among(self, characters: str) -> bool:
        return any(map(self.likeness, characters))

    @property
    def is_flat(self) -> bool:
        return self.width > 2 * self.height


def letters_of(line: np.ndarray, size: float | None = None) -> list[Letter]:
    """From left to right, in a line whose ground is 0. Blots that stand one over another, as in i and =, are one."""
    if not line.any():
        return []
    labels, _ = ndimage.label(line > 0, np.ones((3, 3)))
    groups: list[tuple[list[int], slice, slice]] = []
    for label, (rows, columns) in sorted(enumerate(ndimage.find_objects(labels), 1), key=lambda blot: blot[1][1].start):
        own = [label]
        if groups:
            _, last_rows, last = groups[-1]
            shared = min(last.stop, columns.stop) - columns.start
            is_stacked = rows.start >= last_rows.stop or rows.stop <= last_rows.start
            if is_stacked and shared > 0.4 * min(last.stop - last.start, columns.stop - columns.start):
                own += groups.pop()[0]
                rows = slice(min(rows.start, last_rows.start), max(rows.stop, last_rows.stop))
                columns = slice(last.start, max(last.stop, columns.stop))
        groups.append((own, rows, columns))
    # An italic letter overhangs its subscript.
    return [
        Letter(line[rows, columns] * np.equal.outer(own, labels[rows, columns]).any(axis=0), rows, columns, size)
        for own, rows, columns in groups
    ]


def spelt(letters: Sequence[Letter], spellings: Spellings) -> str | None:
    """What the letters stand for, where one meaning is plainly the likeliest. An underscore counts for nothing."""
    letters = [letter for at, letter in enumerate(letters) if not (0 < at < len(letters) - 1 and letter.is_flat)]
    scores: dict[str, float] = {}
    for drawn, meaning in spellings.items():
        if len(drawn) == len(letters) and all(likenesses := list(map(Letter.likeness, letters, drawn))):
            scores[meaning] = max(scores.get(meaning, 0), sum(likenesses))
    best, *others = sorted(scores.items(), key=lambda entry: -entry[1]) or [("", 0)]
    return best[0] if scores and all(score < best[1] - _LEAD for _, score in others) else None


def spellings_of(names: Collection[str]) -> Spellings:
    """The LaTeX of each name, and of its starting value. A paper's own w wins over a w that stands for omega."""
    spellings: dict[str, str] = {}
    for name in sorted(names, key=lambda name: (not name.startswith("w"), name)):
        for parts in product(*map(_ways_to_draw, name.split("_"))):
            if len(drawn := "".join(parts)) <= _LONGEST_NAME:
                spellings.setdefault(drawn, latex_name(name))
    return {drawn + mark: f"{latex}(0)" for drawn, latex in spellings.items() for mark in ("0", "(0)")} | spellings


def _ways_to_draw(part: str) -> Iterator[str]:
    yield part
    if part in GREEK:
        case = "CAPITAL" if part[0].isupper() else "SMALL"
        yield unicodedata.lookup(f"GREEK {case} LETTER {part.replace('mbd', 'md')}")
        yield from _ALSO_DRAWN_AS.get(part, "")
