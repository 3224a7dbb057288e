"""The maths in running text: `$inline$` and `$$display$$`, where a printed dollar sign is `\\$`."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from mobius_lib.units.flat import MATHS


class Maths(NamedTuple):
    """`text[start:end]`, dollar signs included."""

    start: int
    end: int
    latex: str
    is_display: bool


def find_maths(text: str) -> list[Maths]:
    return list(_formulae(text)) if "$" in text else []


@lru_cache(maxsize=2048)
def _formulae(text: str) -> tuple[Maths, ...]:
    """A paragraph is asked about once for each of its numbers."""
    formulae = (found for found in MATHS.finditer(text) if found.lastindex)
    return tuple(Maths(*found.span(), found[1] or found[2], found[1] is not None) for found in formulae)


def replace_maths(text: str, rewrite: Callable[[Maths], str]) -> str:
    pieces, at = [], 0
    for maths in find_maths(text):
        pieces += [text[at : maths.start], rewrite(maths)]
        at = maths.end
    return "".join(pieces) + text[at:]


def masked(text: str, filler: str = " ") -> str:
    """The text with each character of its maths replaced, so that positions stay the same."""
    return replace_maths(text, lambda maths: filler * (maths.end - maths.start))


def has_unclosed_maths(text: str) -> bool:
    return "$" in MATHS.sub("", text)


def whole_span(text: str, start: int, end: int) -> tuple[int, int]:
    """A span, widened so as not to cut a formula."""
    for maths in find_maths(text):
        start = maths.start if maths.start < start < maths.end else start
        end = maths.end if maths.start < end < maths.end else end
    return start, end
