"""Taylor series and finite differences, which need no parents: they must be exact for polynomials of low degree."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import tree
from mobius_lib.maths.latex.tree import Node

from .algebra.expression import BEYOND_US, Unsupported
from .algebra.lowering import Path
from .algebra.relation import parts, put
from .algebra.writing import scaled
from .evidence import correction, writer_for
from .grids import STEP, index_in, is_remainder, with_steps
from .reading import Formula, Reading, Row, equalities

_RATES = {"x": "va", "r": "va", "v": "a"}
_LARGEST = 120
_NO_FUNCTION = -1
Terms = dict[tuple[int, float, float], float]
"""The coefficient of each order of derivative, at so many steps from the centre, times a power of the step."""


@dataclass(frozen=True)
class _Stencil:
    function: str
    step: str
    centre: str
    """The axis, or the index."""
    others: tuple[str, ...] = ()
    """Those that it holds fixed."""
    rates: str = ""
    """The letters of its first and second derivatives, such as v and a for a position."""

    def degree_failed(self, left: Node, right: Node) -> int | None:
        """The lowest degree of a polynomial for which the sides differ, up to the highest derivative's order."""
        terms = self._terms(Node("+", (left, tree.negate(right))))
        orders = [order for order, _, _ in terms]
        if _NO_FUNCTION in orders or len(terms) < 2:
            raise Unsupported("no stencil")
        for degree in range(max(*orders, 1) + 1):
            errors: dict[float, float] = {}
            for (order, shift, power), size in (term for term in terms.items() if term[0][0] <= degree):
                error = size * shift ** (degree - order) / math.factorial(degree - order)
                errors[power - order] = errors.get(power - order, 0) + error
            if any(abs(error) > 1e-9 for error in errors.values()):
                return degree
        return None

    def _terms(self, node: Node) -> Terms:
        head, args = node
        if head == "_dots" or is_remainder(node):
            return {}
        if head in ("+", "-"):
            total: Terms = {}
            for key, size in (term for arg in args for term in self._terms(arg).items()):
                total[key] = total.get(key, 0) + (size if head == "+" else -size)
            return total
        if head in ("*", "/"):
            result = self._terms(args[0])
            for arg in args[1:]:
                result = _times(result, self._terms(arg if head == "*" else Node("**", (arg, Node("-1")))))
            return result
        if head == "**" and args[1].head.lstrip("-").isdecimal() and abs(exponent := int(args[1].head)) < 13:
            (order, _, power), size = _single(self._terms(args[0]))
            if order == _NO_FUNCTION:
                return {(order, 0, power * exponent): size**exponent}
        if head == self.step or head.isdecimal():
            return {(_NO_FUNCTION, 0, head == self.step): 1 if head == self.step else float(head)}
        if head == "factorial" and args[0].head.isdecimal():
            return {(_NO_FUNCTION, 0, 0): math.gamma(int(args[0].head) + 1)}
        return {(*self._value(node), 0): 1}

    def _value(self, node: Node) -> tuple[int, float]:
        """Which derivative of the function it is, and where."""
        head, args = node
        if head == "vec":
            return self._value(args[0])
        for order, function in enumerate((self.function, *self.rates)):
            if self._is_at_centre(function, head.replace("_prime", "")):
                return order + head.count("_prime"), 0
        if head == "diff" and all(self._is_axis(by) for by in args[1:]):
            order, shift = self._value(args[0])
            return order + len(args) - 1, shift
        if head == "call" and args[0].head == "diff" and {*self.others, self.centre} == {*map(_index_of, args[1:])}:
            return self._value(args[0])
        if head in ("call", "index") and args[2:]:
            args = (args[0], *(arg for arg in args[1:] if arg.args or arg.head == self.centre))
            if any(arg.head not in (self.centre, *self.others) for arg in node.args[1:] if not arg.args):
                raise Unsupported("another row of the grid")
        if head in ("call", "index") and len(args) == 2:
            order, _ = self._value(args[0])
            if order and args[1].head.partition("_")[0] in ("xi", "eta", "zeta", "c"):
                return order, 0  # The remainder.
            place = index_in(args[1])
            if place.is_name and _index_of(place) == self.centre:
                return order, 0
            offset = self._terms(tree.replace(place, Node(self.centre), Node("0")))
            offset = {key: size for key, size in offset.items() if size}
            is_length = head == "call" and place == args[1] and self.centre not in "ijkn"
            if tree.holds(place, Node(self.centre)) and offset.keys() <= {(_NO_FUNCTION, 0, is_length)}:
                return order, sum(offset.values())
        raise Unsupported(head)

    def _is_at_centre(self, function: str, name: str) -> bool:
        marks = sorted(name.removeprefix(f"{function}_").replace("_", ""))
        is_indexed = name.startswith(f"{function}_") and marks == sorted("".join((self.centre, *self.others)))
        return name == function or is_indexed

    def _is_axis(self, by: Node) -> bool:
        """A rate in time beside a difference in space is physics."""
        axis = "t" if by == tree.DOT else by.head
        return by == tree.PRIME or axis in (self.centre, self.step.partition("_")[2] or ("t" if self.rates else "x"))


def _index_of(point: Node) -> str:
    """j, of x_j."""
    return point.head.rpartition("_")[2]


def _single(terms: Terms) -> tuple[tuple[int, float, float], float]:
    if len(terms) != 1:
        raise Unsupported("a sum")
    return next(iter(terms.items()))


def _times(left: Terms, right: Terms) -> Terms:
    is_scalar = all(order == _NO_FUNCTION for order, _, _ in left) and len(left) == 1
    (order, _, power), size = _single(left if is_scalar else right)
    if order != _NO_FUNCTION:
        raise Unsupported("not linear")
    return {(*key[:2], key[2] + power): size * other for key, other in (right if is_scalar else left).items()}


def _stencil_of(whole: Node, is_motion: bool) -> _Stencil | None:
    steps = [name for name in tree.names(whole) if STEP.fullmatch(name)]
    for _, part in parts(whole):
        shifted = [place for place in map(index_in, part.args[1:]) if place.head == "+"]
        if part.head in ("call", "index") and shifted and len(steps) == 1:
            functions, centres = tree.names(part.args[0]), tree.names(shifted[0])
            others = tuple(arg.head for arg in part.args[1:] if arg.is_name)
            rates = _RATES.get("".join(functions[:1]), "") if is_motion and steps[0][-1] in "ht" else ""
            return _Stencil(functions[0], steps[0], centres[0], others, rates) if functions and centres else None
    return None


def _edits(whole: Node, stencil: _Stencil) -> Iterator[tuple[str, Path, Node]]:
    heads = {path: part.head for path, part in parts(whole)}
    places = sorted(parts(whole, closed=("diff", "call", "index"))[1:], key=lambda place: not place[0][0])
    terms = [(path, part) for path, part in places if heads[path[:-1]] in "+="]
    step, centre = Node(stencil.step), Node(stencil.centre)
    yield from (("sign", path, scaled(part, Fraction(-1))) for path, part in terms)
    for path, part in terms:
        yield from (("power", path, scaled(part, Fraction(1), {step: Fraction(power)})) for power in (1, -1))
    for side, ratio in product((1, 0), map(Fraction, ("2", "1/2", "3", "1/3", "4", "1/4", "6", "1/6"))):
        yield from (("factor", path, scaled(part, ratio)) for path, part in terms if path[0] == side)
    for shift in map(Fraction, ("0", "1", "-1", "1/2", "-1/2")):
        moved = Node("+", (centre, scaled(step, shift))) if shift else centre
        calls = ((path, part) for path, part in places if part.head == "call" and len(part.args) == 2)
        yield from (("symbol", path, Node("call", (part.args[0], moved))) for path, part in calls)


def check_stencils(reading: Reading) -> tuple[list[Formula], list[Finding]]:
    """The displays that hold, and the findings in those that one edit would mend."""
    sound: list[Formula] = []
    findings: list[Finding] = []
    for formula in reading.displays:
        is_motion = reading.cues.has("integrated", formula.before)
        verdicts = []
        for statement in map(with_steps, equalities(formula)):
            # Of a chain, the last side is the one that is used.
            whole = Node("=", (statement.trees[0], statement.trees[-1]))
            stencil = _stencil_of(whole, is_motion) if tree.size(whole) <= _LARGEST else None
            # With no derivative it may be a recurrence.
            has_rate = re.search(r"diff\(|_prime", tree.text(whole)) or reading.cues.has("averaged", formula.lead)
            with suppress(*BEYOND_US):
                if stencil and (has_rate or any(name[0] in stencil.rates for name in tree.names(whole))):
                    verdicts.append(degree := stencil.degree_failed(*whole.args))
                    if degree is not None and formula.is_sure:
                        findings += _mended((formula, statement), whole, stencil, degree, reading)
        sound += [formula] * (0 < verdicts.count(None) == len(formula.statements))
    return sound, findings


def _mended(row: Row, whole: Node, stencil: _Stencil, degree: int, reading: Reading) -> Iterator[Finding]:
    if stencil.rates and degree > 1 and not reading.cues.has("second_order", row[0].before):
        return  # A scheme of the first order may have any term in the step's square.
    for kind, path, part in _edits(whole, stencil):
        with suppress(*BEYOND_US):
            if stencil.degree_failed(*put(whole, path, part).args) is None:
                function = writer_for(row[1], reading).latex(Node(stencil.function))
                why = f"It fails where ${function}$ is a polynomial of degree {degree}, and holds with this one change."
                place = (path[0] * (len(row[1].trees) - 1), *path[1:])
                yield correction(
                    row, place, part, reading, "doesn't agree with Taylor's theorem", kind=kind, evidence=why
                )
                return
