"""Rays through lenses and mirrors by the paper's imaging law, or through a prism by its laws of refraction."""

import sympy

from ..artifacts.geometry import Optics
from ..artifacts.model import Model
from ..maths.plain import from_text
from .family import Scheme, Unsupported
from .script import Script

TRACING = Scheme("ray tracing", None, "none: each surface's law is evaluated", settings={"points": 400})
SCHEMES = (TRACING,)


def emit(model: Model, script: Script) -> Scheme:
    """The variables are the image distance and perhaps the magnification, or the index and the deviation."""
    optics = model.optics
    if optics is None or not optics.elements or len(model.axes) != 1 or not model.variables:
        raise Unsupported("rays need at least one element, and one swept axis")
    prisms = [element for element in optics.elements if element.kind == "prism"]
    if prisms and len(optics.elements) > 1:
        raise Unsupported("a prism is traced only by itself")
    script.kernels.append("tracing")
    script.values()
    axis = model.axes[0]
    script.section("Equations")
    call = _write_prism(model, optics, script) if prisms else _write_bench(model, optics, script)
    script.section("Solution")
    script.line(
        f"{script.bind(axis.name)} = np.linspace(*{script.span(axis)}, int(settings['points']*settings['refine']) + 1)"
    )
    names = [variable.name for variable in model.variables[:2]]
    script.unpack(names, f"{call}[:{len(names)}]")
    script.record([axis.name], [*names, *(definition.name for definition in script.derived())])
    return TRACING


def _write_law(script: Script, name: str, arguments: list[str], law: str) -> None:
    with script.function(name, arguments):
        script.define([expression := from_text(law)])
        script.line(f"return {script.code(expression)}")


def _write_bench(model: Model, optics: Optics, script: Script) -> str:
    script.line("", f"1/(image distance). {script.cite([printed.equation_id for printed in model.printed])}")
    elements = []
    for number, element in enumerate(optics.elements, 1):
        _write_law(script, name := f"{element.kind}_{number}", ["object_distance"], element.law)
        elements.append(f"({name}, {script.code(element.position)}, {element.kind == 'mirror'})")
    script.line(f"bench = [{', '.join(elements)}]", "law, position, whether it reflects")
    axis = model.axes[0].name
    distance = script.code(optics.object_distance or sympy.Symbol(f"{axis}_end"))
    script.line(
        f"draw_bench(bench, {distance}, {script.code(optics.object_height or f'abs({optics.object_distance or 1})/10')}, result)"
    )
    return f"image_through(bench, {script.names[axis]})"


def _write_prism(model: Model, optics: Optics, script: Script) -> str:
    prism, axis = optics.elements[0], model.axes[0].name
    if prism.apex_angle is None or optics.incidence_angle is None:
        raise Unsupported("a prism needs its apex angle and the angle of incidence")
    script.line("", script.cite([printed.equation_id for printed in model.printed]))
    _write_law(script, "index_of", [axis], prism.law)
    _write_law(script, "refracted", ["incidence", "index_before", "index_after"], prism.refraction)
    angles = f"{script.code(prism.apex_angle)}, {script.code(optics.incidence_angle)}"
    return f"through_prism(index_of({script.names[axis]}) + 0*{script.names[axis]}, refracted, {angles}, result)"
