"""The evidence for each name's dimension: its unit, what it is called, custom, and the equations that balance with it.

No one clue is trusted far. A gloss is often misread and a letter has several customary meanings, so it takes two.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

from mobius_lib.maths.latex import Statement, tree
from mobius_lib.text.glosses import read_glosses
from mobius_lib.units import dimension

from ..numbers.stated import Stated
from ..reading import Formula, Reading
from .balance import PURE, Balance, Demand, Powers, balancing, measured_as, powers_of

ENOUGH = 2
CUSTOM, UNIT, CALLED = "by custom", "by its stated unit", "by what it is called"
_ROUNDS = 3
_MARKED = re.compile(r"_(?:bar|tilde|hat|star|prime|dot|cal)(?:_|$)")
_ANNOUNCED = re.compile(
    r"\b[Tt]he ([a-z -]+?)(?: (?:of|on|in|at) [^,.]{1,50}?)?"
    r"(?: (?:is|becomes|reads|can be \w+)(?: \w+){0,2}?(?: (?:by|as))?)?:? *$"
)


@dataclass(frozen=True, eq=False)
class Stating:
    formula: Formula
    statement: Statement
    balance: Balance


@dataclass(frozen=True)
class Clue:
    powers: Powers
    weight: float
    reason: str
    rests_on: frozenset[Formula] = frozenset()
    """It says nothing about these, since it came from them."""


@cache
def powers_in(unit: str) -> Powers:
    return tuple(map(float, (dimension(unit) or PURE)[: len(PURE)]))


def stem_of(name: str) -> str:
    return name.partition("_")[0]


def _subject(statement: Statement) -> str:
    left = statement.trees[0]
    return (left.args[0] if left.head == "call" else left).head


class Clues:
    def __init__(
        self, reading: Reading, stated: list[Stated], statings: Sequence[Stating], rules: Mapping[str, Any]
    ) -> None:
        self._reading, self._rules = reading, rules
        self._clues: dict[str, dict[Any, Clue]] = defaultdict(dict)
        self._names = list(dict.fromkeys(name for stating in statings for name in stating.balance.names))
        for name, clue in (*self._customary(), *self._declared(stated, statings)):
            known = self._clues[measured_as(name)].setdefault((clue.reason, clue.powers), clue)
            self._clues[measured_as(name)][clue.reason, clue.powers] = max(known, clue, key=lambda clue: clue.weight)
        self._defined = Counter(name for name, _ in {(_subject(s.statement), s.statement.trees[-1]) for s in statings})
        for _ in range(_ROUNDS):
            for stating in statings:
                self._learn_from(stating)
            self._learn_from_siblings()

    def of(self, name: str, formula: Formula) -> list[Clue]:
        """Those that owe nothing to the formula."""
        return [clue for clue in self._clues.get(name, {}).values() if formula not in clue.rests_on]

    def weights(self, name: str, formula: Formula) -> dict[Powers, float]:
        """The heaviest first."""
        weights: dict[Powers, float] = defaultdict(float)
        for clue in self.of(name, formula):
            weights[clue.powers] += clue.weight
        return dict(sorted(weights.items(), key=lambda pair: -pair[1]))

    def settled(self, names: Sequence[str], formula: Formula) -> dict[str, Powers]:
        """Mere use in other equations settles nothing, since one wrong guess would spread through them all."""
        found = {}
        for name in names:
            powers, weight = next(iter(self.weights(name, formula).items()), (PURE, 0))
            clues = (clue for clue in self.of(name, formula) if clue.powers == powers)
            if weight >= ENOUGH and any(clue.weight >= ENOUGH or not clue.rests_on for clue in clues):
                found[name] = powers
        return found

    def _customary(self) -> Iterator[tuple[str, Clue]]:
        rules, reading = self._rules, self._reading
        vectors = {name for f in reading.formulae for s in f.statements for name in re.findall(r"vec\((\w+)\)", s.text)}
        nodes = (node for f in reading.formulae for s in f.statements for side in s.trees for node in tree.nodes(side))
        axes = {by.head for node in nodes if node.head == "diff" for by in node.args[1:]}
        for name in self._names:
            if name in rules["symbols"] and name not in vectors:
                yield name, Clue(powers_in(rules["symbols"][name]), ENOUGH, CUSTOM)
            for unit in (
                () if _MARKED.search(name) or name in rules["symbols"] else rules["letters"].get(stem_of(name), ())
            ):
                is_axis = name in axes and rules["axes"].get(name) == unit
                yield name, Clue(powers_in(unit), ENOUGH if is_axis else 1, CUSTOM)

    def _declared(self, stated: list[Stated], statings: Sequence[Stating]) -> Iterator[tuple[str, Clue]]:
        for value in (value for value in stated if value.quantity.is_name):
            powers = tuple(map(float, value.dimension[: len(PURE)]))
            yield value.quantity.head, Clue(powers, ENOUGH if any(powers) else 0.9, UNIT)
        glosses = list(read_glosses(self._reading.prose))
        defined = {gloss.name for gloss in glosses if gloss.is_definition}
        called: list[tuple[str, str, float]] = [(g.name, g.phrase, ENOUGH) for g in glosses if g.is_definition]
        # Words that merely stand beside a name may be its neighbour's, so they yield to a definition.
        called += [(gloss.name, gloss.phrase, 1.5) for gloss in glosses if gloss.name not in defined]
        for formula, left in ((s.formula, s.statement.trees[0]) for s in statings if not s.formula.statements[1:]):
            if formula.equation.display and left.is_name and (said := _ANNOUNCED.search(formula.lead)):
                called.append((left.head, said[1], 1))
        for name, phrase, weight in called:
            if (unit := self._unit_called(phrase, self._rules["quantities"])) is not None:
                yield name, Clue(powers_in(unit), weight, CALLED)
            elif (unit := self._unit_called(phrase, self._rules["vague"])) is not None:
                yield name, Clue(powers_in(unit), 1, CALLED)

    def _unit_called(self, phrase: str, quantities: Mapping[str, str]) -> str | None:
        phrase = phrase.lower()
        is_count = phrase.startswith("number of ") and not re.search(r" per (?:unit|second|day|year|vol|area)", phrase)
        if is_count or self._reading.cues.has("scaled", phrase):
            return "1"
        for head in () if " per " in phrase else (phrase, phrase.partition(" of ")[0]):
            words = head.split()
            endings = [" ".join(words[at:]) for at in range(len(words)) if " of " not in head or not at]
            if noun := next((n for ending in endings for n in (ending, ending[:-1]) if n in quantities), None):
                return quantities[noun] or None
        return None

    def _learn_from(self, stating: Stating) -> None:
        """A formula confirms the meanings with which it balances, and gives a dimension to the name that is left."""
        formula, balance = stating.formula, stating.balance
        weights = {name: found for name in balance.names if (found := self.weights(name, formula))}
        tests, _ = balance.solved(weights)
        choices = list(islice(balancing(tests, {n: list(w) for n, w in weights.items()}) or (), 40)) if tests else []
        scores = [sum(weights[name][powers] for name, powers in choice.items()) for choice in choices]
        best = [choice for choice, score in zip(choices, scores, strict=True) if score > max(scores) - 0.5]
        chosen = {n: p for n, p in best[0].items() if all(other[n] == p for other in best)} if best else {}
        known, reason = self.settled(balance.names, formula), f"by {formula.title}"
        for name in dict.fromkeys(name for test in tests for name in self._confirmed(test, chosen)):
            self._clues[name][formula] = Clue(chosen[name], 1, reason, frozenset([formula]))
            known[name] = chosen[name]
        tests, given = balance.solved(known)
        if any(any(powers_of(test.ratio, known)) for test in tests):
            given = {}
        for name, form in (given | balance.solved(())[1]).items():
            is_defined = _subject(stating.statement) == name and self._defined[name] == 1
            rests_on = frozenset([formula]).union(*(self._needs(other, known[other]) for other in form))
            powers = powers_of(form, known)
            self._clues[name][formula] = Clue(powers, ENOUGH if is_defined else 1, reason, rests_on)

    def is_declared(self, name: str) -> bool:
        """It has a dimension on the paper's word, or on that of all physics."""
        clues = (clue for clue in self._clues[name].values() if clue.weight > 1)
        return name in self._rules["symbols"] or any(c.reason in (UNIT, CALLED) and any(c.powers) for c in clues)

    def is_guessed(self, name: str, formula: Formula) -> bool:
        """Its letter has several customary meanings. One equation is all that picks one, or it has several formulae."""
        clues = self.of(name, formula)
        is_told = any(clue.reason in (UNIT, CALLED) for clue in clues)
        is_open = sum(clue.reason == CUSTOM for clue in clues) > 1
        is_weak = self._defined[name] > 1 or max(self.weights(name, formula).values(), default=0) <= ENOUGH
        return is_open and not is_told and is_weak

    def _confirmed(self, test: Demand, chosen: Mapping[str, Powers]) -> list[str]:
        """That x + y or F_1/F_2 balances would be so whatever the letters meant."""
        letters: dict[tuple[str, Powers], float] = defaultdict(float)
        for name, power in test.ratio.items():
            letters[stem_of(name), chosen.get(name, PURE)] += power
        telling = [n for n in test.ratio if any(chosen.get(n, PURE)) and letters[stem_of(n), chosen[n]]]
        is_anchored = any(self.is_declared(name) for name in telling if name not in ("t", "_dot"))
        if len({chosen[name] for name in telling}) < 3 - 2 * is_anchored:
            return []
        return [name for name in test.ratio if name in telling or chosen.get(name) == PURE]

    def _needs(self, name: str, powers: Powers) -> frozenset[Formula]:
        """The formulae without any one of which it would be unsettled."""
        clues = [clue for clue in self._clues[name].values() if clue.powers == powers]
        used = frozenset[Formula]().union(*(clue.rests_on for clue in clues))
        return frozenset(f for f in used if sum(clue.weight for clue in clues if f not in clue.rests_on) < ENOUGH)

    def _learn_from_siblings(self) -> None:
        """Where every other subscripted F is a force, custom is borne out for this one."""
        settled: dict[str, dict[str, Powers]] = defaultdict(dict)
        for name in self._names:
            clues = [clue for key, clue in self._clues[name].items() if key != "sibling"]
            for powers in dict.fromkeys(clue.powers for clue in clues):
                if sum(clue.weight for clue in clues if clue.powers == powers) >= ENOUGH and "_" in name:
                    settled[stem_of(name)][name] = powers
        for name in (name for name in self._names if "_" in name):
            others = {other: powers for other, powers in settled[stem_of(name)].items() if other != name}
            if len(kinds := set(others.values())) == 1 and (CUSTOM, powers := kinds.pop()) in self._clues[name]:
                rests_on = frozenset.intersection(*(self._needs(other, powers) for other in others))
                self._clues[name]["sibling"] = Clue(powers, 1, "like others of its letter", rests_on)
