import json
import math
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mobius_lib.units import UnitError, convert, dimension, display, is_valid, si_unit, to_si


def cases(shared, name):
    return [json.loads(line) for line in (shared / "sets" / name).read_text("utf-8").splitlines()]


def test_the_functional_tests_of_validation(shared):
    assert [case for case in cases(shared, "ucum-validation.jsonl") if is_valid(case["unit"]) != case["valid"]] == []


def test_the_functional_tests_of_conversion(shared):
    for case in cases(shared, "ucum-conversion.jsonl"):
        last_place = 10.0 ** Decimal(case["outcome"]).as_tuple().exponent
        got = convert(float(case["value"]), case["srcUnit"], case["dstUnit"])
        assert got == pytest.approx(float(case["outcome"]), abs=last_place / 2, rel=1e-14), case


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (25, "cm", (0.25, "m")),
        (250, "g", (0.25, "kg")),
        (50, "Cel", (323.15, "K")),
        (212, "[degF]", (373.15, "K")),
        (2, "J/(g.Cel)", (2000, "m2.s-2.K-1")),
        (300, "{rev}/min", (5, "s-1")),
        (180, "deg", (math.pi, "rad")),
        (1, "rad/fs", (1e15, "rad.s-1")),
        (1, "meV", (1.602176634e-22, "J")),
        (1, "kG", (0.1, "T")),
        (1, "erg", (1e-7, "J")),
        (50, "nmol/L", (5e-5, "mol.m-3")),
        (2, "{M_sun}", (3.97682e30, "kg")),
        (5, "%", (0.05, "1")),
        (3, "dB", (3, "dB")),
        (3, "{furlongs}/s", (3, "{furlongs}/s")),
    ],
)
def test_si_values_are_exact(value, code, expected):
    assert to_si(value, code) == expected


def test_a_difference_of_temperatures_has_no_offset():
    assert to_si(2, "Cel", difference=True) == (2, "K")
    assert convert(9, "[degF]", "Cel", difference=True) == 5


@pytest.mark.parametrize(
    ("value", "source", "target"),
    [(1, "m", "s"), (1, "{x}", "m"), (1, "m/", "m"), (1e308, "Mpc", "m"), (math.inf, "m", "m")],
)
def test_an_impossible_conversion_is_an_error(value, source, target):
    with pytest.raises(UnitError):
        convert(value, source, target)


@given(st.tuples(*[st.integers(-3, 3)] * 7))
def test_a_dimension_and_its_si_unit_agree(powers):
    assert dimension(si_unit(powers)) == powers
    assert to_si(1, si_unit(powers)) == (1, si_unit(powers))


@pytest.mark.parametrize(
    ("code", "shown"),
    [("kg.m-3", "kg/m³"), ("J/(kg.K)", "J/(kg K)"), ("us", "µs"), ("s-1", "s⁻¹"), ("Cel", "°C"), ("1", "")],
)
def test_display(code, shown):
    assert display(code) == shown
