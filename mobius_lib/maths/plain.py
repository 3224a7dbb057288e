"""Plain maths, as `--set` takes it and as artifacts store it: `2*cos(t)^2`, `diff(u, x, x)`, `f(x)`.

`from_text(to_text(e)) == e`. The imaginary unit is `1j` and infinity is `inf`; `e` and `i` are ordinary symbols.
"""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from mobius_lib.errors import MobiusError

from . import forms

MAX_DEPTH = 100
MAX_POWER_DIGITS = 2000


class ExpressionError(MobiusError):
    """Text that isn't an expression."""


def _piecewise(*parts: sympy.Basic) -> sympy.Expr:
    return sympy.Piecewise(*zip(parts[::2], parts[1::2], strict=True))


def _as_number(part: sympy.Basic) -> sympy.Expr:
    """A condition counts as 1 or 0 in a product."""
    return part if isinstance(part, sympy.Expr) else _piecewise(1, part, 0, True)


_SAME_NAME = """sin cos tan cot sec csc asin acos atan acot atan2 sinh cosh tanh coth sech csch asinh acosh atanh exp
    log sqrt sign floor ceiling re im arg conjugate erf erfc sinc factorial binomial besselj bessely besseli besselk
    airyai airybi hermite legendre assoc_legendre laguerre assoc_laguerre chebyshevt elliptic_k elliptic_e Ynm
    LambertW fresnels fresnelc Si Ci Ei expint Abs Min Max Mod Heaviside DiracDelta KroneckerDelta And Or Not"""
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(sympy, name) for name in _SAME_NAME.split()},
    **forms.INERT,
    "ln": sympy.log, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max, "mod": sympy.Mod,
    "arcsin": sympy.asin, "arccos": sympy.acos, "arctan": sympy.atan,
    "log10": lambda x: sympy.log(x, 10),
    # Papers name their own functions gamma and zeta.
    "gamma_function": sympy.gamma, "zeta_function": sympy.zeta,
    "piecewise": _piecewise, "Piecewise": sympy.Piecewise, "where": lambda test, a, b: _piecewise(a, test, b, True),
    "heaviside": sympy.Heaviside, "sgn": sympy.sign, "arcsinh": sympy.asinh, "arctanh": sympy.atanh,
    "Eq": lambda a, b: sympy.Eq(a, b, evaluate=False), "Ne": lambda a, b: sympy.Ne(a, b, evaluate=False),
}  # fmt: skip
_CONSTANTS = {"pi": sympy.pi, "inf": sympy.oo, "True": sympy.true, "False": sympy.false}
_COMPARISONS = {"<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge}
_TOKEN = re.compile(r"\s*((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?j?|[^\W\d]\w*|\*\*|[<>]=?|\S)")


def power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """`base**exponent`, refusing towers such as 9^9^9 that sympy would try to write out."""
    coefficient = abs(base.as_coeff_Mul()[0])
    if exponent.is_Number and exponent.is_finite and coefficient.is_finite and coefficient not in (0, 1):
        size = max(coefficient.p, coefficient.q) if coefficient.is_Rational else max(coefficient, 1 / coefficient)
        if abs(exponent) * sympy.log(sympy.Float(size), 10).evalf() > MAX_POWER_DIGITS:
            raise ExpressionError("a power is too large to be a number; use a smaller exponent")
    return base**exponent


def number(digits: str) -> sympy.Expr:
    """An integer, or the double nearest to a decimal."""
    if not math.isfinite(value := float(digits)):
        raise ExpressionError(f"{digits[:20]} is too large to be a number; use one below 1e308")
    return sympy.Integer(int(digits)) if digits.isdigit() else sympy.Float(value)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _TOKEN.findall(text.replace("−", "-").replace("×", "*").replace("π", "pi"))[::-1]
        self.depth = 0

    def fail(self, expected: str) -> ExpressionError:
        found = repr(self.tokens[-1]) if self.tokens else "the end"
        return ExpressionError(f"can't read {self.text[:80]!r}: expected {expected}, found {found}")

    def take(self, *choices: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in choices else None

    def comparison(self) -> sympy.Expr:
        left, links = self.sum(), []
        while sign := self.take(*_COMPARISONS):
            links.append(_COMPARISONS[sign](left, left := self.sum()))
        whole = sympy.And(*links) if links[1:] else links[0] if links else left
        sign = self.take("&", "|")
        return (sympy.And if sign == "&" else sympy.Or)(whole, self.comparison()) if sign else whole

    def sum(self) -> sympy.Expr:
        terms = [self.product()]
        while self.tokens and self.tokens[-1] in "+-":
            terms.append(self.product())
        return sympy.Add(*terms) if len(terms) > 1 else terms[0]

    def product(self) -> sympy.Expr:
        factors = self.signed()
        while sign := self.take("*", "/"):
            factors += [factor if sign == "*" else 1 / factor for factor in self.signed()]
        if len(factors) > 1 and not all(isinstance(factor, sympy.Expr) for factor in factors):
            raise ExpressionError("a condition can't be a factor")
        # One flat product, since sympy distributes a number over a sum when it has just those two factors.
        return sympy.Mul(*map(_as_number, factors)) if len(factors) > 1 else factors[0]

    def signed(self) -> list[sympy.Expr]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ExpressionError(f"can't read {self.text[:80]!r}: it is nested more than {MAX_DEPTH} deep")
        if sign := self.take("+", "-"):
            factors = [sympy.Integer(-1)] * (sign == "-") + self.signed()
        else:
            base = self.atom()
            factors = [power(base, sympy.Mul(*self.signed())) if self.take("^", "**") else base]
        self.depth -= 1
        return factors

    def listed(self, item: Callable[[], Any]) -> list[Any]:
        """Up to the closing bracket."""
        items = [item()]
        while self.take(","):
            items.append(item())
        if not self.take(")"):
            raise self.fail("',' or ')'")
        return items

    def pair(self) -> tuple[Any, ...]:
        if not self.take("("):
            raise self.fail("'('")
        return tuple(self.listed(self.comparison))

    def atom(self) -> sympy.Expr:
        if self.take("("):
            inner = self.comparison()
            if not self.take(")"):
                raise self.fail("')'")
            return inner
        token = self.tokens[-1] if self.tokens else ""
        if re.match(r"\.?[0-9]", token):
            self.tokens.pop()
            return number(token[:-1]) * sympy.I if token.endswith("j") else number(token)
        if not token.isidentifier():
            raise self.fail("a number, a name or '('")
        self.tokens.pop()
        head = sympy.Symbol(token)
        while self.take("'"):
            head = forms.derivative(head, forms.PRIME)
        if not self.take("("):
            return _CONSTANTS.get(token, head)
        arguments = self.listed(self.pair if token == "Piecewise" else self.comparison)
        return FUNCTIONS[token](*arguments) if token in FUNCTIONS else forms.call(head, *arguments)


@lru_cache(maxsize=4096)
def from_text(text: str) -> sympy.Expr:
    parser = _Parser(text)
    try:
        expression = parser.comparison()
    except (TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError) as error:
        raise ExpressionError(f"can't read {text[:80]!r}: {error}") from None
    if parser.tokens:
        raise parser.fail("an operator (write products with *)")
    if expression.has(sympy.nan, sympy.zoo):
        raise ExpressionError(f"{text[:80]!r} has no value; look for a division by zero")
    return expression


class _Printer(StrPrinter):
    def _calling(self, name: str, arguments: Any) -> str:
        return f"{name}({', '.join(map(self._print, arguments))})"

    def _print_Float(self, expr: sympy.Float) -> str:
        return repr(float(expr))

    def _print_ImaginaryUnit(self, expr: sympy.Expr) -> str:
        return "1j"

    def _print_Exp1(self, expr: sympy.Expr) -> str:
        return "exp(1)"

    def _print_Infinity(self, expr: sympy.Expr) -> str:
        return "inf"

    def _print_NegativeInfinity(self, expr: sympy.Expr) -> str:
        return "-inf"

    def _print_Piecewise(self, expr: sympy.Piecewise) -> str:
        return self._calling("piecewise", [part for pair in expr.args for part in pair.args])

    def _print_And(self, expr: sympy.Basic) -> str:
        return self._calling(type(expr).__name__, sorted(expr.args, key=sympy.default_sort_key))

    _print_Or = _print_Not = _print_And

    def _print_Function(self, expr: sympy.Function) -> str:
        head = expr.args[0] if expr.args else None
        if expr.func == forms.call and isinstance(head, sympy.Symbol) and head.name not in FUNCTIONS:
            return self._calling(head.name, expr.args[1:])
        name = expr.func.__name__
        return self._calling(f"{name}_function" if expr.func in (sympy.gamma, sympy.zeta) else name, expr.args)


def to_text(expression: sympy.Basic) -> str:
    return (_printed if isinstance(expression, sympy.Expr) else _printed.__wrapped__)(expression)


@lru_cache(maxsize=4096)
def _printed(expression: sympy.Basic) -> str:
    return str(_Printer().doprint(expression))


def evaluate(expression: sympy.Expr | str, values: dict[str, float]) -> float | None:
    """The real, finite value, or None where there is none or a name has no value."""
    if isinstance(expression, str):
        expression = from_text(expression)
    try:
        result = complex(expression.xreplace({s: sympy.Float(values[s.name]) for s in expression.free_symbols}))
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return None
    return result.real if result.imag == 0 and math.isfinite(result.real) else None
