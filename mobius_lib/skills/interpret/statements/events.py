"""What happens during a run: impacts, timed changes, resets and stops.

A sentence that tells of one is always recorded, with as much of it as could be read.
"""

import math
import re
from collections.abc import Iterator

from mobius_lib.artifacts.statements import Event
from mobius_lib.maths.latex import read_latex
from mobius_lib.text.maths import find_maths
from mobius_lib.text.values.spelt import spelt_numbers

from .quantities import in_si, typed, written
from .switches import read_switches
from .wording import Wording

_ARROW = re.compile(r"\\(?:leftarrow|gets)")
_COMPARISONS = ("<", "<=", ">", ">=", "=")


def read_events(wording: Wording) -> Iterator[Event]:
    if wording.sentence.kind not in ("paragraph", "caption"):
        return
    if (cue := wording.find("stop")) and wording.cues.has("running", wording.text[: cue.end()]):
        words = wording.text[cue.start() :][:90]
        yield Event(**wording.place(*cue.span()), kind="stop", when=_trigger(wording, cue.start()), subject=words)
    elif cue := wording.find("impact"):
        yield _impact(wording, cue)
    elif switches := list(read_switches(wording)):
        yield from switches
    elif cue := wording.find("reset") or _ruled_by_arrows(wording):
        yield _reset(wording, wording.find("when") or cue)
    elif (
        (cue := wording.find("floor") or wording.find("conditional"))
        and not wording.find("reasoning")
        and not wording.sentence.references
        and "$$" not in wording.sentence.text
    ):
        stance = wording.sentence.stance_at(max(wording.offset(cue.start()) - 1, 0))
        yield Event(**wording.place(*cue.span(), stance=stance), kind="switch", subject=wording.text, is_hinted=True)


def _ruled_by_arrows(wording: Wording) -> re.Match[str] | None:
    """The "when" of "when V > 0, V → V_r". With no test before it, an arrow to the right is a limit."""
    cue = wording.find("when")
    signs = [sign for _, sign, _, _ in _relations(wording)] if cue and "→" in wording.text else []
    is_a_rule = "->" in signs[1:] and signs[0] in _COMPARISONS and "∞" not in wording.text
    return cue if is_a_rule or _ARROW.search(wording.sentence.text) else None


def read_rules(wordings: list[Wording]) -> Iterator[Event]:
    """A table of two columns, of variables and of what a reset makes them."""
    is_rule = False
    for wording in (wording for wording in wordings if wording.sentence.kind == "table"):
        cells = wording.sentence.text.split("\t")
        if len(cells) != 2 or not all(cell.startswith("$") and cell.count("$") == 2 for cell in cells):
            is_rule = len(cells) == 2 and bool(wording.find("rule_heading"))
        elif is_rule:
            for statement in read_latex("=".join(cell.strip("$") for cell in cells)).statements:
                then = {_at_the_moment(statement.texts[0]): _at_the_moment(statement.texts[-1])}
                yield Event(**wording.place(0, len(wording.text), figures=[]), kind="reset", then=then)


def _relations(wording: Wording) -> Iterator[tuple[str, str, str, int]]:
    """Each relation of a symbol in the sentence's maths, as left side, sign, right side and position."""
    numbers = {number.lead: number.assignment for number in wording.numbers}
    for maths in find_maths(wording.sentence.text):
        at = wording.position(maths.start)
        for whole in read_latex(maths.latex).statements:
            for statement in (whole, *whole.conditions):
                if len(statement.relations) == 1:
                    left, right = (_at_the_moment(side) for side in statement.texts)
                    right = typed(numbers[at]) if at in numbers and statement.trees[1].is_number else right
                    yield left, statement.relations[0], right, at


def _at_the_moment(side: str) -> str:
    side = re.sub(r"\(t(?:_\w+)?\)", "", re.sub(r"call\((\w+), t(?:_\w+)?\)", r"\1", side))
    return re.sub(r"diff\((\w+), _(?:dot|prime)\)", r"\1'", side)


def _trigger(wording: Wording, since: int) -> str | None:
    """From "when V ≥ V_t", or "when V reaches the threshold V_t"."""
    for kind, verb in wording.cues.kinds("crossings", wording.text[since:]):
        start, end = since + verb.start(), since + verb.end()
        subject = [
            name
            for name, at, _ in wording.symbols
            if at < start and (at >= since or "it " in wording.text[since:start])
        ]
        levels = [(number.lead, typed(number.assignment)) for number in wording.numbers]
        levels += [(at, name) for name, at, _ in wording.symbols if at not in dict(levels)]
        levels += [(end, "0")] if re.search(r"(?:zero|vanishes)\b", wording.text[start : end + 6]) else []
        level = min((entry for entry in levels if 0 <= entry[0] - end < 45), default=None)
        if subject and level:
            return f"{subject[-1]} {kind} {level[1]}"
    relations = [entry for entry in _relations(wording) if entry[1] in _COMPARISONS and 0 <= entry[3] - since < 70]
    return " ".join(relations[0][:3]) if relations else None


def _reset(wording: Wording, cue: re.Match[str]) -> Event:
    when, cues, text = _trigger(wording, cue.start()), wording.cues, wording.text
    event = Event(**wording.place(*cue.span()), kind="reset", when=when, subject=when.split()[0] if when else "")
    event.stance = "asserted" if event.stance == "hypothetical" else event.stance  # A rule begins with "if".
    for left, sign, right, at in _relations(wording):
        is_set = sign == "=" and cues.has("reset", text[:at]) and f"{left} = {right}" != when
        if sign in ("<-", "->", ":=") or is_set:
            event.then[left] = right
    for target in cues.pattern("reset_to").finditer(text):
        subject = [name for name, _, end in wording.symbols if 0 <= target.start() - end < 14]
        subject = [] if re.search(r"\bit (?:\w+ ){0,2}$", text[: target.start()]) else subject
        if (value := _value_at(wording, target.end())) and not any(right == value for right in event.then.values()):
            event.then[subject[-1] if subject else ""] = value
    return event


def _value_at(wording: Wording, at: int) -> str | None:
    """The number or symbol that the words from a place on begin with."""
    found = [(number.lead, typed(number.assignment)) for number in wording.numbers]
    found += [(start, name) for name, start, _ in wording.symbols]
    found += [(at, "0")] if re.match(r" ?zero\b", wording.text[at:]) else []
    near = [entry for entry in found if entry[0] >= at and re.fullmatch(r"[a-z ]{0,30}", wording.text[at : entry[0]])]
    return min(near, key=lambda entry: entry[0])[1] if near else None


def _impact(wording: Wording, cue: re.Match[str]) -> Event:
    cues, text = wording.cues, wording.text
    event = Event(**wording.place(*cue.span()), kind="impact", subject="ground" if wording.find("ground") else "")
    for number in wording.numbers:
        value, before = number.assignment, wording.before(number)
        if value.name and cues.ends("located", before):
            event.when = f"{value.name} = {typed(value)}"
        elif cues.ends("scaled_by", before) or cues.has("restitution", value.called):
            event.factor = written(-in_si(value))
    shares = [(in_si(n.assignment), n.start, n.end) for n in wording.numbers if 0 < in_si(n.assignment) < 1]
    for share, start, end in [*shares, *spelt_numbers(text)]:
        if 0 < share < 1 and (
            of := re.match(r" (?:of )?(?:its|the) (?:\w+ ){0,2}?(speed|velocity|energy|height)", text[end:])
        ):
            kept = 1 - share if cues.ends("loses", text[:start]) else share
            event.factor = written(-round(math.sqrt(kept) if of[1] in ("energy", "height") else kept, 12))
    for number in wording.numbers:
        if number.assignment.unit == "%" and event.factor is None and cues.ends("loses", wording.before(number)):
            event.factor = written(round(in_si(number.assignment) - 1, 12))
    scaled = cues.pattern("scaled_by").search(text)
    if event.factor is None and scaled and (factor := _value_at(wording, scaled.end())):
        event.factor = f"-{factor}"
    for left, sign, right, _ in _relations(wording):
        if sign in ("->", "<-") and (times := re.fullmatch(rf"-(?:(.+)\*)?{re.escape(left)}", right)):
            event.factor = f"-{times[1] or 1}"
    if event.factor is None and wording.find("elastic"):
        event.factor = "-0.5" if cues.kind("changes", text.replace("revers", "")) == "0.5" else "-1"
    if event.when is None and (when := wording.find("when")) and (trigger := _trigger(wording, when.start())):
        event.when = re.sub("[<>]=?", "=", trigger)
    return event
