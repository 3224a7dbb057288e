"""Equations that differentiate or integrate along space, and the systems that they make."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import sympy

from mobius_lib.maths import forms
from mobius_lib.maths.forms import names
from mobius_lib.maths.shapes import is_linear

from ..relations import Relation
from .notation import (
    SPACES,
    TIMES,
    Frame,
    Orders,
    differentiated,
    in_frame,
    orders_in,
    with_bracket_subscripts,
    with_subscripts,
)
from .operators import CONVOLUTION, NABLAS, OPERAND, Meaning, Operators, head_of, meaning_of, nodes, with_sign

_FOREIGN = (forms.index, forms.curl, forms.cross, forms.unit_vec, forms.matrix, forms.mean, forms.bra, forms.braket)
_LEVEL = r"(?:_(?:n|l|nl|j|k|i|m|nlm|nm|mn))?"
_EIGENVALUES = ("E", "epsilon", "lambda", "omega", "k", "mu", "beta", "kappa", "sigma", "Omega", "P")
SURE_EIGENVALUES = 3
_RADIUS = sympy.Symbol("r")
_NO_FIELDS = {"Delta", "delta", "d", "N", "L", "D", "sigma"}
"""With a t or an x below them, these are steps, counts and sizes."""

Space = Callable[[sympy.Tuple, set[str]], tuple[str, ...]]
"""The axes that a nabla, a prime or a convolution acts along, given the equation and its fields."""


@dataclass(frozen=True, eq=False)
class FieldLaw:
    relation: Relation
    sides: sympy.Tuple
    """With every operator written as derivatives along named axes."""
    orders: Orders
    time: str | None
    space: tuple[str, ...]
    operators: tuple[Relation, ...] = ()
    """The definitions that are written out in it."""

    @property
    def residual(self) -> sympy.Expr:
        return self.sides[0] - self.sides[1]

    @property
    def moving(self) -> list[str]:
        """Those whose rates it holds."""
        return [name for name, along in self.orders.items() if along[self.time or ""]]

    @property
    def subject(self) -> str:
        """What it is likeliest to be an equation for."""

        def rank(name: str) -> tuple[int, int, bool, str]:
            along = self.orders[name]
            return -along[self.time or ""], -max(along.values()), name not in names(self.sides[0]), name

        return min(self.orders, key=rank)

    def along(self, space: Collection[str]) -> "FieldLaw":
        """For fields that vary along no other axes of space."""
        flat = set(self.space) - set(space)
        across = {node: sympy.S.Zero for node in nodes(self.sides, forms.diff) if flat & set(map(str, node.args[1:]))}
        sides = self.sides.xreplace(across)
        orders = orders_in(sides, self.orders)
        return (
            replace(self, sides=sides, orders=orders, space=tuple(axis for axis in self.space if axis in space))
            if flat and orders
            else self
        )

    @property
    def is_homogeneous(self) -> bool:
        fields = set(map(sympy.Symbol, self.orders))
        zeros = dict.fromkeys([*(n for n in nodes(self.sides, forms.diff) if n.has(*fields)), *fields], sympy.S.Zero)
        return is_linear(self.residual, fields) and self.residual.xreplace(zeros) == 0


def _subscripted(sides: sympy.Tuple) -> set[str]:
    """The u of u_t, where something else in the equation acts along space, or of u_xx beside a plain u."""
    parts = [name.rpartition("_") for name in names(sides)]
    bases = {base for base, _, subscript in parts if base and subscript in ("t", "tt")} - _NO_FIELDS
    spread = {base for base, _, subscript in parts if subscript and set(subscript) == {"x"}}
    marks = {str(mark) for node in nodes(sides, forms.diff) for mark in node.args[1:]}
    curved = {base for base, _, subscript in parts if subscript == "xx" and base in names(sides)}
    return curved | (bases if sides.has(*NABLAS, CONVOLUTION, forms.integral) or marks & {"x", "z"} else bases & spread)


def fields_in(sides: sympy.Tuple) -> set[str]:
    """The names whose rates an equation holds: alone, or in a product whose flux they are also part of."""
    sides = with_bracket_subscripts(sides)
    rates = [node for node in nodes(sides, forms.diff) if {"t", "tau", forms.DOT.name} & set(map(str, node.args[1:]))]
    carried = {name for node in nodes(sides, forms.diff) if node not in rates for name in names(node.args[0])}
    factors = {name for node in rates if node.args[0].is_Mul for name in names(node.args[0])}
    return differentiated(sympy.Tuple(*rates)) | _subscripted(sides) | (factors & carried)


def _time_axis(orders: Orders, is_complex: bool) -> str | None:
    highest: Counter[str] = Counter()
    for along in orders.values():
        highest |= along
    # A pulse in a fibre, or a beam, advances along z.
    for axis in ("z", "Z", "xi", "zeta", "x") if is_complex else ("z",):
        if highest[axis] == 1 and max(highest.values()) > 1 and all(highest[time] != 1 for time in TIMES):
            return axis
    return next((axis for axis in TIMES if axis in highest), None)


def _reaches(sides: sympy.Tuple, fields: Collection[str]) -> bool:
    """Whether it integrates a field over place, and not over its past."""
    over = [node for node in nodes(sides, forms.integral) if set(names(node.args[0])) & set(fields)]
    is_past = any(set(names(sympy.Tuple(*node.args[1:]))) & {*TIMES, "s"} for node in over)
    return sides.has(CONVOLUTION) or (bool(over) and not is_past)


def _rows(sides: sympy.Tuple) -> list[sympy.Tuple]:
    """A conservation law that is printed in columns, row by row; and one for c±, sign by sign."""
    if (upper := with_sign(sides, 1)) != sides:
        return [upper, with_sign(sides, -1)]
    columns = [node.args[0] for node in nodes(sides, forms.diff) if node.args[0].func == forms.group]
    count = len(columns[0].args) if columns else 0
    columns = [node for node in nodes(sides, forms.group) if len(node.args) == count]
    return [sides.xreplace({column: column.args[row] for column in columns}) for row in range(count)] or [sides]


def field_laws(
    relation: Relation, operators: Operators, space: Space, geometry: str = "", known: Collection[str] = ()
) -> Iterator[FieldLaw]:
    """Those with only a rate come too, since a system of fields may hold some. `known` are fields of other laws."""
    operators.used = []
    geometry = geometry or "cylinder" * ("\\perp" in relation.statement.latex)  # Across a beam.
    if relation.sign == "=":
        rows = _rows(with_bracket_subscripts(operators.written_out(relation.lhs, relation.rhs)))
        known = {*known, *fields_in(sympy.Tuple(*rows))} if rows[1:] else known
        for sides in rows:
            acts = nodes(sides, forms.diff, forms.integral, forms.call, *NABLAS) or _subscripted(sides)
            if acts and not sides.has(*_FOREIGN, OPERAND) and (found := _in_axes(sides, space, geometry, known)):
                yield FieldLaw(relation, *found, tuple(operators.used))


def _in_axes(
    sides: sympy.Tuple, space: Space, geometry: str, known: Collection[str]
) -> tuple[sympy.Tuple, Orders, str | None, tuple[str, ...]] | None:
    slopes = {str(n.args[0].args[0]) for n in nodes(sides, forms.call) if n.args[0].func == forms.diff}
    sides = with_subscripts(sides, _subscripted(sides), ("t", "x"))
    if any(str(mark) == "x" for node in nodes(sides, forms.diff) for mark in node.args[1:]):
        sides = with_subscripts(sides, known, ("x",))
    under = {name for node in nodes(sides, forms.diff, *NABLAS) for name in names(node.args[0])}
    fields = differentiated(sides) | (set(known) & under)
    sides = with_subscripts(sides, fields, ("t", "x", "y", "z"))
    marks = {str(mark) for node in nodes(sides, forms.diff) for mark in node.args[1:]} - fields
    by_field = {str(head_of(n.args[0])) for n in nodes(sides, forms.diff) if set(map(str, n.args[1:])) & fields}
    fields -= by_field | (slopes - set(known) if len(fields) > 1 else set())  # the V of dV/du or V'(u)
    axes = marks - {forms.DOT.name, forms.PRIME.name}
    is_vector = any(str(node.args[0]) in fields for node in nodes(sides, forms.vec))
    # In dx'/dt, the prime only marks another variable.
    is_renamed = any(
        forms.PRIME in node.args and len(set(node.args[1:]) - {forms.DOT}) > 1 for node in nodes(sides, forms.diff)
    )
    is_force = sides.has(forms.grad) and not sides.has(forms.laplacian, forms.div, forms.dot, sympy.Abs)
    if any(str(n.args[1]) == "t" for whole in nodes(sides, forms.integral) for n in nodes(whole, forms.diff)):
        return None  # A transform of the law, or a total's rate.
    if not fields or is_vector or is_renamed or (is_force and "t" not in axes) or not all(map(str.isidentifier, axes)):
        return None
    reach = space(sides, fields) if sides.has(*NABLAS, forms.PRIME) or _reaches(sides, fields) else None
    if reach is not None:
        reach = tuple(axis for axis in reach if axis not in fields and not (axis in axes and axis in ("z", *TIMES)))
        if not reach:
            return None
    provisional = Frame(
        tuple(sorted(fields | set(known))), "t", (*(reach or ()), *sorted(axes - {"t", *(reach or ())}))
    )
    if reach == ("x", "y") and sides.has(forms.vec(_RADIUS)):
        sides = sides.xreplace({_RADIUS**2: sum(axis**2 for axis in sympy.symbols(reach))})
    if reach and sides.has(*NABLAS):
        sides = in_frame(sides, Frame(provisional.unknowns, min(axes & {"z", *TIMES}, default="t"), reach, geometry))
    sides = in_frame(sides, provisional if provisional.space else Frame(provisional.unknowns, "t", ("x",)))
    calls = nodes(sides.replace(forms.integral, lambda *_: sympy.S.One), forms.call)
    if sides.has(forms.group, forms.vec, *NABLAS) or any(
        differentiated(c.args[0]) & fields or str(c.args[0]) in fields for c in calls
    ):
        return None  # It takes a field at a point.
    orders = {name: along for name, along in orders_in(sides, {*fields, *known}).items() if not set(along) & fields}
    time = _time_axis(orders, sides.has(sympy.I))
    along = {axis for each in orders.values() for axis in each} | set(
        (reach or ())[:1] if _reaches(sides, fields) else ()
    )
    return (sides, orders, time, tuple(sorted(along - {time}))) if orders else None


@dataclass(frozen=True, eq=False)
class FieldSystem:
    laws: tuple[FieldLaw, ...]
    frame: Frame
    """Its unknowns are in the order of their laws."""

    def order(self, unknown: str, axis: str) -> int:
        return max(law.orders.get(unknown, Counter())[axis] for law in self.laws)

    def with_formulae(self, look_up: Callable[[str], Meaning | None]) -> "FieldSystem":
        """Its frame learns the names in its laws that stand for formulae of its fields."""
        meanings = dict(filter(None, (meaning_of(relation) for law in self.laws for relation in law.operators)))
        printed = {name for law in self.laws for name in names(law.sides)} - {*self.frame.unknowns, *self.frame.axes}
        meanings |= {name: meaning for name in sorted(printed) if (meaning := look_up(name))}
        formulae, frame = [], self.frame
        for name, meaning in meanings.items():
            body = Operators(look_up, False).written_out(meaning.body, sympy.S.Zero)[0]
            is_placed = all(str(head_of(formal)) in (*frame.axes, "r") for formal in meaning.formals)
            if is_placed and not body.has(OPERAND, forms.group, forms.integral, CONVOLUTION) and frame.space:
                body = in_frame(body, frame)
                formulae += [(name, body)] * bool(set(names(body)) & set(frame.unknowns))
        return replace(self, frame=replace(frame, formulae=tuple(formulae)))

    @cached_property
    def is_complex(self) -> bool:
        return any(law.sides.has(sympy.I) for law in self.laws)

    @cached_property
    def is_linear(self) -> bool:
        return all(is_linear(law.residual, set(map(sympy.Symbol, self.frame.unknowns))) for law in self.laws)

    def diffuses(self, unknown: str) -> bool:
        """Then a wall that reflects lets nothing through, and pins nothing."""
        return not self.is_complex and self.order(unknown, self.frame.time or "") == 1


def system_of(laws: Sequence[FieldLaw], geometry: str = "") -> FieldSystem | None:
    """Gives each law a field of its own, taking first those that have the least choice."""
    time = next((law.time for law in laws if law.time), None)
    subjects: dict[FieldLaw, str] = {}
    for law in sorted(laws, key=lambda law: (not law.moving, len(law.moving or law.orders))):
        options = [name for name in (law.subject, *law.moving, *law.orders) if name not in subjects.values()]
        if options and (options[0] in law.moving or not law.moving):
            subjects[law] = options[0]
    kept = tuple(law for law in laws if law in subjects)
    space = tuple(sorted({axis for law in kept for axis in law.space}))
    frame = Frame(tuple(subjects[law] for law in kept), time, space, geometry)
    if time and not space and not any(law.sides.has(forms.integral) for law in kept):
        return None
    is_spread = any(
        law.orders[name][axis] for law in kept for name in law.orders for axis in space if name in frame.unknowns
    )
    is_sound = (
        kept
        and not set(space) & set(frame.unknowns)
        and (is_spread or any(_reaches(law.sides, frame.unknowns) for law in kept))
    )
    return FieldSystem(kept, frame) if is_sound else None


def without_level(name: str) -> str:
    """E_n and psi_n are E and psi, along the axis n."""
    return re.sub(_LEVEL + "$", "", name, count=1)


def eigenvalue_rank(name: str) -> int | None:
    """Low for the letters that are likeliest to be an eigenvalue."""
    letter = re.sub("_(bar|tilde|prime)$", "", without_level(name))
    return _EIGENVALUES.index(letter) if letter in _EIGENVALUES else None


def is_axis(name: str) -> bool:
    return name in (*SPACES, *TIMES)
