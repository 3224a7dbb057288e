"""Values that are given at one remove: "1/γ = 3 days", "ω/2π = 5 Hz", "g/l = 4", "2m = 1", "b is twice a"."""

import math
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from mobius_lib.artifacts.statements import Assignment
from mobius_lib.maths import plain
from mobius_lib.maths.latex import read_latex
from mobius_lib.maths.names import plain_name
from mobius_lib.text.maths import find_maths
from mobius_lib.text.values.spelt import spelt_numbers

from .quantities import has_unit, in_si, is_time
from .wording import Wording

_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+)\}"
_QUOTIENT = re.compile(rf"\\[dt]?frac{_GROUP}{_GROUP}|([^/]+)/\(?([^/()]+)\)?")
_IN_WORDS = re.compile(
    r" (?:is|was|equals) (?:(?:set|taken|chosen) to (?:be )?)?([a-z -]+?)"
    r"(?: times)?(?: of| as \w+ as)?(?: the [a-z ]+)? "
)
_MULTIPLE = re.compile(
    r"(?P<sign>-?)(?P<factor>\d*\.?\d+)?(?:\\[, ]|\\times|\\cdot| )*(?P<base>[^\d/][^/]*)(?:/(?P<divisor>[1-9]\d*))?"
)
_ELLIPSIS = re.compile(r", ?(?:…|⋯|\.\.\.),? ?(\d+(?:\.\d+)?)")
_EITHER_SIGN = re.compile(r"([^=]+)=\\pm ?(\d*\.?\d+)[,.]?")
_LOGARITHM = re.compile(r"\\(?:log_\{(10)\}|ln) ?(?:\\left)?\(?(.+?)(?:\\right)?\)?")
_STATEMENTS = re.compile(r",(?![^{(]*[})])(?:\\[, ]|\\quad)*")
_NEXT_EQUALITY = re.compile(r"(?:(?<!\\)[,;](?![^{(]*[})])|\\q?quad|\\\\)(?:\\[, ;]|\\q?quad|[ &])*(?=[^,;=]+=)")
_ARITHMETIC = re.compile(
    r"(?=.*\d)(?=.*(?:[/*+]|\\(?:ln|log|exp|sqrt|times|cdot|[dt]?frac)|e\^))"
    r"(?:[-+*/(){}^. \d]|e(?=\^)|\\(?:ln|log|exp|sqrt|pi|times|cdot|[dt]?frac|left|right)(?![a-z])){3,60}"
)
_CELLS = r"\\begin\{[pb]matrix\}((?:(?!\\end).){1,400})\\end\{[pb]matrix\}"
_EQUAL_MATRICES = re.compile(f"{_CELLS} ?= ?{_CELLS}")
MAX_RUNGS = 12
_FACTORS = {"twice": 2, "double": 2, "equal to": 1, "the same as": 1}


def solved(value: Assignment, side: str) -> dict[str, object] | None:
    """The fields that make a side's value that of its one symbol, or of the upper of its two."""
    quotient, scaled = _QUOTIENT.fullmatch(side), re.fullmatch(r"([2-9])(\D.*)", side)
    parts = [part for part in quotient.groups() if part] if quotient else ["1", side.removesuffix("^{-1}")]
    above, below = map(plain_name, parts)
    if scaled and (name := plain_name(scaled[2])):
        return {"name": name, "value": value.value / int(scaled[1]), "derivation": f"the paper gives {scaled[1]}{name}"}
    if (power := _LOGARITHM.fullmatch(side)) and (name := plain_name(power[2])) and abs(value.value) < 100:
        number = 10**value.value if power[1] else math.exp(value.value)
        return {"name": name, "value": number, "derivation": f"the paper gives the logarithm of {name}"}
    # R² and χ² are a fit's.
    if (name := plain_name(side.removesuffix("^{2}"))) and side.endswith("^{2}") and name not in ("R", "r", "chi"):
        fields = {"name": name, "value": abs(value.value) ** 0.5, "derivation": f"the paper gives {name}²"}
        return fields if value.unit == "1" and value.value > 0 else None
    if side.startswith("-") and (name := plain_name(side[1:])):
        return {"name": name, "value": -value.value or 0.0, "derivation": f"the paper gives −{name}"}
    if parts[0] == "1" and parts[1] != side and below and value.value:
        unit = f"1/({value.unit})" if has_unit(value.unit) else "1"
        return {"name": below, "value": 1 / value.value, "unit": unit, "derivation": f"the paper gives 1/{below}"}
    if above and re.fullmatch(r"[1-9]\d?", parts[1]):
        return {"name": above, "value": value.value * int(parts[1]), "derivation": f"the paper gives {'/'.join(parts)}"}
    if above and parts[1] == "2\\pi":
        unit, reason = "rad/s" if has_unit(value.unit) else "1", f"the paper gives {above}/2π"
        return {"name": above, "value": math.tau * in_si(value), "unit": unit, "derivation": reason}
    if above and below and below != "pi" and above != below:
        return {"name": above, "value": in_si(value), "unit": "1", "times": below}
    return None


def rename(value: Assignment, side: str) -> bool:
    """Whether the side gave a nameless value its name."""
    fields = solved(value, side) if not value.name and value.upper is None else None
    for field, content in (fields | {"called": ""} if fields else {}).items():
        setattr(value, field, content)
    return fields is not None


def _equalities(text: str) -> Iterator[tuple[str, int]]:
    """Those of each formula, which commas or spaces may part, with where each ends."""
    for maths in find_maths(text):
        at, offset = 0, text.index(maths.latex, maths.start)
        for joint in _NEXT_EQUALITY.finditer(maths.latex):
            if "=" in maths.latex[at : joint.start()]:
                yield maths.latex[at : joint.start()], offset + joint.start()
                at = joint.end()
        yield maths.latex[at:], maths.end


def read_sides(wording: Wording) -> Iterator[Assignment]:
    """Names the numbers that end a formula. A chain, as ħ = 2m = 1, may give further values."""
    for latex, end in _equalities(wording.sentence.text) if wording.numbers else ():
        *sides, last = re.split(r"=|\\approx", latex)
        inside = (n.assignment for n in wording.numbers if end - len(last) - 1 <= n.assignment.start < end)
        values = [value for value in inside if value.relation in ("=", "~")]
        for side in map(str.strip, sides):
            for value in values:
                if not rename(value, side) and re.match(r"[-\d]", side) and (fields := solved(value, side)):
                    yield value.model_copy(update=fields)


def read_matrices(wording: Wording) -> Iterator[Assignment]:
    """From a matrix of names that equals one of numbers."""
    for pair in _EQUAL_MATRICES.finditer(wording.sentence.text):
        names, numbers = (re.split(r"&|\\\\", cells) for cells in pair.groups())
        place = wording.place(wording.position(pair.start()), wording.position(pair.end() - 1))
        for latex, digits in zip(names, numbers, strict=True) if len(names) == len(numbers) else ():
            if "&" in pair[1] and (name := plain_name(latex.strip())) and re.fullmatch(r" *-?\d*\.?\d+ *", digits):
                yield Assignment(**place, name=name, value=float(digits))


def read_arithmetic(wording: Wording) -> Iterator[Assignment]:
    """From k = ln(2)/3 and N = 2 × 500, which are no one number."""
    for latex, end in (equality for equality in _equalities(wording.sentence.text) if "=" in equality[0]):
        start = max(0, end - len(latex) - 2)
        if _ARITHMETIC.fullmatch(latex.strip(" .,;").partition("=")[2]):
            read = {n.assignment.name for n in wording.numbers if start < n.assignment.start < end}
            place = wording.place(wording.position(start), wording.position(end - 1))
            yield from (value for value in worked_out(latex, place) if value.name not in read)


def worked_out(latex: str, place: dict[str, Any]) -> Iterator[Assignment]:
    side, _, sum_ = latex.strip(" .,;").partition("=")
    if not _ARITHMETIC.fullmatch(sum_) or not (name := plain_name(side.strip())):
        return
    for statement in read_latex(f"x={sum_}").statements[:1]:
        if statement.sides[-1].is_number and (number := plain.evaluate(statement.sides[-1], {})):
            reason = f"the paper gives {plain.to_text(statement.sides[-1])}"
            yield from [Assignment(**place, name=name, value=number, derivation=reason)] * math.isfinite(number)


def turn_rates(wordings: list[Wording], describe: Callable[[str], str]) -> None:
    """Each of γ = (5 d)⁻¹, γ = 1/(5 d), and for a rate γ = 1/5 d, is a fifth per day."""
    for wording in wordings:
        for number in (number for number in wording.numbers if is_time(number.assignment.unit)):
            value, lead, after = number.assignment, wording.text[: number.start], wording.text[number.end :]
            below = re.search(r"(\S+?) ?[=≈] ?(1/)?\($", lead) if value.value else None
            if below and after.startswith(")" if below[2] else ")⁻¹") and (name := wording.reader.name(*below.span(1))):
                value.name, value.value, value.unit = name, 1 / value.value, f"1/({value.unit})"
            elif wording.text.startswith("1/", number.start) and re.search(r"\brate\b", describe(value.name or "")):
                value.unit = f"1/({value.unit})"


def read_ladders(wording: Wording) -> Iterator[Assignment]:
    """The few values that a figure has "from 1 to 3 in steps of 0.5", or as "n = 0, 1, …, 5"."""
    for before, number in pairwise(wording.numbers):
        first, second, last = before.assignment, number.assignment, _ELLIPSIS.match(wording.text, number.end)
        if last and first.figures and first.name and first.name == second.name and second.value > first.value:
            yield from _rungs(second, second.value, float(last[1]), second.value - first.value)[1:]
    for near, far, step in zip(wording.numbers, wording.numbers[1:], wording.numbers[2:], strict=False):
        first, size = near.assignment, step.assignment.value
        if (
            first.figures
            and first.upper is not None
            and size > 0
            and wording.cues.ends("increments", wording.after(far))
        ):
            yield from _rungs(first, min(first.value, first.upper), max(first.value, first.upper), size)


def _rungs(like: Assignment, low: float, high: float, size: float) -> list[Assignment]:
    count = (high - low) / size
    rungs = range(round(count) + 1) if count < MAX_RUNGS and abs(count - round(count)) < 1e-6 else ()
    values = (float(f"{low + rung * size:.12g}") for rung in rungs)
    return [like.model_copy(update={"value": v, "upper": None, "relation": "=", "is_case": True}) for v in values]


def read_multiples(wording: Wording) -> Iterator[Assignment]:
    """As in "b is twice a" and "L is three times as large as d", or of a figure "a = b" and "a = 2.5b"."""
    for maths in (maths for maths in find_maths(wording.sentence.text) if not maths.is_display):
        place = wording.place(wording.position(maths.start), wording.position(maths.end - 1))
        read = {n.assignment.name for n in wording.numbers if maths.start < n.assignment.start < maths.end}
        place["is_initial"] = wording.is_of_the_start(wording.position(maths.start))
        if place["figures"]:
            yield from (value for value in multiples_in(maths.latex, place) if value.name not in read)
    if not re.search(r"\$ (?:is|was|equals) ", wording.sentence.text):
        return
    for (name, start, end), (other, at, _) in pairwise(wording.symbols):
        words = _IN_WORDS.fullmatch(wording.text, end, at) if "=" not in wording.text[start:end] else None
        counts = [count for count, _, _ in spelt_numbers(words[1])] if words else []
        if words and (factor := _FACTORS.get(words[1]) or next(iter(counts), None)):
            yield Assignment(**wording.place(start, at), name=name, value=factor, times=other)


def read_unities(wording: Wording) -> Iterator[Assignment]:
    """From "a particle of unit mass", and "with ħ, m and ω as the units"."""
    for cue in wording.cues.pattern("unit_sized", r"\b").finditer(wording.text):
        called = cue[0].rpartition("unit ")[2]
        yield Assignment(**wording.place(*cue.span()), called=called, value=1, is_adopted=True)
    if said := wording.find("as_units"):
        for name, start, end in (symbol for symbol in wording.symbols if 0 <= said.start() - symbol[2] < 70):
            if "=" not in wording.text[start:end]:
                place, reason = wording.place(start, end), "the paper takes it as a unit"
                yield Assignment(**place, name=name, value=1, is_adopted=True, derivation=reason)


def multiples_in(latex: str, place: dict[str, Any]) -> Iterator[Assignment]:
    if (either := _EITHER_SIGN.fullmatch(latex)) and (name := plain_name(either[1])):
        yield from (Assignment(**place, name=name, value=sign * float(either[2]), is_case=True) for sign in (1, -1))
    for statement in _STATEMENTS.split(latex.rstrip(".,")):
        *sides, last = statement.split("=")
        names, multiple = [plain_name(side.strip()) for side in sides], _MULTIPLE.fullmatch(last.strip())
        if multiple and all(names) and (base := plain_name(multiple["base"])) not in (None, "pi", "infty", *names):
            factor = float(f"{multiple['sign']}{multiple['factor'] or 1}") / int(multiple["divisor"] or 1)
            yield from (Assignment(**place, name=name, value=factor, times=base) for name in names)
