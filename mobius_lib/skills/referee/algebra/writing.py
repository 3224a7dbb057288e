"""Trees made by an edit, tidied and written as LaTeX in the paper's own symbols."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction

from mobius_lib.maths.latex import tree
from mobius_lib.maths.latex.tree import Node
from mobius_lib.maths.names import latex_name

from .expression import Expr, Unsupported

Powers = dict[Node, Fraction]

_WRAPPED = {
    "sqrt": "\\sqrt{#}", "Abs": "\\left|#\\right|", "mean": "\\langle #\\rangle ", "vec": "\\mathbf{#}",
    "unit_vec": "\\hat{\\mathbf{#}}", "conjugate": "\\left(#\\right)^{*}", "factorial": "\\left(#\\right)!",
    "grad": "\\nabla #", "div": "\\nabla\\cdot #", "curl": "\\nabla\\times #", "laplacian": "\\nabla^{2}#",
}  # fmt: skip
_NEEDLESS_SPACE = re.compile(r" (?=[^a-zA-Z])|(?<![a-zA-Z]) |(?<=[^\\a-zA-Z][a-zA-Z]) |(?<=^[a-zA-Z]) | $")
_ATOMS = {"pi": "\\pi ", "1j": "i", "inf": "\\infty ", "_pm": "\\pm ", "_operand": " "}
_FUNCTION_NAMES = {"log": "ln", "re": "Re", "im": "Im", **{f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan")}}
_COMMANDS = ("sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "coth", "exp", "ln", "arcsin", "arccos", "arctan")


def factored(node: Node) -> tuple[Fraction, Powers]:
    """A product's plain number, and the power of each other factor."""
    gathered: Powers = {}
    return _gather(node, Fraction(1), gathered), gathered


def scaled(node: Node, coefficient: Fraction, powers: Mapping[Node, Fraction] | None = None) -> Node:
    """The node times a monomial, with like factors gathered."""
    own, gathered = factored(node)
    coefficient *= own
    for base, power in (powers or {}).items():
        gathered[base] = gathered.get(base, Fraction(0)) + power
    above = [_raised(base, power) for base, power in gathered.items() if power > 0]
    below = [_raised(base, -power) for base, power in gathered.items() if power < 0]
    top = tree.multiply([Node(str(abs(coefficient.numerator))), *above])
    bottom = tree.multiply([Node(str(coefficient.denominator)), *below])
    whole = top if bottom == tree.ONE else Node("/", (top, bottom))
    return tree.negate(whole) if coefficient < 0 else whole


def _gather(node: Node, power: Fraction, gathered: Powers) -> Fraction:
    if node.head.isdecimal() and int(node.head) and power.denominator == 1 and abs(power) < 9:
        return Fraction(int(node.head)) ** int(power)
    if node.head in ("*", "/", "-") and power.denominator == 1:
        signs = (1, -1) if node.head == "/" else (1,) * len(node.args)
        product = math.prod(_gather(arg, power * sign, gathered) for arg, sign in zip(node.args, signs, strict=True))
        return Fraction(product) * (-1 if node.head == "-" and power.numerator % 2 else 1)
    if node.head == "**" and not node.args[0].is_number:
        rest: Powers = {}
        exponent = _gather(node.args[1], Fraction(1), rest)
        if not rest:
            return _gather(node.args[0], power * exponent, gathered)
    gathered[node] = gathered.get(node, Fraction(0)) + power
    return Fraction(1)


def _raised(base: Node, power: Fraction) -> Node:
    return base if power == 1 else Node("**", (base, scaled(tree.ONE, power)))


def tree_of(expr: Expr) -> Node:
    if expr.head == "number":
        if special := {math.pi: tree.PI, 1j: tree.IMAGINARY, math.inf: tree.INFINITY}.get(expr.value):
            return special
        return scaled(tree.ONE, Fraction(expr.value.real).limit_denominator(10**6))
    if expr.head == "name":
        plain, *by = expr.value.partition("#")[0].split("|")
        if not all(map(str.isidentifier, (plain, *by))):
            raise Unsupported(plain)
        return tree.derivative(Node(plain), *map(Node, by))
    args = tuple(map(tree_of, expr.args))
    if expr.head in ("integral", "sum"):
        return Node(expr.head, (args[0], Node(expr.value.partition("#")[0]), *args[1:]))
    return scaled(Node(expr.head, args), Fraction(1)) if expr.head in ("*", "**") else Node(expr.head, args)


class Writer:
    def __init__(self, spellings: Mapping[str, str]) -> None:
        self._spellings = spellings

    def latex(self, node: Node) -> str:
        return _NEEDLESS_SPACE.sub("", self._latex(node))

    def _latex(self, node: Node) -> str:
        head, args = node
        if not args:
            return _ATOMS.get(head) or (
                head if node.is_number else (self._spellings.get(head) or latex_name(head)) + " "
            )
        if head == "+":
            terms = [self._latex(term) for term in args]
            return terms[0] + "".join(term if term.startswith(("-", "\\pm")) else "+" + term for term in terms[1:])
        if head == "-":
            return "-" + self._factor(args[0])
        if head == "*":
            parts = [self._factor(arg) for arg in args]
            return "".join("\\cdot " * (at > 0 and part[0].isdigit()) + part for at, part in enumerate(parts))
        if head == "/":
            return f"\\frac{{{self._latex(args[0])}}}{{{self._latex(args[1])}}}"
        if head == "**":
            base = self._latex(args[0]).strip()
            is_bare = (not args[0].args and "^" not in base and "'" not in base) or args[0].head in ("Abs", "vec")
            exponent = "/".join(map(self._latex, args[1].args)) if _is_ratio(args[1]) else self._latex(args[1])
            return (base if is_bare else f"\\left({base}\\right)") + f"^{{{exponent}}}"
        if head == "matrix":
            rows = ("&".join(map(self._latex, row.args)) for row in args)
            return "\\begin{pmatrix}" + "\\\\ ".join(rows) + "\\end{pmatrix}"
        if head == "factorial" and not args[0].args:
            return self._latex(args[0]) + "!"
        if head in _WRAPPED:
            return _WRAPPED[head].replace("#", self._latex(args[0]))
        if head in ("dot", "cross"):
            return "\\left(" + ("\\cdot " if head == "dot" else "\\times ").join(map(self._factor, args)) + "\\right)"
        return self._calculus(node) or self._function(node)

    def _factor(self, node: Node) -> str:
        return f"\\left({self._latex(node)}\\right)" if node.head in ("+", "-") else self._latex(node)

    def _calculus(self, node: Node) -> str | None:
        head, (body, *rest) = node
        if head == "integral" and len(rest) == 1:
            return f"\\int {self._factor(body)}\\,d{self._latex(rest[0])}"
        if head in ("integral", "sum") and len(rest) == 3:
            variable, low, high = map(self._latex, rest)
            if head == "sum":
                return f"\\sum_{{{variable}={low}}}^{{{high}}}{self._factor(body)}"
            return f"\\int_{{{low}}}^{{{high}}}{self._factor(body)}\\,d{variable}"
        if head != "diff":
            return None
        inner = f"\\left({self._latex(body)}\\right)" if body.args and body.head != "vec" else self._latex(body).strip()
        if set(rest) == {tree.DOT}:
            return f"\\{'d' * len(rest)}ot{{{inner}}}"
        if set(rest) == {tree.PRIME}:
            return inner + "'" * len(rest)
        sign = self._spellings.get("differential", "d")
        below = "".join(sign + self._latex(_raised(by, Fraction(rest.count(by)))) for by in dict.fromkeys(rest))
        return f"\\frac{{{sign.strip()}{f'^{{{len(rest)}}}' if rest[1:] else ' '}{inner}}}{{{below}}}"

    def _function(self, node: Node) -> str:
        head, args = node
        if head == "call" and args[0].head == "convolution":
            return "\\ast ".join(map(self._factor, args[1:]))
        if head == "call" and args[1:] and args[1].head == "Eq":
            return f"\\left.{self._latex(args[0])}\\right|_{{{'='.join(map(self._latex, args[1].args))}}}"
        if head == "call":
            return f"{self._latex(args[0]).strip()}({','.join(map(self._latex, args[1:]))})"
        if head == "index":
            return f"{self._latex(args[0]).strip()}_{{{','.join(map(self._latex, args[1:]))}}}"
        printed = _FUNCTION_NAMES.get(head, head)
        command = f"\\{printed}" if printed in _COMMANDS else f"\\operatorname{{{printed}}}"
        return f"{command}\\left({','.join(map(self._latex, args))}\\right)"


def _is_ratio(node: Node) -> bool:
    return node.head == "/" and all(arg.is_number for arg in node.args)
