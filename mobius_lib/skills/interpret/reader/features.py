"""The evidence that a system is the paper's model. Nothing here depends on a symbol's name."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import sympy

from mobius_lib.artifacts.statements import distance
from mobius_lib.maths import forms
from mobius_lib.maths.shapes import bare, is_linear
from mobius_lib.text.glosses import subject_of
from mobius_lib.text.maths import find_maths

from ..compiler.relations import Relation
from .evolving import LOOSE_WORDS
from .found import Found
from .names import given_keys, is_started, needed_names, plainly, stated_values
from .reading import Reading


class Feature(NamedTuple):
    sign: int
    """Which way it may count."""
    says: str


_TIMES = ("t", "tau", "t_prime", "t_bar", "t_tilde", "n")
FEATURES = {
    "system": Feature(0, ""),
    "formula": Feature(-1, "it is only a formula"),
    "field": Feature(1, "it has a domain"),
    "inert": Feature(-1, "its rates don't depend on its unknowns"),
    "scheme": Feature(-1, "it belongs to a numerical method"),
    "defining": Feature(-1, "it only defines a quantity"),
    "general": Feature(-1, "its laws only equate each rate with a name"),
    "timed": Feature(1, "it advances in time"),
    "derived": Feature(-1, "its equations of motion aren't printed"),
    "unplaced": Feature(-1, "nothing says what to draw it against"),
    "tangled": Feature(-1, "an equation of it holds the highest rates of several unknowns"),
    "scattered": Feature(-1, "its equations stand far apart"),
    "late": Feature(-1, "other systems are posed before it"),
    "coupled": Feature(1, "it couples several unknowns"),
    "size": Feature(1, ""),
    "nonlinear": Feature(1, "it is nonlinear, so it needs a simulation"),
    "valued": Feature(1, "the paper gives its constants"),
    "missing": Feature(-1, "some of its constants have no value"),
    "started": Feature(1, "the paper says where it starts"),
    "plotted": Feature(1, "figures are given values of its constants"),
    "sole": Feature(1, "it accounts for all that the paper displays"),
    "shown": Feature(1, "a figure shows its unknowns"),
    "unnumbered": Feature(-1, "it has no number, in a paper that numbers its equations"),
    "method": Feature(-1, "it stands in an appendix or among numerical methods"),
    "inline": Feature(-1, "it is only inline"),
    "cited": Feature(1, "the text refers to it"),
    "solved": Feature(1, "the text says that it is solved"),
    "introduced": Feature(1, "the text introduces it as the model"),
    "scaled": Feature(1, "it is the form that the paper has made dimensionless"),
    "special": Feature(-1, "the text introduces it as a special case"),
    "contained": Feature(-1, "it is part of another system, holds fixed what that lets vary, or is recast as it"),
    "repeated": Feature(1, "the paper prints it again"),
    "taken": Feature(1, "it uses the names that the user set"),
    "idle": Feature(-1, "it lacks names that the user set"),
    "unset": Feature(-1, "the user set only some of what it needs"),
}


def features_of(systems: Sequence[Found], reading: Reading) -> list[dict[str, float]]:
    """A system that is printed several times has the best that can be said of any print."""
    own = [
        {
            "system": 1.0,
            **dict.fromkeys(found.marks, 1.0),
            **_from_structure(found, systems, reading),
            **_from_layout(found, systems, reading),
            **_from_values(found, reading),
            **_from_words(found, reading),
            **_from_user(found, reading),
            **({"late": 0, "special": 0} if any(_drops_inertia(other, found, reading) for other in systems) else {}),
        }
        for found in systems
    ]
    pooled = []
    for found in systems:
        places = [place for place, other in enumerate(systems) if other.form == found.form]
        best = {
            name: (min if feature.sign < 0 else max)(float(own[place].get(name, 0)) for place in places)
            for name, feature in FEATURES.items()
        }
        best["repeated"] = math.log(len({systems[place].relations[0].equation.id for place in places}))
        pooled.append({name: value for name, value in best.items() if value})
    return pooled


def _from_structure(found: Found, others: Sequence[Found], reading: Reading) -> dict[str, float]:
    evolves = bool(found.orders)
    unknowns = {sympy.Symbol(name) for name in (*found.unknowns, *found.aside)}
    rules = [law for cited in found.definitions for law in reading.cited(cited)]
    # A drag |v| x' is nonlinear, though only a definition shows that v varies.
    varies = (law for law in rules if not set(found.unknowns).isdisjoint(needed_names(law.rhs)))
    unknowns |= {sympy.Symbol(name) for law in varies for name in needed_names(law.lhs) if name in found.defined}
    residuals = (plainly(law.lhs - law.rhs).replace(lambda n: n.func == forms.call, bare) for law in found.relations)
    forces = (plainly(law.rhs) for law in rules)
    # L = T - U may stand inline, where T and U are displayed.
    parts = rules if "derived" in found.marks else []
    printed = [*found.relations, *parts]
    displayed = (other for other in others if other.relations[0].equation.display and not other.marks)
    varying = {name for other in displayed for name in other.orders}
    # A method's steps for x and v are no richer than the one law that they solve.
    is_rich = evolves and not ("scheme" in found.marks and any(_is_posed(other) for other in others))
    return {
        "field": found.complete is not None,
        # A wave equation with its conditions is as rich as the pair of first-order laws that it is turned into.
        "coupled": is_rich and (sum(found.orders.values()) if found.posed else len(found.unknowns)) > 1,
        "size": math.log(min(len(found.unknowns), 4)) if is_rich else 0,
        "nonlinear": evolves and not all(is_linear(part, unknowns) for part in (*residuals, *forces)),
        "inline": not any(law.equation.display and law.line is None for law in printed),
        "general": evolves and not found.complete and all(map(_is_general, found.relations)),
        "contained": bool(varying & set(found.constants) - found.keys)
        or _is_torn(found, others)
        or _is_a_term(found, others)
        or _is_recast(found, others, reading),
    }


def _is_general(law: Relation) -> bool:
    """Whether it is v = x', F = m x'' or x' = f(x), which hold of any model."""
    return any(bare(side).is_Symbol for side in plainly(law.sides))


def _is_a_term(found: Found, others: Sequence[Found]) -> bool:
    """Whether it is a formula that only spells out part of a system of rates."""
    whole = (other for other in others if _is_posed(other))
    return "formula" in found.marks and any(set(found.laws) <= set(other.definitions) for other in whole)


def _is_recast(found: Found, others: Sequence[Found], reading: Reading) -> bool:
    """Whether it lacks values because the paper goes on to rewrite it in new constants, and gives those."""
    kin = (other for other in others if _is_posed(other) and other.orders == found.orders and not other.missing)
    later = (other for other in kin if reading.place(other.laws[0]) > reading.place(found.laws[0]))
    is_rescaled = len(found.missing) > 1 and any({*other.constants} - {*found.constants} for other in later)
    return is_rescaled or any(_drops_inertia(found, other, reading) for other in others)


def _drops_inertia(first: Found, second: Found, reading: Reading) -> bool:
    """Whether the second follows as a law of lower order, and is rid of a mass that the paper never gives."""
    is_lower = first.orders.keys() == second.orders.keys() and sum(second.orders.values()) < sum(first.orders.values())
    is_rid = {*second.constants} < {*first.constants} and {*first.constants} - {*second.constants} <= {*first.missing}
    ids = (system.relations[0].equation.id for system in (first, second))
    is_next = is_lower and math.isfinite(reading.words_between(*ids))
    return is_rid and _is_posed(second) and is_next


def _is_torn(found: Found, others: Sequence[Found]) -> bool:
    """Whether it takes only some rows of a display that another system takes more of."""
    rows = Counter(law.equation.id for law in found.relations if law.equation.display)
    theirs = (Counter(law.equation.id for law in other.relations) for other in others if other.orders)
    return bool(found.orders) and any(own[name] > count for own in theirs for name, count in rows.items())


def _from_layout(found: Found, others: Sequence[Found], reading: Reading) -> dict[str, float]:
    """A paper poses its model early and in one piece. What it derives from the model comes later, a step at a time."""
    printed = [law.equation for law in found.relations if law.line is None]
    displays = sorted(dict.fromkeys(equation.id for equation in printed if equation.display), key=reading.place)
    place = reading.place(found.laws[0])
    earlier = {
        other.form: other.laws[0] for other in others if _is_posed(other) and reading.place(other.laws[0]) < place
    }
    return {
        "scattered": math.log1p(sum(reading.words_between(*pair) > LOOSE_WORDS for pair in pairwise(displays))),
        "late": math.log1p(len(set(earlier.values()))) if found.orders or found.complete else 0,
    }


def _is_posed(found: Found) -> bool:
    is_working = found.marks & {"inert", "scheme", "defining", "tangled"}
    return bool(found.orders or found.complete) and not is_working and found.relations[0].equation.display


def _from_values(found: Found, reading: Reading) -> dict[str, float]:
    scope = reading.scope(found.laws[0])
    stated = [values for name in found.constants if (values := stated_values(name, scope, reading))]
    started = [is_started(n, scope, reading) or bool(stated_values(f"{n}_0", scope, reading)) for n in found.orders]
    return {
        "valued": math.log1p(len(stated)),
        "missing": len(found.missing) / max(len(found.constants), len(found.missing), 1),
        "started": sum(started) / len(started) if started and not found.complete else found.posed,
        "plotted": sum(any(value.figures for value in values) for values in stated) / max(len(found.constants), 2),
    }


def _from_words(found: Found, reading: Reading) -> dict[str, float]:
    cues, statements = reading.cues, reading.statements
    lead_in = reading.lead_in(found.laws[0])[-300:]
    laws = {law.equation.id for law in found.relations}
    citing = [sentence for sentence in statements.sentences if laws.intersection(sentence.equations)]
    scope = reading.scope(found.laws[0])
    beside = [s for s in statements.sentences if not s.equations and distance(s.scope, scope) <= 1]
    solving = sum(cues.has("solved", sentence.text) for sentence in citing)
    displays = {equation.id for equation in reading.equations.values() if equation.display}
    formula = reading.formula(found.laws[0])
    section = statements.sentence(formula).section if formula else ""
    return {
        "timed": bool(found.orders)
        and (found.axes[0] in _TIMES or reading.symbols.means(found.axes[0], "time", scope)),
        "shown": bool(_shown(reading).intersection(found.unknowns)),
        "unnumbered": reading.has_numbers and not any(law.equation.label for law in found.relations),
        "method": cues.has("scheme", f"{section} {lead_in[-150:]}") or is_appended(found, reading),
        "sole": bool(displays) and displays <= found.equation_ids,
        "cited": math.log1p(len(citing)),
        "solved": math.log1p(solving + any(cues.has("solved", sentence.text) for sentence in beside)),
        "introduced": cues.has("governing", lead_in),
        "scaled": bool(found.orders) and cues.has("dimensionless", lead_in),
        "special": cues.has("simplified", lead_in),
    }


def is_appended(found: Found, reading: Reading) -> bool:
    return _appendix(reading) <= reading.place(found.laws[0])[0]


@lru_cache(maxsize=1)
def _appendix(reading: Reading) -> float:
    """The sentence at which the appendices begin. Their own sections need not say that they are such."""
    sentences = reading.statements.sentences
    titles = [section.title or "" for section in reading.text.sections]
    opening = next((k for k, title in enumerate(titles) if k > 2 and reading.cues.has("appendix", title)), len(titles))
    inside = set(titles[opening:]) - set(titles[:opening])
    return next((sentence.order for sentence in sentences if sentence.section in inside), math.inf)


@lru_cache(maxsize=1)
def _shown(reading: Reading) -> frozenset[str]:
    """The names that figures are said to plot, or that their captions give no value to."""
    statements = reading.statements
    captions = (sentence for sentence in statements.sentences if sentence.kind == "caption")
    maths = (found.latex for sentence in captions for found in find_maths(sentence.text) if "=" not in found.latex)
    plotted = (name for observation in statements.observations for name in observation.shown)
    return frozenset([*plotted, *filter(None, map(subject_of, maths))])


def _from_user(found: Found, reading: Reading) -> dict[str, float]:
    """Someone who sets many values has most likely set all that their model needs."""
    if not reading.given:
        return {}
    unset = [name for name in found.constants if not given_keys(name, reading)]
    unset += [name for name in found.orders if not any(key.startswith(name) for key in found.keys)]
    return {
        "taken": len(found.keys) / len(reading.given),
        "idle": math.log1p(len(reading.given) - len(found.keys)),
        "unset": math.log1p(len(unset)) * (len(reading.given) > 3),
    }
