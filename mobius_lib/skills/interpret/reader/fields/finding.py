"""Offers each system of fields that a paper may mean."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import sympy

from mobius_lib.artifacts.recipe import Line
from mobius_lib.maths import forms
from mobius_lib.maths.calculus import expand_derivatives
from mobius_lib.maths.numeric import ANALYSIS_ERRORS
from mobius_lib.maths.shapes import free_names, is_linear, nodes

from ...compiler.fields.actions import Action, find_actions
from ...compiler.fields.building import level_equation
from ...compiler.fields.fermions import constants_of, is_second_quantised, sites_of
from ...compiler.fields.laws import (
    SURE_EIGENVALUES,
    FieldLaw,
    FieldSystem,
    eigenvalue_rank,
    is_axis,
    system_of,
    without_level,
)
from ...compiler.fields.notation import TIMES
from ...compiler.fields.operators import HAMILTONIAN, NABLAS, OPERAND, head_of
from ...compiler.relations import Relation
from ..found import Found
from ..offers import offers_of
from ..reading import Reading
from .formulae import piecewise_lines
from .offers import Offers
from .problems import complete
from .survey import Survey

_TRANSFORM = re.compile(r"\\math(?:cal|scr)\s*\{?F\}?\s*(?:\\left)?(?:\\\{|\[)")


def find(reading: Reading) -> Iterator[Found]:
    survey = Survey(reading)
    yield from (_quantised(action, reading) for action in find_actions(survey.relations) if _leads(action, reading))
    yield from _transformed(survey)
    yield from _second_quantised(survey)
    seeds = [law for law in survey.laws if law.space and reading.may_lead(law.relation.equation.id)]
    # A law that is printed again is one model, under its number if it has one.
    seeds.sort(key=lambda law: (not law.relation.equation.label, not law.relation.equation.display))
    systems: dict[frozenset[sympy.Expr], FieldSystem] = {}
    for system in filter(None, map(survey.grown, seeds)):
        if _is_a_model(system, survey):
            systems.setdefault(frozenset(_multiplied_out(law, system) for law in system.laws), system)
    for system in systems.values():
        if not _is_a_general_form(system, list(systems.values()), survey) and (found := _offered(system, survey)):
            yield found
    yield from _hamiltonians(survey)


def _unsigned(residual: sympy.Expr) -> sympy.Expr:
    return -residual if residual.could_extract_minus_sign() else residual


def _multiplied_out(law: FieldLaw, system: FieldSystem) -> sympy.Expr:
    """The same for a law and its conservation form."""
    frame, residual = system.frame, law.residual
    inside = [node.args[0] for node in nodes(residual, forms.diff) if not node.args[0].is_Symbol]
    if inside and not residual.has(forms.call, forms.integral) and sympy.count_ops(residual) < 40:
        with suppress(*ANALYSIS_ERRORS):
            residual = sympy.expand(expand_derivatives(residual, dict.fromkeys(frame.unknowns, frame.axes)))
    return _unsigned(residual)


def _is_a_general_form(system: FieldSystem, others: list[FieldSystem], survey: Survey) -> bool:
    """Whether the paper prints the law again in fewer dimensions, or with a real source for an undefined f(x)."""

    def parts(law: FieldLaw) -> tuple[sympy.Expr, sympy.Expr]:
        source, rest = law.residual.as_independent(*map(sympy.Symbol, law.orders), as_Add=True)
        return _unsigned(source), _unsigned(rest)

    law, reading = system.laws[0], survey.reading
    if len(system.frame.space) > 2 and any(
        o.frame.unknowns == system.frame.unknowns and len(o.frame.space) < 3 for o in others
    ):
        return True
    source, rest = parts(law)
    name = str(head_of(source))
    is_given = any(key.partition("(")[0] == name for key in reading.given) or survey.meaning(name, law.relation)
    is_known = is_given or name in system.frame.unknowns
    if not head_of(source).is_Symbol or is_known or reading.symbols.values(name, survey.scope(law.relation)):
        return False
    sources = (parts(other.laws[0])[0] for other in others if parts(other.laws[0])[1] == rest)
    return any(other != 0 and not head_of(other).is_Symbol for other in sources)


def _is_a_product(law: FieldLaw) -> bool:
    fields = sympy.symbols(list(law.orders))
    return all(all(map(term.has, fields)) for term in sympy.Add.make_args(law.residual))


def _is_a_quotient(side: sympy.Expr) -> bool:
    """Such as X''/X."""
    return side.is_Mul and any(
        part.func == forms.diff and len(part.args) > 2 and 1 / part.args[0] in side.args for part in side.args
    )


def _is_only_primed(system: FieldSystem, survey: Survey) -> bool:
    """Whether single primes are all that act along space, and nothing names that axis."""
    frame, printed = system.frame, sympy.Tuple(*(law.relation.sides for law in system.laws))
    marks = {mark for node in nodes(printed, forms.diff) for mark in node.args[1:]}
    is_x = "x" in frame.space and "x" in {*survey.reading.catalogue.context.symbols, *survey.reading.limited}
    is_named = is_x or printed.has(*NABLAS) or set(map(str, marks)) & set(frame.space)
    orders = (system.order(name, axis) for name in frame.unknowns for axis in frame.space)
    return forms.PRIME in marks and not is_named and max(orders, default=0) == 1


def _holds_a_field_twice(system: FieldSystem, survey: Survey) -> bool:
    """After u = exp(ax) V, a law for u is the law for V again."""
    moving = {name for law in system.laws for name in law.moving}
    offers = (offer for name in sorted(moving) for offer in offers_of(survey.reading).printed.get(name, []))
    products = (offer for offer in offers if offer.expression.has(sympy.exp) and not offer.expression.has(forms.diff))
    return any(offer.expression.is_Mul and len(offer.needs & moving - {offer.name}) == 1 for offer in products)


def _is_a_model(system: FieldSystem, survey: Survey) -> bool:
    frame = system.frame
    for law in system.laws:
        rates = {node for node in nodes(law.sides, forms.diff) if frame.time in list(map(str, node.args[1:]))}
        slopes = {node: sympy.Dummy() for node in nodes(law.sides, forms.diff)}
        is_named = any(side.is_Symbol and side.name not in frame.unknowns for side in law.sides)
        is_mixed = any(len(set(node.args[1:])) > 1 for node in nodes(law.sides, forms.diff))
        if is_named and rates and not is_linear(law.residual.xreplace(slopes), set(slopes.values())):
            return False  # A Lagrangian or an energy.
        spreading = [name for name, along in law.orders.items() if set(along) - {law.time}]
        if law.moving and spreading and not set(law.moving) & set(spreading) and _is_a_product(law):
            return False  # The variables are being separated.
        if any(map(_is_a_quotient, law.sides)) and len(frame.unknowns) > 1:
            return False  # They have been.
        if is_mixed and len(law.relation.statement.trees) > 2 and not survey.reading.is_chosen(law.relation):
            return False  # A step of a derivation.
        totals = (node for node in nodes(law.sides, forms.integral) if not set(free_names(node)) & set(frame.unknowns))
        if any(len(node.args) < 4 for node in totals) and not survey.reading.is_chosen(law.relation):
            return False  # A sum of waves, which solves some other law.
    if frame.time in frame.unknowns or (_holds_a_field_twice(system, survey) and not survey.reading.is_led):
        return False
    if frame.time in TIMES and (set(frame.space) & set(TIMES) or _is_only_primed(system, survey)):
        return False  # A change of variable.
    moves = {law.subject for law in survey.laws if law.time in TIMES and not law.space}
    return not any(axis in moves and not is_axis(axis) for axis in frame.space)


def _found(system: FieldSystem, survey: Survey, offers: Offers, eigenvalue: str | None = None) -> Found:
    reading, frame = survey.reading, system.frame
    is_steady = bool(frame.time) and offers.is_steady
    laws = list(dict.fromkeys(reading.cite(law.relation) for law in system.laws))
    axes = list(frame.space if is_steady else frame.axes)
    orders = {name: system.order(name, frame.time) for name in frame.unknowns if frame.time and not is_steady}
    found = Found(laws, list(frame.unknowns), axes, orders, complete=partial(complete, offers))
    found.family = "eigen" if eigenvalue else "bvp" if len(axes) == 1 else "pde"
    found.written, found.posed = [law.sides for law in system.laws], offers.posed(is_steady or not frame.time)
    found.definitions = [reading.cite(relation) for law in system.laws for relation in law.operators]
    found.aside = {*frame.axes, *filter(None, [eigenvalue])}
    found.settable = offers.settable
    others = [law for law in survey.laws if law.time and law.space and law.subject not in frame.unknowns]
    if not frame.time and others and not any(law.sides.has(sympy.Symbol("hbar")) for law in system.laws):
        found.posed = 0  # It may only separate the variables of another equation, whose conditions these are.
    if not found.posed and not eigenvalue:
        found.marks.add("unplaced")
    if any(len(law.moving) > 1 for law in system.laws) and not found.posed:
        found.marks.add("tangled")
    recipe, source = found.system, system.laws[0].relation.source
    recipe.set |= piecewise_lines(offers.formulae)
    if is_steady:
        recipe.steady = Line(text="true", origin="paper", source=offers.steadiness)
    if eigenvalue:
        recipe.eigenvalue = Line(text=without_level(eigenvalue), origin="paper", source=source)
        for name in (name for name in (eigenvalue, *frame.unknowns) if name != without_level(name)):
            recipe.same[name] = Line(text=without_level(name), origin="derived", reason="its index counts the levels")
    if (
        frame.geometry
        and frame.space[0] in ("r", "rho")
        and any(law.relation.sides.has(*NABLAS) for law in system.laws)
    ):
        recipe.geometry = Line(text=frame.geometry, origin="paper", source=source)
    if len(frame.space) > 2:
        found.unsupported = "it has three dimensions of space, and the solvers take one or two"
    return found


def _offered(system: FieldSystem, survey: Survey) -> Found | None:
    frame, offers = system.frame, Offers(system, survey)
    if frame.time:
        return _found(system, survey, offers)
    if len(frame.unknowns) == 1 and any(system.order(frame.unknowns[0], axis) < 2 for axis in frame.space):
        return None
    # Where nothing drives a linear law, zero solves it, and only an eigenvalue could give it another solution.
    firm = [offer for offer in offers.edges if offer.is_firm]
    nearest = [offer for offer in firm if offers.cost(offer) < min(map(offers.cost, firm)) + 1]
    # Where both ends have conditions without it, a y(0) = 1 only scales the mode.
    ends = {offer.condition.point for offer in nearest if not offer.is_driven and offer.condition.point is not None}
    is_scale = len(ends) > 1 and len(frame.space) == len(frame.unknowns) == 1
    is_scale &= system.order(frame.unknowns[0], frame.space[0]) == 2
    is_driven = (any(offer.is_driven for offer in nearest) and not is_scale) or any(
        key.startswith(frame.unknowns) and "(" in key and text != "0" for key, text in survey.reading.given.items()
    )
    if all(law.is_homogeneous for law in system.laws) and not is_driven:
        if eigenvalue := _eigenvalue(system, survey, offers):
            return _found(system, survey, offers, eigenvalue)
        if len(frame.space) == 1:
            return None
    return _found(system, survey, offers) if len(frame.space) > 1 or offers.is_two_point else None


def _eigenvalue(system: FieldSystem, survey: Survey, offers: Offers) -> str | None:
    """The constant with no value that is so called, or is all that could give a solution."""
    reading, scope, sides = survey.reading, offers.scope, [law.sides for law in system.laws]
    called = {str(node.args[0]) for each in sides for node in nodes(each, forms.call)}
    printed = (
        {name for each in sides for name in free_names(each)} - called - {*system.frame.unknowns, *system.frame.axes}
    )
    meanings = {name: survey.meaning(name, system.laws[0].relation) for name in printed}
    # Numerov's form leaves the energy inside a k(x), or inside its square.
    bodies = [meaning.body for meaning in meanings.values() if meaning]
    bodies += [m.body for name in sorted(called) if (m := survey.meaning(name, system.laws[0].relation))]
    bodies += [r.rhs for r in survey.relations if r.lhs.is_Pow and str(head_of(r.lhs.base)) in called]
    inner = set(free_names(sympy.Tuple(*bodies))) - printed - {*system.frame.unknowns, *system.frame.axes}
    names = [name for name in (*sorted(printed), *sorted(inner)) if name not in reading.given]
    unvalued = [name for name in names if not reading.symbols.values(name, scope)]
    bound, scattered = (survey.is_said(kind, scope) for kind in ("bound-states", "scattering"))
    is_chosen = reading.is_chosen(system.laws[0].relation)
    ranks = {name: rank for name in names if (rank := eigenvalue_rank(name)) is not None}
    sure = [name for name, rank in ranks.items() if rank < SURE_EIGENVALUES]
    if sure and (is_chosen or bound > scattered or (not scattered and offers.is_two_point) or offers.is_pinned):
        return min(sure, key=lambda name: (name not in printed, name not in unvalued, -ranks[name]))
    free = [name for name in unvalued if not meanings.get(name) and not reading.symbols.standard(name, scope)]
    if not (bound or offers.is_two_point):
        return None
    likely = sorted((name for name in free if name in ranks and (bound or len(free) == 1)), key=ranks.__getitem__)
    return likely[0] if likely else free[0] if len(free) == 1 and offers.is_two_point else None


def _hamiltonians(survey: Survey) -> Iterator[Found]:
    """One that no equation of the paper applies has levels, where the paper speaks of them."""
    reading = survey.reading
    has_hbar = "hbar" in reading.catalogue.context.symbols
    applied = {relation for law in survey.laws if law.space for relation in law.operators}
    for relation in survey.relations:
        is_defined = HAMILTONIAN.fullmatch(str(head_of(relation.lhs))) and relation not in applied
        is_quantum = relation.rhs.has(OPERAND) or any("hat" in name for name in relation.names)
        if not is_defined or not reading.may_lead(relation.equation.id):
            continue
        if survey.is_said("bound-states", survey.scope(relation), 4 if is_quantum else 1 + has_hbar) or (
            is_quantum and reading.is_chosen(relation)
        ):
            laws = survey.laws_in(level_equation(relation, "E"), meant=relation)
            if system := system_of([replace(law, relation=relation) for law in laws]):
                yield _found(system, survey, Offers(system, survey), "E")


def _leads(action: Action, reading: Reading) -> bool:
    return any(reading.may_lead(relation.equation.id) for relation in action.relations)


def _quantised(action: Action, reading: Reading) -> Found:
    found = Found(list(dict.fromkeys(map(reading.cite, action.relations))), [], [action.axis], family="eigen", posed=1)
    found.written = [action.action.xreplace({action.integral: action.integral.args[0]}) - action.count]
    found.aside = {action.axis, action.energy, "n"}
    found.complete = lambda *_: None
    return found


def _second_quantised(survey: Survey) -> Iterator[Found]:
    reading = survey.reading
    for relation in filter(is_second_quantised, survey.relations):
        if reading.may_lead(relation.equation.id):
            found = Found([reading.cite(relation)], [], [], family="matrix-eigen", posed=1, complete=lambda *_: None)
            found.written, found.settable = [sympy.Tuple(*map(sympy.Symbol, constants_of(relation)))], {"N"}
            for said in [each for each in reading.statements.settings if each.kind == "half-filled"][:1]:
                found.system.set["N"] = Line(text=str(sites_of(relation)), origin="paper", source=said.source)
            yield found


def _transformed(survey: Survey) -> Iterator[Found]:
    """An evolution that passes through a Fourier transform is a model, though no solver takes it."""
    for relation in survey.relations:
        rate = _rate(relation)
        if rate and relation.equation.label and survey.reading.may_lead(relation.equation.id):
            found = Found([survey.reading.cite(relation)], [rate[0]], [rate[1]], family="pde")
            found.unsupported = "it applies a Fourier transform inside the equation, which no solver here takes"
            yield found


def _rate(relation: Relation) -> tuple[str, str] | None:
    rates = [node for node in nodes(relation.lhs, forms.diff) if node.args[0].is_Symbol and str(node.args[1]) in "tz"]
    has_transform = rates and _TRANSFORM.search(relation.statement.latex)
    return (str(rates[0].args[0]), str(rates[0].args[1])) if has_transform else None
