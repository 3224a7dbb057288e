"""The quantities in a run of text: numbers with their units, uncertainties, ranges and lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..units import UnitError, convert, dimension
from ..units.flat import ITALIC, PROSE, UPRIGHT, Flat, flatten
from ..units.numerals import Numeral, NumeralReader, shifted
from ..units.printed import annotation, scan_unit
from ..units.spellings import words
from .cues import Cues, built_in_cues, ends_with
from .non_quantities import is_quantity, pointer_end

_START = re.compile(r"[-−–+(]?\(?[-−]?(?:[0-9π√½⅓⅔¼¾⅛]|\.[0-9])|(?<=[=≈] )[-−–] [0-9]")
_GAP = re.compile(r" ?(?:-(?=[^\W\d]))?")
_PLUS_MINUS = re.compile(r" ?(?:±|\+/[-−]) ?")
_ENDS_PHRASE = re.compile(r"[.,;:)\]]|$| (?:and|or|in|long|wide|thick|high|×)\b")
_STRANGE_UNIT = re.compile(r" ?([^\W\d_]+(?:[⁻]?[¹²³⁴])?(?:[/·][^\W\d_]+(?:[⁻]?[¹²³⁴])?)*)")
_NO_UNIT = re.compile(r"second[ -](?:order|harmonic|derivative)|degrees? of|/[A-JL-UW-Z]\b(?![⁻¹²³])|[HCF][ -]NMR")
_LEADING_UNITS = {"pH": "[pH]", "€": "{EUR}", "£": "{GBP}", "¤": "{USD}", "$": "{USD}"}
_LEADING_UNIT = re.compile(r"(\bpH|[€£¤$]) ?(?:= ?)?$")
# Set in italics these are still units, as no product of symbols is written so.
_SURE_UNITS = re.compile(r"(?:kg|cm|mm|km|nm|μm|[kMG]?Hz|[kMG]?eV|rad|deg|sec|min|mol|[kM]?Pa|m/s|N/m|ms⁻|[MRL]_\{[⊙⊕])(?![a-zA-Z])")


@dataclass(frozen=True)
class Quantity:
    """A number and its unit, which are `text[start:end]`. With no unit, `unit_ucum` is "1"."""

    start: int
    end: int
    value: float
    unit_ucum: str = "1"
    unit_printed: str = ""
    value_printed: str = ""
    uncertainty_plus: float | None = None
    uncertainty_minus: float | None = None
    value_upper: float | None = None
    """The far end, where this is a range."""


@dataclass(frozen=True)
class Habits:
    """What the paper as a whole tells us about reading any one number in it."""

    decimal_comma: bool = False
    letters: frozenset[str] = frozenset()
    """Those that its equations use as symbols."""
    italic_units: bool = False
    milliseconds: bool = False
    """It writes `ms` alone, so `ms⁻¹` is not metres per second."""


@dataclass
class Run:
    """Quantities that are printed as one list, or as the two ends of a range."""

    items: list[Quantity]
    is_range: bool = False

    @property
    def start(self) -> int:
        return self.items[0].start

    @property
    def end(self) -> int:
        return self.items[-1].end


class Scanner:
    """Positions are those of the flat text."""

    def __init__(self, flat: Flat, cues: Cues, habits: Habits) -> None:
        self.flat, self.text, self.cues, self.habits = flat, flat.text, cues, habits
        self.numerals = NumeralReader(flat, habits.decimal_comma)

    def runs(self) -> Iterator[Run]:
        at = 0
        while candidate := _START.search(self.text, at):
            start = candidate.start()
            at = start + 1
            if self.text[start] in "-−–+(" and start and re.match(r"[\w)\]}%°′]", self.text[start - 1]):
                continue  # a hyphen, a subtraction or a call
            if (numeral := self.numerals.read(start)) is None:
                at = max(at, re.compile(r"[0-9./]*").match(self.text, start).end())  # type: ignore[union-attr]
                continue
            run = self._run(numeral)
            if (skip_to := pointer_end(self.flat, run.items[0], self.cues)) is not None:
                at = max(skip_to, numeral.end)
                continue
            at = run.end
            if is_quantity(self.flat, run.items, self.cues):
                yield run

    def whole(self) -> Run | None:
        """The numbers of a text that holds nothing else, bar a footnote's mark or a remark in brackets."""
        opening = re.match(r" ?[<>≤≥∼~≈]? ?([\[{](?=.*[,;]))?", self.text)
        numeral = self.numerals.read(opening.end()) if opening else None
        if opening is None or numeral is None:
            return None
        run = self._run(numeral)
        rest = re.fullmatch(r"[\]}]? ?(?:[*†‡]+|\^\{[a-z*†]\}|\[[0-9, ]+\]|\([^()]*\))?[,.]? ?", self.text[run.end :])
        run.is_range |= opening[1] == "[" and len(run.items) == 2
        return run if rest else None

    def quantity_at(self, at: int) -> Quantity | None:
        numeral = self.numerals.read(at)
        return self._quantity(numeral) if numeral else None

    def with_unit_at(self, run: Run, at: int) -> Run:
        """For a unit after the bracket that closes a list: `(1, 0) m`."""
        unit = self._unit(at)
        if unit is None or any(item.unit_printed for item in run.items):
            return run
        return Run([replace(item, unit_ucum=unit[0], unit_printed=unit[1]) for item in run.items], run.is_range)

    def spelt_out(self) -> Iterator[Run]:
        """ "Five years", "twenty-four hours". Without a unit, such words are only grammar."""
        numbers = self.cues.spelt_numbers
        word = "(?:" + "|".join(sorted(numbers, key=len, reverse=True)) + r")\b"
        for found in re.finditer(rf"\b{word}(?:[ -]{word})*(?=[ -])", self.text, re.IGNORECASE):
            unit = scan_unit(self.text, found.end() + 1)
            printed = self.text[found.end() + 1 : unit[1]] if unit else ""
            if unit is None or (printed.split()[0].lower() not in words() and len(printed) < 6):
                continue
            if _NO_UNIT.match(self.text, found.end() + 1):
                continue
            value = 0
            for part in (numbers[name] for name in re.split("[ -]", found[0].lower())):
                value = max(value, 1) * part if part >= 100 else value + part
            yield Run([Quantity(found.start(), unit[1], float(value), unit[0], printed, found[0])])

    def _run(self, numeral: Numeral) -> Run:
        text, cues, items = self.text, self.cues, [self._quantity(numeral)]
        joint = cues.range_joint.match(text, items[0].end)
        if not joint and ends_with(cues.between_before, text, numeral.start):
            joint = cues.and_joint.match(text, items[0].end)
        if joint and (far := self._next(joint.end())) and self._is_range(items[0], joint[0], far):
            if far.exponent and numeral.exponent is None and 1 <= numeral.value < shifted(far.value, -far.exponent):
                items[0] = replace(items[0], value=shifted(numeral.value, far.exponent))
            return Run(_shared_units([items[0], self._quantity(far)]), is_range=True)
        while (joint := cues.list_joint.match(text, items[-1].end)) and (following := self._next(joint.end())):
            item = self._quantity(following)
            if self.opens_expression(item.end) or re.compile(r" ?[<≤=≈]|[-–][0-9]| to [0-9]").match(text, item.end):
                break
            if ";" in joint[0] and not self.habits.decimal_comma:
                break
            items.append(item)
            if joint[0].strip(", ") not in ("", ";", "、", "，", "…"):
                break  # "and" comes before the last item
        return Run(_shared_units(items))

    def _next(self, at: int) -> Numeral | None:
        return self.numerals.read(at + self.text.startswith(("∼", "~", "≈"), at))

    def _is_range(self, near: Quantity, joint: str, far: Numeral) -> bool:
        other = self._quantity(far)
        if near.unit_printed and other.unit_printed and dimension(near.unit_ucum) != dimension(other.unit_ucum):
            return False
        if any(char.isalpha() for char in joint):
            return not self.opens_expression(other.end) and bool(other.unit_printed or not near.unit_printed)
        is_subtraction = joint.strip() == "-" and self.flat.styles[near.end] != PROSE and not other.unit_printed
        return not is_subtraction and (near.value < far.value or bool(other.unit_printed))

    def opens_expression(self, at: int) -> bool:
        """Whether what ends at `at` is only the first term or factor of something."""
        text, styles = self.text, self.flat.styles
        following = at + text.startswith(" ", at)
        char = text[following : following + 1]
        if not char or (following > at and styles[at] == PROSE and styles[at - 1] != PROSE and char != "×"):
            return False
        if styles[following] != PROSE and styles[at] != PROSE:
            is_word = styles[following] == UPRIGHT and char.isalpha() and following > at
            is_new = following > at and re.compile(r"\(?[^\s=]{1,12}=|\(").match(text, following)
            return (
                not is_word
                and not is_new
                and (char.isalpha() or char in "+-−*/×·^_(√\\∑∫∂∇!⟨" or (char == "[" and at == following))
            )
        if following > at:
            return (
                bool(re.compile(r"[+*·/] ?[\w(]|[−×] \S|- [^\W\d]\b").match(text, following))
                and text[following - 2] != "%"
            )
        return bool(re.compile(r"[+*/^_·(][\w({]|[a-zA-Zα-ωΑ-Ω]").match(text, at))

    def _quantity(self, numeral: Numeral) -> Quantity:
        quantity = Quantity(
            numeral.start, numeral.end, numeral.value, "1", "", numeral.digits, numeral.plus, numeral.minus
        )
        unit = self._unit(numeral.end) or self._worded_unit(numeral) or self._strange_unit(numeral)
        if unit is None:
            lead = _LEADING_UNIT.search(self.text, max(0, numeral.start - 5), numeral.start)
            return replace(quantity, unit_ucum=_LEADING_UNITS[lead[1]], unit_printed=lead[1]) if lead else quantity
        code, printed, end = unit
        quantity = replace(quantity, end=end, unit_ucum=code, unit_printed=printed)
        joint = _PLUS_MINUS.match(self.text, end)
        if joint and (spread := self.numerals.read(joint.end())):
            own_code, _, end = self._unit(spread.end) or (code, "", spread.end)
            try:
                is_share = own_code == "%" and code != "%"
                error = (
                    abs(numeral.value) * spread.value / 100 if is_share else convert(spread.value, own_code, code, True)
                )
            except UnitError:
                return quantity
            return replace(quantity, end=end, uncertainty_plus=error, uncertainty_minus=error)
        return quantity

    def _unit(self, at: int) -> tuple[str, str, int] | None:
        text = self.text
        start = _GAP.match(text, at).end()  # type: ignore[union-attr]
        if bracketed := re.compile(r" ?\[([^\]0-9][^\]]{0,15})\]").match(text, at):
            found = scan_unit(bracketed[1])
            return (found[0], bracketed[1], bracketed.end()) if found and found[1] == len(bracketed[1]) else None
        found = scan_unit(text, start)
        if found and ITALIC in self.flat.styles[start : found[1]]:
            found = self._italic_unit(at, start, found)
        if found is None:
            return None
        code, end = found
        printed = text[start:end]
        if printed in ("in", "as", "us", "am", "y", "u", "с", "г") and self.flat.styles[start] == PROSE:
            if not _ENDS_PHRASE.match(text, end) and not (printed in ("us", "u") and "." in text[at - 4 : at]):
                return None
        if re.compile(r" ?[=≈]").match(text, end) and len(printed) == 1 and text[at] == " " and printed.isalpha():
            if not re.compile(r" ?[=≈] ?[0-9][0-9.,]* ?(?:×|[a-zA-Z]{1,3}\b(?<!and))").match(text, end):
                return None  # the next symbol of "a = 1 m = 2"
        if _NO_UNIT.match(text, start) or (printed in ("y", "u", "t") and start == at):
            return None
        if printed == "ms⁻¹" and self.habits.milliseconds:
            code = "ms-1"
        return code, printed, end

    def _worded_unit(self, numeral: Numeral) -> tuple[str, str, int] | None:
        """A unit after a word: "5 whole days", "3 grains/m²"."""
        word = re.compile(r" ([a-z]{4,})(?: |(?=/))").match(self.text, numeral.end)
        found = word and not self.cues.name_break.fullmatch(word[1]) and scan_unit(self.text, word.end())
        if not word or not found:
            return None
        code, end = found
        if word[1].endswith("s") and re.fullmatch(r"/.+|[^/]+-[0-9]", code) and self.text[word.end() :][:3] != "per":
            return code, self.text[word.start(1) : end], end
        is_adjective = word[1] in ("consecutive", "successive", "whole", "full", "further", "additional")
        return (
            (code, self.text[word.end() : end], end)
            if is_adjective and self.text[word.end() : end] in words()
            else None
        )

    def _italic_unit(self, at: int, start: int, found: tuple[str, int]) -> tuple[str, int] | None:
        """Careless authors set units in italics, where `2m` could as well be twice the mass."""
        text, styles, end = self.text, self.flat.styles, found[1]
        first_italic = styles.index(ITALIC, start)
        if first_italic > start and not re.fullmatch(r"[°Ω]|.*/", text[start:first_italic]):
            return scan_unit(text[:first_italic], start)
        printed = text[start:end]
        letters = {char for char, style in zip(printed, styles[start:end], strict=True) if style == ITALIC}
        if letters == {"μ"} or printed[0] == "°":
            return found if len(printed) > 1 else None
        if end < len(text) and styles[end] != PROSE and self.opens_expression(end):
            return None
        if _SURE_UNITS.match(text, start):
            return found
        if printed[0] == "/" or (len(printed) < 3 and printed[0] in "dhltuyBGHLMPSU" and printed[1:] in ("", "²", "³")):
            return None
        is_spaced = start > at and styles[at] != PROSE
        is_decimal = re.search(r"[.,][0-9]+$", text[max(0, at - 12) : at]) is not None
        is_free = not letters <= self.habits.letters and (len(letters) > 1 or is_decimal or printed in "msgVKN")
        is_habit = self.habits.italic_units and (is_decimal or printed in ("m", "s"))
        return found if is_spaced or is_free or is_habit else None

    def _strange_unit(self, numeral: Numeral) -> tuple[str, str, int] | None:
        """What stands where a unit would, after a value that is given to something, though we don't know it."""
        text, found = self.text, _STRANGE_UNIT.match(self.text, numeral.end)
        if found is None or not re.search(r"[=≈] ?$", text[max(0, numeral.start - 2) : numeral.start]):
            return None
        word, styles = found[1], self.flat.styles[found.start(1) : found.end()]
        if ITALIC in styles or self.cues.name_break.fullmatch(word) or self.cues.counted_after.match(text, numeral.end):
            return None
        if (not word.isascii() and word.isalpha()) or text[found.end() : found.end() + 1] in ("(", "_", "^"):
            return None
        has_unit_shape = re.search(r"⁻|/|^[a-z]{1,2}[A-Z]", word) and word != "and/or"
        is_noun = word.endswith("s") and word.islower() and re.compile(r"[.,;)]|$| and\b").match(text, found.end())
        is_set_upright = UPRIGHT in styles and _ENDS_PHRASE.match(text, found.end()) and len(word) > 1
        if found[0][0] == " " and (has_unit_shape or is_noun or is_set_upright):
            return annotation(word), word, found.end()
        return None


def _shared_units(items: list[Quantity]) -> list[Quantity]:
    """In "41, 61 and 94 GHz" the last unit serves all."""
    last = items[-1]
    if any(item.unit_printed for item in items[:-1]):
        return items
    return [replace(item, unit_ucum=last.unit_ucum, unit_printed=last.unit_printed) for item in items]


def uses_decimal_comma(text: str) -> bool:
    commas = re.findall(
        r"(?<![0-9,(\[{])[0-9]+,(?:[0-9]{1,2}|[0-9]{4,})(?![0-9]|[,.][0-9]|[)\]}])|\b0,[0-9]{3}\b", text
    )
    points = re.findall(r"(?:[=≈] ?[-−]?[0-9]+|\b0)\.[0-9]|[0-9]\.[0-9]+ ?(?:%|[a-zμ]{1,2}\b)", text)
    is_telling = any(not re.fullmatch(r"0,1|1,2", comma) for comma in commas)
    return is_telling and len(commas) > len(points)


def as_range(run: Run) -> Quantity:
    near, far = run.items
    try:
        upper = far.value if far.unit_ucum == near.unit_ucum else convert(far.value, far.unit_ucum, near.unit_ucum)
    except UnitError:
        upper = far.value
    return replace(near, end=far.end, value_upper=upper)


def find_quantities(text: str) -> list[Quantity]:
    """The quantities in plain text, which may hold LaTeX between dollar signs, in order.

    A range is one quantity, and a list is one for each item. Years, citations and cross-references are left out.
    """
    # Two prices are no formula.
    flat = flatten(re.sub(r"\$(?=[0-9][0-9.,]*(?: [a-z]{2,}|[.,;]? *$|[.,;] ))", "¤", text))
    scanner = Scanner(flat, built_in_cues(), Habits(decimal_comma=uses_decimal_comma(flat.text)))
    found = []
    for run in sorted([*scanner.runs(), *scanner.spelt_out()], key=lambda run: run.start):
        for quantity in [as_range(run)] if run.is_range else run.items:
            if quantity.unit_printed or not scanner.opens_expression(quantity.end):
                start, end = flat.source_span(quantity.start, quantity.end)
                found.append(replace(quantity, start=start, end=end))
    return found
