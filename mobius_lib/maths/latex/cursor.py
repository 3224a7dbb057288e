"""A place in a list of tokens, and what is known of the statement around it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from .context import Context
from .tokens import MAX_DEPTH, LatexError, Token
from .tree import Node

MAX_STEPS = 20_000


class Grammar(NamedTuple):
    """The rules that brackets, functions and operators come back to for what they hold."""

    read: Callable[["Cursor", list[Token]], Node]
    term: Callable[["Cursor"], Node]
    factor: Callable[["Cursor"], Node]
    denominator: Callable[["Cursor", bool], Node]


@dataclass
class Scope:
    """One statement's share of the context, and what reading it has found."""

    grammar: Grammar
    latex: str
    context: Context
    start: int = 0
    bare: frozenset[str] = frozenset()
    """Names that stand in this statement with no bracket after them, and never as u(x)."""
    differentiated: frozenset[str] = frozenset()
    indices: frozenset[str] = frozenset()
    """The letters in its subscripts."""
    is_differential_form: bool = False
    has_plain_e: bool = False
    """Then e to a numerical power is that symbol too, and not Euler's number."""
    brackets_factors: bool = False
    """It multiplies lone symbols as (S)(I), so the bracket of g(I) holds no argument either."""
    printed: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    ambiguities: list[str] = field(default_factory=list)
    held: dict[str, list[str]] = field(default_factory=dict)
    integrals: int = 0
    exponents: int = 0
    subscripts: int = 0
    depth: int = 0
    case_unit: str | None = None
    """Printed after the values of the cases just read, which are now in SI."""
    steps: int = 0

    def descend(self, token: Token) -> None:
        self.depth += 1
        self.steps += 1
        if self.depth > MAX_DEPTH or self.steps > MAX_STEPS:
            raise LatexError("the formula is nested too deeply", token.start)


@dataclass
class Cursor:
    tokens: list[Token]
    scope: Scope
    around: Token
    """Where to point when the tokens run out."""
    at: int = 0

    @property
    def grammar(self) -> Grammar:
        return self.scope.grammar

    def read(self, tokens: list[Token]) -> Node:
        return self.grammar.read(self, tokens)

    def peek(self, ahead: int = 0) -> Token | None:
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else None

    def sees(self, *texts: str) -> bool:
        return self.at < len(self.tokens) and self.tokens[self.at].text in texts

    def take(self, *texts: str) -> Token | None:
        if not self.sees(*texts):
            return None
        self.at += 1
        return self.tokens[self.at - 1]

    def inside(self, tokens: list[Token], around: Token | None = None) -> "Cursor":
        return Cursor(tokens, self.scope, around or self.peek() or self.around)

    def scripts(self) -> tuple[list[Token], list[Token]]:
        """The subscript and the superscript that come next, in either order."""
        found: dict[str, list[Token]] = {}
        while self.sees(*({"_", "^"} - set(found))):
            found[self.tokens[self.at].text] = self.tokens[self.at].args[0]
            self.at += 1
        return found.get("_", []), found.get("^", [])

    def error(self, expected: str) -> LatexError:
        if token := self.peek():
            shown = self.scope.latex[token.start : token.end][:30]
            return LatexError(f"expected {expected}, found '{shown}'", token.start)
        return LatexError(
            f"expected {expected}, found nothing", self.tokens[-1].end if self.tokens else self.around.start
        )
