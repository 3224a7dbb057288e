"""What the families with a space axis share."""

import sympy

from ..artifacts.model import Boundary, Model
from ..maths.calculus import partial
from ..maths.plain import from_text
from .family import Unsupported
from .system import derivatives_in, written_out

JUMPS = (sympy.Piecewise, sympy.sign, sympy.Heaviside, sympy.floor, sympy.ceiling, sympy.Mod)
ROUGH = (*JUMPS, sympy.DiracDelta)


def condition(model: Model, boundary: Boundary) -> tuple[int, sympy.Expr]:
    """Which derivative a boundary sets, and to what. A field is zero at an open or absorbing one."""
    value = written_out(model, from_text(boundary.value))
    if boundary.kind == "robin":
        return 1, value - written_out(model, from_text(boundary.weight)) * sympy.Symbol(boundary.variable)
    return boundary.order if boundary.kind == "neumann" else 0, value


def cell_width(axis: str) -> str:
    return f"{axis} step"


def spread_deltas(expression: sympy.Expr, axes: list[str]) -> sympy.Expr:
    """Each delta function of a space axis as a hat of unit area, one cell wide on either side."""

    def hat(delta: sympy.Expr) -> sympy.Expr:
        along = [axis for axis in axes if delta.has(sympy.Symbol(axis))]
        if len(along) != 1 or len(delta.args) > 1:
            raise Unsupported("a delta function is taken only of one space axis at a time")
        width = abs(partial(delta.args[0], sympy.Symbol(along[0]))) * sympy.Symbol(cell_width(along[0]))
        return sympy.Piecewise(((1 - abs(delta.args[0]) / width) / width, abs(delta.args[0]) < width), (0, True))

    return expression.replace(lambda node: node.func == sympy.DiracDelta, hat)


def refuse_differentiated_jumps(model: Model) -> None:
    """The product rule would lose the interface condition, and give a smooth wrong answer."""
    space = [sympy.Symbol(axis.name) for axis in model.axes if axis.role != "time"]
    for law in model.laws:
        for node in derivatives_in(written_out(model, from_text(law.lhs) - from_text(law.rhs))):
            if any(jump.has(axis) for jump in node.atoms(*JUMPS) for axis in space if axis in node.args[1:]):
                raise Unsupported("a coefficient that jumps stands inside a derivative, which needs an interface law")
