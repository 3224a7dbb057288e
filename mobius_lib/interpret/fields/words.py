"""The cue phrases for fields, and the numbers that prose and formulae state together."""

import math
import re
from functools import lru_cache
from typing import TYPE_CHECKING

import sympy

from ... import units
from ...errors import UsageError
from ..cues import phrases_pattern
from ..facts import Fact

if TYPE_CHECKING:
    from ..reading import Reading

_compiled = lru_cache(maxsize=None)(lambda phrases: phrases_pattern(list(phrases)))


def cue(reading: "Reading", name: str) -> re.Pattern[str]:
    phrases = reading.cues.rules.get("fields", {}).get(name)
    if phrases is None:
        raise UsageError(f"the prompt version's interpret rules lack the list fields.{name}; copy it from v1")
    return _compiled(tuple(phrases))


@lru_cache(maxsize=64)
def _matches(pattern: re.Pattern[str], words: str) -> tuple[int, ...]:
    return tuple(match.start() for match in pattern.finditer(words))


def occurrences(reading: "Reading", name: str) -> tuple[int, ...]:
    """Where in the whole paper a list's phrases stand."""
    return _matches(cue(reading, name), reading.prose.words)


def sentence_words(reading: "Reading", position: float) -> str:
    start, end = reading.prose.sentence_span(position)
    return reading.prose.words[start:end]


def unit_of(fact: Fact, reading: "Reading") -> str | None:
    """The unit of the number on a fact's right, whether it is printed inside the formula or after it."""
    if printed := fact.statement.units[fact.link] if fact.link < len(fact.statement.units) else None:
        return units.read_unit(printed)
    if fact.rhs.is_number and fact.rhs.is_real and not fact.equation.display:
        for claim in reading.values.claims_between(fact.position, fact.position + len(fact.equation.latex) + 4):
            if claim.unit_printed and math.isclose(claim.value, float(fact.rhs)) and claim.value_si is not None:
                return claim.unit_ucum
    return None


def right_in_si(fact: Fact, reading: "Reading") -> sympy.Expr:
    unit = unit_of(fact, reading)
    is_converted = fact.link < len(fact.statement.units) and fact.statement.units[fact.link]
    if unit and not is_converted and units.dimension(unit) is not None:
        return sympy.Float(units.to_si(float(fact.rhs), unit)[0])
    return fact.rhs
