"""Derivatives whose meaning rests on more than the chain rule."""

import pytest
import sympy

from mobius_lib.maths.plain import from_text
from mobius_lib.skills.interpret.compiler.errors import Unsupported
from tests.recipes import compiled, value_at

PLANE = "over: [t, x, y]\nset: {D: 1, 'u(x,y,0)': x, x_start: 0, x_end: 1, y_start: 0, y_end: 1}"


def is_the_law(found, text):
    return sympy.simplify(from_text(found.model.laws[-1].rhs) - from_text(text)) == 0


@pytest.mark.parametrize(("calculus", "rate"), [("ito", "x*(m + s*xi + D*s**2)"), ("stratonovich", "x*(m + s*xi)")])
def test_a_logarithm_with_additive_noise_is_the_same_process_in_either_calculus(calculus, rate):
    keys = f"calculus: {calculus}\nnoise: {{xi: white(2*D)}}\nset: {{m: 1, s: 1, D: 1, x(0): 1}}"
    assert is_the_law(compiled([r"\frac{d}{dt}(\ln x)=m+s\xi(t)"], keys), rate)


def test_the_square_of_a_noisy_state_gains_its_variance():
    found = compiled([r"dx=-x dt+s dW", r"\frac{dE}{dt}=\frac{d}{dt}(x^2)"], "set: {s: 0.5, x(0): 1, E(0): 1}")
    assert is_the_law(found, "s**2 + 2*x*(s*dW - x)")


def test_what_a_subscript_holds_fixed_stays_so_though_it_is_defined():
    equations = [r"P=\frac{RT}{V}", "V=1+T", r"c=\left(\frac{\partial P}{\partial T}\right)_V"]
    found = compiled(equations, "unknowns: [c]\nover: [T]\nset: {R: 6, T_end: 4}")
    assert value_at(found.model, "c", 2) == pytest.approx(2, rel=1e-4)


def test_a_formula_in_the_pressure_cannot_be_taken_at_fixed_volume():
    with pytest.raises(Unsupported, match="holds V fixed"):
        compiled(["U=PT^2", r"c=\left(\frac{\partial U}{\partial T}\right)_V"], "over: [T]\nunknowns: [c]")


@pytest.mark.parametrize(
    ("law", "rate"),
    [
        (r"\partial_t u=\nabla_x^2u+D\nabla_y^2u", "diff(u, x, x) + D*diff(u, y, y)"),
        (r"\partial_t u=\nabla_x\cdot(\nabla_x u)+D\partial_y u", "diff(u, x, x) + D*diff(u, y)"),
        (r"\partial_t u=D\nabla_x^2u", "D*(diff(u, x, x) + diff(u, y, y))"),
    ],
)
def test_a_nabla_keeps_to_its_subscript_where_the_equation_has_another_axis(law, rate):
    assert is_the_law(compiled([law], PLANE), rate)


def test_an_unknown_at_a_rescaled_time_is_no_product():
    assert is_the_law(compiled([r"\dot x=-x+bx(qt)"], "set: {b: 1, q: 0.5, x(0): 1}"), "-x + b*x(q*t)")


def test_a_star_after_a_kernel_that_is_only_set_convolves():
    keys = "over: [t, x]\nset: {K(x): exp(-x**2), 'u(x,0)': exp(-x**2), x_start: -5, x_end: 5}"
    assert "integral" in compiled([r"\frac{\partial u}{\partial t}=-u+K*u"], keys).model.laws[0].rhs
