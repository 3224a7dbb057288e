"""Read a tick label, by matching its glyphs against the digits of the typefaces that plots use.

Tesseract is made for lines of prose: it drops lone digits, minus signs, points and exponents, which is all that a tick
label has.
"""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from .glyphs import INKED, digit_templates, shape_of

_LEAST_LIKENESS = 0.66
_PUNCTUATION_LIKENESS = 0.86
_MOST_CUTS = 36
_NUMBER = re.compile(r"(-?)(?:(\d*\.?\d+|\d+\.)(?:e([-+]?\d\d?))?|(?:(\d+\.?\d*)?×)?10\^(-?\d\d?))-?")


@dataclass(frozen=True)
class Reading:
    value: float
    is_power: bool
    likeness: float


@dataclass(frozen=True)
class _Glyph:
    text: str
    likeness: float
    top: int
    bottom: int


def read_number(darkness: np.ndarray, height: int) -> Reading | None:
    """`darkness` is cut to the word, whose tallest glyph has that height."""
    glyphs = _spell(darkness / np.float32(darkness.max()), height)
    digits = [glyph for glyph in glyphs if glyph.text.isdigit()]
    if not digits or (likeness := min(glyph.likeness for glyph in glyphs)) < _LEAST_LIKENESS:
        return None
    text, baseline = "", digits[0].bottom
    for glyph in glyphs:
        lift = (baseline - glyph.bottom) / (baseline - digits[0].top)
        if text.endswith("10") and "^" not in text and lift > (0.55 if glyph.text == "-" else 0.22):
            text += "^"
        text += glyph.text
    if not (found := _NUMBER.fullmatch(text)):
        return None
    sign, plain, exponent, mantissa, power = found.groups()
    if plain and re.fullmatch(r"0\d+", plain):  # Its point was too faint to see.
        plain = f"0.{plain[1:]}"
    value = float(f"{sign}{plain or mantissa or 1}e{exponent or power or 0}")
    return Reading(value, bool(power or exponent) and not mantissa, likeness)


def _spell(word: np.ndarray, height: int) -> list[_Glyph]:
    """Blurred glyphs touch, so each way to cut the word at its thin columns is weighed."""
    inked = word > INKED
    filled, weight = np.any(inked, axis=0).tolist(), word.sum(axis=0).tolist()
    edges = [at for at, (before, after) in enumerate(pairwise([False, *filled, False])) if before != after]
    cuts = set(edges)
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if end - start > 0.8 * height:
            cuts.update(at for at in range(start + 2, end - 1) if weight[at - 1] > weight[at] <= weight[at + 1])
    if len(cuts) > _MOST_CUTS:
        return []
    tops = np.where(filled, inked.argmax(axis=0), len(word)).tolist()
    bottoms = np.where(filled, len(word) - inked[::-1].argmax(axis=0), 0).tolist()
    passed = [0, *accumulate(filled)]
    best: dict[int, tuple[float, list[_Glyph]]] = {min(cuts): (0.0, [])}
    for end in sorted(cuts)[1:]:
        options = []
        for start, (score, glyphs) in best.items():
            if not (columns := passed[end] - passed[start]):
                options.append((score, glyphs))
            elif end - start < 1.25 * height and filled[start] and filled[end - 1]:
                top = min(tops[start:end])
                glyph = _classify(word[top : max(bottoms[start:end]), start:end], top, len(word), height)
                gain = glyph.likeness * columns - (0.01 if end in edges else 0.14) * height
                options.append((score + gain, [*glyphs, glyph]))
        if options:
            best[end] = max(options, key=lambda option: option[0])
    return best.get(max(cuts), (0.0, []))[1]


def _classify(piece: np.ndarray, top: int, word_height: int, height: int) -> _Glyph:
    rows, columns = piece.shape
    bottom = top + rows
    is_low = word_height - bottom < 0.17 * height
    if is_low and rows < 0.42 * height and columns < 0.42 * height:
        return _Glyph(".", _PUNCTUATION_LIKENESS, top, bottom)
    if not is_low and rows < 0.3 * height and columns > 1.2 * rows:
        return _Glyph("-", _PUNCTUATION_LIKENESS, top, bottom)
    if rows < 0.45 * height:
        return _Glyph("?", 0.0, top, bottom)
    templates = digit_templates()
    likeness = templates.shapes @ shape_of(piece)
    nearest = int(likeness.argmax())
    return _Glyph(templates.texts[nearest], float(likeness[nearest]), top, bottom)
