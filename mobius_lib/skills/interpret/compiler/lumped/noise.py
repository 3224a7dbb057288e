"""Random terms: white noise in a rate, and draws at each step of a map."""

import re
from collections.abc import Collection

import sympy

from mobius_lib.artifacts.model import Noise
from mobius_lib.artifacts.physics import Doubt
from mobius_lib.artifacts.recipe import Line
from mobius_lib.maths import forms, plain
from mobius_lib.maths.calculus import partial
from mobius_lib.maths.shapes import free_names, nodes, rename
from mobius_lib.text.typed import plain_key

from ..draft import Draft
from ..errors import RecipeError
from ..problem import SYMBOLS, Problem
from ..relations import Relation
from ..settling import Settled
from ..values import choice_of, drawn_from

_WIENER = re.compile(r"d[WBwzZ](_\w+)?")
_WHITE = re.compile(r"(?:white|wiener)(?: ?\((.+)\))?", re.IGNORECASE)


def without_differentials(relation: Relation, axis: str = "t", moving: Collection[str] = ()) -> Relation:
    """dx = a dt + b dW, as dx/dt = a + b dW, where dW now names the noise. What is `moving` is no noise."""
    axis = "t" if "d_t" in relation.names else axis
    step = f"d_{axis}"
    if step not in relation.names or not any(name[:2] == "d_" and name != step for name in free_names(relation.lhs)):
        return relation
    changes: dict[str, sympy.Expr] = {step: sympy.Integer(1)}
    for name in relation.names:
        if name.startswith("d_") and name != step:
            symbol = sympy.Symbol(name[2:].removesuffix("_t"))
            is_a_rate = symbol.name in moving or (
                name in free_names(relation.lhs) and not re.fullmatch(r"[WB](_\w+)?", symbol.name)
            )
            changes[name] = forms.diff(symbol, sympy.Symbol(axis)) if is_a_rate else sympy.Symbol(f"d{symbol}")
            changes[f"{symbol}_t"] = symbol
    return relation.mapped(lambda side: rename(side, changes))


def _lines(problem: Problem) -> dict[str, Line]:
    """The increment of a Wiener process needs no line."""
    lines = {plain_key(key).partition("(")[0]: line for key, line in problem.system.noise.items()}
    lines = {f"d{name}" if f"d{name}" in problem.names else name: line for name, line in lines.items()}
    reason = "it is the increment of a Wiener process"
    implied = {
        name: Line(text="wiener", origin="derived", reason=reason)
        for name in sorted(problem.names)
        if _WIENER.fullmatch(name)
    }
    return {name: line for name, line in (implied | lines).items() if name not in problem.values.valued}


def with_plain_draws(problem: Problem) -> None:
    """The solvers draw with mean 0, or on [0, 1). Any other draw is shifted and scaled from those."""
    changes = {}
    for name, line in _lines(problem).items():
        if drawn := drawn_from(line, problem.values):
            first, second = drawn[1][0], drawn[1][-1]
            changes[name] = first + sympy.Symbol(name) * (second - first if drawn[0] == "uniform" else 1)

    def scaled(side: sympy.Expr) -> sympy.Expr:
        calls = {node: node.args[0] for node in nodes(side, forms.call) if str(node.args[0]) in changes}
        return rename(side.xreplace(calls), changes)

    problem.relations = [relation.mapped(scaled) for relation in problem.relations]


def noise_names(problem: Problem) -> list[str]:
    return list(_lines(problem))


def add_noises(draft: Draft) -> None:
    in_use = draft.resolve.rests_on(sympy.Tuple(*draft.expressions))
    for name, line in _lines(draft.problem).items():
        if name in in_use:
            draft.model.noises.append(_noise(draft, name, line))
            draft.log_line(SYMBOLS, name, f"{name} is noise: {line.text}", line)
        elif line.origin == "user":
            raise RecipeError(f"the equations have no {name}. Name the noise as they do.", line)
    draft.doubts += filter(None, (_counted_twice(noise, draft) for noise in draft.model.noises))
    if is_stratonovich(draft.problem) and draft.model.noises:
        draft.model.calculus = "stratonovich"


def _counted_twice(noise: Noise, draft: Draft) -> Doubt | None:
    """sqrt(2 D) xi, where xi has the strength 2 D already."""
    strength = plain.from_text(noise.strength)
    sizes = (partial(plain.from_text(law.rhs), sympy.Symbol(noise.name)) for law in draft.model.laws)
    if (
        strength.is_number
        or _lines(draft.problem)[noise.name].origin == "user"
        or not any((size**2 / strength).is_number and size != 0 for size in sizes)
    ):
        return None
    question = f"{noise.name} has the strength {noise.strength}, and its factor gives that again. Is it meant twice?"
    return Doubt(question=question, remedy=f"noise: {{{noise.name}: white}}", subject=noise.name)


def is_stratonovich(problem: Problem) -> bool:
    said, noises = problem.system.calculus, set(_lines(problem))
    noisy = (relation for relation in problem.relations if noises & set(relation.names))
    is_circled = any("\\circ" in re.sub(r"\^\{?\\circ", "", relation.statement.latex) for relation in noisy)
    return choice_of(said, "calculus", "ito", "itô", "stratonovich") == "stratonovich" or (is_circled and not said)


def add_itos_terms(draft: Draft, settled: Settled, goals: list[str], back: dict[sympy.Expr, sympy.Expr]) -> None:
    """The rate of f(x) gains half of f'' times the variance of x's noise."""
    curved, terms = draft.resolve.derivatives.curved or {}, {}
    whites = {name: white for name, line in _lines(draft.problem).items() if (white := _WHITE.fullmatch(line.text))}
    rates = {goal[:-1]: draft.resolve.expand(settled.formulae[goal]) for goal in goals if curved}
    states = {name: sympy.Symbol(name).xreplace(back) for name in rates}
    for stand_in, body in curved.items():
        terms[stand_in] = sympy.S.Zero
        for name, white in whites.items():
            kicks = {states[state]: partial(rate, sympy.Symbol(name)) for state, rate in rates.items()}
            spread = sum(partial(partial(body, x), y) * kicks[x] * kicks[y] for x in kicks for y in kicks)
            strength = draft.values.read(white[1] or "1", _lines(draft.problem)[name]).value
            terms[stand_in] += draft.resolve(strength) * spread / 2
    settled.formulae = {name: formula.xreplace(terms) for name, formula in settled.formulae.items()}
    draft.resolve.derivatives.curved = None


def _noise(draft: Draft, name: str, line: Line) -> Noise:
    if white := _WHITE.fullmatch(line.text):
        return Noise(name=name, strength=draft.text(draft.values.read(white[1] or "1", line).value))
    distribution, arguments = drawn_from(line, draft.values) or ("", [])
    if distribution == "normal":
        return Noise(name=name, strength=draft.text(arguments[1] ** 2))
    if distribution == "uniform":
        return Noise(name=name, distribution="uniform")
    raise RecipeError(
        f"noise can't be {line.text!r}. Write white, white(2*D), wiener, normal(0, s) or uniform(0, 1).", line
    )
