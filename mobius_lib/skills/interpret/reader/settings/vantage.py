"""Which statements hold for one run, and which of them win."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import TypeVar

from mobius_lib.artifacts.statements import Assignment, Sentence, Statement, distance, paragraph_of

from ...statements.references import whole_figure
from .subject import Subject

S = TypeVar("S", bound=Statement)


class Tier(IntEnum):
    """Where a statement comes from, as a run sees it. The lowest wins."""

    CASE = 0
    PANEL = 1
    FIGURE = 2
    LOAN = 3
    """Of a figure or table that this one takes its values from."""
    EARLIER_PANEL = 4
    PARAGRAPH = 5
    """In a paragraph that presents the figure."""
    SECTION = 6
    """A value that the paper works with in the section that presents the figure, if that isn't the system's."""
    PAPER = 7
    LATER_PANEL = 8
    SIBLING = 9
    """Of another run. It is never inherited, and serves only as our own guess."""
    PASSING = 10
    """A value that a remark mentions. It too is only a guess."""


@dataclass
class Vantage:
    """With no figure and no case, that of the system as a whole."""

    subject: Subject
    figure: str | None = None
    case: list[Assignment] = field(default_factory=list)
    """Its own values, where its figure or sentence gives several."""

    _tiers: dict[int, tuple[Statement, Tier]] = field(default_factory=dict)

    def tier(self, statement: Statement) -> Tier:
        if id(statement) not in self._tiers:
            self._tiers[id(statement)] = statement, self._find_tier(statement)
        return self._tiers[id(statement)][1]

    def _find_tier(self, statement: Statement) -> Tier:
        if isinstance(statement, Assignment) and any(statement is own for own in self.case):
            return Tier.CASE
        sentence = self.subject.statements.sentence(statement)
        labels = [
            label
            for label in statement.figures
            if label != sentence.figure or sentence.kind != "caption" or label[0] != "T"
        ]
        if sentence.kind == "caption" and any(map(self._is_own, labels)) and self._is_of_another_curve(statement):
            return Tier.LATER_PANEL
        if self.figure in labels:
            return Tier.PANEL
        if self.figure and whole_figure(self.figure) in labels:
            return Tier.FIGURE
        if any(loan == sentence.figure or loan in labels or whole_figure(loan) in labels for loan in self._loans):
            return Tier.LOAN
        if not labels:
            return self._tier_of_text(statement)
        if kin := [label for label in labels if self._is_kin(label)]:
            is_inherited = min(kin) < (self.figure or "") and not self._varies_another(statement, min(kin))
            return Tier.EARLIER_PANEL if is_inherited else Tier.LATER_PANEL
        return Tier.SIBLING

    def _is_of_another_curve(self, statement: Statement) -> bool:
        curves = {own.case for own in self.case if own.case}
        return isinstance(statement, Assignment) and bool(statement.case and curves) and statement.case not in curves

    def _varies_another(self, statement: Statement, panel: str) -> bool:
        """In "(a) k = 2; (b) m = 3", each departs from the paper's usual values, and (b) doesn't keep k = 2."""
        constants = self.subject.found.constants
        if not isinstance(statement, Assignment) or statement.name not in constants:
            return False
        ours, theirs = (
            {name for name in constants if any(label in value.figures for value in self.subject.values(name))}
            for label in (self.figure, panel)
        )
        return bool(ours) and ours.isdisjoint(theirs) and len(theirs) <= len(ours)

    def _tier_of_text(self, statement: Statement) -> Tier:
        is_a_namesake = not self.figure and isinstance(statement, Assignment) and self.subject.is_a_namesake(statement)
        if paragraph_of(statement.scope) in self.paragraphs and not is_a_namesake:
            return Tier.PARAGRAPH
        if not isinstance(statement, Assignment):
            return Tier.PAPER
        if self.subject.is_in_passing(statement):
            return Tier.PASSING
        mention = self._mention.scope if self._mention else self.subject.scope
        is_near = distance(statement.scope, mention) <= 2 < distance(mention, self.subject.scope)
        return Tier.SECTION if is_near and self.subject.is_worked_with(statement) else Tier.PAPER

    @cached_property
    def _mention(self) -> Sentence | None:
        """Where the text presents its figure."""
        return self.subject.presentation(whole_figure(self.figure)) if self.figure else None

    def _is_own(self, label: str) -> bool:
        return self.figure is not None and label in (self.figure, whole_figure(self.figure))

    @cached_property
    def paragraphs(self) -> set[str]:
        """Those that present its figure, or hold its own values."""
        presenting = (
            sentence
            for sentence in (self.subject.statements.sentences if self.figure else ())
            if sentence.figure is None and any(self._is_kin(e.label) and not e.is_loan for e in sentence.references)
            if self.subject.phrases.has("presents", sentence.text) or sentence is self._mention
        )
        return {paragraph_of(sentence.scope) for sentence in presenting} | {
            paragraph_of(own.scope) for own in self.case
        }

    def _is_kin(self, label: str) -> bool:
        return self.figure is not None and whole_figure(label) == whole_figure(self.figure)

    @cached_property
    def _loans(self) -> set[str]:
        loans = set()
        for sentence in (sentence for sentence in self.subject.statements.sentences if sentence.references):
            cited = [entry.label for entry in sentence.references if not entry.is_loan and self._is_kin(entry.label)]
            is_ours = any(map(self._is_own, cited)) if cited else self._is_own(sentence.figure or "")
            loans |= {entry.label for entry in sentence.references if entry.is_loan and is_ours}
            if (
                sentence.figure
                and sentence.figure[0] == "T"
                and any(self._is_own(e.label) for e in sentence.references)
            ):
                loans.add(sentence.figure)
        return loans

    def by_tier(self, statements: Iterable[S]) -> list[S]:
        """Those that the paper asserts, the lowest tier first, and otherwise in the order given."""
        return sorted((statement for statement in statements if statement.stance == "asserted"), key=self._precedence)

    def _precedence(self, statement: Statement) -> tuple[int, ...]:
        """Those that go with the run's own values, and then those that the reader met last before this figure."""
        tier = self.tier(statement)
        shared = self._shared_values(statement) if tier >= Tier.PARAGRAPH else 0
        if tier == Tier.PARAGRAPH:
            return tier, -shared, self.turns_away(statement) if isinstance(statement, Assignment) else 0
        if self._mention is None or tier not in (Tier.SECTION, Tier.SIBLING):
            return tier, -shared
        sentence = self.subject.statements.sentence(statement)
        met = (sentence.figure and self.subject.presentation(sentence.figure)) or sentence
        is_adopted = tier == Tier.SECTION and getattr(statement, "is_adopted", False)
        return tier, -shared, not is_adopted, met.order > self._mention.order, abs(met.order - self._mention.order)

    def turns_away(self, value: Assignment) -> int:
        """Where a paragraph presents figures in turn, each has the values that lead up to it, or those that follow it.

        It is 0 for those of our own turn, and least for the last turn before ours.
        """
        if self.tier(value) != Tier.PARAGRAPH:
            return 0
        statements = self.subject.statements
        sentences = statements.within(paragraph_of(value.scope))
        turns: dict[str, int] = {}
        for sentence in sentences:
            for entry in (entry for entry in sentence.references if not entry.is_loan and entry.label[0] != "T"):
                turns.setdefault(whole_figure(entry.label), sentence.order)
        orders = sorted(set(turns.values()))
        if len(orders) < 2 or (own := turns.get(whole_figure(self.figure or ""))) is None:
            return 0
        named = (s.order for s in sentences if any(v.name == value.name for v in statements.values_in(s.order)))
        do_values_lead = next(named, orders[0]) < orders[0]
        turn = bisect_left(orders, value.order) if do_values_lead else bisect_right(orders, value.order) - 1
        return (orders.index(own) - turn) % (len(orders) + 1)

    def _shared_values(self, statement: Statement) -> int:
        """In "for k = 1 we start at x = 2", the start is first of all that of a run with k = 1."""
        if not isinstance(statement, Assignment):
            return 0
        beside = [value for value in self.subject.statements.values_in(statement.order) if value.case == statement.case]
        return sum(any((v.name, v.value) == (own.name, own.value) for v in beside) for own in self.case if own.name)

    def worded(self, statements: Iterable[S], reach: int = 4) -> list[S]:
        """Of statements that need name no symbol, those that are about this run, the nearest first.

        `reach` is the greatest distance from the system at which one that isn't said of the figure counts.
        """
        subject = self.subject
        about = (statement for statement in statements if self._is_about(statement, reach))
        return self.by_tier(sorted(about, key=lambda statement: max(distance(statement.scope, subject.scope), 2)))

    def _is_about(self, statement: Statement, reach: int) -> bool:
        subject, tier = self.subject, self.tier(statement)
        is_near = distance(statement.scope, subject.scope) <= reach and not subject.standing.is_displaced(statement)
        is_near |= statement.order in subject.tells_of_unknowns
        if tier == Tier.PARAGRAPH and self.figure is None:
            return not subject.standing.is_displaced(statement)
        return tier < Tier.PAPER or (tier < Tier.SIBLING and is_near)

    def is_of_another_figure(self, statement: Statement) -> bool:
        """Whether it stands, away from the system, in a paragraph that discusses only other figures."""
        paragraph = paragraph_of(statement.scope)
        if self.tier(statement) < Tier.PAPER or paragraph == paragraph_of(self.subject.scope):
            return False
        cited = (entry for sentence in self.subject.statements.within(paragraph) for entry in sentence.references)
        figures = {sentence.figure for sentence in self.subject.statements.sentences if sentence.figure}
        return len(figures) > 1 and any(not entry.is_loan for entry in cited)
