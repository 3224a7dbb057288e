"""Arrange the glyphs of a table in rows and columns."""

import re
from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise

from mobius_lib.artifacts.base import Box
from mobius_lib.artifacts.paper import Block, Line

from ..formula.nodes import by_x
from ..lines import TextLine
from ..page import Glyph, Rule, box_of, centred_in, rounded_box
from ..prose import typeset
from .boxes import grown

_COLUMN_GAP = 0.7
"""In ems. A space between words is under half of one, and a tight table leaves a whole one."""
_NUMERIC = re.compile(r"[(\[]?[-−+±<>~≈]?\d*[.,]?\d[\d.,()\[\]±×·eE+\-−–%/°]*")


@dataclass(eq=False)
class Cell:
    glyphs: list[Glyph]
    x0: float
    x1: float

    @property
    def plain(self) -> str:
        return "".join(glyph.char for glyph in self.glyphs)

    @property
    def is_number(self) -> bool:
        return bool(_NUMERIC.fullmatch(self.plain))


@dataclass(eq=False)
class Row:
    lines: list[TextLine]
    cells: list[Cell]
    box: Box
    size: float


def find_rows(lines: list[TextLine], rules: list[Rule]) -> list[Row]:
    """Lines that share a height make a row, which is cut at wide gaps and at upright rules."""
    bands: list[list[TextLine]] = []
    bottom = -1e9
    heights = {line: (line.y0, line.y1) for line in lines} | _fraction_parts(lines, rules)
    for line in sorted(lines, key=lambda line: (sum(heights[line]), line.x0)):
        y0, y1 = heights[line]
        if y0 + 0.35 * (y1 - y0) > bottom:
            bands.append([])
            bottom = y1
        bands[-1].append(line)
        bottom = max(bottom, min(y1, line.baseline + 0.1 * line.size))
    uprights = [rule for rule in rules if not rule.horizontal]
    return [_row(band, uprights) for band in bands]


def _fraction_parts(lines: list[TextLine], rules: list[Rule]) -> dict[TextLine, tuple[float, float]]:
    """Numerators and denominators, which count as lying at the height of their bar."""
    parts: dict[TextLine, tuple[float, float]] = {}
    box = box_of(lines) if lines else (0, 0, 0, 0)
    bars = [rule for rule in rules if rule.horizontal and centred_in(rule, box)]
    for bar in [bar for bar in bars if bar.x1 - bar.x0 < 120 or _follows_a_sign(bar, lines)][:200]:
        near = [line for line in lines if line.y0 - 0.7 * line.size < bar.y0 < line.y1 + 0.7 * line.size]
        near = [line for line in near if line.x0 < bar.x1 and bar.x0 < line.x1]
        # A fraction's bar is as wide as its wider part, where a cell's border leaves a margin.
        if (
            len(near) > 1
            and any(abs(g.x - bar.x0) < 1.2 for line in near for g in line.glyphs)
            and any(abs(g.x + g.advance - bar.x1) < 1.5 for line in near for g in line.glyphs)
        ):
            parts |= {line: (bar.y0 - 0.4 * line.size, bar.y0 + 0.3 * line.size) for line in near}
    return parts


def _follows_a_sign(bar: Rule, lines: list[TextLine]) -> bool:
    """As no rule of a table does."""
    level = (line for line in lines if line.y0 < bar.y0 < line.y1)
    return any(g.y0 < bar.y0 < g.y1 and 0 < bar.x0 - g.x1 < g.size for line in level for g in line.glyphs)


def _row(lines: list[TextLine], uprights: list[Rule]) -> Row:
    box, size = box_of(lines), max(line.size for line in lines)
    level = (box[1] + box[3]) / 2
    walls = sorted(rule.x0 for rule in uprights if rule.y0 < level < rule.y1)
    cells: list[Cell] = []
    last = None
    for glyph in sorted([glyph for line in lines for glyph in line.glyphs], key=by_x):
        right = glyph.x1 if glyph.angle or glyph.x1 > glyph.x + glyph.advance else glyph.x + glyph.advance
        if (
            last
            and glyph.x - last.x1 < _COLUMN_GAP * size
            and (not walls or bisect(walls, last.x0 + 1) == bisect(walls, glyph.x0 + 0.5))
        ):
            last.glyphs.append(glyph)
            if right > last.x1:
                last.x1 = right
        else:
            cells.append(last := Cell([glyph], glyph.x, right))
    return Row(lines, cells, box, size)


def column_bounds(rows: list[Row]) -> list[float]:
    """Where one column ends and the next begins. A heading that spans columns doesn't join them."""
    counts = sorted(len(row.cells) for row in rows)
    usual = max(counts[len(counts) // 2], min(2, counts[-1]))
    spans: list[list[float]] = []
    for row in sorted(rows, key=lambda row: -len(row.cells)):
        for cell in row.cells:
            met = [span for span in spans if span[0] < cell.x1 and cell.x0 < span[1]]
            if len(met) == 1:
                met[0][:] = min(met[0][0], cell.x0), max(met[0][1], cell.x1)
            elif not met and len(row.cells) >= usual:
                spans.append([cell.x0, cell.x1])
    return [(a[1] + b[0]) / 2 for a, b in pairwise(sorted(spans))]


def table_block(rows: list[Row], rules: list[Rule], page: int) -> Block:
    bounds = column_bounds(rows)
    box = box_of([line for row in rows for line in row.lines])
    bars = [rule for rule in rules if rule.horizontal and centred_in(rule, box)]
    grid: list[list[list[Glyph]]] = []
    for index, row in enumerate(rows):
        columns: list[list[Glyph]] = [[] for _ in range(len(bounds) + 1)]
        for cell in row.cells:
            first, last = bisect(bounds, cell.x0 + 1), bisect(bounds, cell.x1 - 1)
            columns[first if last > first + 1 else bisect(bounds, (cell.x0 + cell.x1) / 2)] += cell.glyphs
        if index and _wraps(rows[index - 1], row, columns, bars):
            for above, glyphs in zip(grid[-1], columns, strict=True):
                above += glyphs
        else:
            grid.append(columns)

    text, cells, lines = "", [], []
    for columns in grid:
        cells.append([_cell_text(glyphs, bars) for glyphs in columns])
        for column, (glyphs, content) in enumerate(zip(columns, cells[-1], strict=True)):
            text += "\t" if column else "\n" if len(cells) > 1 else ""
            if content:
                lines.append(Line(start=len(text), end=len(text) + len(content), bbox=rounded_box(box_of(glyphs))))
            text += content
    return Block(id="", kind="table", page=page, bbox=rounded_box(box), text=text, lines=lines, cells=cells)


def _wraps(above: Row, row: Row, columns: list[list[Glyph]], bars: list[Rule]) -> bool:
    """Whether a row only holds the further lines of some wordy cells above."""
    if any(above.box[3] - 1 < bar.y0 < row.box[1] + 1 and bar.x1 - bar.x0 > 4 * row.size for bar in bars):
        return False
    if len(row.cells) >= len(above.cells) and len(row.cells) > 1:
        return False
    starts = [cell.glyphs[0] for cell in row.cells]
    return not all(columns) and all(glyph.char.islower() and not glyph.face.italic for glyph in starts)


def _cell_text(glyphs: list[Glyph], bars: list[Rule]) -> str:
    if not glyphs:
        return ""
    box = box_of(glyphs)
    own = [bar for bar in bars if centred_in(bar, grown(box, 1.5)) and bar.x1 - bar.x0 < box[2] - box[0] + 4]
    text, _ = typeset(sorted(glyphs, key=lambda glyph: glyph.order), own)
    text = " ".join(text.split())
    bare = re.fullmatch(r"\$([-+]?[\d\s.,]*\d)\$", text.replace("{,}", ",").replace("\\,", " "))
    return bare[1].replace(" ", "") if bare else text
