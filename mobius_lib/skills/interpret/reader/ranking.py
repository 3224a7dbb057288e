"""Puts a paper's systems in order, each with the chance that it is the paper's model."""

from dataclasses import dataclass, replace

from ..compiler.values import parts_of
from .features import FEATURES, features_of
from .found import Found
from .reading import Reading
from .weights import WEIGHTS

FAINT = -0.75
"""A score a little under even. Down to it, to run a system with a doubt costs less than to deny that it is a model."""


@dataclass(frozen=True, eq=False)
class Ranked:
    found: Found
    features: dict[str, float]
    score: float
    """Below 0, it is likelier that the paper has no model than that this is it."""
    asked: tuple[int, int]
    """How many of the user's equations it uses; and whether they corrected it, or asked for its section."""
    confidence: float

    @property
    def is_aside(self) -> bool:
        """A displayed law that feeds back on itself, or lacks nothing, is a model however little speaks for it."""
        marks = self.features.keys() - ({"inert"} if "valued" in self.features and not self.found.missing else set())
        return self.score < FAINT and bool(marks & {"formula", "inert", "scheme", "defining", "inline", "derived"})

    @property
    def reasons(self) -> list[str]:
        """What speaks for it, the weightiest first."""
        weighed = {name: WEIGHTS.score({name: value}) for name, value in self.features.items()}
        names = sorted(weighed, key=lambda name: -weighed[name])
        return [FEATURES[name].says for name in names if weighed[name] > 0 and FEATURES[name].says]


def rank(systems: list[Found], reading: Reading) -> list[Ranked]:
    """What the user asks for outweighs any evidence: their equations, and then a use for most of the names they set."""
    features = features_of(systems, reading)
    ranked = [
        Ranked(found, own, round(WEIGHTS.score(own), 6), _asked(found, reading), 0)
        for found, own in zip(systems, features, strict=True)
    ]
    taken = {place: len(entry.found.keys) for place, entry in enumerate(ranked) if not entry.is_aside}
    most = max(taken.values(), default=0)
    contenders = {place for place in range(len(ranked)) if taken.get(place) == most or 2 * most <= len(reading.given)}
    described = {place for place, found in enumerate(systems) if _is_described(found, reading)}
    for place, entry in enumerate(ranked):
        others = [k for k in rivals_of(entry.found, systems) if k in contenders or place not in contenders]
        # This never changes the order: the user may mean a fuller model, on the paper's values.
        rivals = [features[k] for k in others if k in described or place not in described]
        ranked[place] = replace(entry, confidence=WEIGHTS.confidence(entry.features, rivals))

    def order(place: int) -> tuple[float, ...]:
        entry = ranked[place]
        return (
            -entry.asked[0],
            -entry.asked[1],
            place not in contenders,
            -entry.score,
            len(entry.found.missing),
            not entry.found.relations[0].equation.label,
            not entry.found.relations[0].equation.display,
            *reading.place(entry.found.laws[0]),
        )

    return [ranked[place] for place in sorted(range(len(ranked)), key=order)]


def _is_described(found: Found, reading: Reading) -> bool:
    """Whether the user gives all of its constants and starts, and nothing else."""
    named = {parts_of(key)[0] for key in found.keys}
    return bool(found.orders) and found.keys == reading.given.keys() and {*found.constants, *found.orders} <= named


def rivals_of(found: Found, systems: list[Found]) -> list[int]:
    """The places of the others, but for those that only draw one of its definitions, or are this model again."""
    return [
        place
        for place, other in enumerate(systems)
        if other is not found and not set(other.laws) <= set(found.definitions) and not _is_the_same(found, other)
    ]


def _is_the_same(found: Found, other: Found) -> bool:
    """Whether the other is printed from the same displays, or says the same in other places."""
    own, others = ({law.equation.id for law in system.relations} for system in (found, other))
    return found.form == other.form or (bool(found.orders and other.orders) and len(found.laws) > 1 and own < others)


def _asked(found: Found, reading: Reading) -> tuple[int, int]:
    chosen = {relation.equation.id for relation in reading.relations if reading.is_chosen(relation)}
    is_corrected = any(law.equation.origin == "user" and law.line is None for law in found.relations)
    formula = reading.formula(found.laws[0])
    section = reading.statements.sentence(formula).section.lower() if formula else ""
    is_focused = any(focus.lower() in section for focus in reading.options.focus)
    return len(chosen & found.equation_ids), is_corrected + is_focused
