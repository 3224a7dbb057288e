"""Rows that tall delimiters gather: matrices, cases and braced systems."""

from collections.abc import Sequence

from ..page import Glyph
from .nodes import Sheet, axis, by_order, by_x, kind_of, last_order, main_atom, node_of, right
from .rows import Row, is_level, rows_of
from .symbols import BARS, CLOSERS, DELIMITERS, OPENERS

_WIDEST = 520


def gather_grids(sheet: Sheet) -> None:
    tall = sorted((atom for atom in sheet.showing(DELIMITERS) if kind_of(atom) == "big"), key=by_x)
    pairs: list[tuple[Glyph | None, Glyph | None]] = []
    waiting: list[Glyph] = []
    for atom in tall:
        mates = [other for other in waiting if _match(other, atom)] if atom.char not in OPENERS else []
        if mates:
            waiting.remove(mates[-1])
            pairs.append((mates[-1], atom))
        elif atom.char in CLOSERS:
            pairs.append((None, atom))
        else:
            waiting.append(atom)
    pairs += [(atom, None) for atom in waiting]
    pairs.sort(key=lambda pair: pair[1].x - pair[0].x if pair[0] and pair[1] else _WIDEST)
    for opener, closer in pairs:
        if all(side in sheet.atoms for side in (opener, closer) if side):
            _gather(sheet, opener, closer)


def _match(opener: Glyph, closer: Glyph) -> bool:
    near = 0.15 * opener.size
    alike = (opener.char in BARS) == (closer.char in BARS)
    return alike and abs(opener.y0 - closer.y0) < near and abs(opener.y1 - closer.y1) < near


def _gather(sheet: Sheet, opener: Glyph | None, closer: Glyph | None) -> None:
    fence = opener or closer
    assert fence
    if not (opener and closer) and (fence.char not in "{}[" or fence.y1 - fence.y0 < 1.6 * fence.size):
        return
    start = (opener.x0 + opener.x1) / 2 + 0.1 if opener else fence.x0 - _WIDEST
    end = (closer.x0 + closer.x1) / 2 - 0.1 if closer else fence.x1 + _WIDEST
    slack = 0.3 * fence.size
    inside = sorted(sheet.within(start, fence.y0 - slack, end, fence.y1 + slack), key=by_order)
    if not (opener and closer):
        inside = _drawn_with(fence, inside if opener else inside[::-1])
    else:
        inside = [a for a in inside if fence.y0 < (a.y0 + a.y1) / 2 < fence.y1 or opener.order < a.order < closer.order]
    labels = [atom for atom in inside if kind_of(atom) == "label" and not closer]
    inside = sorted((atom for atom in inside if atom not in labels), key=by_order)
    rows = _stacked(rows_of(inside))
    if len(rows) < 2:
        return
    if opener and not closer:
        if len(labels) > 1:  # Each row of the system has a number of its own, and so is an equation of its own.
            sheet.remove([opener])
            return
        rows = _without_sequel(rows, fence)
    ends = [[side] if side else [] for side in (opener, closer)]
    members = [*ends[0], *ends[1], *(atom for row in rows for atom in row.atoms)]
    like = main_atom([row.main for row in rows])
    node = node_of("grid", members, like, parts=[*ends, *(row.atoms for row in rows)])
    node.y = fence.y + axis(fence) - fence.y + (like.y - axis(like))
    sheet.replace(members, node)


def _drawn_with(fence: Glyph, atoms: Sequence[Glyph]) -> list[Glyph]:
    """Leave out what stands level with a lone brace but in another column of the page."""
    kept: list[Glyph] = []
    first, last = fence.order, last_order(fence)
    for atom in sorted(atoms, key=lambda atom: abs(atom.order - fence.order)):
        if first - 14 <= last_order(atom) and atom.order <= last + 14:
            kept.append(atom)
            first, last = min(first, atom.order), max(last, last_order(atom))
    return kept


def _stacked(rows: list[Row]) -> list[Row]:
    """From the top, with the cells of one row joined, in whatever order they were drawn."""
    stacked: list[Row] = []
    for row in sorted(rows, key=lambda row: axis(row.main)):
        if stacked and is_level(row.main, stacked[-1].main) and not _beyond(row, rows):
            stacked[-1].atoms += row.atoms
            stacked[-1].measure()
        else:
            stacked.append(row)
    overlapping = any(a.x0 < b.x1 and b.x0 < a.x1 for i, a in enumerate(stacked) for b in stacked[:i])
    return stacked if overlapping or len(stacked) > 2 else stacked[:1]


def _beyond(row: Row, rows: list[Row]) -> bool:
    """Whether the row was drawn last, to the right of a whole stack."""
    return row is rows[-1] and len(rows) > 2 and all(other.x1 < row.x0 for other in rows[:-1]) and len(row.atoms) < 3


def _without_sequel(rows: list[Row], fence: Glyph) -> list[Row]:
    """Drop what carries on the main line after a set of cases, such as a full stop."""
    for row in rows:
        others = [other for other in rows if other is not row]
        drawn_last = min(map(by_order, row.atoms)) > max(atom.order for other in others for atom in other.atoms)
        clear = all(right(atom) < row.x0 + 0.5 for other in others for atom in other.atoms)
        if len(others) > 1 and drawn_last and clear and abs(axis(row.main) - axis(fence)) < 0.2 * fence.size:
            return others
    return rows
