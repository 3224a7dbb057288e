"""First integrals of dx/dt = f(x, t), found from f alone.

Candidate terms are the states, their products and logarithms, and the antiderivatives of the terms of f. A first
integral is a combination whose rate of change vanishes at every one of many scattered states: a null vector.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np
import sympy

from . import forms
from .calculus import partial
from .numeric import by_symbol, on_arrays

_MOST_STATES_FOR_PRODUCTS = 12
_MOST_OPERATIONS = 1500
_MOST_CANDIDATES = 120
_NULL = 1e-10
_OUTER = {sympy.sin: lambda u: sympy.cos(u), sympy.cos: lambda u: sympy.sin(u), sympy.exp: lambda u: sympy.exp(u),
          sympy.sinh: lambda u: sympy.cosh(u), sympy.tanh: lambda u: sympy.log(sympy.cosh(u)),
          sympy.sign: lambda u: sympy.Abs(u)}  # fmt: skip


@dataclass(frozen=True)
class Flow:
    """`rates` maps each state, a symbol or a `diff`, to its derivative along `time`."""

    rates: Mapping[sympy.Expr, sympy.Expr]
    time: sympy.Symbol
    values: Mapping[str, float]
    scales: Mapping[sympy.Expr, float] = field(default_factory=dict)
    """The usual size of each state, and of the time."""

    @property
    def velocities(self) -> list[sympy.Expr]:
        """The states that are another state's rate, or a constant multiple of it."""
        return [v for v in self.rates if any(x != v and self._drives(v, x) for x in self.rates) and self._is_last(v)]

    def _drives(self, velocity: sympy.Expr, position: sympy.Expr) -> bool:
        factors = [f for f in sympy.Mul.make_args(self.rates[position]) if self.varies(f)]
        # In R' = gamma*I, I is no velocity, since R doesn't act back on it.
        return factors == [velocity] and (self.rates[position] == velocity or self.rates[velocity].has(position))

    def _is_last(self, velocity: sympy.Expr) -> bool:
        # In x' = y, y' = -x each drives the other; the later one is taken as the velocity.
        states = list(self.rates)
        return not any(self._drives(x, velocity) for x in states[states.index(velocity) + 1 :])

    def varies(self, expression: sympy.Expr) -> bool:
        return expression.has(self.time, *self.rates)

    def scatter(self, count: int = 40, signed: bool = False) -> dict[sympy.Basic, np.ndarray | float]:
        """Scattered states. A name with no value gets an arbitrary one."""
        random = np.random.default_rng(0)
        names = sorted({name for rate in self.rates.values() for name in forms.names(rate)})
        points = by_symbol({**{name: random.uniform(0.5, 1.5) for name in names}, **self.values})
        for node in (*self.rates, self.time):
            signs = random.choice([-1, 1], count) if signed and node != self.time else 1
            points[node] = random.uniform(0.2, 1.8, count) * signs * (self.scales.get(node) or 1.0)
        return points

    def changes(self, quantity: sympy.Expr) -> list[sympy.Expr]:
        """The parts of d(quantity)/dt, one for each state that it holds and one for the time."""
        parts = [partial(quantity, state) * rate for state, rate in self.rates.items() if quantity.has(state)]
        return [*parts, partial(quantity, self.time)] if quantity.has(self.time) else parts

    def conserves(self, quantity: sympy.Expr) -> bool | None:
        """None where its rate of change can't be computed."""
        points = {**by_symbol(dict.fromkeys(forms.names(quantity), 0.8137)), **self.scatter()}
        parts = [on_arrays(term, points) for part in self.changes(quantity) for term in sympy.Add.make_args(part)]
        computed = [part for part in parts if part is not None]
        if not computed or len(computed) < len(parts):
            return None
        terms = np.array(np.broadcast_arrays(*map(np.atleast_1d, computed)))
        net, gross = np.abs(terms.sum(axis=0)), np.abs(terms).sum(axis=0)
        finite = np.isfinite(gross)
        return bool(np.all(net[finite] <= 1e-6 * gross[finite])) if finite.any() else None

    def undriven_and_undamped(self) -> "Flow":
        """The flow without the forces that depend on the time or on a velocity."""
        velocities = self.velocities

        def kept(rate: sympy.Expr) -> sympy.Expr:
            steady = (term for term in spread(rate) if not _holds(term, self.time))
            return sympy.Add(*steady).xreplace(dict.fromkeys(velocities, sympy.Integer(0)))

        return replace(self, rates={s: kept(rate) if s in velocities else rate for s, rate in self.rates.items()})


def _holds(expression: sympy.Expr, node: sympy.Expr) -> bool:
    """Whether the node occurs other than inside a `diff`."""
    if expression == node:
        return True
    return expression.func != forms.diff and any(_holds(argument, node) for argument in expression.args)


def spread(expression: sympy.Expr, most: int = 60) -> list[sympy.Expr]:
    """The terms, with products multiplied out but powers and functions left whole."""
    if expression.is_Add:
        return [term for argument in expression.args for term in spread(argument, most)]
    if not expression.is_Mul:
        return [expression]
    terms = [sympy.Integer(1)]
    for factor in expression.args:
        terms = [term * part for term in terms for part in spread(factor, most)]
        if len(terms) > most:
            return [expression]
    return terms


def _antiderivatives(term: sympy.Expr, flow: Flow) -> Iterator[sympy.Expr]:
    """Functions whose gradient may hold this term. A wrong guess costs only a column."""
    factors = [factor for factor in sympy.Mul.make_args(term) if flow.varies(factor)]
    for factor in factors:
        base, exponent = factor.as_base_exp()
        if factor.func in _OUTER:
            yield _OUTER[factor.func](factor.args[0])
        elif not flow.varies(exponent):
            yield sympy.log(sympy.Abs(base)) if exponent == -1 else base ** (exponent + 1)
    if len(factors) > 1 and all(factor.as_base_exp()[0] in flow.rates for factor in factors):
        yield from (state * sympy.Mul(*factors) for state in flow.rates if _holds(term, state))


def _candidates(flow: Flow) -> list[sympy.Expr]:
    states = list(flow.rates)
    found = list(states)
    if len(states) > _MOST_STATES_FOR_PRODUCTS or sum(map(sympy.count_ops, flow.rates.values())) > _MOST_OPERATIONS:
        return found
    found += [state**2 for state in states] + [a * b for a, b in combinations(states, 2)]
    if len(velocities := flow.velocities) == 2:
        # Kinetic energy in polar coordinates or in two angles has a mass matrix that varies.
        positions = [state for state in states if state not in velocities]
        found += [x**2 * v**n for x in positions for v in velocities for n in (1, 2)]
        if len(positions) == 2 and any(rate.has(sympy.sin) for rate in flow.rates.values()):
            found += [*map(sympy.cos, positions), sympy.Mul(*velocities) * sympy.cos(positions[0] - positions[1])]
            found += [v**n * sympy.sin(x) ** 2 for x in positions for v in velocities for n in (1, 2)]
    terms = [term for rate in flow.rates.values() for term in spread(rate) if not _holds(term, flow.time)]
    found += [guess for term in terms for guess in _antiderivatives(term, flow)]
    found += [sympy.log(sympy.Abs(state)) for state in states if state.is_Symbol]
    return list(dict.fromkeys(found))[:_MOST_CANDIDATES]


def _independent(columns: list[np.ndarray]) -> Iterator[tuple[int, np.ndarray | None]]:
    """For each column, None if it is new, or else its weights on the earlier new ones."""
    kept: list[np.ndarray] = []
    for position, column in enumerate(columns):
        weights = np.linalg.lstsq(np.array(kept).T, column)[0] if kept else np.zeros(0)
        if np.linalg.norm(column - (weights @ np.array(kept) if kept else 0)) > _NULL:
            kept.append(column)
            yield position, None
        else:
            yield position, weights


def first_integrals(flow: Flow, most: int = 4) -> list[sympy.Expr]:
    """Conserved quantities, simplest first. None is a function of the others."""
    candidates = _candidates(flow)
    count = 3 * len(candidates) + 20
    points = flow.scatter(count)
    speeds = [on_arrays(rate, points) for rate in flow.rates.values()]
    if any(speed is None or np.iscomplexobj(speed) or not np.isfinite(speed).all() for speed in speeds):
        return []
    velocity = np.array([np.broadcast_to(speed, count) for speed in speeds])  # type: ignore[arg-type]
    sizes = np.array([flow.scales.get(state) or 1.0 for state in flow.rates])[:, None]

    slopes = {}
    for term in candidates:
        parts = [on_arrays(partial(term, s), points) if _holds(term, s) else np.zeros(()) for s in flow.rates]
        if all(part is not None and np.isrealobj(part) and np.isfinite(part).all() for part in parts):
            slopes[term] = np.array([np.broadcast_to(part, count) for part in parts])  # type: ignore[arg-type]
    terms = list(slopes)
    shapes = [_unit((slopes[term] * sizes).ravel()) for term in terms]
    terms = [terms[position] for position, weights in _independent(shapes) if weights is None]

    gross = [float(np.linalg.norm(abs(slopes[term] * velocity).sum(0))) or 1.0 for term in terms]
    changes = [(slopes[term] * velocity).sum(0) / size for term, size in zip(terms, gross, strict=True)]
    basis: list[int] = []
    integrals: list[sympy.Expr] = []
    normals: list[np.ndarray] = []
    for position, weights in _independent(changes):
        if weights is None:
            basis.append(position)
            continue
        mix = {terms[j]: -w * gross[position] / gross[j] for j, w in zip(basis, weights, strict=True) if abs(w) > 1e-8}
        mix[terms[position]] = 1.0
        normal = _unit(sum(weight * slopes[term][:, 0] for term, weight in mix.items()) * sizes[:, 0])
        if np.linalg.matrix_rank(np.array([*normals, normal]), tol=1e-7) > len(normals):
            normals.append(normal)
            lead = next((mix[v**2] * 2 for v in flow.velocities if v**2 in mix), next(iter(mix.values())))
            integrals.append(sympy.Add(*(_tidy(weight / lead) * term for term, weight in mix.items())))
        if len(integrals) == most:
            break
    return integrals


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1.0)


def _tidy(weight: float) -> sympy.Expr:
    weight = float(f"{weight:.10g}")
    return sympy.Integer(int(weight)) if weight.is_integer() and abs(weight) < 1e6 else sympy.Float(weight)


def kind_of(integral: sympy.Expr, flow: Flow) -> str:
    """`energy`, `momentum`, `angular-momentum`, `total` (a weighted sum of the states) or `expression`."""
    velocities = flow.velocities
    terms = [term.as_coeff_Mul()[1] for term in sympy.Add.make_args(integral)]
    if any(v**2 in terms for v in velocities):
        return "energy"
    if all(term in flow.rates for term in terms):
        return "momentum" if all(term in velocities for term in terms) else "total"
    turning = all(term.is_Mul and sum(factor in velocities for factor in term.args) == 1 for term in terms)
    return "angular-momentum" if turning else "expression"


def mechanical_energy(flow: Flow) -> sympy.Expr | None:
    """Kinetic plus potential energy per unit mass, which damping and driving, if there are any, change."""
    if not flow.velocities:
        return None
    for candidate in (flow, flow.undriven_and_undamped()):
        energies = [q for q in first_integrals(candidate, most=12) if kind_of(q, flow) == "energy"]
        if energies:
            return sympy.Add(*energies)
    return None
