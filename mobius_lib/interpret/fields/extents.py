"""How far space reaches along an axis."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import sympy

from ... import units
from ...artifacts.base import Source
from ...maths import forms, plain
from ...maths.latex import Statement, read_latex, tree
from ...maths.numeric import on_arrays
from ..builder import CONDITIONS, Builder, Stated, number_text
from ..shapes import free_names, rename
from ..values import Value
from .conditions import ZERO, Condition
from .grids import steps_times_count
from .problem import Problem
from .words import cue, sentence_words

_SUFFIXES = {"start": ("min", "start", "left", "L"), "end": ("max", "end", "right", "R")}
_LENGTHS = {"x": ("L_x", "L", "l", "a", "W"), "y": ("L_y", "H", "b", "W", "L", "a"), "r": ("R", "a", "L")}
_DOMAIN_NAMES = ("Omega", "D", "I", "D_cal", "R")
_BY = re.compile(r"[\s$]*(?:by|x|×|\\times|mal|por|par|sur)[\s$]*")
RADII = ("r", "rho")


@dataclass(frozen=True)
class Extent:
    """A limit is None where the source gives only the other, or it is infinite."""

    start: sympy.Expr | Value | None
    end: sympy.Expr | Value | None
    position: float
    source: Source | None
    doubt: float = 0.0
    has_walls: bool = False
    is_length: bool = False
    """The paper gives only its size, so where it starts is our guess."""


def _finite(limit: sympy.Expr) -> sympy.Expr | None:
    return None if limit.has(sympy.oo, -sympy.oo) else limit


def _intervals(node: tree.Node) -> list[tree.Node]:
    """The factors of [0, a] x [0, b] or of [0, 1]^2."""
    factors = [node.args[0]] * 2 if node.head == "**" else list(node.args) if node.head == "*" else [node]
    return factors if all(part.head in ("interval", "group") and len(part.args) == 2 for part in factors) else []


def _limits(statement: Statement, axis: str, space: tuple[str, ...]) -> tuple[sympy.Expr, sympy.Expr] | None:
    sides, relations, symbol = statement.sides, set(statement.relations), sympy.Symbol(axis)
    if relations <= {">", ">="}:
        sides, relations = sides[::-1], {"<"} if relations else set()
    named = [side == symbol or (side.func == forms.group and symbol in side.args) for side in sides]
    if relations and relations <= {"<", "<="}:
        if len(sides) == 3 and named[1]:
            return sides[0], sides[2]
        if len(sides) == 2 and sides[0] == sympy.Abs(symbol):
            return -sides[1], sides[1]
        return (sides[0], sympy.oo) if named == [False, True] and sides[0] == 0 else None
    is_domain = str(sides[0]) in _DOMAIN_NAMES or sides[0].func == forms.vec
    if relations and relations <= {"in", "="} and (is_domain or (named[0] and "in" in relations)):
        factors = _intervals(statement.trees[-1])
        factors *= len(space) if len(factors) == 1 and named[0] else 1
        if len(factors) == len(space):
            low, high = (plain.from_text(tree.text(limit)) for limit in factors[space.index(axis)].args)
            return low, high
    return None


def _doubt_from_words(problem: Problem, position: float) -> float | None:
    """How little a range looks like the domain. None where it is the range of a barrier, or of one piece."""
    words = sentence_words(problem.reading, position)
    said = {name for name in ("domain", "picture", "barrier", "elsewhere") if cue(problem.reading, name).search(words)}
    is_walled = cue(problem.reading, "infinite").search(words) is not None
    if said & {"barrier", "elsewhere"} and "domain" not in said and not is_walled:
        return None
    return 2.0 * ("picture" in said) - 1.5 * ("domain" in said)


def _from_statements(problem: Problem, axis: str) -> Iterator[Extent]:
    reading, frame = problem.reading, problem.frame
    for fact in {id(fact.statement): fact for fact in reading.printed}.values():
        is_about_field = any(name.startswith(frame.variables) for name in free_names(fact.lhs) + free_names(fact.rhs))
        for statement in (fact.statement, *fact.conditions):
            limits = _limits(statement, axis, frame.space)
            if not limits or {*frame.axes, *frame.variables} & set(free_names(sympy.Tuple(*limits))):
                continue
            claims = reading.values.claims_between(fact.position, fact.position + len(fact.equation.latex) + 4)
            unit = units.read_unit(statement.unit) if statement.unit else None
            unit = unit or next((c.unit_ucum for c in claims if c.unit_printed and c.symbol in (None, axis)), None)
            if unit and units.dimension(unit) is not None:
                limits = tuple(
                    sympy.Float(units.to_si(float(e), unit)[0]) if e.is_number and e.is_finite else e for e in limits
                )
            is_own = statement is not fact.statement and is_about_field
            doubt = 0.0 if is_own or reading.is_chosen(fact) else _doubt_from_words(problem, fact.position)
            if doubt is None:
                continue
            if statement is not fact.statement:
                doubt += -1.0 if is_about_field else 1.5
            low, high = map(_finite, limits)
            yield Extent(
                low, high, fact.position, fact.source, doubt + 2 * (high is None) - 5 * reading.is_chosen(fact)
            )


def _from_lone_intervals(problem: Problem, axis: str) -> Iterator[Extent]:
    """The [-40, 40] of "the domain is [-40, 40]"."""
    reading, space = problem.reading, problem.frame.space
    for position, latex, _ in reading.prose.inline_maths():
        lead_in = reading.prose.lead_in(position, 45)
        if latex[0] not in "[(" or not cue(reading, "domain").search(lead_in) or cue(reading, "time").search(lead_in):
            continue
        for statement in read_latex(latex, reading.sheet.context).statements[:1]:
            factors = _intervals(statement.trees[0])
            if len(factors) == len(space) and not statement.relations and not {*statement.names} & problem.scope.bound:
                low, high = (plain.from_text(tree.text(limit)) for limit in factors[space.index(axis)].args)
                yield Extent(_finite(low), _finite(high), position, reading.prose.source(position), -0.5)


def _from_values(problem: Problem, builder: Builder, axis: str) -> Iterator[Extent]:
    reading = problem.reading
    best = {
        side: next(
            iter(builder.selection.ranked(v for mark in marks for v in reading.values.of(f"{axis}_{mark}"))), None
        )
        for side, marks in _SUFFIXES.items()
    }
    if (value := best["end"]) and (best["start"] or axis in RADII):
        yield Extent(best["start"] or ZERO, value, problem.scope.anchor, value.source)
    elif value:
        yield Extent(None, value, value.position, value.source, 1.0)
    # "The grid runs from -10 to 10" names no axis.
    lead_ins = {
        value: reading.prose.lead_in(value.position, 45) for value in reading.values.all if not value.claim.symbol
    }
    unnamed = [
        v
        for v, words in lead_ins.items()
        if cue(reading, "space").search(words) and not cue(reading, "time").search(words)
    ]
    for value in (*reading.values.of(axis), *unnamed):
        claim = value.claim
        if claim.relation == "range" and claim.value_upper is not None:
            low, high = (sympy.Float(units.to_si(end, claim.unit_ucum)[0]) for end in (claim.value, claim.value_upper))
            if (doubt := _doubt_from_words(problem, value.position)) is not None:
                yield Extent(low, high, value.position, value.source, doubt + 0.3)


def _from_lengths(problem: Problem, builder: Builder, axis: str) -> Iterator[Extent]:
    """ "A rod of length L", "a string 65 cm long", "the unit square"."""
    reading, prose = problem.reading, problem.reading.prose
    in_law = builder.candidate.needs.parameters
    for rank, name in enumerate(_LENGTHS.get(axis, _LENGTHS["x"])):
        places = [start for start, _ in prose.mentions.get(name, [])]
        said = [at for at in places if cue(reading, "length").search(prose.around(at, 45, 45))]
        of_body = [at for at in said if cue(reading, "body").search(sentence_words(reading, at))]
        if name not in problem.scope.bound and (of_body or (said and name.startswith("L") and name not in in_law)):
            at = min(of_body or said, key=problem.scope.distance)
            is_barrier = cue(reading, "barrier").search(sentence_words(reading, at)) and name in in_law
            if not is_barrier:
                yield Extent(ZERO, sympy.Symbol(name), at, prose.source(at), 3.0 + 0.4 * rank, is_length=True)
    if reading.values.of(f"L_{axis}") or reading.given_for(f"L_{axis}"):
        yield Extent(ZERO, sympy.Symbol(f"L_{axis}"), problem.scope.anchor, problem.scope.core[0].source, 3.0)
    metres = units.dimension("m")
    sizes = [v for v in reading.values.all if not v.claim.symbol and units.dimension(v.claim.unit_ucum) == metres]
    sizes = [value for value in sizes if cue(reading, "body").search(prose.around(value.position, 50, 40))]
    for value in sizes:
        if cue(reading, "length").search(prose.around(value.position, 30, 25)):
            yield Extent(ZERO, value, value.position, value.source, 4.0, is_length=True)
    for pair in pairwise(sizes) if len(problem.frame.space) == 2 else ():
        if _BY.fullmatch(prose.text, pair[0].position + pair[0].claim.end - pair[0].claim.start, pair[1].position):
            value = pair[problem.frame.space.index(axis)]
            yield Extent(ZERO, value, value.position, value.source, 3.0, is_length=True)
    if counted := steps_times_count(builder, axis, "grid_points"):
        yield Extent(ZERO, sympy.Float(counted[0]), counted[1].position, counted[1].source, 4.2, is_length=True)
    for match in cue(reading, "unit_domain").finditer(prose.words):
        yield Extent(ZERO, sympy.Integer(1), match.start(), prose.source(match.start()), 1.0)


def ordered(points: list[sympy.Expr], problem: Problem, builder: Builder) -> list[sympy.Expr]:
    """From low to high; a name with no value counts as positive."""

    def size(point: sympy.Expr) -> tuple[float, str]:
        number = problem.number(builder.candidate, point)
        guess = plain.evaluate(point, dict.fromkeys(free_names(point), 1.0)) or 0.0
        return (guess * 1e-30 if number is None else number), re.sub("max|end|right", "z", str(point))

    return sorted(dict.fromkeys(points), key=size)


def _from_conditions(problem: Problem, builder: Builder, axis: str) -> Iterator[Extent]:
    """Two boundaries that are stated together."""
    located = [c for c in problem.edges if c.axis == axis and c.point is not None]
    for condition in located:
        near = [
            c for c in located if abs(c.position - condition.position) < 400 and bool(c.given) == bool(condition.given)
        ]
        points = [
            point for c in near for point in (c.point, c.value if c.kind == "periodic" else None) if point is not None
        ]
        points = ordered(points, problem, builder)
        if len(points) == 1 and condition.doubt < 3 and _finite(points[0]) is not None:
            # One wall: the centre or the origin is the other end, or the wall itself is the origin.
            end = None if points[0] == 0 else points[0]
            is_negative = points[0].could_extract_minus_sign()
            limits = (end, None) if is_negative else (ZERO, end)
            yield Extent(
                limits[0], limits[1], condition.position, condition.source, 0.0 if axis in RADII and end else 4.5
            )
        elif len(points) == 2:
            doubt = condition.doubt - 1.5 - 5 * bool(condition.fact and problem.reading.is_chosen(condition.fact))
            position = problem.scope.anchor if condition.given else condition.position
            yield Extent(
                _finite(points[0]), _finite(points[1]), position, condition.source, doubt - 9 * bool(condition.given)
            )


def _from_walls(problem: Problem, builder: Builder, axis: str) -> Iterator[Extent]:
    """Where the potential is infinite the domain ends, so those cases leave its definition."""
    symbol, definitions = sympy.Symbol(axis), builder.resolve.definitions
    for name, definition in definitions.items():
        if not (isinstance(definition, sympy.Piecewise) and definition.has(sympy.oo) and definition.has(symbol)):
            continue
        points = []
        for relation in sorted(definition.atoms(sympy.core.relational.Relational), key=str):
            inner, limit = relation.args if relation.lhs.has(symbol) else relation.args[::-1]
            points += [limit] if inner == symbol else [-limit, limit] if inner == sympy.Abs(symbol) else []
        known = problem.numbers(builder.candidate, definition) or rename(
            definition, {other: sympy.Integer(1) for other in free_names(definition) if other != axis}
        )
        walled = [known.xreplace({symbol: sympy.Float(far)}) == sympy.oo for far in (-1e30, 1e30)]
        if points and any(walled):
            low, *_, high = ordered(points, problem, builder) * 2
            finite = [pair for pair in definition.args if pair.expr != sympy.oo]
            definitions[name] = sympy.Piecewise(*finite[:-1], (finite[-1].expr, True))
            fact = builder.resolve.rules[name].fact
            yield Extent(
                low if walled[0] else None,
                high if walled[1] else None,
                problem.scope.anchor,
                fact.source if fact else None,
                -30,
                True,
            )


def _misses(extent: Extent, features: tuple[float, float], problem: Problem, builder: Builder) -> bool:
    """Whether the initial field lies wholly outside it, so that it can't be the domain."""
    low, high = (
        limit.si if isinstance(limit, Value) else None if limit is None else problem.number(builder.candidate, limit)
        for limit in (extent.start, extent.end)
    )
    return (low is not None and features[1] < low) or (high is not None and features[0] > high)


def best_extent(problem: Problem, builder: Builder, axis: str, start: Condition | None) -> Extent | None:
    def cost(extent: Extent) -> float:
        needs = problem.scope.survey(limit for limit in (extent.start, extent.end) if isinstance(limit, sympy.Expr))
        distance = math.log1p(problem.scope.distance(extent.position) / 800)
        return extent.doubt + distance + 3.0 * bool(needs.missing) - 2.5 * len(needs.given) + 50 * bool(needs.bound)

    found = [*_from_walls(problem, builder, axis), *_from_conditions(problem, builder, axis)]
    found += [
        *_from_statements(problem, axis),
        *_from_lone_intervals(problem, axis),
        *_from_values(problem, builder, axis),
        *_from_lengths(problem, builder, axis),
    ]
    if features := _features(start, problem, builder, axis):
        is_sure = [extent.is_length or extent.doubt < -1 for extent in found]
        found = [
            e for e, sure in zip(found, is_sure, strict=True) if sure or not _misses(e, features, problem, builder)
        ]
    best = min(found, key=cost, default=None)
    if best and not best.has_walls and (best.start is None) != (best.end is None):
        # "x > 0" and "x_max = 20" complete each other.
        side = "start" if best.start is None else "end"
        other = min((e for e in found if getattr(e, side) is not None and e.doubt < 3), key=cost, default=None)
        best = replace(best, **{side: getattr(other, side)}) if other else best
    return _placed(best, start, problem, builder, axis)


def _features(start: Condition | None, problem: Problem, builder: Builder, axis: str) -> tuple[float, float] | None:
    """The stretch in which the initial field does its changing. None unless that is one short stretch."""
    profile = problem.numbers(builder.candidate, start.value) if start and start.value is not None else None
    if profile is None:
        return None
    marks = np.array(
        [abs(float(number)) for number in sorted(profile.atoms(sympy.Number)) if number.is_finite] or [1.0]
    )
    sizes = np.concatenate([np.geomspace(1e-13, 1e7, 4000), np.outer(marks, np.linspace(0.5, 1.5, 201)).ravel()])
    grid = np.unique(np.concatenate([-sizes, sizes]))
    elsewhere = {sympy.Symbol(other): 0.0 for other in problem.frame.axes}
    field = on_arrays(profile, elsewhere | {sympy.Symbol(axis): grid})
    if field is None or np.shape(field) != grid.shape:
        return None
    change = np.cumsum(np.abs(np.diff(np.nan_to_num(np.abs(field), posinf=0.0))))
    if not 0 < change[-1] < math.inf:
        return None
    low, high = (grid[np.searchsorted(change, share * change[-1])] for share in (0.002, 0.998))
    return (float(low), float(high)) if 1e-12 < max(-low, high) < 1e5 else None


def _window(start: Condition | None, problem: Problem, builder: Builder, axis: str) -> tuple[float, float] | None:
    if (features := _features(start, problem, builder, axis)) is None:
        return None
    low, high = features
    reach = float(f"{max(-low, high) + 1.5 * (high - low):.1g}")
    return -reach, reach


def _placed(
    extent: Extent | None, start: Condition | None, problem: Problem, builder: Builder, axis: str
) -> Extent | None:
    """A domain known only by its length is centred on the origin, unless the initial field lies to the right."""
    features = _features(start, problem, builder, axis) if extent and extent.is_length and axis not in RADII else None
    is_at_origin = any(c.axis == axis and c.point == 0 for c in problem.edges)
    if not extent or not features or is_at_origin:
        return extent
    low, high = features
    has_sides = any(c.side for c in problem.edges)
    if low + high > 0.1 * (high - low) or (has_sides and high > 0):
        return extent
    length = sympy.Float(extent.end.si) if isinstance(extent.end, Value) else extent.end
    reason = "the paper gives only its length, and the initial field lies around or left of the origin"
    builder.log(
        CONDITIONS, f"{axis}_start", "the domain is centred on the origin", reason, 0.6, "default", extent.source
    )
    return replace(extent, start=-length / 2, end=length / 2) if length is not None else extent


def add_space_axis(
    problem: Problem, builder: Builder, axis: str, extent: Extent | None, start: Condition | None
) -> None:
    limits: dict[str, Stated | None] = {}
    for side, marks in _SUFFIXES.items():
        key, limit = f"{axis}_{side}", getattr(extent, side, None)
        rivals = [limit] if isinstance(limit, Value) else []
        keys = [key, *({f"{axis}_{marks[0]}"} - builder.candidate.needs.parameters)]
        limits[side] = builder.from_user(*keys, rivals=rivals) or builder.from_paper(key, rivals, CONDITIONS)
        if extent and isinstance(limit, sympy.Expr):
            if limits[side]:
                builder.used_keys |= problem.scope.survey([limit]).given
            else:
                limits[side] = Stated(builder.text(limit), "paper", extent.source)
                confidence, page = 0.75 if extent.doubt >= 3 else 0.9, extent.source.page if extent.source else 1
                builder.log(
                    CONDITIONS,
                    key,
                    f"{key} = {builder.text(limit)}",
                    f"stated on page {page}",
                    confidence,
                    "paper",
                    extent.source,
                )
    if not limits["start"] and (axis in RADII or (limits["end"] and limits["end"].origin == "user")):
        limits["start"] = Stated("0", "default")
    if not all(limits.values()):
        window = _window(start, problem, builder, axis)
        reason = "the paper gives no limit, so this is a window around the initial field"
        if problem.eigenvalue:
            hbar = (
                problem.number(builder.candidate, sympy.Symbol("hbar"))
                if "hbar" in builder.candidate.needs.parameters
                else 1
            )
            window = (-1e-9, 1e-9) if hbar is not None and hbar < 1e-20 else (-10.0, 10.0)
            reason = "the paper gives no limit; the solver moves this one until the bound states fit"
        lacks_start = start is not None and bool(problem.scope.survey([start.value or ZERO]).missing)
        for side, number in zip(_SUFFIXES, window or (0.0, 1.0), strict=True):
            if limits[side] is None:
                limits[side] = builder.by_default(
                    f"{axis}_{side}", number_text(number), reason, 0.75 if problem.eigenvalue else 0.5
                )
                if window is None and not lacks_start:
                    builder.need(f"{axis}_{side}")
    assert limits["start"]
    builder.add_axis(axis, "space", limits["start"], limits["end"])
