"""Where each unknown starts, by the names and formulae that the paper gives."""

import re
from functools import lru_cache

import sympy

from mobius_lib.artifacts.recipe import Line
from mobius_lib.artifacts.statements import Assignment, Formula, Statement
from mobius_lib.maths import forms, plain
from mobius_lib.maths.shapes import nodes
from mobius_lib.units.flat import flatten

from ...statements.quantities import in_si, typed
from ...symbols.spellings import generic_spellings, initial_spellings, rate_spellings
from .draft import Draft, Offer, derived, guessed, in_radians, line_of, number_of, said
from .guesses import guess_start
from .motion import worded_starts
from .shows import observations
from .sides import Slot, slot_of, symbol_of
from .subject import Subject
from .vantage import Tier

# With no unit an angle is in radians, but one of many turns was more likely meant in degrees.
WIDEST_BARE_ANGLE = 10
_FROM = re.compile(r"(?<!away )(?<!far )from \$[^$]*$")


def add_starts(draft: Draft) -> None:
    subject = draft.subject
    opening = draft.set.get(f"{subject.axis}_start")
    worded = worded_starts(draft) if subject.slots else {}
    for slot in subject.slots:
        named = start_values(subject, slot, number_of(opening) if opening else None)
        numbers = draft.vantage.by_tier([*named, *(own for own in draft.vantage.case if own.name == slot.key)])[:1]
        stated, formulae = [Offer(value, _line(value, slot, subject)) for value in numbers], _formulae(draft, slot)
        # A marked spelling, as x_0, may be something else, so an outright x(0) = A goes before it.
        is_marked = any("(" not in (value.name or "") and not value.is_initial for value in numbers)
        offers = [*formulae, *stated] if is_marked else [*stated, *formulae]
        offer = draft.best([*offers, *([worded[slot]] if slot in worded else []), *_uncued(draft, slot)])
        if offer is None or draft.vantage.tier(offer.statement) >= Tier.SIBLING:
            offer = _drawn(draft, slot, (number_of(opening) or 0) if opening else 0) or offer
        offer = offer or _first_term(draft, slot) or guess_start(draft, slot)
        draft.take(slot.key, offer)
        if offer and _has_delay(subject) and _is_history(subject, offer.statement):
            draft.take(f"{slot.name}({subject.axis}<0)", offer)
    _scale_shares(draft)
    _add_remainder(draft)
    _add_recovered(draft)


def _first_term(draft: Draft, slot: Slot) -> Offer | None:
    """A map that "begins at x_1 = 0.2" counts its steps from 1."""
    subject, name, key = draft.subject, f"{slot.name}_1", f"{draft.subject.axis}_start"
    is_counted = subject.is_stepped and len(subject.slots) == 1 and name not in subject.names and key not in draft.set
    if not is_counted or not (values := [value for value in draft.values(name) if value.is_initial]):
        return None
    draft.write(key, derived("1", values[0].source, f"the paper starts from {name}"), values[0])
    return Offer(values[0], line_of(values[0]))


def _scale_shares(draft: Draft) -> None:
    """Where the equations count people, a start of 1% is a share of their N."""
    for key in (slot.key for slot in draft.subject.slots if slot.key in draft.set and "N" in draft.wanted):
        if draft.set[key].text.endswith("%") and "S" in draft.subject.found.unknowns:
            draft.set[key] = draft.set[key].model_copy(update={"text": f"{number_of(draft.set[key])}*N"})


def _add_remainder(draft: Draft) -> None:
    """In "10 infected, and everybody else susceptible", the susceptible make up the population."""
    subject, keys = draft.subject, {slot.name: slot.key for slot in draft.subject.slots}
    seed = draft.taken.get(keys.get("I", ""))
    totals = [name for name in ("N", *subject.symbols.named("head_count", subject.scope)) if draft.values(name)]
    if not seed or "S" not in keys or keys["S"] in draft.set:
        return
    if keys.get("N") in draft.set:
        total = keys.pop("N")
    elif "N" not in subject.names and 0 < (number_of(draft.set[keys["I"]]) or 0) < 1:
        total = "1"
    elif totals:
        total = totals[0] if totals[0] in draft.set else typed(draft.values(totals[0])[0])
    else:
        return
    lines = {key: derived("0", seed.source, "nobody is in it yet") for key in keys.values() if key not in draft.set}
    others = [key for key in keys.values() if key in draft.set]
    lines[keys["S"]] = derived(" - ".join([total, *others]), seed.source, "the rest are susceptible")
    is_said = subject.phrases.has("remainder", subject.statements.sentence(seed).text)
    for key, line in lines.items():
        draft.write(key, line if is_said else guessed(line, "the rest of the population is taken as susceptible"), seed)


def _add_recovered(draft: Draft) -> None:
    """An epidemic whose starts leave out only the recovered: of shares they are the rest, and else nobody."""
    keys = {slot.name.upper(): slot.key for slot in draft.subject.slots}
    lacking = [name for name, key in keys.items() if key not in draft.set]
    if lacking == ["R"] and {"S", "I"} <= keys.keys() and (seed := draft.taken.get(keys["I"])):
        sizes = [number_of(draft.set[key]) for name, key in keys.items() if name != "R"]
        total = sum(size or 0 for size in sizes)
        rest = f"{1 - total:.12g}" if None not in sizes and 0.5 < total < 1 else "0"
        draft.write(keys["R"], guessed(said(rest, seed), "the paper gives the other compartments' starts"), seed)


def _drawn(draft: Draft, slot: Slot, opening: float) -> Offer | None:
    """Where the figure's curves of an unknown all begin. Ink gives few digits, so it remains a guess."""
    subject = draft.subject
    begun = {
        start.value: seen
        for seen in observations(draft.vantage)
        for start in seen.starts
        if subject.name_of(seen.against) == subject.axis and start.at == opening
        if (subject.name_of(start.legend) or subject.name_of(seen.shown[0])) == slot.primed
    }
    if len(begun) != 1:
        return None
    ((text, seen),) = begun.items()
    text = text if draft.units() else text.partition(" ")[0]
    return (
        Offer(seen, guessed(said(text, seen), "the paper's curve begins there"))
        if number_of(said(text, seen))
        else None
    )


def _is_history(subject: Subject, statement: Statement) -> bool:
    return subject.phrases.has("history", flatten(subject.statements.sentence(statement).text).text)


def _uncued(draft: Draft, slot: Slot) -> list[Offer]:
    """The one value that the unknown is given beside the system, in a sentence that tells of no event."""
    eventful = {event.order for event in draft.subject.statements.events if not event.is_hinted}
    values = [value for name in rate_spellings(*slot) for value in draft.values(name) if draft.is_beside(value)]
    values = [
        value for value in values if value.role == "parameter" and value.order not in eventful and not value.is_case
    ]
    reason = "the paper doesn't say outright that this is the start"
    return [Offer(value, guessed(line_of(value), reason)) for value in values if len(values) == 1]


@lru_cache(maxsize=256)
def start_values(subject: Subject, slot: Slot, opening: float | None = None) -> list[Assignment]:
    """Every number that the paper gives for a start, under whichever name, the plainest spellings first."""
    aliases, constants = subject.aliases(slot), subject.found.constants
    points = [f"{opening or 0:g}", "0", f"{subject.axis}_0"]

    def of(names: list[str]) -> list[Assignment]:
        values = (
            v for name in dict.fromkeys(names) for v in subject.symbols.values(name, subject.scope, subject.names)
        )
        return [value for value in values if value.name or value.is_initial]

    direct = of([f"{alias.primed}({point})" for point in points for alias in aliases])
    plain_names = [
        spelling
        for alias in aliases
        for spelling in (*rate_spellings(*alias), *(f"{alias.primed}({at})" for at in (subject.axis, "s", "theta")))
    ]
    marked = [spelling for alias in aliases for spelling in initial_spellings(*alias)]
    marked = [name for name in marked if of([name]) and _marks_a_start(subject, name)]
    if slot.order == 1 and len(subject.found.unknowns) == 1:
        speed = "omega" if subject.is_angular(slot) else "v"
        plain_names += [speed] * (speed not in subject.names)
        direct += of([f"{speed}(0)"])
        marked += [name for name in [f"{speed}_0"] if name not in constants and _marks_a_start(subject, name)]
    if slot.order == 1 and (part := re.fullmatch(r"[rx]_([xyz])", slot.name)):
        plain_names.append(f"v_{part[1]}")
    unmarked = [value for value in of(plain_names) if _is_said_of_the_start(subject, value, opening)]
    # A paper that writes R(0) outright, with another number, means something else by R_0.
    is_other = direct and not {value.value for value in direct} & {value.value for value in of(marked)}
    others = [value for value in of(marked) if value.is_initial or not is_other]
    return subject.symbols.ranked([*direct, *unmarked], subject.scope, _start_names(subject)) + others


def _start_names(subject: Subject) -> set[str]:
    return {*subject.names, *(slot.key for slot in subject.slots)}


def _is_said_of_the_start(subject: Subject, value: Assignment, opening: float | None) -> bool:
    statements = subject.statements
    beside = statements.values_in(value.order)
    times = [in_si(other) for other in beside if other.name == subject.axis and other.relation == "="]
    if value.is_initial or (opening is not None and opening in times):
        return True
    text = statements.sentence(value).text
    if (value.name or "").endswith(")"):
        return _is_history(subject, value)
    # A whole state in one sentence is a start, even where the cue came a sentence or two earlier.
    named = {other.name for other in beside if other.relation in ("=", "~") and other.upper is None}
    is_whole = named >= set(subject.found.unknowns) and len(named & subject.names) > 1
    earlier = (sentence.text for sentence in statements.sentences[max(0, value.order - 3) : value.order + 1])
    first = min(
        (other for other in beside if other.name in subject.found.unknowns), key=lambda v: v.start, default=value
    )
    is_cued = subject.phrases.has("start", " ".join(earlier)) or _FROM.search(statements.lead_in(first)) is not None
    return is_whole and is_cued and not subject.phrases.has("not_a_start", text)


def _marks_a_start(subject: Subject, name: str) -> bool:
    """R_0 beside R, and omega_0 beside omega, are often something else."""
    values = subject.symbols.stated(name, subject.scope)
    called = " ".join([*subject.symbols.glosses(name, subject.scope)[:3], *(value.called for value in values)])
    if subject.phrases.has("start", called):
        return True
    groups = (set(forms.names(relation.rhs)) for _, relation in subject.asserted([name]) if not relation.rhs.is_Add)
    is_a_group = any(len(group) > 1 and group <= set(subject.found.constants) for group in groups)
    is_cued = any(value.is_initial for value in values)
    mark, unknowns = name.rpartition("_")[2], subject.found.unknowns
    is_shared = mark != "c" and sum(f"{other}_{mark}" in subject.symbols.valued_names for other in unknowns) > 2
    is_plain = ("0" in name or "_init" in name or is_shared) and name not in subject.found.constants
    return (
        (is_plain or (is_cued and name not in subject.found.constants))
        and not is_a_group
        and not subject.phrases.has("not_a_start", called)
    )


def _line(value: Assignment, slot: Slot, subject: Subject) -> Line:
    is_angle = subject.is_angular(slot) and slot in subject.places
    if is_angle and value.unit == "1" and abs(value.value) >= WIDEST_BARE_ANGLE:
        return guessed(line_of(value), "it has no unit, so it is taken in radians, though degrees may be meant")
    return line_of(in_radians(value) if slot.order or subject.is_angular(slot) else value)


def _formulae(draft: Draft, slot: Slot) -> list[Offer]:
    """From `x(0) = A`, `S(0) = N - I(0)`, or the whole state as a vector, where each name has a value."""
    subject = draft.subject
    offers: list[Offer] = []
    names = {
        *subject.vectors,
        f"{slot.name}_0",
        *generic_spellings(slot.name),
        *(alias.name for alias in subject.aliases(slot)),
    }
    for formula, relation in (entry for entry in subject.asserted(names) if entry[1].sign == "="):
        side = _side_for(slot, relation.lhs, relation.rhs, subject)
        if slot_of(relation.lhs) == slot and not formula.display and not relation.rhs.is_number:
            is_cued = subject.phrases.ends("start_place", subject.statements.lead_in(formula))
            side = relation.rhs if is_cued else side
        if side is not None and not (side.is_number and side == relation.rhs and _is_assigned(formula, slot, subject)):
            offers += [Offer(formula, said(text, formula)) for text in [_start_formula(side, slot, draft)] if text]
    return offers


def _is_assigned(formula: Formula, slot: Slot, subject: Subject) -> bool:
    """Whether its number is read already, with its unit."""
    return any(value.order == formula.order for value in start_values(subject, slot))


def _marked(subject: Subject) -> dict[str, Slot]:
    names = {f"{slot.name}_0": slot for slot in subject.slots if not slot.order}
    return {name: slot for name, slot in names.items() if name not in subject.found.constants}


def _side_for(slot: Slot, lhs: sympy.Expr, rhs: sympy.Expr, subject: Subject) -> sympy.Expr | None:
    target = _start_of(lhs) or _marked(subject).get(str(lhs))
    if target in subject.aliases(slot) and rhs.func not in (forms.group, forms.interval):
        return rhs if not lhs.is_Symbol or _marks_a_start(subject, str(lhs)) else None
    if target and target.order == slot.order and target.name in generic_spellings(slot.name):
        return rhs.xreplace({sympy.Symbol(target.name[-1]): sympy.Integer(slot.name[-1])})
    name = (
        target.name
        if target
        else str(symbol_of(lhs)).removesuffix("_0")
        if str(symbol_of(lhs)).endswith("_0")
        else None
    )
    is_state = lhs.has(forms.vec) and name and not any(other.startswith(f"{name}_") for other in subject.found.unknowns)
    point = next(iter([*nodes(rhs, forms.group), *nodes(rhs, forms.interval)]), None) if is_state else None
    return point.args[subject.slots.index(slot)] if point and len(point.args) == len(subject.slots) else None


def _start_formula(side: sympy.Expr, slot: Slot, draft: Draft) -> str | None:
    subject, marked = draft.subject, _marked(draft.subject)
    others = {call: _start_of(call) for call in nodes(side, forms.call)}
    others |= {symbol: marked[symbol.name] for symbol in side.free_symbols if symbol.name in marked}
    if not all(other in subject.slots and other != slot for other in others.values()):
        return None
    side = side.xreplace({node: sympy.Symbol(other.key) for node, other in others.items() if other})
    return plain.to_text(side) if draft.can_work_out(side) else None


def _start_of(side: sympy.Expr) -> Slot | None:
    if side.func != forms.call or len(side.args) != 2:
        return None
    point = side.args[1].rhs if isinstance(side.args[1], sympy.Eq) else side.args[1]
    return slot_of(side.args[0]) if point == 0 or str(point) == "t_0" else None


def _has_delay(subject: Subject) -> bool:
    calls = (call for pair in subject.equations for side in pair for call in side.atoms(forms.call))
    return any(str(call.args[0]) in subject.found.unknowns and call.args[-1].is_Add for call in calls)
