"""The last steps that every model goes through once its builder has drafted it."""

import difflib
import math
from collections.abc import Iterator

import sympy

from mobius_lib.artifacts.model import Model, Printed
from mobius_lib.artifacts.physics import Doubt
from mobius_lib.families import family_of
from mobius_lib.families.spans import natural_end
from mobius_lib.maths import forms, plain
from mobius_lib.maths.shapes import bare

from .aperture import find_aperture
from .arrays import add_units
from .binding import bind
from .dimensional import infer_units
from .draft import Draft, number_text, start_name
from .errors import RecipeError
from .problem import CONDITIONS, EQUATIONS
from .relations import Relation
from .restating import follows_from_the_model
from .rules import rule_of
from .showing import add_reports, add_shown, add_sweeps

DOUBTFUL = 0.7


def finish(draft: Draft) -> None:
    model = draft.model
    add_units(draft)
    add_shown(draft)
    add_reports(draft)
    bind(draft)
    add_sweeps(draft, set_names(model))
    draft.values.refuse_ambiguous_numbers()
    model.printed = [printed(relation, draft) for relation in _as_cited(draft)]
    model.aperture = find_aperture(model)
    model.family = model.family or family_of(model)
    infer_units(draft)
    for name in draft.open_ends if not draft.missing else ():
        _choose_an_end(draft, name)
    _refuse_empty_spans(draft)
    _log_uncertain_readings(draft)


def used_relations(draft: Draft) -> list[Relation]:
    used = {*draft.relations, *(rule.relation for rule in draft.resolve.used.values() if rule.relation)}
    order = {relation.citation: number for number, relation in reversed(list(enumerate(draft.problem.cited)))}
    place = {relation: number for number, relation in enumerate(draft.problem.relations)}
    return sorted(
        used, key=lambda r: (order.get(r.citation, len(order)), place.get(r, -1), r.link, forms.spelling(r.sides))
    )


def _as_cited(draft: Draft) -> list[Relation]:
    return [relation for relation in used_relations(draft) if relation.is_equality]


def printed(relation: Relation, draft: Draft) -> Printed:
    """With x for x(t), and the axis for a dot or a prime."""
    resolve, equation = draft.resolve, relation.equation
    marks = dict.fromkeys((forms.DOT, forms.PRIME), sympy.Symbol(resolve.axis)) if resolve.axis else {}
    lhs, rhs = (
        side.xreplace(marks).replace(lambda n: n.func == forms.call and set(map(str, n.args[1:])) <= resolve.axes, bare)
        for side in relation.sides
    )
    return Printed(
        equation_id=equation.id, label=equation.label, page=equation.page, latex=relation.statement.latex,
        lhs=plain.to_text(lhs), rhs=plain.to_text(rhs),
    )  # fmt: skip


def _choose_an_end(draft: Draft, name: str) -> None:
    axis = next(axis for axis in draft.model.axes if axis.name == name)
    end, reason = natural_end(draft.model, name)
    if axis.role == "sweep" and name.startswith(("theta", "phi")) and end > math.pi:
        end, reason = 3.14, "an angle, over half a turn"
    axis.end = number_text(end)
    draft.log(
        CONDITIONS, f"{name}_end", f"{name}_end = {axis.end}", f"the paper gives none; Rule 7: {reason}", 0.5, "default"
    )


def _refuse_empty_spans(draft: Draft) -> None:
    for axis in draft.model.axes:
        start, end = (plain.evaluate(limit, draft.model.values()) for limit in (axis.start, axis.end))
        if start is not None and start == end and axis.role != "unit":
            message = f"{axis.name} starts and ends at {start:g}. Give another {axis.name}_end."
            raise RecipeError(message, draft.values.lines.get(f"{axis.name}_end"))


def _log_uncertain_readings(draft: Draft) -> None:
    for relation in {relation.citation: relation for relation in used_relations(draft)}.values():
        equation, subject = relation.equation, f"equation {relation.label}"
        if equation.confidence < DOUBTFUL:
            reason = "some of its glyphs are uncertain; compare it with its crop"
            choice = f"{subject} is read as {relation.statement.latex}"
            draft.log(EQUATIONS, "model", choice, reason, equation.confidence, source=relation.source)
        for doubt in relation.statement.doubts:
            draft.log(EQUATIONS, "model", f"{subject} is taken as printed", doubt, 0.4, source=relation.source)


def set_names(model: Model) -> list[str]:
    """All that `--set` can change in a model."""
    return [
        *(parameter.name for parameter in model.parameters),
        *(start_name(model, start.variable, start.order) for start in model.starts),
        *(f"{axis.name}_{side}" for axis in model.axes for side in ("start", "end")),
    ]


def unused_lines(draft: Draft) -> list[Doubt]:
    """What the user gave and the model doesn't use, and cited equations that were read only in part."""
    return [*_unused_values(draft), *_unused_equations(draft), *_unused_conditions(draft), *_unread_parts(draft)]


def _unused_values(draft: Draft) -> Iterator[Doubt]:
    """A mass that cancels is no mistake."""
    values, settable = draft.values, set_names(draft.model)
    by_case = {name.lower(): name for name in settable}
    cancelled = {name for relation in used_relations(draft) for name in relation.names} - draft.resolve.bound
    for key, line in values.lines.items():
        if line.origin == "user" and key not in values.used | values.implied | cancelled:
            near = [by_case[name] for name in difflib.get_close_matches(key.lower(), by_case, 3, 0.5)]
            hint = f"Did you mean {' or '.join(near)}?" if near else f"It takes {', '.join(settable)}."
            yield Doubt(question=f"The model doesn't use {key}. {hint}", remedy=f"Leave out {key}.", subject=key)


def _unused_equations(draft: Draft) -> Iterator[Doubt]:
    """A definition may give way to a value, a noise's correlation is read into its line, and x(0) > 0 asks nothing."""
    overridden = [r for r in draft.problem.cited if (rule := rule_of(r)) and rule.name in draft.resolve.valued]
    resets = [r for r in draft.problem.cited if r.sign in ("<-", "->") and draft.model.events]
    noises = {noise.name for noise in draft.model.noises}
    moments = [r for r in draft.problem.cited if r.lhs.func == forms.mean and noises & set(r.names)]
    used = {r.line.text for r in (*used_relations(draft), *overridden, *resets, *moments) if r.line}
    lines = [(r.line.text, r.sign in (">", ">=") and r.rhs == 0) for r in draft.problem.cited if r.line]
    used |= {text for text, _ in lines} - {text for text, is_a_sign in lines if not is_a_sign}
    catalogue = draft.problem.catalogue
    for line in draft.problem.system.equations:
        if line.origin == "user" and line.text not in used and not catalogue.is_a_later_row(line.text):
            if follows_from_the_model(line, draft):
                continue
            question = f"Equation {line.text} isn't used by the model."
            yield Doubt(question=question, remedy="Leave it out of `equations`.", subject="equations")


def _unused_conditions(draft: Draft) -> Iterator[Doubt]:
    system, model = draft.problem.system, draft.model
    idle = {
        "events": [] if model.events else [change.when for change in system.events],
        "stop": [] if model.events else system.stop,
        "conditions": [] if model.boundaries else system.conditions,
    }
    for key, lines in idle.items():
        for line in lines:
            if line.origin == "user" or key == "events":
                question = f"This kind of model can't take `{key}`, so {line.text} has no effect."
                yield Doubt(question=question, remedy=f"Leave it out of `{key}`.", subject=key, source=line.source)


def _unread_parts(draft: Draft) -> Iterator[Doubt]:
    catalogue = draft.problem.catalogue
    whole = {r.equation.id: r.equation for r in draft.problem.cited if r.line and "#" not in r.line.text}
    for equation in whole.values():
        if equation.id in catalogue.equations and (reason := catalogue.unread(equation)):
            name = equation.label or equation.id
            question = f"Part of equation {name} can't be read ({reason}). Does the model need it?"
            yield Doubt(question=question, remedy=f"replace: {{{name}: '...'}}", subject="equations")
