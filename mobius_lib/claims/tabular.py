"""The numbers in a table, each with the symbol, name and unit of its row or column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..units import read_unit
from ..units.flat import flatten
from ..units.numerals import shifted
from ..units.printed import PLAIN_DIGITS, annotation
from .cues import Cues
from .finding import Finding
from .quantities import Habits, Quantity
from .statements import StatementReader
from .symbols import SYMBOL, SymbolReader

_SCALE = re.compile(r"[×x]? ?10([⁻⁰¹²³⁴-⁹]+) ?")
_BRACKETED = re.compile(r"(.*?),? ?[(\[]((?:[^()\[\]]|\([^()]*\))+)[)\]]")
_SPLIT_UNIT = re.compile(r"(.+?)(?: ?/ ?| in |, )(.+)")


@dataclass(frozen=True)
class Label:
    """What a cell that is no number says: "Mass, m (kg)"."""

    symbol: str | None = None
    name: str | None = None
    unit: tuple[str, str] | None = None
    """Its code, and as printed."""
    exponent: int = 0
    role: str | None = None


class Cell:
    def __init__(self, source: str, place: tuple[int, int], cues: Cues, habits: Habits) -> None:
        self.source, self.place, self.cues = source, place, cues
        self.flat = flatten(source)
        self.text = self.flat.text.strip()
        reader = StatementReader(self.flat, source, cues, habits)
        self.bare = reader.scanner.whole()
        """The numbers of a cell that holds nothing else."""
        self.findings = reader.values_of(self.bare) if self.bare else reader.findings()

    def label(self) -> Label:
        if self.bare or not self.text:
            return Label()
        role = next((role for role, cue in self.cues.headers.items() if cue.fullmatch(self.text)), None)
        offset = self.flat.text.index(self.text)
        head, unit, exponent = self.text, None, 0
        parts = _BRACKETED.fullmatch(head) or _SPLIT_UNIT.fullmatch(head)
        if parts and not self._is_symbolic(offset, parts):
            scale = _SCALE.match(parts[2])
            printed = parts[2][scale.end() if scale else 0 :]
            if code := read_unit(printed):
                head, unit = parts[1], (code, printed if code != "1" else "")
                exponent = int(scale[1].translate(PLAIN_DIGITS)) if scale else 0
        role = role or next((role for role, cue in self.cues.headers.items() if cue.fullmatch(head)), None)
        symbol, words = self._symbol(offset, head)
        name = " ".join(re.findall(r"[^\W\d_][\w’'-]*", words)[:6]).lower() or None
        return Label(symbol, None if role else name, unit, exponent, role)

    def _is_symbolic(self, offset: int, parts: re.Match[str]) -> bool:
        """In "Mass (m)" and "x(t)" and "a/L", what follows is set in italics, and so is no unit."""
        styles = self.flat.styles[offset + parts.start(2) : offset + parts.end(2)]
        is_letter = "i" in styles and len(parts[2]) == 1
        follows_symbol = "i" in self.flat.styles[offset : offset + parts.end(1)] and " " in parts[0][parts.end(1) :]
        return parts[2].isdigit() or (is_letter and not follows_symbol and not parts[0].endswith("]"))

    def _symbol(self, offset: int, head: str) -> tuple[str | None, str]:
        reader = SymbolReader(self.flat, self.source)
        is_short = (
            len(head) == 1 or re.fullmatch(r"[A-Za-z][0-9]|\w+_\w+|d[txyz]", head) or reader.is_spelt_letter(head)
        )
        is_phrase = re.match(r"[A-Za-z]{4,} ?\(", head) and not reader.is_spelt_letter(head.partition("(")[0])
        if not is_phrase and (is_short or reader.looks_like_symbol(offset, offset + len(head))) and (
            name := reader.name(offset, offset + len(head))
        ):
            return name, ""
        if re.search(r"[=/+×]|[²³⁻]", head):
            return None, re.sub(r"\S*[=/+×²³⁻]\S*", "", head)
        # "Mass m", "Mass (m)", "m: mass"
        spans = [found.span() for found in SYMBOL.finditer(self.flat.text, offset, offset + len(head))]
        spans = [part for span in spans for part in self._parts(span) if reader.looks_like_symbol(*part)]
        if len(spans) == 1 and not self.cues.preposition_before.search(self.flat.text[: spans[0][0]]):
            start, end = spans[0]
            return reader.name(start, end), head[: start - offset] + head[end - offset :]
        return None, head

    def _parts(self, span: tuple[int, int]) -> list[tuple[int, int]]:
        found = SYMBOL.match(self.flat.text, *span)
        is_aside = (
            found and found["at"] and ((len(found["name"]) > 3 and found["name"].isalpha()) or len(found["at"]) > 4)
        )
        return [found.span("name"), found.span("at")] if found and is_aside else [span]


def read_table(rows: list[list[str]], cues: Cues, habits: Habits) -> Iterator[tuple[Cell, Finding]]:
    """Each finding's positions are those of its cell's flat text."""
    width = max(map(len, rows), default=0)
    grid = [
        [Cell(row[column] if column < len(row) else "", (number, column), cues, habits) for column in range(width)]
        for number, row in enumerate(rows)
    ]
    labels = [[cell.label() for cell in row] for row in grid]
    if _runs_sideways(grid, labels):
        grid, labels = [list(row) for row in zip(*grid, strict=True)], [list(row) for row in zip(*labels, strict=True)]
    headers = [Label()] * len(grid[0]) if grid else []
    for number, (row, row_labels) in enumerate(zip(grid, labels, strict=True)):
        if not any(cell.bare for cell in row):
            if not any(cell.bare for earlier in grid[:number] for cell in earlier):
                headers = [_merged(*pair) for pair in zip(headers, row_labels, row, strict=True)]
            elif sum(label.symbol is not None for label in row_labels) > max(1, len(row) // 2):
                headers = row_labels  # a second row of symbols, over a second row of values
        for column, cell in enumerate(row):
            if not cell.bare and not labels[number][column].exponent:
                yield from (
                    (cell, finding) for finding in cell.findings if finding.symbol or finding.quantity.unit_printed
                )
            elif cell.bare and headers[column].role not in ("ignored", "uncertainty", "unit"):
                for finding in cell.findings:
                    yield cell, _labelled(finding, column, row, row_labels, headers)


def _runs_sideways(grid: list[list[Cell]], labels: list[list[Label]]) -> bool:
    """Whether "Value" and "Unit" head rows, not columns."""
    return any(row[0].role in ("value", "unit") for row in labels[1:] if row) and not any(
        label.role == "value" for label in labels[0]
    )


def _merged(upper: Label, lower: Label, cell: Cell) -> Label:
    """A header may run over two rows, with the unit in the second."""
    if (upper.symbol or upper.name) and cell.text and (code := read_unit(cell.text)):
        return replace(upper, unit=(code, cell.text.strip("()[]")))
    return Label(
        lower.symbol or upper.symbol, lower.name or upper.name, lower.unit or upper.unit, lower.exponent or upper.exponent,
        lower.role or upper.role,
    )  # fmt: skip


def _labelled(finding: Finding, column: int, row: list[Cell], labels: list[Label], headers: list[Label]) -> Finding:
    header, quantity = headers[column], finding.quantity
    unit_columns = {at for at, label in enumerate(headers) if label.role == "unit"}
    before = [labels[at] for at in range(column - 1, -1, -1) if at not in unit_columns]
    own = next((label for label in before if label.symbol), None)
    if own is None and header.role == "value" and not header.symbol:
        own = next(
            (labels[at] for at in range(column + 1, len(row)) if labels[at].symbol and at not in unit_columns), None
        )
    if header.symbol:
        own = None
    described = [*before, *(labels[at] for at in range(column + 1, len(row)) if at not in unit_columns and own)]
    name = header.name if header.symbol or (header.unit and not own) else None
    name = name or (None if header.symbol else next((label.name for label in described if label.name), header.name))
    unit = _row_unit(column, row, headers, unit_columns, own is not None)
    with_unit = next(
        (label for label in [header, own, *([] if header.symbol else before[:2])] if label and label.unit), None
    )
    unit = unit or (with_unit and with_unit.unit)
    if (spread := row[column + 1 :][:1]) and headers[column + 1].role == "uncertainty" and spread[0].bare:
        error = spread[0].bare.items[0]
        if (
            error.unit_printed == quantity.unit_printed
            and (own or header.role == "value")
            and quantity.uncertainty_plus is None
        ):
            quantity = replace(quantity, uncertainty_plus=error.value, uncertainty_minus=error.value)
    if unit and not quantity.unit_printed:
        quantity = _rescaled(
            replace(quantity, unit_ucum=unit[0], unit_printed=unit[1]), with_unit.exponent if with_unit else 0
        )
    symbol = header.symbol or (own and own.symbol)
    return replace(finding, quantity=quantity, symbol=symbol, name=name, confidence=0.9 if symbol else 0.75)


def _row_unit(
    column: int, row: list[Cell], headers: list[Label], unit_columns: set[int], has_symbol: bool
) -> tuple[str, str] | None:
    if unit_columns:
        nearest = min(unit_columns, key=lambda at: (abs(at - column), at < column))
        printed = row[nearest].text.strip("[]")
        code = read_unit(printed) or read_unit(row[nearest].source)
        return None if code == "1" else (code or annotation(printed), printed)
    following = row[column + 1] if column + 1 < len(row) and has_symbol else None
    if following and not following.bare and "i" not in following.flat.styles and (code := read_unit(following.text)):
        return None if code == "1" else (code, following.text)
    return None


def _rescaled(quantity: Quantity, exponent: int) -> Quantity:
    """Under the header "E (10⁹ Pa)", 2 is 2×10⁹ Pa."""
    if not exponent:
        return quantity
    fields = ("value", "uncertainty_plus", "uncertainty_minus", "value_upper")
    moved = {name: shifted(number, exponent) for name in fields if (number := getattr(quantity, name)) is not None}
    return replace(quantity, value_printed=f"{quantity.value_printed}e{exponent}", **moved)  # type: ignore[arg-type]
