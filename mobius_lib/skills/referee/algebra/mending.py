"""The smallest edit that makes a target follow.

Edits are not tried one by one. The factor that each part would need is solved for at every point, and is an edit only
where those values are a plain number or a power of a symbol. Each edit is then tested like any other equation.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice, product
from typing import Literal

import numpy as np

from mobius_lib.maths.latex import tree
from mobius_lib.maths.latex.tree import Node

from .evaluation import POINTS, Values
from .expression import ONE, Unsupported, substitute, summands
from .lowering import Path
from .relation import FACTOR, Relation, parts, terms_of
from .trial import FEWEST_POINTS, Limit, Trial
from .writing import scaled, tree_of

Kind = Literal["sign", "factor", "power", "symbol", "term", "derivation"]
Monomial = tuple[Fraction, dict[Node, Fraction]]

_RATIOS = sorted(
    {Fraction(p, q) for p in (*range(1, 11), 12, 16) for q in range(1, 6) if p > q}, key=Fraction.as_integer_ratio
)
_RATIOS += [1 / ratio for ratio in _RATIOS]
_NUMBERS: list[Monomial] = [(ratio, {}) for ratio in (Fraction(-1), *_RATIOS)]
_NUMBERS += [(Fraction(times) ** power, {tree.PI: Fraction(power)}) for times in (1, 2, 4) for power in (1, -1)]
_NUMBER_VALUES = [np.full(POINTS, float(ratio) * math.pi ** float(sum(pi.values()))) for ratio, pi in _NUMBERS]
_POWERS = [Fraction(power) for power in (1, -1, 2, -2, 0.5, -0.5, 3, -3)]
_BRACKET_POWERS = [Fraction(power) for power in (1, -1, 0.5, -0.5)]
_ONE = Fraction(1)
_MISTAKEN = {"sin": "cos", "sinh": "cosh", "tan": "cot", "tanh": "coth"}
_MISTAKEN |= {second: first for first, second in _MISTAKEN.items()}
_MOST_SUMMANDS = 40


@dataclass(frozen=True)
class Edit:
    kind: Kind
    size: float
    path: Path
    part: Node
    """What belongs at the path."""
    symbols: tuple[str, ...] = ()
    """Those that it puts in or takes out."""
    missing: Node | None = None


def small_edits(trial: Trial, limit: Limit | None = None) -> Iterator[Edit]:
    """Untested, smallest first."""
    target = trial.target
    tolerance = 2e-2 if limit else max(trial.tolerance, 1e-5)
    enough = FEWEST_POINTS if tolerance < 1e-4 else 0.4 * POINTS
    values = trial.values(limit)
    monomials = [*_NUMBERS, *_monomials(list(values), sorted((target.names - {target.subject}) & values.keys()))]
    bases = {Node(symbol): value for symbol, value in values.items()}
    for _, bracket in islice((place for place in parts(target.right)[1:] if place[1].head == "+"), 0 if limit else 4):
        with suppress(Unsupported):
            bases[bracket] = trial.value_of(bracket)
            monomials += [(Fraction(1), {bracket: power}) for power in _BRACKET_POWERS]
    table = np.concatenate([_NUMBER_VALUES, _values(monomials[len(_NUMBERS) :], bases)])
    trial.work.done += len(monomials) // 2
    edits: list[Edit] = []
    for path, needed in zip(target.sites, trial.mending_factors(limit), strict=True):
        fitting = np.flatnonzero((np.abs(needed / table - 1) < tolerance).sum(axis=1) >= enough)
        # A part that tends to a plain number would be fitted by some factor, whatever it should be.
        is_telling = (
            not limit or not fitting.size or _varies(trial.value_of(target.part(path), limit), target.part(path))
        )
        found = (_edit(target, path, monomials[at]) for at in (fitting if is_telling else ()))
        edits += islice(filter(None, found), 1)
    yield from sorted([*edits, *(() if limit else _swaps(target))], key=lambda edit: edit.size)


def _varies(values: Values, part: Node) -> bool:
    return not tree.names(part) or not np.allclose(values, values[0], rtol=0.05, atol=0)


def _monomials(symbols: list[str], printed: list[str]) -> Iterator[Monomial]:
    """A power of one symbol, or one symbol in the place of another."""
    yield from ((_ONE, {Node(symbol): power}) for symbol in symbols for power in _POWERS)
    opposites = [(power, -power) for power in _POWERS[:4]]
    for wrong, right, (power, opposite) in product(printed[:8], symbols[:12], opposites):
        if right != wrong:
            yield _ONE, {Node(right): power, Node(wrong): opposite}


def _values(monomials: list[Monomial], values: dict[Node, Values]) -> Values:
    columns = {base: at for at, base in enumerate(values)}
    exponents = np.zeros((len(monomials), len(values)))
    for row, (_, powers) in enumerate(monomials):
        for base, power in powers.items():
            exponents[row, columns[base]] = power.numerator / power.denominator
    logarithms = np.log(np.reshape(list(values.values()), (-1, POINTS)) + 0j)
    is_lost = ~np.isfinite(logarithms)
    products = np.exp(exponents @ np.where(is_lost, 0, logarithms))
    return np.where(np.abs(exponents) @ is_lost, np.nan, products) if is_lost.any() else products


def _edit(target: Relation, path: Path, monomial: Monomial) -> Edit | None:
    (coefficient, powers), part = monomial, target.part(path)
    symbols = tuple(base.head for base in powers if base != tree.PI)
    is_exponent = target.part(path[:-1]).head == "**" and path[-1] == 1
    kind: Kind
    if not powers:
        kind, size = ("sign", 1.0) if coefficient == -1 else ("power" if is_exponent else "factor", 2.0)
    elif is_exponent:
        return None
    elif symbols == ("+",):
        edited = scaled(part, coefficient, powers)
        is_kept = all(any(node in powers for node in tree.nodes(side)) for side in (part, edited))
        return Edit("power", 3.3, path, edited) if is_kept and tree.size(edited) <= tree.size(part) + 4 else None
    elif symbols[1:]:
        before, after = (list(tree.nodes(side)) for side in (part, scaled(part, coefficient, powers)))
        if after.count(Node(symbols[1])) >= before.count(Node(symbols[1])):
            return None
        kind, size = "symbol", 3.5
    else:
        kind, size = ("power", 1.5) if set(symbols) & set(tree.names(part)) else ("factor", 2.5 + 0.5 * len(symbols))
    is_on_left = not path[0]
    return Edit(kind, size + 0.05 * len(path) + 0.4 * is_on_left, path, scaled(part, coefficient, powers), symbols)


def _swaps(target: Relation) -> Iterator[Edit]:
    """A function for its twin, and a fraction upside down."""
    level: list[tuple[Node, Path]] = [(target.right, (1,)), (target.left, (0,))]
    for node, path in level:
        level += [(arg, (*path, at)) for at, arg in enumerate(node.args)]
        if node.head in _MISTAKEN and node.args:
            yield Edit("symbol", 3, path, Node(_MISTAKEN[node.head], node.args))
        elif node.head == "/" and all(map(tree.names, node.args)):
            yield Edit("symbol", 3.2, path, Node("/", node.args[::-1]))


def miscopied_terms(trial: Trial) -> Iterator[Edit]:
    """Two terms that have run together, or a parent's term that has lost its function."""
    target = trial.target
    theirs = [term for parent in trial.parents for side in (parent.left, parent.right) for term in terms_of(side)]
    for path, needed in zip(target.sites, trial.mending_factors(), strict=True):
        part = target.part(path)
        if target.part(path[:-1]).head not in "+=" or part.head == "+" or len(names := {*tree.names(part)}) < 3:
            continue
        copies = (term for term in theirs if {*tree.names(term)} == names and not _is_approximated(term, part))
        for meant in (*_parted(part), *(scaled(term, Fraction(sign)) for term in copies for sign in (1, -1))):
            if (np.abs(trial.value_of(meant) / trial.value_of(part) / needed - 1) < 1e-6).sum() >= POINTS / 2:
                yield Edit("term", 5, path, meant)


def _parted(term: Node) -> Iterator[Node]:
    product = term.args[0] if term.head == "-" else term
    for at in range(1, len(product.args)) if product.head == "*" else ():
        first, second = tree.multiply(product.args[:at]), tree.multiply(product.args[at:])
        first = first if product is term else tree.negate(first)
        yield from (Node("+", (first, rest)) for rest in (second, tree.negate(second)) if tree.names(first))


def _is_approximated(exact: Node, printed: Node) -> bool:
    """Only a cosine and an exponential are never dropped on purpose from around their argument."""
    heads = [{node.head for node in tree.nodes(term) if node.args} - {*"*/-"} for term in (exact, printed)]
    return not heads[0] - heads[1] <= {"cos", "exp"} or not heads[1] <= heads[0] or heads[0] == heads[1]


def missing_terms(trial: Trial) -> Iterator[Edit]:
    """A product of the symbols at hand, or a term that the parents' own algebra makes."""
    target = trial.target
    ones, factors = trial.as_printed(), trial.mending_factors()
    # A term of the left side that would have to be zero has been dropped from the right.
    kept = (f if site[0] else f[np.abs(f) > 1e-7] for site, f in zip(target.sites, factors, strict=True))
    if any(np.isclose(needed[1:], needed[:-1]).sum() >= POINTS / 3 for needed in kept):
        return  # What is lacking is like a term that is there, by no plain factor.
    if trial.elimination.tests_target and not trial.elimination.solved:
        printed = {f"{FACTOR}{site}": ONE for site in range(len(target.sites))}
        residual = substitute(trial.elimination.residual, printed, trial.work)
        gap = trial.residual(ones)[0]
        for term in islice(summands(residual), _MOST_SUMMANDS):
            if (np.abs(trial.evaluate(term, ones)[0] / gap - 1) < 1e-6).sum() >= FEWEST_POINTS:
                try:
                    yield _added(target, (0,) if target.right.head == "0" else (1,), tree_of(term))
                except Unsupported:
                    continue
    left_out = {target.subject, *(parent.subject for parent in trial.parents if parent.is_pointwise)}
    values = {symbol: value for symbol, value in trial.values().items() if symbol not in left_out}
    for site, needed in zip(target.sites, factors, strict=True):
        for path, power in _factors_of(target.part(site), site, 1) if np.isfinite(needed).any() else ():
            if monomial := _as_monomial((needed**power - 1) * trial.value_of(target.part(path)), values):
                yield _added(target, path, monomial, is_own_side=True)


def _factors_of(part: Node, path: Path, power: int) -> Iterator[tuple[Path, int]]:
    """The part, and each sum, numerator or denominator in it. A term may be missing from any of them."""
    yield path, power
    for at, arg in enumerate(part.args if part.head in ("*", "/", "-") else ()):
        if part.head == "/" or arg.head in ("+", "/", "*"):
            yield from _factors_of(arg, (*path, at), -power if part.head == "/" and at else power)


def _added(target: Relation, path: Path, term: Node, is_own_side: bool = False) -> Edit:
    term = scaled(term, Fraction(1 if is_own_side or path == (1,) else -1))
    return Edit("term", 5, path, Node("+", (target.part(path), term)), tuple(tree.names(term)), term)


def _as_monomial(gap: Values, values: dict[str, Values]) -> Node | None:
    """By a linear fit of logarithms, in as few symbols as will do."""
    table = np.log(np.abs([gap, *values.values()]))
    is_usable = np.isfinite(table).all(axis=0) & (np.abs(np.imag([gap, *values.values()])) < 1e-9).all(axis=0)
    if is_usable.sum() < min(len(values), 9) + 3:
        return None
    table, symbols = table[:, is_usable], list(values)[:9]
    everything = np.column_stack([np.ones(table.shape[1]), *table[1:10]])
    if np.abs(everything @ np.linalg.lstsq(everything, table[0], rcond=None)[0] - table[0]).max() > 1e-6:
        return None
    for chosen in (chosen for count in range(5) for chosen in combinations(range(len(symbols)), count)):
        design = np.column_stack([np.ones(table.shape[1]), *(table[at + 1] for at in chosen)])
        fit = np.linalg.lstsq(design, table[0], rcond=None)[0]
        powers = [Fraction(float(power)).limit_denominator(3) for power in fit[1:]]
        if np.abs(design @ [fit[0], *map(float, powers)] - table[0]).max() > 1e-5:
            continue
        size = float(np.exp(fit[0]))
        for pi_power in (0, 1, -1):
            coefficient = Fraction(size / math.pi**pi_power).limit_denominator(32)
            if 0 < coefficient.numerator <= 32 and abs(coefficient * math.pi**pi_power / size - 1) < 1e-5:
                bases = {tree.PI: Fraction(pi_power)} | {
                    Node(symbols[at]): p for at, p in zip(chosen, powers, strict=True)
                }
                whole = math.prod(values[symbols[at]] ** float(p) for at, p in zip(chosen, powers, strict=True))
                return scaled(tree.ONE, coefficient * (1 if (gap / whole)[is_usable][0].real > 0 else -1), bases)
    return None
