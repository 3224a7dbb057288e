"""Reduce a target and its parents to one expression, which is zero wherever they all hold.

Every equation but one is used up in giving a name, or a derivative, in terms of the rest. That covers substituting,
rearranging, an ansatz, a change of variable, and trying a stated solution in its equation.
"""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .evaluation import EITHER_SIGN, POINTS, Evaluator, Values, is_ordinary
from .expression import ONE, ZERO, Expr, Unsupported, Work, add, differentiate, isolate, name, partial, substitute
from .lowering import TIME
from .relation import FACTOR, Relation

_MOST_DEPTH = 12
_NAME_IN_A_PLACE = re.compile(r"\b\w+\b(?!=)")
"""r, of `u@rho=r`."""
_BY = "|"
"""`u|t|x` names a derivative of u."""


def function_of(variable: str) -> str:
    return variable.partition(_BY)[0].partition("@")[0]


def derivative_name(function: str, by: Sequence[str]) -> str:
    return _BY.join([function, *by])


class Elimination:
    """Raises `Unsupported` where nothing is left to test."""

    def __init__(self, target: Relation, parents: Sequence[Relation], work: Work) -> None:
        self._work, self._target = work, target
        relations = [*parents, target]
        self._axes = set().union(*(relation.axes for relation in relations))
        self._hidden = set().union(*(relation.hidden for relation in relations))
        self._definitions: dict[str, Expr] = {}
        self._rates: dict[str, list[tuple[list[str], Expr]]] = {}
        self._carried_out: dict[Expr, Expr] = {}
        self._slopes: dict[tuple[str, str], Expr] = {}
        self._moving = {axis: set[str]() for axis in self._axes}
        self._integrated: dict[str, str] = {}
        """Each name under an integral, with the variable."""
        self.scaled_axes: dict[str, str] = {}
        """Each axis that is a function of one other, with that other."""
        self.solved: list[tuple[str, Expr]] = []
        """Names fixed after derivatives are taken. Each may use those after it."""

        self.parts = {relation: relation.loosened if relation is target else relation.sides for relation in relations}
        for sides in self.parts.values():
            for side in sides:
                self._note_derivatives(side)
        # A solution gives its function before a law that merely has it on the left.
        defining = [r for r in sorted(relations, key=lambda r: not self._is_solution(r)) if self._define(r)]
        left = [r for r in relations if r not in defining and not self._define_integrand(r)]
        if not left:
            raise Unsupported("a definition")
        # A first integral is tested by differentiating it, so the highest derivative is the one left over.
        orders = {r: max((name.count(_BY) for name in self._difference(r).names), default=0) for r in left}
        sizes = {r: r.is_pointwise * sum(name[0] != FACTOR for name in self._difference(r).names) for r in left}
        tested = max(
            reversed(left), key=lambda r: (not r.is_pointwise, orders[r], r.is_pointwise and not r.subject, sizes[r])
        )
        left.sort(key=lambda r: (not (r.is_pointwise and r.subject), orders[r], sizes[r]))
        self.tests_target = tested is target
        left = [relation for relation in left if relation is not tested and not self._give_rate(relation)]
        for relation in [] if self._rates else left:
            self._give_rates_implicitly(relation)
        self.residual = self._difference(tested)
        pending = [self._difference(relation) for relation in left]
        for relation in left:
            unknown, value = self._solve(relation, pending.pop(0), pending)
            self.solved.append((unknown, value))
            pending = [substitute(other, {unknown: value}, work) for other in pending]

    def evaluator(self, values: dict[str, Values], is_signed: bool = False) -> Evaluator:
        """`values` gives the target's factors, and any free names that aren't to be sampled."""
        evaluate = Evaluator(values, self._work, is_signed)
        for unknown, value in reversed(self.solved):
            evaluate.values[unknown] = evaluate(value)
        return evaluate

    @cached_property
    def free_names(self) -> list[str]:
        names = self.residual.names.union(*(value.names for _, value in self.solved)) - dict(self.solved).keys()
        return sorted(name for name in names if name[0] not in (FACTOR, EITHER_SIGN))

    def _note_derivatives(self, expr: Expr) -> None:
        inner = expr
        while inner.head == "diff":
            inner = inner.args[0]
        if expr.head == "diff" and inner.head == "name":
            self._moving[expr.value].add(inner.value)
        if expr.head == "integral":
            self._integrated |= dict.fromkeys(expr.args[0].names - {expr.value}, expr.value)
        for arg in expr.args:
            self._note_derivatives(arg)

    def _is_solution(self, relation: Relation) -> bool:
        return any(relation.subject in moving and axis in relation.names for axis, moving in self._moving.items())

    def _reached(self, body: Expr) -> list[str]:
        """Its names, and those of their definitions."""
        reached = list(body.names)
        for other in reached:
            reached += self._definitions[other].names.difference(reached) if other in self._definitions else ()
        return reached

    def _define_integrand(self, relation: Relation) -> bool:
        """A law that ties what is integrated to the variable has to be put in before the integral is taken."""
        if relation is self._target or relation.axes or relation.is_pointwise:
            return False
        left, right = self.parts[relation]
        for unknown in sorted(relation.names & self._integrated.keys() - self._definitions.keys() - self._axes):
            variable = self._integrated[unknown]
            value = isolate(left - right, unknown, self._work)
            if value is None or unknown in (reached := self._reached(value)) or variable not in reached:
                continue
            if unknown not in self._target.sides[1].names or self._target.functions.depends(unknown, variable):
                self._definitions[unknown] = value
                return True
        return False

    def _define(self, relation: Relation) -> bool:
        subject, body = relation.subject, self.parts[relation][1]
        if not subject or relation.is_pointwise or subject in self._definitions:
            return False
        if subject in (reached := self._reached(body)):
            return False
        is_function = subject in relation.functions.axes or any(subject in names for names in self._moving.values())
        if relation is self._target and not is_function and subject not in self._axes and body.names & self._axes:
            return False  # The parents' derivatives were taken with it held fixed.
        if subject in self._axes:
            others = self._axes.intersection(reached)
            if len(others) != 1:
                return False
            self.scaled_axes[subject] = base = min(others)
            self._moving[base] |= self._moving[subject]
        self._definitions[subject] = body
        return True

    def _give_rate(self, relation: Relation) -> bool:
        """A differential equation gives its highest derivative, and so all that are higher still."""
        return not relation.is_pointwise and self._isolate_rate(self._difference(relation))

    def _give_rates_implicitly(self, relation: Relation) -> None:
        difference = self._difference(relation)
        for axis in sorted(self._axes - self.scaled_axes.keys()):
            if not relation.is_pointwise and not difference.names.isdisjoint(self._moving[axis]):
                self._isolate_rate(self._derivative(difference, axis))

    def _isolate_rate(self, difference: Expr) -> bool:
        orders = {name: name.split(_BY)[1:] for name in sorted(difference.names) if _BY in name and "@" not in name}
        for rate in sorted(orders, key=lambda rate: (-orders[rate].count(TIME), -len(orders[rate]))):
            if (value := isolate(difference, rate, self._work)) is not None:
                for given in self._rates.values():
                    given[:] = [(by, substitute(other, {rate: value}, self._work)) for by, other in given]
                self._rates.setdefault(function_of(rate), []).append((orders[rate], value))
                self._carried_out.clear()
                self._slopes.clear()
                return True
        return False

    def _difference(self, relation: Relation) -> Expr:
        left, right = self.parts[relation]
        return self.carry_out(left) - self.carry_out(right)

    def carry_out(self, expr: Expr) -> Expr:
        """With definitions put in, and derivatives and values at a point taken."""
        if not expr.names:
            return expr
        if expr not in self._carried_out:
            self._work.done += 2
            self._carried_out[expr] = self._carry_out(expr)
        return self._carried_out[expr]

    def _carry_out(self, expr: Expr) -> Expr:
        if expr.head == "name":
            return self.carry_out(self._definitions[expr.value]) if expr.value in self._definitions else expr
        args = tuple(map(self.carry_out, expr.args))
        if expr.head == "diff":
            if base := self.scaled_axes.get(expr.value):
                return self._derivative(args[0], base) / self._derivative(self.carry_out(name(expr.value)), base)
            return self._derivative(args[0], expr.value)
        if expr.head == "euler_lagrange":
            momentum, force = (partial(args[0], by, self._work) for by in (expr.value + _BY + TIME, expr.value))
            return self._derivative(momentum, TIME) - force
        if expr.head == "at":
            axes, label = expr.value
            if not self._definitions.keys().isdisjoint(axes):
                raise Unsupported("a value at a point of a changed variable")
            moving = [other for other in args[0].names if any(self._depends(other, axis) for axis in axes)]
            values = {other: name(f"{other}@{label}") for other in moving} | dict(zip(axes, args[1:], strict=True))
            return substitute(args[0], values, self._work)
        if expr.head in ("integral", "sum"):
            if expr.value in self._definitions or any(self._depends(other, expr.value) for other in args[0].names):
                raise Unsupported("the integral of an unknown function")
            bound = f"{expr.value}#{len(self._carried_out)}"
            return Expr(expr.head, (substitute(args[0], {expr.value: name(bound)}, self._work), *args[1:]), bound)
        return expr if args == expr.args else expr.rebuilt(args)

    def _depends(self, variable: str, axis: str) -> bool:
        function, point = function_of(variable), variable.partition("@")[2]
        if axis in _NAME_IN_A_PLACE.findall(point):
            return True
        if function == axis or f"{axis}=" in point:
            return False
        if function in self._moving.get(axis, ()):
            return True
        if "(" in function and not function.startswith("vec("):
            inside = [other for other in self._hidden if other in function]
            return any(other == axis or self._depends(other, axis) for other in inside)
        return function not in self._axes and self._target.functions.depends(function, axis)

    def _derivative(self, expr: Expr, axis: str, depth: int = 0) -> Expr:
        if depth > _MOST_DEPTH:
            raise Unsupported("derivatives that give one another")

        def slope_of(variable: str) -> Expr:
            if (variable, axis) not in self._slopes:
                self._slopes[variable, axis] = self._slope(variable, axis, depth)
            return self._slopes[variable, axis]

        return differentiate(expr, slope_of, self._work)

    def _slope(self, variable: str, axis: str, depth: int) -> Expr:
        if variable == axis:
            return ONE
        if self._depends(variable, axis):
            return self._rate(variable, axis, depth)
        between = sorted(other for other in self._axes if self._depends(variable, other) and self._depends(other, axis))
        return add(ZERO, *(self._rate(variable, other, depth) * self._rate(other, axis, depth) for other in between))

    def _rate(self, variable: str, axis: str, depth: int) -> Expr:
        whole, at, point = variable.partition("@")
        function, *by = whole.split(_BY)
        by = sorted([*by, axis])
        for given, value in () if at else self._rates.get(function, ()):
            if all(by.count(other) >= given.count(other) for other in given):
                for other in given:
                    by.remove(other)
                for other in by:
                    value = self._derivative(value, other, depth + 1)
                return value
        return name(derivative_name(function, by) + at + point)

    def _solve(self, relation: Relation, expr: Expr, pending: list[Expr]) -> tuple[str, Expr]:
        """For the name that comes out positive most often, and of those one that the target does without."""
        needed = self.residual.names.union(*(other.names for other in (*pending, *dict(self.solved).values())))
        names = sorted(name for name in expr.names if name[0] not in (FACTOR, EITHER_SIGN))
        picks_number = relation.is_pointwise or len(relation.names) == 1
        names.sort(
            key=lambda name: (
                name != relation.subject,
                name not in needed,
                name in self._target.names,
                name in self._axes,
            )
        )
        evaluate = Evaluator(dict.fromkeys((n for n in expr.names if n[0] == FACTOR), np.ones(1) + 0j), self._work)
        if (np.abs(evaluate(expr)) < 1e-11).mean() > 0.5:
            raise Unsupported("a parent that the others imply")
        best: tuple[int, str, Expr] | None = None
        for unknown in names[:5]:
            if (value := isolate(expr, unknown, self._work)) is None:
                continue
            values = np.broadcast_to(evaluate(value), (1, POINTS))
            is_usable = is_ordinary(values) | ((values == 0) & (expr.head == "name"))
            if is_usable.all() and not picks_number and np.allclose(values, values[0, 0]):
                raise Unsupported("parents that agree only at one value")
            score = int(is_usable.sum() + (is_usable & (np.abs(np.angle(values)) < 1e-9)).sum())
            if score > (best[0] if best else 0):
                best = score, unknown, value
            if score > 1.4 * POINTS:
                break
        if best:
            return best[1:]
        if not names:
            raise Unsupported("a parent that says nothing")
        unknown = min(names, key=lambda name: name not in self._target.names)
        return unknown, Expr("root", (expr,), unknown)
