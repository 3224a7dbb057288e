"""Builds an initial-value problem: each highest derivative solved for, then its span, starts and events."""

import sympy
from sympy.simplify.fu import TR8

from mobius_lib.maths import calculus, forms
from mobius_lib.maths.shapes import free_names, has_head, nodes, size

from ..draft import Draft
from ..errors import RecipeError, Unsupported
from ..problem import EQUATIONS, Problem
from ..rates import axis_of, states_of
from ..relations import Relation
from ..settling import Equality, Settled, adopt, equalities, settle
from .events import add_events
from .noise import add_itos_terms, add_noises, is_stratonovich, noise_names
from .starts import Starts, is_a_condition

MAX_TIDIED = 1200
MAX_INDEX = 3


def build(problem: Problem) -> Draft | None:
    laws = [relation for relation in problem.relations if not is_a_condition(relation)]
    axis = axis_of(laws, problem.limited, problem.values.valued)
    if axis is None or problem.is_steady:
        return None
    axis = next(iter(problem.over), axis)
    noises = noise_names(problem)
    unknowns = [name for name in states_of(problem, axis) if name not in noises]
    draft = Draft(problem, {name: [axis] for name in unknowns}, axis, noises)
    draft.resolve.derivatives.curved = {} if noises and not is_stratonovich(problem) else None
    equations, refused = _equations(draft, laws)
    if not _orders(equations, unknowns) and not any(has_head(relation.lhs, forms.diff) for relation in refused):
        return None
    settled, orders, constraints = _reduced(draft, equations, unknowns)
    goals = [name + "'" * order for name, order in orders.items()]
    for name in [*goals, *(name for name in problem.unknowns if name not in orders)]:
        if name not in settled.sources:
            raise no_equation_for(name.rstrip("'"), draft, refused)
    if not goals:
        raise next(iter(refused.values()))
    back = {
        sympy.Symbol(name + "'" * order): forms.derivative(sympy.Symbol(name), *[sympy.Symbol(axis)] * order)
        for name, top in orders.items()
        for order in range(1, top + 1)
    }
    add_itos_terms(draft, settled, goals, back)
    adopt(draft, settled, goals, back)
    rates = {goal: settled.formulae[goal].xreplace(back) for goal in goals}
    for (name, order), goal in zip(orders.items(), goals, strict=True):
        draft.add_variable(name, order)
        draft.add_law(back[sympy.Symbol(goal)], rates[goal], settled.sources[goal])
    add_noises(draft)
    integrals = [e for e in equations if e.relation in {one.relation for one in settled.spare}]
    Starts(draft, axis, "time").add(constraints, [e for e in integrals if _is_a_constraint(draft, _flat(e), goals, [])])
    add_events(draft)
    return draft


def no_equation_for(name: str, draft: Draft, refused: dict[Relation, Unsupported]) -> Exception:
    if why := next((why for relation, why in refused.items() if name in relation.names), None):
        return why
    line = next((line for line in draft.problem.system.unknowns if line.text == name), None)
    remedy = f'Cite one under `equations`, or give it as a formula: --set "{name}({draft.resolve.axis})=..."'
    if line and line.origin == "user":
        return RecipeError(f"no equation is left to give {name}. {remedy}.", line)
    return Unsupported(f"it has more unknowns than equations: none is left to give {name}. {remedy}")


def _equations(draft: Draft, laws: list[Relation]) -> tuple[list[Equality], dict[Relation, Unsupported]]:
    """F = m x'' is a law, and no definition of F, where nothing else uses F."""
    equations, refused = equalities(draft, laws)
    rules = draft.resolve.rules
    idle = [rule for name, rule in rules.items() if name not in draft.resolve.used and rule.relation in laws]
    implicit = [rule for rule in idle if has_head(rule.expression, forms.diff) and not rule.formals[1:]]
    governed = _orders(equations, list(draft.resolve.depends))
    for rule in implicit:
        if any(name in draft.resolve.depends and name not in governed for name in rule.names) and rule.relation:
            del rules[rule.name]
            equations += equalities(draft, [rule.relation])[0]
    return [_tidied(equation) for equation in equations], refused


def _tidied(equation: Equality) -> Equality:
    """Lagrange's equation leaves sin^2 + cos^2 about; products to sums clears it, in bounded work."""
    marks = [mark for node in nodes(equation.relation.sides, forms.diff) for mark in node.args[1:]]
    residual = equation.lhs - equation.rhs
    if not any(mark.func == forms.diff for mark in marks) or size(residual) > MAX_TIDIED:
        return equation
    tidy = sympy.expand_mul(TR8(sympy.expand_mul(residual)))
    return Equality(tidy, sympy.Integer(0), equation.relation) if size(tidy) < size(residual) else equation


def _orders(equations: list[Equality], unknowns: list[str]) -> dict[str, int]:
    orders = dict.fromkeys(unknowns, 0)
    for equation in equations:
        for node in nodes(equation.sides, forms.diff):
            if (name := str(node.args[0])) in orders:
                orders[name] = max(orders[name], len(node.args) - 1)
    return {name: order for name, order in orders.items() if order}


def _flat(equation: Equality) -> Equality:
    """With a symbol such as x'' for each derivative, other than a delayed one."""
    changes = {
        node: sympy.Symbol(f"{node.args[0]}" + "'" * len(node.args[1:])) for node in nodes(equation.sides, forms.diff)
    }
    changes |= {node: node for head in (forms.call, forms.index) for node in nodes(equation.sides, head)}
    return Equality(equation.lhs.xreplace(changes), equation.rhs.xreplace(changes), equation.relation)


def _reduced(
    draft: Draft, equations: list[Equality], unknowns: list[str]
) -> tuple[Settled, dict[str, int], list[Equality]]:
    """Differentiate constraints among the states until they give what is unmatched, as Pantelides does.

    Also gives the constraints as they were, which the starts must meet.
    """
    orders = _orders(equations, unknowns)
    goals = [name + "'" * order for name, order in orders.items()]
    algebraic = [name for name in unknowns if name not in orders]

    def attempt(equations: list[Equality]) -> tuple[Settled, int]:
        settled = settle(draft, list(map(_flat, equations)), goals, algebraic)
        return settled, len(settled.sources)

    first, count = attempt(equations)
    spare = {equation.relation for equation in first.spare}
    current = [e for e in equations if e.relation in spare and _is_a_constraint(draft, _flat(e), goals, algebraic)]
    if not current:
        return first, orders, []
    others, constraints, raised = [e for e in equations if e not in current], [], []
    # Where x' = u only names a rate, a constraint on x must be differentiated until it holds the rate of u.
    links = {
        forms.diff(sympy.Symbol(goal[:-1]), sympy.Symbol(draft.resolve.axis)): rate
        for goal, rate in first.formulae.items()
        if goal in goals and goal.count("'") == 1 and str(rate) in orders
    }
    for equation in current:
        for _ in range(MAX_INDEX):
            constraints.append(equation)
            sides = (draft.resolve.expand(side) for side in equation.sides)
            lhs, rhs = (
                calculus.differentiate(side, sympy.Symbol(draft.resolve.axis), draft.resolve.depends) for side in sides
            )
            equation = Equality(lhs.xreplace(links), rhs.xreplace(links), equation.relation)
            if set(free_names(_flat(equation).sides)) & set(goals):
                raised.append(equation)
                break
    second, more = attempt(others + raised)
    if more <= count:
        return first, orders, []
    labels = ", ".join(dict.fromkeys(equation.relation.label for equation in raised))
    draft.log(EQUATIONS, "model", f"equation {labels} is differentiated", "it only constrains the other unknowns", 0.9)
    return second, orders, constraints


def _is_a_constraint(draft: Draft, equation: Equality, goals: list[str], algebraic: list[str]) -> bool:
    names = draft.resolve.rests_on(equation.sides)
    states = {name.rstrip("'") for name in names} & set(draft.resolve.depends)
    is_a_solution = equation.lhs.is_Symbol and len(states) == 1
    # A Lagrangian's worked-out slope says nothing of the states, even where it has a slip.
    marks = {name for node in nodes(equation.relation.lhs, forms.diff) for name in free_names(node.args[-1])}
    if equation.relation.lhs.func == forms.diff and marks & states:
        return False
    return bool(states) and not names & {*goals, *algebraic} and not is_a_solution
