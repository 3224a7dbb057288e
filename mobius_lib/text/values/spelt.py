"""Numbers in words: "twenty-four", "two and a half", "three quarters of a", "two hundred and fifty"."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from .cues import built_in_cues

_PARTS = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fifth": 5, "eighth": 8, "tenth": 10, "hundredth": 100}


def spelt_numbers(text: str, words: Mapping[str, int] | None = None) -> Iterator[tuple[float, int, int]]:
    """Each with its span, which ends where a unit would begin: after the "of an" of "a quarter of an hour"."""
    words = words or built_in_cues().spelt_numbers
    for found in _pattern(tuple(words)).finditer(text):
        value = float(_whole(found["mixed"] or found["whole"] or "", words))
        value += bool(found["one"])
        if found["part"]:
            value += (_whole(found["count"] or "", words) or 1) / _PARTS[found["part"].lower()]
        yield value, *found.span()


@cache
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    word = "(?:" + "|".join(sorted(words, key=len, reverse=True)) + r")\b"
    whole = rf"(?:a (?=hundred|thousand|dozen))?{word}(?:(?:[ -]|(?<=dred) and |(?<=sand) and ){word})*"
    fraction = rf"(?:(?P<count>{word}|an?)[ -]|(?=half))(?P<part>{'|'.join(_PARTS)})s?\b(?!-li)"
    mixed = rf"(?:(?P<mixed>{whole})[ -]and[ -])?{fraction}(?:(?: of)? an?\b)?"
    one = r"(?P<one>an?)(?= \w+ and a half| (?:minute|hour|day|week|month|year)[.,;])"
    # This spares trying every number three times over at each end of each word.
    opening = rf"(?=\w)(?={word}|an?\b|half)"
    return re.compile(rf"\b{opening}(?:{mixed}|(?P<whole>{whole})|{one})", re.IGNORECASE)


def _whole(printed: str, words: Mapping[str, int]) -> int:
    total = value = 0
    for part in (words[name] for name in re.split("[ -]", printed.lower()) if name in words):
        value = max(value, 1) * part if part >= 100 else value + part
        total, value = (total + value, 0) if part >= 1000 else (total, value)
    return total + value
