"""Marks that change how the type under them reads: overprinting, striking out, and calls to footnotes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import trunc

from .formula.nodes import Sheet, by_x
from .layout import Placed, Style
from .page import Glyph, Page, Rule, box_of
from .tokens import Kind, Token

_LONGEST_ECHO = 80
_MOST_RULES = 1500
_LONGEST_UNIT = 3


def without_echoes(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Bold is faked by printing again a hair's breadth away, as `\\pmb` does. The first print stays, and is bold."""
    kept = list(glyphs[:1])
    echoing = False
    for before, glyph in pairwise(glyphs):
        if echoing or glyph.x < before.x + 0.09 * glyph.size:
            first = _first_print(glyph, kept)
            if echoing := first is not None:
                first.face = replace(first.face, bold=True)
                continue
        kept.append(glyph)
    return kept


def _first_print(glyph: Glyph, earlier: list[Glyph]) -> Glyph | None:
    char, near = glyph.char, 0.09 * glyph.size
    for other in earlier[-_LONGEST_ECHO:]:
        if other.char == char and abs(other.x - glyph.x) < near and abs(other.y - glyph.y) < near:
            return other if other.size == glyph.size else None
    return None


def remove_struck_out(page: Page) -> bool:
    """Take from the page the type that has a line through it, and that line. Says whether there was any."""
    strokes = _joined([rule for rule in page.rules if rule.horizontal][:_MOST_RULES])
    # A shaded patch may be drawn as a pile of thin lines.
    piles = Counter((round(run[0].x0), round(run[-1].x1), int(run[0].y0)) for run in strokes)
    strokes = [run for run in strokes if piles[round(run[0].x0), round(run[-1].x1), int(run[0].y0)] == 1]
    baselines = set(map(round, {glyph.y for glyph in page.glyphs})) if strokes else set()
    strokes = [run for run in strokes if not baselines.isdisjoint(range(int(run[0].y1) + 1, int(run[0].y1) + 7))]
    # Only the type at the height of some stroke need be filed.
    heights = {y for run in strokes for y in range(int(run[0].y0) - 11, int(run[0].y1) + 12)}
    sheet = Sheet([glyph for glyph in page.glyphs if trunc((glyph.y0 + glyph.y1) / 2) in heights] if strokes else ())
    gone: set[Glyph | Rule] = set()
    for run in strokes:
        x0, y0, x1, y1 = box_of(run)
        if struck := _struck(sheet.within(x0, y0 - 8, x1, y1 + 8), x0, x1, (y0 + y1) / 2):
            gone.update(struck, run)
    if gone:
        page.glyphs = [glyph for glyph in page.glyphs if glyph not in gone]
        page.rules = [rule for rule in page.rules if rule not in gone]
    return bool(gone)


def _joined(rules: list[Rule]) -> list[list[Rule]]:
    """A line may be drawn a word or a syllable at a time."""
    runs: list[list[Rule]] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.y0, 1), rule.x0)):
        if runs and abs(runs[-1][-1].y0 - rule.y0) < 0.1 and runs[-1][-1].x0 <= rule.x0 < runs[-1][-1].x1 + 0.3:
            runs[-1].append(rule)
        else:
            runs.append([rule])
    return runs


def _struck(near: list[Glyph], x0: float, x1: float, y: float) -> list[Glyph]:
    crossed = [
        g for g in near if g.char.isalnum() and not g.angle and g.y0 < y < g.y1 and 0.12 < (g.y - y) / g.size < 0.45
    ]
    if not crossed or (len(crossed) == 1 and not crossed[0].char.isdigit()):  # One barred letter is a symbol.
        return []
    main = max(crossed, key=lambda glyph: glyph.size)
    line = [glyph for glyph in near if abs(glyph.y - main.y) < 0.5 * main.size]
    start, _, end, _ = box_of(line)
    # A table's rule or a plot's grid runs on past the type that it happens to cross.
    return line if start - x0 < 0.7 * main.size and x1 - end < 0.7 * main.size else []


def remove_footnote_calls(lines: Sequence[Placed], page: Page, style: Style) -> None:
    """Drop each call to a footnote that would read as a power, as in `80 cm²`.

    A footnote is called once, and after the one before it. A call that follows a word or a stop is left as it is.
    """
    notes = [line for line in lines if opens_a_footnote(line, page, style)]
    if not notes:
        return
    tokens = [token for line in lines if line.row.y1 < notes[0].row.y0 or line.size > 1.05 * notes[0].size
              for token in line.tokens]  # fmt: skip
    raised = {index: _raised(token).split(",") for index, token in enumerate(tokens) if token.terms[-1].sup}
    last = -1
    for mark in (_raised(note.tokens[0]) for note in notes):
        calls = [index for index, marks in raised.items() if mark in marks]
        if plain := [index for index in calls if not _may_bear_a_power(tokens, index)]:
            last = plain[0]
            continue
        calls = [index for index in calls if index > last and _ends_a_value(tokens, index)]
        if len(calls) == 1 and not _is_called_elsewhere(mark, lines, page):
            last = calls[0]
            tokens[last].terms[-1].sup = ()


def opens_a_footnote(line: Placed, page: Page, style: Style) -> bool:
    return line.size < 0.93 * style.size and line.row.y0 > 0.6 * page.height and line.tokens[0].kind is Kind.SCRIPT


def _raised(token: Token) -> str:
    return "".join(atom.char for atom in sorted(token.terms[-1].sup, key=by_x))


def _may_bear_a_power(tokens: Sequence[Token], index: int) -> bool:
    token = tokens[index]
    if token.kind is Kind.WORD:
        return len(token.text) <= _LONGEST_UNIT
    return token.kind not in (Kind.MARK, Kind.SCRIPT)


def _ends_a_value(tokens: Sequence[Token], index: int) -> bool:
    """Whether it is a number or a number's unit, other than those that are seldom seen without a power."""
    token, before = tokens[index], tokens[max(index - 5, 0) : index]
    if token.kind is Kind.NUMBER:
        return token.text != "10" and any(other.kind is Kind.RELATION for other in before[-3:])
    is_acceleration = "".join(other.text for other in (*before[-2:], token)).endswith("m/s")
    return token.kind is Kind.WORD and any(other.kind is Kind.NUMBER for other in before) and not is_acceleration


def _is_called_elsewhere(mark: str, lines: Sequence[Placed], page: Page) -> bool:
    """Whether a word of a table or a caption, which `lines` lack, has this mark."""
    return any(
        glyph.char == mark[:1]
        and before.char.isalpha()
        and glyph.size < 0.9 * before.size
        and 0.2 < (before.y - glyph.y) / before.size < 0.6
        and not any(line.row.x0 <= glyph.x <= line.row.x1 and line.row.y0 <= glyph.y <= line.row.y1 for line in lines)
        for before, glyph in pairwise(page.glyphs)
    )
