"""A difference scheme must come back to its differential equation as its steps shrink."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice, permutations, product

import numpy as np

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import Statement, tree
from mobius_lib.maths.latex.tree import Node

from .algebra.elimination import Elimination, function_of
from .algebra.evaluation import Evaluator, sample
from .algebra.expression import BEYOND_US, Expr, Unsupported, Work, isolate
from .algebra.lowering import TIME, Functions, Lowering, Path
from .algebra.relation import FACTOR, Relation, parts, put
from .algebra.writing import scaled
from .evidence import correction
from .grids import Grid, counters_in, shifts_in, unindexed, with_steps
from .laws import swapped
from .reading import Formula, Reading, equalities

_MOST_WORK = 80_000
_MOST_LAWS = 6
_MOST_GRIDS = 12
_LARGEST = 260
_GLOSSES = 4
_SMALL_STEP = 1e-3
_HOLDS, _FAILS = 0.02, 0.1
_ANY_STEP = ("h", "k", "tau", "Delta")
_NOISES = ("xi", "eta", "zeta")
_SPACE = ("x", "y", "z")


@dataclass(frozen=True)
class _Law:
    formula: Formula
    balance: Node
    """One side less the other, without arguments such as (x, t)."""


@dataclass(frozen=True)
class _Comparison:
    """A scheme beside a law, on one reading of its indices."""

    law: _Law
    grid: Grid
    definitions: dict[Node, Node]
    lead: str
    """The law's highest derivative."""
    value: Expr
    """What the law makes it."""
    work: Work

    def expanded(self, scheme: Node) -> Node:
        return swapped(self.grid.expanded(Node("+", (scheme.args[0], tree.negate(scheme.args[1])))), self.definitions)

    def error(self, scheme: Node) -> float:
        """What is left of it where the law holds, against what a unit of the highest derivative adds."""
        residual = Lowering(Functions()).lower(self.expanded(scheme))
        values = {step: _SMALL_STEP * sample(step) for step in self.grid.steps.values()}
        values |= {name: np.ones(1) + 0j for name in self.value.names if name[0] == FACTOR}
        lead = Evaluator(values, self.work)(self.value) + np.array([[0], [1]])
        if self.lead not in residual.names:
            raise Unsupported("a scheme for something else")
        held, disturbed = Evaluator(values | {self.lead: lead}, self.work)(residual)
        return float(np.median(np.abs(held) / np.abs(disturbed - held)))

    def is_alike(self, scheme: Node) -> bool:
        """They have the same names, but for the steps."""
        own, theirs = ({*map(function_of, tree.names(node))} for node in (self.expanded(scheme), self.law.balance))
        return own ^ theirs <= {*self.grid.steps, *self.grid.steps.values()}


@dataclass
class Schemes:
    reading: Reading
    faulty: Collection[str]
    """The ids of equations with findings. What differs from them may be right."""
    follows: dict[Formula, tuple[str, list[Formula]]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    _work: Work = field(default_factory=Work)

    def check(self) -> None:
        laws: list[_Law] = []
        for formula in self.reading.formulae:
            for statement in map(with_steps, equalities(formula)):
                whole = Node("=", (statement.trees[0], statement.trees[-1]))
                if tree.size(whole) > _LARGEST or self._work.done > _MOST_WORK:
                    continue
                if not shifts_in(whole):
                    laws += self._laws_in(formula, whole)
                elif formula.equation.display and not any(node.head == "diff" for node in tree.nodes(whole)):
                    self._check(formula, statement, whole, laws)

    def _laws_in(self, formula: Formula, whole: Node) -> Iterator[_Law]:
        """One of the second order in time also gives the rate of a velocity."""
        balance = self._bare(Node("+", (whole.args[0], tree.negate(whole.args[1]))))
        rates = [node for node in dict.fromkeys(tree.nodes(balance)) if node.head in ("diff", "laplacian")]
        yield from [_Law(formula, balance)] * bool(rates)
        if rates and (drift := _without_noise(balance)) != balance:
            yield _Law(formula, drift)
        for rate in (rate for rate in rates if rate.args[1:] == (Node(TIME),) * 2 and rate.args[0].is_name):
            for speed in (Node(name) for name in ("v", f"v_{rate.args[0].head}", "omega")):
                if not tree.holds(balance, speed):
                    speeds = {rate: tree.derivative(speed, Node(TIME)), Node("diff", rate.args[:2]): speed}
                    yield _Law(formula, swapped(balance, speeds))

    def _bare(self, node: Node) -> Node:
        head, args = node
        if head == "vec" or (head == "call" and all(self._bare(arg).is_name for arg in args[1:])):
            return self._bare(args[0])
        if head == "diff" and args:
            along = (*self.reading.functions.arguments("".join(tree.names(args[0])[:1])), "x")[0]
            axes = {tree.DOT: Node(TIME), tree.PRIME: Node(along)}
            return tree.derivative(self._bare(args[0]), *(axes.get(by, by) for by in args[1:]))
        return Node(head, tuple(map(self._bare, args)))

    def _check(self, formula: Formula, statement: Statement, scheme: Node, laws: list[_Law]) -> None:
        counters = "".join(counters_in(scheme))
        stepped = {unindexed(name, counters) for name in shifts_in(scheme)}
        own = (law for law in reversed(laws) if not stepped.isdisjoint(_differentiated(law.balance)))
        failed: list[tuple[float, _Comparison]] = []
        for law in islice(own, _MOST_LAWS):
            for comparison in self._comparisons(formula, scheme, law):
                with suppress(*BEYOND_US):
                    if (error := comparison.error(scheme)) < _HOLDS:
                        self.follows[formula] = "a difference scheme", [law.formula]
                        return
                    failed += [(error, comparison)] * (error > _FAILS and comparison.is_alike(scheme))
        nearest = (c for _, c in sorted(failed, key=lambda pair: pair[0]) if c.law == failed[0][1].law)
        for comparison in (c for c in nearest if self._is_fair(formula, statement, c)):
            for kind, path, part in _edits(scheme, comparison.grid):
                with suppress(*BEYOND_US):
                    if self._work.done < 2 * _MOST_WORK and comparison.error(put(scheme, path, part)) < _HOLDS:
                        self._charge(formula, statement, comparison.law.formula, kind, path, part)
                        return

    def _comparisons(self, formula: Formula, scheme: Node, law: _Law) -> Iterator[_Comparison]:
        counters = counters_in(scheme)
        names = {unindexed(name, "".join(counters)) for name in tree.names(scheme)}
        has_time = tree.holds(law.balance, Node(TIME))
        space = tuple(axis for axis in _SPACE if axis not in _differentiated(law.balance))
        balance = _without_laplacians(law.balance, space[: max(len(counters) - has_time, 1)])
        definitions = self._definitions(formula, names, {*tree.names(balance)}, "".join(counters))
        # A formula for an axis is the grid's, and one for an unknown is a solution.
        varying = {name for node in tree.nodes(balance) if node.head == "diff" for name in tree.names(node)}
        definitions = {name: body for name, body in definitions.items() if name.head not in varying}
        balance = swapped(balance, definitions)
        names |= {name for body in definitions.values() for name in tree.names(body)}
        with suppress(*BEYOND_US):
            axes = sorted({by.head for node in tree.nodes(balance) if node.head == "diff" for by in node.args[1:]})
            moving = {unindexed(name, "".join(counters)): set(axes) for name in shifts_in(scheme)}
            relation = Relation(balance, Node("0"), Functions(axes=moving))
            residual = Elimination(relation, [], self._work).residual
            rates = {name: name.split("|")[1:] for name in sorted(residual.names) if function_of(name) in moving}
            lead = max(rates, key=lambda name: (rates[name].count(TIME), len(rates[name])), default="")
            if not rates.get(lead) or not (value := isolate(residual, lead, self._work)):
                return
            orders = {axis: max(1, *(by.count(axis) for by in rates.values())) for axis in axes}
            steps = product(*(self._steps_along(axis, names - {*tree.names(balance)}) for axis in axes))
            for along, order in islice(product(steps, permutations(axes, len(counters))), _MOST_GRIDS):
                grid = Grid(dict(zip(counters, order, strict=True)), dict(zip(axes, along, strict=True)), orders)
                yield _Comparison(_Law(law.formula, balance), grid, definitions, lead, value, self._work)

    def _steps_along(self, axis: str, printed: set[str]) -> list[str]:
        own = [f"{change}_{axis}" for change in ("Delta", "d", "delta")]
        return [s for s in own if s in printed] or [s for s in _ANY_STEP if s in printed] or own[:1]

    def _definitions(self, formula: Formula, own: set[str], theirs: set[str], counters: str) -> dict[Node, Node]:
        """The latest formula of each name that only one of the two has, such as r = DΔt/Δx²."""
        formulae = self.reading.formulae
        place, found = formulae.index(formula), {}
        for other in (*formulae[:place], *formulae[place : place + _GLOSSES]):
            for statement in (s for s in other.statements if s.relations[:1] == ("=",)):
                left, right = (_unindexed(self._bare(side), counters) for side in statement.trees[:2])
                is_step = left.head in _ANY_STEP or left.head.partition("_")[0] in ("Delta", "d", "delta")
                is_plain = all(node.head not in ("diff", "index") for node in tree.nodes(right))
                is_wanted = left.is_name and left.head in own ^ theirs and not tree.holds(right, left)
                if is_wanted and is_plain and not is_step and not (own | theirs).isdisjoint(tree.names(right)):
                    found[left] = right
        return found

    def _is_fair(self, formula: Formula, statement: Statement, comparison: _Comparison) -> bool:
        """With no step printed, it may be a map in its own right."""
        reading, steps = self.reading, set(comparison.grid.steps.values())
        is_read = all(
            f.is_sure and f.is_whole and f.equation.id not in self.faulty for f in (formula, comparison.law.formula)
        )
        printed = {*statement.names, *(name for body in comparison.definitions.values() for name in tree.names(body))}
        is_stepped = steps <= printed or (
            all(map(reading.uses.get, steps)) and reading.cues.has("discretised", formula.before)
        )
        return is_read and is_stepped and steps.isdisjoint(reading.set_to_one) and len(statement.trees) == 2

    def _charge(self, formula: Formula, statement: Statement, law: Formula, kind: str, path: Path, part: Node) -> None:
        fault, row = f"is not a difference scheme for {law.title}", (formula, statement)
        why = "As its steps shrink it tends to another equation, and to that one with this one change."
        self.findings.append(
            correction(row, path, part, self.reading, fault, kind=kind, parents=[law.equation.id], evidence=why)
        )


def _differentiated(balance: Node) -> set[str]:
    rates = (node for node in tree.nodes(balance) if node.head in ("diff", "laplacian"))
    return {name for rate in rates for name in tree.names(rate.args[0])}


def _without_noise(node: Node) -> Node:
    if node.head not in ("+", "-"):
        return Node("0") if any(name.partition("_")[0] in _NOISES for name in tree.names(node)) else node
    return Node(node.head, tuple(map(_without_noise, node.args)))


def _unindexed(node: Node, counters: str) -> Node:
    return swapped(node, {Node(name): Node(unindexed(name, counters)) for name in tree.names(node)})


def _without_laplacians(node: Node, axes: tuple[str, ...]) -> Node:
    args = tuple(_without_laplacians(arg, axes) for arg in node.args)
    if node.head != "laplacian":
        return Node(node.head, args)
    return Node("+", tuple(tree.derivative(args[0], Node(axis), Node(axis)) for axis in axes))


def _edits(scheme: Node, grid: Grid) -> Iterator[tuple[str, Path, Node]]:
    """On one term. The right side's come first."""
    nodes = dict(parts(scheme, closed=("call", "index", "vec")))
    terms = [path for path in nodes if path and nodes[path[:-1]].head in "+=" and tree.names(nodes[path])]
    terms.sort(key=lambda path: not path[0])
    steps = [Node(step) for step in dict.fromkeys(grid.steps.values())]
    yield from (("sign", path, scaled(nodes[path], Fraction(-1))) for path in terms)
    for path, step, power in product(terms, steps, (1, -1)):
        kind = "power" if tree.holds(nodes[path], step) else "factor"
        yield kind, path, scaled(nodes[path], Fraction(1), {step: Fraction(power)})
    yield from (("factor", path, scaled(nodes[path], Fraction(by))) for by in ("2", "1/2") for path in terms)
    for path in terms:
        factors = parts(nodes[path], closed=("+", "call", "index", "vec"))
        for symbol, power in product(dict.fromkeys(p for _, p in factors if p.is_name and p not in steps), (1, -1)):
            edited = scaled(nodes[path], Fraction(1), {symbol: Fraction(power)})
            yield from [("power", path, edited)] * tree.holds(edited, symbol)
