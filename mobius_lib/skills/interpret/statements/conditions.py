"""Starts in words: "from rest", "at the origin", "initially uncharged", "pulled 4 cm to the left", "from (1, 0)"."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from mobius_lib.artifacts.statements import Condition
from mobius_lib.text.values.spelt import spelt_numbers

from .listings import DIGITS
from .naming import listed
from .quantities import has_unit, in_si, is_time, kind_of, typed, written
from .wording import Number, Wording

MAX_GAP = 50
"""In characters, between a word for the start and the state that it is said of."""

_OPEN_TUPLE = re.compile(r"(?<![\w)\]∈])[(\[][^()\[\]a-zA-Z=]*$")
_SET_AT_REST = re.compile(r"\(0\) ?=[^,;]{1,20},? (?:and )?((?:at|from) rest)\b")
_LEVEL = re.compile(
    r"(?: of| times)?(?: the| its| their)? ((?:[a-z-]+ ){0,2}?[a-z-]+)"
    r"(?= ?[,.;:)]| (?:and|with|at|in|for|of)\b| .(?:_|\b)|$)"
)
_NAMED_POINT = re.compile(
    rf"(?<![\w}}])([A-Zuwxyz])\u20d7?(?:[_^]\{{\d\}}|\(0\))?(?: ?= ?)?[(\[]({DIGITS}(?:[,;] ?{DIGITS})+)[)\]](?! ?=)"
)


def read_conditions(wording: Wording) -> Iterator[Condition]:
    """A measure counts even with no word of the start beside it, but is then marked as uncued."""
    nameless = [number for number in wording.numbers if not number.assignment.name]
    for opening, members in groupby(nameless, key=lambda number: _tuple_of(number, wording.text)):
        numbers = list(members)
        if opening is None or len(numbers) == 1:
            for places in listed([(number.start, number.end) for number in numbers], wording.text):
                yield from _list_or_measures([numbers[at] for at in places], wording)
        elif numbers[0].assignment.is_initial and not wording.cues.ends("other_tuple", wording.text[:opening]):
            yield _point(numbers, opening, wording)
    yield from _named_points(wording)
    if wording.sentence.text and wording.find("start"):
        yield from _levels(wording)
        yield from _states(wording)
    elif rest := _SET_AT_REST.search(wording.text):
        yield Condition(**wording.place(*rest.span(1)), kind="rest", words=rest[1])


def _point(numbers: list[Number], opening: int, wording: Wording) -> Condition:
    values, words = [typed(number.assignment) for number in numbers], wording.before(numbers[0])[-40:]
    return Condition(**wording.place(opening, numbers[-1].end), kind="point", values=values, words=words)


def _list_or_measures(numbers: list[Number], wording: Wording) -> Iterator[Condition]:
    """In "the initial values are 1, 2 and 3", the bare numbers are those of a point."""
    is_bare = len({number.assignment.called for number in numbers}) == 1 and numbers[0].assignment.unit == "1"
    if len(numbers) > 1 and is_bare and wording.cues.ends("start_list", wording.before(numbers[0])):
        yield _point(numbers, numbers[0].start, wording)
    else:
        yield from (_measure(number, wording) for number in numbers if _is_measure(number, wording))


def _levels(wording: Wording) -> Iterator[Condition]:
    """From "it starts at the resting potential", and "at half its carrying capacity"."""
    shares = {start: (count, end) for count, start, end in spelt_numbers(wording.text)}
    shares |= {n.start: (in_si(n.assignment), n.end) for n in wording.numbers if n.assignment.unit == "%"}
    for cue in wording.cues.pattern("start_value").finditer(wording.text):
        share, end = shares.get(cue.end() + 1, (1, cue.end()))
        if level := _LEVEL.match(wording.text, end):
            place, lead = wording.place(cue.start(), level.end()), wording.text[: cue.start()][-50:]
            yield Condition(**place, kind="level", values=[written(share)], called=level[1], words=lead)


def _named_points(wording: Wording) -> Iterator[Condition]:
    """From "the initial state is u_0 = [1, 2]" and "from A(1, 2)", where the paper never says what u or A holds."""
    cues, text = wording.cues, wording.text.replace("−", "-")
    for point in _NAMED_POINT.finditer(text):
        lead, values = text[: point.start()], [written(float(digits)) for digits in re.findall(DIGITS, point[2])]
        is_led = wording.is_of_the_start(point.start()) and not cues.has("not_a_start", lead[-40:])
        is_led |= bool(re.match(r"[uwxXyYz]\u20d7?(?:_\{0\}|\(0\)) ?=", point[0]))
        inside = [number.assignment for number in wording.numbers if point.start() < number.start < point.end()]
        is_of_a_vector = point[1] in "rvRVB" or any(value.unit != "1" for value in inside)
        if is_led and not is_of_a_vector and all(value.name and value.name[0] == point[1] for value in inside):
            yield Condition(**wording.place(*point.span()), kind="point", values=values, words=f"{lead[-30:]}(")


def _states(wording: Wording) -> Iterator[Condition]:
    cues, text = wording.cues, wording.text
    starts = list(cues.pattern("start").finditer(text))
    kind: Any
    for kind, cue in cues.kinds("start_states", text):
        gaps = [text[min(cue.end(), other.end()) : max(cue.start(), other.start())] for other in starts]
        is_placed = kind == "origin" and all("placed" in other[0] for other in starts)  # So is a sun, or a charge.
        if not is_placed and any(len(gap) < MAX_GAP and not cues.has("later", gap) for gap in gaps):
            yield Condition(**wording.place(*cue.span()), kind=kind, words=text[cue.start() :][:60])
    for kind, cue in cues.kinds("headings", text):
        yield Condition(**wording.place(*cue.span()), kind="heading", direction=kind)
    singles = [(1, *found.span()) for found in re.finditer(r"\ba single(?= )", text)]
    for count, at, end in (*spelt_numbers(text), *singles):
        counted = re.match(r" ([a-z]{4,}(?: [a-z]{4,})?)", text[end:])
        if re.match(r" (?:full |whole )?turns?\b(?! per)", text[end:]):
            yield Condition(**wording.place(at, end), kind="measure", values=[written(360 * count, "deg")], unit="deg")
        elif counted and _is_counted_at_the_start(wording, at):
            yield Condition(**wording.place(at, end), kind="measure", values=[written(count)], words=counted[1])


def _is_counted_at_the_start(wording: Wording, at: int) -> bool:
    lead = wording.text[:at]
    is_read = any(number.start == at for number in wording.numbers)
    return wording.cues.has("counted_start", lead) and not is_read and not lead.endswith("at least ")


def _tuple_of(number: Number, text: str) -> int | None:
    """Where the tuple that a number stands in opens, unless it is given to names."""
    found = _OPEN_TUPLE.search(text, 0, number.start)
    is_named = found and re.search(r"[)\]] ?= ?$", text[: found.start()].replace("(0)", ""))
    return found.start() if found and not is_named else None


def _is_measure(number: Number, wording: Wording) -> bool:
    value = number.assignment
    if is_time(value.unit) or value.relation not in ("=", "~") or number.lead != number.start:
        return False
    if value.role == "result" and not (
        value.is_initial and wording.cues.has("start_value", wording.text[: number.start])
    ):
        return False
    is_counted = re.match(r" (?:for (?:the )?)?[a-z]{4,}", wording.after(number))
    is_counted = is_counted or wording.cues.ends("start_value", wording.before(number))
    return has_unit(value.unit) or (value.is_initial and bool(value.called or is_counted))


def _measure(number: Number, wording: Wording) -> Condition:
    value, cues = number.assignment, wording.cues
    before = re.split(r"[,;]| and | among ", wording.before(number))[-1][-50:]
    # In "at 3 m/s from a height of 20 m", the height is the next measure's.
    after = re.split(r"[,;.]| and | with (?!the)| at | from an? ", wording.after(number))[0][:40]
    direction = cues.kind("directions", after) or cues.kind("directions", before)
    if direction == "inward" and any(kind in ("left", "down") for kind, _ in cues.kinds("directions", wording.text)):
        direction = "right"
    elif direction == "from-level" and kind_of(value.unit) != "angle":
        direction = "up"
    return Condition(
        **wording.place(number.start, number.end, stance=value.stance, source=value.source, figures=value.figures),
        kind="measure",
        values=[typed(value)],
        unit=value.unit,
        called=value.called,
        words=f"{before} {after}",
        direction=direction,
        is_cued=value.is_initial and not cues.opens("other_origin", after),
    )
