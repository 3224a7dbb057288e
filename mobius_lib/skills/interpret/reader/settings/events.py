"""The paper's events as a recipe's changes and stops. One that can't be placed becomes a doubt."""

import re

from mobius_lib.artifacts.recipe import Change, Line
from mobius_lib.artifacts.statements import Event

from ...statements.quantities import in_si, written
from .draft import Draft, derived, free_names, number_of, said
from .sides import Slot
from .subject import Subject
from .vantage import Tier

_REMEDY = "Say what happens under `events` in the recipe, as in {when: t = 5, then: {k: 0}}, and delete this doubt."


def add_events(draft: Draft) -> None:
    subject = draft.subject
    events = [event for event in draft.vantage.worded(subject.statements.events) if _bears_on_the_run(event, draft)]
    # Papers state a floor once, for all their runs.
    floors = [
        e for e in subject.statements.events if e.stance == "asserted" and subject.phrases.has("floor", e.subject)
    ]
    events += [event for event in floors[:1] if event not in events]
    impacts, resets, switches, stops = (
        [event for event in events if event.kind == kind] for kind in ("impact", "reset", "switch", "stop")
    )
    if impacts and subject.speeds:
        _add_impacts(draft, impacts)
    if resets:
        _add_reset(draft, resets)
    for event in switches if subject.is_timed or subject.is_stepped else ():
        _add_switch(draft, event)
    draft.settings.stop += [said(when, event) for event in stops if (when := _stop(event, subject))][:1]
    for change in draft.settings.events:
        level = Line(text=re.split("[<>=]+|every", change.when.text)[-1].strip())
        for name in (name for line in (level, *change.then.values()) for name in free_names(line)):
            draft.need(name)


def _bears_on_the_run(event: Event, draft: Draft) -> bool:
    tier = draft.vantage.tier(event)
    if tier in (Tier.EARLIER_PANEL, Tier.LATER_PANEL) or draft.vantage.is_of_another_figure(event):
        return False
    if event.is_hinted:
        limits = (draft.taken.get(f"{draft.subject.axis}_{side}") for side in ("start", "end"))
        return draft.is_beside(event) and not any(limit and limit.order == event.order for limit in limits)
    return tier < Tier.PAPER or draft.is_beside(event, reach=2)


def _unexplained(draft: Draft, event: Event) -> None:
    draft.doubt(event, "This run leaves that out. What changes, and when?", _REMEDY)


def _coordinates(subject: Subject) -> list[Slot]:
    return [slot for slot in subject.places if subject.rate_of(slot.name)]


def _add_impacts(draft: Draft, impacts: list[Event]) -> None:
    """The place and the rule may stand in different sentences."""
    subject, first = draft.subject, impacts[0]
    walls = list(dict.fromkeys(event.when for event in impacts if event.when and subject.slot(event.when.split()[0])))
    if not walls and any(event.subject for event in impacts) and (upright := subject.upright(_coordinates(subject))):
        walls = [f"{upright.name} = 0"]
    factors = [event.factor for event in impacts if event.factor]
    factors += [f"-{name}" for name in subject.symbols.named("restitution", subject.scope)]
    stated = draft.vantage.worded(subject.statements.assignments, 2)
    factors += [written(-in_si(value)) for value in stated if subject.phrases.has("restitution", value.called)]
    if not walls or not factors:
        return _unexplained(draft, first)
    for name, _, level in (wall.split(" ", 2) for wall in walls):
        if (rate := subject.rate_of(name)) is None:
            return _unexplained(draft, first)
        start = number_of(draft.set.get(Slot(name, 0).key, Line(text="0"))) or 0
        when = said(f"{name} {'<' if start >= (number_of(Line(text=level)) or 0) else '>'} {level}", first)
        draft.settings.events.append(Change(when=when, then={rate.primed: said(f"{factors[0]}*{rate.primed}", first)}))


def _add_reset(draft: Draft, resets: list[Event]) -> None:
    """With no printed condition, the first unknown meets the one symbol that the paper calls a threshold."""
    subject = draft.subject
    triggered = [event for event in resets if event.when and subject.slot(event.subject)]
    first = triggered[0].subject if triggered else subject.found.unknowns[0]
    changes = (
        (subject.slot(name or first), said(text, event)) for event in resets[::-1] for name, text in event.then.items()
    )
    then = {slot.primed: line for slot, line in changes if slot}
    thresholds = [name for name in subject.symbols.named("threshold", subject.scope) if name != first]
    thresholds = [name for name in thresholds if name in subject.found.unknowns] or thresholds
    if then and triggered:
        draft.settings.events.append(Change(when=said(triggered[0].when or "", triggered[0]), then=then))
    elif then and len(thresholds) == 1:
        when = derived(f"{first} >= {thresholds[0]}", resets[0].source, f"{thresholds[0]} is called the threshold")
        draft.settings.events.append(Change(when=when, then=then))
    elif then or triggered:
        _unexplained(draft, (triggered or resets)[0])


def _target(subject: Subject, words: str) -> str | None:
    """The constant or unknown that a symbol or a phrase names."""
    if slot := subject.slot(words):
        return slot.primed
    if words in subject.found.constants:
        return words
    named = subject.described(words, [*subject.found.constants, *subject.found.unknowns])
    return named[0] if len(named) == 1 else None


def _subject_of(event: Event, subject: Subject) -> str | None:
    if re.match(r"(?:At .{1,20})?\b[Ii]t is ", event.subject):
        earlier = [value.name for value in subject.statements.values_in(event.order - 1)]
        return earlier[0] if len(earlier) == 1 and earlier[0] in subject.found.constants else None
    return _target(subject, event.subject)


def _add_switch(draft: Draft, event: Event) -> None:
    subject, target = draft.subject, _subject_of(event, draft.subject)
    is_foreign = event.subject.isidentifier() and event.subject not in (*subject.found.constants, target)
    then = {_target(subject, name) if name else target: text for name, text in event.then.items()}
    if is_foreign and not any(then) and (event.is_hinted or event.subject in subject.found.defined):
        return  # It is about something else, or the equations already say so.
    if event.factor or event.step:
        then = {
            target: f"{event.factor}*{target}"
            if event.factor
            else f"{target} + {number_of(Line(text=event.step or ''))}"
        }
    is_of_the_speed = subject.speeds and not any(then) and subject.phrases.has("velocity", event.subject)
    if event.is_hinted and (is_of_the_speed or any(name and subject.slot(name) for name in then)):
        return  # It reports where the run has got to.
    lines = {name: said(text, event) for name, text in then.items() if name and (text != "on" or name in draft.set)}
    if not (event.time or event.every) or not lines or len(lines) < len(then):
        return _unexplained(draft, event)
    for name in [name for name, line in lines.items() if line.text == "on"]:
        lines[name], draft.set[name] = draft.set[name], derived("0", event.source, "it is switched on later")
    when = said(f"every {event.every}" if event.every else f"{subject.axis} = {event.time}", event)
    if not any((known.when.text, known.then.keys()) == (when.text, lines.keys()) for known in draft.settings.events):
        draft.settings.events.append(Change(when=when, then=lines))


def _stop(event: Event, subject: Subject) -> str | None:
    if event.when and subject.slot(event.when.split()[0]):
        return event.when
    if subject.phrases.has("ground", event.subject) and (upright := subject.upright(_coordinates(subject))):
        return f"{upright.name} < 0"
    if subject.phrases.has("vanishing", event.subject) and (
        slot := subject.slot(_target(subject, event.subject) or "")
    ):
        return f"{slot.primed} < 0"
    is_halted = subject.phrases.has("halting", event.subject) and len(subject.speeds) == 1
    return f"{subject.speeds[0].primed} = 0" if is_halted else None
