"""Makes a model of the Navier-Stokes equations as they are printed, in the set-up that the recipe gives."""

from itertools import chain

import sympy

from mobius_lib.artifacts.geometry import Flow
from mobius_lib.artifacts.model import Boundary, BoundaryKind, Origin, Start
from mobius_lib.artifacts.physics import Doubt
from mobius_lib.maths import forms, plain
from mobius_lib.maths.shapes import free_names

from ..blocks import block_of
from ..draft import Draft, Stated
from ..errors import RecipeError, Unsupported
from ..problem import CONDITIONS, EQUATIONS, Problem
from ..relations import Relation
from ..values import choice_of
from .components import TIME
from .equations import Momentum, find_momenta
from .vorticity import find_vorticity_forms

UNSTEADY_ABOVE = {"cavity": 8000, "channel": 2000, "step": 600}
"""Roughly, on the driving speed and the height of the cavity or the inlet."""
_WORDS = ("domain", "inflow")
_FORMULAE = (
    "speed",
    "length",
    "height",
    "step_height",
    "upstream_length",
    "left",
    "bottom",
    "speed_unit",
    "length_unit",
)


def build(problem: Problem) -> Draft | None:
    if not (said := block_of(problem.system.flow, "flow", *_WORDS, *_FORMULAE)):
        return None
    if (momentum := next(chain(find_momenta(problem.cited), find_vorticity_forms(problem.cited)), None)) is None:
        raise Unsupported("none of its equations is a balance of momentum, with a pressure and a viscous term")
    if momentum.fault:
        raise Unsupported(momentum.fault)
    geometry = choice_of(said.get("domain"), "domain", *UNSTEADY_ABOVE)
    if lacking := [
        key for key in ("speed", "length", "height", *["step_height"] * (geometry == "step")) if key not in said
    ]:
        raise RecipeError(f"`flow` needs `{lacking[0]}`, as a number or a formula.", next(iter(said.values())))
    plane = momentum.plane
    time = TIME.name if momentum.rate and "t_end" in problem.values.lines and not problem.is_steady else None
    draft = Draft(problem, {name: [*filter(None, [time]), *map(str, plane.axes)] for name in plane.names}, time)
    for key, line in said.items():
        if key in _WORDS or line.reason:
            draft.log_line(CONDITIONS, "boundary" if key in _WORDS else "model", f"the {key} is {line.text}", line)
    sizes = {key: draft.values.formula(line) for key, line in said.items() if key in _FORMULAE}
    # A dimensionless equation is scaled by these, so they multiply its viscosity.
    speed_unit, length_unit = (sizes.get(key, sympy.S.One) for key in ("speed_unit", "length_unit"))
    viscosity = momentum.viscous / momentum.inertia * speed_unit * length_unit
    pressure_scale = momentum.inertia / momentum.pressure / speed_unit**2
    draft.model.flow = Flow.model_validate({
        "geometry": geometry, "speed": _text(draft, sizes["speed"]), "viscosity": _text(draft, viscosity),
        "step_height": _text(draft, sizes["step_height"]) if geometry == "step" else None,
        "parabolic": choice_of(said.get("inflow"), "inflow", "uniform", "parabolic") == "parabolic",
        "pressure_scale": _text(draft, pressure_scale),
    })  # fmt: skip
    if time:
        if sympy.cancel(momentum.rate / momentum.inertia) != 1:
            raise Unsupported("its rate and its convective term differ by a factor, so only its steady state is solved")
        draft.add_axis(time, "time")
    _add_axes(draft, momentum, sizes)
    _add_variables(draft, momentum, draft.model.flow)
    if time:
        _add_starts(draft, momentum)
    _add_laws(draft, momentum, draft.model.flow)
    _add_boundaries(draft, momentum, draft.model.flow)
    _check_values(draft, draft.model.flow)
    return draft


def _add_starts(draft: Draft, momentum: Momentum) -> None:
    x, y = momentum.plane.axes
    for variable in draft.model.variables[:2]:
        name, variable.order = variable.name, 1
        key = f"{name}({x},{y},0)"
        if not (start := draft.stated(key, f"{name}(0,{x},{y})", f"{name}(0)")):
            start = Stated("0", "default")
            draft.log(CONDITIONS, key, f"{key} = 0", "no start is given, so the fluid is at rest", 0.7, "default")
        if plain.evaluate(start.text, {}) != 0:
            raise Unsupported(f"its flow starts with {name} = {start.text}, and flows are followed only from rest")
        draft.model.starts.append(Start(variable=name, value="0", origin=start.origin, source=start.source))


def _text(draft: Draft, expression: sympy.Expr) -> str:
    return draft.text(sympy.cancel(draft.resolve.in_full(draft.resolve(expression))), resolved=True)


def _add_axes(draft: Draft, momentum: Momentum, sizes: dict[str, sympy.Expr]) -> None:
    left, bottom, before = (sizes.get(key, sympy.S.Zero) for key in ("left", "bottom", "upstream_length"))
    spans = {"length": (left - before, left + sizes["length"]), "height": (bottom, bottom + sizes["height"])}
    for axis, (key, span) in zip(momentum.plane.axes, spans.items(), strict=True):
        origin = draft.problem.system.flow[key].origin
        limits = {f"{axis}_{side}": limit for side, limit in zip(("start", "end"), span, strict=True)}
        unset = (None if key in draft.values.lines else Stated(_text(draft, at), origin) for key, at in limits.items())
        draft.add_axis(axis.name, "space", *unset)


def _add_variables(draft: Draft, momentum: Momentum, flow: Flow) -> None:
    def has_units(text: str) -> bool:
        names = set(free_names(plain.from_text(text))) & set(draft.values.lines)
        return any(draft.values.given(name).unit for name in names)

    *components, pressure = map(draft.add_variable, momentum.plane.names)
    is_in_si = has_units(draft.model.axes[-1].end) and has_units(flow.viscosity)
    for variable, axis in zip(components, draft.model.axes[-2:], strict=True):
        variable.description = f"velocity along {axis.name}"
        axis.unit, variable.unit = ("m", "m/s") if is_in_si else (None, None)
    pressure.description = "pressure"
    pressure.unit = None if not is_in_si else "Pa" if has_units(flow.pressure_scale) else "m2/s2"


def _add_laws(draft: Draft, momentum: Momentum, flow: Flow) -> None:
    plane = momentum.plane
    pairs = list(zip(plane.velocity, plane.axes, strict=True))
    for (own, along), relation in zip(pairs, (momentum.relations * 2)[:2], strict=True):
        carried = sum(u * forms.diff(own, axis) for u, axis in pairs)
        spread = plain.from_text(flow.viscosity) * sum(forms.diff(own, axis, axis) for axis in plane.axes)
        pushed = forms.diff(plane.pressure, along) / plain.from_text(flow.pressure_scale)
        rate = forms.diff(own, TIME) if draft.model.axis("time") else 0
        draft.add_law(rate + carried, spread - pushed, [relation])
    draft.add_law(sum(forms.diff(u, axis) for u, axis in pairs), sympy.S.Zero, filter(None, [momentum.continuity]))
    draft.relations += plane.supporting
    if momentum.rate and not draft.problem.is_steady and not draft.model.axis("time"):
        question = "The equation has a time derivative. Is the steady state meant? If not, give t_end."
        draft.doubts.append(Doubt(question=question, remedy="steady: true", subject="steady"))
    if momentum.has_weight:
        reason = "a uniform weight moves nothing"
        draft.log(EQUATIONS, "model", "the pressure leaves out its hydrostatic part", reason, 0.9, "derived")
    if momentum.continuity is None:
        draft.log(
            EQUATIONS, "model", "the velocity has no divergence", "no equation of continuity is cited", 0.8, "standard"
        )


def _add_boundaries(draft: Draft, momentum: Momentum, flow: Flow) -> None:
    """For the spec and the page. The solver takes them from the model's `flow`."""
    (x, y), (u, v, p) = map(str, momentum.plane.axes), momentum.plane.names
    model, height = draft.model, sympy.Symbol(y)
    top = plain.from_text(model.axes[-1].end)
    low = plain.from_text(model.axes[-1].start) + plain.from_text(flow.step_height or "0")
    speed = plain.from_text(flow.speed)
    inflow = 6 * speed * (height - low) * (top - height) / (top - low) ** 2 if flow.parabolic else speed
    inflow = sympy.Piecewise((inflow, height > low), (0, True)) if flow.geometry == "step" else inflow
    driven = {(u, y, "end"): speed} if flow.geometry == "cavity" else {(u, x, "start"): inflow}
    places = [(name, axis, side) for name in (u, v) for axis in (x, y) for side in ("start", "end")]
    for name, axis, side in places + [(p, x, "end")] * (flow.geometry != "cavity"):
        is_outlet = flow.geometry != "cavity" and (axis, side) == (x, "end")
        kind: BoundaryKind = "neumann" if is_outlet and name != p else "dirichlet"
        origin: Origin = "default" if is_outlet else "paper"
        value = plain.to_text(driven.get((name, axis, side), sympy.S.Zero))
        fields = {"variable": name, "axis": axis, "side": side, "kind": kind, "value": value, "origin": origin}
        model.boundaries.append(Boundary.model_validate(fields))
    if flow.geometry == "cavity":
        draft.relations += [printed for printed in draft.problem.cited if _is_imposed(printed, draft, speed)]


def _is_imposed(printed: Relation, draft: Draft, speed: sympy.Expr) -> bool:
    """Whether it is the lid's speed, or a wall's lack of slip, which the set-up holds already."""
    u, v = (sympy.Symbol(variable.name) for variable in draft.model.variables[:2])
    if printed.lhs.func != forms.call or len(printed.lhs.args) < 3 or printed.lhs.args[0] not in (u, v):
        return False
    component, x, y = printed.lhs.args[:3]
    top, lid = (draft.number(value) for value in (plain.from_text(draft.model.axes[-1].end), speed))
    is_the_lid = component == u and x.is_Symbol and top is not None and plain.evaluate(y, {}) == top
    return plain.evaluate(printed.rhs, {}) == (lid if is_the_lid else 0)


def _check_values(draft: Draft, flow: Flow) -> None:
    across = draft.model.axes[-1]
    texts = (flow.speed, flow.viscosity, flow.step_height or "0", f"{across.end} - ({across.start})")
    speed, viscosity, step, height = map(draft.number, map(plain.from_text, texts))
    if speed is None or viscosity is None or step is None or height is None:
        return
    if viscosity <= 0:
        raise Unsupported("its viscosity isn't positive")
    if not 0 <= step < height:
        raise Unsupported(f"its step, {step:g}, isn't lower than its channel, {height:g}; give step_height and height")
    if abs(speed) * (height - step) / viscosity > UNSTEADY_ABOVE[flow.geometry]:
        choice = "the flow is plane" if draft.model.axis("time") else "the flow is steady and plane"
        draft.log(EQUATIONS, "model", choice, "at this Reynolds number a real flow is seldom so", 0.5)
