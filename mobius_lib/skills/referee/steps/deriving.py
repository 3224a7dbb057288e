"""Look for the parents of one link, and failing that for the edit that would let it follow."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, islice

import numpy as np

from mobius_lib.maths.latex import tree

from ..algebra.evaluation import Values
from ..algebra.expression import BEYOND_US, Work
from ..algebra.mending import Edit, miscopied_terms, missing_terms, small_edits
from ..algebra.relation import Relation
from ..algebra.trial import FEWEST_POINTS, Limit, Trial
from .moves import Premise
from .search import Candidate, candidates

MOST_FOR_A_LINK = 25_000
"""Operations on expressions, in the search for one link's parents."""
_MOST_LIMITS = 5
"""How many of the likeliest sets of parents are taken to a limit."""
_MOST_EDITS = 8
_LOOSE = 0.5
_JUST_GIVEN = 0.6


@dataclass(frozen=True)
class Derivation:
    target: Relation
    premises: tuple[Premise, ...]
    limit: Limit | None = None
    edit: Edit | None = None
    """With one, `target` is the mended equation."""


def _is_constant(values: Values) -> bool:
    finite = values[np.isfinite(values)]
    return finite.size > 1 and np.allclose(finite, finite[0])


def _collapses(trial: Trial) -> bool:
    """The parents leave a formula no freedom, so that it is tested as 0 = 0, at one point or with two names equal."""
    target, stated = trial.target, [parent for parent in trial.parents if parent.subject]
    if len(target.names) < 2 or not trial.parents:
        return False
    if all(side.names for side in target.sides) and np.allclose(trial.value_of(target.right), 0, atol=1e-10):
        return target.left.head != "call" and not target.subject
    given = {parent.subject for parent in stated if not parent.sides[1].names}
    if target.subject in given:
        return not target.sides[1].names <= given or len(stated) == len(trial.parents)
    if not trial.elimination.solved:
        return False
    values = {name: value for name, value in trial.values().items() if name in target.names - given}
    free = [value for name, value in values.items() if name != target.subject and not _is_constant(value)]
    is_pinned = any(_is_constant(values[name]) for name in values.keys() & dict(trial.elimination.solved).keys())
    is_renamed = any(parent.right.is_name for parent in stated)
    is_merged = any(np.isclose(*pair).sum() >= FEWEST_POINTS for pair in combinations(free, 2))
    return is_pinned or (is_merged and not is_renamed and target.subject is not None)


def _loses_a_term(trial: Trial) -> bool:
    """The parents make one of the target's terms vanish, so that it could have been anything."""
    target = trial.target
    terms = (term for side in (target.left, target.right) if side.head == "+" for term in side.args if tree.names(term))
    return any(np.allclose(trial.value_of(term), 0, atol=1e-10) for term in terms)


@dataclass
class Deriver:
    target: Relation
    work: Work
    is_approximate: bool = False
    small: Collection[str] = ()
    """The names that the text suggests taking to a limit."""
    regime: Collection[tuple[str, str]] = ()
    """Those that it says are small or large. The opposite limit proves nothing."""
    failed: list[tuple[Candidate, Trial]] = field(default_factory=list)
    """Sets of parents that settle what the target says, and disagree with it."""
    _nearly: tuple[Trial, Derivation] | None = None

    def derive(self, premises: Sequence[Premise], allowance: int, is_thorough: bool = False) -> Derivation | None:
        share = 0.5 if self.is_approximate else 1
        for candidate in candidates(self.target, premises, self.work, self.work.done + int(share * allowance)):
            with suppress(*BEYOND_US):
                trial = self.trial(self.target, candidate.premises)
                if trial.holds and not _collapses(trial) and self._keeps_definitions(candidate, premises):
                    return self._shortest(Derivation(self.target, candidate.premises))
                if trial.is_telling and not trial.holds:
                    self.failed.append((candidate, trial))
        # With a loose name, parents disagree with any target, however it is edited.
        self.failed.sort(key=lambda pair: pair[0].cost + _LOOSE * len(pair[0].loose - self.target.names))
        if self.is_approximate:
            self.failed = [form for pair in self.failed[: 4 * _MOST_LIMITS] for form in self._in_own_names(*pair)]
        for candidate, trial in self.failed[: _MOST_LIMITS * self.is_approximate * (4 if is_thorough else 1)]:
            with suppress(*BEYOND_US):
                if limit := self._limit_of(trial, candidate.premises):
                    return self._shortest(Derivation(self.target, candidate.premises, limit))
        return None

    def _keeps_definitions(self, candidate: Candidate, premises: Sequence[Premise]) -> bool:
        """A name is no free constant where the paper has just defined it, or abbreviates a ratio that varies."""
        names = self.target.names.union(*(premise.relation.names for premise in candidate.premises))
        free = candidate.loose & self.target.names
        given = [p for p in premises if p.is_definition and p.relation.subject in free and p.cost <= _JUST_GIVEN]
        given = [premise for premise in given if premise.relation.names <= names]
        used = {self.target.subject, *(premise.relation.subject for premise in candidate.premises)}
        for premise in (p for p in premises if p.is_definition and p.relation.subject in names - used):
            relation, axes = premise.relation, self.target.axes.union(*(p.relation.axes for p in candidate.premises))
            is_ratio = relation.right.head == "/" and premise.is_inline
            is_varying = is_ratio and relation.subject not in axes and not self.target.axes.isdisjoint(relation.names)
            if premise.cost <= _JUST_GIVEN and not free.isdisjoint(relation.names) and axes & relation.names:
                return False  # The constant belongs to a solution that was just found, and that is what to try.
            given += [premise] * (is_varying and premise not in given)
        return not given or self.trial(self.target, (*candidate.premises, *given)).holds

    def _in_own_names(self, candidate: Candidate, trial: Trial) -> Iterator[tuple[Candidate, Trial]]:
        """A series is in the target's own names, so these are left free, and what defines them is solved backwards."""
        own = self.target.names - {self.target.subject}
        if any(premise.relation.subject in own and not premise.move for premise in candidate.premises):
            premises = tuple(
                replace(p, relation=p.relation.flipped()) if p.relation.subject in own and not p.move else p
                for p in candidate.premises
            )
            with suppress(*BEYOND_US):
                yield replace(candidate, premises=premises), self.trial(self.target, premises)
        yield candidate, trial

    def only_in_a_limit(self, is_lost: Callable[[str], bool] = bool) -> Iterator[Derivation]:
        """An equation printed as exact that is just a limit of the truth lacks a term, though we can't write it."""
        for candidate, trial in self.failed[:2]:
            with suppress(*BEYOND_US):
                for limits in trial.limits(()) if not candidate.loose & self.target.names else ():
                    limit, is_whole = trial.order_kept(limits) if is_lost(limits[0].name) else (None, False)
                    if is_whole:
                        yield Derivation(
                            self.target, candidate.premises, limit, Edit("term", 6, (1,), self.target.right)
                        )

    @property
    def leading_order(self) -> Derivation | None:
        """A limit in which the target's first term is right, though not all are."""
        return self._nearly and self._nearly[1]

    def mendings(self) -> Iterator[Derivation]:
        """The smaller kinds of edit first, over all the sets of parents."""
        failed = self.failed
        if self._nearly:
            trial, nearly = self._nearly
            for limit in self._limits_to_mend_in(trial):
                if nearly.limit and limit.is_like(nearly.limit):
                    yield from self._mended(trial, nearly.premises, small_edits(trial, limit), limit)
        for candidate, trial in failed:
            yield from self._mended(trial, candidate.premises, small_edits(trial))
        for candidate, trial in failed[:2] if self.is_approximate and not self._nearly else ():
            for limit in self._limits_to_mend_in(trial):
                edits = (edit for edit in small_edits(trial, limit) if edit.kind != "symbol")
                yield from self._mended(trial, candidate.premises, edits, limit)

    def rivals(self, mended: Derivation) -> Iterator[Derivation]:
        """Other edits of the same kind that serve as well, as when a solution is open to a constant."""
        with suppress(*BEYOND_US):
            for edit in islice(small_edits(self.trial(self.target, mended.premises)), _MOST_EDITS):
                rival = Derivation(self.target.with_part(edit.path, edit.part), mended.premises, None, edit)
                is_like = mended.edit and edit.kind == mended.edit.kind and edit.path != mended.edit.path
                if is_like and self.stands(rival, widely=True):
                    yield rival

    def completions(self) -> Iterator[Derivation]:
        for candidate, trial in self.failed[:_MOST_LIMITS]:
            yield from self._mended(trial, candidate.premises, chain(missing_terms(trial), miscopied_terms(trial)))

    def _limits_to_mend_in(self, trial: Trial) -> list[Limit]:
        return [limit for limits in self._limits(trial) for limit in self._in_range(trial, limits)]

    def _in_range(self, trial: Trial, limits: list[Limit]) -> list[Limit]:
        """Near 1 a formula is just a number, which some factor always fits. An exponential soon overflows."""
        if limits[0].towards == "1":
            return []
        residual = trial.residual(trial.as_printed(), limits[1])
        return limits[1:3] if (np.isfinite(residual) & (residual != 0)).mean() > 0.5 else limits[:1]

    def _limits(self, trial: Trial) -> Iterator[list[Limit]]:
        directed = {name for name, _ in self.regime}
        for limits in trial.limits(self.small):
            if limits[0].name not in directed or (limits[0].name, limits[0].towards) in self.regime:
                yield limits

    def trial(self, target: Relation, premises: Sequence[Premise]) -> Trial:
        ordered = sorted(premises, key=lambda premise: premise.relation.is_pointwise)
        return Trial(target, [premise.relation for premise in ordered], self.work)

    def stands(self, derivation: Derivation, widely: bool = False) -> bool:
        try:
            trial = self.trial(derivation.target, derivation.premises)
            if not (limit := derivation.limit):
                return trial.holds_widely if widely else trial.holds
            nearing = (limits for limits in trial.limits(self.small) if limits[0].is_like(limit))
            return trial.holds or any(trial.order_kept(limits)[1] for limits in nearing)
        except BEYOND_US:
            return False

    def _limit_of(self, trial: Trial, premises: tuple[Premise, ...]) -> Limit | None:
        for limits in self._limits(trial):
            limit, is_whole = trial.order_kept(limits)
            if is_whole:
                return limit
            if limit and not self._nearly:
                self._nearly = trial, Derivation(self.target, premises, limit)
        return None

    def _mended(
        self, trial: Trial, premises: tuple[Premise, ...], edits: Iterable[Edit], limit: Limit | None = None
    ) -> Iterator[Derivation]:
        with suppress(*BEYOND_US):
            for edit in islice(edits, _MOST_EDITS):
                derivation = Derivation(self.target.with_part(edit.path, edit.part), premises, limit, edit)
                if self.stands(derivation, widely=True) and (edit.missing or not trial.holds_on_some_branch()):
                    yield self._shortest(derivation)
                    return

    def is_empty(self, mended: Derivation) -> bool:
        """It holds only as 0 = 0 or 1 = 1 does, where the parents are so many that they leave a symbol no freedom."""
        target, trial = mended.target, self.trial(mended.target, mended.premises)
        if self.target.subject and not target.subject:
            return True  # A formula for x has gained an x.
        if self.target.sides[1].names and not target.sides[1].names and not mended.limit:
            return True
        if not mended.limit and _loses_a_term(trial):
            return True
        if target.left.head == "diff" and any(premise.relation.left.head == "diff" for premise in mended.premises):
            return False  # That two forms of a rate vanish together does say something.
        given = {premise.relation.subject for premise in mended.premises if not premise.relation.sides[1].names}
        values = {} if mended.limit else trial.values()
        if any(_is_constant(values[name]) for name in (target.names - given) & values.keys()):
            return bool(target.sides[1].names)
        edited = mended.edit.path[:1] if mended.edit else (1,)
        is_zero = np.allclose(trial.value_of(target.part(edited)), 0, atol=1e-10)
        return is_zero and not mended.limit and "0" not in (target.left.head, target.right.head)

    def _shortest(self, derivation: Derivation) -> Derivation:
        for premise in reversed(derivation.premises if derivation.premises[1:] or derivation.edit else ()):
            fewer = replace(derivation, premises=tuple(other for other in derivation.premises if other is not premise))
            derivation = fewer if self.stands(fewer) else derivation
        return derivation
