"""Formulae that are drawn font by font, or from the right, as MathType and Equation Editor draw them.

Elsewhere the order of drawing is good evidence of structure. Here it is none, so all of the formula's glyphs are given
one `order`, and geometry decides alone.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from ..page import Glyph, box_of
from .nodes import SMALLER, axis, by_order, by_x, is_floating, is_oversized, right
from .symbols import ACCENTS

_MEMORY = 150
"""For how many glyphs a baseline counts as still being written on."""
_RUN_OF_PROSE = 14


def forget_scrambled_order(glyphs: Sequence[Glyph]) -> None:
    reached: dict[float, tuple[float, int]] = {}
    zones: list[list[int]] = []
    y = baseline = 0.0
    for index, glyph in enumerate(glyphs):
        if glyph.y != y:
            y, baseline = glyph.y, round(glyph.y, 1)  # each font's may be rounded another way
        x, at = reached.get(baseline, (0.0, -_MEMORY))
        if glyph.x > x - 0.4 * glyph.size or index - at >= _MEMORY:
            reached[baseline] = (glyph.x, index)
        elif (
            glyph.advance
            and glyph.char not in ACCENTS
            and glyphs[at].char not in ACCENTS
            and x - glyph.x < 40 * glyph.size
        ):
            if zones and at <= zones[-1][1] + 8 and abs(glyph.y - glyphs[zones[-1][1]].y) < 4 * glyph.size:
                zones[-1] = [min(zones[-1][0], at), index, zones[-1][2] + 1]
            else:
                zones.append([at, index, 1])
    is_habit = sum(returns > 2 for _, _, returns in zones) > 1
    for first, last, returns in zones:
        if returns > 1 or is_habit or last - first < 12:
            first, last = _grown(glyphs, first, last)
            order = glyphs[first].order
            for glyph in glyphs[first : last + 1]:
                glyph.order = order


def _grown(glyphs: Sequence[Glyph], first: int, last: int) -> tuple[int, int]:
    """Take in the glyphs drawn just before and after that lie among the zone's own."""
    _, top, _, bottom = box_of(glyphs[first : last + 1])
    size = median(glyph.size for glyph in glyphs[max(first - _MEMORY, 0) : last + 1])
    ends = [first, last]
    for side, step in ((0, -1), (1, 1), (0, -1)):
        while 0 <= (index := ends[side] + step) < len(glyphs) and not _is_prose(glyphs, index, step, size):
            glyph = glyphs[index]
            if glyph.y1 < top - 2 * glyph.size or glyph.y0 > bottom + 2 * glyph.size:
                break
            ends[side], top, bottom = index, min(top, glyph.y0), max(bottom, glyph.y1)
    return ends[0], ends[1]


def _is_prose(glyphs: Sequence[Glyph], index: int, step: int, size: float) -> bool:
    if glyphs[index].size < 0.75 * size:  # words in a subscript
        return False
    run = glyphs[index : index + _RUN_OF_PROSE] if step > 0 else glyphs[max(index + 1 - _RUN_OF_PROSE, 0) : index + 1]
    return len(run) == _RUN_OF_PROSE and all(a.y == b.y and -1 < b.x - right(a) < a.size for a, b in pairwise(run))


def arranged(atoms: Sequence[Glyph]) -> list[Glyph]:
    """With the atoms that share an `order` put row by row, each from the left."""
    ordered: list[Glyph] = []
    for _, tied in groupby(atoms, key=by_order):
        group = list(tied)
        ordered += group if len(group) == 1 else _by_rows(group)
    return ordered


def _by_rows(atoms: list[Glyph]) -> list[Glyph]:
    sizes = sorted(atom.size for atom in atoms if not is_oversized(atom) and (atom.char.isalnum() or not atom.char))
    size = sizes[-1] if sizes else atoms[0].size
    rows: list[list[Glyph]] = []
    for atom in sorted((atom for atom in atoms if atom.size > SMALLER * size), key=axis):
        if rows and axis(atom) - axis(rows[-1][0]) < 0.45 * size:
            rows[-1].append(atom)
        else:
            rows.append([atom])
    bases = [(atom, row) for row in rows for atom in row]
    for atom in atoms:
        if atom.size <= SMALLER * size and bases:
            near = [
                pair for pair in bases if -size < atom.x - right(pair[0]) < 3 * size and abs(atom.y - pair[0].y) < size
            ]
            min(near or bases, key=lambda pair: _distance(atom, pair[0]))[1].append(atom)
    return [atom for row in rows for atom in sorted(row, key=by_x)] if bases else atoms


def _distance(script: Glyph, base: Glyph) -> float:
    middle = (script.y0 + script.y1) / 2
    vertical = max(base.y0 - middle, middle - base.y1, 0) if is_floating(base) else abs(middle - axis(base))
    return vertical + (0.1 if base.x < script.x else 0.5) * abs(script.x - right(base))
