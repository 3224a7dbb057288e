"""Builds a field model: its laws solved for their highest derivatives, then its domain, starts and boundaries."""

import sympy

from ...maths import forms
from ..builder import SYMBOLS, Builder, Stated
from ..candidates import Unusable
from ..evolution import solve_for
from ..shapes import free_names, is_linear, nodes
from ..spans import add_time_axis, stated_limits
from .boundaries import add_boundaries, choose_boundaries
from .extents import add_space_axis, best_extent
from .field_values import FieldValues
from .problem import Problem

BESIDE = 400
"""Characters within which a numbered condition is part of the problem's statement."""


def _add_laws(problem: Problem, builder: Builder) -> None:
    frame = problem.frame
    equations = [(builder.resolve(law.fact.lhs), builder.resolve(law.fact.rhs)) for law in problem.laws]
    whole = sympy.Tuple(*(builder.resolve.expand(side) for pair in equations for side in pair))
    derivatives = nodes(whole, forms.diff)
    if not any(str(mark) in frame.space for node in derivatives for mark in node.args[1:]):
        raise Unusable("it has no derivative along space", is_model=False)
    is_complex = builder.resolve.expand(whole, static_too=True).has(sympy.I)
    along = frame.time or frame.space[0]
    if not frame.time and len(frame.space) > 1:
        for name, pair, law in zip(frame.variables, equations, problem.laws, strict=True):
            builder.add_variable(name, 0, is_complex)
            builder.add_law(*pair, [law.fact])
        return
    equations = [
        (
            builder.resolve.expand(lhs)
            if builder.resolve.expand(lhs).has(forms.diff) and not lhs.has(forms.diff)
            else lhs,
            rhs,
        )
        for lhs, rhs in equations
    ]
    highest = []
    for name in frame.variables:
        own = [node for node in derivatives if str(node.args[0]) == name]
        order = max((list(map(str, node.args[1:])).count(along) for node in own), default=0)
        if not order:
            raise Unusable(f"it has no equation for {name}", is_model=False)
        highest.append(forms.derivative(sympy.Symbol(name), *[sympy.Symbol(along)] * order))
        if frame.time and any(
            node != highest[-1] and list(map(str, node.args[1:])).count(along) == order for node in own
        ):
            raise Unusable(f"it mixes derivatives of {name} in time and space at the highest order")
    solved = solve_for(highest, equations)
    for name, top, law in zip(frame.variables, highest, problem.laws, strict=True):
        builder.add_variable(name, (len(top.args) - 1) * bool(frame.time), is_complex)
        builder.add_law(top, solved[top], [law.fact])
    if problem.eigenvalue:
        rhs = builder.resolve.expand(solved[highest[0]], static_too=True)
        if problem.eigenvalue not in free_names(rhs) or not is_linear(rhs, {sympy.Symbol(frame.variables[0])}):
            raise Unusable("it is not linear in its eigenfunction")


def _add_time(problem: Problem, builder: Builder) -> None:
    time = problem.frame.time
    if time and "t" in problem.frame.space:
        start, end = stated_limits(builder, time)
        builder.add_axis(time, "time", start or Stated("0", "default"), end)
    elif time:
        add_time_axis(builder, time)


def build_field(builder: Builder, problem: Problem) -> None:
    frame = problem.frame
    builder.model.eigenvalue = problem.eigenvalue
    _add_laws(problem, builder)
    for assumed in dict.fromkeys(law.assumed for law in problem.laws if law.assumed):
        builder.log(
            SYMBOLS, "model", assumed, "the equation has a nabla, and this fits the paper's words and symbols", 0.75
        )
    _add_time(problem, builder)
    values = FieldValues(problem, builder)
    values.choose_starts()
    first = values.starts.get((frame.variables[0], 0))
    near = first.position if first and not first.given else None
    extents = {axis: best_extent(problem, builder, axis) for axis in frame.space}
    for axis, extent in extents.items():
        add_space_axis(problem, builder, axis, extent, first)
    chosen = {axis: choose_boundaries(problem, builder, axis, extent, near) for axis, extent in extents.items()}
    values.note_units(
        [*values.starts.values(), *(found[0] for sides in chosen.values() for found in sides.values() if found)]
    )
    values.add_starts()
    for axis, extent in extents.items():
        add_boundaries(values, axis, extent, chosen[axis], near)
    for condition in problem.conditions:
        fact = condition.fact
        if fact and fact.equation.label and fact not in builder.facts and condition.point is not None:
            if builder.reading.is_chosen(fact) or (
                problem.scope.distance(fact.position) < BESIDE and not condition.doubt
            ):
                builder.facts.append(fact)
