"""Values that a paper gives in words, in code, under other spellings, or only in combination."""

import math

import pytest

from mobius_lib.artifacts.options import Options
from mobius_lib.maths.plain import evaluate
from mobius_lib.skills.interpret.choosing import choose
from mobius_lib.skills.interpret.reader.rates import find_rates
from mobius_lib.skills.interpret.reader.reading import Reading
from tests.notes import interpreted
from tests.skills.interpret.papers import INTERPRET, paper_of
from tests.skills.interpret.reader.runs import experiments_of

SPRING = r"It obeys $$m\ddot{x}+c\dot{x}+kx=0$$ where $m$ is the mass, $c$ the damping and $k$ the stiffness."
SWING = r"It obeys $$\ddot{\theta}=-\frac{g}{l}\sin\theta$$ like any pendulum."
PAIR = (
    r"$$m_{1}\ddot{x}=k_{1}(y-x)$$ $$m_{2}\ddot{y}=k_{2}(x-y)$$ "
    r"where $m_{1}$ and $m_{2}$ are the masses and $k_{1}$, $k_{2}$ the spring constants."
)
HUNT = r"$$\dot{x}=ax-bxy,\quad\dot{y}=xy-y$$ where $x$ is the prey, $y$ the predator and $a$ the birth rate."
RATES = r"$$\tau_{E}\dot{E}=w_{EE}E-w_{EI}I$$ $$\tau_{I}\dot{I}=w_{IE}E-w_{II}I$$"
CELL = r"$$C_{m}\dot{V}=I-g_{L}(V-E_{L})$$"
FALL = r"$$\dot{v}=10-Av^{2}$$ where $A$ is the cross-sectional area."


def read(model, *parts):
    return interpreted(*paper_of("# Model", model, "# Results", *parts)[:2], max_experiments=1)


def numbers_of(model, *parts):
    """With our guesses, each of which must be asked about."""
    run = read(model, *parts)
    numbers = run.model.values()
    for definition in run.model.definitions * 2:
        numbers[definition.name] = evaluate(definition.expression, numbers)
    starts = {s.variable + "'" * s.order + "(0)": evaluate(s.value, numbers) for s in run.model.starts}
    return numbers | starts, {doubt.subject for doubt in run.log.doubts}


@pytest.mark.parametrize(
    "model, words, expected",
    [
        (SPRING, "We take $k/m=4$ and $c/m=0.5$.", {"m": 1, "k": 4, "c": 0.5}),
        (SPRING + r" Let $\omega_{0}=\sqrt{k/m}$.", r"We take $\omega_{0}=3$ and $c=0$.", {"m": 1, "k": 9}),
        (SWING, r"We set $\sqrt{g/l}=2$.", {"l": 9.80665 / 4}),
        (SWING, r"We set $l=g$.", {"l": 9.80665}),
        (HUNT, r"Let $R=a/b$. We take $R=2.5$ and $b=2$.", {"a": 5}),
        (SPRING, "We use $m$ and $k$ as natural units, and $c=0.1$.", {"m": 1, "k": 1}),
        (SPRING, r"We use $m=c=k=1$, $x(0)=0.5$ and $\frac{dx(0)}{dt}=2$.", {"x'(0)": 2}),
        (HUNT, "We take $b=1$, and vary $a$ over 0.5, 2 and 3.", {"a": 0.5}),
        (RATES, r"We use $$\begin{pmatrix}w_{EE} & w_{EI} \\ w_{IE} & w_{II}\end{pmatrix}="
         r"\begin{pmatrix}1 & 2 \\ 3 & 4\end{pmatrix}$$ and $\tau_{E}=\tau_{I}=1$.", {"w_EI": 2, "w_IE": 3}),
        (HUNT, "```out <- ode(y = c(x = 5, y = 3), parms = c(a = 1.5, b = 2))", {"x(0)": 5, "y(0)": 3}),
        (r"$$\dot{x}=-topO2\cdot x$$", "```pars <- c(topO2 = 3)", {"topO_2": 3}),
        (FALL, "We use a radius of 2 m.", {"A": 4 * math.pi}),
        (r"$$\dot{x}=-mx$$ It is scaled by $$m=\mu\tilde{m}$$", "We use a mass of 2 kg.", {"m": 2}),
    ],
)  # fmt: skip
def test_what_is_stated(model, words, expected):
    numbers, asked = numbers_of(model, words)
    assert {key: numbers.get(key) for key in expected} == pytest.approx(expected)
    assert asked.isdisjoint(expected)


@pytest.mark.parametrize(
    "model, words, expected",
    [
        (SPRING, "We take a bead of unit mass, with $c=0.1$ and $k=2$.", {"m": 1}),
        (SPRING, "With $c=1$. The mass and the stiffness are set to unity.", {"m": 1}),
        (SPRING, "We take $c=0.1$ and $k/m=4$.", {"m": 1}),
        (SPRING, "We take $m=k=2$. We neglect damping.", {"c": 0}),
        (PAIR, "The masses are 2 kg and 3 kg, and the spring constants are 5 N/m and 7 N/m.",
         {"m_1": 2, "m_2": 3, "k_1": 5, "k_2": 7}),
        (PAIR, "We use $k_{1}=k_{2}=1$. The first mass is 2 kg and the second mass is 3 kg.", {"m_1": 2, "m_2": 3}),
        (RATES, r"We use $\tau_{E,I}=10$ and $w_{ij}=2$.", {"tau_I": 10, "w_EI": 2}),
        (CELL, "We use $C=2$, $g_{leak}=0.1$, $V_{L}=-65$ and $I_{ext}=3$.", {"C_m": 2, "E_L": -65, "I": 3}),
        (HUNT, "```run(init.values = c(prey = 9, predator = 4), params = list(a = 2, b = 3))", {"x(0)": 9, "y(0)": 4}),
        (HUNT, "We use $a=b=1$, and $x_{1}=9$, $y_{1}=4$ as initial conditions.", {"x(0)": 9, "y(0)": 4}),
        (CELL, "```CM, EL, GL = 2., -65., 0.3\nI = 1", {"g_L": 0.3}),
        (SWING, "```l = 2.0\nth0 = 0.25\n", {"theta(0)": 0.25}),
    ],
)  # fmt: skip
def test_what_is_likely_is_run_and_asked_about(model, words, expected):
    numbers, asked = numbers_of(model, words)
    assert {key: numbers.get(key) for key in expected} == pytest.approx(expected)
    assert asked >= set(expected)


@pytest.mark.parametrize(
    "words",
    [
        "The slope of the line is $k=3$.",
        "We used $k=3$ grid points.",
        "We average over the number of runs, $k=3$.",
        "There is a bifurcation at $k=3$.",
        "The generator has $k=3$ and $z=7$.",
        "```k = 3  # number of steps",
        "```k = 0.0\nwhile x < 2:\n    k += x",
    ],
)
def test_another_use_of_a_letter_is_not_the_paper_s_value(words):
    assert "k" in numbers_of(SPRING, "We take $m=2$ and $c=1$, as is usual for such work.", "# Checks", words)[1]


@pytest.mark.parametrize(
    "words, value",
    [
        ("The stiffness is $k=3$.", 3),
        ("We take $k=3$.", 3),
        ("It has $k=3$ N/m.", 3),
        ("We take $k=4.10^{-3}$.", 0.004),
    ],
)
def test_a_lone_value_that_its_words_bear_out_is_the_paper_s(words, value):
    numbers, asked = numbers_of(SPRING, "We take $m=2$ and $c=1$.", "# Runs", words)
    assert numbers["k"] == value and "k" not in asked


@pytest.mark.parametrize("headings", [("2.5%", "Median", "97.5%"), ("Low", "Base", "High")])
def test_the_central_column_of_a_table_is_run_first(headings):
    rows = [["Parameter", *headings], ["$a$", "1", "2", "3"], ["$b$", "4", "5", "6"]]
    numbers, _ = numbers_of(HUNT, "Table 1: Values.", rows)
    assert (numbers["a"], numbers["b"]) == (2, 5)


def test_a_state_that_is_reached_is_no_start():
    words = "We take $m=c=k=1$. The equilibrium is at $x=0$, and it reaches $x=3$ at $t=2$."
    assert "x(0)" in numbers_of(SPRING, words)[1]


def test_a_table_may_name_its_starts_in_words():
    rows = [["Quantity", "Value"], ["Initial displacement", "0.1 m"], ["Initial velocity", "2 m/s"]]
    numbers, asked = numbers_of(SPRING, "We use $m=c=k=1$.", "Table 1: Settings.", rows)
    assert (numbers["x(0)"], numbers["x'(0)"], asked) == (0.1, 2, set())


@pytest.mark.parametrize(
    "model, words, missing",
    [
        (SPRING, "We take $c=0.1$ and $k=4$. The load is the force per unit mass.", "m"),
        (SPRING, r"We take $m=1$ and $k=4$. Damping is critical when $c^{2}/(mk)=4$.", "c"),
        (r"$$\dot{x}=\mu(-x+\xi(t))$$ where $\xi(t)$ is a random force.", r"We take $\mu=2$.", "sigma"),
    ],
)
def test_what_is_not_given_is_asked_for(model, words, missing):
    assert read(model, words).log.missing == [missing]


def test_another_model_s_code_gives_only_a_guess():
    law = r"$$\dot{x}=a-bx-\tau x^{2}$$"
    (lines,) = experiments_of("# Model", law, "# Another", "```parms <- list(tau=3, p=2, q=-10)").values()
    assert lines["tau"] == "3 (guess)"


def test_a_computer_s_time_is_no_span():
    (lines,) = experiments_of(HUNT, "We use $a=b=1$. The total execution time of all simulations was 3 s.").values()
    assert "t_end" not in lines


def test_a_share_of_a_speed_is_no_start():
    words = "We take $m=c=k=1$. We change the initial speed to 40% the usual one."
    assert not any("%" in text for lines in experiments_of(SPRING, words).values() for text in lines.values())


def test_the_form_that_the_paper_gives_values_to_is_run():
    raw = r"It obeys $$m\ddot{x}+c\dot{x}+kx+hx^{3}=0$$ Rescaled, this is $$\ddot{x}+\epsilon\dot{x}+x+x^{3}=0$$"
    assert read(raw, r"We use $\epsilon=0.1$.").log.equations == ["2"]


def test_a_formula_for_the_speed_is_no_law():
    laws = r"$$\ddot{x}=-|\vec{v}|\dot{x}$$ where $$|\vec{v}|=\sqrt{\dot{x}^{2}+\dot{y}^{2}}$$"
    reading = Reading(*paper_of(laws), Options(), INTERPRET)
    assert [rate.relation.label for rate in find_rates(reading)] == ["1"]


def test_a_drag_is_nonlinear_through_its_speed():
    laws = r"$$\ddot{x}=-s\dot{x}$$ where $$s=2\dot{x}$$"
    assert "nonlinear" in choose(Reading(*paper_of(laws), Options(), INTERPRET)).best.features


def test_a_drive_s_frequency_is_not_another_section_s_unknown():
    swing = r"$$\dot{\omega}=-\sin\theta,\quad\dot{\theta}=\omega$$ We take $\theta(0)=1$ and $\omega(0)=0$."
    well = r"$$\ddot{x}=x-x^{3}+\cos(\omega t)$$ We take $\omega=1.5$, $x(0)=1$ and $\dot{x}(0)=0$."
    run = interpreted(*paper_of("# 2 Uses", "# 2.1 A swing", swing, "# 2.2 Two wells", well)[:2])
    assert len(run.log.equations) == 1


def test_the_overdamped_law_is_run_where_the_mass_is_never_given():
    laws = r"It obeys $$m\ddot{x}=-kx-c\dot{x}$$ Inertia can be neglected, so that $$c\dot{x}=-kx$$"
    assert read(laws, "We use $k=2$ and $c=3$.").log.equations == ["2"]
    assert read(laws, "We use $m=1$, $k=2$ and $c=3$.").log.equations == ["1"]


def test_a_descent_down_a_potential_depends_on_its_unknown():
    laws = r"$$\dot{x}=1-\frac{\partial U}{\partial x}$$ where $$U=x^{4}$$"
    assert "inert" not in choose(Reading(*paper_of(laws), Options(), INTERPRET)).best.features


def test_a_law_outranks_the_steps_that_solve_it():
    steps = r"Euler's scheme is $$x_{n+1}=x_{n}+\Delta tv_{n}$$ $$v_{n+1}=v_{n}-\Delta tkx_{n}$$"
    assert read(r"It obeys $$\ddot{x}=-kx$$", steps, r"We use $k=2$ and $\Delta t=0.1$.").log.equations == ["1"]


def test_a_field_and_its_substitute_are_not_one_system():
    laws = (
        r"It obeys $$u_{t}=u_{xx}-u$$ We put $$w=e^{t}u$$ and get $$w_{t}=e^{t}u_{xx}$$ "
        r"on $0<x<1$, with $u(x,0)=\sin(\pi x)$ and $u(0,t)=u(1,t)=0$."
    )
    assert [variable.name for variable in read(laws).model.variables] == ["u"]
