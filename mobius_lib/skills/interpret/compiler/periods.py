"""Functions that are given on one period, and repeat."""

import sympy

from mobius_lib.maths import forms
from mobius_lib.maths.shapes import free_names

from .problem import Problem
from .relations import Relation, conditions_in_si
from .rules import rule_of

_ORDERINGS = (sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge)
_COUNTS = frozenset("nkm")


def window_of(relation: Relation) -> tuple[sympy.Expr, sympy.Expr] | None:
    """Where a function of one variable is given, if that is from one place to another and nowhere else."""
    rule = rule_of(relation)
    if rule is None or len(rule.formals) != 1:
        return None
    if isinstance(rule.expression, sympy.Piecewise):
        tests = [case.cond for case in rule.expression.args]
    else:
        tests = [conditions_in_si(condition) for condition in relation.statement.conditions]
    if not tests or tests[0] is None or tests[-1] is None:
        return None
    lows = [test.lts for test in tests[0].atoms(*_ORDERINGS) if test.gts == rule.formals[0]]
    highs = [test.gts for test in tests[-1].atoms(*_ORDERINGS) if test.lts == rule.formals[0]]
    return (lows[0], highs[0]) if len(lows) == len(highs) == 1 and (highs[0] - lows[0]).is_finite is not False else None


def repetition_in(relation: Relation) -> tuple[str, sympy.Expr] | None:
    """The name and the period of f(t + T) = f(t)."""
    calls = [side for side in relation.sides if side.func == forms.call and len(side.args) == 2]
    if relation.sign != "=" or len(calls) != 2 or calls[0].args[0] != calls[1].args[0]:
        return None
    here, later = sorted((call.args[1] for call in calls), key=lambda place: not place.is_Symbol)
    period = later - here
    if not here.is_Symbol or period.has(here) or period == 0:
        return None
    counts = _COUNTS.intersection(free_names(period)) if period.is_Mul and len(period.free_symbols) > 1 else ()
    return str(calls[0].args[0]), period.xreplace(dict.fromkeys(map(sympy.Symbol, counts), 1))


def with_periods(problem: Problem) -> None:
    for repeating in list(problem.relations):
        name, period = repetition_in(repeating) or ("", None)
        for relation in problem.relations if name else ():
            if (rule := rule_of(relation)) and rule.name == name and (window := window_of(relation)):
                (place,), start = rule.formals, window[0]
                *cases, last = (
                    rule.expression.args if isinstance(rule.expression, sympy.Piecewise) else [[rule.expression]]
                )
                # Rounding may give the period's very end, which the last case then takes.
                wrapped = sympy.Piecewise(*cases, (last[0], True)).xreplace(
                    {place: start + sympy.Mod(place - start, period)}
                )
                whole = relation.with_sides(relation.lhs, wrapped)
                problem.relations = [whole if r is relation else r for r in problem.relations if r is not repeating]
                problem.shaping.append(repeating)
                problem.doubts = [doubt for doubt in problem.doubts if doubt.subject != name]
