"""Starts that name no unknown: which slot each word or measure is meant for."""

import re
from collections.abc import Iterator
from itertools import groupby

from mobius_lib import units
from mobius_lib.artifacts.recipe import Line
from mobius_lib.artifacts.statements import Assignment, Condition, Statement
from mobius_lib.maths import forms

from ...statements.quantities import kind_of, written
from ...symbols.descriptions import content_words
from .draft import Draft, Offer, derived, guessed, number_of, said, unit_of
from .launch import launch
from .sides import Slot
from .subject import Subject


def worded_starts(draft: Draft) -> dict[Slot, Offer]:
    """Of one sentence, what is measured goes before what is only said to be at rest or at the origin."""
    subject = draft.subject
    conditions = [
        condition
        for condition in draft.vantage.worded(subject.statements.conditions)
        if (condition.is_cued or draft.is_beside(condition)) and not draft.has_taken(condition)
        if subject.statements.sentence(condition).kind != "listing"
    ]
    conditions.sort(key=lambda condition: not condition.is_cued)
    starts = launch(draft, conditions)
    if starts:
        conditions = [condition for condition in conditions if kind_of(condition.unit) not in ("speed", "angle")]
    for _, members in groupby(conditions, key=lambda condition: condition.order):
        for condition in sorted(members, key=lambda condition: (condition.kind != "level", not condition.values)):
            read = {slot: _hedged(line, condition) for slot, line in _read(condition, draft).items()}
            starts = {slot: Offer(condition, line) for slot, line in read.items()} | starts
            if not read and condition.is_cued and subject.speeds and _is_of_the_motion(condition, subject):
                draft.unplaced.append(condition)
    return _free_coordinates(starts, subject) | starts


def starts_as_values(draft: Draft) -> Iterator[tuple[str, Assignment]]:
    """Those of a figure, or of a sentence that gives several, so that each can be a run: "from (1, 0) and (2, 0)"."""
    subject = draft.subject
    cued = [c for c in subject.statements.conditions if c.is_cued and c.kind in ("point", "measure")]
    for _, members in groupby((c for c in cued if c.stance == "asserted"), key=lambda condition: condition.order):
        read = [(slot, line, c) for c in members for slot, line in _each_start(c, draft) if line.origin == "paper"]
        is_several = len({slot for slot, _, _ in read}) < len(read)
        for turn, (slot, line, condition) in enumerate(read):
            if condition.figures or is_several:
                place = {field: getattr(condition, field) for field in Statement.model_fields}
                place["start"] += turn
                if number_of(line) is not None:
                    number, unit = float(line.text.split()[0]), unit_of(line) or "1"
                    yield slot.key, Assignment(**place, name=slot.key, value=number, unit=unit, is_initial=True)


def _each_start(condition: Condition, draft: Draft) -> list[tuple[Slot, Line]]:
    """A lone unknown has no point, so a list of numbers is of its several starts."""
    slots = draft.subject.slots
    if condition.kind == "point" and len(slots) == 1 and "(" not in condition.words[-2:]:
        return [(slots[0], said(value, condition)) for value in condition.values]
    return list(_read(condition, draft).items())


def _hedged(line: Line, condition: Condition) -> Line:
    return line if condition.is_cued else guessed(line, "the paper doesn't say outright that this is the start")


def _free_coordinates(starts: dict[Slot, Offer], subject: Subject) -> dict[Slot, Offer]:
    """Nothing depends on how far along the ground a ball is thrown from."""
    if not starts or len(subject.places) < 2:
        return {}
    used = {name for _, rhs in subject.equations for name in forms.names(rhs)}
    statement = next(iter(starts.values())).statement
    offer = Offer(statement, derived("0", statement.source, "no law depends on it, so it is measured from the start"))
    return {slot: offer for slot in subject.places if slot.name not in used and slot != subject.upright(subject.places)}


def _read(condition: Condition, draft: Draft) -> dict[Slot, Line]:
    subject = draft.subject
    if condition.kind == "point":
        return _point(condition, subject)
    if condition.kind == "measure":
        return {slot: _signed(condition, slot, draft) for slot in _measured(condition, draft)}
    if condition.kind == "level":
        return _level(condition, condition.called, subject)
    if condition.kind == "rest" and not subject.speeds:
        resting = _level(condition, "resting", subject).items()
        return {slot: guessed(line, "the paper says only that it starts at rest") for slot, line in resting}
    return {slot: said("0", condition) for slot in _zeros(condition, subject)}


def _level(condition: Condition, words: str, subject: Subject) -> dict[Slot, Line]:
    """At the one constant whose gloss has all of the words."""
    stems = {word[:4] for word in content_words(words, {}) if word not in ("value", "level", "state")}
    glosses = {name: content_words(subject.gloss(name), {}) for name in subject.found.constants}
    levels = [name for name, gloss in glosses.items() if stems and stems <= {word[:4] for word in gloss}]
    slots = subject.places if len(subject.places) == 1 else _described(condition.words, subject.places, subject)
    if len(levels) != 1 or len(slots) != 1:
        return {}
    return {slots[0]: said("*".join([*(share for share in condition.values if share != "1"), *levels]), condition)}


def _point(condition: Condition, subject: Subject) -> dict[Slot, Line]:
    """Read in the order of the equations, where that leaves no doubt."""
    if subject.phrases.has("velocity", condition.words):
        state = subject.speeds
    elif len(condition.values) == len(subject.places) or (
        len(subject.places) > 1 and any(s.order for s in subject.slots)
    ):
        state = subject.places
    else:
        state = subject.slots
    if len(state) != len(condition.values):
        return {}
    return {slot: said(value, condition) for slot, value in zip(state, condition.values, strict=True)}


def _zeros(condition: Condition, subject: Subject) -> list[Slot]:
    match condition.kind:
        case "rest":
            return subject.speeds
        case "zero":
            return subject.slots
        case "origin" if "origin" in condition.words[:20]:
            return subject.places
        case "origin":
            return [slot for slot in subject.places if slot == subject.upright(subject.places)]
        case "equilibrium" if subject.speeds and _rests_at_zero(subject):
            return subject.places
        case "empty" if "current" in condition.words[:12] and subject.speeds and subject.places[0].name in "qQ":
            return subject.speeds
        case "empty" if len(subject.places) == 1:
            return subject.places
        case "empty":
            return _described(condition.words.replace("uncharged", "charge"), subject.slots, subject)
    return []


def _rests_at_zero(subject: Subject) -> bool:
    """Whether no term of its laws is free of the unknowns."""
    varying = {*subject.found.unknowns, *subject.found.defined, *subject.found.axes}
    sides = (side for pair in subject.equations[: len(subject.found.laws)] for side in pair)
    terms = (term for side in sides for term in side.expand().as_ordered_terms())
    return all(term == 0 or varying & set(forms.names(term)) for term in terms)


def _is_of_the_motion(condition: Condition, subject: Subject) -> bool:
    """False for the length in "it is released on a string of length 2 m"."""
    is_kinematic = any(
        subject.phrases.has(kind, condition.called) for kind in ("position", "velocity", "angle", "excursion")
    )
    return kind_of(condition.unit) is not None and (not condition.called or is_kinematic or bool(condition.direction))


def _measured(condition: Condition, draft: Draft) -> list[Slot]:
    """By the unknowns' glosses, or else by the kind of its unit."""
    subject, kind, dimension = draft.subject, kind_of(condition.unit), units.dimension(condition.unit)
    if condition.unit == "1" and condition.is_cued and len(subject.speeds) == 1 == len(subject.places):
        for called, slots in (("velocity", subject.speeds), ("position", subject.places), ("angle", subject.places)):
            if subject.phrases.has(called, condition.called) and subject.rate_of(subject.places[0].name):
                return slots
    inferred = subject.infer(draft.units()).dimensions if draft.units() and condition.unit != "1" else {}
    fitting = [slot for slot in subject.slots if slot.order or inferred.get(slot.name) in (None, dimension)]
    if kind:
        fitting = [slot for slot in fitting if subject.is_velocity(slot) == (kind in ("speed", "spin"))]
    levels = [slot for slot in fitting if not slot.order]
    is_of_another = subject.speeds or (
        len(levels) == 1 and re.search(r" of (?:the|its|their) | conf| CI\b", condition.words)
    )
    if condition.unit == "%" and is_of_another:
        return []  # It is a share of something else.
    if len(named := [slot for slot in levels if f"({slot.name})" in condition.words]) == 1 and not kind:
        return named
    for words in (condition.called, f"{condition.called} {condition.words}"):
        if len(described := _described(words, levels, subject)) == 1:
            return described
    if _is_of_the_motion(condition, subject):
        return _along(condition, [s for s in fitting if subject.is_angular(s) == (kind in ("angle", "spin"))], subject)
    if kind or subject.described(condition.called, subject.found.constants):
        return []
    if condition.unit == "1":
        is_of_all = len(subject.slots) == 1 or subject.phrases.has("all_alike", condition.words)
        is_a_start = subject.phrases.has("start_value", condition.words) or subject.phrases.opens(
            "start_noun", condition.called
        )
        return levels if is_of_all and is_a_start else []
    usual = subject.symbols.rules.get("usual_units", {})
    if not condition.is_cued and any(gloss.order == condition.order for gloss in subject.statements.glosses):
        return []  # The sentence is about the symbols that it describes.
    is_alone = len(subject.slots) == 1 and condition.is_cued and (dimension is not None or draft.is_beside(condition))
    lettered = [slot for slot in levels if slot.name in usual and units.dimension(usual[slot.name]) == dimension]
    forced = lettered or [slot for slot in levels if slot.name in inferred or is_alone]
    return forced if len(forced) == 1 else []


def _along(condition: Condition, slots: list[Slot], subject: Subject) -> list[Slot]:
    upright = subject.upright(slots)
    if len(slots) > 1 and upright and condition.direction:
        slots = [slot for slot in slots if (slot == upright) == (condition.direction in ("up", "down"))]
    is_height = condition.direction == "up" and kind_of(condition.unit) == "length"
    return slots if len(slots) == 1 and not (is_height and subject.means(slots[0].name, "downward")) else []


def _described(words: str, slots: list[Slot], subject: Subject) -> list[Slot]:
    return [Slot(name, 0) for name in subject.described(words, [slot.name for slot in slots if not slot.order])]


def _signed(condition: Condition, slot: Slot, draft: Draft) -> Line:
    subject, text, direction = draft.subject, condition.values[0], condition.direction
    if direction == "inward":
        places = [value.value for place in subject.places for value in draft.values(place.key)[:1]]
        direction = "right" if places and places[0] < 0 else "left"
    if direction in ("up", "down") and not kind_of(condition.unit):
        return _offset(condition, draft)
    if "rev" in condition.unit or "cycle" in condition.unit:
        in_radians = units.to_si(float(text.split()[0]), condition.unit, angular=True)
        return derived(written(*in_radians), condition.source, "a revolution is 2π radians")
    is_downward = subject.means(slot.name, "downward")
    is_upward = subject.means(slot.name, "upright") or (slot.name[-1] in "yzh" and not is_downward)
    if is_upward and not direction and kind_of(condition.unit) == "speed" and text[0] != "-" and slot.order:
        return guessed(said(text, condition), "the paper doesn't say whether it is up or down")
    is_reversed = direction == "left" or (direction == "down" and is_upward) or (direction == "up" and is_downward)
    return said(f"-{text}".removeprefix("--") if is_reversed and kind_of(condition.unit) else text, condition)


def _offset(condition: Condition, draft: Draft) -> Line:
    """In "60 K above room temperature", the room's is the one constant of that kind, if the system has any."""
    line, known = said(condition.values[0], condition), draft.units()
    levels = [name for name, unit in known.items() if units.dimension(unit) == units.dimension(condition.unit)]
    if len(levels) == 1 and draft.subject.phrases.has("relative_to", condition.words):
        return said(f"{levels[0]} {'+' if condition.direction == 'up' else '-'} {number_of(line)}", condition)
    return guessed(line, "it may be measured from another value") if levels else line
