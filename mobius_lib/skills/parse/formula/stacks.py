"""What stands above and below a rule: fractions, radicals and overlines."""

from collections.abc import Sequence
from itertools import pairwise

from ..page import Boxed, Glyph, Rule
from .nodes import (
    AXIS,
    SMALLER,
    Sheet,
    by_order,
    by_x,
    is_floating,
    last_order,
    leaves,
    main_atom,
    middle,
    node_of,
    right,
)

_SEARCH = 48
"""How far from a bar, in points, the centre of anything in its numerator or denominator can lie."""


def clearance(atom: Boxed, edge: Boxed, side: int) -> float:
    """The clear space from `edge` to an atom above it (side -1) or below it (side 1)."""
    return atom.y0 - edge.y1 if side > 0 else edge.y0 - atom.y1


def _far_side(atom: Boxed, edge: Boxed, side: int) -> float:
    return atom.y1 - edge.y1 if side > 0 else edge.y0 - atom.y0


def row_against(sheet: Sheet, bar: Boxed, side: int, reach: float = 0.95) -> list[Glyph]:
    """The nearest row of atoms on one side of a bar and within its width, with their scripts."""
    top, bottom = (bar.y1, bar.y1 + _SEARCH) if side > 0 else (bar.y0 - _SEARCH, bar.y0)
    near = [atom for atom in sheet.within(bar.x0 - 0.3, top, bar.x1 + 0.3, bottom) if clearance(atom, bar, side) > -1.2]
    near = [atom for atom in near if atom.char != "√"]  # One that is still bare belongs to a wider bar.
    near.sort(key=lambda atom: clearance(atom, bar, side))
    if not near or clearance(near[0], bar, side) > reach * max(near[0].size, 7):
        return []
    row, waiting = near[:1], near[1:]
    depth, size = _far_side(near[0], bar, side), near[0].size
    while True:
        count = len(row)
        for atom in waiting:
            clear = clearance(atom, bar, side) - depth
            if clear > 0.7 * max(size, atom.size):
                break
            if clear < 0.45 * size and _belongs(atom, row, clear / size, near):
                row.append(atom)
                depth, size = max(depth, _far_side(atom, bar, side)), max(size, atom.size)
        if len(row) == count:
            return sorted(row, key=by_x)
        taken = set(row)
        waiting = [atom for atom in waiting if atom not in taken]


def _belongs(atom: Glyph, row: Sequence[Glyph], clear: float, near: Sequence[Glyph]) -> bool:
    """Whether the atom is on the row's line, or is the base or the script of something in it."""
    for other in row:
        size, drop = max(atom.size, other.size), abs(atom.y - other.y)
        if drop < 0.1 * size:
            return True
        if is_floating(atom) or is_floating(other):
            if min(atom.y1, other.y1) - max(atom.y0, other.y0) > 0.35 * min(atom.y1 - atom.y0, other.y1 - other.y0):
                return True
            is_next = 0 < atom.order - last_order(other) < 3 and abs(atom.x - right(other)) < 0.25 * size
            if is_next and atom.size < SMALLER * other.size and clear < 0.1:
                return True  # A fraction as an exponent.
        elif drop < 0.62 * size:
            base, script = sorted((atom, other), key=lambda part: (-round(part.size, 1), part.x))
            follows = abs(script.order - last_order(base)) < 8 and not _is_passed(base, script, near)
            reach = 0.9 if follows and script.size < 0.9 * base.size else 0.4
            if -0.3 * size < script.x - right(base) < reach * size and (follows or clear < -0.15):
                return True
            if clear < -0.2 and drop < 0.3 * size:
                return True
    return False


def _is_passed(base: Glyph, script: Glyph, near: Sequence[Glyph]) -> bool:
    """Whether another base was drawn between them. Then they are of two lines, as in cases whose rows touch."""
    return any(last_order(base) < atom.order < script.order and SMALLER * atom.size > script.size for atom in near)


def extent(row: Sequence[Glyph]) -> tuple[float, float]:
    return min([atom.x for atom in row]), max([right(atom) for atom in row])


def read_rule(sheet: Sheet, rule: Rule, rules: Sequence[Rule]) -> bool:
    """Make a radical, a fraction or an overline of a horizontal rule, if it is one. `rules` are those near it."""
    if _radical(sheet, rule):
        return True
    above, below = row_against(sheet, rule, -1), row_against(sheet, rule, 1)
    hidden_above, hidden_below = _is_hidden(above, rule, rules), _is_hidden(below, rule, rules)
    if above and below and not (hidden_above or hidden_below) and _is_fraction(sheet, rule, above, below, rules):
        like = max(main_atom(above), main_atom(below), key=lambda atom: atom.size)
        node = node_of("fraction", above + below, like, parts=[above, below], rule=rule)
        node.y = (rule.y0 + rule.y1) / 2 + AXIS * node.size
        sheet.replace(above + below, node)
        return True
    for row, side, command in ((below, 1, "\\overline"), (above, -1, "\\underline")):
        if row and not hidden_below and _is_lined(rule, row, side):
            command = "\\bar" if side > 0 and len(row) == 1 and row[0].char else command
            sheet.replace(row, node_of("accent", row, main_atom(row), parts=[row], command=command, rule=rule))
            return True
    return False


def _is_hidden(row: list[Glyph], rule: Rule, rules: Sequence[Rule]) -> bool:
    """Whether another rule, at least as wide, lies between this one and the row."""
    if not row:
        return False
    top, bottom = sorted((rule.y0, (row[0].y0 + row[0].y1) / 2))
    return any(
        top < other.y0 < bottom
        and abs(other.y0 - rule.y0) > 0.5
        and other.x0 - 0.6 < rule.x0
        and rule.x1 < other.x1 + 0.6
        and not any(atom.y0 <= other.y0 <= atom.y1 for atom in row)
        for other in rules
    )


def _is_lined(rule: Rule, row: list[Glyph], side: int) -> bool:
    size, (start, end) = main_atom(row).size, extent(row)
    if abs(start - rule.x0) > 0.25 * size or abs(end - rule.x1) > 0.3 * size:
        return False
    if min(clearance(atom, rule, side) for atom in row) > 0.32 * size:
        return False
    words = sum(atom.char.isalpha() and not (atom.face.maths or atom.face.italic) for atom in row)
    if side < 0:
        return (
            len(row) <= 4 and not words and any(atom.face.maths or (atom.face.italic and len(row) == 1) for atom in row)
        )
    return words <= 6 and (abs(rule.order - row[0].order) <= len(row) + 12 or len(row) <= 2 or not words)


def _is_fraction(sheet: Sheet, bar: Rule, above: list[Glyph], below: list[Glyph], rules: Sequence[Rule]) -> bool:
    size = max(atom.size for atom in above + below)
    extents = [extent(above), extent(below)]
    if any(abs((start + end) / 2 - middle(bar)) > 0.45 * size for start, end in extents):
        return False
    slack = bar.x1 - bar.x0 - max(end - start for start, end in extents)
    if not -0.5 * size < slack < 1.05 * size:
        return False
    if any(b.x - right(a) > 1.6 * size and b.x - extent(row[: i + 1])[1] > 1.6 * size
           for row in (above, below) for i, (a, b) in enumerate(pairwise(row))):  # fmt: skip
        return False
    if _is_lined(bar, below, 1) and _stands_apart(sheet, bar, above, below, rules):
        return False
    if is_beside_a_sign(sheet, bar, size):
        return True
    top = main_atom(above)
    worded = [sum(a.char.isalpha() and not (a.face.maths or a.face.italic) for a in row) > 3 for row in (above, below)]
    if worded[0] and bar.y0 - top.y < 0.16 * top.size:
        return False  # an underlined heading
    first, second = sorted((above, below), key=lambda row: min(map(by_order, row)))
    if min(map(by_order, second)) - max(map(last_order, first)) <= 5 and not any(worded):
        return True
    # It is a fraction unless a line of text runs on past either end of the bar.
    for row in (above, below):
        main = main_atom(row)
        for atom in sheet.within(bar.x0 - 1.2 * size, main.y - size, bar.x1 + 1.2 * size, main.y + 0.3 * size):
            barred = any(abs(rule.y0 - bar.y0) < 0.5 and rule.x0 < middle(atom) < rule.x1 for rule in rules)
            if abs(atom.y - main.y) < 0.1 * size and not barred and not is_floating(atom):
                return False
    return True


def is_beside_a_sign(sheet: Sheet, bar: Boxed, size: float) -> bool:
    beside = sheet.within(bar.x0 - size, bar.y0 - 0.12 * size, bar.x1 + size, bar.y1 + 0.12 * size)
    return any(atom.char in ("=", "+", "−", "≈") for atom in beside)


def _stands_apart(sheet: Sheet, bar: Rule, above: list[Glyph], below: list[Glyph], rules: Sequence[Rule]) -> bool:
    """Whether what lies over an overline is too high to be a numerator, or runs on past the bar's end."""
    main, (start, end) = main_atom(above), extent(above)
    over, under = min(clearance(atom, bar, -1) for atom in above), min(clearance(atom, bar, 1) for atom in below)
    if over > max(0.55 * main.size, 4 * under) and any(glyph.char.isalnum() for glyph in leaves(above)):
        return True
    if main.char == "⋮":
        return True
    return any(
        atom.char
        and abs(atom.y - main.y) < 0.02 * main.size
        and min(abs(atom.x - end), abs(right(atom) - start)) < 0.3 * main.size
        and not any(abs(rule.y0 - bar.y0) < 0.5 and rule.x0 < middle(atom) < rule.x1 for rule in rules)
        and not bar.x0 < middle(atom) < bar.x1
        and atom.size < 1.1 * main.size
        and clearance(main, bar, -1) > 0.3 * main.size
        for atom in sheet.within(start - main.size, main.y - main.size, end + main.size, main.y)
    )


def is_bar_of(sign: Glyph, rule: Boxed) -> bool:
    return sign.char == "√" and max(abs(sign.x1 - rule.x0), abs(sign.y0 - rule.y0)) < 0.3 * sign.size


def _radical(sheet: Sheet, rule: Rule) -> bool:
    for sign in sheet.within(rule.x0 - 16, rule.y0, rule.x0 + 1, rule.y0 + _SEARCH):
        near = 0.3 * sign.size
        if not is_bar_of(sign, rule):
            continue
        inside = [
            atom for atom in sheet.within(rule.x0, rule.y1, rule.x1, sign.y1 + 0.1 * sign.size) if atom is not sign
        ]
        if not inside:
            continue
        main, height = main_atom(inside), sign.y1 - sign.y0
        index = [
            atom
            for atom in sheet.within(sign.x0 - 0.1 * sign.size, sign.y0 - near, rule.x0 - 0.1, sign.y0 + 0.55 * height)
            if atom is not sign and atom.size < 0.8 * sign.size and abs(atom.order - sign.order) < 30 + len(inside)
        ]
        members = [sign, *inside, *index]
        sheet.replace(members, node_of("root", members, main, parts=[inside, index], rule=rule))
        return True
    return False
