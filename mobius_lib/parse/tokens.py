"""A row of text as words, numbers, signs and symbols."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from .formula.nodes import Node, kind_of, main_atom
from .formula.rows import Row, Term, terms_of
from .formula.symbols import BARS, CLOSERS, GREEK, ONLY_MATHS, OPENERS, OPERATORS, RELATIONS
from .lines import WORD_SPACE
from .page import Face, Glyph


class Kind(Enum):
    WORD = auto()
    ITALIC = auto()
    """Italic letters of a text font, which may be emphasis or symbols."""
    SYMBOL = auto()
    """What only a formula holds."""
    NUMBER = auto()
    OPERATOR = auto()
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    MARK = auto()
    SCRIPT = auto()
    """A script with no base before it, such as a footnote's number."""


_RUNS = (Kind.WORD, Kind.ITALIC, Kind.NUMBER)


@dataclass(slots=True, eq=False)
class Token:
    kind: Kind
    text: str
    """Without its scripts, which only its last term can have."""
    terms: list[Term]
    gap: float
    """The space before it, in ems."""
    face: Face
    row: Row

    @property
    def spaced(self) -> bool:
        return self.gap > WORD_SPACE

    @property
    def scripted(self) -> bool:
        return bool(self.terms[-1].sub or self.terms[-1].sup)


def is_ideograph(char: str) -> bool:
    return "\u2e80" <= char <= "\u9fff" or "\uff00" <= char <= "\uffef"


@lru_cache(maxsize=4096)
def _kind(char: str, italic: bool, maths: bool, mono: bool) -> Kind:
    if mono:
        return Kind.WORD
    if char.isdigit():
        return Kind.NUMBER
    if char in GREEK and not maths:
        return Kind.ITALIC if italic else Kind.WORD
    if char in ONLY_MATHS:
        return Kind.SYMBOL
    if char.isalpha():
        return (Kind.SYMBOL if maths else Kind.ITALIC) if italic else Kind.WORD
    for characters, kind in ((RELATIONS, Kind.RELATION), (OPERATORS, Kind.OPERATOR), (OPENERS, Kind.OPEN), (CLOSERS, Kind.CLOSE)):
        if char in characters:
            return kind
    return Kind.SYMBOL if maths and char in BARS else Kind.MARK


def _kind_of_node(node: Node) -> Kind:
    if node.kind == "accent" and node.char:
        return _kind(node.char, node.face.italic, False, node.face.mono)
    if node.char and (node.kind == "symbol" or node.char in RELATIONS):
        return _kind(node.char, node.face.italic, node.face.maths, False)
    return Kind.SYMBOL


def without_labels(atoms: list[Glyph]) -> list[Glyph]:
    """Put back the glyphs of what looked like an equation's number."""
    return [part for atom in atoms for part in (atom.parts[0] if isinstance(atom, Node) and atom.kind == "label" else (atom,))]


def tokens_of(row: Row) -> list[Token]:
    atoms = without_labels(row.atoms)
    main = row.main if not kind_of(row.main) else main_atom(atoms)
    tokens: list[Token] = []
    token, before, size, word = None, None, main.size, Kind.WORD
    for term in terms_of(atoms, main):
        atom = term.base
        gap = (term.x - before.end) / size if before else 0.3
        if atom is None:
            token = Token(Kind.SCRIPT, "", [term], gap, term.atoms[0].face, row)
            tokens.append(token)
            before = term
            continue
        face = atom.face
        if gap < 0.03 and token and before and token.kind is word and token.text[-1] < "\u0370" and face.font == token.face.font and not face.italic and "a" <= atom.char <= "z" and type(atom) is Glyph and not (face.maths or before.sub or before.sup):
            token.text += atom.char  # The commonest case by far.
            token.terms.append(term)
            before = term
            continue
        if isinstance(atom, Node):
            kind = _kind_of_node(atom)
        else:
            kind = Kind.SYMBOL if face.alphabet else _kind(atom.char, face.italic, face.maths, face.mono)
        if token and before and before.base:
            if not token.text and gap < 0.31:
                gap -= 0.13  # TeX pads a fraction.
            elif gap <= WORD_SPACE and atom.spaced and gap > 0.03:
                gap = 2 * WORD_SPACE
            elif WORD_SPACE < gap < 0.3 and token.face.italic and not atom.spaced and (token.kind is Kind.SYMBOL or kind is not Kind.ITALIC and kind is not Kind.WORD):
                # TeX makes room for an italic letter's overhang, and that is no space.
                gap = min(gap, (term.x - before.base.x1) / size + (0.0 if gap < 0.24 else 0.03))
            if (
                kind is token.kind
                and gap <= WORD_SPACE
                and kind in _RUNS
                and not (before.sub or before.sup)
                and (face is token.face or atom.char < "\u0370" > before.base.char or _same_script(atom, before.base))
            ):
                token.text += atom.char
                token.terms.append(term)
                before = term
                continue
        token = Token(kind, atom.char, [term], gap, face, row)
        tokens.append(token)
        before = term
    for left, sign, power in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if power.text == "10" and sign.text in ("x", "X", "*") and left.kind is Kind.NUMBER and (base := sign.terms[0].base):
            sign.kind, sign.text, sign.terms[0].base = Kind.OPERATOR, "×", replace(base, char="×")
    return tokens


def _same_script(atom: Glyph, before: Glyph) -> bool:
    """Whether two letters can belong to one word: μ and m can't, nor an ideograph and a Latin letter."""
    return (atom.char in GREEK) == (before.char in GREEK) and is_ideograph(atom.char) == is_ideograph(before.char) or (
        "\u0370" <= atom.char <= "\u03ff" and "\u0370" <= before.char <= "\u03ff"
    )
