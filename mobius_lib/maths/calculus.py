"""Carrying out the derivatives that expressions hold inert."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache

import sympy

from . import forms

_Rule = Callable[[sympy.Expr], sympy.Expr]
_STAIRS = (sympy.floor, sympy.ceiling)


def _chain_rule(
    expression: sympy.Expr, rate_of: _Rule, is_whole: bool = False, calls: Collection[sympy.Expr] = ()
) -> sympy.Expr:
    """`rate_of` differentiates a symbol, a `diff`, a conjugate or one of the `calls`.

    Sums, integrals and look-ups pass that inwards, unless it is to take each of them whole.
    """

    def inner(node: sympy.Expr) -> sympy.Expr:
        if node.func in _STAIRS:
            return sympy.S.Zero
        if node.func == sympy.Mod:
            above, below = (_chain_rule(part, rate_of, is_whole, calls) for part in node.args)
            return above - sympy.floor(node.args[0] / node.args[1]) * below
        if is_whole:
            return rate_of(node)
        if node.func == forms.index:
            rate = _chain_rule(node.args[0], rate_of, calls=calls)
            return rate if rate.is_number else forms.index(rate, *node.args[1:])
        if node.func not in (forms.total, forms.integral):
            return rate_of(node)
        body, running, low, high = node.args
        rate = _chain_rule(body, lambda part: sympy.S.Zero if part == running else rate_of(part), calls=calls)
        result = node.func(rate, running, low, high) if rate != 0 else rate
        for limit, sign in ((high, 1), (low, -1)) if node.func == forms.integral else ():
            if (moved := _chain_rule(limit, rate_of)) != 0:
                result += sign * moved * body.xreplace({running: limit})
        return result

    heads = (forms.diff, forms.index, sympy.conjugate, sympy.Mod, *_STAIRS)
    inert = {node for node in expression.atoms(sympy.Function) if node.func in heads or _is_bounded(node)}
    inert |= set(calls)
    # Real stand-ins keep sympy from splitting |x| into real and imaginary parts.
    held = sorted(inert | expression.free_symbols, key=sympy.default_sort_key)
    stand_ins = {node: sympy.Dummy(real=True) for node in held}
    flat = expression.xreplace(stand_ins)
    rates = {stand_in: inner(node) for node, stand_in in stand_ins.items() if stand_in in flat.free_symbols}
    result = sympy.Add(*(flat.diff(stand_in) * rate for stand_in, rate in rates.items() if rate != 0))
    return result.xreplace({stand_in: node for node, stand_in in stand_ins.items()})


def _is_bounded(node: sympy.Expr) -> bool:
    return node.func in (forms.total, forms.integral) and len(node.args) == 4


def differentiate(expression: sympy.Expr, by: sympy.Symbol, depends: Mapping[str, Sequence[str]]) -> sympy.Expr:
    """The total derivative, where `depends` gives the axes along which each variable varies."""
    own = tuple((name, tuple(depends[name])) for name in forms.names(expression) if name in depends)
    return _differentiate(expression, by, own)


@lru_cache(maxsize=1024)
def _differentiate(
    expression: sympy.Expr, by: sympy.Symbol, own: tuple[tuple[str, tuple[str, ...]], ...]
) -> sympy.Expr:
    depends = dict(own)
    states = {name for name, axes in depends.items() if list(axes) == [by.name]}
    delayed = {
        call for call in expression.atoms(forms.call) if len(call.args) == 2 and states & {*forms.names(call.args[0])}
    }

    def rate_of(node: sympy.Expr) -> sympy.Expr:
        if node in delayed:
            return forms.call(rate_of(node.args[0]), node.args[1]) * differentiate(node.args[1], by, depends)
        if node.func == sympy.conjugate:
            return sympy.conjugate(differentiate(node.args[0], by, depends))
        body = node.args[0] if node.func == forms.diff else node
        varies = any(by.name in depends.get(name, ()) for name in forms.names(body))
        return sympy.S.One if node == by else forms.derivative(node, by) if varies else sympy.S.Zero

    return _chain_rule(expression, rate_of, calls=delayed)


def expand_derivatives(expression: sympy.Expr, depends: Mapping[str, Sequence[str]]) -> sympy.Expr:
    """Apply the chain and product rules, until `diff` holds only bare variables."""

    def expand(body: sympy.Expr, *by: sympy.Symbol) -> sympy.Expr:
        for axis in by:
            body = differentiate(body, axis, depends)
        return body

    return expression.replace(forms.diff, expand)


def partial_by_unit(
    expression: sympy.Expr, array: sympy.Expr, own: sympy.Symbol, ring: tuple[sympy.Expr, ...] = ()
) -> sympy.Expr:
    """The derivative by x_i, where x stands for x_i and `index(x, j + 1)` for x_{j+1}. `ring` is a ring's range."""

    def by_look_up(body: sympy.Expr, look_up: sympy.Expr) -> sympy.Expr:
        def rate_of(node: sympy.Expr) -> sympy.Expr:
            if node.func != forms.total:
                return sympy.Integer(node == look_up)
            term, running, low, high = node.args
            rate = by_look_up(term, look_up)
            if rate == 0 or not look_up.has(running):
                return rate and forms.total(rate, running, low, high)
            place = own + running - look_up.args[-1]  # Of the one term that holds x_i there.
            rate = rate.xreplace({running: place})
            if (low, high) == ring:
                return rate
            place = low + sympy.Mod(place - low, ring[1] - ring[0] + 1) if ring else place
            return sympy.Piecewise((rate, (place >= low) & (place <= high)), (0, True))

        return _chain_rule(body, rate_of, is_whole=True)

    result = by_look_up(expression, array)
    for look_up in sorted(expression.atoms(forms.index), key=str):
        if look_up.args[0] == array and not look_up.args[1].has(own):
            is_summed = any(look_up.has(node.args[1]) for node in expression.atoms(forms.total))
            rate = by_look_up(expression, look_up)
            result += rate if is_summed else sympy.Piecewise((rate, sympy.Eq(own, look_up.args[1])), (0, True))
    return result.replace(lambda node: node.func == forms.index and node.args[1:] == (own,), lambda node: node.args[0])


@lru_cache(maxsize=1024)  # A system's experiments ask for the same ones.
def partial(expression: sympy.Expr, by: sympy.Expr) -> sympy.Expr:
    """The partial derivative by a symbol, a `diff` or a conjugate, with every other one of those held fixed."""
    return _chain_rule(expression, lambda node: sympy.S.One if node == by else sympy.S.Zero)
