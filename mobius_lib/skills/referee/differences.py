"""Neighbouring values on a grid, wherever they stand in a formula, have the weights of a finite difference."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import tree
from mobius_lib.maths.latex.tree import Node

from .algebra.lowering import Path
from .algebra.relation import parts, terms_of
from .algebra.writing import factored, scaled
from .evidence import about, correction
from .grids import COUNTERS, STEP, index_in, is_remainder, shifts_in, unindexed, with_steps
from .reading import Reading, Row, equalities

_FAULT = "has a finite difference with a slip"
_RATE_LETTERS = ("v", "a", "F", "f", "g")


@dataclass(frozen=True)
class _Value:
    """A number times a function at one point of the grid."""

    weight: Fraction
    function: str
    shifts: dict[str, Fraction]
    """In steps, along each index or axis."""
    node: Node
    """Without its weight."""


@dataclass(frozen=True)
class _Difference:
    """A sum of one function's values, with the product in which it stands."""

    path: Path
    values: list[_Value]
    product_path: Path
    product: Node

    @property
    def offsets(self) -> list[tuple[Fraction, ...]]:
        """Along the axes on which the points differ."""
        axes = sorted({axis for value in self.values for axis in value.shifts})
        axes = [axis for axis in axes if len({value.shifts.get(axis, 0) for value in self.values}) > 1]
        return [tuple(value.shifts.get(axis, Fraction(0)) for axis in axes) for value in self.values]

    @property
    def divisors(self) -> dict[Node, Fraction]:
        """The steps below the line, with their powers."""
        powers = factored(self.product)[1].items()
        return {base: -power for base, power in powers if STEP.fullmatch(base.head) and power < 0}


def wrong_differences(reading: Reading) -> Iterator[Finding]:
    is_numerical = reading.cues.has("discretised", reading.prose)
    for formula in (formula for formula in reading.displays if formula.is_sure):
        for statement in map(with_steps, equalities(formula)):
            row, whole = (formula, statement), Node("=", statement.trees)
            if not shifts_in(whole):
                continue
            for difference in _differences(whole):
                yield from _second_difference(row, difference, is_numerical, reading)
                yield from _first_difference(row, difference, reading) if is_numerical else ()
            if len(statement.trees) == 2:
                yield from _update(row, reading)
                yield from _stray_counter(row, reading)


def _value(term: Node) -> _Value | None:
    weight, powers = factored(term)
    if list(powers.values()) != [1]:
        return None
    node = next(iter(powers))
    body, *places = node.args if node.head in ("index", "call") else (node,)
    body = body.args[0] if body.head == "vec" else body
    if not body.is_name:
        return None
    function, shifts = unindexed(body.head, "".join(COUNTERS)), {}
    for place in map(index_in, places):
        if place.head == "+" and len(place.args) == 2 and place.args[0].is_name:
            count, steps = factored(place.args[1])
            if not all(STEP.fullmatch(step.head) and power == 1 for step, power in steps.items()):
                return None
            shifts[place.args[0].head] = count
        elif not place.is_name:
            return None
    return _Value(weight, function, shifts, node)


def _differences(whole: Node) -> Iterator[_Difference]:
    nodes = dict(parts(whole, closed=("call", "index", "diff")))
    for path, node in nodes.items():
        values = [value for term in node.args if node.head == "+" and (value := _value(term))]
        if values and len(values) == len(node.args) and len({value.function for value in values}) == 1:
            top = path
            while nodes[top[:-1]].head in ("*", "/", "-"):
                top = top[:-1]
            if factored(nodes[top])[1].get(node) == 1:
                yield _Difference(path, values, top, nodes[top])


def _second_difference(row: Row, difference: _Difference, is_numerical: bool, reading: Reading) -> Iterator[Finding]:
    """All but one of its terms are those of 1, -2, 1, or of the five-point Laplacian."""
    values, offsets, order = difference.values, difference.offsets, sum(difference.divisors.values())
    axes = len(offsets[0])
    if len(values) != 2 * axes + 1 or any(abs(shift) not in (0, 1) for offset in offsets for shift in offset):
        return
    # Weights of one sign make an average, and with no step and no coefficient it may be any recurrence.
    is_mixed = len({value.weight > 0 for value in values}) > 1
    if order != 2 and not (is_mixed and is_numerical and (order or len(factored(difference.product)[1]) > 1)):
        return
    usual = {tuple(way * (k == axis) for k in range(axes)): 1 for axis in range(axes) for way in (1, -1)}
    usual[(0,) * axes] = -2 * axes
    printed = [(offset, value.weight) for offset, value in zip(offsets, values, strict=True)]
    for sign in (1, -1):
        meant = Counter((tuple(map(Fraction, offset)), Fraction(sign * weight)) for offset, weight in usual.items())
        odd, lacking = Counter(printed) - meant, meant - Counter(printed)
        if odd.total() != 1 or abs((wrong := min(odd))[1]) not in (1, 2 * axes):
            continue
        (offset, weight), at = min(lacking), len(printed) - 1 - printed[::-1].index(wrong)
        node = values[at].node if offset == wrong[0] else _mirrored(values[at].node)
        if offset == wrong[0] or (axes == 1 and len(values[at].shifts) == 1 and offset == (-wrong[0][0],)):
            kind = "symbol" if offset != wrong[0] else "sign" if weight == -wrong[1] else "factor"
            why = (
                "A second difference is zero for a constant and for a straight line. This one is only with the change."
            )
            yield correction(
                row, (*difference.path, at), scaled(node, weight), reading, _FAULT, kind=kind, evidence=why
            )
            return


def _mirrored(node: Node) -> Node:
    """The neighbour on the other side."""
    if node.head == "+":
        return Node("+", (node.args[0], scaled(node.args[1], Fraction(-1))))
    return Node(node.head, tuple(map(_mirrored, node.args)))


def _first_difference(row: Row, difference: _Difference, reading: Reading) -> Iterator[Finding]:
    offsets, sides = difference.offsets, row[1].trees
    if len(offsets) != 2 or len(offsets[0]) != 1 or list(difference.divisors.values()) != [1]:
        return
    (first, second), (step,) = difference.values, difference.divisors
    (coefficient, factors), span = factored(difference.product), abs(offsets[0][0] - offsets[1][0])
    slope = abs(coefficient * first.weight * span)
    is_alone = sum(bool(shifts_in(factor)) for factor in factors) == 1
    if first.weight == second.weight and span == 2 and slope == 1 and is_alone and step.head[-1] in "xyz":
        at = int(offsets[1] < offsets[0])
        meant = scaled(difference.values[at].node, -first.weight)
        why = "Two neighbours over twice the step are a slope, which is zero for a constant. Their sum is not."
        yield correction(row, (*difference.path, at), meant, reading, _FAULT, kind="sign", evidence=why)
    is_whole_side = difference.product_path == (1,) and len(sides) == 2 and len(factors) == 2
    if first.weight == -second.weight and is_whole_side and slope in (2, 0.5) and _is_plain_quantity(sides[0]):
        why = f"The two points are {span} step{'s' * (span > 1)} apart, and a slope is divided by that distance."
        meant = scaled(difference.product, 1 / slope)
        yield correction(row, (1,), meant, reading, _FAULT, kind="factor", evidence=why)


def _is_plain_quantity(side: Node) -> bool:
    return not shifts_in(side) and not any(node.head in ("*", "/", "+") for node in tree.nodes(side))


def _update(row: Row, reading: Reading) -> Iterator[Finding]:
    """As its step shrinks, the next value must tend to the present one."""
    formula, statement = row
    after, terms = _value(statement.trees[0]), terms_of(statement.trees[1])
    if not after or after.weight != 1 or list(after.shifts.values()) != [1] or not terms[1:]:
        return
    steps = [Node(name) for name in statement.names if STEP.fullmatch(name)]
    if len(steps) != 1 or not steps[0].head.endswith("t") or steps[0].head in reading.set_to_one:
        return
    own = {term: value for term in terms if (value := _value(term)) and value.function == after.function}
    others = [(at, term) for at, term in enumerate(terms) if term not in own]
    total = sum(value.weight for value in own.values())
    if others and all(_shrinks(term, steps[0]) for _, term in others):
        factors = (_value(factor) for _, term in others for factor in factored(term)[1])
        is_multiplied = any(value and value.function == after.function for value in factors)
        if total != 1 and (len(own) > 1 or (not own and is_multiplied)):
            message = "is no step in time: as the step shrinks, the next value doesn't tend to the present one."
            why = f"The earlier values that stand alone have weights that add up to {total}, and must add up to 1."
            yield about(formula, reading, message, kind="term", evidence=why)
    elif total == 1 and len(others) == 1 and _is_rate(others[0][1], steps[0], reading):
        at, term = others[0]
        if tree.holds(statement.trees[0], steps[0]) and reading.cues.has("discretised", formula.before):
            why = "It adds a rate to a value, so the change doesn't shrink with the step."
            meant = scaled(term, Fraction(1), {steps[0]: Fraction(1)})
            yield correction(row, (1, at), meant, reading, "lacks its step", kind="factor", evidence=why)


def _stray_counter(row: Row, reading: Reading) -> Iterator[Finding]:
    """A recurrence counts with one letter, but takes its own last value with another."""
    left, right = row[1].trees
    function, _, counter = left.head.rpartition("_")
    if not left.is_name or counter not in COUNTERS or any(node.head == "sum" for node in tree.nodes(right)):
        return
    indexed = [(path, node) for path, node in parts(right) if node.head == "index" and len(node.args) == 2]
    own = [(path, node) for path, node in indexed if node.args[0].head == function]
    if len(own) == 1 and len(others := tree.names((value := own[0][1]).args[1])) == 1 and others != [counter]:
        meant = tree.replace(value, Node(others[0]), Node(counter))
        is_alone = sum(tree.holds(node.args[1], Node(others[0])) for _, node in indexed) == 1
        if is_alone and any(node.args[1] == meant.args[1] for _, node in indexed):
            why = f"Its other values are counted by ${counter}$, as the left side is."
            yield correction(row, (1, *own[0][0]), meant, reading, "breaks a pattern", kind="symbol", evidence=why)


def _shrinks(term: Node, step: Node) -> bool:
    if is_remainder(term):
        return True
    powers = factored(term)[1]
    return powers.get(step, 0) > 0 or any(base.head == "sqrt" and _shrinks(base.args[0], step) for base in powers)


def _is_rate(term: Node, step: Node, reading: Reading) -> bool:
    """A derivative, a speed or a force, none of whose names has a formula with the step in it."""
    names = tree.names(term)
    statements = (statement for formula in reading.formulae for statement in formula.statements)
    stepped = {name for s in statements if tree.holds(s.trees[-1], step) for name in tree.names(s.trees[0])[:1]}
    is_named = any(name.partition("_")[0] in _RATE_LETTERS for name in names)
    is_rate = is_named or any(node.head == "diff" for node in tree.nodes(term))
    return is_rate and step.head not in names and stepped.isdisjoint(names)
