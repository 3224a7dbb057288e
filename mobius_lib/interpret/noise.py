"""Which symbols are noise, and how strong."""

import re
from dataclasses import dataclass

import sympy

from ..artifacts.model import Noise
from ..maths import forms
from .builder import SYMBOLS, Builder
from .candidates import Unusable
from .facts import Fact
from .scope import Scope
from .shapes import free_names, nodes


@dataclass(frozen=True)
class NoiseSource:
    strength: sympy.Expr | None
    """None where the paper gives a correlation that isn't white."""
    reason: str
    confidence: float
    fact: Fact | None = None
    is_uniform: bool = False


def find_noises(scope: Scope) -> dict[str, NoiseSource]:
    needs = scope.survey(side for fact in scope.core for side in (fact.lhs, fact.rhs))
    return {name: source for name in sorted(needs.missing) if (source := _source(name, scope))}


def _source(name: str, scope: Scope) -> NoiseSource | None:
    reading = scope.reading
    if re.fullmatch(r"d[WB](_\w+)?", name):
        return NoiseSource(sympy.Integer(1), "it is the increment of a Wiener process", 0.95)
    family = name.partition("_")[0]
    for fact in sorted(reading.facts, key=lambda fact: scope.distance(fact.position)):
        if fact.lhs.func == forms.mean and fact.rhs != 0 and (fact.lhs.args[0].is_Mul or fact.lhs.args[0].is_Pow):
            correlated = {other.partition("_")[0] for other in free_names(fact.lhs)} - {"t", "s", "tau"}
            if correlated == {family}:
                return NoiseSource(
                    _white_strength(fact.rhs), f"page {fact.equation.page} gives its correlation", 0.95, fact
                )
        if (
            fact.relation == "~"
            and str(fact.lhs.args[0] if fact.lhs.func == forms.call else fact.lhs).partition("_")[0] == family
        ):
            if (
                fact.rhs.func == forms.call
                and len(fact.rhs.args) == 3
                and str(fact.rhs.args[0]) == "N"
                and fact.rhs.args[1] == 0
            ):
                spread = fact.rhs.args[2]
                # N(0, sigma^2) gives the variance, and N(0, sigma) is as commonly the deviation.
                return NoiseSource(
                    spread if spread.is_Pow else spread**2, "it is drawn from a normal distribution", 0.9, fact
                )
    spellings = [
        other for other in reading.prose.mentions if other == name or re.fullmatch(rf"{name}_[tn]|{family}_[ij]", other)
    ]
    called = " ".join(phrase for other in spellings for phrase in reading.prose.descriptions(other, scope.anchor)[:3])
    if reading.cues.has("noise", called) and not reading.cues.has("noise_size", called):
        reason = f'the paper calls it "{reading.prose.describe(spellings[0], scope.anchor)}", and gives no strength, so it is 1'
        return NoiseSource(sympy.Integer(1), reason, 0.6, is_uniform=reading.cues.has("uniform", called))
    return None


def _white_strength(correlation: sympy.Expr) -> sympy.Expr | None:
    deltas = [node for node in nodes(correlation, forms.call) if str(node.args[0]) == "delta"]
    deltas += correlation.atoms(sympy.DiracDelta, sympy.KroneckerDelta)
    deltas += [symbol for symbol in correlation.free_symbols if re.fullmatch(r"delta_\w\w+", symbol.name)]
    strength = correlation.xreplace(dict.fromkeys(deltas, sympy.Integer(1)))
    return None if {"t", "t_prime", "s"} & set(free_names(strength)) else strength


def add_noises(builder: Builder, noises: dict[str, NoiseSource]) -> None:
    for name, source in noises.items():
        if source.strength is None:
            raise Unusable(f"its noise {name} isn't white, and only white noise is solved")
        strength = builder.text(source.strength)
        builder.model.noises.append(
            Noise(name=name, strength=strength, distribution="uniform" if source.is_uniform else "normal")
        )
        builder.facts += [source.fact] if source.fact else []
        where = source.fact.source if source.fact else None
        builder.log(
            SYMBOLS, name, f"{name} is noise of strength {strength}", source.reason, source.confidence, source=where
        )
