"""What a number is: its short name, and whether the paper chose it, measured it, found it or borrowed it."""

import re
from typing import Literal

from ..units.flat import PROSE, Flat
from .cues import Cues, ends_with
from .finding import Finding
from .symbols import SYMBOL

ClaimType = Literal["parameter", "measurement", "result", "cited"]

MAX_NAME_WORDS = 3
_FULL_STOP = re.compile(r"[.!?] (?=[^a-z0-9])|[。•]")
_ABBREVIATION = re.compile(r"(?:(?<![0-9] )(?<![°/])\b[A-Z]|\b(?i:figs?|eqs?|refs?|al|e\.g|i\.e|vs|sec|tab|abb|cf|ca))$")
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[-’'](?=\w))*")


def sentence_starts(text: str) -> list[int]:
    stops = _FULL_STOP.finditer(text)
    return [0, *(stop.end() for stop in stops if not _ABBREVIATION.search(text, max(0, stop.start() - 4), stop.start()))]


def name_of(finding: Finding, flat: Flat, since: int, cues: Cues) -> str | None:
    """The noun phrase before the statement: "period" in "the period of the motion is about 2 s".

    `since` is where the quantity before it ends.
    """
    after = flat.text[finding.quantity.end :][:14].lstrip(" -")
    for word, name in cues.names_after.items():
        if finding.quantity.unit_printed and re.match(rf"{word}\b", after):
            return name
    if finding.symbol and (gloss := cues.gloss_after.match(flat.text, finding.quantity.end)):
        return _spelt(gloss[1].split())
    lead = _lead_in(flat, max(since if since <= finding.lead else 0, finding.lead - 140), finding.lead)
    if finding.symbol and (gloss := re.search(r" is the ([a-z -]+)", flat.text[finding.lead : finding.quantity.start])):
        return _spelt(re.split(r" (?:of|and|which|due) ", gloss[1])[0].split())
    if since and re.fullmatch(r" is the [^,]*, ", lead):
        return None  # that was said of the value before
    clause = re.split(r"[.;:,=]|[0-9]+ ?\S*", lead.rstrip(" (:,~∼≈"))[-1]
    words = [word for word in _WORD.findall(clause) if len(word) > 1 or word in "aA"]
    skipped: list[str] = []
    while words and (cues.link.fullmatch(words[-1]) or cues.padding.fullmatch(words[-1])) and not _is_noun(words):
        skipped.append(words.pop().lower())
    is_linked = any(cues.link.fullmatch(word) for word in skipped) and skipped[-1] not in (
        "at",
        "to",
        "in",
        "from",
        "as",
        "a",
    )
    is_apposed = not skipped and (
        finding.lead < finding.quantity.start or finding.quantity.unit_printed or lead[-1:] == "("
    )
    if not is_linked and not is_apposed:
        return None
    phrase = _phrase(words, cues)
    # In "the period of the motion is", the subject comes before the "of". Not so in "a block of mass 2 kg".
    rest = words[: len(words) - len(phrase)]
    while skipped and skipped[-1] != "of" and phrase and (owner := _before_preposition(rest, cues)):
        phrase, rest = owner
    is_verb = phrase and re.search(r"(?:[^e]ed|ly|wn)$", phrase[-1])
    return None if is_verb else _spelt(phrase)


def _spelt(phrase: list[str]) -> str | None:
    return " ".join(word if word.isupper() else word.lower() for word in phrase[-MAX_NAME_WORDS:]) or None


def _lead_in(flat: Flat, start: int, at: int) -> str:
    """The words before a statement, without asides and lone symbols. A formula becomes an equals sign."""
    lead = ""
    for piece in re.finditer(f"{PROSE}+|[^{PROSE}]+", flat.styles[start:at]):
        text = flat.text[start + piece.start() : start + piece.end()]
        lead += text if piece[0][0] == PROSE else "" if SYMBOL.fullmatch(text) or text in "∼≈" else "="
    return re.sub(r" ?\([^()]*\)| ?\[[^\]]*\]", "", lead)


def _is_noun(words: list[str]) -> bool:
    """ "Constant" and "range" are padding in "is held constant at", but nouns in "a spring constant of"."""
    is_both = words[-1].lower() in ("constant", "range", "interval")
    return is_both and len(words) > 1 and words[-2] not in ("held", "kept", "is", "was", "remains", "the")


def _phrase(words: list[str], cues: Cues) -> list[str]:
    phrase: list[str] = []
    for word in reversed(words):
        if cues.name_break.fullmatch(word):
            break
        phrase.insert(0, word)
    return [] if phrase and cues.empty_name.fullmatch(phrase[-1]) else phrase


def _before_preposition(words: list[str], cues: Cues) -> tuple[list[str], list[str]] | None:
    if words and words[-1].lower() in ("the", "a", "an", "this", "its", "each", "our"):
        words = words[:-1]
    if not words or words[-1] not in ("of", "in", "between", "on", "for", "at"):
        return None
    phrase = _phrase(words[:-1], cues)
    return (phrase, words[: -1 - len(phrase)]) if phrase else None


def type_of(finding: Finding, text: str, sentence: tuple[int, int], in_results: bool, cues: Cues) -> ClaimType:
    lead, quantity = text[sentence[0] : finding.quantity.start], finding.quantity
    cued = [(cue.end(), kind) for kind, pattern in cues.types.items() for cue in pattern.finditer(lead)]
    last_cited = max((end for end, kind in cued if kind == "cited"), default=None)
    if last_cited is not None and not cues.own_work.search(lead, last_cited) and not cues.adopted.search(lead):
        return "cited"
    if cues.credit_after.match(text, quantity.end, sentence[1]) and not cues.own_work.search(lead[-40:]):
        return "cited"
    kind = max((cue for cue in cued if cue[1] != "cited"), default=(0, None))[1]
    if kind == "measurement" or (quantity.uncertainty_plus is not None and kind is None):
        return "measurement"
    if finding.symbol and finding.relation != "~" and quantity.uncertainty_plus is None:
        # "For a = 1 and b = 2" sets both.
        before = re.sub(r"(?:\S+ ?= ?\S+(?: \S{1,5})?,? (?:and )?)+$", "", text[sentence[0] : finding.lead][-160:])
        if kind is None or ends_with(cues.setting_before, before, len(before), reach=60):
            return "parameter"
    if kind in ("parameter", "result"):
        return "result" if kind == "result" else "parameter"
    return "result" if in_results or finding.relation == "~" else "parameter"
