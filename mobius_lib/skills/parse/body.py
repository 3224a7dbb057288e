"""Read the running text and formulae of one page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from mobius_lib.artifacts.base import Box
from mobius_lib.artifacts.paper import Block, BlockKind, Equation, Line

from .confidence import confidence_of, strays_in
from .displays import find_displays
from .fonts.outlines import with_outlines
from .formula.drawn import with_drawn_signs
from .formula.fold import fold
from .formula.latecomers import in_their_places
from .formula.nodes import Node, axis, by_x, kind_of, leaves
from .formula.rows import Row, row_of, rows_of
from .formula.symbols import BIG_OPERATORS, OPERATORS, RELATIONS
from .layout import Placed, Style, place
from .marks import remove_footnote_calls
from .page import UNKNOWN, Drawing, Glyph, Page, Rule, box_of, centred_in, rounded_box
from .paragraphs import kind_of_paragraph, listing_lines, plain, split_paragraphs
from .prose import write
from .systems import Display, group_rows

_CONTENTS_ENTRY = re.compile(r"^[^=]*?[^\W\d]{3}[^=]*?(?: ?\.){8} ?\d{1,3}$")


@dataclass
class Passage:
    """A block, and its equations with where each stands in its text. Ids are given once the whole paper is read."""

    block: Block
    equations: list[tuple[Equation, int, int]] = field(default_factory=list)
    warning: str = ""


def read_body(
    page: Page, glyphs: Sequence[Glyph], rules: Sequence[Rule], style: Style, floats: Sequence[Box] = ()
) -> list[Passage]:
    """`floats` are the boxes of the figures and tables, whose lines are no part of the text."""
    rules = [rule for rule in rules if not any(centred_in(rule, box) for box in floats)]
    drawings = [d for d in page.drawings if not any(centred_in(d, box) for box in floats)]
    glyphs, rules, drawings = with_drawn_signs(*with_outlines(page, glyphs, rules, drawings))
    lines = place(_parted(in_their_places(rows_of(fold(glyphs, rules))), rules), page, style)
    pictures = [d for d in page.drawings if 50 < d.y1 - d.y0 < 0.8 * page.height and d.x1 - d.x0 > 50 and not d.white]
    displayed = find_displays(lines, style, pictures[:50], rules)
    remove_footnote_calls([line for line in lines if line not in displayed], page, style)
    passages = []
    for is_display, run in groupby(lines, key=displayed.__contains__):
        if is_display:
            passages += [_display(display, page, lines, rules, drawings) for display in group_rows(list(run))]
        else:
            passages += [_paragraph(rows, page, style) for rows in split_paragraphs(list(run), style)]
    return passages


def _parted(rows: list[Row], rules: Sequence[Rule]) -> list[Row]:
    """Part the rows that cross the wall of a frame, which is no table if it has come this far."""
    walls = [rule for rule in rules if not rule.horizontal and rule.y1 - rule.y0 > 12][:300]
    parted = []
    for row in rows:
        cuts = sorted(wall.x0 for wall in walls if row.x0 < wall.x0 < row.x1 and wall.y0 < row.y0 and row.y1 < wall.y1)
        cells = (
            [[a for a in row.atoms if start <= a.x < end] for start, end in pairwise([-1e9, *cuts, 1e9])]
            if cuts
            else []
        )
        cells = [cell for cell in cells if cell]
        if len(cells) < 2 or kind_of(max(cells[-1], key=by_x)) == "label":
            parted.append(row)
        else:
            parted += [row_of(cell) for cell in cells]
    return parted


def _block(kind: BlockKind, page: Page, box: Box, text: str, lines: list[Line]) -> Block:
    return Block(id="", kind=kind, page=page.number, bbox=rounded_box(box), text=text, lines=lines)


def _display(
    display: Display, page: Page, lines: Sequence[Placed], rules: Sequence[Rule], drawings: Sequence[Drawing]
) -> Passage:
    latex, atoms, own = display.latex(), display.atoms, display.lines
    box = box_of(atoms)
    others = [line.row for line in lines if line not in own and line.row.atoms != [display.label]]
    # A few glyphs with no number and no sign are more likely a script, a limit or a numerator that came adrift.
    glyphs = leaves(atoms)
    has_sign = any(glyph.char in RELATIONS or glyph.char in OPERATORS for glyph in glyphs)
    is_adrift = not display.label and len(glyphs) < (4 if has_sign else 10)
    is_piece = any(_is_cut_from(line, other) for other in lines if other not in own for line in own)
    confidence = confidence_of(latex, atoms, strays_in(box, latex, others, rules, drawings) + is_adrift + is_piece)
    equation = Equation(
        id="",
        latex=latex,
        label=display.label.command if display.label else None,
        page=page.number,
        bbox=rounded_box(box),
        confidence=confidence,
    )
    text = f"$${latex}$$"
    block = _block("display", page, box, text, [Line(start=0, end=len(text), bbox=equation.bbox)])
    block.confidence = confidence
    return Passage(block, [(equation, 0, len(text))], _doubtful_glyphs(equation, atoms))


def _is_cut_from(line: Placed, other: Placed) -> bool:
    """Whether two rows stand side by side in one column, and the left one ends in a sign that needs the right one."""
    if abs(axis(line.row.main) - axis(other.row.main)) > 0.3 * line.size:
        return False
    first, second = sorted((line, other), key=lambda placed: placed.row.x0)
    last = max(first.row.atoms, key=by_x).char
    is_open = last in BIG_OPERATORS or last in OPERATORS or last in RELATIONS
    return is_open and first.row.x1 < second.row.x0 < min(first.right, first.row.x1 + 6 * line.size)


def _doubtful_glyphs(equation: Equation, atoms: Sequence[Glyph]) -> str:
    doubtful = sorted({glyph.char for glyph in leaves(atoms) if not glyph.face.sure} - {UNKNOWN})
    if not doubtful:
        return ""
    return (
        f"{f'Equation {equation.label}' if equation.label else 'An equation'} on page {equation.page} has a glyph "
        f"whose shape leaves doubt, read as {' and '.join(doubtful)}. Compare it with its crop."
    )


def _pictured_equation(lines: list[Placed], page: Page) -> str:
    """A warning, if this is only an equation's number and a picture stands where the equation would."""
    (label, *others), line = lines[0].row.atoms, lines[0]
    if len(lines) > 1 or others or not isinstance(label, Node) or label.kind != "label":
        return ""
    if not any(
        d.y0 < label.y1 and label.y0 < d.y1 < d.y0 + 120 and line.left - 20 < d.x0 < d.x1 < label.x0
        for d in page.drawings
    ):
        return ""
    return (
        f"Equation {label.command} on page {page.number} is a picture, and was not read. "
        "Give its LaTeX under `add` in the paper's .mobius.yaml."
    )


def _is_a_contents_entry(line: Placed) -> bool:
    ending = "".join(token.text for token in line.tokens[:400][-12:])
    return ".." in ending and bool(_CONTENTS_ENTRY.search(plain(line, 400)))


def _paragraph(lines: list[Placed], page: Page, style: Style) -> Passage:
    kind, box = kind_of_paragraph(lines, page, style), box_of(line.row for line in lines)
    if warning := _pictured_equation(lines, page):
        return Passage(_block("margin", page, box, plain(lines[0]), []), warning=warning)
    if kind == "listing":
        texts, spans, start = listing_lines(lines), [], 0
        for text, line in zip(texts, lines, strict=True):
            spans.append(Line(start=start, end=start + len(text), bbox=rounded_box(box_of([line.row]))))
            start += len(text) + 1
        return Passage(_block(kind, page, box, "\n".join(texts), spans))
    if any(map(_is_a_contents_entry, lines)):
        return Passage(_block("margin", page, box, " ".join(plain(line) for line in lines).replace("$", "\\$"), []))
    prose = write([token for line in lines for token in line.tokens], style.compounds)
    passage = Passage(_block(kind, page, box, prose.text, prose.lines))
    for inline in prose.relations:
        confidence = min(confidence_of(inline.latex, inline.atoms), 0.85)
        equation = Equation(
            id="",
            latex=inline.latex,
            display=False,
            page=page.number,
            bbox=rounded_box(inline.box),
            confidence=confidence,
        )
        passage.equations.append((equation, inline.start, inline.end))
    return passage
