"""Solving one block of equations by algebra, keeping each as near to its printed form as may be."""

import cmath
import zlib
from collections.abc import Callable, Sequence

import sympy

from mobius_lib.maths import forms
from mobius_lib.maths.shapes import BINDERS, free_names, has_head, is_linear, nodes, size

from .rules import isolate

MAX_COUPLED = 6
MAX_SAMPLED = 4000
Pair = tuple[sympy.Expr, sympy.Expr]
Branch = Callable[[sympy.Expr], int]
"""The sign to take for an unknown that has two roots."""


class Redundant(Exception):
    """The block's equations say the same thing twice."""


def solve(
    unknowns: list[sympy.Expr], equations: list[Pair], branch: Branch
) -> tuple[dict[sympy.Expr, sympy.Expr], list[Pair]]:
    """Formulae for as many unknowns as have them, and the equations that are left for the rest."""
    solved: dict[sympy.Expr, sympy.Expr] = {}
    unknowns, equations = list(unknowns), list(equations)
    while len(equations) > 1 and (torn := _explicit(unknowns, equations)):
        number, unknown, value = torn
        unknowns.remove(unknown)
        del equations[number]
        equations = [(lhs.xreplace({unknown: value}), rhs.xreplace({unknown: value})) for lhs, rhs in equations]
        solved = {other: formula.xreplace({unknown: value}) for other, formula in solved.items()} | {unknown: value}
    if any(is_an_identity(*pair) for pair in equations):
        raise Redundant
    last = _single(unknowns[0], *equations[0], branch) if len(unknowns) == 1 else _together(unknowns, equations)
    return {other: formula.xreplace(last) for other, formula in solved.items()} | last, [] if last else equations


def sample(expression: sympy.Expr) -> complex | None:
    """Its value at an arbitrary point that is the same on every machine, or None where it has none."""
    if size(expression) > MAX_SAMPLED or has_head(expression, *BINDERS):
        return None
    held = [node for head in (forms.diff, forms.call, forms.index) for node in nodes(expression, head)]
    point = {
        node: sympy.Float(0.3 + zlib.crc32(str(node).encode()) / 2**32 / 1.6)
        for node in (*held, *expression.free_symbols)
    }
    try:
        value = complex(expression.xreplace(point))
    except (TypeError, ValueError, ArithmeticError):
        return None
    return value if cmath.isfinite(value) else None


def is_smooth(expression: sympy.Expr) -> bool:
    """Whether one sample speaks for all points."""
    jumps = (sympy.Piecewise, sympy.Max, sympy.Min, sympy.Heaviside, sympy.sign, sympy.Mod, sympy.floor, sympy.Abs)
    return not expression.has(*jumps, sympy.DiracDelta)


def vanishes(expression: sympy.Expr) -> bool:
    """Whether its terms cancel, or those of one of its factors."""
    if expression.is_Mul:
        return any(map(vanishes, expression.args))
    if expression.is_Add:
        return all(map(vanishes, expression.args)) or _terms_cancel(expression.args)
    return bool(expression == 0)


def _terms_cancel(terms: Sequence[sympy.Expr]) -> bool:
    values = [value for value in map(sample, terms) if value is not None]
    return len(values) == len(terms) and abs(sum(values)) < 1e-11 * sum(map(abs, values))


def is_an_identity(lhs: sympy.Expr, rhs: sympy.Expr) -> bool:
    return lhs == rhs or (
        is_smooth(lhs - rhs) and _terms_cancel([*sympy.Add.make_args(lhs), *sympy.Add.make_args(-rhs)])
    )


def _explicit(unknowns: list[sympy.Expr], equations: list[Pair]) -> tuple[int, sympy.Expr, sympy.Expr] | None:
    for number, pair in enumerate(equations):
        for side, other in (pair, pair[::-1]):
            if side in unknowns and not other.has(side):
                return number, side, other
    return None


def _single(unknown: sympy.Expr, lhs: sympy.Expr, rhs: sympy.Expr, branch: Branch) -> dict[sympy.Expr, sympy.Expr]:
    if not lhs.has(unknown):
        lhs, rhs = rhs, lhs
    if lhs == unknown and not rhs.has(unknown):
        return {unknown: rhs}
    residual = lhs - rhs
    if not residual.has(unknown):
        raise Redundant
    if is_linear(residual, {unknown}):
        (coefficient,), rest = _linear_parts(residual, [unknown])
        if is_an_identity(coefficient, sympy.Integer(0)):
            raise Redundant
        return {unknown: -rest / coefficient}
    if not rhs.has(unknown) and (principal := isolate(lhs, rhs, unknown)) is not None:
        other = isolate(lhs, rhs, unknown, -1)
        return {unknown: principal if other == principal or branch(unknown) > 0 else other}
    if residual.is_polynomial(unknown) and size(residual) < MAX_SAMPLED and residual.diff(unknown, 3) == 0:
        c, b, a = (residual.diff(unknown, k).xreplace({unknown: sympy.Integer(0)}) for k in range(3))
        return {unknown: -b / a + branch(unknown) * sympy.sqrt((b / a) ** 2 - 2 * c / a)}
    return {}


def _linear_parts(residual: sympy.Expr, unknowns: list[sympy.Expr]) -> tuple[list[sympy.Expr], sympy.Expr]:
    at_zero = dict.fromkeys(unknowns, sympy.Integer(0))
    return [_coefficient(residual, unknown) for unknown in unknowns], residual.xreplace(at_zero)


def _coefficient(linear: sympy.Expr, unknown: sympy.Expr) -> sympy.Expr:
    """Without differentiating the factors that don't hold the unknown, which may be inert."""
    if unknown.name not in free_names(linear):
        return sympy.Integer(0)
    if linear.is_Add:
        return sympy.Add(*(_coefficient(term, unknown) for term in linear.args))
    if linear.is_Mul:
        return sympy.Mul(*(_coefficient(part, unknown) if part.has(unknown) else part for part in linear.args))
    return linear.diff(unknown)


def _together(unknowns: list[sympy.Expr], equations: list[Pair]) -> dict[sympy.Expr, sympy.Expr]:
    """By Cramer's rule, which unlike elimination divides by nothing but the determinant."""
    residuals = [lhs - rhs for lhs, rhs in equations]
    if len(unknowns) > MAX_COUPLED or not all(is_linear(residual, set(unknowns)) for residual in residuals):
        return {}
    parts = [_linear_parts(residual, unknowns) for residual in residuals]
    entries: dict[sympy.Expr, sympy.Expr] = {}

    def held(entry: sympy.Expr) -> sympy.Expr:
        return entry if entry.is_Atom else entries.setdefault(entry, sympy.Symbol(f"_entry_{len(entries)}"))

    mass = sympy.Matrix([[held(coefficient) for coefficient in row] for row, _ in parts])
    force = sympy.Matrix([held(-rest) for _, rest in parts])
    back = {stand_in: entry for entry, stand_in in entries.items()}
    determinant = mass.det(method="laplace")
    if is_an_identity(determinant.xreplace(back), sympy.Integer(0)):
        raise Redundant
    solved = {}
    for column, unknown in enumerate(unknowns):
        replaced = mass.copy()
        replaced[:, column] = force
        solved[unknown] = (replaced.det(method="laplace") / determinant).xreplace(back)
    return solved
