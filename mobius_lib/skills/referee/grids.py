"""Values on a grid, such as u_{i+1}^n or v(t + Δt), as Taylor polynomials about the point that they surround."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from mobius_lib.maths.latex import Statement, tree
from mobius_lib.maths.latex.tree import Node

from .algebra.elimination import derivative_name
from .algebra.expression import Unsupported

COUNTERS = frozenset("ijklmnt")
STEP = re.compile(r"h|(?:Delta|delta|d)_\w+")
_AXES = ("t", "x", "y", "z", "r", "tau", "rho")


def shifts_in(node: Node) -> dict[str, set[str]]:
    """For each function that is taken at a neighbouring point, the indices or axes that are shifted."""
    found: dict[str, set[str]] = {}
    for part in tree.nodes(node):
        for place in map(index_in, part.args[1:]) if part.head in ("index", "call") else ():
            if place.head == "+" and place.args[0].is_name and (names := tree.names(part.args[0])):
                is_counted = place.args[0].head in COUNTERS and tree.names(place) == [place.args[0].head]
                if is_counted or part.head == "call":
                    found.setdefault(names[0], set()).add(place.args[0].head)
    return found


def index_in(place: Node) -> Node:
    """i + 1, of the point x_{i+1}."""
    return place.args[1] if place.head == "index" and len(place.args) == 2 and place.args[0].head in _AXES else place


def is_remainder(term: Node) -> bool:
    return term.head in ("call", "*") and term.args[0].head in ("O", "O_cal", "o")


def with_steps(statement: Statement) -> Statement:
    """Where a formula takes a value at the next point, δt is its step and no product."""
    is_stepped = "delta" in statement.names and shifts_in(Node("=", statement.trees))
    return replace(statement, trees=tuple(map(_joined, statement.trees))) if is_stepped else statement


def _joined(node: Node) -> Node:
    args = [_joined(arg) for arg in node.args]
    for at in reversed(range(len(args) - 1)) if node.head == "*" else ():
        after = args[at + 1]
        axis = after.args[0] if after.head == "**" else after
        if args[at].head == "delta" and axis.head.partition("_")[0] in _AXES:
            args[at : at + 2] = [tree.replace(after, axis, Node(f"delta_{axis.head}"))]
    return tree.multiply(args) if node.head == "*" else Node(node.head, tuple(args))


def counters_in(node: Node) -> list[str]:
    """The indices that are shifted, and those that stand beside them."""
    found: set[str] = set()
    for part in tree.nodes(node):
        is_counted = part.head == "call" and {*tree.names(Node("group", part.args[1:]))} <= COUNTERS - {"t"}
        found.update(tree.names(Node("group", part.args[1:])) if part.head == "index" or is_counted else ())
    return sorted(found & COUNTERS)


def unindexed(name: str, counters: str) -> str:
    """u for u_ij_n, and v_x for v_xn."""
    stem, *marks = name.split("_")
    if stem in ("Delta", "delta", "d"):
        return name
    return "_".join([stem, *filter(None, (mark.rstrip(counters) if len(mark) < 4 else mark for mark in marks))])


@dataclass(frozen=True)
class Grid:
    axes: Mapping[str, str]
    """Of each index."""
    steps: Mapping[str, str]
    """Along each axis."""
    orders: Mapping[str, int]
    """How far each axis is expanded."""

    def expanded(self, node: Node) -> Node:
        head, args = node
        if not args:
            return Node(unindexed(head, "".join(self.axes))) if node.is_name and head[0] != "_" else node
        if is_remainder(node) or self._is_noise(node):
            return Node("0")
        if head == "vec":
            return self.expanded(args[0])
        if head in ("index", "call") and (function := self.expanded(args[0])).is_name:
            return self._value(function.head, args[1:], is_subscript=head == "index")
        if head == "diff":
            raise Unsupported("a derivative on a grid")
        return Node(head, tuple(map(self.expanded, args)))

    def _is_noise(self, term: Node) -> bool:
        """It goes as the root of the step in time."""
        roots = (factor for factor in term.args if term.head == "*" and factor.head == "sqrt")
        return any(self.steps.get("t") in tree.names(root) for root in roots)

    def _value(self, function: str, places: tuple[Node, ...], is_subscript: bool) -> Node:
        moves: dict[str, Node] = {}
        for place in map(index_in, places):
            centre, offset = (place.args[0], Node("+", place.args[1:])) if place.head == "+" else (place, None)
            if is_subscript and centre.is_name and centre.head not in self.axes and not offset:
                function += f"_{centre.head}"
            elif offset and centre.head in self.axes and not tree.names(offset):
                moves[self.axes[centre.head]] = tree.multiply([offset, Node(self.steps[self.axes[centre.head]])])
            elif offset and (axis := self.expanded(centre).head) in self.steps:
                moves[axis] = offset
            elif offset or not self.expanded(centre).is_name:
                raise Unsupported("a point off the grid")
        terms = [Node(function)]
        for axis, move in moves.items():
            for order in range(1, self.orders[axis] + 1):
                slope = Node(str(int(order == 1)) if function == axis else derivative_name(function, [axis] * order))
                power = Node("**", (move, Node(str(order))))
                terms.append(Node("/", (tree.multiply([slope, power]), Node(str(math.factorial(order))))))
        return Node("+", tuple(terms)) if moves else terms[0]
