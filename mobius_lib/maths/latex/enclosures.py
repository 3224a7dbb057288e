"""Brackets, bars, matrices and cases."""

from . import expressions, tree
from . import vocabulary as words
from .cursor import Cursor
from .layout import trimmed
from .nesting import BARS
from .tokens import LatexError, Token, split
from .tree import Node


def bracket(cursor: Cursor, token: Token) -> Node:
    inner = token.args[0]
    if token.text == "\\langle":
        parts = split(inner, "|")
        if len(parts) > 1 or any(part.text == "," for part in inner):
            return tree.apply(
                "braket", *(expressions.read(cursor, part) for part in (parts if parts[1:] else split(inner, ",")))
            )
    if not inner:
        raise LatexError("a bracket is empty", token.start)
    node = expressions.read(cursor, inner)
    if token.text in BARS:
        return tree.apply("ket" if token.closer == "\\rangle" else "Abs", node)
    if token.text == "\\langle":
        return tree.apply("bra" if token.closer != "\\rangle" else "mean", node)
    if token.text in ("\\lfloor", "\\lceil"):
        return tree.apply("floor" if token.text == "\\lfloor" else "ceiling", node)
    is_pair = node.head == "group" and len(node.args) == 2 and any(part.text in (",", ";") for part in inner)
    if is_pair and (token.text == "[" or token.closer == "]"):
        return Node("interval", node.args)
    if token.text + token.closer in ("(]", "[)"):
        raise LatexError("the brackets don't match", token.start)
    return node


def environment(cursor: Cursor, token: Token) -> Node:
    if token.closer.endswith("cases"):
        return _cases(cursor, token)
    rows = [[cell for cell in split(row, "&") if cell] for row in split(token.args[0], "\\\\")]
    groups = [tree.apply("group", *(expressions.read(cursor, cell) for cell in row)) for row in rows if row]
    if not groups:
        raise LatexError("a matrix is empty", token.start)
    if all(len(group.args) == 1 for group in groups):
        return tree.apply("group", *(group.args[0] for group in groups))
    node = tree.apply("matrix", *groups)
    return tree.call("det", node) if token.closer == "vmatrix" else node


def _is_prose(token: Token) -> bool:
    word = token.text.lower()
    return token.font == "upright" and (word in words.CONDITION_WORDS or word in words.OTHERWISE_WORDS)


def _condition(cursor: Cursor, tokens: list[Token]) -> Node:
    if any(token.text.lower() in words.OTHERWISE_WORDS for token in tokens):
        return tree.TRUE
    tokens = trimmed([token for token in tokens if not _is_prose(token) and token.text != "&"])
    if len(tokens) == 1 and tokens[0].text == "(" and tokens[0].args:
        tokens = tokens[0].args[0]
    if len(choices := split(tokens, "or", "ou", "oder", "o", "\\vee", "\\lor")) > 1:
        return tree.apply("Or", *(_condition(cursor, choice) for choice in choices))
    parts = [
        expressions.read(cursor, part)
        for part in map(trimmed, split(tokens, "and", "et", "und", ",", "\\wedge"))
        if part
    ]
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


def _cases(cursor: Cursor, environment: Token) -> Node:
    parts: list[Node] = []
    value: list[Token] = []
    for row in split(environment.args[0], "\\\\"):
        row = trimmed(row)
        marks = [k for k, token in enumerate(row) if token.text in ("&", ",", ";", ":", "\\quad") or _is_prose(token)]
        value += row[: marks[0]] if marks else row
        if marks:
            parts += [expressions.read(cursor, trimmed(value)), _condition(cursor, row[marks[0] :])]
            value = []
    if value or not parts:
        raise LatexError("a case has no condition", (value or [environment])[0].start)
    return tree.apply("piecewise", *parts)
