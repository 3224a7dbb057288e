"""What stands above and below something else: fractions, radicals, overlines and limits."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..page import Boxed, Glyph, Rule, box_of
from .nodes import AXIS, Sheet, by_order, by_x, is_floating, kind_of, last_order, main_atom, middle, node_of, right
from .symbols import ARROWS, BIG_OPERATORS, COMPARISONS

_SEARCH = 48
"""How far from a bar, in points, the centre of anything in its numerator or denominator can lie."""
_TAKES_LIMITS = re.compile(r"lim(?:sup|inf)?|(?:arg)?(?:max|min)(?:imi[sz]e)?|sup|inf|Res")


def _gap(atom: Boxed, edge: Boxed, side: int) -> float:
    """The clear space from `edge` to an atom above it (side -1) or below it (side 1)."""
    return atom.y0 - edge.y1 if side > 0 else edge.y0 - atom.y1


def _far_side(atom: Boxed, edge: Boxed, side: int) -> float:
    return atom.y1 - edge.y1 if side > 0 else edge.y0 - atom.y0


def row_against(sheet: Sheet, bar: Boxed, side: int, reach: float = 0.95) -> list[Glyph]:
    """The nearest row of atoms on one side of a bar and within its width, with their scripts."""
    top, bottom = (bar.y1, bar.y1 + _SEARCH) if side > 0 else (bar.y0 - _SEARCH, bar.y0)
    near = [atom for atom in sheet.within(bar.x0 - 0.3, top, bar.x1 + 0.3, bottom) if _gap(atom, bar, side) > -1.2]
    near.sort(key=lambda atom: _gap(atom, bar, side))
    if not near or _gap(near[0], bar, side) > reach * max(near[0].size, 7):
        return []
    row, depth, size = [near[0]], _far_side(near[0], bar, side), near[0].size
    for atom in near[1:]:
        clear = _gap(atom, bar, side) - depth
        if clear > 0.7 * max(size, atom.size):
            break
        beside = not any(other.x0 < middle(atom) < other.x1 and other.size <= atom.size * 1.1 for other in row)
        follows = any(-2 <= atom.order - last_order(other) <= 2 or 0 < other.order - last_order(atom) <= 2 for other in row)
        level = any(abs(atom.y - other.y) < 0.05 * size for other in row)
        starts_a_script = follows and beside and clear < 0.45 * size and _touches(atom, row)
        if level or clear < (-0.02 if follows or beside else -0.2) * size or starts_a_script:
            row.append(atom)
            depth, size = max(depth, _far_side(atom, bar, side)), max(size, atom.size)
    return sorted(row, key=by_x)


def _touches(atom: Glyph, row: Sequence[Glyph]) -> bool:
    """Whether the atom could be the base or the script of something in the row."""
    return any(
        abs(atom.y - other.y) < 0.75 * max(atom.size, other.size)
        and (abs(atom.x - right(other)) < 0.4 * atom.size or abs(other.x - right(atom)) < 0.4 * atom.size)
        for other in row
    )


def _extent(row: Sequence[Glyph]) -> tuple[float, float]:
    return min([atom.x for atom in row]), max([right(atom) for atom in row])


def read_rule(sheet: Sheet, rule: Rule, rules: Sequence[Rule]) -> None:
    """Make a radical, a fraction or an overline of a horizontal rule, if it is one."""
    if _radical(sheet, rule):
        return
    above, below = row_against(sheet, rule, -1), row_against(sheet, rule, 1)
    if above and below and _is_fraction(sheet, rule, above, below, rules):
        like = max(main_atom(above), main_atom(below), key=lambda atom: atom.size)
        node = node_of("fraction", above + below, like, parts=[above, below], rule=rule)
        node.y = (rule.y0 + rule.y1) / 2 + AXIS * node.size
        sheet.replace(above + below, node)
        return
    for row, side, command in ((below, 1, "\\overline"), (above, -1, "\\underline")):
        if row and _is_lined(rule, row, side):
            command = "\\bar" if side > 0 and len(row) == 1 and row[0].char else command
            sheet.replace(row, node_of("accent", row, main_atom(row), parts=[row], command=command, rule=rule))
            return


def _is_lined(rule: Rule, row: list[Glyph], side: int) -> bool:
    size, (start, end) = main_atom(row).size, _extent(row)
    if abs(start - rule.x0) > 0.25 * size or abs(end - rule.x1) > 0.3 * size:
        return False
    if min(_gap(atom, rule, side) for atom in row) > 0.32 * size:
        return False
    words = sum(atom.char.isalpha() and not (atom.face.maths or atom.face.italic) for atom in row)
    if side < 0:
        return len(row) <= 4 and not words and any(atom.face.maths or (atom.face.italic and len(row) == 1) for atom in row)
    return words <= 6 and (abs(rule.order - row[0].order) <= len(row) + 12 or len(row) <= 2)


def _is_fraction(sheet: Sheet, bar: Rule, above: list[Glyph], below: list[Glyph], rules: Sequence[Rule]) -> bool:
    size = max(atom.size for atom in above + below)
    extents = [_extent(above), _extent(below)]
    if any(abs((start + end) / 2 - middle(bar)) > 0.45 * size for start, end in extents):
        return False
    slack = bar.x1 - bar.x0 - max(end - start for start, end in extents)
    if not -0.5 * size < slack < 1.05 * size:
        return False
    if any(b.x - right(a) > 1.6 * size and b.x - _extent(row[: i + 1])[1] > 1.6 * size
           for row in (above, below) for i, (a, b) in enumerate(pairwise(row))):  # fmt: skip
        return False
    first, second = sorted((above, below), key=lambda row: min(map(by_order, row)))
    if min(map(by_order, second)) - max(map(last_order, first)) <= 5:
        return True
    # Drawn out of order, it is a fraction unless a line of text runs on past either end of the bar.
    for row in (above, below):
        main = main_atom(row)
        for atom in sheet.within(bar.x0 - 1.2 * size, main.y - size, bar.x1 + 1.2 * size, main.y + 0.3 * size):
            barred = any(abs(rule.y0 - bar.y0) < 0.5 and rule.x0 < middle(atom) < rule.x1 for rule in rules)
            if abs(atom.y - main.y) < 0.1 * size and not barred and not is_floating(atom):
                return False
    return True


def _radical(sheet: Sheet, rule: Rule) -> bool:
    for sign in sheet.within(rule.x0 - 16, rule.y0, rule.x0 + 1, rule.y0 + _SEARCH):
        near = 0.3 * sign.size
        if sign.char != "√" or abs(sign.x1 - rule.x0) > near or abs(sign.y0 - rule.y0) > near:
            continue
        inside = [atom for atom in sheet.within(rule.x0, rule.y1, rule.x1, sign.y1 + 0.1 * sign.size) if atom is not sign]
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


def limit_of(sheet: Sheet, base: Glyph, side: int, largest: float, reach: float = 0.55) -> list[Glyph]:
    """The small row, or rows, centred above (side -1) or below (side 1) `base`."""
    size = base.size
    top, bottom = (base.y1, base.y1 + 2.6 * size) if side > 0 else (base.y0 - 2.6 * size, base.y0)
    near = [
        atom
        for atom in sheet.within(base.x0 - 7 * size, top, base.x1 + 7 * size, bottom)
        if atom.size < largest and _gap(atom, base, side) > -0.12 * size
    ]
    seeds = [a for a in near if a.x0 < base.x1 and a.x1 > base.x0 and _gap(a, base, side) < reach * size]
    if not seeds:
        return []
    found = [min(seeds, key=lambda atom: abs(middle(atom) - middle(base)) + _gap(atom, base, side))]
    for neighbours_only in (True, False):
        while more := [atom for atom in near if atom not in found and _extends(atom, found, neighbours_only)]:
            found += more
        start, end = _extent(found)
        if abs((start + end) / 2 - middle(base)) < (0.55 if base.char in "∫∮∬∭" and base.char else 0.3) * size:
            return sorted(found, key=by_x)
    return []


def _extends(atom: Glyph, found: list[Glyph], neighbours_only: bool) -> bool:
    x0, y0, x1, y1 = box_of(found)
    size = found[0].size
    if atom.x0 > x1 + 0.9 * size or atom.x1 < x0 - 0.9 * size:
        return False
    if not neighbours_only:
        return atom.y0 < y1 and atom.y1 > y0 and atom.x0 < x1 + 0.4 * size and atom.x1 > x0 - 0.4 * size
    follows = any(0 < atom.order - last_order(other) <= 1 or 0 < other.order - last_order(atom) <= 1 for other in found)
    return follows and atom.y0 < y1 + 0.7 * size and atom.y1 > y0 - 0.7 * size


def attach_limits(sheet: Sheet) -> None:
    atoms = sheet.in_order()
    letters = "".join([atom.char[:1] or " " for atom in atoms])
    bases = [[atom] for atom in atoms if atom.char in BIG_OPERATORS]
    bases += [atoms[match.start() : match.end()] for match in _TAKES_LIMITS.finditer(letters)]
    for before, atom, after in zip(atoms[:1] + atoms, atoms, atoms[1:] + atoms[-1:], strict=False):
        if (atom.char in COMPARISONS or atom.char in ARROWS) and any(
            other.size < 0.85 * atom.size and other.x0 < atom.x1 + (atom.size if other is before else 0)
            and (other is after or other.x1 > atom.x0) for other in (before, after)
        ):  # fmt: skip
            bases.append([atom])
    for base in bases:
        if any(atom not in sheet.atoms for atom in base) or abs(base[0].y - base[-1].y) > 0.1:
            continue
        whole = base[0] if len(base) == 1 else node_of("symbol", base, base[0])
        if len(base) > 1 and not _followed_below(sheet, whole):
            continue
        below = limit_of(sheet, whole, 1, 0.88 * whole.size)
        above = limit_of(sheet, whole, -1, 0.88 * whole.size) if len(base) == 1 else []
        if kind_of(whole) != "big" or whole.y1 - whole.y0 < 1.2 * whole.size:
            below, above = ([] if _is_distant(limit, whole, below + above) else limit for limit in (below, above))
        if below or above:
            members = [*base, *below, *above]
            sheet.replace(members, node_of("limits", members, whole, char=whole.char, parts=[base, below, above]))


def _followed_below(sheet: Sheet, word: Glyph) -> bool:
    return any(atom.size < 0.88 * word.size for atom in sheet.within(word.x0, word.y, word.x1, word.y + word.size))


def _is_distant(limit: list[Glyph], base: Glyph, limits: list[Glyph]) -> bool:
    """Whether the would-be limit was drawn long before or after its base, as the next line's scripts are."""
    return bool(limit) and min(abs(atom.order - base.order) for atom in limit) > 8 + len(limits)
