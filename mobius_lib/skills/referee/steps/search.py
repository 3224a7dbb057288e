"""Sets of premises from which a target could follow, likeliest first.

A name that stands in only one equation of a set can take any value, so that equation says nothing about the others. The
search therefore grows a set by premises that tie up such loose names, and offers those with few left.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ..algebra.expression import Work
from ..algebra.relation import Relation
from .links import AMPLITUDE
from .moves import CONVENTION, LAGRANGE, SPECIAL_VALUE, Premise

MOST_PARENTS = 7
_ALL_DEFINITIONS = 0.9
_UNUSED_CITATION = 0.5
_LOOSE_IN_TARGET = 0.8
_LOOSE_IN_PARENT = 0.45


@dataclass(frozen=True)
class Candidate:
    premises: tuple[Premise, ...]
    loose: frozenset[str]
    cost: float


def candidates(target: Relation, premises: Sequence[Premise], work: Work, most_work: int) -> Iterator[Candidate]:
    queue: list[tuple[float, tuple[int, ...], float, frozenset[str]]] = []
    seen: set[tuple[int, ...]] = set()
    cited = {premise.relation.origin for premise in premises if premise.is_cited}

    clashes = cache(lambda at, other: _clash(premises[at], premises[other]))

    def offer(chosen: tuple[int, ...], spent: float) -> None:
        if (chosen := tuple(sorted(chosen))) not in seen:
            seen.add(chosen)
            work.done += 4
            loose = _loose(target, [premises[at] for at in chosen])
            lack = _LOOSE_IN_TARGET * len(loose & target.names) + _LOOSE_IN_PARENT * len(loose - target.names)
            lack += _UNUSED_CITATION * len(cited - {premises[at].relation.origin for at in chosen})
            heapq.heappush(queue, (spent + lack, chosen, spent, loose))

    offer((), 0)
    while queue and work.done < most_work:
        cost, chosen, spent, loose = heapq.heappop(queue)
        used = tuple(premises[at] for at in chosen)
        subjects = {target.subject, target.sides[0].value, *(premise.relation.subject for premise in used)}
        # A solution may bring constants of its own.
        is_solution = any(premise.relation.axes and target.subject in premise.relation.names for premise in used)
        is_tied = len(loose & target.names) <= (6 if is_solution else 1) and loose.isdisjoint(subjects)
        if is_tied and not _is_on_other_axes(target, used):
            yield Candidate(used, loose, cost)
            # The set may have been reached by way of a premise that it no longer needs.
            for at in chosen if chosen[2:] else ():
                offer(tuple(other for other in chosen if other != at), sum(p.cost for p in used) - premises[at].cost)
        if len(chosen) >= MOST_PARENTS:
            continue
        work.done += len(premises) // 2
        present = _names(target, used)
        # The target's subject must be tied up sooner or later, so the other names can wait.
        wanted = loose & {target.subject} or loose
        for at, premise in enumerate(premises):
            relation = premise.relation
            is_optional = target.subject not in loose and (relation.subject in present or relation.names <= present)
            is_useful = at not in chosen and (is_optional or not wanted.isdisjoint(relation.names))
            if is_useful and not any(clashes(at, other) for other in chosen):
                offer((*chosen, at), spent + premise.cost)
        if target.subject not in loose:
            offer(_with_definitions(target, premises, chosen), spent + _ALL_DEFINITIONS)


def _is_on_other_axes(target: Relation, premises: Sequence[Premise]) -> bool:
    """Rates in t say nothing of a rate in τ until something ties the two."""
    theirs = set().union(*(premise.relation.axes for premise in premises))
    named = theirs.union(*(premise.relation.names for premise in premises))
    return bool(theirs and target.axes) and target.axes.isdisjoint(named) and theirs.isdisjoint(target.names)


def _names(target: Relation, premises: Sequence[Premise]) -> frozenset[str]:
    return target.names.union(target.axes, *(premise.relation.names | premise.relation.axes for premise in premises))


def _with_definitions(target: Relation, premises: Sequence[Premise], chosen: tuple[int, ...]) -> tuple[int, ...]:
    """Everything written out in the paper's first symbols, which is one step of thought however many it takes."""
    while len(chosen) < 2 * MOST_PARENTS:
        used = [premises[at] for at in chosen]
        present = _names(target, used)
        defined = {target.subject, *(premise.relation.subject for premise in used)}
        undefined = present - defined
        for at, premise in enumerate(premises):
            relation = premise.relation
            is_wanted = relation.subject in undefined and (premise.is_definition or premise.move == SPECIAL_VALUE)
            if is_wanted and defined.isdisjoint(relation.names) and not any(_clash(premise, other) for other in used):
                chosen = (*chosen, at)
                break
        else:
            break
    return chosen


def _loose(target: Relation, premises: Sequence[Premise]) -> frozenset[str]:
    loose, tied = set(target.names), target.axes | (target.sides[0].names & target.sides[1].names)
    for premise in premises:
        tied |= loose & premise.relation.names
        tied |= premise.relation.axes
        loose |= premise.relation.names
    return frozenset([name for name in loose - tied if not name.startswith(AMPLITUDE)])


def _clash(premise: Premise, other: Premise) -> bool:
    if premise.source is not None and premise.source is other.source:
        return True
    sources = [source for source in (premise.source, other.source) if source]
    is_same_subject = bool(premise.relation.subject) and premise.relation.subject == other.relation.subject
    if is_same_subject and any("~" in source.relations for source in sources):
        return True  # They hold in different limits, or one is the other's approximation.
    for first, second in ((premise, other), (other, premise)):
        if first.move == SPECIAL_VALUE and first.relation.names <= second.relation.names:
            return True  # An equation that has both names tells them apart.
    moves, origin = {premise.move, other.move}, premise.relation.origin
    if "" in moves or (moves & {SPECIAL_VALUE, CONVENTION} and len(moves) == 2):
        return "vanishing" in moves and origin == other.relation.origin
    if moves in ({"a steady state"}, {LAGRANGE}):
        return False
    return len(moves) == 2 or is_same_subject or origin == other.relation.origin != ""
