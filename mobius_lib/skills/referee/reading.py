"""A paper as the referee reads it: each formula, with the words that lead up to it and the equations that they cite."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any

from mobius_lib.artifacts.paper import Block, Equation, Paper, TextBody
from mobius_lib.maths.latex import Statement, outline_latex, read_context, tree
from mobius_lib.maths.names import plain_name
from mobius_lib.text.maths import find_maths, masked
from mobius_lib.text.sentences import sentence_starts
from mobius_lib.units import read_unit

from .algebra.expression import Unsupported
from .algebra.lowering import Functions
from .algebra.relation import Relation

SURE = 0.9
"""The confidence below which a display may be our own misreading, and so is never charged to the author."""
_SURE_INLINE = 0.8
_LABEL = r"[A-Z]?\.?\d+(?:\.\d+)*[a-z]?"
_CITATION = re.compile(rf"\(({_LABEL})\)(?:\s*[-–]\s*\(({_LABEL})\))?|\b[Ee]q(?:uation|n)?s?\.?\s*({_LABEL})")
_RELATION = re.compile(r"=|\\(?:approx|simeq|equiv|propto)")
_CONNECTIVE = re.compile(r"\W*(?:and|or)?\W*")
_NEXT_WORD = re.compile(r" ?([^\s,.;:()$]+)")
_ASIDE = re.compile(r"\\q?quad ?(?:\\left)?\[[^\[\]]*\\(?:mathrm|text)\{[^\[\]]*\]$")
"""Words or a unit in square brackets, set off after a formula."""
_RUNS_ON = re.compile(r"(?:[-+]|\\times|\\cdot(?!s))[^=]*(?:=0|\\quad.*)?")
"""A row that is only the rest of the row above."""
_GAP_IN_A_SIDE = re.compile(r"[^,;]\\q?quad ?[-+]|^[\d.]+\\q?quad")
"""A wide space that may or may not part two formulae."""
_AFTER_A_DASH = re.compile(r"-\\?[a-zA-Z]+(?:_\{\w+\})?=")
"""Nobody gives a formula for -x, so the sign may be the sentence's dash."""
_SLASH_AFTER_AN_OPERAND = re.compile(r"\\(?:ln|log|exp) ?\\?[a-zA-Z]+(?:_\{[^{}]*\})?/[^\d]")
"""In ln a/b, the logarithm may be of the quotient."""
_NOT_UNITS = ("in", "at", "as", "a")
_LONGEST_LEAD = 600


class Cues:
    def __init__(self, rules: Mapping[str, Any]) -> None:
        lists = rules["cues"].items()
        self._patterns = {name: re.compile(rf"(?<!\w)(?:{'|'.join(words)})", re.IGNORECASE) for name, words in lists}

    def has(self, name: str, text: str) -> bool:
        return bool(self._patterns[name].search(text))


@dataclass(eq=False)
class Formula:
    equation: Equation
    statements: list[Statement]
    is_whole: bool
    """The grammar read all of it."""
    section: int
    before: str = ""
    """The text since the display before it."""
    after: str = ""
    """The rest of its sentence."""
    cited: list["Formula"] = field(default_factory=list)
    position: int = 0
    """In the section's running text."""
    lead_start: int = 0
    has_unit: bool = False
    """One is printed after it."""
    is_cut: bool = False
    """A side of it may have been parted in two."""

    @cached_property
    def lead(self) -> str:
        """Its own sentence, up to it."""
        return self.before[sentence_starts(self.before + "x")[-1] :]

    @cached_property
    def near(self) -> str:
        """With the sentence before that."""
        return self.before[sentence_starts(self.before + "x")[-2:][0] :]

    @property
    def is_sure(self) -> bool:
        least = SURE if self.equation.display else _SURE_INLINE
        is_plain = not self.is_cut and not any(statement.ambiguities for statement in self.statements)
        is_plain &= not _SLASH_AFTER_AN_OPERAND.search(self.equation.latex)
        return self.equation.confidence >= least and self.equation.origin != "ocr" and is_plain

    @property
    def title(self) -> str:
        equation = self.equation
        if equation.label or not equation.display:
            return f"({equation.label})" if equation.label else f"${equation.latex}$"
        return (
            f"the display at {equation.file}:{equation.line}" if equation.file else f"a display on page {equation.page}"
        )

    def introduces(self, other: "Formula") -> bool:
        """Whether this inline formula stands in the sentence of that display, or the one before."""
        start, end = other.lead_start - len(other.near), other.position + len(other.equation.latex) + 4
        is_around = start <= self.position <= end + len(other.after)
        return not self.equation.display and self.section == other.section and is_around


Row = tuple[Formula, Statement]


def equalities(formula: Formula) -> list[Statement]:
    """Those that are exact or approximate throughout."""
    return [s for s in formula.statements if s.relations and set(s.relations) <= {"=", "~"}]


class Reading:
    def __init__(self, paper: Paper, text: TextBody, rules: Mapping[str, Any], replaced: Mapping[str, str]) -> None:
        self.paper, self.text, self.cues = paper, text, Cues(rules)
        self._equations = {equation.id: _as_corrected(equation, replaced) for equation in paper.equations}
        self._inline = {equation.latex: equation for equation in paper.equations if not equation.display}
        self.context = read_context([e.latex for e in self._equations.values() if e.origin != "ocr"])
        self.formulae = [f for index, s in enumerate(text.sections) for f in self._formulae_of(s.blocks, index)]
        self.displays = [formula for formula in self.formulae if formula.equation.display]
        self.by_id = {formula.equation.id: formula for formula in self.formulae}
        self.functions = Functions()
        self.spellings: dict[str, str] = {}
        known: dict[int, set[tuple[str, str]]] = {}
        for section, formulae in groupby(self.formulae, key=lambda formula: formula.section):
            for statement in (statement for formula in formulae for statement in formula.statements):
                self.spellings = statement.printed | self.spellings
                self.functions.learn_sequence(statement.trees[0], statement.trees[-1])
                for side in statement.trees:
                    self.functions.learn(side)
            known[section] = {(name, axis) for name, axes in self.functions.axes.items() for axis in axes}
        in_all = frozenset().union(*known.values())
        self._functions_in = {at: replace(self.functions, ahead=in_all - pairs) for at, pairs in known.items()}
        for display in self.displays:
            display.cited = self.cited_in(display.near)

    @cached_property
    def prose(self) -> str:
        return " ".join(block.text for block in self.text.blocks() if block.kind == "paragraph")

    @cached_property
    def set_to_one(self) -> set[str]:
        """Names that may have been left out on purpose."""
        statements = (statement for formula in self.formulae for statement in formula.statements)
        sides = (side for statement in statements if statement.trees[-1] == tree.ONE for side in statement.trees)
        plain = (side for side in sides if not any(node.head in ("sum", "integral") for node in tree.nodes(side)))
        return {name for side in plain for name in tree.names(side) if not self.functions.axes.get(name)}

    @cached_property
    def uses(self) -> Counter[str]:
        """In how many statements each name stands."""
        return Counter(name for formula in self.formulae for s in formula.statements for name in s.names)

    @cached_property
    def mentioned(self) -> set[str]:
        """The names in the text, captions and tables."""
        return set().union(*(self.names_in(block.text) for block in self.text.blocks() if block.kind != "display"))

    def says(self, words: str) -> bool:
        return bool(re.search(words, self.prose))

    def cited_in(self, text: str) -> list[Formula]:
        labels = [display.equation.label for display in self.displays]
        found = []
        for first, last, bare in _CITATION.findall(masked(text)):
            places = [
                [
                    at
                    for at, label in enumerate(labels)
                    if (label and label.rstrip("abcdefgh") == wanted) or label == wanted
                ]
                for wanted in (first or bare, last or first or bare)
            ]
            found += self.displays[places[0][0] : places[1][-1] + 1][:8] if all(places) else []
        return list(dict.fromkeys(found))

    def relation(self, formula: Formula, left: tree.Node, right: tree.Node) -> Relation | None:
        try:
            return Relation(left, right, self._functions_in[formula.section], formula.equation.id)
        except Unsupported:
            return None

    def names_in(self, text: str) -> set[str]:
        """Of all the maths in it."""
        names = set()
        for maths in find_maths(text):
            name = plain_name(maths.latex)
            names |= {name} if name else set(outline_latex(maths.latex, self.context).variables)
        return names

    def regime(self, formula: Formula) -> set[tuple[str, str]]:
        """The names that its sentence or its conditions make small or large, each with `0` or `infinity`."""
        inline = (outline_latex(maths.latex, self.context) for maths in find_maths(f"{formula.lead} {formula.after}"))
        stated = [s for read in inline for s in read.statements] + [c for s in formula.statements for c in s.conditions]
        found = set()
        for statement in (s for s in stated if s.relations in (("<<",), (">>",))):
            ends = ("0", "infinity") if statement.relations == ("<<",) else ("infinity", "0")
            found |= {(side.head, end) for side, end in zip(statement.trees, ends, strict=True) if side.is_name}
        return found

    def _formulae_of(self, blocks: list[Block], section: int) -> Iterator[Formula]:
        text, placed = "", []
        for block in (block for block in blocks if block.kind in ("paragraph", "display")):
            if block.kind == "display" and block.equation_id in self._equations:
                placed.append((self._equations[block.equation_id], len(text), len(text) + len(block.text)))
            for maths in find_maths(block.text) if block.kind == "paragraph" else ():
                if _RELATION.search(maths.latex):
                    equation = self._inline_equation(maths.latex, block, maths.start)
                    placed.append((equation, len(text) + maths.start, len(text) + maths.end))
            text += block.text + " "
        last: Formula | None = None
        ended = 0
        for equation, start, end in placed:
            read = outline_latex(_ASIDE.sub("", equation.latex), self.context)
            statements = [] if equation.origin == "ocr" else read.statements
            formula = Formula(equation, statements, not read.errors and bool(statements), section, position=start)
            formula.before, formula.lead_start = text[max(ended, start - _LONGEST_LEAD) : start], start
            rest = text[end : end + _LONGEST_LEAD].partition("$$")[0]
            formula.after = "" if rest.strip()[:1].isupper() else rest[: (*sentence_starts(rest), len(rest))[1]]
            word = _NEXT_WORD.match(rest)
            formula.has_unit = not equation.display and bool(word and word[1] not in _NOT_UNITS and read_unit(word[1]))
            formula.is_cut = not equation.display and bool(_AFTER_A_DASH.match(equation.latex))
            if equation.display:
                formula.is_cut = bool(_GAP_IN_A_SIDE.search(equation.latex))
                if last and _CONNECTIVE.fullmatch(formula.before):
                    if _RUNS_ON.fullmatch(equation.latex) and (equation.latex[0] != "-" or not last.equation.label):
                        is_own_row = equation.latex[0] == "-" and "=" in equation.latex and "=" in last.equation.latex
                        formula.is_cut = last.is_cut = not is_own_row
                    formula.before, formula.lead_start = last.before, last.lead_start
                    formula.statements = _continued(formula.statements, last)
                last, ended = formula, end
            yield formula

    def _inline_equation(self, latex: str, block: Block, start: int) -> Equation:
        box = next((line.bbox for line in block.lines if line.start <= start < line.end), block.bbox)
        listed = self._inline.get(latex)
        if listed and (listed.page, listed.bbox[1] <= box[3], listed.bbox[3] >= box[1]) == (block.page, True, True):
            return self._equations[listed.id]
        confidence = listed.confidence if listed else min(block.confidence, _SURE_INLINE)
        return Equation(
            id=f"{block.id}@{start}", latex=latex, display=False, page=block.page, bbox=box, confidence=confidence
        )


def _as_corrected(equation: Equation, replaced: Mapping[str, str]) -> Equation:
    latex = replaced.get(equation.label or "") or replaced.get(equation.id)
    return equation.model_copy(update={"latex": latex, "origin": "user", "confidence": 1.0}) if latex else equation


def _continued(statements: list[Statement], last: Formula) -> list[Statement]:
    """A row that opens with `=` carries on from the row above. With a condition, it is another case of that."""
    if not statements or statements[0].trees[0] != tree.PREVIOUS or not last.statements:
        return statements
    trees = (last.statements[-1].trees[0 if statements[0].conditions else -1], *statements[0].trees[1:])
    return [replace(statements[0], trees=trees), *statements[1:]]
