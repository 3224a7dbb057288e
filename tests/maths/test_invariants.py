import numpy as np
import pytest
import sympy

from mobius_lib.maths.invariants import Flow, first_integrals, kind_of, mechanical_energy
from mobius_lib.maths.numeric import by_symbol, on_arrays
from mobius_lib.maths.plain import evaluate, from_text

DOUBLE_PENDULUM = {
    "a": "u", "u": "(-3*g*sin(a) - g*sin(a - 2*b) - 2*sin(a - b)*(w^2 + u^2*cos(a - b)))/(3 - cos(2*a - 2*b))",
    "b": "w", "w": "2*sin(a - b)*(2*u^2 + 2*g*cos(a) + w^2*cos(a - b))/(3 - cos(2*a - 2*b))",
}  # fmt: skip


def flow(rates, **values):
    return Flow({from_text(state): from_text(rate) for state, rate in rates.items()}, sympy.Symbol("t"), values)


@pytest.mark.parametrize(
    ("rates", "kinds"),
    [
        ({"x": "v", "v": "-g*sin(x)"}, ["energy"]),
        ({"S": "-S*I", "I": "S*I - g*I", "R": "g*I"}, ["total", "expression"]),
        ({"x": "x*(g - y)", "y": "y*(x - 1)"}, ["expression"]),
        ({"x": "u", "u": "-x/(x^2 + y^2)^1.5", "y": "v", "v": "-y/(x^2 + y^2)^1.5"}, ["angular-momentum", "energy"]),
        ({"x": "u", "u": "y - x", "y": "v", "v": "(x - y)/g"}, ["momentum", "energy"]),
        (DOUBLE_PENDULUM, ["energy"]),
        ({"x": "10*(y - x)", "y": "28*x - x*z - y", "z": "x*y - 3*z"}, []),
        ({"x": "v", "v": "-x - 1e-6*v"}, []),
    ],
)
def test_first_integrals_come_from_the_rates_alone(rates, kinds):
    system = flow(rates, g=9.8)
    integrals = first_integrals(system)
    assert [kind_of(integral, system) for integral in integrals] == kinds
    assert all(map(system.conserves, integrals))


def test_a_damped_driven_system_still_has_an_energy():
    duffing = flow({"x": "v", "v": "-4*x - x^3 - 0.1*v + cos(t)"})
    energy = mechanical_energy(duffing)
    assert evaluate(energy, {"x": 2, "v": 3}) == pytest.approx(4.5 + 8 + 4)
    assert duffing.conserves(energy) is False


@pytest.mark.parametrize(
    "text", ["sech(x)^2 + erf(x)", "piecewise(x, x < 1, besselj(0, x), True)", "Max(x, 1)*sinc(x)"]
)
def test_arrays_agree_with_sympy(text):
    x = np.array([0.3, 1.7])
    assert on_arrays(from_text(text), by_symbol({"x": x})) == pytest.approx([evaluate(text, {"x": v}) for v in x])
    assert on_arrays(from_text(text), {}) is None
