"""Brackets, bars and matrices."""

from . import cases, tree
from .cursor import Cursor
from .nesting import BARS
from .tokens import LatexError, Token, split
from .tree import Node
from .vocabulary import RELATIONS


def bracket(cursor: Cursor, token: Token) -> Node:
    inner = token.args[0]
    if token.text == "\\langle":
        parts = split(inner, "|")
        if len(parts) > 1 or any(part.text == "," for part in inner):
            return tree.apply("braket", *(cursor.read(part) for part in (parts if parts[1:] else split(inner, ","))))
    if not inner:
        raise LatexError("a bracket is empty", token.start)
    node = cursor.read(inner)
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
    is_conditional = token.closer == "Bmatrix" and any(part.text in RELATIONS for part in token.args[0])
    if token.closer.endswith("cases") or (is_conditional and "=" not in (part.text for part in token.args[0])):
        return cases.read_cases(cursor, token)
    rows = [[cell for cell in split(row, "&") if cell] for row in split(token.args[0], "\\\\")]
    groups = [tree.apply("group", *(cursor.read(cell) for cell in row)) for row in rows if row]
    if not groups:
        raise LatexError("a matrix is empty", token.start)
    if all(len(group.args) == 1 for group in groups):
        return tree.apply("group", *(group.args[0] for group in groups))
    node = tree.apply("matrix", *groups)
    return tree.call("det", node) if token.closer == "vmatrix" else node
