"""An expression's values at many points at once, in complex arithmetic. Where it has none, the value is NaN."""

import operator
import zlib
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, reduce

import numpy as np
from scipy import special

from .expression import Expr, Unsupported, Work

Values = np.ndarray

POINTS = 20
EITHER_SIGN = "±"
"""Opens the name that stands for a formula's ±."""
FUNCTIONS: dict[str, Callable[[Values], Values]] = {
    **{name: getattr(np, name) for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "conjugate")},
    **{f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "erf": special.erf,
    "gamma_function": special.gamma,
    "Abs": lambda x: np.abs(x) + 0j,
    "re": lambda x: np.real(x) + 0j,
    "im": lambda x: np.imag(x) + 0j,
    "arg": lambda x: np.angle(x) + 0j,
    "sign": lambda x: np.sign(np.real(x)) + 0j,
}
_MOST_RADIANS = 300
_STEEPEST = 20
_TERMS = 150
_STEP = 1 / 16
_SECANT_STEPS = 14


@lru_cache(maxsize=4096)
def sample(name: str, is_signed: bool = False) -> Values:
    """A name's values depend on the name alone. They are near 1, and positive as most of physics' symbols are."""
    generator = np.random.default_rng([zlib.crc32(name.encode()), is_signed])
    signs = generator.choice([-1.0, 1.0], POINTS, p=[0.35, 0.65])
    if name.startswith(EITHER_SIGN):
        return signs + 0j
    return np.exp(generator.uniform(-1.1, 0.8, POINTS) * (1 + is_signed)) * (signs if is_signed else 1) + 0j


class Evaluator:
    """Remembers the parts that it has evaluated. Call it with NumPy's warnings off."""

    def __init__(self, values: Mapping[str, Values], work: Work, is_signed: bool = False) -> None:
        self.values, self._work, self._is_signed = dict(values), work, is_signed
        self._known: dict[Expr, Values] = {}
        self._outer: tuple[Evaluator, str] | None = None

    def __call__(self, expr: Expr) -> Values:
        if expr in self._known:
            return self._known[expr]
        value: Values
        if expr.head == "number":
            value = np.complex128(expr.value)  # type: ignore[assignment]
        elif self._outer and self._outer[1] not in expr.names:
            value = self._outer[0](expr)
        elif expr.head == "name":
            return self.values[expr.value] if expr.value in self.values else sample(expr.value, self._is_signed)
        else:
            value = self._compute(expr)
            self._work.done += 1 + value.size // (200 if expr.head in "+*" else 40)
        self._known[expr] = value
        return value

    def _compute(self, expr: Expr) -> Values:
        head = expr.head
        if head in ("integral", "sum", "root"):
            if self._outer and head != "root" and self.values[self._outer[1]].ndim > 3:
                raise Unsupported("nested integrals")
            return {"integral": self._integral, "sum": self._sum, "root": self._root}[head](expr)
        if head in ("+", "*"):
            return reduce(operator.add if head == "+" else operator.mul, map(self, expr.args))
        args = [self(arg) for arg in expr.args]
        if head != "**" and head not in FUNCTIONS:
            raise Unsupported(head)
        if head in ("sin", "cos", "tan"):  # So many turns that any small change would make an equation hold.
            args[0] = np.where(np.abs(args[0]) < _MOST_RADIANS, args[0], np.nan)
        if self._is_signed and head == "exp":  # So steep that any residual would look small beside its change.
            args[0] = np.where(np.real(args[0]) < _STEEPEST, args[0], np.nan)
        if self._is_signed and head == "**":  # Another branch counts only where the formula is real.
            is_rooted = (np.real(args[0]) < 0) & (np.imag(args[0]) == 0) & (np.real(args[1]) % 1 != 0)
            args[0] = np.where(is_rooted, np.nan, args[0])
        # Adding zero turns -0j into 0j, which keeps a negative number on one side of the cut.
        return (args[0] + 0j) ** args[1] if head == "**" else FUNCTIONS[head](args[0] + 0j)

    def _with(self, expr: Expr, bound: Values) -> Values:
        inner = Evaluator(self.values | {expr.value: bound}, self._work, self._is_signed)
        inner._outer = self, expr.value
        return inner(expr.args[0])

    def _integral(self, expr: Expr) -> Values:
        """By the double-exponential rule, which takes infinite ranges and singular ends alike."""
        low, high = self(expr.args[1]), self(expr.args[2])
        steps = _steps()
        stretched, rate = np.pi / 2 * np.sinh(steps), np.pi / 2 * np.cosh(steps)
        is_open = [bool(np.isinf(end).all() or np.isnan(end).all()) for end in (low, high)]
        if all(is_open):
            nodes, weights = np.sinh(stretched), rate * np.cosh(stretched)
        elif any(is_open):
            nodes = high - np.exp(stretched) if is_open[0] else low + np.exp(stretched)
            weights = rate * np.exp(stretched)
        else:
            nodes = low + (high - low) / (1 + np.exp(-2 * stretched))
            weights = (high - low) / 2 * rate / np.cosh(stretched) ** 2
        parts = self._with(expr, nodes + 0j) * weights
        parts = np.where(~np.isfinite(parts) & (np.abs(steps) > 1.5), 0, parts)
        fine, coarse = parts.sum(axis=0) * _STEP, parts[::2].sum(axis=0) * 2 * _STEP
        has_ended = np.abs(parts[[0, -1]]).sum(axis=0) <= 1e-6 * np.abs(fine)
        return np.where((np.abs(fine - coarse) <= 1e-4 * np.abs(fine)) & has_ended, fine, np.nan)[0]

    def _sum(self, expr: Expr) -> Values:
        low, high = (complex(np.ravel(self(end))[0]).real for end in expr.args[1:])
        if not abs(low) < _TERMS or not low <= high:
            raise Unsupported("the sum's limits")
        counts = np.arange(low, min(high, low + _TERMS) + 1).reshape(-1, 1, 1, 1) + 0j
        parts = self._with(expr, counts) + 0 * counts
        total = parts.sum(axis=0)
        return np.where((high <= low + _TERMS) | (np.abs(parts[-1]) < 1e-11 * np.abs(total)), total, np.nan)[0]

    def _root(self, expr: Expr) -> Values:
        root = secant(lambda guess: self._with(expr, guess), sample(expr.value, self._is_signed) * 1.5)
        return np.where(is_ordinary(root), root, np.nan)


def is_ordinary(values: Values) -> Values:
    """Parents that can hold only where a name is zero or infinite contradict one another, and prove anything."""
    return (np.abs(values) > 1e-5) & (np.abs(values) < 1e6)


@cache
def _steps() -> Values:
    """On an axis of their own, before those of the points."""
    return np.arange(-58, 59).reshape(-1, 1, 1, 1) * _STEP


def secant(function: Callable[[Values], Values], start: Values, steps: int = _SECANT_STEPS) -> Values:
    """A root near each start, or NaN."""
    before, guess = start, start * 1.05
    last = function(before)
    for _ in range(steps):
        value = function(guess)
        move = np.where(np.abs(guess - before) < 1e-11 * np.abs(guess), 0, value * (guess - before) / (value - last))
        before, last, guess = guess, value, guess - move
        if not (np.abs(move) > 1e-10 * np.abs(guess)).any():
            break
    return np.where(np.abs(guess - before) <= 1e-6 * np.abs(guess), guess, np.nan)
