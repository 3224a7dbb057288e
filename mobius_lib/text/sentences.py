"""Where sentences begin and end."""

import re
from bisect import bisect_right
from functools import lru_cache

from .maths import Maths, replace_maths

_FULL_STOP = re.compile(r"[.!?]\s+(?=[^a-z0-9\s])|[。！？•]")
_ABBREVIATION = re.compile(
    r"(?:(?<![0-9] )(?<![°/§])\b[A-Z]|\b(?i:figs?|eqn?s?|refs?|al|e\.g|i\.e|vs|sec|tab|abb|gl|cf|ca|approx|resp))$"
)
_CLOSING_STOP = re.compile(r"(?<!\\right)(?<!\.)\.(?:\\[,;! ]|[ }]|\\end\{\w+\*?\})*$")


def sentence_starts(text: str) -> list[int]:
    """The first is 0. A stop inside a formula ends a sentence only where it ends the formula too."""
    return list(_starts(text))


@lru_cache(maxsize=1024)
def _starts(text: str) -> tuple[int, ...]:
    """A paragraph is asked about once for each of its numbers."""
    words = replace_maths(text, _hidden)
    stops = _FULL_STOP.finditer(words)
    ends = (stop.end() for stop in stops if not _ABBREVIATION.search(words, max(0, stop.start() - 6), stop.start()))
    return (0, *(end for end in ends if end < len(text)))


def _hidden(maths: Maths) -> str:
    return "§" * (maths.end - maths.start - 1) + ("." if _CLOSING_STOP.search(maths.latex) else "§")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """They cover the whole text."""
    starts = sentence_starts(text)
    return list(zip(starts, [*starts[1:], len(text)], strict=True))


def sentence_span_at(text: str, position: int) -> tuple[int, int]:
    spans = sentence_spans(text)
    return spans[bisect_right(spans, position, key=lambda span: span[0]) - 1]


def sentences(text: str) -> list[str]:
    return [sentence for start, end in sentence_spans(text) if (sentence := text[start:end].strip())]
