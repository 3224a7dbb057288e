"""Sums, products and factors. As physicists mean it: `a/bc` is a/(bc), `\\sin\\omega t` is sin(wt)."""

from . import enclosures, functions, leibniz, operators, tree
from . import vocabulary as words
from .cursor import Cursor, Grammar
from .lookahead import (
    BIG,
    OPERATOR_SIGNS,
    at_mod_function,
    at_modulus,
    function_at,
    is_script,
    plain_follows,
    starts_factor,
)
from .signs import comparison, signed
from .spelling import read_spelling
from .symbols import raised, read_symbol
from .tokens import Token, split
from .tree import OPERAND, Node

_MAX_FACTORIAL = 170
_STATE_VARIABLES = frozenset(["T", "V", "v", "P", "p", "S", "N", "n", "mu", "beta", "rho", "B", "H"])
"""Below a derivative by another of these, they say what is held fixed."""


def read(outer: Cursor, tokens: list[Token]) -> Node:
    """All of `tokens`: an expression, a list of them, or a relation such as a limit's x = 0."""
    tokens = [token for token in tokens if token.text not in ("\\quad", "&", "\\\\")]
    if len(parts := split(tokens, ",", ";")) > 1:
        return tree.apply("group", *(read(outer, part) for part in parts))
    cursor = outer.inside(tokens)
    sides = [_modular(cursor)]
    claims = []
    while sign := cursor.take(*words.RELATIONS):
        sides.append(_modular(cursor))
        claims.append(comparison(words.RELATIONS[sign.text], *sides[-2:]))
    if cursor.peek():
        raise cursor.error("an operator")
    return tree.apply("And", *claims) if len(claims) > 1 else claims[0] if claims else sides[0]


def _modular(cursor: Cursor) -> Node:
    node = _sum(cursor)
    if not at_modulus(cursor):
        return node
    token = cursor.tokens[cursor.at]
    cursor.at += 1
    if token.args:
        return tree.apply("Mod", node, read(cursor, token.args[0][token.text == "(" :]))
    modulus = _sum(cursor)
    if modulus.head == "+" and tree.holds(modulus.args[0], tree.PI):  # mod 2 pi - pi shifts, unlike mod 2^31 - 1.
        return Node("+", (tree.apply("Mod", node, modulus.args[0]), *modulus.args[1:]))
    return tree.apply("Mod", node, modulus)


def _sum(cursor: Cursor) -> Node:
    terms: list[Node] = []
    while not terms or cursor.sees(*words.SIGNS):
        sign, second = cursor.take(*words.SIGNS), cursor.take(*words.SIGNS)
        if sign and second and sign.text == second.text and sign.end < second.start - 1:
            second = None  # The sign was repeated across a line break.
        terms.append(signed(sign, signed(second, term(cursor))))
    if len(terms) == 1:
        return terms[0]
    if any(tree.holds(part, OPERAND) for part in terms):
        terms = [part if tree.holds(part, OPERAND) else tree.multiply([part, OPERAND]) for part in terms]
    return Node("+", tuple(terms))


def _composed(factors: list[Node]) -> Node:
    """The product, in which an operator acts on all that follows it."""
    for k in range(len(factors) - 2, -1, -1):
        if tree.is_operator(factors[k]):
            factors = [*factors[:k], tree.act(factors[k], tree.multiply(factors[k + 1 :]))]
    return tree.multiply(factors)


def _run(cursor: Cursor) -> list[Node]:
    """Factors that stand side by side, and their denominators."""
    factors = [factor(cursor)]
    while True:
        if cursor.take("/"):
            below = denominator(cursor, len(factors) == 1 and factors[0].is_number)
            keep = max((k + 1 for k, part in enumerate(factors[:-1]) if tree.is_operator(part)), default=0)
            factors = [*factors[:keep], tree.apply("/", tree.multiply(factors[keep:]), below)]
        elif starts_factor(cursor):
            if factors[-1].is_number and factors[-1] != tree.IMAGINARY and cursor.tokens[cursor.at].is_number:
                raise cursor.error("an operator between two numbers")
            opener = cursor.tokens[cursor.at].text
            factors.append(factor(cursor))
            may_call = opener == "[" or (opener == "(" and factors[-2].head in cursor.scope.context.functions)
            if may_call and factors[-2].is_name and factors[-1].head == "*":
                factors[-1] = tree.apply("+", factors[-1])  # It stays whole, in case it proves to be an argument.
            if factors[-2].is_name and factors[-1].head in ("2", "3") and not starts_factor(cursor):
                number = factors[-1].head
                cursor.scope.doubts.append(
                    f"a full-size {number} follows {factors[-2].head}, where a power may be meant"
                )
        else:
            return factors


def _full_stop(cursor: Cursor) -> Token | None:
    """Word processors' users often type one for the product sign. A sentence's has a space after it."""
    following = cursor.peek(1)
    is_product = cursor.sees(".") and following and not following.spaced and following.text != "."
    return cursor.take(".") if is_product else None


def term(cursor: Cursor) -> Node:
    factors = _run(cursor)
    while sign := cursor.take(*words.TIMES) or _full_stop(cursor):
        minus = cursor.take(*words.SIGNS)
        following = _run(cursor)
        following = [signed(minus, following[0]), *following[1:]]
        left, right = _composed(factors), _composed(following)
        is_directed = tree.is_vector(left) and tree.is_vector(right)
        if sign.text == "\\otimes" or (sign.text == "*" and _is_kernel(factors[-1], cursor)):
            head = "convolution" if _is_kernel(factors[-1], cursor) else "tensor_product"
            factors = [*factors[:-1], tree.call(head, factors[-1], right)]
        elif sign.text == "\\cdot" and tree.is_vector(left) and (cut := _after_the_first_of_two_vectors(following)):
            factors = [tree.apply("dot", left, tree.multiply(following[:cut])), *following[cut:]]
        elif sign.text != "*" and (is_directed or (sign.text == "\\times" and _is_hatted(left) and _is_hatted(right))):
            factors = [_crossed(left, right) if sign.text == "\\times" else tree.apply("dot", left, right)]
        else:
            factors = [*factors, *following] if tree.is_operator(left) else [left, *following]
    return _composed(factors)


def _after_the_first_of_two_vectors(factors: list[Node]) -> int | None:
    """The dot of m . r r joins its neighbours."""
    places = [k + 1 for k, part in enumerate(factors) if tree.is_vector(part)]
    return places[0] if len(places) == 2 and not any(map(tree.is_operator, factors)) else None


def _crossed(left: Node, right: Node) -> Node:
    """From the left, m x m x H would be nothing, so it groups from the right."""
    if left.head == "cross":
        first, second = left.args
        if second == first or (first.head == "*" and second in first.args):
            return tree.apply("cross", first, tree.apply("cross", second, right))
    return tree.apply("cross", left, right)


def _is_kernel(node: Node, cursor: Cursor) -> bool:
    """Whether a star after it convolves: it is a function of place, and the paper doesn't multiply with stars."""
    name, context = (node.args[0] if node.head == "call" else node).head, cursor.scope.context
    takes = context.arguments_of(name) | context.arguments_of(name.partition("_")[0])
    return bool(takes & {"x", "r", "y"}) and "t" not in takes and not context.stars_multiply


def _is_hatted(node: Node) -> bool:
    return tree.is_vector(node) or (node.is_name and node.head.endswith("_hat"))


def denominator(cursor: Cursor, after_number: bool) -> Node:
    sign = cursor.take("-")
    factors = [factor(cursor)]
    ends = [cursor.at]
    while plain_follows(cursor) and not cursor.tokens[cursor.at].spaced:
        if tree.holds(found := factor(cursor), OPERAND):
            break
        factors.append(found)
        ends.append(cursor.at)
    kept = len(factors) if starts_factor(cursor) or cursor.scope.exponents else _before_the_states(factors, cursor)
    is_coefficient = after_number and factors[0].is_number and (tree.PI not in factors or factors[0].head == "3")
    if is_coefficient and (kept > 2 or factors[kept - 1].args or (tree.PI in factors and len(factors) > 2)):
        kept = 1  # 1/2 mv^2 is half of mv^2, and 4/3 pi r^3 a volume, though 1/2m is one over 2m.
    cursor.at, factors = ends[kept - 1], factors[:kept]
    return signed(sign, tree.multiply(factors))


def _before_the_states(factors: list[Node], cursor: Cursor) -> int:
    """How many factors stay below the stroke. In a law for I, b/N S I is a constant times the unknowns."""
    scope, kept = cursor.scope, len(factors)
    held = [set(tree.names(part) if part.head == "sqrt" else tree.names(part)[:1]) for part in factors]
    while kept > 1 and any(
        name in scope.differentiated or "t" in scope.context.arguments_of(name) for name in held[kept - 1]
    ):
        if factors[kept - 1].head == "T" and factors[kept - 2].head in ("R", "k", "k_B", "k_b"):
            break
        kept -= 1
    return kept if scope.differentiated & set().union(*held[kept:]) else len(factors)


def factor(cursor: Cursor) -> Node:
    if not starts_factor(cursor):
        raise cursor.error("a number, a symbol or a bracket")
    cursor.scope.descend(cursor.tokens[cursor.at])
    node = _atom(cursor)
    while True:
        if cursor.sees("^", "_"):
            below, above = cursor.scripts()
            if below:
                node = _evaluated(node, below, above, cursor)
            elif above:
                node = raised(node, above, cursor, read)
        elif cursor.sees("|", "\\rvert") and not cursor.tokens[cursor.at].args and is_script(cursor.peek(1)):
            is_enclosed = bool(cursor.tokens[cursor.at - 1].args) and cursor.tokens[cursor.at - 1].text not in "^_"
            cursor.at += 1
            below, above = cursor.scripts()
            if not below or (above and not is_enclosed):
                raise cursor.error("brackets around what the bar evaluates")
            node = _evaluated(node, below, above, cursor)
        elif node.head == "+" and cursor.sees("(") and _holds_only_axes(cursor.tokens[cursor.at]):
            cursor.at += 1
            place = read(cursor, cursor.tokens[cursor.at - 1].args[0])
            node = tree.apply("call", node, *(place.args or [place]))
        elif cursor.take("'"):
            node = tree.derivative(node, tree.PRIME)
        elif cursor.sees("!"):
            if not tree.names(node) and not (node.head.isdigit() and float(node.head) <= _MAX_FACTORIAL):
                raise cursor.error("a small whole number before the factorial")
            node = tree.apply("factorial", node)
            cursor.at += 1
            if cursor.sees("!"):
                raise cursor.error("a single factorial")
        elif cursor.take("\\degree"):
            node = tree.multiply([node, tree.apply("/", tree.PI, Node("180"))])
        elif cursor.take("\\%"):
            node = tree.apply("/", node, Node("100"))
        else:
            cursor.scope.depth -= 1
            return node


def _holds_only_axes(bracket: Token) -> bool:
    texts = [token.text for token in bracket.args[0]] if bracket.args else []
    return texts[-1:] == ["t"] and set(texts[:-1]) <= {"x", "y", ","} and len(texts) % 2 == 1


def _evaluated(node: Node, below: list[Token], above: list[Token], cursor: Cursor) -> Node:
    """A subscript on a bracket or a bar: a place, two limits, a derivative or an index."""
    if len(below) == 2 and below[0].text == "\\partial" and not above:
        return tree.apply("call", node, read(cursor, below[1:]), tree.BOUNDARY)
    if [token.text for token in below] == ["+"]:
        positive = tree.apply("Max", node, Node("0"))
        return raised(positive, above, cursor, read) if above else positive
    cursor.scope.subscripts += 1
    place = read(cursor, below)
    cursor.scope.subscripts -= 1
    if above:
        return tree.call("between", node, place, read(cursor, above))
    axes = {axis for _, axis in cursor.scope.context.partials}
    if all(token.text in axes for token in below):
        return tree.derivative(node, *(Node(token.text) for token in below))
    if node.head == "diff" and {*tree.names(place), *(mark.head for mark in node.args[1:])} <= _STATE_VARIABLES:
        if not tree.names(place) or not (place.is_name or place.head == "group"):
            return tree.apply("call", node, place)
        if cursor.scope.held.setdefault(tree.text(node), tree.names(place)) != tree.names(place):
            raise cursor.error("one derivative not to be taken with two different things held fixed")
        return node
    is_place = place.is_number or any(part.head == "Eq" for part in (place, *place.args[:1]))
    return tree.apply("call" if is_place or node.head == "diff" else "index", node, place)


def _atom(cursor: Cursor) -> Node:
    token = cursor.tokens[cursor.at]
    if found := leibniz.with_slash(cursor.tokens, cursor.at):
        cursor.at = found.end
        return operators.derivative(cursor, found)
    if at_mod_function(cursor):
        cursor.at += 2
        return tree.apply("Mod", *read(cursor, cursor.tokens[cursor.at - 1].args[0]).args)
    if name := function_at(cursor):
        return functions.applied(cursor, name)
    if spelling := read_spelling(cursor.tokens, cursor.at):
        operand = read_spelling(cursor.tokens, spelling.end)
        if spelling.name == "Delta" and operand and operand.name in cursor.scope.context.laplacians:
            cursor.at = spelling.end
            inner = tree.apply("laplacian", factor(cursor))
            return tree.apply("laplacian", inner) if spelling.above else inner
        return read_symbol(cursor, spelling, read)
    cursor.at += 1
    if token.text.isdigit() and _is_a_proper_fraction(cursor.tokens[cursor.at :]):
        return tree.apply("+", Node(token.text.lstrip("0") or "0"), _atom(cursor))
    if token.is_number:
        whole = token.text.isdigit()
        return Node((token.text.lstrip("0") or "0") if whole else token.text)
    if token.text == "\\frac":
        if found := leibniz.as_fraction(*token.args):
            return operators.derivative(cursor, found)
        if leibniz.is_variation(*token.args):
            return tree.call("variation", *(read(cursor, part[1:]) for part in token.args))
        return tree.apply("/", *(read(cursor, part) for part in token.args))
    if token.text in OPERATOR_SIGNS:
        return operators.partial(cursor) if token.text == "\\partial" else operators.nabla(cursor)
    if token.text in BIG:
        return operators.big(cursor, BIG[token.text])
    if token.text == "\\begin":
        return enclosures.environment(cursor, token)
    if token.closer:
        return enclosures.bracket(cursor, token)
    return _command(cursor, token)


def _is_a_proper_fraction(rest: list[Token]) -> bool:
    """As ends a mixed number, such as 2 1/2."""
    parts = ["".join(token.text for token in part) for part in rest[0].args] if len(rest) == 1 else []
    return (
        bool(parts)
        and rest[0].text == "\\frac"
        and all(map(str.isdecimal, parts))
        and float(parts[0]) < float(parts[1])
    )


def _command(cursor: Cursor, token: Token) -> Node:
    if token.text in ("\\infty", "\\dots"):
        return tree.INFINITY if token.text == "\\infty" else tree.DOTS
    if token.text in ("\\vec", "\\hat") and [part.text for part in token.args[0]] == ["\\nabla"]:
        return operators.nabla(cursor)
    if token.text in ("\\overset", "\\underset") or not token.args:
        cursor.at -= 1
        raise cursor.error("a symbol that the grammar knows")
    parts = [read(cursor, part) for part in token.args if token.text != "\\substack"]
    if token.text == "\\sqrt":
        return (
            tree.apply("sqrt", *parts)
            if len(parts) == 1
            else tree.apply("**", parts[0], tree.apply("/", tree.ONE, parts[1]))
        )
    if token.text == "\\binom":
        return tree.apply("binomial", *parts) if tree.names(parts[0]) else tree.call("choose", *parts)
    if token.text in ("\\underbrace", "\\overbrace"):
        cursor.scope.remarks += [cursor.scope.latex[s[0].start : s[-1].end] for s in cursor.scripts() if s]
        return parts[0]
    if token.text in words.DOTS:
        return tree.derivative(parts[0], *[tree.DOT] * words.DOTS[token.text])
    if token.text == "\\substack":
        return tree.apply("group", *(read(cursor, row) for row in split(token.args[0], "\\\\")))
    return tree.apply("mean", *parts) if token.text == "\\bar" else tree.call(token.text[1:] + "_of", *parts)


GRAMMAR = Grammar(read, term, factor, denominator)
