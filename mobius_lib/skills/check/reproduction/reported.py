"""A paper's numbers, each with the words and the other numbers around it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

from mobius_lib import units
from mobius_lib.artifacts.claims import Claim
from mobius_lib.artifacts.model import Model
from mobius_lib.artifacts.paper import Block, TextBody
from mobius_lib.maths.names import plain_name
from mobius_lib.text.maths import find_maths
from mobius_lib.text.sentences import sentence_span_at, sentence_starts
from mobius_lib.units.flat import flatten

SHORT_NOTE = 3500
_DECIMAL = re.compile(r"(?:(?<=\\pm)|(?<![\w.^{/]))[-−]?\d+\.\d+(?![\d.]\d|[eE][-+\d]|\s*\\(?:times|cdot)|\d)")
_DAY = re.compile(r"\b[Dd]ay \$?([1-9]\d{0,3})(?![\w/]|[.,]\d)")
_MOST_UNCLAIMED = 200
_READ = ("paragraph", "display", "caption", "table", "footnote")


@dataclass(eq=False)
class Reported:
    claim: Claim
    block: Block
    position: int
    """Among the paper's numbers, in reading order."""
    sentence: tuple[int, int]
    context: str
    """What leads up to its block: the words before a display, or a table's caption."""
    neighbours: list["Reported"] = field(default_factory=list)
    """The other numbers of its sentence, or of its row and its table's caption."""

    @cached_property
    def before(self) -> str:
        """The sentence up to the number."""
        return self.context + " " + self._words(self.sentence[0], self.claim.start)

    @cached_property
    def lead(self) -> str:
        """The phrase since the last number."""
        if self.claim.cell and self.block.cells:
            row, column = self.claim.cell
            labels = [self.block.cells[0][column : column + 1], self.block.cells[row][:1] * (column > 0)]
            return _flat(" ".join(label for found in labels for label in found))
        ends = [other.claim.end for other in self.neighbours if other.claim.end <= self.claim.start]
        return self._words(max(ends), self.claim.start) if ends else self.before

    @cached_property
    def whole(self) -> str:
        return self.context + " " + (self.lead if self.claim.cell else self._words(*self.sentence))

    def speaks_of(self, model: Model) -> bool:
        """Its paragraph is the caption of the model's figure, or mentions that figure."""
        label = re.match(r"\d+(\.\d+)*", model.figure or "")
        return bool(
            (model.figure_id and self.block.figure_id == model.figure_id)
            or (label and re.search(rf"\bfig\w*\W{{0,3}}{re.escape(label[0])}(?!\.?\d)", self.block.text, re.I))
        )

    def is_of_another_figure(self, model: Model) -> bool:
        """Its sentence names figures, and the model's isn't one."""
        own = re.match(r"\d+(\.\d+)*", model.figure or "")
        named = re.findall(r"\bfig\w*\W{0,3}(\d+(?:\.\d+)*)", self.whole, re.I)
        return bool(own and named and own[0] not in named)

    def _words(self, start: int, end: int) -> str:
        text = self.block.text.replace("$$", " $")
        opens, closes = (text.count("$", 0, at) % 2 for at in (start, end))
        return _flat("$ " * opens + text[start:end] + " $" * closes).replace("$", "")

    @cached_property
    def formulae(self) -> list[str]:
        """The maths that opens before it in the sentence, nearest first."""
        return [m.latex for m in find_maths(self.block.text) if self.sentence[0] <= m.start < self.claim.start][::-1]

    @cached_property
    def mentions(self) -> list[str]:
        """The names that stand alone in maths before it in the sentence, nearest first."""
        heads = [re.split(r"[=(]|\\approx|\\simeq", re.sub(r"\\lim_\{.*?\}", "", piece))[0] for piece in self.formulae]
        return [name for head in heads for part in head.split(",") if (name := plain_name(part.strip()))]

    @cached_property
    def maths_before(self) -> str | None:
        """The LaTeX from the start of the formula that the number ends."""
        for maths in find_maths(self.block.text):
            if maths.start < self.claim.start < maths.end:
                return self.block.text[maths.start : self.claim.start].lstrip("$")
        return None

    @cached_property
    def dimension(self) -> units.Dimension | None:
        """None where no unit that we know is printed."""
        return None if self.claim.unit_ucum == "1" else units.dimension(self.claim.unit_ucum)

    @property
    def si(self) -> float:
        return self.claim.value if self.claim.value_si is None else self.claim.value_si

    @cached_property
    def digits(self) -> int:
        """Significant ones. The zeros that end a whole number don't count."""
        mantissa = re.search(r"\d*[.,]?\d+", self.claim.value_printed) or re.search(r"[\d.]+", f"{self.claim.value:g}")
        printed = mantissa[0].replace(",", ".") if mantissa else "1"
        if mantissa and re.fullmatch(r"[1-9]\d*,\d{3}", mantissa[0]) and abs(self.claim.value) >= 1000:
            printed = re.sub(r"\D", "", mantissa[0])  # The comma parts thousands.
        figures = printed.replace(".", "").lstrip("0")
        if _DAY.search(self.block.text[max(self.claim.start - 5, 0) : self.claim.end]):
            return len(figures)  # A date isn't rounded.
        shortest = Decimal(repr(self.claim.value)).normalize().as_tuple().digits
        return max(len(figures if "." in printed else figures.rstrip("0")), len(shortest))

    @cached_property
    def last_place(self) -> float:
        """One in the last significant digit."""
        return 10.0 ** (Decimal(repr(self.claim.value)).adjusted() + 1 - self.digits)


@dataclass
class Report:
    """All that a paper states."""

    numbers: list[Reported]
    blocks: list[Block]
    rules: Mapping[str, Any]
    inputs: set[str]
    """The ids of the claims that the model took its values from."""

    @cached_property
    def is_short(self) -> bool:
        """A short note has room for one model and one set of values."""
        return sum(len(block.text) for block in self.blocks if block.kind in _READ) <= SHORT_NOTE

    @cached_property
    def unclaimed(self) -> list[Reported]:
        """Decimals that are no claim, such as the parts of a point or of a complex number, or a program's output."""
        found: list[Reported] = []
        for index, block in enumerate(self.blocks):
            if block.kind not in ("paragraph", "display", "caption", "listing") or not _DECIMAL.search(block.text):
                continue
            own = self.in_block(block)
            position = own[0].position if own else 0
            for printed in _DECIMAL.finditer(block.text):
                if any(n.claim.start < printed.end() and printed.start() < n.claim.end for n in own):
                    continue
                claim = Claim(
                    id=f"printed-{block.id}-{printed.start()}", value=float(printed[0].replace("−", "-")),
                    value_printed=printed[0], claim_type="result", page=block.page, bbox=block.bbox, source_quote="",
                    block_id=block.id, start=printed.start(), end=printed.end(), confidence=block.confidence,
                )  # fmt: skip
                span = sentence_span_at(block.text, claim.start)
                context = _context(self.blocks, index) if span[0] == 0 else ""
                found.append(Reported(claim, block, position, span, context, [n for n in own if n.sentence == span]))
        return [number for number in found if number.digits > 2][-_MOST_UNCLAIMED:]

    @cached_property
    def by_symbol(self) -> dict[str, list[Reported]]:
        found: dict[str, list[Reported]] = {}
        for number in self.numbers:
            if number.claim.symbol and number.claim.relation in ("=", "~"):
                found.setdefault(number.claim.symbol, []).append(number)
        return found

    @cached_property
    def _by_block(self) -> dict[str, list[Reported]]:
        return {block: list(own) for block, own in groupby(self.numbers, lambda number: number.block.id)}

    def in_block(self, block: Block) -> list[Reported]:
        return self._by_block.get(block.id, [])

    def has_one_value(self, symbol: str) -> bool:
        own = [number for number in self.by_symbol.get(symbol, []) if number.claim.claim_type != "cited"]
        return len({f"{number.si:.3g}" for number in own}) <= 1

    def says(self, cue: str, words: str) -> bool:
        return _has(self.rules["result_cues"][cue], words)

    def is_rough(self, number: Reported) -> bool:
        words = number.before if number.claim.relation in ("range", "<=") else number.lead
        return number.claim.relation == "~" or self.says("rough", words) or "approx" in number.lead.lower()

    def is_of_the_model(self, number: Reported) -> bool:
        """Nothing in its sentence says that it comes from elsewhere, or from another case."""
        if number.claim.claim_type == "cited" or number.block.confidence < 0.5:
            return False
        return not (self.says("other_source", number.whole) or self.says("other_case", number.before))


def read_report(claims: list[Claim], text: TextBody, model: Model | None, rules: Mapping[str, Any]) -> Report:
    blocks = text.blocks()
    order = {block.id: index for index, block in enumerate(blocks)}
    kept = [claim for claim in claims if claim.block_id in order and blocks[order[claim.block_id]].kind in _READ]
    kept += [day for block in blocks for day in _days(block, kept)]
    numbers: list[Reported] = []
    groups: dict[tuple[str, int], list[Reported]] = {}
    for claim in sorted(kept, key=lambda claim: (order[claim.block_id], claim.start)):
        index = order[claim.block_id]
        block = blocks[index]
        span = sentence_span_at(block.text, claim.start)
        number = Reported(claim, block, len(numbers), span, _context(blocks, index) if span[0] == 0 else "")
        numbers.append(number)
        groups.setdefault((block.id, claim.cell[0] if claim.cell and block.cells else span[0]), []).append(number)
    for group in groups.values():
        for number in group:
            number.neighbours = [other for other in group if other is not number]
    captioned = [number for number in numbers if number.block.kind == "caption"]
    for number in (number for number in numbers if number.block.kind == "table"):
        caption = _caption(blocks, order[number.block.id])
        number.neighbours += [other for other in captioned if other.block is caption]
    return Report(numbers, blocks, rules, _inputs(model) if model else set())


@lru_cache(maxsize=8192)
def _flat(text: str) -> str:
    """Remembered, like `_has`, since each of a paper's experiments reads the same sentences."""
    return flatten(text).text


@lru_cache(maxsize=32768)
def _has(cue: str, words: str) -> bool:
    return bool(re.search(cue, words, re.I))


def _days(block: Block, claims: list[Claim]) -> Iterator[Claim]:
    """ "It peaks on day 30" reports a time, though no unit follows the number."""
    for day in _DAY.finditer(block.text) if block.kind in ("paragraph", "caption") else []:
        if not any(claim.block_id == block.id and claim.start <= day.start(1) < claim.end for claim in claims):
            value = float(day[1])
            yield Claim(
                id=f"printed-{block.id}-{day.start(1)}", value=value, value_printed=day[1], unit_ucum="d",
                unit_printed="days", value_si=units.to_si(value, "d")[0], claim_type="parameter", page=block.page,
                bbox=block.bbox, source_quote="", block_id=block.id, start=day.start(1), end=day.end(1),
                confidence=block.confidence,
            )  # fmt: skip


def _caption(blocks: list[Block], index: int) -> Block | None:
    near = (*blocks[max(index - 1, 0) : index], *blocks[index + 1 : index + 2])
    return next((block for block in near if block.kind == "caption" and not block.figure_id), None)


def _context(blocks: list[Block], index: int) -> str:
    block = blocks[index]
    if block.kind == "table":
        return _flat(caption.text) if (caption := _caption(blocks, index)) else ""
    if index and (block.kind == "display" or block.continues) and blocks[index - 1].kind == "paragraph":
        return _last_sentence(blocks[index - 1].text)
    return ""


def _last_sentence(text: str) -> str:
    return _flat(text[sentence_starts(text)[-1] :])


def words_before_equation(blocks: list[Block], equation_id: str, latex: str) -> str:
    """The sentence that introduces it."""
    for index, block in enumerate(blocks):
        if block.equation_id == equation_id:
            return _context(blocks, index)
        if block.kind == "paragraph" and (at := block.text.find(f"${latex}")) >= 0:
            return _last_sentence(block.text[:at])
    return ""


def _inputs(model: Model) -> set[str]:
    parts: tuple[Any, ...] = (
        *model.parameters,
        *model.starts,
        *model.axes,
        *model.boundaries,
        *model.scenarios,
        *model.events,
    )
    sources = [part.source for part in (*parts, model.stated_scheme) if part]
    return {source.claim_id for source in sources if source and source.claim_id}
