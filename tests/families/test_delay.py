import numpy as np
import pytest
from scipy.special import factorial

from mobius_lib.artifacts.model import Noise, Start
from mobius_lib.artifacts.run import ProvisionalDecision, RunResult
from mobius_lib.families import Unsupported, compile_model, family_of
from mobius_lib.families.spans import natural_end
from mobius_lib.runner import Request, run_simulator
from mobius_lib.skills.check.conservation import conservation_checks
from mobius_lib.skills.check.convergence import convergence_check
from mobius_lib.skills.check.run import CheckedRun
from tests.models import axis, build, simulated, solve
from tests.pages import authored


def delayed(laws, starts, end, values=None, history=None, **more):
    histories = [Start(variable=name, value=value, origin="paper") for name, value in (history or {}).items()]
    model = build(
        "delay", [axis("t", 0, end), *more.pop("units", [])], laws, values, starts, histories=histories, **more
    )
    assert family_of(model) == "delay"
    return model


def mackey_glass():
    definitions = {"f": "2*x/(1 + x^10)", "inflow": "f(t - tau)"}
    return delayed({"diff(x, t)": "inflow - x"}, {"x": 0.5}, 30, {"tau": 1.2}, definitions=definitions)


def test_a_constant_history_gives_the_polynomials_of_the_method_of_steps():
    arrays = solve(delayed({"diff(x, t)": "-x(t - 1)"}, {"x": 1}, 12)).arrays
    k = np.arange(14)[:, None]
    assert arrays["x"] == pytest.approx(((-np.maximum(arrays["t"] - k + 1, 0)) ** k / factorial(k)).sum(0), abs=1e-8)


def test_several_delays_a_delayed_rate_and_a_history_that_varies():
    laws = {"diff(x, t, t)": "x(t - pi)/2 - call(diff(x, t), t - pi/2)/2"}
    arrays = solve(delayed(laws, {"x": 0, "x'": 1}, 15, history={"x": "sin(t)"})).arrays
    assert arrays["x"] == pytest.approx(np.sin(arrays["t"]), abs=1e-7)


def test_a_history_may_differ_from_the_start_and_a_kick_comes_back():
    model = delayed({"diff(x, t)": "x(t - 1) + DiracDelta(t - 0.5)"}, {"x": 1}, 2, history={"x": "0"})
    assert solve(model).arrays["x"][-1] == pytest.approx(3.5)


def test_a_delay_of_zero_is_the_ode_and_a_delayed_definition_is_recorded():
    assert solve(mackey_glass(), {"tau": 0}).arrays["x"][-1] == pytest.approx(1)
    arrays = solve(mackey_glass()).arrays
    assert arrays["inflow"] == pytest.approx(np.interp(arrays["t"] - 1.2, arrays["t"], arrays["f"]), abs=3e-3)


def test_an_array_of_delayed_units():
    laws = {"diff(x, t)": "-sum(call(index(x, j), t - 1), j, 1, 2)/2"}
    arrays = solve(delayed(laws, {"x": "i"}, 2, units=[axis("i", 1, 2, "unit")], each=["x"])).arrays
    assert arrays["x"][-1] == pytest.approx([-1.25, -0.25])


@pytest.mark.slow
def test_it_is_judged_checked_and_shown():
    model = mackey_glass()
    output = simulated(model)
    run = CheckedRun.load(model, output.get(RunResult), output.files)
    assert output.get(ProvisionalDecision).status == "PROCEED"
    assert [check.status for check in (*conservation_checks(run, []), convergence_check(run))] == ["pass", "pass"]
    run.model = model.model_copy(deep=True)
    run.model.parameters[0].value = 1.5
    assert conservation_checks(run, [])[0].status != "pass"
    viz = authored(model).viz
    assert (viz.scene_archetype, viz.sliders[0].name, natural_end(model, "t")[0] >= 24) == ("graph-time", "tau", True)


@pytest.mark.parametrize(
    ("rate", "noises", "reason"),
    [
        ("-integral(x(t - s), s, 0, 1)", [], "spread out"),
        ("-call(diff(x, t), t - 1)/2", [], "neutral"),
        ("-x(t - 1) + xi", [Noise(name="xi")], "both a delay and noise"),
    ],
)
def test_other_delays_are_unsupported(rate, noises, reason):
    with pytest.raises(Unsupported, match=reason):
        compile_model(delayed({"diff(x, t)": rate}, {"x": 1}, 1, noises=noises))


def test_a_delay_that_vanishes_at_the_start_gives_the_pantographs_series():
    result, n = solve(delayed({"diff(x, t)": "x(t/2)"}, {"x": 1}, 2)).arrays, np.arange(30)
    assert result["x"][-1] == pytest.approx(sum(2.0**n * 0.5 ** (n * (n - 1) / 2) / factorial(n)), rel=1e-6)


def test_a_delay_that_follows_the_state_gives_the_known_pieces():
    """With s = t + 1, x is s until s = e, and then exp(s/e)."""
    result = solve(delayed({"diff(x, t)": "x*x(log(x) - 1)/(t + 1)"}, {"x": 1}, 5)).arrays
    s = result["t"] + 1
    assert result["x"] == pytest.approx(np.where(s < np.e, s, np.exp(s / np.e)), rel=1e-6)


@pytest.mark.slow
def test_a_varying_delay_is_judged_checked_and_shown():
    model = delayed({"diff(x, t)": "-x(t - 1 - sin(t)/2)"}, {"x": 1}, 12)
    output = simulated(model)
    run = CheckedRun.load(model, output.get(RunResult), output.files)
    assert [check.status for check in (*conservation_checks(run, []), convergence_check(run))] == ["pass", "pass"]
    assert authored(model).viz.scene_archetype == "graph-time"


def test_a_delay_that_turns_negative_stops_the_run():
    (outcome,) = run_simulator(
        compile_model(delayed({"diff(x, t)": "-x(2*t - 1)"}, {"x": 1}, 3)).source.encode(), [Request()]
    )
    assert "would need the future" in outcome.error
