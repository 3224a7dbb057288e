"""A function given case by case, with its conditions in any language and its numbers in any unit."""

import re

from mobius_lib import units

from . import tree
from . import vocabulary as words
from .cursor import Cursor
from .layout import trimmed
from .signs import comparison
from .tokens import LatexError, Token, split, walk
from .trailing_units import unit_start
from .tree import Node

_OR = ("or", "ou", "oder", "o", "eller", "atau", "oppure", "\\vee", "\\lor")
_AND = ("and", "et", "und", "og", "och", "dan", ",", "\\wedge")
_PARITY = re.compile("odd|even|par|gerade|dispari")


def _is_prose(token: Token) -> bool:
    word = token.text.lower()
    return token.font == "upright" and (word in words.CONDITION_WORDS or word in words.OTHERWISE_WORDS)


def _is_only_words(tokens: list[Token]) -> bool:
    """As "otherwise" is, in whatever language or font."""
    tokens = trimmed([token for token in tokens if token.text != "&"])
    said = "".join(token.text for token in tokens)
    return "\\notin" in said or (len(said) > 2 and said.replace(".", "").isalpha() and not _PARITY.search(said))


def _unit_of(cursor: Cursor, tokens: list[Token]) -> str | None:
    """The LaTeX of a known unit after a number."""
    cut = unit_start(tokens)
    is_number = not any(token.is_letter for level in walk(tokens[:cut]) for token in level)
    if not (is_number and tokens[:cut] and tokens[cut:]):
        return None
    latex = cursor.scope.latex[tokens[cut].start : tokens[-1].end].replace("\\min", "min")
    latex = "\\mathrm{" * (latex.count("}") - latex.count("{")) + latex + "}" * (latex.count("{") - latex.count("}"))
    unit = units.read_unit(latex)
    return latex if unit and units.dimension(unit) is not None else None


def _in_si(cursor: Cursor, tokens: list[Token], shared: str | None = None) -> Node:
    """`shared` is the unit of a bare number, as in 20 < z < 40 km."""
    own = _unit_of(cursor, tokens)
    node = cursor.read(tokens[: unit_start(tokens)] if own else tokens)
    if not (printed := own or (shared if not tree.names(node) else None)):
        return node
    offset, one = (units.to_si(number, units.read_unit(printed) or "1")[0] for number in (0.0, 1.0))
    scaled = tree.multiply([node, Node(f"{one - offset:.12g}")])
    return tree.apply("+", scaled, Node(repr(offset))) if offset else scaled


def _compared(cursor: Cursor, tokens: list[Token]) -> Node:
    sides = split(tokens, *words.RELATIONS)
    if not (unit := next(filter(None, (_unit_of(cursor, side) for side in sides[::-1])), None)) or not all(sides):
        return cursor.read(tokens)
    signs = [words.RELATIONS[token.text] for token in tokens if token.text in words.RELATIONS]
    values = [_in_si(cursor, side, unit) for side in sides]
    claims = [comparison(sign, *values[k : k + 2]) for k, sign in enumerate(signs)]
    return tree.apply("And", *claims) if claims[1:] else claims[0] if claims else values[0]


def _condition(cursor: Cursor, tokens: list[Token]) -> Node:
    if any(token.text.lower() in words.OTHERWISE_WORDS for token in tokens):
        return tree.TRUE
    tokens = trimmed([token for token in tokens if not _is_prose(token) and token.text != "&"])
    if len(tokens) > 1 and (parity := re.fullmatch("(?:is ?)?(even|odd)", tokens[-1].text.strip())):
        count = cursor.read(tokens[: -2 if tokens[-2].text == "is" else -1])
        return tree.apply("Eq", tree.apply("Mod", count, Node("2")), Node(str(int(parity[1] == "odd"))))
    remark = tokens[-1].args[0] if len(tokens) > 1 and tokens[-1].text == "(" and tokens[-1].args else []
    if remark and remark[0].is_word and remark[0].font == "upright":
        tokens = trimmed(tokens[:-1])  # "(region II)"
    if len(tokens) == 1 and tokens[0].text == "(" and tokens[0].args:
        tokens = tokens[0].args[0]
    if len(choices := split(tokens, *_OR)) > 1:
        return tree.apply("Or", *(_condition(cursor, choice) for choice in choices))
    subject, *within = split(tokens, "\\in")
    if len(within) == 1 and len(ranges := split(within[0], "\\cup")) > 1:
        return tree.apply("Or", *(cursor.read([*tokens[: len(subject) + 1], *one]) for one in ranges))
    parts = [_compared(cursor, part) for part in map(trimmed, split(tokens, *_AND)) if part]
    for part in parts:
        if part.head not in ("<", "<=", ">", ">=", "Eq", "Ne", "And"):
            raise LatexError("a case's condition is not a comparison", tokens[0].start)
    if not parts:
        raise cursor.error("a condition for each case")
    if len(parts) == 2 and "," in (token.text for token in tokens) and _are_apart(*parts):
        return tree.apply("Or", *parts)
    return tree.apply("And", *parts) if parts[1:] else parts[0]


def _are_apart(first: Node, second: Node) -> bool:
    """`x < 0, x > L` lists two regions."""
    return first.head[0] == "<" and second.head[0] == ">" and first.args[0] == second.args[0]


def _is_a_test(cell: list[Token]) -> bool:
    return any(token.text in words.RELATIONS for token in cell)


def read_cases(cursor: Cursor, environment: Token) -> Node:
    parts: list[Node] = []
    value: list[Token] = []
    for row in split(environment.args[0], "\\\\"):
        row = trimmed(row)
        if (
            len(cells := split(row, "&")) == 2
            and _is_a_test(cells[0])
            and cells[1]
            and not _is_a_test(cells[1])
            and not _is_only_words(cells[1])
        ):
            row = [*cells[1], row[len(cells[0])], *cells[0]]  # The condition is printed first.
        marks = [k for k, token in enumerate(row) if token.text in ("&", ",", ";", ":", "\\quad") or _is_prose(token)]
        value += row[: marks[0]] if marks else row
        if marks:
            is_rest = bool(parts) and _is_only_words(row[marks[0] :])
            cursor.scope.case_unit = _unit_of(cursor, trimmed(value)) or cursor.scope.case_unit
            parts += [_in_si(cursor, trimmed(value)), tree.TRUE if is_rest else _condition(cursor, row[marks[0] :])]
            value = []
    if parts and len(value) == 1 and value[0].is_number:
        parts, value = [*parts, cursor.read(value), tree.TRUE], []
    if value or not parts:
        raise LatexError("a case has no condition", (value or [environment])[0].start)
    return tree.apply("piecewise", *parts)
