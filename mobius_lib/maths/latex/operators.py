"""Derivatives, nablas, sums and integrals: signs that act on what follows them."""

import re

from . import leibniz, tree
from .cursor import Cursor
from .lookahead import is_script, plain_follows, starts_factor
from .signs import signed
from .spelling import read_spelling
from .symbols import read_symbol
from .tokens import Token, split, walk
from .tree import OPERAND, Node

_CONDUCTIVITIES = frozenset(["D", "K", "k", "M", "a", "c", "kappa", "sigma", "mu", "nu", "eta", "epsilon", "lambda"])
_EVOLVING = re.compile(r"\\partial_\{?t\}? ?\\?([a-zA-Z]+)")


def derivative(cursor: Cursor, found: leibniz.Leibniz) -> Node:
    by = []
    for variable in found.by:
        inner = cursor.inside(variable)
        spelling = None if variable[0].text in ("ln", "log") else read_spelling(variable, 0)
        by.append(read_symbol(inner, spelling, cursor.grammar.read) if spelling else cursor.read(variable))
    if not found.body:
        return _acting(cursor, tree.derivative(OPERAND, *by), tight=False)
    node = tree.derivative(cursor.read(found.body), *by)
    bracket = cursor.peek()
    if bracket and bracket.text == "(" and bracket.args and _is_place(bracket.args[0], by):
        cursor.at += 1
        return tree.apply("call", node, *(cursor.read(part) for part in split(bracket.args[0], ",")))
    return node


def _is_place(tokens: list[Token], by: list[Node]) -> bool:
    """Whether the bracket after a derivative says where it is taken."""
    spelling = read_spelling(tokens, 0)
    is_single = len(tokens) == 1 or (spelling is not None and spelling.end == len(tokens) and not spelling.above)
    rest = [token.text for level in walk(tokens[spelling.end :]) for token in level] if spelling else []
    is_timed = rest[:2] == ["(", "t"] and by[0].head != "t"  # dV/dx (x(t - tau))
    is_timed |= by[0].head == "t" and [token.text for token in tokens[:3]] in (["t", "-", "\\tau"], ["t", "-", "T"])
    return is_single or is_timed or any(token.text in (",", "=") for token in tokens)


def _acting(cursor: Cursor, operator: Node, tight: bool) -> Node:
    """A tight operator takes the next factor. Others take a bracket, or else wait for the rest of the product."""
    token = cursor.peek()
    if token and starts_factor(cursor) and (tight or (token.text in ("(", "[", "\\{") and token.closer)):
        before = cursor.at
        operand = cursor.grammar.factor(cursor)
        waits = _ends_in_operator(cursor) or _is_a_flux(cursor, operator, operand)
        if tree.is_operator(operand) or not (waits or _is_a_drift(cursor, operator, operand)):
            return tree.act(operator, operand)
        cursor.at = before
    return operator


def _ends_in_operator(cursor: Cursor) -> bool:
    """Whether a bare d/dx comes next, as in d/dx (1 - x^2) d/dx."""
    found = leibniz.as_fraction(*cursor.tokens[cursor.at].args) if cursor.sees("\\frac") else None
    return found is not None and not found.body


def _is_a_flux(cursor: Cursor, operator: Node, operand: Node) -> bool:
    """Whether a coefficient stands between two derivatives along one axis, as in d_x D d_x u."""
    script = cursor.peek(1)
    if not (cursor.sees("\\partial") and script and script.text == "_" and operator.head == "diff"):
        return False
    axis = read_spelling(script.args[0], 0)
    return (
        axis is not None and operator.args[1:] == (Node(axis.name),) and _is_a_coefficient(operand, axis.name, cursor)
    )


def _is_a_drift(cursor: Cursor, operator: Node, operand: Node) -> bool:
    """Whether a formula in the axis stands before a field, as in d/dx (x - a) P, and so is no slope of its own."""
    scope, field = cursor.scope, read_spelling(cursor.tokens, cursor.at)
    if not field or operator.head != "diff" or operand.head != "+" or operator.args[-1].head == "t":
        return False
    evolving = {*scope.differentiated, *_EVOLVING.findall(scope.latex)}
    names, calls = tree.names(operand), [node for node in tree.nodes(operand) if node.head == "call"]
    is_given = evolving.isdisjoint(names) and not any(Node("t") in call.args for call in calls)
    if is_given and field.name in evolving and operator.args[-1].head in names:
        scope.ambiguities.append("a derivative stands before a bracket and a field, and is taken of both")
        return True
    return False


def _is_a_coefficient(operand: Node, axis: str, cursor: Cursor) -> bool:
    names = tree.names(operand.args[0] if operand.head == "call" else operand)
    coefficients = {name for name in names if name.partition("_")[0] in _CONDUCTIVITIES} - cursor.scope.differentiated
    return bool(names) and set(names) <= {axis, *coefficients}


def partial(cursor: Cursor) -> Node:
    below, above = cursor.scripts()
    if not below and not above and cursor.at == len(cursor.tokens) - 1 and cursor.take("\\Omega", "D"):
        return tree.BOUNDARY
    if not below:
        raise cursor.error("a subscript or a denominator for the partial derivative")
    inner = cursor.inside([token for token in below if token.text != ","])
    by = []
    while inner.peek():
        if spelling := read_spelling(inner.tokens, inner.at):
            inner.at = spelling.end
            by += [Node(spelling.name)] * ((spelling.above and leibniz.order_of(spelling.above[0])) or 1)
            if (
                spelling.subscript is None
                or spelling.primes
                or (spelling.above and not leibniz.order_of(spelling.above[0]))
            ):
                raise cursor.error("a plain variable to differentiate by")
        else:
            raise inner.error("a variable to differentiate by")
    order = leibniz.order_of(above) if above else len(by)
    if not order or (order != len(by) and len(by) > 1):
        raise cursor.error("a whole number as the derivative's order")
    operator, before = tree.derivative(OPERAND, *by * (order // len(by))), cursor.at
    node = _acting(cursor, operator, tight=True)
    if node != operator and Node("t") not in by and _carries_a_field(cursor, before):
        cursor.scope.ambiguities.append(
            "a derivative stands before a product with no bracket, and is taken of all of it"
        )
        cursor.at = before
        return operator
    return node


def _carries_a_field(cursor: Cursor, operand_at: int) -> bool:
    """Whether a plain factor follows the operand, and one of them evolves, as in d_x A(x) P or d_x rho v."""
    first, second = (read_spelling(cursor.tokens, at) for at in (operand_at, cursor.at))
    if not (first and second and plain_follows(cursor)) or second.letter.spaced or cursor.scope.integrals:
        return False
    evolves = any("t" in cursor.scope.context.arguments_of(one.name) for one in (first, second))
    return evolves and second.base not in ("Delta", "delta")


def nabla(cursor: Cursor) -> Node:
    below, above = cursor.scripts()
    order = leibniz.order_of(above) if above else 1
    if order not in (1, 2, 4):
        raise cursor.error("a power of 2 or 4 on the nabla")
    marks = [tree.call("along", cursor.read(below))] if below and below[0].text != "\\perp" else []
    if order == 1 and (sign := cursor.take("\\cdot", "\\times")):
        operator = tree.apply("div", OPERAND, *marks) if sign.text == "\\cdot" else tree.apply("curl", OPERAND)
        return _acting(cursor, operator, tight=False)
    operator = tree.apply("grad" if order == 1 else "laplacian", OPERAND, *marks)
    before = cursor.at
    node = _acting(cursor, tree.repeated(operator, max(order // 2, 1)), tight=True)
    if node.head != "grad" or marks:
        return node
    # The dot of a divergence is often left out: nabla(D nabla u), or nabla D nabla u.
    body = node.args[0]
    if body.head == "*" and sum(part.head == "grad" for part in body.args) == 1 and tree.is_vector(body):
        return tree.apply("div", body)
    if cursor.sees("\\nabla") and not is_script(cursor.peek(1)) and _is_a_coefficient(body, "", cursor):
        cursor.at = before
        return tree.apply("div", OPERAND)
    return node


def _every_other(below: list[Token], above: list[Token]) -> tuple[Node, int] | None:
    """The index and its first value, under an endless sum over "n odd" or "n = 1, 3, ..."."""
    texts = [token.text for level in walk(below) for token in level]
    index = next((text for text in texts if len(text) == 1 and text.isalpha()), None)
    if index is None or [token.text for token in above] not in ([], ["\\infty"]):
        return None
    joined = "".join(texts).lower()
    if listed := re.match(rf"{index.lower()}=(?:(1)[,.]3|(0)[,.]2|(2)[,.]4)", joined):
        return Node(index), int(listed[1] or listed[2] or listed[3])
    if re.search("odd|[ií]mpar|impair|ungerade|dispari|ganjil", joined):
        return Node(index), 1
    return (Node(index), 0 if "=0" in joined else 2) if "even" in joined else None


def big(cursor: Cursor, head: str) -> Node:
    scope = cursor.scope
    below, above = cursor.scripts()
    if (
        below[1:2]
        and below[1].text in ("=", "\\in")
        and "\\uparrow" in (part.text for level in walk(below) for part in level)
    ):
        below = below[:1]  # A spin takes both its values anyway.
    if head == "sum" and (alternate := _every_other(below, above)):
        index, first = alternate
        body = signed(cursor.take("-"), cursor.grammar.term(cursor))
        counts = tree.apply("Mod", index if first % 2 else tree.apply("+", index, tree.ONE), Node("2"))
        return tree.apply(head, tree.multiply([counts, body]), index, Node(str(first)), tree.INFINITY)
    scope.subscripts += head != "integral"
    limits = [cursor.read(limit) for limit in (below, above) if limit]
    scope.subscripts -= head != "integral"
    scope.integrals += head == "integral"
    body = signed(cursor.take("-"), cursor.grammar.term(cursor))
    scope.integrals -= head == "integral"
    if head == "integral":
        measure = next((name for name in tree.names(body) if name.startswith("d_")), None)
        if measure is None:
            return tree.apply(head, body, *limits)
        body = tree.without(body, Node(measure))
        return tree.apply(head, body, Node(measure[2:]), *limits)
    if len(limits) == 1 and limits[0].head == "Eq" and limits[0].args[1] == tree.EITHER_SIGN:
        return tree.apply(head, body, *limits[0].args)
    if len(limits) == 2 and limits[0].head == "Eq":
        return tree.apply(head, body, *limits[0].args, limits[1])
    return tree.apply(head, body, *limits)
