"""The definitions that a paper's equations offer, by the name that each would define."""

import cmath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import sympy

from mobius_lib.artifacts.statements import Assignment
from mobius_lib.maths import forms
from mobius_lib.maths.latex import Statement
from mobius_lib.maths.shapes import bare, has_head, nodes
from mobius_lib.text.maths import masked

from ..compiler.patterns import as_formula
from ..compiler.relations import Relation
from ..compiler.rules import isolate, rule_of
from ..compiler.scalars.notation import superoperator_of
from ..compiler.solving import sample
from ..symbols.spellings import spelling_key
from .names import is_part_of, needed_names, plainly, vectors_of
from .reading import Reading

OUTRIGHT = 1.0
"""An offer that costs less than this is printed as a definition."""
_COMPARISONS = {"<", "<=", ">", ">="}
_SUPPOSING = re.compile(r"\b(?:when|whenever|if|unless|at|until)(?:[ ,$]|and\b)*$", re.IGNORECASE)
_GENERIC = ("i", "j", "k", "n", "pm", "s", "s_prime")


@dataclass(frozen=True, eq=False)
class Offer:
    """`name(formals) = expression`."""

    name: str
    formals: tuple[str, ...]
    expression: sympy.Expr
    needs: frozenset[str]
    relation: Relation
    cost: float = 0.0
    """How much less likely it is to be meant as a definition than `name = ...` would be."""
    spelling: str | None = None
    """The name as the relation has it, where the paper drifts between two spellings."""
    companions: tuple[Relation, ...] = ()
    """The other pieces of a definition by cases, or the other components of a vector's."""


class Offers:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.printed: dict[str, list[Offer]] = defaultdict(list)
        self._loose: dict[str, list[Offer]] = defaultdict(list)
        self._found: dict[str, list[Offer]] = {}
        self._numbers = {(value.order, value.name) for value in reading.statements.assignments if value.name}
        for relation in filter(reading.is_asserted, reading.relations):
            is_a_pattern = reading.is_chosen(relation) or str(bare(relation.lhs)) == "I"
            for offer in _offers_of(as_formula(relation) if relation.is_equality or is_a_pattern else relation):
                if not self._is_a_value(offer) and not self._is_in_passing(offer):
                    self._add(offer)

    def _add(self, offer: Offer) -> None:
        own = self.printed[offer.name]
        if own and are_pieces(own[-1].relation, offer.relation, self.reading):
            offer = _joined([own.pop(), offer], offer.name)
            self._loose[spelling_key(offer.name)].pop()
        own.append(offer)
        self._loose[spelling_key(offer.name)].append(offer)

    def _is_in_passing(self, offer: Offer) -> bool:
        """Whether it is inline, and says when something happens ("at a = b") or runs on into a list ("f = A y, A")."""
        formula = self.reading.statements.by_equation.get(offer.relation.equation.id)
        if formula is None or formula.display or self.reading.is_chosen(offer.relation):
            return False
        is_a_range = not _COMPARISONS.isdisjoint(offer.relation.statement.relations[: offer.relation.link])
        if is_a_range or (formula.stance != "asserted" and offer.expression.is_Symbol):
            return True
        if offer.expression.func == forms.group:
            return not re.search(r"=.*[(\[{].*,", formula.latex) or formula.latex.rstrip()[-1].isalpha()
        before = masked(self.reading.statements.sentence(formula).text[: formula.start], "$")
        return not offer.formals and _SUPPOSING.search(before[-120:]) is not None

    def _is_a_value(self, offer: Offer) -> bool:
        """Whether the statements have it as a number already. They know that the g of `m = 250 g` is a unit."""
        formula = self.reading.statements.by_equation.get(offer.relation.equation.id)
        if (
            formula is None
            or (offer.needs and self.reading.is_chosen(offer.relation))
            or offer.relation.statement.conditions
            or offer.relation.equation.origin == "user"
            or (formula.order, offer.name) not in self._numbers
        ):
            return False
        size = offer.expression.as_coeff_Mul()[0]
        return any(
            not offer.needs
            or self._is_a_multiple(value)
            or (value.unit != "1" and abs(value.value - size) <= 1e-9 * abs(size))
            for value in self.reading.statements.assignments
            if (value.order, value.name) == (formula.order, offer.name)
        ) and not (offer.formals and self.reading.is_chosen(offer.relation))

    def _is_a_multiple(self, value: Assignment) -> bool:
        return value.times is not None and bool(self.reading.symbols.values(value.times, value.scope))

    def of(self, name: str) -> list[Offer]:
        if name not in self._found:
            drifted = [
                replace(offer, name=name, cost=offer.cost + 0.3, spelling=offer.name)
                for offer in self._loose.get(spelling_key(name), [])
                if not self.printed.get(name) and name not in offer.needs and not self._label_two(name, offer.name)
            ]
            self._found[name] = [*self.printed.get(name, []), *drifted, *self._instances(name), *self._parts(name)]
        return self._found[name]

    def _label_two(self, name: str, other: str) -> bool:
        """Whether they belong to two unknowns, as tau_h and tau_H do where both h and H have rates."""
        rates = (node for relation in self.reading.relations for node in nodes(relation.lhs, forms.diff))
        labels = {spelling.partition("_")[2] for spelling in (name, other)}
        return len(labels & {str(bare(node.args[0])) for node in rates}) > 1

    def _instances(self, name: str) -> Iterator[Offer]:
        """f_1 from the definition of f_i, x_+ from that of x_±, and S_w from that of S_j where j is m, n or w."""
        base, _, label = name.partition("_")
        for generic in sorted(other for other in self.printed if label and other.startswith(f"{base}_")):
            index = generic[len(base) + 1 :]
            is_usual = index in _GENERIC and re.fullmatch(r"\d+|plus|minus", label)
            for offer in self.printed[generic] if generic != name else ():
                if is_usual or self._ranges_over(offer.relation, index, label):
                    needs = frozenset(re.sub(rf"_{index}$", f"_{label}", other) for other in offer.needs - {index})
                    yield replace(offer, name=name, needs=needs, cost=offer.cost + 0.2)

    def _ranges_over(self, relation: Relation, index: str, label: str) -> bool:
        beside = [(r.lhs, r.sign, r.rhs) for r in self.reading.cited(relation.equation.id)]
        beside += [(c.sides[0], c.relations[0], c.sides[-1]) for c in relation.statement.conditions if c.relations]
        return any(sign == "in" and str(lhs) == index and label in needed_names(rhs) for lhs, sign, rhs in beside)

    def _parts(self, name: str) -> Iterator[Offer]:
        """A vector from the definitions of its components, which stand in one equation."""
        is_vector = name in vectors_of(self.reading)
        parts = [p for p in self.printed if p != name and (is_part_of(p, name) or re.fullmatch(rf"{name}_[1-9]", p))]
        groups: dict[str, list[Offer]] = defaultdict(list)
        for offer in (offer for part in sorted(parts) for offer in self.printed[part] if is_vector):
            groups[offer.relation.equation.id].append(offer)
        for group in groups.values():
            if len(group) > 1 or is_part_of(group[0].name, name):
                whole = _joined(group, name)
                yield replace(whole, needs=whole.needs - {"x", "y", "z"}, cost=whole.cost + 0.4)


def _joined(offers: list[Offer], name: str) -> Offer:
    first = offers[0]
    relations = [relation for offer in offers for relation in (offer.relation, *offer.companions)]
    tested = (name for relation in relations for case in relation.statement.conditions for name in _tested(case))
    needs = frozenset(tested).union(*(offer.needs for offer in offers)) - {*first.formals, name}
    return replace(first, name=name, needs=needs, companions=tuple(relations[1:]))


def _tested(condition: Statement) -> frozenset[str]:
    return needed_names(sympy.Tuple(*condition.sides)) if set(condition.relations) <= _COMPARISONS else frozenset()


def are_pieces(one: Relation, other: Relation, reading: Reading) -> bool:
    """Whether they give one thing, each under its own condition, in one breath."""
    if one.lhs != other.lhs or one.statement is other.statement or not any(map(_tested, one.statement.conditions)):
        return False
    is_the_rest = any(map(_tested, other.statement.conditions)) or bool(other.statement.remarks)
    return is_the_rest and (
        one.equation is other.equation or reading.words_between(one.equation.id, other.equation.id) <= 3
    )


@lru_cache(maxsize=1)
def offers_of(reading: Reading) -> Offers:
    return Offers(reading)


def _offers_of(relation: Relation) -> Iterator[Offer]:
    if not relation.is_equality:
        return
    lhs, rhs = plainly(relation.lhs), plainly(relation.rhs)
    lhs = lhs.args[0] if lhs.func == forms.unit_vec else lhs
    conditions = relation.statement.conditions
    cost = (relation.sign == "~") + 1.5 * any(condition.relations == ("=",) for condition in conditions)

    def offer(name: str, formals: tuple[sympy.Symbol, ...], expression: sympy.Expr, extra: float) -> Offer:
        names = tuple(formal.name for formal in formals)
        return Offer(name, names, expression, needed_names(expression) - set(names), relation, cost + extra)

    if (factors := superoperator_of(relation)) and f"{factors[1].head}_dagger" in relation.names:
        yield Offer(factors[0].head, (), sympy.Symbol(factors[2].head), frozenset(), relation)
    elif relation.lhs.func == forms.vec and rhs.has(lhs) and not relation.rhs.has(relation.lhs):
        yield offer(str(lhs), (), rhs, 0)  # A bold g, from its size g.
    elif rule := rule_of(relation.with_sides(lhs, rhs)):
        is_rearranged = not lhs.is_Symbol and lhs.func != forms.call
        yield offer(rule.name, rule.formals, rule.expression, 0.6 * is_rearranged - 0.05 * relation.link)
        base, exponent = rhs.as_base_exp()
        if base.is_Symbol and lhs.is_Symbol and exponent in (1, -1):
            yield offer(base.name, (), lhs**exponent, 1)
    elif lhs.func == forms.call and len(lhs.args) > 2 and all(part.is_Symbol for part in lhs.args):
        if not has_head(rhs, forms.call, forms.diff):
            yield offer(lhs.args[0].name, lhs.args[1:], rhs, 0)
    elif bare(rhs).is_Symbol and (rule := rule_of(relation.with_sides(rhs, lhs))):
        is_a_template = lhs in rule.formals  # x = f(x) says nothing of f.
        is_plain = not has_head(lhs, forms.index) and (lhs.func == forms.diff or not has_head(lhs, forms.diff))
        if is_plain and not is_a_template:
            is_a_point = lhs.func == forms.call
            yield offer(rule.name, rule.formals, lhs, 1 if lhs.func == forms.diff else 3 if is_a_point else 0.3)
    elif not has_head(lhs, forms.diff, forms.call, forms.index, forms.mean) and len(lhs.free_symbols) <= 3 and rhs != 0:
        yield from (offer(name, (), solved, extra) for name, solved, extra in _solutions(lhs, rhs))


def _solutions(lhs: sympy.Expr, rhs: sympy.Expr) -> Iterator[tuple[str, sympy.Expr, float]]:
    """Of omega^2 = k/m or V/w^2 = 1 + q. A name that shares its side on equal terms is less likely meant."""
    symbols = lhs.free_symbols
    below = {power.base for power in lhs.atoms(sympy.Pow) if power.exp.is_negative}
    for symbol in sorted(symbols - rhs.free_symbols, key=str):
        is_subject = (len(symbols) == 1 or symbol not in below) and symbol.name[0] != "_"
        is_subject &= not (lhs == sympy.Symbol("R") ** 2 and rhs.is_Float and rhs < 1)  # How well a curve fits.
        if is_subject and (solved := isolate(lhs, rhs, symbol)) is not None and not nodes(solved, forms.interval):
            yield symbol.name, solved, 0.5 + 2 * (len(symbols) > 1 and not below)


def is_a_total(offer: Offer) -> bool:
    """Whether it is N = S + I + R."""
    return offer.expression.is_Add and all(bare(term).is_Symbol for term in offer.expression.args)


def disagree(one: Offer, other: Offer) -> bool:
    """Whether two formulae give different numbers. If each has a name that the other lacks, they may yet agree."""
    is_nested = one.needs <= other.needs or other.needs <= one.needs
    if not is_nested or one.formals != other.formals or one.relation.statement is other.relation.statement:
        return False
    if {one.relation.lhs.func, other.relation.lhs.func} == {forms.vec, sympy.Abs}:
        return False  # A vector, and its size.
    first, second = (sample(offer.expression.replace(lambda n: n.func == forms.call, bare)) for offer in (one, other))
    return first is not None and second is not None and not cmath.isclose(first, second, rel_tol=1e-3)
