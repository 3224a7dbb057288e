"""Everything known of one paper before any system is chosen."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from mobius_lib import units
from mobius_lib.artifacts.claims import Claims
from mobius_lib.artifacts.labels import TYPED, is_latex
from mobius_lib.artifacts.options import Options
from mobius_lib.artifacts.paper import Equation, Paper, TextBody
from mobius_lib.artifacts.plots import Plots
from mobius_lib.artifacts.recipe import Line
from mobius_lib.artifacts.statements import Formula, Statements, distance
from mobius_lib.prompts import Skill
from mobius_lib.text.maths import find_maths, masked
from mobius_lib.text.typed import plain_key

from ..compiler.catalogue import Catalogue
from ..compiler.errors import RecipeError
from ..compiler.relations import Relation
from ..recipe.files import users_recipe
from ..statements import read_statements
from ..statements.cues import Cues
from ..symbols import Symbols
from .cases import with_worded_cases
from .labels import with_each_label
from .states import with_state_rows

MAX_BETWEEN = 12
"""Sentences. Equations that are further apart never stand together."""
MAX_INLINE = 1200
"""How many inline relations are read. The displays are all read."""
_WORD = re.compile(r"(?<![a-zA-Z\\])(?<!_\{)[a-zA-Z]{2,}\d?(?![a-zA-Z_])")
_A_FUNCTION = re.compile(r" (?:\w+ ){1,4}(?:Heaviside|(?:(?:unit-)?step|logistic|sigmoid(?:al)?|activation) function)")


class Reading:
    def __init__(
        self,
        paper: Paper,
        text: TextBody,
        claims: Claims,
        options: Options,
        skill: Skill,
        plots: Plots | None = None,
        statements: Statements | None = None,
    ) -> None:
        self.paper, self.text, self.claims, self.options, self.rules = paper, text, claims, options, skill.rules
        self.cues = Cues(self.rules)
        self.warnings: list[str] = []
        self.answers: dict[tuple[str, str, str], Any] = {}
        """To questions about a name in a scope, which every system asks again."""
        self._numbered: dict[str, str] = {}
        self._word_starts: dict[int, list[int]] = {}
        self.names_settled = 0
        """The measure of the search's work."""
        self.user = user = users_recipe(options)
        self.statements = statements or read_statements(paper, text, claims, self.rules, plots)
        self.symbols = Symbols(self.statements, self.rules)
        inline = [latex for sentence in self.statements.sentences for latex in _inline_maths(sentence.text)]
        self.given = {plain_key(key): line.text for key, line in (user.vary | user.set).items()}
        """The user's values, by name as `--set` takes it."""
        equations = with_state_rows(with_worded_cases(list(self._equations()), self.statements), self.statements)
        runs = [*user.systems.values(), *user.experiments.values()]
        # Our own guesses, copied back, say nothing of the notation.
        stated = (key for run in runs for key, line in run.set.items() if line.origin != "default")
        keys = {*self.given, *map(plain_key, stated)}
        equations = with_each_label(equations, self.statements, {key.partition("(")[0] for key in keys})
        keys |= {*self._valued_wholes(), *self.symbols.raised}
        self.catalogue = Catalogue(equations, user.replace, inline, keys)
        self.equations = self.catalogue.equations
        self.picked = [line for line in user.equations if not is_latex(line.text)]
        for line in (line for line in self.picked if all(e.label != line.text for e in paper.equations)):
            if told := next((text for text in paper.warnings if text.startswith(f"Equation {line.text} on ")), None):
                raise RecipeError(told, line)
        self.chosen = {e.id for line in self.picked for e in self.catalogue.named(line.text.partition("#")[0], line)}
        """The ids of the equations that `--equations` names."""
        self.added = [line for line in (*user.equations, *user.add) if is_latex(line.text)]
        self.is_led = bool(user.equations)
        """Whether only the user's equations may be a system's laws."""

    def _equations(self) -> Iterator[Equation]:
        """The paper's, and the inline relations that `paper.json` doesn't list."""
        formulae, listed = self.statements.by_equation, {equation.id: equation for equation in self.paper.equations}
        for equation in self.paper.equations:
            formula = formulae.get(equation.id)
            yield equation.model_copy(update={"latex": _with_unit(formula)}) if formula and formula.unit else equation
        is_scanned = any(equation.origin == "ocr" for equation in self.paper.equations)
        for name, formula in formulae.items():
            if name not in listed:
                yield Equation(
                    id=name, latex=_with_unit(formula), display=False, page=formula.source.page, confidence=1,
                    bbox=formula.source.bbox or (0, 0, 0, 0), origin="ocr" if is_scanned else "glyphs",
                )  # fmt: skip

    def _valued_wholes(self) -> set[str]:
        """What a number shows to be one name, as a user's would: a mass flow m_dot beside m, or a word such as gmax."""
        valued = {value.name for value in self.statements.assignments if value.name}
        words = {
            word
            for formula in self.statements.formulae
            for word in (_WORD.findall(formula.latex) if formula.display else ())
            if len(word) > 3 or "\\cdot" in formula.latex
        }
        rates = {name for name in valued if "_dot" in name and name.replace("_dot", "") in valued}
        return rates | {word for word in words & valued if not valued.issuperset(word)}

    @cached_property
    def relations(self) -> list[Relation]:
        """In reading order, and then those that the user adds. What OCR read counts only once the user names it."""
        equations = sorted(self.equations.values(), key=lambda equation: self.place(equation.id))
        surplus = {equation.id for equation in [e for e in equations if not e.display][MAX_INLINE:]}
        read = (e for e in equations if e.id in self.chosen or (e.origin != "ocr" and e.id not in surplus))
        return [*(r for equation in read for r in self.catalogue.relations(equation)), *self._added]

    @cached_property
    def _added(self) -> list[Relation]:
        return self.catalogue.cited(self.added)

    @cached_property
    def _picked(self) -> set[str]:
        parts = [line for line in self.picked if "#" in line.text]
        partial = {relation.equation.id for relation in self.catalogue.cited(parts)}
        return (self.chosen - partial) | {relation.citation for relation in self.catalogue.cited(parts)}

    def is_chosen(self, relation: Relation) -> bool:
        """Whether `--equations` names it, or the user adds it."""
        is_added = relation.line is not None and relation.line.origin == "user"
        return is_added or not self._picked.isdisjoint((relation.equation.id, relation.citation))

    def is_asserted(self, relation: Relation) -> bool:
        """Not if it is inline and denied or given up, unless the user chose it."""
        formula = self.statements.by_equation.get(relation.equation.id)
        is_withdrawn = formula is not None and not formula.display and formula.stance in ("denied", "superseded")
        return not is_withdrawn or self.is_chosen(relation)

    def may_lead(self, equation_id: str) -> bool:
        """Whether a system may be built around it."""
        return not self.is_led or equation_id in self.chosen or equation_id not in self.equations

    def cite(self, relation: Relation) -> str:
        """As `Found.laws` takes it."""
        return relation.line.text if relation.line and is_latex(relation.line.text) else relation.citation

    def cited(self, citation: str) -> list[Relation]:
        """The relations that a number, an id, `7#2` or LaTeX stands for."""
        if citation not in self._cited:
            self._cited[citation] = self.catalogue.cited([Line(text=citation, origin="derived")])
        return self._cited[citation]

    def typed(self, line: Line) -> Relation:
        """An equation that the paper gives only in words."""
        self._cited[line.text] = self.catalogue.cited([line])
        return self._cited[line.text][0]

    @cached_property
    def _cited(self) -> dict[str, list[Relation]]:
        cited: dict[str, list[Relation]] = defaultdict(list)
        for relation in self.relations:
            for name in {relation.equation.id, self.cite(relation)}:
                cited[name].append(relation)
        return dict(cited)

    def formula(self, citation: str) -> Formula | None:
        """Where the text has it. An equation that the user adds stands beside those that it completes."""
        formulae, name = self.statements.by_equation, citation.partition("#")[0]
        if name in formulae or name in self.equations:
            return formulae.get(name)
        if not is_latex(citation) and not name.startswith(TYPED):
            if name not in self._numbered:
                self._numbered[name] = self.catalogue.named(name)[0].id
            return formulae.get(self._numbered[name])
        beside = [f for key, f in formulae.items() if key in self.chosen or self._is_replaced(key)]
        return next(iter(beside or [formula for formula in formulae.values() if formula.display]), None)

    def _is_replaced(self, equation_id: str) -> bool:
        return equation_id in self.equations and self.equations[equation_id].origin == "user"

    def scope(self, citation: str) -> str:
        formula = self.formula(citation)
        return formula.scope if formula else ""

    def place(self, citation: str) -> tuple[int, int]:
        """Its sentence, and where in that it begins."""
        formula = self.formula(citation)
        return (formula.order, formula.start) if formula else (len(self.statements.sentences), 0)

    def lead_in(self, citation: str) -> str:
        """The words that introduce it: its own sentence's, with those of the one before where they are few."""
        if (formula := self.formula(citation)) is None:
            return ""
        own = self.statements.lead_in(formula)
        before = self.statements.sentences[formula.order - 1] if formula.order else None
        if before and len(own) < 40 and distance(before.scope, formula.scope) <= 2 and "$$" not in before.text:
            own = f"{before.text} {own}"
        return own

    def words_between(self, first: str, second: str) -> float:
        """From one equation to a later one of its section. A display counts as four words, and other maths as none."""
        one, other = self.formula(first), self.formula(second)
        if (
            one is None
            or other is None
            or other.order - one.order > MAX_BETWEEN
            or distance(one.scope, other.scope) > 2
        ):
            return math.inf
        if other.order < one.order:
            return math.inf
        words = [self._words(order) for order in range(one.order, other.order + 1)]
        passed = bisect_left(words[0], one.end) + len(words[-1]) - bisect_left(words[-1], other.start)
        return max(sum(map(len, words)) - passed, 0)

    def _words(self, order: int) -> list[int]:
        """Where each of a sentence's words begins."""
        if order not in self._word_starts:
            text = self.statements.sentences[order].text
            displays = [maths.start for maths in find_maths(text) if maths.is_display]
            words = (word.start() for word in re.finditer(r"[^\W\d_]+", masked(text, " ")))
            self._word_starts[order] = sorted([*words, *displays * 4])
        return self._word_starts[order]

    @cached_property
    def has_numbers(self) -> bool:
        """Whether most of its displays are numbered."""
        labels = [bool(equation.label) for equation in self.equations.values() if equation.display]
        return 2 * sum(labels) > len(labels)

    @property
    def limited(self) -> list[str]:
        """The names whose start or end the user sets."""
        keys = (key.rpartition("_") for key in self.given)
        return list(dict.fromkeys(name for name, _, side in keys if side in ("start", "end") and name))


def _with_unit(formula: Formula) -> str:
    """In `$1/k = 3$ days` the unit stands outside the maths."""
    return f"{formula.latex}\\,\\mathrm{{{units.display(formula.unit)}}}" if formula.unit else formula.latex


def _inline_maths(text: str) -> Iterator[str]:
    """In "H is the Heaviside function", the letter stands alone and yet is never a factor."""
    for maths in find_maths(text):
        if maths.latex.lstrip("\\").isalpha() and _A_FUNCTION.match(text, maths.end):
            yield f"{maths.latex}(x)"
        elif not maths.is_display:
            yield maths.latex
