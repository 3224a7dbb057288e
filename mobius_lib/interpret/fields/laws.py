"""The equations that differentiate along space, with every operator written as derivatives along named axes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import sympy

from ...maths import forms
from ...maths.latex.context import axis_letters
from ..facts import Fact
from ..reading import Reading
from ..scope import NEAR
from ..shapes import free_names, has_head, nodes
from .words import cue, occurrences

TIMES = ("t", "tau", "t_prime", "t_bar", "t_tilde", "t_star", "t_hat", "T")
SPACES = ("x", "y", "z", "r", "rho", "xi", "zeta", "eta", "s", "X", "Y", "Z", "x_bar", "x_tilde", "x_hat", "x_prime")
OPERAND = sympy.Symbol("_operand")
_NABLAS = (forms.laplacian, forms.div, forms.grad)
_FOREIGN = (
    forms.index, forms.curl, forms.cross, forms.vec, forms.unit_vec, forms.matrix, forms.group, forms.mean, forms.bra,
    forms.braket, forms.dot, *_NABLAS,
)  # fmt: skip
_HAMILTONIANS = ("H", "H_hat", "H_cal")


@dataclass(frozen=True, eq=False)
class FieldLaw:
    fact: Fact
    orders: dict[str, dict[str, int]]
    """For each thing differentiated, its highest order along each axis."""
    time: str | None
    space: tuple[str, ...]
    assumed: str = ""
    operators: tuple[Fact, ...] = ()
    """The definitions of those, such as H, that are written out in it."""

    @property
    def subject(self) -> str:
        """What it is an equation for."""

        def rank(name: str) -> tuple[int, int, bool, str]:
            orders = self.orders[name]
            return -orders.get(self.time or "", 0), -max(orders.values()), name not in free_names(self.fact.lhs), name

        return min(self.orders, key=rank)

    @property
    def sides(self) -> sympy.Tuple:
        return sympy.Tuple(self.fact.lhs, self.fact.rhs)


def with_subscripts(expression: sympy.Basic, variables: Iterable[str], axes: Iterable[str]) -> sympy.Basic:
    """u_x as a derivative, for these variables and axes."""
    variables, axes, changes = set(variables), set(axes), {}
    for name in free_names(expression):
        base, _, subscript = name.rpartition("_")
        by = axis_letters(subscript)
        if base in variables and name not in variables and by and set(by) <= axes:
            changes[sympy.Symbol(name)] = forms.derivative(sympy.Symbol(base), *map(sympy.Symbol, by))
    return expression.xreplace(changes)


def _operator(name: str, reading: Reading, near: float, used: list[Fact], depth: int = 0) -> sympy.Expr | None:
    """What a name such as H does to `_operand`."""
    stated = [fact for fact in reading.printed if fact.relation == "=" and _body(fact.lhs) == sympy.Symbol(name)]
    for fact in sorted(stated, key=lambda fact: abs(fact.position - near)):
        terms = []
        for term in sympy.Add.make_args(fact.rhs):
            momentum = next((s for s in map(sympy.Symbol, ("p", "p_hat", "p_x", "p_hat_x")) if term.has(s**2)), None)
            if momentum and name in (*_HAMILTONIANS, "T_hat", "K_hat") and "hbar" in reading.names:
                term = term.xreplace({momentum**2: -(sympy.Symbol("hbar") ** 2) * forms.laplacian(OPERAND)})
            elif term.is_Symbol and depth < 2 and term.name.endswith("_hat"):
                term = _operator(term.name, reading, near, used, depth + 1) or term
            terms.append(term)
        if any(term.has(OPERAND) for term in terms):
            whole = sympy.Add(*(term if term.has(OPERAND) else term * OPERAND for term in terms))
            unhatted = {sympy.Symbol(f"{plain}_hat"): sympy.Symbol(plain) for plain in ("x", "V", "U")}
            used.append(fact)
            return whole.xreplace(unhatted)
    return None


def _with_operators(sides: sympy.Tuple, reading: Reading, near: float, used: list[Fact]) -> sympy.Tuple:
    sides = sides.replace(forms.ket, lambda state: state)
    for name in free_names(sides):
        if name in _HAMILTONIANS or name.endswith(("_hat", "_cal")) or name in ("L", "A", "D"):
            if (operator := _operator(name, reading, near, used)) is None:
                continue
            symbol, changes = sympy.Symbol(name), {}
            for product in sides.atoms(sympy.Mul):
                states = [f for f in product.args if f != symbol and (f.is_Symbol or f.func == forms.call)]
                states = [state for state in states if str(state) != "hbar"]
                if symbol in product.args and len(states) == 1:
                    changes[product] = product / symbol / states[0] * operator.xreplace({OPERAND: states[0]})
            sides = sides.xreplace(changes)
    return sides


def _body(node: sympy.Expr) -> sympy.Expr:
    return node.args[0] if node.func == forms.call else node


def signature(names: Iterable[str], reading: Reading, near: float) -> tuple[str, ...]:
    """The axes with which the paper writes a field, as in u(x, y, t): nearby, or else anywhere."""
    names = set(names)
    spelt = [
        (-len(node.args), abs(fact.position - near), tuple(map(str, node.args[1:])))
        for fact in reading.printed
        if abs(fact.position - near) < NEAR / 4
        for node in nodes(sympy.Tuple(fact.lhs, fact.rhs), forms.call)
        if str(node.args[0]) in names and all(str(a) in (*SPACES, "t") for a in node.args[1:])
        if not has_head(node, forms.vec)
    ]
    anywhere = {axis for name in names for axis in reading.sheet.context.arguments_of(name)}
    axes = set(min(spelt)[2]) if spelt else anywhere
    # In u(r, t), r is often the position vector.
    return tuple(sorted(axes & set(SPACES) - ({"r"} if "x" in axes else set())))


def _space_for_nabla(sides: sympy.Tuple, reading: Reading, near: float) -> tuple[tuple[str, ...], str]:
    """The axes along which a nabla differentiates, and what was assumed to find them."""
    inner = {name for head in _NABLAS for node in nodes(sides, head) for name in free_names(node)}
    if axes := tuple(axis for axis in signature(inner, reading, near) if axis != "t"):
        return axes, "the field is spherically symmetric" if axes == ("r",) else ""
    present = set(free_names(sides))
    if "r" in present and not has_head(sides, forms.vec) and not present & {"x", "y"}:
        return ("r",), "the field is spherically symmetric"
    one, two = (len(occurrences(reading, name)) for name in ("one_dimension", "two_dimensions"))
    if "y" in present or two > one or (not one and {"x", "y"} <= reading.names):
        return ("x", "y"), "space has two dimensions"
    return (("x",), "space has one dimension") if one or "x" in reading.names else ((), "")


def _without_nablas(sides: sympy.Tuple, space: tuple[str, ...], is_flat: bool) -> sympy.Tuple:
    axes = list(map(sympy.Symbol, space))
    # Along a radius, a divergence is weighted by the size of a shell.
    weight = axes[0] ** (1 if is_flat or len(space) > 1 else 2) if space[0] in ("r", "rho") else sympy.Integer(1)

    def component(vector: sympy.Expr, axis: sympy.Symbol) -> sympy.Expr:
        return vector.replace(
            lambda n: n.func == forms.grad and len(n.args) == 1, lambda n: forms.derivative(n.args[0], axis)
        )

    def divergence(vector: sympy.Expr) -> sympy.Expr:
        if not has_head(vector, forms.grad):
            return forms.div(vector)
        first = forms.derivative(weight * component(vector, axes[0]), axes[0]) / weight
        return first + sum(forms.derivative(component(vector, axis), axis) for axis in axes[1:])

    def product(left: sympy.Expr, right: sympy.Expr) -> sympy.Expr:
        if not (has_head(left, forms.grad) and has_head(right, forms.grad)):
            return forms.dot(left, right)
        return sum(component(left, axis) * component(right, axis) for axis in axes)

    sides = sides.replace(lambda n: n.func == forms.laplacian, lambda n: divergence(forms.grad(n.args[0])))
    sides = sides.replace(
        lambda n: n.func == sympy.Abs and n.args[0].func == forms.grad, lambda n: sympy.sqrt(product(*n.args * 2))
    )
    sides = sides.replace(forms.dot, product).replace(forms.div, divergence)
    places = {forms.vec(sympy.Symbol(name)) for name in "rx"}
    return sides.replace(
        lambda n: n.func == forms.call and bool(places & set(n.args[1:])),
        lambda n: forms.call(n.args[0], *(part for a in n.args[1:] for part in (axes if a in places else [a]))),
    )


def _count(node: sympy.Basic, above: Counter[str], orders: dict[str, dict[str, int]], fields: set[str]) -> None:
    if node.func == forms.diff:
        _count(node.args[0], above + Counter(map(str, node.args[1:])), orders, fields)
    elif node.is_Symbol and node.name in fields and above:
        known = orders.setdefault(node.name, {})
        known |= {axis: max(order, known.get(axis, 0)) for axis, order in above.items()}
    else:
        for argument in node.args[:1] if node.func == forms.call else node.args:
            _count(argument, above, orders, fields)


def _differentiated(sides: sympy.Basic) -> set[str]:
    return {str(body) for node in nodes(sides, forms.diff) if (body := _body(node.args[0])).is_Symbol}


def _time_axis(orders: dict[str, dict[str, int]], is_complex: bool) -> str | None:
    highest: dict[str, int] = {}
    for along in orders.values():
        highest |= {axis: max(order, highest.get(axis, 0)) for axis, order in along.items()}
    # A pulse in a fibre, or a beam, advances along z.
    for axis in ("z", "Z", "xi", "zeta", "x") if is_complex else ("z",):
        if highest.get(axis) == 1 and max(highest.values()) > 1 and all(highest.get(time) != 1 for time in TIMES):
            return axis
    return next((axis for axis in TIMES if axis in highest), None)


def _law(fact: Fact, reading: Reading, everywhere: set[str]) -> FieldLaw | None:
    operators: list[Fact] = []
    if any(has_head(side, forms.index, forms.matrix, forms.mean, forms.curl) for side in (fact.lhs, fact.rhs)):
        return None
    sides, assumed = _with_operators(sympy.Tuple(fact.lhs, fact.rhs), reading, fact.position, operators), ""
    if not has_head(sides, forms.diff, *_NABLAS) or sides.has(OPERAND):
        return None
    if has_head(sides, *_NABLAS):
        fields = {name for head in _NABLAS for node in nodes(sides, head) for name in free_names(node)}
        space, assumed = _space_for_nabla(sides, reading, fact.position)
        if not space:
            return None
        is_flat = cue(reading, "two_dimensions").search(reading.prose.around(fact.position)) is not None
        sides = _without_nablas(with_subscripts(sides, fields, ("t", "z")), space, is_flat)
    fields = _differentiated(sides) or (everywhere & set(free_names(sides)))
    if has_head(sides, *_FOREIGN) or not fields:
        return None
    marks = {str(mark) for node in nodes(sides, forms.diff) for mark in node.args[1:]}
    if forms.PRIME.name in marks:
        along = [axis for axis in (*signature(fields, reading, fact.position), *free_names(sides)) if axis in SPACES]
        has_time = forms.DOT.name in marks or "t" in marks
        along = [axis for axis in along if axis not in fields] or (
            ["x"] if has_time or "t" not in reading.names else ["t"]
        )
        sides = sides.xreplace({forms.PRIME: sympy.Symbol(along[0] if along[0] not in fields else "t")})
    sides = with_subscripts(sides.xreplace({forms.DOT: sympy.Symbol("t")}), fields, {"t", *marks})
    # In dV/dphi, the field is no axis.
    axes = {str(mark) for node in nodes(sides, forms.diff) for mark in node.args[1:]} - fields
    fields -= {str(_body(n.args[0])) for n in nodes(sides, forms.diff) if not set(map(str, n.args[1:])) <= axes}
    taken = [node for node in nodes(sides, forms.call) if _differentiated(node.args[0]) or str(node.args[0]) in fields]
    at_large = [node for node in taken if all(str(a) in (*axes, *SPACES, "t") for a in node.args[1:])]
    if any(str(node.args[0]) in fields or node.args[0].func == forms.diff for node in set(taken) - set(at_large)):
        return None
    sides = sides.replace(lambda node: node in at_large, lambda node: node.args[0])
    orders: dict[str, dict[str, int]] = {}
    _count(sides, Counter(), orders, fields | (everywhere - axes - set(SPACES)))
    orders = {name: along for name, along in orders.items() if set(along) <= axes}
    if not orders or not all(axis.isidentifier() for axis in axes):
        return None
    time = _time_axis(orders, sides.has(sympy.I))
    powers = [power.base for power in sides.atoms(sympy.Pow) if power.base.func == forms.diff]
    if any(str(time) in map(str, base.args[1:]) for base in powers) and any(side.is_Symbol for side in sides):
        return None  # A Lagrangian or an energy.
    space = tuple(sorted(axes - {time}))
    is_mixed = any(len(set(node.args[1:])) > 1 for node in nodes(sides, forms.diff))
    if (time in TIMES and set(space) & set(TIMES)) or (is_mixed and len(fact.statement.sides) > 2):
        return None  # A change of variable, or a step of a derivation.
    return FieldLaw(replace(fact, lhs=sides[0], rhs=sides[1]), orders, time, space, assumed, tuple(operators))


def find_laws(reading: Reading) -> list[FieldLaw]:
    """With them come the equations that have only a rate, since a system of fields may hold some."""
    facts = [fact for fact in reading.printed if fact.relation == "="]
    everywhere = {name for fact in facts for name in _differentiated(sympy.Tuple(fact.lhs, fact.rhs))}
    everywhere = {
        name
        for name in everywhere
        if not any(rule.formals and "t" not in map(str, rule.formals) for rule in reading.definitions.of(name))
    }
    return [law for fact in facts if (law := _law(fact, reading, everywhere))]
