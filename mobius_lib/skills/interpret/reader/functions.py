"""Functions that a paper calls and never defines, because its words or its custom say which they are."""

import re
from collections.abc import Iterable

import sympy

from mobius_lib.artifacts.recipe import Line
from mobius_lib.maths import forms
from mobius_lib.maths.names import latex_name
from mobius_lib.maths.shapes import free_names

from ..compiler.periods import repetition_in, window_of
from ..compiler.relations import Relation
from .offers import Offer, offers_of
from .reading import Reading

_BY_CUE = {
    "K": ("elliptic", "elliptic_k({square})"), "E": ("elliptic", "elliptic_e({square})"),
    "C": ("fresnel", "fresnelc(x)"), "S": ("fresnel", "fresnels(x)"),
    **dict.fromkeys(("N", "N_cal", "Phi"), ("normal_cdf", "(1 + erf(x/sqrt(2)))/2")),
}  # fmt: skip
_WAVELENGTH = re.compile(r"lambda(?:_\w+)?")


def named_function(call: sympy.Expr, scope: str, reading: Reading) -> str | None:
    """As a formula in x."""
    name, *arguments = call.args
    if len(arguments) != 1:
        return None
    if str(name) in ("H", "Theta", "theta", "u") and reading.symbols.is_called(str(name), "step_function", scope):
        return "Heaviside(x)"
    cue, formula = _BY_CUE.get(str(name), ("", ""))
    if not cue or str(arguments[0]) == "t" or not _is_mentioned(cue, reading):
        return None
    # Papers write K(k) with the modulus, and K(m) or K(k^2) with its square.
    is_squared = str(arguments[0]) == "m" or (arguments[0].is_Pow and arguments[0].exp == 2)
    return formula.format(square="x" if is_squared else "x^2")


def _is_mentioned(cue: str, reading: Reading) -> bool:
    return any(reading.cues.has(cue, sentence.text) for sentence in reading.statements.sentences)


def sinc_line(relations: Iterable[Relation], reading: Reading) -> Line | None:
    """Ours is sin(x)/x. The paper's is sin(pi x)/(pi x) where it says so, or where its argument counts wavelengths."""
    arguments = [node.args[0] for relation in relations for node in relation.rhs.atoms(sympy.sinc)]
    if not arguments:
        return None
    defining = (r for r in reading.relations if r.lhs.func == sympy.sinc and r.rhs.has(sympy.sin))
    if stated := next(defining, None):
        is_normalised = stated.rhs.has(sympy.pi) and not stated.lhs.has(sympy.pi)
    else:
        is_normalised = _is_mentioned("normalised_sinc", reading) or all(_lacks_pi(x, reading) for x in arguments)
    reason = "the paper's sinc is the normalised one"
    return Line(text="sinc(pi*x)", origin="derived", reason=reason) if is_normalised else None


def _lacks_pi(argument: sympy.Expr, reading: Reading) -> bool:
    printed = offers_of(reading).printed
    formulae = {
        sympy.Symbol(name): own[0].expression for name, own in printed.items() if not _WAVELENGTH.fullmatch(name)
    }
    argument = argument.xreplace(formulae).xreplace(formulae)
    below = free_names(sympy.denom(sympy.together(argument)))
    return not argument.has(sympy.pi, forms.call) and any(map(_WAVELENGTH.fullmatch, below))


def repetition_of(offer: Offer, reading: Reading) -> Relation | None:
    """f(t + T) = f(t), for a function that is given on one stretch. The paper prints it, or its words say so."""
    formula = reading.formula(offer.relation.equation.id)
    if formula is None or not (window := window_of(offer.relation)):
        return None
    if printed := next((r for r in reading.relations if (repetition_in(r) or ("",))[0] == offer.name), None):
        return printed
    near = reading.statements.sentences[max(formula.order - 1, 0) : formula.order + 2]
    if not (said := next((sentence for sentence in near if reading.cues.has("repeats", sentence.text)), None)):
        return None
    period = window[1] - window[0]
    name, place = latex_name(offer.name), latex_name(offer.formals[0])
    length = sympy.latex(period, symbol_names={symbol: latex_name(symbol.name) for symbol in period.free_symbols})
    latex = f"{name}({place}+{length})={name}({place})"
    return reading.typed(
        Line(text=latex, origin="derived", source=said.source, reason="the paper says that it repeats")
    )
