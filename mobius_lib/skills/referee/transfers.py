"""What leaves one compartment of a model enters another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, groupby, islice

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import tree
from mobius_lib.maths.latex.tree import Node

from .algebra.relation import parts, terms_of
from .algebra.writing import scaled
from .evidence import correction, writer_for
from .laws import Law, bare, law_in
from .reading import Reading

_FEWEST_ROWS = 3
_MOST_TERMS = 24
Factors = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Flow:
    """A term of a rate, with its brackets multiplied out."""

    law: Law
    sign: int
    factors: Factors
    at: int
    """Which printed term it comes from."""

    @property
    def is_outflow(self) -> bool:
        return self.sign < 0 and self.law.variable.head in self.factors


def unbalanced_transfers(reading: Reading) -> Iterator[Finding]:
    for _, displays in groupby(reading.displays, key=lambda formula: (formula.section, formula.lead_start)):
        formulae = list(displays)
        laws = [law for f in formulae for s in f.statements if s.relations == ("=",) for law in law_in(f, s)]
        laws = [law for law in laws if len(laws) >= _FEWEST_ROWS and not _is_total(law, laws, reading)]
        is_system = len({law.variable for law in laws if law.left == law.rate}) == len(laws) >= _FEWEST_ROWS
        if is_system and all(formula.is_sure and formula.is_whole for formula in formulae):
            yield from islice(_slips(laws, reading), 1)


def _is_total(law: Law, laws: Sequence[Law], reading: Reading) -> bool:
    """The rate of the whole population repeats the gains and losses of its parts."""
    variables = {other.variable for other in laws}
    chains = ([*map(bare, s.trees)] for f in reading.formulae for s in f.statements if law.variable.head in s.names)
    sums = (side for sides in chains if law.variable in sides for side in sides if side.head == "+")
    return law.variable.head == "N" or any(not variables.isdisjoint(side.args) for side in sums)


def _slips(laws: Sequence[Law], reading: Reading) -> Iterator[Finding]:
    flows = [
        _Flow(law, sign, tuple(sorted(factors)), at)
        for law in laws
        for at, term in enumerate(terms_of(law.right))
        for sign, factors in _expanded(term)
    ]
    variables, pairs = {law.variable.head for law in laws}, [p for p in combinations(flows, 2) if p[0].law != p[1].law]
    if not any(a.factors == b.factors and a.sign != b.sign and (a.is_outflow or b.is_outflow) for a, b in pairs):
        return
    rates = {flow: tuple(factor for factor in flow.factors if factor not in variables) for flow in flows}
    counts = Counter(rates.values())
    for first, second in pairs:
        rate = rates[first]
        is_own_rate = rate == rates[second] and counts[rate] == 2 and any(name.isidentifier() for name in rate)
        mend = _mend(first, second) if is_own_rate else None
        if mend and sum((f.law, f.at) == (mend[0].law, mend[0].at) for f in flows) == 1:
            wrong, renamed = mend
            if reading.cues.has("compartments", reading.prose):
                yield _finding(wrong, first if wrong is second else second, renamed, reading)


def _mend(first: _Flow, second: _Flow) -> tuple[_Flow, tuple[str, str] | None] | None:
    """Of two terms that alone have some rate constant, the wrong one. Its sign is wrong, or else one variable."""
    for source, sink in ((first, second), (second, first)):
        own, other = source.law.variable.head, sink.law.variable.head
        if source.factors == sink.factors and source.sign == sink.sign:
            # A loss that goes on when its compartment is empty makes it negative.
            if source.is_outflow and other not in sink.factors:
                return sink, None
        elif source.sign < 0 < sink.sign and len(source.factors) == len(sink.factors):
            lost, gained = ({*a.factors} - {*b.factors} for a, b in ((source, sink), (sink, source)))
            if len(lost) == len(gained) == 1 and lost == {own}:
                return sink, (gained.pop(), own)
            if len(lost) == len(gained) == 1 and gained == {own}:
                return source, (lost.pop(), own)
    return None


def _expanded(node: Node) -> list[tuple[int, Factors]]:
    head, args = node
    terms: list[tuple[int, Factors]] = [(1, () if node == tree.ONE else (tree.text(node),))]
    if head in ("+", "-"):
        terms = [(sign if head == "+" else -sign, factors) for arg in args for sign, factors in _expanded(arg)]
    elif head == "/":
        terms = [(sign, (*factors, f"/{tree.text(args[1])}")) for sign, factors in _expanded(args[0])]
    elif head == "*":
        terms = [(1, ())]
        for factor in map(_expanded, args):
            terms = [(sign * other, factors + more) for sign, factors in terms for other, more in factor]
            if len(terms) > _MOST_TERMS:
                return [(1, (tree.text(node),))]
    return terms


def _finding(wrong: _Flow, partner: _Flow, renamed: tuple[str, str] | None, reading: Reading) -> Finding:
    law, write = wrong.law, writer_for(wrong.law.statement, reading).latex
    right = law.statement.trees[1]
    path = (wrong.at,) if right.head == "+" else ()
    printed = dict(parts(right))[path]
    meant = tree.replace(printed, *map(Node, renamed)) if renamed else scaled(printed, Fraction(-1))
    other = write(terms_of(partner.law.right)[partner.at])
    return correction(
        (law.formula, law.statement),
        (1, *path),
        meant,
        reading,
        "doesn't balance a transfer between compartments",
        kind="symbol" if renamed else "sign",
        parents=[partner.law.formula.equation.id] * (partner.law.formula is not law.formula),
        evidence=f"The only other term with that rate is ${other}$, for ${write(partner.law.variable)}$. "
        "They cancel with this change, as another transfer of the system does.",
    )
