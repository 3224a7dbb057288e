"""Glosses in text whose symbols stand bare, with no dollar signs, as in a plan that someone typed."""

import re
from collections.abc import Collection

_WORDS_BEFORE = 9
_ALSO_WORDS = ("a", "A", "I")


def words_before(text: str, position: int) -> str:
    """The phrase that leads up to a symbol or a number, back to the last one or to a stop."""
    clause = re.split(r"[.;:]\s|\n|\d[\w/^.*]*\s|\b(?:and|while|where|so|but)\s|,\s(?=\w+ \w)", text[:position])[-1]
    return " ".join(clause.split()[-_WORDS_BEFORE:]).strip(" ,(=")


def meaning_of(name: str, text: str, others: Collection[str]) -> str:
    """The words about a name, as in "a wall moving at speed V" or "where V is the wall's speed"."""
    # The name comes first, as a search for a literal is many times as fast.
    alone = rf"{re.escape(name)}(?<![\w/*^',]{re.escape(name)})(?<!\d {re.escape(name)})(?![\w/*^'])"
    if defined := re.search(alone + r" (?:is|denotes|be) (?:the|its|an?) ((?:(?!and )[A-Za-z'-]+ ?){1,7})", text):
        return defined[1].strip()
    for match in re.finditer(alone + (r"(?= ?[=,.])" if name in _ALSO_WORDS else ""), text):
        words = words_before(text, match.start()).removesuffix("diff").split()
        # What stands before another name is about that one.
        taken = [at for at, word in enumerate(words) if word.strip(",") in others and word not in _ALSO_WORDS]
        phrase = " ".join(words[taken[-1] + 1 if taken else 0 :])
        if re.search(r"[A-Za-z]{3}", phrase) and not re.search("[=+*]", phrase):
            return phrase
    return ""
