import json
from fractions import Fraction

import pytest
import sympy

from mobius_lib.maths.dimensions import NONE, fits, infer_dimensions
from mobius_lib.maths.plain import from_text

BASES = ("m", "kg", "s", "A", "K", "mol", "cd")


def dim(**powers):
    return tuple(Fraction(powers.get(base, 0)) for base in BASES)


def equations(*texts):
    return [tuple(map(from_text, text.split("="))) for text in texts]


SPRING = {"m": dim(kg=1), "k": dim(kg=1, s=-2), "x": dim(m=1), "t": dim(s=1)}


def test_undeclared_dimensions_follow_from_several_equations():
    found = infer_dimensions(equations("m*diff(x,t,t) = -k*x - b*v + F*cos(w*t)", "v = diff(x,t)"), SPRING)
    assert not found.mismatches
    assert found.dimensions["b"] == dim(kg=1, s=-1)
    assert found.dimensions["F"] == dim(m=1, kg=1, s=-2)
    assert found.dimensions["w"] == dim(s=-1)


def test_the_odd_term_out_is_named_even_on_the_left():
    (mismatch,) = infer_dimensions(equations("diff(x,t,t) = -k*x + m*x/t^2"), SPRING).mismatches
    assert (mismatch.term, mismatch.excess) == (from_text("diff(x,t,t)"), dim(kg=-1))


def test_a_misprint_shows_though_the_variable_has_no_unit():
    known = {"m": dim(kg=1), "k": dim(kg=1, s=-2), "t": dim(s=1)}
    (mismatch,) = infer_dimensions(equations("diff(x,t,t) = -k*x"), known).mismatches
    assert (mismatch.excess, mismatch.found) == (dim(kg=1), None)


def test_scaled_equations_fit_and_test_nothing():
    found = infer_dimensions(equations("diff(x,t,t) = mu*(1 - x^2)*diff(x,t) - x + exp(x)"), {})
    assert (found.mismatches, found.tested, found.dimensions["x"]) == ([], 0, NONE)


def test_a_measured_number_may_hide_a_unit():
    falling = equations("diff(x,t,t) = -9.81")
    assert infer_dimensions(falling, SPRING).mismatches
    assert not infer_dimensions(falling, SPRING, loose=True).mismatches


def test_a_named_exponent_uses_its_value():
    law = equations("m*diff(x,t,t) = -k*x^n")
    assert [bool(infer_dimensions(law, SPRING, values).mismatches) for values in ({}, {"n": 1}, {"n": 3})] == [0, 0, 1]


def test_fits_tells_a_damping_coefficient_from_the_speed_of_light():
    speed = dim(m=1, s=-1)
    assert fits("c", speed, equations("m*diff(x,t,t) = -c*diff(x,t)"), SPRING) is False
    assert fits("c", speed, equations("x = c*t"), SPRING) is True
    assert fits("c", speed, equations("E = m*c^2"), SPRING) is None


@pytest.fixture(scope="module")
def feynman(shared):
    rows = [json.loads(line) for line in (shared / "sets/feynman.jsonl").read_text().splitlines()]
    for row in rows:
        row["known"] = {v["name"]: dim(**v["dim_si"]) for v in row["variables"]}
        row["known"]["OUT"] = dim(**row["output"]["dim_si"])
        row["expression"] = from_text(row["formula"])
    return rows


def misfits(expression, known):
    return bool(infer_dimensions([(sympy.Symbol("OUT"), expression)], known).mismatches)


def test_agrees_with_every_feynman_equation(feynman):
    assert len(feynman) == 120
    assert [row["id"] for row in feynman if misfits(row["expression"], row["known"]) == row["balances"]] == []


def test_infers_each_feynman_output(feynman):
    for row in (row for row in feynman if row["balances"]):
        known = {name: value for name, value in row["known"].items() if name != "OUT"}
        found = infer_dimensions([(sympy.Symbol("OUT"), row["expression"])], known)
        assert found.dimensions["OUT"] == row["known"]["OUT"], row["id"]


def mutations(node, known):
    """Each single occurrence of a name dropped, squared, inverted, or swapped for a name of another dimension."""
    if node.is_Symbol:
        if known[node.name] != NONE:
            yield from (sympy.Integer(1), node**2, 1 / node)
        yield from (sympy.Symbol(name) for name in known if name != "OUT" and known[name] != known[node.name])
    for position, argument in enumerate(node.args):
        for changed in mutations(argument, known):
            yield node.func(*node.args[:position], changed, *node.args[position + 1 :])


def survives_a_change_of_units(expression, known):
    """An oracle with no algebra: a sound formula gives the same physical answer in any units."""
    scales = (1.31, 0.77, 1.13, 0.89, 1.21, 1, 1)
    factor = {
        name: float(sympy.prod(s ** float(p) for s, p in zip(scales, d, strict=True))) for name, d in known.items()
    }
    point = {symbol: 0.6 + 0.137 * i for i, symbol in enumerate(sorted(expression.free_symbols, key=str))}
    before = complex(expression.xreplace({s: sympy.Float(v) for s, v in point.items()}))
    after = complex(expression.xreplace({s: sympy.Float(v * factor[s.name]) for s, v in point.items()}))
    return abs(after - before * factor["OUT"]) <= 1e-11 * abs(before)


@pytest.mark.slow
def test_catches_every_mutation_that_changes_a_dimension(feynman):
    caught = 0
    for row in (row for row in feynman if row["balances"]):
        for mutant in mutations(row["expression"], row["known"]):
            if not mutant.has(sympy.zoo, sympy.nan) and not survives_a_change_of_units(mutant, row["known"]):
                assert misfits(mutant, row["known"]), (row["id"], mutant)
                caught += 1
    assert caught > 2500
