"""Closes a system under its definitions: each name is an unknown, a value, or a definition to be followed."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import sympy

from mobius_lib.artifacts.statements import distance
from mobius_lib.errors import UsageError
from mobius_lib.maths import forms
from mobius_lib.maths.shapes import has_head, nodes
from mobius_lib.text.typed import read_value

from ..compiler.patterns import peak_of
from ..compiler.relations import Relation
from ..compiler.scalars.shorthands import POTENTIALS
from ..compiler.standard import NOT_COMPUTED, usual_function
from .functions import named_function
from .names import given_keys, is_part_of, is_scanned, is_standard, needed_names, stated_values, vectors_of
from .offers import OUTRIGHT, Offer, disagree, is_a_total, offers_of
from .reading import Reading

MAX_DEPTH = 10
MAX_OFFERS = 8
CLOSE_CALL = 0.8
"""A difference of costs, which are log-odds: about two to one."""
SECTION = 2
"""The distance between two paragraphs of one section."""
_SCALED = re.compile("_(?:prime|tilde|hat|bar|star)")
_COORDINATES = frozenset(["t", "x", "y", "z", "r", "theta"])


@dataclass(frozen=True)
class Meaning:
    """All that some names rest on."""

    bound: frozenset[str] = frozenset()
    """Unknowns and axes."""
    constants: frozenset[str] = frozenset()
    missing: frozenset[str] = frozenset()
    given: frozenset[str] = frozenset()
    """The user's keys."""
    offers: frozenset[Offer] = frozenset()
    functions: frozenset[tuple[str, str]] = frozenset()
    """The names that the paper's words make special functions, each with its formula in x."""
    rivals: frozenset[tuple[Offer, Offer]] = frozenset()
    """A definition that was taken, and a different one that has as good a claim."""

    def __or__(self, other: "Meaning") -> "Meaning":
        return Meaning(
            self.bound | other.bound, self.constants | other.constants, self.missing | other.missing,
            self.given | other.given, self.offers | other.offers, self.functions | other.functions,
            self.rivals | other.rivals,
        )  # fmt: skip


class Closure:
    """Works on names alone, so it is cheap enough to make for every system."""

    def __init__(self, reading: Reading, laws: list[Relation], bound: Collection[str], has_rates: bool = True) -> None:
        """`bound` names are never defined or valued. Without `has_rates`, no definition may hold a derivative."""
        self.reading, self.laws, self.bound, self.has_rates = reading, laws, frozenset(bound), has_rates
        self.offers = offers_of(reading)
        self.scope = reading.scope(laws[0].equation.id)
        self._places = [formula for law in laws if (formula := reading.formula(law.equation.id))]
        self._own = {name for law in laws for name in needed_names(law.sides)}
        self._peaks = set(map(peak_of, reading.cited(reading.cite(laws[0]))))
        self._remoteness: dict[str, float] = {}
        self._sought: frozenset[str] = frozenset()
        self._meanings: dict[str, Meaning] = {}
        self._open: list[str] = []
        self._held_up: dict[str, set[str]] = {}
        """By each open name, those with a definition that was passed over for needing it."""

    def close(self, names: Iterable[str]) -> Meaning:
        """A definition displaces one of the paper's numbers only to bring in a user's value that is still idle."""
        names = list(names)
        first = self.survey(names)
        idle = frozenset(key for key in self.reading.given if "(0" not in key and not key.endswith(("_start", "_end")))
        if not idle - first.given:
            return first
        self._sought, self._meanings = idle - first.given, {}
        second = self.survey(names)
        return second if second.given > first.given else first

    def survey(self, names: Iterable[str]) -> Meaning:
        total = Meaning()
        for name in sorted(names):
            total |= self.meaning(name)
        return total

    def meaning(self, name: str) -> Meaning:
        if name in self.bound:
            return Meaning(bound=frozenset([name]))
        if whole := next((v for v in self.bound & vectors_of(self.reading) if is_part_of(name, v)), None):
            return Meaning(bound=frozenset([whole]))
        if name in self._open:
            return Meaning()
        if name not in self._meanings:
            self._open.append(name)
            self._meanings[name] = self._settle(name)
            self._open.pop()
            # What lacked a formula only since this name was still open may have one now.
            for other in self._held_up.pop(name, ()):
                if other != name and self._meanings.get(other, Meaning()).missing:
                    del self._meanings[other]
        return self._meanings[name]

    def remoteness(self, relation: Relation) -> float:
        """Its distance on the tree of scopes. Within a section, the sentences in between break ties."""
        formula = self.reading.formula(relation.equation.id)
        if formula is None or not self._places:
            return 4
        if formula.equation_id not in self._remoteness:
            steps, gap = min(
                (distance(formula.scope, law.scope), abs(formula.order - law.order)) for law in self._places
            )
            self._remoteness[formula.equation_id] = steps + (min(gap, 90) / 100 if steps <= SECTION else 0)
        return self._remoteness[formula.equation_id]

    def _settle(self, name: str) -> Meaning:
        reading, itself = self.reading, frozenset([name])
        reading.names_settled += 1
        keys = given_keys(name, reading)
        directed = [o for o in self.offers.of(name) if name in o.needs and o.relation.lhs.func == forms.vec]
        if directed and keys in ([], [name]) and (meaning := self._follow(min(directed, key=self._price))):
            missing = frozenset() if keys or self._has_value(name) else itself
            return meaning | Meaning(constants=itself, missing=missing, given=frozenset(keys))
        if keys:
            below = self.survey(other for key in keys for other in names_in(key, reading.given[key]))
            return replace(below, constants=below.constants | itself, given=below.given | set(keys))
        has_value = self._has_value(name)
        stated = stated_values(name, self.scope, reading)
        nearest = min((distance(value.scope, self.scope) for value in stated), default=math.inf)
        offers = sorted(self.offers.of(name), key=self._price)[:MAX_OFFERS] if len(self._open) <= MAX_DEPTH else []
        if any(offer.expression.func == forms.diff for offer in offers) and reading.symbols.is_noise(name, self.scope):
            offers = [offer for offer in offers if offer.expression.func != forms.diff]  # dW/dt only says what it is.
        offers = offers or self._under_longer_names(name)
        followed = [(offer, meaning) for offer in offers if (meaning := self._follow(offer))]
        fit = [(offer, meaning) for offer, meaning in followed if self._is_meant(offer, meaning, has_value, nearest)]
        if fit:
            offer, meaning = min(fit, key=lambda pair: self._cost(*pair))
            rivals = [o for o, own in fit if self._is_a_rival(o, own, offer, meaning) and disagree(offer, o)]
            if fuller := [pair for pair in fit if self._is_fuller(*pair, offer, meaning)]:
                rivals, (offer, meaning) = [offer], min(fuller, key=lambda pair: self._cost(*pair))
            if rivals and not reading.is_chosen(offer.relation):
                meaning |= Meaning(rivals=frozenset([(offer, rivals[0])]))
            # In g(t, x) = -g x, one letter is a function and a constant.
            return meaning | Meaning(constants=itself) if name in offer.needs else meaning
        stem, _, mark = name.partition("_")
        if not has_value and stem in POTENTIALS and mark in self.bound and mark in self.meaning(stem).bound:
            return self.meaning(stem)  # V_x is the slope of V.
        for call in self._calls(name):
            if (not has_value or call.args[1].is_Symbol) and (formula := named_function(call, self.scope, reading)):
                return Meaning(functions=frozenset([(name, formula)]))
            if has_value:
                break
            if name in NOT_COMPUTED or usual_function(name, call.args[1:], str(call.args[1]) == "t") is not None:
                return Meaning()
        is_known = has_value or reading.symbols.is_noise(name, self.scope)
        return Meaning(constants=itself, missing=frozenset() if is_known else itself)

    def _under_longer_names(self, name: str) -> list[Offer]:
        """I_L may be defined as I_{L,tot}. The evidence is that this formula takes the user's idle values."""
        longer = (own for other, own in self.offers.printed.items() if "_" in name and other.startswith(name))
        offers = [offer for own in longer for offer in own if len(offer.needs & self._sought) > 1 and not offer.formals]
        return [replace(offers[0], name=name, spelling=offers[0].name)] if len(offers) == 1 else []

    def _is_a_rival(self, other: Offer, own: Meaning, taken: Offer, meaning: Meaning) -> bool:
        """A formula in other names counts only as another force or response: displayed, and varying too."""
        is_alike = other.needs == taken.needs or bool(
            own.bound == meaning.bound != frozenset() and other.relation.equation.display and other.cost <= 0
        )
        return is_alike and self._cost(other, own) < self._cost(taken, meaning) + CLOSE_CALL

    def _is_fuller(self, other: Offer, own: Meaning, taken: Offer, meaning: Meaning) -> bool:
        """Whether a numbered formula lets vary what an inline one, perhaps only an example, holds fixed.

        That the paper gives fewer of its values is then no reason to pass it over. That the user does is.
        """
        is_meant = self.reading.is_chosen(taken.relation) or (self.reading.given and own.missing)
        if is_meant or taken.relation.equation.display or not other.relation.equation.label or other.cost > 0:
            return False
        return _varies(other, own) and not _varies(taken, meaning)

    def _has_value(self, name: str) -> bool:
        if name in self._peaks or stated_values(name, self.scope, self.reading):
            return True
        return is_standard(name, self.scope, self.reading) or (
            self.has_rates and is_scanned(name, self.scope, self.reading)
        )

    def _is_given(self, name: str) -> bool:
        return name not in self.bound and bool(given_keys(name, self.reading) or self._has_value(name))

    def _calls(self, name: str) -> list[sympy.Expr]:
        """In the laws, and in the definitions that are being followed."""
        near = [*(law.sides for law in self.laws), *(o.expression for n in self._open for o in self.offers.of(n))]
        symbol = sympy.Symbol(name)
        return [node for sides in near for node in nodes(sides, forms.call) if node.args[0] == symbol]

    def _follow(self, offer: Offer) -> Meaning | None:
        expression, relation = offer.expression, offer.relation
        is_own = any(relation.statement is law.statement and relation.link == law.link for law in self.laws)
        if is_own or (has_head(expression, forms.diff) and not self.has_rates):
            return None
        if circular := (offer.needs - {offer.name}) & set(self._open):
            for name in circular if offer.cost < OUTRIGHT else ():
                self._held_up.setdefault(name, set()).update(self._open[self._open.index(name) + 1 :])
            return None
        is_open_ended = any(len(node.args) != 4 for node in nodes(expression, forms.integral))
        is_open_ended |= has_head(expression, forms.index, forms.mean) or expression.has(sympy.Symbol("_dots"))
        is_open_ended |= not offer.needs.isdisjoint(NOT_COMPUTED)
        if is_open_ended and not self.reading.is_chosen(relation):
            return None
        calls = self._calls(offer.name)
        if offer.formals and expression == 0 and not calls and not self.reading.is_chosen(relation):
            return None  # g(x, y) = 0 is a condition on another g.
        # A beta(m, M) that is used with no bracket rests on the m and the M of the paper.
        # So does one that is called with only some of them.
        is_whole = any(len(call.args) > len(offer.formals) for call in calls)
        implied = () if is_whole else set(offer.formals) - _COORDINATES
        below = self.survey(offer.needs | {name for name in implied if self._is_given(name)})
        if any(
            other.name == offer.name or (other.relation is relation and not offer.formals) for other in below.offers
        ):
            return None
        return replace(below, bound=below.bound | (self.bound & set(offer.formals)), offers=below.offers | {offer})

    def _price(self, offer: Offer) -> float:
        if self.reading.is_chosen(offer.relation):
            return offer.cost - 20
        return offer.cost + 0.7 * self.remoteness(offer.relation)

    def _cost(self, offer: Offer, meaning: Meaning) -> float:
        # Of two formulae, the one that holds all along the axis is safer than its special case.
        is_general = bool(meaning.bound) and not self.has_rates
        sought = len(meaning.given & self._sought)
        return (
            self._price(offer)
            + 2 * math.log1p(len(meaning.missing))
            - 4 * sought
            - 2 * is_general
            + 0.1 * len(meaning.offers)
        )

    def _is_meant(self, offer: Offer, meaning: Meaning, has_value: bool, nearest_value: float) -> bool:
        """Whether the system takes the name from this definition, rather than as a constant."""
        relation, steps = offer.relation, int(self.remoteness(offer.relation))
        is_outright, varies = offer.cost < OUTRIGHT, bool(meaning.bound or offer.formals)
        asks = len(meaning.missing)
        if self.reading.is_chosen(relation) and is_outright:
            return True
        if _only_rescales(offer, meaning):
            return False
        formula = self.reading.formula(relation.equation.id)
        if formula and steps > SECTION and self.reading.symbols.is_reused(offer.name, self.scope, formula.scope):
            return False
        is_called = any(len(call.args[1:]) == len(offer.formals) for call in self._calls(offer.name))
        if is_called and (len(offer.formals) > has_value or (relation.equation.display and steps <= SECTION)):
            return offer.cost < 2
        if meaning.given & self._sought and offer.cost < 2 and (not asks or not has_value):
            return True
        if has_value and formula and formula.figures and not formula.display:
            return False
        if has_value and asks and is_a_total(offer):
            return False  # A total has its number, where the system has no use for one of its parts.
        if has_value:
            # In "w = sqrt(g/L) = 3.1" the number is the formula's result, and of a piecewise law it is one piece.
            is_worked_out = is_outright and not asks and offer.needs and relation.statement.sides[-1].is_number
            is_piecewise = isinstance(offer.expression, sympy.Piecewise) and meaning.bound
            is_a_multiple = not asks and offer.expression.is_Mul and offer.expression.as_coeff_Mul()[1].is_Symbol
            is_nearer = is_outright and (varies or is_a_multiple) and steps <= min(nearest_value, SECTION)
            return bool((is_worked_out and steps <= nearest_value) or (is_piecewise and steps <= 3) or is_nearer)
        is_summed = relation.sign == "=" and relation.lhs.is_Add and all(t.is_Symbol for t in relation.lhs.args)
        is_aside = not (is_outright or relation.equation.display or is_summed or offer.expression.has(forms.diff))
        if meaning.bound and is_aside:
            return False  # An aside such as "where exp(-x/L) ~ 1" is no formula for L.
        if not asks:
            return steps <= SECTION or (offer.cost < 2 and self._holds_throughout(offer))
        if not is_outright:
            return False
        if varies:
            return steps <= SECTION or ((steps == 3 or asks == 1) and self._holds_throughout(offer))
        if steps > SECTION:
            return False
        if offer.name in vectors_of(self.reading) or (meaning.missing <= _COORDINATES and not self.has_rates):
            return True
        shares_its_needs = meaning.missing & self._own and len(meaning.missing - self._own) <= 1
        is_explained = steps <= 1 and asks == 1 and meaning.constants > meaning.missing
        is_set_out = relation.equation.display and (relation.equation.label or not self.reading.has_numbers)
        return bool(is_set_out) or is_explained or bool(meaning.given or shares_its_needs)

    def _holds_throughout(self, offer: Offer) -> bool:
        """Inline maths in another section is often a special case, or about another thing of that name."""
        formula = self.reading.formula(offer.relation.equation.id)
        if formula is None or formula.display:
            return True
        rivals = {other.expression for other in self.offers.of(offer.name) if other.cost < OUTRIGHT}
        return formula.stance == "asserted" and offer.cost < OUTRIGHT and len(rivals) == 1


def _only_rescales(offer: Offer, meaning: Meaning) -> bool:
    """In m = μ m′ the paper defines a scaled mass, and says nothing of m."""
    is_primed = any(str(node.args[0]) == offer.name for node in nodes(offer.expression, forms.diff))
    marked = {other for other in offer.needs & meaning.missing if _SCALED.sub("", other) == offer.name != other}
    return offer.expression.is_Mul and (is_primed or bool(marked))


def _varies(offer: Offer, meaning: Meaning) -> bool:
    """Not if, as in l(t) = L, it has only the look of a function."""
    return bool(meaning.bound - set(offer.formals) or needed_names(offer.expression) & set(offer.formals))


def names_in(key: str, text: str) -> frozenset[str]:
    """Those of a formula that the user gives. The compiler reports one that can't be read."""
    try:
        given = read_value(key, text)
    except UsageError:
        return frozenset()
    return needed_names(given.value) - {str(argument) for argument in given.arguments}
