"""Equations that only say again what a model holds."""

from itertools import chain

import sympy

from mobius_lib.artifacts.recipe import Line
from mobius_lib.maths import calculus, forms, plain
from mobius_lib.maths.shapes import nodes

from .draft import Draft
from .errors import Unsupported
from .relations import Relation
from .solving import is_an_identity

MAX_ORDER = 4


def follows_from_the_model(line: Line, draft: Draft) -> bool:
    """As a second-order law does from its two first-order ones, and a function's instance from its definition."""
    own = [relation for relation in draft.problem.relations if relation.line and relation.line.text == line.text]
    resolve = draft.resolve
    # An idle definition holds too, but only by itself.
    defining = {*(rule.relation for rule in resolve.rules.values()), *chain(*draft.solved.values())}
    before = dict(resolve.used), dict(resolve.definitions), dict(resolve.functions)
    try:
        return bool(own) and defining.isdisjoint(own) and all(_holds(relation, draft) for relation in own)
    except Unsupported:
        return False
    finally:
        resolve.used, resolve.definitions, resolve.functions = before


def have_the_same_laws(one: Draft, other: Draft) -> bool:
    first, second = (
        {law.lhs: draft.resolve.in_full(plain.from_text(law.rhs)) for law in draft.model.laws} for draft in (one, other)
    )
    return first.keys() == second.keys() and all(is_an_identity(first[lhs], second[lhs]) for lhs in first)


def _holds(relation: Relation, draft: Draft) -> bool:
    lhs, rhs = (_in_states(draft.resolve(side), draft) for side in relation.sides)
    return relation.sign == "=" and is_an_identity(lhs, rhs)


def _in_states(expression: sympy.Expr, draft: Draft) -> sympy.Expr:
    """With each rate that a law gives, and each derivative of one, written out."""
    resolve = draft.resolve
    laws = {plain.from_text(law.lhs): plain.from_text(law.rhs) for law in draft.model.laws}
    rates = {lhs: resolve.in_full(rhs) for lhs, rhs in laws.items() if lhs.func == forms.diff}
    expression = resolve.in_full(expression)
    for _ in range(MAX_ORDER):
        changes = {}
        for node in nodes(expression, forms.diff):
            for lhs, rate in rates.items():
                if node.args[: len(lhs.args)] == lhs.args:
                    further = forms.derivative(rate, *node.args[len(lhs.args) :])
                    changes[node] = calculus.expand_derivatives(further, resolve.depends)
        expression = expression.xreplace(changes)
    return expression
