"""Reported numbers that the paper's own formulae give from its own values. None of this needs a run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice, product
from math import isclose, log10

import sympy

from mobius_lib import units
from mobius_lib.artifacts.base import rounded
from mobius_lib.artifacts.model import Model
from mobius_lib.artifacts.paper import Equation, Paper
from mobius_lib.artifacts.verdicts import ClaimVerdict
from mobius_lib.errors import MobiusError
from mobius_lib.families import traits_of
from mobius_lib.maths import forms
from mobius_lib.maths.calculus import partial
from mobius_lib.maths.dimensions import infer_dimensions
from mobius_lib.maths.latex import Context, LatexError, Statement, read_context, read_latex
from mobius_lib.maths.names import plain_name
from mobius_lib.maths.plain import evaluate, to_text

from .judging import Link, agrees, in_its_unit
from .reported import Report, Reported, words_before_equation
from .working import free_names, is_plain, is_workable, root_near, with_limits, worked_out

_MOST_VALUES = 3
_MOST_COMBINATIONS = 12
_SHORT_FORMULA = 50
ARITHMETIC = "the arithmetic before it"
_ANOTHER_CASE = "it may be of another case"
_CRITICAL = ("c", "cr", "crit", "th", "star", "max", "min")
_DEEPEST = 3
_MOST_EQUATIONS = 12
_ENDING_RELATION = re.compile(r"(=|\\approx|\\simeq|\\cong)\s*$")
_A_NAME = re.compile(r"(?<![\w.])(?!(?:pi|E|e|I)\b)[^\W\d]\w*\b(?!\()")
"""`x0`, read as a product, is zero and seems to hold none."""
_LEGIBLE = 0.7
_BARE_NUMBER = re.compile(r"-?([\d.]+|([\d.]+\*)?10\*\*\(?-?\d+\)?)")


@dataclass(frozen=True)
class _Value:
    si: float
    dimension: units.Dimension | None = None
    doubt: str = ""
    printed: float | None = None


@dataclass(frozen=True)
class _Formula:
    expression: sympy.Expr
    equation: Equation
    is_written: bool
    is_direct: bool = True
    """It is printed for this very symbol, and needs none of the paper's functions."""


class Formulary:
    def __init__(self, paper: Paper, report: Report, model: Model | None, keeps_to_model: bool = False) -> None:
        self.paper, self.report = paper, report
        self.keeps_to_model = keeps_to_model
        """The model's values are the only ones, but for those beside the number."""
        self.parameters = {p.name: p for p in model.parameters if p.value is not None} if model else {}
        evolving = model.variables if model and not traits_of(model).formula else []
        self.varying = {named.name for named in (*(model.axes if model else ()), *evolving)}
        self._formulae: dict[str, list[_Formula]] = {}

    @cached_property
    def context(self) -> Context:
        return _context_of(tuple(equation.latex for equation in self.paper.equations))

    def statements(self, latex: str) -> list[Statement]:
        return list(_equalities(latex, self.context))

    def formulae_for(self, symbol: str) -> list[_Formula]:
        """Those that the paper writes for it, or else those that give it on dividing through."""
        if symbol not in self._formulae:
            unknown = sympy.Symbol(symbol)
            stated = [
                (equation, [_starts_named(side) for side in statement.sides])
                for equation in self.paper.equations
                if not equation.variables or (symbol in equation.variables and len(equation.variables) > 1)
                for statement in (self.statements(equation.latex) if equation.confidence >= _LEGIBLE else [])
                if statement.texts[0] == symbol
                or statement.sides[0] == unknown**2
                or (equation.display and len("".join(statement.texts)) < _SHORT_FORMULA)
            ]
            written = [(equation, side) for equation, sides in stated if sides[0] == unknown for side in sides[1:]]
            roots = [
                (equation, sympy.sqrt(side))
                for equation, sides in stated
                for side in sides[1:]
                if sides[0] == unknown**2 and not written and isinstance(side, sympy.Expr)
            ]
            implied = [
                (equation, unknown * other / side)
                for equation, sides in stated
                if len(sides) == 2 and equation.display and all(map(is_plain, sides))
                for side, other in (sides, sides[::-1])
                if unknown in sympy.Mul.make_args(side)
            ]
            self._formulae[symbol] = [
                _Formula(whole, equation, is_written=bool(written or roots), is_direct=is_plain(side) and not roots)
                for equation, side in written or roots or implied
                if is_workable(whole := self._unfolded(side))
                and not whole.is_Atom and whole.free_symbols and not whole.has(unknown)
            ] or list(self._as_a_member(symbol))  # fmt: skip
        return self._formulae[symbol]

    def _as_a_member(self, symbol: str) -> Iterator[_Formula]:
        """`E_2` from the formula for `E_n`, or `x_plus` from that for `x_pm`."""
        stem, _, mark = symbol.rpartition("_")
        families = [(letter, letter, int(mark)) for letter in "nkjlm"] if mark.isdecimal() else []
        families += [("pm", "_pm", 1 if mark == "plus" else -1)] * (mark in ("plus", "minus"))
        for subscript, counter, value in families if stem else []:
            for one in self.formulae_for(f"{stem}_{subscript}"):
                if one.is_written and counter in free_names(one.expression):
                    member = one.expression.xreplace({sympy.Symbol(counter): sympy.Integer(value)})
                    yield replace(one, expression=member, is_direct=False)

    @cached_property
    def _functions(self) -> dict[str, list[tuple[tuple[sympy.Expr, ...], sympy.Expr]]]:
        """The arguments and the body of each function that the paper defines."""
        found: dict[str, list[tuple[tuple[sympy.Expr, ...], sympy.Expr]]] = {}
        for equation in self.paper.equations:
            may_define = equation.display and "(" in equation.latex.partition("=")[0]
            for head, *sides in (one.sides for one in (self.statements(equation.latex) if may_define else [])):
                if head.func == forms.call and len(head.args) > 1 and all(part.is_Symbol for part in head.args):
                    name, arguments = str(head.args[0]), head.args[1:]
                    bodies = [side for side in sides if is_workable(side) and side.has(*arguments)]
                    found.setdefault(name, []).extend((arguments, body) for body in bodies)
        return found

    def _unfolded(self, expression: sympy.Expr) -> sympy.Expr:
        """With the paper's own functions written out, by the first definition of each."""
        if not expression.has(forms.call):
            return expression
        expression = with_limits(expression)
        return expression.xreplace({
            call: body.xreplace(dict(zip(arguments, call.args[1:], strict=True)))
            for call in expression.atoms(forms.call)
            for arguments, body in self._functions.get(str(call.args[0]), [])[:1]
            if len(arguments) == len(call.args) - 1 and all(isinstance(part, sympy.Expr) for part in call.args)
        })  # fmt: skip

    def links(self, number: Reported) -> list[Link]:
        """By the chain of equalities that the number ends, or else by the formulae for its symbol or its name."""
        if number.claim.relation not in ("=", "~"):
            return []
        if chained := self._chained(number):
            return [replace(link, is_printed=True) for link in chained]
        if called := self._called(number):
            return called
        symbol = number.claim.symbol
        if number.claim.id in self.report.inputs or symbol in self.varying:
            return []
        is_a_setting = number.claim.claim_type == "parameter" and not (number.claim.cell or self.report.is_short)
        if symbol and is_a_setting and not self.report.has_one_value(symbol) and number.digits < 3:
            return []
        links = []
        for name in [symbol] if symbol else self._named(number):
            # Turned round, a formula gives back whatever was put into it.
            formulae = [one for one in self.formulae_for(name) if one.is_written or not (symbol and is_a_setting)]
            doubt = "" if self.report.has_one_value(name) else f"the paper gives {name} several values"
            doubt = doubt or (
                "" if len({f.expression for f in formulae}) == 1 else f"it has several formulae for {name}"
            )
            doubt = doubt or ("" if self.report.is_of_the_model(number) else "the number may have another source")
            if not self.report.is_short and (number.claim.claim_type != "result" or not symbol):
                doubt = doubt or "the paper doesn't say that the number comes from this formula"
            if not all(formula.is_written and formula.is_direct for formula in formulae):
                doubt = doubt or f"the equation may not be meant to give {name}"
            for formula in formulae:
                label = f"equation ({formula.equation.label})" if formula.equation.label else "its formula"
                what = f"{name} = {_shown(formula.expression)}, by {label} with the paper's values,"
                links += [replace(link, doubt=link.doubt or doubt)
                          for link in self._evaluated(formula.expression, number, what, (name,))]  # fmt: skip
        return links

    def _chained(self, number: Reported) -> list[Link]:
        latex = number.maths_before
        if not latex or not _ENDING_RELATION.search(latex):
            return []
        statements = self.statements(re.split(r"\\\\", latex)[-1] + "1")
        if not statements or statements[-1].texts[-1] != "1":
            return []
        statement, links = statements[-1], []
        for side, text, printed in list(zip(statement.sides, statement.texts, statement.units, strict=False))[-2::-1]:
            side = _starts_named(side)
            if side.is_Symbol or _BARE_NUMBER.fullmatch(text):
                continue
            if not is_plain(side):
                whole = self._unfolded(side)
                found = self._evaluated(whole, number, _shown(whole), ()) if is_workable(whole) else []
                links += [link for link in found if agrees(self.report, number, link) and number.digits > 1]
            elif side.free_symbols:
                # `a/b = 2` may be how the paper gives a value, so only a chain with a name at its head can be wrong.
                if len(statement.sides) > 2 and statement.sides[0].is_Symbol:
                    links += self._evaluated(side, number, f"{_shown(side)}, with the paper's values,", ())
                elif number.digits > 1:
                    found = self._evaluated(side, number, f"{_shown(side)}, with the paper's values,", ())
                    links += [link for link in found if agrees(self.report, number, link)]
            elif not _A_NAME.search(text) and (value := evaluate(side, {})) is not None:
                links.append(_arithmetic(text, value, printed, number))
            if links:
                break
        return links

    def _called(self, number: Reported) -> list[Link]:
        """`F(0.5) = 4.9`, where the paper defines F(e) by a formula."""
        call = re.fullmatch(r"(\w+)\((-?\d*\.?\d+)\)", number.claim.symbol or "")
        if not call or number.claim.id in self.report.inputs or call[1] in self.varying or not float(call[2]):
            return []
        links = []
        for (argument, *others), body in self._functions.get(call[1], []):
            what = f"{_shown(body)} at {argument} = {call[2]}"
            links += [] if others else self._evaluated(body.subs(argument, float(call[2])), number, what, (call[1],))
        is_sure = (
            self.report.is_short and len({link.value for link in links}) == 1 and self.report.is_of_the_model(number)
        )
        return [replace(link, doubt=link.doubt or ("" if is_sure else _ANOTHER_CASE)) for link in links]

    def _named(self, number: Reported) -> list[str]:
        """The symbols whose formulae the paper introduces with the number's own name."""
        noun = (number.claim.name or "").split()[-2:]
        is_vague = number.dimension is None and (len(noun) < 2 or number.digits < 2)
        if not noun or number.claim.claim_type == "cited" or is_vague:
            return []
        return [name for name, words in self._introductions if all(word.lower() in words for word in noun)]

    @cached_property
    def _introductions(self) -> list[tuple[str, str]]:
        found: dict[str, str] = {}
        for equation in self.paper.equations:
            if len(equation.variables) != 1 and (head := plain_name(equation.latex.split("=")[0])):
                words = words_before_equation(self.report.blocks, equation.id, equation.latex).lower()
                found.setdefault(head, " ".join(words.split()[-12:]))
        return list(found.items())

    def lookalikes(self, number: Reported) -> list[Link]:
        """Every formula with the number's dimension, or in its row's symbols, for a number known by its digits."""
        links = []
        row = {other.claim.symbol for other in number.neighbours if other.claim.cell}
        for name, _ in self._introductions if row or (number.dimension and not number.claim.symbol) else []:
            for formula in self.formulae_for(name):
                if not row or (row & set(forms.names(formula.expression)) and number.digits > 5):
                    what = f"{name} = {_shown(formula.expression)}, which has the same digits,"
                    links += self._evaluated(formula.expression, number, what, (name,))
        return links

    def roots(self, number: Reported) -> Iterator[Link]:
        """The values of its symbol, near the number, that meet a printed equation or make a function stationary."""
        name = number.claim.symbol or ""
        unknown, gaps = sympy.Symbol(name), []
        if number.claim.claim_type == "result" and name not in self.varying:
            equations = [one for one in self.paper.equations if name in (one.variables or [name] * one.display)]
            gaps += [
                (sides[0] - sides[1], f"meets equation ({equation.label})" if equation.label else "meets its equation")
                for equation in sorted(equations, key=lambda one: not one.display)[:_MOST_EQUATIONS]
                for sides in (statement.sides for statement in self.statements(equation.latex))
                if len(sides) == 2 and unknown not in sides and all(map(is_plain, sides))
            ]
        if self.report.says("extremum", number.before):
            gaps += [
                (partial(body, unknown), f"makes {function} stationary")
                for function, definitions in self._functions.items()
                for arguments, body in definitions
                if unknown in arguments and is_plain(body)
            ]
        for gap, what in gaps:
            others = [other for other in forms.names(gap) if other != name]
            likeliest = {other: next(self._values_for(other, number, (name,)), None) for other in others}
            known = {sympy.Symbol(other): sympy.Float(value.si) for other, value in likeliest.items() if value}
            if len(known) == len(others) and (root := root_near(gap.xreplace(known), name, number.si)):
                yield Link(f"the {name} that {what} with the paper's values", root, in_si=True, doubt=_ANOTHER_CASE)

    def implied(self, number: Reported) -> list[Link]:
        """By a formula earlier in its sentence or under its last noun; a bound, by that of the critical value."""
        claim, found = number.claim, []
        if claim.symbol and claim.relation in ("<", ">", "<=", ">="):
            found = [one.expression for mark in _CRITICAL for one in self.formulae_for(f"{claim.symbol}_{mark}")]
        elif not (claim.symbol or claim.cell) and claim.relation in ("=", "~"):
            ends = [self._unfolded(one.sides[-1]) for latex in number.formulae for one in self.statements(latex)[-1:]]
            found = [end for end in ends if is_workable(end) and not end.is_Atom and free_names(end)][:2]
            noun = (claim.name or "").lower().split()[-1:] if number.digits > 2 else []
            named = [name for name, words in self._introductions if set(noun) & set(words.split())]
            found += [one.expression for name in named for one in self.formulae_for(name)]
        links = [self._evaluated(one, number, f"{_shown(one)}, with the paper's values,", ()) for one in found]
        return [replace(link, doubt=_ANOTHER_CASE) for own in links for link in own]

    def _evaluated(self, expression: sympy.Expr, near: Reported, what: str, pending: tuple[str, ...]) -> list[Link]:
        links = []
        for value in self._values_of(expression, near, pending):
            if value.dimension is not None and value.dimension == (near.dimension or (0,) * 7):
                links.append(Link(what, value.si, in_si=True, doubt=value.doubt))
            elif near.dimension is None or (value.dimension is None and (near.digits > 2 or not pending)):
                bare = near.dimension is None and value.printed == value.si
                doubt = value.doubt or ("" if bare and self.report.is_short else "not every value has a unit")
                links.append(Link(what, value.si, in_si=True, doubt=doubt))
                if value.printed is not None:
                    links.append(Link(what, value.printed, doubt=doubt))
        if self.report.is_short or len(free_names(expression)) != 1 or not is_plain(expression):
            return links
        # As in `1/b = 11.3`, from which the paper's b was itself worked out.
        return [replace(link, is_input=isclose(in_its_unit(near, link)[0], near.claim.value)) for link in links]

    def _values_of(self, expression: sympy.Expr, near: Reported, pending: tuple[str, ...]) -> Iterator[_Value]:
        names = free_names(expression)
        options = []
        for name in names:
            options.append(list(islice(self._values_for(name, near, pending), _MOST_VALUES)))
            if not options[-1]:
                return
        for choice in islice(product(*options), _MOST_COMBINATIONS):
            chosen = dict(zip(names, choice, strict=True))
            if (si := worked_out(expression, {name: value.si for name, value in chosen.items()})) is None:
                continue
            known = {name: value.dimension for name, value in chosen.items() if value.dimension is not None}
            found = infer_dimensions([(sympy.Symbol("_"), expression)], known, loose=True)
            dimension = found.dimensions.get("_") if known and not found.mismatches else None
            as_printed = {name: value.printed for name, value in chosen.items() if value.printed is not None}
            doubt = next((value.doubt for value in choice if value.doubt), "")
            yield _Value(si, dimension, doubt, worked_out(expression, as_printed))

    def _values_for(self, name: str, near: Reported, pending: tuple[str, ...]) -> Iterator[_Value]:
        """The likeliest first: in the same sentence, then the model's own, then by nearness, then worked out."""
        if name in pending:
            return
        stated = [number for number in self.report.by_symbol.get(name, []) if number is not near]
        beside = [number for number in stated if number in near.neighbours]
        doubt = "" if len(beside) == 1 or self.report.has_one_value(name) else f"the paper gives {name} several values"
        stated.sort(key=lambda n: abs(n.position - near.position) * (1 if n.position < near.position else 3))
        values = [
            _Value(n.si, n.dimension, doubt or _of_another_table(n, near), n.claim.value)
            for n in stated
            if not beside or n in beside
        ]
        if (parameter := self.parameters.get(name)) and not beside and parameter.origin != "default":
            dimension = units.dimension(parameter.unit) if parameter.unit not in (None, "1") else None
            changed = f"{name} was set by hand" if parameter.origin == "user" else doubt
            printed = parameter.value if parameter.value_printed is None else parameter.value_printed
            values.insert(min(1, len(values)), _Value(parameter.value or 0.0, dimension, changed, printed))
            values = values[:2][-1:] if self.keeps_to_model else values
        yield from {f"{value.si:.9g}": value for value in values}.values()
        if values:
            return
        if name in self.report.rules["standard_values"]:
            import scipy.constants

            key, unit = self.report.rules["standard_values"][name]
            yield _Value(
                getattr(scipy.constants, key), units.dimension(unit), f"{name} is taken as the standard constant"
            )
        formulae = self.formulae_for(name) if len(pending) < _DEEPEST and name not in self.varying else []
        for formula in [formula for formula in formulae if formula.is_written][:_MOST_VALUES]:
            for value in self._values_of(formula.expression, near, (*pending, name)):
                is_sure = len(formulae) == 1 and formula.is_direct
                yield value if is_sure else replace(value, doubt=f"{name} may have another formula")

    def simplifications(self) -> Iterator[ClaimVerdict]:
        """A line such as `sqrt(8.3*293) sqrt(t) = 49 sqrt(t)`, whose coefficient is worked out in print."""
        previous: sympy.Expr | None = None
        for equation in (e for e in self.paper.equations if e.display):
            coefficient = re.search(r"(?:=|\\approx|\\simeq)\s*\d+\.(\d+)", equation.latex)
            wanted = coefficient or equation.latex.startswith("=")
            statements = self.statements(equation.latex) if wanted else []
            sides = [previous if str(side) == "_previous" else side for s in statements[-1:] for side in s.sides]
            previous = sides[-1] if sides else None
            if not coefficient or len(sides) < 2 or sides[-2] is None or sides[-1] is None:
                continue
            number, rest = sides[-1].as_coeff_Mul()
            ratio = sides[-2] / rest
            is_unit = ratio.is_number or units.read_unit(to_text(1 / ratio.as_independent(*ratio.free_symbols)[1]))
            value = evaluate(ratio, dict.fromkeys(forms.names(ratio), 1.0)) if is_unit else None
            if value and number.is_Float and rest.free_symbols & sides[-2].free_symbols:
                printed = float(f"{float(number):.12g}")
                allowed = 0.5 * 10.0 ** int(Decimal(repr(printed)).normalize().as_tuple().exponent)
                if abs(value - printed) <= allowed and value != printed:
                    yield ClaimVerdict(
                        claim_id=equation.id, page=equation.page, value=printed, what="the coefficient",
                        simulated=rounded(value), tolerance=rounded(allowed), verdict="reproduced",
                        reason=f"The paper has {printed:g}; the arithmetic before it gives {value:.6g}.",
                    )  # fmt: skip


@lru_cache(maxsize=4096)
def _equalities(latex: str, context: Context) -> tuple[Statement, ...]:
    try:
        return tuple(s for s in read_latex(latex, context).statements if set(s.relations) <= {"=", "~"})
    except (LatexError, MobiusError):
        return ()


@lru_cache(maxsize=1)
def _context_of(formulae: tuple[str, ...]) -> Context:
    """Each of a paper's experiments asks for it."""
    return read_context(formulae)


def _of_another_table(value: Reported, near: Reported) -> str:
    """Two tables with the same columns hold two cases."""
    tables = [one.block.cells for one in (value, near) if one.claim.cell and one.block.cells]
    are_cases = len(tables) == 2 and value.block is not near.block and tables[0][0] == tables[1][0]
    return f"{value.claim.symbol} is taken from another case's table" if are_cases else ""


def _arithmetic(text: str, value: float, printed_unit: str | None, number: Reported) -> Link:
    unit, what = (
        units.read_unit(printed_unit or "") or "1",
        f"{ARITHMETIC}, {text[:80].replace('**', '^')},",
    )
    if unit != "1" and units.dimension(unit) == number.dimension is not None:
        return Link(what, units.to_si(value, unit)[0], in_si=True)
    ratio = abs(value / number.claim.value) if number.claim.value and value else 1
    shifted = abs(log10(ratio) - round(log10(ratio))) < 0.02 and round(log10(ratio)) != 0
    unclear = (
        shifted
        or re.search("(sin|cos|tan)(?!h)|log", text)
        or number.si != number.claim.value
        or number.block.confidence < 0.9
    )
    as_si = number.si != number.claim.value and abs(value - number.si) < abs(value - number.claim.value)
    return Link(what, value, in_si=as_si, doubt="a change of units may be left unsaid" if unclear else "")


def _starts_named(expression: sympy.Expr) -> sympy.Expr:
    """A start such as `x(0)` becomes a name, as it is among the claims."""
    starts = {node: sympy.Symbol(f"{node.args[0]}(0)") for node in expression.atoms(sympy.Function)
              if node.func == forms.call and node.args[1:] == (0,) and node.args[0].is_Symbol}  # fmt: skip
    return expression.xreplace(starts)


def _shown(expression: sympy.Expr) -> str:
    text = to_text(expression).replace("**", "^")
    return text if len(text) <= 80 else f"{text[:77]}..."
