"""A found system, with what its equations and glosses show of its names."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

import sympy

from mobius_lib import units
from mobius_lib.artifacts.statements import Assignment, Formula, Sentence, Variation, distance, paragraph_of
from mobius_lib.maths import forms
from mobius_lib.maths.dimensions import Inference, Mismatch, infer_dimensions
from mobius_lib.text.maths import masked

from ...compiler.relations import Relation
from ...statements.quantities import TIME, has_unit
from ...statements.references import whole_figure
from ...symbols.descriptions import content_words, name_one_thing
from ...symbols.spellings import spelling_key
from ..found import Found
from ..reading import Reading
from .sides import Slot, slot_of, symbol_of
from .standing import Standing
from .variants import Terms, factor_of, terms_of, varied_values

LONG_SENTENCE = 150


class Subject:
    def __init__(self, found: Found, reading: Reading) -> None:
        self.found, self.reading = found, reading
        self.statements, self.symbols, self.phrases = reading.statements, reading.symbols, reading.symbols.phrases
        relations = [relation for cited in (*found.laws, *found.definitions) for relation in reading.cited(cited)]
        self.equations = [(relation.lhs, relation.rhs) for relation in relations]
        self.equation_ids = {relation.equation.id for relation in relations}
        self.anchor = reading.formula(found.laws[0]) if found.laws else None
        self.scope = self.anchor.scope if self.anchor else ""
        places = [(relation, reading.formula(relation.equation.id)) for relation in reversed(relations)]
        self._scopes = {name: at.scope for relation, at in places if at and at.display for name in relation.names}
        self._scopes |= dict.fromkeys(relations[0].names if relations else (), self.scope)
        self.axis = found.axes[0] if found.axes else None
        self.names = {*found.constants, *found.unknowns, *found.defined, *found.axes}
        self.outputs = {*found.unknowns, *found.defined, *(f"{name}'" for name in found.unknowns)}
        self._inferred: dict[frozenset[tuple[str, str]], Inference] = {}
        self._values: dict[str, list[Assignment]] = {}
        self.own_keys: set[str] = set()
        """The lines of its `set` that its finder left to us."""
        self.is_timed = self.axis in ("t", "tau", "t_prime") or bool(self.axis and self.means(self.axis, "time"))
        self.is_stepped = bool(found.orders) and self.axis in ("n", "i", "k", "j") and not self._rates

    @cached_property
    def standing(self) -> Standing:
        own = {*self.found.constants, *(slot.key for slot in self.slots)}
        return Standing(self.found, self.reading, self.equation_ids, own, has_rates=bool(self._rates))

    @cached_property
    def displayed(self) -> set[str]:
        """Its own names, and those of every displayed equation that does more than give a value."""
        laws = (r for r in self.reading.relations if r.equation.display and len(r.names) > 1)
        return self.names | {name for law in laws for name in law.names}

    def scope_of(self, name: str) -> str:
        """That of its first equation which uses the name: a definition may stand in another section."""
        return self._scopes.get(name, self.scope)

    def values(self, name: str) -> list[Assignment]:
        """The paper's, the best first. Where it has values of its own, those that follow another system come last."""
        if name not in self._values:
            values = self.symbols.values(name, self.scope_of(name), self.names)
            prose = [value for value in values if self.statements.sentence(value).kind == "paragraph"]
            own = [
                v
                for v in prose
                if self.standing.is_last_shown(v.order) and v.role != "result" and v.value and not v.figures
            ]
            shown = {id(value): self.standing.last_shown(value.order) for value in prose}
            theirs = {key for key, model in shown.items() if model and not model.is_ours and name in model.names}
            if any(paragraph_of(value.scope) in self.standing.well_valued for value in own):
                values.sort(key=lambda value: id(value) in theirs)
            changes = [
                change for change in self.statements.variations if change.figures and self.constant_of(change) == name
            ]
            self._values[name] = values + [value for change in changes for value in varied_values(name, values, change)]
        return self._values[name]

    def constant_of(self, variation: Variation) -> str | None:
        """By its symbol or its gloss, or for damping and drive by the terms that it multiplies."""
        constants = self.found.constants
        if variation.subject in constants:
            return variation.subject
        called = content_words(variation.subject, {})
        # "Damping" is the damping coefficient, but "forcing" is not the forcing frequency.
        sizes = [name for name in constants if self.means(name, "strength") or len(self.gloss(name).split()) == 1]
        named = [name for name in constants if name_one_thing(called, content_words(self.gloss(name), {}))]
        described = named or (self.described(variation.subject, sizes) if len(called) == 1 else [])
        likeliest = sorted(constants, key=lambda name: not self.means(name, "strength"))
        likeliest = [name for name in likeliest if not self.symbols.is_noise(name, self.scope)]
        by_terms = factor_of(self.effect_terms(variation.subject), self._terms, likeliest)
        return by_terms or (described[0] if len(described) == 1 else None)

    def effect_terms(self, words: str) -> Terms:
        """Those of its laws that are its damping, its drive or its noise, if the words name one."""
        unknowns = {*self.found.unknowns, *self.found.defined}
        if words == "noise":
            noises = {name for name in self.found.constants if self.symbols.is_noise(name, self.scope)}
            return [term for term in self._terms if not noises.isdisjoint(forms.names(term))]
        if self.phrases.has("drive", words):
            return [t for t in self._terms if self.axis in forms.names(t) and unknowns.isdisjoint(forms.names(t))]
        speeds = self.speeds if self.phrases.has("damping", words) else []
        powers = ((term, *part.as_base_exp()) for term in self._terms if term.is_Mul for part in term.args)
        return [term for term, base, exponent in powers if slot_of(base) in speeds and exponent.is_positive]

    @cached_property
    def _terms(self) -> Terms:
        return terms_of([(law.lhs, law.rhs) for law in self.found.relations])

    def means(self, name: str, kind: str) -> bool:
        return self.symbols.means(name, kind, self.scope)

    def gloss(self, name: str) -> str:
        return self.symbols.gloss(name, self.scope)

    @cached_property
    def slots(self) -> list[Slot]:
        """A field's starts, and the conditions at a problem's two ends, are its finder's."""
        orders = self.found.orders if len(self.found.axes) == 1 and self.found.complete is None else {}
        return [Slot(name, order) for name in self.found.unknowns for order in range(orders.get(name, 0))]

    @cached_property
    def _rates(self) -> set[sympy.Expr]:
        return {rate for pair in self.equations for side in pair for rate in side.atoms(forms.diff)}

    @cached_property
    def _links(self) -> list[tuple[Slot, Slot]]:
        """Pairs that the paper equates, as `v` and `x'`, or a state's `x_1` and `theta`."""
        pairs = [(slot_of(r.lhs), slot_of(r.rhs)) for r in self.reading.relations if r.sign == "="]
        return [
            (left, right)
            for left, right in pairs
            if left and right and left.name != right.name and not {left.name, right.name} & set(self.found.constants)
            if left.order + right.order == 1 or re.fullmatch(r"[a-z]_\d", left.name)
        ]

    def aliases(self, slot: Slot) -> list[Slot]:
        """The slot, and then its other names."""
        others = [right if left == slot else left for left, right in self._links if slot in (left, right)]
        return list(dict.fromkeys([slot, *(other for other in others if other not in self.slots)]))

    def rate_of(self, name: str) -> Slot | None:
        """The slot that holds a coordinate's velocity."""
        rate = Slot(name, 1)
        linked = [right if left == rate else left for left, right in self._links if rate in (left, right)]
        return next((slot for slot in (rate, *linked) if slot in self.slots), None)

    def slot(self, name: str) -> Slot | None:
        """The one that a name, or another name of it, stands for."""
        return next((slot for slot in self.slots if name in (alias.primed for alias in self.aliases(slot))), None)

    def name_of(self, words: str | None) -> str | None:
        """Its name for the symbol or the phrase that labels a plot."""
        symbol = re.sub(r"\(\w\)$", "", words or "")
        if symbol in self.names or not symbol:
            return symbol or None
        if (rate := symbol.replace("_dot", "", 1)) in self.found.unknowns:
            return f"{rate}'"
        if (self.is_timed or self.is_stepped) and self.phrases.has("time", symbol):
            return self.axis
        called = content_words(symbol, {})
        names = [name for name in sorted(self.names) if name_one_thing(called, content_words(self.gloss(name), {}))]
        return names[0] if len(names) == 1 else None

    def asserted(self, names: Collection[str | None]) -> list[tuple[Formula, Relation]]:
        """The relations that the paper asserts, whose left sides are of these names."""
        return [entry for name in sorted(filter(None, names)) for entry in self._by_left_side.get(name, [])]

    @cached_property
    def _by_left_side(self) -> dict[str, list[tuple[Formula, Relation]]]:
        found = defaultdict(list)
        for relation in self.reading.relations:
            formula, slot = self.statements.by_equation.get(relation.equation.id), slot_of(relation.lhs)
            if formula and slot and formula.stance == "asserted":
                found[slot.name].append((formula, relation))
        return found

    @cached_property
    def vectors(self) -> set[str]:
        return {name for name, entries in self._by_left_side.items() if any(r.lhs.has(forms.vec) for _, r in entries)}

    def described(self, words: str, names: list[str]) -> list[str]:
        """Those whose gloss has the most in common with the words."""
        stems = {word[:5] for word in content_words(words, {})}
        usual = self.symbols.rules.get("usual_unknowns", {}) if {"S", "I"} <= {*self.found.unknowns} else {}
        glosses = {name: content_words(f"{self.gloss(name)} {usual.get(name, '')}", {}) for name in names}
        shared = {name: len(stems & {word[:5] for word in glosses[name]}) for name in names}
        return [name for name, count in shared.items() if count and count == max(shared.values())]

    @cached_property
    def tells_of_unknowns(self) -> set[int]:
        """The sentences that give two or more of its unknowns a start, by what it calls them."""
        told: dict[int, set[str]] = defaultdict(set)
        for condition in (c for c in self.statements.conditions if c.is_cued and c.values):
            if len(names := self.described(f"{condition.called} {condition.words}", self.found.unknowns)) == 1:
                told[condition.order].update(names)
        return {order for order, names in told.items() if len(names) > 1}

    @cached_property
    def speeds(self) -> list[Slot]:
        return [slot for slot in self.slots if self.is_velocity(slot)]

    @cached_property
    def places(self) -> list[Slot]:
        return [slot for slot in self.slots if not slot.order and slot not in self.speeds]

    def is_velocity(self, slot: Slot) -> bool:
        if slot.order:
            return slot.order == 1 and not self.is_stepped
        is_a_rate = any(self.rate_of(name) == slot for name in self.found.unknowns)
        is_named_so = re.fullmatch(r"v(_[xyz])?|omega", slot.name) and not self.gloss(slot.name)
        return is_a_rate or bool(is_named_so) or self.means(slot.name, "velocity")

    def is_angular(self, slot: Slot) -> bool:
        if self.means(slot.name, "angle") or "angular" in self.gloss(slot.name):
            return True
        sines = (sine for pair in self.equations for side in pair for sine in side.atoms(sympy.sin, sympy.cos))
        in_a_sine = any(str(symbol_of(sine.args[0])) == slot.name for sine in sines)
        return in_a_sine or (slot.name.startswith(("theta", "phi", "omega")) and not self.gloss(slot.name))

    def upright(self, slots: list[Slot]) -> Slot | None:
        """Of coordinates, or of their velocities, the vertical one."""
        called = [slot for slot in slots if self.means(slot.name, "upright")]
        lettered = sorted((slot for slot in slots if re.search(r"(?:^|_)[hyz]$", slot.name)), reverse=True)
        only = [slot for slot in slots if len(slots) == 1 and not self.means(slot.name, "downward")]
        return next(iter(called or lettered or only), None)

    def infer(self, known: Mapping[str, str]) -> Inference:
        """What the equations make of these units."""
        key = frozenset(known.items())
        if key not in self._inferred:
            self._inferred[key] = self._infer(known)
        return self._inferred[key]

    def misfits(self, known: Mapping[str, str]) -> list[Mismatch]:
        """The terms that don't balance, if the numbers in the equations are pure."""
        return self._infer(known, loose=False).mismatches

    def _infer(self, known: Mapping[str, str], loose: bool = True) -> Inference:
        dimensions = {name: size for name, unit in known.items() if (size := units.dimension(unit)) is not None}
        axis = self.axis if self.is_timed and self.axis and TIME else None
        marks = dict.fromkeys((forms.DOT, forms.PRIME), sympy.Symbol(self.axis or "t"))
        equations = [(lhs.xreplace(marks), rhs.xreplace(marks)) for lhs, rhs in self.equations]
        return infer_dimensions(equations, ({axis: TIME} if axis and TIME else {}) | dimensions, loose=loose)

    @cached_property
    def is_a_replication(self) -> bool:
        return any(self.phrases.has("replication", sentence.text) for sentence in self.statements.sentences)

    def about(self, figure: str) -> list[Sentence]:
        """A figure's own sentences, and those that cite it."""
        return self._about.get(figure, [])

    @cached_property
    def _about(self) -> dict[str, list[Sentence]]:
        about = defaultdict(list)
        for sentence in self.statements.sentences:
            cited = {whole_figure(entry.label) for entry in sentence.references if not entry.is_loan}
            for figure in filter(None, cited | {sentence.figure}):
                about[figure].append(sentence)
        return about

    def presentation(self, figure: str) -> Sentence | None:
        """The first sentence of the text that cites it, or else its caption."""
        return min(self.about(figure), key=lambda sentence: sentence.figure is not None, default=None)

    def _company(self, value: Assignment) -> int:
        """How many of its names are given values together with this one."""
        return len(self.symbols.company(value) & {*self.names, *(slot.key for slot in self.slots)})

    def is_in_company(self, value: Assignment) -> bool:
        return self._company(value) > 0

    def is_worked_with(self, value: Assignment) -> bool:
        is_stated = value.is_adopted or (self._company(value) > 1 and value.role != "result")
        kind = self.statements.sentence(value).kind
        return kind == "heading" or (is_stated and kind in ("paragraph", "table"))

    def is_in_passing(self, value: Assignment) -> bool:
        """Whether a number for one of its letters may well be a limit, a threshold or another thing of that name."""
        sentence = self.statements.sentence(value)
        if sentence.kind not in ("paragraph", "listing") or value.name not in self.found.constants:
            return False
        is_alone, is_far = self._company(value) < 2, distance(value.scope, self.scope_of(value.name)) > 2
        if self.is_a_namesake(value):
            return True
        if sentence.kind == "listing":
            return self._is_of_other_code(value, is_far)
        if value.is_adopted:
            return False
        if is_alone and not value.value and len(sentence.text) >= LONG_SENTENCE:
            return True
        numbers = {other.value for other in self.values(value.name)}
        if len(numbers) > 1 and self.phrases.opens("illustration", sentence.text):
            return True
        called = [value.called, *self.symbols.glosses_within(value.name, value.scope, 1)]
        is_described = any(map(self.symbols.is_a_quantity, called))
        is_borne_out = value.is_case or has_unit(value.unit) or is_described or len(self.found.constants) == 1
        return is_far and (value.role == "result" or (is_alone and (len(numbers) > 1 or not is_borne_out)))

    def is_a_namesake(self, value: Assignment) -> bool:
        """Whether its own words make it a count, a threshold, or something that the system's letter is not."""
        name, sentence = value.name or "", self.statements.sentence(value)
        if name not in self.found.constants or distance(value.scope, self.scope_of(name)) <= 2:
            return False
        glosses = self.symbols.glosses_within(name, self.scope_of(name), 2)
        words = masked(sentence.text, " ") if sentence.kind == "paragraph" else ""
        is_a_count = self.phrases.opens("counted", words[value.start :].lstrip(" -0123456789"))
        is_a_count = is_a_count or self.phrases.ends("counted", value.called)
        if is_a_count and not any(self.phrases.has("counted", gloss) for gloss in glosses):
            return True
        if sentence.kind == "listing" or len({v.name for v in self.statements.values_in(value.order)} & self.names) > 1:
            return False
        called = (g.phrase for g in self.statements.glosses if (g.name, g.order) == (name, value.order))
        own = list(filter(self.symbols.is_a_quantity, [value.called, *called]))
        return bool(self.phrases.ends("critical_at", words[: value.start])) or self.symbols.share_no_word(glosses, own)

    def _is_of_other_code(self, value: Assignment, is_far: bool) -> bool:
        """A counter or a running sum is no constant. Code that shares one letter, and lacks the rest, is another's."""
        name, code = re.escape(value.name or ""), self.statements.sentence(value).text
        if value.value in (0, 1) and re.search(rf"\b{name} *(?:\+=|\+\+|= *{name} *\+)", code):
            return True
        spellings = set(map(spelling_key, self.symbols.company(value)))
        is_alone = len(spellings & set(map(spelling_key, self.names))) < 2 < len(spellings)
        return is_alone and is_far and len(self.found.missing) > 1

    @cached_property
    def fixed(self) -> dict[str, set[str]]:
        """The names that it defines from constants alone, each with the names in its definition."""
        rules = [(set(forms.names(lhs)), set(forms.names(lhs)) | set(forms.names(rhs))) for lhs, rhs in self.equations]
        varying = {*self.found.unknowns, *self.found.axes}
        for _ in rules:
            varying |= {name for left, names in rules if names & varying for name in left & self.found.defined}
        return {name: names - {name} for left, names in rules for name in (left & self.found.defined) - varying}
