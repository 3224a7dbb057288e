"""Whether a mended step is the author's slip. An equation that merely resembles an earlier one is not."""

import re
from collections import Counter
from functools import cached_property

from mobius_lib.maths.latex import Statement, tree
from mobius_lib.maths.latex.vocabulary import UNITS

from ..algebra.lowering import TIME, subject_of
from ..algebra.mending import Edit
from ..algebra.relation import Relation, terms_of
from ..algebra.writing import factored
from ..reading import Formula, Reading
from .deriving import Derivation
from .links import Link, has_remainder
from .moves import HAMILTON, LAGRANGE, SPECIAL_VALUE, Premise

_MANY_VALUED = re.compile(r"arc[a-z]|\\(?:sin|cos|tan)\^\{-1\}")
_INEQUALITY = re.compile(r"[<>]|\\[lg]eq")
_MUCH_LESS = re.compile(r"\$[^$]*\\(?:ll|gg|to|rightarrow|approx)(?![a-z])[^$]*\$")
_ARGUMENT_OR_FACTOR = re.compile(r"\)\(\\?[a-zA-Z]+\)=")
"""As in ln(T)(D) = …, where the logarithm is meant as a function of D."""
_LONG = 21
"""In nodes of a side."""
_AT_HAND = 4
"""How many displays back."""
_CONSTANTS = frozenset(["c", "G", "hbar", "k_B", "k_b", "epsilon_0", "mu_0"])


def _is_value(link: Link) -> bool:
    """A number given to a name, perhaps in solar masses or the like."""
    right, names = link.relation.right, link.relation.sides[1].names
    is_measure = right.head == "*" and right.args[0].is_number and len(right.args[0].head) > 1 and names <= UNITS
    is_number = {name.partition("_")[2] for name in names} <= {"odot", "oplus"}
    is_spelt_out = right.is_number and right.head != "0" and all(a.is_name for a in link.relation.left.args)
    is_named = bool(link.relation.subject) or (is_spelt_out and link.relation.left.head == "*")
    return is_measure or (is_number and (is_named or not link.formula.equation.display))


def _is_chosen(link: Link) -> bool:
    """A function's value at one point or time is a condition that the author is free to set."""
    return link.relation.sides[0].head == "at" and not link.is_worked and not link.formula.cited


def _is_assignment(relation: Relation) -> bool:
    """As in pseudocode, where x = cx - sy replaces x."""
    terms = relation.right.args if relation.right.head == "+" else ()
    is_kept = any(relation.left in (term, *(term.args if term.head == "*" else ())) for term in terms)
    return (relation.left.is_name or relation.left.head == "vec") and is_kept


def _has_numbers_put_in(link: Link) -> bool:
    """Where a chain comes to a number, any of its symbols may already have been given its value."""
    sides = link.statement.trees[1:]
    is_in_units = any(f"\\mathrm{{{name}}}" in link.statement.latex for name in UNITS & {*link.statement.names})
    is_number = len(sides) > 1 and any(not tree.names(side) and side.head != "0" for side in sides)
    return is_in_units or is_number or (link.is_worked and link.relation.digits is not None)


def _has_approximation(derivation: Derivation) -> bool:
    return any(premise.source and "~" in premise.source.relations for premise in derivation.premises)


def _has_rivals(link: Link, derivation: Derivation) -> bool:
    """Two formulae for the step's own subject are two cases, and equating them proves anything."""
    subjects = [premise.relation.subject for premise in derivation.premises if not premise.move]
    return bool(link.relation.subject) and subjects.count(link.relation.subject) > 1


def _extends_a_parent(link: Link, derivation: Derivation) -> bool:
    """It is a parent with one more effect, whose symbol another parent happens to define."""
    own = link.relation
    parents = (premise.relation for premise in derivation.premises if not premise.move)
    return not link.is_worked and any(p.left == own.left and len(p.names) > 2 and p.names < own.names for p in parents)


def _cancels_itself(mended: Relation) -> bool:
    """An edit that takes a term from itself drops what doesn't fit, and a huge term so placed hides any error."""
    sums = ([factored(term) for term in node.args] for node in tree.nodes(mended.right) if node.head == "+")
    return any((-coefficient, powers) in terms for terms in sums for coefficient, powers in terms if powers)


def _has_range(statement: Statement) -> bool:
    """It holds on one branch, and our points may lie on another."""
    return any(sign[0] in "<>" for part in (statement, *statement.conditions) for sign in part.relations)


def _is_another_part(edit: Edit, link: Link, derivation: Derivation) -> bool:
    """What is missing is a transient, or is named as the step's subject is: another part of one whole."""
    has_special_value = any(premise.move == SPECIAL_VALUE for premise in derivation.premises)
    stems = {name.partition("_")[0] for name in link.relation.sides[0].names}
    kin = {symbol for symbol in edit.symbols if symbol.partition("_")[0] in stems}
    is_sibling = bool(kin if has_special_value else kin - link.relation.names)
    return is_sibling or (TIME in edit.symbols and TIME not in link.relation.names)


def _has_a_raised_label(relation: Relation) -> bool:
    """Nobody gives a formula for a letter to the power of a letter."""
    return any(term.head == "**" and all(arg.is_name for arg in term.args) for term in terms_of(relation.left))


def _rests_on_a_special_case(derivation: Derivation) -> bool:
    """It gives a number to a name that it still prints, or takes vectors for numbers to get a component."""
    relations, target = [premise.relation for premise in derivation.premises if not premise.move], derivation.target
    is_fixed = any(not r.sides[1].names and r.subject in target.sides[1].names for r in relations)
    chains = (p.source.trees for p in derivation.premises if p.source and p.source.trees[2:])
    is_fixed |= any(sides[-1].is_number and any(side.head == "call" for side in sides) for sides in chains)
    is_fixed |= any(p.is_inline and _has_a_raised_label(p.relation) for p in derivation.premises)
    has_vectors = [any(name.startswith(("vec(", "unit_vec(")) for name in r.names) for r in (target, *relations)]
    return is_fixed or (any(has_vectors) and not has_vectors[0])


def _freezes_a_function(derivation: Derivation) -> bool:
    """Its value at one point is put in all along an axis that the step integrates or differentiates over."""
    target = derivation.target
    values = (p.relation for p in derivation.premises if p.relation.subject and not p.relation.sides[1].names)
    return any(target.functions.depends(value.subject or "", axis) for value in values for axis in target.axes)


def _is_a_choice_of_branch(edit: Edit, link: Link) -> bool:
    """Beside the root of a negated quantity, a sign depends on values that we don't know."""
    nodes = [node for side in link.statement.trees for node in tree.nodes(side)]
    roots = (node.args[0] for node in nodes if node.head == "sqrt" or (node.head == "**" and node.args[1].head == "/"))
    is_negated = any(root.head == "-" or (root.head in "*/" and root.args[0].head == "-") for root in roots)
    return edit.kind == "sign" and is_negated


class Charger:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._cues = reading, reading.cues

    def is_derived(self, link: Link) -> bool:
        """Whether the paper presents it as coming from what went before."""
        formula = link.formula
        if link.is_worked:
            return True
        if self._cues.has("assumed", formula.near):
            return False
        is_limit = link.is_approximate and (link.statement.conditions or self._cues.has("approximate", formula.lead))
        return bool(is_limit or self._reading.cited_in(formula.lead) or self._cues.has("derived", formula.lead))

    def may_lack_a_term(self, link: Link) -> bool:
        words = f"{link.formula.near} {link.formula.after}"
        is_exact = not link.is_approximate and not link.statement.conditions and "\\equiv" not in link.statement.latex
        if link.is_worked:
            return is_exact and not self._cues.has("expanded", f"{link.formula.before} {link.formula.after}")
        is_root = self._cues.has("vanishes", link.formula.lead)
        return is_exact and not is_root and not any(self._cues.has(cue, words) for cue in ("neglected", "assumed"))

    def is_exact_operation(self, link: Link) -> bool:
        """Its sentence says how it is worked out, and nothing since the last display hints at a special case."""
        words = f"{link.formula.before} {link.formula.after}"
        is_special = any(self._cues.has(cue, words) for cue in ("neglected", "approximate", "special", "scaled"))
        return not link.is_worked and self._cues.has("operated", link.formula.lead) and not is_special

    def is_lost(self, name: str, link: Link) -> bool:
        """It is a parameter that the step no longer prints, and that the paper never sets aside."""
        reading = self._reading
        is_variable = name in reading.functions.axes or any(name in axes for axes in reading.functions.axes.values())
        is_aside = any(
            name in s.names and (s.trees[-1].head in ("0", "1", "inf") and s.trees[0].is_name)
            for formula in reading.formulae
            for s in formula.statements
        )
        is_bounded = any(name in reading.names_in(found[0]) for found in _MUCH_LESS.finditer(reading.prose))
        return name.isidentifier() and not (name in link.relation.names or is_variable or is_aside or is_bounded)

    def may_slip(self, link: Link) -> bool:
        is_one_branch = _MANY_VALUED.search(link.statement.latex) and _INEQUALITY.search(link.formula.lead)
        is_variant = (link.formula.equation.label or "").endswith(("*", "'", "′", "’"))
        return not (
            link.is_rough
            or is_one_branch
            or is_variant
            or _is_assignment(link.relation)
            or _ARGUMENT_OR_FACTOR.search(link.statement.latex)
            or _is_value(link)
            or _is_chosen(link)
            or (link.relation.left.is_name and link.relation.right.is_name)
            or self._cues.has("assumed", link.formula.lead)
        )

    def may_rest_on(self, link: Link, derivation: Derivation) -> bool:
        """Whether these parents could convict it, whatever the edit."""
        formula, parents = link.formula, self.parents(derivation)
        if not all(parent.is_sure for parent in (formula, *parents)) or _rests_on_a_special_case(derivation):
            return False
        if _has_rivals(link, derivation) or any(p.source and has_remainder(p.source) for p in derivation.premises):
            return False
        if any(_is_assignment(premise.relation) and not premise.is_cited for premise in derivation.premises):
            return False
        if not all(self._is_in_force(premise, [formula, *parents]) for premise in derivation.premises):
            return False
        if _freezes_a_function(derivation) or _extends_a_parent(link, derivation):
            return False
        if self._has_rivals_in_the_text(derivation):
            return False
        if link.is_worked:
            return True
        if not all(self._is_at_hand(parent, formula) for parent in self._namesakes(derivation)):
            return False
        has_move = any(premise.move for premise in derivation.premises)
        is_derived = self.is_derived(link) or has_move or self._is_plainly_derived(link, derivation)
        has_law = any(len(premise.relation.names | premise.relation.axes) > 1 for premise in derivation.premises)
        is_anchored = self._is_no_accident(link, derivation) or self._starts_where_the_paper_does(link, parents, False)
        return is_derived and has_law and is_anchored

    def is_slip(self, link: Link, derivation: Derivation) -> bool:
        edit, parents = derivation.edit, self.parents(derivation)
        if edit is None or not self.may_rest_on(link, derivation) or not self._is_unmeant(link, derivation, edit):
            return False
        statements = (statement for parent in (link.formula, *parents) for statement in parent.statements)
        if not derivation.limit and any(map(_has_range, statements)):
            return False
        is_anchored = self._starts_where_the_paper_does(link, parents, edit.size >= 5)
        is_slight = edit.size < 3
        is_anchored |= is_slight and self._is_no_accident(link, derivation)
        is_restated = self._is_restated(link, derivation) and not (is_slight and self._is_rearranged(link, derivation))
        return link.is_worked or (is_anchored and not is_restated)

    def _is_no_accident(self, link: Link, derivation: Derivation) -> bool:
        """To come within a sign, a factor or a power of following from these parents, though they aren't named."""
        formula, target, displays = link.formula, link.relation, self._reading.displays
        if any(premise.move in (LAGRANGE, HAMILTON) for premise in derivation.premises):
            return True
        if derivation.limit or not self.is_derived(link):
            return False
        parents, above = self.parents(derivation), displays[: displays.index(formula)][-1:]
        if parents == [formula] and len(derivation.premises) == 1 and not target.subject:
            return True  # It stands beside its own solution, or beside the formula that it differentiates.
        if above and above[0] in parents and above[0].lead_start == formula.lead_start and not target.subject:
            return True
        is_in_section = all(parent.section == formula.section for parent in parents[-1:])
        is_solution = self._cues.has("solved", formula.lead) and any(
            premise.relation.axes and target.subject in premise.relation.names for premise in derivation.premises
        )
        is_settled = target.names <= set().union(*(premise.relation.names for premise in derivation.premises))
        is_long = is_settled and not target.hidden and len(target.names) > 4 and tree.size(target.right) >= _LONG
        return is_in_section and (is_solution or is_long)

    def _is_rearranged(self, link: Link, derivation: Derivation) -> bool:
        """Another case keeps the shape of the first. This one is the same in other terms, and is said to follow."""
        if len(derivation.premises) != 1 or not self._cues.has("derived", link.formula.lead):
            return False
        own, theirs = (
            Counter(node.head for node in tree.nodes(relation.right) if not node.is_number)
            for relation in (derivation.target, derivation.premises[0].relation)
        )
        return min(own.total(), theirs.total()) >= _LONG / 3 and (own - theirs).total() + (theirs - own).total() > 3

    def _is_unmeant(self, link: Link, derivation: Derivation, edit: Edit) -> bool:
        """A name that only the step has, such as a mode's number, is there on purpose. One set to 1 is left out so."""
        left, right = link.relation.sides
        if _is_a_choice_of_branch(edit, link) or _cancels_itself(derivation.target) > _cancels_itself(link.relation):
            return False
        if edit.missing and link.at and link.statement.trees[0].head in edit.symbols:
            return False  # Any link of a chain comes right with the chain's own subject added.
        if not edit.missing and any(self._is_generic(name) for name in {*edit.symbols} - link.relation.names):
            return False
        if edit.size >= 5 and _has_approximation(derivation):
            return False  # What comes from an approximation may leave out more.
        if edit.missing and not link.is_worked and _is_another_part(edit, link, derivation):
            return False
        if (edit.symbols or edit.kind == "symbol") and _has_numbers_put_in(link):
            return False
        if edit.size >= 3 and link.relation.hidden:
            return False  # The algebra can't see what a part that it took for a name already holds.
        if edit.kind == "symbol" and link.relation.part(edit.path[:1]).is_name and link.at:
            return False  # A chain may end by giving its result a name.
        if {*edit.symbols} - link.relation.names and not link.is_approximate and _has_approximation(derivation):
            return False
        changed = set(edit.symbols) - (left.names & right.names if edit.missing else derivation.target.names)
        inherited = set().union(*(premise.relation.names for premise in derivation.premises))
        if edit.missing and link.is_worked and not right.names <= left.names | inherited:
            return False  # A name that nothing defines may hold what seems to be missing.
        if edit.kind == "symbol" and edit.symbols:
            meant, wrong = edit.symbols
            if meant in self._reading.context.functions - self._reading.context.symbols and meant not in right.names:
                return False  # It means nothing without its argument.
            # Where the parents have the symbol too, it was no fresh name for a quantity of theirs.
            return self._uses[wrong] == 1 or (wrong in inherited and meant in inherited and not link.is_worked)
        if derivation.premises and not changed <= inherited:
            return False
        added = set() if edit.missing else set(edit.symbols) - link.relation.names
        return added.isdisjoint(_CONSTANTS | self._reading.set_to_one)

    def _is_generic(self, name: str) -> bool:
        """A function with no formula may be anything in a special case."""
        statements = (statement for formula in self._reading.formulae for statement in formula.statements)
        is_defined = any(subject_of(s.trees[0], self._reading.functions) == name for s in statements)
        return name in self._reading.functions.parameters and not is_defined

    def parents(self, derivation: Derivation) -> list[Formula]:
        origins = {premise.relation.origin for premise in derivation.premises}
        return [formula for formula in self._reading.formulae if formula.equation.id in origins]

    def _has_rivals_in_the_text(self, derivation: Derivation) -> bool:
        """Two sentences give one name a formula each, and the quarrel may be between them."""
        stated = (premise.relation for premise in derivation.premises if not premise.move and premise.relation.subject)
        subjects = [r.subject for r in stated if r.origin and not self._reading.by_id[r.origin].equation.display]
        return len(set(subjects)) < len(subjects)

    def _namesakes(self, derivation: Derivation) -> list[Formula]:
        """The parents that have the step's own left side."""
        same = [p for p in derivation.premises if p.relation.left == derivation.target.left and not p.move]
        return self.parents(Derivation(derivation.target, tuple(same)))

    def _is_at_hand(self, parent: Formula, formula: Formula) -> bool:
        """Further back and uncited, a formula for the same thing is as likely to be that of another case."""
        displays = self._reading.displays
        before = [other for other in displays[: displays.index(formula)] if other.lead_start != formula.lead_start]
        return not parent.equation.display or parent in (*formula.cited, *before[-_AT_HAND:]) or parent not in before

    def _is_plainly_derived(self, link: Link, derivation: Derivation) -> bool:
        """With no word to say so. To come within one edit by calculus, or from several equations, is no accident."""
        formula, relations = link.formula, [premise.relation for premise in derivation.premises]
        if self._cues.has("assumed", formula.near) or self._cues.has("defined", formula.lead):
            return False
        if any(parent.section != formula.section for parent in self.parents(derivation)[-1:]):
            return False
        is_variant = any(relation.left == link.relation.left for relation in relations)
        is_prepared = any(parent.introduces(formula) for parent in self.parents(derivation))
        return link.is_approximate or bool(derivation.limit) or not is_variant or is_prepared

    def _is_in_force(self, premise: Premise, steps: list[Formula]) -> bool:
        """A number given in the text holds for the step beside it. A prime by nothing that we know hides too much."""
        source = self._reading.by_id.get(premise.relation.origin)
        is_value = source and not premise.move and not premise.relation.sides[1].names and premise.relation.subject
        return "'" not in premise.relation.axes and not (source and is_value and not any(map(source.introduces, steps)))

    def _starts_where_the_paper_does(self, link: Link, parents: list[Formula], is_loose_edit: bool) -> bool:
        """From what it cites, or from what stands just before it, with nothing unread that it might have used."""
        formula, displays = link.formula, self._reading.displays
        before = displays[: displays.index(formula)]
        just_before = [other for other in before if other.lead_start != formula.lead_start][-2:]
        cited = [other for other in self._reading.cited_in(formula.lead) if other in before]
        if not all(other.is_whole for other in (*cited, *(just_before[-1:] if not cited else ()))):
            return False
        if cited and is_loose_edit:
            return any(parent in cited for parent in parents)
        return any(parent in (*formula.cited, *just_before) or parent.introduces(formula) for parent in parents)

    def _is_restated(self, link: Link, derivation: Derivation) -> bool:
        """The same quantity again with nothing put in, which is how papers give another case."""
        printed = [premise.relation for premise in derivation.premises if premise.move != SPECIAL_VALUE]
        if self._cues.has("solved", link.formula.lead):  # Where a parameter vanishes, a solution may take another form.
            printed = [relation for relation in printed if relation.right.head != "0" or not relation.subject]
        if derivation.limit or len(printed) != 1 or any(p.move not in ("", SPECIAL_VALUE) for p in derivation.premises):
            return not derivation.premises
        if printed[0].subject and link.relation.subject:
            return printed[0].subject.partition("_")[0] == link.relation.subject.partition("_")[0]
        return printed[0].left == link.relation.left and printed[0].names >= link.relation.names

    @cached_property
    def _uses(self) -> Counter[str]:
        uses = Counter(name for f in self._reading.formulae for name in {n for s in f.statements for n in s.names})
        return uses + Counter(self._reading.names_in(self._reading.prose))
