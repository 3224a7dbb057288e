"""A quick parting of glyphs into lines, with no regard for formulae. It is enough to find captions and tables."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .page import Glyph, Rule, box_of

WORD_SPACE = 0.14
"""The least gap between words, in ems."""
_CELL_GAP = 0.9


@dataclass(slots=True, eq=False)
class TextLine:
    glyphs: list[Glyph]
    x0: float
    y0: float
    x1: float
    y1: float
    baseline: float
    size: float
    plain: str


def find_lines(glyphs: Sequence[Glyph], rules: Sequence[Rule] = ()) -> list[TextLine]:
    """In the order drawn. A wide gap ends a line, unless it is one of a justified line's stretched spaces."""
    lines: list[TextLine] = []
    run: list[Glyph] = []
    gaps: list[float] = []
    main: Glyph | None = None
    level: Glyph | None = None
    end = 0.0
    for glyph in glyphs:
        previous, level = level, upright(glyph) if glyph.angle else glyph
        gap = level.x - end
        if main and previous and glyph.angle == run[0].angle:
            size = level.size if level.size > main.size else main.size
            on_line = (
                level.y == main.y
                or abs(level.y - main.y) < 0.62 * size
                or (level.y0 < main.y and level.y1 > main.y0 and gap < size)
            )
            if on_line and -3.0 * size < gap and level.x > previous.x - 3.0 * size:
                run.append(glyph)
                gaps.append(gap / size)
                if level.x + level.advance > end:
                    end = level.x + level.advance
                if level.size > main.size or (level.size == main.size and not main.char.isalnum()):
                    main = level
                continue
        if run:
            lines += _split(run, gaps)
        run, gaps, main, end = [glyph], [0.0], level, level.x + level.advance
    return lines + _split(run, gaps) if run else lines


def _split(run: list[Glyph], gaps: list[float]) -> list[TextLine]:
    widest = _CELL_GAP
    if max(gaps) > widest:
        spaces = sorted(gap for gap in gaps if gap > WORD_SPACE)
        usual = spaces[len(spaces) // 2]
        if len(spaces) >= 3 and usual < 1.2 and sum(glyph.char.isalpha() for glyph in run) > 0.7 * len(run):
            widest = max(1.3, 2.6 * usual) if usual > 0.45 else 1.3
    wide = (index for index, gap in enumerate(gaps) if gap > 0.5)
    starts = [0, *(at for at in wide if gaps[at] > widest or _parts_a_line_number(run, at)), len(run)]
    return [_line(run[a:b], gaps[a:b]) for a, b in itertools.pairwise(starts)]


def _parts_a_line_number(run: list[Glyph], at: int) -> bool:
    """Whether the gap before this glyph parts the text from small digits on its baseline, at either end."""
    ends = ((run[:at], run[at]), (run[at:], run[at - 1]))
    return any(
        len(end) <= 4 and all(g.char.isdecimal() and g.size < 0.75 * text.size and abs(g.y - text.y) < 0.5 for g in end)
        for end, text in ends
    )


def _line(glyphs: list[Glyph], gaps: list[float]) -> TextLine:
    plain = "".join([f" {g.char}" if gap > WORD_SPACE else g.char for g, gap in zip(glyphs, gaps, strict=True)])
    sample = sorted(glyphs[:: len(glyphs) // 9 + 1], key=lambda glyph: (glyph.size, glyph.char.isalnum()))
    main = sample[len(sample) * 2 // 3]
    return TextLine(glyphs, *box_of(glyphs), main.y, main.size, plain.strip())


def upright(glyph: Glyph) -> Glyph:
    """The glyph as it would lie if the page were turned to make it level."""
    cos, sin = math.cos(math.radians(glyph.angle)), math.sin(math.radians(glyph.angle))
    corners = [(x, y) for x in (glyph.x0, glyph.x1) for y in (glyph.y0, glyph.y1)]
    xs, ys = [x * cos - y * sin for x, y in corners], [x * sin + y * cos for x, y in corners]
    x, y = round(glyph.x * cos - glyph.y * sin, 3), round(glyph.x * sin + glyph.y * cos, 3)
    return replace(glyph, x=x, y=y, x0=min(xs), y0=min(ys), x1=max(xs), y1=max(ys), angle=0)
