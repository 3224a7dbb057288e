"""Where a run's axis starts and ends."""

import re
from collections.abc import Iterator

from mobius_lib import units
from mobius_lib.artifacts.recipe import Line
from mobius_lib.artifacts.statements import Assignment, Extent, Statement, distance
from mobius_lib.maths import forms, plain

from ...statements.extents import SNAPSHOT, UNNAMED
from ...statements.plots import PICTURED
from ...statements.quantities import is_time, typed, written
from .counts import in_periods, in_steps
from .draft import Draft, Offer, derived, line_of, number_of, said, unit_of
from .subject import Subject
from .vantage import Tier

_ENDS = ("end", "max", "f", "final", "fin", "stop", "tot", "total", "sim")
_MANY_TIMES = 20


def add_opening(draft: Draft) -> None:
    """The start of the axis, which the unknowns' starts depend on."""
    offer = draft.best([offer for offer in _openings(draft) if draft.vantage.tier(offer.statement) < Tier.SIBLING])
    if offer and number_of(offer.line) != 0:
        draft.take(f"{draft.subject.axis}_start", offer)


def add_end(draft: Draft) -> None:
    opening = draft.set.get(f"{draft.subject.axis}_start")
    first = (number_of(opening) or 0) if opening else 0
    later = [offer for offer in _ends(draft, first) if (end := number_of(offer.line)) is None or end > first]
    if len(draft.subject.found.axes) > 1:
        later = _without_counts(later)
    key = f"{draft.subject.axis}_end"
    later.sort(key=lambda offer: _remoteness(offer.statement, draft))
    draft.take(key, draft.best([offer for offer in later if draft.vantage.tier(offer.statement) < Tier.SIBLING]))
    if key not in draft.set and draft.vantage.figure and (offer := _of_a_sibling(draft, first)):
        draft.take(key, offer)
    if key in draft.taken and draft.vantage.tier(draft.taken[key]) > Tier.PARAGRAPH:
        draft.take(key, _further_in_its_picture(draft, draft.set[key]))


def _remoteness(statement: Statement, draft: Draft) -> tuple[bool, bool]:
    """Of the paper's spans, one beside the run's values comes first, and then one that it is said to be solved over."""
    if draft.vantage.tier(statement) != Tier.PAPER:
        return False, False
    return not draft.is_beside(statement), not isinstance(statement, Extent) or statement.is_window


def _further_in_its_picture(draft: Draft, usual: Line) -> Offer | None:
    """A span that is said elsewhere doesn't cut a figure short."""
    subject, end = draft.subject, number_of(usual) or 0
    for extent in draft.vantage.by_tier(extent for extent in subject.statements.extents if extent.of == PICTURED):
        line = said(extent.last, extent, "as far as the paper's plot goes")
        is_ours = draft.vantage.tier(extent) <= Tier.FIGURE and subject.name_of(extent.axis) == subject.axis
        if is_ours and bool(unit_of(line)) == bool(unit_of(usual)) and end < (number_of(line) or 0) < _MANY_TIMES * end:
            return Offer(extent, line)
    return None


def _without_counts(ends: list[Offer]) -> list[Offer]:
    """A field's plot that goes many times further than any span in words counts steps, whatever its title says."""
    drawn = [offer for offer in ends if isinstance(offer.statement, Extent) and offer.statement.kind == "plot"]
    stated = max((number_of(offer.line) or 0 for offer in ends if offer not in drawn), default=0)
    return [o for o in ends if not (stated and o in drawn and (number_of(o.line) or 0) >= _MANY_TIMES * stated)]


def _of_a_sibling(draft: Draft, first: float) -> Offer | None:
    """Another figure's span is likelier to suit than one from the model's scales."""
    subject = draft.subject
    along = (extent for extent in subject.statements.extents if extent.kind in ("limits", "plot") and extent.is_run)
    for extent in draft.vantage.by_tier(extent for extent in along if _is_along(extent, subject)):
        line = _end_of(extent, draft, first)
        is_ours = draft.vantage.tier(extent) == Tier.SIBLING and not subject.standing.is_displaced(extent)
        if is_ours and line and (number_of(line) or 0) > first and bool(unit_of(line)) == bool(draft.units()):
            return Offer(extent, line)
    return None


def _extents(draft: Draft) -> list[Extent]:
    """Words go before plots, and of a figure's plots the widest, since the others are insets."""

    def directness(extent: Extent) -> tuple[bool, bool, bool, float]:
        width = number_of(Line(text=extent.last)) if extent.kind == "plot" else 0
        return extent.kind == "plot", extent.of == SNAPSHOT, not extent.is_run, -(width or 0)

    along = [extent for extent in draft.subject.statements.extents if _is_along(extent, draft.subject)]
    along += [e for e in draft.subject.statements.extents if e.axis == UNNAMED and _is_in_the_axis_unit(e, draft)]
    along = [extent for extent in along if extent.figures or not _is_prefatory(extent, draft.subject)]
    if draft.units():  # A scaled time is then not its own.
        along = [e for e in along if e.kind != "plot" or not draft.subject.phrases.has("scaled", e.axis or "")]
    return sorted(draft.vantage.worded(along), key=directness)


def _is_prefatory(extent: Extent, subject: Subject) -> bool:
    """The "last twenty years" of an abstract or an introduction are history."""
    title = subject.statements.sentence(extent).section
    is_front = extent.source.page == 1 or subject.phrases.has("preface", title)
    return is_front and extent.kind == "duration" and distance(extent.scope, subject.scope) > 2


def _is_in_the_axis_unit(extent: Extent, draft: Draft) -> bool:
    subject = draft.subject
    is_its_figure = "formula" in subject.found.marks and draft.vantage.tier(extent) <= Tier.FIGURE
    inferred = subject.infer(draft.units()).dimensions if is_its_figure else {}
    return subject.axis in inferred and inferred[subject.axis] == units.dimension(
        unit_of(Line(text=extent.last)) or "1"
    )


def _is_along(extent: Extent, subject: Subject) -> bool:
    if extent.of == SNAPSHOT:
        return subject.is_timed and len(subject.found.axes) > 1
    if extent.of == PICTURED and (subject.is_timed or subject.slots or subject.found.orders):
        return False  # `simulate` takes such a span, once it has seen that the run's own scales allow it.
    if extent.axis is None and len(subject.found.axes) > 1:
        limits = [(extent.first, extent.last)]
        if any((region.order, region.limits) == (extent.order, limits) for region in subject.statements.regions):
            return False  # "Solved on [0, 1]" is said of a field's space.
    if extent.axis is None:
        return subject.is_timed or (subject.is_stepped and not unit_of(Line(text=extent.last)))
    if extent.kind != "plot":
        return extent.axis == subject.axis or (extent.axis == "T" and not extent.first and _is_final_time(subject))
    is_counted = subject.is_stepped and subject.phrases.has("iterations", extent.axis)
    return is_counted or subject.name_of(extent.axis) == subject.axis


def _is_final_time(subject: Subject) -> bool:
    """Whether a bare T can be: it is in no display, and is called nothing else."""
    is_displayed = any("T" in relation.names for relation in subject.reading.relations if relation.equation.display)
    return subject.is_timed and not is_displayed and (not subject.gloss("T") or subject.means("T", "total_time"))


def _named(draft: Draft, *marks: str) -> list[Assignment]:
    """Values of t_max and the like."""
    names = (f"{draft.subject.axis}{joint}{mark}" for mark in marks for joint in ("_", ""))
    values = [value for name in names if name not in draft.subject.names for value in draft.values(name)]
    if draft.subject.axis == "t" and marks == _ENDS and _is_final_time(draft.subject):
        capitals = (f"T_{mark}" for mark in marks if f"T_{mark}" not in draft.subject.displayed)
        capitals = (name for name in capitals if "time" in (draft.subject.gloss(name) or "time"))
        values += [
            value for name in capitals for value in draft.values(name) if value.unit == "1" or is_time(value.unit)
        ]
    return [value for value in draft.vantage.worded(values) if value.role == "parameter" or value.case]


def _openings(draft: Draft) -> Iterator[Offer]:
    """A window that opens later, as a plot's may, doesn't move the start of a run that has a state."""
    subject = draft.subject
    marked = [value for value in _named(draft, "0", "i", "init") if value.is_initial and subject.slots]
    yield from (Offer(value, line_of(value)) for value in (*_named(draft, "start", "min"), *marked))
    yield from (opening for opening, _ in _between(draft))
    at_zero = {value.order for slot in subject.slots for value in draft.values(slot.key)}
    points = _points_given(subject)
    for extent in (extent for extent in _extents(draft) if extent.first is not None):
        line, is_alone = said(extent.first or "0", extent), at_zero <= {extent.order}
        if extent.kind == "moment":
            states = (value for slot in subject.slots for value in draft.values(slot.primed))
            is_stated = any(value.order == extent.order for value in states)
            is_reached = subject.phrases.has("later", subject.statements.lead_in(extent))
            is_opening = is_alone and (extent.is_run or (is_stated and not is_reached))
        else:
            is_opening = not subject.slots or number_of(line) in points or (is_alone and not extent.is_window)
        if is_opening and (subject.slots or extent.kind != "moment"):
            yield Offer(extent, line)
    if len(points) == 1 and not at_zero:
        yield from (Offer(value, said(written(point), value)) for point, value in points.items())


def _points_given(subject: Subject) -> dict[float, Assignment]:
    """The places other than 0 at which the paper sets an unknown, as in x(1) = 2."""
    points = {}
    for value in subject.statements.at_points:
        found = re.fullmatch(r"(\w+'*)\((-?\d+\.?\d*)\)", value.name or "")
        if (
            found
            and subject.slot(found[1])
            and float(found[2])
            and (value.role, value.stance) == ("parameter", "asserted")
        ):
            points[float(found[2])] = value
    return points


def _ends(draft: Draft, first: float) -> Iterator[Offer]:
    """The most direct ways first."""
    subject = draft.subject
    yield from (Offer(value, line_of(value)) for value in _named(draft, *_ENDS))
    for extent in (extent for extent in _extents(draft) if extent.kind != "moment"):
        opens_it = not subject.slots or number_of(Line(text=extent.first or "")) == first
        if (extent.is_run or opens_it) and (line := _end_of(extent, draft, first)):
            yield Offer(extent, line)
    yield from _formulae(draft)
    yield from (end for _, end in _between(draft))
    for name in subject.symbols.named("total_time", subject.scope) if subject.is_timed else ():
        yield from (Offer(value, line_of(value)) for value in draft.values(name)[:1] if name not in subject.names)
    for name in subject.symbols.named("step_count", subject.scope) if subject.slots else ():
        lines = ((value, in_steps(typed(value), "", value, draft)) for value in draft.values(name)[:1])
        yield from (Offer(value, line) for value, line in lines if line)


def _end_of(extent: Extent, draft: Draft, first: float) -> Line | None:
    if extent.kind in ("limits", "plot"):
        return said(extent.last, extent, "as far as the paper's plot goes" * (extent.kind == "plot"))
    if extent.kind == "duration":
        line: Line | None = said(extent.last, extent)
    else:
        line = in_steps(extent.last, extent.of, extent, draft) if extent.kind == "steps" else in_periods(extent, draft)
    if line is None or not first:
        return line
    length = number_of(line)
    text = f"{first} + {line.text}" if length is None else written(first + length, "s" if unit_of(line) else "1")
    return derived(text, extent.source, "it is counted from the start")


def _formulae(draft: Draft) -> Iterator[Offer]:
    """From `0 ≤ t ≤ T`, and "until t = 5τ"."""
    subject, phrases = draft.subject, draft.subject.phrases
    limits = {subject.axis, *(f"{subject.axis}_{mark}" for mark in _ENDS)}
    for formula, relation in subject.asserted(limits):
        lead, names = subject.statements.lead_in(formula), forms.names(relation.rhs)
        if relation.sign == "=":
            is_end = str(relation.lhs) != subject.axis or bool(phrases.ends("until", lead))
        else:
            is_end = relation.sign[0] == "<" and formula.latex.startswith("0") and phrases.has("running", lead)
        if is_end and names and draft.can_work_out(relation.rhs):
            yield Offer(formula, said(plain.to_text(relation.rhs), formula))


def _between(draft: Draft) -> Iterator[tuple[Offer, Offer]]:
    """From `R ≤ r ≤ 10R`, said inline beside a formula."""
    subject = draft.subject
    for formula, upper in subject.asserted({subject.axis}) if "formula" in subject.found.marks else ():
        links = [link for link in subject.reading.cited(upper.citation) if link.sign[0] == "<"]
        is_beside = not formula.display and distance(formula.scope, subject.scope) <= 2
        if is_beside and links[1:] == [upper] and forms.names(upper.rhs):
            limits = links[0].lhs, upper.rhs
            if all(map(draft.can_work_out, limits)):
                first, last = (Offer(formula, said(plain.to_text(limit), formula)) for limit in limits)
                yield first, last
