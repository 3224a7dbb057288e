"""Runs in which a user names the equations and gives the values."""

import sympy

from mobius_lib.maths import forms, plain
from tests.notes import interpret


def guided(displays, typed, prose=""):
    values = dict(item.split("=", 1) for item in typed.split())
    source = " ".join(f"$${latex}$$" for latex in displays) + prose
    return interpret(source, values, equations=[str(k + 1) for k in range(len(displays))])


def at_the_start(model):
    """Each law's right side, under its variable's name."""
    axis = sympy.Symbol(model.axes[0].name)
    point = {sympy.Symbol(name): sympy.Float(value) for name, value in model.values().items()}
    point[axis] = plain.from_text(model.axes[0].start)
    for start in model.starts:
        state = forms.derivative(sympy.Symbol(start.variable), *[axis] * start.order)
        point[state] = plain.from_text(start.value).xreplace(point)

    def value(text):
        now = plain.from_text(text).replace(forms.call, lambda state, *_: state)
        return now.xreplace(point).xreplace(point)

    for definition in model.definitions:
        point[sympy.Symbol(definition.name)] = value(definition.expression)
    return {v.name: complex(value(law.rhs)) for v, law in zip(model.variables, model.laws, strict=True)}
