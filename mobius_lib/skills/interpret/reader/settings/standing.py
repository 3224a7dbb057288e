"""Where a system stands among the others that a paper displays, and so which sentences are about it."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from mobius_lib.artifacts.statements import Statement, distance, paragraph_of
from mobius_lib.maths import forms
from mobius_lib.maths.shapes import nodes

from ...compiler.relations import Relation
from ..found import Found
from ..reading import Reading
from .sides import symbol_of

_NAME_BEFORE = re.compile(r"(?<![\w–-])(?!The |This |Our |These )([\w–-]*[A-Z][\w–-]+)(?:['’]s)?\)? $")
_STEP_SIZES = frozenset(["h", "Delta_t", "dt", "delta_t"])


@dataclass
class _Shown:
    """A sentence that displays rates or steps, or any equation of the subject's."""

    order: int
    letters: set[str] = field(default_factory=set)
    """Those that the rates are of."""
    names: set[str] = field(default_factory=set)
    is_ours: bool = False
    is_a_definition: bool = True


class Standing:
    def __init__(self, found: Found, reading: Reading, equation_ids: set[str], keys: set[str], has_rates: bool) -> None:
        """`keys` are the system's constants and starts."""
        self.found, self.reading, self.statements, self.equation_ids = found, reading, reading.statements, equation_ids
        self._keys, self._has_rates = keys, has_rates
        self.scope = reading.scope(found.laws[0]) if found.laws else ""

    @cached_property
    def _models(self) -> list[_Shown]:
        shown: dict[int, _Shown] = {}
        for relation in self.reading.relations:
            formula = self.statements.by_equation.get(relation.equation.id)
            changing = [node.args[0] for head in (forms.diff, forms.index) for node in nodes(relation.lhs, head)]
            is_ours = relation.equation.id in self.equation_ids
            if formula and (is_ours or (formula.display and changing and not self._is_a_method(relation))):
                model = shown.setdefault(formula.order, _Shown(formula.order))
                model.letters |= self._letters if is_ours else {str(symbol_of(b)).partition("_")[0] for b in changing}
                model.names |= set(relation.names)
                model.is_ours |= is_ours and any(relation.equation.id == r.equation.id for r in self.found.relations)
                model.is_a_definition &= is_ours and not model.is_ours
        return sorted(shown.values(), key=lambda model: model.order)

    def last_shown(self, order: int) -> _Shown | None:
        """The last system up to a sentence, whoever's definitions came since."""
        earlier = self._models[: bisect_right(self._models, order, key=lambda model: model.order)]
        return next((model for model in reversed(earlier) if not model.is_a_definition), None)

    @cached_property
    def is_the_only_model(self) -> bool:
        return all(model.is_ours for model in self._models)

    def is_named_in(self, text: str) -> bool | None:
        """Whether some words call it by name, as "Wilson's model"; False if they name only another; None if none."""
        ours, theirs = (
            {word for model in self._models if self._is_a_form(model) == side for word in self._names(model)}
            for side in (True, False)
        )
        named = self._qualifiers(text)
        return True if named & ours - theirs else False if named & theirs - ours else None

    def _is_a_form(self, model: _Shown) -> bool:
        """Whether it is ours, or has unknowns and constants in common with it."""
        return model.is_ours or bool(model.letters & self._letters and model.names & self._keys)

    def _names(self, model: _Shown) -> set[str]:
        sentence = self.statements.sentences[model.order]
        return set() if model.is_a_definition else self._qualifiers(f"{sentence.section}. {sentence.text}")

    def _qualifiers(self, text: str) -> set[str]:
        """The proper names that stand before "model" and the like."""
        nouns = self.reading.symbols.phrases.pattern("model_noun").finditer(text)
        words = (_NAME_BEFORE.search(text, max(0, noun.start() - 40), noun.start()) for noun in nouns)
        return {re.sub("[–‐]", "-", word[1]).lower() for word in words if word}

    def is_last_shown(self, order: int) -> bool:
        return (model := self.last_shown(order)) is not None and model.is_ours

    def _is_a_method(self, relation: Relation) -> bool:
        """A general form such as y' = f(t, y), or a step that solves one, is no further model."""
        is_discrete = relation.lhs.has(forms.index) or relation.rhs.has(forms.call, forms.index)
        is_a_step = is_discrete and not _STEP_SIZES.isdisjoint(forms.names(relation.rhs))
        is_a_form = relation.rhs.func == forms.call or "\\lim" in relation.statement.latex
        return is_a_form or (is_a_step and self._has_rates)

    @cached_property
    def _letters(self) -> set[str]:
        """A Hamiltonian has no unknowns, and stands for itself."""
        return {name.partition("_")[0] for name in self.found.unknowns} or set(self.found.laws)

    @cached_property
    def well_valued(self) -> set[str]:
        """The paragraphs that give its own names several values."""
        counts = Counter(paragraph_of(value.scope) for value in self.statements.assignments if value.name in self._keys)
        return {paragraph for paragraph, count in counts.items() if count > 1}

    @cached_property
    def _valued_paragraphs(self) -> set[str]:
        """Of those, the ones that display nothing."""
        return self.well_valued - {paragraph_of(f.scope) for f in self.statements.formulae if f.display}

    @cached_property
    def _letters_by_paragraph(self) -> dict[str, set[str]]:
        letters: dict[str, set[str]] = {}
        for model in self._models:
            letters.setdefault(paragraph_of(self.statements.sentences[model.order].scope), set()).update(model.letters)
        return letters

    def shown_before(self, order: int) -> set[str]:
        """The letters of the last system that is displayed up to a sentence."""
        last = bisect_right(self._models, order, key=lambda model: model.order) - 1
        return self._models[last].letters if last >= 0 else set()

    def is_in_force(self, order: int) -> bool:
        """Whether it is the last system shown, or a form of it is."""
        return bool(self.shown_before(order) & self._letters)

    def is_displaced(self, statement: Statement) -> bool:
        """True after a system of other unknowns, to which words that name no symbol then belong."""
        is_apart = distance(statement.scope, self.scope) > 2
        if is_apart and paragraph_of(statement.scope) in self._valued_paragraphs:
            return False
        if is_apart and (letters := self._letters_by_paragraph.get(paragraph_of(statement.scope))):
            return letters.isdisjoint(self._letters)  # Its paragraph may come to its own system only later.
        return not self.is_in_force(statement.order) and len(self.shown_before(statement.order)) > (not is_apart)
