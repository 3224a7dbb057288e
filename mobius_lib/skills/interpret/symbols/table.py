"""The table of a paper's symbols, on its tree of scopes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from mobius_lib import units
from mobius_lib.artifacts.statements import Assignment, Gloss, Stance, Statements, distance, paragraph_of
from mobius_lib.maths import plain
from mobius_lib.maths.names import plain_name

from ..statements.cues import Cues, phrases_pattern
from ..statements.quantities import has_unit, in_si
from ..statements.wording import LONGEST_ITEM
from .descriptions import content_words, name_one_thing
from .members import members_of
from .spellings import generic_spellings, spelling_key
from .standard import Standard, standard_constant

_RUN_ON_SIDE = re.compile(r"(?<![^\s,(;])([A-Za-z]{2,8}) ?= ?$")
_RUN_ON_CELL = re.compile(r"([^\W\d] ?[A-Za-z0-9]{1,7})\t")
_MARKUP = re.compile(r"[$_{}\\]|mathrm|text")
_ASIDES = ("listing", "figure-text", "footnote", "heading")


class Symbols:
    def __init__(self, statements: Statements, rules: dict[str, Any]) -> None:
        self.statements, self.rules, self.phrases = statements, rules, Cues(rules, "phrases")
        self._named: dict[str, list[Assignment]] = defaultdict(list)
        self._spellings: dict[str, dict[str, None]] = defaultdict(dict)
        self._glosses: dict[str, list[Gloss]] = defaultdict(list)
        self._company: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._values: dict[tuple[str, str, frozenset[str], str], list[Assignment]] = {}
        self._nearby: dict[str, str] = {}
        self._described: dict[tuple[str, str], list[Assignment]] = {}
        self._captioned: dict[tuple[str, str], list[Assignment]] = {}
        for assignment in statements.assignments:
            if assignment.name:
                self._named[assignment.name].append(assignment)
                self._spellings[spelling_key(assignment.name)][assignment.name] = None
                self._company[self.set_of(assignment)].add(assignment.name)
        for gloss in statements.glosses:
            self._glosses[gloss.name].append(gloss)

    def glosses(self, name: str, scope: str) -> list[str]:
        """All that the paper calls a symbol, the nearest and most explicit first."""
        return [gloss.phrase for gloss in self._nearest_glosses(name, scope)]

    def gloss(self, name: str, scope: str) -> str:
        return next(self._holding(name, scope), "")

    def meaning(self, name: str, scope: str) -> str:
        """Its gloss, or else what its letter usually stands for."""
        return self.gloss(name, scope) or self.rules.get("usual_meanings", {}).get(re.sub(r"_\d$", "", name), "")

    def description(self, name: str, scope: str) -> str:
        """A gloss that names a quantity, and so is fit to show, or nothing."""
        return next(filter(self.is_a_quantity, self._holding(name, scope)), "")

    def is_a_quantity(self, phrase: str) -> bool:
        return self.phrases.ends("quantity", re.split(" (?:of|due to|per|de|der|del) ", phrase)[0]) is not None

    def _holding(self, name: str, scope: str) -> Iterator[str]:
        is_local = name in ("t", "x", "y", "z")  # These serve many purposes in one paper.
        return (g.phrase for g in self._nearest_glosses(name, scope) if distance(g.scope, scope) <= 2 or not is_local)

    def is_called(self, name: str, cue: str, scope: str) -> bool:
        """By one of the lists under `cues`."""
        return any(Cues(self.rules).has(cue, phrase) for phrase in self.glosses(name, scope)[:3])

    def means(self, name: str, kind: str, scope: str) -> bool:
        """By one of the lists under `phrases`."""
        return any(self.phrases.has(kind, phrase) for phrase in self.glosses(name, scope)[:3])

    def named(self, kind: str, scope: str) -> list[str]:
        """The symbols whose gloss is of a kind, the nearest first."""
        found = [name for name in self._glosses if self.phrases.has(kind, self.gloss(name, scope))]
        return sorted(found, key=lambda name: distance(self._nearest_glosses(name, scope)[0].scope, scope))

    def _nearest_glosses(self, name: str, scope: str) -> list[Gloss]:
        found = self._glosses.get(name, [])
        return sorted(
            found,
            key=lambda gloss: (
                max(distance(gloss.scope, scope), 2),
                not gloss.is_definition,
                distance(gloss.scope, scope),
            ),
        )

    def differ(self, name: str, other: str, scope: str) -> bool:
        """Whether the paper calls both something, and with no word in common."""
        return self.share_no_word(self.glosses(name, scope)[:3], self.glosses(other, scope)[:3])

    def is_reused(self, name: str, first: str, second: str) -> bool:
        """Whether the paragraph at each place calls the letter something, and with no word in common."""
        return self.share_no_word(self.glosses_within(name, first, 1), self.glosses_within(name, second, 1))

    def glosses_within(self, name: str, scope: str, reach: int) -> list[str]:
        return [gloss.phrase for gloss in self._glosses.get(name, []) if distance(gloss.scope, scope) <= reach]

    def share_no_word(self, first: list[str], second: list[str]) -> bool:
        stems = [{word[:5] for phrase in phrases for word in self._words(phrase)} for phrases in (first, second)]
        return all(stems) and not stems[0] & stems[1]

    @cached_property
    def _by_spelling(self) -> dict[str, list[Assignment]]:
        """With those whose left side may be a product or a word, such as gL."""
        found = defaultdict(list)
        for value in filter(_is_given, self.statements.assignments):
            sentence = self.statements.sentence(value)
            # Code's names are whole already, and in `a, b = 1, 2` the b is not the 1's.
            lead = self.statements.lead_in(value)[-40:] if sentence.kind != "listing" else ""
            side = _RUN_ON_SIDE.search(_MARKUP.sub("", lead))
            is_squashed = side and value.name and spelling_key(side[1]) == spelling_key(value.name)
            cell = _RUN_ON_CELL.match(sentence.text) if sentence.kind == "table" and not value.name else None
            run_on = cell[1].replace(" ", "_") if cell else side[1] if side and not is_squashed else None
            for spelling in filter(None, [value.name, run_on]):
                found[spelling].append(value)
        return {name: [value for _, value in own] for name, own in self._members.items() if name} | found

    @cached_property
    def raised(self) -> set[str]:
        """The names with a value whose last label is printed as a power is, such as `k_on_A`."""
        return {
            name
            for name, values in self._named.items()
            if (label := name.rpartition("_")[2]) != "0" and "_" in name
            if any(f"^{{{label}}}" in self.statements.sentence(value).text for value in values[:3])
        }

    @property
    def valued_names(self) -> Collection[str]:
        return self._by_spelling.keys()

    def spelt(self, spelling: str, scope: str) -> list[Assignment]:
        """The values that are given to just these letters, the best first."""
        return self.ranked(self._by_spelling.get(spelling, []), scope)

    @cached_property
    def worded(self) -> list[tuple[Assignment, list[str]]]:
        """The numbers that have words: their own, their symbol's gloss, or in code a name such as growthRate."""
        found = []
        for value in (v for v in self.statements.assignments if _is_given(v) and not (v.name and v.role == "result")):
            name = value.name or ""
            spelt = (
                re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
                if re.match("[a-zA-Z]{4}", name) and not plain_name(f"\\{name.partition('_')[0]}")
                else ""
            )
            words = self._words(value.called or spelt or self.gloss(name, value.scope))
            if words and not self._is_misfit(value, words):
                found.append((value, words))
        return found

    def unit(self, name: str, scope: str) -> str | None:
        return next((value.unit for value in self.values(name, scope) if has_unit(value.unit)), None)

    def standard(self, name: str, scope: str, dimension: units.Dimension | None = None) -> Standard | None:
        if scope not in self._nearby:
            near = (s.text for s in self.statements.sentences if s.kind == "title" or distance(s.scope, scope) <= 3)
            self._nearby[scope] = " ".join(near)
        return standard_constant(name, self.glosses(name, scope), self._nearby[scope], self.phrases, dimension)

    def is_noise(self, name: str, scope: str) -> bool:
        return bool(
            re.fullmatch(r"d[WB](_\w+)?", name)
            or self.noise_gloss(name, scope)
            or name.partition("_")[0] in self._correlated
        )

    def noise_gloss(self, name: str, scope: str) -> str:
        """A noise's components and time steps share its gloss."""
        base = name.partition("_")[0]
        kin = [other for other in self._glosses if other == name or re.fullmatch(rf"{base}(_\w?[tnij]|_[xy])?", other)]
        called = (phrase for other in kin for phrase in self.glosses(other, scope)[:3])
        return next((p for p in called if self.phrases.has("noise", p) and not self.phrases.has("noise_size", p)), "")

    @cached_property
    def _correlated(self) -> set[str]:
        """Letters whose mean product is a delta, or that are drawn from a normal distribution."""
        product = r"\\langle ?(?:\\\w+\{)?\\?([a-zA-Z]+)\b.{0,30}?\1.{0,40}?\\rangle.{0,60}?\\delta"
        drawn = r"^\\?([a-zA-Z]+?)(?:_\{\w+\}|\(t\))?\\sim ?(?:\\mathcal\{N\}|N)(?:\\left)?\("
        latex = (re.sub(r"_(?=\w)", "_ ", formula.latex).replace("_{", " {") for formula in self.statements.formulae)
        found = [re.search(product, text) for text in latex if "\\langle" in text]
        found += [re.search(drawn, formula.latex) for formula in self.statements.formulae]
        # Each oscillator's frequency is drawn only once.
        return {match[1] for match in found if match and not match[0].startswith(("\\omega_{i}", "\\omega_{j}"))}

    def set_of(self, assignment: Assignment) -> tuple[str, str]:
        """Shared by the values of one sentence, one list, or one case of a table."""
        if self.statements.sentence(assignment).kind == "table":
            return paragraph_of(assignment.scope), assignment.case
        return self._lists.get(assignment.order, assignment.scope), assignment.case

    @cached_property
    def _lists(self) -> dict[int, str]:
        """For each of a run of short sentences that all give further names their values, the scope of the first."""
        firsts: dict[int, str] = {}
        first, listed = "", set[str]()
        for sentence in (s for s in self.statements.sentences if s.kind == "paragraph" and len(s.text) > 2):
            values = [value for value in self.statements.values_in(sentence.order) if value.name]
            names = {value.name for value in values if value.name and not value.figures and value.role != "result"}
            if not names or len(sentence.text) > LONGEST_ITEM or any(value.is_case for value in values):
                first = ""
                continue
            if not first or names & listed or distance(first, sentence.scope) > 2:
                first, listed = sentence.scope, set()
            firsts[sentence.order] = first
            listed |= names
        return firsts

    def company(self, assignment: Assignment) -> set[str]:
        """The names of its set."""
        return self._company[self.set_of(assignment)]

    def values(
        self, name: str, scope: str, among: Collection[str] = (), stance: Stance = "asserted"
    ) -> list[Assignment]:
        """The best first. `among` are the other names of its system, which are no spellings of it."""
        key = name, scope, frozenset(among), stance
        if key not in self._values:
            found = (value for value in self.stated(name, scope, among) if value.relation in ("=", "~"))
            self._values[key] = self.ranked([v for v in found if v.stance == stance and not v.is_later], scope, among)
        return list(self._values[key])

    def stated(self, name: str, scope: str, among: Collection[str] = ()) -> list[Assignment]:
        """Of any stance, ranges and bounds included, in reading order."""
        others = [
            other
            for other in self._spellings.get(spelling_key(name), {})
            if other not in self._glosses or name not in self._glosses
        ]
        spellings = [name, *(other for other in [*others, *generic_spellings(name)] if other not in among)]
        lists = [self._named[spelling] for spelling in spellings if spelling in self._named]
        named = next((values for values in lists if any(map(_is_given, values))), lists[0] if lists else [])
        members = [value for heading, value in self._members.get(name, []) if heading not in among]
        if members and not any(v.name == name and _is_given(v) for v in named):
            return members
        generic = (v for other in generic_spellings(name) if other not in among for v in self._named.get(other, []))
        named = [*named, *(value for value in generic if value.figures and value.name != named[0].name)]
        named = [value for value in named if not self._is_namesake(name, scope, value, among)]
        if any(map(_is_given, named)):
            return named + self._in_captions(name, scope, named)
        if (name, scope) not in self._described:
            self._described[name, scope] = self._by_description(name, scope)
        return named + (self._described[name, scope] or self._in_captions(name, scope, named))

    @cached_property
    def _members(self) -> dict[str | None, list[tuple[str, Assignment]]]:
        members = defaultdict(list)
        for heading, value in members_of(self.statements, self.phrases):
            members[value.name].append((heading, value))
        return members

    def _in_captions(self, name: str, scope: str, named: list[Assignment]) -> list[Assignment]:
        """A figure's own value in words: "for a delay of 2 s". It must have the kind of unit that the others have."""
        if (name, scope) not in self._captioned:
            called = self._words(self.gloss(name, scope))
            found = [value for value, words in self._nameless if value.figures and name_one_thing(called, words)]
            rivals = (other for other in self._glosses if other != name) if found else ()
            is_shared = any(name_one_thing(called, self._words(self.gloss(other, scope))) for other in rivals)
            kinds = {units.dimension(value.unit) for value in named}
            figures = {figure for value in named for figure in value.figures}
            found = [value for value in found if not is_shared and figures.isdisjoint(value.figures)]
            found = [v for v in found if not kinds or units.dimension(v.unit) in kinds]
            self._captioned[name, scope] = found or self._by_unit_in_captions(called, figures)
        return self._captioned[name, scope]

    def _by_unit_in_captions(self, called: list[str], figures: set[str]) -> list[Assignment]:
        """From "spectra at 300 K and 400 K", for the paper's one temperature. `figures` have their values already."""
        kinds = (unit for unit, nouns in self.rules.get("measured_in", {}).items() if called and called[0] in nouns)
        unit = next((unit for unit in kinds if unit not in ("m", "s")), None)
        heads = (self._words(glosses[0].phrase)[:1] for glosses in self._glosses.values()) if unit else ()
        if sum(head == called[:1] for head in heads) != 1:
            return []
        bare = (v for v in self.statements.assignments if not v.name and not v.called and v.relation == "=")
        return [
            value
            for value in bare
            if self.statements.sentence(value).kind == "caption" and figures.isdisjoint(value.figures)
            if units.dimension(value.unit) == units.dimension(unit or "")
            if self.phrases.has("held_at", self.statements.sentence(value).text[: value.end])
        ]

    def ranked(self, values: list[Assignment], scope: str, among: Collection[str] = ()) -> list[Assignment]:
        """Values that the paper works with, in the fullest sets, nearest to the scope, come first."""
        repeats = Counter(value.value for value in values)

        def merit(value: Assignment) -> tuple[Any, ...]:
            company = self.company(value)
            count = len(company & set(among) if among else company)
            is_setting = value.role != "result" or value.is_adopted
            kind = self.statements.sentence(value).kind
            # A listing that gives several of the system's names, in its own section, is as good as a table.
            is_aside = kind in _ASIDES and not (kind == "listing" and count > 2 and distance(value.scope, scope) <= 2)
            is_worked_with = is_setting and (value.is_adopted or count > 1)
            nearness = -max(distance(value.scope, scope), 2)
            return (
                not is_aside,
                not value.times,
                is_worked_with,
                nearness,
                kind not in _ASIDES,
                is_setting,
                count,
                value.is_adopted,
                not value.is_case,
                value.relation == "=",
                # Between sets the first wins, so that no run mixes one's x with another's y.
                (value.value != 0, repeats[value.value]) if count < 2 else (True, 0),
            )

        return sorted(values, key=merit, reverse=True)

    def _is_namesake(self, name: str, scope: str, value: Assignment, among: Collection[str]) -> bool:
        """Whether, in another section, the paper calls this letter something else where it gives the value."""
        company = self.company(value)
        if distance(scope, value.scope) <= 2 or len(company & {*among}) > max(1, len(company) / 2):
            return False
        here = [gloss for gloss in self._glosses.get(name, []) if distance(gloss.scope, scope) <= 2]
        there = [gloss for gloss in self._glosses.get(name, []) if distance(gloss.scope, value.scope) <= 2]
        if not any(gloss.is_definition for gloss in here) or not any(gloss.is_definition for gloss in there):
            return False
        stems = [{word[:5] for gloss in side for word in self._words(gloss.phrase)} for side in (here, there)]
        return not stems[0] & stems[1]

    def _words(self, phrase: str) -> list[str]:
        return content_words(phrase, self.rules.get("quantity_names", {}))

    @cached_property
    def _nameless(self) -> list[tuple[Assignment, list[str]]]:
        values = (value for value in self.statements.assignments if not value.name and value.relation in ("=", "~"))
        worded = [(value, self._words(value.called)) for value in values if value.called and value.role != "result"]
        return [(value, words) for value, words in worded if not self._is_misfit(value, words)]

    def _is_misfit(self, value: Assignment, words: list[str]) -> bool:
        """In "the velocity at 10 cm" the number is no velocity."""
        kinds = [unit for unit, nouns in self.rules.get("measured_in", {}).items() if words and words[0] in nouns]
        is_plain = units.dimension(value.unit) in map(units.dimension, ("m", "s"))
        return is_plain and any(
            units.dimension(unit) != units.dimension(value.unit) for unit in kinds if unit not in ("m", "Hz")
        )

    def _by_description(self, name: str, scope: str) -> list[Assignment]:
        """Numbers with no symbol, for the very thing that the paper calls this symbol and no other."""
        gloss = self.meaning(name, scope)
        called = self._words(gloss)
        if not called:
            return []
        found = [value for value, words in self._nameless if name_one_thing(called, words)]
        is_telling = self.gloss(name, scope) or called[1:]
        found = [
            value
            for value in found
            if has_unit(value.unit)
            or (distance(value.scope, scope) <= 2 and is_telling)
            or (value.is_adopted and called[1:] and self._words(value.called) == called)
        ]
        found = found or self._converted(name, gloss, scope) or self._by_kind(called)
        if name[-1] in "12" or any(
            other != name and other not in self._named and name_one_thing(called, self._words(self.gloss(other, scope)))
            for other in self._glosses
        ):
            # "The mass is 2 kg" can't settle both m_1 and m_2, but "both masses are 2 kg" does.
            found = [value for value in found if self.phrases.has("all_alike", self.statements.lead_in(value)[-50:])]
        asserted = {float(f"{in_si(value):.3g}") for value in found if value.stance == "asserted"}
        return found if len(asserted) == 1 else []

    def _converted(self, name: str, gloss: str, scope: str) -> list[Assignment]:
        """An angular frequency from a frequency, a radius from a diameter."""
        for rule in self.rules.get("conversions", []):
            if not phrases_pattern(rule["called"]).search(gloss):
                continue
            given, dimension = phrases_pattern(rule["given"]), units.dimension(rule["unit"])
            near = (
                value
                for value in self.statements.assignments
                if (distance(value.scope, scope) <= 2 or value.is_adopted) and value.role != "result"
            )
            found = [v for v in near if units.dimension(v.unit) == dimension and not self._is_a_kins(name, v)]
            found = [
                value
                for value in found
                if "angular" not in value.called and given.search(f"{value.called} {_called_by_unit(value)}")
            ]
            if converted := [
                _convert(value, rule["value"]) for value in found if value.relation in ("=", "~") and value.value
            ]:
                return converted
        return []

    def _is_a_kins(self, name: str, value: Assignment) -> bool:
        """f_0 goes with omega_0, if the paper has one, and not with omega."""
        stem, mark = name.partition("_")[0], (value.name or "").partition("_")[2]
        is_printed = any(f"{stem}_{{{mark}}}" in formula.latex for formula in self.statements.formulae)
        return is_printed and name != f"{stem}_{mark}"

    def _by_kind(self, called: list[str]) -> list[Assignment]:
        """From "a 650 nm laser", and "all masses and lengths are set to unity"."""
        found = []
        for value in (value for value in self.statements.assignments if not value.name and value.relation == "="):
            text = self.statements.sentence(value).text
            lead = text[max(0, value.start - 90) : value.start]
            is_colour = (
                called == ["wavelength"]
                and value.unit == "nm"
                and self.phrases.has("light", text[max(0, value.start - 20) : value.end + 20])
            )
            is_one = value.value == 1 and value.unit == "1" and re.search(r"\b(?:to be|to|as) \$?$", lead)
            if is_colour or (
                is_one and re.search(rf"(?i)\b(?:all|both|each) [a-z ,]*{re.escape(called[0])}[a-z ,]*\$?$", lead)
            ):
                found.append(value)
        return found


def _is_given(value: Assignment) -> bool:
    return value.stance == "asserted" and value.relation in ("=", "~")


def _called_by_unit(value: Assignment) -> str:
    return "frequency" if re.search("Hz$|rev", value.unit) else ""


def _convert(value: Assignment, formula: str) -> Assignment:
    unit = units.to_si(1, value.unit)[1]
    unit = f"1/({unit})" if formula.endswith("/v") else f"{unit}2" if formula.endswith("v**2") else unit
    number = plain.evaluate(formula, {"v": in_si(value)})
    return value.model_copy(
        update={"value": number, "unit": unit, "derivation": formula.replace("v", f"({value.called})")}
    )
