"""Dimension inference: the terms of a sum share one dimension, and a sine's argument has none.

Each such rule is a linear equation in the exponents of the names whose dimension isn't declared. Exact elimination
solves them, and a rule that contradicts the others names its term.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

import sympy

from . import forms

Dimension = tuple[Fraction, ...]
"""Exponents of m, kg, s, A, K, mol and cd."""

NONE: Dimension = (Fraction(0),) * 7

# A product of powers. Integer keys are the base dimensions; the others are unknowns.
_Form = dict[int | str, Fraction]

_KEEP_DIMENSION = (sympy.Abs, sympy.re, sympy.im, sympy.conjugate, forms.vec, forms.mean)
_TAKE_ANY = (sympy.sign, sympy.Heaviside, sympy.arg, forms.unit_vec)
_COMPARE = (sympy.Min, sympy.Max, sympy.Mod)
_PER_LENGTH = {forms.grad: 1, forms.div: 1, forms.curl: 1, forms.laplacian: 2}
_LARGEST_PURE_NUMBER = 9


@dataclass(frozen=True)
class Mismatch:
    """`term`, in equation number `equation`, differs from `reference` by the dimension `excess`.

    `reference` is None where the term is a function's argument or an exponent, which must be a pure number. `found` and
    `expected` are None where only their ratio is known.
    """

    equation: int
    term: sympy.Expr
    reference: sympy.Expr | None
    excess: Dimension
    found: Dimension | None
    expected: Dimension | None


@dataclass
class Inference:
    dimensions: dict[str, Dimension] = field(default_factory=dict)
    """Every name whose dimension is declared or follows from the equations."""
    mismatches: list[Mismatch] = field(default_factory=list)
    tested: int = 0
    """How many terms could have failed to fit. With none, the declared units were too few to check anything."""


@dataclass
class _Rule:
    equation: int
    terms: list[tuple[sympy.Expr | None, _Form]]


def _times(left: _Form, right: _Form, power: Fraction | int = 1) -> _Form:
    product = dict(left)
    for key, exponent in right.items():
        scaled = exponent if power == 1 else exponent * power
        product[key] = product[key] + scaled if key in product else scaled
    return {key: exponent for key, exponent in product.items() if exponent}


def _unknowns(form: _Form) -> list[str]:
    return sorted(key for key in form if isinstance(key, str))


def _dimension(form: _Form) -> Dimension | None:
    return None if _unknowns(form) else tuple(form.get(base, Fraction(0)) for base in range(7))


class _Reader:
    """Turns expressions into rules."""

    def __init__(self, known: Mapping[str, Dimension], values: Mapping[str, float], loose: bool) -> None:
        self.known, self.values, self.loose = known, values, loose
        self.rules: list[_Rule] = []
        self.equation = self.fresh_count = 0

    def fresh(self) -> _Form:
        self.fresh_count += 1
        return {f"?{self.fresh_count}": Fraction(1)}

    def alike(self, terms: Iterable[sympy.Expr]) -> _Form:
        read = [(term, self.form(term)) for term in terms if term != 0 and term not in (sympy.oo, -sympy.oo)]
        self.rules.append(_Rule(self.equation, list(read)))
        return read[0][1] if read else self.fresh()

    def pure(self, *arguments: sympy.Expr) -> _Form:
        for argument in arguments:
            self.rules.append(_Rule(self.equation, [(None, {}), (argument, self.form(argument))]))
        return {}

    def form(self, node: sympy.Expr) -> _Form:
        if node.is_Symbol:
            if node.name in self.known:
                return {base: Fraction(power) for base, power in enumerate(self.known[node.name]) if power}
            return {node.name: Fraction(1)}
        if node.is_Atom:
            measured = node.is_Float and node not in (0.5, -0.5, 0.25, -0.25)
            large = node.is_Rational and max(abs(node.p), node.q) > _LARGEST_PURE_NUMBER ** (1 + (node.q > 1))
            return self.fresh() if self.loose and (measured or large) else {}
        if node.is_Add or node.is_Relational or isinstance(node, _COMPARE):
            return self.alike(node.args)
        if node.is_Mul or node.func in (forms.dot, forms.cross):
            product: _Form = {}
            for factor in node.args:
                product = _times(product, self.form(factor))
            return product
        if node.is_Pow:
            return self.power(*node.args)
        if isinstance(node, sympy.Piecewise):
            return self.alike(piece.expr for piece in node.args)
        return self.function(node)

    def power(self, base: sympy.Expr, exponent: sympy.Expr) -> _Form:
        inner = self.form(base)
        if not exponent.is_Number:
            self.pure(exponent)
            exponent = exponent.xreplace({s: sympy.Float(self.values[s.name]) for s in exponent.free_symbols
                                          if s.name in self.values})  # fmt: skip
        if exponent.is_Number and exponent.is_finite:
            return _times({}, inner, Fraction(float(exponent)).limit_denominator(1000))
        return self.fresh() if inner else {}

    def function(self, node: sympy.Expr) -> _Form:
        head, arguments = node.func, node.args
        if head in _KEEP_DIMENSION or head in (forms.call, forms.index):
            return self.form(arguments[0])
        if head == forms.diff:
            result = self.form(arguments[0])
            for by in arguments[1:]:
                result = _times(result, self.form(by), -1)
            return result
        if head in _PER_LENGTH:
            return _times(self.form(arguments[0]), {"?length": Fraction(1)}, -_PER_LENGTH[head])
        if head == forms.integral and len(arguments) > 1:
            return _times(self.form(arguments[0]), self.form(arguments[1]))
        if head == sympy.DiracDelta:
            return _times({}, self.form(arguments[0]), -1)
        if head == sympy.atan2:
            self.alike(arguments)
            return {}
        if head in _TAKE_ANY or (head == sympy.log and self.loose):
            self.form(arguments[0])
            return {}
        if head in forms.INERT.values() or head in (sympy.floor, sympy.ceiling) or not node.is_Function:
            return self.fresh()
        return self.pure(*arguments)


class _Solution:
    def __init__(self) -> None:
        self.solved: dict[str, _Form] = {}

    def reduce(self, form: _Form) -> _Form:
        for name in _unknowns(form):
            if name in self.solved:
                power = form[name]
                form = _times(_times(form, {name: power}, -1), self.solved[name], power)
        return form

    def require_pure(self, form: _Form) -> None:
        name = _unknowns(form)[0]
        self.solved[name] = _times({name: Fraction(1)}, form, -1 / form[name])
        self.solved = {other: self.reduce(value) for other, value in self.solved.items()}

    def open_in(self, rule: _Rule) -> set[str]:
        return {name for _, form in rule.terms for name in _unknowns(self.reduce(form))}


def infer_dimensions(
    equations: Iterable[tuple[sympy.Expr, sympy.Expr]],
    known: Mapping[str, Dimension],
    values: Mapping[str, float] | None = None,
    loose: bool = False,
) -> Inference:
    """Solve `(lhs, rhs)` pairs for the dimensions that `known` leaves out.

    `values` settles exponents that are names. With `loose`, a measured-looking number such as 9.81 may carry a unit
    that isn't printed, and a logarithm takes anything.
    """
    reader = _Reader(known, values or {}, loose)
    names: set[str] = set()
    for reader.equation, (lhs, rhs) in enumerate(equations):
        reader.alike([*sympy.Add.make_args(lhs), *sympy.Add.make_args(rhs)])
        names.update(forms.names(lhs), forms.names(rhs))

    solution, result = _Solution(), Inference()
    pending = [rule for rule in reader.rules if len(rule.terms) > 1]
    still_open = [solution.open_in(rule) for rule in pending]
    while pending:
        # The best-known rule goes first, so that a misprint is blamed where it stands and isn't carried elsewhere.
        best = min(range(len(pending)), key=lambda position: len(still_open[position]))
        del still_open[best]
        _apply(pending.pop(best), solution, result)
        still_open = [
            unknowns if solution.solved.keys().isdisjoint(unknowns) else solution.open_in(rule)
            for rule, unknowns in zip(pending, still_open, strict=True)
        ]

    for name in sorted(names | set(known)):
        if (dimension := _dimension(solution.reduce(reader.form(sympy.Symbol(name))))) is not None:
            result.dimensions[name] = dimension
    result.mismatches.sort(key=lambda mismatch: mismatch.equation)
    return result


def _apply(rule: _Rule, solution: _Solution, result: Inference) -> None:
    reduced = [frozenset(solution.reduce(form).items()) for _, form in rule.terms]
    votes = Counter(reduced)
    leader = min(range(len(reduced)), key=lambda i: (bool(_unknowns(dict(reduced[i]))), -votes[reduced[i]], i))
    if rule.terms[0][0] is None:
        leader = 0
    reference, wanted = rule.terms[leader]
    for position, (term, form) in enumerate(rule.terms):
        if position == leader:
            continue
        ratio = solution.reduce(_times(form, wanted, -1))
        if (excess := _dimension(ratio)) is None:
            solution.require_pure(ratio)
            continue
        result.tested += any(isinstance(key, int) for key in (*solution.reduce(form), *form, *wanted))
        if excess != NONE:
            found, expected = _dimension(solution.reduce(form)), _dimension(solution.reduce(wanted))
            result.mismatches.append(Mismatch(rule.equation, term, reference, excess, found, expected))


def fits(
    name: str,
    dimension: Dimension,
    equations: Iterable[tuple[sympy.Expr, sympy.Expr]],
    known: Mapping[str, Dimension],
) -> bool | None:
    """Whether the equations force `name` to have this dimension (True), rule it out (False), or leave it open."""
    equations = list(equations)
    others = {other: value for other, value in known.items() if other != name}
    without = infer_dimensions(equations, others, loose=True)
    if name in without.dimensions:
        return without.dimensions[name] == tuple(dimension)
    given = infer_dimensions(equations, {**others, name: dimension}, loose=True)
    return False if len(given.mismatches) > len(without.mismatches) else None
