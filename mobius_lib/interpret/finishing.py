"""The last steps that every model goes through once its finder has built it."""

import difflib
import math
from fractions import Fraction

import sympy

from .. import units
from ..artifacts.model import Model
from ..maths import plain
from ..maths.dimensions import Inference, infer_dimensions
from ..solvers.spans import natural_end
from .builder import CONDITIONS, EQUATIONS, Builder, number_text
from .evidence import add_printed, add_related, add_stated_scheme, used_facts
from .optics_aperture import find_aperture
from .shapes import start_key
from .standard import standard_by_dimension

DOUBTFUL = 0.7
SECONDS = tuple(map(Fraction, (0, 0, 1, 0, 0, 0, 0)))


def finish(builder: Builder) -> None:
    model = builder.model
    builder.close()
    builder.refuse_ambiguous_numbers()
    model.aperture = find_aperture(model)
    add_printed(builder)
    _infer_units(builder)
    for name in builder.open_ends if not builder.missing else ():
        axis = next(axis for axis in model.axes if axis.name == name)
        end, reason = natural_end(model, name)
        if axis.role == "sweep" and name.startswith(("theta", "phi")) and end > math.pi:
            end, reason = 3.14, "an angle, over half a turn"
        axis.end = number_text(end)
        builder.log(
            CONDITIONS,
            f"{name}_end",
            f"{name}_end = {end:g}",
            f"the paper gives none; Rule 7: {reason}",
            0.5,
            "default",
        )
    add_related(builder)
    add_stated_scheme(builder)
    settable = set_names(model)
    keys = {
        symbol: key for symbol, key in builder.set_names.items() if key in settable and key not in builder.used_keys
    }
    model.scenarios = builder.selection.scenarios(builder.taken, keys)
    _warn_of_unused(builder, settable)
    _log_doubts(builder)


def _log_doubts(builder: Builder) -> None:
    for fact in {id(fact.statement): fact for fact in used_facts(builder)}.values():
        read_as = f"equation {fact.name} is read as {fact.statement.latex}"
        if fact.equation.confidence < DOUBTFUL:
            reason = "some of its glyphs are uncertain; compare it with its crop"
            builder.log(EQUATIONS, "model", read_as, reason, fact.equation.confidence, source=fact.source)
        for doubt in fact.statement.doubts:
            builder.log(EQUATIONS, "model", f"equation {fact.name} is taken as printed", doubt, 0.4, source=fact.source)


def set_names(model: Model) -> list[str]:
    """All that `--set` can change in a model."""
    return [
        *(parameter.name for parameter in model.parameters),
        *(start_key(start.variable, start.order) for start in model.starts),
        *(f"{axis.name}_{side}" for axis in model.axes for side in ("start", "end")),
    ]


def _warn_of_unused(builder: Builder, settable: list[str]) -> None:
    by_case = {name.lower(): name for name in settable}
    for key in sorted(set(builder.reading.given) - builder.used_keys):
        near = [by_case[name] for name in difflib.get_close_matches(key.lower(), by_case, 3, 0.5)]
        hint = f"Did you mean {' or '.join(near)}?" if near else f"It takes {', '.join(settable)}."
        builder.warnings.append(f"The model doesn't use {key}. {hint}")


def _take_standards(builder: Builder, inference: Inference) -> None:
    reading = builder.reading
    for parameter in builder.model.parameters if not inference.mismatches else ():
        name, dimension = parameter.name, inference.dimensions.get(parameter.name)
        is_open = name in builder.missing and reading.may_be_standard(name, builder.scope.anchor)
        if is_open and dimension and (standard := standard_by_dimension(name, dimension, reading.cues)):
            builder.missing.remove(name)
            builder.take_standard(parameter, standard)


def _infer_units(builder: Builder) -> None:
    """Give variables and axes the units that the equations force, and doubt a bare number that should have one."""
    model = builder.model
    entries = model.named()
    known = {
        entry.name: found for entry in entries if entry.unit and (found := units.dimension(entry.unit)) is not None
    }
    if not any(any(dimension) for dimension in known.values()) or model.family in ("map", "lattice", "rays"):
        return
    equations = [(plain.from_text(law.lhs), plain.from_text(law.rhs)) for law in model.laws]
    equations += [(sympy.Symbol(entry.name), plain.from_text(entry.expression)) for entry in model.definitions]
    if builder.missing and any(axis.name == "t" for axis in model.axes):
        _take_standards(builder, infer_dimensions(equations, known={"t": SECONDS} | known))
    inference = infer_dimensions(equations, known=known)
    if inference.mismatches:
        return
    for entry in (*model.variables, *model.axes, *model.definitions):
        if entry.unit is None and any(dimension := inference.dimensions.get(entry.name, ())):
            entry.unit = units.si_unit(dimension)
    if builder.has_converted_values:
        for key, value in builder.taken.items():
            name = key.partition("(")[0].removesuffix("_end").removesuffix("_start")
            if value.si and not value.has_unit and any(dimension := inference.dimensions.get(name, ())):
                unit = units.display(units.si_unit(dimension))
                reason = "the paper prints it with no unit, while its other values are converted to SI"
                builder.log(
                    "4-constants-conflict", key, f"{key} is taken to be in {unit}", reason, 0.4, "default", value.source
                )
