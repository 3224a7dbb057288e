"""Carrying out the derivatives that expressions hold inert."""

from collections.abc import Mapping, Sequence

import sympy

from . import forms


def differentiate(expression: sympy.Expr, by: sympy.Symbol, depends: Mapping[str, Sequence[str]]) -> sympy.Expr:
    """The total derivative, where `depends` gives the axes along which each variable varies."""
    held = {node for node in expression.atoms(sympy.Function) if node.func == forms.diff} | expression.free_symbols
    # Real stand-ins keep sympy from splitting |x| into real and imaginary parts.
    stand_ins = {node: sympy.Dummy(real=True) for node in sorted(held, key=sympy.default_sort_key)}
    flat = expression.xreplace(stand_ins)
    result = sympy.Integer(0)
    for node, stand_in in stand_ins.items():
        body = node.args[0] if node.func == forms.diff else node
        if node == by:
            result += flat.diff(stand_in)
        elif any(by.name in depends.get(name, ()) for name in forms.names(body)):
            result += flat.diff(stand_in) * forms.derivative(node, by)
    return result.xreplace({stand_in: node for node, stand_in in stand_ins.items()})


def expand_derivatives(expression: sympy.Expr, depends: Mapping[str, Sequence[str]]) -> sympy.Expr:
    """Apply the chain and product rules, until `diff` holds only bare variables."""

    def expand(body: sympy.Expr, *by: sympy.Symbol) -> sympy.Expr:
        for axis in by:
            body = differentiate(body, axis, depends)
        return body

    return expression.replace(forms.diff, expand)


def partial(expression: sympy.Expr, by: sympy.Expr) -> sympy.Expr:
    """The partial derivative by a symbol or by a `diff`, with every other symbol and `diff` held fixed."""
    held = {node for node in expression.atoms(sympy.Function) if node.func == forms.diff} | expression.free_symbols
    stand_ins = {node: sympy.Dummy(real=True) for node in sorted(held | {by}, key=sympy.default_sort_key)}
    result = expression.xreplace(stand_ins).diff(stand_ins[by])
    return result.xreplace({stand_in: node for node, stand_in in stand_ins.items()})
