"""Read a short piece of lettering as one of the paper's own symbols, which Tesseract can't: it knows no Greek."""

import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from mobius_lib.maths.latex.vocabulary import GREEK
from mobius_lib.maths.names import latex_name

from .blots import find_blots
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

_Box = tuple[int, int, int, int]
Spellings = Mapping[str, str]
"""By the characters that are drawn, what they stand for."""


class Letter:
    """One glyph of a line of lettering, whose digits have the height `size`, if that is known."""

    def __init__(self, line: np.ndarray, labels: np.ndarray, own: list[int], box: _Box, size: float | None) -> None:
        self._line, self._labels, self._own, self.size = line, labels, own, size
        self.left, self.top, self.right, self.bottom = box
        self.height, self.width = self.bottom - self.top, self.right - self.left

    def _piece(self) -> np.ndarray:
        """Only its own blots, as an italic letter overhangs its subscript."""
        box = np.s_[self.top : self.bottom, self.left : self.right]
        return (self._line[box] * np.equal.outer(self._own, self._labels[box]).any(axis=0)).astype(np.float32)

    @cached_property
    def _likenesses(self) -> dict[str, float]:
        templates = letter_templates()
        likeness = templates.shapes @ shape_of(self._piece())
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
    labels, boxes = find_blots(line > 0)
    groups: list[tuple[list[int], _Box]] = []
    order = np.argsort(boxes[:, 0], kind="stable")
    for label, (left, top, right, bottom) in zip((order + 1).tolist(), boxes[order].tolist(), strict=True):
        own = [label]
        if groups:
            last_left, last_top, last_right, last_bottom = groups[-1][1]
            is_stacked = top >= last_bottom or bottom <= last_top
            if is_stacked and min(last_right, right) - left > 0.4 * min(last_right - last_left, right - left):
                own += groups.pop()[0]
                left, top, right, bottom = (
                    last_left,
                    min(top, last_top),
                    max(right, last_right),
                    max(bottom, last_bottom),
                )
        groups.append((own, (left, top, right, bottom)))
    return [Letter(line, labels, own, box, size) for own, box in groups]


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
