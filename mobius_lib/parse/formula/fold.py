"""Fold a page's glyphs into atoms, each two-dimensional structure becoming one node."""

import re
from collections.abc import Sequence

from ..page import Glyph, Rule
from .accents import attach_accents, attach_brace, find_braces
from .grids import gather_grids
from .nodes import Sheet, node_of, right
from .pieces import join_pieces
from .stacks import attach_limits, read_rule

_NUMBER = r"(?:[A-Z]{1,3}[.\-–]?)?\d{1,3}(?:[.\-–]\d{1,3}){0,2}(?:[.\-]?[a-z](?:[,\-–][a-z])?)?['′’*]?"
_PREFIX = r"(?:Eqn?|Equation|EQ|eqn?|Ec|Gl|Éq)\.?"
LABEL = re.compile(rf"\((?:{_PREFIX})?({_NUMBER}|[IVX]{{1,4}}|[∗*†⋆]{{1,3}})\)|\[(?:{_PREFIX})?({_NUMBER})\]|{_PREFIX}\(?({_NUMBER})\)?")
_MOST_RULES = 1500


def fold(glyphs: Sequence[Glyph], rules: Sequence[Rule]) -> list[Glyph]:
    """The atoms, in the order in which they were drawn."""
    sheet = Sheet(glyphs)
    bars = [rule for rule in rules if rule.horizontal]
    join_pieces(sheet)
    braces = find_braces(sheet, bars)
    attach_accents(sheet)
    _mark_labels(sheet)
    attach_limits(sheet)
    # From the narrowest, so that whatever a bar spans is already whole.
    bars = sorted(bars, key=lambda rule: rule.x1 - rule.x0)[:_MOST_RULES]
    for bar in sorted([*bars, *braces], key=lambda bar: bar.x1 - bar.x0):
        if isinstance(bar, Rule):
            read_rule(sheet, bar, bars)
        else:
            attach_brace(sheet, bar)
    gather_grids(sheet)
    return sheet.in_order()


def _mark_labels(sheet: Sheet) -> None:
    """Mark each bracketed number that stands apart at either end of its line."""
    atoms = sheet.in_order()
    for match in LABEL.finditer("".join([atom.char[:1] or " " for atom in atoms])):
        run = atoms[match.start() : match.end()]
        first, last, size = run[0], run[-1], run[0].size
        if abs(first.y - last.y) > 0.2 * size or not 0 < last.x - first.x < size * len(run):
            continue
        band = (first.y - 0.9 * size, first.y + 0.35 * size)
        before = [a for a in sheet.within(first.x - 4 * size, band[0], first.x, band[1]) if a not in run]
        after = [a for a in sheet.within(right(last), band[0], right(last) + 4 * size, band[1]) if a not in run]
        leaders = len(before) > 3 and all(atom.char in ".…-_⋯·" for atom in before)
        room_before = 9.0 if leaders else (first.x - max(map(right, before), default=-1e3)) / size
        room_after = (min([atom.x for atom in after], default=1e4) - right(last)) / size
        if min(room_before, room_after) > 0.45 and max(room_before, room_after) > 0.9:
            label = next(group for group in match.groups() if group)
            sheet.replace(run, node_of("label", run, first, parts=[run], command=label))
