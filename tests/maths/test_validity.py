import pytest

from mobius_lib.maths.validity import breached, narrowed
from tests.refereed import upstream

PENDULUM = r"""A pendulum of length $L=1$ m, with $g=9.81$ m/s$^{2}$, obeys $$\ddot{\theta}=-\frac{g}{L}\theta$$ for
    small angles. It is released from rest at $\theta(0)=0.1$ rad."""


def test_a_slider_is_narrowed_to_where_the_approximation_holds():
    inputs = upstream(PENDULUM, run=False)
    model, ranges = inputs["model"], inputs["review"].ranges
    assert not breached(model, ranges)
    assert [r.name for r in breached(model, ranges, {"theta(0)": -1})] == ["harmonic-small-amplitude"]
    assert narrowed(model, ranges, "theta(0)", 0.1, -1, 0.3) == pytest.approx((-0.35, 0.3))
    # A kick counts too: the amplitude is sqrt(0.1^2 + speed^2 L/g).
    assert narrowed(model, ranges, "theta'(0)", 0, 0, 5)[1] == pytest.approx((0.1125 * 9.81) ** 0.5)
