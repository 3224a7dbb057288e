"""Brings every way of writing a derivative or an integral over space to one form, along named axes."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

import sympy

from mobius_lib.maths import forms
from mobius_lib.maths.forms import ELSEWHERE, names
from mobius_lib.maths.latex.context import axis_letters

from ..errors import Unsupported
from .operators import CONVOLUTION, NABLAS, head_of, nodes

_SCALED = ("", "_prime", "_bar", "_tilde", "_star", "_hat")
TIMES = (*(f"t{mark}" for mark in _SCALED), "tau", "T", "Fo")
SPACES = (*(axis + mark for mark in _SCALED for axis in "xyzr"), "rho", "xi", "zeta", "eta", "s", "X", "Y", "Z")
RADII = ("r", "rho")
_POSITIONS = [forms.vec(sympy.Symbol(name)) for name in "rx"]

Orders = dict[str, Counter[str]]
"""For each thing differentiated, its highest order along each axis."""


@dataclass(frozen=True)
class Frame:
    """A system's fields and axes."""

    unknowns: tuple[str, ...]
    time: str | None
    space: tuple[str, ...]
    geometry: str = ""
    formulae: tuple[tuple[str, sympy.Expr], ...] = ()
    """Named formulae of the fields, such as a flux or a pressure, for which a condition may be stated."""

    @property
    def axes(self) -> tuple[str, ...]:
        return (self.time, *self.space) if self.time else self.space

    def key(self, unknown: str, axis: str, point: object, order: int = 0) -> str:
        """A field or its derivative at one place, as `--set` takes it: u'(x,0), or u_x(L,t)."""
        mark = "'" * order if axis == self.time or len(self.axes) == 1 else f"_{axis * order}" * bool(order)
        arguments = [str(point) if name == axis else name for name in (*self.space, self.time) if name]
        return f"{unknown}{mark}({','.join(arguments)})".replace(" ", "")


def with_subscripts(sides: sympy.Basic, fields: Collection[str], axes: Collection[str]) -> sympy.Basic:
    """u_x and (u v)_x as derivatives, for these fields and axes."""
    changes = {}
    for name in names(sides):
        base, _, subscript = name.rpartition("_")
        by = axis_letters(subscript)
        if base in fields and name not in fields and by and set(by) <= set(axes):
            changes[sympy.Symbol(name)] = forms.derivative(sympy.Symbol(base), *map(sympy.Symbol, by))
    return sides.xreplace(changes)


def with_bracket_subscripts(sides: sympy.Basic) -> sympy.Basic:
    """(u v)_x, which the grammar takes for an index unless the paper also prints a u_xx."""

    def is_derivative(node: sympy.Basic) -> bool:
        is_bracket = node.func == forms.index and len(node.args) == 2 and not node.args[0].is_Symbol
        return is_bracket and str(node.args[1]) in ("x", "y", "z", "t")

    return sides.replace(is_derivative, lambda node: forms.derivative(*node.args))


def with_laplacians(sides: sympy.Basic) -> sympy.Basic:
    """A Delta before a bracket or a chemical potential, in an equation that has a rate and no other use for it."""
    delta = sympy.Symbol("Delta")

    def is_applied(node: sympy.Basic) -> bool:
        return node.is_Mul and delta in node.args and any(part.is_Add and part.has(*NABLAS) for part in node.args)

    def applied(node: sympy.Expr) -> sympy.Expr:
        bracket = next(part for part in node.args if part.is_Add and part.has(*NABLAS))
        return node / delta / bracket * forms.laplacian(bracket)

    return sides.replace(is_applied, applied)


def with_plain_weights(side: sympy.Expr, numbers: Collection[str]) -> sympy.Expr:
    """A convolution with what is set to a plain number is a product, as for one isolated point of the field."""
    weighted = [node for node in nodes(side, forms.call) if node.args[0] == CONVOLUTION]
    plain = [node for node in weighted if str(head_of(node.args[1])) in numbers]
    return side.xreplace({node: head_of(node.args[1]) * node.args[2] for node in plain})


def with_dotted_names(sides: sympy.Basic) -> sympy.Basic:
    """Where rates are spelt out as d/dt, the dotted q of a heat source is a name."""
    derivatives = nodes(sides, forms.diff)
    is_spelt = any(not {forms.DOT, forms.PRIME} & set(node.args[1:]) and "t" in names(node) for node in derivatives)
    sources = [n for n in derivatives if n.args[1:] == (forms.DOT,) and re.fullmatch(r"[qQeg](_\w+)?", str(n.args[0]))]
    dotted = {node: sympy.Symbol(re.sub("^.", r"\g<0>_dot", str(node.args[0]))) for node in sources if is_spelt}
    return sides.xreplace(dotted)


def differentiated(sides: sympy.Basic) -> set[str]:
    """The names that stand alone under a derivative or a nabla."""
    bodies = [node.args[0] for node in nodes(sides, forms.diff, *NABLAS)]
    # The F of F(u) is a function, and no field.
    is_placed = [
        all(str(head_of(a)) in (*SPACES, *TIMES, "theta", "v") or not names(a) for a in b.args[1:]) for b in bodies
    ]
    heads = (head_of(body) for body, placed in zip(bodies, is_placed, strict=True) if placed or len(body.args) > 2)
    return {head.name for head in heads if head.is_Symbol}


def orders_in(node: sympy.Basic, fields: Collection[str], above: Counter[str] | None = None) -> Orders:
    above = above or Counter()
    if node.func == forms.diff:
        return orders_in(node.args[0], fields, above + Counter(map(str, node.args[1:])))
    found: Orders = {node.name: above} if node.is_Symbol and node.name in fields and above else {}
    for argument in node.args:
        for name, along in orders_in(argument, fields, above).items():
            found[name] = found.get(name, Counter()) | along
    return found


def without_nablas(sides: sympy.Basic, space: tuple[str, ...], geometry: str) -> sympy.Basic:
    axes = list(map(sympy.Symbol, space))
    if {"v", "p"} & set(space) and space[1:] and sides.has(*NABLAS):
        raise Unsupported("a nabla in phase space may act along either axis. Retype it with partial derivatives")
    radius = next((axis for axis in axes if axis.name in RADII or (axis.name == "R" and geometry)), None)
    angles = [axis for axis in axes if axis.name in ("theta", "phi")]
    # Along a radius, a divergence is weighted by the size of a shell, and down a sphere by that of a ring.
    power = {"line": 0, "plane": 1, "cylinder": 1, "sphere": 2}.get(geometry, 1 if len(space) > 1 else 2)
    weights = {axis: sympy.sin(axis) for axis in angles if geometry == "sphere" and axis.name == "theta"}
    scales = {axis: (radius or 1) * sympy.Mul(*(w for a, w in weights.items() if a != axis)) for axis in angles}
    scales = dict.fromkeys(axes, 1) | scales
    weights = dict.fromkeys(axes, 1) | weights | ({radius: radius**power} if radius else {})

    # An x under a nabla is the whole position, unless the equation has another of the axes too.
    is_split = len(set(space) & set(names(sides))) > 1

    def along(*marks: sympy.Expr) -> list[sympy.Symbol]:
        return [axis for axis in axes if is_split and any(mark.has(axis) for mark in marks)] or axes

    def slope(axis: sympy.Symbol, body: sympy.Expr, *marks: sympy.Expr) -> sympy.Expr:
        return forms.derivative(body, axis) / scales[axis] if axis in along(*marks) else sympy.S.Zero

    def component(vector: sympy.Expr, axis: sympy.Symbol) -> sympy.Expr:
        suffix = f"_{axis}" * (len(axes) > 1)
        vector = vector.replace(forms.grad, partial(slope, axis))
        vector = vector.replace(forms.group, lambda *parts: parts[min(axes.index(axis), len(parts) - 1)])
        place = sympy.S.Zero if radius and axis in angles else axis
        return vector.replace(forms.vec, lambda name: place if str(name) in "rx" else sympy.Symbol(f"{name}{suffix}"))

    def divergence(vector: sympy.Expr, *marks: sympy.Expr) -> sympy.Expr:
        fluxes = {axis: weights[axis] * component(vector, axis) for axis in along(*marks)}
        return sum(forms.derivative(flux, axis) / weights[axis] / scales[axis] for axis, flux in fluxes.items())

    def product(left: sympy.Expr, right: sympy.Expr) -> sympy.Expr:
        return sum(component(left, axis) * component(right, axis) for axis in axes)

    def is_size(node: sympy.Basic) -> bool:
        return node.func == sympy.Abs and (node.args[0].func == forms.grad or node.args[0] in _POSITIONS)

    def inside_out(node: sympy.Basic) -> sympy.Basic:
        if node.func == forms.call:
            arguments = [part for one in node.args[1:] for part in (axes if one in _POSITIONS else [inside_out(one)])]
            return forms.call(inside_out(node.args[0]), *arguments)
        node = node.func(*map(inside_out, node.args)) if node.args else node
        if is_size(node):
            return sympy.sqrt(product(node.args[0], node.args[0]))
        if node.is_Pow and node.base.func == forms.grad and node.exp == 2:
            return product(node.base, node.base)
        if node.func == forms.laplacian:
            return divergence(forms.grad(node.args[0]), *node.args[1:])
        return (
            divergence(*node.args)
            if node.func == forms.div
            else product(*node.args)
            if node.func == forms.dot
            else node
        )

    found = inside_out(sides)
    return component(found, axes[0]) if len(axes) == 1 and found.has(forms.grad) else found


def with_brackets(sides: sympy.Basic, frame: Frame) -> sympy.Basic:
    """The Jacobian J(a, b) of two fields in a plane, which is also printed as {a, b} or [a, b]."""

    vectors = {part for node in nodes(sides, forms.dot, forms.div) for part in nodes(node, forms.group)}

    def pair(node: sympy.Basic) -> tuple[sympy.Basic, ...]:
        if node in vectors:
            return ()
        is_named = node.func == forms.call and str(node.args[0]) in ("J", "J_cal")
        parts = node.args[is_named:] if is_named or node.func in (forms.group, forms.interval) else ()
        return parts if len(parts) == 2 and all(set(names(part)) & set(frame.unknowns) for part in parts) else ()

    def jacobian(node: sympy.Basic) -> sympy.Expr:
        (a, b), (x, y) = pair(node), map(sympy.Symbol, frame.space)
        return forms.derivative(a, x) * forms.derivative(b, y) - forms.derivative(a, y) * forms.derivative(b, x)

    return sides.replace(lambda node: bool(pair(node)), jacobian) if len(frame.space) == 2 else sides


def at_large(sides: sympy.Basic, frame: Frame) -> sympy.Basic:
    """u(x, t) as u; and under an integral, u(y, t) as u(y)."""
    axes = {*map(sympy.Symbol, (*frame.axes, "t")), *_POSITIONS}

    def bare(head: sympy.Expr, *arguments: sympy.Expr) -> sympy.Expr:
        is_field = str(head) in frame.unknowns or head.func == forms.diff or head.has(CONVOLUTION) or head.is_Add
        others = [argument for argument in arguments if argument not in axes]
        if head == CONVOLUTION or not is_field:
            return forms.call(head, *arguments)
        return forms.call(head, *others) if others else head

    return sides.replace(forms.call, bare)


def with_integrals(sides: sympy.Basic, frame: Frame) -> sympy.Basic:
    """Each convolution as an integral, and each integral over a field with limits and with the field at its dummy."""
    axis, fields = sympy.Symbol(frame.space[0]), list(map(sympy.Symbol, frame.unknowns))

    def convolved(node: sympy.Expr) -> sympy.Expr:
        kernel, body = forms.call(head_of(node.args[1]), axis - ELSEWHERE), node.args[2].xreplace({axis: ELSEWHERE})
        far = body.xreplace({field: forms.call(field, ELSEWHERE) for field in fields})
        return forms.integral(kernel * far, ELSEWHERE, -sympy.oo, sympy.oo)

    def bounded(body: sympy.Expr, *rest: sympy.Expr) -> sympy.Expr:
        if not body.has(*fields) or not rest or not rest[0].is_Symbol:
            return forms.integral(body, *rest)
        dummy, limits = rest[0], rest[1:] if len(rest) == 3 else (-sympy.oo, sympy.oo)
        places = {node.args[1] for node in nodes(body, forms.call) if node.args[0] in fields}
        for way in (1, -1):
            if places == {axis + way * dummy}:  # K(y) u(x - y) is K(x - y) u(y).
                ends = [axis + way * limit if limit.is_finite is not False else way * limit for limit in limits]
                body, limits = body.xreplace({dummy: way * (dummy - axis)}), tuple(ends[::way])
        return forms.integral(body, dummy, *limits)

    sides = sides.replace(lambda node: node.func == forms.call and node.args[0] == CONVOLUTION, convolved)
    return sides.replace(forms.integral, bounded)


def in_frame(sides: sympy.Basic, frame: Frame) -> sympy.Basic:
    """With each derivative as `diff` by the frame's axes."""
    sides = with_subscripts(with_bracket_subscripts(sides), frame.unknowns, (*frame.axes, "t"))
    sides = with_brackets(at_large(sides, frame), frame)
    if sides.has(*NABLAS, forms.vec):
        sides = without_nablas(with_laplacians(sides), frame.space, frame.geometry)
    marks = {forms.DOT: sympy.Symbol(frame.time or "t"), forms.PRIME: sympy.Symbol(frame.space[0])}
    slopes = [node for node in nodes(sides, forms.call) if node.args[0].func == forms.diff]  # as in V'(u)
    kept = {node: node for node in slopes if str(node.args[0].args[0]) not in frame.unknowns}
    sides = with_dotted_names(sides).xreplace(marks | kept).replace(forms.diff, forms.derivative)
    return with_integrals(sides, frame)
