"""The simulator's own part."""

from dataclasses import replace

import sympy

from mobius_lib.artifacts.model import Model
from mobius_lib.maths import forms
from mobius_lib.maths.plain import from_text

from ..evolution import axis_of, unpack_solution, write_list, write_start
from ..family import Scheme, Unsupported
from ..script import Script
from ..system import System, first_order
from ..trajectory import BY_HAND, SETTINGS, solve_call, write_trajectory
from .lags import histories, varies, with_past

STEPS = Scheme(
    name="method of steps with DOP853",
    order=8,
    stability="steps follow the error, are no longer than the shortest delay, and land where a kink comes back",
    invariants=("linear first integrals",),
    settings={**SETTINGS},
    by_hand={**BY_HAND},
)
SCHEMES = (STEPS,)
_PAST = sympy.Symbol("past")


def emit(model: Model, script: Script) -> Scheme:
    axis, system = axis_of(model), first_order(model)
    _refuse_others(system)
    span, lags = script.span(axis), []
    script.values()
    write_start(system, script)
    _write_history(system, script)
    script.line(f"{script.bind(_PAST.name)} = Past(history, {span}{', layout' * bool(script.printer.units)})")
    script.printer.functions.add(_PAST.name)

    # Constant definitions keep their names, so that overrides reach them.
    varying = model.model_copy(update={"definitions": [d for d in model.definitions if d.name not in script.constants]})

    def past(state: sympy.Symbol, lag: sympy.Expr) -> sympy.Expr:
        lags.append(lag)
        return forms.call(_PAST, system.states.index(state.name), sympy.Symbol(axis.name), lag, state)

    def rewrite(expression: sympy.Expr) -> sympy.Expr:
        return with_past(system, system.lower(expression), past, replace(system, model=varying).rewrite)

    arguments = write_trajectory(system, script, rewrite)
    script.kernels.append("remembering")
    script.section("Solution")
    constant = [lag for lag in dict.fromkeys(lags) if not varies(system, lag)]
    is_spread = any(lag.has(forms.integral) for lag in lags) or not all(map(script.computable, constant))
    if is_spread or any(script.printer.units and script.printer.units.varies(lag) for lag in lags):
        raise Unsupported("a delay that differs between units, or is spread out, isn't solved")
    if "kicks" in arguments:
        script.line(f"kicks = {arguments['kicks']}")
        arguments["kicks"] = "kicks"
    sources = [arguments.get("breaks", "[]"), *["kicks.times"] * ("kicks" in arguments)]
    memory = script.names[_PAST.name]
    sources += ["varying=True"] * (set(lags) != set(constant))
    script.line(f"breaks = {memory}.expect({script.codes(constant)}, {', '.join(sources)})")
    script.line(
        solve_call(system, script, arguments | {"breaks": "breaks", "track": memory, "longest": f"{memory}.shortest"})
    )
    script.record(*unpack_solution(script, axis.name, system.states, rewrite))
    return STEPS


def _refuse_others(system: System) -> None:
    if system.model.noises:
        raise Unsupported("equations with both a delay and noise aren't solved")
    highest = [from_text(law.lhs) for law in system.model.laws]
    texts = [*(law.rhs for law in system.model.laws), *(d.expression for d in system.model.definitions)]
    if any(node.args[0].has(*highest) for text in texts for node in from_text(text).atoms(forms.call)):
        raise Unsupported("a highest derivative is itself delayed, and such neutral equations aren't solved")


def _write_history(system: System, script: Script) -> None:
    starts = "layout.split(initial)" if script.printer.units else "initial"
    with script.function("history", [system.axis]):
        given = histories(system)
        script.define(history for history in given if history is not None)
        codes = [f"{starts}[{row}]" if history is None else script.code(history) for row, history in enumerate(given)]
        write_list(script, "return", zip(codes, system.states, strict=True), like="")
