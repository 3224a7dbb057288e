"""Finding the delayed values in a model's equations."""

from collections.abc import Callable
from typing import Any

import sympy

from mobius_lib.artifacts.model import Model
from mobius_lib.maths import forms
from mobius_lib.maths.calculus import partial
from mobius_lib.maths.plain import from_text, to_text

from ..family import Length
from ..motion import from_motion
from ..scales import estimate
from ..system import System, first_order, written_out

DELAYS_SHOWN = 20
Past = Callable[[sympy.Symbol, sympy.Expr], sympy.Expr]
"""From a state and a lag, to what stands for its value that long ago."""


def _is_delayed(node: sympy.Basic, model: Model) -> bool:
    if node.func != forms.call or len(node.args) != 2:
        return False
    used = {name.rstrip("'") for name in forms.names(written_out(model, node.args[0]))}
    return any(named.name in used for named in (*model.variables, model.axes[0]))


def looks_back(model: Model) -> bool:
    rates = [written_out(model, from_text(law.rhs)) for law in model.laws]
    return any(_is_delayed(node, model) for rate in rates for node in rate.atoms(forms.call))


def with_past(system: System, expression: sympy.Expr, past: Past, unfold: Callable, ago: Any = 0) -> sympy.Expr:
    """The expression as it was `ago`, with `past` for each earlier state. `unfold` writes definitions out."""
    time, states = sympy.Symbol(system.axis), [sympy.Symbol(state) for state in system.states]
    if _is_delayed(expression, system.model):
        body, lag = unfold(expression.args[0]), sympy.expand(time - unfold(expression.args[1]))
        return with_past(system, body, past, unfold, ago + with_past(system, lag, past, unfold, ago))
    if ago != 0 and expression in (time, *states):
        return time - ago if expression == time else past(expression, ago)
    parts = [with_past(system, part, past, unfold, ago) for part in expression.args]
    return expression.func(*parts) if parts != list(expression.args) else expression


def varies(system: System, lag: sympy.Expr) -> bool:
    return lag.has(sympy.Dummy, *sympy.symbols([system.axis, *system.states]))


def named_lags(system: System) -> tuple[list[sympy.Expr], dict[tuple[sympy.Symbol, sympy.Expr], sympy.Dummy]]:
    """The rates with a symbol for each delayed value, and those symbols by state and lag."""
    names: dict[tuple[sympy.Symbol, sympy.Expr], sympy.Dummy] = {}

    def past(state: sympy.Symbol, lag: sympy.Expr) -> sympy.Expr:
        return names.setdefault((state, lag), sympy.Dummy())

    return [with_past(system, rate, past, system.rewrite) for rate in system.rates], names


def histories(system: System) -> list[sympy.Expr | None]:
    """For each state. One that isn't given is the slope of the one before it, or None if it stays at its start."""
    given = {start.variable + "'" * start.order: from_text(start.value) for start in system.model.histories}
    for state in system.states:
        if state not in given and state[:-1] in given and state.endswith("'"):
            given[state] = partial(written_out(system.model, given[state[:-1]]), sympy.Symbol(system.axis))
    return [given.get(state) for state in system.states]


def time_scale(model: Model, values: dict[str, Any], start: float) -> Length:
    """Many delays, or the scale of the same equations with none, if that is longer."""
    system = first_order(model)
    lags = [abs(complex(estimate(lag, values))) for _, lag in named_lags(system)[1] if not varies(system, lag)]
    prompt = model.model_copy(deep=True)
    for law in prompt.laws:
        rate = written_out(model, from_text(law.rhs))
        law.rhs = to_text(rate.replace(lambda node: _is_delayed(node, model), lambda node: node.args[0]))
    spans = [(DELAYS_SHOWN * lag, f"{DELAYS_SHOWN} times the longest delay") for lag in lags if lag > 0]
    return max(filter(None, [from_motion(prompt, values, start), *spans]), default=None)
