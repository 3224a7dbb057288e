"""What the paper says beside a run's values that the run has made no use of. Each such sentence is a doubt."""

import math

from mobius_lib import units
from mobius_lib.artifacts.statements import Assignment, distance

from ...statements.quantities import in_si, typed
from .draft import Draft, number_of, unit_of
from .vantage import Tier


def doubt_leftovers(draft: Draft) -> None:
    subject = draft.subject
    used = {statement.order for key, statement in draft.taken.items() if key.endswith("(0)")}
    is_given = all(slot.key in subject.reading.given for slot in subject.slots)
    for condition in (condition for condition in draft.unplaced if condition.order in used and not is_given):
        remedy = f'Give each start, as in --set "{subject.slots[0].key}=0".'
        draft.doubt(condition, f"Which start is {condition.values[0]}?", remedy)
    for name in (name for name in draft.wanted if name not in subject.reading.given):
        chosen = draft.taken.get(name)
        if isinstance(chosen, Assignment) and (rival := _rival(draft, name, chosen)):
            question = f"Is {name} {typed(chosen)} or {typed(rival)}?"
            draft.doubt(rival, question, f'Choose one, as in --set "{name}={typed(rival)}".')


def doubt_variations(draft: Draft) -> None:
    """A run that is said to be "without drag" is not run with it in silence."""
    subject, tier = draft.subject, draft.vantage.tier
    for variation in (v for v in draft.vantage.by_tier(subject.statements.variations) if not v.is_compared):
        name = subject.constant_of(variation)
        taken = draft.taken.get(name or "")
        if variation.figures:
            is_open = tier(variation) <= Tier.FIGURE and not (taken and tier(taken) <= Tier.FIGURE)
        else:
            is_later = (
                taken is not None and taken.order < variation.order and distance(taken.scope, variation.scope) <= 2
            )
            is_open = (
                is_later and number_of(draft.set[name or ""]) != 0 and not subject.standing.is_displaced(variation)
            )
        if is_open and name not in subject.reading.given and (name or subject.effect_terms(variation.subject)):
            draft.doubt(variation, "Which values does that change?", "Give them under `set`, and delete this doubt.")


def doubt_mixed_units(draft: Draft) -> None:
    """Converting λ = 3.5 µm to SI is wrong if the bare force beside it is in the simulation's own units."""
    subject = draft.subject
    lines = {key: draft.set[key] for key in draft.taken if key not in subject.reading.given and key in draft.set}
    scaled = [key for key, line in lines.items() if (unit := unit_of(line)) and _is_scaled(unit)]
    inferred = subject.infer(draft.units()).dimensions if scaled else {}
    bare = [key for key, line in lines.items() if number_of(line) and not unit_of(line) and any(inferred.get(key, ()))]
    for key in bare[:1]:
        question = f"What is the unit of {key}, given that {scaled[0]} is {lines[scaled[0]].text}?"
        usual = units.display(units.si_unit(inferred[key]))
        remedy = f'Give it with its unit, as in --set "{key}={lines[key].text} {usual}".'
        draft.doubt(draft.taken[key], question, remedy)


def _is_scaled(unit: str) -> bool:
    return any(units.dimension(unit) or ()) and units.to_si(1, unit)[0] != 1


def _rival(draft: Draft, name: str, chosen: Assignment) -> Assignment | None:
    """A second value in the same paragraph, stated just as flatly: neither is one case among several."""
    if not _is_flat(draft, chosen):
        return None
    for value in (value for value in draft.values(name) if distance(value.scope, chosen.scope) <= 1):
        is_level = value.is_adopted >= chosen.is_adopted and draft.vantage.tier(value) == draft.vantage.tier(chosen)
        is_alike = units.dimension(value.unit) == units.dimension(chosen.unit)
        is_other = is_alike and not math.isclose(in_si(value), in_si(chosen), rel_tol=0.01)
        if is_other and is_level and _is_flat(draft, value):
            return value
    return None


def _is_flat(draft: Draft, value: Assignment) -> bool:
    return draft.subject.statements.sentence(value).kind == "paragraph" and not value.is_case and not value.figures
