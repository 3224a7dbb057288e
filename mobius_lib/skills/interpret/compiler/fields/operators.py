"""Writes out the names that stand for differentiation: a Hamiltonian, a momentum, a flux, a free energy."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

import sympy

from mobius_lib.maths import forms
from mobius_lib.maths.forms import names

from ..relations import Relation

OPERAND = sympy.Symbol("_operand")
NABLAS = (forms.laplacian, forms.div, forms.grad)
CONVOLUTION, VARIATION = sympy.symbols("convolution variation")
HAMILTONIAN = re.compile(r"H(?:_cal)?(?:_hat|_tilde|_bar)?(?:_0)?|[TK]_hat")
MAX_DEPTH = 5
_OPERATOR = re.compile(r"[HTKLAD](?:_0)?|H_(?:tilde|bar)|\w+_(?:hat|cal)(?:_\w+)?")
_MOMENTUM = re.compile(r"[pP](?:_hat)?(?:_([xyz]))?")
_STATES = re.compile(r"(?:psi|Psi|phi|Phi|u|chi|P|p|W|rho|R)(?:_\w+)?")
_UNHATTED = {sympy.Symbol(f"{plain}_hat"): sympy.Symbol(plain) for plain in "xyrVU"}
_PLACES = sympy.symbols("x y z r")


@dataclass(frozen=True)
class Meaning:
    """`name(formals) = body`, by the relation that says so."""

    formals: tuple[sympy.Expr, ...]
    body: sympy.Expr
    relation: Relation

    def at(self, arguments: tuple[sympy.Expr, ...]) -> sympy.Expr:
        return self.body.xreplace(dict(zip(self.formals, arguments, strict=False)))


def head_of(node: sympy.Basic) -> sympy.Basic:
    """The f of f(x), of a bold f, or of F[u]."""
    while node.func in (forms.call, forms.vec, forms.ket):
        node = node.args[0]
    return node


@lru_cache(maxsize=16384)
def nodes(expression: sympy.Basic, *heads: type) -> tuple[sympy.Expr, ...]:
    """Those of any of these kinds, in an order that is the same in every process."""
    own = [expression] if isinstance(expression, heads) else []
    return tuple(dict.fromkeys([*own, *(node for part in expression.args for node in nodes(part, *heads))]))


def with_sign(sides: sympy.Basic, sign: int) -> sympy.Basic:
    """One of the two equations that are printed as one, for a pair of fields such as c±."""
    marks = {"pm": "plus" if sign > 0 else "minus", "mp": "minus" if sign > 0 else "plus"}
    pairs = (name.rpartition("_") for name in names(sides))
    own = {f"{base}_{mark}": sympy.Symbol(f"{base}_{marks[mark]}") for base, _, mark in pairs if base and mark in marks}
    changes = {sympy.Symbol(name): new for name, new in (own | {"_pm": sympy.Integer(sign)}).items()}
    return sides.xreplace(changes) if own else sides


def is_column(meaning: "Meaning | None") -> bool:
    return meaning is not None and meaning.body.func == forms.group


def acts_in_space(expression: sympy.Basic) -> bool:
    marks = {mark for node in nodes(expression, forms.diff) for mark in node.args[1:]}
    return bool(marks & set(_PLACES)) or expression.has(*NABLAS, CONVOLUTION, VARIATION)


def meaning_of(relation: Relation) -> tuple[str, Meaning] | None:
    lhs, body = relation.lhs, relation.rhs
    if lhs.is_Mul and len(lhs.args) == 2 and body.func == forms.integral:  # F[c] reads as a product.
        lhs = next((part for part in lhs.args if not body.has(part)), lhs)
    head, formals = head_of(lhs), lhs.args[1:] if lhs.func == forms.call else ()
    if not head.is_Symbol or body.has(head) or not all(head_of(formal).is_Symbol for formal in formals):
        return None
    if re.fullmatch(r"\w+_(t|tt|z|tau)", head.name) and (body.has(*NABLAS, forms.diff, forms.integral, CONVOLUTION)):
        return None  # It is a rate.
    return head.name, Meaning(tuple(formals), body, relation)


@dataclass
class Operators:
    """For one system. `used` gathers the relations that were written out."""

    look_up: Callable[[str], Meaning | None]
    has_hbar: bool
    used: list[Relation] = field(default_factory=list)

    def written_out(self, lhs: sympy.Expr, rhs: sympy.Expr) -> sympy.Tuple:
        sides = self._with_columns(sympy.Tuple(lhs, rhs))
        sides = self._with_operators(sides.xreplace({ket: ket.args[0] for ket in nodes(sides, forms.ket)}))
        for _ in range(MAX_DEPTH):
            sides, before = self._with_fluxes(self._with_variations(sides)), sides
            if sides == before:
                break
        return sides

    def _use(self, meaning: Meaning) -> None:
        if meaning.relation not in self.used:
            self.used.append(meaning.relation)

    def _with_columns(self, sides: sympy.Tuple) -> sympy.Tuple:
        """A conservation law whose state, flux and source are columns that are printed apart."""
        rates = {name: name.removesuffix("_t") for name in names(sides) if name.endswith("_t")}
        states = [str(head_of(n.args[0])) for n in nodes(sides, forms.diff) if str(n.args[1]) == "t"]
        if not any(is_column(self.look_up(name)) for name in (*states, *rates.values())):
            return sides
        sides = sides.replace(forms.vec, lambda name: name)
        for name in names(sides):
            base, _, mark = name.rpartition("_")
            if mark in ("t", "x", "y") and is_column(self.look_up(base)):
                sides = sides.xreplace({sympy.Symbol(name): forms.derivative(*sympy.symbols([base, mark]))})
        changes = {}
        for node in nodes(sides, forms.call, sympy.Symbol):
            if (meaning := self.look_up(str(head_of(node)))) and is_column(meaning):
                self._use(meaning)
                changes[node] = meaning.body
        return sides.xreplace(changes)

    def _kinetic(self, term: sympy.Expr, is_hamiltonian: bool, is_scaled: bool) -> sympy.Expr | None:
        """A term in the momentum's square."""
        term = term.replace(forms.vec, lambda inner: inner)
        for name in names(term):
            momentum, match = sympy.Symbol(name), _MOMENTUM.fullmatch(name)
            if not match or not (is_hamiltonian or "hat" in name) or (rest := term / momentum**2).has(momentum):
                continue
            is_scaled |= not rest.free_symbols
            along = [sympy.Symbol(match[1])] * 2 if match[1] else []
            curvature = forms.derivative(OPERAND, *along) if along else forms.laplacian(OPERAND)
            return -rest * (1 if is_scaled else sympy.Symbol("hbar") ** 2) * curvature
        return None

    def _acting(self, factor: sympy.Expr, is_hamiltonian: bool, is_scaled: bool, depth: int) -> sympy.Expr | None:
        """What a sum of terms does to `_operand`. None where it only multiplies."""
        terms = []
        for term in sympy.Add.make_args(sympy.expand_mul(factor)):
            acting = term if term.has(OPERAND) else self._kinetic(term, is_hamiltonian, is_scaled)
            for part in sympy.Mul.make_args(term) if acting is None and depth < MAX_DEPTH else ():
                if (inner := self.operator(str(head_of(part)), is_scaled, depth + 1)) is not None:
                    acting = term / part * inner
            terms.append(term * OPERAND if acting is None else acting)
        whole = sympy.Add(*terms)
        partners = {power.base for power in nodes(factor, sympy.Pow) if str(power.base) in ("q", "q_hat")}
        if is_hamiltonian and partners and not factor.xreplace(_UNHATTED).has(*_PLACES):  # Here q is the coordinate.
            along = {forms.laplacian(OPERAND): forms.derivative(OPERAND, _PLACES[0], _PLACES[0])}
            whole = whole.xreplace(dict.fromkeys(partners, _PLACES[0]) | along)
        return whole.xreplace(_UNHATTED) if whole.has(forms.diff, *NABLAS) else None

    def operator(self, name: str, is_scaled: bool = False, depth: int = 0) -> sympy.Expr | None:
        if not _OPERATOR.fullmatch(name):
            return None
        for spelling in dict.fromkeys([name, name.replace("_hat", ""), f"{name}_hat"] if name[0] == "H" else [name]):
            meaning = self.look_up(spelling)
            if meaning is None or (meaning.body.has(forms.diff, *NABLAS) and not meaning.body.has(OPERAND)):
                continue
            is_hamiltonian = HAMILTONIAN.fullmatch(name) is not None
            if (acting := self._acting(meaning.body, is_hamiltonian, is_scaled, depth)) is not None:
                self._use(meaning)
                return acting
        return None

    def _with_operators(self, sides: sympy.Tuple) -> sympy.Tuple:
        printed = names(sides)
        if not any(_OPERATOR.fullmatch(name) or _MOMENTUM.fullmatch(name) for name in printed):
            return sides
        changing = {str(head_of(node.args[0])) for node in nodes(sides, forms.diff)}
        is_quantum = sides.has(sympy.I) or ("E" in printed and bool({"psi", "Psi"} & set(printed)))
        is_scaled = "hbar" not in printed and (sides.has(sympy.I) or not self.has_hbar)
        changes = {}
        for product in nodes(sides, sympy.Mul):
            plain = [factor for factor in product.args if head_of(factor).is_Symbol]
            states = [factor for factor in plain if str(head_of(factor)) in changing]
            states = states or [factor for factor in plain if not changing and _STATES.fullmatch(str(head_of(factor)))]
            states = states or [f for f in plain if len(plain) == 2 and not _OPERATOR.fullmatch(str(head_of(f)))]
            if len(states) == 1 and not product.has(forms.diff, *NABLAS):
                acting = self._acting(product / states[0], is_quantum, is_scaled, 0)
                if acting is not None:
                    changes[product] = acting.xreplace({OPERAND: states[0]})
        return sides.xreplace(changes)

    def _differentiates(self, name: str, depth: int = 0) -> bool:
        """Whether a name stands for something that takes a derivative or a convolution in space."""
        meaning = self.look_up(name) if depth < MAX_DEPTH and name not in ("t", *map(forms.spelling, _PLACES)) else None
        if meaning is None or meaning.body.has(OPERAND):
            return False
        return acts_in_space(meaning.body) or any(self._differentiates(part, depth + 1) for part in names(meaning.body))

    def _with_fluxes(self, sides: sympy.Tuple) -> sympy.Tuple:
        changes = {}
        for node in nodes(sides, sympy.Symbol, forms.call, forms.vec):
            name = str(head_of(node))
            meaning = self.look_up(name)
            is_a_vector = meaning and node.func == forms.vec and meaning.body.has(forms.group, forms.vec)
            if meaning and (self._differentiates(name) or (is_a_vector and node.args[0] not in _PLACES)):
                self._use(meaning)
                changes[node] = meaning.at(node.args[1:] if node.func == forms.call else ())
        return sides.xreplace(changes)

    def _in_full(self, expression: sympy.Expr, field: sympy.Expr, depth: int = 0) -> sympy.Expr:
        """With each name that depends on the field replaced by its formula."""
        changes = {}
        for node in nodes(expression, sympy.Symbol, forms.call) if depth < MAX_DEPTH else ():
            if head_of(node) != field and (meaning := self.look_up(str(head_of(node)))):
                body = self._in_full(meaning.at(node.args[1:]), field, depth + 1)
                if body.has(field):
                    self._use(meaning)
                    changes[node] = body
        return expression.xreplace(changes)

    def _with_variations(self, sides: sympy.Tuple) -> sympy.Tuple:
        changes = {}
        for node in (node for node in nodes(sides, forms.call) if node.args[0] == VARIATION):
            field = head_of(node.args[2])
            energy = self._in_full(head_of(node.args[1].xreplace({field: sympy.S.One})), field)
            energy = energy.xreplace({part: field for part in nodes(energy, forms.call) if part.args[0] == field})
            if energy.func == forms.integral and not (found := _variation(energy.args[0], field)).has(sympy.Derivative):
                changes[node] = found
        return sides.xreplace(changes)


def _variation(density: sympy.Expr, field: sympy.Expr) -> sympy.Expr:
    """Euler and Lagrange's derivative, of a density in a field and the square of its gradient."""
    steepness, gradient = sympy.Dummy(positive=True), forms.grad(field)
    squares = [forms.dot(gradient, gradient), *(forms.derivative(field, axis) ** 2 for axis in _PLACES[:1])]
    flat = density.xreplace(dict.fromkeys(squares, steepness) | {abs(gradient): sympy.sqrt(steepness)})
    flat = flat.xreplace({gradient: sympy.sqrt(steepness)})
    found = flat.diff(field) - forms.div(2 * flat.diff(steepness) * gradient)
    return found.xreplace({steepness: forms.dot(gradient, gradient)})
