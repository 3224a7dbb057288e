"""Expressions, and the three things done to them: substituting, differentiating and solving."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

BINDERS = ("integral", "sum", "root")
"""Their `value` names a variable of their first argument."""


class Unsupported(Exception):
    """The algebra can't do this, which says nothing against the paper."""


BEYOND_US = (Unsupported, ArithmeticError, RecursionError)
"""With numbers too large and formulae too deep, which any paper may hold."""


class Work:
    """Counts operations on expressions."""

    def __init__(self) -> None:
        self.done = 0


class Expr:
    """`head` is `number`, `name`, `+`, `*`, `**`, a binder or a function; or `diff` or `at`, until carried out."""

    __slots__ = ("args", "head", "names", "value")

    def __init__(self, head: str, args: tuple["Expr", ...] = (), value: Any = None) -> None:
        self.head, self.args, self.value = head, args, value
        names = args[0].names if args else frozenset([value] if head == "name" else ())
        if head in BINDERS:
            names -= {value}
        for arg in args[1:]:
            names |= arg.names
        self.names: frozenset[str] = names

    def __add__(self, other: "Expr") -> "Expr":
        return add(self, other)

    def __sub__(self, other: "Expr") -> "Expr":
        return add(self, -other)

    def __neg__(self) -> "Expr":
        return multiply(MINUS_ONE, self)

    def __mul__(self, other: "Expr") -> "Expr":
        return multiply(self, other)

    def __truediv__(self, other: "Expr") -> "Expr":
        return multiply(self, other**MINUS_ONE)

    def __pow__(self, other: "Expr") -> "Expr":
        if other.value == 1 or self.value == 1:
            return self
        return ONE if other.value == 0 else Expr("**", (self, other))

    def rebuilt(self, args: tuple["Expr", ...]) -> "Expr":
        if self.head in ("+", "*"):
            return add(*args) if self.head == "+" else multiply(*args)
        return args[0] ** args[1] if self.head == "**" else Expr(self.head, args, self.value)


def number(value: complex) -> Expr:
    return Expr("number", value=value)


def name(text: str) -> Expr:
    return Expr("name", value=text)


def apply(function: str, *args: Expr) -> Expr:
    return Expr(function, args)


ZERO, ONE, TWO, HALF, MINUS_ONE = map(number, (0.0, 1.0, 2.0, 0.5, -1.0))


def add(*terms: Expr) -> Expr:
    kept = tuple(term for term in terms if term.value != 0)
    return Expr("+", kept) if kept[1:] else kept[0] if kept else ZERO


def multiply(*factors: Expr) -> Expr:
    kept = []
    for factor in factors:
        if factor.value == 0:
            return ZERO
        if factor.value != 1:
            kept.append(factor)
    return Expr("*", tuple(kept)) if kept[1:] else kept[0] if kept else ONE


def substitute(expr: Expr, values: Mapping[str, Expr], work: Work) -> Expr:
    made: dict[Expr, Expr] = {}

    def visit(node: Expr) -> Expr:
        if node.names.isdisjoint(values):
            return node
        if node not in made:
            work.done += 1
            made[node] = values[node.value] if node.head == "name" else node.rebuilt(tuple(map(visit, node.args)))
        return made[node]

    return visit(expr)


_SLOPES: dict[str, Callable[[Expr], Expr]] = {
    "exp": lambda x: apply("exp", x),
    "log": lambda x: ONE / x,
    "sin": lambda x: apply("cos", x),
    "cos": lambda x: -apply("sin", x),
    "tan": lambda x: ONE / apply("cos", x) ** TWO,
    "sinh": lambda x: apply("cosh", x),
    "cosh": lambda x: apply("sinh", x),
    "tanh": lambda x: ONE / apply("cosh", x) ** TWO,
    "asin": lambda x: ONE / (ONE - x * x) ** HALF,
    "acos": lambda x: MINUS_ONE / (ONE - x * x) ** HALF,
    "atan": lambda x: ONE / (ONE + x * x),
    "asinh": lambda x: ONE / (ONE + x * x) ** HALF,
    "acosh": lambda x: ONE / (x * x - ONE) ** HALF,
    "atanh": lambda x: ONE / (ONE - x * x),
    "erf": lambda x: number(1.1283791670955126) * apply("exp", -x * x),
    "sign": lambda x: ZERO,
}


def differentiate(expr: Expr, slope_of: Callable[[str], Expr], work: Work) -> Expr:
    """`slope_of` gives the derivative of a name."""
    made: dict[Expr, Expr] = {}

    def visit(node: Expr) -> Expr:
        if node not in made:
            work.done += 3
            made[node] = slope(node) if node.names else ZERO
        return made[node]

    def slope(node: Expr) -> Expr:
        head, args = node.head, node.args
        if head == "name":
            return slope_of(node.value)
        inner = [visit(arg) for arg in args]
        if all(part.value == 0 for part in inner):
            return ZERO
        if head == "+":
            return add(*inner)
        if head == "*":
            return add(*(multiply(*args[:at], part, *args[at + 1 :]) for at, part in enumerate(inner)))
        if head == "**":
            base, exponent = args
            lowered = number(exponent.value - 1) if exponent.head == "number" else exponent - ONE
            return exponent * base**lowered * inner[0] + node * apply("log", base) * inner[1]
        if head in ("re", "im", "conjugate"):
            return apply(head, inner[0])
        if head == "Abs":
            return apply("re", apply("conjugate", args[0]) * inner[0]) / node
        if head in ("integral", "sum"):
            ends = [substitute(args[0], {node.value: args[at]}, work) * inner[at] for at in (1, 2)]
            return ends[1] - ends[0] + (node.rebuilt((inner[0], *args[1:])) if inner[0].value != 0 else ZERO)
        if head not in _SLOPES:
            raise Unsupported(head)
        return _SLOPES[head](args[0]) * inner[0]

    return visit(expr)


def partial(expr: Expr, by: str, work: Work) -> Expr:
    return differentiate(expr, lambda other: ONE if other == by else ZERO, work)


_INVERSES = {
    "exp": "log",
    "sin": "asin",
    "cos": "acos",
    "tan": "atan",
    "sinh": "asinh",
    "cosh": "acosh",
    "tanh": "atanh",
}
_INVERSES |= {inverse: function for function, inverse in _INVERSES.items()}


def isolate(expr: Expr, unknown: str, work: Work) -> Expr | None:
    """The unknown that makes `expr` zero, where it stands in one place or linearly."""
    wanted = ZERO
    while expr.head != "name":
        work.done += 1
        holders = [arg for arg in expr.args if unknown in arg.names]
        others = [arg for arg in expr.args if unknown not in arg.names]
        if holders[1:]:
            if not _is_linear(expr, unknown):
                return None
            slope = partial(expr, unknown, work)
            return (wanted - substitute(expr, {unknown: ZERO}, work)) / slope
        if expr.head == "+":
            wanted = wanted - add(*others)
        elif expr.head == "*":
            wanted = wanted / multiply(*others)
        elif expr.head == "**" and holders[0] is expr.args[0]:
            wanted = wanted ** (ONE / others[0])
        elif expr.head == "**":
            wanted = apply("log", wanted) / apply("log", others[0])
        elif expr.head in _INVERSES:
            wanted = apply(_INVERSES[expr.head], wanted)
        else:
            return None
        expr = holders[0]
    return wanted


def _is_linear(expr: Expr, unknown: str) -> bool:
    holders = [arg for arg in expr.args if unknown in arg.names]
    is_plain = expr.head in ("+", "name") or (expr.head == "*" and len(holders) == 1)
    return is_plain and all(_is_linear(holder, unknown) for holder in holders)


def summands(expr: Expr, depth: int = 8) -> Iterator[Expr]:
    """Each term that multiplying out one sum at a time would show."""
    for at, arg in enumerate(expr.args if depth and expr.head in ("+", "*", "integral") else ()):
        if expr.head == "+":
            yield arg
            yield from summands(arg, depth - 1)
        elif expr.head == "*" or not at:
            yield from (
                expr.rebuilt((*expr.args[:at], part, *expr.args[at + 1 :])) for part in summands(arg, depth - 1)
            )
