"""Dimensions balance in every display.

A paper may set constants to 1, scale its variables and use a letter twice. So a display is faulted only where no
meaning of its names balances it, no constant left out on purpose would, and one small edit does, or else several
kindred displays bear out every meaning.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, islice, product
from typing import Any

import numpy as np

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import tree
from mobius_lib.maths.latex.tree import Node
from mobius_lib.maths.latex.vocabulary import UNITS
from mobius_lib.units import display, si_unit

from ..algebra.lowering import Path
from ..algebra.relation import parts, put
from ..algebra.writing import scaled
from ..evidence import about, listed, with_part, writer_for
from ..numbers.stated import Stated
from ..reading import Formula, Reading
from .balance import PURE, Balance, Demand, Powers, balancing, measured_as, powers_of
from .clues import CALLED, CUSTOM, ENOUGH, UNIT, Clues, Stating, powers_in

_MOST_STATEMENTS = 200
_LARGEST = 150
"""In nodes of a statement's trees."""
_MOST_EDITS = 400
_OPERATORS = ("call", "index", "integral", "sum")
_FEWEST_NAMES = 3
_MOST_OPEN = 2
_POWERS = (1, -1, 2, -2)
_DIFFERENTIAL = re.compile(r"(?<![a-zA-Z\\{])d[txyzr]")
"""It may be that, or a product, where d is a length too."""
_MASS = 1
"""Its place among a dimension's powers."""


@dataclass(frozen=True)
class _Mend:
    path: Path
    part: Node
    factors: Mapping[str, int] = field(default_factory=dict)
    """The names that it brings in. With none, it changes a power."""

    def described(self, whole: Node, write: Callable[[Node], str]) -> str:
        old = write(dict(parts(whole))[self.path])
        factor = scaled(tree.ONE, Fraction(1), {Node(name): Fraction(n) for name, n in self.factors.items()})
        return f"a factor of ${write(factor)}$ in ${old}$" if self.factors else f"${write(self.part)}$ for ${old}$"


class DimensionChecker:
    def __init__(self, reading: Reading, stated: list[Stated], rules: Mapping[str, Any]) -> None:
        self.findings: dict[str, Finding] = {}
        self.checked = 0
        self._sound: list[Stating] = []
        self._failed: list[Stating] = []
        self._reading, self._rules = reading, rules
        self._statings = list(islice(_statings(reading), _MOST_STATEMENTS))
        self._clues = Clues(reading, stated, self._statings, rules)
        self._ones = reading.set_to_one | {v.quantity.head for v in stated if v.value == 1 and not any(v.dimension)}
        self._multiples_of_pi = set(_given_in_pi(reading))
        self._printed = {name for stating in self._statings for name in stating.balance.names}
        self._variables = {*reading.functions.axes}.union(*reading.functions.axes.values(), ["t"])

    def check(self) -> None:
        tested: set[Formula] = set()
        faults: dict[Formula, tuple[Stating, dict[str, Powers], list[Demand]]] = {}
        for stating in (stating for stating in self._statings if stating.formula.equation.display):
            formula, known = stating.formula, self._clues.settled(stating.balance.names, stating.formula)
            tests, _ = stating.balance.solved(known)
            choices = balancing(tests, {name: self._meanings(name, formula) for name in known})
            if choices is not None and self._is_telling(tests, known):
                tested.add(formula)
                broken = [test for test in tests if any(powers_of(test.ratio, known))]
                self._sound += [stating] * (not broken)
                if next(choices, None) is None and self._is_telling(broken, known):
                    faults[formula] = stating, known, broken
            if formula not in faults:
                self._try_constants(stating, known)
        self.checked, self._failed = len(tested), [stating for stating, _, _ in faults.values()]
        # Where many fail, the paper works in scaled variables.
        for fault in faults.values() if len(faults) <= max(2, len(tested) / 3) else ():
            self._charge(*fault)

    def _try_constants(self, stating: Stating, known: dict[str, Powers]) -> None:
        """A letter or two are open, but no likely meaning balances it, and one does with constants of nature."""
        formula, names = stating.formula, stating.balance.names
        options = {name: list(self._clues.weights(name, formula)) for name in names}
        options = {name: meanings for name, meanings in options.items() if meanings}
        unsettled = [name for name in options if name not in known]
        if not 0 < len(unsettled) <= _MOST_OPEN or len(known) < _FEWEST_NAMES:
            return
        tests, _ = stating.balance.solved(options)
        choices = balancing(tests, options)
        if choices is not None and next(choices, None) is None:
            for meanings in product(*(options[name] for name in unsettled)):
                guessed = known | dict(zip(unsettled, meanings, strict=True))
                broken = [test for test in tests if any(powers_of(test.ratio, guessed))]
                if formula.equation.id not in self.findings:
                    self._charge(stating, guessed, broken, is_guess=True)

    def _meanings(self, name: str, formula: Formula) -> list[Powers]:
        clues, weights = self._clues.of(name, formula), self._clues.weights(name, formula)
        is_measured = any(clue.reason == UNIT and any(clue.powers) for clue in clues)
        customary = {clue.powers for clue in clues if clue.reason == CUSTOM}
        is_named = any(clue.reason == CALLED and clue.weight > 1 and clue.powers in customary for clue in clues)
        possible = set() if is_measured or is_named else customary
        possible |= {clue.powers for clue in clues if clue.reason == UNIT and not is_measured}
        possible |= {clue.powers for clue in clues if clue.rests_on and not self._clues.is_declared(name)}
        return [powers for powers, weight in weights.items() if weight >= ENOUGH or powers in possible]

    def _charge(self, stating: Stating, known: dict[str, Powers], broken: list[Demand], is_guess: bool = False) -> None:
        formula, statement, reading = stating.formula, stating.statement, self._reading
        if not formula.is_sure or not formula.is_whole or reading.cues.has("scaled", f"{formula.near} {formula.after}"):
            return
        if "d" in statement.names and _DIFFERENTIAL.search(statement.latex):
            return
        if self._is_in_own_units(stating, powers_of(broken[0].ratio, known)):
            return
        if not is_guess and any(self._clues.is_guessed(name, formula) for name in tree.names(statement.trees[0])[:1]):
            return
        if self._may_be_per_mass(broken, known) or (
            not is_guess and self._is_taken_for_pure(broken[0], known, formula)
        ):
            return
        whole = Node("=", statement.trees)
        names = list(dict.fromkeys(name for test in broken for name in test.ratio))
        lent = self._lendable(stating)
        lent = {name: powers for name, powers in lent.items() if not is_guess or self._is_constant(name, lent)}
        known = {name: powers for name, powers in lent.items() if name not in stating.balance.names} | known
        tried = islice(self._mends(whole, known, lent, broken[0]), _MOST_EDITS)
        mends = [mend for mend in tried if _balances(put(whole, mend.path, mend.part), known)]
        if is_guess and not (mends := [mend for mend in mends if mend.factors]):
            return
        silent = self._ones | (self._multiples_of_pi if tree.holds(whole, tree.PI) else set())
        if any(silent.intersection(mend.factors) for mend in mends):
            return
        edited = [name for mend in mends if not mend.factors for name in tree.names(mend.part)]
        if any(map(self._is_mistaken, {*edited} | {*names} - self._variables)):
            return
        if not mends and not self._is_borne_out(stating, broken[0], known):
            return
        has_constant = any(self._is_constant(name, known) for name in stating.balance.names if name in known)
        if mends and mends[0].factors and not has_constant and not self._keeps_parameters(broken, known):
            return
        write = writer_for(statement, reading).latex
        term, reference = broken[0].term, broken[0].reference
        excess = _unit(powers_of(broken[0].ratio, known))
        fault = f"${write(term)}$ " + (f"over ${write(reference)}$ " if reference else "")
        change = f" It would balance with {mends[0].described(whole, write)}." if mends else ""
        corrected = with_part(formula, statement, mends[0].path, mends[0].part, reading) if len(mends) == 1 else None
        self.findings[formula.equation.id] = about(
            formula,
            reading,
            kind="dimension",
            message=f"doesn't balance in its dimensions: {fault}must be a pure number, but is in {excess}.{change}",
            corrected=corrected,
            evidence="; ".join(
                f"${write(Node(name))}$ is in {_unit(known[name])} ({self._why(name, known[name], formula)})"
                for name in names
                if name[0] != "_"
            )
            + ".",
        )

    def _may_be_per_mass(self, broken: list[Demand], known: Mapping[str, Powers]) -> bool:
        """Energies, forces and momenta are often given for a unit mass, under the same names."""
        names = {name for test in broken for name in test.ratio if not self._is_constant(name, known)}
        is_mass = all({at for at, power in enumerate(powers_of(t.ratio, known)) if power} == {_MASS} for t in broken)
        return is_mass and any(known[name][_MASS] == 1 and known[name][0] > 0 for name in names)

    def _is_taken_for_pure(self, broken: Demand, known: Mapping[str, Powers], formula: Formula) -> bool:
        """A whole term is one letter of several meanings, and the paper never says that it is a pure number."""
        lone = (term.head for term in (broken.term, broken.reference) if term and known.get(term.head) == PURE)
        reasons = [clue.reason for name in lone for clue in self._clues.of(name, formula)]
        return reasons.count(CUSTOM) > 1 and UNIT not in reasons and CALLED not in reasons

    def _is_mistaken(self, name: str) -> bool:
        """Several displays fail with it and none balances, so they agree with one another, and our clue is wrong."""
        failed, sound = (sum(name in s.balance.names for s in found) for found in (self._failed, self._sound))
        return failed > 1 and not sound and name not in self._rules["symbols"]

    def _is_borne_out(self, stating: Stating, broken: Demand, known: Mapping[str, Powers]) -> bool:
        """Two products that are added, of names with which several other displays balance, need no mend as proof."""
        sums = (node for side in stating.statement.trees for node in tree.nodes(side) if node.head == "+")
        if not broken.reference or not any({broken.term, broken.reference} <= {*node.args} for node in sums):
            return False
        pair = Node("+", (broken.term, broken.reference))
        names = {measured_as(name) for name in tree.names(pair)}
        is_plain = all(node.head not in _OPERATORS for node in tree.nodes(pair))
        if not is_plain or not names <= known.keys() or sum(any(known[name]) for name in names) < _FEWEST_NAMES:
            return False
        kindred = {s.formula for s in self._sound if len(names.intersection(s.balance.names)) >= len(names) - 1}
        return len(kindred) > 1 and all(
            self._meanings(name, stating.formula) == [known[name]] for name in names if any(known[name])
        )

    def _why(self, name: str, powers: Powers, formula: Formula) -> str:
        clues = [clue for clue in self._clues.of(name, formula) if clue.powers == powers]
        return listed([clue.reason for clue in clues][:3])

    def _is_in_own_units(self, stating: Stating, excess: Powers) -> bool:
        """The paper has gone over to scaled variables, or constants that it has made 1 make up the difference."""
        rules, own, reading = self._rules, set(stating.balance.names), self._reading
        earlier = reading.displays[: reading.displays.index(stating.formula) + 1]
        if own.isdisjoint(rules["constants"]) and any(reading.cues.has("own_units", f.before) for f in earlier):
            return True
        constants = {name: rules["constants"][name] for name in self._ones & rules["constants"].keys()}
        for system in rules["systems"]:
            if own.isdisjoint(system["constants"]) and reading.says(system["words"]):
                constants |= {name: rules["constants"][name] for name in system["constants"]}
        silent = np.array([powers_in(unit) for name, unit in constants.items() if name not in own]).T
        return bool(silent.size) and np.allclose(silent @ np.linalg.lstsq(silent, excess, rcond=None)[0], excess)

    def _lendable(self, stating: Stating) -> dict[str, Powers]:
        """What may have been left out: a name that a kindred display prints, or a constant that the paper does."""
        own = set(stating.balance.names)
        kindred = (s for s in self._statings if len(own.intersection(s.balance.names) - {"t", "_dot"}) > 1)
        names = [name for other in kindred for name in other.statement.names if measured_as(name) not in own]
        names += [name for name in stating.statement.names if measured_as(name) != name]
        # A c that comes only later may be another section's speed.
        is_light = any("c" in s.balance.names for s in self._statings[: self._statings.index(stating)])
        constants = self._printed & self._rules["constants"].keys() - ({"c"} if not is_light else set())
        names += sorted(constants | self._ones)
        settled = self._clues.settled([measured_as(name) for name in names], stating.formula)
        names = [name for name in names if name not in self._variables and any(settled.get(measured_as(name), ()))]
        return {name: settled[measured_as(name)] for name in names}

    def _mends(self, whole: Node, known: dict[str, Powers], lent: dict[str, Powers], broken: Demand) -> Iterator[_Mend]:
        """Untested, smallest first."""
        places = [(path, part) for path, part in parts(whole, closed=("diff", "call", "vec", "index")) if path]
        heads = {path: part.head for path, part in parts(whole)}
        places.sort(key=lambda place: not place[0][0])
        for path, part in places:
            base, power = (part.args[0], part.args[1].head) if part.head == "**" else (part, "1")
            is_subject = len(path) == 1 and not path[0]
            is_bare = heads[path[:-1]] == "**" and part.is_name
            if base.is_name and any(known.get(base.head, ())) and power.isdecimal() and not is_subject and not is_bare:
                for new in (int(power) + 1, int(power) - 1, -int(power)):
                    yield from [_Mend(path, scaled(tree.ONE, Fraction(1), {base: Fraction(new)}))] * bool(new)
        for path, part in places:
            if part.head == "/" and all(map(tree.names, part.args)):
                yield _Mend(path, Node("/", part.args[::-1]))
        constants = [name for name in lent if self._is_constant(name, lent)]
        factors = [{name: power} for name in lent for power in _POWERS]
        factors += [dict(zip(pair, powers, strict=True)) for pair in combinations(constants, 2)
                    for powers in product(_POWERS, repeat=2)]  # fmt: skip
        excess = np.array(powers_of(broken.ratio, known))
        for factor in factors:
            powers = np.array(powers_of(dict(factor), lent))
            if not np.allclose(np.outer(powers, excess), np.outer(excess, powers)):
                continue
            for path, part in places:
                above = heads[path[:-1]]
                is_site = above not in ("*", "/", "-", "**") or (above == "**" and not path[-1] and part.args)
                if is_site and tree.names(part) and path != (0,):
                    powers_added = {Node(name): Fraction(power) for name, power in factor.items()}
                    yield _Mend(path, scaled(part, Fraction(1), powers_added), factor)

    def _is_telling(self, tests: list[Demand], known: dict[str, Powers]) -> bool:
        """It would hardly come within one power of balancing by chance."""
        names = {name for test in tests for name in test.ratio if any(known[name])}
        is_declared = sum(self._clues.is_declared(name) for name in names - {"t", "_dot"}) > 1
        return is_declared or len({known[name] for name in names}) > 2 or self._keeps_parameters(tests, known)

    def _keeps_parameters(self, tests: list[Demand], known: dict[str, Powers]) -> bool:
        """A scaled equation has lost its parameters. One that has a constant of nature, or two others, hasn't."""
        names = {name for test in tests for name in test.ratio if name[0] != "_" and any(known[name])}
        return any(self._is_constant(name, known) for name in names) or len(names - self._variables) > 1

    def _is_constant(self, name: str, known: Mapping[str, Powers]) -> bool:
        return name in self._rules["constants"] and known[name] == powers_in(self._rules["constants"][name])


def _statings(reading: Reading) -> Iterator[Stating]:
    for formula in reading.formulae:
        for statement in formula.statements:
            is_plain = statement.relations and set(statement.relations) <= {"=", "~"} and not any(statement.units)
            is_rough = "\\sim" in statement.latex.replace("\\simeq", "")
            if (
                is_plain
                and not is_rough
                and len(statement.names) > 1
                and sum(map(tree.size, statement.trees)) < _LARGEST
            ):
                yield Stating(formula, statement, Balance(statement.trees))


def _given_in_pi(reading: Reading) -> Iterator[str]:
    """As G is in astronomical units, after which 4π² may stand in its place."""
    for statement in (statement for formula in reading.formulae for statement in formula.statements):
        *others, last = statement.trees
        if tree.holds(last, tree.PI) and {*tree.names(last)} <= UNITS:
            yield from (name for side in others for name in tree.names(side))


def _balances(whole: Node, known: Mapping[str, Powers]) -> bool:
    known = {measured_as(name): powers for name, powers in known.items()}
    return not any(any(powers_of(test.ratio, known)) for test in Balance(whole.args).solved(known)[0])


def _unit(powers: Powers) -> str:
    fractions = tuple(Fraction(power).limit_denominator(12) for power in (*powers, 0, 0))
    return display(si_unit(fractions)) if any(fractions) else "no unit"
