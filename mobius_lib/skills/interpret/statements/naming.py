"""Names for numbers that stand apart from their symbols, by their places in a list or by the words before them."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise, product, takewhile

from mobius_lib.artifacts.statements import Assignment, Gloss, paragraph_of
from mobius_lib.text.values.symbols import at_start

from .wording import Number, Wording

FEWEST_ROWS = 3

_DESCRIPTION = re.compile(r" (?:[^\W\d][^.,;:=()]{2,70}(?<! of)(?<! for)(?<! in) )?")
_NEXT_TUPLE = re.compile(r"(?: ?\([^()=]{1,30}\))?[,;]? ?(?:and |or )?(?:\([a-l]\) )?")
_JOINT = re.compile(r",? ?(?:and )?")
_ARE_SET_TO = re.compile(r" (?:(?:is|are|was|were) )?(?:\w+ly )?(?:(?:initiali[sz]ed|set|fixed|started) )?(?:to|at) ")
_MOVED_TO = re.compile(r" (?:is |was )?(?:raised|lowered|increased|decreased|reduced|changed)(?: from [a-z ]+)? to ")
_LIES_WITHIN = re.compile(r" (?:[a-z]+ ){0,3}(?:with)?in the (?:interval|range) ")
_RUNS_OVER = re.compile(r" (?:(?:is |was )?[a-z]+ )?(?:over|through|across|among)(?: the (?:values|set))? [{(]?")
_BOTH_ARE = re.compile(r"\b[Tt]he ((?:[a-z]+ )?[a-z]+) and (?:the )?(?:[a-z]+ ){1,2}(?:are|were) (?:[a-z]+ ){0,3}$")
_ARE_FOR = re.compile(r" for (?:the \w+ )?")
_STATE = r"(?<![\w}])([^\W\d])\u20d7?"
_NAMES_A_VECTOR = re.compile(rf"{_STATE}(?:\(t\))? ?[=≡] ?([(\[{{](?:[^=()\[\]]|\(t\))+,(?:[^=()\[\]]|\(t\))+[)\]}}])")
_GIVES_A_VECTOR = re.compile(rf"{_STATE}(_\{{0\}}|\((?:t=)?0\))? ?= ?[(\[{{]([^=()\[\]]+)[)\]}}]")
_OWNERS = re.compile(
    r"(\w+) (?:of|for) ((?:[a-z ]+, )*[a-z ]+,? and [a-z ]+?) (?:are|were)(?: set to| respectively)? $"
)
_LINK = re.compile(r"(?: (?:of|is|was|at|to|set|fixed|equal))* $")


def name_by_position(wording: Wording) -> None:
    _name_further_tuples(wording)
    _name_in_turn(wording)
    _call_in_turn(wording)
    _call_by_words(wording)
    _name_the_varied(wording)
    _name_alike(wording)
    _split_pairs(wording)
    _split_vectors(wording)
    _turn_ratios(wording)


def call_by_glosses(wordings: Iterable[Wording], glosses: Iterable[Gloss]) -> None:
    """In "with growth rate 0.5", the number is called what the paper calls one of its symbols."""
    phrases = sorted({gloss.phrase.lower() for gloss in glosses if " " in gloss.phrase}, key=lambda p: (-len(p), p))
    for wording in wordings:
        for number in (n for n in wording.numbers if not n.assignment.name and not n.assignment.called):
            lead = _LINK.sub("", wording.before(number).lower())
            if phrase := next((phrase for phrase in phrases if lead.endswith(f" {phrase}")), None):
                number.assignment.called = phrase


def name_by_vectors(wordings: list[Wording]) -> None:
    """After u = (x, y, z), the numbers of u(0) = (1, 2, 3) are those three's starts."""
    parts: dict[str, list[str]] = {}
    for wording in (wording for wording in wordings if wording.sentence.kind != "listing" and "=" in wording.text):
        for vector in _NAMES_A_VECTOR.finditer(wording.text):
            if names := wording.reader.listed(*vector.span(2)):
                parts[vector[1]] = [name.removesuffix("(t)") for name in names]
        for vector in (found for found in _GIVES_A_VECTOR.finditer(wording.text) if found[1] in parts):
            inside = [number.assignment for number in wording.numbers if vector.start(3) <= number.start < vector.end()]
            if len(inside) == len(parts[vector[1]]) == vector[3].count(",") + 1 and all(
                v.upper is None for v in inside
            ):
                for value, name in zip(inside, parts[vector[1]], strict=True):
                    value.name = at_start(name) if vector[2] else name


def name_by_definitions(wordings: list[Wording], glosses: Iterable[Gloss]) -> None:
    """From "k is the stiffness, which we take to be 3", and from the item "k: stiffness, 3"."""
    for gloss in (gloss for gloss in glosses if gloss.is_definition):
        wording = wordings[gloss.order]
        end = wording.position(gloss.end - 1) + 1
        number = next((number for number in wording.numbers if number.start >= end), None)
        if number is None or number.assignment.name or "=" in wording.sentence.text[gloss.start : gloss.end]:
            continue
        gap = wording.text[end : number.start]
        is_item = (
            wording.position(gloss.start) < 3
            and gap.endswith((", ", ": ", "= ", "("))
            and number is wording.numbers[-1]
        )
        is_own = (
            len(gap) < 110
            and re.fullmatch(r"[^;]*", gap)
            and "$" not in wording.sentence.text[gloss.end : number.assignment.start - 1]
        )
        is_listed = wording.text[: wording.position(gloss.start)].endswith(" and ") and " are " in gap
        if is_own and not is_listed and (is_item or wording.cues.ends("described_as", gap)):
            number.assignment.name, number.assignment.called = gloss.name, gloss.phrase


def name_run_on_rows(wordings: list[Wording]) -> None:
    """A table that was read as a paragraph: "a birth rate 0.5 per day [3] b death rate 0.1 c clutch size 4"."""
    for _, members in groupby(wordings, key=lambda wording: paragraph_of(wording.sentence.scope)):
        rows = [row for wording in members if wording.sentence.kind == "paragraph" for row in _rows_in(wording)]
        for name, words, value in rows if len({name for name, _, _ in rows}) >= FEWEST_ROWS else ():
            value.name, value.called, value.role, value.is_adopted = name, words, "parameter", True
            value.stance, value.figures, value.is_initial = "asserted", [], False


def _rows_in(wording: Wording) -> Iterator[tuple[str, str, Assignment]]:
    """Each symbol that only a noun phrase parts from the next number."""
    nameless = [number for number in wording.numbers if not number.assignment.name]
    for name, start, end in wording.symbols if nameless else ():
        number = next((number for number in wording.numbers if number.start >= end), None)
        if number not in nameless or number is None or "=" in wording.text[start:end] or not name[0].isalpha():
            continue
        gap, lead = wording.text[end : number.start], wording.text[:start]
        is_prose = wording.cues.pattern("link_words", r"\b").search(gap) or wording.cues.ends("leading_words", lead)
        is_alone = not any(end <= at < number.start for _, at, _ in wording.symbols)
        if _DESCRIPTION.fullmatch(gap) and is_alone and not is_prose and number.assignment.relation in ("=", "~"):
            yield name, gap.strip().lower(), number.assignment


def _name_in_turn(wording: Wording) -> None:
    """From "x and y are initialised to 1 and 2", and "values of 1 and 2 for a and b"."""
    nameless, text = [number for number in wording.numbers if not number.assignment.name], wording.text
    valued = {number.lead for number in wording.numbers}
    bare = [symbol for symbol in wording.symbols if symbol[1] not in valued] if nameless else []
    lists = listed([(start, end) for _, start, end in bare], text), listed([(n.start, n.end) for n in nameless], text)
    for symbol_places, number_places in product(*lists):
        symbols, numbers = [bare[at] for at in symbol_places], [nameless[at] for at in number_places]
        verb = _ARE_SET_TO.fullmatch(text, symbols[-1][2], numbers[0].start)
        if verb and verb[0] == " to " and len(numbers) == 1:
            symbols = symbols[-1:]  # "x is set to a and y to 0"
        is_set = verb and (numbers[0].assignment.is_initial or "set" in verb[0])
        is_for = len(numbers) > 1 and _ARE_FOR.fullmatch(text, numbers[-1].end, symbols[0][1])
        if len(numbers) > 1 and _RUNS_OVER.fullmatch(text, symbols[-1][2], numbers[0].start):
            for number in numbers:
                number.assignment.name, number.assignment.is_case = symbols[-1][0], True
        is_listed = len(numbers) == 1 and _is_an_entry(symbols[-1], numbers[0], wording)
        symbols = symbols[-1:] if is_listed else symbols
        if (is_set or is_for or is_listed) and len(symbols) == len(numbers):
            for (name, _, _), number in zip(symbols, numbers, strict=True):
                number.assignment.name, number.assignment.called = name, ""


def _is_an_entry(symbol: tuple[str, int, int], number: Number, wording: Wording) -> bool:
    """Of "a, 1; b, 2", of a figure's "a is raised to 2", or of "and that of y is 2"."""
    lead, joint = wording.text[: symbol[1]], wording.text[symbol[2] : number.start]
    is_itemised = joint == ", " and lead.endswith((": ", "; ")) and ";" in wording.text
    is_moved = bool(number.assignment.figures) and _MOVED_TO.fullmatch(joint) is not None
    is_spread = _LIES_WITHIN.fullmatch(joint) is not None and "±" in wording.text[number.start : number.end]
    return is_itemised or is_moved or is_spread or (joint in (" is ", " was ") and lead.endswith("that of "))


def _call_in_turn(wording: Wording) -> None:
    """In "the prey and predator densities are 4 and 2", or "length and mass are 4 and 2", each has its own words."""
    nameless = [number for number in wording.numbers if not number.assignment.name]
    for places in listed([(number.start, number.end) for number in nameless], wording.text):
        first = nameless[places[0]]
        owners = re.split(r",? and |, ", wording.before(first))[-len(places) :]
        owned = _OWNERS.search(wording.before(first))
        if owned and len(kinds := re.split(r",? and |, ", owned[2])) == len(places):
            for at, kind in zip(places, kinds, strict=True):
                nameless[at].assignment.called = f"{owned[1]} of {kind}"
        elif first.assignment.called and len(owners) == len(places) > 1 and " and " in wording.before(first)[-50:]:
            *own, head = first.assignment.called.split()
            for at, owner in zip(places[:-1], owners, strict=False):
                words = re.split(r"(?i)\b(?:the|an?|its|their|with|of) ", owner)[-1].lower().split()[-3:]
                is_elided = own and head.endswith("s") and words and not words[-1].endswith("s")
                value = nameless[at].assignment
                value.called = " ".join([words[-1], head] if is_elided else words) or value.called


def _call_by_words(wording: Wording) -> None:
    """From "prey = 10", and "and that of predators to 5"."""
    head = ""
    for number in (number for number in wording.numbers if not number.assignment.name):
        value, side = number.assignment, wording.text[number.lead : number.start]
        if word := re.fullmatch(r"([A-Za-z][a-z]{3,}) ?= ?", side):
            value.called, number.lead = value.called or word[1].lower(), number.start
        elif head and (owner := re.search(r"that of (?:the )?([a-z ]+?) (?:to|is|was|at) $", wording.before(number))):
            value.called = f"{head} of {owner[1]}"
        head = value.called.partition(" of ")[0]


def _name_the_varied(wording: Wording) -> None:
    """In a caption's "for different values of k (black, 1; red, 2)", the numbers that follow are all k's."""
    several = wording.find("several") or wording.find("varied") if wording.sentence.kind == "caption" else None
    valued = {number.lead for number in wording.numbers}
    near = [s for s in wording.symbols if several and -20 < s[1] - several.end() < 45 and s[1] not in valued]
    if len(near) == 1:
        ((name, _, end),) = near
        following = (number.assignment for number in wording.numbers if number.start >= end)
        values = list(takewhile(lambda value: value.name in (None, name) and value.relation == "=", following))
        for value in values if len(values) > 1 and len({value.unit for value in values}) == 1 else ():
            value.name, value.is_case = name, True


def _name_alike(wording: Wording) -> None:
    """In "m_1, m_2 = 2" the value is for both. So it is in "the mass and the length are 2"."""
    if len(wording.numbers) == 1 and (pair := _BOTH_ARE.search(wording.before(only := wording.numbers[0]))):
        wording.add(
            only.assignment.model_copy(update={"name": None, "called": pair[1], "source": wording.sentence.source})
        )
    for number in list(wording.numbers):
        base, _, index = (number.assignment.name or "").partition("_")
        lead = wording.text[: number.start]
        if (
            index == "2"
            and re.search(r"(?<![=\d])_\{1\}(?:, ?| and )\S_\{2\} ?= ?$", lead)
            and lead[-20:].count(lead.rpartition("_")[0][-1:] + "_") == 2
        ):
            wording.add(number.assignment.model_copy(update={"name": f"{base}_1"}))


def read_starts_at_symbols(wording: Wording) -> Iterator[Assignment]:
    """From "V is initialised to E_L"."""
    for (name, start, end), (other, at, stop) in pairwise(wording.symbols) if wording.find("start") else ():
        is_bare = "=" not in wording.text[start:end] + wording.text[at:stop]
        if is_bare and wording.is_of_the_start(at) and _ARE_SET_TO.fullmatch(wording.text, end, at) and at - end > 6:
            yield Assignment(**wording.place(start, stop), name=name, value=1, times=other, is_initial=True)


def listed(spans: list[tuple[int, int]], text: str) -> list[list[int]]:
    """The places of those that only commas and "and" part."""
    runs: list[list[int]] = []
    for at, (start, _) in enumerate(spans):
        if not at or not _JOINT.fullmatch(text, spans[at - 1][1], start):
            runs.append([])
        runs[-1].append(at)
    return runs


def _split_pairs(wording: Wording) -> None:
    """K_{1,2} = 100, 50 gives one value to each."""
    for first, second in pairwise(wording.numbers):
        name, side = first.assignment.name or "", wording.text[: first.start][-8:]
        count = sum(number.assignment.name == name for number in wording.numbers)
        if name.endswith("_12") and "1,2" in side and second.assignment.name == name and count == 2:
            first.assignment.name, second.assignment.name = f"{name[:-2]}1", f"{name[:-2]}2"


def _split_vectors(wording: Wording) -> None:
    """B = [0, 0, 1] repeats a number, so it lists components and not cases."""
    for vector in re.finditer(r"= ?[\[(][^()\[\],=]+(?:,[^()\[\],=]+){2}[\])]", wording.text):
        values = [number.assignment for number in wording.numbers if vector.start() < number.start < vector.end()]
        names = {value.name for value in values}
        if len(values) == 3 > len({value.value for value in values}) and len(names) == 1 and (name := names.pop()):
            for value, axis in zip(values, "xyz", strict=True) if name.isalpha() else ():
                value.name, value.is_case = f"{name}_{axis}", False


def _name_further_tuples(wording: Wording) -> None:
    """In "(a, b) = (1, 2), (3, 4)" the second pair has the names of the first."""
    names: list[str | None] = []
    since = 0
    for group in re.finditer(r"\([^()=a-z]+\)", wording.text) if len(wording.numbers) > 3 else ():
        inside = [number.assignment for number in wording.numbers if group.start() < number.start < group.end()]
        if len(inside) == len(names) > 1 and _NEXT_TUPLE.fullmatch(wording.text, since, group.start()):
            for value, name in zip(inside, names, strict=True):
                value.name = value.name or name
        names, since = [value.name for value in inside], group.end()


def _turn_ratios(wording: Wording) -> None:
    """Beside a figure's a = 2, the ratio a/b = 5 gives b."""
    values = [number.assignment for number in wording.numbers]
    plain = {value.name for value in values if not value.times}
    for ratio in (value for value in values if value.times and value.value and value.figures):
        if ratio.name in plain and ratio.times not in plain and "/" in wording.text:
            ratio.name, ratio.times, ratio.value = ratio.times, ratio.name, 1 / ratio.value
