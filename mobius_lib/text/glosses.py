"""What the words beside a symbol call it: "where $m$ is the mass", "a spring of stiffness $k$"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mobius_lib.maths.names import plain_name

from .maths import Maths, find_maths

_SUBJECT = re.compile(
    r"\s*([^=]{1,60}?)(?:(?:\\left)?\((?:[a-zA-Z,\s]|\\[a-z]+)+\))?\s*(?:(?:[=<>]|\\(?:approx|equiv|simeq|in|[gl]eq?)\b).*)?[,.]?",
    re.S,
)
_JOINT = re.compile(r",? (?:and|und|et|y|e) |, ?")
_ARTICLE = r"(?:the |an? |its |their |l[ae] |l['’]|el |il |o |d(?:ie|er|as) )"
_WORDS = r"[^\W\d][\w'’-]*(?: [^\W\d][\w'’-]*){0,11}"
_VERB = r"(?:is|are|being|be|denotes?|represents?|stands? for|describes?|ist|sind|es|est|é|è|er|adalah)"
_PREDICATE = re.compile(
    rf"(?: ?\([^()]{{1,24}}\))?(?:,? {_VERB}(?:,? respectively,?)?(?: called| known as)? "
    r"| ?[:–—=] (?=[a-z]{3})|,? (?=the ))"
    rf"(?P<phrases>{_WORDS}(?:, {_WORDS}){{0,6}})"
)
_PHRASE_END = re.compile(
    r" (?:and|or|which|that|with|where|while|in|at|on|is|are|was|were|has|given|for|from|by|as|to|we|so|when|if|used|"
    r"between|defined|measured|respectively|y|e|et|und)\b(?<!due to)|,"
)
_NOUN_BEFORE = re.compile(r"(?<![\w'’-])(?:[^\W\d][\w'’-]* ){0,6}[^\W\d][\w'’-]*(?=,? \(?$)")
_NOUN_AS_SUBJECT = re.compile(
    r"(?:^|[.,;] | and )(?:[Tt]he|[Ii]ts) ((?:[a-z-]+ ){0,2}[a-z-]+(?: of (?:the )?[a-z-]+)?)"
    r" (?:is|was)(?: denoted by)? $"
)
_FUNCTION_WORD = re.compile(
    r"where|with|and|or|for|to|by|in|at|on|is|are|was|were|be|has|have|having|we|if|when|as|that|which|from|than|then|so"
    r"|the|an?|its|their|our|of|use[sd]?|take|set|let|here|while|under|between|obeys?|each|this|these|some|any|but|not"
    r"|into|over|until|about|versus|against|only|all|both|since|because|y|e|et|und|mit|con|com|avec|donde|onde|où|wobei"
    r"|la|el|le|die|der|das",
    re.I,
)
_MASS_NOUN = re.compile(
    r"(?:(?!in |of |a )[\w-]+ ){0,3}(?:noise|time|mass|gravity|temperature|pressure|density|velocity)"
)
_INTRODUCER = re.compile(r"the|an?|its|their|of|with|and|has|have|la|el|le|die|der|das|mit", re.I)
_COMPOUND = re.compile(
    r"(?:moment|coefficient|number|angle|index|radius|rate|speed|velocity|acceleration|centre|center|density) of", re.I
)
_VAGUE = re.compile(
    r"(?:(?:constant|other|two|three|same|model|free|following|given|fixed|positive|small|large|different) )*"
    r"(?:parameter|value|constant|variable|function|term|case|choice|result|equation|quantit(?:y|ie)|limit|form)s?"
    r"|(?:\w+ )?(?:condition|solution|answer|relation|expression|state|model|system|law)s?"
    r"|both|range|same.*|(?:vector|rate|factor|number|array)s?"
    r"|(?:.* )?(?!damping|coupling|forcing|spacing|detuning|spring|string|splitting|loading|hopping)\w+ing"
    r"|(?:.* )?(?:\w*[^e\W]ed|\w+ly|found|shown|given|known|chosen|taken|\w\w?)"
    r"|.*\b(?:requires?|gives?|yields?|becomes?|equals?|shows?|means|finds?|gets?|obtains?)\b.*",
    re.I,
)


@dataclass(frozen=True)
class Gloss:
    """`text[start:end]` is the symbol's maths."""

    name: str
    phrase: str
    """A noun phrase without its article, fit to show."""
    start: int
    end: int
    is_definition: bool
    """True for "m is the mass", false for "the mass m"."""


def subject_of(latex: str) -> str | None:
    """The symbol that a formula is, or gives a value to: `m` of `m`, `m(t)` and `m=2`."""
    found = _SUBJECT.fullmatch(latex)
    return plain_name(found[1]) if found else None


def read_glosses(text: str) -> list[Gloss]:
    glosses: list[Gloss] = []
    for listed in _listed_symbols(text):
        before = _noun_before(text[max(0, listed[0][1].start - 90) : listed[0][1].start])
        if "=" in listed[0][1].latex and text.endswith("(", 0, listed[0][1].start):
            before = ""  # "The stiff spring (k = 9)" labels a case, and doesn't say what k is.
        after = _predicates(text, listed)
        for at, (name, maths) in enumerate(listed):
            if after[at]:
                glosses.append(Gloss(name, after[at], maths.start, maths.end, is_definition=True))
            if before and (at == 0 or _is_plural(before)):
                glosses.append(Gloss(name, before, maths.start, maths.end, is_definition=False))
    return glosses


def _listed_symbols(text: str) -> Iterator[list[tuple[str, Maths]]]:
    """Each symbol that stands alone, with those listed after it: "a, b and c"."""
    listed: list[tuple[str, Maths]] = []
    for maths in find_maths(text):
        parts = [maths.latex] if subject_of(maths.latex) else re.split(r",(?![^{(]*[})])", maths.latex.rstrip(","))
        names = [subject_of(part.removeprefix("\\ ")) for part in parts]
        if listed and not (all(names) and _JOINT.fullmatch(text, listed[-1][1].end, maths.start)):
            yield listed
            listed = []
        if all(names) and not maths.is_display:
            listed += [(name, maths) for name in names if name]
    if listed:
        yield listed


def _predicates(text: str, listed: list[tuple[str, Maths]]) -> list[str]:
    """For each listed symbol, its phrase in "a and b are the mass and the length", or nothing."""
    nothing = [""] * len(listed)
    said = _PREDICATE.match(text, listed[-1][1].end)
    if said is None:
        return nothing
    verb, phrases = text[said.start() : said.start("phrases")], said["phrases"]
    is_plural = re.search(r"\b(?:are|denote|represent|sind)\b", verb) is not None
    is_noun = re.match(_ARTICLE, phrases) or _MASS_NOUN.fullmatch(_PHRASE_END.split(phrases)[0])
    if not (is_plural or is_noun or re.search("[:–—=]|denotes|represents", verb)):
        return nothing  # "x is small"
    if not re.search(r"\w|[:–—=]", verb) and ("=" in listed[-1][1].latex or "," not in verb) and not _ends(text, said):
        return nothing  # "for a = 1, the orbit closes"
    if not is_plural and not (listed[1:] and _is_plural(noun_phrase(phrases))):
        return [*nothing[1:], noun_phrase(phrases)]
    each = [noun_phrase(part) for part in _JOINT.split(re.sub(r",? respectively.*", "", phrases))]
    if _is_plural(each[0]):
        return [each[0].partition(" of ")[0] if len(listed) > 1 else each[0]] * len(listed)
    return each if len(each) == len(listed) else nothing


def _ends(text: str, said: re.Match[str]) -> bool:
    """Whether a short phrase is all that is left of its clause, as in "m the mass and L the length"."""
    first = _PHRASE_END.split(said["phrases"])[0]
    rest = text[said.start("phrases") + len(first) :]
    return "," not in text[said.start() : said.start("phrases")] and re.match(r"[,.;]| and\b|$", rest) is not None


def noun_phrase(words: str) -> str:
    """The description that some words open with, or nothing if they open with none."""
    phrase = re.sub(f"^{_ARTICLE}", "", _PHRASE_END.split(words)[0].strip())
    phrase = re.sub(r"(?: (?:of|the|an?|per|due to))+$", "", phrase)
    return "" if _VAGUE.fullmatch(re.split(" of | due to ", phrase)[0]) or len(phrase) < 3 else phrase


def _noun_before(lead: str) -> str:
    if subject := _NOUN_AS_SUBJECT.search(lead):
        return noun_phrase(subject[1])
    found = _NOUN_BEFORE.search(lead)
    words = found[0].split() if found else []
    start = len(words)
    while start and not _FUNCTION_WORD.fullmatch(words[start - 1]):
        start -= 1
        if start > 1 and _COMPOUND.fullmatch(" ".join(words[start - 2 : start])):
            start -= 2
    phrase = " ".join(words[start:])
    if re.search(r"\bof (?:an?|the)$", " ".join(words[:start])):
        owned = _noun_before(lead[: lead.rindex(" of ") + 1])  # "the mass of a cell, m" is no cell
        return f"{owned} of {words[start - 1]} {phrase}" if owned and phrase else ""
    is_item = start == 0 and found is not None and len(words) < 4 and lead[: found.start()].endswith((", ", ": "))
    is_introduced = (start > 0 and _INTRODUCER.fullmatch(words[start - 1])) or phrase.endswith(" noise")
    is_a_place = re.search(r"(?i)\b(?:within|in|across|during) (?:an?|the) $", lead[: -len(phrase) - 1])
    is_noun = (is_introduced or is_item) and not is_a_place and len(words) - start < 5
    return phrase if is_noun and len(phrase) > 2 and not _VAGUE.fullmatch(phrase) else ""


def _is_plural(phrase: str) -> bool:
    return re.search(r"(?:[^su]s|sses)$", phrase.partition(" of ")[0]) is not None
