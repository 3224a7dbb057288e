"""Numbers as papers print them, in flat text: `−3.2×10⁻⁴`, `2.197(3)`, `(50 ± 2)`, `3π/4`, `12,500`, `0,5`."""

import math
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from .flat import PROSE, Flat
from .printed import PLAIN_DIGITS

MAX_DIGITS = 40
MAX_NESTING = 3

_RAISED = r"[⁻⁺]?[⁰¹²³⁴-⁹]{1,3}(?![⁰¹²³⁴-⁹])"
_SIGN = re.compile(r"[-−–+] ?")
_PLAIN = re.compile(r"[0-9]+(?:\.(?!10⁻)[0-9]+|\.(?=[eEdD][-+−]?[0-9]))?|\.[0-9]+")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}((?:,[0-9]{3})+|(?:, ?000)+|(?:[ ’'][0-9]{3})+)(?![0-9]|,[0-9])(?:\.[0-9]+)?")
_DOTTED_GROUPS = re.compile(r"[1-9][0-9]{0,2}(?:(?:\.[0-9]{3}){2,}|\.000)(?:,[0-9]+)?(?![0-9])")
_COMMA = re.compile(r"[0-9]+,[0-9]+(?![0-9]|[.,](?!10⁻)[0-9])")
_SPACED_DECIMALS = re.compile(r"(?: [0-9]{3})*(?: [0-9]{1,3}(?=\([0-9]+\)| ?×))?(?![0-9]|[.,][0-9])")
_WHOLE = r"([-−+]?[0-9]{1,3})"
_TEN = rf"10(?:({_RAISED})|\^[({{]{_WHOLE}[)}}]|\^{_WHOLE}|\*\*\(?([-+]?[0-9]{{1,3}})\)?"
_TIMES_TEN = re.compile(
    rf"(?: ?[×·⋅∙*xX] ?|\.(?=10⁻)| (?=10[⁻⁰¹²³⁴-⁹])){_TEN}| ?([−–][0-9]{{1,2}})(?![0-9]|\.[0-9]))"
    rf"|[eE]([-−+]?[0-9]{{1,3}})(?![0-9])|e(⁻{_RAISED})(?![^\W_])"
)
_BARE_TEN = re.compile(rf"{_TEN}| (−[0-9]{{1,2}})(?![0-9]|\.[0-9])|\^\{{([-−]?[0-9]{{1,2}}(?:\.[0-9]+|/[1-9]))\}})")
_LOST_POWER = re.compile(r" ?[×x] ?10 ([0-9]{1,2})(?![0-9]|\.[0-9])")
_POWER = re.compile(_RAISED)
_CONCISE = re.compile(r"\(([0-9]{1,3}|[0-9]\.[0-9]+)\)")
_ASIDE = re.compile(r" ?\(± ?([0-9]+(?:\.[0-9]+)?)\)")
_PLUS_MINUS = re.compile(r" ?(?:±|\+/[-−]|\+-) ?")
_LABEL = re.compile(r" ?(?:\((?:stat|sys|syst)\.?\)|_\{(?:stat|sys|syst)\.?\})")
_ABOVE = re.compile(r"\^\{\+([0-9]+(?:\.[0-9]+)?)\}|⁺([⁰¹²³⁴-⁹]+)")
_BELOW = re.compile(r"_\{-([0-9]+(?:\.[0-9]+)?)\}")
_VULGAR = {"½": 1 / 2, "⅓": 1 / 3, "⅔": 2 / 3, "¼": 1 / 4, "¾": 3 / 4, "⅛": 1 / 8}
_MIXED = re.compile(r"([1-9][0-9]{0,2})(?: ([1-9][0-9]?)/([1-9][0-9]?)(?![0-9/]|\.[0-9])| ?([½⅓⅔¼¾⅛]))")
_SCALE_WORD = re.compile(r"[ -](thousand|million|billion|trillion)\b")
_SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_OPERATOR = re.compile(r"/(?=[0-9π√(])| / (?=[0-9])| ?[×·*] ?(?=[π√])|(?<=π) ?[×·] ?(?=[0-9])| ?(?=π)|(?=√)")
_BRACKETED_OPERATOR = re.compile(rf"{_OPERATOR.pattern}| ?[×·*∗] ?(?=[0-9])")
"""Outside brackets, 70 × 365 may be a size."""


@dataclass(frozen=True)
class Numeral:
    value: float
    start: int
    end: int
    digits: str
    """The value as printed, without its uncertainty."""
    plus: float | None = None
    minus: float | None = None
    exponent: int | None = None
    """The power of ten that was printed after it, which the other end of a range may share."""


def shifted(value: float, exponent: int) -> float:
    return float(Decimal(repr(value)).scaleb(exponent))


def _exponent(match: re.Match[str]) -> str:
    return match[match.lastindex or 0].translate(PLAIN_DIGITS)


@dataclass(frozen=True)
class NumeralReader:
    flat: Flat
    decimal_comma: bool = False

    def read(self, at: int) -> Numeral | None:
        try:
            numeral = self._signed(at)
        except (ArithmeticError, ValueError):
            return None
        return numeral if numeral and math.isfinite(numeral.value + (numeral.plus or 0)) else None

    def _signed(self, start: int) -> Numeral | None:
        text = self.flat.text
        sign = _SIGN.match(text, start)
        at = sign.end() if sign else start
        numeral = self._bracketed(at) or self._uncertain(at)
        if numeral is None:
            return None
        numeral = self._scaled(numeral)
        if sign and sign[0][0] != "+":
            return replace(numeral, start=start, value=-numeral.value or 0.0, digits=f"-{numeral.digits}")
        return replace(numeral, start=start)

    def _bracketed(self, at: int) -> Numeral | None:
        """`(50 ± 2)`"""
        text = self.flat.text
        if not text.startswith("(", at) or not re.compile(r"\( ?[-−]?[0-9][^()]{0,30}[±+]").match(text, at):
            return None
        inner = self._signed(at + 1 + text.startswith("( ", at))
        closing = inner and inner.plus is not None and re.compile(r" ?\)").match(text, inner.end)
        return replace(inner, start=at, end=closing.end()) if inner and closing else None

    def _uncertain(self, at: int) -> Numeral | None:
        text, found = self.flat.text, self._product(at)
        if found is None:
            return None
        value, end = found
        numeral = Numeral(value, at, end, text[at:end])
        decimals = re.fullmatch(r"[0-9]+[.,]([0-9 ]+)|[0-9]{2,}", numeral.digits)
        if decimals and (concise := _CONCISE.match(text, end)):
            places = 0 if "." in concise[1] else len((decimals[1] or "").replace(" ", ""))
            error = shifted(float(concise[1]), -places)
            return replace(numeral, end=concise.end(), plus=error, minus=error)
        if aside := _ASIDE.match(text, end):
            return replace(numeral, end=aside.end(), plus=float(aside[1]), minus=float(aside[1]))
        if asymmetric := self._asymmetric(end):
            return replace(numeral, plus=asymmetric[0], minus=asymmetric[1], end=asymmetric[2])
        if not _PLUS_MINUS.match(text, self._scaled(numeral).end):
            return numeral
        # In 1.2×10⁻³ ± 0.1×10⁻³ each has its own power; in 1.2 ± 0.1×10⁻³ the two share one.
        numeral, errors = self._scaled(numeral), []
        while (joint := _PLUS_MINUS.match(text, numeral.end)) and (error_found := self._product(joint.end())):
            spread = Numeral(error_found[0], joint.end(), error_found[1], "")
            scaled = self._scaled(spread)
            if numeral.exponent is not None or (scaled.exponent and spread.value >= abs(numeral.value)):
                spread = scaled
            if text.startswith("%", spread.end) and re.compile(r"% ?[a-zA-Z]{1,2}\b(?<!of|in|to|at|is)").match(
                text, spread.end
            ):
                spread = replace(spread, value=abs(numeral.value) * spread.value / 100, end=spread.end + 1)
            label = _LABEL.match(text, spread.end)
            numeral = replace(numeral, end=label.end() if label else spread.end)
            errors.append(spread.value)
        total = math.hypot(*errors) if errors else None
        return replace(numeral, plus=total, minus=total)

    def _asymmetric(self, at: int) -> tuple[float, float, int] | None:
        text = self.flat.text
        at += text.startswith(" ", at)
        if (above := _ABOVE.match(text, at)) and (below := _BELOW.match(text, above.end())):
            return float(_exponent(above)), float(below[1]), below.end()
        if (below := _BELOW.match(text, at)) and (above := _ABOVE.match(text, below.end())):
            return float(_exponent(above)), float(below[1]), above.end()
        return None

    def _scaled(self, numeral: Numeral) -> Numeral:
        text = self.flat.text
        if power := _TIMES_TEN.match(text, numeral.end) or _LOST_POWER.match(text, numeral.end):
            exponent = int(_exponent(power))
        elif power := _SCALE_WORD.match(text, numeral.end):
            exponent = _SCALES[power[1]]
        else:
            return numeral
        plus, minus = (error and shifted(error, exponent) for error in (numeral.plus, numeral.minus))
        digits = numeral.digits + power[0]
        return Numeral(shifted(numeral.value, exponent), numeral.start, power.end(), digits, plus, minus, exponent)

    def _product(self, at: int, depth: int = 0) -> tuple[float, int] | None:
        text, first = self.flat.text, self._factor(at, depth)
        if first is None:
            return None
        value, end = first
        divided = False
        operators = _BRACKETED_OPERATOR if depth else _OPERATOR
        while (operator := operators.match(text, end)) and (factor := self._factor(operator.end(), depth)):
            if "/" in operator[0] and (divided or not factor[0]):
                return None  # a date, or a list parted by strokes
            if divided and not operator[0]:
                # 1/2π is read as 1/(2π), unless it was set as a stacked fraction.
                is_stacked = self.flat.starts[end] >= self.flat.ends[end - 1] + 1
                value = value * factor[0] if is_stacked else value / factor[0]
            else:
                value = value / factor[0] if "/" in operator[0] else value * factor[0]
            divided, end = divided or "/" in operator[0], factor[1]
        return value, end

    def _factor(self, at: int, depth: int) -> tuple[float, int] | None:
        text, head = self.flat.text, self.flat.text[at : at + 1]
        if (mixed := _MIXED.match(text, at)) and (mixed[4] or int(mixed[2]) < int(mixed[3])):
            return int(mixed[1]) + (_VULGAR[mixed[4]] if mixed[4] else int(mixed[2]) / int(mixed[3])), mixed.end()
        if head in _VULGAR:
            return _VULGAR[head], at + 1
        if head == "√":
            root = self._factor(at + 1, depth + 1) if depth < MAX_NESTING else None
            return root and (math.sqrt(root[0]), root[1])
        if head == "(":
            inner = self._product(at + 1, depth + 1) if depth < MAX_NESTING else None
            if inner is None or not text.startswith(")", inner[1]):
                return None
            is_operand = text[at - 1 : at] in ("/", "√") or text.startswith(")/", inner[1])
            found = (inner[0], inner[1] + 1) if is_operand else None
        elif ten := _BARE_TEN.match(text, at):
            exponent = _exponent(ten)
            is_whole = exponent.lstrip("+-").isdigit()
            return float(f"1e{exponent}") if is_whole else 10 ** float(Fraction(exponent)), ten.end()
        else:
            found = (math.pi, at + 1) if head == "π" else self._decimal(at)
        power = found and _POWER.match(text, found[1])
        # A raised number after other digits is a citation or a footnote, apart from the powers of a small whole base.
        if found and power and (head in "π(" or (found[1] == at + 1 and power[0][0] != "⁺")):
            return found[0] ** int(power[0].translate(PLAIN_DIGITS)), power.end()
        return found

    def _decimal(self, at: int) -> tuple[float, int] | None:
        text = self.flat.text
        in_list = at > 1 and text[at - 1] == "," and text[at - 2].isdigit()
        if self.decimal_comma and (dotted := _DOTTED_GROUPS.match(text, at)):
            return float(dotted[0].replace(".", "").replace(",", ".")), dotted.end()
        if not in_list and (comma := _COMMA.match(text, at)) and self._is_decimal_comma(comma):
            return float(comma[0].replace(",", ".")), comma.end()
        if not in_list and (grouped := _GROUPED.match(text, at)) and self._is_grouping(grouped):
            return float(re.sub("[, ’']", "", grouped[0])), grouped.end()
        plain = _PLAIN.match(text, at)
        if plain is None or len(plain[0]) > MAX_DIGITS:
            return None
        end = plain.end()
        if "." in plain[0] and text.startswith("\u0304", end):  # a bar over a recurring digit
            return float(plain[0] + plain[0][-1] * 16), end + 1
        if re.search(r"\.[0-9]{3}$", plain[0]) and (more := _SPACED_DECIMALS.match(text, end)):
            end = more.end()
        return float(text[at:end].replace(" ", "")), end

    def _is_decimal_comma(self, comma: re.Match[str]) -> bool:
        text, (start, end) = self.flat.text, comma.span()
        if text[start - 1 : start] in ("(", "[", "{") and text[end : end + 1] in (")", "]", "}"):
            return False
        if self.decimal_comma:
            return True
        whole, part = comma[0].split(",")
        if whole == "0" and part[0] == "0" and len(part) > 1:
            return True
        is_prose = self.flat.styles[start : start + 1] == PROSE
        before_unit = re.compile(r" ?(?:[%°]|[kcmμn]?(?:m|g|s|Hz|[VAKNJWlL])\b)").match(text, end)
        return bool(before_unit) and (whole == "0" or (is_prose and len(part) != 3))

    def _is_grouping(self, grouped: re.Match[str]) -> bool:
        """In maths, `100,200,300` is a list."""
        is_round = grouped[1].endswith("000") or (len(grouped[0]) <= 6 and grouped[1].endswith("00"))
        if grouped[1][0] == " ":
            return grouped[1].endswith("000") or len(grouped[1]) == 4 or self.flat.styles[grouped.start()] != PROSE
        return self.flat.styles[grouped.start()] == PROSE or is_round or re.search(",0", grouped[1]) is not None
