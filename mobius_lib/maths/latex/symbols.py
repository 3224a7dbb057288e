"""What a symbol means where it stands: a name, a constant, a derivative, an indexed value or a call."""

import re
from collections.abc import Callable

from . import tree
from . import vocabulary as words
from .context import DUMMY_INDICES, TIMES, axis_letters, lone_spelling
from .cursor import Cursor, Scope
from .naming import script_name
from .spelling import Spelling, read_spelling
from .tokens import Token, split, walk
from .tree import Node

Reader = Callable[[Cursor, list[Token]], Node]
_BESSEL = {"J": "besselj"}
_MAPS = ("f", "g", "h", "F", "G", "phi", "Phi")
"""Functions whose power of -1 is their inverse. That of tau(V) is its reciprocal."""
_OF_WAVES = re.compile(r"^-?i(?:\\dot\b|\\frac\{d)|\|\\?[a-zA-Z]+_\{?[ij]\}?(?:\(t\))?(?:\\right)?\|\^")
"""An i before a rate, or |z_i|^2, shows that the units are complex, though i counts them too."""
_COMPLEX_UNIT = re.compile(r"(?:\\dot|\\frac\{d)[ {]*(?:z|\\psi|A|W|w)\}?_\{?i\b")
_RESERVED = {"inf": "inf_", "True": "True_", "False": "False_"}


def _base(spelling: Spelling, scope: Scope) -> str:
    if spelling.name in scope.context.distinct:
        if spelling.letter.font == "script":
            return spelling.base + "_cal"
        if spelling.letter.text.startswith("\\var"):
            return spelling.letter.text[1:]
    return _RESERVED.get(spelling.base, spelling.base)


def _prefixed(cursor: Cursor, sign: Spelling) -> tuple[str, Spelling] | None:
    """A d, a Delta or a first letter, with the symbol that it is part of."""
    scope, context = cursor.scope, cursor.scope.context
    body = read_spelling(cursor.tokens, sign.end)
    if not body or not sign.is_plain or body.letter.is_word or body.name == "pi":
        return None
    alone = len(cursor.tokens) == body.end and cursor.at == 0 and scope.depth == 1
    if sign.base == "d":
        certain = sign.letter.font == "upright" or scope.integrals
        certain = certain or (body.name in context.differentials and not scope.differentiated)
        likely = (body.name == "t" or alone or body.base == "W") and "d" not in context.symbols
        in_form = scope.is_differential_form and (body.base in ("t", "W", "B") or "d" not in context.symbols)
        if (certain or likely or in_form) and (scope.integrals or not sign.above):
            return "d_", body
    elif sign.above:
        return None
    elif sign.base == "Delta":
        is_a_spin = body.base == "sigma" and bool({"sigma_x", "sigma_minus"} - {body.name} & context.symbols)
        is_an_operator = (is_a_spin and context.is_complex) or body.name.endswith("_dagger")
        is_detuning = is_an_operator or ("Delta" in context.symbols and body.base not in ("t", "x"))
        if f"Delta_{body.name}" in context.increments or not is_detuning:
            return "Delta_", body
    elif f"{sign.base}_{body.name}" in context.increments:
        return "delta_", body
    elif sign.base + body.base in context.multi_letter and sign.letter.end == body.letter.start:
        return sign.base, body
    return None


def _is_imaginary(spelling: Spelling, cursor: Cursor) -> bool:
    scope, name = cursor.scope, spelling.base
    if name not in ("i", "j") or not spelling.is_plain or scope.subscripts:
        return False
    after = cursor.tokens[spelling.end].text if spelling.end < len(cursor.tokens) else ""
    if name == "i" and name in scope.indices and after.lstrip("\\").isalpha():
        if _OF_WAVES.search(scope.latex):
            return after not in words.RELATIONS
        if _COMPLEX_UNIT.match(scope.latex):
            scope.ambiguities.append("its i is taken for the units' number, and may be imaginary")
    if name not in scope.context.imaginary or (len(cursor.tokens) == 1 and scope.depth == 1):
        return False
    return name not in scope.indices or bool(scope.exponents) or after in ("\\hbar", "\\frac", "\\partial", "\\omega")


def _is_euler(spelling: Spelling, scope: Scope) -> bool:
    if spelling.base != "e" or not spelling.is_plain or len(spelling.above) != 1:
        return False
    exponent = spelling.above[0]
    is_a_number = not any(token.is_letter for level in walk(exponent) for token in level)
    return spelling.letter.font == "upright" or not (is_plain_e(spelling) or (is_a_number and scope.has_plain_e))


def is_plain_e(spelling: Spelling) -> bool:
    """A charge or an eccentricity: with no power, or a small whole one."""
    powers = [[token.text for token in script] for script in spelling.above]
    return spelling.name == "e" and powers in ([], [["2"]], [["3"]], [["4"]], [["*"]])


def _is_time_level(script: list[Token]) -> bool:
    return script[0].text in DUMMY_INDICES and (len(script) == 1 or script[1].text in ("+", "-"))


def _is_inverse(powers: list[list[Token]], cursor: Cursor) -> bool:
    return [[token.text for token in script] for script in powers] == [["-", "1"]] and cursor.sees("(")


def _arguments(inner: list[Token]) -> list[list[Token]]:
    """A lone bar parts them too, as in P(x|y)."""
    parts: list[list[Token]] = [[]]
    for token in inner:
        if token.text in (",", ";") or (token.text == "|" and not token.args):
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _names_in(tokens: list[Token]) -> set[str]:
    """Not the letters of subscripts, which only label."""
    own = {found.name for k in range(len(tokens)) if (found := read_spelling(tokens, k))}
    return own.union(*(_names_in(part) for token in tokens if token.text != "_" for part in token.args))


def is_call(spelling: Spelling, name: str, cursor: Cursor, opens_statement: bool) -> bool:
    """Whether the round bracket at the cursor holds arguments, and not a factor."""
    bracket, scope, context = cursor.peek(), cursor.scope, cursor.scope.context
    if bracket and bracket.text == "\\{" and bracket.args and spelling.letter.font == "script":
        return True
    if bracket and bracket.text == "[" and bracket.args and opens_statement and not cursor.peek(1):
        return lone_spelling(bracket.args[0]) is not None and not _is_sample(bracket.args[0])
    if bracket and bracket.text == "[" and bracket.args and context.arguments_of(name) == {"t"}:
        return [token.text for token in bracket.args[0][:3]] == ["t", "-", "\\tau"]
    if not bracket or bracket.text != "(" or not bracket.args or not bracket.args[0]:
        return False
    inner = bracket.args[0]
    texts = [token.text for token in inner]
    if texts[0] in ("mod", "\\bmod"):
        return False
    if len(_arguments(inner)) > 1 or any(text in words.RELATIONS for text in texts):
        return True
    after = cursor.peek(1)
    if name.endswith("_inverse"):
        return True
    is_known = name in context.functions or spelling.base in context.families
    argument = lone_spelling(inner)
    if argument or (len(inner) == 1 and inner[0].is_number) or texts == ["\\infty"]:
        if argument and (argument.dots or argument.name == name) and name not in context.defined:
            return name in ("f", "F", "g", "R") and name not in context.symbols
        if scope.brackets_factors and name not in context.defined and texts[0] != "t":
            return False
        if spelling.above and not is_known:
            return name.endswith("_star") and opens_statement and not after
        return is_known or not (after and after.text == "^") or texts[0] in ("t", "x", "0")
    if (nested := read_spelling(inner, 0)) and nested.name == name and texts[nested.end :] == ["("]:
        return True
    inside, takes = _names_in(inner), context.arguments_of(name)
    if name in inside and not (takes == {"t"} and texts[:2] == ["t", "-"]):  # A delay may depend on the state.
        return False
    is_sum = any(text in words.SIGNS for text in texts[1:])
    if (opens_statement and not after and not is_sum) or (name == "Theta" and name not in scope.bare):
        return True
    if takes & TIMES and len(takes) == 1:
        # A quantity that evolves is shifted in time, or else multiplies the bracket.
        if scope.differentiated and texts[:2] == ["t", "^"]:
            return False
        is_rescaled = name in scope.differentiated and texts[-1] == "t"  # A product would need no bracket.
        return texts[0] in ("t", "\\tau") or (
            not is_sum and (is_rescaled or name not in scope.bare) and not (after and after.text == "^")
        )
    has_a_power = spelling.above or (after and after.text == "^" and not (name in context.defined and takes & inside))
    if is_sum and has_a_power and spelling.base not in (*_MAPS, *"SUVWuw", "psi") and not bessel_order(spelling):
        return False  # m^3(V - E), or k(x - a)^2
    if is_known:
        is_formula = spelling.base in context.families or (name in context.defined and name not in scope.bare)
        return is_formula or (
            name not in scope.bare and (not is_sum or bool(takes & inside) or name not in context.symbols)
        )
    if spelling.base in ("f", "F") and not is_sum and name not in context.symbols and spelling.below:
        return True
    is_conventional = name in ("f", "O", "F", "Gamma", "Theta", "delta") or bessel_order(spelling) is not None
    is_shifted = texts[0] == "t" and name in ("x", "y", "u", "eta", "xi", "delta") and name not in scope.bare
    # "J_1 is the Bessel function" shows the name alone too, and a product needs no brackets.
    is_value = name in context.symbols and (is_sum or bessel_order(spelling) is None)
    return is_shifted or (is_conventional and not is_value and name not in scope.bare and (
        name in ("f", "O") or not scope.differentiated or bool(inside & TIMES)))  # fmt: skip


def bessel_order(spelling: Spelling) -> str | None:
    order = spelling.subscript
    return order if spelling.base in _BESSEL and order and (order.isdigit() or order in ("n", "m", "nu")) else None


def _called(head: Node, spelling: Spelling, arguments: list[Node], scope: Scope) -> Node:
    context, name = scope.context, spelling.name
    if len(arguments) == 1 and head.is_name and name not in context.defined:
        if order := bessel_order(spelling):
            return tree.apply(_BESSEL[spelling.base], Node(order), *arguments)
        if name == "delta" and not tree.is_vector(arguments[0]) and "delta" not in context.symbols:
            return tree.apply("DiracDelta", *arguments)
    return tree.apply("call", head, *arguments)


def _head(cursor: Cursor, spelling: Spelling, prefix: str, read: Reader) -> tuple[Node, str, list[list[Token]]]:
    """The symbol without its powers and arguments, its name, and the superscripts that are left."""
    scope, context = cursor.scope, cursor.scope.context
    subscript, powers, by = spelling.subscript, list(spelling.above), []
    accents, labels, indices = list(spelling.accents), list(spelling.labels), []
    axes = axis_letters(subscript)
    if axes and all((spelling.base, axis) in context.partials for axis in axes) and not prefix:
        subscript, by = "", [Node(axis) for axis in axes]
    place = None
    if [token.text for token in spelling.below[:2]] in [[axis, "="] for axis in context.arguments_of(spelling.base)]:
        subscript, place = "", read(cursor, spelling.below)  # C_{r=10} is C(r=10).
    if subscript is None:
        indices = split(spelling.below, ",", ";")
    is_a_law = scope.differentiated and not spelling.below and "+1}" not in scope.latex  # And not its scheme's step.
    if spelling.base in context.stepped and powers and _is_time_level(powers[0]) and not is_a_law:
        level = powers.pop(0)
        if len(level) == 1 and not indices:
            labels.append(level[0].text)
        else:
            indices.append(level)
    if powers and len(powers[0]) == 1 and powers[0][0].text in context.raised:
        labels.append(powers.pop(0)[0].text)
    if spelling.base in _MAPS and spelling.name in context.defined and _is_inverse(powers, cursor):
        labels, powers = [*labels, "inverse"], []
    is_starred = bool(powers) and powers[0][0].text == "*"
    conjugates = is_starred and (spelling.base in ("psi", "Psi") or (context.is_complex and spelling.base != "m"))
    if is_starred:
        powers = [powers[0][1:], *powers[1:]] if powers[0][1:] else powers[1:]
        labels += [] if conjugates else ["star"]
    is_unit = spelling.is_vector and accents == ["hat"]
    name = "_".join(filter(None, [prefix + _base(spelling, scope), *([] if is_unit else accents), subscript, *labels]))
    is_stepped_copy = bool(indices) and any(f"{spelling.base}_{k}" in context.primed for k in DUMMY_INDICES)
    if spelling.name in context.primed or prefix or is_stepped_copy:
        name += "_prime" * spelling.primes
    elif len(by) != spelling.primes:  # In u''_{xx} the primes only count the subscripts.
        by += [tree.PRIME] * spelling.primes
    head = Node(name)
    if spelling.is_vector:
        head = tree.apply("unit_vec" if is_unit else "vec", head)
    if indices:
        scope.subscripts += 1
        head = tree.apply("index", head, *(read(cursor, part) for part in indices))
        scope.subscripts -= 1
    head = tree.derivative(head, *by, *[tree.DOT] * spelling.dots)
    head = tree.apply("call", head, place) if place else head
    return tree.apply("conjugate", head) if conjugates else head, name, powers


def _note_spelling(name: str, cursor: Cursor, first: Token, spelling: Spelling) -> None:
    """Keep how the paper prints the name, where the tokens show it without a power or a derivative."""
    scope = cursor.scope
    if not (spelling.above or spelling.dots or spelling.primes) and name.endswith(spelling.subscript or name):
        latex = scope.latex[first.start : cursor.tokens[spelling.end - 1].end].strip()
        if latex.count("{") == latex.count("}") and first.font in ("", "script") and spelling.subscript is not None:
            scope.printed.setdefault(name, latex)


def raised(base: Node, script: list[Token], cursor: Cursor, read: Reader) -> Node:
    """`base` with a superscript."""
    texts = [token.text for token in script]
    if texts == ["\\circ"]:
        return tree.multiply([base, tree.apply("/", tree.PI, Node("180"))])
    if texts == ["*"]:
        return tree.apply("conjugate", base)
    if texts and all(text == "'" for text in texts):
        return tree.derivative(base, *[tree.PRIME] * len(texts))
    if texts in (["\\dagger"], ["\\top"]) or (texts == ["T"] and (tree.is_vector(base) or base.head == "matrix")):
        return tree.call("adjoint" if texts == ["\\dagger"] else "transpose", base)
    exponent = read(cursor, script)
    if tree.holds(base, tree.OPERAND) and exponent.head in ("2", "3", "4"):
        return tree.repeated(base, int(exponent.head))
    return tree.apply("**", base, exponent)


def read_symbol(cursor: Cursor, spelling: Spelling, read: Reader, may_call: bool = True) -> Node:
    scope, first = cursor.scope, cursor.tokens[cursor.at]
    opens_statement = cursor.at == 0 and scope.depth == 1 and first.start <= scope.start
    prefix, spelling = _prefixed(cursor, spelling) or ("", spelling)
    is_imaginary = not prefix and _is_imaginary(spelling, cursor)
    cursor.at = spelling.end
    if not prefix and _is_euler(spelling, scope):
        scope.exponents += 1
        exponent = read(cursor, spelling.above[0])
        scope.exponents -= 1
        return tree.apply("exp", exponent)
    if is_imaginary or (spelling.name == "pi" and not prefix):
        node, powers = tree.IMAGINARY if is_imaginary else tree.PI, spelling.above
    else:
        node, name, powers = _head(cursor, spelling, prefix, read)
        _note_spelling(name, cursor, first, spelling)
        if may_call and is_call(spelling, name, cursor, opens_statement):
            bracket = cursor.tokens[cursor.at]
            cursor.at += 1
            arguments = [read(cursor, part) for part in _arguments(bracket.args[0])]
            if node.head == "conjugate":
                node = tree.apply("conjugate", _called(node.args[0], spelling, arguments, scope))
            else:
                node = _called(node, spelling, arguments, scope)
        elif (square := cursor.peek()) and square.text == "[" and square.args and _is_sample(square.args[0]):
            cursor.at += 1
            step = square.args[0]
            node = Node(f"{name}_{script_name(step)}") if len(step) == 1 and node.is_name else tree.apply(
                "index", node, read(cursor, step))  # fmt: skip
    for script in powers:
        node = raised(node, script, cursor, read)
    return node


def _is_sample(tokens: list[Token]) -> bool:
    """The n or n + 1 of x[n + 1], or the 0 of y[0]."""
    if len(tokens) == 1 and tokens[0].text.isdigit():
        return True
    return len(tokens) in (1, 3) and _is_time_level(tokens) and (len(tokens) == 1 or tokens[2].text.isdigit())
