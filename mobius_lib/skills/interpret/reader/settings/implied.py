"""Constants that the paper gives through a group that holds them, or by a unit that only they can have."""

import math
from collections.abc import Iterator

import sympy

from mobius_lib import units
from mobius_lib.artifacts.recipe import Line
from mobius_lib.artifacts.statements import Assignment, distance
from mobius_lib.maths import forms, plain

from ...compiler.relations import Relation
from ...compiler.rules import isolate
from ...compiler.solving import sample
from ...statements.quantities import in_si, typed
from .draft import Draft, derived, free_names, guessed, line_of, number_of
from .subject import Subject
from .vantage import Tier

REACH = 3
"""The greatest distance from the system at which such a value counts, unless it is said of the run's figure."""
AS_PRINTED = 0.06
"""How far a group may lie from its formula, through the rounding of all their values."""
MAX_NESTING = 3
_COMMONPLACE = {units.dimension(unit) for unit in ("1", "m", "s", "1/s", "m/s")}


def add_from_groups(draft: Draft) -> None:
    """Given R_0 = β/γ, with values for R_0 and γ, β follows. One that is found may give the next."""
    while found := next(_solutions(draft), None):
        name, formula, relation = found
        draft.set[name] = derived(plain.to_text(formula), relation.source, "it follows from the paper's other values")
        for other in forms.names(formula):
            draft.need(other)
    _add_free_scales(draft)


def _lacking(draft: Draft) -> list[str]:
    return [name for name in draft.wanted if name not in draft.set and name not in draft.subject.reading.given]


def _relations(draft: Draft) -> Iterator[Relation]:
    """The plain equalities that the paper asserts for this run, outside its system."""
    subject = draft.subject
    for relation in subject.reading.relations:
        formula = subject.statements.by_equation.get(relation.equation.id)
        is_plain = relation.sign == "=" and not relation.statement.conditions
        if formula and is_plain and formula.stance == "asserted" and relation.equation.id not in subject.equation_ids:
            is_near = distance(formula.scope, subject.scope) <= REACH or formula.figures
            others = {*relation.names} - {*subject.found.constants}
            is_its_one_formula = others == {str(relation.lhs)} and len(_formulae_for(min(others), subject)) == 1
            is_ours = len(relation.names) > 1 + len(others) and (not others or is_its_one_formula)
            if (is_near or is_ours) and not relation.sides.has(*forms.INERT.values()):
                yield relation


def _formulae_for(name: str, subject: Subject) -> set[sympy.Expr]:
    return {relation.rhs for _, relation in subject.asserted([name]) if not relation.rhs.is_number}


def groups_of(draft: Draft) -> Iterator[tuple[str, Relation]]:
    """The names that the paper gives both a value and a formula in the run's constants."""
    for relation in _relations(draft):
        group, names = str(relation.lhs), set(forms.names(relation.rhs))
        is_a_group = relation.lhs.is_Symbol and group not in draft.subject.names and names and names <= {*draft.wanted}
        if is_a_group and any(value.role != "result" or value.figures for value in draft.values(group)):
            yield group, relation


def _ties(draft: Draft) -> Iterator[Relation]:
    """What ties its constants together: a group that has a value, or an equality such as √(g/l) = 2 or l = g.

    A bare equality may only be a threshold or a limit, so the paper must say that it works with it.
    """
    yield from (relation for _, relation in groups_of(draft))
    subject = draft.subject
    for relation in _relations(draft):
        is_a_size = relation.rhs != 0 and (relation.rhs.is_number or relation.lhs.is_Symbol)
        if is_a_size and len(relation.names) > 1 and {*relation.names} <= {*draft.wanted}:
            formula = subject.statements.by_equation[relation.equation.id]
            is_meant = subject.phrases.has("adopted", subject.statements.lead_in(formula))
            if is_meant and not formula.unit and draft.vantage.tier(formula) < Tier.SIBLING:
                yield relation


def _solved_for(name: str, relation: Relation) -> sympy.Expr | None:
    own, other = relation.sides if name in forms.names(relation.lhs) else (relation.rhs, relation.lhs)
    return None if name in forms.names(other) else isolate(own, other, sympy.Symbol(name))


def _solutions(draft: Draft) -> Iterator[tuple[str, sympy.Expr, Relation]]:
    lacking = set(_lacking(draft))
    for relation in _ties(draft) if lacking else ():
        if len(unset := set(relation.names) & lacking) == 1:
            (name,) = unset
            is_a_circle = any(name in free_names(draft.set[other]) for other in relation.names if other in draft.set)
            if not is_a_circle and (formula := _solved_for(name, relation)) is not None:
                yield name, formula, relation


def follow_own_groups(draft: Draft) -> None:
    """A figure "for R_0 = 3" is not run on the usual β. Which constant was changed remains a doubt."""
    tier = draft.vantage.tier
    for group, relation in groups_of(draft) if draft.vantage.figure else ():
        value, names = draft.values(group)[0], forms.names(relation.rhs)
        numbers = {name: number_of(draft.set[name]) for name in names if name in draft.set}
        is_open = (
            tier(value) <= Tier.FIGURE and group not in draft.set and set(names).isdisjoint(draft.subject.reading.given)
        )
        known = {name: number for name, number in numbers.items() if number is not None}
        usual = plain.evaluate(plain.to_text(relation.rhs), known) if is_open and len(known) == len(names) else None
        if usual is None or math.isclose(usual, in_si(value), rel_tol=AS_PRINTED):
            continue
        above = [part.as_base_exp()[0] for part in sympy.Mul.make_args(sympy.numer(relation.rhs))]
        free = [name for name in above if name.is_Symbol and tier(draft.taken.get(name.name, value)) > Tier.FIGURE]
        solved = {name.name: rule for name in free if (rule := isolate(relation.rhs, relation.lhs, name)) is not None}
        if len(solved) == 1:
            ((name, rule),) = solved.items()
            draft.set[name] = derived(plain.to_text(rule), value.source, f"the figure gives {group}, and not {name}")
            draft.need(group)
            draft.doubt(value, f"Is it {name} that is changed?", "If so, delete this doubt.")
        else:
            question = f"Its other values make {group} {usual:.3g}. Which of them is changed?"
            draft.doubt(value, question, "Give it under `set`, and delete this doubt.")


def solve_own_equalities(draft: Draft) -> None:
    """A figure for which K² = 9, or log r = −1."""
    subject, tier = draft.subject, draft.vantage.tier
    for relation in _relations(draft) if draft.vantage.figure else ():
        formula, (name, *others) = subject.statements.by_equation[relation.equation.id], relation.names or ("",)
        is_own = tier(formula) <= Tier.FIGURE and not (name in draft.taken and tier(draft.taken[name]) <= Tier.FIGURE)
        if is_own and name in draft.wanted and not others and relation.rhs.is_number and not formula.unit:
            solved = None if relation.lhs.is_Symbol else isolate(relation.lhs, relation.rhs, sympy.Symbol(name))
            if solved is not None and (number := plain.evaluate(solved, {})) is not None:
                draft.write(name, derived(f"{number:.12g}", formula.source, "it solves the figure's equality"), formula)


def _add_free_scales(draft: Draft) -> None:
    """Given only k/m, or GM, the motion is the same for any m, or any M. That one is set to 1."""
    lacking, lines = set(_lacking(draft)), dict[str, Line]()
    for relation in _ties(draft) if len(lacking) > 1 else ():
        used = {name for line in lines.values() for name in free_names(line)}
        for name in sorted({*relation.names} & lacking - used - {*lines})[:1]:
            if {*relation.names}.isdisjoint(lines) and (formula := _solved_for(name, relation)) is not None:
                lines[name] = derived(plain.to_text(formula), relation.source, "the paper gives their combination")
    known = draft.subject.found.system.set | draft.set | lines
    scales = {name: line for line in known.values() for name in free_names(line) if name in lacking - {*lines}}
    if scales and all(_cancels(name, known, draft.subject) for name in scales):
        draft.set |= lines
        for name, line in scales.items():
            draft.set[name] = derived("1", line.source, "it cancels, since the paper gives the others in terms of it")
        for name in [name for line in lines.values() for name in free_names(line)]:
            draft.need(name)


def _cancels(name: str, lines: dict[str, Line], subject: Subject) -> bool:
    """Whether doubling it only multiplies each law through, and no start or limit rests on it."""
    symbol, count = sympy.Symbol(name), len(subject.found.relations)
    resting = {name}
    for _ in lines:
        resting |= {key for key, line in lines.items() if not resting.isdisjoint(free_names(line))}
    if not all(key.isidentifier() and not key.endswith(("_start", "_end")) for key in resting):
        return False
    rules = {sympy.Symbol(key): plain.from_text(lines[key].text) for key in sorted(resting - {name})}
    rules |= {sympy.Symbol(key): sympy.Integer(0) for key, line in lines.items() if number_of(line) == 0}
    laws, definitions = [lhs - rhs for lhs, rhs in subject.equations[:count]], subject.equations[count:]
    rules |= {lhs: rhs for lhs, rhs in definitions if lhs.is_Symbol and lhs not in rules}
    laws += [lhs - rhs for lhs, rhs in definitions if not lhs.is_Symbol]
    for _ in range(MAX_NESTING):
        laws = [law.xreplace(rules) for law in laws]
    pairs = ((sample(law), sample(law.xreplace({symbol: 2 * symbol}))) for law in laws)
    powers = [math.log2(abs(doubled / usual)) if usual and doubled else math.nan for usual, doubled in pairs]
    return all(math.isfinite(power) and abs(power - round(power)) < 1e-9 for power in powers)


def add_by_unit(draft: Draft) -> None:
    """From "a 47 nF capacitor": the one number with no symbol in a unit that one constant alone can have."""
    subject, lacking = draft.subject, _lacking(draft)
    usual = subject.symbols.rules.get("usual_units", {})
    inferred = subject.infer(draft.units()).dimensions if lacking and draft.units() else {}
    lettered = {name: units.dimension(usual[name]) for name in lacking if name in usual}
    dimensions = lettered | {name: inferred[name] for name in lacking if name in inferred}
    for name, dimension in dimensions.items():
        values = list(_nameless(draft, dimension)) if dimension not in _COMMONPLACE else []
        if len({in_si(value) for value in values}) == 1 and [*dimensions.values()].count(dimension) == 1:
            reason = f"{typed(values[0])} is the paper's only value of its kind"
            line = line_of(values[0]).model_copy(update={"reason": reason})
            draft.write(name, line if lettered.get(name) == dimension else guessed(line, reason), values[0])


def _nameless(draft: Draft, dimension: units.Dimension | None) -> Iterator[Assignment]:
    subject = draft.subject
    for value in draft.vantage.by_tier(value for value in subject.statements.assignments if not value.name):
        tier = draft.vantage.tier(value)
        is_near = tier < Tier.PAPER or (tier == Tier.PAPER and distance(value.scope, subject.scope) <= REACH)
        is_free = value.role != "result" and value.relation in ("=", "~") and not draft.has_taken(value)
        if is_near and is_free and units.dimension(value.unit) == dimension:
            yield value
