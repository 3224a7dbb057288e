"""The paper's likeliest number for a constant or a start that it doesn't give outright. Each is marked as our guess."""

import re
from collections.abc import Iterator
from functools import lru_cache

import sympy

from mobius_lib import units
from mobius_lib.artifacts.recipe import Line
from mobius_lib.artifacts.statements import Assignment, Stance, Statement, distance
from mobius_lib.maths.latex.vocabulary import GREEK

from ...statements.quantities import has_unit, written
from ...symbols.descriptions import content_words, overlap
from ...symbols.spellings import initial_spellings, rate_spellings, resemblance, spelling_key
from .draft import Draft, Offer, derived, guessed, line_of, said
from .sides import Slot
from .subject import Subject
from .vantage import Tier
from .variants import varied_values

_ORDINALS = ("first", "second", "third", "fourth")

Hint = tuple[Assignment, str]
"""A value, and why it may be the one."""


def guess_constant(draft: Draft, name: str, dimension: units.Dimension | None) -> None:
    """`dimension` is what the equations force on it."""
    if line := _as_the_unit(draft, name) or _as_the_total(draft, name):
        draft.set[name] = line
        return
    for hints in (_respelt, _ranges, _described, _with_letters, _of_all, _unasserted, _anywhere, _absent):
        for value, reason in hints(draft, name):
            fits = dimension is None or not has_unit(value.unit) or units.dimension(value.unit) == dimension
            if fits and not value.times:
                line = line_of(value) if value.upper is None else said(written(value.upper, value.unit), value)
                draft.set[name] = guessed(line, reason)
                return


def respelt_values(draft: Draft, key: str) -> list[Assignment]:
    """Those of a constant or a start under another spelling, each of which may be a run."""
    is_valued = bool(draft.subject.values(key))
    hints = _respelt(draft, key, least=2 if key.endswith(")") else 1)
    return [value for value, _ in hints if not value.times and (value.figures or not is_valued)]


def follow_respelt(draft: Draft) -> None:
    """A figure "for I = 2" is not run on the usual I_app, nor on another figure's."""
    tier = draft.vantage.tier
    for key, taken in list(draft.taken.items()) if draft.vantage.figure else ():
        for value, reason in _respelt(draft, key, least=2 if key.endswith(")") else 1):
            is_alike = isinstance(taken, Assignment) and units.dimension(taken.unit) == units.dimension(value.unit)
            if is_alike and not value.times and tier(value) <= Tier.FIGURE < tier(taken):
                draft.write(key, guessed(line_of(value), reason), value)
                break


def guess_start(draft: Draft, slot: Slot) -> Offer | None:
    subject = draft.subject
    marked = [slot.key, *initial_spellings(*slot)[:1]]
    hints = [hint for name in marked for hint in _respelt(draft, name, least=2)]
    stances: list[Stance] = ["hypothetical", "cited"] if subject.is_a_replication else ["hypothetical"]
    supposed = (
        value
        for name in (*marked, *rate_spellings(*slot))
        for stance in stances
        for value in subject.symbols.values(name, subject.scope, subject.names, stance)
        if value.name == slot.key or (value.name and value.is_initial)
    )
    hints += [(value, "the paper only supposes this start, or credits it to others") for value in supposed]
    hints += _described(draft, slot.name, is_start=True) if not slot.order else []
    if not slot.order and f"{slot.name}_1" not in subject.displayed and not draft.values(f"{slot.name}_2"):
        firsts = _hints(draft, f"{slot.name}_1", "the paper counts its steps from 1")
        hints += [hint for hint in firsts if hint[0].is_initial]
    hints += _coded(draft, slot)
    hints += _in_a_state(draft, slot)
    offers = (Offer(value, guessed(line_of(value), reason)) for value, reason in hints if not value.times)
    return next(offers, None) or _from_an_array(draft, slot)


def _in_a_state(draft: Draft, slot: Slot) -> Iterator[Hint]:
    """A table or a sentence that gives every unknown a number, and doesn't speak of a steady state."""
    subject = draft.subject
    for value in draft.values(slot.primed) if len(subject.found.unknowns) > 1 else ():
        is_whole = subject.symbols.company(value) >= {*subject.found.unknowns}
        if is_whole and value.value and not subject.phrases.has("not_a_start", subject.statements.sentence(value).text):
            yield value, "the paper doesn't say outright that this is the start"


def _coded(draft: Draft, slot: Slot) -> Iterator[Hint]:
    """A listing's `THETA1 = 2`, `th0 = 2`, `init_x = 2` or `xinit = 2`, if it gives one number. Its h is a step."""
    subject = draft.subject
    own = slot.name.replace("_", "").lower()
    short = f"|{own[:2]}(?:0|init)" if slot.name in GREEK else ""
    spelt = re.compile(rf"(?:init(?:ial)?|start)?{own}(?:0|init(?:ial)?|start)?{short}")
    names = [name for name in subject.symbols.valued_names if spelt.fullmatch(name.replace("_", "").lower())]
    names = [name for name in names if name == slot.name != "h" or (name not in subject.displayed and len(name) > 1)]
    values = [value for name in names for value in subject.symbols.spelt(name, subject.scope)]
    values = [value for value in values if subject.statements.sentence(value).kind == "listing"]
    if not slot.order and len({value.value for value in values}) == 1:
        yield values[0], "the paper's code gives this"


def _from_an_array(draft: Draft, slot: Slot) -> Offer | None:
    """Its places are taken in the order of the equations. Of several second-order ones, the order is open."""
    subject = draft.subject
    arrays = [c for c in subject.statements.conditions if subject.statements.sentence(c).kind == "listing"]
    arrays = [c for c in arrays if len(c.values) == len(subject.slots) and not subject.standing.is_displaced(c)]
    if not arrays or (len(subject.found.unknowns) > 1 and any(other.order for other in subject.slots)):
        return None
    line = said(arrays[0].values[subject.slots.index(slot)], arrays[0])
    return Offer(arrays[0], guessed(line, "the paper's code lists the starts, perhaps in this order"))


def _as_the_unit(draft: Draft, name: str) -> Line | None:
    multiples = [value for value in draft.taken.values() if getattr(value, "times", None) == name]
    is_bare = not draft.units() and any(getattr(value, "value", 1) != 1 for value in multiples)
    if len(multiples) > 2 or is_bare:
        return guessed(said("1", multiples[0]), "the paper gives other values only in units of it")
    return None


def _as_the_total(draft: Draft, name: str) -> Line | None:
    """An epidemic's N, from the starts of its compartments."""
    keys = [slot.key for slot in draft.subject.slots if slot.key in draft.taken]
    if name != "N" or not {"S(0)", "I(0)"} <= {*keys} or any(re.search(r"\bN\b", draft.set[key].text) for key in keys):
        return None
    line = derived(" + ".join(draft.set[key].text for key in keys), draft.taken["S(0)"].source, "")
    return guessed(line, "the population is taken as the sum of its compartments")


def _respelt(draft: Draft, name: str, least: int = 1) -> Iterator[Hint]:
    subject = draft.subject
    other, like = _other_spelling(subject, name)
    for value, reason in _hints(draft, other, f"the paper gives {other}, which this model lacks") * (like >= least):
        if like > 1 or value.figures or distance(value.scope, subject.scope) <= 2 or _is_among_ours(value, subject):
            yield value, reason
    if subject.values(name):
        return
    base, _, index = name.partition("_")
    if index in ("1", "2", "3") and (part := f"{base}_{'xyz'[int(index) - 1]}") not in subject.displayed:
        yield from _hints(draft, part, f"the paper lists the values of {base}") if base not in subject.displayed else ()
    for shared in _shared_spellings(name, subject):
        yield from (hint for hint in _hints(draft, shared, f"the paper gives only {shared}") if hint[0].value)


def _shared_spellings(name: str, subject: Subject) -> list[str]:
    """Like parts are often given one value: as m for m_1 and m_2, as τ_{E,I}, or as w_{ij} for every weight."""
    base, _, label = name.partition("_")
    labels = [other[len(base) + 1 :] for other in subject.found.constants if other.startswith(f"{base}_")]
    labels = [other for other in labels if len(other) == len(label) and not subject.values(f"{base}_{other}")]
    if label in ("", "0") or not (label.isdigit() or len(labels) > 1):
        return []
    marks = ["", "ijk"[: len(label)], "".join(labels), "".join(labels[::-1])]
    return [spelling for mark in marks if (spelling := f"{base}_{mark}".rstrip("_")) not in subject.displayed]


def _is_among_ours(value: Assignment, subject: Subject) -> bool:
    """Whether its set gives a value to another of the system's names, however it spells that."""
    others = subject.symbols.company(value) - {value.name}
    alike = sum(any(resemblance(name, other) for other in others) for name in subject.found.constants)
    return subject.is_in_company(value) or alike > 1


@lru_cache(maxsize=512)
def _other_spelling(subject: Subject, name: str) -> tuple[str, int]:
    """C_m for C, or V_leak for V_l, and how alike they are. No other name of ours may be as like it.

    No equation may have a use for it either, unless the paper calls the two alike.
    """
    symbols, scope = subject.symbols, subject.scope
    used = {spelling_key(other) for other in subject.displayed if other != name}
    likes: dict[str, int] = {}
    for other in (other for other in symbols.valued_names if other != name and other not in subject.names):
        if (like := resemblance(name, other)) and not symbols.differ(name, other, scope):
            is_idle = other not in subject.displayed and ("_" in other or spelling_key(other) not in used)
            is_a_synonym = (
                "_" not in other and subject.gloss(name) and subject.gloss(other) and not subject.values(name)
            )
            likes |= {other: like} if is_idle or is_a_synonym else {}
    best = [other for other, like in likes.items() if like == max(likes.values())]
    if len(best) != 1 or any(len(relation.names) > 1 for _, relation in subject.asserted(best)):
        return "", 0  # With a formula, it is a quantity of its own.
    like, others = likes[best[0]], (ours for ours in subject.found.constants if ours != name)
    rivals = [ours for ours in others if resemblance(ours, best[0]) >= like]
    is_free = all(subject.values(ours) and subject.values(name) == [] and "_" in best[0] for ours in rivals)
    return (best[0], like) if is_free else ("", 0)


def _hints(draft: Draft, spelling: str, reason: str) -> list[Hint]:
    values = draft.vantage.by_tier(draft.subject.symbols.spelt(spelling, draft.subject.scope))
    is_tabled = (draft.subject.statements.sentence(value).kind == "table" for value in values)
    return [(v, reason) for v, tabled in zip(values, is_tabled, strict=True) if not (tabled and v.role == "result")]


def _ranges(draft: Draft, name: str) -> Iterator[Hint]:
    subject = draft.subject
    ranges = [value for value in subject.symbols.stated(name, subject.scope, subject.names) if value.upper is not None]
    ranges = sorted(draft.vantage.by_tier(ranges), key=lambda value: value.role != "parameter")
    return ((value, "the paper gives only a range, and this is its end") for value in ranges)


def _described(draft: Draft, name: str, is_start: bool = False) -> Iterator[Hint]:
    """A number whose words fit this name's gloss best. Names that share a gloss share such numbers out."""
    subject, synonyms = draft.subject, draft.subject.symbols.rules.get("quantity_names", {})
    rivals = subject.found.unknowns if is_start else [*subject.names]
    glosses = {
        other: content_words(subject.symbols.meaning(other, subject.scope), synonyms) for other in (name, *rivals)
    }
    found = []
    for value, words in subject.symbols.worded if glosses[name] else ():
        is_of_the_start = value.is_initial and ("initial" in words or "starting" in words or value.case == "")
        words = [word for word in words if word not in ("initial", "starting")] if is_start else words
        if (is_start and not is_of_the_start) or not (fit := overlap(glosses[name], words)):
            continue
        peers = sorted(other for other, gloss in glosses.items() if overlap(gloss, words) >= fit)
        is_free = value.name not in subject.displayed and not draft.has_taken(value)
        if is_free and (peers == [name] or name in _owners(value, peers, subject)):
            found.append((fit, value))
    ranked = [
        v for _, v in sorted(found, key=lambda pair: (pair[1].role == "result", -pair[0], not pair[1].is_adopted))
    ]
    # What the paper calls a constant can hardly be a result of its model, wherever it stands, if it has one value.
    is_sole = len({value.value for value in ranked}) == 1 and not is_start
    for value in draft.vantage.by_tier(ranked):
        is_near = value.is_adopted or value.figures or is_start or distance(value.scope, subject.scope) <= 3
        if (is_near and value.role != "result") or value.figures or is_sole:
            yield value, f'the paper gives this for "{value.called or value.name}"'


def _owners(value: Assignment, peers: list[str], subject: Subject) -> list[str]:
    """Of m_1 and m_2, whose is "the second mass", or "both masses", or each of "the masses are 2 and 3"."""
    if len({name.partition("_")[0] for name in peers}) > 1:
        return []
    if counted := [at for at, word in enumerate(_ORDINALS) if word in value.called.split()]:
        return peers[counted[0] : counted[0] + 1]
    listed = [other for other in subject.statements.values_in(value.order) if other.called == value.called]
    if len(listed) == len(peers):
        return [name for name, other in zip(peers, listed, strict=True) if other is value]
    return peers if subject.phrases.has("all_alike", subject.statements.lead_in(value)[-50:]) else []


def _absent(draft: Draft, name: str) -> Iterator[Hint]:
    """From "we neglect damping", where the paper never gives the damping a size."""
    for variation in draft.vantage.by_tier(draft.subject.statements.variations):
        if not variation.factor and not variation.is_compared and draft.subject.constant_of(variation) == name:
            yield from ((value, "the paper does without it") for value in varied_values(name, [], variation))


def _with_letters(draft: Draft, name: str) -> Iterator[Hint]:
    """From B = 96.5 u/(μs e), whose unit is set as a formula in letters that have no values."""
    subject = draft.subject
    for formula, relation in subject.asserted([name]):
        size, rest = relation.rhs.as_coeff_Mul()
        letters = [factor.as_base_exp()[0] for factor in sympy.Mul.make_args(rest)]
        are_idle = all(letter.is_Symbol and not subject.values(letter.name) for letter in letters)
        is_measured = relation.sign == "=" and re.search(r"\d\.\d|10\^", relation.statement.latex) and size != 1
        if is_measured and are_idle and str(relation.lhs) == name:
            place = {field: getattr(formula, field) for field in Statement.model_fields}
            yield Assignment(**place, name=name, value=float(size)), "the letters after it are taken for its unit"


def _of_all(draft: Draft, name: str) -> Iterator[Hint]:
    """From "all other parameters are set to 1"."""
    subject = draft.subject
    for value in draft.vantage.by_tier(v for v in subject.statements.assignments if not v.name and v.relation == "="):
        if subject.phrases.ends("all_parameters", subject.statements.lead_in(value).rstrip("$")[-80:]):
            yield value, "the paper gives this to all of its other parameters"


def _anywhere(draft: Draft, name: str) -> Iterator[Hint]:
    """Last, a number that it has only later in a run, or that the paper gives to a_0 for a, or to a for a_0."""
    subject = draft.subject
    later = (value for value in subject.symbols.stated(name, subject.scope, subject.names) if value.is_later)
    yield from ((value, "the paper gives it only for a later time") for value in draft.vantage.by_tier(later))
    other = name.removesuffix("_0") if name.endswith("_0") else f"{name}_0"
    if other not in subject.displayed and not subject.symbols.differ(name, other, subject.scope):
        hints = _hints(draft, other, f"the paper gives {other}, which this model lacks")
        yield from (hint for hint in hints if subject.is_in_company(hint[0]))


def _unasserted(draft: Draft, name: str) -> Iterator[Hint]:
    """Far from the system, only one of a set. A zero is most often a limit."""
    subject = draft.subject
    for stance, reason in (
        ("hypothetical", "the paper only supposes this value"),
        ("cited", "the paper gives only another work's value"),
    ):
        for value in subject.symbols.values(name, subject.scope, subject.names, stance):  # type: ignore[arg-type]
            is_of_a_set = len(subject.symbols.company(value) & subject.names) > 1
            is_near = (
                distance(value.scope, subject.scope) <= 3 if stance == "hypothetical" else subject.is_a_replication
            )
            if (value.value or stance == "cited") and (is_of_a_set or is_near):
                yield value, reason
