"""Values and starts that a paper gives at one remove."""

import math

import pytest

from tests.notes import interpret
from tests.skills.interpret.reader.runs import experiments_of, recipe_of, settings_of

SPRING = r"$$m\ddot{x}+c\dot{x}+kx=0$$"
CIRCUIT = r"$$L\ddot{q}+R\dot{q}+q/C=0$$"
HUNT = r"$$\dot{x}=ax-bxy,\quad\dot{y}=xy-y$$ where $x$ is the prey density and $y$ the predator density."
RATES = HUNT + " We use $a=1$ and $b=2$."
PLAGUE = r"$$\dot{S}=-\beta SI/N$$ $$\dot{I}=\beta SI/N-\gamma I$$ $$\dot{R}=\gamma I$$"
CELL = r"$$\dot{V}=E_{L}-V+3-w$$ $$\dot{w}=-w$$ with $E_{L}=-7$, $V_{r}=-6$ and $b=2$."


@pytest.mark.parametrize(
    "model, words, expected",
    [
        (SPRING, r"Let $\omega_{0}=\sqrt{k/m}$ and $\zeta=c/(2\sqrt{km})$. We take $m=2$, $\omega_{0}=3$, $\zeta=0.5$.",
         {"k": 18, "c": 6}),
        (r"$$\ddot{x}=-GM/x^{2}$$", r"In these units $GM=4\pi^{2}$.", {"G": 4 * math.pi**2, "M": 1}),
        (CIRCUIT, r"It has a 10 mH coil, a 47 nF capacitor and a 100 $\Omega$ resistor. At $t=0$ the capacitor holds "
         r"a charge of 1 $\mu$C and no current flows.", {"L": 0.01, "C": 47e-9, "R": 100, "q(0)": 1e-6, "q'(0)": 0}),
        (PLAGUE, r"We take $\beta=0.5$ and $\gamma=0.2$ per day. It is seeded with a single infectious individual in "
         r"an otherwise susceptible population of $N=500$.", {"beta": 0.5 / 86400, "I(0)": 1, "R(0)": 0}),
        (HUNT, "We use values of 3 and 4 for $a$ and $b$, respectively.", {"a": 3, "b": 4}),
        (HUNT, "Parameters: $a$, 3; $b$, 4.", {"a": 3, "b": 4}),
        (HUNT, "Figure 2: $x(t)$ for $a/b=5$, with $a=2$.", {"a": 2, "b": 0.4}),
        (HUNT, "Here $a$ is the birth rate and $b$ the attack rate. We run it with birth rate 3 and attack rate 4.",
         {"a": 3, "b": 4}),
        (RATES, "The initial prey and predator densities were 4 and 2, respectively.", {"x(0)": 4, "y(0)": 2}),
        (RATES, "The initial value of $x$ is 4 and that of $y$ is 2.", {"x(0)": 4, "y(0)": 2}),
        (RATES, "Then $x$ and $y$ are initialised to 4 and 2.", {"x(0)": 4, "y(0)": 2}),
        (RATES, r"The initial state is $\mathbf{u}_{0}=[4,2]$.", {"x(0)": 4, "y(0)": 2}),
        (RATES, "All initial values were 0.1.", {"x(0)": 0.1, "y(0)": 0.1}),
        (RATES, "It rests at $y^{*}=a/b$. We start from $y(0)=y^{*}+0.25$.", {"y(0)": 0.75}),
        (RATES, "We integrate on $[0,15]$.", {"t_end": 15}),
        (RATES, "The equations were integrated for $T=15$.", {"t_end": 15}),
        (RATES, "Figure 1 shows orbits that start at the point $(4,2)$.", {"x(0)": 4, "y(0)": 2}),
        (CELL, "At the start, $V$ was set to $E_{L}$ and $w$ to 0.", {"V(0)": -7, "w(0)": 0}),
        (r"$$x_{n+1}=3x_{n}(1-x_{n})$$", "It is iterated from a seed of 0.2.", {"x(0)": 0.2}),
    ],
)  # fmt: skip
def test_what_is_given_at_one_remove(model, words, expected):
    stated = settings_of(model, words, "Figure 1: The solution.").stated
    assert {key: stated.get(key) for key in expected} == pytest.approx(expected)


def test_the_susceptible_make_up_the_population():
    words = r"We take $\beta=1$, $\gamma=1$ and $N=500$, with 10 initially infected and everybody else susceptible."
    assert experiments_of(PLAGUE, words)["eq-1"]["S(0)"].startswith("N - I(0)")


def test_a_range_that_starts_are_drawn_from_is_no_point():
    assert "x(0)" not in settings_of(RATES, "Initial conditions were drawn uniformly from $[0,1]$.").stated


def test_a_table_of_starts_and_one_of_estimates():
    starts = "Table 1: Initial conditions.", [["Variable", "Value"], ["$x$", "3"], ["$y$", "4"]]
    fits = "Table 2: Fits.", [["Parameter", "Estimate", "SE"], ["$a$", "1.2", "0.1"], ["$b$", "2.2", "0.15"]]
    assert [*experiments_of(HUNT, *starts, *fits).values()] == [{"a": "1.2", "b": "2.2", "x(0)": "3", "y(0)": "4"}]


def test_a_bare_value_has_the_unit_that_its_name_has_elsewhere():
    law = r"$$C\dot{V}=I-gV$$ with $C=1$ $\mu$F/cm$^{2}$ and $g=2$ mS/cm$^{2}$. We try $I=3$ $\mu$A/cm$^{2}$."
    assert experiments_of(law, "Figure 1: $V(t)$ at $I=5$.")["fig-1"]["I"] == "5 µA/cm²"


def test_two_numbers_of_one_unit_settle_nothing():
    words = r"It has a 10 mH coil, a 47 nF capacitor, and resistors of 100 $\Omega$ and 220 $\Omega$."
    assert "R" not in experiments_of(CIRCUIT, words)["eq-1"]


def test_the_natural_frequency_is_not_the_drives():
    words = r"The resonator has $f_{0}=\omega_{0}/2\pi=100$ Hz."
    assert "omega" not in experiments_of(r"$$\ddot{x}+\omega_{0}^{2}x=\cos\omega t$$", words)["eq-1"]


def test_a_test_that_picks_a_piece_is_no_value():
    law = r"$$\dot{x}=f(x)$$ $$f(x)=\begin{cases}-x & \text{if }q=1 \\ -x^{q} & \text{otherwise}\end{cases}$$"
    assert experiments_of(law)["eq-1"].get("q") != "1"


def test_a_start_goes_with_the_value_beside_it():
    text = r"For $b=2$ we start from $x(0)=1$, $y(0)=0$. For $b=3$ we start from $x(0)=0$, $y(0)=5$."
    runs = experiments_of(HUNT + " We use $a=1$.", text, "# Results", "Figure 1: $x(t)$ for $b=3$.")
    assert (runs["fig-1"]["x(0)"], runs["fig-1"]["y(0)"]) == ("0", "5")


def test_a_reset_with_arrows_to_the_right():
    events = settings_of(CELL, r"A spike is emitted whenever $V>0$, after which $V\to V_{r}$ and $w\to w+b$.").events
    assert events == ["V > 0: V = V_r", "V > 0: w = w + b"]


def test_a_replications_caption_gives_its_own_values():
    caption = "Figure 1: Reproduction of Figure 3 of the original paper, with $b=7$."
    assert experiments_of(RATES, caption)["fig-1"]["b"] == "7"


def test_figures_take_their_values_in_turn():
    words = "In Figs. 1 and 2 we show solutions for $b=3$ and $b=4$, respectively."
    runs = experiments_of(HUNT + " We use $a=1$.", words, "Figure 1: A focus.", "Figure 2: A cycle.")
    assert {name: run["b"] for name, run in runs.items()} == {"fig-1": "3", "fig-2": "4"}


def test_dots_in_a_list_stand_for_the_values_between():
    runs = experiments_of(HUNT + " We use $a=1$.", r"Figure 1: $x(t)$ for $b=0,1,\ldots,4$.")
    assert sorted(run["b"] for run in runs.values()) == list("01234")


def test_only_a_quantitys_name_is_shown_as_a_meaning():
    words = r"$$\dot{x}=-ax-b$$ with the blue $a=1$, where $b$ is the drag force."
    assert {name: line.text for name, line in recipe_of(words).systems["eq-1"].meanings.items()} == {"b": "drag force"}


def test_a_fractional_power_of_ten():
    stated = settings_of(r"We solve $$\dot{x}=-ax+b$$ with $a=10^{-1/2}$ and $b=10^{-1.5}$.").stated
    assert (stated["a"], stated["b"]) == pytest.approx((10**-0.5, 10**-1.5))


def test_an_i_with_a_prime_is_not_imaginary():
    laws = r"$$s^{\prime}=-2si$$ $$i^{\prime}=2si-i$$"
    assert settings_of(laws, "We take $i(0)=0.1$ and $s(0)=1-i(0)$.").stated["s(0)"] == pytest.approx(0.9)


def test_a_t_that_is_something_else_is_no_span():
    words = r"The yield is $$T=xy$$ We ran the model and computed it, for $T=0.5$."
    assert "t_end" not in settings_of(RATES, words).stated


def test_rest_beside_a_start_needs_no_other_cue():
    found = interpret(SPRING + " with $m=1$, $c=2$ and $k=3$, from $x(0)=1$ at rest.")
    assert (found.starts, found.log.doubts) == ({"x": 1, "x'": 0}, [])


def test_a_speed_beside_a_range_is_no_start():
    found = interpret(r"$$\ddot x=-g$$ with $g=1$. Assume $v=1$, $0\leq x\leq1$, and that the initial profile is flat.")
    assert "paper" not in [start.origin for start in found.model.starts]


def test_a_start_in_words_belongs_to_the_system_that_its_paragraph_comes_to():
    wire = r"Consider a wire, initially at rest. It obeys $$\frac{\partial^2w}{\partial t^2}=w_{ss}$$"
    ball = r"A ball is governed by the equation of motion $$\ddot x=-g-x$$ with $g=1$ and $x(0)=2$."
    assert "x'(0)" not in settings_of("# The wire", wire, "# The ball", ball).stated
    assert settings_of("# The wire", wire, "# The ball", ball + " It is initially at rest.").stated["x'(0)"] == 0
