"""Statements: sides, the relations between them, and the conditions under which they hold."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from . import leibniz, tree
from . import vocabulary as words
from .context import Context, lone_spelling, read_context
from .cursor import Cursor, Scope
from .expressions import GRAMMAR, read
from .layout import Clause, clauses, is_remark
from .nesting import nest
from .signs import comparison
from .spelling import read_spelling
from .symbols import is_plain_e
from .tokens import LatexError, Token, split, walk
from .trailing_units import unit_start
from .tree import Node

if TYPE_CHECKING:
    import sympy

_RANGES = frozenset(["<", "<=", ">", ">=", "in", "!=", "<<", ">>"])


@dataclass(frozen=True)
class Statement:
    trees: tuple[Node, ...]
    relations: tuple[str, ...]
    """One fewer than the sides: `=`, `~`, `<`, `<=`, `>`, `>=`, `!=`, `<<`, `>>`, `propto`, `in`, `->` or `<-`."""
    latex: str
    row: int = 0
    conditions: tuple[Statement, ...] = ()
    units: tuple[str | None, ...] = ()
    """For each side, the LaTeX of the unit printed after it, which is left out of the side."""
    remarks: tuple[str, ...] = ()
    """The words beside it, such as "for", "otherwise" or "(insulated)"."""
    position: int = 0
    printed: dict[str, str] = field(default_factory=dict, compare=False)
    """The paper's LaTeX for its names, where they stand unadorned."""
    doubts: tuple[str, ...] = ()
    """What looks misprinted. The sides are still as printed."""
    ambiguities: tuple[str, ...] = ()
    """Where sound print has two readings, and which was taken."""
    held: dict[str, list[str]] = field(default_factory=dict, compare=False)
    """By each derivative's text, what its subscript holds fixed."""

    @property
    def unit(self) -> str | None:
        return self.units[-1] if self.units else None

    @property
    def texts(self) -> tuple[str, ...]:
        """The sides in plain maths."""
        return tuple(map(tree.text, self.trees))

    @property
    def names(self) -> list[str]:
        found = [name for side in self.trees for name in tree.names(side)]
        return list(dict.fromkeys(found + [name for condition in self.conditions for name in condition.names]))

    @cached_property
    def sides(self) -> tuple[sympy.Expr, ...]:
        from ..plain import ExpressionError, from_text  # Importing sympy is slow, and reading a paper needs none.

        try:
            return tuple(map(from_text, self.texts))
        except ExpressionError as error:
            raise LatexError(str(error), self.position) from None

    @property
    def text(self) -> str:
        """The whole statement as one expression, such as `Eq(E, m*c**2)`."""
        claims = [comparison(sign, *self.trees[k : k + 2]) for k, sign in enumerate(self.relations)]
        return tree.text(tree.apply("And", *claims) if claims[1:] else claims[0] if claims else self.trees[0])


@dataclass(frozen=True)
class Reading:
    """The statements that could be read, and why the others could not."""

    statements: list[Statement]
    errors: list[LatexError]

    @property
    def sympy_repr(self) -> str | None:
        """None unless the whole formula was read."""
        texts = [part.text for whole in self.statements for part in (whole, *whole.conditions)]
        if self.errors or not texts:
            return None
        return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"

    @property
    def variables(self) -> list[str]:
        return sorted({name for statement in self.statements for name in statement.names})

    @property
    def reason(self) -> str | None:
        return str(self.errors[0]) if self.errors else None


def _source(latex: str, tokens: list[Token]) -> str:
    """The tokens' own LaTeX, made whole where the cut falls inside a group or a sized bracket."""
    text = latex[tokens[0].start : tokens[-1].end]
    if "\\begin" not in text:
        text = re.sub(r"(?<!\\)&|\\\\", " ", text)
    depth = lowest = 0
    for brace in re.findall(r"\\.|[{}]", text):
        depth += (brace == "{") - (brace == "}")
        lowest = min(lowest, depth)
    unclosed = len(re.findall(r"\\left\b", text)) - len(re.findall(r"\\right\b", text))
    return ("\\left." * -unclosed + "{" * -lowest + text + "}" * (depth - lowest) + "\\right." * unclosed).strip()


def _is_a_bracketed_symbol(token: Token) -> bool:
    spelling = lone_spelling(token.args[0]) if token.text == "(" and token.args else None
    return spelling is not None and spelling.name not in ("t", "x")


def _scope(latex: str, tokens: list[Token], context: Context) -> Scope:
    bare, called, differentiated, indices = set(), set(), set(), set()
    for level in walk(tokens):
        for at, token in enumerate(level):
            if token.text == "_":
                indices |= {part.text for part in token.args[0]}
            found = leibniz.as_fraction(*token.args) if token.text == "\\frac" else leibniz.with_slash(level, at)
            if found and (body := read_spelling(found.body, 0)):
                differentiated.add(body.name)
    pending, has_plain_e = [tokens], False
    for level in pending:
        at = 0
        while at < len(level):
            if spelling := read_spelling(level, at):
                at = spelling.end
                pending += spelling.above
                has_plain_e |= is_plain_e(spelling)
                differentiated |= {spelling.name} if spelling.dots or spelling.primes else set()
                if at == len(level) or level[at].text != "(":
                    bare.add(spelling.name)
                elif level[at].args and lone_spelling(level[at].args[0]):
                    called.add(spelling.name)
            else:
                pending += level[at].args
                at += 1
    first = read_spelling(tokens, 1)
    signs = sum(token.text == "d" for level in walk(tokens) for token in level)
    is_quotient = "/" in (token.text for token in tokens[:4])
    opens_with_d = tokens[0].text == "d" and first is not None and not leibniz.with_slash(tokens, 0)
    return Scope(
        GRAMMAR, latex, context, tokens[0].start, frozenset(bare - called), frozenset(differentiated),
        frozenset(indices),
        is_differential_form=signs > 1 and (opens_with_d or not differentiated) and not is_quotient,
        has_plain_e=has_plain_e,
        brackets_factors=any(all(map(_is_a_bracketed_symbol, pair)) for level in pending for pair in pairwise(level)),
    )  # fmt: skip


def _statement(latex: str, clause: Clause, context: Context) -> Statement:
    scope = _scope(latex, clause.tokens, context)
    cursor = Cursor(clause.tokens, scope, clause.tokens[-1])
    sides: list[Node] = []
    units: list[str | None] = []
    for tokens in split(clause.tokens, *words.RELATIONS):
        if not tokens and not sides:
            sides.append(tree.PREVIOUS)
            units.append(None)
            continue
        cut = unit_start(tokens)
        sides.append(
            read(Cursor(tokens, scope, tokens[-1]) if tokens else cursor.inside([], clause.tokens[-1]), tokens[:cut])
        )
        units.append(_source(latex, tokens[cut:]).replace("\\min", "min") if tokens[cut:] else scope.case_unit)
        scope.case_unit = None
    if sum(map(tree.size, sides)) > 2 * tree.MAX_SIZE:
        raise LatexError("the formula has too many terms", scope.start)
    if max(map(tree.depth, sides)) > tree.MAX_DEPTH:
        raise LatexError("the formula is nested too deeply", scope.start)
    remarks = (*(token.text for token in clause.lead if token.is_word), *scope.remarks)
    return Statement(
        tuple(sides), tuple(clause.relations), _source(latex, clause.tokens), clause.row, (), tuple(units), remarks,
        scope.start, scope.printed, tuple(scope.doubts), tuple(scope.ambiguities), scope.held,
    )  # fmt: skip


def _with_lists(found: list[Clause]) -> list[Clause]:
    """Join `a, b = 1, 2` and `n = 0, 1, ...`, whose commas part values and not statements."""
    result: list[Clause] = []
    for k, clause in enumerate(found):
        previous = result[-1] if result else None
        only_comma = [token.text for token in clause.lead if token.text != "\\quad"] == [","]
        if previous and only_comma and clause.tokens and previous.tokens and not is_remark(clause.tokens):
            is_value = not clause.relations and not (
                clause.tokens[0].is_letter and clause.tokens[0].spaced and found[k + 1 :] and previous.relations
            )
            # In 0 < x, y < 1 the two share their limits.
            shares_limits = (
                len(previous.relations) == len(clause.relations) == 1
                and {*previous.relations, *clause.relations} <= {"<", "<="}
                and (previous.tokens[-1].text, clause.tokens[0].text) == ("x", "y")
            )
            is_subject = shares_limits or (not previous.relations and not is_remark(previous.tokens))
            if (
                is_value and not (clause.follows("\\quad") and found[k + 1 :] and clause.tokens[0].is_letter)
            ) or is_subject:
                previous.tokens += [clause.lead[0] if clause.lead[0].text == "," else clause.lead[1], *clause.tokens]
                continue
        result.append(clause)
    return result


def _is_condition(clause: Clause, statement: Statement, previous: Statement) -> bool:
    if not previous.relations or (clause.follows("\\\\") and not clause.is_announced_condition):
        return False
    if clause.is_announced_condition:
        return True
    is_range = bool(statement.relations) and set(statement.relations) <= _RANGES
    is_count = statement.trees[-1].head == "group" and statement.trees[0].head in ("i", "j", "k", "n", "m", "l")
    return (is_range and not set(previous.relations) <= _RANGES) or is_count


def outline_latex(latex: str, context: Context | None = None) -> Reading:
    """Read what can be read, without sympy. With no context, the formula is its own."""
    statements: list[Statement] = []
    errors: list[LatexError] = []
    try:
        tokens = nest(latex)
    except LatexError as error:
        return Reading([], [error])
    if context is None or context == Context():
        context = read_context([latex])
    remarks: list[str] = []
    previous_failed = False
    for clause in _with_lists(clauses(tokens, context.decimal_comma)):
        is_lone_name = len(tokens) == 1
        if not clause.tokens or (is_remark(clause.tokens) and not is_lone_name):
            said = " ".join(token.text for token in clause.lead + clause.tokens if token.is_letter)
            if statements and statements[-1].row == clause.row:
                statements[-1] = replace(statements[-1], remarks=(*statements[-1].remarks, said))
            else:
                remarks.append(said)
            continue
        try:
            statement = _statement(latex, clause, context)
        except (LatexError, RecursionError) as error:
            errors.append(error if isinstance(error, LatexError) else LatexError("the formula is nested too deeply"))
            if clause.is_announced_condition and statements and not previous_failed:
                # Without its condition the statement would claim too much, so it keeps the words.
                unread = _source(latex, clause.tokens)
                statements[-1] = replace(statements[-1], remarks=(*statements[-1].remarks, unread))
            previous_failed = True
            continue
        statement = replace(statement, remarks=(*remarks, *statement.remarks))
        remarks = []
        if statements and not previous_failed and _is_condition(clause, statement, statements[-1]):
            statements[-1] = replace(statements[-1], conditions=(*statements[-1].conditions, statement))
        else:
            statements.append(statement)
        previous_failed = False
    if not statements and not errors:
        errors.append(LatexError("there is no maths to read"))
    return Reading(statements, errors)


def read_latex(latex: str, context: Context | None = None) -> Reading:
    """As `outline_latex`, keeping only statements whose `sides` sympy accepts."""
    outline = outline_latex(latex, context)
    statements, errors = [], list(outline.errors)
    for statement in outline.statements:
        try:
            for part in (statement, *statement.conditions):
                _ = part.sides
            statements.append(statement)
        except LatexError as error:
            errors.append(error)
    return Reading(statements, sorted(errors, key=lambda error: error.position))


def parse_latex(latex: str, context: Context | None = None) -> list[Statement]:
    """Read the whole formula, or raise `LatexError` saying where it stopped."""
    reading = read_latex(latex, context)
    if reading.errors:
        raise reading.errors[0]
    return reading.statements
