"""Whether two phrases name one quantity."""

import re
from collections.abc import Mapping
from functools import lru_cache

_VAGUE_HEADS = ("constant", "coefficient", "parameter", "rate", "value", "factor", "time", "number")
_QUALIFIERS = ("angular", "initial", "final", "maximum", "critical")
_EMPTY = ("the", "a", "an", "it", "our", "both", "each", "of", "")


def content_words(phrase: str, synonyms: Mapping[str, str]) -> list[str]:
    """The head noun first: "length" of both "the string length" and "the length of the string"."""
    return list(_content_words(phrase, tuple(synonyms.items())))


@lru_cache(maxsize=4096)
def _content_words(phrase: str, synonyms: tuple[tuple[str, str], ...]) -> list[str]:
    for noun, others in synonyms:
        if re.search(rf"\b(?:{others})\b", phrase, re.I):
            return noun.split()[::-1]
    head, _, rest = re.sub("['’]s", "", phrase.lower()).partition(" of ")
    words = [*reversed(re.findall(r"[^\W\d]+", head)), *re.findall(r"[^\W\d]+", rest)]
    singulars = [re.sub(r"(?<=ss)es$|(?<![su])s$", "", word) for word in words]
    return [word for word in singulars if word not in _EMPTY]


def name_one_thing(first: list[str], second: list[str]) -> bool:
    """They have one head, and neither has a qualifier that the other contradicts."""
    if not first or not second or first[0] != second[0]:
        return False
    if first[0] in _VAGUE_HEADS:
        return first[:2] == second[:2]
    # An angular frequency is no frequency, nor is an initial length the length.
    if any((word in first) != (word in second) for word in _QUALIFIERS):
        return False
    own, other = ({*words[1:]} - {"constant"} for words in (first, second))
    return own <= other or other <= own


def overlap(first: list[str], second: list[str]) -> float:
    """The share of their words that two phrases have in common, if one says all that the other does. Else 0."""
    own, other = ({word[:6] for word in words} for words in (first, second))
    vague = {word[:6] for word in _VAGUE_HEADS}
    telling, told = own - vague, other - vague
    if not telling or not told or not (telling <= told or told <= telling):
        return 0
    if (
        any(word[:6] in own ^ other for word in (*_QUALIFIERS, "time"))
        or not {first[0][:6], second[0][:6]} <= (own & other) | vague
    ):
        return 0
    return len(own & other) / len(own | other)
