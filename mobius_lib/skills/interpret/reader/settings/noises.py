"""How strong each noise is."""

import re

import sympy

from mobius_lib.artifacts.recipe import Line
from mobius_lib.artifacts.statements import distance
from mobius_lib.maths import forms, plain

from .draft import said
from .sides import symbol_of
from .subject import Subject


def noise_line(name: str, subject: Subject) -> tuple[Line, list[str]]:
    """With the names that its strength uses."""
    symbols, scope = subject.symbols, subject.scope
    source = subject.anchor.source if subject.anchor else None
    if re.fullmatch(r"d[WB](_\w+)?", name):
        return Line(text="wiener", origin="paper", source=source), []
    for relation in subject.reading.relations:
        formula = subject.statements.by_equation.get(relation.equation.id)
        if formula and (strength := _strength(name, relation.lhs, relation.sign, relation.rhs)) is not None:
            return said(_written(strength, subject), formula), forms.names(strength)
    called = symbols.noise_gloss(name, scope)
    if subject.is_stepped and subject.phrases.has("uniform", " ".join([called, *symbols.glosses(name, scope)])):
        return Line(text="uniform(0, 1)", origin="default", source=source, reason=f'the paper calls it "{called}"'), []
    if _has_a_coefficient(name, subject):
        reason = f'the paper calls it "{called}", and scales it itself'
        return Line(text=_written(sympy.Integer(1), subject), origin="derived", source=source, reason=reason), []
    own = f"sigma_{re.sub('_?[tn]$', '', name.partition('_')[2])}".rstrip("_")
    size = own if symbols.values(own, scope) or own in subject.reading.given else "sigma"
    reason = f'the paper calls it "{called}" and gives no correlation, so {size} is taken as its standard deviation'
    return Line(text=_written(sympy.Symbol(size) ** 2, subject), origin="derived", source=source, reason=reason), [size]


def calculus_line(subject: Subject) -> Line | None:
    for sentence in subject.statements.sentences:
        cue = subject.phrases.pattern("stratonovich").search(sentence.text)
        if cue and sentence.stance_at(cue.start()) == "asserted" and distance(sentence.scope, subject.scope) <= 2:
            return Line(text="stratonovich", origin="paper", source=sentence.source)
    return None


def _written(variance: sympy.Expr, subject: Subject) -> str:
    if subject.is_stepped:
        return f"normal(0, {plain.to_text(sympy.powdenest(sympy.sqrt(variance), force=True))})"
    return "white" if variance == 1 else f"white({plain.to_text(variance)})"


def _strength(name: str, lhs: sympy.Expr, relation: str, rhs: sympy.Expr) -> sympy.Expr | None:
    """From its correlation, or from the normal distribution that it is drawn from."""
    letter = name.partition("_")[0]
    if lhs.func == forms.mean and rhs != 0 and (lhs.args[0].is_Mul or lhs.args[0].is_Pow):
        if {other.partition("_")[0] for other in forms.names(lhs)} - {"t", "s", "tau"} != {letter}:
            return None
        deltas = [call for call in rhs.atoms(forms.call) if str(call.args[0]).startswith("delta")]
        deltas += rhs.atoms(sympy.DiracDelta, sympy.KroneckerDelta)
        deltas += [symbol for symbol in rhs.free_symbols if re.fullmatch(r"delta_\w\w+", symbol.name)]
        return rhs.xreplace(dict.fromkeys(deltas, sympy.Integer(1)))
    drawn = list(rhs.args) if relation == "~" and rhs.func == forms.call else []
    if (
        str(symbol_of(lhs)).partition("_")[0] == letter
        and len(drawn) == 3
        and str(drawn[0]) in ("N", "N_cal")
        and drawn[1] == 0
    ):
        # N(0, sigma^2) gives the variance, and N(0, sigma) as commonly the deviation.
        return drawn[2] if drawn[2].is_Pow else drawn[2] ** 2
    return None


def _has_a_coefficient(name: str, subject: Subject) -> bool:
    """As in sigma*xi, or sqrt(2 D)*xi. The mobility of mu (F + xi) says nothing of the noise's size."""
    sums = [part for pair in subject.equations for side in pair for part in (side, *side.atoms(sympy.Add))]
    terms = [term for whole in sums for term in sympy.Add.make_args(whole) if name in forms.names(term)]
    noisy = [set(forms.names(term)) for term in terms if not any(name in forms.names(s) for s in term.atoms(sympy.Add))]
    return not noisy or any((names - {name}) & set(subject.found.constants) for names in noisy)
