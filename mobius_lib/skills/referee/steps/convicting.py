"""From a step that doesn't follow to a finding: which equation is at fault, and whether that is beyond doubt."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from mobius_lib.artifacts.findings import Finding, Step

from ..algebra.expression import BEYOND_US, Work
from ..algebra.mending import Edit, small_edits
from ..algebra.relation import Relation
from ..reading import Formula, Reading
from . import wording
from .carrying_out import differentiated
from .charging import Charger
from .conditions import is_start, lost_constants, unmet_condition
from .deriving import MOST_FOR_A_LINK, Derivation, Deriver
from .links import Link, links_of
from .moves import POINTWISE, Premise
from .premises import Premises

NO_DERIVATION = "no derivation was found"
_MOST_TRIED = 6
"""How many of the likeliest sets of parents are tried with edits."""


class Convictor:
    def __init__(
        self, reading: Reading, steps: Mapping[str, Step], unbalanced: Mapping[str, Finding], work: Work
    ) -> None:
        """`steps` grows as the paper is read. `unbalanced` are the displays that the check of dimensions faults."""
        self.findings: dict[str, Finding] = {}
        self._at_odds: set[Formula] = set()
        """Those that disagree with the parents that they seem to have."""
        self._corrections: dict[Relation, Finding] = {}
        self.premises, self.charger = Premises(reading), Charger(reading)
        self._reading, self._steps, self._unbalanced, self._work = reading, steps, unbalanced, work

    def deriver(self, link: Link, target: Relation | None = None) -> Deriver:
        formula, target = link.formula, target or link.relation
        if not link.is_approximate and not self._reading.cues.has("expanded", formula.lead):
            return Deriver(target, self._work)
        named = self._reading.names_in(f"{formula.near} {formula.after}")
        named = named.union(*(part.names for part in link.statement.conditions))
        return Deriver(target, self._work, True, named, self._reading.regime(formula))

    def confirm(self, derivation: Derivation) -> None:
        """Of several corrections of one slip, a later step shows which was meant."""
        for premise in derivation.premises:
            if finding := self._corrections.get(premise.relation):
                self.findings[premise.relation.origin] = finding

    def check_conditions(self, link: Link, derivation: Derivation, premises: list[Premise], deriver: Deriver) -> None:
        if not all(parent.is_sure for parent in self.charger.parents(derivation)):
            return
        condition, mended = unmet_condition(link, derivation, premises, deriver, self._reading)
        if mended := mended or next(lost_constants(link, derivation, premises, self._reading), None):
            self._charge(link, mended)
        elif condition:
            parents = self.charger.parents(replace(derivation, premises=(*derivation.premises, condition)))
            broken = wording.broken_condition(link, condition.relation, parents, self._reading)
            self.findings[link.formula.equation.id] = broken

    def find_slip(self, link: Link, deriver: Deriver) -> None:
        """A small edit of the step, or else of a parent, or else a missing term."""
        if not self.charger.may_slip(link):
            return
        fair = (p for p in deriver.failed if self.charger.may_rest_on(link, Derivation(link.relation, p[0].premises)))
        deriver.failed = list(islice(fair, _MOST_TRIED))
        if not deriver.failed and not deriver.leading_order:
            return
        if self.charger.is_derived(link) and any(c.premises and not c.loose for c, _ in deriver.failed):
            self._at_odds.add(link.formula)
        if self._convicts(link, deriver.mendings()) or deriver.leading_order:
            return
        is_relettered = self._reading.cues.has("relettered", link.formula.lead)
        if self.charger.is_derived(link) and not is_relettered and self._convicts_a_parent(link, deriver):
            return
        if self.charger.may_lack_a_term(link):
            # Where the paper names no exact operation, a limit printed with = is an approximation.
            in_a_limit: Iterable[Derivation] = ()
            if link.is_worked and link.is_calculus and "~" not in link.statement.relations:
                in_a_limit = deriver.only_in_a_limit()
            elif self.charger.is_exact_operation(link):
                in_a_limit = deriver.only_in_a_limit(lambda name: self.charger.is_lost(name, link))
            self._convicts(link, chain(deriver.completions(), in_a_limit, self._redone(link, deriver)))

    def _redone(self, link: Link, deriver: Deriver) -> Iterator[Derivation]:
        for candidate, trial in (pair for pair in deriver.failed[:3] if len(pair[0].premises) == 1):
            for side, part in differentiated(link, candidate.premises, self._reading, self._work):
                edit = Edit("derivation", 9, (side,), part)
                redone = Derivation(link.relation.with_part(edit.path, part), candidate.premises, None, edit)
                yield from [redone] * bool(trial.fails_everywhere and deriver.stands(redone, widely=True))

    def try_correction(self, link: Link, corrected: Relation, premises: list[Premise]) -> None:
        """Someone else's, which may be larger than any edit that we look for. So the paper must say that it derives."""
        is_alike = corrected.left == link.relation.left and len(corrected.names ^ link.relation.names) <= 2
        if not (is_alike and self.charger.may_slip(link) and self.charger.is_derived(link)):
            return
        deriver = self.deriver(link, corrected)
        found = deriver.derive(premises, MOST_FOR_A_LINK) if self.charger.may_lack_a_term(link) else None
        if found and not found.limit and deriver.trial(link.relation, found.premises).fails_everywhere:
            self._convicts(link, iter([replace(found, edit=Edit("derivation", 9, (1,), corrected.right))]))

    def _convicts(self, link: Link, mendings: Iterator[Derivation]) -> bool:
        """Whether the search is over."""
        deriver = self.deriver(link)
        mended = next((m for m in mendings if self.charger.is_slip(link, m) and not deriver.is_empty(m)), None)
        is_fair = mended and not any(map(self._is_faulty, self.charger.parents(mended)))
        if mended and is_fair and not self._is_parents_doing(link, mended) and not self._is_acquitted(link, mended):
            is_solved = any(premise.relation.axes for premise in mended.premises) and not mended.limit
            for version in (*islice(deriver.rivals(mended), 2 * is_solved), mended):
                self._charge(link, version)
        return mended is not None

    def _is_acquitted(self, link: Link, mended: Derivation) -> bool:
        """By a longer search. A curve's zero and its peak often differ by a plain factor, so both are then tried."""
        has_move = any(premise.move in POINTWISE for premise in mended.premises)
        premises = [p for p in self.premises.of(link, self._work, with_every_move=has_move) if not is_start(p, link)]
        return self.deriver(link).derive(premises, MOST_FOR_A_LINK, is_thorough=True) is not None

    def _is_parents_doing(self, link: Link, mended: Derivation) -> bool:
        """It follows from a parent's other version, or merely lacks a term beside a parent that is at odds."""
        doubtful = self._at_odds.difference([link.formula]).intersection(self.charger.parents(mended))
        if mended.edit and mended.edit.size >= 5 and any(p.equation.id not in self.findings for p in doubtful):
            return True
        origins = {premise.relation.origin for premise in mended.premises}
        for premise in mended.premises:
            finding = self.findings.get(premise.relation.origin)
            if finding and premise.relation not in self._corrections and origins >= {*finding.parents} != set():
                return True  # These parents contradict one another.
            for version in (other for other in self._corrections if other.origin == premise.relation.origin):
                swapped = tuple(replace(p, relation=version) if p is premise else p for p in mended.premises)
                if self.deriver(link).stands(Derivation(link.relation, swapped)):
                    return True
        return False

    def _is_faulty(self, parent: Formula) -> bool:
        """It is wrong in a way that we couldn't mend, so what disagrees with it may be right."""
        finding = self.findings.get(parent.equation.id) or self._unbalanced.get(parent.equation.id)
        return finding is not None and parent.equation.id not in self.premises.mended

    def _convicts_a_parent(self, link: Link, deriver: Deriver) -> bool:
        closed = [candidate for candidate, _ in deriver.failed if not candidate.loose & link.relation.names]
        for candidate in closed[:2]:
            # The later of two equations is the likelier to have been worked out, and so to slip.
            for premise in sorted(candidate.premises, key=self._place, reverse=True):
                parent = self._unconfirmed(premise, link)
                others = tuple(other for other in candidate.premises if other is not premise)
                with suppress(*BEYOND_US):
                    if parent and (mended := self._mended_parent(link, parent, others, deriver)):
                        if not self._is_acquitted(link, mended):
                            self._charge(parent, mended, is_backwards=True)
                        return True
        return False

    def _place(self, premise: Premise) -> tuple[int, int]:
        formula = self._reading.by_id.get(premise.relation.origin)
        return (formula.section, formula.position) if formula else (0, 0)

    def _unconfirmed(self, premise: Premise, link: Link) -> Link | None:
        """The link that states a premise, if it neither follows from anything nor has anything follow from it."""
        origin = premise.relation.origin
        formula = self._reading.by_id.get(origin)
        if premise.move or not formula or origin in self.findings or formula is link.formula:
            return None
        steps = (step for step in self._steps.values() if step.verdict == "follows")
        if any(origin in (step.equation_id, *step.parents) for step in steps):
            return None
        is_namesake = bool(link.relation.subject) and premise.relation.subject == link.relation.subject
        if (is_namesake or premise.relation.left == link.relation.left) and not premise.is_cited:
            return None  # Another case of the same quantity.
        sides = (premise.relation.left, premise.relation.right)
        links = filter(self.charger.may_slip, links_of(formula, self._reading))
        return next((other for other in links if (other.relation.left, other.relation.right) == sides), None)

    def _mended_parent(
        self, link: Link, parent: Link, others: tuple[Premise, ...], deriver: Deriver
    ) -> Derivation | None:
        given = (*others, Premise(link.relation, 0))
        trial = deriver.trial(parent.relation, given)
        # With a new symbol in it, any parent could be made to fit.
        for edit in (edit for edit in islice(small_edits(trial), 3) if parent.relation.names >= {*edit.symbols}):
            if edit.kind == "symbol":
                continue
            mended = parent.relation.with_part(edit.path, edit.part)
            forwards = Derivation(link.relation, (*others, Premise(mended, 0)), None, edit)
            is_slip = deriver.stands(forwards, widely=True) and self.charger.is_slip(link, forwards)
            if is_slip and not trial.holds_on_some_branch():
                backwards = Derivation(mended, given, None, edit)
                return None if self.deriver(parent).is_empty(backwards) else backwards
        return None

    def _charge(self, link: Link, mended: Derivation, is_backwards: bool = False) -> None:
        sides = list(link.statement.trees)
        sides[link.at : link.at + 2] = mended.target.left, mended.target.right
        statement, equation_id = replace(link.statement, trees=tuple(sides)), link.formula.equation.id
        parents = [parent for parent in self.charger.parents(mended) if parent is not link.formula]
        if mended.target is link.relation:
            self.findings[equation_id] = wording.mere_limit(link, mended, parents, self._reading)
            return
        finding = wording.slip(link, mended, statement, parents, self._reading, is_backwards)
        self.findings[equation_id] = finding
        self._corrections |= dict.fromkeys(self.premises.mend(link.formula, link.statement, statement), finding)
