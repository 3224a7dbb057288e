"""The front end: an equation's LaTeX as relations, each with two sides in sympy."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

import sympy

from mobius_lib import units
from mobius_lib.artifacts.base import Source
from mobius_lib.artifacts.paper import Equation
from mobius_lib.artifacts.recipe import Line
from mobius_lib.maths import plain
from mobius_lib.maths.latex import Statement, tree
from mobius_lib.maths.latex.signs import comparison
from mobius_lib.maths.latex.tree import Node
from mobius_lib.maths.shapes import free_names

MAX_SIDES = 8


@dataclass(frozen=True, eq=False)
class Relation:
    """`lhs sign rhs`: one link of a statement, or a component or an instance of one."""

    lhs: sympy.Expr
    rhs: sympy.Expr
    sign: str
    equation: Equation
    statement: Statement
    citation: str
    """What a recipe writes to cite its statement: `7`, or `7#2` where the equation makes several."""
    link: int = 1
    """Which side of a chain its right side is."""
    trees: tuple[Node, Node] | None = None
    """The sides with their factors in the printed order, which matrices need. None once they are rewritten."""
    unit: str | None = None
    """The SI unit of a right side that is a number, where one was printed."""
    line: Line | None = None
    """The recipe's line that cites it."""

    @cached_property
    def sides(self) -> sympy.Tuple:
        return sympy.Tuple(self.lhs, self.rhs)

    @property
    def names(self) -> tuple[str, ...]:
        return free_names(self.sides)

    @property
    def is_equality(self) -> bool:
        return self.sign in ("=", "~")

    @property
    def label(self) -> str:
        """Its equation, as `--equations` takes it."""
        return self.equation.label or self.equation.id

    @property
    def source(self) -> Source:
        equation, quote = self.equation, f"${self.statement.latex}$"
        return Source(page=equation.page, bbox=equation.bbox, quote=quote, equation_id=equation.id)

    def with_sides(self, lhs: sympy.Expr, rhs: sympy.Expr) -> "Relation":
        return self if (lhs, rhs) == (self.lhs, self.rhs) else replace(self, lhs=lhs, rhs=rhs, trees=None)

    def as_equality(self) -> "Relation":
        return replace(self, sign="=")

    def mapped(self, change: Callable[[sympy.Expr], sympy.Expr]) -> "Relation":
        return self.with_sides(change(self.lhs), change(self.rhs))

    def respelt(self, change: Callable[[Node], Node]) -> "Relation":
        """A change to its trees, which keeps the order of factors."""
        if self.trees is None or (trees := (change(self.trees[0]), change(self.trees[1]))) == self.trees:
            return self
        return replace(self, lhs=expression_of(trees[0]), rhs=expression_of(trees[1]), trees=trees)


def expression_of(node: Node) -> sympy.Expr:
    return plain.from_text(tree.text(node))


def links(statement: Statement, equation: Equation, citation: str, subject: Node | None) -> Iterator[Relation]:
    """A chain of n sides makes n - 1 relations, so that none repeats the others. `subject` is the line above's."""
    sides = [_in_si(side, unit) for side, unit in zip_longest(statement.trees[:MAX_SIDES], statement.units[:MAX_SIDES])]
    if sides[0][0] == tree.PREVIOUS:
        sides[0] = (subject, None)
    last = len(sides) - 1
    if not set(statement.relations) <= {"=", "~"}:
        pairs = [(k, k + 1) for k in range(last)]
    elif last > 1 and statement.trees[0].head == "diff" and any(side.head == "group" for side in statement.trees):
        # In y' = (x', v') = f(y) = (v, -x), the columns say it all.
        first = int(statement.trees[1].head == "group" and all(row.head == "diff" for row in statement.trees[1].args))
        spelt = [k for k in range(1, last + 1) if statement.trees[k].head != "call"]
        pairs = [(first, k) for k in spelt if k != first] or [(0, first)]
    elif not tree.names(statement.trees[last]) and all(map(_is_a_name, statement.trees[:last])):
        pairs = [(k, last) for k in range(last)]
    else:
        hub = int(last > 1 and (_names_a_rate(*statement.trees[:2]) or _names_a_start(*statement.trees[:2])))
        pairs = [(hub * (k > 1), k) for k in range(1, last + 1)]
        pairs += [(1, last)] * (last > 1 and _defines_on_the_way(statement.trees))
    for first, second in pairs:
        (left, _), (right, unit) = sides[first], sides[second]
        if left is None or right is None:
            continue
        if last > 1 and second == last and tree.holds(right, Node("variation")):
            continue  # It only says where the law, which is written out before it, comes from.
        lhs, rhs = expression_of(left), expression_of(right)
        signs = set(statement.relations[first:second])
        if isinstance(lhs, sympy.Expr) and isinstance(rhs, sympy.Expr):
            sign = signs.pop() if len(signs) == 1 else "~"
            yield Relation(lhs, rhs, sign, equation, statement, citation, second, (left, right), unit)


def conditions_in_si(condition: Statement) -> sympy.Basic | None:
    """The inequalities or the equality under which a statement holds. None for anything else."""
    sides = [
        _in_si(side, unit or (condition.unit if not tree.names(side) else None))[0]
        for side, unit in zip_longest(condition.trees, condition.units)
    ]
    known = [side for side in sides if side]
    if len(known) < len(sides) or not condition.relations or any(side.head == "group" for side in known):
        return None
    tests = [expression_of(comparison(sign, *known[k : k + 2])) for k, sign in enumerate(condition.relations)]
    return None if any(isinstance(test, sympy.Expr) for test in tests) else sympy.And(*tests)


def _names_a_rate(first: Node, second: Node) -> bool:
    """As v = dx/dt = ... and H^2 = (a'/a)^2 = ... do."""
    if first.head == "**" and first.args[0].is_name:
        return any(node.head == "diff" for node in tree.nodes(second))
    return first.is_name and second.head == "diff"


def _names_a_start(first: Node, second: Node) -> bool:
    """As v(0) = v_0 = ... does."""
    name = second.args[0] if second.head == "vec" and second.args else second
    return first.head == "call" and first.args[1:] == (Node("0"),) and name.is_name


def _defines_on_the_way(sides: tuple[Node, ...]) -> bool:
    """Whether it is r = f(I) = ..., which gives f as well as r."""
    first, call, last = sides[0], sides[1], sides[-1]
    is_a_function = call.head == "call" and len(call.args) > 1 and all(part.is_name for part in call.args)
    has_rates = any(node.head == "diff" for side in sides for node in tree.nodes(side))
    return (
        first.is_name and is_a_function and call.args[0] != first and not has_rates and tree.holds(last, call.args[1])
    )


def _is_a_name(side: Node) -> bool:
    return side.is_name or side.head in ("call", "index", "diff")


def _in_si(side: Node, printed_unit: str | None) -> tuple[Node | None, str | None]:
    """None for a side whose unit is unknown."""
    if printed_unit is None:
        return side, None
    unit = units.read_unit(printed_unit)
    if unit is None:
        return None, None
    unit_si = units.to_si(1.0, unit)[1]
    if side.head in ("group", "interval"):
        return Node(side.head, tuple(_in_si(part, printed_unit)[0] or part for part in side.args)), unit_si
    # "v = 2 t m/s" gives the unit of a result, and converts nothing.
    if (number := plain.evaluate(expression_of(side), {})) is None:
        return side, None
    value = units.to_si(number, unit)[0]
    return (tree.negate(Node(repr(-value))) if value < 0 else Node(repr(value))), unit_si
