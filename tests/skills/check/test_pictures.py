"""A run laid on a figure that is only pixels."""

import shutil
from functools import cache

import numpy as np
import pytest
from matplotlib import colormaps
from scipy import ndimage
from scipy.integrate import solve_ivp

from mobius_lib.artifacts.claims import Claims
from mobius_lib.artifacts.model import Shown
from mobius_lib.artifacts.paper import Paper, TextBody
from mobius_lib.artifacts.plots import Panel, Pictures, PlotAxis
from mobius_lib.artifacts.verdicts import Reproduction
from mobius_lib.families.titles import read_label
from mobius_lib.ink.panel import CLOSE, LOOSE, NEAR, Ink
from mobius_lib.prompts import load_skill
from mobius_lib.runner import Request, run_simulator
from mobius_lib.skills.check.figure_diff import Plottable, Setting, compare_figures
from mobius_lib.skills.check.figure_diff.colours import matching_pattern
from mobius_lib.skills.check.figure_diff.derived import rescaled, written
from mobius_lib.skills.check.figure_diff.drawings import drawings
from mobius_lib.skills.check.figure_diff.spread import fills_alike
from mobius_lib.skills.check.reproduction.reported import read_report
from mobius_lib.skills.claims import stage as claims_stage
from tests.models import heat, ode, simulated
from tests.pictured import pictured

T = np.linspace(0, 10, 400)


def damped(b):
    rate = np.sqrt(4 - b**2 / 4)
    return np.exp(-b * T / 2) * (np.cos(rate * T) + b / 2 / rate * np.sin(rate * T))


def prepared(model):
    model.figure, model.figure_id, model.shown = "1", "fig-1", Shown(x="t", y=["x"])
    for start in model.starts:
        start.origin = "paper"
    source = simulated(model).files["simulator.py"]
    (run,) = run_simulator(source, [Request()])
    return model, Plottable(model, run.arrays, run.dims, {}), lambda sets: run_simulator(source, [*map(Request, sets)])


@cache
def oscillator(b=0.2):
    return prepared(ode({"diff(x, t, t)": "-b*diff(x, t) - 4*x"}, {"x": 1, "x'": 0}, 10, {"b": b}))


def judged(run, draw, caption="Figure 1: The motion.", in_doubt=False):
    read, digitised = pictured(draw, caption)
    text = read.get(TextBody)
    claims = claims_stage.run(text=text, skill=load_skill("claims")).get(Claims).numerical_claims
    setting = Setting(*run, read_report(claims, text, run[0], load_skill("check").rules), in_doubt)
    (found,) = compare_figures(setting, read.get(Paper), None, digitised.get(Pictures), digitised.files).figures
    return found


def test_a_dashed_curve_among_others_on_a_grid_is_found_and_overlaid():
    found = judged(oscillator(), lambda axes: (axes.plot(T, damped(1), T, damped(0.2), "--"), axes.grid()))
    assert found.verdict == "reproduced"
    (overlay,) = found.overlays
    left, top, right, bottom = overlay.panel.frame
    assert (overlay.x[0], overlay.y[0]) == pytest.approx(
        (left + (right - left) / 22, top + (bottom - top) / 22), abs=0.01
    ), "the start is the top left point, inside matplotlib's margins"


@pytest.mark.parametrize(("legend", "verdict"), [(0.205, "not-checked"), (1, "reproduced")])
def test_a_curve_whose_legend_has_another_value_is_not_ours_however_near(legend, verdict):
    def draw(axes):
        axes.plot(T, damped(legend), label=f"$b = {legend}$")
        if legend == 1:
            axes.plot(T, damped(0.2))
        axes.legend()

    assert judged(oscillator(), draw).verdict == verdict


def test_a_prefix_is_allowed_for_and_owned_up_to():
    found = judged(oscillator(), lambda axes: axes.plot(T, 1000 * damped(0.2)))
    assert found.verdict == "reproduced"
    assert "x in units of 0.001" in found.reason


def test_a_phase_portrait():
    found = judged(oscillator(), lambda axes: axes.plot(damped(0.2), np.gradient(damped(0.2), T)))
    assert [(one.x_name, one.y_name, one.matches) for one in found.overlays] == [("x", "x'", True)]


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes: axes.plot(T, damped(0.1), T, damped(0.35)),
        lambda axes: axes.fill_between(T, -1.2, 1.2, color="navy"),
        lambda axes: axes.plot(np.linspace(0, 10, 9000), 1.2 * np.sin(np.linspace(0, 500, 9000))),
        lambda axes: axes.plot(*np.random.default_rng(0).uniform([0, -1.2], [10, 1.2], (9000, 2)).T, "k.", ms=2),
        lambda axes: (axes.plot(T, damped(0.2)), axes.set(xticks=[], yticks=[])),
    ],
    ids=["its neighbours", "a fill", "a fast wave", "a cloud", "no numbers"],
)
def test_ink_that_proves_nothing_gives_no_verdict(draw):
    assert judged(oscillator(), draw).verdict == "not-checked"


def test_a_slip_in_the_caption_is_contradicted_with_its_near_miss():
    def verdict(caption, **more):
        return judged(oscillator(), lambda axes: axes.plot(T, damped(0.8)), caption, **more)

    slip = "Figure 1: The motion for b = 0.2. The next run has b = 0.8."
    found = verdict(slip)
    assert (found.verdict, found.near_miss) == ("contradicted", "b=0.8")
    assert "The caption's b is 0.2, and the curve fits the 0.8" in found.reason
    assert "% of the panel's height" in found.reason
    assert verdict(slip, in_doubt=True).verdict == "not-checked"
    assert verdict("Figure 1: The motion.").verdict == "not-checked", "nothing says what the axes show"


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_lone_curve_under_plain_titles_can_be_contradicted():
    def draw(axes):
        axes.plot(T, damped(0.8))
        axes.set(xlabel="Time", ylabel="Position x")

    assert judged(oscillator(), draw).verdict == "contradicted"


@cache
def lorenz():
    laws = {"diff(x, t)": "10*(y - x)", "diff(y, t)": "x*(rho - z) - y", "diff(z, t)": "x*y - 8*z/3"}
    return prepared(ode(laws, {"x": -8, "y": 8, "z": 27}, 60, {"rho": 28}))


def printed_lorenz(rho, start, rtol):
    def rates(_, state):
        x, y, z = state
        return 10 * (y - x), x * (rho - z) - y, x * y - 8 * z / 3

    printed = solve_ivp(rates, (0, 60), start, t_eval=np.linspace(0, 60, 4000), rtol=rtol)
    return lambda axes: axes.plot(printed.t, printed.y[0], lw=0.7)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rho", "start", "verdict"),
    [(28, (-8.1, 8, 27), "reproduced"), (45, (-8.1, 8, 27), "not-checked"), (28, (0, 1, 0), "not-checked")],
    ids=["a nearby start", "another constant", "another start"],
)
def test_chaos_is_compared_by_where_it_wanders_once_it_has_had_time_to_act(rho, start, verdict):
    found = judged(lorenz(), printed_lorenz(rho, start, 1e-5))
    assert found.verdict == verdict
    assert ("chaotic" in found.reason) == (verdict == "reproduced")


def elsewhere(run, draw, caption="Again."):
    """The verdicts of a run that is of another figure."""
    model, *rest = run
    model = model.model_copy(update={"figure": "2", "figure_id": "fig-2"})
    read, digitised = pictured(draw, f"Figure 1: {caption}")
    found = compare_figures(Setting(model, *rest), read.get(Paper), None, digitised.get(Pictures), digitised.files)
    return found.figures


@pytest.mark.slow
@pytest.mark.parametrize(("start", "found_in"), [((-8, 8, 27), ["1"]), ((-8.1, 8, 27), [])])
def test_a_chaotic_run_is_recognised_where_it_follows_the_print_at_first(start, found_in):
    assert [one.found_in for one in elsewhere(lorenz(), printed_lorenz(28, start, 1e-7))] == found_in


@pytest.mark.parametrize(("start", "found_in"), [(1, ["1"]), (3, [])])
def test_a_run_is_not_recognised_in_a_figure_of_another_start(start, found_in):
    found = elsewhere(oscillator(), lambda axes: axes.plot(T, damped(0.2)), f"From $x(0)={start}$.")
    assert [one.found_in for one in found] == found_in


def test_a_run_that_begins_a_figure_is_carried_on_to_its_end():
    run = prepared(ode({"diff(x, t, t)": "-b*diff(x, t) - 4*x"}, {"x": 1, "x'": 0}, 3, {"b": 0.2}))
    assert [one.found_in for one in elsewhere(run, lambda axes: axes.plot(T, damped(0.2)))] == ["1"]


@pytest.mark.parametrize(("stiffness", "verdict"), [(4, "reproduced"), (4.6, "not-checked")])
def test_a_run_that_is_one_point_of_a_figure_is_repeated_along_its_axis(stiffness, verdict):
    b = np.linspace(0, 3, 200)
    overshoot = -np.exp(-np.pi * b / np.sqrt(4 * stiffness - b**2))
    found = judged(oscillator(), lambda axes: (axes.plot(b, overshoot), axes.set(xlabel="$b$")))
    assert found.verdict == verdict
    assert ("values of b along its axis, the minimum of x" in found.reason) == (verdict == "reproduced")


@pytest.mark.parametrize(("outer", "inner", "is_alike"), [(1, 0.5, True), (1.12, 0.5, False), (1, 0.1, False)])
def test_a_path_that_never_repeats_must_fill_the_printed_region(outer, inner, is_alike):
    def rosette(outer, inner, phase):
        t = np.linspace(0, 300, 90000)
        return (inner + (outer - inner) * np.cos(0.618 * t) ** 2) * np.array([np.cos(t + phase), np.sin(t + phase)])

    axis = PlotAxis(limits=(-1.3, 1.3))
    picture = np.zeros((600, 600), bool)
    columns, rows = ((rosette(1, 0.5, 0).T - [-1.3, 1.3]) / [2.6, -2.6] * 599).round().astype(int).T
    picture[rows, columns] = True
    ink = Ink(ndimage.maximum_filter(picture, 2), Panel(frame=(0, 0, 1, 1), x_axis=axis, y_axis=axis))
    assert fills_alike(ink, ink.place(*rosette(outer, inner, 1))) == is_alike


def test_a_formula_in_the_caption_says_what_is_drawn():
    model, run, _ = oscillator()
    assert written(run, r"The motion $\frac{x(t)}{b}$, and $y/b$.").keys() == {"x/b"}
    axis = PlotAxis(limits=(0, 10))
    panel = Panel(frame=(0, 0, 1, 1), x_axis=axis, y_axis=PlotAxis(limits=(-5, 5)))
    (drawn,) = [one for one in drawings(model, run, panel, "$x/b$") if str(one) == "x/b against t"]
    assert drawn.y.values[0] == pytest.approx(5)


@pytest.mark.parametrize(
    ("title", "names", "factor"),
    [
        ("Number of cases (M)", (), 1e6),
        ("Population (thousands)", (), 1e3),
        ("Temperature (K)", (), 1),
        ("xi[m]", ("x",), 1),
        ("Time (t)", ("t",), 1),
    ],
)
def test_titles_that_count_in_words_or_were_misread(title, names, factor):
    label = read_label(title, oscillator()[0], ["x", "t"])
    assert (label.names, label.factor) == (names, factor)
    assert label.unit != "t", "the time isn't counted in tonnes"


@pytest.mark.parametrize(("across", "up"), [("$x$", "$x$"), ("Displacement (x)", "Velocity (x)"), ("x", "Velocity")])
def test_a_rate_is_known_without_the_dot_over_its_letter(across, up):
    x_axis, y_axis = (PlotAxis(label=title, limits=(-2, 2)) for title in (across, up))
    found = drawings(*oscillator()[:2], Panel(frame=(0, 0, 1, 1), x_axis=x_axis, y_axis=y_axis), "", is_foreign=True)
    assert [str(one) for one in found if one.is_named] == ["x' against x"]


@pytest.mark.parametrize(("speed", "verdict"), [(2, "reproduced"), (2.2, "not-checked")])
def test_an_untitled_oscillation_may_be_that_of_any_unknown(speed, verdict):
    t = np.linspace(0, 90, 9000)
    run = prepared(ode({"diff(x, t)": "2*y", "diff(y, t)": "-2*x"}, {"x": 1, "y": 0}, 90, {}))
    run[0].shown = None
    assert judged(run, lambda axes: axes.plot(t, np.cos(speed * t + 0.8), lw=0.6)).verdict == verdict


def test_a_dense_wave_of_another_frequency_is_not_matched_by_its_level_edge():
    t = np.linspace(0, 200, 9000)
    run = prepared(ode({"diff(x, t, t)": "-4*x"}, {"x": 1, "x'": 0}, 200, {}))
    assert judged(run, lambda axes: axes.plot(t, np.cos(2.2 * t), lw=0.6)).verdict == "not-checked"


def test_a_title_in_decibels_or_logarithms_rescales_the_run():
    model, run, _ = oscillator()
    x = run.fields["x"][0]

    def scales(title):
        return rescaled(model, run, ["x"], PlotAxis(label=title, limits=(-9, 1)), "")

    assert scales("Gain [dB]")["20 log10(x)"][0] == pytest.approx(20 * np.log10(abs(x)))
    assert scales("ln |x|")["ln(x)"][0] == pytest.approx(np.log(abs(x)))
    assert not scales("Analog signal")


@pytest.mark.parametrize(("speed", "swing", "verdict"), [(2, 1, "reproduced"), (2.2, 1, None), (2, 1.15, None)])
def test_a_steady_oscillation_in_another_phase_is_known_by_its_range_and_period(speed, swing, verdict):
    t = np.linspace(0, 30, 1500)
    run = prepared(ode({"diff(x, t, t)": "-4*x"}, {"x": 1, "x'": 0}, 30, {}))
    found = judged(run, lambda axes: axes.plot(t, swing * np.cos(speed * t + 1.3)))
    assert found.verdict == (verdict or "not-checked")
    assert ("not its phase" in found.reason) == bool(verdict)


@pytest.mark.parametrize(("rate", "is_found"), [(1.0, True), (1.25, False)])
def test_a_colour_map_must_be_a_function_of_our_field(rate, is_found):
    t, x = np.linspace(0, 2, 80), np.linspace(0, 6, 90)

    def field(rate):
        return np.exp(-rate * t[:, None]) * np.sin(x) + np.sin(2 * x - 3 * rate * t[:, None])

    model = oscillator()[0]
    run = Plottable(model, {"t": t, "r": x, "u": field(1.0)}, {"u": ["t", "r"]}, {})
    picture = (255 * colormaps["jet"]((field(rate).T[::-1] + 2) / 4)[..., :3]).astype(np.uint8)
    panel = Panel(frame=(0, 0, 1, 1), x_axis=PlotAxis(limits=(0, 2)), y_axis=PlotAxis(limits=(0, 6)))
    found = matching_pattern(model, run, panel, picture)
    assert (found and (found.name, found.x.name, found.y.name)) == (("u", "t", "r") if is_found else None)


@pytest.mark.parametrize(("b", "verdicts"), [(0.2, ["reproduced"]), (0.3, [])])
def test_a_run_that_names_no_figure_is_laid_on_each(b, verdicts):
    model, *rest = oscillator()
    model = model.model_copy(update={"figure": None, "figure_id": None, "shown": None})
    read, digitised = pictured(lambda axes: axes.plot(T, damped(b)))
    found = compare_figures(Setting(model, *rest), read.get(Paper), None, digitised.get(Pictures), digitised.files)
    assert [one.verdict for one in found.figures] == verdicts


@pytest.mark.parametrize(
    ("b", "caption", "found_in"), [(0.2, "Again.", ["1"]), (0.3, "Again.", []), (0.2, "For b = 0.2001.", [])]
)
def test_a_run_of_one_figure_is_recognised_in_another_unless_its_caption_differs(b, caption, found_in):
    found = elsewhere(oscillator(), lambda axes: axes.plot(T, damped(b)), caption)
    assert [one.found_in for one in found] == found_in
    assert Reproduction(figures=found).weighed("fig-2") == "not-checked"


@pytest.mark.parametrize(("b", "verdict"), [(0.2, "reproduced"), (0.3, "not-checked")])
def test_sparse_markers_must_be_centred_on_our_curve(b, verdict):
    found = judged(oscillator(), lambda axes: axes.plot(T[::16], damped(b)[::16], "o", mfc="none"))
    assert found.verdict == verdict


@pytest.mark.parametrize(("rate", "verdict"), [(0.4, "reproduced"), (0.52, "not-checked")])
def test_a_random_trace_must_keep_to_the_mean(rate, verdict):
    run = prepared(ode({"diff(x, t)": "-0.4*x"}, {"x": 100}, 10, {}))
    noise = np.convolve(np.random.default_rng(1).normal(0, 2, len(T)), np.ones(12) / np.sqrt(12), "same")
    found = judged(run, lambda axes: axes.plot(T, 100 * np.exp(-rate * T) + noise), "Figure 1: One realisation.")
    assert found.verdict == verdict


def branches(stretch, count):
    """A period-doubling diagram, without its lowest branches where `count` is under 1."""
    rates, x, visits = np.linspace(2.8, 3.7, 200), 0.4, []
    for _ in range(400):
        visits.append(x := stretch * rates * x * (1 - x))
    late = np.array(visits[-32:]).T
    return np.column_stack([np.repeat(rates, 32), late.ravel()])[late.ravel() > 1 - count]


@pytest.mark.parametrize(
    ("printed", "ours", "matches"),
    [((1, 1), (1, 0.4), True), ((1, 0.4), (1, 1), True), ((1, 0.4), (1.04, 1), False), ((1, 1), (1.04, 0.4), False)],
)
def test_a_bifurcation_diagram_may_lack_branches_on_either_side(printed, ours, matches):
    panel = Panel(frame=(0, 0, 1, 1), x_axis=PlotAxis(limits=(2.8, 3.7)), y_axis=PlotAxis(limits=(0, 1)))
    picture = np.zeros((600, 600), bool)
    columns, rows = ((branches(*printed) - [2.8, 1]) / [0.9, -1] * 599).round().astype(int).T
    picture[rows, columns] = True
    ink = Ink(ndimage.maximum_filter(picture, 3), panel)
    assert ink.dots(ink.place(*branches(*ours).T)).matches == matches


def test_no_profile_passes_for_the_start_by_being_early_or_magnified():
    model, t, r = oscillator()[0], np.linspace(0, 1, 101), np.linspace(0, 3, 30)
    run = Plottable(model, {"t": t, "r": r, "u": np.outer(10.0 ** (-3 * t**3), np.sin(r))}, {"u": ["t", "r"]}, {})
    panel = Panel(frame=(0, 0, 1, 1), x_axis=PlotAxis(limits=(0, 3)), y_axis=PlotAxis(limits=(0, 1)))
    profiles = {one.at for one in drawings(model, run, panel, "") if one.x.name == "r"}
    assert " at t = 0.5" in profiles
    assert not profiles & {" at t = 0.1", " at t = 1"}


def test_a_panels_own_title_says_what_its_abscissa_is():
    panel = Panel(frame=(0, 0, 1, 1), x_axis=PlotAxis(label="$x$", limits=(0, 10)), y_axis=PlotAxis(limits=(-1, 1)))
    assert not [one for one in drawings(*oscillator()[:2], panel, "") if one.x.name == "t" and one.is_named]


def test_rounding_errors_in_a_field_are_never_magnified_into_a_curve():
    t, r = np.linspace(0, 1, 5), np.linspace(0, 10, 11)
    run = Plottable(oscillator()[0], {"t": t, "r": r, "u": np.outer(1 + t, 10.0 ** (-4 * r))}, {"u": ["t", "r"]}, {})
    panel = Panel(frame=(0, 0, 1, 1), x_axis=PlotAxis(limits=(0, 1)), y_axis=PlotAxis(limits=(0, 2)))
    assert {one.at for one in drawings(oscillator()[0], run, panel, "") if one.x.name == "t"} == {
        " at r = 0",
        " at r = 1",
    }


def inked(x, *curves):
    panel = Panel(frame=(0, 0, 1, 1), x_axis=PlotAxis(limits=(0, 10)), y_axis=PlotAxis(limits=(-0.1, 1.1)))
    picture = np.zeros((601, 601), bool)
    blank = Ink(picture, panel)
    for y in curves:
        columns, rows = blank.walk(blank.place(x, y))[0].round().astype(int).T
        picture[rows, columns] = True
    return Ink(ndimage.maximum_filter(picture, 3), panel)


@pytest.mark.parametrize(("height", "matches"), [(1, True), (0.9, False), (0.6, False)])
@pytest.mark.parametrize("width", [0.01, 0.05])
def test_a_sharp_peak_that_is_too_low_lies_on_the_ink_and_is_no_match(width, height, matches):
    x = np.linspace(0, 10, 20001)

    def spectrum(height):
        return 0.4 * np.exp(-((x - 2.5) ** 2)) + height / (1 + ((x - 7) / width) ** 2)

    ink = inked(x, spectrum(1))
    ours = ink.place(x, spectrum(height))
    assert any(ink.line(ours, within).matches for within in (CLOSE, NEAR, LOOSE)) == matches


@pytest.mark.parametrize(("dip", "matches"), [(0.04, True), (0, False)])
def test_a_line_through_zero_does_not_stand_in_for_a_printed_dip(dip, matches):
    x = np.linspace(0, 10, 2001)

    def pulse(dip):
        return np.exp(-((x - 3) ** 2)) - dip * np.exp(-(((x - 7) / 0.25) ** 2)) + 0.2 * np.exp(-((x - 9) ** 2) * 4)

    ink = inked(x, pulse(0.04), 0 * x)
    assert any(ink.line(ink.place(x, pulse(dip)), within).matches for within in (CLOSE, NEAR, LOOSE)) == matches


def drawn_under(model, run, across, up):
    """By their descriptions. Each axis is its title and its limits."""
    x_axis, y_axis = (PlotAxis(label=title, limits=limits) for title, *limits in (across, up))
    return {str(one): one for one in drawings(model, run, Panel(frame=(0, 0, 1, 1), x_axis=x_axis, y_axis=y_axis), "")}


def test_time_may_be_counted_in_a_constant_whose_letter_was_misread():
    model, run, _ = oscillator()
    found = drawn_under(model, run, ("yt", 0, 2), ("$x$", -1, 1))
    assert found["x against t (with t in units of 5)"].x.values[-1] == pytest.approx(0.2 * 10)
    assert "x against t (with t in units of 5)" not in drawn_under(model, run, ("$t$", 0, 2), ("$x$", -1, 1))


def test_an_angle_that_goes_over_the_top_is_drawn_within_one_turn():
    model = ode({"diff(x, t, t)": "-sin(x)"}, {"x": 0, "x'": 3}, 10, {})
    run = Plottable(model, {"t": T, "x": 2.5 * T}, {"x": ["t"]}, {})
    found = drawn_under(model, run, ("$t$", 0, 10), ("$x$", -4, 4))["x within ±π against t"]
    assert found.is_named
    assert found.y.values == pytest.approx(np.angle(np.exp(2.5j * T)))


def test_a_field_is_summed_up_against_time():
    t, x = np.linspace(0, 4, 41), np.linspace(-10, 10, 801)
    packet = np.exp(-((x + 4 - 2 * t[:, None]) ** 2) / 2)
    run = Plottable(
        heat(), {"t": t, "x": x, "u": packet, "V": 1.0 * (abs(x + 1) <= 1)}, {"u": ["t", "x"], "V": ["x"]}, {}
    )
    found = drawn_under(heat(), run, ("$t$", 0, 4), ("", -4, 4))
    assert found["the centre of u against t"].y.values == pytest.approx(2 * t - 4, abs=1e-3)
    assert found["the far share of u against t"].y.values[[0, 20, 40]] == pytest.approx([0, 0.5, 1], abs=0.01)


def test_a_plot_with_no_caption_is_compared_too():
    model, *rest = oscillator()
    unnamed = model.model_copy(update={"figure": None, "figure_id": None})
    found = judged((unnamed, *rest), lambda axes: axes.plot(T, damped(0.2)), caption=" ")
    assert (found.figure_id, found.verdict) == ("picture-1-1", "reproduced")
