"""What a paper's formulae, taken together, say about its notation."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property

from . import vocabulary as words
from .nesting import nest
from .spelling import Spelling, is_differential_sign, read_spelling
from .tokens import LatexError, Token, split, walk

TIMES = frozenset(["t", "tau"])
DUMMY_INDICES = frozenset("ijknm")
_ENDS_SIDE = frozenset([*words.RELATIONS, ",", ".", ";", "&", "\\\\", "\\quad", "\\implies", ":"])
_AXIS_LETTERS = re.compile(r"(?:tau|xi|zeta|[txyzrTXYZ])+")
_LABEL_LETTER = re.compile("[A-CE-GI-LO-SU-Z]")
"""Capitals that are seldom a power, a transpose or a count."""
_FIELD_LETTERS = ("u", "U", "w", "q", "psi", "phi", "rho", "h", "eta")
_WORD = re.compile(r"[klm]?in|lim|(?=.*[a-hop-w])[a-z]{3,}")
"""A subscript whose i is no index."""
_RESPONSES = ("chi", "epsilon", "mu", "sigma", "eta", "G", "E", "J", "M", "Z")
"""As functions of frequency, these have a prime on the real part, and two on the imaginary."""
_PHASE = frozenset(["\\omega", "\\Omega", "\\pi", "k", "\\theta", "\\phi", "\\varphi", "\\hbar"])


@dataclass(frozen=True)
class Context:
    functions: frozenset[str] = frozenset()
    """Names that take arguments somewhere, or that are differentiated."""
    symbols: frozenset[str] = frozenset()
    """Names that stand somewhere as plain values."""
    defined: frozenset[str] = frozenset()
    """Functions that stand alone on a side, as in f(x) = ..."""
    arguments: frozenset[tuple[str, str]] = frozenset()
    """Each function with each name that it is a function of."""
    families: frozenset[str] = frozenset()
    """f, where f_i(u) is defined."""
    imaginary: frozenset[str] = frozenset("i")
    is_complex: bool = False
    """The paper uses complex numbers, so a star conjugates."""
    primed: frozenset[str] = frozenset()
    """Names whose prime makes another name, and no derivative."""
    stepped: frozenset[str] = frozenset()
    """Letters whose superscript is a time level."""
    raised: frozenset[str] = frozenset()
    """Letters that label what they are raised on, as the E of dr^E/dt, or of w^E = 0.5, does."""
    differentials: frozenset[str] = frozenset()
    """Names after which an italic d is a differential."""
    increments: frozenset[str] = frozenset()
    """`Delta_x` and `delta_x`, where they stand alone on a side."""
    laplacians: frozenset[str] = frozenset()
    """Fields before which a Delta is the Laplacian."""
    partials: frozenset[tuple[str, str]] = frozenset()
    """Each field with each axis by which its subscripts differentiate, as in u_t = u_{xx}."""
    multi_letter: frozenset[str] = frozenset()
    distinct: frozenset[str] = frozenset()
    """Letters printed both plain and in script or variant form. The latter become `L_cal` and `varphi`."""
    decimal_comma: bool = False
    stars_multiply: bool = False
    """A star stands beside a number somewhere, so none is a convolution."""

    @cached_property
    def _arguments(self) -> dict[str, frozenset[str]]:
        grouped = defaultdict(set)
        for function, argument in self.arguments:
            grouped[function].add(argument)
        return {function: frozenset(found) for function, found in grouped.items()}

    def arguments_of(self, name: str) -> frozenset[str]:
        return self._arguments.get(name, frozenset())

    def joined(self, typed: "Context") -> "Context":
        """With what some further formulae show. They alone say whether their own i is imaginary."""
        both = {field.name: getattr(self, field.name) | getattr(typed, field.name) for field in fields(self)}
        is_real = "i" in self.functions
        return replace(Context(**both), imaginary=self.imaginary if is_real else typed.imaginary)


def lone_spelling(tokens: list[Token]) -> Spelling | None:
    spelling = read_spelling(tokens, 0)
    return spelling if spelling and spelling.end == len(tokens) and not spelling.above else None


def axis_letters(subscript: str | None) -> list[str]:
    if subscript and re.fullmatch("[2-5]x", subscript):
        return ["x"] * int(subscript[0])
    return re.findall("tau|xi|zeta|.", subscript) if subscript and _AXIS_LETTERS.fullmatch(subscript) else []


def _is_a_value(tokens: list[Token]) -> bool:
    """Whether it is a name and a number other than 0."""
    name, *values = split(tokens, "=")
    digits = [token.text for value in values[-1:] for token in value[:2] if token.is_number]
    return (
        lone_spelling(name) is not None
        and digits not in ([], ["0"])
        and not any(t.is_letter and not t.font for t in values[-1])
    )


class _Survey:
    """Gathers the evidence, one formula at a time."""

    def __init__(self) -> None:
        self.seen: dict[str, set] = defaultdict(set)
        self.local: dict[str, set] = defaultdict(set)

    def add(self, tokens: list[Token]) -> None:
        self.local = defaultdict(set)
        self.level(tokens, top=True)
        subscripted = self.local["subscripted"]
        for base in {base for base, _ in subscripted}:
            orders = [axis_letters(script) for other, script in subscripted if other == base]
            orders += [[axis] for axis in self.local["flux along"] if ["t"] in orders]
            axes = {axis for order in orders for axis in order}
            doubled = any(len(order) > 1 and len(set(order)) < 3 and order != ["t", "r"] for order in orders)
            # The a_xy of a predator's law is a coefficient, and so is one that is only given a value.
            is_timed = any(set(order) == {"t"} for order in orders)
            doubled &= is_timed or not (self.local["lumped"] - {base} or _is_a_value(tokens))
            evolves = ["t"] in orders and ["x"] in orders and base in _FIELD_LETTERS
            is_tensor = base in ("sigma", "I", "epsilon", "tau", "T", "e", "g", "R") and not axes & TIMES
            # Where there is an x_{t+1}, the t counts steps.
            is_curved = ["x", "x"] in orders and base in _FIELD_LETTERS and not self.local["lumped"] - {base}
            is_derivative = (len(axes) > 1 and (doubled or evolves)) or is_curved
            if is_derivative and not is_tensor and not axes & self.local["indexed"]:
                self.seen["partials"] |= {(base, axis) for axis in axes}
        if self.local["stepped"]:
            self.seen["stepped"] |= self.local["stepped"] | self.local["levelled"]
        if not any(token.text in (*words.SIGNS, "\\int") for level in walk(tokens) for token in level):
            self.seen["scaled"] |= self.local["with prime"] & self.local["without"]
        self.seen["subscripted"] |= subscripted
        varying = self.local["partly differentiated"] | {base for base, script in subscripted if script in ("t", "tt")}
        self.seen["laplacians"] |= self.local["after Delta"] & varying - {"t"}
        self.seen["after Delta"] |= self.local["after Delta"]
        self.seen["partly differentiated"] |= self.local["partly differentiated"]

    def level(self, tokens: list[Token], top: bool = False, in_exponent: bool = False) -> None:
        at = 0
        while at < len(tokens):
            token = tokens[at]
            opens_side = top and (at == 0 or tokens[at - 1].text in _ENDS_SIDE or tokens[at - 1].is_word)
            if spelling := read_spelling(tokens, at):
                self.symbol(spelling, tokens, at, opens_side, in_exponent)
                at = spelling.end
                continue
            at += 1
            if token.text == "_":
                self.primed_indices(token.args[0])
                if at > 1 and tokens[at - 2].text in ("(", "[") and [part.text for part in token.args[0]] == ["x"]:
                    self.local["flux along"].add("x")
            if token.text == "*" and at > 1 and any(beside.is_number for beside in tokens[at - 2 : at + 1]):
                self.seen["notation"].add("stars multiply")
            if token.text == "\\frac" and self.leibniz(*token.args):
                continue
            if token.text == "\\partial" and tokens[at : at + 1] and tokens[at].text == "_":
                after = at + 1 + (at + 1 < len(tokens) and tokens[at + 1].text == "^")
                if body := read_spelling(tokens, after):
                    self.local["partly differentiated"].add(body.name)
                    self.seen["arguments"] |= {(body.name, axis.text) for axis in tokens[at].args[0] if axis.is_letter}
            if token.text == "\\partial" and [part.text for part in tokens[at : at + 1]] == ["\\Omega"]:
                self.seen["fields"].add("u")  # A boundary shows that the Delta before a u is no increment.
            if top and token.text == "0" and [part.text for part in tokens[at : at + 1]] == [","]:
                self.decimal(tokens[at - 1 : at + 3])
            for inner in token.args if token.text != "_" else ():
                is_exponential = at > 1 and tokens[at - 2].text == "exp"
                self.level(inner, top and token.text == "\\begin", in_exponent or is_exponential)

    def primed_indices(self, script: list[Token]) -> None:
        index = read_spelling(script, 0)
        if index and index.primes and (index.end == len(script) or script[index.end].text == "="):
            self.seen["primed"] |= {index.name} if index.base not in ("x", "y") else set()

    def decimal(self, tokens: list[Token]) -> None:
        joined = len(tokens) > 2 and tokens[2].is_number and not tokens[2].spaced and tokens[1].end == tokens[2].start
        if joined and tokens[2].text != "1" and [token.text for token in tokens[3:]] != [","]:
            self.seen["notation"].add("decimal comma")

    def leibniz(self, above: list[Token], below: list[Token]) -> bool:
        by = read_spelling(below, 1)
        if not (is_differential_sign(above, 0) and is_differential_sign(below, 0) and by):
            return False
        rest = above[1 + (len(above) > 1 and above[1].text == "^") :]
        self.seen["primed"] |= {by.name} if by.primes else set()
        if (number := "".join(token.text for token in below[1:])) in words.DIMENSIONLESS_NUMBERS:
            self.seen["multi_letter"].add(number)
        if body := read_spelling(rest, 0):
            self.seen["arguments"].add((body.name, by.name))
            self.seen["leibniz"].add(body.name)
            self.raised(body)
            if body.name == "delta" and (changed := read_spelling(rest, body.end)):
                self.seen["increments"].add(f"delta_{changed.name}")
            if above[0].text != "d":
                self.local["partly differentiated"].add(body.name)
            elif by.name == "t":
                self.local["lumped"].add(body.base)
        if not body or body.end < len(rest):
            self.level(rest)
        return True

    def raised(self, subject: Spelling) -> None:
        """Of what a law gives the rate of."""
        texts = [token.text for script in subject.above for token in script]
        if len(texts) == 1 and re.fullmatch("[A-Za-jl]", texts[0]):
            self.seen["raised"].add(texts[0])

    def symbol(self, spelling: Spelling, tokens: list[Token], at: int, opens_side: bool, in_exponent: bool) -> None:
        seen, name = self.seen, spelling.name
        after = tokens[spelling.end] if spelling.end < len(tokens) else None
        follower = read_spelling(tokens, spelling.end)
        letter = spelling.letter
        seen["variant" if letter.font == "script" or letter.text.startswith("\\var") else "plain"].add(name)
        self.primed_indices(spelling.below)
        if spelling.subscript is None:
            self.local["indexed"] |= {token.text for token in spelling.below}
        if not _WORD.fullmatch(spelling.subscript or ""):
            seen["in subscripts"] |= {token.text for token in spelling.below}
        if axis_letters(spelling.subscript) and not spelling.accents and not spelling.dots:
            self.local["subscripted"].add((spelling.base, spelling.subscript))
        if spelling.dots:
            seen["arguments"].add((name, "t"))
            seen["leibniz"].add(name)
            self.local["lumped"].add(spelling.base)
            if after and after.text == "=" and spelling.dots == 1 and (opens_side or tokens[0].text == "\\tau"):
                self.raised(spelling)
        if spelling.primes and (spelling.base == "t" or spelling.subscript in DUMMY_INDICES) and not self.opens(after):
            seen["primed" if spelling.base == "t" else "primed members"].add(name)
        if spelling.primes and opens_side and spelling.base != "t":
            is_a_law = spelling.subscript in ("", "m", "n") and after is not None and after.text == "="
            seen["curved" if spelling.primes > 1 else "primed laws"] |= (
                {name} if is_a_law or spelling.primes > 1 else set()
            )
        if spelling.primes < 2 and not spelling.dots and not self.opens(after):
            self.local["with prime" if spelling.primes else "without"].add(name)
        for script in spelling.above:
            texts = [token.text for token in script]
            if len(texts) == 3 and texts[0] in DUMMY_INDICES and texts[1] == "+" and name != "e":
                is_level = spelling.below or (opens_side and after is not None and after.text in ("=", "-"))
                self.local["stepped"] |= {spelling.base} if is_level else set()
            elif texts in (["n"], ["k"], ["j"]) and name != "e":
                self.local["levelled"].add(spelling.base)
            elif opens_side and name != "e" and _LABEL_LETTER.fullmatch("".join(texts)):
                rest = [token for token in tokens[spelling.end : spelling.end + 3] if token.text != "-"]
                if len(rest) > 1 and rest[0].text == "=" and rest[1].is_number and rest[1].text not in "01":
                    seen["raised"].add(texts[0])
            self.level(script, in_exponent=name == "e")
        if spelling.base in ("i", "j") and spelling.primes and opens_side:
            seen["leibniz"].add(spelling.base)  # An i with a rate is a current, or the infected.
        if name in ("i", "j") and spelling.is_plain:
            self.unit(name, letter, after, in_exponent)
        if spelling.is_plain and self.prefix(spelling, follower, tokens, at, opens_side):
            return
        if after and self.opens(after):
            self.bracketed(spelling, tokens, opens_side)
        elif not (name == "e" and spelling.above):
            seen["symbols"].add(name)

    @staticmethod
    def opens(token: Token | None) -> bool:
        return token is not None and token.text == "(" and bool(token.args)

    def unit(self, name: str, letter: Token, after: Token | None, in_exponent: bool) -> None:
        following = (
            after.args[0][0].text if after and after.text == "\\frac" and after.args[0] else after and after.text
        )
        leads_operator = name == "i" and following in ("\\hbar", "\\partial", "\\psi", "\\omega", "\\Omega")
        if (
            letter.font == "upright"
            or leads_operator
            or (in_exponent and (name == "i" or following in _PHASE))
            or (name == "j" and following in ("\\omega", "\\hbar"))
        ):
            self.seen["imaginary"].add(name)
        elif after and after.text in words.RELATIONS:
            self.seen["counted"].add(name)
        else:
            self.seen["loose"].add(name)

    def prefix(self, sign: Spelling, body: Spelling | None, tokens: list[Token], at: int, opens_side: bool) -> bool:
        """Notes a d, a Delta or a first letter that belongs to what follows, and says whether it was one."""
        if sign.base == "d" and [token.text for token in tokens[sign.end : sign.end + 2]] == ["/", "d"]:
            return True
        if not body:
            return sign.base == "d" and sign.end < len(tokens) and self.opens(tokens[sign.end])
        end = body.end + (body.end < len(tokens) and self.opens(tokens[body.end]))
        alone = opens_side and end < len(tokens) and tokens[end].text in ("=", "\\approx")
        if sign.base == "d":
            if is_differential_sign(tokens, end + 1) and tokens[end].text == "/":
                self.leibniz(tokens[at:end], tokens[end + 1 :])
            elif alone:
                self.seen["differentials"].add(body.name)
            self.seen["primed"] |= {body.name} if body.primes else set()
        elif sign.base == "Delta" and not sign.above:
            self.local["after Delta"].add(body.name)
            self.seen["increments"] |= {f"Delta_{body.name}"} if alone else set()
        elif sign.base == "delta" and alone:
            is_sure = not body.dots or self.has_increment(tokens, body.name)
            self.seen["increments"] |= {f"delta_{body.name}"} if is_sure else set()
            self.seen["perturbed"] |= {f"delta_{body.name}"} if body.dots else set()
        elif alone and sign.base + body.base in words.DIMENSIONLESS_NUMBERS:
            self.seen["multi_letter"].add(sign.base + body.base)
        return sign.base in ("d", "Delta")

    @staticmethod
    def has_increment(tokens: list[Token], name: str) -> bool:
        """Whether the name stands after a delta with no dot too."""
        after = (read_spelling(tokens, at + 1) for at, token in enumerate(tokens) if token.text == "\\delta")
        return any(body and body.name == name and not body.dots for body in after)

    def bracketed(self, spelling: Spelling, tokens: list[Token], opens_side: bool) -> None:
        seen, name = self.seen, spelling.name
        parts = split(tokens[spelling.end].args[0], ",", ";")
        then = tokens[spelling.end + 1].text if spelling.end + 1 < len(tokens) else ""
        if opens_side and then == "=":
            parts = [part[1:] if part[1:] and part[0].text == "\\Delta" else part for part in parts]
        arguments = [lone_spelling(part) for part in parts]
        if name == "pi" or any(argument and argument.dots for argument in arguments):
            return
        names = [argument.name for argument in arguments if argument]
        if spelling.primes and opens_side and names == ["omega"] and spelling.base in _RESPONSES:
            seen["primed"].add(name)
        if len(parts) > 1 or (names and (then != "^" or names[0] in ("t", "x"))):
            seen["functions"].add(name)
            seen["arguments"] |= {(name, argument) for argument in names if argument != "pi"}
            if len(names) > 1 and {"x", "r"} & set(names):
                seen["fields"].add(name)
            if opens_side and then in ("=", "\\approx") and len(names) == len(parts):
                seen["defined"].add(name)
                seen["families"] |= {spelling.base} if spelling.subscript in DUMMY_INDICES else set()

    def context(self) -> Context:
        seen = self.seen
        functions = seen["functions"] | {name for name, _ in seen["arguments"]}
        imaginary = set(seen["imaginary"])
        if not ({"i"} & (seen["in subscripts"] | seen["counted"] | functions)):
            imaginary.add("i")
        imaginary -= seen["leibniz"]
        # In a system, one field's u_t = u_xx shows what the other's v_t means.
        axes = {axis for _, axis in seen["partials"]}
        partials = seen["partials"] | {
            (base, axis)
            for base, script in seen["subscripted"]
            if script in ("t", "tt") and "t" in axes
            for axis in axes
            if any(other == base and axis in axis_letters(found) for other, found in seen["subscripted"])
        }
        varying = (seen["fields"] | seen["partly differentiated"]) - {"t", "x", "y", "z", "r"}
        steady = {name for name in seen["after Delta"] & varying if name not in seen["leibniz"] - varying}
        scaled = seen["scaled"] if "t" in seen["scaled"] else set()  # Beside t' = t/T, x' = x/L is no rate.
        perturbed = seen["perturbed"] if seen["perturbed"] & seen["increments"] else set()
        # Beside S' = ..., the m of S_m' = ... is a label, and its prime a rate.
        has_laws = bool(seen["primed laws"] - seen["primed members"])
        members = seen["primed members"] - seen["curved"] - (seen["primed laws"] if has_laws else set())
        return Context(
            functions=frozenset(functions),
            symbols=frozenset(seen["symbols"]),
            defined=frozenset(seen["defined"]),
            arguments=frozenset(seen["arguments"]),
            families=frozenset(seen["families"]),
            imaginary=frozenset(imaginary),
            is_complex=bool(imaginary & (seen["imaginary"] | seen["loose"])),
            primed=frozenset(seen["primed"] | members | scaled),
            stepped=frozenset(seen["stepped"]),
            raised=frozenset(seen["raised"]),
            differentials=frozenset(seen["differentials"]),
            increments=frozenset(seen["increments"] | perturbed),
            laplacians=frozenset(seen["laplacians"] | (steady & {"u", "v", "w", "phi", "psi", "Phi", "Psi", "G"})),
            partials=frozenset(partials),
            multi_letter=frozenset(seen["multi_letter"]),
            distinct=frozenset(seen["variant"] & seen["plain"]),
            decimal_comma="decimal comma" in seen["notation"],
            stars_multiply="stars multiply" in seen["notation"],
        )


def read_context(latexes: Iterable[str]) -> Context:
    """Give it every formula of a paper, even a lone inline `d`: that shows that d is a symbol."""
    survey = _Survey()
    for latex in latexes:
        try:
            survey.add(nest(latex))
        except LatexError:
            continue
    return survey.context()
