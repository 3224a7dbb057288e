"""A Runge-Kutta scheme of up to four stages must, for y' = y, give the exponential's series to that many terms."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import Statement, outline_latex, tree
from mobius_lib.maths.latex.tree import Node

from .algebra.lowering import Path
from .algebra.relation import parts, put
from .algebra.writing import scaled
from .evidence import about, listed, with_part, writer_for
from .reading import Formula, Reading

_STAGE = re.compile(r"([a-zA-Z]_)(\d)([a-z]?)")
_STEP = re.compile(r"h|tau|T|(?:Delta|delta|d)_\w+")
_RAISED_INDEX = re.compile(r"(?<![a-zA-Z\\])([kK])([1-4])")
"""Writers often type k1 for a stage."""
_TRIED_STEP = Fraction(1, 7)
_MOST_STAGES = 4
_NEAR = 3
"""How many displays may stand between the stages and the update."""


@dataclass(frozen=True)
class _Row:
    formula: Formula
    statement: Statement
    subject: str
    right: Node


Change = dict[int, tuple[Path, Node]]
"""By row: a place in its right side, and what belongs there."""


@dataclass(frozen=True)
class _Scheme:
    rows: Sequence[_Row]
    """The stages, and then the update."""
    stages: Sequence[str]
    step: str

    def holds(self, change: Change) -> bool:
        rights = [put(row.right, *change[at]) if at in change else row.right for at, row in enumerate(self.rows)]
        values = {self.step: _TRIED_STEP}
        for stage, right in zip(self.stages, rights, strict=False):
            values[stage] = self._value(right, values)
        series = sum(_TRIED_STEP**order / math.factorial(order) for order in range(1, len(self.stages) + 1))
        return self._value(rights[-1], values) == series

    def _value(self, node: Node, values: Mapping[str, Fraction]) -> Fraction:
        """With y counted from its start, 1."""
        head, args = node
        if head == "call" and args[1:] and self._is_slope(node):
            return 1 + sum((self._value(arg, values) for arg in args[1:] if _mentions(arg, self.stages)), Fraction(0))
        if head == "vec":
            return self._value(args[0], values)
        if head not in ("+", "-", "*", "/"):
            return Fraction(head) if node.is_number else values.get(head, Fraction(0))
        first, *rest = (self._value(arg, values) for arg in args)
        if head in "+-":
            return -first if head == "-" else first + sum(rest)
        return first * math.prod(rest) if head == "*" else first / rest[0]

    def _is_slope(self, call: Node) -> bool:
        return any(call.args[0] == slope.args[0] for slope in _calls(self.rows[0].right))

    def changes(self) -> Iterator[tuple[str, Change]]:
        """The step left out or taken twice, in every row alike, and then a slip in one place."""
        rights, last = [row.right for row in self.rows], len(self.stages)
        places = [[place for place in parts(right) if place[1].head in self.stages] for right in rights]
        for power in (Fraction(1), Fraction(-1)):
            by_step = {Node(self.step): power}
            terms = {at: _term_at(rights[at], places[at][0][0]) for at in range(1, last + 1)}
            stepped = {at: (path, scaled(term, Fraction(1), by_step)) for at, (path, term) in terms.items()}
            yield from (("factor", {at: edit}) for at, edit in stepped.items())
            yield "factor", {at: edit for at, edit in stepped.items() if at < last}
            yield "factor", {at: ((), scaled(rights[at], Fraction(1), by_step)) for at in range(last)}
        for at, path in ((at, place[0]) for at, row in enumerate(places) for place in row):
            unused = (stage for stage in self.stages[:at] if not _mentions(rights[at], [stage]))
            yield from (("symbol", {at: (path, Node(stage))}) for stage in unused)
        # Any scheme of two stages is within a factor of one of the second order.
        for at, path in ((at, place[0]) for at, row in enumerate(places) for place in row if last > 2):
            for place, term in (_term_at(rights[at], path), _term_at(rights[at], path, is_innermost=True)):
                yield from (("factor", {at: (place, scaled(term, Fraction(ratio)))}) for ratio in ("2", "1/2"))


def check_runge_kutta(reading: Reading) -> tuple[list[Formula], list[Finding]]:
    """The displays of the schemes that hold, and a finding for each scheme that one change would mend."""
    sound: list[Formula] = []
    findings = []
    for scheme in _schemes(reading):
        with suppress(ZeroDivisionError, ValueError):
            if scheme.holds({}):
                sound += [row.formula for row in scheme.rows]
            elif all(row.formula.is_sure and row.formula.is_whole for row in scheme.rows):
                mends = (mend for mend in scheme.changes() if scheme.holds(mend[1]))
                findings += [_finding(scheme, *mend, reading) for mend in [next(mends, None)] if mend]
    return sound, findings


def _schemes(reading: Reading) -> Iterator[_Scheme]:
    rows = [_row(f, s, reading) for f in reading.displays for s in f.statements if s.relations in (("=",), ("~",))]
    runs: dict[tuple[str, str], list[list[_Row]]] = defaultdict(list)
    for row in rows:
        named = _STAGE.fullmatch(row.subject)
        if named and len(_calls(row.right)) == 1:
            family = runs[named[1], named[3]]
            if family and family[-1][-1].subject == f"{named[1]}{int(named[2]) - 1}{named[3]}":
                family[-1].append(row)
            elif named[2] in "01":
                family.append([row])
    for run in (run for family in runs.values() for run in family if 1 < len(run) <= _MOST_STAGES):
        stages = [row.subject for row in run]
        first, last = (reading.displays.index(row.formula) for row in (run[0], run[-1]))
        near = reading.displays[max(first - _NEAR, 0) : last + 2 * _NEAR]
        updates = [r for r in rows if r.formula in near and r not in run and r.right.head == "+"]
        updates = [r for r in updates if stages[-1] in tree.names(r.right) and not _has_call_of(r.right, stages)]
        steps = {name for row in (*run, *updates[:1]) for name in tree.names(row.right) if _STEP.fullmatch(name)}
        is_chained = all(sum(_mentions(a, stages) for a in _calls(r.right)[0].args[1:]) == 1 for r in run[1:])
        if updates and len(steps) == 1 and is_chained:
            yield _Scheme([*run, updates[0]], stages, steps.pop())


def _row(formula: Formula, statement: Statement, reading: Reading) -> _Row:
    latex, count = _RAISED_INDEX.subn(r"\1_{\2}", statement.latex)
    read = outline_latex(latex, reading.context).statements if count else []
    left, *_, right = (read[0] if len(read) == 1 else statement).trees
    return _Row(formula, statement, (left.args[0] if left.head == "vec" else left).head, right)


def _calls(node: Node) -> list[Node]:
    """The outermost."""
    return [part for _, part in parts(node, closed=("call",)) if part.head == "call"]


def _mentions(node: Node, stages: Sequence[str]) -> bool:
    return any(name in stages for name in tree.names(node))


def _has_call_of(node: Node, stages: Sequence[str]) -> bool:
    return any(_mentions(call, stages) for call in _calls(node))


def _term_at(right: Node, path: Path, is_innermost: bool = False) -> tuple[Path, Node]:
    """The term of a sum that holds a place."""
    nodes = dict(parts(right))
    places = [path[:end] for end in range(1, len(path) + 1) if nodes[path[: end - 1]].head == "+"] or [path]
    place = places[-1 if is_innermost else 0]
    return place, nodes[place]


def _finding(scheme: _Scheme, kind: str, change: Change, reading: Reading) -> Finding:
    first, *others = change
    row, (path, part) = scheme.rows[first], change[first]
    write = writer_for(row.statement, reading).latex
    likewise = listed([f"${write(Node(scheme.stages[at]))}$" for at in others])
    formulae = dict.fromkeys(other.formula for other in scheme.rows if other.formula is not row.formula)
    is_whole = not others and row.right == row.statement.trees[1]
    return about(
        row.formula,
        reading,
        kind=kind,
        message=f"spoils its Runge-Kutta scheme: ${write(dict(parts(row.right))[path])}$ should be ${write(part)}$"
        + (f", and likewise in {likewise}." if others else "."),
        corrected=with_part(row.formula, row.statement, (1, *path), part, reading) if is_whole else None,
        parents=[formula.equation.id for formula in formulae],
        evidence=f"For $y'=y$ the scheme is not of order {len(scheme.stages)} as printed, and is with this change.",
    )
